#include "harness/cli/verify_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/io/json.h"
#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn::cli {

using namespace harness;

namespace {

std::vector<std::string_view> lines_of(const Counterexample& counterexample) {
  std::vector<std::string_view> lines = split(counterexample.text, '\n');
  lines.pop_back();
  return lines;
}

std::string replay_line(const Judgement& judgement, const Counterexample& counterexample,
                        const Options& options) {
  std::string line = "printf '%s\\n'";
  for (const std::string_view step : lines_of(counterexample)) line += " " + shell_word(trim(step));
  return fmt::format("{} | {} replay - {}", line, shell_word(options.program),
                     judgement.contender.command_line());
}

std::string cell(const Judgement& judgement, Invariant invariant) {
  const std::optional<bool> holds = judgement.verdict.holds(invariant);
  if (!holds) return judgement.verdict.checks[invariant] == 0 ? "not exercised" : "undecided";
  if (*holds) return "holds";
  return judgement.required.has(invariant) || judgement.expected.has(invariant) ? "BROKEN"
                                                                                : "broken";
}

bool is_candidate(Judgements judgements) { return !judgements.front().contender.rules(); }

std::string candidate_details(const Judgement& judgement, const Options& options) {
  std::string text;
  for (const Invariant invariant : kInvariants.values()) {
    const std::optional<Counterexample>& found = judgement.verdict.counterexamples[invariant];
    if (!found) continue;
    text += fmt::format("\n{} is broken{}:\n{}    repeat:   {}\n", kInvariants[invariant],
                        judgement.required.has(invariant) ? "" : " (not required)",
                        show_counterexample(*found),
                        printable(replay_line(judgement, *found, options)));
  }
  return text;
}

/// Briefer than a candidate's, and said once where two rule sets fail alike.
std::string rule_set_details(Judgements judgements) {
  std::string text;
  for (const Invariant invariant : kInvariants.values()) {
    for (std::size_t i = 0; i < judgements.size(); ++i) {
      const std::optional<Counterexample>& found = judgements[i].verdict.counterexamples[invariant];
      if (!found) continue;
      std::string names = judgements[i].contender.name();
      for (; i + 1 < judgements.size(); ++i) {
        const auto& next = judgements[i + 1].verdict.counterexamples[invariant];
        if (!next || next->text != found->text) break;
        names += " and " + judgements[i + 1].contender.name();
      }
      text += fmt::format("\n{}, {}: after {}, {}\n", kInvariants[invariant], names,
                          describe_time(found->violation.time), found->violation.happened);
      const std::vector<std::string_view> lines = lines_of(*found);
      for (const std::string_view line : std::span(lines).subspan(1))
        text += fmt::format("    {}\n", line);
    }
  }
  return text;
}

std::string effort(const Judgement& judgement) {
  const Verdict& verdict = judgement.verdict;
  return fmt::format("{} on {}: {} scenarios, {} frames, {} saves, at most {} entries{}\n",
                     printable(judgement.contender.name()), judgement.contender.runs_on(),
                     with_commas(verdict.scenarios), with_commas(verdict.frames),
                     with_commas(verdict.saves), with_commas(verdict.peak_size),
                     verdict.bounded ? "" : " (it never drops one)");
}

}  // namespace

Invariants Judgement::surprises() const {
  Invariants found;
  for (const Invariant invariant : kInvariants.values()) {
    const std::optional<bool> holds = verdict.holds(invariant);
    if (required.has(invariant) && holds != true) found.add(invariant);
    if (expected.has(invariant) && holds != false) found.add(invariant);
  }
  return found;
}

Table verdict_table(Judgements judgements) {
  Table table{{{"invariant"}}};
  for (const Judgement& judgement : judgements) table.rows[0].push_back(judgement.contender.name());
  if (is_candidate(judgements)) table.rows[0].emplace_back("required");
  table.rows[0].insert(table.rows[0].end(), {"checks", "claim"});
  for (const Invariant invariant : kInvariants.values()) {
    if (!judgements.front().contender.judged().has(invariant)) continue;
    std::vector<std::string>& row = table.rows.emplace_back(1, std::string(kInvariants[invariant]));
    std::uint64_t checks = 0;
    for (const Judgement& judgement : judgements) {
      row.push_back(cell(judgement, invariant));
      checks += judgement.verdict.checks[invariant];
    }
    if (is_candidate(judgements))
      row.emplace_back(judgements[0].required.has(invariant) ? "yes" : "no");
    row.insert(row.end(), {with_commas(checks), std::string(kClaims[invariant])});
  }
  return table;
}

