#pragma once
#include <cstddef>
#include <stdexcept>
#include <string>

namespace respawn {

/// Bad usage or input: the command prints what() and exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  InputError(const std::string& file, const std::string& cause)
      : std::runtime_error(file + ": " + cause) {}

  InputError(const std::string& file, std::size_t line, const std::string& cause)
      : std::runtime_error(file + ": line " + std::to_string(line) + ": " + cause) {}
};

}  // namespace respawn
