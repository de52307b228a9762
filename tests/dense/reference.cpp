#include "dense/reference.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace dense {
namespace {

using support::complexes;

// Built on the host, so that making an operand takes no kernel.
template <class T>
cr::array upload_as(const complexes& values, const cr::dims& shape) {
  std::vector<T> converted;
  for (const std::complex<double> value : values) {
    if constexpr (std::is_integral_v<T>) {
      converted.push_back(static_cast<T>(static_cast<std::int64_t>(value.real())));
    } else if constexpr (std::is_constructible_v<T, std::complex<double>>) {
      converted.push_back(T(value));
    } else {
      converted.push_back(T(value.real()));
    }
  }
  return cr::from_host(converted, shape);
}

cr::array upload(const complexes& values, const cr::dims& shape, cr::dtype type) {
  switch (type) {
    case cr::dtype::i8: return upload_as<std::int8_t>(values, shape);
    case cr::dtype::i32: return upload_as<std::int32_t>(values, shape);
    case cr::dtype::i64: return upload_as<std::int64_t>(values, shape);
    case cr::dtype::f16: return upload_as<cr::half>(values, shape);
    case cr::dtype::f32: return upload_as<float>(values, shape);
    case cr::dtype::f64: return upload_as<double>(values, shape);
    case cr::dtype::c64: return upload_as<std::complex<float>>(values, shape);
    case cr::dtype::c128: return upload_as<std::complex<double>>(values, shape);
    default: throw std::invalid_argument("no test operands of this type");
  }
}

complexes small_integers(const cr::dims& shape, cr::dtype type, unsigned seed) {
  const support::doubles parts = support::random_values(2 * shape.product(), seed, -3.5, 3.5);
  complexes values(shape.product());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = {std::round(parts[2 * i]), cr::is_complex(type) ? std::round(parts[2 * i + 1]) : 0};
  }
  return values;
}

complexes product_of(const complexes& a, const complexes& b, const product_size& size) {
  const auto [batches, rows, columns, depth] = size;
  complexes result(batches * rows * columns);
  // On plain numbers, since tests are built without optimisation.
  const auto* left = reinterpret_cast<const double*>(a.data());
  const auto* right = reinterpret_cast<const double*>(b.data());
  auto* sums = reinterpret_cast<double*>(result.data());
  for (std::int64_t line = 0; line < batches * rows; ++line, sums += 2 * columns) {
    for (std::int64_t k = 0; k < depth; ++k, left += 2) {
      const double* row = right + (2 * ((line / rows * depth) + k) * columns);
      for (std::int64_t j = 0; j < 2 * columns; j += 2) {
        sums[j] += (left[0] * row[j]) - (left[1] * row[j + 1]);
        sums[j + 1] += (left[0] * row[j + 1]) + (left[1] * row[j]);
      }
    }
  }
  return result;
}

}  // namespace

cr::array operand(const cr::dims& shape, cr::dtype type, form layout, unsigned seed) {
  const std::int64_t batches = shape[0];
  const std::int64_t rows = shape[1];
  const std::int64_t columns = shape[2];
  cr::dims stored = shape;
  if (layout == form::transposed) stored = {batches, columns, rows};
  if (layout == form::sub_block) stored = {batches, rows + 2, columns + 8};
  if (layout == form::strided) stored = {batches, rows, (2 * columns) + 1};
  const auto place = [&](std::int64_t i, std::int64_t j) {
    if (layout == form::transposed) return (j * rows) + i;
    if (layout == form::sub_block) return ((i + 1) * stored[2]) + j + 8;
    return layout == form::strided ? ((rows - 1 - i) * stored[2]) + (2 * j) + 1 : (i * columns) + j;
  };
  const complexes values = small_integers(shape, type, seed);
  complexes memory(stored.product(), cr::is_inexact(type) ? NAN : 99);
  for (std::int64_t index = 0; index < shape.product(); ++index) {
    const std::int64_t batch = index / (rows * columns);
    memory[(batch * stored.product(1)) + place(index / columns % rows, index % columns)] =
        values[index];
  }
  cr::array whole = upload(memory, stored, type);
  const cr::slice all;
  switch (layout) {
    case form::transposed: return cr::transpose(whole, {0, 2, 1});
    case form::sub_block: return whole(all, cr::slice{1, -1}, cr::slice{8});
    case form::strided: return whole(all, cr::slice{.step = -1}, cr::slice{.start = 1, .step = 2});
    default: return whole;
  }
}

complexes host_product(const cr::expr& a, const cr::expr& b) {
  const std::int64_t depth = a.shape().back();
  const std::int64_t columns = b.shape().back();
  const std::int64_t batches = b.size() / (depth * columns);
  return product_of(support::download_complex(a), support::download_complex(b),
                    {batches, a.size() / (batches * depth), columns, depth});
}

testing::AssertionResult multiplies(const product_case& wanted) {
  const auto [batches, rows, columns, depth] = wanted.size;
  const cr::dims left{batches, rows, depth};
  const cr::dims right{batches, depth, columns};
  complexes expected = product_of(small_integers(left, wanted.type, 1),
                                  small_integers(right, wanted.type, 2), wanted.size);
  for (std::complex<double>& sum : expected) {
    if (wanted.type == cr::dtype::f16) sum = static_cast<float>(cr::half(sum.real()));
    if (wanted.type == cr::dtype::i8) sum = static_cast<std::int8_t>(std::llround(sum.real()));
  }
  const cr::expr product =
      cr::detail::matmul_with(operand(left, wanted.type, wanted.a, 1),
                              operand(right, wanted.type, wanted.b, 2), wanted.tile);
  return support::all_close(product, expected, 0) << fmt::format(
             " in {} x ({} x {} x {}) {}, forms {} and {}, method {}", batches, rows, columns,
             depth, cr::name_of(wanted.type), static_cast<int>(wanted.a),
             static_cast<int>(wanted.b), wanted.tile ? static_cast<int>(wanted.tile->method) : -1);
}

}  // namespace dense
