#include "array/kernels/kernel_state.hpp"

#include <algorithm>
#include <array>

#include "runtime/kernel_signature.hpp"

namespace claret::detail {
namespace {

const kernel_signature& signature_named(const built_program& program, std::string_view name) {
  std::string names;
  for (const kernel_signature& candidate : program.signatures) {
    if (candidate.name == name) return candidate;
    names += (names.empty() ? "" : ", ") + candidate.name;
  }
  fail("the program has no kernel named \"{}\"; it has {}", name, names.empty() ? "none" : names);
}

kernel_limits limits_of(cl_kernel kernel, cl_device_id device) {
  const auto query = [&](cl_kernel_work_group_info what, auto value) {
    check(clGetKernelWorkGroupInfo(kernel, device, what, sizeof value, &value, nullptr),
          "ask for a kernel's limits");
    return value;
  };
  const auto number = [&](cl_kernel_work_group_info what, auto zero) {
    return static_cast<std::int64_t>(query(what, zero));
  };
  const auto required = query(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::size_t, 3>{});
  return {number(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}),
          number(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{}),
          required[0] == 0 ? dims() : dims(required), number(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{}),
          number(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{})};
}

}  // namespace

std::optional<builtin_type> parse_builtin_type(std::string_view name) {
  for (int number = static_cast<int>(dtype::i8); number <= static_cast<int>(dtype::f64); ++number) {
    const auto element = static_cast<dtype>(number);
    if (!name.starts_with(opencl_name(element))) continue;
    const std::string_view suffix = name.substr(opencl_name(element).size());
    if (suffix.empty()) return builtin_type{element};
    for (const int lanes : {2, 3, 4, 8, 16}) {
      if (suffix == std::to_string(lanes)) return builtin_type{element, lanes};
    }
  }
  return std::nullopt;
}

kernel_state::kernel_state(cl_device_id device, program_ptr built, std::string_view name)
    : program(std::move(built)),
      signature(signature_named(*program, name)),
      guarded(!signature.parameters.empty() &&
              signature.parameters.back().name == "claret_loop_status"),
      handle(create_kernel(program->handle.get(), signature.name)),
      limits(limits_of(handle.get(), device)) {
  for (const kernel_parameter& one : signature.parameters)
    types.push_back(parse_builtin_type(one.type));
  if (guarded) {
    check(clSetKernelArg(handle.get(), static_cast<cl_uint>(arity()), sizeof(cl_mem), nullptr),
          "set a kernel's argument");
  }
}

void kernel_state::refuse(std::size_t index, std::string_view reason) const {
  const kernel_parameter& parameter = signature.parameters[index];
  const bool is_known = parameter.kind != parameter_kind::unknown;
  fail("kernel {}: parameter {}{} {}", signature.name, index + 1,
       is_known ? fmt::format(", {},", to_string(parameter)) : "", reason);
}

}  // namespace claret::detail
