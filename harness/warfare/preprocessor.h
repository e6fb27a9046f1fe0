#pragma once
#include <filesystem>
#include <span>
#include <vector>

#include "harness/io/line_reader.h"

namespace respawn::warfare {

inline constexpr std::size_t kMaxConfigDepth = 64;

/// A word, a string with its quotes, or a punctuation mark of an Arma config file.
struct Token {
  std::string text;
  std::uint32_t line = 0;
  bool after_space = false;
  bool starts_line = false;
};

using Tokens = std::span<const Token>;

/// With a space wherever the file had one.
std::string text_of(Tokens tokens);

/// With every directive followed and every macro expanded. A token has the line of `lines` that
/// gave rise to it. `folder` is where #include looks; with none, it finds nothing.
std::vector<Token> preprocess(LineReader& lines,
                              const std::optional<std::filesystem::path>& folder);

}  // namespace respawn::warfare
