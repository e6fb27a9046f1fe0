// Everything that core answers in an hour's drive has one hash, on every platform and instruction
// set. This needs core alone, so it builds wherever a game does.
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <string>

#include "props/drive.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kPinned = 0x8EB3D55D744718F0U;

class Record {
 public:
  void play(std::size_t vehicles, bool spreads_ticks, std::string_view simd) {
    Drive drive(vehicles, vehicles);
    Fleet fleet(vehicles, {}, simd);
    fleet.spread_ticks(spreads_ticks);
    for (std::size_t v = 0; v < vehicles; ++v) fleet.set_params(v, Drive::params(v));
    while (drive.units < 3600 * Drive::kUnitsASecond) {
      drive.next_frame();
      for (const Fleet::Death& death : fleet.update(drive.time(), drive.states, drive.world)) {
        add_death(death, fleet);
        drive.place(death.vehicle, death.respawn.position);
      }
    }
  }

  bool has_every_cause_and_source() const { return causes_ == 2 * kSwitch - 1 && sources_ == 7; }

  std::uint64_t hash = 0xCBF29CE484222325U;
  unsigned deaths = 0;

 private:
  void add(std::uint64_t number) { hash = (hash ^ hash >> 32U ^ number) * 0x100000001B3U; }
  void add(glm::vec3 v) {
    for (const float coordinate : {v.x, v.y, v.z}) add(std::bit_cast<std::uint32_t>(coordinate));
  }

  void add_death(const Fleet::Death& death, const Fleet& fleet) {
    const auto source = static_cast<unsigned>(death.respawn.source);
    add(death.vehicle);
    add(death.causes);
    add(source);
    add(death.respawn.position);
    add(fleet.heading(death.vehicle));
    for (std::size_t i = 0; i < fleet.entry_count(death.vehicle); ++i)
      add(fleet.entry(death.vehicle, i));
    ++deaths;
    causes_ |= death.causes;
    sources_ |= 1U << source;
  }

  unsigned causes_ = 0, sources_ = 0;
};

bool has_the_pinned_hash(std::string_view simd) {
  Record record;
  // Small fleets take narrower vectors, and a fleet of one has code of its own.
  for (const std::size_t vehicles : {1U, 4U, 21U}) {
    for (const bool spreads_ticks : {false, true}) record.play(vehicles, spreads_ticks, simd);
  }
  const bool holds = record.hash == kPinned && record.has_every_cause_and_source();
  std::printf("%-8s %u deaths, hash 0x%016" PRIX64 ": %s\n", std::string(simd).c_str(),
              record.deaths, record.hash, holds ? "as pinned" : "NOT as pinned");
  return holds;
}

}  // namespace
}  // namespace respawn::fuel

int main() {
  bool holds = true;
  for (const std::string_view simd : respawn::fuel::instruction_sets())
    holds = respawn::fuel::has_the_pinned_hash(simd) && holds;
  return holds ? 0 : 1;
}
