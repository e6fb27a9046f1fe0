#pragma once
#include <array>
#include <deque>
#include <vector>

#include "harness/check/run.h"

namespace respawn::harness {

/// An even sample of a stream of any length, in bounded memory.
template <class T, std::size_t kMost>
class Thinned {
 public:
  void add(const T& item) {
    if (seen_++ % stride_ != 0) return;
    items_.push_back(item);
    if (items_.size() < kMost) return;
    for (std::size_t i = 0; i < kMost / 2; ++i) items_[i] = items_[2 * i];
    items_.resize(kMost / 2);
    stride_ *= 2;
  }
  [[nodiscard]] const std::vector<T>& items() const { return items_; }
  [[nodiscard]] bool thinned() const { return stride_ > 1; }

 private:
  std::vector<T> items_;
  std::uint64_t seen_ = 0;
  std::uint64_t stride_ = 1;
};

/// Seconds and entries.
using SizeCurve = std::vector<std::array<double, 2>>;

/// List size over time in bounded memory. Thinning keeps each stretch's lowest and highest point,
/// so no peak or fall is lost.
class SizeHistory {
 public:
  void add(double time, std::size_t size);
  [[nodiscard]] SizeCurve curve() const;

 private:
  struct Stretch {
    std::array<double, 2> low, high;
    void absorb(const Stretch& later);
  };
  std::vector<Stretch> stretches_;
  std::uint64_t seen_ = 0;
  std::uint64_t stride_ = 1;
  std::array<double, 2> last_{};
};

/// What a page shows of a run of any length.
class Sketch final : public Observer {
 public:
  struct Death {
    double time;
    Causes causes;
    vec3 position;
    vec3 respawn;
  };
  struct Scene {
    std::vector<vec3> path;
    std::vector<vec3> saves;
    std::vector<Death> deaths;
    bool thinned = false;
  };

  void observe(const Moment& moment, const World& world, const FrameResult& result) override;

  [[nodiscard]] Scene overview() const;
  /// The surroundings of the first few deaths, each with other causes or in another place.
  [[nodiscard]] const std::vector<Scene>& close_ups() const { return close_ups_; }
  [[nodiscard]] SizeCurve sizes() const { return sizes_.curve(); }

 private:
  void add_close_up(const Death& death);

  Thinned<vec3, 4000> path_;
  Thinned<vec3, 1000> saves_;
  Thinned<Death, 120> deaths_;
  SizeHistory sizes_;
  std::deque<vec3> recent_path_;
  std::deque<vec3> recent_saves_;
  std::vector<Scene> close_ups_;
};

}  // namespace respawn::harness
