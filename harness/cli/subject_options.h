#pragma once
#include "harness/cli/command.h"
#include "harness/fuel/system.h"
#include "harness/io/output.h"

namespace respawn::cli {

/// The options of every command that judges FUEL's subjects.
struct SubjectOptions {
  std::string candidate;
  std::vector<std::string> compiler_flags;
  std::vector<std::string> require;
  std::string simd;
  std::string rounding = "nearest";

  /// All but --rounding. Returns --candidate.
  CLI::Option* declare(CLI::App& app) {
    CLI::Option* file = app.add_option("--candidate", candidate, "Your fix: one .c or .cpp file")
                            ->type_name("FILE")
                            ->check([](const std::string& name) {
                              return name.empty() ? "the name is empty" : "";
                            });
    add_list(app, "--cflags", compiler_flags, "FLAGS", "More flags for the candidate's compiler")
        ->needs(file);
    add_list(app, "--require", require, "INVARIANT,...", "More invariants that must hold");
    app.add_option("--simd", simd, "Pin an instruction set; scalar always exists");
    return file;
  }

  /// The required invariants, with those of --require.
  InvariantSet required() const {
    InvariantSet rows = fuel::required_invariants();
    for (const std::string& list : require)
      rows |= parse_invariants(list, fuel::invariants(), "--require");
    for (const std::size_t row : rows_in(rows)) {
      if (candidate.empty() || fuel::kTable[row].scope != fuel::Scope::kDeathRules) continue;
      throw InputError("--require",
                       fmt::format("{} is about the death rules, which a candidate does not have",
                                   fuel::kTable[row].name));
    }
    return rows;
  }

  /// Core or the model, under the rules of that name.
  fuel::FuelSystem built_in(std::string_view rules) const {
    fuel::FuelSystem system{std::string(rules), fuel::rules_named(rules),
                            fuel::kRoundings.find(rounding).value(), simd};
    system.simd = system.instruction_set();  // an unknown one is refused before the work
    return system;
  }

  /// The candidate, compiled, or else those rules. This may start the program again from `argv`.
  fuel::FuelSystem candidate_or(std::string_view rules, char** argv) const {
    if (candidate.empty()) return built_in(rules);
    fuel::FuelSystem system = built_in("fixed");
    restart_under_sanitizer(candidate, argv);
    std::vector<std::string> flags;
    for (const std::string all = joined(compiler_flags, " ");
         const std::string_view flag : split(all, ' ')) {
      if (!flag.empty()) flags.emplace_back(flag);
    }
    system.build_candidate(candidate, flags);
    return system;
  }

  /// The options that choose this subject again, quoted for a shell.
  std::string words_for(const fuel::FuelSystem& system) const {
    std::string words =
        (system.is_candidate() ? "--candidate " : "--rules ") + shell_word(system.name);
    for (const std::string& flags : compiler_flags) words += " " + shell_word("--cflags=" + flags);
    return system.rounding == fuel::Rounding::kDown ? words + " --rounding down" : words;
  }
};

}  // namespace respawn::cli
