#pragma once
#include "harness/fuel/scenario/player.h"
#include "harness/io/output.h"
#include "harness/play/replay/replay.h"

namespace respawn::fuel {

/// A user's scenario or trace. With a candidate or --set, it may be played again, also in a child
/// process.
class FrameSource {
 public:
  FrameSource(const FuelSystem& system, const ReplayOptions& options)
      : trace_(options.trace), lines_(LineReader::open(options.file)) {
    if (looks_like_scenario(lines_)) {
      if (trace_ != TraceOptions{}) {
        throw InputError(lines_.name(),
                         "--columns, --up, --speed, --rate, --unit, --time-unit and --select are "
                         "for traces, but this is a scenario");
      }
      scenario = read_scenario(lines_);
    } else if (system.is_candidate() || !options.set.empty()) {
      Spool& copy = copy_.emplace();
      while (const auto line = lines_.next()) copy.write(fmt::format("{}\n", *line));
      copy.flush();
    }
    trace_.area_is_set = options.set.has("area_extent");
  }

  /// Returns how many rows of a trace had no position. `again` is for a run with other thresholds.
  std::uint64_t play(FrameSink& sink, const Tuning& tuning, bool again = false) {
    if (!scenario.steps.empty()) {
      fuel::play(scenario, sink);
      return 0;
    }
    if (copy_) lines_ = LineReader::open(copy_->path(), lines_.name());
    try {
      return play_trace(lines_, trace_, tuning, sink, [&](const std::string& note) {
        if (!again) print(note);
      });
    } catch (const InputError&) {
      if (!interrupted()) throw;  // Ctrl-C may cut a piped row in two
      return 0;
    }
  }

  std::optional<double> share_done(std::uint64_t frames) const {
    if (scenario.steps.empty()) return lines_.share_read();
    return static_cast<double>(frames) / work_of(scenario.steps, scenario.rate);
  }

  Scenario scenario;  ///< Empty for a trace.

 private:
  void print(const std::string& note) const {
    fmt::print(stderr, "{}: {}\n", printable(lines_.name()), note);
  }

  TraceOptions trace_;
  LineReader lines_;
  std::optional<Spool> copy_;
};

}  // namespace respawn::fuel
