// An Arma config file is nested classes of `name = value;`. Their names know no letter case.
#include <algorithm>
#include <cstring>
#include <deque>
#include <map>

#include "harness/warfare/parameters.h"
#include "harness/warfare/preprocessor.h"

namespace respawn::warfare {
namespace {

/// Evaluates + - * / and brackets by recursive descent. What it cannot evaluate is NaN.
struct Arithmetic {
  const char* rest;  // in lower case

  bool take(std::string_view word) {
    if (*rest == ' ') ++rest;
    if (std::strncmp(rest, word.data(), word.size()) != 0) return false;
    rest += word.size();
    return true;
  }

  double sum(std::size_t depth) {
    double value = product(depth);
    while (take("+") || take("-")) {
      const double sign = rest[-1] == '-' ? -1 : 1;
      value += sign * product(depth);
    }
    return value;
  }

  double product(std::size_t depth) {
    double value = operand(depth);
    while (take("*") || take("/")) {
      const bool divides = rest[-1] == '/';
      const double factor = operand(depth);
      value = divides ? value / factor : value * factor;
    }
    return std::isfinite(value) ? value : double{NAN};
  }

  double operand(std::size_t depth) {
    if (depth > kMaxConfigDepth) return NAN;
    if (take("-")) return -operand(depth + 1);
    if (take("+") || take("__eval")) return operand(depth + 1);
    if (take("true")) return 1;
    if (take("false")) return 0;
    if (take("(")) {
      const double value = sum(depth + 1);
      return take(")") ? value : double{NAN};
    }
    if (std::isdigit(static_cast<unsigned char>(*rest)) == 0 && *rest != '.') return NAN;
    char* end = nullptr;
    const double value = std::strtod(rest, &end);
    rest = end;
    return value;
  }
};

/// Of arithmetic, or of a number in quotes. Else NaN.
double number_in(Tokens written) {
  const std::string text = lower_case(text_of(written));
  if (written.size() == 1 && text.starts_with('"'))
    return parse_number<double>(trim(replaced(text, "\"", ""))).value_or(NAN);
  Arithmetic arithmetic{text.c_str()};
  const double value = arithmetic.sum(0);
  return *arithmetic.rest == '\0' ? value : double{NAN};
}

/// The braces of an array are one too, with no name.
struct ConfigClass {
  const Token* opening = nullptr;
  std::string name;
  const ConfigClass* outer = nullptr;
  const ConfigClass* base = nullptr;
  const Token* unknown_base = nullptr;  // its own or an ancestor's
  const Token* unread = nullptr;  // the first statement that is none, such as another file's macro
  Tokens assignment;              // from `default` to before its semicolon
  const Token* second_default = nullptr;
  bool inherits_default = true;
  std::optional<std::vector<Tokens>> values;  // the elements of its own values[]
  bool adds_to_values = false;                // by +=
  std::map<std::string, const ConfigClass*> members;
};

class ConfigReader {
 public:
  ConfigReader(Tokens tokens, const std::string& file) : tokens_(tokens), file_(file) {}

  ParameterFile read() {
    read_classes();
    ParameterFile result;
    bool has_a_rule = false;
    for (std::size_t i = 0; i < kParameters.size(); ++i) {
      const ConfigClass* found = class_of(kParameters[i]);
      result.values.*kParameters[i].member =
          found != nullptr ? default_of(*found, kParameters[i]) : kParameters[i].fallback;
      if (found != nullptr) result.lines[i] = found->assignment[0].line;
      // The cap on AI is a parameter of other missions too.
      if (found != nullptr && kParameters[i].member != &Parameters::players_ai_max)
        has_a_rule = true;
    }
    if (!has_a_rule) {
      throw InputError(file_,
                       "it has none of the respawn parameters, such as class WFBE_C_RESPAWN_DELAY; "
                       "give the mission's Parameters.hpp");
    }
    return result;
  }

 private:
  std::string word(std::size_t i) const {
    return i < tokens_.size() ? lower_case(tokens_[i].text) : "";
  }
  bool ends_statement(std::size_t i) const { return word(i).find_first_of(";{}") == 0; }
  InputError error(const Token& at, const std::string& cause) const {
    return {file_, at.line, cause};
  }

