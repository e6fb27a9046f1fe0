// The first stages of `verify`: short cases, directed and random, in each build.
#include "harness/fuel/search/stages.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kRandomScenarios = 1000;
constexpr std::size_t kLargestCapacity = 70'000;

class Verification : Stages {
 public:
  using Stages::Stages;

  VerifyResult run() {
    FuelSystem& first = builds.front();
    add_directed(first);
    add_each(first, endurance_cases(tuning));
    run_jobs(0.1);
    // The longest the list got is its capacity, or else the size at which it broke.
    first.capacity = std::clamp<std::size_t>(
        total.peak_size, 32, std::max<std::size_t>(kLargestCapacity, tuning.capacity));
    add_sizes(first);
    add_random(first, should_go_on() ? 3 * kRandomScenarios : kRandomScenarios);
    run_jobs(0.2);
    if (should_go_on()) try_other_builds();
    // The model has no count that could wrap, but for its defect. A program hides its memory.
    if (should_go_on() &&
        (first.is_candidate() ? !first.build.is_a_program() : core_has(first.rules))) {
      Scenarios short_cases;
      for (const Scenarios* cases : {&rule_cases_, &world_cases_, &tremble_cases_, &extreme_cases_})
        std::ranges::transform(*cases, std::back_inserter(short_cases), rescale);
      follow_the_subject(*this, short_cases);
    }
    return finish();
  }

 private:
  void try_other_builds() {
    const FuelSystem& first = builds.front();
    std::vector<Compilation> compilations{Compilation::kTraced};
    std::ranges::transform(options.builds, std::back_inserter(compilations), &Build::compilation);
    try {
      if (first.compiler) first.compiler->compile(compilations);
    } catch (const InputError&) {
      if (!must_stop()) throw;  // the compiler was stopped too
      return cut_short();
    }
    for (std::size_t i = 1; i < options.builds.size(); ++i) {
      const Build& build = options.builds[i];
      if (first.compiler && first.compiler->library(build.compilation) == nullptr) {
        total.not_offered.push_back(build);
        continue;
      }
      const FuelSystem& system = builds.emplace_back(first.built_as(build));
      add_directed(system);
      if (build.rounding == first.build.rounding || build.compilation == Compilation::kI386)
        add_sizes(system);
      add_random(system, kRandomScenarios);
    }
    run_jobs(0.4);
  }

  void add_each(const FuelSystem& system, const Scripts& scripts) {
    for (const std::string& script : scripts)
      add_rescaled(system, [script] { return parsed({script}); });
  }

  void add_directed(const FuelSystem& system) {
    for (const Scenarios* cases : {&rule_cases_, &tremble_cases_, &world_cases_, &extreme_cases_})
      add_rescaled(system, [cases] { return *cases; });
    add_rescaled(system, [this, &system] {
      Random random(options.seed);
      return parsed(parked_cases(tuning, random, system.build.rounding));
    });
    add_rescaled(system, [this] { return parsed(speed_cases(tuning)); });
  }

  /// Rounding does not affect these cases, so one way of it is enough. The width of a `long` does.
  void add_sizes(const FuelSystem& system) {
    add_rescaled(system, [this] { return parsed(magnitude_cases(tuning)); });
    add_each(system, capacity_cases(tuning, system.capacity));
    add_rescaled(system, [this, &system] {
      return on_a_wrapped_list(world_cases_, tuning, system.capacity);
    });
  }

  /// Each build gets other ones.
  void add_random(const FuelSystem& system, std::size_t count) {
    constexpr std::size_t kCasesPerJob = 500;
    if (system.build.is_a_program()) count /= 2;  // they have many deaths, and each is a round trip
    for (std::size_t first = 0; first < count * effort; first += kCasesPerJob) {
      add_cases(system, [&system, first, seed = seeds.below(SIZE_MAX)] {
        Random random(seed);
        return draw_cases(system, random, first, kCasesPerJob);
      });
    }
  }

  const Scenarios rule_cases_ = parsed(rule_cases(rescale.plain()));
  const Scenarios tremble_cases_ = parsed(tremble_cases(tuning));
  const Scenarios world_cases_ = parsed(world_cases(tuning));
  const Scenarios extreme_cases_ = parsed(extreme_cases(tuning));
};

}  // namespace

VerifyResult verify(const FuelSystem& system, const VerifyOptions& options,
                    const std::function<void(double share_done)>& on_progress) {
  return Verification(system, options, on_progress).run();
}

}  // namespace respawn::fuel
