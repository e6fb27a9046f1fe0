// How an outcome travels from a child process. Not a format that users see.
#pragma once
#include "harness/check/invariant.h"
#include "harness/io/json.h"

namespace respawn::harness {

void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);

}  // namespace respawn::harness