  void read_classes() {
    std::vector<ConfigClass*> open{&classes_.emplace_back()};
    std::size_t declared = 0;  // the name of a class whose brace is still to come, if not 0
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const std::string text = word(i);
      const bool starts_statement = i == 0 || ends_statement(i - 1);
      if (open.back()->unread == nullptr && starts_statement && !is_statement(i))
        open.back()->unread = &tokens_[text == "class" && i + 1 < tokens_.size() ? i + 1 : i];
      if (text == "class" && i + 1 < tokens_.size()) {
        declared = i + 1;
      } else if (text == "{") {
        if (open.size() > kMaxConfigDepth)
          throw error(tokens_[i], over_limit(kMaxConfigDepth, "levels of nesting"));
        open.push_back(declared > 0 ? &open_class(declared, *open.back()) : &array_);
        array_.opening = &tokens_[i];
      } else if (text == "}") {
        if (open.size() == 1) throw error(tokens_[i], "this brace closes nothing");
        const ConfigClass* closed = open.back();
        open.pop_back();
        open.back()->members[closed->name] = closed;
      } else if (text == "values" && word(i + 1) == "[" && word(i + 2) == "]") {
        read_values(i + 3, *open.back());
      } else if (text == "default" && word(i + 1) == "=") {
        const std::size_t start = i;
        while (i + 1 < tokens_.size() && !ends_statement(i + 1) && word(i + 1) != "class") ++i;
        ConfigClass& owner = *open.back();
        if (owner.inherits_default) {
          owner.assignment = tokens_.subspan(start, i + 1 - start);
        } else {
          owner.second_default = &tokens_[start];
        }
        owner.inherits_default = false;
      }
      if (text == "{" || text == ";") declared = 0;
    }
    if (open.size() > 1) throw error(*open.back()->opening, "the brace opened here never closes");
  }

  /// From the `=` or `+=` of values[]. What is no list in braces counts as one element.
  void read_values(std::size_t i, ConfigClass& owner) const {
    owner.values.emplace();
    owner.adds_to_values = word(i) == "+";
    for (const char* opening : {"+", "=", "{"}) {
      if (word(i) == opening) ++i;
    }
    for (std::size_t start = i; i < tokens_.size(); ++i) {
      const bool ends_list = ends_statement(i) || word(i) == "[";
      if (!ends_list && word(i) != ",") continue;
      if (i > start) owner.values->push_back(tokens_.subspan(start, i - start));
      if (ends_list) return;
      start = i + 1;
    }
  }

  bool is_statement(std::size_t i) const {
    const std::string first = word(i), second = word(i + 1);
    if (first == "class") return word(i + 2).find_first_of(";{:") == 0;
    return first == "}" || first == ";" || first == "enum" || first == "__exec" || second == "=" ||
           (second == "[" && first != "default");
  }

  void require_all_read(const ConfigClass& whole) const {
    if (whole.unread == nullptr) return;
    throw error(*whole.unread,
                fmt::format("cannot evaluate {}; if it is a macro, define it in this file",
                            in_quotes(whole.unread->text)));
  }

  ConfigClass& open_class(std::size_t name, const ConfigClass& outer) {
    ConfigClass& added = classes_.emplace_back(ConfigClass{&tokens_[name], word(name), &outer});
    if (word(name + 1) != ":" || name + 2 == tokens_.size()) return added;
    added.base = visible_from(&outer, word(name + 2));
    added.unknown_base = added.base != nullptr ? added.base->unknown_base : &tokens_[name + 2];
    if (added.base != nullptr) added.assignment = added.base->assignment;
    return added;
  }

  /// In that class, in what it inherits, or else further out.
  static const ConfigClass* visible_from(const ConfigClass* scope, const std::string& name) {
    for (std::size_t looks = 0; scope != nullptr; scope = scope->outer) {
      for (const ConfigClass* part = scope; part != nullptr; part = part->base) {
        if (const auto found = part->members.find(name); found != part->members.end())
          return found->second;
        ++looks;
        if (looks > 2 * kMaxConfigDepth) return nullptr;  // Else a long chain takes quadratic time.
      }
    }
    return nullptr;
  }

