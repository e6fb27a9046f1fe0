#include "harness/play/trace/trace_units.h"

namespace respawn::fuel {
namespace {

/// A count that reaches our century only in that unit.
struct Stamp {
  double from, to;
  double scale;
  const char* name;
};

constexpr std::array<Stamp, 5> kStampKinds{{
    {9.4e11, 4.1e12, 1e-3, "milliseconds since 1970"},
    {9.4e14, 4.1e15, 1e-6, "microseconds since 1970"},
    {9.4e17, 4.1e18, 1e-9, "nanoseconds since 1970"},
    {1.25e17, 1.6e17, 1e-7, "Windows' ticks of 100 ns"},
    {6.3e17, 6.7e17, 1e-7, ".NET's ticks of 100 ns"},
}};

}  // namespace

void apply_unit(TraceColumn& column, Field field, std::string_view written,
                const TraceOptions& options, const std::string& file, TraceLayout& layout) {
  const bool is_speed = is_axis(field, Field::kVelocityX);
  const bool is_time = field == Field::kTime;
  const bool is_date = is_time && written.find(':') != std::string::npos;
  std::string unit(is_date || is_no_unit(written) ? "" : written);
  const std::string& given = is_time ? options.time_unit : options.unit;
  if (!given.empty() && (is_time || is_speed || is_length(field)) &&
      (unit.empty() || !unit_scale(field, unit)))
    unit = given + (is_speed ? "/s" : "");
  const std::optional<double> scale = unit_scale(field, unit);
  if (!scale) {
    const std::string way_out =
        is_time ? "say which it is in with --time-unit"
        : is_length(field)
            ? "say which it is in with --unit"
            : fmt::format("convert it and take that out of its heading, or give --columns {}=none",
                          is_speed ? "velocity" : kFields[field]);
    throw InputError(
        file, layout.header.line,
        fmt::format("{} is in {}, which is no known unit of {}; choose another column, or {}",
                    column.name, in_quotes(unit), kFields[field], way_out));
  }
  column.scale = *scale;
  column.has_unit = !unit.empty();
  if (*scale != 1)
    layout.note("{} is in {}, so it is multiplied by {:g}", column.name, printable(unit), *scale);
}

void settle_times(const CsvReader& csv, const TraceOptions& options, TraceLayout& layout) {
  TraceColumn& time = layout.columns.front();
  if (time.field != Field::kTime) return;
  std::string_view first;
  for (const CsvReader::Row& row : layout.header.data) {
    if (is_blank(first)) first = CsvReader::cell(row, time.index);
  }
  if (first.find(':') != std::string_view::npos) {
    layout.times = TraceLayout::Times::kDates;
    time.has_unit = true;
    layout.note("{} is a clock's time, so t counts from the first row", time.name);
    return;
  }
  if (time.scale == unit_scale(Field::kTime, "d")) layout.times = TraceLayout::Times::kStamps;
  const double count = csv.guess_number(first);
  for (const Stamp& stamp : kStampKinds) {
    const bool is_asked_for = !options.time_unit.empty() && time.scale == stamp.scale;
    if (!(count > stamp.from && count < stamp.to) || (time.has_unit && !is_asked_for)) continue;
    layout.times = TraceLayout::Times::kStamps;
    time.scale = stamp.scale;
    time.has_unit = true;
    layout.note("{} is read as {}, and t counts from the first row; --time-unit changes that",
                time.name, stamp.name);
  }
}

}  // namespace respawn::fuel
