#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <variant>
#include <vector>

#include "claret/device.hpp"

namespace claret::cli {

enum class exit_status : std::uint8_t { success, job_failed, bad_input, device_failed };

/// The flags that every command takes.
struct common_options {
  std::string device_selector;
  bool json = false;

  /// The device of `--device`, or else the default one.
  device open() const;
};

/// One subcommand. It describes its options as data, which keeps the parser out of its file.
struct command {
  struct option {
    std::string names;  ///< "-o,--output", or a bare name for a positional argument.
    std::string help;
    std::variant<std::string*, double*, std::int64_t*, bool*, std::vector<std::string>*> target;
    bool required = false;
  };

  std::string name;
  std::string help;
  std::vector<option> options;
  std::function<exit_status(const common_options&)> run;  ///< Owns what the options point to.
};

/// Prints the one document that `--json` asks for.
void print_json(const nlohmann::ordered_json& document);

exit_status status_for(const std::exception& problem);
void print_error(const std::exception& problem);

/// A static object of this type adds a command to the program.
struct registration {
  explicit registration(command (*describe)()) noexcept;
};

}  // namespace claret::cli
