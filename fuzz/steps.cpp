#include "fuzz/steps.h"

namespace respawn::fuzz {

using namespace fuel;

namespace {

std::uint64_t first_seed = 0;

// libFuzzer mostly mutates what it has just run. Only mutating keeps memory, or each input would
// look like a leak.
std::string latest_text;
Scenario latest;
Outcome latest_counts;

std::size_t mutate_into(std::uint8_t* out, std::size_t most, Bytes input, Bytes other,
                        unsigned seed) {
  if (first_seed == 0) first_seed = seed;
  latest_text = mutate(input, other);
  if (latest_text.size() > most) return 0;
  std::ranges::copy(latest_text, out);
  return latest_text.size();
}

}  // namespace

bool is_written(Bytes input) { return as_text(input).starts_with("scenario 1"); }

std::optional<Scenario> written_in(Bytes input) {
  return is_written(input) ? as_scenario(as_text(input)) : std::nullopt;
}

Scenario scenario_in(Bytes input, const ScenarioMix& mix) {
  if (std::optional<Scenario> written = written_in(input)) return std::move(*written);
  Dice dice(input);
  return draw_scenario(dice, mix, {});
}

Mutator& mutator() {
  static Mutator once({}, kInputBudget, first_seed);
  return once;
}

Random& random() {
  static Random once(first_seed + 1);
  return once;
}

void observe(Outcome outcome) {
  outcome.rows = std::vector<Verdict>();
  latest_counts = std::move(outcome);
}

const Scenario& mutate_steps(Bytes input, Bytes other, const ScenarioMix& mix, double weight) {
  const bool is_latest = is_written(input) && as_text(input) == latest_text;
  if (is_latest) mutator().observe(latest, latest_counts);
  std::optional<Scenario> lender;
  if (!other.empty() && random().below(kCrossoverOdds) == 0) lender = scenario_in(other, mix);
  return latest = mutator().mutate(is_latest ? std::move(latest) : scenario_in(input, mix),
                                   lender ? &*lender : nullptr, weight);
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
