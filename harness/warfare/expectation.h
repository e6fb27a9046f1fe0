#pragma once
#include <vector>

#include "harness/io/json.h"

namespace respawn::warfare {

/// Where a decision is not as a case expects, each as "outcomes/0/gear: expected 1, but it is 2".
/// Keys that `expected` lacks are not compared.
std::vector<std::string> differences(const Json& expected, const Json& decided);

}  // namespace respawn::warfare
