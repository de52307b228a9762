#include <onnx/onnx_pb.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "onnx/graph.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

namespace fs = std::filesystem;
using ::onnx::AttributeProto;
using ::onnx::TensorProto;

template <class Message>
Message read_message(const fs::path& path, std::string_view kind) {
  std::ifstream file(path, std::ios::binary);
  std::error_code ignored;
  if (!file || fs::is_directory(path, ignored)) reject("cannot read {}", path.string());
  Message message;
  if (!message.ParseFromIstream(&file) || message.ByteSizeLong() == 0)
    reject("{} is no ONNX {}: it is damaged, cut short or over 2 GiB", path.string(), kind);
  return message;
}

// The low bytes of each number, since narrow types are listed in wide fields.
template <class Field>
std::string bytes_of(const Field& numbers, dtype type) {
  const std::size_t size = itemsize(type);
  std::string bytes(numbers.size() * size, '\0');
  for (int k = 0; k < numbers.size(); ++k) std::memcpy(&bytes[k * size], &numbers[k], size);
  return bytes;
}

std::string listed_bytes(const TensorProto& tensor, dtype type) {
  switch (type) {
    case dtype::f32: return bytes_of(tensor.float_data(), type);
    case dtype::f64: return bytes_of(tensor.double_data(), type);
    case dtype::i64: return bytes_of(tensor.int64_data(), type);
    case dtype::u32:
    case dtype::u64: return bytes_of(tensor.uint64_data(), type);
    default: return bytes_of(tensor.int32_data(), type);
  }
}

// Turns the messages of one file into arrays and nodes.
class reader {
 public:
  reader(const fs::path& path, device target)
      : folder_(fs::weakly_canonical(fs::absolute(path).parent_path())),
        device_(std::move(target)) {}

  value read(const TensorProto& tensor) const {
    const dtype type = declared_type(tensor.data_type());
    const dims shape = tensor.dims();
    constexpr double most_bytes = 1e15;
    auto size = static_cast<double>(itemsize(type));
    for (const std::int64_t extent : shape) {
      size *= static_cast<double>(extent);
      if (extent < 0 || size > most_bytes)
        reject("the tensor '{}' has the shape {}", tensor.name(), to_string(shape));
    }
    const bool is_external = tensor.data_location() == TensorProto::EXTERNAL;
    const std::string gathered =
        is_external ? external_bytes(tensor, std::int64_t(size)) : listed_bytes(tensor, type);
    const std::string& bytes = tensor.has_raw_data() && !is_external ? tensor.raw_data() : gathered;
    if (bytes.size() != std::size_t(size)) {
      reject("the tensor '{}' of {} {} has {} bytes of data", tensor.name(), name_of(type),
             to_string(shape), bytes.size());
    }
    if (type == element_type(tensor.data_type(), device_))
      return make_constant(std::as_bytes(std::span(bytes)), type, shape, device_);
    std::vector<double> wide(shape.product());
    std::ranges::copy(bytes, reinterpret_cast<char*>(wide.data()));
    return list(std::vector<float>(wide.begin(), wide.end()), shape);
  }

  port read(const ::onnx::ValueInfoProto& info) const {
    port result{info.name()};
    if (info.type().value_case() == ::onnx::TypeProto::VALUE_NOT_SET) return result;
    if (!info.type().has_tensor_type())
      reject<unsupported>("'{}' is no tensor, and only tensors are supported", info.name());
    const auto& tensor = info.type().tensor_type();
    if (tensor.elem_type() != TensorProto::UNDEFINED)
      result.type = element_type(tensor.elem_type(), device_);
    if (!tensor.has_shape()) return result;
    std::vector<port::axis>& shape = result.shape.emplace();
    for (const auto& axis : tensor.shape().dim()) {
      const bool is_fixed = axis.has_dim_value() && axis.dim_value() >= 0;
      shape.push_back(
          {is_fixed ? std::optional(axis.dim_value()) : std::nullopt, axis.dim_param()});
    }
    return result;
  }

  node read(const ::onnx::NodeProto& source) const {
    node op{.name = source.name(),
            .domain = canonical_domain(source.domain()),
            .type = source.op_type(),
            .inputs = {source.input().begin(), source.input().end()},
            .outputs = {source.output().begin(), source.output().end()}};
    while (!op.outputs.empty() && op.outputs.back().empty()) op.outputs.pop_back();
    if (op.outputs.empty()) reject("{} has no output", title_of(op));
    if (op.name.empty()) op.name = op.outputs.front();
    for (const AttributeProto& given : source.attribute()) {
      node::attribute& held = op.attributes[given.name()];
      switch (given.type()) {
        case AttributeProto::INT: held = given.i(); break;
        case AttributeProto::FLOAT: held = double{given.f()}; break;
        case AttributeProto::STRING: held = given.s(); break;
        case AttributeProto::TENSOR: held = uploaded(given.t()); break;
        case AttributeProto::INTS:
          held = std::vector(given.ints().begin(), given.ints().end());
          break;
        case AttributeProto::FLOATS:
          held = std::vector<double>(given.floats().begin(), given.floats().end());
          break;
        default: held = array();  // Graphs and the like: asking for one is an error.
      }
    }
    return op;
  }

