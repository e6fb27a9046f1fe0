#pragma once
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "harness/io/line_reader.h"
#include "harness/model/geometry.h"

namespace respawn::harness {

/// The words of one line of a scenario, in lower case, without its comment.
std::vector<std::string> words_of(std::string_view line);

/// Takes words from the line that a reader has just given. Errors name that line.
class Words {
 public:
  struct Unit {
    std::string_view name;
    double factor;
  };

  Words(std::string_view line, const LineReader& source)
      : words_(words_of(line)), source_(source) {}

  [[nodiscard]] bool done() const { return next_ == words_.size(); }
  [[nodiscard]] bool at_number() const;
  [[nodiscard]] std::string_view peek() const;

  std::string_view take() { return words_.at(next_++); }
  bool accept(std::string_view word);
  void expect_done() const;

  /// Each throws an InputError that says what `what` needs. T is float or double.
  template <class T>
  T number(std::string_view what);
  vec3 vector(std::string_view what);
  std::uint32_t whole_number(std::string_view what, std::uint32_t least, std::uint32_t most);

  /// The factor of the unit that comes next, or 1 if none does.
  double unit(std::initializer_list<Unit> units);

  [[nodiscard]] InputError error(const std::string& cause) const { return source_.error(cause); }

 private:
  std::vector<std::string> words_;
  std::size_t next_ = 0;
  const LineReader& source_;
};

}  // namespace respawn::harness
