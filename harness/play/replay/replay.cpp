#include "harness/play/replay/replay.h"

#include <fstream>

#include "harness/fuel/oracle/run.h"
#include "harness/io/progress.h"
#include "harness/play/replay/explainer.h"
#include "harness/play/replay/input.h"
#include "harness/play/replay/replay_report.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kFramesBetweenBars = 1U << 17U;

/// A respawn, by the number of its frame.
struct Landing {
  std::uint64_t frame = 0;
  glm::dvec3 place{0};
};

class Replay {
 public:
  Replay(const FuelSystem& system, const ReplayOptions& options, FrameSource& source,
         Spools& spools)
      : system_(system), options_(options), source_(source), spools_(spools) {}

  ReplayReport play(Subject& subject) {
    std::ranges::for_each(spools_.all(), &Spool::clear);
    const Rules& rules = system_.rules;
    ReplayReport report{RunDrawing(rules.tuning)};
    Explainer explainer(rules, system_.is_candidate(), system_.build.rounding, spools_.reasons);
    Meter meter(rules, system_.build.rounding);
    Troubles troubles(rules, source_.scenario.regions, spools_.loops);
    const auto on_frame = [&, frames = std::uint64_t{0}](const FrameResult& frame) mutable {
      show_progress(++frames);
      const Readings readings = meter.read(frame);
      if (frame.input.dt > 0)
        report.shortest_frame = std::min(report.shortest_frame, frame.input.dt);
      report.totals.add(frame);
      report.margins.add(frame, readings, rules, !options_.html.empty());
      troubles.add(frame);
      if (options_.explain) explainer.add(frame, readings);
      if (!options_.html.empty()) report.sketch.add(frame);
      if (!frame.respawn) return;
      report.add_respawn(frame, readings, rules, options_.json ? &spools_.respawns : nullptr);
      const Landing landing{frames, frame.respawn->position};
      if (!options_.set.empty())
        spools_.places.write({reinterpret_cast<const char*>(&landing), sizeof landing});
    };
    RunOptions running{{system_.judged()}, system_.build.rounding, on_frame};
    if (options_.explain && system_.is_candidate())
      running.on_call = [&](const Call& call) { explainer.add(call); };
    Run run(subject, running);
    const std::uint64_t left_out = source_.play(run, rules.tuning);
    report.outcome = run.finish();
    report.totals.saves = report.outcome.saves;
    report.troubles = troubles.finish();
    if (left_out > 0) {
      report.troubles.warnings.push_back(fmt::format(
          "left out: {} with no position, or at 0, 0 degrees", count_of(left_out, "row", "rows")));
    }
    if (system_.build.also_runs_unobserved())
      judge_unobserved(subject, source_.scenario, report.outcome);
    std::ranges::for_each(spools_.all(), &Spool::flush);
    return report;
  }

  /// After play().
  AtGamesValues play_the_games() {
    AtGamesValues games;
    std::ifstream landings(spools_.places.path());
    Landing ours;
    const auto on_frame = [&, frames = std::uint64_t{0}](const FrameResult& frame) mutable {
      show_progress(++frames);
      games.totals.add(frame);
      if (!frame.respawn) return;
      while (ours.frame < frames && landings)
        landings.read(reinterpret_cast<char*>(&ours), sizeof ours);
      if (ours.frame == frames)
        games.moves.compare(frame.respawn->position, ours.place, frame.input.time);
    };
    const std::unique_ptr<Subject> subject = make_subject(options_.games, system_.simd);
    Run run(*subject, {{InvariantSet()}, system_.build.rounding, on_frame});
    source_.play(run, options_.games.tuning, true);
    games.totals.saves = run.finish().saves;
    return games;
  }

 private:
  void show_progress(std::uint64_t frames) {
    if (frames % kFramesBetweenBars == 0) progress_.show(source_.share_done(frames));
  }

  const FuelSystem& system_;
  const ReplayOptions& options_;
  FrameSource& source_;
  Spools& spools_;
  Progress progress_{"replay"};
};

ReplayReport report_of(const FuelSystem& system, const ReplayOptions& options, FrameSource& source,
                       Spools& spools) {
  Replay replay(system, options, source, spools);
  ReplayReport report = system.with_subject([&](Subject& subject) { return replay.play(subject); });
  if (options.set.empty()) return report;
  if (AtGamesValues games = replay.play_the_games(); !interrupted())
    report.games = std::move(games);
  return report;
}

}  // namespace

bool replay(const FuelSystem& system, const ReplayOptions& options) {
  FrameSource source(system, options);
  catch_interrupts();
  if (system.sandbox) system.sandbox->echoes = true;
  Spools spools;
  const ReplayReport report = report_of(system, options, source, spools);

  spools.reasons.copy_to(options.json ? stderr : stdout);
  if (!options.json) fmt::print("{}", report.text(system, options));
  if (options.set.has("save_interval") && std::isfinite(report.shortest_frame)) {
    warn_of_sparse_frames(report.shortest_frame, system.rules.tuning,
                          source.scenario.steps.empty() ? "" : "; 'rate' gives it more");
  }
  std::ranges::for_each(report.troubles.warnings, warn);
  if (options.json) report.print_json(system, options, spools);
  if (!options.html.empty()) report.write_page(system, options, source.scenario.regions);
  return (report.outcome.broken() & options.required).none();
}

}  // namespace respawn::fuel
