// The words of an Arma config file, and what its preprocessor makes of them.
#pragma once
#include <filesystem>
#include <span>
#include <vector>

#include "harness/io/line_reader.h"

namespace respawn::warfare {

inline constexpr std::size_t kMaxConfigMiB = 4;
inline constexpr std::size_t kMaxConfigDepth = 64;

/// The token for a # that starts a line.
inline constexpr std::string_view kDirective = "\n#";

struct Token {
  std::string text;  ///< A string keeps its quotes. "\n" ends a directive.
  std::uint32_t line = 0;
  bool after_space = false;
};

using Tokens = std::span<const Token>;

/// Without the comments. Throws InputError for one that never closes, or such a string.
std::vector<Token> config_tokens(std::string_view text, const std::string& file);

/// As they were written, for a message.
std::string text_of(Tokens tokens);

/// Of arithmetic, comparisons and logic. NaN if it is none, or if it depends on a name.
double value_of(Tokens expression);

/// With every directive followed and every macro expanded. A token has the line of `lines` that
/// gave rise to it. `folder` is where #include looks; with none, it finds nothing.
std::vector<Token> preprocess(LineReader& lines,
                              const std::optional<std::filesystem::path>& folder);

}  // namespace respawn::warfare
