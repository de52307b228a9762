#include "codegen/function_library.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "codegen/cpu_formulas.hpp"
#include "codegen/from_half.cl.hpp"
#include "codegen/to_half.cl.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"
#include "runtime/source_text.hpp"
#include "runtime/text.hpp"

namespace claret::detail {
namespace {

std::string lanes_suffix(int width) { return width == 1 ? "" : std::to_string(width); }

std::string suffix(dtype element, int width) {
  return fmt::format("{}{}{}", name_of(arithmetic_type(element)), width == 1 ? "" : "x",
                     lanes_suffix(width));
}

dtype integer_like(dtype element, dtype narrowest) {
  const std::size_t bytes = itemsize(real_type(arithmetic_type(element)));
  return static_cast<dtype>(static_cast<int>(narrowest) + std::countr_zero(bytes));
}

// The length of the name or number at the front of `text`, or 1 for any other character.
std::size_t token_length(std::string_view text) {
  if (!is_word(text[0]) && text[0] != '$' && text[0] != '@') return 1;
  const auto continues = [&](std::size_t at) {
    if (is_word(text[at])) return true;
    const bool after_exponent = text[at - 1] == 'e' || text[at - 1] == 'p';
    return is_digit(text[0]) &&
           (text[at] == '.' || (after_exponent && (text[at] == '-' || text[at] == '+')));
  };
  std::size_t length = 1;
  while (length < text.size() && continues(length)) ++length;
  return length;
}

}  // namespace

std::string_view opencl_name(dtype element) {
  constexpr std::array names{"uchar",  "char", "short", "int",  "long",  "uchar",
                             "ushort", "uint", "ulong", "half", "float", "double"};
  return names.at(static_cast<std::size_t>(real_type(element)));
}

std::string f64_pragma(const device_info& device) {
  return fmt::format("#pragma OPENCL EXTENSION cl_{}_fp64 : enable\n",
                     device.has_extension("cl_khr_fp64") ? "khr" : "amd");
}

std::string own_build_options(const device_info& device) {
  return device.exact_division ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
}

std::string function_library::type(dtype element, int width) {
  uses_f64_ |= real_type(element) == dtype::f64;
  std::string real =
      fmt::format("{}{}", opencl_name(arithmetic_type(element)), lanes_suffix(width));
  if (!is_complex(element)) return real;
  std::string name = suffix(element, width);
  if (is_new(name)) {
    source_ += fmt::format(
        "typedef struct {{ {1} re, im; }} {0};\n"
        "INLINE {0} make_{0}({1} re, {1} im) {{ const {0} z = {{re, im}}; return z; }}\n",
        name, real);
  }
  return name;
}

std::string function_library::memory_type(dtype element) {
  if (element == dtype::f16) return "ushort";
  return type(real_type(element), is_complex(element) ? 2 : 1);
}

std::string function_library::maker(dtype element, int width) {
  return "make_" + type(promote_types(element, dtype::c64), width);
}

// Comparisons give 1 on scalars, and on vectors -1 in integers as wide as their operands.
std::string function_library::truth(int width) {
  if (width == 1) return "(uchar)";
  std::string name = fmt::format("truth{}", width);
  if (is_new(name)) {
    source_ +=
        fmt::format("#define {}(condition) CONVERT_LANES(uchar{}, -(condition))\n", name, width);
  }
  return name;
}

std::string function_library::holds(dtype element, int width) {
  if (width == 1) return "";
  const std::string mask = type(integer_like(element, dtype::i8), width);
  if (is_new("holds_" + mask)) {
    source_ += fmt::format("#define holds_{0}(flag) (CONVERT_LANES({0}, flag) != ({0})0)\n", mask);
  }
  return "holds_" + mask;
}

std::string function_library::replacement(std::string_view word, dtype element, int width) {
  if (word == "T") return type(element, width);
  if (word == "R") return type(real_type(element), width);
  if (word == "U" || word == "as_U") {
    // Narrow scalars would be promoted to a signed int.
    const bool narrow = width == 1 && itemsize(arithmetic_type(element)) < 4;
    std::string name = type(narrow ? dtype::u32 : integer_like(element, dtype::u8), width);
    if (word == "U") return name;
    return narrow ? "(uint)" : "as_" + name;
  }
  if (word == "as_T") {
    const bool by_value = width == 1 && !is_inexact(element);
    return by_value ? fmt::format("({})", type(element)) : "as_" + type(element, width);
  }
  const dtype floating = itemsize(real_type(element)) == 8 ? dtype::f64 : dtype::f32;
  if (word == "F") return type(floating, width);
  if (word == "as_F") return "as_" + replacement("F", element, width);
  if (word == "to_T") return converter(arithmetic_type(element), width);
  if (word == "to_F") return converter(floating, width);
  if (word == "BITS") return std::to_string(8 * itemsize(element));
  if (word == "make_T") return maker(element, width);
  if (word == "ANY") return width == 1 ? "" : "any";
  if (word == "TRUTH") return truth(width);
  if (word == "HOLDS") return holds(element, width);
  if (word[0] == '$') return function(word.substr(1), element, width);
  if (word[0] == '@') return function(word.substr(1), real_type(element), width);
  const bool is_float = is_digit(word[0]) && word.contains('.');
  const bool single = real_type(element) != dtype::f64 && word.back() != 'f';
  return std::string(word) + (is_float && single ? "f" : "");
}

std::string function_library::expand(std::string_view text, dtype element, int width) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = token_length(text);
    result += replacement(text.substr(0, length), element, width);
    text.remove_prefix(length);
  }
  return result;
}

