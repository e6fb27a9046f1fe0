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
    const std::vector<FuelSystem> systems =
        game == "fuel" ? fuel_systems(argv) : std::vector<FuelSystem>();
    catch_interrupts();
    const std::string program = shell_word(argv[0]);
    const Report report = game == "fuel" ? judge_fuel(systems, program) : judge_warfare(program);
    fmt::print("{}", json ? dump(report.json(), 2) + "\n" : report.text());
    if (!junit.empty()) report.write_junit(junit);
    if (!html.empty()) write_page(report, systems);
    return report.passed() ? kExitFine : kExitBroken;
  }

  std::vector<FuelSystem> fuel_systems(char** argv) const {
    if (!subject.candidate.empty()) return {subject.compiled(argv)};
    std::vector<FuelSystem> systems(fuel::kRuleSets.size());
    std::ranges::transform(fuel::kRuleSets, systems.begin(),
                           [&](auto name) { return subject.built_in(name); });
    return systems;
  }

  Report judge_fuel(std::span<const FuelSystem> systems, const std::string& program) const {
    const InvariantSet required = subject.required();
    Report report{fuel::invariants(),
                  systems[0].judged(),
                  {},
                  systems[0].is_candidate(),
                  {{"simd", systems[0].simd}, {"seed", seed}, {"rounding", subject.rounding}},
                  1};
    Progress progress("verify", systems.size());
    for (const FuelSystem& system : systems) {
      const fuel::Verification found = verify(system, seed, progress.part(report.subjects.size()));
      const InvariantSet expected = fuel::predicted_breaks(system.rules);
      report.subjects.push_back(
          {system.name,
           found,
           report.of_candidate ? required : report.judged & ~expected,
           expected,
           fmt::format("{} on {}: {} scenarios, {} frames, {} saves, at most {} entries{}",
                       printable(system.name), system.runs_on(), with_commas(found.scenarios),
                       with_commas(found.frames), with_commas(found.saves),
                       with_commas(found.peak_size),
                       found.dropped_entries ? "" : " (it never drops one)"),
           {{"scenarios", found.scenarios},
            {"saves", found.saves},
            {"peak_list_size", found.peak_size}},
           program + " replay - " + subject.words_for(system)});
    }
    return report;
  }

  Report judge_warfare(const std::string& program) const {
    if (!subject.candidate.empty() || !subject.require.empty() || !subject.simd.empty() ||
        subject.rounding != "nearest") {
      throw InputError(
          "--candidate, --require, --simd and --rounding are about FUEL, not --game warfare");
    }
    const InvariantSet all = warfare::WarfareSystem{warfare::kOriginal}.predicted_breaks();
    Report report{.invariants = warfare::WarfareSystem::invariants(),
                  .judged = all,
                  .settings = {{"game", game}, {"seed", seed}},
                  .junit_class = game};
    Progress progress("verify", 2);
    for (const auto& [name, defects] :
         {std::pair{"original", warfare::kOriginal}, {"fixed", warfare::kFixed}}) {
      const warfare::WarfareSystem system{defects};
      const warfare::Verification found =
          verify(system, seed, progress.part(report.subjects.size()));
      report.subjects.push_back(
          {name,
           found,
           all & ~system.predicted_breaks(),
           system.predicted_breaks(),
           fmt::format("{}: {} situations", name, with_commas(found.situations)),
           {{"situations", found.situations}},
           program + " warfare - --rules " + name});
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
