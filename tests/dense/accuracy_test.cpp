#include <cmath>
#include <limits>

#include "dense/reference.hpp"

// f32 on matrix units must be as good as f32 anywhere else.
namespace dense {
namespace {

using cr::detail::shape_class;
using floats = std::vector<float>;

constexpr int side = 128;

struct operands {
  int depth;
  floats a;  // Row by row.
  floats b;  // Column by column.
};

// Magnitudes from 2^`least` to 2^`most`, of which all but the share `filled` are zero.
floats spread(int depth, unsigned seed, double least, double most, bool has_signs,
              double filled = 1) {
  const std::int64_t count = std::int64_t{side} * depth;
  const support::doubles exponents = support::random_values(count, seed, least, most);
  const support::doubles chances = support::random_values(count, seed + 10);
  floats values(count);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double magnitude = std::abs(chances[i]) <= filled ? std::exp2(exponents[i]) : 0;
    values[i] = static_cast<float>(has_signs ? std::copysign(magnitude, chances[i]) : magnitude);
  }
  return values;
}

class Accuracy : public testing::TestWithParam<method> {  // NOLINT(readability-identifier-naming)
 protected:
  void SetUp() override {
    const cr::device& device = cr::default_device();
    for (const shape_class shapes : {shape_class::large, shape_class::tall}) {
      for (const tiling& tile : candidates(device.info(), cr::dtype::f32, shapes)) {
        if (tile.method == GetParam() && is_usable(*device.state(), cr::dtype::f32, tile))
          tile_ = tile;
      }
    }
    if (!tile_) GTEST_SKIP() << "the device has no matrix units";
    tile_->slices = 1;
  }

  // The root mean square of the errors, each relative to the size of its terms, over that of
  // summing by fused multiply-adds. Where those give no finite number, the product must agree.
  double error_over_fma(const operands& given) const {
    const floats product =
        cr::detail::matmul_with(cr::from_host(given.a, {side, given.depth}),
                                cr::transpose(cr::from_host(given.b, {side, given.depth})), tile_)
            .to_host<float>();
    double ours = 0;
    double theirs = 0;
    for (int i = 0; i < side * side; i += 3) {
      const float* row = &given.a[std::size_t(i / side) * given.depth];
      const float* column = &given.b[std::size_t(i % side) * given.depth];
      float plain = 0;
      double exact = 0;
      double size = std::numeric_limits<double>::min();
      for (int k = 0; k < given.depth; ++k) {
        plain = std::fma(row[k], column[k], plain);
        exact += double(row[k]) * column[k];
        size += std::abs(double(row[k]) * column[k]);
      }
      if (!std::isfinite(plain)) {
        EXPECT_THAT(product[i], testing::NanSensitiveFloatEq(plain)) << "element " << i;
        continue;
      }
      ours += std::pow((product[i] - exact) / size, 2);
      theirs += std::pow((plain - exact) / size, 2);
    }
    return ours == 0 ? 0 : std::sqrt(ours / theirs);
  }

 private:
  std::optional<tiling> tile_;
};

TEST_P(Accuracy, StaysWithinTwiceTheErrorOfFma) {
  for (const int depth : {64, 2048}) {
    const auto within = [&](double least_a, double most_a, double least_b, double most_b,
                            bool has_signs, double filled = 1) {
      return error_over_fma({depth, spread(depth, 1, least_a, most_a, has_signs, filled),
                             spread(depth, 2, least_b, most_b, has_signs)});
    };
    EXPECT_LE(within(-3, 0, -3, 0, true), 2);
    EXPECT_LE(within(-3, 0, -3, 0, false), 2) << "positive";
    EXPECT_LE(within(-3, 0, -3, 0, true, 1.0 / depth), 2) << "about one term";
    EXPECT_LE(within(-60, 45, -60, 45, true), 2) << "wide";
    EXPECT_LE(within(-149, -120, 80, 90, true), 2) << "subnormal operands";
    EXPECT_LE(within(-75, -70, -75, -70, false), 2) << "subnormal results";
    EXPECT_LE(within(120, 127.9, -20, -15, true), 2) << "huge operands";
  }
}

TEST_P(Accuracy, InfinitiesAndNanAreThoseOfFma) {
  constexpr int depth = 64;
  operands given{depth, spread(depth, 1, -3, 0, true), spread(depth, 2, -3, 0, true, 0.8)};
  given.a[5] = INFINITY;
  given.a[(40 * depth) + 63] = NAN;
  given.a[77UL * depth] = given.b[9UL * depth] = 0x1p100;
  given.b[(100 * depth) + 7] = -INFINITY;
  EXPECT_LE(error_over_fma(given), 2);
}

INSTANTIATE_TEST_SUITE_P(Matmul, Accuracy,
                         testing::Values(method::warps, method::stream, method::pipeline),
                         [](const auto& info) { return std::string(name_of(info.param)); });

}  // namespace
}  // namespace dense
