#include "harness/io/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace respawn::harness {
namespace {

constexpr std::size_t kSniffedLines = 200;
constexpr std::size_t kMostLinesARow = 100;

std::string_view trimmed(std::string_view field) {
  const auto plain = [](char letter) { return letter > ' ' && letter < '\x7F'; };
  return field.empty() || (plain(field.front()) && plain(field.back())) ? field : trim(field);
}

/// Moves a quoted field from the start of `line` to the end of `unquoted`, if its quote closes.
bool take_quoted(std::string_view& line, std::string& unquoted) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (line[i] == '"' && line.substr(++i, 1) != "\"") {
      line.remove_prefix(i);
      return true;
    }
    unquoted.push_back(line[i]);
  }
  return false;
}

/// False if a quote is left open. Quoted fields point into `unquoted`.
bool split_row(std::string_view line, char separator, std::string& unquoted, CsvReader::Row& row) {
  row.clear();
  unquoted.clear();
  unquoted.reserve(line.size());  // so that the views stay valid
  for (bool more = true; more;) {
    while (line.starts_with(' ')) line.remove_prefix(1);
    const bool quoted = line.starts_with('"') && (row.empty() || !is_comment(row.front()));
    const std::size_t start = unquoted.size();
    if (quoted && !take_quoted(line, unquoted)) return false;
    std::size_t length = 0;  // fields are short: a loop beats a call to memchr
    while (length < line.size() && line[length] != separator) ++length;
    std::string_view field = line.substr(0, length);
    if (quoted) field = std::string_view(unquoted.append(field)).substr(start);
    row.push_back(trimmed(field));
    more = length < line.size();
    line.remove_prefix(more ? length + 1 : length);
  }
  while (!row.empty() && row.back().empty()) row.pop_back();
  return true;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether `mark` could be separating thousands, as in 12,345 or 1,234,567.8.
bool groups_thousands(std::string_view field, char mark) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  const auto groups = split(field.substr(0, field.find(mark == '.' ? ',' : '.')), mark);
  const auto all_digits = [](std::string_view group) {
    return !group.empty() && group.size() <= 3 && std::ranges::all_of(group, is_digit);
  };
  return groups.size() > 1 && !groups[0].starts_with('0') &&
         std::ranges::all_of(groups, all_digits) &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](auto group) { return group.size() == 3; });
}

/// `field` with `mark` as its decimal mark, rewritten with a point and no thousands separators.
std::string rewritten(std::string_view field, char mark) {
  std::string text(field);
  const char other = mark == '.' ? ',' : '.';
  if (groups_thousands(field, other)) std::erase(text, other);
  for (const std::string_view gap : {" ", "'", "\xC2\xA0", "\xE2\x80\xAF"}) {
    std::string marked = text;
    for (std::size_t at = marked.find(gap); at != std::string::npos; at = marked.find(gap, at)) {
      marked.replace(at, gap.size(), 1, other);
    }
    if (groups_thousands(marked, other)) std::erase(text = marked, other);
  }
  std::ranges::replace(text, mark, '.');
  return text;
}

bool proves_decimal_mark(std::string_view field, char mark) {
  return field.find(mark) != std::string_view::npos && field.find('#') == std::string_view::npos &&
         !groups_thousands(field, mark) && parse_number<double>(rewritten(field, mark));
}

}  // namespace

CsvReader::CsvReader(LineReader& lines) : lines_(lines) {
  detect_separator();
  detect_decimal_mark();
}

// The right separator splits many lines into the same number of fields, all of them whole numbers
// or names. A wrong one, such as the comma of "1,5;2,5", leaves another separator inside a field.
void CsvReader::detect_separator() {
  std::string first = lower_case(lines_.peek(0).value_or(""));
  std::erase(first, '"');
  if (first.starts_with("sep=") && first.size() >= 5) {
    separator_ = first[4];
    lines_.next();
    return;
  }
  std::size_t best = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    std::map<std::size_t, std::size_t> lines_by_width;
    for (std::size_t ahead = 0; ahead < kSniffedLines; ++ahead) {
      const std::optional<std::string_view> line = lines_.peek(ahead);
      if (!line) break;
      if (!split_row(*line, separator, unquoted_, row_) || row_.size() < 2) continue;
      const auto is_number = [](std::string_view field) {
        return parse_number<double>(field) || parse_number<double>(rewritten(field, ','));
      };
      const auto numbers = static_cast<std::size_t>(std::ranges::count_if(row_, is_number));
      lines_by_width[row_.size()] += 1 + 4 * numbers;
    }
    for (const auto& [width, score] : lines_by_width) {
      if (score <= best) continue;
      best = score;
      separator_ = separator;
    }
  }
}

void CsvReader::detect_decimal_mark() {
  std::size_t points = 0;
  std::size_t commas = 0;
  for (const Sample& row : sample(kSniffedLines)) {
    if (is_comment(row.fields.front())) continue;
    for (const std::string& field : row.fields) {
      points += proves_decimal_mark(field, '.') ? 1U : 0U;
      commas += proves_decimal_mark(field, ',') ? 1U : 0U;
    }
  }
  decimal_commas_ = commas > points;
  decimal_points_ = points > 0 && commas == 0;
}

std::string CsvReader::with_decimal_point(std::string_view field) const {
  if (decimal_commas_ || proves_decimal_mark(field, ',')) return rewritten(field, ',');
  if (!decimal_points_ && groups_thousands(field, ',') && !proves_decimal_mark(field, '.') &&
      std::ranges::count(field, ',') == 1) {
    throw lines_.error(fmt::format(
        "the comma in {} may be a decimal mark or separate thousands, and no other number tells; "
        "save the file with decimal points",
        in_quotes(field)));
  }
  return rewritten(field, '.');
}

std::vector<CsvReader::Sample> CsvReader::sample(std::size_t count) {
  constexpr std::size_t kMostFields = 1'000'000;
  std::vector<Sample> rows;
  std::size_t fields = 0;
  for (std::size_t ahead = 0; rows.size() < count && ahead < 100 * count; ++ahead) {
    const std::optional<std::string_view> line = lines_.peek(ahead);
    if (!line || fields > kMostFields) break;
    const std::size_t first = ahead;
    joined_ = *line;
    // A quote that never closes is reported when its row is read.
    while (!split_row(joined_, separator_, unquoted_, row_) && ahead < first + kMostLinesARow &&
           joined_.size() <= LineReader::kMaxLine) {
      joined_.append(" ").append(lines_.peek(++ahead).value_or(""));
    }
    if (row_.empty()) continue;
    rows.push_back({lines_.line_number() + first + 1, {row_.begin(), row_.end()}});
    fields += row_.size();
  }
  return rows;
}

const CsvReader::Row* CsvReader::split(std::string_view line) {
  if (!split_row(line, separator_, unquoted_, row_)) {
    const std::size_t opened = lines_.line_number();
    joined_ = line;
    do {
      const std::optional<std::string_view> more = lines_.next();
      if (!more || lines_.line_number() > opened + kMostLinesARow ||
          joined_.size() > LineReader::kMaxLine) {
        throw InputError(lines_.name(), opened, "a quote opens here and never closes");
      }
      joined_.append(" ").append(*more);
    } while (!split_row(joined_, separator_, unquoted_, row_));
  }
  const bool end_of_file_mark = row_.size() == 1 && row_.front() == "\x1A";
  return row_.empty() || end_of_file_mark ? nullptr : &row_;
}

const CsvReader::Row* CsvReader::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (const Row* row = split(*line)) return row;
  }
  return nullptr;
}

}  // namespace respawn::harness