  value read_constant(const ::onnx::NodeProto& source) const {
    if (source.attribute_size() != 1 || source.output_size() != 1)
      reject("Constant '{}' must have one attribute and one output", source.name());
    const AttributeProto& given = source.attribute(0);
    switch (given.type()) {
      case AttributeProto::TENSOR: return read(given.t());
      case AttributeProto::INT: return list(std::array{given.i()}, {});
      case AttributeProto::FLOAT: return list(std::array{given.f()}, {});
      case AttributeProto::INTS: return list(given.ints(), {given.ints_size()});
      case AttributeProto::FLOATS: return list(given.floats(), {given.floats_size()});
      default: reject<unsupported>("Constant with '{}' is not supported", given.name());
    }
  }

  array uploaded(const TensorProto& tensor) const { return read(tensor).data; }

 private:
  template <class Numbers>
  value list(const Numbers& numbers, const dims& shape) const {
    return make_constant(std::as_bytes(std::span(numbers.data(), numbers.size())),
                         dtype_of<typename Numbers::value_type>, shape, device_);
  }

  std::string external_bytes(const TensorProto& tensor, std::int64_t size) const {
    std::map<std::string, std::string> entries{{"offset", "0"}, {"length", std::to_string(size)}};
    for (const auto& entry : tensor.external_data()) entries[entry.key()] = entry.value();
    const std::string& location = entries["location"];
    std::error_code problem;
    const fs::path path = fs::weakly_canonical(folder_ / location, problem);
    const fs::path inside = path.lexically_relative(folder_);
    if (problem || inside.empty() || *inside.begin() == "..")
      reject("the weights of '{}' lie outside the model's folder, in {}", tensor.name(), location);
    const std::int64_t offset = std::strtoll(entries["offset"].c_str(), nullptr, 10);
    if (entries["offset"] != std::to_string(offset))
      reject("the weights of '{}' have the offset '{}'", tensor.name(), entries["offset"]);
    const auto file_size = static_cast<std::int64_t>(fs::file_size(path, problem));
    if (problem) reject("cannot read the weights of '{}' from {}", tensor.name(), path.string());
    if (entries["length"] != std::to_string(size) || offset < 0 || offset > file_size - size)
      reject("{} does not hold the {} bytes of '{}'", path.string(), size, tensor.name());
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).seekg(offset).read(bytes.data(), size))
      reject("cannot read the weights of '{}' from {}", tensor.name(), path.string());
    return bytes;
  }

  fs::path folder_;
  device device_;
};

}  // namespace

dtype declared_type(std::int64_t code) {
  switch (code) {
    case TensorProto::FLOAT: return dtype::f32;
    case TensorProto::DOUBLE: return dtype::f64;
    case TensorProto::FLOAT16: return dtype::f16;
    case TensorProto::BOOL: return dtype::boolean;
    case TensorProto::INT8: return dtype::i8;
    case TensorProto::INT16: return dtype::i16;
    case TensorProto::INT32: return dtype::i32;
    case TensorProto::INT64: return dtype::i64;
    case TensorProto::UINT8: return dtype::u8;
    case TensorProto::UINT16: return dtype::u16;
    case TensorProto::UINT32: return dtype::u32;
    case TensorProto::UINT64: return dtype::u64;
    default: break;
  }
  const auto number = static_cast<int>(code);
  reject<unsupported>("the element type {} is not supported",
                      TensorProto::DataType_IsValid(number) ? TensorProto::DataType_Name(number)
                                                            : std::to_string(code));
}

dtype element_type(std::int64_t code, const device& target) {
  const dtype type = declared_type(code);
  return type == dtype::f64 && !target.info().f64 ? dtype::f32 : type;
}

graph parse(const fs::path& path, const options& settings, const device& target) {
  const auto source = read_message<::onnx::ModelProto>(path, "model");
  if (source.graph().output().empty()) reject("{} has no graph with outputs", path.string());
  if (!source.graph().sparse_initializer().empty())
    reject<unsupported>("sparse initializers are not supported");
  std::map<std::string, std::int64_t> opsets;
  for (const auto& used : source.opset_import())
    opsets[canonical_domain(used.domain())] = used.version();

  const reader from(path, target);
  graph net{target, settings};
  const auto add_constant = [&](const std::string& name, value constant) {
    if (!net.constants.emplace(name, std::move(constant)).second)
      reject("the tensor '{}' is defined twice", name);
  };
  for (const TensorProto& tensor : source.graph().initializer())
    add_constant(tensor.name(), from.read(tensor));
  for (const auto& input : source.graph().input()) {
    if (!net.constants.contains(input.name())) net.inputs.push_back(from.read(input));
  }
  for (const auto& output : source.graph().output()) net.outputs.push_back(from.read(output));
  for (const auto& op : source.graph().node()) {
    if (op.op_type() == "Constant" && canonical_domain(op.domain()).empty()) {
      value constant = from.read_constant(op);
      add_constant(op.output(0), std::move(constant));
    } else {
      node& added = net.nodes.emplace_back(from.read(op));
      added.opset = opsets[added.domain];
    }
  }
  return net;
}

array read_tensor(const fs::path& path, const device& target) {
  return reader(path, target).uploaded(read_message<TensorProto>(path, "tensor"));
}

}  // namespace claret::onnx
