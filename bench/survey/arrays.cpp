#include "survey/survey.hpp"

namespace bench {
namespace {

using enum cr::dtype;

operands line(cr::dtype type) { return dense({-1}, -1, type); }
operands square(std::int64_t axis = -1, cr::dtype type = f32) {
  return dense({side(), side()}, axis, type);
}

// Rows and then columns that are very long, very short and in between.
std::vector<operands> along_axes() {
  return {dense({7, -1}),        square(),           dense({-1, 37}), dense({-1, 3}),
          dense({-1, 3}, 0),     dense({-1, 37}, 0), square(0),       dense({7, -1}, 0),
          dense({-1, 61, 5}, 1), dense({31, 33})};
}

// `b` has as many random indices as the axis has elements.
operands indexed(operands given) {
  const std::int64_t extent = given.a.shape()[given.axis];
  given.b = cr::random::integers(0, extent, {extent}, 1);
  return given;
}

cr::expr scattered(const cr::array& values, const cr::array& indices, bool adds) {
  cr::array target = cr::zeros_like(values);
  adds ? target.add_at({indices}, values) : target.set({indices}, values);
  return target;
}

cr::expr with_inside_set(const cr::array& values) {
  const cr::slice inside{1, -1};
  cr::array target = values;
  target.set({inside, inside}, 1);
  return target;
}

const suite types("survey-types", [] {
  survey({FORMULA(a * b + a), FORMULA(a / b), FORMULA(where(a == b, a, b)), FORMULA(abs(a))},
         {line(i8), line(i64), line(f16), line(f64), line(c64), line(c128), dense({1003})});
  survey({FORMULA(a % b), FORMULA(floor_divide(a, 7)), FORMULA(power(a, 3)), FORMULA(a < b),
          FORMULA(astype(a, f16))},
         {line(u8), line(i32), line(i64), line(f32), line(f64)});
});

const suite functions("survey-functions", [] {
  survey({FORMULA(exp2(a)),       FORMULA(log10(abs(a))),    FORMULA(cbrt(a)),
          FORMULA(rsqrt(abs(a))), FORMULA(erf(a)),           FORMULA(erfc(a)),
          FORMULA(gelu(a)),       FORMULA(power(abs(a), b)), FORMULA(tan(a)),
          FORMULA(asin(a)),       FORMULA(acos(a)),          FORMULA(atan(a)),
          FORMULA(atan2(a, b)),   FORMULA(sinh(a)),          FORMULA(cosh(a)),
          FORMULA(asinh(a)),      FORMULA(atanh(a)),         FORMULA(round(a)),
          FORMULA(clip(a, b, 1)), FORMULA(logaddexp(a, b))},
         {line(f32), line(f64)});
  survey({FORMULA(exp(a)), FORMULA(log(a)), FORMULA(sqrt(a)), FORMULA(angle(a))}, {line(c64)});
  survey({FORMULA(random::normal({many()}, 1)), FORMULA(random::integers(0, 9, {many()}, 1)),
          FORMULA(linspace(0, 1, many())), FORMULA(eye(side()))},
         {{"from nothing"}});
});

const suite shapes("survey-shapes", [] {
  survey({FORMULA(copy(transpose(a)))},
         {square(), dense({2048, 4096}), square(-1, u8), square(-1, f64), square(-1, c64),
          dense({-1, 3}), dense({3, -1}), dense({-1, 61, 67})});
  survey(
      {FORMULA(copy(flip(a, axis))), FORMULA(roll(a, 1, axis)), FORMULA(concatenate({a, b}, axis)),
       FORMULA(stack({a, b}, axis)), FORMULA(repeat(a, 3, axis)), FORMULA(pad(a, {{1, 2}})),
       FORMULA(pad(a, {{2, 2}}, pad_mode::reflect)), FORMULA(a - mean(a, axis, true))},
      {square(), square(0), dense({-1, 3})});
  survey({FORMULA(tril(a)), FORMULA(tile(a, {1, 2})), FORMULA(with_inside_set(a)),
          FORMULA(a(slice{1}, slice{1}) - a(slice{0, -1}, slice{0, -1})),
          FORMULA(from_host(a.to_host<float>()))},
         {square(), dense({31, 33})});
  survey({FORMULA(pack(a, {channel_order::nhwc})), FORMULA(pack(a, {channel_order::nchwc8})),
          FORMULA(quantize(a, {.scale = 0.01}, i8))},
         {dense({-1, 3, 223, 225}), dense({-1, 67, 57, 55})});
});

const suite reductions("survey-reductions", [] {
  survey({FORMULA(sum(a, axis)), FORMULA(argmax(a, axis)), FORMULA(var(a, axis)),
          FORMULA(softmax(a, axis)), FORMULA(cumsum(a, axis))},
         along_axes());
  survey({FORMULA(sum(a)), FORMULA(max(a)), FORMULA(argmin(a)), FORMULA(sum(a, axis)),
          FORMULA(cumsum(a))},
         {square(-1, boolean), square(0, u8), square(-1, i32), square(-1, f16), square(0, f64),
          transposed(square())});
  survey({FORMULA(layer_norm(a, axis)), FORMULA(logsumexp(a, axis)), FORMULA(norm(a, {}, axis)),
          FORMULA(any(a > b, axis))},
         {dense({-1}), dense({7, -1}), dense({-1, 37}), square(0)});
});

const suite orders("survey-sorting", [] {
  survey({FORMULA(sort(a, axis)), FORMULA(argsort(a, axis)), FORMULA(top_k(a, 5, axis).values)},
         {dense({many() / 8}), dense({many() / 8}, -1, f64), dense({side() / 8, side()}),
          dense({many() / 256, 37}), dense({many() / 64, 7}), dense({1003})});
});

const suite indexing("survey-indexing", [] {
  survey(
      {FORMULA(take(a, b, axis)), FORMULA(scattered(a, b, false)), FORMULA(scattered(a, b, true))},
      {indexed(dense({many() / 8}, 0)), indexed(dense({-1, 3}, 0)), indexed(square(0)),
       indexed(dense({1003}, 0))});
  survey({FORMULA(take(a, b, axis)), FORMULA(flatnonzero(a > 0.9)), FORMULA(a(a > 0)),
          FORMULA(nonzero(a > 0).back())},
         {indexed(square(1)), indexed(dense({31, 33}, 1))});
});

}  // namespace
}  // namespace bench
