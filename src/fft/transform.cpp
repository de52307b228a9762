#include "fft/transform.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "fft/numbers.hpp"
#include "fft/pass.hpp"
#include "fft/tables.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret::detail::fourier {
namespace {

expr slice_along(const expr& x, int axis, const slice& range) {
  std::vector<subscript> subscripts(axis, slice{});
  subscripts.emplace_back(range);
  return x.at(subscripts);
}

// For the result of one pass that only the next one reads.
expr realigned(expr x) {
  node_ptr spaced = spaced_from_pass(*x.node());
  return spaced ? reshape(expr(std::move(spaced)), x.shape()) : x;
}

// Transforms arrays of three axes along the middle one.
class transformer {
 public:
  transformer(dtype type, bool inverse, device_ptr device)
      : type_(type), inverse_(inverse), device_(std::move(device)) {}

  // `x` has at most `n` samples.
  expr of_complex(expr x, std::int64_t n, std::int64_t kept) const {
    if (n == 1) return x;
    if (fits(n, is_interleaved(x))) {
      // On a GPU, Rader's permutations cost more than Bluestein's padding, while the tile is small.
      constexpr std::int64_t longest_padded = 2048;
      const bool pads = on_gpu() && rough_part(n) > 1 && n <= longest_padded &&
                        fits(chirp_length(n), is_interleaved(x));
      return pads ? by_chirp(std::move(x), n, kept) : one_pass(std::move(x), {n, type_}, kept);
    }
    const std::optional<std::int64_t> last = last_length(n, is_interleaved(x));
    return resized(
        last ? in_two_steps(std::move(x), n, *last, kept) : by_chirp(std::move(x), n, kept), 1,
        kept);
  }

  // Pairs of real samples make a complex transform of half the length.
  expr of_real(expr x, std::int64_t n, std::int64_t kept) const {
    const line_kind pairs{n / 2, type_, true};
    if (n % 2 == 0 && fits_one_kernel(pairs, is_interleaved(x), *device_)) {
      return one_pass(std::move(x), pairs, kept);
    }
    if (const auto columns = real_columns(n, is_interleaved(x))) {
      return inverse_ ? to_real_matrix(std::move(x), n / *columns, *columns, kept)
                      : from_real_matrix(std::move(x), n / *columns, *columns, kept);
    }
    if (!inverse_) {
      if (n % 2 == 1) return of_complex(astype(std::move(x), type_), n, kept);
      return resized(from_pairs(resized(std::move(x), 1, n), n), 1, kept);
    }
    const expr half = resized(std::move(x), 1, (n / 2) + 1);
    if (n % 2 == 0) return resized(to_pairs(half, n), 1, kept);
    // In the real part of the result, a frequency can stand in for its mirror image.
    if (on_gpu()) return real(of_complex(where(is_first(half), real(half), 2 * half), n, kept));
    const expr mirrored = conj(slice_along(half, 1, {{}, 0, -1}));
    return real(of_complex(
        concatenate({real(first_of(half)), slice_along(half, 1, {1}), mirrored}, 1), n, kept));
  }

 private:
  static constexpr std::int64_t largest_table = 1 << 17;

  static bool is_interleaved(const expr& x) { return x.shape()[2] > 1; }
  static expr first_of(const expr& x) { return slice_along(x, 1, {0, 1}); }
  static expr is_first(const expr& x) {
    return reshape(arange(x.shape()[1], dtype::i32, x.device()), {-1, 1}) == 0;
  }
  static expr along_lines(node_ptr table) { return reshape(expr(std::move(table)), {-1, 1}); }

  static std::int64_t chirp_length(std::int64_t n) { return fast_length((2 * n) - 1); }

  bool on_gpu() const { return device_->info().gpu_skeletons; }

  bool fits(std::int64_t n, bool interleaved) const {
    return fits_one_kernel({n, type_}, interleaved, *device_);
  }

  expr one_pass(expr x, const line_kind& line, std::int64_t kept) const {
    return expr(make_pass(std::move(x).node(), line, inverse_, kept, device_));
  }

