// What is claimed of a subject, and what came of judging it.
#pragma once
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace respawn {

struct Invariant {
  std::string_view name;
  std::string_view claim;
  bool required = false;
};

/// A system's table. An invariant is known by its row.
using Invariants = std::span<const Invariant>;
using InvariantSet = std::bitset<64>;

/// The rows of `table` for which `wanted` holds.
template <class Table, class Wanted>
InvariantSet rows_where(const Table& table, Wanted wanted) {
  InvariantSet rows;
  for (std::size_t row = 0; row < table.size(); ++row) rows[row] = wanted(table[row]);
  return rows;
}

inline InvariantSet required_in(Invariants table) {
  return rows_where(table, [](const Invariant& row) { return row.required; });
}

std::vector<std::size_t> rows_in(InvariantSet set);
std::vector<std::string_view> names_in(InvariantSet set, Invariants table);

/// From "a,b". Throws InputError, naming `source`, for an unknown name.
InvariantSet parse_invariants(std::string_view list, Invariants table, const std::string& source);

/// How a subject was built or run, as the option that asks for it again: --build optimised.
struct Variant {
  std::string option;
  std::string value;  ///< Empty for the default.

  bool operator==(const Variant&) const = default;
  void serialize(auto& archive) { archive(option, value); }
};

/// A broken invariant. Its function gives the words, the system the place, and the engine the case.
struct Finding {
  std::string expected;
  std::string happened;
  std::vector<std::string> stack;  ///< Of a crash in a user's code, innermost first.
  std::optional<double> time;      ///< In seconds, if the system has a clock.
  std::size_t line = 0;            ///< Of the case's text, from 1; 0 for none.
  std::string counterexample;      ///< That text.
  std::string file;                ///< That holds it, if it is too long to be shown.
  Variant variant;
  bool replays = true;  ///< False if it shows only after other cases.

  void serialize(auto& archive) { archive(expected, happened, stack, time, line, variant); }
};

/// What an invariant's function says of one step.
enum Unbroken : std::uint8_t { kNotExercised, kHolds };
using CheckResult = std::variant<Unbroken, Finding>;

struct Verdict {
  std::uint64_t checks = 0;  ///< Steps at which it could have broken.
  std::optional<Finding> finding;

  /// Returns the finding, if the result is one.
  Finding* add(CheckResult&& result) {
    if (Finding* broken = std::get_if<Finding>(&result)) {
      ++checks;
      return &finding.emplace(std::move(*broken));
    }
    checks += std::get<Unbroken>(result) == kHolds ? 1U : 0U;
    return nullptr;
  }
  void serialize(auto& archive) { archive(checks, finding); }
};

/// Of one case, or of a whole search.
struct Verdicts {
  std::vector<Verdict> rows;
  std::uint64_t cases = 0;  ///< That a search has tried.
  std::uint64_t work = 0;   ///< Of a long case: how many of the shrinker's attempts it is worth.
  bool hung = false;        ///< The subject used up a time limit, so judging it again is slow.
  bool complete = true;     ///< False if a signal, a deadline or a fault cut the search short.

  InvariantSet broken() const;
  /// Of one of those.
  const Finding& finding(std::size_t row) const { return rows[row].finding.value(); }
  /// Nothing if it was not broken but was never exercised, or the work was cut short.
  std::optional<bool> holds(std::size_t row) const;
};

}  // namespace respawn
