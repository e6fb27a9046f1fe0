// A user's own numbers, from --set.
#pragma once
#include "harness/engine/verdict.h"
#include "harness/fuel/model/rules.h"
#include "harness/io/json.h"

namespace respawn::fuel {

/// The numbers that a user has put in place of the game's.
class Overrides {
 public:
  Overrides() = default;
  /// Each is NAME=VALUE, and the last for a setting counts. Throws InputError for an unknown name,
  /// or for a value that core would refuse.
  explicit Overrides(std::span<const std::string> assignments);

  bool empty() const { return named_.empty(); }
  bool has(std::string_view name) const;
  Rules applied_to(Rules rules) const;

  /// Those that `rules` do not have.
  std::vector<std::string_view> ignored_by(const Rules& rules) const;

  /// " --set spacing=4 --set min_y=-40", or nothing.
  std::string words() const;
  Json json() const;

 private:
  std::vector<const Setting*> named_;
  Rules values_;
};

// The invariants follow a user's numbers, so all of them hold for numbers under which nothing is
// ever saved or found. `plain-drive` is the claim about the numbers themselves.

/// The table of invariants, and `plain-drive` as its last row.
Invariants invariants_with_plain_drive();

/// On a straight drive over level ground the vehicle lives and goes on saving, and a reset at any
/// second of it finds an entry.
CheckResult judge_plain_drive(const Rules& rules);

}  // namespace respawn::fuel
