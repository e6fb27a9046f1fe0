#include <sys/prctl.h>

#include <cstring>
#include <filesystem>

#include "harness/io/input_error.h"
#include "harness/io/text.h"
#include "harness/isolate/compiler.h"
#include "harness/isolate/watch.h"

namespace respawn {
namespace {

constexpr const char* kRestarted = "RESPAWNLAB_RESTARTED";
constexpr std::string_view kRunner =
    "int respawnlab_main(int, char**);\n"
    "int main(int argc, char** argv) { return respawnlab_main(argc, argv); }\n";

// Symbolizing is slow, and shrinking repeats a crash, so crash_report.cpp does it once.
constexpr const char* kUbsanOptions = "color=never:symbolize=0:print_stacktrace=1";
constexpr const char* kAsanOptions =
    "color=never:symbolize=0:detect_leaks=1:leak_check_at_exit=0:handle_abort=1:handle_sigill=1:"
    "quarantine_size_mb=8:max_allocation_size_mb=2048:max_malloc_fill_size=16384:"
    "malloc_context_size=6:print_legend=0:detect_stack_use_after_return=0";

/// The shared library that all of the command is in.
std::filesystem::path own_library() {
  Dl_info self{};
  dladdr(&kRunner, &self);
  return std::filesystem::absolute(self.dli_fname);
}

}  // namespace

void restart_in_runner(const UserCode& code, char** argv) {
  if (std::getenv(kRestarted) != nullptr) {
    if (!has_asan())
      throw InputError(joined(code.files, " "),
                       "its compiler links no AddressSanitizer that can be reached");
    unsetenv(kRestarted);
    prctl(PR_SET_NAME, "respawnlab");
    return;
  }
  std::unique_ptr<Executable> runner;
  if (!has_asan()) {
    const std::filesystem::path library = own_library();
    runner =
        Compiler(code).link_runner(kRunner, {library, "-Wl,--allow-shlib-undefined", "-Xlinker",
                                             "-rpath", "-Xlinker", library.parent_path()});
  }
  setenv(kRestarted, "1", 1);
  setenv("ASAN_OPTIONS", kAsanOptions, 1);
  setenv("UBSAN_OPTIONS", kUbsanOptions, 1);
  for (const char* variable : {"LSAN_OPTIONS", "GCOV_PREFIX", "GCOV_PREFIX_STRIP"})
    unsetenv(variable);
  execv(runner ? runner->path().c_str() : "/proc/self/exe", argv);
  throw InputError(joined(code.files, " "),
                   fmt::format("cannot restart under ASan: {}", std::strerror(errno)));
}

}  // namespace respawn
