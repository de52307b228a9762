#include "claret/elementwise.hpp"

#include <numeric>

#include "claret/creation.hpp"
#include "claret/shape.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

using operands = std::vector<expr>;

// A function of input 0 and of the node.
operator_row unary(std::string_view type, std::function<expr(const call&, const expr&)> function) {
  return {type, [function = std::move(function)](const call& c) {
            return elementwise({c.input(0)}, [&](const operands& x) { return function(c, x[0]); });
          }};
}

operator_row unary(std::string_view type, expr (*function)(expr)) {
  return unary(type, [=](const call&, const expr& x) { return function(x); });
}

// Before opset 7 the second operand could line up with any axis, and PRelu's with the channels.
value second_operand(const call& c) {
  const bool is_slope = c.op.type == "PRelu" && c[1].ndim() == 1 && c[0].ndim() > 1;
  if (c.op.opset >= 7 || !(c.op.has("axis") || is_slope)) return c.input(1);
  dims shape = c[1].shape();
  while (shape.size() < c[0].ndim() - c.axis(1)) shape.push_back(1);
  return reshape(c[1], shape);
}

operator_row binary(std::string_view type,
                    std::function<expr(const node&, const expr&, const expr&)> function) {
  return {type, [function = std::move(function)](const call& c) {
            return elementwise({c.input(0), second_operand(c)},
                               [&](const operands& x) { return function(c.op, x[0], x[1]); });
          }};
}

operator_row binary(std::string_view type, expr (*function)(expr, expr)) {
  return binary(type, [=](const node&, const expr& a, const expr& b) { return function(a, b); });
}

operator_row variadic(std::string_view type, expr (*combine)(expr, expr), bool averages = false) {
  return {type, [=](const call& c) {
            c.input(0);
            return elementwise(c.all(), [&](const operands& x) {
              const expr all = std::accumulate(x.begin() + 1, x.end(), x[0], combine);
              return averages ? all / x.size() : all;
            });
          }};
}

// Exporters put a residual block's shortcut second. If it is computed first, the sum joins the
// kernel of the main branch, as it does where the shortcut needs no kernel, and shares that
// program.
expr shortcut_first(expr a, expr b) {
  if (a.shape() == b.shape()) std::swap(a, b);
  return std::move(a) + std::move(b);
}

expr truncating_divide(expr a, expr b) {
  return is_inexact(a.dtype()) ? std::move(a) / std::move(b) : floor_divide(a - fmod(a, b), b);
}

// Exporters write squares this way, as in a layer normalisation.
value power_operator(const call& c) {
  const std::vector<scalar>& exponent = c.input(1).known;
  const bool squares =
      exponent.size() == 1 && exponent[0].number == 2.0 && c[1].ndim() <= c[0].ndim();
  return elementwise({c.input(0), c.input(1)}, [&](const operands& x) {
    if (squares) return x[0] * x[0];
    const dtype type = x[0].dtype();
    return astype(power(x[0], is_inexact(type) ? astype(x[1], type) : x[1]), type);
  });
}

expr clip_operator(const call& c, expr x) {
  if (c.op.has("min") || c.has(1)) x = maximum(x, c.has(1) ? reshape(c[1], {}) : c.op.real("min"));
  if (c.op.has("max") || c.has(2)) x = minimum(x, c.has(2) ? reshape(c[2], {}) : c.op.real("max"));
  return x;
}

constexpr double usual_dropout_ratio = 0.5;

void refuse_dropping(double ratio) {
  if (ratio != 0) reject<unsupported>("training is not supported");
}

// An attribute asks for training before opset 7, and an input from opset 12 on.
void screen_dropout(const node& op) {
  if (op.opset < 7 && op.integer("is_test", 0) == 0)
    refuse_dropping(op.real("ratio", usual_dropout_ratio));
}

values dropout(const call& c) {
  if (c.has(2) && c.number_of(2).as<bool>())
    refuse_dropping(c.has(1) ? c.number_of(1).as<double>() : usual_dropout_ratio);
  const dtype mask = c.op.opset < 10 ? c[0].dtype() : dtype::boolean;
  return {c.input(0), ones(c[0].shape(), mask, c.net.device)};
}

expr hard_sigmoid(const expr& x, double alpha, double beta) { return clip(alpha * x + beta, 0, 1); }

