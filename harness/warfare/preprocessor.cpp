// GCC's cpp follows the directives and expands the macros. Arma's strings, paths and ## are not
// C's, so cpp is given a translation of each file, with the same line numbers.
#include "harness/warfare/preprocessor.h"

#include <algorithm>
#include <map>

#include "harness/io/output.h"
#include "harness/isolate/tools.h"

namespace respawn::warfare {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxConfigMiB = 4;
constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::string_view kPunctuation = "{};=:,[]()+-*<>!&|";
constexpr std::string_view kEscapedPunctuation = "/%^#\\\"";

// Turns the file `input` in the folder $1 into `output`, of at most $2 blocks of 512 bytes. Each
// line is written at once, to show where a limit ended the run. Only in C++ does #if know `true`.
constexpr const char* kCppScript = R"(ulimit -c 0; ulimit -t 3; ulimit -v 524288; ulimit -f $2
cd "$1" && LC_ALL=C exec stdbuf -oL cpp -x c++ -std=gnu++98 -fno-operator-names -undef -nostdinc \
  -Wundef -fmax-errors=1 -ftrack-macro-expansion=0 -fno-diagnostics-show-caret \
  '-D$paste(a,b,c,d,e,f,g,h)=a##b##c##d##e##f##g##h' '-D$quote(...)=#__VA_ARGS__' <input >output)";
constexpr std::size_t kWordsOfAPaste = 8;

/// The length of `text` up to and including the next `end`, which is as long as what it closes.
std::size_t length_through(std::string_view end, std::string_view text) {
  const std::size_t at = text.find(end, end.size());
  return at == kNotFound ? kNotFound : at + end.size();
}

/// Of the space, the comment or the backslash that continues a line, if `text` starts with one.
std::size_t blank_length(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) <= ' ') return 1;
  if (text.starts_with("\u00A0")) return 2;
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return length_through("*/", text);
  if (!text.starts_with('\\')) return 0;
  const std::size_t end = text.find_first_not_of(" \t", 1);
  return end != kNotFound && text[end] == '\n' ? end + 1 : 0;
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with('"')) return length_through("\"", text);
  if (text.starts_with("##")) return 2;
  std::size_t length = 0;
  while (length < text.size() && kPunctuation.find(text[length]) == kNotFound &&
         kEscapedPunctuation.find(text[length]) == kNotFound &&
         blank_length(text.substr(length)) == 0)
    ++length;
  return std::max<std::size_t>(length, 1);
}

bool starts_directive(const Token& token) { return token.starts_line && token.text == "#"; }

std::vector<Token> tokens_in(std::string_view text, const std::string& file) {
  std::vector<Token> tokens;
  std::uint32_t line = 1;
  bool after_space = false, starts_line = true;
  while (!text.empty()) {
    const std::size_t blank = blank_length(text);
    const std::size_t length = blank > 0 ? blank : token_length(text);
    if (length == kNotFound)
      throw InputError(file, line,
                       blank > 0 ? "this comment never closes" : "this string never closes");
    const std::string_view piece = text.substr(0, length);
    if (blank == 0) tokens.push_back({std::string(piece), line, after_space, starts_line});
    starts_line = piece == "\n" || (starts_line && blank > 0);
    after_space = blank > 0;
    line += static_cast<std::uint32_t>(std::ranges::count(piece, '\n'));
    text.remove_prefix(length);
  }
  // cpp would ignore the condition, and take the branch.
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (starts_directive(tokens[i]) && !tokens[i + 2].starts_line &&
        lower_case(text_of({&tokens[i + 1], 2})).starts_with("else if"))
      throw InputError(file, tokens[i].line, "#else takes no condition");
  }
  return tokens;
}

bool is_alphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }
bool is_name(const Token& token) { return is_alphanumeric(token.text[0]) || token.text[0] == '_'; }

/// Makes any text one word to cpp: a_b becomes a$5Fb. With no underscore left, a file cannot name
/// what is built into cpp, such as __has_include, which opens files. Each byte is escaped by
/// itself, so that ## joins two escaped words into the escaped whole.
std::string escaped(std::string_view text) {
  std::string word;
  for (const char byte : text)
    word +=
        is_alphanumeric(byte) ? std::string(1, byte) : fmt::format("${:02X}", std::uint8_t(byte));
  return word;
}

std::string unescaped(std::string_view word) {
  std::string text;
  while (!word.empty()) {
    const bool is_escape = word[0] == '$' && word.size() > 2 && std::isxdigit(word[1]) != 0;
    text += is_escape ? static_cast<char>(std::stoi(std::string(word.substr(1, 2)), nullptr, 16))
                      : word[0];
    word.remove_prefix(is_escape ? 3 : 1);
  }
  return text;
}

void append(const Token& token, std::string& text) {
  const bool is_word = kPunctuation.find(token.text[0]) == kNotFound;
  if (token.after_space || (is_word && !text.empty() && is_alphanumeric(text.back()))) text += ' ';
  text += is_word ? escaped(token.text) : token.text;
}

