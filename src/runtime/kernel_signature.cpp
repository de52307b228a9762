#include "runtime/kernel_signature.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "runtime/source_text.hpp"
#include "runtime/text.hpp"

namespace claret {
namespace detail {
namespace {

template <class Value>
Value argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info query) {
  Value value{};
  clGetKernelArgInfo(kernel, index, query, sizeof value, &value, nullptr);
  return value;
}

// Other names for types. Conditional compilation can give a name several meanings.
class aliases {
 public:
  explicit aliases(std::string_view source) {
    const std::string code = replace_all(without_comments(source), "unsigned ", "u");
    for (const std::string_view line : lines_of(code)) {
      const std::vector<std::string_view> words = identifiers_in(line);
      if (words.size() == 3 && words[0] == "define") add(words[1], words[2]);
    }
    for (auto at = code.find("typedef"); at != std::string::npos;
         at = code.find("typedef", at + 1)) {
      const std::string_view statement = std::string_view(code).substr(at, code.find(';', at) - at);
      const std::vector<std::string_view> words = identifiers_in(statement);
      const bool is_plain =
          words.size() == 3 && statement.find_first_of("*[({") == std::string::npos;
      add(words.back(), is_plain ? words[1] : words.back());
    }
  }

  std::string resolved(std::string name) const {
    constexpr int longest_chain = 8;
    for (int link = 0; link < longest_chain; ++link) {
      const auto found = meanings_.find(name);
      if (found == meanings_.end() || found->second.size() != 1) break;
      name = *found->second.begin();
    }
    return name;
  }

 private:
  void add(std::string_view name, std::string_view meaning) {
    meanings_[std::string(name)].emplace(meaning);
  }

  std::map<std::string, std::set<std::string>> meanings_;
};

kernel_parameter describe_parameter(cl_kernel kernel, cl_uint index) {
  kernel_parameter result;
  result.type = queried_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  result.name = queried_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  if (result.type.empty()) return result;
  const bool is_pointer = result.type.ends_with('*');
  if (!is_pointer && result.type.contains("image") && result.type.ends_with("_t")) {
    result.kind = parameter_kind::image;
    result.type.erase(0, result.type.find("image"));
    result.read_only = argument_info<cl_uint>(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) ==
                       CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return result;
  }
  switch (argument_info<cl_uint>(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: result.kind = parameter_kind::global_pointer; break;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: result.kind = parameter_kind::constant_pointer; break;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: result.kind = parameter_kind::local_pointer; break;
    default: result.kind = parameter_kind::value; return result;
  }
  result.type.erase(result.type.find_last_not_of("* ") + 1);
  const auto qualifiers = argument_info<cl_bitfield>(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  result.read_only = result.kind == parameter_kind::constant_pointer ||
                     (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
  return result;
}

}  // namespace

owned_kernel create_kernel(cl_program program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  owned_kernel kernel(clCreateKernel(program, name.c_str(), &status));
  check(status, "create the kernel " + name);
  return kernel;
}

std::vector<kernel_signature> signatures_of(cl_program program, std::string_view source) {
  const aliases types(source);
  std::vector<kernel_signature> signatures;
  std::istringstream names(queried_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
  for (std::string name; std::getline(names, name, ';');) {
    const owned_kernel kernel = create_kernel(program, name);
    cl_uint count = 0;
    check(clGetKernelInfo(kernel.get(), CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr),
          "describe the kernel " + name);
    kernel_signature& signature = signatures.emplace_back(kernel_signature{name, {}});
    for (cl_uint index = 0; index < count; ++index) {
      kernel_parameter parameter = describe_parameter(kernel.get(), index);
      parameter.type = types.resolved(replace_all(parameter.type, "unsigned ", "u"));
      signature.parameters.push_back(std::move(parameter));
    }
  }
  return signatures;
}

std::string to_text(const std::vector<kernel_signature>& signatures) {
  std::ostringstream text;
  for (const auto& [name, parameters] : signatures) {
    text << fmt::format("{} {}\n", name, parameters.size());
    for (const kernel_parameter& one : parameters) {
      text << fmt::format("{} {:d} ", static_cast<int>(one.kind), one.read_only)
           << std::quoted(one.type) << ' ' << std::quoted(one.name) << '\n';
    }
  }
  return text.str();
}

std::vector<kernel_signature> signatures_from_text(std::string_view text) {
  std::vector<kernel_signature> signatures;
  std::istringstream words{std::string(text)};
  std::string name;
  for (std::size_t count = 0; words >> name >> count;) {
    signatures.push_back({name, std::vector<kernel_parameter>(count)});
    for (kernel_parameter& one : signatures.back().parameters) {
      int kind = 0;
      words >> kind >> one.read_only >> std::quoted(one.type) >> std::quoted(one.name);
      one.kind = static_cast<parameter_kind>(kind);
    }
  }
  return signatures;
}

}  // namespace detail

std::string to_string(const kernel_parameter& parameter) {
  const auto& [kind, read_only, type, name] = parameter;
  const auto named = [&](const std::string& declared) {
    return parameter.name.empty() ? declared : declared + ' ' + parameter.name;
  };
  switch (kind) {
    case parameter_kind::value: return named(type);
    case parameter_kind::global_pointer:
      return named(fmt::format("__global {}{}*", read_only ? "const " : "", type));
    case parameter_kind::constant_pointer: return named(fmt::format("__constant {}*", type));
    case parameter_kind::local_pointer: return named(fmt::format("__local {}*", type));
    case parameter_kind::image: return named((read_only ? "__read_only " : "__write_only ") + type);
    case parameter_kind::unknown: break;
  }
  return named("?");
}

std::string to_string(const kernel_signature& signature) {
  std::vector<std::string> parameters;
  parameters.reserve(signature.parameters.size());
  for (const kernel_parameter& one : signature.parameters) parameters.push_back(to_string(one));
  return fmt::format("{}({})", signature.name, fmt::join(parameters, ", "));
}

}  // namespace claret