  /// The lobby is class Params. A file with none is taken for that class's inside.
  const ConfigClass* class_of(const ParameterInfo& info) const {
    const auto lobby = classes_.front().members.find("params");
    const bool has_lobby = lobby != classes_.front().members.end();
    // Loose text with no class in it cannot have been a parameter.
    if (has_lobby || classes_.size() > 1)
      require_all_read(has_lobby ? *lobby->second : classes_.front());
    const std::string name = lower_case(info.mission_name);
    const ConfigClass *found = nullptr, *stray = nullptr;
    for (const ConfigClass& each : classes_) {
      if (each.name != name) continue;
      const bool counts =
          !has_lobby || (each.outer->name == "params" && each.outer->outer == &classes_.front());
      if (counts && found != nullptr) {
        throw error(*each.opening, fmt::format("{} already has a default, on line {}",
                                               info.mission_name, found->opening->line));
      }
      if (counts) found = &each;
      if (!counts) stray = &each;
    }
    if (found == nullptr && has_lobby && lobby->second->unknown_base != nullptr) {
      throw error(*lobby->second->unknown_base,
                  fmt::format("{} may be in {}, which is not defined above", info.mission_name,
                              in_quotes(lobby->second->unknown_base->text)));
    }
    if (found != nullptr || stray == nullptr) return found;
    throw error(
        *stray->opening,
        fmt::format("{} is not directly in class Params, where the game looks", info.mission_name));
  }

  int default_of(const ConfigClass& found, const ParameterInfo& info) const {
    for (const ConfigClass* part = &found; part != nullptr;
         part = part->inherits_default ? part->base : nullptr)
      require_all_read(*part);
    if (found.assignment.empty() && found.unknown_base != nullptr) {
      throw error(*found.unknown_base,
                  fmt::format("{} takes its default from {}, which is not defined above",
                              info.mission_name, in_quotes(found.unknown_base->text)));
    }
    if (found.assignment.empty())
      throw error(*found.opening, fmt::format("{} has no default", info.mission_name));
    const Token& at = found.assignment[0];
    if (found.second_default != nullptr) {
      throw error(*found.second_default,
                  fmt::format("{} already has a default, on line {}", info.mission_name, at.line));
    }
    const Tokens written = found.assignment.subspan(2);
    const double value = number_in(written);
    if (std::isnan(value)) {
      throw error(at, fmt::format("cannot evaluate {}: the default of {} must be one number, or "
                                  "arithmetic, and a semicolon",
                                  in_quotes(text_of(written)), info.mission_name));
    }
    const std::optional<std::vector<Tokens>> values = values_of(found);
    const std::optional<std::string> refusal =
        values ? refusal_by_list(value, *values) : info.refusal(value);
    if (refusal) throw error(at, fmt::format("{}: {}", info.mission_name, *refusal));
    return static_cast<int>(value);
  }

  /// Nothing if neither the class nor a base has values[].
  static std::optional<std::vector<Tokens>> values_of(const ConfigClass& found) {
    std::optional<std::vector<Tokens>> all;
    for (const ConfigClass* part = &found; part != nullptr; part = part->base) {
      if (!part->values) continue;
      if (!all) all.emplace();
      all->insert(all->begin(), part->values->begin(), part->values->end());
      if (!part->adds_to_values) break;
    }
    return all;
  }

  static std::optional<std::string> refusal_by_list(double value, std::span<const Tokens> values) {
    if (std::ranges::count(values, value, number_in) == 0) {
      const auto is_unknown = [](Tokens element) { return std::isnan(number_in(element)); };
      if (const auto unknown = std::ranges::find_if(values, is_unknown); unknown != values.end())
        return fmt::format("cannot evaluate {} in its values[]", in_quotes(text_of(*unknown)));
      std::vector<std::string> listed;
      std::ranges::transform(values, std::back_inserter(listed), text_of);
      return fmt::format("its default, {}, is not among its values[], {}", value,
                         in_quotes(joined(listed)));
    }
    if (value == std::floor(value) && std::abs(value) <= 1e9) return std::nullopt;
    return fmt::format("its default is {}, but only whole numbers up to 1e9 are modelled", value);
  }

  Tokens tokens_;
  const std::string& file_;
  std::deque<ConfigClass> classes_;  // the first is the file itself
  ConfigClass array_;
};

}  // namespace

ParameterFile read_parameters(LineReader& lines,
                              const std::optional<std::filesystem::path>& folder) {
  return ConfigReader(preprocess(lines, folder), lines.name()).read();
}

}  // namespace respawn::warfare
