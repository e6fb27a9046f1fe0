#include "harness/play/replay/replay.h"

#include <fstream>
#include <map>

#include "harness/fuel/oracle/run.h"
#include "harness/fuel/scenario/player.h"
#include "harness/io/progress.h"
#include "harness/play/replay/explainer.h"
#include "harness/play/replay/loop_detector.h"
#include "harness/play/replay/replay_report.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kFramesPerProgress = 1U << 17U;
constexpr std::size_t kMaxWarnings = 5;  // of each kind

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
        if (!again) fmt::print(stderr, "{}: {}\n", printable(lines_.name()), note);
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
  TraceOptions trace_;
  LineReader lines_;
  std::optional<Spool> copy_;
};

/// Finds water that a scenario's vehicle passes through between two frames.
class MissedWater {
 public:
  explicit MissedWater(std::span<const Region> regions) : regions_(regions) {}

  void add(const FrameResult& frame) {
    if (regions_.empty()) return;
    if (before_) check(*before_, frame.input);
    before_ = frame.input;
    if (frame.respawn) before_.reset();
  }

  std::map<const Region*, std::string> warnings;

 private:
  void check(const FrameInput& before, const FrameInput& now) {
    // A step that is placed farther off than the vehicle's speed takes it has not come through
    // there.
    const double reach = glm::length(before.vehicle.velocity) * (now.time - before.time);
    if (!(distance_between(before.vehicle.position, now.vehicle.position) <= 1.1 * reach)) return;
    if (now.vehicle.underwater > 0) return;
    for (const Region& region : regions_) {
      if (region.terrain != Terrain::kWater || !(region.depth > 0) ||
          warnings.size() == kMaxWarnings || warnings.contains(&region) ||
          !lies_between(region, before, now))
        continue;
      warnings[&region] = fmt::format(
          "at t = {}, line {}: the vehicle passes through '{}' between two frames, so it does not "
          "drown; a higher 'rate' gives it frames there",
          describe_time(before.time), before.line, to_text(region));
    }
  }

  std::span<const Region> regions_;
  std::optional<FrameInput> before_;  // the latest frame, unless the vehicle respawned in it
};

std::string warning_for(const Accident& accident) {
  std::string text =
      fmt::format("at t = {}, line {}: ", describe_time(accident.time), accident.line);
  if (accident.is_loop) {
    text += fmt::format(
        "a loop of {} deaths ({}): ", with_commas(static_cast<std::uint64_t>(accident.deaths)),
        joined(cause_names(accident.causes)));
  }
  if (!accident.bad_respawn.empty()) return text + "the vehicle " + accident.bad_respawn;
  return text +
         "each respawn is at a safe place, but the scenario brings the cause back in the next "
         "frame";
}

/// A respawn, by the number of its frame.
struct RespawnRecord {
  std::uint64_t frame = 0;
  glm::dvec3 place{0};  // doubles leave no padding bytes to be written
};

class Replay {
 public:
  Replay(const FuelSystem& system, const ReplayOptions& options, FrameSource& source,
         Spools& spools)
      : system_(system), options_(options), source_(source), spools_(spools) {}

  ReplayReport run() {
    ReplayReport report = system_.with_subject([&](Subject& subject) { return play(subject); });
    if (options_.set.empty()) return report;
    const Baseline baseline = play_baseline();
    if (!interrupted()) report.baseline = baseline;
    return report;
  }

