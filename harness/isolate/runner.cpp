// Starts the command again, with a sanitizer or libFuzzer linked in.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <cstring>

#include "harness/io/output.h"
#include "harness/io/text.h"
#include "harness/isolate/call_monitor.h"
#include "harness/isolate/compiler.h"

namespace respawn {
namespace {

constexpr const char* kRestarted = "RESPAWNLAB_RESTARTED";
constexpr std::string_view kRunner = R"(
int respawnlab_main(int, char**);
int main(int argc, char** argv) { return respawnlab_main(argc, argv); }
)";
// libFuzzer brings a main() of its own, which only the children call. See fuzzer.cpp.
constexpr std::string_view kFuzzingRunner = R"(
typedef __SIZE_TYPE__ size;
int respawnlab_main(int, char**), __real_main(int, char**), respawnlab_test(char*, size);
size respawnlab_mutate(char*, size, char*, size, char*, size);
int __wrap_main(int argc, char** argv) { return respawnlab_main(argc, argv); }
int respawnlab_libfuzzer(int argc, char** argv) { return __real_main(argc, argv); }
int LLVMFuzzerTestOneInput(char* data, size n) { return respawnlab_test(data, n); }
size LLVMFuzzerCustomMutator(char* data, size n, size most, unsigned seed) {
  return respawnlab_mutate(data, n, 0, 0, data, most);
}
size LLVMFuzzerCustomCrossOver(char* a, size n, char* b, size m, char* out, size most, unsigned seed) {
  return respawnlab_mutate(a, n, b, m, out, most);
}
)";

// Symbolizing is slow, and shrinking repeats a crash, so crash_report.cpp does it once.
constexpr const char* kUbsanOptions = "color=never:symbolize=0:print_stacktrace=1";
constexpr const char* kAsanOptions =
    "color=never:symbolize=0:detect_leaks=1:leak_check_at_exit=0:handle_abort=1:handle_sigill=1:"
    "quarantine_size_mb=8:max_allocation_size_mb=2048:max_malloc_fill_size=16384:"
    "malloc_context_size=10:print_legend=0:detect_stack_use_after_return=0:"
    "intercept_tls_get_addr=0";  // or a thread-local variable crashes LeakSanitizer

/// The shared library that all of the command is in.
std::filesystem::path own_library() {
  Dl_info self{};
  dladdr(&kRunner, &self);
  return std::filesystem::absolute(self.dli_fname);
}

struct Linked : ToolResult {
  std::unique_ptr<Executable> runner;
};

Linked link_runner(const std::string& driver, std::string_view source) {
  const ScratchFolder scratch;
  const std::filesystem::path library = own_library();
  write_whole(scratch / "runner.c", source);
  // At a fixed address, since newer kernels may put a program where older runtimes keep their heap.
  Linked linked{scratch.run(
      driver,
      {"-fsanitize=address,undefined", "-no-pie", "-rdynamic", "-Wl,--no-as-needed", "-o",
       scratch / "runner", "-xc", scratch / "runner.c", "-xnone", library,
       "-Wl,--allow-shlib-undefined", "-Xlinker", "-rpath", "-Xlinker", library.parent_path()})};
  if (linked.succeeded) linked.runner = std::make_unique<Executable>(scratch / "runner");
  return linked;
}

bool has_restarted() {
  static const bool restarted = std::getenv(kRestarted) != nullptr;
  if (!restarted) return false;
  if (!has_asan()) throw InputError("the compiler links no AddressSanitizer that can be reached");
  unsetenv(kRestarted);
  prctl(PR_SET_NAME, "respawnlab");
  return true;
}

[[noreturn]] void restart(const std::string& program, char** argv) {
  constexpr rlim_t kAsanAddresses = rlim_t{21} << 40U;
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < kAsanAddresses) {
    throw InputError("out of memory",
                     "AddressSanitizer reserves terabytes of addresses, so it cannot run under "
                     "ulimit -v");
  }
  setenv(kRestarted, "1", 1);
  setenv("ASAN_OPTIONS", kAsanOptions, 1);
  setenv("UBSAN_OPTIONS", kUbsanOptions, 1);
  for (const char* variable : {"LSAN_OPTIONS", "GCOV_PREFIX", "GCOV_PREFIX_STRIP"})
    unsetenv(variable);
  execv(program.c_str(), argv);
  throw InputError("cannot restart under ASan", std::strerror(errno));
}

}  // namespace

void restart_in_runner(const UserCode& code, char** argv) {
  if (has_restarted()) return;
  if (has_asan()) restart("/proc/self/exe", argv);
  const std::string driver = Compiler(code).driver();
  const Linked linked = link_runner(driver, kRunner);
  if (linked.runner) restart(linked.runner->path(), argv);
  throw InputError(
      joined(code.files, " "),
      fmt::format("{} cannot link a program with ASan and UBSan; install GCC's libasan "
                  "and libubsan, or Clang's compiler-rt:\n{}",
                  in_quotes(driver), first_lines(linked.output)));
}

void restart_with_libfuzzer(char** argv) {
  if (has_restarted()) return;
  Arguments drivers;
  for (const char* variable : {"CC", "CXX"}) {
    const std::string chosen = environment(variable);
    if (chosen.find("clang") == std::string::npos) continue;  // GCC is meant for other work
    drivers.emplace_back(chosen);
    if (!run_tool(chosen, {"--version"}).succeeded)
      throw InputError(variable,
                       in_quotes(chosen) + " cannot be run; correct that variable, or unset it");
  }
  if (drivers.empty())
    drivers = words_in(
        "clang-19 clang clang-22 clang-21 clang-20 clang-18 clang-17 clang-16 clang-15 clang-14");
  std::string why = fmt::format("{} is not installed", in_quotes(drivers.front()));
  for (const std::string& driver : drivers) {
    const std::string for_cpp = driver + " --driver-mode=g++";
    const Linked linked =
        link_runner(for_cpp + " -fsanitize=fuzzer -Wl,--wrap=main", kFuzzingRunner);
    if (linked.was_found)
      why = fmt::format("{} cannot link libFuzzer:\n{}", in_quotes(driver),
                        first_lines(linked.output));
    if (!linked.runner) continue;
    setenv("CC", (driver + " --driver-mode=gcc").c_str(), 1);
    setenv("CXX", for_cpp.c_str(), 1);
    restart(linked.runner->path(), argv);
  }
  throw InputError(
      "fuzzing needs Clang with libFuzzer, in Debian's packages clang-19 and libclang-rt-19-dev",
      why);
}

std::filesystem::path part_of_the_command(std::string_view name) {
  const std::filesystem::path file = own_library().replace_filename(name);
  if (std::filesystem::exists(file)) return file;
  throw InputError(file, "this part of respawnlab is missing; build and install all of it");
}

}  // namespace respawn
