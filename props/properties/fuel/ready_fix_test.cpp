// The file that `new --fixed` writes, as a library and as a program behind the driver.
#include <filesystem>

#include "harness/fuel/search/stages.h"
#include "harness/io/output.h"
#include "props/properties/fuel/generators.h"
#include "props/replayed.h"

namespace respawn::fuel {
namespace {

/// Built with cc, and with no sanitizer even if the tests have one.
std::shared_ptr<Executable> built(const std::string& source, const Arguments& more) {
  const ScratchFolder scratch;
  std::filesystem::create_directory(scratch / "respawnlab");
  write_whole(scratch / kCandidateHeaderPath, kCandidateHeader);
  write_whole(scratch / "fix.c", source);
  write_whole(scratch / "driver.c", driver_source());
  Arguments arguments{"-ffp-contract=off", "-I" + scratch / "", "-o",
                      scratch / "fix",     scratch / "fix.c",   scratch / "driver.c"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  const ToolResult compiled = run_tool("cc", arguments);
  if (!compiled.succeeded) throw std::runtime_error(compiled.output);
  return std::make_shared<Executable>(scratch / "fix");
}

/// `old` is replaced in the ready fix.
FuelSystem program_for(const Rules& rules, std::string_view old = "@", std::string_view with = "") {
  const std::string source = replaced(starter_from(kFixedTemplate, rules.tuning, ""), old, with);
  static std::vector<std::shared_ptr<Executable>> kept;
  kept.push_back(built(source, {"-lm"}));
  const FuelSystem system{.rules = rules, .program = {kept.back()->path()}};
  return system.built_as({Compilation::kProgram});
}

/// Each save and each respawn, with the oldest entry before it and the size after it.
std::string history_of(Subject& subject, const Scenario& scenario, Rounding rounding) {
  std::string history;
  const auto note = [&](const Call& call) {
    if (call.before.size() > 0) history += "from " + describe(call.before.at(0));
    for (const vec3 point : call.saved()) history += "saves " + describe(point);
    if (call.kind == Call::kRespawn) history += "respawns at " + describe(call.respawn);
    history += fmt::format(" {}\n", call.size_after);
  };
  const Outcome outcome = run(subject, scenario, {{InvariantSet()}, rounding, {}, note});
  return history + breaks(outcome);
}

/// The text of the first scenario in which the program is not as core, if there is one.
std::string first_unlike_core(const FuelSystem& program, std::span<const Scenario> scenarios) {
  const Rounding rounding = program.build.rounding;
  return program.with_subject([&](Subject& subject) {
    for (const Scenario& scenario : scenarios) {
      const std::string cores = history_of(*make_subject(program.rules), scenario, rounding);
      if (history_of(subject, scenario, rounding) != cores) return to_text(scenario);
    }
    return std::string();
  });
}

RC_GTEST_PROP(TheReadyFix, HasCoresEntriesAndRespawns, ()) {
  static const FuelSystem program = program_for({});
  const FuelSystem rounded = program.built_as({Compilation::kProgram, *roundings()});
  RC_ASSERT(first_unlike_core(rounded, std::array{*scenarios({}, Values::kExtreme)}) == "");
}

TEST(TheReadyFix, HasThemInTheDirectedCasesToo) {
  const FuelSystem program = program_for({});
  for (const Scripts& scripts : {rule_cases({}), world_cases({}), extreme_cases({})})
    EXPECT_EQ(first_unlike_core(program, parsed(scripts)), "");
}

TEST(TheReadyFix, HasThemWithOtherNumbers) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    // A candidate is not told the kind of vehicle.
    const Rules rules{.tuning = tunings()(rc::Random(seed), rc::kNominalSize).value().tuning};
    Scenarios drawn;
    for (int size = 0; size < rc::kNominalSize; size += 5)
      drawn.push_back(scenarios(rules)(rc::Random(100 * seed + drawn.size()), size).value());
    EXPECT_EQ(first_unlike_core(program_for(rules), drawn), "");
  }
}

/// Of a long drive, in which `code` runs at the tick of t = 700 s: the middle of a batch.
Finding fault_of(std::string_view code) {
  const std::string_view place = "  others.z = ";
  const FuelSystem program =
      program_for({}, place, fmt::format("if (here.x == 20 * 700) {{ {} }}\n{}", code, place));
  program.sandbox->limits.wall_seconds_a_call = 0.5;
  const Scenario drive = parse_scenario("drive at 20 for 2000 s");
  return program.judge({&drive, 1}, {}).at(0).finding(kInBounds);
}

TEST(AProgram, IsBlamedForTheVeryCallOfABatchThatFails) {
  for (const auto& [code, words] :
       {std::pair{"abort();", "in save(), it is killed by the signal 'Aborted'"},
        {"exit(0);", "in save(), exit(0) is called"},
        {"system(\"sleep 100\");", "in save(), it hangs"},
        {"list->size = 4000000000U;", "the size goes from 256 to 4,000,000,000"},
        {"list->oldest -= 9;", "no longer line up"}}) {
    const Finding finding = fault_of(code);
    EXPECT_EQ(finding.time, 700) << code;
    EXPECT_NE(finding.happened.find(words), std::string::npos) << finding.happened;
  }
}

TEST(AProgram, HasItsOlderEntriesComparedToo) {
  EXPECT_NE(fault_of("ENTRY(list, 170).y = 1;").happened.find(", 1, 0)"), std::string::npos);
}

RC_GTEST_PROP(TheBoxThatAProgramIsSent, HoldsOnlyPlacesWhereTheWorldIsTheSame, ()) {
  const Scenario scenario = *scenarios({});
  const std::vector<PlayedFrame> frames = all_frames(scenario);
  RC_PRE(!frames.empty());
  const auto& [input, world] = frames[*rc::gen::inRange<std::size_t>(0, frames.size())];
  const auto answers = [&world](vec3 from, vec3 to) {
    return std::tuple(world.exists(to), world.is_water(to), world.is_colliding(from, to),
                      world.ground_y(to), out_of_area(to, {}));
  };
  const vec3 at = input.vehicle.position;
  const Region box = world.alike_around(at, {});
  for (const vec3 corner : {box.low, box.high}) {
    const vec3 reached = glm::clamp(corner, at - 1e6f, at + 1e6f);
    RC_ASSERT(answers(reached, reached) == answers(at, at));
  }
}

}  // namespace
}  // namespace respawn::fuel
