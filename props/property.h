#pragma once
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <cstdint>
#include <vector>

namespace respawn::props {

/// What the harness's generators draw from. RapidCheck's own bytes would start out mostly small.
inline rc::Gen<std::vector<std::uint8_t>> bytes() {
  return rc::gen::scale(5, rc::gen::container<std::vector<std::uint8_t>>(rc::gen::resize(
                               rc::kNominalSize, rc::gen::arbitrary<std::uint8_t>())));
}

}  // namespace respawn::props
