#pragma once
#include "harness/fuel/oracle/run.h"
#include "harness/report/markup.h"
#include "harness/report/plot.h"

namespace cereal {
void serialize(auto& archive, glm::vec3& v) { archive(v.x, v.y, v.z); }
}  // namespace cereal

namespace respawn::fuel {

/// What a page shows of a run of any length.
class RunDrawing {
 public:
  struct Death {
    double time;
    Causes causes;
    vec3 position;
    vec3 respawn;
    void serialize(auto& archive) { archive(time, causes, position, respawn); }
  };
  struct Scene {
    std::vector<vec3> path;
    std::vector<vec3> saves;
    std::vector<Death> deaths;
    void serialize(auto& archive) { archive(path, saves, deaths); }
  };

  explicit RunDrawing(const Tuning& tuning = {}) : reach_(tuning.search_radius) {}

  void add(const FrameResult& result);

  const Curve& sizes() const { return sizes_; }

  /// Adds the map of the whole path to `page`, from above with x to the right and z down, with its
  /// key. Returns the grid that holds it.
  Element draw_map(Page& page, std::span<const Region> regions = {}) const;
  /// The surroundings of the first few deaths, each with other causes or in another place.
  void draw_close_ups(Element grid, std::span<const Region> regions = {}) const;

  void serialize(auto& archive) { archive(reach_, path_, saves_, deaths_, sizes_, close_ups_); }

 private:
  void add_close_up(const Death& death);

  float reach_;
  EvenSample<vec3, 4000> path_;
  EvenSample<vec3, 1000> saves_;
  EvenSample<Death, 120> deaths_;
  Curve sizes_;
  std::deque<vec3> recent_path_;
  std::deque<vec3> recent_saves_;
  std::vector<Scene> close_ups_;
};

}  // namespace respawn::fuel
