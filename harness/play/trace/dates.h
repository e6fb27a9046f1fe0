#pragma once
#include <string>
#include <vector>

#include "harness/io/line_reader.h"

namespace respawn::fuel {

/// A column of dates with times, or of times of day, as seconds since its first.
class DateColumn {
 public:
  /// Errors name the line that `lines` is at.
  double seconds(std::string_view cell, const LineReader& lines);

 private:
  struct Instant {
    double day, nanosecond;
  };
  /// One way to read the column that has fitted every row so far.
  struct Spelling {
    std::string format;
    Instant first;
    double latest = 0;
  };

  static std::optional<Instant> read(std::string text, const std::string& format);
  void find_spellings(const std::string& text);

  std::vector<Spelling> spellings_;
  double days_passed_ = 0;  // of a clock with no date
};

}  // namespace respawn::fuel
