// Restores an image that a moving camera blurred, by a Wiener filter.
#include <claret/claret.hpp>
#include <iostream>

namespace cr = claret;

int main() try {
  constexpr int height = 240;
  constexpr int width = 320;
  constexpr int streak = 13;
  constexpr double noise = 0.002;

  // A disc on a chequered ground.
  const cr::expr y = cr::arange(height)(cr::slice{}, cr::newaxis);
  const cr::expr x = cr::arange(width);
  const cr::expr ground = (cr::floor_divide(x, 10) + cr::floor_divide(y, 10)) % 2;
  const cr::array image =
      cr::astype(cr::where(cr::hypot(x - 160, y - 120) < 60, 0.5, ground), cr::dtype::f32);

  cr::array blurred = noise * cr::random::normal(image.shape(), 1, image.dtype());
  for (int shift = 0; shift < streak; ++shift)
    blurred += cr::roll(cr::roll(image, shift, 0), shift, 1) / streak;

  // The point spread function is a diagonal line, which `rfft2` pads to the image's shape.
  const cr::array H = cr::rfft2(cr::eye(streak, image.dtype()) / streak, image.shape());
  const cr::expr noise_to_signal = noise * noise / cr::var(blurred);
  const cr::array gain = cr::conj(H) / (cr::square(cr::abs(H)) + noise_to_signal);
  const cr::array restored = cr::irfft2(cr::rfft2(blurred) * gain, image.shape());

  const auto error_of = [&](const cr::array& estimate) {
    return (cr::norm(estimate - image) / cr::norm(image)).item<double>();
  };
  const double before = error_of(blurred);
  const double after = error_of(restored);
  std::cout << "The relative error falls from " << before << " to " << after << ".\n";
  return after < before / 4 ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
