#include "harness/cli/command.h"
#include "harness/fuel/directed/parked_poses.h"
#include "harness/fuel/invariants/tolerance.h"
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
  float unsafe = 0;
  float safe = 100;
  for (int halving = 0; halving < 40; ++halving) {
    tuning.epsilon = (unsafe + safe) / 2;
    (keeps_growing(worst_stretch, tuning, rounding) ? unsafe : safe) = tuning.epsilon;
  }
  return safe;
}

struct Options {
  double extent = Tuning{}.area_extent;
  std::size_t poses = 1'000'000;
  std::string rounding = "nearest";
  std::uint64_t seed = 1;
  bool json = false;
};

int sweep_epsilons(const Options& options) {
  const Rounding rounding = kRoundings.find(options.rounding).value();
  const auto extent = static_cast<float>(options.extent);
  Tuning tuning{.area_extent = extent};
  Random random(options.seed);
  std::vector<float> everywhere =
      stretches(random_poses(random, options.poses, 0, extent, tuning), tuning, rounding);
  std::ranges::sort(everywhere);
  // The floats are coarsest in the corners, which an even sample all but misses.
  const std::vector<float> corners =
      stretches(random_poses(random, options.poses, std::max(0.0f, extent - 1), extent, tuning),
                tuning, rounding);
  const float by_sweep =
      smallest_safe(std::max(everywhere.back(), std::ranges::max(corners)), tuning, rounding);
  const double by_bound = safe_epsilon_bound(tuning, rounding);

  Table table{{{"epsilon", "parked poses that keep growing"}}};
  Json sweep = Json::array();
  for (const double epsilon : epsilons_around(by_bound)) {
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
    fmt::print("{}\n", dump({{"extent", options.extent},
                             {"rounding", options.rounding},
                             {"poses", options.poses},
                             {"sweep", sweep},
                             {"safe_by_sweep", by_sweep},
                             {"safe_by_bound", by_bound}},
                            2));
    return kExitFine;
  }
  fmt::print("{} poses within {:g} m of 0, rounding {}\n\n{}\n", with_commas(options.poses),
             options.extent, options.rounding, table.to_text());
  fmt::print("Smallest safe epsilon: {:.3g} by sweep, the corners included; {:.3g} by the bound.\n",
             by_sweep, by_bound);
  if (by_bound > kMostEpsilon) {
    fmt::print("That is over the {} that save-rules allows: use the travel gate.\n", kMostEpsilon);
  }
  return kExitFine;
}

}  // namespace

Command epsilon_command(CLI::App& app) {
  app.description("Find the smallest epsilon that stops parked saves on a map");
  app.footer("Examples:\n  respawnlab epsilon --extent 65530 --rounding down");
  const auto options = std::make_shared<Options>();
  add_number(app, "--extent", options->extent, 1, 1e7,
             "The map reaches this far from 0, in metres");
  add_number(app, "--poses", options->poses, 1, 1e7, "Parked poses to try");
  add_rounding(app, options->rounding);
  add_seed(app, options->seed);
  add_json(app, options->json);
  return [options](char** /*argv*/) { return sweep_epsilons(*options); };
}

}  // namespace respawn::cli
