// The verdicts of one or more subjects, as text, JSON, JUnit and HTML.
#pragma once
#include <chrono>
#include <functional>

#include "harness/engine/verdict.h"
#include "harness/io/json.h"
#include "harness/report/markup.h"

namespace respawn {

/// How one subject did.
struct SubjectReport {
  std::string name;
  Verdicts verdicts;
  InvariantSet required;          ///< Must hold.
  InvariantSet expected;          ///< Must break: the subject's known defects predict it.
  std::string summary;            ///< What was tried and what was not, in a few lines.
  Json figures = Json::object();  ///< The same, as keys of its JSON.
  std::string rerun;              ///< The command that repeats the whole search.
  std::string replay;             ///< The command that runs a counterexample from standard input.
  InvariantSet optional_rows;     ///< Those for which it exits with 1 only if given --require.
  std::string unfinished;         ///< Why the search was cut short, if it was: "is too slow".
  std::string caveat;             ///< What a PASS must add: ", but was not judged in i386".

  /// The invariants that did not come out as they must.
  InvariantSet unexpected() const;
};

struct Report {
  Invariants invariants;
  InvariantSet judged;
  std::vector<SubjectReport> subjects;
  /// The verdict is the last subject's. Else it is every subject's, and they are told of briefly.
  bool only_last_decides = false;
  Json settings;                  ///< The first keys of its JSON.
  std::size_t version_lines = 0;  ///< That start a counterexample, and that a brief one leaves out.
  std::string command = "verify";
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  /// A subject that must break what is `expected`, and nothing else. Its `replay` names the
  /// program.
  SubjectReport& add(std::string name, const Verdicts& verdicts, InvariantSet expected,
                     char** argv);

  /// Each counterexample of over 30 lines goes to a file in the current folder.
  void write_long_proofs(std::string_view extension);

  bool passed() const;
  Table table() const;
  std::string text() const;
  Json json() const;
  /// Only the last subject's findings, as a list.
  Json findings_json() const;
  void write_junit(const std::string& path) const;

  void add_summary(Page& page) const;
  /// `illustrate` may add to the page below each. It is given the subject's number.
  void add_findings(Page& page,
                    const std::function<void(std::size_t, const Finding&)>& illustrate) const;
};

/// "NAME is broken", where, and what was expected and happened; with its counterexample, if any.
std::string describe(const Invariant& invariant, const Finding& finding, bool required);

/// "NAME-HASH.extension", for its counterexample.
std::string file_name_of(const Invariant& invariant, const Finding& finding,
                         std::string_view extension);

/// A finding as keys, without those that it has no value for.
Json to_json(const Finding& finding);

}  // namespace respawn
