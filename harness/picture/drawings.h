// Inline SVG, styled by the classes that page.cpp defines.
#pragma once
#include <span>
#include <string>

#include "harness/picture/sketch.h"

namespace respawn::harness {

struct NamedCurve {
  std::string name;
  SizeCurve curve;
};

std::string draw_sizes(std::span<const NamedCurve> curves);

/// From above, x to the right and z down, with a caption that is plain text.
std::string draw_map(const Sketch::Scene& scene, std::string_view caption,
                     std::span<const Region> regions = {});

/// The whole path, the close-ups of deaths, and the key to both.
std::string draw_maps(const Sketch& sketch, std::span<const Region> regions = {});

std::string_view map_key();

}  // namespace respawn::harness
