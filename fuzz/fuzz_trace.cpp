// Claim: the trace reader refuses a file, or gives frames on which core stays in bounds.
#include "fuzz/lines.h"
#include "harness/fuel/trace/trace.h"

using namespace respawn;
using namespace fuel;

namespace {

/// Most files are refused before their first frame, and need no core.
struct LazyRun final : FrameSink {
  std::optional<CoreSubject> core;
  std::optional<Run> run;

  std::optional<vec3> play(const Moment& moment, const World& world) override {
    if (!run) run.emplace(core.emplace(Rules{}), RunOptions{{InvariantSet()}});
    return run->play(moment, world);
  }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const TraceOptions& options : {TraceOptions{}, TraceOptions{"x=1,y=2", true, 30}}) {
    fuzz::read_or_refuse({data, size}, [&](LineReader& lines) {
      LazyRun sink;
      play_trace(lines, options, {}, sink);
      fuzz::require(!sink.run || sink.run->finish().broken().none(), "a trace breaks in-bounds");
    });
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return respawn::fuzz::mutate_lines(data, size, most, seed, 48);
}