std::string function_library::instantiate(std::string_view name, std::string_view text,
                                          dtype element, int width) {
  std::string instance = fmt::format("{}_{}", name, suffix(element, width));
  if (is_new(instance)) {
    std::string definition = expand(text, arithmetic_type(element), width);
    definition.replace(definition.find("NAME("), 4, instance);
    source_ += definition;
  }
  return instance;
}

const operation* function_library::on_cpu(std::string_view name, dtype element) const {
  return for_cpu_ ? cpu_operation(name, arithmetic_type(element)) : nullptr;
}

std::string function_library::formula(const operation& op, dtype element, int width) {
  if (width > op.most_lanes) {
    std::vector<std::string> low;
    std::vector<std::string> high;
    for (int index = 0; index < op.arity; ++index) {
      low.push_back(fmt::format("{:c}.lo", 'a' + index));
      high.push_back(fmt::format("{:c}.hi", 'a' + index));
    }
    return fmt::format("(T)({0}({1}), {0}({2}))", function(op, element, width / 2),
                       fmt::join(low, ", "), fmt::join(high, ", "));
  }
  const operation* own = on_cpu(op.name, element);
  return std::string(own != nullptr ? own->floating : op.formula(element));
}

std::string function_library::function(std::string_view op, dtype element, int width) {
  const operation* own = on_cpu(op, element);
  return function(own != nullptr ? *own : operation_named(op), element, width);
}

std::string function_library::function(const operation& op, dtype element, int width) {
  const std::string formula = this->formula(op, element, width);
  if (formula.empty()) fail<error>("{} has no formula for {}", op.name, name_of(element));
  const std::string boolean = type(dtype::boolean, width);

  std::string result = "T";
  if (op.rule == typing::predicate) result = boolean;
  if (op.rule == typing::real_part) result = "R";
  if (op.rule == typing::to_bits) result = "U";
  if (op.rule == typing::from_bits) result = "F";
  if (op.rule == typing::to_complex) result = type(promote_types(element, dtype::c64), width);

  std::vector<std::string> parameters;
  for (int index = 0; index < op.arity; ++index) {
    const bool is_condition = op.rule == typing::select && index == 0;
    parameters.push_back(fmt::format("{} {:c}", is_condition ? boolean : "T", 'a' + index));
  }
  std::string body = fmt::format("{}\n", formula);
  if (!formula.contains("return")) {
    body = op.rule == typing::predicate ? fmt::format(" return TRUTH({}); ", formula)
                                        : fmt::format(" return {}; ", formula);
  }
  return instantiate(
      op.name,
      fmt::format("INLINE {} NAME({}) {{{}}}\n", result, fmt::join(parameters, ", "), body),
      element, width);
}

std::string function_library::converter(dtype target, int width) {
  const std::string name = type(target, width);
  if (width == 1) return fmt::format("({})", name);
  if (is_new("cast_" + name))
    source_ += fmt::format("#define cast_{0}(lanes) CONVERT_LANES({0}, lanes)\n", name);
  return "cast_" + name;
}

std::string function_library::convert(const value& source, dtype target) {
  return fmt::format("{}({})", converter(target, source.width), source.text);
}

std::string function_library::half_conversion(std::string_view name, std::string_view text,
                                              dtype element, int width) {
  std::string filled = replace_all(text, "HALVES", type(dtype::u16, width));
  filled = replace_all(filled, "TO_FLOATS", converter(dtype::f32, width));
  filled = replace_all(filled, "SUFFIX", lanes_suffix(width));
  filled = replace_all(filled, "LANE_COUNT", std::to_string(width));
  filled = replace_all(filled, "FIRST_LANES", std::string_view("s01234567").substr(0, 1 + width));
  return instantiate(name, filled, element, width);
}

