#pragma once
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace respawn::harness {

/// Throws InputError now if write_whole() could not write `path` later.
void check_writable(const std::string& path);

/// The file appears whole or not at all. Throws InputError.
void write_whole(const std::string& path, std::string_view text);

/// Text held on disk until it is known to be wanted. A child process shares it with its parent.
class Spool {
 public:
  Spool();
  void write(std::string_view text);
  void flush();
  void clear();
  void copy_to(std::FILE* destination);

  /// A name by which this process and its children can open it.
  [[nodiscard]] std::string path() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  std::unique_ptr<std::FILE, Close> file_;
};

/// For HTML and XML, in text and in attributes.
std::string escape_markup(std::string_view text);

/// As one word of a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace respawn::harness
