#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "harness/io/text.h"
#include "harness/warfare/config_tokens.h"

namespace respawn::warfare {
namespace {

/// Precedence climbing. An unknown value is NaN, which only && and || can get round.
class Evaluator {
 public:
  explicit Evaluator(Tokens tokens) : rest_(tokens) {}

  double whole() {
    const double value = expression(1);
    return rest_.empty() && !broken_ ? value : double{NAN};
  }

 private:
  static int precedence(std::string_view sign) {
    int level = 0;
    for (const std::string_view signs : {"||", "&&", "== !=", "< <= > >=", "+ -", "* /"}) {
      ++level;
      if (std::ranges::count(split(signs, ' '), sign) > 0) return level;
    }
    return 0;
  }

  static double apply(std::string_view sign, double a, double b) {
    if (sign == "||" && std::abs(a) > 0) return 1;
    if (sign == "&&" && a == 0) return 0;
    if (std::isnan(a) || std::isnan(b)) return NAN;
    if (sign == "+" || sign == "-") return sign == "+" ? a + b : a - b;
    if (sign == "*") return a * b;
    if (sign == "/") return b != 0 ? a / b : double{NAN};
    if (sign == "||" || sign == "&&") return b != 0;
    if (sign == "!=") return a != b;
    return a == b ? sign.ends_with('=') : sign.starts_with(a < b ? '<' : '>');
  }

  std::string_view take() {
    broken_ = broken_ || rest_.empty();
    return broken_ ? "" : std::string_view(std::exchange(rest_, rest_.subspan(1))[0].text);
  }

  double expression(int least) {
    double value = operand();
    while (!broken_ && !rest_.empty() && precedence(rest_[0].text) >= least) {
      const std::string_view sign = take();
      value = apply(sign, value, expression(precedence(sign) + 1));
    }
    return value;
  }

  double operand() {
    broken_ = broken_ || ++depth_ > kMaxConfigDepth;
    const std::string word = lower_case(take());
    double value = parse_number<double>(word).value_or(NAN);
    if (word == "(") {
      value = expression(1);
      broken_ = take() != ")" || broken_;
    } else if (word == "-" || word == "+" || word == "!" || word == "__eval") {
      value =
          word == "!" ? apply("==", operand(), 0) : apply(word == "-" ? "-" : "+", 0, operand());
    } else if (word == "true" || word == "false") {
      value = word == "true";
    } else if (unsigned hex = 0; word.starts_with("0x")) {
      const auto [end, failure] = std::from_chars(&word[2], word.data() + word.size(), hex, 16);
      if (failure == std::errc() && *end == '\0') value = hex;
    }
    --depth_;
    return value;
  }

  Tokens rest_;
  std::size_t depth_ = 0;
  bool broken_ = false;
};

}  // namespace

double value_of(Tokens expression) { return Evaluator(expression).whole(); }

}  // namespace respawn::warfare