  // The middle two axes of `x` are the stored rows of `matrix`.
  expr along_rows(const expr& x, const matrix_kind& matrix, std::int64_t kept) const {
    const std::int64_t columns = x.shape()[2];
    const expr lines = reshape(x, {-1, columns, x.shape()[3]});
    return expr(make_matrix_pass(lines.node(), {columns, type_}, inverse_, matrix, kept, device_));
  }

  // The length of the last pass, if `n` is best split. The inverse of two passes takes them in the
  // opposite order, so that its first can share a kernel with the last of a forward transform.
  std::optional<std::int64_t> last_length(std::int64_t n, bool interleaved, int passes = 2) const {
    const std::int64_t rough = rough_part(n);
    if (rough > 1) {
      const auto is_one_kernel = [&](std::int64_t length, bool across) {
        return fits(length, across) || fits(chirp_length(length), across);
      };
      if (rough == n || is_one_kernel(n, interleaved) || !is_one_kernel(rough, true)) return {};
    }
    const std::vector<std::int64_t> candidates = divisors(n / rough);
    // A CPU can prefetch only a few dozen rows at once, so it likes the matrix wide.
    const std::int64_t preferred = on_gpu() ? 1 : std::min<std::int64_t>(1024, n / 16);
    for (;; ++passes) {
      const std::int64_t even_share = std::llround(std::pow(n, 1.0 / passes));
      const std::int64_t bound = passes == 2 ? std::max(even_share, preferred) : even_share;
      const std::int64_t last = *std::prev(std::ranges::upper_bound(candidates, bound));
      if (last == 1) return candidates[1];
      if (!fits(last, true)) continue;
      if (passes > 2 || rough > 1) return last;
      if (fits(n / last, true)) return inverse_ ? n / last : last;
    }
  }

  // The same for a real transform on a GPU. If `n` is even, so is the number of rows.
  std::optional<std::int64_t> real_columns(std::int64_t n, bool interleaved) const {
    const std::int64_t points = n % 2 == 0 ? n / 2 : n;
    if (!on_gpu() || points == 1 || fits(points, interleaved)) return {};
    // Beyond this, a tile holds too few columns of real samples to fill a sector of memory.
    constexpr std::int64_t most_in_two_passes = 1 << 22;
    // Beyond this, it holds too few to fill a cache line, so they get the lesser factor, as the
    // first pass of an inverse does.
    const bool is_wide = points > 1 << 16;
    return transformer(type_, is_wide, device_)
        .last_length(points, interleaved, points > most_in_two_passes ? 3 : 2);
  }

  // The lines of `x` as matrices, of which the middle axis counts the rows that hold samples.
  static expr as_matrix(expr x, std::int64_t columns) {
    const std::int64_t outer = x.shape()[0];
    const std::int64_t filled_rows = ceil_div(x.shape()[1], columns);
    return reshape(resized(std::move(x), 1, filled_rows * columns), {outer, filled_rows, -1});
  }

  // Transforms down the columns of a matrix, twiddles, and transforms along its rows (Gentleman and
  // Sande, 1966). It gives at least `kept` results.
  expr in_two_steps(expr x, std::int64_t n, std::int64_t columns, std::int64_t kept) const {
    const std::int64_t outer = x.shape()[0];
    const std::int64_t inner = x.shape()[2];
    const std::int64_t rows = n / columns;
    x = realigned(of_complex(as_matrix(std::move(x), columns), rows, rows));
    x = reshape(std::move(x), {outer, rows, columns, inner});
    // Cutting the results within a row would take a pass of its own.
    if (on_gpu() && kept % rows != 0) return along_rows(twiddled(std::move(x), rows), {rows}, kept);
    x = swapaxes(std::move(x), 1, 2);
    for (const expr& factors : twiddles(rows, rows, columns))
      x = std::move(x) * swapaxes(factors, 0, 1);
    x = reshape(std::move(x), {outer, columns, -1});
    return reshape(of_complex(std::move(x), columns, ceil_div(kept, rows)), {outer, -1, inner});
  }

