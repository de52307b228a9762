// Turns an accelerator's NCHWc8 output, of half or quantised int8, into NCHW floats.
#include <claret/claret.hpp>
#include <claret/tensor_layout.hpp>
#include <iostream>

namespace cr = claret;

bool unpacks(const cr::dims& shape, cr::dtype type) {
  const std::int64_t channels = shape[1];
  const std::int64_t blocks = (channels + 7) / 8;
  const std::int64_t plane = shape[2] * shape[3];
  const std::int64_t stored = shape[0] * blocks * plane * 8;
  const cr::array packed = cr::astype(cr::remainder(cr::arange(stored), 101), type);

  const cr::expr tensor = cr::unpack(packed, shape, {cr::channel_order::nchwc8});
  const bool is_quantized = cr::is_integer(type);
  const cr::array result = is_quantized ? cr::dequantize(tensor, {.scale = 0.25, .zero_point = 3})
                                        : cr::astype(tensor, cr::dtype::f32);

  std::int64_t wrong = 0;
  for (std::int64_t index = 0; const float value : result.to_host<float>()) {
    const std::int64_t n = index / plane / channels;
    const std::int64_t c = index / plane % channels;
    const std::int64_t source =
        ((((n * blocks) + (c / 8)) * plane + (index % plane)) * 8) + (c % 8);
    const auto number = static_cast<float>(source % 101);
    wrong += value == (is_quantized ? (number - 3) * 0.25f : number) ? 0 : 1;
    ++index;
  }
  std::cout << type << ' ' << shape << ": " << wrong << " wrong\n";
  return wrong == 0;
}

int main() {
  bool right = true;
  for (const cr::dtype type : {cr::dtype::f16, cr::dtype::i8}) {
    right = right && unpacks({1, 256, 64, 64}, type) && unpacks({3, 9, 4, 5}, type);
  }
  return right ? 0 : 1;
}
