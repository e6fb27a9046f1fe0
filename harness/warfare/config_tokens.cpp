#include "harness/warfare/config_tokens.h"

#include <algorithm>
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

}  // namespace

std::vector<Token> config_tokens(std::string_view text, const std::string& file) {
  std::vector<Token> tokens;
  std::uint32_t line = 1;
  bool in_directive = false, after_space = false, starts_line = true;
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
    const bool starts_directive = piece == "#" && starts_line;
    if (blank == 0 || (piece == "\n" && std::exchange(in_directive, false)))
      tokens.push_back({std::string(starts_directive ? kDirective : piece), line, after_space});
    in_directive = in_directive || starts_directive;
    starts_line = piece == "\n" || (starts_line && blank > 0);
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

}  // namespace respawn::warfare
