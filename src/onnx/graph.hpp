#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "claret/onnx.hpp"
#include "onnx/value.hpp"

namespace claret::onnx {

using value_map = std::unordered_map<std::string, value>;

/// A model, free of protobuf.
struct graph {
  claret::device device;
  onnx::options options;
  std::vector<port> inputs{};
  std::vector<port> outputs{};
  std::vector<node> nodes{};
  value_map constants{};  ///< Initializers, the results of Constant, and what follows from them.
};

/// Reads the file, and copies its weights to the device.
graph parse(const std::filesystem::path& path, const options& settings, const device& target);

/// Refuses what is malformed or unsupported, and puts the nodes in an order in which they can run.
void validate(graph& net);

/// Does all the work of a valid graph that needs no input.
void prepare(graph& net);

/// Whether the user has left the node's operator to claret.
bool is_standard(const graph& net, const node& op);

/// For each tensor, how often a node reads it or the graph returns it.
std::unordered_map<std::string, int> reader_counts(const graph& net);

/// The element type with this number in `TensorProto`. Throws `unsupported` if claret lacks it.
dtype declared_type(std::int64_t code);

/// The same on a device. Without f64, f32 stands in for it.
dtype element_type(std::int64_t code, const device& target);

/// Empty for both names of the standard domain.
std::string canonical_domain(const std::string& domain);

/// How messages and labels name a node.
std::string title_of(const node& op);

}  // namespace claret::onnx
