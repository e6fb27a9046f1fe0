#include "harness/play/epsilon/epsilon.h"

#include <gtest/gtest.h>

namespace respawn::fuel {
namespace {

TEST(ParkedPoses, TheBoundIsSafeAndNearlyTight) {
  EXPECT_NEAR(safe_epsilon_bound({}, Rounding::kNearest), 0.0055, 0.0001);
  for (const Rounding rounding : kRoundings.values()) {
    Random random(1);
    const float worst =
        std::ranges::max(stretches(random_poses(random, 50'000, 65529, 65530, {}), {}, rounding));
    const auto bound = static_cast<float>(safe_epsilon_bound({}, rounding));
    EXPECT_FALSE(keeps_growing(worst, {.epsilon = bound}, rounding));
    EXPECT_TRUE(keeps_growing(worst, {.epsilon = 0.9f * bound}, rounding));
  }
}

}  // namespace
}  // namespace respawn::fuel
