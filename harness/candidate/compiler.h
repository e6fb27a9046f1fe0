#pragma once
#include <string>
#include <vector>

namespace respawn::harness {

/// A user's C or C++ file, built as a shared library with ASan and UBSan by $CC or $CXX.
class CompiledCandidate {
 public:
  /// Throws InputError with the compiler's own message.
  CompiledCandidate(std::string source, const std::vector<std::string>& flags);
  CompiledCandidate(const CompiledCandidate&) = delete;
  CompiledCandidate& operator=(const CompiledCandidate&) = delete;
  ~CompiledCandidate();

  [[nodiscard]] const std::string& source() const { return source_; }
  /// Valid in this process and its children. Nothing stays on disk.
  [[nodiscard]] const std::string& library() const { return library_; }

 private:
  std::string source_;
  std::string library_;
  int descriptor_ = -1;
};

/// ASan must be the first library of a process. Unless it is, this starts the program again with
/// the runtime of the compiler that will build `source`, and does not return.
void restart_under_sanitizer(const std::string& source, char** argv);

}  // namespace respawn::harness
