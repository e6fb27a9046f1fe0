// Words and numbers, for reading and for messages. Includes fmt.
#pragma once
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace respawn {

/// Bad usage or input: the command prints what() and exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  InputError(const std::string& file, const std::string& cause)
      : std::runtime_error(file + ": " + cause) {}

  InputError(const std::string& file, std::size_t line, const std::string& cause)
      : std::runtime_error(file + ": line " + std::to_string(line) + ": " + cause) {}
};

using Bytes = std::span<const std::uint8_t>;

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The value of an environment variable, or `otherwise` if it is empty or not set.
std::string environment(const char* variable, const char* otherwise = "");

/// Without the spaces, tabs and no-break spaces at either end.
std::string_view trim(std::string_view text);

std::string lower_case(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);

template <class Range>
std::string joined(const Range& parts, std::string_view separator = ", ") {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string replaced(std::string_view text, std::string_view old, std::string_view with);

/// Valid UTF-8 with no control characters, so that a user's text cannot drive a terminal.
std::string printable(std::string_view text);

/// A user's text for a message: printable, in quotes, and cut if long.
std::string in_quotes(std::string_view text);

/// "did you mean 'x'?" if one of `known` is close to `word`, or else a list of them.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

/// "unknown colour 'bleu'; did you mean 'blue'?"
std::string unknown(std::string_view what, std::string_view word,
                    std::span<const std::string_view> known);

/// "over the limit of 1,000 lines"
std::string over_limit(std::uint64_t limit, std::string_view things);

/// The whole of `text` as a number with a decimal point. Takes a leading plus, a typographic minus,
/// nan, inf, and their Windows spellings. T is float or double.
template <class T>
std::optional<T> parse_number(std::string_view text);

/// "true" or "yes" as 1, "false" or "no" as 0, in any case.
std::optional<float> parse_truth(std::string_view cell);

/// 65536 as "65,536".
std::string with_commas(std::uint64_t number);

/// "1 line", "2 lines".
std::string count_of(std::uint64_t number, std::string_view one, std::string_view many);

/// With digits enough to tell frames apart, even in seconds since 1970.
std::string time_digits(double seconds);

/// "12 s", or "32767 s (9.1 hours)" once that helps.
std::string describe_time(double seconds);

/// Rows of plain text, the first of them the header.
struct Table {
  std::vector<std::vector<std::string>> rows;

  std::string to_text() const {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
      widths.resize(std::max(widths.size(), row.size()));
      for (std::size_t i = 0; i < row.size(); ++i) {
        widths[i] = std::max(widths[i], printable(row[i]).size());
      }
    }
    std::string text;
    for (const auto& row : rows) {
      std::string line;
      for (std::size_t i = 0; i < row.size(); ++i) {
        line += fmt::format("{:<{}}", printable(row[i]), widths[i] + 2);
      }
      text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
  }

  void serialize(auto& archive) { archive(rows); }
};

}  // namespace respawn