/// Arma expands an argument before it quotes or pastes it, so #a becomes $quote(a), and a##b
/// becomes $paste(a,b,,,,,,). It ignores a ## that does not stand between two names.
std::string translate_define(Tokens words) {
  std::string text = "#define ";
  std::size_t commas = 0;  // of the $paste that is open
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].text.starts_with('#')) continue;
    const bool is_quoted = i > 0 && words[i - 1].text == "#";
    const bool joins_next = i > 0 && i + 2 < words.size() && words[i + 1].text == "##" &&
                            is_name(words[i]) && is_name(words[i + 2]) &&
                            words[i].text != "class" && !is_quoted;
    if (is_quoted) text += " $quote(";
    if (joins_next && commas == 0) text += " $paste(";
    append(words[i], text);
    if (joins_next) {
      text += ',';
      ++commas;
    } else if (commas > 0) {
      text += std::string(kWordsOfAPaste - std::min(commas + 1, kWordsOfAPaste), ',') + ')';
      commas = 0;
    }
    if (is_quoted) text += ')';
  }
  return text;
}

/// Whether #if would take it for another number than Arma does, as it takes 010 for 8.
bool looks_octal(const Token& token) {
  const std::string& word = token.text;
  const bool is_whole_number = word.find_first_not_of("0123456789") == kNotFound;
  return is_whole_number && word[0] == '0' && word.find_first_not_of('0') < word.size() - 1;
}

/// Missions are written on Windows.
fs::path find_in_any_case(fs::path found, const fs::path& named) {
  std::error_code missing;
  for (const fs::path& part : named) {
    const fs::path folder = found / ".";
    found /= part;
    if (fs::exists(found, missing)) continue;
    for (const fs::path& each : fs::directory_iterator(folder, missing)) {
      if (lower_case(each.filename().string()) == lower_case(part.string())) found = each;
    }
  }
  return found;
}

class Translator {
 public:
  ScratchFolder scratch;
  bool has_condition = false;
  std::string octal_number;  ///< One that stands in a directive, if any does.

  std::string translate(Tokens rest, const std::optional<fs::path>& folder) {
    std::string text;
    for (std::uint32_t line = 1; !rest.empty();) {
      const Token& token = rest.front();
      rest = rest.subspan(1);
      text.append(token.line - line, '\n');
      line = token.line;
      if (!starts_directive(token)) {
        append(token, text);
        continue;
      }
      const Tokens words(rest.begin(), std::ranges::find(rest, true, &Token::starts_line));
      rest = rest.subspan(words.size());
      try {
        if (!words.empty()) text += directive(lower_case(words[0].text), words.subspan(1), folder);
      } catch (const InputError& fault) {
        text += "#error " + escaped(fault.what());  // Only cpp knows whether this line counts.
      }
    }
    return text;
  }

 private:
  std::string directive(const std::string& name, Tokens words,
                        const std::optional<fs::path>& folder) {
    if (name == "if" || name == "elif") has_condition = true;
    if (const auto octal = std::ranges::find_if(words, looks_octal); octal != words.end())
      octal_number = octal->text;
    if (name == "define") return translate_define(words);
    if (name == "include") return "#include \"" + include(text_of(words), folder) + '"';
    for (const char* known : {"if", "ifdef", "ifndef", "elif", "else", "endif", "undef"}) {
      if (name != known) continue;
      std::string text = "#" + name + " ";
      for (const Token& token : words) append(token, text);
      return text;
    }
    // Any other, such as #pragma, cannot change a value.
    for (const char* start : {"if", "el", "end", "un", "inc", "import", "error"}) {
      if (name.starts_with(start)) throw InputError("cannot evaluate " + in_quotes("#" + name));
    }
    return "";
  }

  /// Returns the name of the file's translation. These are the only files that cpp opens.
  std::string include(const std::string& quoted, const std::optional<fs::path>& folder) {
    constexpr std::size_t kCostOfALookUp = 1000;
    bytes_included_ += kCostOfALookUp;
    if (bytes_included_ > kMaxConfigMiB << 20U)
      throw InputError("what #include adds is " + over_limit(kMaxConfigMiB, "MiB"));
    const std::string written = quoted.size() > 2 ? quoted.substr(1, quoted.size() - 2) : "";
    const fs::path named = fs::path(replaced(written, "\\", "/")).relative_path();
    if (static_cast<std::size_t>(std::ranges::distance(named)) > kMaxConfigDepth)
      throw InputError("the included path is " + over_limit(kMaxConfigDepth, "folders"));
    const fs::path file = folder ? find_in_any_case(*folder, named) : fs::path();
    if (std::error_code missing; !fs::is_regular_file(file, missing)) {
      throw InputError(
          fmt::format("cannot find the included file {}, which may change any value; put it at "
                      "that path from this file's folder",
                      in_quotes(named.string())));
    }
    const fs::path key = fs::canonical(file);
    if (names_.contains(key)) return names_[key];
    const std::string text = LineReader::open(file).rest(kMaxConfigMiB);
    bytes_included_ += text.size();
    const std::vector<Token> tokens = tokens_in(text, printable(named.string()));
    // It has its name before it is translated, since it may include itself.
    names_.emplace(key, std::to_string(names_.size()));
    write_whole(scratch / names_[key], translate(tokens, file.parent_path()));
    return names_[key];
  }