  // Real columns have half spectra, which leaves half the rows to transform.
  expr from_real_matrix(expr x, std::int64_t rows, std::int64_t columns, std::int64_t kept) const {
    const dims half{x.shape()[0], (rows / 2) + 1, columns, x.shape()[2]};
    x = realigned(of_real(as_matrix(std::move(x), columns), rows, half[1]));
    return along_rows(twiddled(reshape(std::move(x), half), rows), {rows, true}, kept);
  }

  expr to_real_matrix(expr x, std::int64_t rows, std::int64_t columns, std::int64_t kept) const {
    const dims half{x.shape()[0], (rows / 2) + 1, columns, x.shape()[2]};
    x = expr(make_matrix_pass(x.node(), {columns, type_}, true, {rows, true}, columns, device_));
    x = reshape(twiddled(reshape(std::move(x), half), rows), {half[0], half[1], -1});
    // The twiddles belong to the first pass, as the second has more work of its own.
    x = of_real(expr(make_barrier(x.node())), rows, ceil_div(kept, columns));
    return resized(reshape(std::move(x), {half[0], -1, half[3]}), 1, kept);
  }

  // The middle two axes of `x` are the first rows of a matrix.
  expr twiddled(expr x, std::int64_t rows) const {
    for (const expr& factors : twiddles(x.shape()[1], rows, x.shape()[2]))
      x = std::move(x) * factors;
    return x;
  }

  // Views whose product is root k j at (k, j), in the first `given` rows of a matrix. With j in two
  // digits, and in long transforms k too, their tables are small.
  std::vector<expr> twiddles(std::int64_t given, std::int64_t rows, std::int64_t columns) const {
    std::vector<expr> all;
    const std::int64_t low_j = given * columns <= largest_table ? columns : low_digit(columns);
    const std::int64_t low_k = given * low_j <= largest_table ? given : low_digit(rows);
    const dims digits{ceil_div(given, low_k), low_k, columns / low_j, low_j};
    for (const int j : {2, 3}) {
      for (const int k : {0, 1}) {
        if (digits[j] == 1 || digits[k] == 1) continue;
        const std::int64_t step = (j == 2 ? low_j : 1) * (k == 0 ? low_k : 1);
        const expr table(
            twiddle_table(rows * columns, step, {digits[k], digits[j]}, inverse_, type_, device_));
        dims spread{1, 1, 1, 1};
        spread[j] = digits[j];
        spread[k] = digits[k];
        const expr factors =
            reshape(broadcast_to(reshape(table, spread), digits), {-1, columns, 1});
        all.push_back(resized(factors, 0, given));
      }
    }
    return all;
  }

  // A divisor near the square root, and if possible one that whole vectors fill.
  static std::int64_t low_digit(std::int64_t n) {
    constexpr std::int64_t lanes = 8;
    const std::int64_t unit = n % lanes == 0 ? lanes : 1;
    const std::vector<std::int64_t> all = divisors(n);
    return *std::ranges::find_if(all, [&](std::int64_t d) { return d % unit == 0 && d * d >= n; });
  }

  // Any transform is a convolution with a chirp, which may be padded to any length (Bluestein,
  // 1970).
  expr by_chirp(expr x, std::int64_t n, std::int64_t kept) const {
    constexpr std::int64_t longest = 1 << 25;  // Its tables take 4 GB of host memory to make.
    if (n > longest) {
      fail("fft: the length {} has a large prime factor, and such lengths end at {}; pad it to {}",
           n, longest, fast_length(n));
    }
    const std::int64_t padded = chirp_length(n);
    const expr weights = along_lines(chirp(n, inverse_, type_, device_));
    const std::int64_t given = x.shape()[1];
    x = std::move(x) * resized(weights, 0, given);
    x = transformer(type_, false, device_).of_complex(std::move(x), padded, padded);
    x = std::move(x) * along_lines(chirp_spectrum(n, padded, inverse_, type_, device_));
    x = transformer(type_, true, device_).of_complex(std::move(x), padded, kept);
    return std::move(x) * resized(weights, 0, kept);
  }

