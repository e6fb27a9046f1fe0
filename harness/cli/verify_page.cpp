#include <fmt/format.h>

#include "harness/cli/verify_report.h"
#include "harness/io/json.h"
#include "harness/picture/drawings.h"
#include "harness/picture/page.h"
#include "harness/scenario/scenario_text.h"

namespace respawn::cli {

using namespace harness;

namespace {

constexpr double kDay = 86400;

/// A crash restarts the game, with an empty list.
SizeCurve sizes_parked_for_a_day(Subject& subject, Rounding rounding) {
  SizeCurve curve;
  double start = 0;
  for (int life = 0; life < 10 && start < kDay; ++life) {
    Sketch sketch;
    const Outcome outcome = run(subject, parse_scenario(fmt::format("park for {} s", kDay - start)),
                                {.judged = {}, .rounding = rounding, .observers = {&sketch}});
    if (outcome.frames == 0) break;
    for (const auto& [time, size] : sketch.sizes()) curve.push_back({start + time, size});
    start += static_cast<double>(outcome.frames);
  }
  return curve;
}

NamedCurve day_curve(const Contender& contender, Rounding rounding) {
  const std::string packed = contender.run(
      [&](Subject& subject) { return dump(Json(sizes_parked_for_a_day(subject, rounding))); });
  return {contender.name(), Json::parse(packed).get<SizeCurve>()};
}

std::string draw(const Contender& contender, const Scenario& scenario, Rounding rounding) {
  return contender.run([&](Subject& subject) {
    Sketch sketch;
    run(subject, scenario, {.rounding = rounding, .observers = {&sketch}});
    const std::array sizes{NamedCurve{contender.name(), sketch.sizes()}};
    return fmt::format(R"(<div class="figures">{}{}</div>)",
                       draw_map(sketch.overview(), "From above", scenario.regions),
                       draw_sizes(sizes));
  });
}

}  // namespace

void write_verify_page(Judgements judgements, const Options& options) {
  const Rounding rounding = rounding_of(options);
  Page page("respawnlab verify " + options.candidate);
  page.paragraph(conclusion(judgements));
  page.table(verdict_table(judgements));

  page.heading("List size, parked for a day");
  std::vector<NamedCurve> curves;
  if (!options.candidate.empty())
    curves.push_back(day_curve(Contender("original", options), rounding));
  for (const Judgement& judgement : judgements)
    curves.push_back(day_curve(judgement.contender, rounding));
  page.drawing(draw_sizes(curves));

  for (const Judgement& judgement : judgements) {
    for (const Invariant invariant : kInvariants.values()) {
      const std::optional<Counterexample>& found = judgement.verdict.counterexamples[invariant];
      if (!found) continue;
      page.heading(fmt::format("{} breaks {}", judgement.contender.name(), kInvariants[invariant]));
      page.code(show_counterexample(*found));
      page.drawing(map_key());
      page.drawing(draw(judgement.contender, parse_scenario(found->text), rounding));
    }
  }
  page.write(options.html);
}

}  // namespace respawn::cli
