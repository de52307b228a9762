#include <array>
#include <cstring>

#include "claret/array.hpp"
#include "graph/elementwise.hpp"
#include "plan/evaluate.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::node_ptr;

template <element T>
scalar read_as(const std::byte* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  return value;
}

scalar read_scalar(dtype type, const std::byte* bytes) {
  // In the order of `dtype`.
  static constexpr std::array readers{read_as<bool>,
                                      read_as<std::int8_t>,
                                      read_as<std::int16_t>,
                                      read_as<std::int32_t>,
                                      read_as<std::int64_t>,
                                      read_as<std::uint8_t>,
                                      read_as<std::uint16_t>,
                                      read_as<std::uint32_t>,
                                      read_as<std::uint64_t>,
                                      read_as<half>,
                                      read_as<float>,
                                      read_as<double>,
                                      read_as<std::complex<float>>,
                                      read_as<std::complex<double>>};
  return readers.at(static_cast<std::size_t>(type))(bytes);
}

}  // namespace

array from_bytes(std::span<const std::byte> bytes, dtype type, const dims& shape,
                 const device& target) {
  const std::int64_t size = detail::checked_size(shape);
  if (bytes.size() != size * itemsize(type)) {
    fail("from_host: {} values do not fill the shape {}", bytes.size() / itemsize(type),
         to_string(shape));
  }
  const detail::device_ptr& state = target.state();
  node_ptr made = make_buffer(state, state->allocate(std::ssize(bytes)), type,
                              detail::layout::row_major(shape));
  state->upload(*made->storage, 0, bytes);
  return expr(std::move(made));
}

void expr::download(claret::dtype as, std::span<std::byte> target) const {
  if (target.size() != size() * itemsize(as)) {
    fail("to_host: the shape {} has {} elements, but there is room for {}", to_string(shape()),
         size(), target.size() / itemsize(as));
  }
  if (is_complex(dtype()) && !is_complex(as)) {
    fail("to_host: complex numbers are no {}; take their real part or their abs", name_of(as));
  }
  node_ptr dense = make_cast(node(), as);
  if (!layout_of(*dense).contiguous()) dense = make_copy(std::move(dense));
  dense = detail::evaluate(std::move(dense));
  dense->device->download(*dense->storage, dense->offset * itemsize(as), target);
}

scalar expr::only_element() const {
  if (size() != 1) fail("item: the shape {} has {} elements, not one", to_string(shape()), size());
  const array held = *this;
  std::array<std::byte, sizeof(std::complex<double>)> bytes{};
  held.download(held.dtype(), std::span(bytes).first(itemsize(held.dtype())));
  return read_scalar(held.dtype(), bytes.data());
}

array expr::to(const claret::device& target) const {
  if (device() == target) return *this;
  std::vector<std::byte> bytes(static_cast<std::size_t>(node()->bytes()));
  download(dtype(), bytes);
  return from_bytes(bytes, dtype(), shape(), target);
}

}  // namespace claret
