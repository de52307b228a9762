#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "claret/onnx.hpp"
#include "support/support.hpp"

namespace support {

/// An initializer of seeded f32 numbers. With a `location`, they are said to lie in that file.
struct weights {
  std::string name;
  cr::dims shape;
  double low = -1;
  double high = 1;
  std::string location{};
};

/// Writes a model from a graph in ONNX's text syntax. It can use the domain "my".
std::filesystem::path write_model(const temporary_folder& folder, const std::string& graph,
                                  const std::vector<weights>& initializers = {}, int opset = 17);

/// A folder with input_0.pb, ... and output_0.pb, ...
struct test_set {
  test_set(const cr::onnx::model& net, const std::filesystem::path& folder);

  cr::onnx::named_inputs inputs;
  std::vector<cr::array> outputs;
};

/// The largest difference, over the largest expected magnitude.
double relative_error(const cr::expr& actual, const cr::expr& expected);

}  // namespace support
