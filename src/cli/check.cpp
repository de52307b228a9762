#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "claret/error.hpp"
#include "claret/program.hpp"
#include "cli/choice.hpp"
#include "cli/command.hpp"

namespace claret::cli {
namespace {

using json = nlohmann::ordered_json;

struct check_options {
  std::string file;
  std::vector<std::string> definitions;
  std::vector<std::string> types;
  std::vector<std::string> include_paths;
  std::string flags;
  bool full_log = false;
};

definition parse_definition(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return text;
  return {text.substr(0, equals), text.substr(equals + 1)};
}

type_parameter parse_type(const std::string& text) {
  const auto [name, value] = parse_definition(text);
  std::vector<dtype> all;
  for (int number = 0; number <= static_cast<int>(dtype::c128); ++number)
    all.push_back(static_cast<dtype>(number));
  return {name, choice_named(fmt::format("--type {}=TYPE", name), value, all)};
}

program_options parse(const check_options& given) {
  program_options options{.flags = given.flags};
  for (const std::string& text : given.types) options.types.push_back(parse_type(text));
  for (const std::string& text : given.definitions) {
    options.definitions.push_back(parse_definition(text));
  }
  options.include_paths.assign(given.include_paths.begin(), given.include_paths.end());
  return options;
}

json as_json(const build_report& report) {
  return {{"file", report.file},
          {"line", report.line},
          {"column", report.column},
          {"message", report.message},
          {"source_line", report.source_line},
          {"hint", report.hint},
          {"further_errors", report.further_errors},
          {"log", report.log},
          {"source", report.source},
          {"options", report.options}};
}

json as_json(const kernel& one) {
  const kernel_limits& limits = one.limits();
  json parameters = json::array();
  for (const kernel_parameter& parameter : one.signature().parameters) {
    parameters.push_back(to_string(parameter));
  }
  return {{"name", one.signature().name},
          {"parameters", parameters},
          {"max_work_group_size", limits.max_work_group_size},
          {"preferred_group_multiple", limits.preferred_group_multiple},
          {"required_group_size",
           std::vector(limits.required_group_size.begin(), limits.required_group_size.end())},
          {"local_memory", limits.local_memory},
          {"private_memory", limits.private_memory}};
}

void print_text(const kernel& one) {
  const auto& [most, multiple, required, local_bytes, private_bytes] = one.limits();
  fmt::print("{}\n", to_string(one.signature()));
  if (required.empty()) {
    fmt::print("  work-groups of up to {}, best in multiples of {}\n", most, multiple);
  } else {
    fmt::print("  work-groups of exactly {}\n", to_string(required));
  }
  fmt::print("  {} bytes of local memory, {} of private memory\n", local_bytes, private_bytes);
}

void report_success(const program& built, const check_options& given, bool as_document) {
  json kernels = json::array();
  if (!as_document) fmt::print("{} builds on {}\n", given.file, built.device().name());
  for (const kernel_signature& signature : built.signatures()) {
    const kernel one = built.kernel(signature.name);
    kernels.push_back(as_json(one));
    if (!as_document) print_text(one);
  }
  if (as_document) {
    print_json({{"device", built.device().name()}, {"builds", true}, {"kernels", kernels}});
  }
}

exit_status check(const check_options& given, const common_options& common) {
  const program_options options = parse(given);
  const device target = common.open();
  try {
    report_success(program::from_file(given.file, options, target), given, common.json);
  } catch (const build_error& problem) {
    if (given.full_log) fmt::print(stderr, "{}\n", problem.report().log);
    if (!common.json) throw;
    print_json(
        {{"device", target.name()}, {"builds", false}, {"error", as_json(problem.report())}});
    return exit_status::job_failed;
  }
  return exit_status::success;
}

command check_command() {
  const auto given = std::make_shared<check_options>();
  return {"check",
          "Build a kernel file, and print its signatures and limits or its first error",
          {{"KERNEL", "OpenCL C source, SPIR or SPIR-V", &given->file, true},
           {"-D,--define", "A macro, as NAME or NAME=VALUE", &given->definitions},
           {"-T,--type", "A type parameter, such as T=f16", &given->types},
           {"-I,--include", "A folder to search for included files", &given->include_paths},
           {"--flags", "Options for the OpenCL compiler", &given->flags},
           {"--log", "Print the compiler's whole log after a failure", &given->full_log}},
          [given](const common_options& common) { return check(*given, common); }};
}

const registration registered_check(check_command);

}  // namespace
}  // namespace claret::cli
