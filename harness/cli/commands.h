// Each command returns its exit code, and throws InputError for exit code 2.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace respawn::cli {

inline constexpr int kExitFine = 0;
inline constexpr int kExitBroken = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitInterrupted = 130;

/// Every option of every command. main.cpp says which command takes which.
struct Options {
  std::string program = "respawnlab";  ///< As the user typed it.
  bool json = false;
  std::string html;
  std::string junit;
  std::string simd;
  std::uint64_t seed = 1;
  std::string rounding = "nearest";

  std::string game = "fuel";
  std::string candidate;
  std::vector<std::string> compiler_flags;
  std::vector<std::string> require;

  std::string file;
  std::string rules = "fixed";
  std::string angles = "dot";
  std::string vehicle_table;
  std::string vehicle;
  std::vector<std::string> columns;
  std::string up;
  std::optional<double> speed;
  bool explain = false;

  double extent = 65530;
  std::size_t poses = 1'000'000;

  std::vector<std::string> roads;
  std::size_t fleet = 8;
  double hours = 24;
  std::size_t threads = 0;

  std::string parameters;
  std::vector<std::string> fixes;
};

int verify_command(const Options& options);
int replay_command(const Options& options);
int new_command(const Options& options);
int epsilon_command(const Options& options);
int soak_command(const Options& options);
int warfare_command(const Options& options);
int verify_warfare_command(const Options& options);

}  // namespace respawn::cli
