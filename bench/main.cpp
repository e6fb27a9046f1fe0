#include <cstdio>
#include <stdexcept>

#include "bench/registry.h"
#include "respawn/fuel/fleet.h"

namespace respawn::bench {

void add(const std::string& job, const std::string& way, const std::string& size,
         const std::function<Body()>& prepare) {
  const std::string name = job + "/" + way + "/" + size;
  benchmark::RegisterBenchmark(name.c_str(),
                               [name, body = lazily(prepare)](benchmark::State& state) {
                                 try {
                                   body()(state);
                                 } catch (const std::exception& error) {
                                   throw std::runtime_error(name + ": " + error.what());
                                 }
                               });
}

void add_ways(const std::string& job, const std::string& size, bool each_simd, const Ways& ways) {
  add(job, "core", size, [=] { return ways.core(""); });
  add(job, "scalar", size, [=] { return ways.baseline(scalar::kBaseline, true); });
  add(job, "native", size, [=] { return ways.baseline(native::kBaseline, false); });
  add(job, "stream", size, ways.stream);
  if (!each_simd) return;
  for (const std::string_view simd : fuel::instruction_sets()) {
    add(job, "core-" + std::string(simd), size, [=] { return ways.core(simd); });
  }
}

void Answers::require(bool exact) const {
  const std::size_t max_wrong = exact ? 0 : count_ / 200;
  if (count_ > 0 && wrong_ <= max_wrong) return;
  throw std::runtime_error(std::to_string(wrong_) + " of " + std::to_string(count_) +
                           " answers differ from the model's");
}

}  // namespace respawn::bench

int main(int argc, char** argv) try {
  using namespace respawn::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("simd", std::string(respawn::fuel::instruction_sets().front()));
  benchmark::AddCustomContext("compiler", __VERSION__);
  // With a candidate, a filter chooses among its cases alone.
  if (!add_candidate()) {
#ifdef RESPAWNLAB_HAS_BULLET
    add_physics();
#endif
    for (const auto add_some :
         {add_frame, add_search, add_death, add_save, add_parked, add_pileup, add_tools})
      add_some();
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "respawnlab-bench: %s\n", error.what());
  return 1;
}
