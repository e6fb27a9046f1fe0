// What a trace's first rows suggest. It goes into messages, and never silently into a result.
#pragma once
#include <span>
#include <string>

#include "harness/scenario/trace_layout.h"

namespace respawn::harness {

using SampledRows = std::span<const CsvReader::Sample>;

/// Options that would probably read a file whose columns were not recognised.
std::string guess_options(const CsvReader& csv, SampledRows rows);

bool seems_z_up(const CsvReader& csv, SampledRows rows, const TraceLayout& layout);

/// The velocity has the motion's speed but not its direction.
bool velocity_is_in_cars_frame(const CsvReader& csv, SampledRows rows, const TraceLayout& layout);

}  // namespace respawn::harness
