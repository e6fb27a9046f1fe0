#include "harness/fuel/oracle/overrides.h"
#include "harness/fuel/oracle/run.h"

namespace respawn::fuel {
namespace {

constexpr float kMaxDriveSeconds = 600;

struct PlainDrive {
  /// At 10 m/s, or slower in a game whose distances are all smaller than FUEL's.
  explicit PlainDrive(const Tuning& tuning)
      : speed(std::clamp(std::max({tuning.spacing, tuning.travel_gate, farthest_ahead(tuning)}),
                         0.01f, 10.0f)),
        height(std::max(0.0f, std::ceil(tuning.min_y + 1))),
        seconds(static_cast<int>(
            std::clamp(0.9f * tuning.area_extent / speed, 1.0f, kMaxDriveSeconds))) {}

  std::string text(int until) const {
    return fmt::format("scenario 1\ndrive 0 {} 0 facing 1 0 0 at {} for {} s\nreset\n", height,
                       speed, until);
  }

  float speed;
  float height;
  int seconds;
};

struct DriveResult {
  std::string refusal;  ///< Why the latest tick could not save the vehicle's own position.
  Causes other_deaths = 0;
  int saving_ticks = 0;
  bool found_entry = false;
};

DriveResult drive_and_reset(const Rules& rules, const std::string& scenario) {
  DriveResult result;
  const auto on_frame = [&](const FrameResult& frame) {
    result.other_deaths |= frame.death.causes & ~Causes{kReset};
    result.found_entry = frame.respawn && frame.respawn->source == Respawn::Source::kList;
  };
  const auto on_call = [&](const Call& call) {
    if (call.added() > 0) ++result.saving_ticks;
    if (call.kind == Call::kSave && call.tick->points[0].refused != nullptr)
      result.refusal = with_numbers(call.tick->points[0].refused, rules.tuning);
  };
  ModelSubject model(rules);
  run(model, parse_scenario(scenario), {{InvariantSet()}, Rounding::kNearest, on_frame, on_call});
  return result;
}

/// Empty if the drive went as it must. Only the whole drive needs to have saved twice.
std::string fault_of(const DriveResult& result, bool is_whole, const Tuning& tuning) {
  if (result.other_deaths != 0)
    return fmt::format("the vehicle dies ({})", joined(cause_names(result.other_deaths)));
  if (!result.refusal.empty()) return "nothing is saved, because " + result.refusal;
  const std::string apart = fmt::format("spacing={}, travel_gate={} and save_interval={}",
                                        tuning.spacing, tuning.travel_gate, tuning.save_interval);
  if (!result.found_entry) {
    return fmt::format(
        "the reset finds no entry: search_radius={} is too small for far_ahead={}, {}",
        tuning.search_radius, tuning.far_ahead, apart);
  }
  return is_whole && result.saving_ticks < 2 ? "only the first tick saves, given " + apart : "";
}

}  // namespace

Invariants invariants_with_plain_drive() {
  static const std::vector<Invariant> rows = [] {
    std::vector<Invariant> all(kInvariantTable.begin(), kInvariantTable.end());
    all.push_back({"plain-drive", "with these numbers a drive saves, and a reset finds it", true});
    return all;
  }();
  return rows;
}

CheckResult judge_plain_drive(const Rules& rules) {
  const PlainDrive drive(rules.tuning);
  for (int until = 1; until <= drive.seconds; ++until) {
    const std::string scenario = drive.text(until);
    const std::string fault =
        fault_of(drive_and_reset(rules, scenario), until == drive.seconds, rules.tuning);
    if (fault.empty()) continue;
    // `replay` does not judge the numbers, so only the whole command repeats this.
    return Finding{.expected = "a drive on level ground saves, and a reset after it finds an entry",
                   .happened = "with the numbers of --set, " + fault,
                   .counterexample = scenario,
                   .replays = false};
  }
  return kHolds;
}

}  // namespace respawn::fuel
