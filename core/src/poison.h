// AddressSanitizer sees only the ends of an allocation, and core keeps many arrays in one. So under
// it they lie apart, and the gaps are poisoned: it reports any access to them. Other builds have no
// such gaps.
#pragma once
#include <cstddef>

#if defined(__has_feature)
#define RESPAWN_POISONS __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define RESPAWN_POISONS 1
#endif

#if RESPAWN_POISONS
#include <sanitizer/asan_interface.h>
#endif

namespace respawn::fuel::detail {

#if RESPAWN_POISONS
inline constexpr bool kPoisons = true;
inline void poison(void* at, std::size_t bytes) { __asan_poison_memory_region(at, bytes); }
inline void unpoison(void* at, std::size_t bytes) { __asan_unpoison_memory_region(at, bytes); }
#else
inline constexpr bool kPoisons = false;
inline void poison(void* /*at*/, std::size_t /*bytes*/) {}
inline void unpoison(void* /*at*/, std::size_t /*bytes*/) {}
#endif

}  // namespace respawn::fuel::detail
