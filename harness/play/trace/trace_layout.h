// Which column of a trace holds what, as its first rows and the options tell.
#pragma once
#include <span>

#include "harness/io/csv.h"
#include "harness/play/trace/column_names.h"

namespace respawn::fuel {

/// The top of a trace, as far as it can be told without knowing what a column holds.
struct TraceHeader {
  std::vector<std::string> names;  ///< Empty if the file has none.
  std::vector<std::string> units;  ///< From a row of their own.
  std::size_t line = 0;            ///< Of the names, or else of the first data.
  std::size_t first_data_line = 0;
  bool has_preamble = false;
  std::vector<CsvReader::Row> data;  ///< The first rows.

  std::string name_of(std::size_t column) const {
    return column < names.size() ? names[column] : fmt::format("column {}", column + 1);
  }

  /// What an option calls that column.
  std::string word_for(std::size_t column) const;
};

/// Consumes no row. A row with some of the `wanted` names is likely to be the header.
TraceHeader find_header(CsvReader& csv, const std::string& file,
                        std::span<const std::string> wanted);

struct TraceOptions {
  std::string columns;  ///< "t=Time,x=2,z=-Down,velocity=none"
  std::optional<bool> z_up;
  std::optional<double> speed;  ///< Makes the time from the distance along the path.
  bool z_down = false;          ///< With z_up.
  std::string unit;             ///< Of the lengths whose heading names none.
  std::string time_unit;
  std::vector<std::string> select;  ///< "vehicle_id=2"
  std::optional<double> rate;       ///< Makes the time from the row's number.
  bool area_is_set = false;         ///< So rows outside it are no sign of a misreading.

  bool operator==(const TraceOptions&) const = default;
};

struct TraceColumn {
  Field field;
  std::size_t index;
  std::string name;
  double scale = 1;           ///< To metres, seconds and degrees; negative to flip an axis.
  bool has_unit = false;      ///< From its heading or an option, and not by default.
  bool requested = false;     ///< By --columns.
  bool has_our_name = false;  ///< Its heading is the field's name in the manual.
};

/// Only rows with this value are read.
struct Selection {
  std::size_t index;
  std::string value;
};

/// A column that would tell several vehicles apart.
struct VehicleColumn {
  std::size_t index;
  bool separates_paths = false;  ///< The first rows make far shorter paths when grouped by it.
};

/// The last two give x as east and y as north, which count from the first row.
enum class Coordinates : std::uint8_t { kPlain, kDegrees, kProjected };
/// The last two count from the first row.
enum class TimeFormat : std::uint8_t { kPlain, kSinceEpoch, kDates };

struct TraceLayout {
  TraceHeader header;
  std::vector<TraceColumn> columns;
  std::vector<Selection> selections;
  std::optional<VehicleColumn> vehicles;
  std::string unused_degrees;  ///< The option that would take them in place of x, y and z.
  bool may_have_vehicles = true;
  bool may_be_radians = false;
  std::size_t width = 0;
  bool z_up = false;
  Coordinates coordinates = Coordinates::kPlain;
  TimeFormat times = TimeFormat::kPlain;
  std::vector<std::string> notes;  ///< What was used, derived or ignored, for the user to check.

  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) {
    notes.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  /// Whether the row matches every --select.
  bool selects(const CsvReader& csv, const CsvReader::Row& row) const;

  const TraceColumn* find(Field field) const {
    const auto found = std::ranges::find(columns, field, &TraceColumn::field);
    return found == columns.end() ? nullptr : &*found;
  }
};

/// Reads the layout from the first rows, without consuming them. Where they are ambiguous it throws
/// an InputError that names the option that settles it.
TraceLayout find_layout(CsvReader& csv, const std::string& file, const TraceOptions& options);

// What follows guesses from the rows. A guess goes into a refusal, and never silently into a
// result.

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
