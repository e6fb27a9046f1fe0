#pragma once
#include "harness/play/trace/trace_rows.h"

namespace respawn::fuel {

/// Tells that a trace is being misread, since no vehicle moves like that. It sees every row,
/// because a recording may stand still for minutes. It judges by shares of the rows, because a few
/// may jump, as at a respawn.
class PlausibilityCheck {
 public:
  PlausibilityCheck(const TraceLayout& layout, const TraceOptions& options, const Tuning& tuning)
      : layout_(layout), options_(options), tuning_(tuning) {}

  struct Misreading {
    std::string evidence, remedy;
    std::string confirmation = "--unit m";  ///< The option that says that the reading is right.
  };

  void add(const TraceRow& row, const VehicleState& vehicle);
  std::optional<Misreading> likely_misreading() const;

 private:
  struct Share {
    std::uint64_t hits = 0, total = 0;

    void add(bool hit) {
      hits += hit;
      ++total;
    }
    /// Fewer than three hits are never enough.
    bool is_over_one_in(std::uint64_t n) const { return hits >= 3 && n * hits > total; }
  };

  /// The motion since the velocity column was last compared with it.
  struct Stretch {
    glm::dvec3 by_position{0}, by_velocity{0};
    double seconds = 0;
  };

  void add_move(glm::dvec3 step, double dt, bool judges_slope);
  void compare_velocity(glm::dvec3 step, glm::dvec3 by_velocity, double dt);
  bool has_unit(Field field) const { return !layout_.find(field) || layout_.find(field)->has_unit; }
  bool looks_like_degrees(int north, int up) const;
  std::optional<std::string> sign_of_z_up() const;

  const TraceLayout& layout_;
  const TraceOptions& options_;
  const Tuning& tuning_;
  double time_ = 0, seconds_ = 0, seconds_moving_ = 0, path_ = 0;
  double moved_at_ = 0, speed_ = INFINITY, climb_ = 0;  // of the latest move
  glm::dvec3 position_{0}, velocity_{0}, step_{0};
  glm::dvec3 low_{INFINITY}, high_{-INFINITY}, travel_{0};  // travel is along each axis
  Stretch stretch_;
  double supersonic_seconds_ = 0;
  std::optional<double> supersonic_speed_;  // once it has been held
  // Of the rows:
  Share outside_, sparse_, other_velocity_;
  // Of the moves:
  Share too_fast_, reversing_, leaping_, leaping_back_, sloping_, steep_, upright_in_z_, wrecked_;
};

}  // namespace respawn::fuel
