#include "claret/nmf.hpp"

#include <cmath>
#include <limits>

#include "claret/claret.hpp"
#include "claret/matmul.hpp"
#include "claret/sparse.hpp"
#include "graph/node.hpp"
#include "nmf/updates.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::nmf_iteration;
using detail::nmf_side;
using detail::nmf_step;

constexpr int iterations_per_test = 10;
constexpr int iterations_per_round = 1000;  // Their errors wait on the device.

// The row and column of a stored entry.
using locator = std::function<dims(std::int64_t)>;

locator row_major(const dims& shape) {
  return
      [columns = shape[1]](std::int64_t index) { return dims(index / columns, index % columns); };
}

dtype working_type(dtype type) { return type == dtype::f64 ? dtype::f64 : dtype::f32; }

void check_problem(const dims& shape, std::int64_t rank, const nmf_options& options) {
  if (shape.size() != 2 || shape.product() == 0) {
    fail("nmf: V must be a matrix with rows and columns, but has the shape {}", to_string(shape));
  }
  if (rank < 1 || rank > max_nmf_rank)
    fail("nmf: the rank is {}, not from 1 to {}", rank, max_nmf_rank);
  if (!(options.tolerance >= 0)) fail("nmf: the tolerance is {}, not 0 or more", options.tolerance);
  if (options.max_iterations < 0)
    fail("nmf: max_iterations is {}, not 0 or more", options.max_iterations);
  if (options.loss != nmf_loss::frobenius && options.method == nmf_method::hals) {
    fail("nmf: HALS is for the Frobenius loss only");
  }
}

// The largest entry. Refuses any that is negative or not finite.
double checked_maximum(std::string_view name, const expr& values, const locator& locate) {
  if (is_complex(values.dtype()))
    fail("nmf: {} must be real, but is {}", name, name_of(values.dtype()));
  if (values.size() == 0) return 0;
  const expr entries = ravel(astype(values, working_type(values.dtype())));
  const expr marked = where(entries >= 0, entries, std::numeric_limits<float>::infinity());
  const auto largest = max(marked).item<double>();
  if (std::isfinite(largest)) return largest;
  const auto index = argmax(marked).item<std::int64_t>();
  const dims place = locate(index);
  fail("nmf: {} must be finite and not negative, but has {} at row {}, column {} (counting from 0)",
       name, entries(index).item<double>(), place[0], place[1]);
}

// A power of two by which to multiply each factor, and V twice, so that no sum of squares can
// overflow or vanish. It is 1 for all but extreme data, which spares a copy of V.
double balancing_scale(double largest) {
  constexpr int harmless = 20;
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  return std::abs(exponent) <= harmless ? 1 : std::ldexp(1.0, -exponent / 2);
}

array balanced(const expr& values, double scale) {
  const expr converted = astype(values, working_type(values.dtype()));
  return scale == 1 ? converted : converted * scale * scale;
}

struct problem {
  dims shape;
  nmf_side v;
  nmf_side v_t;
  double scale;
};

struct factors {
  array w;
  array h_t;
};

// Random entries have the size at which W H has the mean of V.
factors start_of(const problem& given, std::int64_t rank, const nmf_options& options) {
  const array& values = given.v.values;
  const auto terms = static_cast<double>(given.shape.product()) * static_cast<double>(rank);
  const expr size = 2 * sqrt(sum(values) / terms);
  const std::int64_t rows = given.shape[0];
  const expr drawn = size * random::uniform({rows + given.shape[1], rank}, options.seed,
                                            values.dtype(), values.device());
  const auto checked = [&](std::string_view name, const array& factor, const dims& shape) {
    if (factor.shape() != shape) {
      fail("nmf: {} must have the shape {}, but has {}", name, to_string(shape),
           to_string(factor.shape()));
    }
    checked_maximum(name, factor, row_major(shape));
    return astype(factor, values.dtype()) * given.scale;
  };
  const expr w =
      options.w0.has_value() ? checked("w0", options.w0, {rows, rank}) : drawn(slice{0, rows});
  const expr h_t = options.h0.has_value()
                       ? transpose(checked("h0", options.h0, {rank, given.shape[1]}))
                       : drawn(slice{rows});
  return {copy(w), copy(h_t)};
}

struct loop_state {
  factors now;
  array iterations;   // In this round.
  array errors;       // Before each of them.
  array last_tested;  // The error at the last test.
  array has_stalled;
};

// The state after `stride` more iterations, of which only the last can be due for a test.
loop_state next_state(const nmf_step& step, int stride, double tolerance, const loop_state& state) {
  const expr places = arange(iterations_per_round, dtype::i32, state.errors.device());
  nmf_iteration now{state.now.w, state.now.h_t, state.last_tested};
  expr errors = state.errors;
  expr iterations = state.iterations;
  for (int turn = 0; turn < stride; ++turn) {
    now = step(now.w, now.h_t);
    errors = where(places == iterations, now.error_before, errors);
    iterations = iterations + 1;
  }
  const expr is_test = remainder(iterations, iterations_per_test) == 0;
  const expr gains_little = now.error_before >= (1 - tolerance) * state.last_tested;
  return {.now = {now.w, now.h_t},
          .iterations = iterations,
          .errors = errors,
          .last_tested = where(is_test, now.error_before, state.last_tested),
          .has_stalled = is_test && gains_little && expr(tolerance > 0)};
}

