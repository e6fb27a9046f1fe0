// ASan's memmove copies a byte at a time, which makes code that shifts a large array take
// minutes. A candidate is linked with --wrap, so that it calls this instead: the same check, and
// then the C library's memmove.
#include <dlfcn.h>

#include <cstddef>

namespace {

using Move = void*(void*, const void*, std::size_t);
using FindPoison = void*(const void*, std::size_t);

}  // namespace

// The linker chooses these names.
extern "C" void* __wrap_memmove(void* to, const void* from, std::size_t size) {
  constexpr std::size_t kLargestBlock = std::size_t{1} << 30U;
  static auto* const plain =
      reinterpret_cast<Move*>(dlsym(dlopen("libc.so.6", RTLD_LAZY), "memmove"));
  static auto* const reporting = reinterpret_cast<Move*>(dlsym(RTLD_DEFAULT, "__asan_memmove"));
  static auto* const poison =
      reinterpret_cast<FindPoison*>(dlsym(RTLD_DEFAULT, "__asan_region_is_poisoned"));
  const bool clean =
      size <= kLargestBlock && poison(to, size) == nullptr && poison(from, size) == nullptr;
  return (clean ? plain : reporting)(to, from, size);
}

extern "C" [[gnu::alias("__wrap_memmove")]] Move __wrap___asan_memmove;
