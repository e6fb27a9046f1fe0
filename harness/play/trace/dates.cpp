#include "harness/play/trace/dates.h"

// The library's %S uses an uninitialised variable where there are no seconds, so they are read
// apart.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <cmath>

#include "harness/io/text.h"

namespace respawn::fuel {
namespace {

constexpr double kSecondsADay = 86400;

/// Cuts the seconds out of 12:00:07.5, or of a stopwatch's 00:07.5. NaN if there are none.
double take_seconds(std::string& text) {
  if (std::ranges::count(text, ':') == 1 && text.find('.', text.find(':')) != std::string::npos)
    text.insert(0, "0:");
  const std::size_t start = text.find(':', text.find(':') + 1);
  if (start == std::string::npos) return NAN;
  const std::size_t end = std::min(text.find_first_not_of("0123456789.", start + 1), text.size());
  const double seconds =
      parse_number<double>(text.substr(start + 1, end - start - 1)).value_or(NAN);
  // In 12:00+01:00 the second colon is the zone's.
  const bool is_zone = start - text.find(':') > 3;
  text.erase(start, end - start);
  return seconds < 61 && !is_zone ? seconds : double{NAN};
}

/// The library's %z overflows on a sign with no digits after it.
bool has_valid_zone(std::string text) {
  const std::size_t sign = text.find_first_of("+-", text.find(':'));
  if (sign == std::string::npos) return false;
  text.erase(0, sign + 1);
  std::ranges::replace_if(text, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
  return text == "00" || text == "0000" || text == "00:00";
}

}  // namespace

std::optional<DateColumn::Instant> DateColumn::read(std::string text, const std::string& format) {
  const double seconds = take_seconds(text);
  if (std::isnan(seconds) || (format.ends_with('z') && !has_valid_zone(text))) return std::nullopt;
  std::istringstream in(text);
  date::fields<std::chrono::seconds> fields;
  fields.has_tod = true;
  std::chrono::minutes offset{0};
  date::from_stream(in, format.c_str(), fields, static_cast<std::string*>(nullptr), &offset);
  const bool has_date = format.find("%d") != std::string::npos;
  if (in.fail() || in.peek() != EOF || (has_date && !fields.ymd.ok())) return std::nullopt;
  const int day = has_date ? date::sys_days(fields.ymd).time_since_epoch().count() : 0;
  return Instant{static_cast<double>(day),
                 static_cast<double>((fields.tod.to_duration() - offset).count()) * 1e9 +
                     std::round(seconds * 1e9)};
}

void DateColumn::find_spellings(const std::string& text) {
  for (const std::string day :
       {"", "0 days ", "%Y-%m-%d ", "%Y-%m-%dT", "%Y-%m-%d_", "%Y/%m/%d ", "%Y.%m.%d ", "%Y.%m.%d-",
        "%d.%m.%Y ", "%d/%m/%Y ", "%m/%d/%Y ", "%d-%m-%Y ", "%m-%d-%Y ", "%d %b %Y ", "%d-%b-%Y ",
        "%b %d %Y ", "%a %b %d %Y "}) {
    for (const char* clock : {"%R", "%RZ", "%R UTC", "%R GMT", "%R %z", "%R %Ez", "%I:%M %p"}) {
      if (const auto first = read(text, day + clock)) spellings_.push_back({day + clock, *first});
    }
  }
}

double DateColumn::seconds(std::string_view cell, const LineReader& lines) {
  std::string text = replaced(cell, ", ", " ");
  std::ranges::replace(text, ',', '.');
  if (spellings_.empty()) find_spellings(text);
  std::optional<double> best_step;
  double best = 0;
  std::vector<Spelling> fitting;
  for (Spelling& spelling : spellings_) {
    const std::optional<Instant> now = read(text, spelling.format);
    if (!now) continue;
    double since = (now->day - spelling.first.day + days_passed_) * kSecondsADay +
                   (now->nanosecond - spelling.first.nanosecond) / 1e9;
    const bool is_time_of_day =
        spelling.format.starts_with("%R") || spelling.format.starts_with("%I");
    // A time of day that goes back by nearly a day has passed midnight.
    if (is_time_of_day && since < spelling.latest - 0.95 * kSecondsADay) {
      ++days_passed_;
      since += kSecondsADay;
    }
    const double step = std::abs(since - spelling.latest);
    spelling.latest = since;
    // Day and month may be either way round, but only one way runs on through midnight.
    if (best_step && step != *best_step && std::min(step, *best_step) >= kSecondsADay)
      throw lines.error(in_quotes(cell) +
                        " may have the day or the month first; write it as 2024-02-01");
    if (best_step && step > *best_step) continue;
    if (best_step != step) fitting.clear();
    best_step = step;
    best = since;
    fitting.push_back(std::move(spelling));
  }
  spellings_ = std::move(fitting);
  if (best_step) return best;
  throw lines.error(fmt::format(
      "the time {} cannot be read; write every row's alike and with its seconds, as in 2024-02-01 "
      "13:45:07.25 or 13:45:07.25, or name another column with --columns t=NAME",
      in_quotes(cell)));
}

}  // namespace respawn::fuel
