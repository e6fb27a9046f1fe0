// A user's code is linked with --wrap, so that it calls these in place of the sanitizers' functions
// and the clocks. The linker chooses the names.
#include <sys/time.h>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <string_view>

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

#define GAME_SECONDS CallMonitor::game_seconds
extern "C" {
#include "harness/isolate/clocks.c"
}
#pragma GCC visibility pop

}  // namespace respawn
