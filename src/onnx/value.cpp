#include "onnx/value.hpp"

#include <algorithm>
#include <cstring>

#include "claret/creation.hpp"
#include "claret/shape.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

template <element T, element... Others>
std::vector<scalar> decode(std::span<const std::byte> bytes, dtype type) {
  if (type != dtype_of<T>) {
    if constexpr (sizeof...(Others) > 0) return decode<Others...>(bytes, type);
    reject<unsupported>("tensors of {} are not supported", name_of(type));
  }
  std::vector<scalar> numbers;
  for (; !bytes.empty(); bytes = bytes.subspan(sizeof(T))) {
    T number;
    std::memcpy(static_cast<void*>(&number), bytes.data(), sizeof number);
    numbers.emplace_back(number);
  }
  return numbers;
}

std::vector<scalar> numbers_in(std::span<const std::byte> bytes, dtype type) {
  return decode<float, std::int64_t, std::int32_t, double, half, std::int16_t, std::int8_t,
                std::uint64_t, std::uint32_t, std::uint16_t, std::uint8_t>(
      bytes, type == dtype::boolean ? dtype::u8 : type);
}

}  // namespace

value value::from_channels_last(const expr& tensor) {
  value result(moveaxis(tensor, -1, 1));
  result.channels_last = true;
  return result;
}

value make_constant(std::span<const std::byte> bytes, dtype type, const dims& shape,
                    const device& target) {
  constexpr std::int64_t most_known = 2L * max_rank;
  std::vector<scalar> known;
  if (shape.product() <= most_known) known = numbers_in(bytes, type);
  value result(known.size() == 1 ? full(shape, known[0], type, target)
                                 : from_bytes(bytes, type, shape, target));
  result.constant = true;
  result.known = std::move(known);
  return result;
}

value make_constant(std::span<const std::int64_t> integers, const dims& shape,
                    const device& target) {
  return make_constant(std::as_bytes(integers), dtype::i64, shape, target);
}

std::vector<scalar> elements_of(const value& tensor) {
  if (std::ssize(tensor.known) == tensor.data.size()) return tensor.known;
  return numbers_in(tensor.data.to_bytes(), tensor.data.dtype());
}

void materialize(value& constant) {
  if (constant.known.empty() && !constant.stored) constant.data = array(constant.data);
}

expr to_channels_last(expr x, int rank) {
  if (x.ndim() == 0) return x;
  dims shape = x.shape();
  while (shape.size() < rank) shape.insert(0, 1);
  return moveaxis(reshape(std::move(x), shape), 1, -1);
}

value elementwise(const values& operands,
                  const std::function<expr(const std::vector<expr>&)>& function) {
  int rank = 0;
  for (const value& operand : operands) rank = std::max(rank, operand.data.ndim());
  const bool channels_last = std::ranges::any_of(operands, [&](const value& operand) {
    return operand.channels_last && operand.data.ndim() == rank;
  });
  std::vector<expr> arranged;
  for (const value& operand : operands)
    arranged.push_back(channels_last ? to_channels_last(operand.data, rank) : operand.data);
  const expr result = function(arranged);
  return channels_last ? value::from_channels_last(result) : result;
}

}  // namespace claret::onnx
