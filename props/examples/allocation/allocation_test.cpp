#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "core/src/poison.h"
#include "harness/fuel/scenario/player.h"
#include "respawn/fuel/respawner.h"

namespace {

std::size_t allocations = 0;
std::size_t allocated_bytes = 0;

void* counted(std::size_t size, std::size_t alignment) {
  ++allocations;
  allocated_bytes += size;
  return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

}  // namespace

void* operator new(std::size_t size) { return counted(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}

namespace respawn::fuel {
namespace {

/// Under ASan alone, up to 17 floats of poison follow each of a vehicle's four arrays.
constexpr std::size_t kGapBytes = detail::kPoisons ? 4 * sizeof(float) * 17 : 0;

TEST(InvariantState, Is16BytesAnEntryAndAtMost256MoreAVehicle) {
  for (const std::uint32_t capacity : {1U, 65U, 256U}) {
    for (const std::size_t vehicles : {256U, 5000U}) {
      const std::size_t before = allocated_bytes;
      const Fleet fleet(vehicles, {.capacity = capacity});
      const Frame frame(vehicles);
      const std::size_t used = allocated_bytes - before;
      EXPECT_GE(used, vehicles * 16 * capacity);
      EXPECT_LE(used, vehicles * (16 * capacity + 256 + kGapBytes));
    }
  }
}

TEST(InvariantState, IsNotAllocatedAfterConstruction) {
  Fleet fleet(100);
  Frame frame(100);
  Fleet whole(100);
  std::vector<VehicleState> states(100);
  Respawner single;
  const RecordedWorld world;
  const std::size_t before = allocations;
  std::size_t deaths = 0;
  for (int second = 0; second < 1000; ++second) {
    const VehicleState state{.position = {second * 30, 0, 0}, .reset = second % 400 == 399};
    for (std::size_t vehicle = 0; vehicle < fleet.size(); ++vehicle) {
      frame.set(vehicle, state);
      frame.survey(vehicle, world, Tuning{});
    }
    fleet.save(frame);
    if (fleet.check_deaths(frame, 1)[7] != 0) fleet.respawn(7, state, world);
    if (second == 900) fleet.clear(3);
    if (second == 900) whole.reset(3);
    whole.shift_origin({1, 0, 0});
    std::ranges::fill(states, state);
    deaths += whole.update(second, states, world).size();
    deaths += single.update(second, state, world) ? 1U : 0U;
  }
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(deaths, 202U);
}

}  // namespace
}  // namespace respawn::fuel
