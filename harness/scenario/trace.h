#pragma once
#include "harness/scenario/moment.h"
#include "harness/scenario/trace_layout.h"

namespace respawn::harness {

/// A recorded drive in a CSV file, streamed one row at a time.
class Trace {
 public:
  /// Throws InputError if the columns cannot be told.
  Trace(LineReader& lines, const TraceOptions& options);

  [[nodiscard]] const std::vector<std::string>& notes() const { return layout_.notes; }

  /// Plays every row as written, wherever a respawn would have moved the vehicle.
  /// Throws InputError at a row that cannot be read.
  void play(Audience& audience);

 private:
  struct Row;
  struct Motion;

  bool read(Row& row);
  bool read_plain(std::string_view line, Row& row) const;
  bool read_any(std::string_view line, Row& row);
  void read_cell(const TraceColumn& column, std::string_view cell, Row& row) const;
  void settle_time(Row& row, const Row& previous) const;
  [[nodiscard]] vec3 vector_of(const Row& row, Field x, vec3 otherwise) const;
  void play_row(const Row& row, float dt, Motion& motion, Audience& audience) const;

  LineReader& lines_;
  CsvReader csv_;
  TraceLayout layout_;
  std::optional<double> speed_;
  std::vector<std::optional<Field>> plain_fields_;  // by column; empty if no row is plain
};

}  // namespace respawn::harness
