// Claim: the trace reader refuses a file, or gives frames on which core stays in bounds.
#include "fuzz/support.h"
#include "harness/fuel/run.h"
#include "harness/fuel/trace/trace.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  for (const TraceOptions& options : {TraceOptions{}, TraceOptions{"x=1,y=2", true, 30}}) {
    fuzz::read_or_refuse({data, size}, [&](LineReader& lines) {
      const auto core = make_subject({});
      Run run(*core, {{InvariantSet()}});
      play_trace(lines, options, core->rules().tuning, run);
      fuzz::require(run.finish().broken().none(), "a trace breaks in-bounds");
    });
  }
  return 0;
}
