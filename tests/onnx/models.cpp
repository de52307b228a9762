#include "models.hpp"

#include <fmt/core.h>
#include <onnx/defs/parser.h>

#include <cmath>

namespace support {

std::filesystem::path write_model(const temporary_folder& folder, const std::string& graph,
                                  const std::vector<weights>& initializers, int opset) {
  const std::string text =
      fmt::format(R"(<ir_version: 8, opset_import: ["" : {}, "my" : 1]> graph {})", opset, graph);
  onnx::ModelProto model;
  const auto status = onnx::OnnxParser::Parse(model, text.c_str());
  EXPECT_TRUE(status.IsOK()) << status.ErrorMessage();
  for (unsigned seed = 1; const weights& given : initializers) {
    onnx::TensorProto& tensor = *model.mutable_graph()->add_initializer();
    tensor.set_name(given.name);
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    for (const std::int64_t extent : given.shape) tensor.add_dims(extent);
    if (given.location.empty()) {
      for (const double number :
           random_values(given.shape.product(), seed++, given.low, given.high))
        tensor.add_float_data(static_cast<float>(number));
    } else {
      tensor.set_data_location(onnx::TensorProto::EXTERNAL);
      onnx::StringStringEntryProto& entry = *tensor.add_external_data();
      entry.set_key("location");
      entry.set_value(given.location);
    }
  }
  return folder.write("model.onnx", model.SerializeAsString());
}

test_set::test_set(const cr::onnx::model& net, const std::filesystem::path& folder) {
  const auto read = [&](std::string_view kind, std::size_t index) {
    return cr::onnx::read_tensor(folder / fmt::format("{}_{}.pb", kind, index));
  };
  for (const cr::onnx::port& input : net.inputs())
    inputs.emplace(input.name, read("input", inputs.size()));
  while (outputs.size() < net.outputs().size()) outputs.push_back(read("output", outputs.size()));
}

double relative_error(const cr::expr& actual, const cr::expr& expected) {
  if (actual.shape() != expected.shape() || actual.dtype() != expected.dtype()) return INFINITY;
  const doubles found = download(actual);
  const doubles wanted = download(expected);
  double difference = 0;
  double magnitude = 0;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (std::isnan(found[index])) return INFINITY;
    difference = std::max(difference, std::abs(found[index] - wanted[index]));
    magnitude = std::max(magnitude, std::abs(wanted[index]));
  }
  return difference / magnitude;
}

}  // namespace support
