#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "claret/device.hpp"
#include "graph/operation.hpp"

namespace claret::detail {

/// An OpenCL expression with its type. It has `width` lanes; f16 values are held as floats.
struct value {
  std::string text;
  dtype type = dtype::i64;
  int width = 1;
};

/// "half", "uint" and so on. A boolean is a "uchar", and a complex number that of its parts.
std::string_view opencl_name(dtype element);

/// The line that lets a program use `double`.
std::string f64_pragma(const device_info& device);

/// What claret's own programs are built with.
std::string own_build_options(const device_info& device);

/// The types and helper functions of one kernel, each written when it is first used.
class function_library {
 public:
  function_library() = default;
  explicit function_library(const device_info& device)
      : for_cpu_(device.type == device_type::cpu) {}

  const std::string& source() const { return source_; }
  bool uses_f64() const { return uses_f64_; }

  /// The type of values: "float", "int4", or a struct of `re` and `im` such as "c64x4".
  std::string type(dtype element, int width = 1);

  /// The type of elements in memory: "ushort" for f16, "float2" for c64.
  std::string memory_type(dtype element);

  /// The name of the function for `op` on operands of `element`.
  std::string function(const operation& op, dtype element, int width = 1);
  std::string function(std::string_view op, dtype element, int width = 1);

  /// Adds `text` once under `name`, with the words of `operation` replaced, and returns the name
  /// of the function that the text calls NAME.
  std::string instantiate(std::string_view name, std::string_view text, dtype element,
                          int width = 1);

  /// Adds `text` once under `name`, just as it is.
  void include(std::string_view name, std::string_view text) {
    if (is_new(std::string(name))) source_ += text;
  }

  /// These build expressions that may repeat their operand, which should be a name.
  value cast(const value& source, dtype target);
  value splat(const value& source, int width);
  value lane(const value& source, int index);
  value constant(std::string_view real_part, dtype element, int width = 1);
  value zero(dtype element, int width = 1) { return constant("0", element, width); }

  /// `width` adjacent elements at `address`, which is `aligned` to them all or else just to one.
  value load(std::string_view address, dtype element, int width, bool aligned);
  std::string store(std::string_view address, const value& source, bool aligned,
                    bool past_caches = false);

  /// One vector out of scalars.
  value pack(const std::vector<value>& lanes);

 private:
  bool is_new(const std::string& name) { return defined_.insert(name).second; }
  std::string expand(std::string_view text, dtype element, int width);
  std::string replacement(std::string_view word, dtype element, int width);
  const operation* on_cpu(std::string_view name, dtype element) const;
  std::string formula(const operation& op, dtype element, int width);
  std::string half_conversion(std::string_view name, std::string_view text, dtype element,
                              int width);
  std::string maker(dtype element, int width);
  std::string truth(int width);
  std::string holds(dtype element, int width);
  std::string converter(dtype target, int width);
  std::string convert(const value& source, dtype target);

  std::string source_;
  std::set<std::string> defined_;
  bool uses_f64_ = false;
  bool for_cpu_ = false;
};

}  // namespace claret::detail
