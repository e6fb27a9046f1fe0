#pragma once
#include <string>
#include <vector>

namespace respawn {

/// A user's C or C++ file, built as a shared library with ASan and UBSan by $CC or $CXX.
class SharedLibrary {
 public:
  /// A header that the source may include.
  struct Header {
    std::string_view path;
    std::string_view text;
  };

  /// Throws InputError with the compiler's own message.
  SharedLibrary(std::string source, const std::vector<std::string>& flags, const Header& header);
  SharedLibrary(const SharedLibrary&) = delete;
  SharedLibrary& operator=(const SharedLibrary&) = delete;
  ~SharedLibrary();

  const std::string& source() const { return source_; }
  /// Valid in this process and its children. Nothing stays on disk.
  const std::string& path() const { return path_; }

 private:
  std::string source_;
  std::string path_;
  int descriptor_ = -1;
};

/// ASan must be the first library of a process. Unless it is, this starts the program again with
/// the runtime of the compiler that will build `source`, and does not return.
void restart_under_sanitizer(const std::string& source, char** argv);

}  // namespace respawn
