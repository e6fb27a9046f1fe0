#include "harness/cli/subject_options.h"
#include "harness/fuel/replay/sketch.h"
#include "harness/io/output.h"
#include "harness/report/verdicts.h"
#include "harness/warfare/system.h"

namespace respawn::cli {
namespace {

using fuel::FuelSystem;

/// A crash restarts the game, with an empty list.
NamedCurve parked_for_a_day(const FuelSystem& system) {
  return {system.name, system.with_subject([&](fuel::Subject& subject) {
            constexpr double kDay = 86400;
            Curve sizes;
            double time = 0;
            const auto note = [&](const fuel::FrameResult& frame) {
              sizes.add(time++, static_cast<double>(frame.list_size));
            };
            for (int life = 0; life < 10 && time < kDay; ++life) {
              run(subject, system.read(fmt::format("park for {} s", kDay - time)),
                  {{InvariantSet()}, system.rounding, note});
            }
            return sizes;
          })};
}

void illustrate(Page& page, const FuelSystem& system, const fuel::Scenario& scenario) {
  const fuel::Sketch sketch = system.with_subject([&](fuel::Subject& subject) {
    fuel::Sketch drawn(system.rules.tuning);
    run(subject, scenario, {{}, system.rounding, [&](auto& frame) { drawn.add(frame); }});
    return drawn;
  });
  plot(sketch.draw_map(page, scenario.regions), "entries",
       std::array{NamedCurve{system.name, sketch.sizes()}});
}

struct Verify {
  SubjectOptions subject;
  std::string game = "fuel";
  std::uint64_t seed = 1;
  bool json = false;
  std::string html;
  std::string junit;

  int run(char** argv) const {
    for (const std::string& output : {html, junit}) check_writable(output, {&subject.candidate, 1});
    if (!html.empty() && html == junit)
      throw InputError(html, "--html and --junit need a file each");
    const InvariantSet required = subject.required();
    std::vector<FuelSystem> systems;
    if (game == "fuel" && subject.candidate.empty()) {
      for (const std::string_view name : fuel::kRuleSets) systems.push_back(subject.built_in(name));
    } else if (game == "fuel") {
      systems = {subject.candidate_or("fixed", argv)};
    }
    catch_interrupts();
    const Report report =
        game == "fuel" ? judge_fuel(systems, required, argv) : judge_warfare(argv);
    fmt::print("{}", json ? dump(report.json(), 2) + "\n" : report.text());
    if (!junit.empty()) report.write_junit(junit);
    if (!html.empty()) write_page(report, systems);
    return report.passed() ? kExitFine : kExitBroken;
  }

  Report judge_fuel(std::span<const FuelSystem> systems, InvariantSet required, char** argv) const {
    Report report{fuel::invariants(), systems[0].judged(), {}, systems[0].is_candidate()};
    report.settings = {{"simd", systems[0].simd}, {"seed", seed}, {"rounding", subject.rounding}};
    report.version_lines = 1;
    Progress progress("verify", systems.size());
    for (const FuelSystem& system : systems) {
      const fuel::Outcome found = verify(system, seed, progress.part(report.subjects.size()));
      SubjectReport& added =
          report.add(system.name, found, fuel::predicted_breaks(system.rules), argv);
      if (report.of_candidate) added.required = required;
      added.effort = fmt::format(
          "{} on {}: {} scenarios, {} frames, {} saves, at most {} entries{}",
          printable(system.name), system.runs_on(), with_commas(found.cases),
          with_commas(found.frames), with_commas(found.saves), with_commas(found.peak_size),
          found.dropped_entries ? "" : " (it never drops one)");
      added.figures = {
          {"scenarios", found.cases}, {"saves", found.saves}, {"peak_list_size", found.peak_size}};
      added.replay += " replay - " + subject.words_for(system);
    }
    return report;
  }

  Report judge_warfare(char** argv) const {
    if (!subject.candidate.empty() || !subject.require.empty() || !subject.simd.empty() ||
        subject.rounding != "nearest") {
      throw InputError(
          "--candidate, --require, --simd and --rounding are about FUEL, not --game warfare");
    }
    const Invariants table = warfare::WarfareSystem::invariants();
    Report report{table, rows_where(table, [](auto&) { return true; })};
    report.settings = {{"game", game}, {"seed", seed}};
    report.junit_class = game;
    Progress progress("verify", 2);
    for (const std::string name : {"original", "fixed"}) {
      const warfare::WarfareSystem system{name == "fixed" ? warfare::kFixed : warfare::kOriginal};
      const Verdicts found = verify(system, seed, progress.part(report.subjects.size()));
      SubjectReport& added = report.add(name, found, system.predicted_breaks(), argv);
      added.effort = fmt::format("{}: {} situations", name, with_commas(found.cases));
      added.figures = {{"situations", found.cases}};
      added.replay += " warfare - --rules " + name;
    }
    return report;
  }

  /// Only FUEL's `systems` have pictures.
  void write_page(const Report& report, std::span<const FuelSystem> systems) const {
    Page page("respawnlab verify " + (systems.empty() ? "--game " + game : subject.candidate));
    report.add_summary(page);
    if (!systems.empty()) {
      std::vector<NamedCurve> curves;
      if (report.of_candidate) curves.push_back(parked_for_a_day(subject.built_in("original")));
      std::ranges::transform(systems, std::back_inserter(curves), parked_for_a_day);
      page.heading("List size, parked for a day");
      plot(page.body(), "entries", curves);
    }
    report.add_findings(page, [&](std::size_t i, const Finding& finding) {
      if (!systems.empty()) illustrate(page, systems[i], FuelSystem::read(finding.counterexample));
    });
    page.write(html);
  }
};

}  // namespace

Command verify_command(CLI::App& app) {
  app.description("Judge the rule sets, or your fix, against the invariants");
  app.footer(
      "Examples:\n  respawnlab verify\n"
      "  respawnlab verify --candidate fix.c --require idle-flat --junit fix.xml\n"
      "  respawnlab verify --game warfare");
  const auto verify = std::make_shared<Verify>();
  verify->subject.declare(app);
  add_rounding(app, verify->subject.rounding);
  add_seed(app, verify->seed);
  add_choice(app, "--game", verify->game, {"fuel", "warfare"}, "Whose rules to verify");
  add_json(app, verify->json);
  add_html(app, verify->html);
  app.add_option("--junit", verify->junit, "Also write JUnit XML")->type_name("FILE");
  return std::bind_front(&Verify::run, verify);
}

}  // namespace respawn::cli
