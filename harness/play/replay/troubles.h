// Respawns that leave a vehicle no better off, and why.
#pragma once
#include <map>

#include "harness/io/output.h"
#include "harness/play/replay/totals.h"

namespace respawn::fuel {

/// This many deaths in one accident make it a loop.
inline constexpr std::uint64_t kDeathsOfALoop = 3;

/// Why the frame's respawn is at a place that harms the vehicle, or null.
const char* hazard_of(const FrameResult& frame, const Rules& rules);

/// Why it got no better place.
std::string why_no_better(const FrameResult& frame, const Tuning& tuning);

/// If frames that many seconds apart cannot give a tick at each save interval.
void warn_of_sparse_frames(double seconds, const Tuning& tuning, std::string_view advice = "");

/// The loops of a replay, its respawns at unsafe places that no rule can help, and water that its
/// frames step over.
class Troubles {
 public:
  struct Found {
    std::uint64_t loops = 0;
    std::vector<std::string> warnings;

    void serialize(auto& archive) { archive(loops, warnings); }
  };

  /// `loops` gets the elements of a JSON array.
  Troubles(const Rules& rules, std::span<const Region> regions, Spool& loops)
      : rules_(rules), regions_(regions), loops_(loops) {}

  /// Call it for every frame.
  void add(const FrameResult& frame);
  Found finish();

 private:
  struct Accident {
    double time = 0;
    std::size_t line = 0;
    vec3 position{0};
    bool recorded = false;
    std::uint64_t deaths = 0;
    Causes causes = 0;
    std::string unsafe;  ///< Of its first such respawn: where, and why.
    bool beyond_help = false;
  };

  void close_accident();
  void look_for_missed_water(const FrameInput& before, const FrameInput& now);

  const Rules& rules_;
  std::span<const Region> regions_;
  Spool& loops_;
  std::optional<Accident> accident_;
  std::optional<FrameInput> survived_;  // the latest frame, unless the vehicle respawned in it
  std::map<const Region*, std::string> missed_water_;  // a warning for each
  Found found_;
  std::uint64_t untold_ = 0;
};

}  // namespace respawn::fuel
