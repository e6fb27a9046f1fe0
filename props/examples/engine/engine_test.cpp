// The engine on a system that is no game: lists of numbers, whose sum must stay small.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <numeric>

#include "harness/engine/search.h"
#include "harness/report/verdicts.h"

namespace respawn {
namespace {

enum Rows : std::uint8_t { kSmallSum, kFreshStart, kNeverAsked };

struct Sums {
  using Case = std::vector<std::uint64_t>;
  using Outcome = Verdicts;

  static Invariants invariants() {
    static constexpr std::array<Invariant, 3> kRows{
        {{"small-sum"}, {"fresh-start"}, {"never-asked"}}};
    return kRows;
  }
  static Case draw(Dice& dice, std::size_t /*drawn_so_far*/) {
    return {dice.below(90), dice.below(9000), dice.below(90)};
  }
  static std::vector<Verdicts> judge(std::span<const Case> cases, const JudgeOptions& /*judging*/) {
    std::vector<Verdicts> outcomes(cases.size(), {std::vector<Verdict>(3)});
    for (std::size_t i = 0; i < cases.size(); ++i) {
      outcomes[i].rows[kSmallSum].add(
          std::reduce(cases[i].begin(), cases[i].end()) < 1234 ? CheckResult(kHolds) : Finding{});
      outcomes[i].rows[kFreshStart].add(i < 50 ? CheckResult(kHolds)
                                               : Finding{.happened = "it is worn out"});
      outcomes[i].rows[kNeverAsked].add(kNotExercised);
    }
    return outcomes;
  }
  static void simplify(Case& numbers, const Finding& /*finding*/, Edits& edits) {
    edits.offer_drops(numbers);
    for (std::uint64_t& number : numbers) number -= edits.offer_steps(number);
  }
  static std::string text(const Case& numbers) { return Json(numbers).dump(); }
  static Case read(const std::string& text) { return Json::parse(text); }
};

Verdicts searched() {
  const Sums sums;
  Search search(sums, ~InvariantSet(), [](const Verdicts&) {});
  Random random(1);
  search.try_random(random, 150);
  return search.verdicts();
}

TEST(Engine, ShrinksToTheLeastCounterexample) {
  const Verdicts verdicts = searched();
  EXPECT_EQ(verdicts.finding(kSmallSum).counterexample, "[1234]");
  EXPECT_EQ(verdicts.rows[kSmallSum].checks, 150U);
}

TEST(Engine, ReportsWhatBreaksOnlyInABatch) {
  const Verdicts verdicts = searched();
  EXPECT_EQ(verdicts.holds(kFreshStart), false);
  EXPECT_TRUE(verdicts.finding(kFreshStart)
                  .happened.starts_with("it is worn out (but only after other cases"));
}

TEST(Engine, DoesNotSayThatWhatWasNeverExercisedHolds) {
  const SubjectReport judgement{"sums", searched(), InvariantSet().set(kNeverAsked)};
  EXPECT_EQ(judgement.verdicts.holds(kNeverAsked), std::nullopt);
  EXPECT_FALSE((Report{Sums::invariants(), 7, {judgement}}.passed()));
}

TEST(Engine, JunitNamesTheSubjectWhoseDefectDidNotShow) {
  const Verdicts unbroken{{{.checks = 1}}};
  Report report{Sums::invariants(), 1, {{"old", unbroken, 0, 1}, {"new", unbroken, 1, 0}}};
  const std::string path = fmt::format("{}sums-{}.xml", testing::TempDir(), getpid());
  report.write_junit(path);
  pugi::xml_document junit;
  junit.load_file(path.c_str());
  std::remove(path.c_str());
  EXPECT_STREQ(junit.select_node("//failure/@message").attribute().value(),
               "holds, though its bugs should break it");
  EXPECT_STREQ(junit.select_node("//testcase[failure]/@classname").attribute().value(), "old");
}

}  // namespace
}  // namespace respawn
