// An Arma config file: nested classes of `name = value;`, comments and a C-like preprocessor.
#include <algorithm>
#include <map>
#include <vector>

#include "harness/io/text.h"
#include "harness/warfare/parameters.h"

namespace respawn::warfare {

namespace {

constexpr std::size_t kMaxMiB = 4;
constexpr std::size_t kMaxDepth = 64;
constexpr std::string_view kPunctuation = "{};=:,[]";

struct Token {
  std::string text;  // in lower case; a string keeps its quotes
  std::size_t line;
};

bool starts_comment(std::string_view text) {
  return text.size() > 1 && text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

bool starts_with_no_break_space(std::string_view text) {
  return text.size() > 1 && text[0] == '\xC2' && text[1] == '\xA0';
}

class Lexer {
 public:
  Lexer(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  std::vector<Token> tokens() {
    std::vector<Token> found;
    while (!rest_.empty()) {
      const std::size_t line = line_;
      const std::string_view piece = take(length_of_next());
      if (piece.starts_with('#')) {
        directive(piece, line);
      } else if (!is_blank(piece) && std::ranges::count(branches_, false) == 0) {
        std::string word = lower_case(piece);
        if (const auto macro = macros_.find(word); macro != macros_.end()) word = macro->second;
        found.push_back({std::move(word), line});
      }
    }
    if (!branches_.empty())
      throw InputError(file_, line_ - 1, "an #ifdef or #ifndef has no #endif");
    return found;
  }

 private:
  static bool is_blank(std::string_view piece) {
    return static_cast<unsigned char>(piece.front()) <= ' ' || starts_comment(piece) ||
           trim(piece).empty();
  }

  std::size_t up_to(std::string_view end, std::size_t from, const char* what) const {
    const std::size_t at = rest_.find(end, from);
    if (at == std::string_view::npos)
      throw InputError(file_, line_, fmt::format("this {} never closes", what));
    return at + end.size();
  }

  std::size_t length_of_next() const {
    if (starts_comment(rest_))
      return rest_[1] == '*' ? up_to("*/", 2, "comment") : rest_.find('\n');
    if (rest_.starts_with('"')) return up_to("\"", 1, "string");
    if (starts_with_no_break_space(rest_)) return 2;
    std::size_t length = 1;
    const bool is_directive = rest_.starts_with('#');
    const auto ends_word = [&](std::size_t at) {
      const std::string_view next = rest_.substr(at);
      if (starts_comment(next)) return true;
      if (is_directive) return next.front() == '\n' && rest_[at - 1] != '\\';
      return static_cast<unsigned char>(next.front()) <= ' ' || next.front() == '"' ||
             starts_with_no_break_space(next) ||
             kPunctuation.find(next.front()) != std::string_view::npos;
    };
    if (!is_directive && ends_word(0)) return 1;
    while (length < rest_.size() && !ends_word(length)) ++length;
    return length;
  }

  std::string_view take(std::size_t length) {
    const std::string_view piece = rest_.substr(0, length);
    rest_.remove_prefix(piece.size());
    line_ += static_cast<std::size_t>(std::ranges::count(piece, '\n'));
    return piece;
  }

  void directive(std::string_view text, std::size_t line) {
    std::string spaced = lower_case(text.substr(1));
    std::ranges::replace(spaced, '\t', ' ');
    std::vector<std::string_view> words = split(spaced, ' ');
    std::erase(words, "");
    words.resize(3);
    if (words[0] == "ifdef" || words[0] == "ifndef" || words[0] == "if") {
      if (branches_.size() == kMaxDepth)
        throw InputError(file_, line, over_limit(kMaxDepth, "nested #if"));
      const auto macro = macros_.find(words[1]);
      const bool defined = macro != macros_.end();
      const std::string_view value = defined ? std::string_view(macro->second) : words[1];
      branches_.push_back(words[0] == "if" ? parse_number<double>(value).value_or(0) != 0
                                           : defined == (words[0] == "ifdef"));
    } else if (words[0] == "else" || words[0] == "endif") {
      if (branches_.empty())
        throw InputError(file_, line, fmt::format("this #{} has no #if", words[0]));
      branches_.back() = !branches_.back();
      if (words[0] == "endif") branches_.pop_back();
    } else if (words[0] == "define" && std::ranges::count(branches_, false) == 0) {
      macros_[std::string(words[1])] = words[2].substr(0, 100);
    }
  }

  std::string_view rest_;
  const std::string& file_;
  std::size_t line_ = 1;
  std::vector<bool> branches_;  // whether each open #if is taken
  std::map<std::string, std::string, std::less<>> macros_;
};

class Parser {
 public:
  Parser(std::vector<Token> tokens, const std::string& file)
      : tokens_(std::move(tokens)), file_(file) {}

  ParameterFile parse() {
    for (const ParameterInfo& info : kParameters) result_.values.*info.member = info.fallback;
    bool any_class = false;
    std::optional<Token> declared;  // a class whose brace is still to come
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const std::string& text = tokens_[i].text;
      if (text == "class" && i + 1 < tokens_.size()) {
        declared = tokens_[i + 1];
        any_class = true;
      } else if (text == "{") {
        if (open_.size() == kMaxDepth)
          throw error(tokens_[i], over_limit(kMaxDepth, "levels of nesting"));
        open_.push_back(declared.value_or(tokens_[i]));
      } else if (text == "}") {
        close(tokens_[i]);
      } else if (text == "default" && peek(i + 1) == "=") {
        read_default(i);
      }
      if (text == "{" || text == ";") declared.reset();
    }
    if (!open_.empty()) throw error(open_.back(), "the brace opened here never closes");
    if (!any_class) throw InputError(file_, "no 'class' in it: this is not a Parameters.hpp");
    return result_;
  }

 private:
  std::string_view peek(std::size_t i) const {
    return i < tokens_.size() ? std::string_view(tokens_[i].text) : "";
  }

  InputError error(const Token& at, const std::string& cause) const {
    return {file_, at.line, cause};
  }

  std::optional<std::size_t> open_parameter() const {
    for (std::size_t i = 0; i < kParameters.size() && !open_.empty(); ++i) {
      const std::string_view name = kParameters[i].mission_name;
      if (name.size() == open_.back().text.size() && lower_case(name) == open_.back().text)
        return i;
    }
    return std::nullopt;
  }

  void close(const Token& brace) {
    if (open_.empty()) throw error(brace, "this brace closes nothing");
    if (const auto index = open_parameter(); index && result_.lines[*index] == 0) {
      throw error(open_.back(), fmt::format("{} has no default", kParameters[*index].mission_name));
    }
    open_.pop_back();
  }

  void read_default(std::size_t at) {
    const std::optional<std::size_t> index = open_parameter();
    if (!index) return;
    const ParameterInfo& info = kParameters[*index];
    std::string text(peek(at + 2));
    std::erase(text, '"');
    const std::optional<double> value = parse_number<double>(text);
    if (!value || (peek(at + 3) != ";" && peek(at + 3) != "}")) {
      throw error(tokens_[at],
                  fmt::format("the default of {} must be one number and a semicolon, not {}",
                              info.mission_name, in_quotes(text + std::string(peek(at + 3)))));
    }
    if (const std::optional<std::string> refusal = info.refusal(*value)) {
      throw error(tokens_[at], fmt::format("{}: {}", info.mission_name, *refusal));
    }
    if (result_.lines[*index] != 0) {
      throw error(tokens_[at], fmt::format("{} already has a default, on line {}",
                                           info.mission_name, result_.lines[*index]));
    }
    result_.values.*info.member = static_cast<int>(*value);
    result_.lines[*index] = tokens_[at].line;
  }

  std::vector<Token> tokens_;
  const std::string& file_;
  std::vector<Token> open_;
  ParameterFile result_;
};

}  // namespace

ParameterFile read_parameters(LineReader& lines) {
  const std::string text = lines.rest(kMaxMiB);
  return Parser(Lexer(text, lines.name()).tokens(), lines.name()).parse();
}

}  // namespace respawn::warfare
