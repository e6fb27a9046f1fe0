#include <fmt/format.h>

#include "harness/cli/explainer.h"
#include "harness/cli/replay_report.h"
#include "harness/io/text.h"
#include "harness/scenario/player.h"
#include "harness/scenario/scenario_text.h"
#include "harness/scenario/trace.h"
#include "harness/scenario/vehicle_table.h"

namespace respawn::cli {

using namespace harness;

namespace {

TraceOptions trace_options(const Options& options) {
  return {fmt::format("{}", fmt::join(options.columns, ",")),
          options.up.empty() ? std::nullopt : std::optional(options.up == "z"), options.speed};
}

VehicleParams vehicle_params(const Options& options) {
  if (options.vehicle_table.empty()) return {};
  LineReader table = LineReader::open(options.vehicle_table);
  return read_vehicle(table, options.vehicle);
}

/// A scenario or a trace. Making one reports bad usage, and what a trace's columns mean.
class Input {
 public:
  /// With `repeatable`, play() may be called again, also in a child process.
  Input(const Options& options, bool repeatable)
      : options_(options), lines_(LineReader::open(options.file)) {
    if (looks_like_scenario(lines_)) {
      if (!options.columns.empty() || !options.up.empty() || options.speed) {
        throw InputError(lines_.name(),
                         "--columns, --up and --speed are for traces, but this is a scenario");
      }
      scenario_ = read_scenario(lines_);
      return;
    }
    if (repeatable) {
      Spool& copy = copy_.emplace();
      while (const std::optional<std::string_view> line = lines_.next()) {
        copy.write(*line);
        copy.write("\n");
      }
      copy.flush();
      lines_ = LineReader::open(copy.path(), lines_.name());
    }
    for (const std::string& note : trace_.emplace(lines_, trace_options(options)).notes()) {
      fmt::print(stderr, "{}: {}\n", printable(lines_.name()), note);
    }
  }

  void play(Audience& audience) {
    if (scenario_) {
      harness::play(*scenario_, audience);
      return;
    }
    if (copy_) {
      lines_ = LineReader::open(copy_->path(), lines_.name());
      trace_.emplace(lines_, trace_options(options_));
    }
    try {
      if (trace_) trace_->play(audience);
    } catch (const InputError&) {
      if (!interrupted()) throw;  // Ctrl-C may cut a piped row in two
    }
  }

  [[nodiscard]] std::optional<double> share_done(std::uint64_t frames) const {
    if (!scenario_) return lines_.share_read();
    return static_cast<double>(frames) / work_of(scenario_->steps, scenario_->rate);
  }

  [[nodiscard]] std::span<const Region> regions() const {
    return scenario_ ? std::span(scenario_->regions) : std::span<const Region>();
  }

 private:
  const Options& options_;
  LineReader lines_;
  std::optional<Scenario> scenario_;
  std::optional<Spool> copy_;
  std::optional<Trace> trace_;
};

class ProgressObserver final : public Observer {
 public:
  explicit ProgressObserver(const Input& input) : input_(input) {}

  void observe(const Moment& /*moment*/, const World& /*world*/,
               const FrameResult& /*result*/) override {
    if (++frames_ % (1U << 17U) == 0) progress_.show(input_.share_done(frames_));
  }

 private:
  const Input& input_;
  Progress progress_{"replay"};
  std::uint64_t frames_ = 0;
};

}  // namespace

int replay_command(const Options& options) {
  instruction_set(options);  // an unknown one is refused before the work
  const Invariants required = required_invariants(options);
  const VehicleParams params = vehicle_params(options);
  const Contender contender =
      options.candidate.empty() ? Contender(options.rules, options) : Contender(options);
  Input input(options, !options.candidate.empty());
  catch_interrupts();

  Spool out;
  Spool reasons;
  std::optional<ProgressObserver> progress(input);
  const auto job = [&](Subject& subject) {
    reasons.clear();
    ReplayReport report(contender, options, out);
    Sketch sketch;
    Explainer explainer(contender.rules(), angles_of(options), params, rounding_of(options),
                        [&](const std::string& line) { reasons.write(line + "\n"); });
    RunOptions run_options{contender.judged(), false, rounding_of(options), {&report, &*progress}};
    if (options.explain) run_options.observers.push_back(&explainer);
    if (!options.html.empty()) run_options.observers.push_back(&sketch);

    Run run(subject, run_options);
    input.play(run);
    const Outcome outcome = run.finish();
    report.finish(outcome, required);
    if (!options.html.empty()) report.write_page(outcome, sketch, input.regions());
    out.flush();
    reasons.flush();
    return std::string(outcome.broken().overlaps(required) ? "broken" : "");
  };
  const bool broken = !contender.run(job, params).empty();
  progress.reset();
  reasons.copy_to(options.json ? stderr : stdout);
  out.copy_to(stdout);
  return broken ? kExitBroken : kExitFine;
}

}  // namespace respawn::cli
