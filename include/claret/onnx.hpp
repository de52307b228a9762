#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claret/error.hpp"
#include "claret/inspect.hpp"
#include "claret/onnx_operator.hpp"

// The library claret::onnx.
namespace claret {

enum class precision : std::uint8_t {
  high,    ///< The model's own types.
  normal,  ///< Convolutions, products and pools read and write f16, and compute in f32.
  low      ///< As `normal`, but convolutions and products compute in f16 where the device can.
};

namespace onnx {

/// A valid model uses an operator, attribute or type that claret lacks.
class unsupported : public input_error {
 public:
  using input_error::input_error;
};

struct options {
  claret::precision precision = precision::high;
  claret::storage storage = storage::buffer;
  operator_set operators{};
};

/// An input or output, as the model declares it.
struct port {
  struct axis {
    std::optional<std::int64_t> extent;
    std::string symbol;  ///< Of an open extent, if it has a name.
  };

  std::string name;
  std::optional<dtype> type;
  std::optional<std::vector<axis>> shape;
};

/// A run's outputs, in the model's order and by name.
class results : public std::vector<array> {
 public:
  results(std::vector<array> arrays, std::vector<port> ports)
      : vector(std::move(arrays)), ports_(std::move(ports)) {}

  using vector::at;
  using vector::operator[];
  const array& at(std::string_view name) const;
  const array& operator[](std::string_view name) const { return at(name); }

 private:
  std::vector<port> ports_;
};

using named_inputs = std::map<std::string, expr>;

/// A model with its weights on one device. It is compiled once for each form of its inputs, and
/// several threads may run it. Copies share the weights.
class model {
 public:
  explicit model(const std::filesystem::path& path, const options& settings = {},
                 const claret::device& target = default_device());

  const claret::device& device() const;
  const std::vector<port>& inputs() const;
  const std::vector<port>& outputs() const;

  /// Enqueues the model. It waits only where a shape depends on the values of the inputs.
  results run(const named_inputs& values) const;

  /// The kernels of such a run, labelled with their nodes; those before a wait are left out.
  std::vector<kernel_report> inspect(const named_inputs& values, bool timed = false) const;

 private:
  class state;
  std::shared_ptr<const state> state_;
};

/// Reads a `.pb` file that holds one `TensorProto`.
array read_tensor(const std::filesystem::path& path, const device& target = default_device());

}  // namespace onnx
}  // namespace claret
