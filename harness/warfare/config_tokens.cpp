#include "harness/warfare/config_tokens.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "harness/io/text.h"

namespace respawn::warfare {
namespace {

constexpr std::string_view kPunctuation = "{};=:,[]()+-*/%^<>!&|#\\\"";

std::size_t blank_length(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) <= ' ') return 1;
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with('\\')) {
    const std::size_t end = text.find_first_not_of(" \t", 1);
    return end != std::string_view::npos && text[end] == '\n' ? end + 1 : 0;
  }
  return text.starts_with("\u00A0") ? 2 : 0;
}

std::size_t word_length(std::string_view text) {
  for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||", "##"}) {
    if (text.starts_with(pair)) return 2;
  }
  std::size_t length = 0;
  for (; length < text.size() && blank_length(text.substr(length)) == 0; ++length) {
    const bool is_exponents_sign = length > 1 && (text[length] == '-' || text[length] == '+') &&
                                   (text[length - 1] | ' ') == 'e' && length < 30 &&
                                   parse_number<double>(text.substr(0, length - 1));
    if (kPunctuation.find(text[length]) != std::string_view::npos && !is_exponents_sign) break;
  }
  return std::max<std::size_t>(length, 1);
}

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

std::vector<Token> config_tokens(std::string_view text, const std::string& file) {
  std::vector<Token> tokens;
  std::uint32_t line = 1;
  bool in_directive = false, after_space = false;
  const auto up_to = [&](std::string_view end, const char* what) {
    const std::size_t at = text.find(end, end.size());
    if (at != std::string_view::npos) return at + end.size();
    throw InputError(file, line, fmt::format("this {} never closes", what));
  };
  while (!text.empty()) {
    const std::size_t blank = text.starts_with("/*") ? up_to("*/", "comment") : blank_length(text);
    const std::string_view piece = text.substr(0, blank > 0             ? blank
                                                  : text.front() == '"' ? up_to("\"", "string")
                                                                        : word_length(text));
    if (blank == 0 || (piece == "\n" && std::exchange(in_directive, false)))
      tokens.push_back({std::string(piece), line, after_space});
    in_directive = in_directive || piece == "#";
    after_space = blank > 0;
    line += static_cast<std::uint32_t>(std::ranges::count(piece, '\n'));
    text.remove_prefix(piece.size());
  }
  return tokens;
}

std::string text_of(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens)
    text.append(token.after_space && !text.empty() ? " " : "").append(token.text);
  return text;
}

double value_of(Tokens expression) { return Evaluator(expression).whole(); }

}  // namespace respawn::warfare
