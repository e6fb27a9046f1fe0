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
  const bool is_latest = latest_text.starts_with(kVersionLine) && as_text(input) == latest_text;
  if (is_latest) mutator().observe(latest, latest_counts);
  std::optional<Scenario> donor;
  if (!other.empty() && random().one_in(kCrossoverOdds)) donor = decode(as_text(other), mix);
  return latest = mutator().mutate(is_latest ? std::move(latest) : decode(as_text(input), mix),
                                   donor ? &*donor : nullptr, weight);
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
