// The invariants about one tick's decisions: save-rules, safe-saves and the distance clear.
#pragma once
#include <array>
#include <optional>

#include "harness/check/list_mirror.h"

namespace respawn::harness {

/// Everything that the save rules ask of one tick, whoever the subject is.
struct TickFacts {
  struct Point {
    vec3 at{0};
    const char* refused = nullptr;  ///< By lines 3 to 7 of the rules.
    bool may_be_too_high = false;
    const char* unsafe = nullptr;  ///< In water or out of area.

    bool operator==(const Point&) const = default;
  };

  TickFacts(const VehicleState& state, const World& world);
  bool operator==(const TickFacts&) const = default;

  VehicleState vehicle;
  std::array<Point, 3> points;
};

/// One way to read a change: which of the three points it saved, and whether that is allowed.
struct Reading {
  // Of two readings of one tick, the subject gets the benefit of the earlier verdict.
  enum class Verdict : std::uint8_t {
    kFine,
    kSavedTooNear,
    kSavedRefused,
    kSkipped,
    kNotCleared,
    kForeignPoint,
    kClearedForNothing,
    kLostEntries,
  };

  const Change* change = nullptr;
  Verdict verdict = Verdict::kFine;
  unsigned saved = 0;     ///< A bit a point.
  std::size_t point = 0;  ///< The one that the verdict is about.
  vec3 newest{0};         ///< The newest entry when that point was tried.
  bool list_was_empty = false;
};

class SaveRules {
 public:
  SaveRules(const ListMirror& before, const TickFacts& tick, std::optional<vec3> last_saved_from);

  /// The reading that is kindest to the subject. `changes` is not empty.
  [[nodiscard]] Reading kindest(const std::vector<Change>& changes) const;

  [[nodiscard]] Complaint complain(const Reading& reading) const;
  [[nodiscard]] std::optional<Complaint> unsafe_save(const Reading& reading) const;
  [[nodiscard]] bool must_clear() const { return clear_ == Side::kOver; }

 private:
  [[nodiscard]] Reading read(const Change& change) const;
  [[nodiscard]] bool saves_these(const Change& change, unsigned saved) const;
  [[nodiscard]] Reading judge(const Change& change, unsigned saved) const;
  [[nodiscard]] std::string name(std::size_t point) const;

  const ListMirror& before_;
  const TickFacts& tick_;
  bool near_last_save_;
  Side clear_;
};

}  // namespace respawn::harness
