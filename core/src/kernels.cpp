// Compiles the kernels once per instruction set, and picks one when a Fleet is made.
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstring>
#include <string>

#include "state.h"

// Sizeless vectors cannot be members of a struct: those machines run NEON or scalar code. AVX3_DL
// adds nothing that we use, and with -march=native Highway 1.0.3 cannot compile it.
#define RESPAWN_UNUSED (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_AVX3_DL)
#if RESPAWN_POISONS && __clang_major__ == 14  // it crashes on the AVX-512 kernels under ASan
#define HWY_DISABLED_TARGETS (RESPAWN_UNUSED | HWY_AVX3)
#else
#define HWY_DISABLED_TARGETS RESPAWN_UNUSED
#endif
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#define RESPAWN_ONE_LANE (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128)

HWY_BEFORE_NAMESPACE();
namespace respawn::fuel::detail::HWY_NAMESPACE {

// Each file uses those above it, so they must not be sorted.
// clang-format off
#if RESPAWN_ONE_LANE
#include "one_lane.inl"
#else
#include "lanes.inl"
#endif
#include "inputs.inl"
#include "death.inl"
#include "world.inl"
#include "appends.inl"
#include "save.inl"
#include "search.inl"
#include "update.inl"
// clang-format on

bool is_in_bad_state(const VehicleState& state, const Tuning& tuning) {
  return any(in_bad_state(FromStructs(&state, 0), tuning));
}

void get_kernels(Kernels& kernels, std::size_t vehicles) {
  const auto frame = kLanes == 1 && vehicles == 1 ? update_one : update;
  kernels = {{}, kLanes, frame, search, save, check_deaths, is_in_bad_state};
}

}  // namespace respawn::fuel::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace respawn::fuel {
namespace detail {
namespace {

HWY_EXPORT(get_kernels);

std::string_view name_of(std::int64_t target) {
  return (target & (HWY_SCALAR | HWY_EMU128)) != 0 ? "scalar" : hwy::TargetName(target);
}

// Asking the processor is slow in a virtual machine, and the answer does not change.
const std::vector<std::int64_t>& targets() {
  static const std::vector<std::int64_t> supported = hwy::SupportedAndGeneratedTargets();
  return supported;
}

Kernels kernels_for(std::int64_t target, std::size_t vehicles) {
  hwy::ChosenTarget chosen;  // our own, so that the game's use of Highway is not affected
  chosen.Update(target);
  Kernels kernels{};
  HWY_DISPATCH_TABLE(get_kernels)[chosen.GetIndex()](kernels, vehicles);
  kernels.instruction_set = name_of(target);
  return kernels;
}

// Empty lanes cost as much to transpose as full ones, so `update` takes the narrowest vector that
// holds the whole fleet. Two vehicles are fastest one by one.
Kernels with_narrowest_update(Kernels kernels, std::size_t vehicles) {
  std::size_t lanes = kernels.lanes;
  for (const std::int64_t target : targets()) {
    const Kernels other = kernels_for(target, vehicles);
    if (other.lanes >= lanes || vehicles > std::max<std::size_t>(other.lanes, 2)) continue;
    lanes = other.lanes;
    kernels.update = other.update;
  }
  return kernels;
}

}  // namespace

Kernels find_kernels(std::string_view name, std::size_t vehicles) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::string known;
  for (const std::int64_t target : targets()) {
    if (name.empty() || std::ranges::equal(name, name_of(target), {}, lower, lower))
      return with_narrowest_update(kernels_for(target, vehicles), vehicles);
    known.append(" ").append(name_of(target));
  }
  refuse("no instruction set '" + std::string(name) + "' here; this machine has:" + known);
}

}  // namespace detail

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  for (const std::int64_t target : detail::targets()) names.push_back(detail::name_of(target));
  return names;
}

}  // namespace respawn::fuel
#endif
