// What the compiler's output tells of a user's code: its variables, its constants, and whether it
// has state elsewhere.
#include <fnmatch.h>

#include <set>

#include "harness/io/output.h"
#include "harness/io/text.h"
#include "harness/isolate/call_monitor.h"
#include "harness/isolate/compiler.h"

namespace respawn {
namespace {

// Whatever else the code imports, but for libm, may remember something where we do not look.
constexpr std::string_view kImportsWithNoState =
    "__asan_*|__ubsan_*|__gcov_*|llvm_gc*|__st[ao][rp]*_asan_globals|__stack_chk_*|__dso_handle|"
    "_GLOBAL_OFFSET_TABLE_|_Unwind_Resume|__gxx_personality_v0|__cxa_*|__dynamic_cast|typeinfo *|"
    "vtable for __cxx*|__assert_fail|abort|exit|std::terminate()|std::__throw_*|std::*assert_fail*|"
    "std::*_error::*|std::exception::*|malloc|calloc|realloc|free|aligned_alloc|*memalign|"
    "operator new*|operator "
    "delete*|std::nothrow|memcpy|memmove|memset|memcmp|memchr|bcmp|__mem*_chk|"
    "strlen|str*cmp|str*cpy|str*cat|str*chr|qsort|bsearch|abs|labs|llabs|__popcount*|__*ti3|"
    "*printf|*printf_chk|puts|putchar|fputs|fputc|fwrite|fflush|stdout|stderr|"
    "std::ios_base::Init::*|std::ios_base_library_init*|std::_Rb_tree_*|std::_Hash_bytes*|"
    "std::__detail::_List_node_base::*|std::__detail::_Prime_rehash_policy::*|"
    "std::__cxx11::basic_string<*|std::allocator<char>::*";

// Instructions that read a clock, a random number or the system, and relocations of thread-local
// variables.
constexpr std::string_view kCodeWithState =
    "\trdtsc \trdpmc \trdpid \trdrand \trdseed \tcpuid \tsyscall \tmrs \tsvc TPOFF _TLS";

bool has_no_state(const std::string& import) {
  Dl_info home{};
  if (dladdr(dlsym(dlopen("libm.so.6", RTLD_LAZY), import.c_str()), &home) != 0 &&
      std::string_view(home.dli_fname).ends_with("/libm.so.6"))
    return !import.starts_with("fe");  // such as fesetround
  return std::ranges::any_of(words_in(kImportsWithNoState, '|'), [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), import.c_str(), 0) == 0;
  });
}

/// In GCC's GIMPLE, as in "_2 = _1 % 200;", or LLVM's assembly: "%2 = urem i32 %1, 200".
void add_constants(std::string_view line, std::set<double>& constants) {
  static const Arguments gimple = words_in("== != < <= > >= / % & case");
  static const Arguments llvm = words_in("icmp fcmp udiv sdiv fdiv urem srem frem and");
  const Arguments words = words_in(line);
  const bool is_llvm = words.size() > 2 && std::ranges::count(llvm, words[2]) > 0;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (!is_llvm && std::ranges::count(gimple, words[i - 1]) == 0) continue;
    const std::string word = words[i].substr(0, words[i].find_first_of(",;:)"));
    const double value = word.starts_with("0x")  // the bits of a double
                             ? std::bit_cast<double>(std::strtoull(word.c_str(), nullptr, 16))
                             : parse_number<double>(word).value_or(0);
    if (value != 0 && std::abs(value) <= 0x1p32) constants.insert(value);
  }
}

}  // namespace

/// nm's lines are "offset size kind name", with blanks for what a symbol does not have.
std::vector<Symbol> symbols_in(const Arguments& files, const std::string& options) {
  const ToolResult listed = run_tool("nm --print-size --numeric-sort " + options, files);
  if (!listed.succeeded) throw InputError("nm, of GNU binutils, fails", first_lines(listed.output));
  std::vector<Symbol> symbols;
  for (const std::string_view line : split(listed.output, '\n')) {
    const Arguments words = words_in(line);
    const auto kind = std::ranges::find(words, 1, &std::string::size);
    if (kind == words.end()) continue;
    const auto number = [&](std::ptrdiff_t i) {
      return kind - words.begin() > i ? std::strtoull(words.begin()[i].c_str(), nullptr, 16) : 0;
    };
    symbols.push_back({joined(std::span(kind + 1, words.end()), " "), number(0), number(1)});
  }
  return symbols;
}

Inspection Compiler::inspect(Compilation compilation) const {
  Inspection found{symbols_in({output(compilation)}, "--demangle --defined-only")};
  const Arguments files = objects(compilation);
  const std::vector<Symbol> own = symbols_in(files, "--demangle --defined-only --extern-only");
  for (const Symbol& import : symbols_in(files, "--demangle --undefined-only")) {
    if (std::ranges::count(own, import.name, &Symbol::name) == 0 && !has_no_state(import.name))
      found.outside_state = printable(import.name.substr(0, import.name.find('(')));
  }
  const ToolResult code = run_tool("objdump -dr --no-show-raw-insn", files);
  if (!code.succeeded)
    throw InputError("objdump, of GNU binutils, fails", first_lines(code.output));
  for (const std::string& mark : words_in(kCodeWithState)) {
    if (code.output.find(mark) != std::string::npos)
      found.outside_state = mark[0] == '\t' ? mark.substr(1) : "a thread-local variable";
  }
  return found;
}

std::vector<double> Compiler::constants(Compilation traced) const {
  std::set<double> found;
  for (const std::string& object : objects(traced)) {
    const std::string text = contents_of(object + ".txt");
    for (const std::string_view line : split(text, '\n')) {
      if (line.find("!nosanitize") == line.npos) add_constants(line, found);
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace respawn
