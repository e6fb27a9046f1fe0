#pragma once
#include "harness/fuel/trace/trace_rows.h"

namespace respawn::fuel {

/// Tells that a trace is being misread, since no vehicle moves like that. It sees every row, as a
/// recording may stand still for its first minutes, and goes by most of them, as a respawn jumps.
class PlausibilityCheck {
 public:
  PlausibilityCheck(const TraceLayout& layout, const TraceOptions& options, const Tuning& tuning)
      : layout_(layout), options_(options), tuning_(tuning) {}

  void add(const TraceRow& row, const VehicleState& vehicle);

  /// Throws InputError with the option that mends the reading, and the one that confirms it.
  void conclude(const std::string& file) const;

 private:
  struct Share {
    std::uint64_t hits = 0, total = 0;

    void add(bool hit) {
      hits += hit;
      ++total;
    }
    bool is_over_one_in(std::uint64_t n) const { return hits >= 3 && n * hits > total; }
  };

  struct Doubt {
    std::string sign;
    std::string remedy;
    std::string confirmation = "--unit m";  ///< The option that says that the reading is right.
  };

  void compare_velocity(glm::dvec3 step, glm::dvec3 by_velocity, double dt);
  std::optional<Doubt> first_doubt() const;
  bool looks_like_degrees() const;
  bool has_unit(Field field) const;

  const TraceLayout& layout_;
  const TraceOptions& options_;
  const Tuning& tuning_;
  double time_ = 0, moved_at_ = 0, seconds_ = 0, seconds_moving_ = 0, path_ = 0, speed_ = INFINITY;
  glm::dvec3 position_{0}, velocity_{0}, step_{0};
  glm::dvec3 low_{INFINITY}, high_{-INFINITY}, travel_{0};  // on the ground
  glm::dvec3 stretch_{0}, stretch_by_velocity_{0};          // since the last comparison
  double stretch_seconds_ = 0;
  Share outside_, sparse_, too_fast_, turning_back_, in_two_places_, climbing_, other_velocity_;
};

}  // namespace respawn::fuel
