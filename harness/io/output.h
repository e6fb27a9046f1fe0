#pragma once
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace respawn {

/// Throws InputError now if write_whole() could not write there later.
void check_writable(const std::string& path);

/// Whether write_whole() would replace a file that is not empty.
bool would_replace_content(const std::string& path);

/// Whether writing to one would replace or garble what was written to the other.
bool are_one_output(const std::string& a, const std::string& b);

bool is_standard_output(const std::string& path);

/// The file appears whole or not at all. One that this process was given open, as by `>> log`, is
/// added to instead. Throws InputError.
void write_whole(const std::string& path, std::string_view text);

/// The bytes of a file, as they are. Empty if it cannot be read.
std::string contents_of(const std::string& path);

/// Text held on disk until it is known to be wanted. A child process shares it with its parent.
class Spool {
 public:
  Spool() : Spool(std::tmpfile()) {}
  /// For a short text, which must get through even when the disk is full.
  static Spool in_memory();

  void write(std::string_view text) {
    check(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size());
  }
  void flush() { check(std::fflush(file_.get()) == 0); }
  void clear();
  void copy_to(std::FILE* destination);
  std::string text() const;
  int descriptor() const { return fileno(file_.get()); }

  /// A name by which this process and its children can open it.
  std::string path() const;

 private:
  explicit Spool(std::FILE* file);
  static void check(bool written);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Prints it on standard error, and keeps it for the reports that are made afterwards.
void warn(std::string_view text);
const std::vector<std::string>& warnings_given();

/// As one word of a POSIX shell.
std::string shell_word(std::string_view text);

/// "NAME=value ", which gives a shell's command this process's value; nothing if it has none.
std::string shell_assignment(const char* variable);

}  // namespace respawn
