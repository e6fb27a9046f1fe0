#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/report/markup.h"

namespace respawn {

template <class T>
void keep_as_it_is(T& /*kept*/, const T& /*later*/) {}

/// An even sample of a stream of any length, in bounded memory. `absorb(kept, later)` lets an item
/// that stays take in one that goes.
template <class T, std::size_t kMaxItems, auto absorb = keep_as_it_is<T>>
class EvenSample {
 public:
  void add(const T& item) {
    if (seen_++ % stride_ != 0) return absorb(items_.back(), item);
    if (items_.size() == kMaxItems) {
      for (std::size_t i = 0; i < kMaxItems / 2; ++i) {
        items_[i] = items_[2 * i];
        absorb(items_[i], items_[2 * i + 1]);
      }
      items_.resize(kMaxItems / 2);
      stride_ *= 2;
    }
    items_.push_back(item);
  }
  const std::vector<T>& items() const { return items_; }
  bool thinned() const { return stride_ > 1; }
  void serialize(auto& archive) { archive(items_, stride_); }

 private:
  std::vector<T> items_;
  std::uint64_t seen_ = 0;
  std::uint64_t stride_ = 1;
};

/// A number over time. Thinning keeps each stretch's lowest and highest point, so no peak is lost.
class Curve {
 public:
  using Point = std::array<double, 2>;  ///< Seconds, and the number.

  void add(double seconds, double number) {
    last_ = {seconds, number};
    stretches_.add({last_, last_});
  }
  std::vector<Point> points() const;
  void serialize(auto& archive) { archive(stretches_, last_); }

 private:
  using Stretch = std::array<Point, 2>;
  static void absorb(Stretch& stretch, const Stretch& later) {
    if (later[0][1] < stretch[0][1]) stretch[0] = later[0];
    if (later[1][1] > stretch[1][1]) stretch[1] = later[1];
  }

  EvenSample<Stretch, 600, absorb> stretches_;
  Point last_{};
};

struct NamedCurve {
  std::string name;
  Curve curve;
};

struct Level {
  std::string name;
  double value;
};

/// Adds a figure with a key. `quantity` names the vertical axis. With no `levels` to draw across
/// it, that is a count.
void plot(Element parent, std::string_view quantity, std::span<const NamedCurve> curves,
          std::span<const Level> levels = {});

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least);

}  // namespace respawn
