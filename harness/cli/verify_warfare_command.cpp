#include <fmt/format.h>

#include "harness/cli/commands.h"
#include "harness/cli/junit.h"
#include "harness/io/table.h"
#include "harness/io/text.h"
#include "harness/picture/page.h"
#include "harness/warfare/verifier.h"

namespace respawn::cli {

using namespace harness;
using warfare::DefectVerdict;
using warfare::kClaims;
using warfare::kDefects;

namespace {

Json subject_json(std::string_view name, const warfare::Verdicts& verdicts,
                  Json DefectVerdict::* situation) {
  Json invariants;
  for (const DefectVerdict& verdict : verdicts.defects) {
    Json& entry = invariants[std::string(kDefects[verdict.defect])];
    entry["holds"] = (verdict.*situation).is_null();
    if (!(verdict.*situation).is_null()) entry["counterexample"] = dump(verdict.*situation);
  }
  return {{"name", name}, {"invariants", invariants}};
}

}  // namespace

int verify_warfare_command(const Options& options) {
  if (!options.candidate.empty() || !options.require.empty() || !options.simd.empty() ||
      options.rounding != "nearest") {
    throw InputError(
        "--candidate, --require, --simd and --rounding are about FUEL, not --game warfare");
  }
  const warfare::Verdicts verdicts = warfare::verify(options.seed);
  Table table{{{"defect", "original", "fixed", "invariant"}}};
  std::vector<TestCase> cases;
  std::string details;
  bool passed = true;
  for (const DefectVerdict& verdict : verdicts.defects) {
    const std::string id(kDefects[verdict.defect]);
    const bool fixed = verdict.breaks_on_fixed.is_null();
    const std::string situation = dump(fixed ? verdict.reproduction : verdict.breaks_on_fixed);
    table.rows.push_back({id, verdict.reproduction.is_null() ? "not reproduced" : "BROKEN",
                          fixed ? "holds" : "BROKEN", std::string(kClaims[verdict.defect])});
    details += fmt::format("{}{}:\n    {}\n", id, fixed ? "" : ", on fixed", situation);
    cases.push_back({"warfare", id,
                     verdict.as_expected() ? TestCase::Result::kPassed : TestCase::Result::kFailed,
                     "expected to break on original and to hold on fixed", situation});
    passed = passed && verdict.as_expected();
  }
  const std::string conclusion = fmt::format(
      "{} in {} situations.",
      passed ? "PASS: each defect shows on original and none on fixed," : "FAIL: see the table;",
      with_commas(verdicts.situations));

  if (options.json) {
    fmt::print("{}\n", dump({{"game", "warfare"},
                             {"seed", options.seed},
                             {"subjects",
                              {subject_json("original", verdicts, &DefectVerdict::reproduction),
                               subject_json("fixed", verdicts, &DefectVerdict::breaks_on_fixed)}}},
                            2));
  } else {
    fmt::print(
        "{}\nEach situation repeats under `respawnlab warfare FILE --rules original`.\n{}\n{}\n",
        table.to_text(), details, conclusion);
  }
  if (!options.junit.empty()) write_junit(options.junit, cases);
  if (!options.html.empty()) {
    Page page("respawnlab verify --game warfare");
    page.paragraph(conclusion);
    page.table(table);
    page.code(details);
    page.write(options.html);
  }
  return passed ? kExitFine : kExitBroken;
}

}  // namespace respawn::cli
