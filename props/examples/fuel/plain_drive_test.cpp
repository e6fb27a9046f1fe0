
#include <gtest/gtest.h>

#include "harness/fuel/oracle/overrides.h"
#include "harness/isolate/tools.h"

namespace respawn::fuel {
namespace {

/// Empty if there is none.
std::string fault_with(std::string_view settings) {
  const CheckResult result = judge_plain_drive(Overrides(words_in(settings)).applied_to({}));
  const Finding* finding = std::get_if<Finding>(&result);
  return finding != nullptr ? finding->happened : "";
}

TEST(PlainDrive, RejectsNumbersUnderWhichNothingIsSavedOrFound) {
  for (const auto& [settings, words] :
       {std::pair{"min_steepness=1.1", "the ground is too steep"},
        {"max_forward_y=-0.1", "the nose is too high"},
        {"min_velocity_y=30", "nothing is saved"},
        {"area_extent=0", "dies (out-of-area)"},
        {"flipped_dot=1.5", "dies (flipped)"},
        {"search_radius=0", "finds no entry"},
        {"travel_gate=2000", "finds no entry"},
        {"search_radius=11 save_interval=5", "finds no entry"},
        {"travel_gate=150", "finds no entry"},
        {"far_ahead=150", "finds no entry"},
        {"epsilon=500", "finds no entry"},
        {"save_interval=1000", "finds no entry"},
        {"spacing=1e6 search_radius=1e6 clear_distance=1e6", "only the first tick saves"}}) {
    EXPECT_NE(fault_with(settings).find(words), std::string::npos)
        << settings << ": " << fault_with(settings);
  }
}

TEST(PlainDrive, AcceptsGamesOnAnyScale) {
  for (const char* settings :
       {"", "spacing=4 search_radius=40 save_interval=0.5 area_extent=200", "travel_gate=50",
        "min_y=100 save_interval=5", "capacity=1", "near_ahead=0 far_ahead=0",
        "travel_gate=0 epsilon=0.02",
        "spacing=0.1 travel_gate=0.05 near_ahead=0.05 far_ahead=0.1 search_radius=1 area_extent=9",
        "spacing=500 search_radius=5000 clear_distance=50000"}) {
    EXPECT_EQ(fault_with(settings), "") << settings;
  }
}

}  // namespace
}  // namespace respawn::fuel