 private:
  ReplayReport play(Subject& subject) {
    std::ranges::for_each(spools_.all(), &Spool::clear);
    const Rules& rules = system_.rules;
    ReplayReport report{RunDrawing(rules.tuning)};
    Explainer explainer(rules, system_.is_candidate(), system_.build.rounding, spools_.reasons);
    GaugeReader gauges(rules, system_.build.rounding);
    std::uint64_t frames = 0, problems = 0;
    const auto on_problem = [&](const Accident& accident) {
      ++problems;
      if (problems <= kMaxWarnings) report.warnings.push_back(warning_for(accident));
      if (accident.is_loop) report.add_loop(accident, spools_.loops);
    };
    const std::span<const Region> regions = source_.scenario.regions;
    LoopDetector loops(
        rules, report.totals,
        {.on_problem = on_problem, .max_described = kMaxWarnings, .regions = regions});
    MissedWater missed_water(regions);
    const auto on_frame = [&](const FrameResult& frame) {
      ++frames;
      show_progress(frames);
      const Readings readings = gauges.read(frame);
      if (frame.input.dt > 0)
        report.shortest_frame = std::min(report.shortest_frame, frame.input.dt);
      loops.add(frame);
      report.margins.add(frame, readings, rules, !options_.html.empty());
      if (!rules.params.drives_on_water) missed_water.add(frame);
      if (options_.explain) explainer.add(frame, readings);
      if (!options_.html.empty()) report.drawing.add(frame);
      if (!frame.respawn) return;
      report.add_respawn(frame, readings, rules, options_.json ? &spools_.respawns : nullptr);
      const RespawnRecord record{frames, frame.respawn->position};
      if (!options_.set.empty())
        spools_.places.write({reinterpret_cast<const char*>(&record), sizeof record});
    };
    RunOptions running{{system_.judged()}, system_.build.rounding, on_frame};
    if (options_.explain && system_.is_candidate())
      running.on_call = [&](const Call& call) { explainer.add(call); };
    Run run(subject, running);
    const std::uint64_t left_out = source_.play(run, rules.tuning);
    report.outcome = run.finish();
    report.totals.saves = report.outcome.saves;
    loops.finish();
    if (problems > kMaxWarnings) {
      report.warnings.push_back(
          count_of(problems - kMaxWarnings, "more accident is", "more accidents are") +
          " a loop, or at an unsafe place");
    }
    for (const auto& [region, warning] : missed_water.warnings) report.warnings.push_back(warning);
    if (left_out > 0) {
      report.warnings.push_back(fmt::format("left out: {} with no position, or at 0, 0 degrees",
                                            count_of(left_out, "row", "rows")));
    }
    if (system_.build.also_runs_unwatched())
      judge_unwatched(subject, source_.scenario, report.outcome);
    std::ranges::for_each(spools_.all(), &Spool::flush);
    return report;
  }

  /// Plays the frames again without --set, and compares its respawns with those of play().
  Baseline play_baseline() {
    Baseline baseline;
    LoopDetector counter(options_.baseline, baseline.totals, {});
    std::ifstream records(spools_.places.path());
    RespawnRecord ours;
    std::uint64_t frames = 0;
    const auto on_frame = [&](const FrameResult& frame) {
      ++frames;
      show_progress(frames);
      counter.add(frame);
      if (!frame.respawn) return;
      while (ours.frame < frames && records)
        records.read(reinterpret_cast<char*>(&ours), sizeof ours);
      if (ours.frame == frames)
        baseline.moves.compare(frame.respawn->position, ours.place, frame.input.time);
    };
    const std::unique_ptr<Subject> subject = make_subject(options_.baseline, system_.simd);
    Run run(*subject, {{InvariantSet()}, system_.build.rounding, on_frame});
    source_.play(run, options_.baseline.tuning, true);
    baseline.totals.saves = run.finish().saves;
    return baseline;
  }

  void show_progress(std::uint64_t frames) {
    if (frames % kFramesPerProgress == 0) progress_.show(source_.share_done(frames));
  }

  const FuelSystem& system_;
  const ReplayOptions& options_;
  FrameSource& source_;
  Spools& spools_;
  Progress progress_{"replay"};
};

}  // namespace

bool replay(const FuelSystem& system, const ReplayOptions& options) {
  FrameSource source(system, options);
  catch_interrupts();
  if (system.sandbox) system.sandbox->echoes = true;
  Spools spools;
  const ReplayReport report = Replay(system, options, source, spools).run();

  spools.reasons.copy_to(options.json ? stderr : stdout);
  if (!options.json) fmt::print("{}", report.text(system, options));
  if (options.set.has("save_interval") && std::isfinite(report.shortest_frame)) {
    warn_of_sparse_frames(report.shortest_frame, system.rules.tuning,
                          source.scenario.steps.empty() ? "" : "; 'rate' gives it more");
  }
  std::ranges::for_each(report.warnings, warn);
  if (options.json) report.print_json(system, options, spools);
  if (!options.html.empty()) report.write_page(system, options, source.scenario.regions);
  return (report.outcome.broken() & options.required).none();
}

}  // namespace respawn::fuel
