#pragma once
#include <benchmark/benchmark.h>

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "bench/baseline.h"

namespace respawn::bench {

using Body = std::function<void(benchmark::State&)>;

/// Registers JOB/WAY/SIZE. `prepare` runs once, before the first timing, and checks the answers.
void add(const std::string& job, const std::string& way, const std::string& size,
         const std::function<Body()>& prepare);

/// The four ways of one job, and with `each_simd` also core-NAME for each instruction set.
struct Ways {
  std::function<Body(std::string_view simd)> core;
  std::function<Body(const Baseline& baseline, bool exact)> baseline;
  std::function<Body()> stream;
};
void add_ways(const std::string& job, const std::string& size, bool each_simd, const Ways& ways);

/// Counts answers that differ from the model's.
class Answers {
 public:
  void check(bool right) {
    ++count_;
    wrong_ += right ? 0 : 1;
  }
  /// Ends the program unless all are right, or, if not `exact`, all but the 0.5% that rounding
  /// may explain.
  void require(bool exact = true) const;

 private:
  std::size_t count_ = 0;
  std::size_t wrong_ = 0;
};

/// Made at first use and then shared, so that a filter skips the work of what it leaves out.
template <class Make>
auto lazily(const Make& make) {
  using Made = decltype(make());
  return [make, slot = std::make_shared<std::unique_ptr<Made>>()]() -> const Made& {
    if (!*slot) *slot = std::make_unique<Made>(make());
    return **slot;
  };
}

inline constexpr std::array<std::size_t, 3> kFleetSizes{1024, 16384, 1048576};
/// Of a large fleet, this many vehicles are checked against the model.
inline constexpr std::size_t kCheckedVehicles = 2048;

void add_frame();
void add_physics();
void add_search();
void add_death();
void add_save();
void add_parked();
void add_pileup();
/// False if the environment names none.
bool add_candidate();
void add_tools();

}  // namespace respawn::bench
