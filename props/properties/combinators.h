// What the generators are built from. Each shrinks.
#pragma once
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "harness/engine/system.h"

namespace respawn {

namespace gen = rc::gen;

using rc::Gen;

/// From 0 to count - 1, whatever the size of the test.
inline Gen<int> below(int count) { return gen::resize(rc::kNominalSize, gen::inRange(0, count)); }

inline Gen<float> between(float low, float high) {
  constexpr int kSteps = 1 << 20;
  return gen::map(below(kSteps),
                  [=](int step) { return low + (high - low) * static_cast<float>(step) / kSteps; });
}

/// Unlike gen::element, it shrinks: towards the first.
template <class T>
Gen<T> one_of(const std::vector<T>& options) {
  return gen::map(below(static_cast<int>(options.size())),
                  [=](int i) { return options[static_cast<std::size_t>(i)]; });
}

/// `rare` one time in `odds`. It shrinks to `usual`, and else within `rare`.
template <class T, class Rare>
Gen<T> mostly(const Gen<T>& usual, int odds, const Gen<Rare>& rare) {
  return gen::apply(
      [=](int die, const T& common, const T& other) { return die == odds - 1 ? other : common; },
      below(odds), usual, gen::cast<T>(rare));
}

template <class T>
Gen<std::optional<T>> sometimes(int odds, const Gen<T>& value) {
  return mostly(gen::just(std::optional<T>()), odds, value);
}

/// Every case that one of the system's edits leads to, the boldest form of each edit first.
template <System S>
rc::Seq<typename S::Case> simpler(const typename S::Case& one) {
  const auto edited = [one](std::size_t edit, std::uint64_t steps) {
    std::pair result(one, Edits(edit, steps));
    S::simplify(result.first, {}, result.second);
    return result;
  };
  const auto reach = [=](std::size_t edit) { return edited(edit, 1).second.most(); };
  return rc::seq::mapcat(rc::seq::takeWhile(rc::seq::index(), reach), [=](std::size_t edit) {
    const auto halves =
        rc::seq::iterate(reach(edit), [](std::uint64_t steps) { return steps / 2; });
    return rc::seq::map(rc::seq::takeWhile(halves, [](std::uint64_t steps) { return steps > 0; }),
                        [=](std::uint64_t steps) { return edited(edit, steps).first; });
  });
}

/// The last value that a failing property drew, once shrunk, under a fixed seed.
inline std::string counterexample_to(const std::function<void()>& property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 1000;
  const auto result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), params);
  rc::detail::FailureResult failure;
  return result.match(failure) ? failure.counterExample.back().second : "it holds";
}

}  // namespace respawn
