#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/bench.hpp"

// The survey times operations on inputs that nothing was tuned for, and compares each with its
// floor: bytes over bandwidth, plus operations over the rate of a large matmul, plus one launch.
namespace bench {

struct operands {
  std::string name;
  cr::array a{};
  cr::array b{};
  std::int64_t axis = -1;
  std::optional<cr::sparse_matrix> s{};
};

struct operation {
  std::string text;
  cr::expr (*result)(const operands&);
  double (*count)(const operands&);
};

#define OF_OPERANDS(Type, formula)                              \
  [](const operands& given) {                                   \
    using namespace claret;                                     \
    [[maybe_unused]] const auto& [name, a, b, axis, s] = given; \
    return Type(formula);                                       \
  }

/// A formula in the members of `operands`. Its least traffic is its result and the operands that it
/// names; `COUNTED` also tells its floating-point operations.
#define COUNTED(formula, count) \
  operation { #formula, OF_OPERANDS(cr::expr, formula), OF_OPERANDS(double, count) }
#define FORMULA(formula) \
  operation { #formula, OF_OPERANDS(cr::expr, formula), nullptr }

/// Reports each operation on each of the inputs.
void survey(const std::vector<operation>& operations, const std::vector<operands>& inputs);

/// An odd number of elements that is too large for the device's caches, and its square root.
std::int64_t many();
std::int64_t side();

/// Random numbers: floats from -1 to 1, integers from 1 to 100. Arrays of one type and `stream`
/// share their memory, and have at most `many()` elements.
cr::array sample(const cr::dims& shape, cr::dtype type = cr::dtype::f32, int stream = 0);

/// Two samples of one shape. One extent may be -1, to make `many()` elements.
operands dense(cr::dims shape, std::int64_t axis = -1, cr::dtype type = cr::dtype::f32);

/// Samples of two shapes.
operands two(const cr::dims& first, const cr::dims& second, cr::dtype type = cr::dtype::f32);

/// `given`, with `a` transposed.
operands transposed(operands given);

}  // namespace bench
