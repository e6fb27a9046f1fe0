// The claim that a list keeps its entries and its memory. The run itself reports a crash, and a
// list that it cannot follow.
#include "harness/fuel/oracle/call.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kTicksToWarmUp = 1000;
constexpr std::int64_t kSpareBytes = std::int64_t{1} << 20U;
constexpr std::int64_t kBytesAnEntry = 64;

struct Heap {
  std::int64_t when_warm = 0;
  std::size_t peak_size = 0;
};

Finding lost_entries(const Call& call) {
  const Change& change = *call.reading.change;
  return {
      fmt::format("a tick may drop any entries but the newest {}", never_dropped(call.tuning)),
      fmt::format("{} of {} entries are gone{}, and the size is {}", with_commas(change.dropped),
                  with_commas(call.before.size()), change.leaves_gap ? ", not only older ones" : "",
                  with_commas(call.size_after))};
}

Finding heap_grew(std::int64_t risen, std::size_t peak_size) {
  return {fmt::format("after {} ticks the heap rises by at most 1 MiB, and {} bytes for each entry",
                      with_commas(kTicksToWarmUp), kBytesAnEntry),
          fmt::format("it has risen by {} bytes, with at most {}",
                      with_commas(static_cast<std::uint64_t>(risen)), entries(peak_size))};
}

}  // namespace

Ruling in_bounds(const Call& call, Memory& memory) {
  // A subject may recover from a non-finite input by starting its list afresh.
  if (call.reading.fault == TickFault::kLostEntries && !(call.wild && call.empties()))
    return lost_entries(call);
  auto& heap = memory.as<Heap>();
  if (call.past.ticks <= kTicksToWarmUp) heap.when_warm = call.heap_after;
  heap.peak_size = std::max(heap.peak_size, call.size_after);
  const std::int64_t risen = call.heap_after - heap.when_warm;
  if (risen <= kSpareBytes + kBytesAnEntry * static_cast<std::int64_t>(heap.peak_size))
    return kHolds;
  return heap_grew(risen, heap.peak_size);
}

}  // namespace respawn::fuel
