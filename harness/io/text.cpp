#include "harness/io/text.h"

#include <fast_float/fast_float.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace respawn {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kTypographicMinus = "\xE2\x88\x92";

bool is_visible(char letter) { return letter > ' ' && letter <= '~'; }

/// Levenshtein's, with one row of its table at a time.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replacing = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replacing, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

template <class T>
std::optional<T> parse_plain(std::string_view text) {
  T value{};
  const char* start = text.data();
  const char* end = start + text.size();
  const auto result = fast_float::from_chars(start, end, value);
  if (result.ptr != end || result.ec == std::errc::invalid_argument) return std::nullopt;
  return value;
}

template <class T>
std::optional<T> parse_unsigned(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) return std::nullopt;
  if (!text.starts_with('1') && !text.starts_with('\xE2')) return parse_plain<T>(text);
  std::string word = lower_case(text);
  if (word.starts_with("1.#")) word.erase(word.find_last_not_of('0') + 1);
  if (word == "1.#inf" || word == "∞") return std::numeric_limits<T>::infinity();
  if (word == "1.#ind" || word == "1.#qnan" || word == "1.#snan") {
    return std::numeric_limits<T>::quiet_NaN();
  }
  return parse_plain<T>(text);
}

}  // namespace

std::string environment(const char* variable, const char* otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

std::string_view trim(std::string_view text) {
  if (!text.empty() && is_visible(text.front()) && is_visible(text.back())) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
    if (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string edited;
  std::size_t from = 0;
  for (std::size_t at = 0; (at = text.find(old, from)) != std::string::npos;
       from = at + old.size()) {
    edited.append(text, from, at - from).append(with);
  }
  return edited.append(text, from);
}

std::string printable(std::string_view text) {
  const auto is_ascii = [](char letter) { return letter == ' ' || is_visible(letter); };
  if (std::ranges::all_of(text, is_ascii)) return std::string(text);
  std::string safe;
  while (!text.empty()) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    unsigned code = 0;
    const bool plain =
        rapidjson::UTF8<>::Decode(bytes, &code) && code >= ' ' && (code < 0x7F || code >= 0xA0);
    safe += plain ? std::string(text.substr(0, bytes.Tell()))
                  : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(plain ? bytes.Tell() : 1);
  }
  return safe;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t kMaxListed = 24;
  if (known.empty()) return "there are none";
  const std::string lower = lower_case(word.substr(0, 100));
  const std::size_t close = std::min<std::size_t>(2, lower.size() / 2);
  const auto distance_to = [&](std::string_view name) {
    return edit_distance(lower, lower_case(name.substr(0, 100)));
  };
  const std::string_view nearest = std::ranges::min(known, {}, distance_to);
  if (distance_to(nearest) <= close) return fmt::format("did you mean {}?", in_quotes(nearest));
  if (known.size() > kMaxListed) return fmt::format("the closest is {}", in_quotes(nearest));
  return printable("expected one of: " + joined(known));
}

std::string unknown(std::string_view what, std::string_view word,
                    std::span<const std::string_view> known) {
  return fmt::format("unknown {} {}; {}", what, in_quotes(word), suggestion(word, known));
}

std::string over_limit(std::uint64_t limit, std::string_view things) {
  return fmt::format("over the limit of {} {}", with_commas(limit), things);
}

template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (const std::optional<T> plain = parse_plain<T>(text)) return plain;
  for (const std::string_view minus : {std::string_view("-"), kTypographicMinus}) {
    if (!text.starts_with(minus)) continue;
    const std::optional<T> magnitude = parse_unsigned<T>(text.substr(minus.size()));
    return magnitude ? std::optional<T>(-*magnitude) : std::nullopt;
  }
  return parse_unsigned<T>(text.substr(text.starts_with('+') ? 1 : 0));
}

template std::optional<float> parse_number(std::string_view);
template std::optional<double> parse_number(std::string_view);

std::optional<float> parse_truth(std::string_view cell) {
  const std::string word = lower_case(cell);
  if (word == "true" || word == "yes") return 1;
  if (word == "false" || word == "no") return 0;
  return std::nullopt;
}

std::string with_commas(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string count_of(std::uint64_t number, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", with_commas(number), number == 1 ? one : many);
}

std::string time_digits(double seconds) {
  return fmt::format("{:.{}g}", seconds, std::abs(seconds) < 1e7 ? 10 : 13);
}

std::string describe_time(double seconds) {
  if (seconds < 3600) return time_digits(seconds) + " s";
  return fmt::format("{} s ({:.1f} hours)", time_digits(seconds), seconds / 3600);
}

}  // namespace respawn
