#include "harness/play/replay/replay_report.h"

#include "harness/report/report_file.h"
#include "harness/report/verdicts.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kListedRespawns = 50;
constexpr auto kSources = names_of<Respawn::Source>("list", "last-good", "death-position");

std::vector<std::size_t> broken_in_order(const Outcome& outcome) {
  std::vector<std::size_t> rows = rows_in(outcome.broken());
  std::ranges::sort(rows, {}, [&](auto row) { return std::pair(outcome.finding(row).time, row); });
  return rows;
}

std::string summary(const ReplayReport& report, const FuelSystem& system, InvariantSet required) {
  const Outcome& outcome = report.outcome;
  std::string respawns = count_of(report.totals.respawns, "respawn", "respawns");
  if (report.totals.respawns > 0) {
    respawns += fmt::format(" ({}, {})", count_of(report.totals.accidents, "accident", "accidents"),
                            count_of(report.totals.loops, "loop", "loops"));
  }
  std::string text = fmt::format("{} on {}: {}, {}, {}, {} left{}\n", printable(system.name),
                                 system.runs_on(), count_of(outcome.frames, "frame", "frames"),
                                 count_of(outcome.saves, "save", "saves"), respawns,
                                 entries(outcome.list_size), interrupted() ? " (interrupted)" : "");
  for (const std::size_t row : broken_in_order(outcome))
    text += describe(kInvariantTable[row], outcome.finding(row), required[row]);
  if (outcome.broken().any()) return text;
  return text + "No invariant is broken." +
         (report.warnings.empty() ? "\n" : " But see the warning.\n");
}

Table baseline_table(const ReplayReport& report, const FuelSystem& system) {
  return comparison_table(
      std::array{TotalsPair{system.name, report.totals, report.baseline.value()}});
}

}  // namespace

void ReplayReport::add_respawn(const FrameResult& frame, const Readings& readings,
                               const Rules& rules, Spool* json) {
  const auto [at, source] = frame.respawn.value();
  const std::vector<std::string_view> causes = cause_names(frame.death.causes);
  if (json != nullptr) {
    json->write(totals.respawns == 1 ? "\n" : ",\n");
    json->write(dump({{"t", frame.input.time},
                      {"causes", causes},
                      {"cutscenes", frame.death.cutscenes},
                      {"position", json_of(at)},
                      {"source", kSources[source]},
                      {"heading", json_of(frame.heading)},
                      {"measured", measurements(frame.death.causes, readings, rules)}}));
  }
  if (totals.respawns > kListedRespawns) return;
  first_respawns.rows.push_back({time_digits(frame.input.time), joined(causes),
                                 std::to_string(frame.death.cutscenes), describe(at),
                                 std::string(kSources[source])});
}

void ReplayReport::add_loop(const Accident& loop, Spool& json) const {
  json.write(totals.loops == 1 ? "\n" : ",\n");
  json.write(dump({{"t", loop.time},
                   {"deaths", std::llround(loop.deaths)},
                   {"position", json_of(loop.position)}}));
}

std::string ReplayReport::text(const FuelSystem& system, const ReplayOptions& options) const {
  std::string text = totals.respawns > 0 ? first_respawns.to_text() : "";
  if (totals.respawns > kListedRespawns)
    text += fmt::format("and {} more; --json lists all\n",
                        with_commas(totals.respawns - kListedRespawns));
  const Table nearest = margins.table(system.rules, options.baseline, !options.set.empty());
  if (nearest.rows.size() > 1) text += (text.empty() ? "" : "\n") + nearest.to_text() + "\n";
  if (baseline) text += baseline_table(*this, system).to_text() + "\n";
  return text + summary(*this, system, options.required);
}

void ReplayReport::print_json(const FuelSystem& system, const ReplayOptions& options,
                              Spools& spools) const {
  Json rest{{"frames", outcome.frames},
            {"saves", outcome.saves},
            {"list_size", outcome.list_size},
            {"violations", Json::array()},
            {"accidents", totals.accidents},
            {"deaths", totals.deaths_json()},
            {"nearest", margins.json(system.rules)},
            {"set", options.set.json()}};
  for (const std::size_t row : broken_in_order(outcome)) {
    const Finding& finding = outcome.finding(row);
    Json& violation = rest["violations"].emplace_back(violation_json(row, finding));
    violation.update({{"line", finding.line}, {"required", options.required.test(row)}});
  }
  if (baseline) rest["game_values"] = baseline->json();
  // The two long lists come straight from disk, so `rest` follows them without its opening brace.
  fmt::print(R"({{"rules":{},"simd":{},"respawns":[)", dump(system.name), dump(system.simd));
  spools.respawns.copy_to(stdout);
  fmt::print("],\n\"loops\":[");
  spools.loops.copy_to(stdout);
  fmt::print("],\n{}\n", dump(with_origin(rest)).substr(1));
}

void ReplayReport::write_page(const FuelSystem& system, const ReplayOptions& options,
                              std::span<const Region> regions) const {
  Page page("respawnlab replay " + options.file + options.set.words());
  page.code(summary(*this, system, options.required));
  if (baseline) page.table(baseline_table(*this, system));
  page.table(Report{invariants(), system.judged(), {{system.name, outcome, options.required}}, true}
                 .table());
  page.heading("List size");
  plot(page.body(), "entries", std::array{NamedCurve{system.name, drawing.sizes()}});
  page.heading("Map");
  drawing.draw_close_ups(drawing.draw_map(page, regions), regions);
  if (totals.respawns > 0) {
    page.heading(totals.respawns > kListedRespawns ? "The first respawns" : "Respawns");
    page.table(first_respawns);
  }
  page.heading("How near each rule came to killing");
  page.table(margins.table(system.rules, options.baseline, true));
  margins.draw(page, system.rules, options.baseline);
  page.write(options.html);
}

}  // namespace respawn::fuel
