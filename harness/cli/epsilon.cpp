#include "harness/play/epsilon/epsilon.h"
#include "harness/cli/command.h"
#include "harness/fuel/oracle/overrides.h"
#include "harness/fuel/oracle/tolerance.h"
#include "harness/io/text.h"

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

/// Whether the points lie too far apart for rounding to be the cause.
bool no_epsilon_helps(const Tuning& tuning) {
  return farthest_ahead(tuning) > tuning.spacing + kMaxEpsilon;
}

/// To three digits, and up, so that the number which a user copies is safe too.
std::string rounded_up(double epsilon) {
  const double step = std::pow(10, std::floor(std::log10(epsilon)) - 2);
  return fmt::format("{:.3g}", std::ceil(epsilon / step) * step);
}

struct Advice {
  std::string text;
  bool is_fine;  ///< An epsilon does the job, and so does the user's if there is one.
};

/// `basis` says what the bound covers.
Advice advise(const Tuning& tuning, bool has_epsilon, double bound, std::string_view basis) {
  const float ahead = farthest_ahead(tuning);
  if (no_epsilon_helps(tuning)) {
    return {fmt::format(
                "No epsilon helps: the point {0} m ahead is more than the spacing of {1} m from "
                "the vehicle, so a parked one saves both in turn, however they round. An epsilon "
                "over {2} is only a larger spacing. Use the travel gate, or keep near_ahead and "
                "far_ahead at {1} or less.",
                ahead, tuning.spacing, kMaxEpsilon),
            false};
  }
  if (bound == 0) {
    return {fmt::format("No epsilon is needed: a tick looks {} m ahead, under the spacing of {} m.",
                        ahead, tuning.spacing),
            true};
  }
  std::string text = fmt::format("Smallest safe epsilon: {}, {}.", rounded_up(bound), basis);
  if (has_epsilon) {
    const bool is_enough = tuning.epsilon >= static_cast<float>(bound);
    text += fmt::format("\nYours, {}, is {}.", tuning.epsilon, is_enough ? "enough" : "too small");
    return {text, is_enough};
  }
  if (bound <= kMaxEpsilon) return {text, true};
  return {fmt::format("{}\nsave-rules allows only {}, unless --set epsilon says more. No epsilon "
                      "helps within that: use the travel gate.",
                      text, kMaxEpsilon),
          false};
}

struct Options {
  static constexpr double kMaxExtent = 1e7;

  double extent = Tuning{}.area_extent;
  bool has_extent = false;
  std::vector<std::string> set;
  std::size_t poses = 1'000'000;
  std::string rounding;
  std::uint64_t seed = 1;
  bool json = false;
};

int sweep_epsilons(Options options) {
  const Overrides overrides(options.set);
  const Tuning tuning =
      overrides.applied_to({.tuning = {.area_extent = static_cast<float>(options.extent)}}).tuning;
  const float extent = tuning.area_extent;
  if (overrides.has("area_extent")) {
    if (options.has_extent)
      throw InputError("--extent and --set area_extent are one number; give one");
    if (extent < 1 || extent > Options::kMaxExtent)
      throw InputError("--set", "here area_extent goes from 1 to the limit of 10000000");
    options.extent = as_typed(extent);
  }
  const std::optional<Rounding> only = kRoundings.find(options.rounding);
  std::vector<Sweep> sweeps;
  float by_sweep = 0;
  for (const Rounding rounding : kRoundings.values()) {
    if (only && rounding != only) continue;
    const Sweep& added = sweeps.emplace_back(tuning, rounding, options.poses, options.seed);
    by_sweep = std::max(by_sweep, added.safe_epsilon());
  }
  const double by_bound =
      only ? safe_epsilon_bound(tuning, *only) : epsilon_for_parked_flat(tuning);
  const std::string basis =
      only ? fmt::format(
                 "for that rounding alone and a vehicle that stands quite still; the sweep finds "
                 "{:.3g}. For the epsilon that verify needs, leave out --rounding",
                 by_sweep)
           : "in every rounding, and for a vehicle that trembles as on a physics engine";
  const Advice advice = advise(tuning, overrides.has("epsilon"), by_bound, basis);
  const bool helps = !no_epsilon_helps(tuning);

  Table table{{{"epsilon"}}};
  for (const Sweep& sweep : sweeps)
    table.rows[0].push_back(fmt::format("rounding {}", kRoundings[sweep.rounding()]));
  Json shares = Json::array();
  for (const double epsilon :
       by_bound == 0 ? std::vector{0.0} : epsilons_around(helps ? by_bound : kMaxEpsilon / 2)) {
    auto& row = table.rows.emplace_back(1, epsilon == 0 ? "none" : fmt::format("{:g}", epsilon));
    double worst_share = 0;
    for (const Sweep& sweep : sweeps) {
      const std::size_t growing = sweep.poses_that_grow(epsilon);
      const double share = static_cast<double>(growing) / static_cast<double>(options.poses);
      row.push_back(fmt::format("{:6.2f}%  {}", 100 * share, with_commas(growing)));
      worst_share = std::max(worst_share, share);
    }
    shares.push_back({{"epsilon", epsilon}, {"growing", worst_share}});
  }
  if (options.json) {
    print_report({{"extent", options.extent},
                  {"rounding", only ? kRoundings[*only] : "both"},
                  {"poses", options.poses},
                  {"set", overrides.json()},
                  {"sweep", shares},
                  {"safe_by_sweep", helps ? by_sweep : NAN},
                  {"safe_by_bound", helps ? by_bound : NAN},
                  {"advice", advice.text}});
  } else {
    fmt::print("Of {} poses that stand still within {:g} m of 0, these keep saving:\n\n{}\n{}\n",
               with_commas(options.poses), options.extent, table.to_text(), advice.text);
  }
  return advice.is_fine ? kExitFine : kExitBroken;
}

}  // namespace

Command epsilon_command(CLI::App& app) {
  app.description(
      "Find how much to widen the 10 m between saves so that a parked car stops saving");
  app.footer(
      "Examples:\n  respawnlab epsilon\n  respawnlab epsilon --extent 8000 --set epsilon=0.005");
  const auto options = std::make_shared<Options>();
  add_number(app, "--extent", options->extent, 1, Options::kMaxExtent,
             "The map reaches this far from 0, in metres")
      ->each([options](const std::string&) { options->has_extent = true; });
  add_set(app, options->set);
  add_number(app, "--poses", options->poses, 1, 1e7,
             "How many parked positions and headings to try");
  add_rounding(app, options->rounding);
  add_seed(app, options->seed);
  add_json(app, options->json);
  return [options](char** /*argv*/) { return sweep_epsilons(*options); };
}

}  // namespace respawn::cli
