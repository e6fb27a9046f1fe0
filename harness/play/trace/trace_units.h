// The scale of a trace's columns.
#pragma once
#include "harness/play/trace/trace_layout.h"

namespace respawn::fuel {

/// From the unit `written` in the file, or else from an option. Throws InputError if `field` cannot
/// have it.
void apply_unit(TraceColumn& column, Field field, std::string_view written,
                const TraceOptions& options, const std::string& file, TraceLayout& layout);

/// Tells dates and counts since an epoch by the first row's time.
void settle_times(const CsvReader& csv, const TraceOptions& options, TraceLayout& layout);

}  // namespace respawn::fuel
