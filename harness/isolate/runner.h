// A sanitizer must be linked into the program itself, and so must libFuzzer. These start the
// command again in a runner that the user's compiler has linked, and return only there.
#pragma once
#include <filesystem>

#include "harness/isolate/compiler.h"

namespace respawn {

void restart_in_runner(const UserCode& code, char** argv);

/// Also sets $CC and $CXX to the Clang that it finds. Throws InputError if there is none.
void restart_with_libfuzzer(char** argv);

/// A file that is built and installed with the command. Throws InputError if it is missing.
std::filesystem::path part_of_the_command(std::string_view name);

}  // namespace respawn
