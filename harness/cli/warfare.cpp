#include "harness/cli/command.h"
#include "harness/warfare/report.h"

namespace respawn::warfare {
namespace {

struct WarfareCommand : ReportOptions {
  std::string parameters;

  int run(char** /*argv*/) const {
    if (!fixes.empty() && rules == "fixed")
      throw InputError("--fix applies to --rules original; 'fixed' has every fix already");
    if (file.empty() && parameters.empty())
      throw InputError("warfare needs a situation file, or --parameters FILE");
    if (check && file.empty()) throw InputError("--check needs a file of cases");
    if (!require.empty() && file.empty()) throw InputError("--require needs a situation file");
    if (threeway && !file.empty())
      throw InputError(
          "--threeway is for the report of --parameters alone; a situation has the key 'threeway'");
    const bool is_fixed = rules == "fixed" || (rules.empty() && fixes.empty() && !file.empty());
    const Defects defects = is_fixed ? kFixed : unfixed_defects();
    ParameterFile lobby;
    if (!parameters.empty()) {
      LineReader lines = LineReader::open(parameters);
      lobby = read_parameters(lines, std::filesystem::path(parameters).parent_path());
    }
    if (!file.empty())
      return print_decisions(*this, lobby.values, defects) ? cli::kExitFine : cli::kExitBroken;
    print_settings(*this, lobby, defects);
    return cli::kExitFine;
  }

  Defects unfixed_defects() const {
    Defects defects = kOriginal;
    for (const std::string& list : fixes) {
      for (const std::string_view id : split(list, ',')) {
        const std::optional<Defect> defect = kDefects.find(trim(id));
        if (!defect) throw InputError("--fix", unknown("bug", id, kDefects.names));
        defects.remove(*defect);
      }
    }
    return defects;
  }
};

}  // namespace
}  // namespace respawn::warfare

namespace respawn::cli {

Command warfare_command(CLI::App& app) {
  app.description("Show what WASP Warfare's respawn rules do in a situation");
  app.footer(
      "Examples:\n  respawnlab warfare situation.json --rules original\n"
      "  respawnlab warfare cases.jsonl --rules original --check\n"
      "  respawnlab warfare --parameters Parameters.hpp");
  const auto command = std::make_shared<warfare::WarfareCommand>();
  app.add_option("file", command->file, "One situation, or JSON Lines of them");
  add_choice(app, "--rules", command->rules, {"original", "fixed"},
             "With the mission's bugs or without; by default fixed, or original with no file");
  add_list(app, "--fix", command->fixes, "NAMES",
           "Use the original rules with only these bugs fixed");
  app.add_option(
         "--parameters", command->parameters,
         "Take the lobby's defaults from this Parameters.hpp; alone, list the bugs they expose")
      ->type_name("FILE");
  app.add_flag("--threeway", command->threeway,
               "With --parameters alone: assume that three sides play");
  app.add_flag("--check", command->check,
               "Exit with 1 if a decision differs from its case's \"expect\"");
  add_list(app, "--require", command->require, "NAMES",
           "Exit with 1 if a decision shows one of these bugs")
      ->excludes("--check");
  add_json(app, command->json);
  return std::bind_front(&warfare::WarfareCommand::run, command);
}

}  // namespace respawn::cli
