// SiLU from one image to another, in float and in half.
#include <claret/claret.hpp>
#include <claret/image.hpp>
#include <cmath>
#include <iostream>

namespace cr = claret;

bool is_right(cr::dtype type, float tolerance) {
  const cr::expr ramp = (cr::arange(2 * 6 * 3 * 5, cr::dtype::f32) - 90) / 16;
  const cr::array x = cr::to_image(cr::astype(cr::reshape(ramp, {2, 6, 3, 5}), type));

  const cr::counters before = x.device().counters();
  const cr::array y = cr::to_image(x * cr::sigmoid(x));
  const std::int64_t launches = (x.device().counters() - before).launches;

  float worst = 0;
  for (float input = -90.0f / 16; const float output : y.to_host<float>()) {
    worst = std::fmax(worst, std::abs(output - (input / (1 + std::exp(-input)))));
    input += 1.0f / 16;
  }
  std::cout << type << ": " << launches << " launch, largest error " << worst << '\n';
  return cr::is_image(y) && launches == 1 && worst < tolerance;
}

int main() { return is_right(cr::dtype::f32, 2e-6f) && is_right(cr::dtype::f16, 3e-3f) ? 0 : 1; }
