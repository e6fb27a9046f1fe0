#pragma once
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace respawn {

/// Throws InputError now if write_whole() could not write `path` later, or would replace one of the
/// `inputs`. An empty path passes.
void check_writable(const std::string& path, std::span<const std::string> inputs);

/// The file appears whole or not at all. Throws InputError.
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
