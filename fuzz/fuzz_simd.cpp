// Claim: core gives the model's bits on every instruction set.
// A scenario's first line may end in "# trial N", which draws the fleet and the long search.
#include <charconv>

#include "fuzz/steps.h"
#include "harness/equivalence/equivalence.h"

using namespace respawn;
using namespace fuel;

namespace {

constexpr std::string_view kTrial = "scenario 1 # trial ";

struct Trials {
  FleetTrial fleet;
  std::optional<SearchTrial> search;
};

Trials drawn_from(Bytes choices) {
  Dice dice(choices);
  Dice again(choices);
  SearchTrial search{1 + again.below(1200), 1 + again.below(1500)};
  search.first_searched = search.saves - 1;
  search.seed = again.below(256);
  return {draw_trial(dice), search};
}

std::uint32_t number_in(Bytes input) {
  const std::string_view text = as_text(input);
  std::uint32_t number = 0;
  if (text.starts_with(kTrial))
    std::from_chars(text.data() + kTrial.size(), text.data() + text.size(), number);
  return number;
}

Trials numbered(std::uint32_t number) {
  Trials trials = drawn_from(Random(number).bytes(8));
  if (number % 16 != 1) trials.search.reset();
  return trials;
}

/// In frames of one vehicle.
double cost_of_setting_up(const Trials& trials) {
  const std::size_t slots = trials.fleet.vehicles * (100 + trials.fleet.tuning.capacity);
  const std::size_t frames = slots / 300 + (trials.search ? trials.search->saves / 3 : 0);
  return static_cast<double>(frames);
}

}  // namespace

const InputBudget fuzz::kInputBudget{.frames = 12, .long_frames = 0, .extreme_odds = 8};

std::string fuzz::mutate(Bytes input, Bytes other) {
  const auto another = [] { return static_cast<std::uint32_t>(random().below(UINT32_MAX)); };
  std::uint32_t number = random().one_in(4) ? another() : number_in(input);
  Trials trials = numbered(number);
  while (mutator().is_over_budget() && cost_of_setting_up(trials) > 2)
    trials = numbered(number = another());
  const double weight = 1 + static_cast<double>(trials.fleet.vehicles) / 4;
  const std::string text = to_text(mutate_steps(input, other, {500, 64, 32}, weight));
  mutator().count_frames(cost_of_setting_up(trials));
  return fmt::format("{}{}{}", kTrial, number, text.substr(text.find('\n')));
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Bytes input(data, size);
  const std::optional<Scenario> written = scenario_written_in(as_text(input));
  Trials trials = written ? numbered(number_in(input)) : drawn_from(input);
  if (written) trials.fleet.scenario = *written;
  fuzz::show([&] { return to_text(trials.fleet.scenario); });
  if (const auto difference = first_difference(trials.fleet)) fuzz::fail("bits\n" + *difference);
  if (const auto difference = trials.search ? first_difference(*trials.search) : std::nullopt)
    fuzz::fail(*difference);
  return 0;
}
