#pragma once

#include <cstdint>
#include <string>

#include "codegen/function_library.hpp"

namespace claret::detail {

/// The OpenCL text for reducing values of one type by add, multiply, minimum or maximum, and
/// booleans also by bitwise_and or bitwise_or.
///
/// A long sum is kept in two variables: `run` takes the terms, and `settle` now and then moves it
/// into `total`, leaving behind what rounding lost. The error then does not grow with the length.
class reducer {
 public:
  reducer(function_library& library, const operation& op, dtype type)
      : library_(library), op_(op), type_(type) {}

  dtype type() const { return type_; }
  std::string type_name(int width = 1) const { return library_.type(type_, width); }
  value identity(int width = 1) const;

  /// The operands must have one width.
  value combine(const value& a, const value& b) const;
  value fold_lanes(const value& lanes) const;

  /// Each lane combined with those before it.
  value scan_lanes(const value& lanes) const;

  /// A statement; empty if the reduction is exact without it.
  std::string settle(const value& total, const value& run) const;

  /// The name of `T f(T mine, __local T* shared, uint rank, uint size, uint stride)`, which the
  /// whole work-group must call. It combines the values of a team of `size` work-items, using
  /// `shared[rank * stride]`, and returns the result to all of them.
  std::string team_function(int width = 1) const;

  /// The names of the two halves of folding partial results; see `prologue`.
  std::string gather_function() const;
  std::string finish_function() const;

 private:
  std::string instantiate(std::string_view purpose, std::string_view text, int width = 1) const;

  function_library& library_;
  const operation& op_;
  dtype type_;
};

}  // namespace claret::detail
