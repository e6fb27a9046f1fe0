// Claim: the trace reader refuses a file, or gives frames on which core stays in bounds.
#include "fuzz/support.h"
#include "harness/fuel/oracle/run.h"
#include "harness/play/trace/trace.h"

using namespace respawn;
using namespace fuel;

namespace {

/// Most files are refused before their first frame, and need no core.
struct LazyRun final : FrameSink {
  std::optional<CoreSubject> core;
  std::optional<Run> run;

  std::optional<vec3> play(const FrameInput& input, const World& world) override {
    if (!run) run.emplace(core.emplace(Rules{}), RunOptions{{InvariantSet()}});
    return run->play(input, world);
  }
};

/// A first line that picks one of two sets of options. Any other input is read with both.
constexpr std::array<std::string_view, 2> kOnly{"#as a trace\n", "#as a path.\n"};
constexpr std::size_t kMark = kOnly[0].size();

std::optional<std::size_t> marked(Bytes input) {
  const auto* const mark = std::ranges::find(kOnly, as_text(input).substr(0, kMark));
  return mark != kOnly.end() ? std::optional<std::size_t>(mark - kOnly.begin()) : std::nullopt;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::array options{TraceOptions{}, TraceOptions{"x=1,y=2", true, 30}};
  const std::optional<std::size_t> only = marked({data, size});
  for (std::size_t i = only.value_or(0); i <= only.value_or(1); ++i) {
    fuzz::read_or_refuse(Bytes(data, size).subspan(only ? kMark : 0), [&](LineReader& lines) {
      LazyRun sink;
      play_trace(lines, options[i], {}, sink);
      fuzz::require(!sink.run || sink.run->finish().broken().none(), "a trace breaks in-bounds");
    });
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  if (most <= kMark) return 0;
  const std::optional<std::size_t> only = marked({data, size});
  size = only ? size - kMark : std::min(size, most - kMark);
  if (!only) std::copy_backward(data, data + size, data + size + kMark);
  std::ranges::copy(kOnly[only && seed % 16 > 1 ? *only : seed % 2], data);
  return kMark + fuzz::mutate_lines(data + kMark, size, most - kMark, seed, 48);
}
