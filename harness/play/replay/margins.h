// What killed a vehicle, in figures, and how near the other rules came.
#pragma once
#include "harness/fuel/oracle/run.h"
#include "harness/io/json.h"
#include "harness/report/markup.h"
#include "harness/report/plot.h"

namespace respawn::fuel {

/// Core gives no figures, so they come from the model, which follows the run.
class GaugeReader {
 public:
  GaugeReader(const Rules& rules, Rounding rounding) : model_(rules), rounding_(rounding) {}

  /// Call it for every frame.
  Readings read(const FrameResult& frame);

 private:
  DeathModel model_;
  Rounding rounding_;
};

/// "slides at 40 m/s, over 32 (max_sideways_speed, vp599)"
std::string explain(Cause cause, const VehicleState& vehicle, const Readings& readings,
                    const Rules& rules);

/// The same as data, for each of `causes`.
Json measurements(Causes causes, const Readings& readings, const Rules& rules);

/// The most extreme reading of each death rule in a run.
class Margins {
 public:
  void add(const FrameResult& frame, const Readings& readings, const Rules& rules, bool plotted);

  /// Unless `all`, only the rules whose measure moved towards the threshold. `baseline` are the
  /// rules before any --set.
  Table table(const Rules& rules, const Rules& baseline, bool all) const;
  Json json(const Rules& rules) const;
  void draw(Page& page, const Rules& rules, const Rules& baseline) const;

  void serialize(auto& archive) { archive(margins_); }

 private:
  struct Margin {
    float nearest = NAN;
    double time = 0;
    std::uint64_t deaths = 0;
    Curve curve;

    void serialize(auto& archive) { archive(nearest, time, deaths, curve); }
  };

  bool is_notable(std::size_t gauge, const Rules& rules) const;

  std::array<Margin, kGauges.size()> margins_;
};

}  // namespace respawn::fuel
