#include "harness/scenario/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/io/text.h"

namespace respawn::harness {
namespace {

/// A `#` starts a comment, except inside a Windows spelling such as 1.#INF.
std::string_view without_comment(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool hash = line[i] == '#' && !line.substr(0, i).ends_with("1.");
    if (hash || line.substr(i, 2) == "//") return line.substr(0, i);
  }
  return line;
}

/// Adds "30s" as two words.
void add_word(std::string_view word, std::vector<std::string>& words) {
  const std::size_t digit = word.find_last_of("0123456789");
  if (digit != std::string_view::npos && !parse_number<double>(word) &&
      parse_number<double>(word.substr(0, digit + 1))) {
    words.emplace_back(word.substr(0, digit + 1));
    word.remove_prefix(digit + 1);
  }
  if (!word.empty()) words.emplace_back(word);
}

}  // namespace

std::vector<std::string> words_of(std::string_view line) {
  std::string text = lower_case(without_comment(line));
  for (const std::string_view blank : {"\t", "\xC2\xA0", "\x1A", ", "}) {
    for (std::size_t at = text.find(blank); at != std::string::npos; at = text.find(blank, at)) {
      std::fill_n(text.begin() + static_cast<std::ptrdiff_t>(at), blank.size(), ' ');
    }
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ' ')) add_word(word, words);
  return words;
}

std::string_view Words::peek() const { return done() ? std::string_view() : words_[next_]; }

bool Words::at_number() const {
  return parse_number<double>(peek()) || peek().find_first_of("0123456789") <= 1;
}

bool Words::accept(std::string_view word) {
  const bool found = !done() && peek() == word;
  if (found) ++next_;
  return found;
}

void Words::expect_done() const {
  if (!done()) throw error(fmt::format("{} is one word too many", in_quotes(peek())));
}

template <class T>
T Words::number(std::string_view what) {
  if (done()) throw error(fmt::format("{} needs a number, but the line ends", what));
  const std::string_view word = take();
  if (const std::optional<T> value = parse_number<T>(word)) return *value;
  const bool comma = word.find(',') != std::string_view::npos;
  throw error(fmt::format("{} needs a number, not {}{}", what, in_quotes(word),
                          comma ? "; write a decimal point, and put spaces between numbers" : ""));
}

template float Words::number(std::string_view);
template double Words::number(std::string_view);

vec3 Words::vector(std::string_view what) {
  vec3 v;
  for (int axis = 0; axis < 3; ++axis) {
    v[axis] = number<float>(fmt::format("the {} of {}", "xyz"[axis], what));
  }
  return v;
}

std::uint32_t Words::whole_number(std::string_view what, std::uint32_t least, std::uint32_t most) {
  const auto value = number<double>(what);
  if (!(value >= least && value <= most) || value != std::floor(value)) {
    throw error(fmt::format("{} needs a whole number from {} to the limit of {}, not {}", what,
                            least, with_commas(most), value));
  }
  return static_cast<std::uint32_t>(value);
}

double Words::unit(std::initializer_list<Unit> units) {
  for (const Unit& unit : units) {
    if (accept(unit.name)) return unit.factor;
  }
  return 1;
}

}  // namespace respawn::harness
