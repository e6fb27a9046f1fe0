// Claim: the scenario reader refuses a text, or gives steps that print, read back and play.
#include "fuzz/subject.h"
#include "harness/fuel/scenario/scenario.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  std::optional<Scenario> scenario;
  fuzz::read_or_refuse({data, size}, [&](LineReader& lines) {
    looks_like_scenario(lines);
    scenario = read_scenario(lines);
  });
  if (!scenario) return 0;
  const std::string text = to_text(*scenario);
  fuzz::require(to_text(parse_scenario(text)) == text, "it does not read back\n" + text);
  if (work_of(scenario->steps, scenario->rate) < 2000) fuzz::judge(*scenario, "in-bounds");
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return respawn::fuzz::mutate_lines(data, size, most, seed, 48);
}
