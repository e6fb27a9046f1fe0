#include "harness/io/output.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "harness/io/input_error.h"
#include "harness/io/text.h"

namespace respawn {
namespace {

namespace fs = std::filesystem;

InputError cannot_write(const std::string& path) {
  return {path, fmt::format("cannot write: {}", std::strerror(errno))};
}

/// A device or a pipe cannot be replaced, only written to.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

fs::path resolved(const std::string& path) {
  std::error_code failure;
  const fs::path target = fs::weakly_canonical(path, failure);
  return failure ? fs::path(path) : target;
}

std::string draft_of(const std::string& path) {
  return fmt::format("{}.{}.part", resolved(path).string(), getpid());
}

}  // namespace

void check_writable(const std::string& path, std::span<const std::string> inputs) {
  if (path.empty()) return;
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (fs::equivalent(input, path, ignored)) {
      throw InputError(path, "this is an input; write to another file");
    }
  }
  if (fs::is_directory(path, ignored)) throw InputError(path, "this is a folder, not a file");
  if (is_stream(path)) return;
  if (!std::ofstream(draft_of(path))) throw cannot_write(path);
  fs::remove(draft_of(path), ignored);
}

void write_whole(const std::string& path, std::string_view text) {
  const bool direct = is_stream(path);
  const std::string draft = direct ? path : draft_of(path);
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file && (direct || std::rename(draft.c_str(), resolved(path).c_str()) == 0)) return;
  const int cause = errno;
  if (!direct) std::remove(draft.c_str());
  errno = cause;
  throw cannot_write(path);
}

Spool::Spool() : file_(std::tmpfile()) { check(file_ != nullptr); }

void Spool::check(bool written) {
  if (!written) throw cannot_write("a temporary file");
}

void Spool::copy_to(std::FILE* destination) {
  flush();
  std::array<char, 1U << 16U> block{};
  for (std::ifstream file(path()); file.read(block.data(), block.size()).gcount() > 0;) {
    std::fwrite(block.data(), 1, static_cast<std::size_t>(file.gcount()), destination);
  }
}

void Spool::clear() {
  check(std::fseek(file_.get(), 0, SEEK_SET) == 0 && ftruncate(fileno(file_.get()), 0) == 0);
}

std::string Spool::path() const { return fmt::format("/proc/self/fd/{}", fileno(file_.get())); }

void warn(std::string_view text) { fmt::print(stderr, "respawnlab: warning: {}\n", text); }

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("_-./=,+:", letter) != nullptr;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + replaced(text, "'", "'\\''") + "'";
}

}  // namespace respawn
