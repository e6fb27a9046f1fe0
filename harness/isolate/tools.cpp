#include "harness/isolate/tools.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <random>
#include <sstream>

#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn {
namespace {

std::string scratch_parent() { return environment("TMPDIR", "/tmp"); }

/// The name has 64 random bits, so the remover cannot meet another run's folder.
std::string new_scratch_path() {
  std::random_device random;
  return std::filesystem::absolute(scratch_parent()) /
         fmt::format("respawnlab-{:08x}{:08x}", random(), random());
}

/// The read returns when the shell's input ends. If we are killed, a tool may go on writing until
/// run_tool()'s guard kills it. That can make rm fail, so it is tried again in the background.
std::string removal_script(const std::string& folder) {
  return fmt::format(
      "exec >/dev/null 2>&1; read -r _; [ -d {0} ] || exit\n"
      "PATH=/usr/bin:/bin:$PATH\n"  // the user's may lack rm
      "rm -rf {0} && exit\n"
      "for seconds in 1 2 4 8; do sleep $seconds; rm -rf {0} && exit; done &",
      shell_word(folder));
}

}  // namespace

ToolResult run_tool(const std::string& program, const Arguments& arguments) {
  constexpr int kNotFound = 127;
  constexpr int kSignalled = 128;
  std::string command = program;
  for (const std::string& argument : arguments) command += " " + shell_word(argument);
  // Descriptor 3 is the shell's input. Once that ends, a background job signals the whole group:
  // twice, since the tool may be just starting, and then so that it cannot be ignored.
  const std::string guard =
      "exec 3<&0 </dev/null; (read -r _ <&3; trap '' TERM; kill 0; sleep 0.1; kill 0; sleep 2; "
      "kill -KILL 0) >/dev/null 2>&1 &";
  // The trap lets the shell outlive that signal, so that it waits while the tool tidies up.
  const std::string run = "trap : TERM\n" + command + " 3<&-\ncode=$?";
  const std::string end_guard = "exec >/dev/null 2>&1; kill -KILL $!; wait; exit $code";
  ChildProcess shell(guard + run + "\n" + end_guard);
  while (!shell.has_ended()) shell.wait_briefly();
  const int status = shell.status();
  const std::string& output = shell.output;
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
  return {status == 0, code != kNotFound, output.substr(0, output.find_last_not_of('\n') + 1),
          std::max(0, code - kSignalled)};
}

std::string first_lines(const std::string& output) {
  constexpr std::size_t kMaxLines = 30;
  Arguments lines = words_in(replaced(output, "\r", ""), '\n');
  lines.resize(std::min(lines.size(), kMaxLines));
  std::ranges::transform(lines, lines.begin(), printable);
  return joined(lines, "\n");
}

Arguments words_in(std::string_view text, char separator) {
  Arguments words;
  for (const std::string_view word : split(text, separator)) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

Arguments quoted_words_in(const std::string& text) {
  Arguments words;
  for (std::istringstream rest(text); (rest >> std::ws).good();)
    rest >> std::quoted(words.emplace_back(), rest.peek() == '\'' ? '\'' : '"', '\0');
  return words;
}

ScratchFolder::ScratchFolder() : path_(new_scratch_path()), remover_(removal_script(path_)) {
  // The remover comes first, so that no signal can leave the folder without one.
  if (mkdir(path_.c_str(), S_IRWXU) == 0) return;
  const std::string cause = std::strerror(errno);
  throw InputError("TMPDIR", fmt::format("cannot make a temporary folder in {}: {}",
                                         in_quotes(scratch_parent()), cause));
}

ToolResult ScratchFolder::run(const std::string& program, const Arguments& arguments) const {
  return run_tool(fmt::format("TMPDIR={} {}", shell_word(path_), program), arguments);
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
