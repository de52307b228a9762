#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "claret/program.hpp"
#include "claret/tensor_layout.hpp"

namespace claret {

/// Where the tensors lie that convolutions, pools or a custom kernel read.
enum class storage : std::uint8_t { buffer, image };

namespace onnx {

/// One node of a model's graph.
struct node {
  using attribute = std::variant<std::int64_t, double, std::string, std::vector<std::int64_t>,
                                 std::vector<double>, array>;

  bool has(const std::string& key) const { return attributes.contains(key); }

  /// These throw `input_error` if the attribute is of another kind, or missing without a fallback.
  std::int64_t integer(const std::string& key, std::optional<std::int64_t> fallback = {}) const;
  double real(const std::string& key, std::optional<double> fallback = {}) const;
  std::string text(const std::string& key, const std::optional<std::string>& fallback = {}) const;
  array tensor(const std::string& key) const;

  /// These are empty if the attribute is missing.
  std::vector<std::int64_t> integers(const std::string& key) const;
  std::vector<double> reals(const std::string& key) const;

  std::string name;    ///< That of its first output, if the model gives none.
  std::string domain;  ///< Empty for the standard operators.
  std::string type;
  std::int64_t opset = 0;           ///< The version of the domain that the model imports.
  std::vector<std::string> inputs;  ///< An empty name is an optional input that is left out.
  std::vector<std::string> outputs;
  std::map<std::string, attribute> attributes;
};

/// An operator written with arrays, which fuses with its neighbours. It gets the inputs that the
/// node has, and runs once for each form of the model's inputs.
using array_operator = std::function<std::vector<expr>(const node&, const std::vector<expr>&)>;

struct kernel_launch {
  ndrange range;
  std::vector<scalar> numbers{};  ///< The kernel's last arguments.
};

/// An operator written in OpenCL C. The kernel's parameters are the node's inputs, its outputs and
/// the launch's numbers. It is generic over `T`, the type of its outputs and floating inputs.
struct kernel_operator {
  std::string source{};
  std::filesystem::path file{};  ///< In place of `source`.
  std::string name;
  program_options options{};

  /// The outputs' shapes from the inputs'. Without it there is one output, shaped as input 0.
  std::function<std::vector<dims>(const node&, const std::vector<dims>&)> shapes{};
  std::function<kernel_launch(const node&, const std::vector<dims>&)> launch;

  /// How the kernel wants tensors of four axes. The rules above see their NCHW shapes.
  channel_order layout = channel_order::nchw;
  claret::storage storage = storage::buffer;
  std::optional<dtype> type{};  ///< `T`; by default f32 in `high` precision, and else f16.
};

/// Operators that add to the standard ones, or take their place.
class operator_set {
 public:
  using entry = std::variant<array_operator, kernel_operator>;

  /// The standard domain is "" or "ai.onnx". An earlier entry of this domain and type is replaced.
  operator_set& add(const std::string& domain, const std::string& type, array_operator function);
  operator_set& add(const std::string& domain, const std::string& type, kernel_operator kernel);

  const entry* find(const node& op) const;

 private:
  std::map<std::pair<std::string, std::string>, entry> entries_;
};

}  // namespace onnx
}  // namespace claret

/// What a shared library defines to be a plugin for `claret run`.
extern "C" void claret_register_operators(claret::onnx::operator_set& operators);