// Iterates from `now`, and keeps the result's history, count and status.
factors run_rounds(const nmf_step& step, factors now, const nmf_options& options,
                   nmf_result& result) {
  const device target = now.w.device();
  const dtype type = now.w.dtype();
  // Keeping the history takes a launch, which several iterations share on a GPU.
  const int longest_stride = target.info().gpu_skeletons ? iterations_per_test / 2 : 1;
  while (!result.converged && result.iterations < options.max_iterations) {
    const std::int64_t wanted =
        std::min<std::int64_t>(iterations_per_round, options.max_iterations - result.iterations);
    const int stride = wanted >= longest_stride ? longest_stride : 1;
    iterate_options round{.max_steps = wanted / stride};
    if (options.on_progress) {
      round.on_progress = [&](std::int64_t steps) {
        options.on_progress(result.iterations + (steps * stride));
      };
    }
    const double last = result.history.empty() ? INFINITY : result.history.back();
    auto end = iterate(
        loop_state{std::move(now), zeros({}, dtype::i32, target),
                   zeros({iterations_per_round}, type, target), full({}, last, type, target),
                   zeros({}, dtype::boolean, target)},
        [&](const loop_state& state) { return next_state(step, stride, options.tolerance, state); },
        [](const loop_state& state) { return state.has_stalled; }, round);
    const std::vector<double> errors = end.errors.to_host<double>();
    result.history.insert(result.history.end(), errors.begin(),
                          errors.begin() + (end.steps * stride));
    result.iterations += end.steps * stride;
    result.converged = end.stopped;
    now = std::move(end.now);
  }
  return now;
}

nmf_result factorise(const problem& given, std::int64_t rank, const nmf_options& options) {
  const bool is_frobenius = options.loss == nmf_loss::frobenius;
  nmf_result result{.method = options.method};
  if (result.method == nmf_method::automatic) {
    result.method = is_frobenius ? nmf_method::hals : nmf_method::multiplicative;
  }
  const nmf_step step = is_frobenius ? frobenius_step(given.v, given.v_t, result.method)
                                     : kullback_leibler_step(given.v, given.v_t);
  const factors end = run_rounds(step, start_of(given, rank, options), options, result);
  result.error = step(end.w, end.h_t).error_before.item<double>();
  result.history.push_back(result.error);
  if (!std::isfinite(result.error))
    fail("nmf: the start is so far from the scale of V that its products overflow");
  result.w = end.w / given.scale;
  result.h = transpose(end.h_t) / given.scale;
  return result;
}

nmf_side dense_side(const array& v, bool is_transposed) {
  return {
      .values = v,
      .times = [=](const expr& values,
                   const expr& g) { return matmul(is_transposed ? transpose(values) : values, g); },
      .model =
          [=](const expr& f, const expr& g) {
            return is_transposed ? matmul(g, transpose(f)) : matmul(f, transpose(g));
          }};
}

// A GPU is fastest at a thin product that runs down the columns, and the Gram matrix comes free
// with it. That needs V in both orientations, so it is done only where memory is plentiful.
void add_joint_products(problem& given) {
  const array& v = given.v.values;
  const device home = v.device();
  const device_info& device = home.info();
  constexpr std::int64_t least_size = 1 << 16;
  const std::int64_t bytes = v.size() * static_cast<std::int64_t>(itemsize(v.dtype()));
  if (!device.gpu_skeletons || v.size() < least_size || 8 * bytes > device.global_memory) return;
  const auto down_columns = [](const expr& matrix) {
    const array stored = matrix.node()->is_plain_buffer() ? matrix : copy(matrix);
    return [stored](const expr& g) { return matmul(transpose(concatenate({stored, g}, 1)), g); };
  };
  given.v.times_and_gram = down_columns(transpose(v));
  given.v_t.times_and_gram = down_columns(v);
}

nmf_side sparse_side(const sparse_matrix& v) {
  return {
      .values = v.values(),
      .times = [=](const expr& values, const expr& g) { return matmul(v.with_values(values), g); },
      .model = [=, rows = v.row_indices()](
                   const expr& f,
                   const expr& g) { return sum(take(f, rows, 0) * take(g, v.indices(), 0), 1); }};
}

}  // namespace

std::string_view name_of(nmf_loss loss) {
  return loss == nmf_loss::frobenius ? "frobenius" : "kullback-leibler";
}

std::string_view name_of(nmf_method method) {
  if (method == nmf_method::automatic) return "auto";
  return method == nmf_method::hals ? "hals" : "multiplicative";
}

nmf_result nmf(const expr& v, std::int64_t rank, const nmf_options& options) {
  check_problem(v.shape(), rank, options);
  const array entries = v;
  const double scale = balancing_scale(checked_maximum("V", entries, row_major(v.shape())));
  const array values = balanced(entries, scale);
  problem given{v.shape(), dense_side(values, false), dense_side(values, true), scale};
  if (options.loss == nmf_loss::frobenius) add_joint_products(given);
  return factorise(given, rank, options);
}

nmf_result nmf(const sparse_matrix& v, std::int64_t rank, const nmf_options& options) {
  check_problem(v.shape(), rank, options);
  const double scale = balancing_scale(checked_maximum("V", v.values(), [&](std::int64_t index) {
    return dims(v.row_indices()(index).item<int>(), v.indices()(index).item<int>());
  }));
  const sparse_matrix matrix = v.with_values(balanced(v.values(), scale));
  return factorise({v.shape(), sparse_side(matrix), sparse_side(transpose(matrix)), scale}, rank,
                   options);
}

}  // namespace claret
