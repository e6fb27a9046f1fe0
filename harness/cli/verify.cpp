#include "harness/cli/subject_options.h"
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/run_drawing.h"
#include "harness/fuel/search/searches.h"
#include "harness/io/output.h"
#include "harness/io/progress.h"
#include "harness/report/verdicts.h"
#include "harness/warfare/system.h"

namespace respawn::cli {
namespace {

using fuel::FuelSystem;

constexpr unsigned kDeadlineSeconds = 180;
/// A list that never drops an entry gets eight times as long, and so does clearing it.
constexpr ChildLimits kThoroughLimits{16, 80, 4096};

/// A crash restarts the game, with an empty list.
NamedCurve parked_for_a_day(const FuelSystem& system) {
  return {system.name, system.with_subject([&](fuel::Subject& subject) {
            constexpr double kDay = 86400;
            Curve sizes;
            double start = 0;
            double time = 0;
            const auto note = [&](const fuel::FrameResult& frame) {
              time = start + frame.input.time;
              sizes.add(time, static_cast<double>(frame.list_size));
            };
            const fuel::ScenarioRescaler fit(system.rules);
            const double tick = system.rules.tuning.save_interval;
            for (int life = 0; life < 10 && start < kDay; ++life, start = time + tick) {
              const double ticks = (kDay - start) / std::max(tick, 0.01);
              run(subject, fit(system.read(fmt::format("park for {} s", ticks))),
                  {{InvariantSet()}, system.build.rounding, note});
            }
            return sizes;
          })};
}

void illustrate(Page& page, const FuelSystem& system, const fuel::Scenario& scenario) {
  const fuel::RunDrawing drawing = system.with_subject([&](fuel::Subject& subject) {
    fuel::RunDrawing drawn(system.rules.tuning);
    run(subject, scenario, {{}, system.build.rounding, [&](auto& frame) { drawn.add(frame); }});
    return drawn;
  });
  plot(drawing.draw_map(page, scenario.regions), "entries",
       std::array{NamedCurve{system.name, drawing.sizes()}});
}

struct Verify {
  SubjectOptions subject;
  std::string game = "fuel";
  std::uint64_t seed = 1;
  bool thorough = false;
  unsigned deadline = 0;
  bool json = false;
  std::string html;
  std::string junit;

  int run(char** argv) const {
    const InvariantSet required = subject.required();
    std::vector<FuelSystem> systems;
    if (game == "fuel" && !subject.has_fix()) {
      if (!subject.require.empty() && subject.set.empty()) {
        warn(
            "--require does nothing without --candidate or --set: the built-in rules are checked "
            "against every invariant");
      }
      for (const std::string_view name : fuel::kRuleSets) systems.push_back(subject.built_in(name));
    } else if (game == "fuel") {
      systems = {subject.prepare_subject("fixed", argv)};
      if (thorough) systems[0].sandbox->limits = kThoroughLimits;
    }
    catch_interrupts();
    const Report report =
        game == "fuel" ? judge_fuel(systems, required, argv) : judge_warfare(argv);
    if (json) {
      print_report(report.json());
    } else {
      fmt::print("{}", report.text());
    }
    if (!junit.empty()) report.write_junit(junit);
    if (!html.empty()) write_page(report, systems);
    return report.passed() ? kExitFine : kExitBroken;
  }

  Report judge_fuel(std::span<const FuelSystem> systems, InvariantSet required, char** argv) const {
    if (systems[0].rules.tuning.min_y >= fuel::kHighest) {
      throw InputError("--set",
                       fmt::format("min_y must be under {}, the greatest height that is judged",
                                   fuel::kHighest));
    }
    const bool of_candidate = systems[0].is_candidate();
    // With other numbers the defects predict nothing, and the question is whether `fixed` holds.
    Report report{
        fuel::invariants(), systems[0].judged(), {}, of_candidate || !subject.set.empty()};
    const bool in_both = subject.in_both_roundings();
    report.settings = {{"simd", systems[0].simd},
                       {"rounding", in_both ? "both" : fuel::kRoundings[systems[0].build.rounding]},
                       {"set", subject.overrides().json()}};
    report.version_lines = 1;
    fuel::VerifyOptions options{seed, thorough};
    if (of_candidate) options = {seed, thorough, subject.builds(), required};
    unsigned seconds = deadline;  // 0 is none
    if (seconds == 0 && of_candidate) seconds = kDeadlineSeconds * (thorough ? 8 : 1);
    const Deadline limit(seconds);
    Progress progress("verify", systems.size());
    for (const FuelSystem& system : systems) {
      if (!of_candidate && in_both && &system == &systems.back())
        options.builds = {system.build, {.rounding = fuel::Rounding::kDown}};
      const fuel::VerifyResult found =
          verify(system, options, progress.part(report.subjects.size()));
      SubjectReport& added = report.add(
          system.name, found,
          report.only_last_decides ? InvariantSet() : fuel::predicted_breaks(system.rules), argv);
      if (report.only_last_decides) added.required = &system == &systems.back() ? required : 0;
      fuel::add_summary(added, system, found);
      if (!found.complete && Deadline::passed()) {
        added.unfinished =
            fmt::format("is too slow to be judged in {} s; --deadline gives it longer", seconds);
        added.figures["out_of_time"] = true;
      }
      subject.add_repeat_commands(added, system);
    }
    subject.add_plain_drive(report, systems);
    report.write_long_proofs(".scenario");
    return report;
  }

