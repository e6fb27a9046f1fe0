#include "harness/cli/replay_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/io/json.h"
#include "harness/io/text.h"
#include "harness/picture/drawings.h"
#include "harness/picture/page.h"

namespace respawn::cli {

using namespace harness;

namespace {

constexpr std::size_t kListedRespawns = 50;
constexpr std::array<std::string_view, 3> kSources{"list", "last-good", "death-position"};

struct Break {
  Invariant invariant;
  Violation violation;
};

std::vector<Break> breaks_in_order(const Outcome& outcome) {
  std::vector<Break> breaks;
  for (const Invariant invariant : kInvariants.values()) {
    if (const auto& violation = outcome.violations[invariant])
      breaks.push_back({invariant, *violation});
  }
  std::ranges::sort(
      breaks, {}, [](const Break& each) { return std::pair(each.violation.time, each.invariant); });
  return breaks;
}

std::string show(const Break& found, bool required) {
  return fmt::format("{} is broken{} at t = {}, line {}\n    expected: {}\n    happened: {}\n",
                     kInvariants[found.invariant], required ? "" : " (not required)",
                     describe_time(found.violation.time), found.violation.line,
                     found.violation.expected, found.violation.happened);
}

}  // namespace

ReplayReport::ReplayReport(const Contender& contender, const Options& options, Spool& out)
    : contender_(contender),
      options_(options),
      out_(out),
      first_respawns_{{{"t", "causes", "cutscenes", "respawn", "source"}}} {
  out_.clear();
  if (!options_.json) return;
  out_.write(fmt::format(R"({{"rules":{},"simd":{},"respawns":[)", dump(contender.name()),
                         dump(instruction_set(options))));
}

void ReplayReport::observe(const Moment& moment, const World& /*world*/,
                           const FrameResult& result) {
  if (!result.respawn) return;
  const vec3 at = result.respawn->position;
  const std::string_view source = kSources[static_cast<std::size_t>(result.respawn->source)];
  const std::vector<std::string_view> causes = cause_names(result.death.causes);
  if (options_.json) {
    out_.write(respawns_ == 0 ? "\n" : ",\n");
    out_.write(dump({{"t", moment.time},
                     {"causes", causes},
                     {"cutscenes", result.death.cutscenes},
                     {"position", {at.x, at.y, at.z}},
                     {"source", source}}));
  }
  if (++respawns_ > kListedRespawns) return;
  first_respawns_.rows.push_back(
      {fmt::format("{:.10g}", moment.time), fmt::format("{}", fmt::join(causes, ", ")),
       std::to_string(result.death.cutscenes), describe(at), std::string(source)});
}

std::string ReplayReport::summary(const Outcome& outcome) const {
  return fmt::format(
      "{} on {}: {}, {}, {}, {} left{}", printable(contender_.name()), contender_.runs_on(),
      count_of(outcome.frames, "frame", "frames"), count_of(outcome.saves, "save", "saves"),
      count_of(respawns_, "respawn", "respawns"), count_of(outcome.list_size, "entry", "entries"),
      interrupted() ? " (interrupted)" : "");
}

void ReplayReport::finish(const Outcome& outcome, Invariants required) {
  const std::vector<Break> breaks = breaks_in_order(outcome);
  if (options_.json) {
    Json violations = Json::array();
    for (const auto& [invariant, violation] : breaks) {
      violations.push_back({{"invariant", kInvariants[invariant]},
                            {"t", violation.time},
                            {"line", violation.line},
                            {"expected", violation.expected},
                            {"happened", violation.happened}});
    }
    out_.write(fmt::format("],\n\"frames\":{},\"saves\":{},\"list_size\":{},\"violations\":{}}}\n",
                           outcome.frames, outcome.saves, outcome.list_size, dump(violations)));
    return;
  }
  if (respawns_ > 0) out_.write(first_respawns_.to_text());
  if (respawns_ > kListedRespawns) {
    out_.write(
        fmt::format("and {} more; --json lists all\n", with_commas(respawns_ - kListedRespawns)));
  }
  out_.write(summary(outcome) + "\n");
  for (const Break& found : breaks) out_.write(show(found, required.has(found.invariant)));
  if (breaks.empty()) out_.write("No invariant is broken.\n");
}

void ReplayReport::write_page(const Outcome& outcome, const Sketch& sketch,
                              std::span<const Region> regions) const {
  Page page("respawnlab replay " + options_.file);
  page.paragraph(summary(outcome));
  Table verdicts{{{"invariant", contender_.name(), "claim"}}};
  for (const Invariant invariant : kInvariants.values()) {
    const char* verdict = outcome.checks[invariant] > 0 ? "holds" : "not exercised";
    verdicts.rows.push_back({std::string(kInvariants[invariant]),
                             outcome.violations[invariant] ? "BROKEN" : verdict,
                             std::string(kClaims[invariant])});
  }
  page.table(verdicts);
  for (const Break& found : breaks_in_order(outcome)) page.code(show(found, true));
  page.heading("List size");
  page.drawing(draw_sizes(std::array{NamedCurve{contender_.name(), sketch.sizes()}}));
  page.heading("Map");
  page.drawing(draw_maps(sketch, regions));
  if (respawns_ > 0) {
    page.heading(respawns_ > kListedRespawns ? "The first respawns" : "Respawns");
    page.table(first_respawns_);
  }
  page.write(options_.html);
}

}  // namespace respawn::cli