value function_library::cast(const value& source, dtype target) {
  const int width = source.width;
  const auto result = [&](std::string text) { return value{std::move(text), target, width}; };
  if (source.type == target) return source;
  if (target == dtype::boolean) {
    return result(fmt::format("{}({}, {})", function("not_equal", source.type, width), source.text,
                              zero(source.type, width).text));
  }
  if (is_complex(source.type) || is_complex(target)) {
    const auto part = [&](std::string_view name) {
      const value whole{fmt::format("{}.{}", source.text, name), real_type(source.type), width};
      return cast(whole, real_type(target)).text;
    };
    if (!is_complex(target)) return result(part("re"));
    const bool has_parts = is_complex(source.type);
    return result(fmt::format("{}({}, {})", maker(target, width),
                              has_parts ? part("re") : cast(source, real_type(target)).text,
                              has_parts ? part("im") : zero(real_type(target), width).text));
  }
  if (target == dtype::f16 && itemsize(source.type) > 1) {
    const dtype wide = source.type == dtype::f64 ? dtype::f64 : dtype::f32;
    return result(
        fmt::format("{}({}({}))", half_conversion("from_half", from_half_cl, dtype::f32, width),
                    half_conversion("to_half", to_half_cl, wide, width), cast(source, wide).text));
  }
  if (is_inexact(source.type) && !is_inexact(target) && itemsize(target) < 8 &&
      target != dtype::i32) {
    // Through a wider signed type, so that values out of range wrap as they do in NumPy.
    const dtype wider = target == dtype::u32 ? dtype::i64 : dtype::i32;
    return result(convert({convert(source, wider), wider, width}, target));
  }
  return result(convert(source, target));
}

value function_library::splat(const value& source, int width) {
  if (source.width == width) return source;
  const std::string real = type(real_type(source.type), width);
  return {is_complex(source.type) ? fmt::format("{0}(({1})({2}.re), ({1})({2}.im))",
                                                maker(source.type, width), real, source.text)
                                  : fmt::format("({})({})", real, source.text),
          source.type, width};
}

value function_library::lane(const value& source, int index) {
  if (source.width == 1) return source;
  return {is_complex(source.type) ? fmt::format("{0}({1}.re.s{2:x}, {1}.im.s{2:x})",
                                                maker(source.type, 1), source.text, index)
                                  : fmt::format("{}.s{:x}", source.text, index),
          source.type};
}

value function_library::constant(std::string_view real_part, dtype element, int width) {
  const std::string real = type(real_type(element), width);
  return {is_complex(element)
              ? fmt::format("{0}(({1})({2}), ({1})(0))", maker(element, width), real, real_part)
              : fmt::format("({})({})", real, real_part),
          element, width};
}

value function_library::pack(const std::vector<value>& lanes) {
  const dtype element = lanes.front().type;
  const int width = static_cast<int>(lanes.size());
  if (width == 1) return lanes.front();
  const auto vector = [&](std::string_view part) {
    std::vector<std::string> texts;
    texts.reserve(lanes.size());
    for (const value& one : lanes) texts.push_back(fmt::format("{}{}", one.text, part));
    return fmt::format("({})({})", type(real_type(element), width), fmt::join(texts, ", "));
  };
  return {is_complex(element)
              ? fmt::format("{}({}, {})", maker(element, width), vector(".re"), vector(".im"))
              : vector(""),
          element, width};
}

value function_library::load(std::string_view address, dtype element, int width, bool aligned) {
  const std::string part = element == dtype::f16 ? "ushort" : type(real_type(element));
  const int parts = is_complex(element) ? 2 * width : width;
  const std::string raw = part + lanes_suffix(parts);
  const auto read = [&](std::string_view from) {
    return aligned || width == 1
               ? fmt::format("*(__global const {}*)({})", raw, from)
               : fmt::format("vload{}(0, (__global const {}*)({}))", parts, part, from);
  };
  if (element != dtype::f16 && !is_complex(element)) return {read(address), element, width};

  const std::string unpack =
      element == dtype::f16
          ? half_conversion("from_half", from_half_cl, element, width)
          : instantiate(
                "from_pairs",
                fmt::format("INLINE T NAME({} bits) {{ return make_T(bits.even, bits.odd); }}\n",
                            raw),
                element, width);
  return {fmt::format("{}({})", unpack, read(address)), element, width};
}

std::string function_library::store(std::string_view address, const value& source, bool aligned,
                                    bool past_caches) {
  const auto& [text, element, width] = source;
  const std::string part = element == dtype::f16 ? "ushort" : type(real_type(element));
  const int parts = is_complex(element) ? 2 * width : width;
  const std::string raw = part + lanes_suffix(parts);

  std::string bits = text;
  if (element == dtype::f16) {
    bits = fmt::format("{}({})", half_conversion("to_half", to_half_cl, element, width), text);
  } else if (is_complex(element)) {
    const std::string body = fmt::format(
        "INLINE {0} NAME(T a) {{ {0} bits; bits.even = a.re; bits.odd = a.im; return bits; }}\n",
        raw);
    bits = fmt::format("{}({})", instantiate("to_pairs", body, element, width), text);
  }
  if (past_caches && aligned && width * itemsize(element) >= 16)
    return fmt::format("STORE_PAST_CACHES({}, (__global {}*)({}));", bits, raw, address);
  return aligned || width == 1
             ? fmt::format("*(__global {}*)({}) = {};", raw, address, bits)
             : fmt::format("vstore{}({}, 0, (__global {}*)({}));", parts, bits, part, address);
}

}  // namespace claret::detail