  Report judge_warfare(char** argv) const {
    if (subject.has_fix() || !subject.require.empty() || !subject.simd.empty() ||
        !subject.set.empty() || subject.rounding == "down" || thorough || deadline > 0) {
      throw InputError(
          "--candidate, --program, --require, --set, --simd, --rounding, --thorough and --deadline "
          "are about FUEL, not --game warfare");
    }
    const Invariants table = warfare::WarfareSystem::invariants();
    Report report{table, rows_where(table, [](auto&) { return true; })};
    report.settings = {{"game", game}};
    Progress progress("verify", 2);
    for (const std::string name : {"original", "fixed"}) {
      const warfare::WarfareSystem system{name == "fixed" ? warfare::kFixed : warfare::kOriginal};
      const Verdicts found = verify(system, seed, progress.part(report.subjects.size()));
      SubjectReport& added = report.add(name, found, system.predicted_breaks(), argv);
      added.summary = fmt::format("{}: {} situations", name, with_commas(found.cases));
      added.figures = {{"situations", found.cases}};
      added.replay += " warfare - --rules " + name;
      added.optional_rows.set();
    }
    return report;
  }

  /// Only FUEL's `systems` have pictures.
  void write_page(const Report& report, std::span<const FuelSystem> systems) const {
    const std::string fix = joined(subject.candidate, " ") + subject.program;
    Page page("respawnlab verify " + (systems.empty() ? "--game " + game : fix));
    report.add_summary(page);
    if (!systems.empty()) {
      std::vector<NamedCurve> curves;
      if (systems[0].is_candidate())
        curves.push_back(parked_for_a_day(subject.built_in("original")));
      std::ranges::transform(systems, std::back_inserter(curves), parked_for_a_day);
      page.heading("List size, parked for a day");
      plot(page.body(), "entries", curves);
    }
    report.add_findings(page, [&](std::size_t i, const Finding& finding) {
      if (systems.empty()) return;
      fuel::Build build = systems[i].build;
      if (finding.variant.value == "down") build.rounding = fuel::Rounding::kDown;
      for (const fuel::Build& named : fuel::kBuilds) {
        if (named.name() == finding.variant.value) build = named;
      }
      illustrate(page, systems[i].built_as(build), FuelSystem::read(finding.counterexample));
    });
    page.write(html);
  }
};

}  // namespace

Command verify_command(CLI::App& app) {
  app.description("Check your fix; with none, reproduce the game's bugs and check our fixes");
  app.footer(
      "Examples:\n  respawnlab verify\n"
      "  respawnlab verify --candidate fix.c --require idle-flat --junit fix.xml\n"
      "  respawnlab verify --program \"wine fix.exe\"\n"
      "  respawnlab verify --set spacing=4 --set search_radius=40\n"
      "  respawnlab verify --game warfare");
  const auto verify = std::make_shared<Verify>();
  verify->subject.declare(app);
  verify->subject.declare_builds(app);
  app.add_flag("--thorough", verify->thorough, "Search about eight times as long");
  add_number(
      app, "--deadline", verify->deadline, 1, 1e6,
      "Fail a fix that takes longer, in seconds; eight times that by default with --thorough")
      ->default_str(std::to_string(kDeadlineSeconds));
  add_seed(app, verify->seed);
  add_choice(app, "--game", verify->game, {"fuel", "warfare"}, "The game to check");
  add_json(app, verify->json);
  add_html(app, verify->html);
  add_junit(app, verify->junit);
  return std::bind_front(&Verify::run, verify);
}

}  // namespace respawn::cli
