// What a trace's rows suggest. It goes into refusals, and never silently into a result.
#pragma once
#include "harness/play/trace/trace_layout.h"

namespace respawn::fuel {

/// For a file whose position was not recognised. It names columns only where the file shows which.
std::string advice_on_columns(const CsvReader& csv, const TraceLayout& layout);

/// For a file whose rows are all longer than its header.
std::string advice_on_extra_fields(const TraceHeader& header);

/// For a timer that has restarted between these two rows.
std::string advice_on_restart(const CsvReader& csv, const TraceLayout& layout,
                              const CsvReader::Row& before, const CsvReader::Row& after);

/// Such as "--select lap=2", for a shell.
std::string select_option(const TraceHeader& header, std::size_t column, std::string_view value);

/// The column that splits the first rows into separate paths, or else one named like a vehicle.
std::optional<VehicleColumn> find_vehicle_column(const CsvReader& csv, const TraceLayout& layout);

}  // namespace respawn::fuel
