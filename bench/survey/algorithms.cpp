#include <cmath>

#include "survey/survey.hpp"

namespace bench {
namespace {

using enum cr::dtype;

double size_of(const cr::expr& x) { return static_cast<double>(x.size()); }
double columns_of(const cr::expr& x) { return static_cast<double>(x.shape().back()); }

// Of a product of matrices or vectors.
double products(const cr::expr& a, const cr::expr& b) {
  return (cr::is_complex(a.dtype()) ? 8 : 2) * size_of(a) * (b.ndim() > 1 ? columns_of(b) : 1);
}

// `share` times rows times columns squared, for each matrix.
double cubic(const cr::expr& a, double share) { return share * size_of(a) * columns_of(a); }

// `a` and `b` are a vector and a block of vectors that suit the matrix.
operands with_vectors(const std::string& name, const cr::sparse_matrix& s) {
  return {name, sample({s.columns()}, s.dtype()), sample({s.columns(), 5}, s.dtype()), -1, s};
}

// Rows of about `length` entries at random places.
operands scattered(std::int64_t rows, std::int64_t length) {
  const auto places = [&](int seed) {
    return cr::random::integers(0, rows, {rows * length}, seed);
  };
  return with_vectors(std::to_string(rows) + " rows of " + std::to_string(length),
                      cr::sparse_matrix::from_coo({rows, rows}, places(1), places(2),
                                                  sample({rows * length}, f64)));
}

// The same matrix, without the transpose and the analysis that the first keeps.
cr::sparse_matrix anew(const cr::sparse_matrix& s) {
  return cr::sparse_matrix::from_canonical_csr(s.shape(), s.offsets(), s.indices(), s.values());
}

cr::sparse_matrix from_triplets(const cr::sparse_matrix& s) {
  return cr::sparse_matrix::from_coo(s.shape(), s.indices(), s.row_indices(), s.values());
}

// Positive definite matrices, and three right-hand sides for each.
operands definite(const cr::dims& shape, cr::dtype type) {
  operands made = dense(shape, -1, type);
  const std::int64_t n = shape.back();
  made.a = made.a + cr::swapaxes(made.a, -1, -2) + (2 * (n + 1) * cr::eye(n, type));
  made.b = made.b(cr::ellipsis, cr::slice{0, 3});
  return made;
}

const suite transforms("survey-fft", [] {
  const std::int64_t length = on_gpu() ? 1 << 24 : 1 << 22;
  survey({FORMULA(fft(a, {}, axis))},
         {dense({-1, 3}, -1, c64), dense({-1, 4095}, -1, c64), dense({-1, 10007}, -1, c64),
          dense({1000, -1}, 0, c64), dense({length, 1}, 0, c64), dense({length / 4, 3}, 0, c64),
          dense({1'000'003}, -1, c64), dense({-1, 360}, -1, c128), dense({1000}, -1, c64)});
  survey({FORMULA(rfft(a))},
         {dense({length}), dense({-1, 100'000}), dense({-1, 4095}), dense({-1, 1000})});
  survey({FORMULA(irfft(a))}, {dense({(length / 2) + 1}, -1, c64), dense({40, 50'001}, -1, c64),
                               dense({-1, 501}, -1, c64)});
  survey({FORMULA(fft2(a)), FORMULA(fftshift(a))},
         {dense({on_gpu() ? 4000 : 2000, 4095}, -1, c64)});
  survey({FORMULA(rfftn(a))}, {dense({1080, 1920}), dense({150, 160, 170})});
  survey({FORMULA(convolve(a, b))}, {two({many()}, {5}), two({many()}, {1001})});
  survey({FORMULA(convolve2d(a, b))}, {two({1080, 1920}, {3, 3}), two({1080, 1920}, {31, 31})});
});

const suite sparse("survey-sparse", [] {
  const std::int64_t scale = on_gpu() ? 8 : 1;
  const std::vector<operands> inputs{
      with_vectors("Poisson", cr::poisson({47 * scale, 49, 51})), scattered(3001 * scale, 21),
      scattered(on_gpu() ? 3001 : 1001, 150), with_vectors("small Poisson", cr::poisson({31, 33}))};
  survey({FORMULA(matmul(*s, a)), FORMULA(matmul(*s, b)), FORMULA(matmul(anew(*s), a)),
          FORMULA(matmul(*s, *s).values()), FORMULA((*s + *s).values()),
          FORMULA(transpose(anew(*s)).values()), FORMULA(from_triplets(*s).values()),
          FORMULA(scale_rows(*s, a).values()), FORMULA(row_norms(*s))},
         inputs);
});

const suite matrices("survey-matmul", [] {
  const std::int64_t n = side() / 3;
  survey({COUNTED(matmul(a, b), products(a, b))},
         {two({n, n}, {n, n}), two({n, n}, {n, n}, f16), two({n, n}, {n, n}, c64),
          two({n, n}, {n, n}, i32), two({side(), side()}, {side()}),
          transposed(two({side(), side()}, {side()})), two({many() / 7, 7}, {7, 5}),
          transposed(two({many() / 7, 7}, {many() / 7, 5})), two({side(), 3}, {3, side()}),
          two({many() / 9, 3, 3}, {many() / 9, 3, 3}),
          two({many() / 2048, 37, 41}, {many() / 2048, 41, 43}, f64), two({31, 33}, {33, 35})});
});

const suite layers("survey-nn", [] {
  const std::int64_t batch = on_gpu() ? 16 : 2;
  survey({COUNTED(conv(a, b), 2 * size_of(a) * size_of(b) / size_of(b(0, slice{}, 0, 0)))},
         {two({batch, 3, 223, 225}, {19, 3, 5, 5}), two({batch, 67, 57, 55}, {70, 67, 3, 3})});
  survey({FORMULA(max_pool(a, {3, 3}, {{.strides = 2}})), FORMULA(average_pool(a, {3, 3})),
          FORMULA(resize(a, {a.shape()[0], a.shape()[1], 101, 103})), FORMULA(instance_norm(a)),
          FORMULA(group_norm(a, 3))},
         {dense({-1, 3, 223, 225}), dense({batch, 69, 57, 55})});
});

const suite factorisations("survey-linalg", [] {
  const std::int64_t n = on_gpu() ? 1501 : 401;
  survey({COUNTED(solve(a, b), cubic(a, 2.0 / 3)), COUNTED(inv(a), cubic(a, 2)),
          COUNTED(cholesky(a), cubic(a, 1.0 / 3)), COUNTED(qr(a).Q, cubic(a, 8.0 / 3)),
          COUNTED(eigh(a).eigenvectors, cubic(a, 4)), COUNTED(svd(a).U, cubic(a, 8))},
         {definite({n, n}, f64), definite({n, 5, 5}, f64), definite({33, 33}, f64)});
  survey({FORMULA(solve(a, b)), FORMULA(cholesky(a)), FORMULA(qr(a).Q),
          FORMULA(eigh(a).eigenvectors), FORMULA(svd(a).U), FORMULA(det(a)),
          FORMULA(solve_triangular(a, b)), FORMULA(lstsq(a, b)), FORMULA(pinv(a))},
         {definite({on_gpu() ? 1'000'003 : 20'011, 3, 3}, f64)});
  survey({COUNTED(lstsq(a, b), cubic(a, 2))}, {two({100'003, 21}, {100'003}, f64)});
});

}  // namespace
}  // namespace bench
