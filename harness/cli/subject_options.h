#pragma once
#include "harness/cli/command.h"
#include "harness/fuel/oracle/overrides.h"
#include "harness/fuel/search/system.h"
#include "harness/io/output.h"
#include "harness/isolate/compiler.h"
#include "harness/play/trace/trace.h"
#include "harness/report/verdicts.h"

namespace respawn::cli {

/// The options of every command that judges FUEL's subjects.
struct SubjectOptions {
  Arguments candidate;
  std::string program;
  std::vector<std::string> compiler_flags;
  std::vector<std::string> require;
  std::vector<std::string> set;
  std::string vehicle_table;
  std::string vehicle;
  std::string simd;
  std::string rounding;
  std::string build;

  /// With --cflags. Returns --candidate.
  CLI::Option* declare_candidate(CLI::App& app) {
    CLI::Option* file = add_list(app, "--candidate", candidate, "FILE",
                                 "Your fix: a .c, .cpp or .h file; repeat it for each file")
                            ->check([](const std::string& name) {
                              return name.empty() ? "the name is empty" : "";
                            });
    add_list(app, "--cflags", compiler_flags, "FLAGS",
             "Flags for compiling your fix, as in --cflags=\"-DX -Iinc\"")
        ->needs(file);
    return file;
  }

  /// With --require, --set and --simd.
  void declare(CLI::App& app) {
    declare_candidate(app);
    add_list(app, "--require", require, "NAMES",
             "Also fail on these optional invariants, as in idle-flat,finite");
    add_set(app, set);
    app.add_option("--simd", simd, "Run core on this instruction set, such as scalar")
        ->type_name("NAME");
  }

  /// With --program, --rounding and --build.
  void declare_builds(CLI::App& app) {
    app.add_option("--program", program,
                   "Check a fix that you built with `new --driver`, as in \"wine fix.exe\"")
        ->type_name("COMMAND")
        ->check([](const std::string& words) {
          return trim(words).empty() ? "the command is empty" : "";
        })
        ->excludes("--candidate");
    std::vector<std::string> names;
    std::ranges::transform(fuel::kBuilds, std::back_inserter(names), &fuel::Build::name);
    add_rounding(app, rounding);
    add_choice(app, "--build", build, names, "Compile your fix only this way")
        ->needs("--candidate")
        ->excludes("--rounding");
  }

  static void declare_rules(CLI::App& app, std::string& rules) {
    app.add_option("--rules", rules,
                   "Built-in rules: original, epsilon, fixed, or fixed but for one named bug")
        ->type_name("NAME")
        ->capture_default_str()
        ->excludes("--candidate");
  }

  void declare_vehicle(CLI::App& app) {
    CLI::Option* table =
        app.add_option("--vehicles", vehicle_table, "The game's CSV table of vehicle parameters")
            ->type_name("FILE");
    table->needs(app.add_option("--vehicle", vehicle, "The vehicle to take from that table")
                     ->type_name("NAME")
                     ->needs(table));
  }

  bool has_fix() const { return !candidate.empty() || !program.empty(); }

  fuel::Overrides overrides() const { return fuel::Overrides(set); }

  /// `fixed` with the game's own values, for the vehicle that was chosen.
  fuel::Rules games_rules() const {
    if (vehicle_table.empty()) return {};
    LineReader table = LineReader::open(vehicle_table);
    return {.params = fuel::read_vehicle(table, vehicle)};
  }

  void warn_of_ignored(const fuel::FuelSystem& system) const {
    for (const std::string_view name : overrides().ignored_by(system.rules))
      warn(fmt::format("--set {} does nothing under the rules '{}'", name, system.name));
    if (overrides().has("clearance"))
      warn("--set clearance does nothing here, since each vehicle is played alone");
  }

  InvariantSet required() const { return fuel::required_invariants() | also_required(); }

