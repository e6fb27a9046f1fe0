// Running other programs, and keeping what they make.
#pragma once
#include <string>
#include <vector>

#include "harness/isolate/process.h"

namespace respawn {

using Arguments = std::vector<std::string>;

struct ToolResult {
  bool succeeded;
  bool was_found;
  std::string output;  ///< With its standard error.
  int signal = 0;      ///< That ended it.
};

/// `program` may hold several words, as $CC does in make. Every argument stays one word.
ToolResult run_tool(const std::string& program, const Arguments& arguments);

/// As much of a tool's output as a message has room for.
std::string first_lines(const std::string& output);

/// The words of a text that spaces or another separator divide.
Arguments words_in(std::string_view text, char separator = ' ');
/// The same for spaces, where quotes keep a word together. Nothing is expanded.
Arguments quoted_words_in(const std::string& text);

/// In $TMPDIR. It is removed however this process ends.
class ScratchFolder {
 public:
  ScratchFolder();

  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

  /// As run_tool(), with the tool's own temporary files in here.
  ToolResult run(const std::string& program, const Arguments& arguments) const;

 private:
  std::string path_;
  ChildProcess remover_;
};

/// A program or a library copied into memory, since the temporary folder may be mounted noexec.
class Executable {
 public:
  explicit Executable(const std::string& file);
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  ~Executable();

  /// Valid in this process and its children.
  const std::string& path() const { return path_; }

 private:
  int descriptor_;
  std::string path_;
};

}  // namespace respawn
