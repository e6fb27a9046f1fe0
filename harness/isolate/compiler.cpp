#include "harness/isolate/compiler.h"

#include <filesystem>

#include "harness/io/line_reader.h"
#include "harness/io/output.h"
#include "harness/io/stop.h"
#include "harness/io/text.h"
#include "harness/isolate/call_monitor.h"
#include "harness/isolate/comparisons.h"
#include "harness/isolate/workers.h"

namespace respawn {
namespace {

namespace fs = std::filesystem;

// The one list of flags, for every command, fuzzer and benchmark. Addr2line reads DWARF 4 best.
constexpr std::string_view kEveryBuild =
    "-gdwarf-4 -fPIC -fno-semantic-interposition -ffp-contract=off -fstack-clash-protection";
// MSVC's keywords, divided by semicolons. A __declspec that has no macro here is ignored.
constexpr std::string_view kMsvcKeywords =
    "-D__cdecl=;-D__stdcall=;-D__fastcall=;-D__thiscall=;-D__int64=long long;-Wno-long-long;"
    "-D__int32=int;-D__int16=short;-D__int8=char;"
    "-D__forceinline=__inline__ __attribute__((always_inline));-Wno-attributes;"
    "-D__declspec(what)=__attribute__((declspec_##what));-Ddeclspec_align(n)=aligned(n);"
    "-Ddeclspec_selectany=weak";
// The checks that GCC and Clang both have, so that they give one verdict. See wrappers.cpp for
// bounds.
constexpr std::string_view kSanitizers =
    "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize=pointer-overflow "
    "-fno-sanitize-recover=all -fsanitize-recover=bounds";
constexpr std::string_view kChecked =
    "-O1 -fno-omit-frame-pointer -fno-optimize-sibling-calls -D_GLIBCXX_ASSERTIONS";
// See comparisons.h. Clang's comparisons are traced by an edit of its assembly.
constexpr std::string_view kGccTraced = "-fsanitize-coverage=trace-cmp";
constexpr std::string_view kFuzzed =
    "-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth";
// Optimised, GCC counts no line that only jumps, such as a `break`.
constexpr std::string_view kDebug = "-O0 --coverage";
constexpr std::string_view kOptimised = "-O2 -DNDEBUG";

// See wrappers.cpp, heap.cpp and comparisons.cpp.
constexpr std::string_view kWrappedUnderAsan =
    "memmove memcpy memset __asan_memmove __asan_memcpy __asan_memset __ubsan_handle_out_of_bounds";
constexpr std::string_view kWrappedAllocator =
    "malloc calloc realloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm";
constexpr std::string_view kTracers =
    "cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 cmpf cmpd switch";
constexpr std::string_view kWrappedClocks =
    "time clock clock_gettime timespec_get gettimeofday _ZNSt6chrono3_V212steady_clock3nowEv "
    "_ZNSt6chrono3_V212system_clock3nowEv";

constexpr std::string_view kGccChecks = "-fsanitize=bounds-strict -fsanitize-recover=bounds-strict";
constexpr std::string_view kGccX87 = "-mfpmath=387 -fexcess-precision=fast";
// Clang has no x87 code for 64 bits, but doubles are what that unit works in at 53 bits.
constexpr std::string_view kClangX87 = "-ffp-eval-method=double -Wno-c++11-narrowing";
// Debian's multilib compilers lack the kernel's headers, which are the same for both widths.
constexpr std::string_view kI386 = "-m32 -idirafter /usr/include/x86_64-linux-gnu";
// GCC keeps to the x87 unit even where the code may use SSE's intrinsics.
constexpr std::string_view kGccI386 =
    "-msse2 -fno-tree-vectorize -mfpmath=387 -fexcess-precision=fast";
constexpr std::string_view kClangI386 = "-mno-sse";

// At Windows' rate, since glibc's would wrap a 32-bit clock() within the hour.
constexpr std::string_view kTimeHeader =
    "#pragma GCC system_header\n#include_next <time.h>\n#ifdef __i386__\n#undef CLOCKS_PER_SEC\n"
    "#define CLOCKS_PER_SEC 1000L\n#endif\n";

constexpr std::string_view kUtf16 = "GCC and Clang cannot read UTF-16; save it as UTF-8";
constexpr std::string_view kWindowsOnly =
    "<windows.h> exists only on Windows. Put what needs it behind #ifdef _WIN32, or build the fix "
    "with `new --driver` and your own compiler, for `verify --program`";

enum class Language : std::uint8_t { kC, kCpp, kHeader };

std::optional<Language> language_of(const std::string& file) {
  const std::string extension = fs::path(file).extension();
  if (extension == ".c") return Language::kC;
  const auto among = [&](std::string_view list) {
    return std::ranges::count(words_in(list), lower_case(extension)) > 0;
  };
  if (among(".cpp .cc .cxx .c++ .c")) return Language::kCpp;
  return among(".h .hpp .hh .hxx .inl .inc") ? std::optional(Language::kHeader) : std::nullopt;
}

void add(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

/// The value of a macro in what `cc -dM -E` prints, or 0.
int macro(const std::string& definitions, std::string_view name) {
  const std::string start = fmt::format("#define {} ", name);
  const std::size_t at = definitions.find(start);
  return at == std::string::npos ? 0 : std::atoi(definitions.c_str() + at + start.size());
}

/// The compiler's message, after the way on if its cause is one that Windows users meet.
std::string with_advice(const std::string& output) {
  const auto says = [&](const char* words) {
    return lower_case(output).find(words) != output.npos;
  };
  const bool lacks_windows = says("windows.h: no") || says("windows.h' file not");
  if (!lacks_windows && !says("null character") && !says("utf-16")) return first_lines(output);
  return fmt::format("{}:\n{}", lacks_windows ? kWindowsOnly : kUtf16, first_lines(output));
}

}  // namespace

Compiler::Compiler(UserCode code) : code_(std::move(code)), name_(joined(code_.files, " ")) {
  // A source may also come among the flags.
  Arguments files = code_.files;
  for (auto flag = code_.flags.begin(); flag != code_.flags.end();) {
    const bool is_source = !flag->starts_with('-') &&
                           language_of(*flag).value_or(Language::kHeader) != Language::kHeader &&
                           (flag == code_.flags.begin() || flag[-1] != "-include");
    if (is_source) files.push_back(*flag);
    flag = is_source ? code_.flags.erase(flag) : flag + 1;
  }
  for (const std::string& file : files) {
    LineReader::open(file);  // a missing file gets the usual message
    const std::optional<Language> language = language_of(file);
    if (!language) throw InputError(file, "a candidate's files end in .c, .cpp or .h");
    if (contents_of(file).substr(0, 8).find('\0') != std::string::npos)
      throw InputError(file, std::string(kUtf16));
    if (language == Language::kHeader) {
      include_flags_.push_back("-I" + fs::absolute(file).parent_path().string());
    } else if (std::ranges::none_of(sources_,
                                    [&](auto& other) { return fs::equivalent(file, other); })) {
      sources_.push_back(file.starts_with('-') || file.starts_with('@') ? "./" + file : file);
    }
  }
  if (sources_.empty())
    throw InputError(name_, "a candidate needs a source file that ends in .c or .cpp");

  const bool any_cpp = std::ranges::count(sources_, Language::kCpp, language_of) > 0;
  variable_ = any_cpp ? "CXX" : "CC";
  driver_ = environment(variable_, any_cpp ? "c++" : "cc");
  const ToolResult macros = run_tool(driver_, {"-dM", "-E", "-xc", "/dev/null"});
  if (macro(macros.output, "__GNUC__") == 0) {
    const std::string said =
        macros.succeeded ? "" : " (" + printable(macros.output.substr(0, 200)) + ")";
    const std::string cause =
        fmt::format("{} is {}", in_quotes(driver_),
                    macros.was_found ? "not a working GCC or Clang" + said : "not installed");
    if (!environment(variable_).empty())
      throw InputError(variable_, cause + "; correct that variable, or unset it");
    throw InputError(
        name_, fmt::format("needs the compiler, but {}; install GCC or Clang, or set {}", cause,
                           variable_));
  }
  is_clang_ = macro(macros.output, "__clang__") != 0;
  major_version_ = macro(macros.output, is_clang_ ? "__clang_major__" : "__GNUC__");

  const fs::path header = scratch_ / code_.header_path;
  fs::create_directories(header.parent_path());
  write_whole(header, code_.header_text);
  write_whole(scratch_ / "time.h", kTimeHeader);
  include_flags_.insert(include_flags_.begin(), "-I" + scratch_ / "");
}

Arguments Compiler::flags_for(Compilation compilation) const {
  std::vector<std::string_view> flags{kEveryBuild, is_clang_ ? "-Qunused-arguments" : ""};
  if (compilation == Compilation::kOptimised || compilation == Compilation::kX87) {
    flags.push_back(kOptimised);
    if (compilation == Compilation::kX87) flags.push_back(is_clang_ ? kClangX87 : kGccX87);
  } else if (compilation == Compilation::kI386) {
    flags.insert(flags.end(), {kOptimised, kI386, is_clang_ ? kClangI386 : kGccI386});
  } else if (compilation == Compilation::kDebug) {
    flags.push_back(kDebug);
  } else {
    flags.insert(flags.end(),
                 {kChecked, kSanitizers, is_clang_ ? "-fno-sanitize=function" : kGccChecks});
    if (compilation == Compilation::kSanitised) flags.emplace_back("--coverage");
    if (compilation == Compilation::kTraced && !is_clang_) flags.push_back(kGccTraced);
    if (compilation == Compilation::kFuzzed) flags.push_back(kFuzzed);
    if (is_clang_ && major_version_ >= 15) flags.emplace_back("-fstrict-flex-arrays=1");
    if (major_version_ >= 12) flags.emplace_back("-ftrivial-auto-var-init=pattern");
  }
  return words_in(joined(flags, " "));
}

std::string Compiler::output(Compilation compilation, std::optional<std::size_t> source) const {
  return scratch_ / fmt::format("{}{}", kCompilations[compilation],
                                source ? fmt::format("-{}.o", *source) : ".so");
}

ToolResult Compiler::compile_source(Compilation compilation, std::size_t source,
                                    const Arguments& macros) const {
  const bool is_c = language_of(sources_[source]) == Language::kC;
  Arguments arguments = flags_for(compilation);
  add(arguments, macros);
  add(arguments, include_flags_);
  // C would take an undeclared function for one that returns an int.
  arguments.emplace_back(is_c ? "-Werror=implicit-function-declaration" : "-std=gnu++20");
  for (const std::string& flag : code_.flags) {
    const bool for_other_language =
        flag.starts_with("-std=") && is_c == (flag.find("++") != std::string::npos);
    // Our own flags may cause warnings, such as NDEBUG that of an unused variable.
    const bool is_strict = flag.starts_with("-Werror") && compilation != Compilation::kSanitised;
    if (!for_other_language && !is_strict && flag != "-w") arguments.push_back(flag);
  }
  // After the user's flags, since the entry point must be found, and the code inspected.
  const std::string object = output(compilation, source);
  add(arguments,
      {"-fvisibility=default", "-fno-lto", is_c ? "-xc" : "-xc++", sources_[source], "-o", object});
  if (compilation >= Compilation::kTraced && !is_clang_) {
    arguments.push_back("-fdump-tree-gimple=" + object + ".txt");  // for constants()
  } else if (compilation >= Compilation::kTraced) {
    add(arguments, {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"});
    if (ToolResult translated = scratch_.run(driver_, arguments); !translated.succeeded)
      return translated;
    write_whole(object + ".ll", with_traced_comparisons(contents_of(object)));
    fs::rename(object, object + ".txt");
    arguments = flags_for(compilation);
    add(arguments, {object + ".ll", "-o", object});
  }
  arguments.emplace_back("-c");
  return scratch_.run(driver_, arguments);
}

Arguments Compiler::objects(Compilation compilation) const {
  Arguments files;
  for (std::size_t i = 0; i < sources_.size(); ++i) files.push_back(output(compilation, i));
  return files;
}

ToolResult Compiler::link_program() const {
  write_whole(scratch_ / "main.c", code_.main_text);
  const std::string program = output(Compilation::kI386);
  Arguments arguments = flags_for(Compilation::kI386);
  // The first of two main() functions counts, since a fix may have one for its own tests.
  add(arguments, {"-D_DEFAULT_SOURCE", include_flags_[0], "-xc", scratch_ / "main.c", "-xnone",
                  "-Wl,-z,muldefs", "-o", program});
  add(arguments, objects(Compilation::kI386));
  for (const std::string& name : words_in(kWrappedClocks))
    arguments.push_back("-Wl,--wrap=" + name);
  std::ranges::remove_copy_if(code_.flags, std::back_inserter(arguments),
                              [](auto& flag) { return flag.starts_with("-std="); });
  add(arguments, {"-w", "-lm"});
  const ToolResult linked = scratch_.run(driver_, arguments);
  // Some kernels run no 32-bit program.
  return linked.succeeded ? run_tool("/lib/ld-linux.so.2 --verify", {program}) : linked;
}

ToolResult Compiler::link(Compilation compilation) const {
  if (compilation == Compilation::kI386) return link_program();
  Arguments arguments = flags_for(compilation);
  add(arguments, {"-shared", "-Wl,-Bsymbolic", "-o", output(compilation)});
  add(arguments, objects(compilation));
  if (counts_lines(compilation)) arguments.emplace_back("-Wl,--undefined=__gcov_dump");
  // It may need what an optimiser drops, such as the body of a C `inline` function.
  if (compilation == Compilation::kDebug) arguments.emplace_back("-Wl,-z,defs");
  Arguments wrapped = words_in(kWrappedClocks);
  if (has_asan()) {
    add(wrapped, words_in(kWrappedUnderAsan));
    const Arguments allocator = words_in(kWrappedAllocator);
    const auto replaces_it = [&](auto& own) { return std::ranges::count(allocator, own.name) > 0; };
    if (std::ranges::none_of(symbols_in(objects(compilation), "--defined-only"), replaces_it))
      add(wrapped, allocator);
  }
  for (const std::string& tracer : words_in(compilation == Compilation::kTraced ? kTracers : ""))
    wrapped.push_back("__sanitizer_cov_trace_" + tracer);
  for (const std::string& name : wrapped) {
    arguments.push_back("-Wl,--wrap=" + name);
    if (compilation == Compilation::kDebug)
      arguments.push_back("-Wl,--ignore-unresolved-symbol=__wrap_" + name);
  }
  add(arguments, code_.flags);
  arguments.emplace_back("-lm");
  return scratch_.run(driver_, arguments);
}

void Compiler::compile(std::span<const Compilation> wanted) {
  std::vector<Compilation> missing;
  for (const Compilation compilation : wanted) {
    if (libraries_.try_emplace(compilation).second) missing.push_back(compilation);
  }
  const std::size_t count = sources_.size();
  in_workers(
      missing.size() * count,
      [&](std::size_t job) {
        // At first without MSVC's keywords, since portable code defines them itself.
        ToolResult compiled = compile_source(missing[job / count], job % count, {});
        if (!compiled.succeeded)
          compiled =
              compile_source(missing[job / count], job % count, words_in(kMsvcKeywords, ';'));
        return compiled.succeeded ? std::nullopt : std::optional(compiled.output);
      },
      [&](std::size_t job, const std::optional<std::string>& failure) {
        if (failure) failures_.try_emplace(missing[job / count], *failure);
        return !must_stop();
      });
  for (const Compilation compilation : missing) {
    const ToolResult linked = failures_.contains(compilation)
                                  ? ToolResult{false, true, failures_[compilation]}
                                  : link(compilation);
    if (linked.succeeded) {
      libraries_[compilation] = std::make_shared<Executable>(output(compilation));
    } else if (compilation >= Compilation::kDebug && compilation <= Compilation::kI386) {
      failures_[compilation] = first_lines(replaced(linked.output, scratch_ / "", ""));
    } else {
      const std::string how = compilation == Compilation::kOptimised ? " with -O2 -DNDEBUG" : "";
      throw InputError(name_,
                       fmt::format("does not compile{}:\n{}", how, with_advice(linked.output)));
    }
  }
}

std::shared_ptr<const Executable> Compiler::library(Compilation compilation) {
  compile({&compilation, 1});
  return libraries_.at(compilation);
}

bool is_users_file(const std::string& path) {
  const std::string plain = fs::path(path).lexically_normal();
  const auto is_under = [&](const std::string& folder) { return plain.starts_with(folder); };
  return plain.find("/include/c++/") == std::string::npos &&
         std::ranges::none_of(words_in("/usr/include/ /usr/local/include/ /usr/lib/"), is_under);
}

}  // namespace respawn
