#include "array/kernels/preamble.hpp"

#include <algorithm>
#include <array>

#include "array/kernels/kernel_state.hpp"
#include "array/kernels/loop_guard.cl.hpp"
#include "codegen/function_library.hpp"
#include "graph/number.hpp"
#include "runtime/source_text.hpp"
#include "runtime/text.hpp"

namespace claret::detail {
namespace {

constexpr std::string_view digits = "0123456789";

std::string macro(std::string_view name, std::string_view value) {
  return fmt::format("#define {} {}\n", name, value);
}

std::string vector_name(dtype element, int lanes) {
  return fmt::format("{}{}", opencl_name(element), lanes == 1 ? "" : std::to_string(lanes));
}

// The type of `width` values, and how to load, store and convert them.
std::string width_macros(const type_parameter& parameter, int width) {
  const auto& [name, type] = parameter;
  const int lanes = is_complex(type) ? 2 * width : width;
  const std::string value = vector_name(arithmetic_type(type), lanes);
  const std::string own = width == 1 ? name : name + std::to_string(width);
  const std::string suffix = lanes == 1 ? "" : std::to_string(lanes);

  std::string text = macro(name + std::to_string(width), value);
  text += macro("convert_" + own, "convert_" + value);
  for (const std::string_view mode : {"_sat", "_sat_rte"}) {
    text += macro(fmt::format("convert_{}{}", own, mode),
                  fmt::format("convert_{}{}", value, is_inexact(type) ? "" : mode));
  }
  const std::string load = "load_" + own + "(i, p)";
  const std::string store = "store_" + own + "(v, i, p)";
  if (width == 1 && type != dtype::f16) {
    return text + macro(load, "((p)[i])") + macro(store, "((p)[i] = (v))");
  }
  if (is_complex(type)) {
    const std::string_view part = opencl_name(type);
    return text + macro(load, fmt::format("vload{}(i, (__global const {}*)(p))", lanes, part)) +
           macro(store, fmt::format("vstore{}(v, i, (__global {}*)(p))", lanes, part));
  }
  const std::string_view packed = type == dtype::f16 ? "_half" : "";
  return text + macro(load, fmt::format("vload{}{}(i, p)", packed, suffix)) +
         macro(store, fmt::format("vstore{}{}(({})(v), i, p)", packed, suffix, value));
}

// The arithmetic in which complex numbers differ from the float2 that holds them.
std::string arithmetic(const type_parameter& parameter, std::string_view source,
                       function_library& library) {
  const auto& [name, type] = parameter;
  std::string text;
  for (const std::string_view word : {"multiply", "divide", "conj", "abs", "real"}) {
    const std::string own = fmt::format("{}_{}", word, name);
    const operation& op = operation_named(word);
    if (!source.contains(own) || op.formula(type).empty()) continue;
    const auto operand = [&](char letter) {
      return is_complex(type) ? fmt::format("make_{0}({1}.x, {1}.y)", library.type(type), letter)
                              : std::string(1, letter);
    };
    const bool gives_pair = is_complex(type) && op.rule != typing::real_part;
    const dtype result = gives_pair ? type : real_type(type);
    text += fmt::format("INLINE {} {}({}) {{\n  const {} z = {}({});\n  return {};\n}}\n",
                        gives_pair ? name : library.type(result), own,
                        op.arity == 1 ? name + "1 a" : fmt::format("{0}1 a, {0}1 b", name),
                        library.type(result), library.function(op, type),
                        op.arity == 1 ? operand('a') : operand('a') + ", " + operand('b'),
                        gives_pair ? fmt::format("({})(z.re, z.im)", name) : "z");
  }
  return text;
}

std::string type_macros(const type_parameter& parameter, const device_info& device) {
  const auto& [name, type] = parameter;
  if (!is_identifier(name) || digits.contains(name.back())) {
    fail("the type parameter \"{}\" must be an identifier that does not end in a digit", name);
  }
  std::string text;
  if (real_type(type) == dtype::f64) {
    if (!device.f64) {
      fail<device_error>("the type parameter {} is {}, but \"{}\" has no double precision", name,
                         name_of(type), device.name);
    }
    text += f64_pragma(device);
  }
  if (type == dtype::f16 && device.has_extension("cl_khr_fp16")) {
    text += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  }
  const auto flag = [](bool holds) { return holds ? "1" : "0"; };
  text += macro(name, vector_name(type, is_complex(type) ? 2 : 1));
  text += macro(name + "_real", opencl_name(arithmetic_type(type)));
  text += macro(name + "_BYTES", std::to_string(itemsize(type)));
  text += macro(name + "_IS_FLOAT", flag(kind_of(type) == dtype_kind::floating));
  text += macro(name + "_IS_COMPLEX", flag(is_complex(type)));
  text += macro(name + "_IS_SIGNED", flag(kind_of(type) >= dtype_kind::signed_integer));
  for (const int width : {1, 2, 3, 4, 8, 16}) {
    if (!is_complex(type) || (width != 3 && width != 16)) text += width_macros(parameter, width);
  }
  return text;
}

std::string definition_macro(const definition& given) {
  const auto& [name, value] = given;
  const std::string_view word = std::string_view(name).substr(0, name.find('('));
  if (!is_identifier(word) || (word != name && !name.ends_with(')'))) {
    fail("\"{}\" is not the name of a macro", name);
  }
  if ((name + value).find_first_of("\r\n") != std::string::npos || value.ends_with('\\')) {
    fail("the definition of {} must be one line", word);
  }
  return macro(name, value);
}

}  // namespace

std::string preamble(std::string_view text, const program_options& options,
                     const device_info& device) {
  std::string macros;
  std::string functions;
  function_library library;
  for (const type_parameter& parameter : options.types) {
    macros += type_macros(parameter, device);
    functions += arithmetic(parameter, text, library);
  }
  macros += replace_all(library.source() + functions, "INLINE", "static inline");
  macros += loop_guard_cl;
  for (const definition& given : options.definitions) macros += definition_macro(given);
  return macros;
}

}  // namespace claret::detail
