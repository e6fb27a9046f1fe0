#include "harness/report/verdicts.h"

#include <algorithm>
#include <utility>

#include "harness/io/output.h"
#include "harness/io/stop.h"
#include "harness/io/text.h"

namespace respawn {
namespace {

constexpr std::ptrdiff_t kMaxShownLines = 30;

std::vector<std::string_view> shown_lines(const Finding& finding) {
  if (!finding.file.empty()) return {};
  std::vector<std::string_view> lines = split(finding.counterexample, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string what_happened(const Finding& finding) {
  return (finding.time ? "after " + describe_time(*finding.time) + ", " : "") + finding.happened;
}

/// A shell's command that fails for as long as the fault is there.
std::string replay_line(const Report& report, const SubjectReport& subject, std::size_t row) {
  const Finding& finding = subject.verdicts.finding(row);
  if (!finding.replays) return subject.rerun;
  std::string line = finding.file.empty() ? "printf '%s\\n'" : "cat " + shell_word(finding.file);
  for (const std::string_view step : shown_lines(finding)) line += " " + shell_word(trim(step));
  line += " | " + subject.replay;
  if (subject.optional_rows[row]) line += fmt::format(" --require {}", report.invariants[row].name);
  const auto& [option, value] = finding.variant;
  return value.empty() ? line : fmt::format("{} --{} {}", line, option, value);
}

Json with_replay(const Report& report, const SubjectReport& subject, std::size_t row) {
  Json keys = to_json(subject.verdicts.finding(row));
  keys["replay"] = replay_line(report, subject, row);
  return keys;
}

std::string cell(const SubjectReport& subject, std::size_t row) {
  const std::optional<bool> holds = subject.verdicts.holds(row);
  if (!holds) return subject.verdicts.rows[row].checks == 0 ? "not exercised" : "undecided";
  if (*holds) return "holds";
  return subject.required[row] || subject.expected[row] ? "BROKEN" : "broken";
}

/// Empty if the invariant is not broken.
std::string in_full(const Report& report, const SubjectReport& subject, std::size_t row) {
  const std::optional<Finding>& finding = subject.verdicts.rows[row].finding;
  if (!finding) return "";
  std::string text = describe(report.invariants[row], *finding, cell(subject, row) == "BROKEN");
  if (const auto& [option, value] = finding->variant; !value.empty())
    text += fmt::format("    {:<9} {}\n", option + ":", value);
  return text + fmt::format("    repeat:   {}\n", printable(replay_line(report, subject, row)));
}

/// Said once where two subjects fail alike.
std::string in_brief(const Report& report, std::size_t row) {
  std::string text;
  std::vector<std::string> names;
  for (auto subject = report.subjects.begin(); subject != report.subjects.end(); ++subject) {
    const std::optional<Finding>& finding = subject->verdicts.rows[row].finding;
    if (!finding) continue;
    names.push_back(subject->name);
    if (subject + 1 != report.subjects.end()) {
      const std::optional<Finding>& next = subject[1].verdicts.rows[row].finding;
      if (next && next->counterexample == finding->counterexample) continue;
    }
    std::vector<std::string_view> lines = shown_lines(*finding);
    if (lines.empty()) lines.assign(report.version_lines + 1, finding->file);
    text += fmt::format("\n{}, {}: {}\n    {}\n", report.invariants[row].name,
                        joined(std::exchange(names, {}), " and "), what_happened(*finding),
                        joined(std::span(lines).subspan(report.version_lines), "\n    "));
  }
  return text;
}

/// What decides the verdict in full, and then the rest in a line each.
std::string findings_of_last(const Report& report) {
  const SubjectReport& subject = report.subjects.back();
  const InvariantSet broken = subject.verdicts.broken();
  std::string text;
  for (const std::size_t row : rows_in(broken & subject.required))
    text += "\n" + in_full(report, subject, row);
  if ((broken & ~subject.required).any())
    text += "\nAlso broken, but not required; --require NAME shows the proof:\n";
  for (const std::size_t row : rows_in(broken & ~subject.required)) {
    text += fmt::format("  {}: {}\n", report.invariants[row].name,
                        subject.verdicts.finding(row).happened);
  }
  return text;
}

void add_junit_result(Element test, const Report& report, const SubjectReport& subject,
                      std::size_t row) {
  const std::optional<Finding>& finding = subject.verdicts.rows[row].finding;
  std::string message = cell(subject, row) + (finding ? ": " + finding->happened : "");
  if (!finding && !subject.unfinished.empty()) message += ": it " + subject.unfinished;
  if (subject.expected[row] && !finding) message += ", though its bugs should break it";
  const bool is_decided = subject.verdicts.holds(row).has_value();
  // What a fault kept from being tried has not failed. With no fault, that is the failure.
  const bool has_fault = (subject.unexpected() & subject.verdicts.broken()).any();
  const bool failed = subject.unexpected()[row] && (is_decided || !has_fault);
  if (failed || !is_decided || (finding && !subject.expected[row])) {
    test.add(failed ? "failure" : "skipped", {{"message", message}}, in_full(report, subject, row));
  } else if (finding) {
    test.add("system-out", {}, in_full(report, subject, row));
  }
}

std::string conclusion(const Report& report) {
  if (interrupted()) return "INTERRUPTED: these are the results so far.";
  for (const SubjectReport& subject : report.subjects) {
    const InvariantSet unexpected = subject.unexpected();
    if (unexpected.none()) continue;
    const InvariantSet broken = unexpected & subject.verdicts.broken();
    if (broken.none() && !subject.unfinished.empty())
      return fmt::format("FAIL: {} {}.", printable(subject.name), subject.unfinished);
    return fmt::format("FAIL: {} {} {}.", printable(subject.name),
                       broken.any()               ? "breaks"
                       : report.only_last_decides ? "was never tested on"
                                                  : "does not give the expected verdict on",
                       joined(names_in(broken.any() ? broken : unexpected, report.invariants)));
  }
  if (!report.only_last_decides)
    return "PASS: every known bug is reproduced, and the fixed rules break nothing.";
  const std::string name = printable(report.subjects.back().name);
  if ((required_in(report.invariants) & ~report.judged).none())
    return fmt::format("PASS: {} keeps every required invariant{}.", name,
                       report.subjects.back().caveat);
  return fmt::format("PASS: {} keeps {}; nothing else was judged.", name,
                     joined(names_in(report.judged, report.invariants)));
}

}  // namespace

std::string describe(const Invariant& invariant, const Finding& finding, bool required) {
  std::string text =
      fmt::format("{} is broken{}", invariant.name, required ? "" : " (not required)");
  const std::vector<std::string_view> lines = shown_lines(finding);
  if (lines.empty() && finding.time) {
    text += fmt::format(" at t = {}, line {}", describe_time(*finding.time), finding.line);
  }
  if (!finding.file.empty()) text += "; its proof is in " + printable(finding.file);
  text += lines.empty() ? "\n" : ":\n";
  for (std::size_t i = 0; i < lines.size(); ++i) {
    text += fmt::format("  {} {}\n", i + 1 == finding.line ? '>' : ' ', lines[i]);
  }
  text += fmt::format("    expected: {}\n    happened: {}\n", finding.expected,
                      lines.empty() ? finding.happened : what_happened(finding));
  if (finding.stack.size() > 1)
    text += fmt::format("    stack:    {}\n", joined(finding.stack, "\n              "));
  return text;
}

std::string file_name_of(const Invariant& invariant, const Finding& finding,
                         std::string_view extension) {
  const std::size_t hash = std::hash<std::string>()(finding.counterexample) % UINT32_MAX;
  return fmt::format("{}-{:08x}{}", invariant.name, hash, extension);
}

Json to_json(const Finding& finding) {
  Json keys = Json::object();
  if (!finding.counterexample.empty()) keys["counterexample"] = finding.counterexample;
  if (!finding.file.empty()) keys["counterexample_file"] = finding.file;
  if (finding.time) keys["t"] = *finding.time;
  if (finding.line > 0) keys["line"] = finding.line;
  if (!finding.variant.value.empty()) keys[finding.variant.option] = finding.variant.value;
  if (!finding.stack.empty()) keys["stack"] = finding.stack;
  keys["expected"] = finding.expected;
  keys["happened"] = finding.happened;
  return keys;
}

InvariantSet SubjectReport::unexpected() const {
  InvariantSet found;
  for (const std::size_t row : rows_in(required | expected)) {
    // An undecided one is neither true nor false, so it is unexpected either way.
    found[row] = verdicts.holds(row) != required[row];
  }
  return found;
}

SubjectReport& Report::add(std::string name, const Verdicts& verdicts, InvariantSet expected,
                           char** argv) {
  SubjectReport added{std::move(name), verdicts, judged & ~expected, expected};
  added.replay = shell_word(argv[0]);
  added.rerun = added.replay;
  for (char** word = argv + 1; *word != nullptr; ++word) added.rerun += " " + shell_word(*word);
  return subjects.emplace_back(std::move(added));
}

void Report::write_long_proofs(std::string_view extension) {
  for (SubjectReport& subject : subjects) {
    for (const std::size_t row : rows_in(subject.verdicts.broken())) {
      Finding& finding = subject.verdicts.rows[row].finding.value();
      const std::string& text = finding.counterexample;
      if (std::ranges::count(text, '\n') <= kMaxShownLines) continue;
      const std::string file = file_name_of(invariants[row], finding, extension);
      try {
        if (!would_replace_content(file)) write_whole(file, text);
        if (contents_of(file) == text) finding.file = file;
      } catch (const InputError& error) {
        warn(fmt::format("a long proof is shown whole: {}", error.what()));
      }
    }
  }
}

bool Report::passed() const {
  return std::ranges::all_of(subjects, &InvariantSet::none, &SubjectReport::unexpected);
}

Table Report::table() const {
  Table table{{{"invariant"}}};
  for (const SubjectReport& subject : subjects) table.rows[0].push_back(subject.name);
  if (only_last_decides) table.rows[0].emplace_back("required");
  table.rows[0].insert(table.rows[0].end(), {"checks", "claim"});
  for (const std::size_t row : rows_in(judged)) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, std::string(invariants[row].name));
    std::uint64_t checks = 0;
    for (const SubjectReport& subject : subjects) {
      cells.push_back(cell(subject, row));
      checks += subject.verdicts.rows[row].checks;
    }
    if (only_last_decides) cells.emplace_back(subjects.back().required[row] ? "yes" : "no");
    cells.insert(cells.end(), {with_commas(checks), std::string(invariants[row].claim)});
  }
  return table;
}

std::string Report::text() const {
  std::string text = table().to_text();
  if (only_last_decides) text += findings_of_last(*this);
  for (const std::size_t row : rows_in(only_last_decides ? InvariantSet() : judged))
    text += in_brief(*this, row);
  for (const SubjectReport& subject : subjects) text += "\n" + subject.summary;
  return text + "\n" + conclusion(*this) + "\n";
}

Json Report::json() const {
  Json all = settings;
  for (const SubjectReport& subject : subjects) {
    Json entry{{"name", subject.name}, {"passed", subject.unexpected().none()}};
    entry.update(subject.figures);
    for (const std::size_t row : rows_in(judged)) {
      const auto& [checks, finding] = subject.verdicts.rows[row];
      const std::optional<bool> holds = subject.verdicts.holds(row);
      Json& verdict = entry["invariants"][std::string(invariants[row].name)];
      verdict = {{"holds", holds ? Json(*holds) : Json()},
                 {"required", subject.required.test(row)},
                 {"checks", checks}};
      if (finding) verdict.update(with_replay(*this, subject, row));
    }
    all["subjects"].push_back(entry);
  }
  return all;
}

Json Report::findings_json() const {
  Json findings = Json::array();
  for (const std::size_t row : rows_in(subjects.back().verdicts.broken())) {
    findings.push_back(Json{{"invariant", invariants[row].name}});
    findings.back().update(with_replay(*this, subjects.back(), row));
  }
  return findings;
}

void Report::write_junit(const std::string& path) const {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  // The invariants are judged together, so each test gets an equal share of the time.
  const auto tests = static_cast<double>(judged.count() * subjects.size());
  const std::string share = fmt::format("{:.3f}", seconds / tests);
  for (const SubjectReport& subject : subjects) {
    for (const std::size_t row : rows_in(judged)) {
      const Element test = Element(suite).add(
          "testcase",
          {{"classname", subject.name}, {"name", invariants[row].name}, {"time", share}});
      add_junit_result(test, *this, subject, row);
    }
  }
  suite.append_attribute("name") = ("respawnlab " + command).c_str();
  for (const auto& [name, query] : {std::pair{"tests", "*"},
                                    {"failures", "*[failure]"},
                                    {"errors", "*[error]"},
                                    {"skipped", "*[skipped]"}}) {
    suite.append_attribute(name) = suite.select_nodes(query).size();
  }
  for (pugi::xml_node timed : {suite, suite.parent()})
    timed.append_attribute("time") = fmt::format("{:.3f}", seconds).c_str();
  write_markup(path, document, pugi::format_indent);
}

void Report::add_summary(Page& page) const {
  page.paragraph(conclusion(*this));
  page.table(table());
  if (only_last_decides) page.code(subjects.back().summary);
}

void Report::add_findings(
    Page& page, const std::function<void(std::size_t, const Finding&)>& illustrate) const {
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    for (const std::size_t row : rows_in(subjects[i].verdicts.broken())) {
      page.heading(fmt::format("{} breaks {}", subjects[i].name, invariants[row].name));
      page.code(in_full(*this, subjects[i], row));
      illustrate(i, subjects[i].verdicts.finding(row));
    }
  }
}

}  // namespace respawn
