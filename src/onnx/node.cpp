#include "onnx/graph.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

template <class T>
T attribute_of(const node& op, const std::string& key, const std::optional<T>& fallback) {
  const auto found = op.attributes.find(key);
  if (found == op.attributes.end()) {
    if (!fallback) reject("the attribute '{}' is missing", key);
    return *fallback;
  }
  const T* const held = std::get_if<T>(&found->second);
  if (held == nullptr) reject("the attribute '{}' is of the wrong kind", key);
  return *held;
}

}  // namespace

std::int64_t node::integer(const std::string& key, std::optional<std::int64_t> fallback) const {
  return attribute_of(*this, key, fallback);
}

double node::real(const std::string& key, std::optional<double> fallback) const {
  return attribute_of(*this, key, fallback);
}

std::string node::text(const std::string& key, const std::optional<std::string>& fallback) const {
  return attribute_of(*this, key, fallback);
}

array node::tensor(const std::string& key) const { return attribute_of<array>(*this, key, {}); }

std::vector<std::int64_t> node::integers(const std::string& key) const {
  return attribute_of(*this, key, std::optional(std::vector<std::int64_t>()));
}

std::vector<double> node::reals(const std::string& key) const {
  return attribute_of(*this, key, std::optional(std::vector<double>()));
}

}  // namespace claret::onnx
