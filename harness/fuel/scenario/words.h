#pragma once
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "harness/fuel/model/geometry.h"
#include "harness/io/line_reader.h"
#include "harness/io/text.h"
#include "harness/io/units.h"

namespace respawn::fuel {

/// A `#` starts a comment, except inside a Windows spelling such as 1.#INF.
inline std::string_view without_comment(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool hash = line[i] == '#' && !line.substr(0, i).ends_with("1.");
    if (hash || (line[i] == '/' && line.substr(i, 2) == "//")) return line.substr(0, i);
  }
  return line;
}

/// Adds "30s" as two words.
inline void add_word(std::string_view word, std::vector<std::string>& words) {
  const std::size_t digit = word.find_last_of("0123456789");
  if (digit != std::string_view::npos && digit + 1 < word.size() && !parse_number<double>(word) &&
      parse_number<double>(word.substr(0, digit + 1))) {
    words.emplace_back(word.substr(0, digit + 1));
    word.remove_prefix(digit + 1);
  }
  if (!word.empty()) words.emplace_back(word);
}

/// The words of one line of a scenario, in lower case, without its comment.
inline std::vector<std::string> words_of(std::string_view line) {
  std::string text = lower_case(without_comment(line));
  for (const std::string_view blank : {"\t", "\xC2\xA0", "\x1A", ", "}) {
    if (text.find(blank) != std::string::npos) text = replaced(text, blank, " ");
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ' ')) add_word(word, words);
  return words;
}

/// Takes words from the line that a reader has just given. Errors name that line.
class Words {
 public:
  Words(std::string_view line, const LineReader& source)
      : words_(words_of(line)), source_(source) {}

  bool done() const { return next_ == words_.size(); }

  bool at_number() const {
    return parse_number<double>(peek()) || peek().find_first_of("0123456789") <= 1;
  }

  std::string_view peek() const { return done() ? std::string_view() : words_[next_]; }

  std::string_view take() { return words_.at(next_++); }

  bool accept(std::string_view word) {
    const bool found = !done() && peek() == word;
    if (found) ++next_;
    return found;
  }

  void expect_done() const {
    if (!done()) throw error(fmt::format("{} is one word too many", in_quotes(peek())));
  }

  /// Each throws an InputError that says what `what` needs. T is float or double.
  template <class T>
  T number(std::string_view what) {
    if (done()) throw error(fmt::format("{} needs a number, but the line ends", what));
    const std::string_view word = take();
    if (const std::optional<T> value = parse_number<T>(word)) return *value;
    const bool comma = word.find(',') != std::string_view::npos;
    throw error(
        fmt::format("{} needs a number, not {}{}", what, in_quotes(word),
                    comma ? "; write a decimal point, and put spaces between numbers" : ""));
  }

  vec3 vector(std::string_view what) {
    vec3 v;
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<float> value = parse_number<float>(peek());
      next_ += value ? 1U : 0U;
      v[axis] = value ? *value : number<float>(fmt::format("the {} of {}", "xyz"[axis], what));
    }
    return v;
  }

  std::uint32_t whole_number(std::string_view what, std::uint32_t least, std::uint32_t most) {
    const auto value = number<double>(what);
    if (!(value >= least && value <= most) || value != std::floor(value)) {
      throw error(fmt::format("{} needs a whole number from {} to the limit of {}, not {}", what,
                              least, with_commas(most), value));
    }
    return static_cast<std::uint32_t>(value);
  }

  /// The factor of the unit that comes next, if it is one of `names`, or else 1.
  double unit(Quantity quantity, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (accept(name)) return unit_factor(quantity, name).value();
    }
    return 1;
  }

  InputError error(const std::string& cause) const { return source_.error(cause); }

 private:
  std::vector<std::string> words_;
  std::size_t next_ = 0;
  const LineReader& source_;
};

}  // namespace respawn::fuel
