// A user's code is linked with --wrap, so that it calls these in place of the sanitizers' functions
// and the clocks. The linker chooses the names.
#include <sys/time.h>
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <string_view>
#include <utility>

#include "harness/isolate/call_monitor.h"

namespace respawn {
namespace {

using Move = void*(void*, const void*, std::size_t);

// Looked up at the start: in a call of the user's code, dlopen's memory would count as its own.
auto* const plain_move = from_libc<Move>("memmove");
auto* const reporting_move = from_runtime<Move>("__asan_memmove");
auto* const first_poison =
    from_runtime<void*(const void*, std::size_t)>("__asan_region_is_poisoned");

bool is_clean_move(const void* to, const void* from, std::size_t size) {
  constexpr std::size_t kLargestBlock = std::size_t{1} << 30U;
  if (size > kLargestBlock) return false;
  const auto [low, high] = std::minmax(to, from, std::less());
  const std::size_t apart =
      reinterpret_cast<std::uintptr_t>(high) - reinterpret_cast<std::uintptr_t>(low);
  if (apart <= size) return first_poison(low, apart + size) == nullptr;
  return first_poison(low, size) == nullptr && first_poison(high, size) == nullptr;
}

// As UBSan lays them out.
struct TypeDescriptor {
  std::uint16_t kind;
  std::uint16_t size_and_sign;
  char name;  // the first letter of it
};

struct OutOfBounds {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const TypeDescriptor* array;
  const TypeDescriptor* index;
};

bool is_negative(std::uintptr_t value, const TypeDescriptor& type) {
  // Bit 0 says whether the type is signed, and the rest is the logarithm of its width. An unsigned
  // index of 64 bits with its top bit set has wrapped from a negative one.
  const unsigned bits = std::min(64U, 1U << (type.size_and_sign >> 1U));
  return (value >> (bits - 1) & 1U) != 0 && ((type.size_and_sign & 1U) != 0 || bits == 64);
}

using std::chrono::nanoseconds;

constexpr std::chrono::seconds kSinceBoot{1000};
constexpr std::chrono::seconds kSinceEpoch{1'700'000'000};

/// The game's time and not the machine's, since hours pass here in a moment. After a few readings
/// in one frame it runs on as the machine's does, so that a wait for it ends.
nanoseconds game_clock(std::chrono::seconds start) {
  constexpr std::int64_t kFewReadings = 8;
  static double frame = -1;
  static std::int64_t readings = 0;
  static std::chrono::steady_clock::time_point waiting_since;
  readings = std::exchange(frame, CallMonitor::game_seconds) == CallMonitor::game_seconds
                 ? readings + 1
                 : 0;
  if (readings == kFewReadings) waiting_since = std::chrono::steady_clock::now();
  nanoseconds in_frame = std::chrono::microseconds(std::min(readings, kFewReadings));
  if (readings > kFewReadings) in_frame += std::chrono::steady_clock::now() - waiting_since;
  return start + std::chrono::round<nanoseconds>(std::chrono::duration<double>(frame)) + in_frame;
}

}  // namespace

#pragma GCC visibility push(default)

/// ASan's memmove copies a byte at a time, which makes code that shifts a large array take minutes.
/// This makes the same check, and then calls the C library's.
extern "C" void* __wrap_memmove(void* to, const void* from, std::size_t size) {
  CallMonitor::bytes_written += size;
  return is_clean_move(to, from, size) ? plain_move(to, from, size)
                                       : reporting_move(to, from, size);
}

extern "C" [[gnu::alias("__wrap_memmove")]] Move __wrap___asan_memmove;

// These only count the bytes, which tells how costly the code is to run.
extern "C" void* __wrap_memcpy(void* to, const void* from, std::size_t size) {
  CallMonitor::bytes_written += size;
  return std::memcpy(to, from, size);
}

extern "C" void* __wrap_memset(void* to, int byte, std::size_t size) {
  CallMonitor::bytes_written += size;
  return std::memset(to, byte, size);
}

extern "C" [[gnu::alias("__wrap_memcpy")]] Move __wrap___asan_memcpy;
extern "C" [[gnu::alias("__wrap_memset")]] decltype(__wrap_memset) __wrap___asan_memset;

/// An array of one element is C89's way to a flexible one, so past its end ASan alone decides.
extern "C" void __wrap___ubsan_handle_out_of_bounds(const OutOfBounds* data, std::uintptr_t index) {
  const std::string_view type = &data->array->name;
  const std::size_t bracket = type.find('[');
  const bool flexible = bracket != std::string_view::npos &&
                        (type.substr(bracket, 3) == "[1]" || type.substr(bracket, 3) == "[0]");
  if (flexible && !is_negative(index, *data->index)) return;
  from_runtime<void(const OutOfBounds*, std::uintptr_t)>("__ubsan_handle_out_of_bounds_abort")(
      data, index);
}

extern "C" {

int __wrap_clock_gettime(clockid_t clock, timespec* time) {
  const bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
  const std::int64_t now = game_clock(is_calendar ? kSinceEpoch : kSinceBoot).count();
  *time = {now / std::nano::den, now % std::nano::den};
  return 0;
}

int __wrap_timespec_get(timespec* time, int base) {
  __wrap_clock_gettime(CLOCK_REALTIME, time);
  return base;
}

int __wrap_gettimeofday(timeval* time, void* /*zone*/) {
  const std::int64_t now = game_clock(kSinceEpoch).count() / 1000;
  *time = {now / std::micro::den, now % std::micro::den};
  return 0;
}

std::time_t __wrap_time(std::time_t* copy) {
  const std::time_t now = game_clock(kSinceEpoch).count() / std::nano::den;
  if (copy != nullptr) *copy = now;
  return now;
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
