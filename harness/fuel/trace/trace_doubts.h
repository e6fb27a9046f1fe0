#pragma once
#include "harness/fuel/model/rules.h"
#include "harness/fuel/trace/trace_layout.h"

namespace respawn::fuel {

/// Signs that a trace is being misread: no vehicle moves like that. It sees every row, since a
/// recording may stand still for its first minutes.
class Doubts {
 public:
  Doubts(const TraceLayout& layout, const TraceOptions& options, const Tuning& tuning)
      : layout_(layout), options_(options), tuning_(tuning) {}

  void add(double time, const VehicleState& vehicle);

  /// Each names the option that would mend it. Throws InputError for a velocity in the car's frame.
  std::vector<std::string> conclude(const std::string& file) const;

 private:
  void add_motion(glm::dvec3 motion, glm::dvec3 given);
  std::string of_time() const;
  std::string of_speed() const;
  std::string of_degrees() const;
  std::string of_height() const;
  std::string of_velocity(const std::string& file) const;
  bool has_unit(Field field) const;

  const TraceLayout& layout_;
  const TraceOptions& options_;
  const Tuning& tuning_;
  double time_ = 0;
  glm::dvec3 position_{0}, step_{0};
  glm::dvec3 low_{INFINITY}, high_{-INFINITY};
  glm::dvec3 travel_{0};  // along each axis, on the ground
  double path_ = 0, seconds_moving_ = 0, seconds_ = 0;
  // Counts of rows.
  std::uint64_t rows_ = 0, outside_ = 0;
  std::uint64_t timed_ = 0, sparse_ = 0;
  std::uint64_t moves_ = 0, turns_back_ = 0, strides_ = 0, jumps_ = 0;
  std::uint64_t brisk_ = 0, too_fast_ = 0;
  std::uint64_t same_speed_ = 0, astray_ = 0, other_speed_ = 0;  // of the file's own velocity
};

}  // namespace respawn::fuel
