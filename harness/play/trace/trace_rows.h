#pragma once
#include <glm/vec2.hpp>

#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/player.h"
#include "harness/play/trace/dates.h"
#include "harness/play/trace/trace_layout.h"

namespace respawn::fuel {

/// In metres and seconds, with y up.
struct TraceRow {
  double time = 0;
  vec3 position{0};
  Action event = Action::kPark;
  std::size_t line = 0;
  std::array<float, index_of(Field::kEvent)> values{};  ///< On the file's axes.
  EnumSet<Field> given;
  bool z_up = false;

  float value_or(Field field, float otherwise) const {
    return given.has(field) ? values[index_of(field)] : otherwise;
  }
  bool flag_or(Field field, bool otherwise) const { return value_or(field, otherwise) != 0; }
  vec3 vector_or(Field x, vec3 otherwise) const {
    const Field y = axis_of(x, 1), z = axis_of(x, 2);
    // Subtracting from 0, unlike negating, never gives -0.
    if (z_up)
      return {value_or(x, otherwise.x), value_or(z, otherwise.y), 0 - value_or(y, -otherwise.z)};
    return {value_or(x, otherwise.x), value_or(y, otherwise.y), value_or(z, otherwise.z)};
  }
};

/// The rows of one vehicle, in order of time. Throws InputError where they are not.
class TraceRows {
 public:
  TraceRows(LineReader& lines, const TraceOptions& options);

  /// False at the end.
  bool read(TraceRow& row);

  const TraceLayout& layout() const { return layout_; }
  /// The rows so far that had no position.
  std::uint64_t left_out() const { return rows_left_out_; }
  InputError error_for_no_rows() const;

 private:
  bool read_plain(std::string_view line, TraceRow& row) const;
  bool read_any(std::string_view line, TraceRow& row);
  void read_cell(const TraceColumn& column, std::string_view cell, TraceRow& row);
  std::optional<double> time_in(const TraceColumn& column, std::string_view cell);
  bool place_on_map(TraceRow& row);
  void check_vehicle(const TraceRow& row) const;
  void derive_time(TraceRow& row) const;
  void check_time(const TraceRow& row);

  LineReader& lines_;
  const TraceOptions& options_;
  CsvReader csv_;
  TraceLayout layout_;
  std::vector<std::optional<Field>> plain_fields_;  // by column; empty if no row is plain
  DateColumn dates_;
  std::optional<long double> first_count_;
  glm::dvec2 on_map_{0};  // of this row: east and north, which a float is too coarse for
  std::optional<glm::dvec2> origin_;
  std::uint64_t rows_read_ = 0, rows_left_out_ = 0;
  std::string vehicle_, vehicle_before_;
  std::optional<double> first_time_;
  double time_before_ = 0, step_before_ = 0;
  vec3 position_before_{0};
  double speed_before_ = 50;  // until it is known
  std::string line_, line_before_;
};

}  // namespace respawn::fuel
