#include "harness/cli/command.h"
#include "harness/io/output.h"
#include "harness/report/table.h"
#include "harness/report/verdicts.h"
#include "harness/warfare/decision.h"
#include "harness/warfare/system.h"

namespace respawn::warfare {
namespace {

constexpr std::string_view kWhoseDefects =
    "The defects are those of the mission at commit b8389e7 which these settings expose. A fork "
    "may have fixed them.";

void write_readably(const std::string& name, const Decision& decision, const TextSink& write) {
  write(fmt::format("== {} ({})\n", printable(name), kKinds[decision.situation.kind]));
  explain(decision, write);
  const Verdicts verdicts = judge(decision);
  for (const std::size_t row : rows_in(verdicts.broken()))
    write(describe(invariant_table()[row], verdicts.finding(row), true));
}

/// The last line of the report if the decision breaks a required invariant, and else empty.
std::string failure_of(const std::string& name, const Decision& decision, InvariantSet required) {
  const InvariantSet broken = judge(decision, required).broken();
  if (broken.none()) return "";
  return fmt::format("FAIL: {} breaks {}.\n", printable(name),
                     joined(names_in(broken, WarfareSystem::invariants())));
}

struct Warfare {
  std::string file;
  std::string rules;
  std::vector<std::string> fixes;
  std::vector<std::string> require;
  std::string parameters;
  bool threeway = false;
  bool check = false;
  bool json = false;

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
    const Defects defects = is_fixed ? kFixed : original_but_for_fixes();
    ParameterFile lobby;
    if (!parameters.empty()) {
      LineReader lines = LineReader::open(parameters);
      lobby = read_parameters(lines, std::filesystem::path(parameters).parent_path());
    }
    if (!file.empty())
      return print_decisions(lobby.values, defects) ? cli::kExitFine : cli::kExitBroken;
    print_settings(lobby, defects);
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
    for (const WarfareInvariant& row : invariant_table()) {
      if (!row.breaks_with(unfixed) || !row.is_exposed_by(lobby.values)) continue;
      if (row.also_needs == kThreeway && !threeway) continue;
      report["defects"].push_back(row.name);
      defects.rows.push_back({std::string(row.name), std::string(row.claim),
                              std::string(row.also_needs == kThreeway ? "" : row.also_needs)});
    }
    report.update({{"rules", rules == "fixed" ? "fixed" : "original"},
                   {"fix", fixes},
                   {"threeway", threeway},
                   {"note", kWhoseDefects}});
    if (json) return print_report(report);
    fmt::print(
        "{}\n{}\n{}\nThreeway is {}.\n", settings.to_text(),
        defects.rows.size() > 1 ? defects.to_text() : "No defect is in reach under these rules.\n",
        kWhoseDefects, threeway ? "on" : "off, as the mission ships; --threeway turns it on");
  }

  /// False if --check finds a difference, or an invariant of --require is broken.
  bool print_decisions(const Parameters& lobby, Defects defects) const {
    const InvariantSet required =
        require.empty()
            ? InvariantSet()
            : parse_invariants(joined(require, ","), WarfareSystem::invariants(), "--require");
    std::string first_failure;
    Spool out;  // a bad case late in the file must not leave half a report
    const TextSink write = [&](std::string_view text) { out.write(text); };
    LineReader lines = LineReader::open(file);
    const std::string stamp = dump(stamped({})).substr(1);
    std::size_t cases = 0, checked = 0, differing = 0;
    if (json) out.write("[");
    read_cases(lines, lobby, [&](const Case& read) {
      const Decision decision = decide(read.situation, defects);
      if (first_failure.empty()) first_failure = failure_of(read.name, decision, required);
      if (cases++ > 0 && (json || !check)) out.write(json ? ",\n" : "\n");
      if (!json && !check) return write_readably(read.name, decision, write);
      Json unmet;
      if (check && read.expect != nullptr) {
        if (!read.expect->is_object() || read.expect->empty())
          throw read.document.error(*read.expect,
                                    "'expect' must be an object with a key of the decision");
        ++checked;
        unmet = differences(*read.expect, to_json(decision));
        differing += !unmet.empty();
      }
      if (json) {
        out.write(fmt::format(R"({{"name":{},"decision":)", dump(read.name)));
        write_json(decision, write);
        return out.write((check ? R"(,"differences":)" + dump(unmet) : "") + "," + stamp);
      }
      for (const Json& one : unmet)
        out.write(printable(read.name + ": " + one.get<std::string>()) + "\n");
    });
    if (check && checked == 0)
      throw InputError(lines.name(), "no case has an 'expect', so there is nothing to check");
    if (json) out.write("]\n");
    out.copy_to(stdout);
    if (check) fmt::print(json ? stderr : stdout, "{}\n", verdict(cases, checked, differing));
    fmt::print(json ? stderr : stdout, "{}", first_failure);
    return differing == 0 && first_failure.empty();
  }

  std::string verdict(std::size_t cases, std::size_t checked, std::size_t differing) const {
    return fmt::format(
        "{}: {} of {} as expected{}.{}", differing > 0 ? "FAIL" : "PASS",
        with_commas(checked - differing), count_of(checked, "case", "cases"),
        cases > checked ? fmt::format("; {} with no 'expect'", with_commas(cases - checked)) : "",
        differing > 0 && rules.empty() && fixes.empty()
            ? " These are the fixed rules; for the mission's own, give --rules original."
            : "");
  }
};

}  // namespace
}  // namespace respawn::warfare

namespace respawn::cli {

Command warfare_command(CLI::App& app) {
  app.description("Decide a WASP Warfare situation");
  app.footer(
      "Examples:\n  respawnlab warfare situation.json --rules original\n"
      "  respawnlab warfare cases.jsonl --rules original --check\n"
      "  respawnlab warfare --parameters Parameters.hpp");
  const auto command = std::make_shared<warfare::Warfare>();
  app.add_option("file", command->file, "One situation, or JSON Lines of them");
  add_choice(app, "--rules", command->rules, {"original", "fixed"}, "With or without the defects")
      ->default_str("fixed; with no file, original");
  add_list(app, "--fix", command->fixes, "ID,...",
           "The original rules with only these defects fixed");
  app.add_option("--parameters", command->parameters, "The mission's Parameters.hpp")
      ->type_name("FILE");
  app.add_flag("--threeway", command->threeway, "For the report of --parameters: three sides play");
  app.add_flag("--check", command->check,
               "Compare each case's expect with the decision; 1 if any differs");
  add_list(app, "--require", command->require, "INVARIANT,...",
           "Exit with 1 if a decision breaks one of these")
      ->excludes("--check");
  add_json(app, command->json);
  return std::bind_front(&warfare::Warfare::run, command);
}

}  // namespace respawn::cli
