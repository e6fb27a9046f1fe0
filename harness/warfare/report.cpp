#include "harness/warfare/report.h"

#include "harness/io/output.h"
#include "harness/io/text.h"
#include "harness/report/report_file.h"
#include "harness/report/verdicts.h"
#include "harness/warfare/system.h"

namespace respawn::warfare {
namespace {

constexpr std::string_view kWhoseDefects =
    "The bugs are those of the mission at commit b8389e7 which these settings expose. A fork may "
    "have fixed them.";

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

/// The counts of --check.
struct CheckedCases {
  std::size_t checked = 0, differing = 0;

  /// Returns the differences, or null for a case with no `expect`.
  Json add(const Case& read, const Decision& decision) {
    if (read.expect == nullptr) return {};
    if (!read.expect->is_object() || read.expect->empty())
      throw read.document.error(*read.expect,
                                "'expect' must be an object with a key of the decision");
    Json unmet = differences(*read.expect, to_json(decision));
    ++checked;
    if (!unmet.empty()) ++differing;
    return unmet;
  }

  std::string verdict(std::size_t cases, const ReportOptions& options) const {
    return fmt::format(
        "{}: {} of {} as expected{}.{}\n", differing > 0 ? "FAIL" : "PASS",
        with_commas(checked - differing), count_of(checked, "case", "cases"),
        cases > checked ? fmt::format("; {} with no 'expect'", with_commas(cases - checked)) : "",
        differing > 0 && options.rules.empty() && options.fixes.empty()
            ? " These are the fixed rules; for the mission's own, give --rules original."
            : "");
  }
};

}  // namespace

void print_settings(const ReportOptions& options, const ParameterFile& lobby, Defects unfixed) {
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
  Table defects{{{"bug exposed", "breaks", "also needs"}}};
  for (const WarfareInvariant& row : invariant_table()) {
    if (!row.breaks_with(unfixed) || !row.is_exposed_by(lobby.values)) continue;
    if (row.also_needs == kThreeway && !options.threeway) continue;
    report["defects"].push_back(row.name);
    defects.rows.push_back({std::string(row.name), std::string(row.claim),
                            std::string(row.also_needs == kThreeway ? "" : row.also_needs)});
  }
  report.update({{"rules", options.rules == "fixed" ? "fixed" : "original"},
                 {"fix", options.fixes},
                 {"threeway", options.threeway},
                 {"note", kWhoseDefects}});
  if (options.json) return print_report(report);
  fmt::print("{}\n{}\n{}\nThreeway is {}.\n", settings.to_text(),
             defects.rows.size() > 1 ? defects.to_text()
                                     : "These settings expose no bug under these rules.\n",
             kWhoseDefects,
             options.threeway ? "on" : "off, as the mission ships; --threeway turns it on");
}

bool print_decisions(const ReportOptions& options, const Parameters& lobby, Defects defects) {
  InvariantSet required;
  if (!options.require.empty())
    required =
        parse_invariants(joined(options.require, ","), WarfareSystem::invariants(), "--require");
  Spool out;  // A bad case late in the file must not leave half a report.
  const TextSink write = [&](std::string_view text) { out.write(text); };
  LineReader lines = LineReader::open(options.file);
  // The keys of every report and the closing brace, with which each case's object ends.
  const std::string stamp = dump(with_origin({})).substr(1);
  std::string first_failure;
  std::size_t cases = 0;
  CheckedCases counts;
  if (options.json) write("[");
  read_cases(lines, lobby, [&](const Case& read) {
    const Decision decision = decide(read.situation, defects);
    if (first_failure.empty()) first_failure = failure_of(read.name, decision, required);
    const Json unmet = options.check ? counts.add(read, decision) : Json();
    if (options.json) {
      write(fmt::format(R"({}{{"name":{},"decision":)", cases > 0 ? ",\n" : "", dump(read.name)));
      write_json(decision, write);
      write((options.check ? R"(,"differences":)" + dump(unmet) : "") + "," + stamp);
    } else if (options.check) {
      for (const Json& one : unmet)
        write(printable(read.name + ": " + one.get<std::string>()) + "\n");
    } else {
      if (cases > 0) write("\n");
      write_readably(read.name, decision, write);
    }
    ++cases;
  });
  if (options.check && counts.checked == 0)
    throw InputError(lines.name(), "no case has an 'expect', so there is nothing to check");
  if (options.json) write("]\n");
  out.copy_to(stdout);
  fmt::print(options.json ? stderr : stdout, "{}",
             options.check ? counts.verdict(cases, options) : first_failure);
  return counts.differing == 0 && first_failure.empty();
}

}  // namespace respawn::warfare
