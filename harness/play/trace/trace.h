#pragma once
#include <functional>

#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/player.h"
#include "harness/play/trace/trace_layout.h"

namespace respawn::fuel {

/// Streams a recorded drive from a CSV file. Each row is played as written, wherever a respawn
/// would have moved the vehicle. `on_note` first hears what the columns were taken for. Returns how
/// many rows had no position. Throws InputError if the columns cannot be told, at a row that cannot
/// be read, and at the end if the file is most likely misread.
std::uint64_t play_trace(LineReader& lines, const TraceOptions& options, const Tuning& tuning,
                         FrameSink& sink,
                         const std::function<void(const std::string&)>& on_note = {});

/// One vehicle's death parameters from the game's table, whose columns are parameter numbers and
/// whose column 0 is the name. Throws InputError with the place and the cause.
VehicleParams read_vehicle(LineReader& table, std::string_view name);

}  // namespace respawn::fuel
