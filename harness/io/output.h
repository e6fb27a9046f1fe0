#pragma once
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace respawn {

/// Throws InputError now if write_whole() could not write one of the `outputs` later, or if that
/// would replace another of them, one of the `inputs`, or the file that is standard input.
void check_writable(std::span<const std::string> outputs, std::span<const std::string> inputs);

bool is_standard_output(const std::string& path);

/// The file appears whole or not at all. One that this process was given open, as by `>> log`, is
/// added to instead. Throws InputError.
void write_whole(const std::string& path, std::string_view text);

/// Text held on disk until it is known to be wanted. A child process shares it with its parent.
class Spool {
 public:
  Spool();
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
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  static void check(bool written);

  std::unique_ptr<std::FILE, Close> file_;
};

/// On standard error.
void warn(std::string_view text);

/// As one word of a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace respawn