operator_rows activations() {
  return {
      unary("Relu", relu),
      unary("Sigmoid", sigmoid),
      unary("Softplus", softplus),
      unary("Softsign", [](expr x) { return x / (1 + abs(x)); }),
      unary("Mish", [](expr x) { return x * tanh(softplus(x)); }),
      unary("HardSwish", [](expr x) { return x * hard_sigmoid(x, 1.0 / 6, 0.5); }),
      unary("HardSigmoid",
            [](const call& c, const expr& x) {
              return hard_sigmoid(x, c.op.real("alpha", 0.2), c.op.real("beta", 0.5));
            }),
      unary("LeakyRelu",
            [](const call& c, const expr& x) { return leaky_relu(x, c.op.real("alpha", 0.01)); }),
      unary("ThresholdedRelu",
            [](const call& c, const expr& x) { return where(x > c.op.real("alpha", 1), x, 0); }),
      unary("Elu", [](const call& c,
                      const expr& x) { return where(x < 0, c.op.real("alpha", 1) * expm1(x), x); }),
      unary("Celu",
            [](const call& c, const expr& x) {
              const double alpha = c.op.real("alpha", 1);
              return where(x < 0, alpha * expm1(x / alpha), x);
            }),
      unary("Selu",
            [](const call& c, const expr& x) {
              const double alpha = c.op.real("alpha", 1.67326319217681884765625);
              return c.op.real("gamma", 1.05070102214813232421875) *
                     where(x < 0, alpha * expm1(x), x);
            }),
      unary("Gelu",
            [](const call& c, const expr& x) {
              return choice_of(c.op, "approximate", {"none", "tanh"}) == "tanh" ? gelu_tanh(x)
                                                                                : gelu(x);
            }),
      unary("Shrink",
            [](const call& c, const expr& x) {
              const double bias = c.op.real("bias", 0);
              const double edge = c.op.real("lambd", 0.5);
              return astype(where(x < -edge, x + bias, where(x > edge, x - bias, 0)), x.dtype());
            }),
      binary("PRelu", [](expr x, expr slope) { return where(x < 0, x * std::move(slope), x); }),
      unary("Clip", clip_operator),
  };
}

operator_rows functions() {
  return {
      unary("Abs", abs),     unary("Neg", negative), unary("Sign", sign),
      unary("Ceil", ceil),   unary("Floor", floor),  unary("Round", round),
      unary("Sqrt", sqrt),   unary("Exp", exp),      unary("Log", log),
      unary("Sin", sin),     unary("Cos", cos),      unary("Tan", tan),
      unary("Asin", asin),   unary("Acos", acos),    unary("Atan", atan),
      unary("Sinh", sinh),   unary("Cosh", cosh),    unary("Tanh", tanh),
      unary("Asinh", asinh), unary("Acosh", acosh),  unary("Atanh", atanh),
      unary("Erf", erf),     unary("IsNaN", isnan),  unary("Reciprocal", reciprocal),
  };
}

operator_rows arithmetic_and_logic() {
  return {
      binary("Add", shortcut_first),
      binary("Sub", subtract),
      binary("Mul", multiply),
      binary("Div", truncating_divide),
      {"Pow", power_operator},
      binary("Mod", [](const node& op, const expr& a,
                       const expr& b) { return op.integer("fmod", 0) != 0 ? fmod(a, b) : a % b; }),
      variadic("Max", maximum),
      variadic("Min", minimum),
      variadic("Sum", add),
      variadic("Mean", add, true),
      binary("Equal", equal),
      binary("Less", less),
      binary("LessOrEqual", less_equal),
      binary("Greater", greater),
      binary("GreaterOrEqual", greater_equal),
      unary("Not", logical_not),
      binary("And", logical_and),
      binary("Or", logical_or),
      binary("Xor", logical_xor),
      unary("BitwiseNot", invert),
      binary("BitwiseAnd", bitwise_and),
      binary("BitwiseOr", bitwise_or),
      binary("BitwiseXor", bitwise_xor),
      binary("BitShift",
             [](const node& op, const expr& a, const expr& b) {
               if (!op.has("direction")) reject("the attribute 'direction' is missing");
               return choice_of(op, "direction", {"LEFT", "RIGHT"}) == "LEFT" ? a << b : a >> b;
             }),
      unary("IsInf",
            [](const call& c, const expr& x) {
              return isinf(x) && where(x > 0, c.op.integer("detect_positive", 1) != 0,
                                       c.op.integer("detect_negative", 1) != 0);
            }),
      {"Where",
       [](const call& c) {
         return elementwise({c.input(0), c.input(1), c.input(2)},
                            [](const operands& x) { return where(x[0], x[1], x[2]); });
       }},
      unary("Cast",
            [](const call& c, const expr& x) {
              return astype(x, element_type(c.op.integer("to"), c.net.device));
            })
          .screened_by([](const node& op) { declared_type(op.integer("to")); }),
      unary("CastLike", [](const call& c, const expr& x) { return astype(x, c[1].dtype()); }),
      {"Identity", [](const call& c) { return c.input(0); }},
      operator_row("Dropout", 2, dropout).screened_by(screen_dropout),
  };
}

}  // namespace

operator_rows elementwise_operators() {
  operator_rows rows;
  for (const operator_rows& part : {activations(), functions(), arithmetic_and_logic()})
    rows.append_range(part);
  return rows;
}

}  // namespace claret::onnx
