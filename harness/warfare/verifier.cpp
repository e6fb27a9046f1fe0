#include "harness/warfare/verifier.h"

#include <algorithm>

#include "harness/warfare/generator.h"
#include "harness/warfare/invariants.h"

namespace respawn::warfare {
namespace {

constexpr std::size_t kLeastSituations = 10'000;
constexpr std::size_t kMostSituations = 200'000;

/// Drops every key and item that the failure does not need, and makes numbers plain.
class Shrinker {
 public:
  Shrinker(Json situation, std::function<bool(const Situation&)> fails)
      : root_(std::move(situation)), fails_(std::move(fails)) {}

  Json shrink() {
    for (Json before; before != root_;) {
      before = root_;
      shrink(root_);
    }
    return std::move(root_);
  }

 private:
  [[nodiscard]] bool still_fails() const {
    try {
      return fails_(parse_situation(root_));
    } catch (const harness::InputError&) {
      return false;  // not a situation any more
    }
  }

  bool try_value(Json& place, Json value) {
    place.swap(value);
    if (still_fails()) return true;
    place.swap(value);
    return false;
  }

  void shrink(Json& value) {
    if (value.is_number()) {
      for (const int plain : {0, 1, 10, 30, 100}) {
        if (std::abs(value.get<double>()) <= plain || try_value(value, plain)) break;
      }
    }
    if (!value.is_structured()) return;
    for (auto i = static_cast<std::ptrdiff_t>(value.size()); i-- > 0;) {
      Json fewer = value;
      fewer.erase(std::next(fewer.begin(), i));
      try_value(value, std::move(fewer));
    }
    for (Json& child : value) shrink(child);
  }

  Json root_;
  std::function<bool(const Situation&)> fails_;
};

void record(Json& found, const Json& drawn, const Situation& situation,
            const std::function<bool(const Situation&)>& fails) {
  if (found.is_null() && fails(situation)) found = Shrinker(drawn, fails).shrink();
}

}  // namespace

Verdicts verify(std::uint64_t seed) {
  Verdicts verdicts;
  for (const Defect defect : kDefects.values()) verdicts.defects.push_back({defect});
  const auto missing = [](const DefectVerdict& verdict) { return verdict.reproduction.is_null(); };
  harness::Random random(seed);
  while (
      verdicts.situations < kLeastSituations ||
      (verdicts.situations < kMostSituations && std::ranges::any_of(verdicts.defects, missing))) {
    ++verdicts.situations;
    const std::vector<std::uint8_t> bytes = random.bytes(300);
    harness::Dice dice(bytes);
    const Json drawn = draw_situation(dice);
    const Situation situation = parse_situation(drawn);
    const Defects on_fixed = broken_invariants(situation, kFixed);
    for (DefectVerdict& verdict : verdicts.defects) {
      const Defect defect = verdict.defect;
      record(verdict.reproduction, drawn, situation, [&](const Situation& each) {
        return broken_invariants(each, {defect}).has(defect) &&
               broken_invariants(each, kOriginal).has(defect) &&
               !broken_invariants(each, kFixed).has(defect);
      });
      if (!on_fixed.has(defect)) continue;
      record(verdict.breaks_on_fixed, drawn, situation,
             [&](const Situation& each) { return broken_invariants(each, kFixed).has(defect); });
    }
  }
  return verdicts;
}

}  // namespace respawn::warfare
