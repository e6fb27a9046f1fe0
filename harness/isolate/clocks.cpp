// A user's code is linked with --wrap, so that its clocks tell the game's time and not the
// machine's, on which hours pass in a moment. The linker chooses the names.
#include <sys/time.h>

#include <chrono>
#include <ctime>

#include "harness/isolate/call_monitor.h"

namespace respawn {
namespace {

using std::chrono::nanoseconds;

constexpr std::chrono::seconds kSinceBoot{1000};
constexpr std::chrono::seconds kSinceEpoch{1'700'000'000};

/// Within a frame it runs on as the machine's does, so that a wait for it ends.
nanoseconds game_clock(std::chrono::seconds start) {
  static double frame = -1;
  static std::chrono::steady_clock::time_point first_reading;
  const auto now = std::chrono::steady_clock::now();
  if (frame != CallMonitor::game_seconds) first_reading = now;
  frame = CallMonitor::game_seconds;
  return start + std::chrono::round<nanoseconds>(std::chrono::duration<double>(frame)) +
         (now - first_reading);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int __wrap_clock_gettime(clockid_t clock, timespec* time) {
  const bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
  const std::int64_t now = game_clock(is_calendar ? kSinceEpoch : kSinceBoot).count();
  *time = {now / std::nano::den, now % std::nano::den};
  return 0;
}

int __wrap_gettimeofday(timeval* time, void* /*zone*/) {
  const std::int64_t now = game_clock(kSinceEpoch).count() / 1000;
  *time = {now / std::micro::den, now % std::micro::den};
  return 0;
}

std::time_t __wrap_time(std::time_t* copy) {
  const std::time_t now = game_clock(kSinceEpoch).count() / std::nano::den;
  return copy != nullptr ? *copy = now : now;
}

std::clock_t __wrap_clock() {
  return game_clock(kSinceBoot).count() / (std::nano::den / CLOCKS_PER_SEC);
}

// std::chrono's steady_clock::now() and system_clock::now().
std::int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() {
  return game_clock(kSinceBoot).count();
}
std::int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() {
  return game_clock(kSinceEpoch).count();
}
}
#pragma GCC visibility pop

}  // namespace respawn