  // The first `count` of `fold_weights`. A long table would cost a quarter of a pass to read.
  expr weights_for_fold(std::int64_t n, std::int64_t count) const {
    if (n <= 2 * largest_table)
      return resized(along_lines(fold_weights(n, inverse_, type_, device_)), 0, count);
    constexpr std::int64_t low = 1024;
    const auto roots = [&](std::int64_t step, std::int64_t many) {
      return reshape(expr(twiddle_table(n, step, {2, many}, inverse_, type_, device_)),
                     {2, many})(1);
    };
    const expr turned = expand_dims(roots(low, ceil_div(count, low)), 1) * roots(1, low) *
                        std::complex(0.0, inverse_ ? 0.5 : -0.5);
    return resized(reshape(turned + 0.5, {-1, 1}), 0, count);
  }

  // What a real pass does in its tile, for lines that do not fit one: with points k and n / 2 - k.
  expr folded(const expr& z, const expr& opposite, std::int64_t n) const {
    const expr mirrored = conj(opposite);
    return mirrored + weights_for_fold(n, z.shape()[1]) * (z - mirrored);
  }

  expr from_pairs(const expr& x, std::int64_t n) const {
    const expr pairs = complex(slice_along(x, 1, {0, {}, 2}), slice_along(x, 1, {1, {}, 2}));
    const expr z = of_complex(pairs, n / 2, n / 2);
    const expr closed = concatenate({z, first_of(z)}, 1);
    return folded(closed, flip(closed, 1), n);
  }

  expr to_pairs(const expr& half, std::int64_t n) const {
    const expr is_end = is_first(slice_along(half, 1, {1}));
    const auto from_real_end = [&](const slice& range) {
      const expr z = slice_along(half, 1, range);
      return complex(real(z), where(is_end, 0, imag(z)));
    };
    const expr z =
        of_complex(2 * folded(from_real_end({0, -1}), from_real_end({{}, 0, -1}), n), n / 2, n / 2);
    const dims shape{half.shape()[0], n, half.shape()[2]};
    if (node_ptr parts = is_interleaved(half) ? nullptr : parts_from_pass(*z.node()))
      return reshape(expr(std::move(parts)), shape);
    return reshape(stack({real(z), imag(z)}, 2), shape);
  }

  dtype type_;
  bool inverse_;
  device_ptr device_;
};

expr along_axis(expr x, const axis_length& along, direction way, dtype type) {
  const auto [inverse, real] = way;
  const std::int64_t n = along.length;
  const std::int64_t frequencies = real ? (n / 2) + 1 : n;
  const std::int64_t kept = std::min(along.kept, inverse ? n : frequencies);
  const device home = x.device();
  dims shape = x.shape();
  const std::int64_t given = std::min(shape[along.axis], inverse ? frequencies : n);
  const dims lines{shape.product(0, along.axis), given, shape.product(along.axis + 1)};
  shape[along.axis] = kept;
  if (x.size() == 0) return zeros(shape, real && inverse ? real_type(type) : type, home);

  x = astype(resized(std::move(x), along.axis, given), real && !inverse ? real_type(type) : type);
  x = reshape(std::move(x), lines);
  const transformer by(type, inverse, home.state());
  return reshape(real ? by.of_real(std::move(x), n, kept) : by.of_complex(std::move(x), n, kept),
                 shape);
}

}  // namespace

// An inverse starts with the axis at which a forward transform ends, so the two share a kernel.
expr transform(expr x, std::span<const axis_length> axes, direction way) {
  const bool has_precision = is_inexact(x.dtype()) && !x.node()->weak;
  const dtype type =
      promote_types(has_precision ? x.dtype() : default_float(x.node()->device), dtype::c64);
  const std::size_t last = axes.size() - 1;
  for (std::size_t step = 0; step <= last; ++step) {
    const std::size_t k = way.inverse ? step : last - step;
    if (step > 0) x = realigned(std::move(x));
    x = along_axis(std::move(x), axes[k], {way.inverse, way.real && k == last}, type);
  }
  return x;
}

expr resized(expr x, int axis, std::int64_t length) {
  dims missing = x.shape();
  missing[axis] = length - missing[axis];
  if (missing[axis] == 0) return x;
  if (missing[axis] < 0) return slice_along(x, axis, {0, length});
  return concatenate({x, zeros(missing, x.dtype(), x.device())}, axis);
}

}  // namespace claret::detail::fourier
