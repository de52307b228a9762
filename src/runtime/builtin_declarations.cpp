#include "runtime/builtin_declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "runtime/source_text.hpp"
#include "runtime/text.hpp"

namespace claret::detail {
namespace {

struct element_names {
  std::string_view own, as_signed, as_unsigned;
};

constexpr std::array<element_names, 10> elements{{{"char", "char", "uchar"},
                                                  {"uchar", "char", "uchar"},
                                                  {"short", "short", "ushort"},
                                                  {"ushort", "short", "ushort"},
                                                  {"long", "long", "ulong"},
                                                  {"ulong", "long", "ulong"},
                                                  {"int", "int", "uint"},
                                                  {"uint", "int", "uint"},
                                                  {"float", "int", "uint"},
                                                  {"double", "long", "ulong"}}};

// A run of `elements`.
struct element_range {
  int first, last;
};

constexpr element_range all_types{0, 10}, integers{0, 8}, words{6, 8}, floats{8, 10}, single{8, 9};

// In a form, G is a scalar or vector of each type and width, S is its element, and I and U are the
// signed and unsigned integers of its size. B is what a comparison gives, N is the width, F is the
// function, and @ is each address space that can be written.
struct family {
  std::string_view names;
  element_range types;
  std::string_view forms;
  std::vector<int> widths{1, 2, 3, 4, 8, 16};
};

std::vector<family> families() {
  return {
      {"get_global_id get_global_size get_global_offset get_group_id get_local_id get_local_size "
       "get_num_groups",
       single,
       "size_t F(uint);",
       {1}},
      {"get_work_dim", single, "uint F(void);", {1}},
      {"barrier mem_fence read_mem_fence write_mem_fence", single, "void F(uint);", {1}},
      {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf "
       "erfc exp exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb radians rint round "
       "rsqrt sign sin sinh sinpi sqrt tan tanh tanpi tgamma trunc",
       floats, "G F(G);"},
      {"native_cos native_exp native_exp10 native_exp2 native_log native_log10 native_log2 "
       "native_recip native_rsqrt native_sin native_sqrt native_tan",
       single, "G F(G);"},
      {"native_divide native_powr", single, "G F(G, G);"},
      {"atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder", floats,
       "G F(G, G);"},
      {"fmax fmin", floats, "G F(G, G); G F(G, S);"},
      {"step", floats, "G F(G, G); G F(S, G);"},
      {"fma mad", floats, "G F(G, G, G);"},
      {"mix", floats, "G F(G, G, G); G F(G, G, S);"},
      {"ldexp", floats, "G F(G, intN); G F(G, int);"},
      {"pown rootn", floats, "G F(G, intN);"},
      {"ilogb", floats, "intN F(G);"},
      {"nan", floats, "G F(U);"},
      {"frexp", floats, "G F(G, @ intN*);"},
      {"fract modf sincos", floats, "G F(G, @ G*);"},
      {"isfinite isinf isnan isnormal signbit", floats, "B F(G);"},
      {"isequal isgreater isgreaterequal isless islessequal isnotequal isordered isunordered",
       floats, "B F(G, G);"},
      {"dot", floats, "S F(G, G);", {1, 2, 3, 4}},
      {"max min", all_types, "G F(G, G); G F(G, S);"},
      {"clamp", all_types, "G F(G, G, G); G F(G, S, S);"},
      {"select", all_types, "G F(G, G, I); G F(G, G, U);"},
      {"bitselect", all_types, "G F(G, G, G);"},
      {"abs", integers, "U F(G);"},
      {"abs_diff", integers, "U F(G, G);"},
      {"clz popcount", integers, "G F(G);"},
      {"add_sat hadd mul_hi rhadd rotate sub_sat", integers, "G F(G, G);"},
      {"mad_hi mad_sat", integers, "G F(G, G, G);"},
      {"mul24", words, "G F(G, G);"},
      {"mad24", words, "G F(G, G, G);"},
      {"all any", integers, "int F(I);"},
      {"shuffle", all_types, "G F(S2, U); G F(S4, U); G F(S8, U); G F(S16, U);", {2, 4, 8, 16}},
      {"shuffle2",
       all_types,
       "G F(S2, S2, U); G F(S4, S4, U); G F(S8, S8, U); G F(S16, S16, U);",
       {2, 4, 8, 16}},
      {"prefetch", all_types, "void F(const __global G*, size_t);"},
      {"atomic_add atomic_and atomic_max atomic_min atomic_or atomic_sub atomic_xor",
       words,
       "G F(volatile __global G*, G); G F(volatile __local G*, G);",
       {1}},
      {"atomic_xchg", {6, 9}, "G F(volatile __global G*, G); G F(volatile __local G*, G);", {1}},
      {"atomic_dec atomic_inc", words, "G F(volatile __global G*); G F(volatile __local G*);", {1}},
      {"atomic_cmpxchg",
       words,
       "G F(volatile __global G*, G, G); G F(volatile __local G*, G, G);",
       {1}},
      {"read_imagef",
       single,
       "G F(read_only image2d_t, int2); G F(read_only image2d_t, sampler_t, int2);",
       {4}},
      {"write_imagef", single, "void F(write_only image2d_t, int2, G);", {4}}};
}

// These names stand for all the built-ins that are not declared here.
constexpr std::array undeclared_prefixes{
    "async_work", "atom_",      "atomic_",     "cl_khr_fp16",  "convert_", "get_image_",
    "read_image", "sub_group_", "upsample",    "vload",        "vstore",   "work_group_",
    "printf",     "remquo",     "write_image", "get_sub_group"};

std::string width_suffix(int width) { return width == 1 ? "" : std::to_string(width); }

struct builtin {
  element_range types;
  std::string forms;
  std::vector<int> widths;
};

using builtin_table = std::map<std::string, builtin, std::less<>>;

// The functions that carry a width in their names.
void add_sized(builtin_table& table, int width) {
  const auto add = [&](std::string name, element_range types, std::string forms) {
    table[std::move(name)] = {types, std::move(forms), {width}};
  };
  const std::string suffix = width_suffix(width);
  const auto load = [](std::string_view element) {
    return fmt::format("G F(size_t, const @ {0}*); G F(size_t, const __constant {0}*);", element);
  };
  if (width > 1) add("vload" + suffix, all_types, load("S"));
  if (width > 1) add("vstore" + suffix, all_types, "void F(G, size_t, @ S*);");
  add("vload_half" + suffix, single, load("half"));
  for (const std::string_view rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
    add(fmt::format("vstore_half{}{}", suffix, rounding), floats, "void F(G, size_t, @ half*);");
    for (const element_names& target : elements) {
      for (const std::string_view saturation : {"", "_sat"}) {
        add(fmt::format("convert_{}{}{}{}", target.own, suffix, saturation, rounding), all_types,
            fmt::format("{}N F(G);", target.own));
      }
    }
  }
}

builtin_table make_table() {
  builtin_table table;
  for (const auto& [names, types, forms, widths] : families()) {
    for (const std::string_view name : identifiers_in(names)) {
      table[std::string(name)] = {types, std::string(forms), widths};
    }
  }
  for (const int width : {1, 2, 3, 4, 8, 16}) add_sized(table, width);
  return table;
}

std::string instance(std::string_view name, std::string_view forms, const element_names& element,
                     int width) {
  const std::string suffix = width_suffix(width);
  std::string text;
  for (const char letter : forms) {
    switch (letter) {
      case 'F': text.append("__attribute__((overloadable)) ").append(name); break;
      case 'G': text.append(element.own).append(suffix); break;
      case 'S': text.append(element.own); break;
      case 'I': text.append(element.as_signed).append(suffix); break;
      case 'U': text.append(element.as_unsigned).append(suffix); break;
      case 'B': text.append(width == 1 ? "int" : element.as_signed).append(suffix); break;
      case 'N': text.append(suffix); break;
      default: text += letter;
    }
  }
  if (!text.contains('@')) return text;
  return replace_all(text, "@", "__private") + replace_all(text, "@", "__global") +
         replace_all(text, "@", "__local");
}

}  // namespace

std::optional<std::string> builtin_declarations(std::string_view source) {
  static const builtin_table table = make_table();
  const std::string code = without_comments(source);
  const std::vector<std::string_view> all = identifiers_in(code);
  std::set names(all.begin(), all.end());
  for (std::size_t index = 1; index < all.size(); ++index) {
    if (all[index - 1] == "define") names.erase(all[index]);
  }
  std::string text;
  for (const std::string_view name : names) {
    const auto found = table.find(name);
    if (found == table.end()) {
      const auto begins = [&](std::string_view prefix) { return name.starts_with(prefix); };
      if (std::ranges::any_of(undeclared_prefixes, begins)) return std::nullopt;
      continue;
    }
    const auto& [types, forms, widths] = found->second;
    for (int type = types.first; type < types.last; ++type) {
      for (const int width : widths) text += instance(name, forms, elements.at(type), width) + '\n';
    }
  }
  return text;
}

}  // namespace claret::detail
