#include "harness/io/output.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "harness/io/text.h"

namespace respawn {
namespace {

namespace fs = std::filesystem;

InputError cannot_write(const std::string& path) {
  return {path, fmt::format("cannot write: {}", std::strerror(errno))};
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  struct stat first{}, second{};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/// A device, a pipe or a file that we hold open for writing cannot be replaced, only written to.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  const fs::directory_iterator descriptors("/proc/self/fd", ignored);
  return fs::is_other(path, ignored) || std::any_of(descriptors, {}, [&](const fs::path& open) {
           return is_same_file(open, path) &&
                  (fcntl(std::stoi(open.filename()), F_GETFL) & O_ACCMODE) != O_RDONLY;
         });
}

/// Also through a link to a file that does not exist yet.
fs::path resolved(const std::string& path) {
  constexpr int kMaxLinks = 40;
  std::error_code failure;
  fs::path target = fs::absolute(path, failure);
  for (int link = 0; link < kMaxLinks && fs::is_symlink(target, failure); ++link)
    target = target.parent_path() / fs::read_symlink(target, failure);
  const fs::path plain = fs::weakly_canonical(target, failure);
  return failure ? target : plain;
}

std::string draft_of(const std::string& path) {
  return fmt::format("{}.{}.part", resolved(path).string(), getpid());
}

std::vector<std::string> kept_warnings;

}  // namespace

void check_writable(const std::string& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw InputError(path, "this is a folder, not a file");
  if (is_stream(path)) return;
  if (fs::exists(path, ignored) && access(path.c_str(), W_OK) != 0) throw cannot_write(path);
  if (!std::ofstream(draft_of(path))) throw cannot_write(path);
  fs::remove(draft_of(path), ignored);
}

bool would_replace_content(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored) && !is_stream(path);
}

bool are_one_output(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return !fs::is_character_file(a, ignored) && (is_same_file(a, b) || resolved(a) == resolved(b));
}

bool is_standard_output(const std::string& path) { return is_same_file(path, "/proc/self/fd/1"); }

void write_whole(const std::string& path, std::string_view text) {
  // Opened anew, these would have a position of their own, and be written over.
  if (is_standard_output(path)) return fmt::print("{}", text);
  if (is_same_file(path, "/proc/self/fd/2")) return fmt::print(stderr, "{}", text);
  const bool direct = is_stream(path);
  const std::string draft = direct ? path : draft_of(path);
  std::ofstream file(draft, direct ? std::ios::app : std::ios::out);
  std::error_code ignored;
  if (!direct && fs::exists(path, ignored))
    fs::permissions(draft, fs::status(path, ignored).permissions(), ignored);
  file << text;
  file.close();
  if (file && (direct || std::rename(draft.c_str(), resolved(path).c_str()) == 0)) return;
  const int cause = errno;
  if (!direct) std::remove(draft.c_str());
  errno = cause;
  throw cannot_write(path);
}

std::string contents_of(const std::string& path) {
  std::ostringstream all;
  all << std::ifstream(path, std::ios::binary).rdbuf();
  return all.str();
}

Spool::Spool(std::FILE* file) : file_(file, std::fclose) { check(file_ != nullptr); }

Spool Spool::in_memory() { return Spool(fdopen(memfd_create("respawnlab", 0), "w+")); }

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

std::string Spool::text() const { return contents_of(path()); }

void Spool::clear() {
  check(std::fseek(file_.get(), 0, SEEK_SET) == 0 && ftruncate(descriptor(), 0) == 0);
}

std::string Spool::path() const { return fmt::format("/proc/self/fd/{}", descriptor()); }

void warn(std::string_view text) {
  std::fflush(stdout);
  fmt::print(stderr, "respawnlab: warning: {}\n", text);
  kept_warnings.emplace_back(text);
}

const std::vector<std::string>& warnings_given() { return kept_warnings; }

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("_-./=,+:", letter) != nullptr;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + replaced(text, "'", "'\\''") + "'";
}

std::string shell_assignment(const char* variable) {
  const std::string value = environment(variable);
  return value.empty() ? "" : fmt::format("{}={} ", variable, shell_word(value));
}

}  // namespace respawn
