// What the death and save benchmarks share.
#pragma once
#include <algorithm>

#include "bench/registry.h"
#include "bench/stream.h"

namespace respawn::bench {

/// Frames that a fleet cycles through: at least 32,768 vehicle states, which is more branches than
/// a predictor remembers.
inline std::size_t frames_for(std::size_t vehicles) {
  return std::max<std::size_t>(4, 32768 / vehicles);
}

/// Times `step(frame)` over the frames in turn.
template <class Step>
Body time_cycling(std::size_t vehicles, const Step& step) {
  // `next` carries over from one repetition to the next: a repeated tick would save nothing.
  return [vehicles, step, next = std::size_t{0}](benchmark::State& state) mutable {
    const std::size_t frames = frames_for(vehicles);
    for (auto _ : state) {
      step(next);
      benchmark::ClobberMemory();
      next = next + 1 == frames ? 0 : next + 1;
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(vehicles));
  };
}

/// A vehicle's bytes in one frame.
struct BytesPerVehicle {
  std::size_t input;    ///< Read from that frame.
  std::size_t read;     ///< Read from the state that lasts between frames.
  std::size_t updated;  ///< Read and written.
};

inline Body on_stream(std::size_t vehicles, const BytesPerVehicle& bytes) {
  const auto inputs = std::make_shared<std::vector<std::vector<CacheLine>>>(
      frames_for(vehicles), lines_for(vehicles * bytes.input));
  const auto read = std::make_shared<std::vector<CacheLine>>(lines_for(vehicles * bytes.read));
  const auto updated =
      std::make_shared<std::vector<CacheLine>>(lines_for(vehicles * bytes.updated));
  return time_cycling(vehicles, [=](std::size_t frame) {
    const std::vector<CacheLine>& input = (*inputs)[frame];
    std::uint64_t sum =
        stream_read(input.data(), input.size()) ^ stream_read(read->data(), read->size());
    benchmark::DoNotOptimize(sum);
    stream_update(updated->data(), updated->size());
  });
}

}  // namespace respawn::bench