  InvariantSet also_required() const {
    InvariantSet rows;
    for (const std::string& list : require)
      rows |= parse_invariants(list, fuel::invariants(), "--require");
    for (const std::size_t row : rows_in(rows)) {
      if (!has_fix() || fuel::kInvariantTable[row].scope != fuel::Scope::kDeathRules) continue;
      throw InputError("--require",
                       fmt::format("{} is about the death rules, which a candidate does not have",
                                   fuel::kInvariantTable[row].name));
    }
    return rows;
  }

  /// A user's code or numbers are meant for the game, so they must hold in its rounding too.
  bool in_both_roundings() const {
    return (has_fix() || !set.empty()) && rounding.empty() && build.empty();
  }

  /// The builds that the options leave, plainest first.
  std::vector<fuel::Build> builds() const {
    for (const fuel::Build& named : fuel::kBuilds) {
      if (named.name() == build) return {named};
    }
    std::vector<fuel::Build> all = fuel::builds_in(fuel::kRoundings.find(rounding));
    if (program.empty()) return all;
    all = {{Compilation::kProgram, all[0].rounding}};
    if (rounding.empty()) all.push_back({Compilation::kProgram, fuel::Rounding::kDown});
    return all;
  }

  /// Core or the model, under the rules of that name.
  fuel::FuelSystem built_in(std::string_view rules) const {
    fuel::FuelSystem system{std::string(rules),
                            fuel::rules_named(rules, overrides().applied_to({})), builds().front(),
                            simd};
    system.simd = system.instruction_set();  // an unknown one is refused before the work
    return system;
  }

  /// The candidate in its first build, or else those rules. This may start the program again from
  /// `argv`.
  fuel::FuelSystem prepare_subject(std::string_view rules, char** argv) const {
    if (!has_fix()) return built_in(rules);
    fuel::FuelSystem system = built_in("fixed");
    if (program.empty()) {
      const UserCode code = fuel::candidate_code(candidate, joined(compiler_flags, " "));
      restart_in_runner(code, argv);
      system.compiler = std::make_shared<Compiler>(code);
      system.name = system.compiler->name();
    } else {
      system.name = program;
      system.program = quoted_words_in(program);
      fuel::check_program(system.program, program);
    }
    return system.built_as(system.build);
  }

  /// Completes the commands that repeat a finding, with all that chose this subject. A finding adds
  /// its own build and invariant.
  void add_repeat_commands(SubjectReport& report, const fuel::FuelSystem& system) const {
    Arguments words{report.replay, "replay -"};
    if (!system.is_candidate()) {
      words.push_back("--rules " + system.name);
      if (!simd.empty()) words.push_back("--simd " + shell_word(simd));
    }
    for (const std::string& file : candidate)
      words.push_back((file.starts_with('-') ? "--candidate=" : "--candidate ") + shell_word(file));
    if (!program.empty()) words.push_back("--program " + shell_word(program));
    for (const std::string& flags : compiler_flags)
      words.push_back(shell_word("--cflags=" + flags));
    const std::string compiler =
        system.compiler ? shell_assignment(system.compiler->variable()) : "";
    report.replay = compiler + joined(words, " ") + overrides().words();
    report.rerun.insert(0, compiler);
    report.optional_rows = ~fuel::required_invariants();
  }

  /// If the last of `systems` does nothing with the numbers of --set, its report gets one more row.
  void add_plain_drive(Report& report, std::span<const fuel::FuelSystem> systems) const {
    if (set.empty() ||
        !std::holds_alternative<Finding>(fuel::judge_plain_drive(systems.back().rules)))
      return;
    const std::size_t row = fuel::kInvariantTable.size();
    report.invariants = fuel::invariants_with_plain_drive();
    report.judged.set(row);
    report.subjects.back().required.set(row);
    for (std::size_t i = 0; i < systems.size(); ++i) {
      Verdict& verdict = report.subjects[i].verdicts.rows.emplace_back();
      verdict.add(fuel::judge_plain_drive(systems[i].rules));
    }
  }
};

}  // namespace respawn::cli
