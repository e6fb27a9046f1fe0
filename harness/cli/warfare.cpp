#include "harness/cli/command.h"
#include "harness/io/output.h"
#include "harness/report/table.h"
#include "harness/warfare/invariants.h"

namespace respawn::warfare {
namespace {

std::string readable(const std::string& name, const Decision& decision) {
  std::string text = fmt::format("== {} ({})\n{}", printable(name), kKinds[decision.situation.kind],
                                 explain(decision));
  const Verdicts verdicts = judge(decision);
  for (const std::size_t row : rows_in(verdicts.broken())) {
    text += fmt::format("shows {}, which breaks: {}\n    happened: {}\n", table()[row].name,
                        table()[row].claim, verdicts.finding(row).happened);
  }
  return text;
}

struct Warfare {
  std::string file;
  std::string rules;
  std::vector<std::string> fixes;
  std::string parameters;
  bool json = false;

  int run(char** /*argv*/) const {
    if (!fixes.empty() && rules == "fixed")
      throw InputError("--fix applies to --rules original; 'fixed' has every fix already");
    if (file.empty() && parameters.empty())
      throw InputError("warfare needs a situation file, or --parameters FILE");
    const Defects unfixed = original_but_for_fixes();
    ParameterFile lobby;
    if (!parameters.empty()) {
      LineReader lines = LineReader::open(parameters);
      lobby = read_parameters(lines);
    }
    if (file.empty()) {
      print_settings(lobby, unfixed);
    } else {
      print_decisions(lobby.values, rules == "original" || !fixes.empty() ? unfixed : kFixed);
    }
    return cli::kExitFine;
  }

  Defects original_but_for_fixes() const {
    Defects defects = kOriginal;
    for (const std::string& list : fixes) {
      for (const std::string_view id : split(list, ',')) {
        const std::optional<Defect> defect = kDefects.find(trim(id));
        if (!defect) throw InputError("--fix", unknown("defect", id, kDefects.names));
        defects.remove(*defect);
      }
    }
    return defects;
  }

  void print_settings(const ParameterFile& lobby, Defects unfixed) const {
    Json report{
        {"settings", Json::object()}, {"fallbacks", Json::array()}, {"defects", Json::array()}};
    Table settings{{{"setting", "value", "from"}}};
    for (std::size_t i = 0; i < kParameters.size(); ++i) {
      const std::string key(kParameters[i].key);
      const int value = lobby.values.*kParameters[i].member;
      report["settings"][key] = value;
      if (lobby.lines[i] == 0) report["fallbacks"].push_back(key);
      settings.rows.push_back({key, std::to_string(value),
                               lobby.lines[i] == 0
                                   ? fmt::format("the fallback: no {}", kParameters[i].mission_name)
                                   : fmt::format("line {}", lobby.lines[i])});
    }
    Table defects{{{"defect in reach", "breaks", "also needs"}}};
    for (const Row& row : table()) {
      if (!row.breaks_with(unfixed) || !row.in_reach(lobby.values)) continue;
      report["defects"].push_back(row.name);
      defects.rows.push_back(
          {std::string(row.name), std::string(row.claim), std::string(row.also_needs)});
    }
    fmt::print("{}", json ? dump(report, 2) + "\n" : settings.to_text() + "\n" + defects.to_text());
  }

  void print_decisions(const Parameters& lobby, Defects defects) const {
    Spool out;  // a bad case late in the file must not leave half a report
    LineReader lines = LineReader::open(file);
    std::string_view separator;
    if (json) out.write("[");
    read_cases(lines, lobby, [&](const std::string& name, const Situation& situation) {
      const Decision decision = decide(situation, defects);
      out.write(std::exchange(separator, json ? ",\n" : "\n"));
      out.write(json ? dump({{"name", name}, {"decision", to_json(decision)}})
                     : readable(name, decision));
    });
    if (json) out.write("]\n");
    out.copy_to(stdout);
  }
};

}  // namespace
}  // namespace respawn::warfare

namespace respawn::cli {

Command warfare_command(CLI::App& app) {
  app.description("Decide a WASP Warfare situation");
  app.footer(
      "Examples:\n  respawnlab warfare situation.json --rules original\n"
      "  respawnlab warfare --parameters Parameters.hpp");
  const auto command = std::make_shared<warfare::Warfare>();
  app.add_option("file", command->file, "One situation, or JSON Lines of them");
  add_choice(app, "--rules", command->rules, {"original", "fixed"}, "With or without the defects")
      ->default_str("fixed");
  add_list(app, "--fix", command->fixes, "ID,...",
           "The original rules with only these defects fixed");
  app.add_option("--parameters", command->parameters, "The mission's Parameters.hpp")
      ->type_name("FILE");
  add_json(app, command->json);
  return std::bind_front(&warfare::Warfare::run, command);
}

}  // namespace respawn::cli
