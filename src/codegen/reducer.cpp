#include "codegen/reducer.hpp"

#include <fmt/core.h>

#include "codegen/fold_finish.cl.hpp"
#include "codegen/fold_gather.cl.hpp"
#include "codegen/team_reduce.cl.hpp"
#include "runtime/text.hpp"

namespace claret::detail {
namespace {

std::string extreme(dtype type, bool largest) {
  if (is_inexact(type)) return largest ? "INFINITY" : "-INFINITY";
  if (type == dtype::boolean) return largest ? "1" : "0";
  if (kind_of(type) == dtype_kind::unsigned_integer) return largest ? "ULONG_MAX" : "0";
  const std::int64_t most = INT64_MAX >> (64 - (8 * itemsize(type)));
  return largest ? fmt::format("{}L", most) : fmt::format("-{}L - 1", most);
}

}  // namespace

value reducer::identity(int width) const {
  std::string text = op_.name == "multiply" || op_.name == "bitwise_and" ? "1" : "0";
  if (op_.name == "minimum" || op_.name == "maximum") text = extreme(type_, op_.name == "minimum");
  return library_.constant(fmt::format("({})({})", library_.type(real_type(type_)), text), type_,
                           width);
}

value reducer::combine(const value& a, const value& b) const {
  return {fmt::format("{}({}, {})", library_.function(op_, type_, a.width), a.text, b.text), type_,
          a.width};
}

std::string reducer::instantiate(std::string_view purpose, std::string_view text, int width) const {
  const std::string combining = replace_all(text, "COMBINE", fmt::format("${}", op_.name));
  return library_.instantiate(fmt::format("{}_{}", purpose, op_.name),
                              replace_all(combining, "IDENTITY", identity().text), type_, width);
}

value reducer::fold_lanes(const value& lanes) const {
  if (lanes.width == 1) return lanes;
  const int half = lanes.width / 2;
  const auto part = [&](std::string_view side) {
    return value{is_complex(type_)
                     ? fmt::format("make_{0}(a.re.{1}, a.im.{1})", library_.type(type_, half), side)
                     : fmt::format("a.{}", side),
                 type_, half};
  };
  const std::string text =
      fmt::format("INLINE {} NAME(T a) {{ return {}; }}\n", library_.type(type_),
                  fold_lanes(combine(part("lo"), part("hi"))).text);
  return {fmt::format("{}({})", instantiate("lanes", text, lanes.width), lanes.text), type_};
}

value reducer::scan_lanes(const value& lanes) const {
  const value all{"a", type_, lanes.width};
  std::string steps;
  for (int shift = 1; shift < lanes.width; shift *= 2) {
    std::vector<value> shifted(shift, {"none", type_});
    for (int lane = shift; lane < lanes.width; ++lane)
      shifted.push_back(library_.lane(all, lane - shift));
    steps += fmt::format("  a = {};\n", combine(library_.pack(shifted), all).text);
  }
  // Shifting in plain zeros takes an instruction that AMD's processors do not overlap.
  const bool adds_floats = op_.name == "add" && is_inexact(type_) && !is_complex(type_);
  const std::string text =
      fmt::format("INLINE T NAME(T a) {{\n  const {} none = {};\n{}  return a;\n}}\n", type_name(),
                  adds_floats ? "-0.0" : "IDENTITY", steps);
  return {fmt::format("{}({})", instantiate("scan", text, lanes.width), lanes.text), type_,
          lanes.width};
}

// Kahan's step (1965). An infinite sum would turn the correction into NaN.
std::string reducer::settle(const value& total, const value& run) const {
  if (op_.name != "add" || !is_inexact(type_)) return "";
  const std::string function = instantiate("settle",
                                           fmt::format(R"(INLINE void NAME(T* total, T* run) {{
  const T sum = $add(*total, *run);
  *run = $where($isfinite(sum), $subtract(*run, $subtract(sum, *total)), {});
  *total = sum;
}}
)",
                                                       library_.zero(type_, run.width).text),
                                           run.width);
  return fmt::format("{}(&{}, &{});", function, total.text, run.text);
}

std::string reducer::team_function(int width) const {
  return instantiate("team", team_reduce_cl, width);
}

std::string reducer::gather_function() const {
  const std::string loading = replace_all(fold_gather_cl, "LOAD_PARTIAL",
                                          library_.load("partials + i", type_, 1, true).text);
  return instantiate("gather", replace_all(loading, "STORED", library_.memory_type(type_)));
}

std::string reducer::finish_function() const { return instantiate("finish", fold_finish_cl); }

}  // namespace claret::detail
