#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <new>
#include "claret/error.hpp"
#include "cli/command.hpp"

namespace claret::cli {
namespace {

std::vector<command>& registered_commands() {
  static std::vector<command> commands;
  return commands;
}

void add_options(CLI::App& parser, const command& described, common_options& common) {
  for (const command::option& option : described.options) {
    const auto add = [&]<class T>(T* target) {
      if constexpr (std::is_same_v<T, bool>) {
        return parser.add_flag(option.names, *target, option.help);
      } else {
        return parser.add_option(option.names, *target, option.help)->allow_extra_args(false);
      }
    };
    std::visit(add, option.target)->required(option.required);
  }
  parser.add_option("--device", common.device_selector, "An index, gpu, cpu or part of a name");
  parser.add_flag("--json", common.json, "Report as JSON");
}

exit_status run(int argc, char** argv) {
  std::vector<command>& commands = registered_commands();
  std::ranges::sort(commands, {}, &command::name);
  CLI::App parser("Numerical work on any OpenCL device", "claret");
  parser.set_version_flag("--version", CLARET_VERSION);
  parser.require_subcommand(1);
  common_options common;
  for (const command& each : commands)
    add_options(*parser.add_subcommand(each.name, each.help), each, common);
  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    if (parser.get_subcommands().empty() && parser.remaining_size() > 0 &&
        problem.get_exit_code() != 0)
      throw input_error(
          fmt::format("there is no command \"{}\"; --help lists them", parser.remaining().front()));
    return parser.exit(problem) == 0 ? exit_status::success : exit_status::bad_input;
  }
  const std::string name = parser.get_subcommands().front()->get_name();
  const exit_status status = std::ranges::find(commands, name, &command::name)->run(common);
  if (std::fflush(stdout) != 0) throw error("cannot write the report to standard output");
  return status;
}

}  // namespace

registration::registration(command (*describe)()) noexcept {
  registered_commands().push_back(describe());
}

device common_options::open() const {
  return device_selector.empty() ? default_device() : open_device(device_selector);
}

void print_json(const nlohmann::ordered_json& document) {
  fmt::print("{}\n", document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

exit_status status_for(const std::exception& problem) {
  if (dynamic_cast<const input_error*>(&problem) != nullptr) return exit_status::bad_input;
  if (dynamic_cast<const device_error*>(&problem) != nullptr) return exit_status::device_failed;
  return exit_status::job_failed;
}

void print_error(const std::exception& problem) {
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&problem) != nullptr;
  std::cerr << "claret: " << (lacks_memory ? "the host is out of memory" : problem.what()) << '\n';
}

}  // namespace claret::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(claret::cli::run(argc, argv));
  } catch (const std::exception& problem) {
    claret::cli::print_error(problem);
    return static_cast<int>(claret::cli::status_for(problem));
  }
}
