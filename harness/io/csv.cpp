#include "harness/io/csv.h"

#include <csv.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace respawn {
namespace {

constexpr std::size_t kMaxLinesARow = 100;

/// False if a quote is left open.
bool split_row(std::string_view line, char separator, CsvReader::Row& row) {
  std::pair<CsvReader::Row&, char> sink(row, separator);
  const auto add_field = [](void* text, std::size_t size, void* to) {
    auto& [fields, between] = *static_cast<decltype(sink)*>(to);
    // Several spaces are one separator.
    if (text != nullptr || between != ' ')
      fields.emplace_back(std::string_view(static_cast<char*>(text), size));
  };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_space_func(&parser, [](unsigned char letter) { return int{letter == ' '}; });
  // In a comment a quote is plain text, so the parser gets one that no line holds.
  if (is_comment(trim(line.substr(0, line.find(separator))))) csv_set_quote(&parser, '\n');
  row.clear();
  bool closed = true;
  while (!line.empty()) {
    const std::size_t taken =
        csv_parse(&parser, line.data(), line.size(), add_field, nullptr, &sink);
    closed = csv_fini(&parser, add_field, nullptr, &sink) == 0;
    if (taken == line.size() || row.empty()) break;
    // It stopped at a stray quote, as in 19" rims. The rest of that field is plain text.
    line.remove_prefix(line.find_last_not_of(' ', taken - 1) + 1);
    const std::size_t end = std::min(line.find(separator), line.size());
    row.back() += line.substr(0, end);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  csv_free(&parser);
  for (std::string& field : row) field = std::string(trim(field));
  while (!row.empty() && row.back().empty()) row.pop_back();
  return closed;
}

/// The same, going on into the lines that `more` gives while a quote is open.
bool split_lines(std::string text, char separator, CsvReader::Row& row, const auto& more) {
  for (std::size_t lines = 0; !split_row(text, separator, row); ++lines) {
    const std::optional<std::string_view> line = more();
    if (!line || lines == kMaxLinesARow || text.size() > LineReader::kMaxLine) return false;
    text.append(" ").append(*line);
  }
  return true;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether `mark` could be separating thousands, as in 12,345 or 1,234,567.8.
bool groups_thousands(std::string_view field, char mark) {
  if (field.find(mark) == std::string_view::npos) return false;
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
    if (text.find(gap) == std::string::npos) continue;
    const std::string marked = replaced(text, gap, {&other, 1});
    if (groups_thousands(marked, other)) text = replaced(marked, {&other, 1}, "");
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
  // The end of the sample, since titles may fill its start.
  constexpr std::size_t kSniffedLines = 200;
  std::deque<std::string_view> sniffed;
  std::optional<std::string_view> last_comment;
  for (std::size_t ahead = 0, rows = 0; rows < kSampledRows && ahead < 100 * kSampledRows;
       ++ahead) {
    const std::optional<std::string_view> line = lines_.peek(ahead);
    if (!line) break;
    if (line->empty()) continue;
    ++rows;
    if (is_comment(trim(*line))) {
      last_comment = line;
    } else {
      sniffed.push_back(*line);
    }
    if (sniffed.size() > kSniffedLines) sniffed.pop_front();
  }
  if (last_comment) sniffed.push_back(*last_comment);  // it may be the header
  std::size_t best = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    std::map<std::size_t, std::size_t> lines_by_width;
    for (const std::string_view line : sniffed) {
      if (line.find(separator) == std::string_view::npos) continue;
      if (!split_row(line, separator, row_) || row_.size() < 2) continue;
      const auto is_number = [](std::string_view field) {
        return parse_number<double>(field) ||
               (!field.ends_with(',') && std::ranges::any_of(field, is_digit) &&
                parse_number<double>(rewritten(field, ',')));
      };
      const auto numbers = static_cast<std::size_t>(std::ranges::count_if(row_, is_number));
      std::size_t& score = lines_by_width[row_.size()];
      // However many titles there are, they weigh less than one row of data.
      constexpr std::size_t kMaxScoreOfTitles = 8;
      const std::size_t raised = score + 1 + 4 * numbers;
      score = numbers >= 2 ? raised : std::max(score, std::min(raised, kMaxScoreOfTitles));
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
  for (const Sample& row : sample(kSampledRows)) {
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
  const auto may_group = [&](char mark) {
    return groups_thousands(field, mark) && std::ranges::count(field, mark) == 1;
  };
  const bool comma_is_unclear =
      !decimal_points_ && may_group(',') && !proves_decimal_mark(field, '.');
  if (comma_is_unclear || (!points_are_decimal() && may_group('.'))) {
    throw lines_.error(fmt::format(
        "the {} in {} may be a decimal mark or separate thousands, and no other number tells; "
        "save the file with decimal points, and with commas between the fields",
        comma_is_unclear ? "comma" : "point", in_quotes(field)));
  }
  return rewritten(field, '.');
}

double CsvReader::guess_number(std::string_view field) const {
  return parse_number<double>(rewritten(field, decimal_commas_ ? ',' : '.')).value_or(NAN);
}

CsvReader::Row CsvReader::fields_of(std::string_view line) const {
  Row row;
  split_row(line, separator_, row);
  return row;
}

std::vector<CsvReader::Sample> CsvReader::sample(std::size_t count) {
  constexpr std::size_t kMaxFields = 1'000'000;
  std::vector<Sample> rows;
  std::size_t fields = 0;
  for (std::size_t ahead = 0; rows.size() < count && ahead < 100 * count; ++ahead) {
    const std::optional<std::string_view> line = lines_.peek(ahead);
    if (!line || fields > kMaxFields) break;
    const std::size_t number = lines_.line_number() + ahead + 1;
    // A quote that never closes is reported when its row is read.
    split_lines(std::string(*line), separator_, row_, [&] { return lines_.peek(++ahead); });
    if (!row_.empty()) rows.push_back({number, row_});
    fields += row_.size();
  }
  return rows;
}

const CsvReader::Row* CsvReader::split(std::string_view line) {
  const std::size_t opened = lines_.line_number();
  if (!split_lines(std::string(line), separator_, row_, [&] { return lines_.next(); })) {
    throw InputError(lines_.name(), opened, "a quote opens here and never closes");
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

}  // namespace respawn
