#pragma once
#include <string>

#include "harness/fuel/candidate/respawnlab/candidate.h"
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/oracle/subject.h"
#include "harness/isolate/compiler.h"

namespace respawn::fuel {

/// How a candidate is compiled, and the arithmetic that it runs in.
struct Build {
  Compilation compilation = Compilation::kSanitised;
  Rounding rounding = Rounding::kNearest;

  std::string name() const {
    const bool says_down = rounding == Rounding::kDown && compilation != Compilation::kI386;
    return std::string(kCompilations[compilation]) + (says_down ? "-down" : "");
  }

  bool is_a_program() const {
    return compilation == Compilation::kI386 || compilation == Compilation::kProgram;
  }

  /// What new memory holds, so that a member which is never set is small, huge, zero and NaN in
  /// turn.
  std::uint8_t fill() const {
    if (compilation == Compilation::kSanitised || compilation == Compilation::kTraced)
      return CallMonitor::kAsanFill;
    if (compilation == Compilation::kDebug) return 0x00;
    if (compilation == Compilation::kX87) return 0x01;
    return rounding == Rounding::kNearest ? 0x7F : 0xFF;
  }

  bool also_runs_unwatched() const {
    return compilation == Compilation::kOptimised && rounding == Rounding::kNearest;
  }

  std::string description() const {
    constexpr auto kFlags =
        names_of<Compilation>("ASan and UBSan", "-O2 -DNDEBUG", "-O0", "-O2 -DNDEBUG at 53 bits",
                              "-m32 -O2 -DNDEBUG", "its own build");
    const std::string flags(kFlags[compilation]);
    return rounding == Rounding::kDown ? flags + ", rounding down" : flags;
  }
};

/// Plainest first, so that a finding names the plainest build that has it.
inline constexpr std::array<Build, 7> kBuilds{{{Compilation::kSanitised, Rounding::kNearest},
                                               {Compilation::kOptimised, Rounding::kNearest},
                                               {Compilation::kDebug, Rounding::kNearest},
                                               {Compilation::kSanitised, Rounding::kDown},
                                               {Compilation::kOptimised, Rounding::kDown},
                                               {Compilation::kX87, Rounding::kDown},
                                               {Compilation::kI386, Rounding::kDown}}};

/// Those of one arithmetic, or of all. The sanitizers need to run in only one.
inline std::vector<Build> builds_in(std::optional<Rounding> only) {
  std::vector<Build> builds;
  for (const Build& build : kBuilds) {
    const bool repeats = build.compilation == Compilation::kSanitised && !builds.empty();
    if (only.value_or(build.rounding) == build.rounding && !repeats) builds.push_back(build);
  }
  return builds;
}

inline vec3 from_c(respawnlab_vec3 v) { return {v.x, v.y, v.z}; }
inline respawnlab_vec3 to_c(vec3 v) { return {v.x, v.y, v.z}; }

inline respawnlab_vehicle to_c(const VehicleState& vehicle) {
  return {to_c(vehicle.position),         to_c(vehicle.forward), to_c(vehicle.up),
          to_c(vehicle.velocity),         vehicle.steepness,     vehicle.underwater,
          vehicle.all_wheels_down ? 1 : 0};
}

/// Files that are built into the command, so that it needs nothing beside it.
extern const std::string_view kCandidateHeader, kUnfixedTemplate, kFixedTemplate, kClocks;
inline constexpr std::string_view kCandidateHeaderPath = "respawnlab/candidate.h";
std::string driver_source();

/// One of those templates with the numbers of `tuning`. `options` tell `verify` of them.
std::string starter_from(std::string_view source, const Tuning& tuning, const std::string& options);

/// A candidate's files, with compiler flags that spaces divide.
UserCode candidate_code(Arguments files, std::string_view flags);

/// A user's list behind the C interface. The first open() loads it. `monitor` hears of every call.
std::unique_ptr<Subject> make_candidate(const Rules& rules, const std::string& library,
                                        const std::string& source, CallMonitor* monitor = nullptr);

/// The same in a program that was built with the driver. It needs a sandbox.
std::unique_ptr<Subject> make_program(const Rules& rules, const Arguments& words, Rounding rounding,
                                      CallMonitor& monitor);
/// Throws InputError unless it starts as the driver does.
void check_program(const Arguments& words, const std::string& name);

}  // namespace respawn::fuel
