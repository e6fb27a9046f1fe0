#include "harness/isolate/compiler.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/personality.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>

#include "harness/io/line_reader.h"
#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRestarted = "RESPAWNLAB_RESTARTED";
const std::vector<std::string_view> kBuildFlags = split(
    "-O1 -g -shared -fPIC -ffp-contract=off -fsanitize=address,undefined -fno-sanitize-recover=all "
    "-fno-omit-frame-pointer -Wl,-Bsymbolic",
    ' ');
constexpr const char* kAsanOptions =
    "detect_leaks=1:leak_check_at_exit=0:handle_abort=1:handle_sigill=1:color=never:"
    "quarantine_size_mb=8:max_allocation_size_mb=1024:max_malloc_fill_size=16384:"
    "malloc_context_size=4:print_legend=0:detect_stack_use_after_return=0";

bool is_c(const std::string& source) {
  const std::string extension = fs::path(source).extension();
  if (extension == ".c") return true;
  for (const std::string_view cpp : {".cpp", ".cc", ".cxx", ".c++", ".c"}) {
    if (lower_case(extension) == cpp) return false;
  }
  throw InputError(source, "a candidate is one source file that ends in .c or .cpp");
}

std::string compiler_for(const std::string& source) {
  const char* chosen = std::getenv(is_c(source) ? "CC" : "CXX");
  if (chosen != nullptr && *chosen != 0) return chosen;
  return is_c(source) ? "cc" : "c++";
}

struct Finished {
  bool succeeded;
  std::string output;
};

/// $CC may hold several words, as in make. Every argument stays one word.
Finished run_compiler(const std::string& source, const std::vector<std::string>& arguments) {
  constexpr int kNotFound = 127;
  const std::string compiler = compiler_for(source);
  std::string command = compiler;
  for (const std::string& argument : arguments) command += " " + shell_word(argument);
  std::FILE* pipe = popen((command + " 2>&1 </dev/null").c_str(), "r");
  if (pipe == nullptr) throw InputError(compiler, std::strerror(errno));
  std::string output;
  std::array<char, 4096> block{};
  while (std::fgets(block.data(), block.size(), pipe) != nullptr) output += block.data();
  const int status = pclose(pipe);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) {
    throw InputError(source, fmt::format("needs the compiler {}; install GCC or Clang, or set {}",
                                         in_quotes(compiler), is_c(source) ? "CC" : "CXX"));
  }
  return {status == 0, output.substr(0, output.find_last_not_of('\n') + 1)};
}

bool is_clang(const std::string& source) {
  return run_compiler(source, {"--version"}).output.find("clang") != std::string::npos;
}

std::string asan_runtime(const std::string& source) {
  utsname machine{};
  uname(&machine);
  std::vector<std::string> names{"libasan.so"};
  if (is_clang(source)) {
    names = {fmt::format("libclang_rt.asan-{}.so", &machine.machine[0]), "libclang_rt.asan.so"};
  }
  for (const std::string& name : names) {
    std::string path = run_compiler(source, {"-print-file-name=" + name}).output;
    if (path.starts_with('/')) return path;
  }
  throw InputError(source, fmt::format("{} has no AddressSanitizer library; install {}",
                                       in_quotes(compiler_for(source)), names.front()));
}

/// Compilers leave an array that ends a struct unchecked, in case it is C89's way to a flexible
/// one: `int items[1]; }`. GCC can check all such arrays or none, so there the source decides.
std::string last_array_check(const std::string& source) {
  if (is_clang(source)) {
    const std::string flag = "-fstrict-flex-arrays=1";
    return run_compiler(source, {flag, "-fsyntax-only", "-xc", "/dev/null"}).succeeded ? flag : "";
  }
  std::string text = LineReader::open(source).rest(64);
  std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
  const auto has = [&](const char* words) { return text.find(words) != std::string::npos; };
  return has("[1];}") || has("[1];/") ? "" : "-fsanitize=bounds-strict";
}

class ScratchFolder {
 public:
  ScratchFolder() : path_(fs::temp_directory_path() / "respawnlab-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw InputError(path_, std::strerror(errno));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::string first_lines(const std::string& output) {
  constexpr std::size_t kMostLines = 30;
  std::vector<std::string_view> lines = split(output, '\n');
  lines.resize(std::min(lines.size(), kMostLines));
  return joined(lines, "\n");
}

}  // namespace

SharedLibrary::SharedLibrary(std::string source, const std::vector<std::string>& flags,
                             const Header& header)
    : source_(std::move(source)) {
  const ScratchFolder scratch;
  const fs::path included = fs::path(scratch.path()) / header.path;
  fs::create_directories(included.parent_path());
  write_whole(included, header.text);

  const std::string built = scratch.path() + "/candidate.so";
  std::vector<std::string> arguments(kBuildFlags.begin(), kBuildFlags.end());
  arguments.insert(arguments.end(), {"-I" + scratch.path(), "-o", built});
  arguments.emplace_back("-Wl,--wrap=memmove,--wrap=__asan_memmove");  // see fast_memmove.cpp
  if (is_clang(source_)) arguments.emplace_back("-shared-libasan");
  if (const std::string flag = last_array_check(source_); !flag.empty()) arguments.push_back(flag);
  if (!is_c(source_)) arguments.insert(arguments.end(), {"-std=gnu++20", "-D_GLIBCXX_ASSERTIONS"});
  arguments.push_back(source_.starts_with('-') || source_.starts_with('@') ? "./" + source_
                                                                           : source_);
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  arguments.emplace_back("-lm");

  const Finished compiled = run_compiler(source_, arguments);
  descriptor_ = open(built.c_str(), O_RDONLY | O_CLOEXEC);
  if (!compiled.succeeded || descriptor_ < 0) {
    throw InputError(source_, "does not compile:\n" + first_lines(compiled.output));
  }
  path_ = fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

SharedLibrary::~SharedLibrary() { close(descriptor_); }

void restart_under_sanitizer(const std::string& source, char** argv) {
  if (std::getenv(kRestarted) != nullptr) {
    unsetenv(kRestarted);
    unsetenv("LD_PRELOAD");  // the compiler must not inherit it
    if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) return;
    throw InputError(source, "the AddressSanitizer library could not be loaded");
  }
  LineReader::open(source);  // a missing file gets the usual message
  if (dlsym(RTLD_DEFAULT, "__asan_init") == nullptr) {
    setenv("LD_PRELOAD", asan_runtime(source).c_str(), 1);
  }
  setenv(kRestarted, "1", 1);
  setenv("ASAN_OPTIONS", kAsanOptions, 1);
  setenv("UBSAN_OPTIONS", "color=never", 1);
  unsetenv("LSAN_OPTIONS");
  // Older ASan libraries cannot place their shadow memory under newer kernels' randomisation.
  personality(static_cast<unsigned>(personality(0xFFFFFFFF)) | ADDR_NO_RANDOMIZE);
  execv("/proc/self/exe", argv);
  throw InputError(source, fmt::format("cannot restart under ASan: {}", std::strerror(errno)));
}

}  // namespace respawn
