#include "harness/fuel/replay/replay.h"

#include "harness/fuel/replay/explainer.h"
#include "harness/fuel/replay/input.h"
#include "harness/fuel/replay/sketch.h"
#include "harness/fuel/unobserved.h"
#include "harness/report/verdicts.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kListedRespawns = 50;
constexpr auto kSources = names_of<Respawn::Source>("list", "last-good", "death-position");

struct Replayed {
  Sketch sketch;
  Outcome outcome;
  std::uint64_t respawns = 0;
  Table first_respawns{{{"t", "causes", "cutscenes", "respawn", "source"}}};

  void add(const FrameResult& frame, const Respawn& respawn, Spool* json) {
    const vec3 at = respawn.position;
    const std::vector<std::string_view> causes = cause_names(frame.death.causes);
    if (json != nullptr) {
      json->write(respawns == 0 ? "\n" : ",\n");
      json->write(dump({{"t", frame.moment.time},
                        {"causes", causes},
                        {"cutscenes", frame.death.cutscenes},
                        {"position", {at.x, at.y, at.z}},
                        {"source", kSources[respawn.source]}}));
    }
    if (++respawns > kListedRespawns) return;
    first_respawns.rows.push_back({fmt::format("{:.10g}", frame.moment.time), joined(causes),
                                   std::to_string(frame.death.cutscenes), describe(at),
                                   std::string(kSources[respawn.source])});
  }

  std::vector<std::size_t> broken_in_order() const {
    std::vector<std::size_t> rows = rows_in(outcome.broken());
    std::ranges::sort(rows, {},
                      [&](auto row) { return std::pair(outcome.finding(row).time, row); });
    return rows;
  }

  std::string summary(const FuelSystem& system, InvariantSet required) const {
    std::string text = fmt::format(
        "{} on {}: {}, {}, {}, {} left{}\n", printable(system.name), system.runs_on(),
        count_of(outcome.frames, "frame", "frames"), count_of(outcome.saves, "save", "saves"),
        count_of(respawns, "respawn", "respawns"), entries(outcome.list_size),
        interrupted() ? " (interrupted)" : "");
    for (const std::size_t row : broken_in_order())
      text += describe(kTable[row], outcome.finding(row), required[row]);
    return outcome.broken().none() ? text + "No invariant is broken.\n" : text;
  }

  void print_json(const FuelSystem& system, Spool& all_respawns) const {
    Json violations = Json::array();
    for (const std::size_t row : broken_in_order()) {
      const Finding& finding = outcome.finding(row);
      violations.push_back({{"invariant", kTable[row].name},
                            {"t", finding.time.value_or(0)},
                            {"line", finding.line},
                            {"expected", finding.expected},
                            {"happened", finding.happened}});
    }
    fmt::print(R"({{"rules":{},"simd":{},"respawns":[)", dump(system.name), dump(system.simd));
    all_respawns.copy_to(stdout);
    fmt::print("],\n\"frames\":{},\"saves\":{},\"list_size\":{},\"violations\":{}}}\n",
               outcome.frames, outcome.saves, outcome.list_size, dump(violations));
  }

  void write_page(const FuelSystem& system, const ReplayOptions& options,
                  std::span<const Region> regions) const {
    Page page("respawnlab replay " + options.file);
    page.code(summary(system, options.required));
    page.table(
        Report{invariants(), system.judged(), {{system.name, outcome, options.required}}, true}
            .table());
    page.heading("List size");
    plot(page.body(), "entries", std::array{NamedCurve{system.name, sketch.sizes()}});
    page.heading("Map");
    sketch.draw_close_ups(sketch.draw_map(page, regions), regions);
    if (respawns > 0) {
      page.heading(respawns > kListedRespawns ? "The first respawns" : "Respawns");
      page.table(first_respawns);
    }
    page.write(options.html);
  }

  void serialize(auto& archive) { archive(sketch, outcome, respawns, first_respawns); }
};

}  // namespace

bool replay(const FuelSystem& system, const ReplayOptions& options) {
  Input input(system, options);
  catch_interrupts();
  // On disk, so that their length costs no memory.
  Spool reasons;
  Spool all_respawns;
  std::optional<Progress> progress("replay");
  if (system.sandbox) system.sandbox->echoes = true;
  const Replayed replayed = system.with_subject([&](Subject& subject) {
    for (Spool* spool : {&reasons, &all_respawns}) spool->clear();
    Replayed so_far{Sketch(system.rules.tuning)};
    Explainer explainer(system.rules, system.is_candidate(), system.build.rounding, reasons);
    const auto on_frame = [&, frames = std::uint64_t{0}](const FrameResult& frame) mutable {
      if (++frames % (1U << 17U) == 0) progress->show(input.share_done(frames));
      if (frame.respawn) so_far.add(frame, *frame.respawn, options.json ? &all_respawns : nullptr);
      if (options.explain) explainer.add(frame);
      if (!options.html.empty()) so_far.sketch.add(frame);
    };
    RunOptions running{{system.judged()}, system.build.rounding, on_frame};
    if (options.explain && system.is_candidate())
      running.on_call = [&](const Call& call) { explainer.add(call); };
    Run run(subject, running);
    input.play(run);
    so_far.outcome = run.finish();
    if (system.build.also_runs_unobserved())
      judge_unobserved(subject, input.scenario, so_far.outcome);
    for (Spool* spool : {&reasons, &all_respawns}) spool->flush();
    return so_far;
  });
  progress.reset();

  if (!options.html.empty()) replayed.write_page(system, options, input.scenario.regions);
  reasons.copy_to(options.json ? stderr : stdout);
  if (options.json) {
    replayed.print_json(system, all_respawns);
  } else {
    if (replayed.respawns > 0) fmt::print("{}", replayed.first_respawns.to_text());
    if (replayed.respawns > kListedRespawns) {
      fmt::print("and {} more; --json lists all\n",
                 with_commas(replayed.respawns - kListedRespawns));
    }
    fmt::print("{}", replayed.summary(system, options.required));
  }
  return (replayed.outcome.broken() & options.required).none();
}

}  // namespace respawn::fuel
