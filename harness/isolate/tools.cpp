#include "harness/isolate/tools.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "harness/io/input_error.h"
#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn {

Finished run_tool(const std::string& program, const Arguments& arguments) {
  constexpr int kNotFound = 127;
  constexpr int kSignalled = 128;
  std::string command = program;
  for (const std::string& argument : arguments) command += " " + shell_word(argument);
  std::FILE* pipe = popen((command + " 2>&1 </dev/null").c_str(), "r");
  if (pipe == nullptr) throw InputError(program, std::strerror(errno));
  std::string output;
  std::array<char, 4096> block{};
  while (std::fgets(block.data(), block.size(), pipe) != nullptr) output += block.data();
  const int status = pclose(pipe);
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
  return {status == 0, code != kNotFound, output.substr(0, output.find_last_not_of('\n') + 1),
          std::max(0, code - kSignalled)};
}

std::string first_lines(const std::string& output) {
  constexpr std::size_t kMostLines = 30;
  std::vector<std::string_view> lines = split(output, '\n');
  lines.resize(std::min(lines.size(), kMostLines));
  return joined(lines, "\n");
}

Arguments words_in(std::string_view text, char separator) {
  Arguments words;
  for (const std::string_view word : split(text, separator)) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::absolute(std::filesystem::temp_directory_path()) /
            "respawnlab-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw InputError(path_, std::strerror(errno));
  // The pipe ends when this process does, however it dies.
  const std::string clean_up =
      "trap '' HUP INT TERM; exec >/dev/null 2>&1; read -r _; rm -rf " + shell_word(path_);
  janitor_ = popen(clean_up.c_str(), "we");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  if (janitor_ != nullptr) pclose(janitor_);
}

Executable::Executable(const std::string& file)
    : descriptor_(memfd_create("respawnlab", MFD_CLOEXEC)),
      path_(fmt::format("/proc/{}/fd/{}", getpid(), descriptor_)) {
  std::ofstream copy(path_, std::ios::binary);
  if (!(copy << std::ifstream(file, std::ios::binary).rdbuf() << std::flush)) {
    throw InputError(file, fmt::format("cannot be copied into memory: {}", std::strerror(errno)));
  }
}

Executable::~Executable() { close(descriptor_); }

}  // namespace respawn
