// Not a C preprocessor: Arma's expands an argument before it pastes it, lets ## stand at either end
// of a name, and has backslashes in paths.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "harness/io/text.h"
#include "harness/warfare/config_tokens.h"

namespace respawn::warfare {
namespace {

namespace fs = std::filesystem;

struct Macro {
  std::optional<std::vector<std::string>> parameters;
  std::vector<Token> body;
  bool is_expanding = false;
};

struct Branch {
  std::uint32_t line;
  bool taken;
  bool settled;  // no later arm can be taken
  bool has_else = false;
};

bool is_name(const Token& token) {
  return std::ranges::all_of(
      token.text, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

/// Up to `end`, which is taken from `rest` too but is not returned.
Tokens take_up_to(Tokens& rest, std::string_view end) {
  const Tokens taken(rest.begin(), std::ranges::find(rest, end, &Token::text));
  rest = rest.subspan(std::min(taken.size() + 1, rest.size()));
  return taken;
}

/// Missions are written on Windows.
std::optional<fs::path> find_in_any_case(fs::path found, const fs::path& named) {
  std::error_code missing;
  for (const fs::path& part : named) {
    const fs::path folder = std::exchange(found, found / part);
    if (fs::exists(found, missing)) continue;
    for (const fs::path& each : fs::directory_iterator(folder / ".", missing)) {
      if (lower_case(each.filename().string()) == lower_case(part.string())) found = each;
    }
  }
  return fs::is_regular_file(found, missing) ? std::optional(found) : std::nullopt;
}

class Preprocessor {
 public:
  explicit Preprocessor(std::string file) : file_(std::move(file)) {}

  void read(Tokens rest, const std::optional<fs::path>& folder) {
    std::vector<Branch> branches;
    while (!rest.empty()) {
      const bool active = branches.empty() || branches.back().taken;
      const Tokens text = take_up_to(rest, kDirective);
      if (active) expand(text, output);
      if (const Tokens words = take_up_to(rest, "\n"); !words.empty()) {
        line_ = words[0].line;
        const std::string name = lower_case(words[0].text);
        if (!branch(name, words.subspan(1), branches) && active)
          follow(name, words.subspan(1), folder);
      }
    }
    if (!branches.empty()) throw InputError(file_, branches.back().line, "this #if has no #endif");
  }

  std::vector<Token> output;

 private:
  InputError error(const std::string& cause) const { return {file_, line_, cause}; }

  void spend(std::size_t bytes) {
    if ((spent_ += bytes) > kMaxConfigMiB << 20U)
      throw error("what macros and #include add is " + over_limit(kMaxConfigMiB, "MiB"));
  }

  void check_depth(std::size_t depth, const char* of) const {
    if (depth >= kMaxConfigDepth) throw error(over_limit(kMaxConfigDepth, of));
  }

  /// False if it is no such directive.
  bool branch(const std::string& name, Tokens words, std::vector<Branch>& open) {
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      check_depth(open.size(), "nested #if");
      const bool active = open.empty() || open.back().taken;
      const bool taken =
          active && (name == "if" ? holds(words) : is_defined(words) == (name == "ifdef"));
      open.push_back({line_, taken, taken || !active});
      return true;
    }
    if (name != "elif" && name != "else" && name != "endif") return false;
    if (open.empty() || (open.back().has_else && name != "endif"))
      throw error(fmt::format("this #{} has no #if", name));
    if (name == "else" && !words.empty() && lower_case(words[0].text).starts_with("if"))
      throw error("#else takes no condition");
    Branch& last = open.back();
    last.taken = !last.settled && (name != "elif" || holds(words));
    last.settled = last.settled || last.taken;
    last.has_else = name == "else";
    if (name == "endif") open.pop_back();
    return true;
  }

  bool is_defined(Tokens words) const {
    if (words.empty()) throw error("a macro's name is missing");
    return macros_.contains(words[0].text);
  }

  bool holds(Tokens condition) {
    std::vector<Token> resolved, expanded;
    for (Tokens rest = condition; !rest.empty(); rest = rest.subspan(1)) {
      resolved.push_back(rest[0]);
      if (rest[0].text != "defined") continue;
      const bool bracketed = rest.size() > 3 && rest[1].text == "(" && rest[3].text == ")";
      resolved.back().text = is_defined(rest.subspan(bracketed ? 2 : 1)) ? "1" : "0";
      rest = rest.subspan(bracketed ? 3 : 1);
    }
    expand(resolved, expanded);
    const std::string text = text_of(expanded);
    // A name that is not defined is 0. The engine's own start with two underscores.
    for (Token& token : expanded) {
      if (is_name(token) && std::isalpha(token.text[0]) != 0 && std::isnan(value_of({&token, 1})))
        token.text = "0";
    }
    // Whether it would divide as whole numbers is not known.
    const double value = text.find('/') == std::string::npos ? value_of(expanded) : double{NAN};
    if (!std::isnan(value)) return value != 0;
    throw error(fmt::format("cannot evaluate the condition {}", in_quotes(text)));
  }

  void follow(const std::string& name, Tokens words, const std::optional<fs::path>& folder) {
    if (name == "define") return define(words);
    if (name == "include") return include(text_of(words), folder);
    if (name == "undef") {
      if (is_defined(words)) macros_.erase(words[0].text);
      return;
    }
    // Any other, such as #pragma, cannot change a value.
    for (const char* start : {"if", "el", "end", "un", "inc", "import", "error"}) {
      if (name.starts_with(start)) throw error("cannot evaluate " + in_quotes("#" + name));
    }
  }

  void define(Tokens words) {
    if (words.empty()) throw error("a macro's name is missing");
    Macro& macro = macros_[words[0].text] = {};
    words = words.subspan(1);
    if (!words.empty() && words[0].text == "(" && !words[0].after_space) {
      std::vector<std::string>& names = macro.parameters.emplace();
      for (const Token& token : take_up_to(words, ")").subspan(1)) {
        if (token.text != ",") names.push_back(token.text);
        check_depth(names.size(), "parameters");
      }
    }
    macro.body.assign(words.begin(), words.end());
  }

  void include(const std::string& quoted, const std::optional<fs::path>& folder) {
    const fs::path named =
        replaced(quoted.size() > 2 ? quoted.substr(1, quoted.size() - 2) : "", "\\", "/");
    const std::optional<fs::path> file =
        folder ? find_in_any_case(*folder, named.relative_path()) : std::nullopt;
    if (!file) {
      throw error(
          fmt::format("cannot find the included file {}, which may change any value; put it at "
                      "that path from this file's folder",
                      in_quotes(named.relative_path().string())));
    }
    check_depth(depth_++, "levels of #include");
    std::vector<Token> tokens;
    try {
      const std::string text = LineReader::open(*file).rest(kMaxConfigMiB);
      spend(text.size() + 1000);
      tokens = config_tokens(text, printable(named.string()));
    } catch (const InputError& fault) {
      if (spent_ > kMaxConfigMiB << 20U) throw;
      throw error(fault.what());
    }
    for (Token& token : tokens) token.line = line_;
    read(tokens, file->parent_path());
    --depth_;
  }

  Macro* macro_at(const Token& name, Tokens after) {
    const auto found = macros_.find(name.text);
    if (found == macros_.end() || found->second.is_expanding) return nullptr;
    return !found->second.parameters || (!after.empty() && after[0].text == "(") ? &found->second
                                                                                 : nullptr;
  }

  void expand(Tokens rest, std::vector<Token>& out) {
    check_depth(depth_++, "levels of macros");
    while (!rest.empty()) {
      out.push_back(std::exchange(rest, rest.subspan(1))[0]);
      const std::size_t start = out.size() - 1;
      // What one expands to may end in the name of another, whose arguments follow.
      for (Macro* macro = macro_at(out.back(), rest); macro != nullptr;) {
        const Token name = out.back();
        out.pop_back();
        line_ = name.line;
        const std::vector<Token> body = filled_in(*macro, name, rest);
        macro->is_expanding = true;
        expand(body, out);
        macro->is_expanding = false;
        macro = out.size() > start ? macro_at(out.back(), rest) : nullptr;
        if (macro != nullptr && !macro->parameters) break;
      }
    }
    --depth_;
  }

  /// Takes them from `rest`, which starts at the bracket.
  std::vector<std::vector<Token>> take_arguments(const Token& name, Tokens& rest) {
    std::vector<std::vector<Token>> arguments;
    std::size_t start = 1, open = 0;
    for (std::size_t i = 0; i < rest.size(); ++i) {
      const std::string& text = rest[i].text;
      spend(1);
      if (text == "(") ++open;
      if (open == 1 && (text == "," || text == ")")) {
        expand(rest.subspan(start, i - start), arguments.emplace_back());
        start = i + 1;
      }
      if (text != ")" || --open > 0) continue;
      rest = rest.subspan(start);
      return arguments;
    }
    throw error("the arguments of " + in_quotes(name.text) + " never close");
  }

  std::vector<Token> filled_in(const Macro& macro, const Token& name, Tokens& rest) {
    const std::vector<std::string> names = macro.parameters.value_or(std::vector<std::string>());
    std::vector<std::vector<Token>> arguments;
    if (macro.parameters) arguments = take_arguments(name, rest);
    if (arguments.size() != names.size() &&
        !(names.empty() && arguments.size() == 1 && arguments[0].empty())) {
      throw InputError(
          file_, name.line,
          fmt::format("{} takes {}, not {}", in_quotes(name.text),
                      count_of(names.size(), "argument", "arguments"), arguments.size()));
    }
    std::vector<Token> filled;
    std::string_view before;
    for (const Token& token : macro.body) {
      const std::string_view sign = std::exchange(before, token.text);
      spend(1);
      if (token.text == "#" || token.text == "##") continue;
      const auto number =
          static_cast<std::size_t>(std::ranges::find(names, token.text) - names.begin());
      std::vector<Token> parts = number < names.size() ? arguments[number] : std::vector{token};
      if (sign == "#") parts = {{'"' + text_of(parts) + '"'}};
      for (Token& part : parts) {
        spend(part.text.size() + 4);
        if (sign == "##" && &part == parts.data() && !filled.empty() && is_name(filled.back()) &&
            is_name(part) && filled.back().text != "class") {
          filled.back().text += part.text;
        } else {
          filled.push_back({std::move(part.text), name.line, part.after_space});
        }
      }
    }
    return filled;
  }

  std::string file_;
  std::uint32_t line_ = 0;
  std::size_t depth_ = 0;
  std::size_t spent_ = 0;
  std::map<std::string, Macro, std::less<>> macros_;
};

}  // namespace

std::vector<Token> preprocess(LineReader& lines, const std::optional<fs::path>& folder) {
  Preprocessor preprocessor(lines.name());
  preprocessor.read(config_tokens(lines.rest(kMaxConfigMiB), lines.name()), folder);
  return std::move(preprocessor.output);
}

}  // namespace respawn::warfare
