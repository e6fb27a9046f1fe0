#include "harness/cli/command.h"
#include "harness/fuel/directed/parked_poses.h"
#include "harness/fuel/invariants/tolerance.h"
#include "harness/fuel/overrides.h"
#include "harness/report/table.h"

namespace respawn::cli {
namespace {

using namespace fuel;

/// 0, then 1, 2 and 5 times each power of ten, from a hundredth of the bound to just past it.
std::vector<double> epsilons_around(double bound) {
  std::vector<double> epsilons{0};
  for (int power = static_cast<int>(std::floor(std::log10(bound))) - 2; epsilons.back() < 2 * bound;
       ++power) {
    for (const int multiple : {1, 2, 5}) {
      if (epsilons.back() >= 2 * bound) break;
      epsilons.push_back(parse_number<double>(fmt::format("{}e{}", multiple, power)).value_or(0));
    }
  }
  return epsilons;
}

float smallest_safe(float worst_stretch, Tuning tuning, Rounding rounding) {
  tuning.epsilon = 0;
  if (!keeps_growing(worst_stretch, tuning, rounding)) return 0;
  float unsafe = 0;
  float safe = std::max(100.0f, farthest_ahead(tuning));
  for (int halving = 0; halving < 40; ++halving) {
    tuning.epsilon = (unsafe + safe) / 2;
    (keeps_growing(worst_stretch, tuning, rounding) ? unsafe : safe) = tuning.epsilon;
  }
  return safe;
}

/// Whether the points lie too far apart for rounding to be the cause.
bool no_epsilon_helps(const Tuning& tuning) {
  return farthest_ahead(tuning) > tuning.spacing + kMostEpsilon;
}

std::string advice(const Tuning& tuning, float by_sweep, double by_bound) {
  const float ahead = farthest_ahead(tuning);
  if (no_epsilon_helps(tuning)) {
    return fmt::format(
        "No epsilon helps: the point {0} m ahead is more than the spacing of {1} m from the "
        "vehicle, so a parked one saves both in turn, however they round. An epsilon over {2} is "
        "only a larger spacing. Use the travel gate, or keep near_ahead and far_ahead at "
        "{1} or less.",
        ahead, tuning.spacing, kMostEpsilon);
  }
  if (by_bound == 0) {
    return fmt::format("No epsilon is needed: a tick looks {} m ahead, under the spacing of {} m.",
                       ahead, tuning.spacing);
  }
  std::string text = fmt::format(
      "Smallest safe epsilon: {:.3g} by sweep, the corners included; {:.3g} by the bound.",
      by_sweep, by_bound);
  if (by_bound > kMostEpsilon)
    text += fmt::format("\nThat is over the {} that save-rules allows: use the travel gate.",
                        kMostEpsilon);
  if (tuning.epsilon > 0)
    text += fmt::format("\nYours, {}, is {}.", tuning.epsilon,
                        tuning.epsilon >= by_bound ? "at or over the bound" : "under the bound");
  return text;
}

struct Options {
  static constexpr double kMostExtent = 1e7;

  double extent = Tuning{}.area_extent;
  bool has_extent = false;
  std::vector<std::string> set;
  std::size_t poses = 1'000'000;
  std::string rounding = "nearest";
  std::uint64_t seed = 1;
  bool json = false;
};

int sweep_epsilons(Options options) {
  const Rounding rounding = kRoundings.find(options.rounding).value();
  const Overrides overrides(options.set);
  Tuning tuning =
      overrides.applied_to({.tuning = {.area_extent = static_cast<float>(options.extent)}}).tuning;
  const float extent = tuning.area_extent;
  if (overrides.has("area_extent")) {
    if (options.has_extent)
      throw InputError("--extent and --set area_extent are one number; give one");
    if (extent < 1 || extent > Options::kMostExtent)
      throw InputError("--set", "here area_extent goes from 1 to the limit of 10000000");
    options.extent = as_typed(extent);
  }
  Random random(options.seed);
  std::vector<float> everywhere =
      stretches(random_poses(random, options.poses, 0, extent, tuning), tuning, rounding);
  std::ranges::sort(everywhere);
  // The floats are coarsest in the corners, which an even sample all but misses.
  const std::vector<float> corners =
      stretches(random_poses(random, options.poses, extent - 1, extent, tuning), tuning, rounding);
  const float by_sweep =
      smallest_safe(std::max(everywhere.back(), std::ranges::max(corners)), tuning, rounding);
  const double by_bound = safe_epsilon_bound(tuning, rounding);
  const std::string conclusion = advice(tuning, by_sweep, by_bound);
  const bool helps = !no_epsilon_helps(tuning);

  Table table{{{"epsilon", "parked poses that keep growing"}}};
  Json sweep = Json::array();
  for (const double epsilon :
       by_bound == 0 ? std::vector{0.0} : epsilons_around(helps ? by_bound : kMostEpsilon / 2)) {
    tuning.epsilon = static_cast<float>(epsilon);
    const auto first = std::ranges::partition_point(
        everywhere, [&](float stretch) { return !keeps_growing(stretch, tuning, rounding); });
    const auto growing = static_cast<std::size_t>(everywhere.end() - first);
    const double share = static_cast<double>(growing) / static_cast<double>(everywhere.size());
    table.rows.push_back({epsilon == 0 ? "none" : fmt::format("{:g}", epsilon),
                          fmt::format("{:6.2f}%  {}", 100 * share, with_commas(growing))});
    sweep.push_back({{"epsilon", epsilon}, {"growing", share}});
  }
  if (options.json) {
    print_report({{"extent", options.extent},
                  {"rounding", options.rounding},
                  {"poses", options.poses},
                  {"set", overrides.json()},
                  {"sweep", sweep},
                  {"safe_by_sweep", helps ? by_sweep : NAN},
                  {"safe_by_bound", helps ? by_bound : NAN},
                  {"advice", conclusion}});
  } else {
    fmt::print("{} poses within {:g} m of 0, rounding {}\n\n{}\n{}\n", with_commas(options.poses),
               options.extent, options.rounding, table.to_text(), conclusion);
  }
  return kExitFine;
}

}  // namespace

Command epsilon_command(CLI::App& app) {
  app.description("Find the smallest epsilon that stops parked saves on a map");
  app.footer("Examples:\n  respawnlab epsilon --extent 65530 --rounding down");
  const auto options = std::make_shared<Options>();
  add_number(app, "--extent", options->extent, 1, Options::kMostExtent,
             "The map reaches this far from 0, in metres")
      ->each([options](const std::string&) { options->has_extent = true; });
  add_set(app, options->set);
  add_number(app, "--poses", options->poses, 1, 1e7, "Parked poses to try");
  add_rounding(app, options->rounding);
  add_seed(app, options->seed);
  add_json(app, options->json);
  return [options](char** /*argv*/) { return sweep_epsilons(*options); };
}

}  // namespace respawn::cli
