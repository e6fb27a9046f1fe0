#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/io/line_reader.h"
#include "harness/io/text.h"

namespace respawn {

/// Streams rows of fields separated by commas, semicolons, tabs, bars or spaces, with quoting and
/// decimal commas. The first lines, or a `sep=` line, tell which.
class CsvReader {
 public:
  using Row = std::vector<std::string>;

  static constexpr std::size_t kMaxRowsToHeader = 300;
  static constexpr std::size_t kSampledRows = 2 * kMaxRowsToHeader;

  explicit CsvReader(LineReader& lines);

  /// The next row that is not empty, without empty fields at its end. Valid until the next call.
  /// `#` lines are rows too, since a header may be one.
  const Row* next();

  /// The same for a line that the caller has just taken from the reader. Null if it is empty.
  const Row* split(std::string_view line);

  /// The fields of one line that was read before.
  Row fields_of(std::string_view line) const;

  /// Empty past the row's end.
  static std::string_view cell(const Row& row, std::size_t column) {
    return column < row.size() ? std::string_view(row[column]) : "";
  }

  /// The separator, if numbers have decimal points and spaces mean nothing.
  std::optional<char> plain_separator() const {
    return !points_are_decimal() || separator_ == ' ' ? std::nullopt : std::optional(separator_);
  }

  /// Up to `count` coming rows with their line numbers, without consuming them.
  struct Sample {
    std::size_t line;
    Row fields;
  };
  std::vector<Sample> sample(std::size_t count);

  /// A field as a number, or nothing. Throws InputError if its comma or point could be either a
  /// decimal mark or a thousands separator. T is float or double.
  template <class T>
  std::optional<T> number(std::string_view field) const {
    if (points_are_decimal()) {
      if (const std::optional<T> plain = parse_number<T>(field)) return plain;
    }
    return parse_number<T>(with_decimal_point(field));
  }

  /// For advice: NaN if it is no number, and never an error.
  double guess_number(std::string_view field) const;

 private:
  /// Semicolons come from spreadsheets in which a point may separate thousands.
  bool points_are_decimal() const {
    return !decimal_commas_ && (separator_ != ';' || decimal_points_);
  }
  std::string with_decimal_point(std::string_view field) const;
  void detect_separator();
  void detect_decimal_mark();

  LineReader& lines_;
  char separator_ = ',';
  bool decimal_commas_ = false;
  bool decimal_points_ = false;
  Row row_;
};

/// Empty, or one of the ways in which people and programs write that there is no value.
inline bool is_blank(std::string_view field) {
  if (field.find_first_not_of('-') == std::string_view::npos) return true;
  const std::string word = field.size() <= 4 ? lower_case(field) : "";
  return word == "na" || word == "n/a" || word == "null" || word == "none" || word == "–" ||
         word == "—";
}

/// A spreadsheet's #N/A or #VALUE! is a broken value, not a comment.
inline bool is_comment(std::string_view field) {
  if (!field.starts_with('#')) return field.starts_with("//");
  return field != "#N/A" && field != "#VALUE!" && field != "#DIV/0!" && field != "#NUM!" &&
         field != "#REF!" && field != "#NAME?";
}

}  // namespace respawn
