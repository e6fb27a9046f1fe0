#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "harness/io/names.h"
#include "harness/isolate/tools.h"

namespace respawn {

/// kI386 makes a program, not a library. kProgram is one that the user has built.
enum class Compilation : std::uint8_t {
  kSanitised,
  kOptimised,
  kDebug,
  kX87,
  kI386,
  kProgram,
  kTraced,
  kFuzzed
};

inline constexpr auto kCompilations = names_of<Compilation>(
    "sanitised", "optimised", "debug", "x87", "i386", "program", "traced", "fuzzed");

constexpr bool counts_lines(Compilation compilation) {
  return compilation == Compilation::kSanitised || compilation == Compilation::kDebug;
}

struct UserCode {
  Arguments files;  ///< C and C++ sources, and headers.
  Arguments flags;
  /// One more header that they may include.
  std::string_view header_path;
  std::string_view header_text;
  std::string main_text;  ///< The C code that makes a program of them.
};

struct SourceLine {
  std::string file;
  std::size_t line = 0;
};

struct Coverage {
  std::vector<SourceLine> unreached;
  /// Lines with a branch that only ever went one way. Only the debug library can tell.
  std::optional<std::vector<SourceLine>> untaken;
};

struct Symbol {
  std::string name;
  std::size_t offset;
  std::size_t size;
};

/// By their offsets. `options` are nm's.
std::vector<Symbol> symbols_in(const Arguments& files, const std::string& options);

struct Inspection {
  std::vector<Symbol> symbols;
  /// Something that it uses which has state outside its own memory, such as "rand"; or nothing.
  std::string outside_state;
};

/// Builds a user's files into shared libraries: by $CXX if any is C++, and otherwise by $CC.
class Compiler {
 public:
  /// Throws InputError for a file that is missing or is no source, and if there is no compiler.
  explicit Compiler(UserCode code);

  /// The files, as one name for messages.
  const std::string& name() const { return name_; }
  const std::string& driver() const { return driver_; }
  /// CC or CXX: the one that chooses the driver.
  const char* variable() const { return variable_; }

  /// Makes those that are not made yet. Throws InputError with the compiler's own message, but
  /// leaves out a debug, an x87 or an i386 one that cannot be made.
  void compile(std::span<const Compilation> wanted);
  /// Null if it was left out. It outlives this.
  std::shared_ptr<const Executable> library(Compilation compilation);
  const std::string& why_left_out(Compilation compilation) const {
    return failures_.at(compilation);
  }

  /// Of the user's own files, in the libraries that count lines. Nothing if the compiler's gcov is
  /// missing.
  std::optional<Coverage> coverage() const;

  // Of a library that has been made.
  Inspection inspect(Compilation compilation) const;
  /// The numbers that the code compares with, divides by or masks with, in rising order.
  std::vector<double> constants(Compilation traced) const;

 private:
  Arguments flags_for(Compilation compilation) const;
  std::string output(Compilation compilation, std::optional<std::size_t> source = {}) const;
  Arguments objects(Compilation compilation) const;
  ToolResult link(Compilation compilation) const;
  ToolResult link_program() const;
  ToolResult compile_source(Compilation compilation, std::size_t source,
                            const Arguments& macros) const;
  std::string gcov() const;

  UserCode code_;
  std::string name_;
  Arguments sources_;
  Arguments include_flags_;
  const char* variable_ = nullptr;
  std::string driver_;
  bool is_clang_ = false;
  int major_version_ = 0;
  ScratchFolder scratch_;
  std::map<Compilation, std::shared_ptr<const Executable>> libraries_;
  std::map<Compilation, std::string> failures_;
};

/// Whether code from this file is the user's, and not the system's or the compiler's.
bool is_users_file(const std::string& path);

/// A sanitizer must be linked into the program itself. So this starts the command again in a small
/// program, the runner, that the user's compiler has linked. It returns only there.
void restart_in_runner(const UserCode& code, char** argv);

/// The same with libFuzzer. Also sets $CC and $CXX to the Clang that it finds. Throws InputError if
/// there is none.
void restart_with_libfuzzer(char** argv);

/// A file that is built and installed with the command. Throws InputError if it is missing.
std::filesystem::path part_of_the_command(std::string_view name);

}  // namespace respawn
