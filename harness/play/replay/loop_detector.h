#pragma once
#include <functional>

#include "harness/play/replay/totals.h"

namespace respawn::fuel {

/// A run of deaths with no frame survived between them, or of respawns on one spot.
struct Accident {
  double time = 0;  ///< Of the first death, as are the next two.
  std::size_t line = 0;
  vec3 position{0};
  double deaths = 0;  ///< Infinite if it would never end.
  Causes causes = 0;
  bool is_loop = false;
  /// A respawn was unsafe, and so was the last good position, if there was one.
  bool is_unavoidable = false;
  std::string bad_respawn;  ///< "respawns in water at (1, 2, 3), because ...", if one did.

  void serialize(auto& archive) { archive(time, position, deaths, bad_respawn); }
};

/// Counts the deaths, the accidents and the loops of one vehicle.
class LoopDetector {
 public:
  struct Options {
    /// For frames that go on whatever a respawn does. A loop is then a respawn after which the
    /// vehicle would keep dying if it stayed there.
    bool predicts = false;
    /// Hears of each accident that is a loop or unavoidable, once it is over.
    std::function<void(const Accident&)> on_problem;
    std::uint64_t max_described = 0;  ///< Only the first of those get their `bad_respawn`.
    std::span<const Region> regions;  ///< To name in it.
  };

  /// It counts into `totals`, all but the saves.
  LoopDetector(const Rules& rules, Totals& totals, Options options)
      : rules_(rules), totals_(totals), options_(std::move(options)) {}

  /// Call it for every frame.
  void add(const FrameResult& frame);
  /// Call it after the last frame.
  void finish();

 private:
  void end_accident();
  void follow_spot(const Accident& death, vec3 respawn);
  void end_one_spot();
  void report(const Accident& problem);
  void observe(const FrameResult& frame, Accident& accident) const;
  void predict(const FrameResult& frame, Accident& accident);
  void describe_respawn(const FrameResult& frame, Accident& accident) const;

  const Rules& rules_;
  Totals& totals_;
  Options options_;
  bool dying_ = false;  // in the latest frame
  std::optional<Accident> accident_;
  // The latest one or two deaths with their respawns, if those are on one spot.
  std::deque<std::pair<Accident, vec3>> on_one_spot_;
  std::optional<Accident> one_spot_loop_;
  std::uint64_t problems_ = 0;
};

}  // namespace respawn::fuel