std::string conclusion(Judgements judgements) {
  if (interrupted()) return "INTERRUPTED: these are the results so far.";
  for (const Judgement& judgement : judgements) {
    const Invariants surprises = judgement.surprises();
    if (surprises.empty()) continue;
    Invariants broken;
    for (const Invariant invariant : kInvariants.values()) {
      if (surprises.has(invariant) && judgement.verdict.counterexamples[invariant])
        broken.add(invariant);
    }
    return fmt::format("FAIL: {} {} {}.", printable(judgement.contender.name()),
                       broken.empty() ? "does not give the expected verdict on" : "breaks",
                       fmt::join(names_of(broken.empty() ? surprises : broken), ", "));
  }
  if (!is_candidate(judgements))
    return "PASS: each rule set breaks exactly what its defects predict.";
  return fmt::format("PASS: {} keeps every required invariant.",
                     printable(judgements[0].contender.name()));
}

std::string show_counterexample(const Counterexample& counterexample) {
  const Violation& violation = counterexample.violation;
  std::string text;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(counterexample)) {
    text += fmt::format("  {} {}\n", ++number == violation.line ? '>' : ' ', line);
  }
  return fmt::format("{}    expected: {}\n    happened: after {}, {}\n", text, violation.expected,
                     describe_time(violation.time), violation.happened);
}

std::string verify_text(Judgements judgements, const Options& options) {
  std::string text = verdict_table(judgements).to_text();
  text += is_candidate(judgements) ? candidate_details(judgements[0], options)
                                   : rule_set_details(judgements);
  text += "\n";
  for (const Judgement& judgement : judgements) text += effort(judgement);
  return text + conclusion(judgements) + "\n";
}

std::string verify_json(Judgements judgements, const Options& options) {
  Json subjects = Json::array();
  for (const Judgement& judgement : judgements) {
    const Verdict& verdict = judgement.verdict;
    Json invariants;
    for (const Invariant invariant : kInvariants.values()) {
      if (!judgement.contender.judged().has(invariant)) continue;
      Json& entry = invariants[std::string(kInvariants[invariant])];
      const std::optional<bool> holds = verdict.holds(invariant);
      entry = {{"holds", holds ? Json(*holds) : Json()},
               {"required", judgement.required.has(invariant)},
               {"checks", verdict.checks[invariant]}};
      if (const std::optional<Counterexample>& found = verdict.counterexamples[invariant]) {
        entry.update({{"counterexample", found->text},
                      {"t", found->violation.time},
                      {"expected", found->violation.expected},
                      {"happened", found->violation.happened},
                      {"replay", replay_line(judgement, *found, options)}});
      }
    }
    subjects.push_back({{"name", judgement.contender.name()},
                        {"passed", judgement.surprises().empty()},
                        {"scenarios", verdict.scenarios},
                        {"saves", verdict.saves},
                        {"peak_list_size", verdict.peak_size},
                        {"invariants", invariants}});
  }
  return dump({{"simd", instruction_set(options)},
               {"seed", options.seed},
               {"rounding", options.rounding},
               {"subjects", subjects}},
              2) +
         "\n";
}

std::vector<TestCase> verify_cases(Judgements judgements, const Options& options) {
  std::vector<TestCase> cases;
  for (const Judgement& judgement : judgements) {
    for (const Invariant invariant : kInvariants.values()) {
      if (!judgement.contender.judged().has(invariant)) continue;
      TestCase test{judgement.contender.name(), std::string(kInvariants[invariant])};
      test.message = cell(judgement, invariant);
      if (const std::optional<Counterexample>& found =
              judgement.verdict.counterexamples[invariant]) {
        test.message += ": " + found->violation.happened;
        test.details = show_counterexample(*found) + replay_line(judgement, *found, options);
      }
      if (judgement.surprises().has(invariant)) {
        test.result = TestCase::Result::kFailed;
      } else if (judgement.verdict.holds(invariant) != true && !judgement.expected.has(invariant)) {
        test.result = TestCase::Result::kSkipped;
      }
      cases.push_back(std::move(test));
    }
  }
  return cases;
}

}  // namespace respawn::cli