  std::map<fs::path, std::string> names_;
  std::size_t bytes_included_ = 0;
};

/// What follows `mark` in one of cpp's messages; empty if it is not there.
std::string after(std::string_view mark, std::string_view message) {
  const std::size_t at = message.find(mark);
  return at == kNotFound ? "" : printable(unescaped(message.substr(at + mark.size(), 1000)));
}

void throw_first_error(const std::string& messages, const std::string& file) {
  std::size_t line = 0;
  for (const std::string_view message : split(messages, '\n')) {
    // A message about an included file follows one that gives the line of the #include.
    if (const std::string place = after("<stdin>:", message); !place.empty())
      line = std::strtoul(place.c_str(), nullptr, 10);
    std::string cause = replaced(after(": error: ", message), "#error ", "");
    if (cause.starts_with("#include nested")) cause = "the depth of #include is over the limit";
    if (cause.starts_with("macro \"$paste\""))
      cause = fmt::format("## joins at most {} words, with no comma among them", kWordsOfAPaste);
    if (cause.ends_with("token \"/\"") || cause.ends_with("token \"%\""))
      cause = "an #if cannot use / or %";
    // cpp only warns of an overflow, and goes on with the number that has wrapped.
    if (!after(": warning: integer ", message).empty()) cause = "a number of this #if is too large";
    // To #if an unknown name is 0. But the game defines some that start with two underscores, a
    // string is a name only to cpp, and TRUE is not meant as 0.
    if (message.ends_with("[-Wundef]")) {
      const std::string warning = after(": warning: ", message);
      const std::string quoted = warning.substr(0, warning.rfind(" is not defined"));
      const bool is_plain_name = std::isalpha(static_cast<unsigned char>(quoted[1])) != 0 ||
                                 (quoted[1] == '_' && quoted[2] != '_');
      if (!is_plain_name || lower_case(quoted) == "\"true\"") cause = "cannot evaluate " + quoted;
    }
    if (!cause.empty()) throw InputError(file, line, cause);
  }
}

}  // namespace

std::string text_of(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens)
    text.append(token.after_space && !text.empty() ? " " : "").append(token.text);
  return text;
}

std::vector<Token> preprocess(LineReader& lines, const std::optional<fs::path>& folder) {
  const std::string& file = lines.name();
  std::vector<Token> tokens = tokens_in(lines.rest(kMaxConfigMiB), file);
  if (std::ranges::none_of(tokens, starts_directive)) return tokens;

  Translator translator;
  const std::string translation = translator.translate(tokens, folder);
  if (translator.has_condition && !translator.octal_number.empty()) {
    throw InputError(file, fmt::format("an #if could take {} for octal; write it with no leading 0",
                                       in_quotes(translator.octal_number)));
  }
  write_whole(translator.scratch / "input", translation);
  const std::size_t max_blocks = (translation.size() + (kMaxConfigMiB << 20U)) / 512;
  const ToolResult cpp =
      run_tool("sh", {"-c", kCppScript, "sh", translator.scratch / "", std::to_string(max_blocks)});
  throw_first_error(cpp.output, file);
  const std::string expanded = contents_of(translator.scratch / "output");
  if (expanded.empty())
    throw InputError(file, "its directives need GCC's cpp, which failed: " + printable(cpp.output));

  tokens.clear();
  std::uint32_t line = 0, next_line = 0;
  bool is_outermost = true;
  for (const std::string_view text : split(expanded, '\n')) {
    // cpp says where its next line comes from with: # 12 "<stdin>"
    if (text.starts_with('#')) {
      is_outermost = text.find("<stdin>") != kNotFound;
      if (is_outermost)
        next_line = static_cast<std::uint32_t>(std::stoul(std::string(text.substr(1))));
      continue;
    }
    line = next_line;
    if (is_outermost) ++next_line;
    if (!cpp.succeeded) continue;
    for (const Token& token : tokens_in(text, file))
      tokens.push_back({unescaped(token.text), line, token.after_space});
  }
  if (cpp.succeeded) return tokens;
  const bool met_a_limit = cpp.signal != 0 || cpp.output.find("memory") != kNotFound ||
                           cpp.output.find("signal") != kNotFound;
  if (!met_a_limit) throw InputError(file, "GCC's cpp failed on it: " + printable(cpp.output));
  throw InputError(file, line,
                   fmt::format("what macros and #include add is {}, or takes over 3 s",
                               over_limit(kMaxConfigMiB, "MiB")));
}

}  // namespace respawn::warfare
