// Typed RapidCheck generators. Each value shrinks as itself, and prints as the commands read it.
#pragma once
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"
#include "props/properties/combinators.h"

namespace respawn::fuel {

enum class Values : std::uint8_t { kOrdinary, kExtreme };

/// The fixed rules with any tuning that core takes, and any vehicle. They shrink towards FUEL's.
rc::Gen<Rules> tunings();
rc::Gen<Rounding> roundings();

/// Rich in values on and beside the thresholds of `rules`, and in places at those from `home`.
rc::Gen<Step> steps(const Rules& rules, vec3 home, Values values);
rc::Gen<Scenario> scenarios(const Rules& rules, Values values = Values::kOrdinary);

// RapidCheck looks these up by name.
void showValue(const Rules& rules, std::ostream& out);
void showValue(const Step& step, std::ostream& out);
void showValue(const Scenario& scenario, std::ostream& out);
void showValue(Rounding rounding, std::ostream& out);

}  // namespace respawn::fuel
