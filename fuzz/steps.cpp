#include "fuzz/steps.h"

namespace respawn::fuzz {

using namespace fuel;

namespace {

std::uint64_t first_seed = 0;

std::size_t mutate_into(std::uint8_t* out, std::size_t most, Bytes input, Bytes other,
                        unsigned seed) {
  if (first_seed == 0) first_seed = seed;
  const std::string text = mutate(input, other);
  if (text.size() > most) return 0;
  std::ranges::copy(text, out);
  return text.size();
}

}  // namespace

const Scenario* written_in(Bytes input) {
  // libFuzzer mostly mutates what it has just run.
  static std::string latest_text;
  static std::optional<Scenario> latest;
  const std::string_view text = as_text(input);
  if (!text.starts_with("scenario 1")) return nullptr;
  if (text != latest_text) latest = as_scenario(latest_text = text);
  return latest ? &*latest : nullptr;
}

Scenario scenario_in(Bytes input, const ScenarioMix& mix) {
  if (const Scenario* written = written_in(input)) return *written;
  Dice dice(input);
  return draw_scenario(dice, mix, {});
}

Mutator& mutator() {
  static Mutator once({}, kDiet, first_seed);
  return once;
}

Random& random() {
  static Random once(first_seed + 1);
  return once;
}

void observe(const Scenario& scenario, const Outcome& outcome) {
  if (first_seed != 0) mutator().observe(scenario, outcome);
}

Scenario mutate_steps(Bytes input, Bytes other, const ScenarioMix& mix, double weight) {
  if (other.empty() || random().below(kCrossoverOdds) != 0)
    return mutator().mutate(scenario_in(input, mix), nullptr, weight);
  Scenario scenario = scenario_in(input, mix);
  const Scenario lender = scenario_in(other, mix);
  return mutator().mutate(std::move(scenario), &lender, weight);
}

}  // namespace respawn::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return respawn::fuzz::mutate_into(data, most, {data, size}, {}, seed);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t most,
                                                 unsigned seed) {
  return respawn::fuzz::mutate_into(out, most, {data, size}, {other, other_size}, seed);
}
