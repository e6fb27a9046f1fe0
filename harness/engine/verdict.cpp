#include "harness/engine/verdict.h"

#include "harness/io/text.h"

namespace respawn {

std::vector<std::size_t> rows_in(InvariantSet set) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; set.any(); ++row, set >>= 1U) {
    if (set[0]) rows.push_back(row);
  }
  return rows;
}

std::vector<std::string_view> names_in(InvariantSet set, Invariants table) {
  std::vector<std::string_view> names;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (set[row]) names.push_back(table[row].name);
  }
  return names;
}

InvariantSet parse_invariants(std::string_view list, Invariants table, const std::string& source) {
  InvariantSet chosen;
  for (const std::string_view part : split(list, ',')) {
    const InvariantSet named = rows_where(table, [&](auto& row) { return row.name == trim(part); });
    if (named.none()) {
      throw InputError(source, unknown("invariant", trim(part), names_in(~named, table)));
    }
    chosen |= named;
  }
  return chosen;
}

InvariantSet Verdicts::broken() const {
  return rows_where(rows, [](const Verdict& verdict) { return verdict.finding.has_value(); });
}

std::optional<bool> Verdicts::holds(std::size_t row) const {
  if (rows[row].finding) return false;
  return rows[row].checks > 0 && complete ? std::optional(true) : std::nullopt;
}

}  // namespace respawn
