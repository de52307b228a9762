#include <array>
#include <cstring>
#include <utility>

#include "claret/array.hpp"
#include "claret/host_buffer.hpp"
#include "graph/elementwise.hpp"
#include "plan/evaluate.hpp"
#include "runtime/fail.hpp"
#include "runtime/staging.hpp"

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
  return readers.at(std::to_underlying(type))(bytes);
}

node_ptr new_array(const detail::device_ptr& device, dtype type, const dims& shape) {
  const auto bytes = static_cast<std::int64_t>(shape.product() * itemsize(type));
  return make_buffer(device, device->allocate(bytes), type, detail::layout::row_major(shape));
}

// A buffer with the row-major elements as `type`, from its offset on.
node_ptr dense_as(const expr& values, dtype type) {
  if (is_complex(values.dtype()) && !is_complex(type)) {
    fail("to_host: complex numbers are no {}; take their real part or their abs", name_of(type));
  }
  node_ptr dense = make_cast(values.node(), type);
  if (dense->image || !layout_of(*dense).contiguous()) dense = make_copy(std::move(dense));
  return detail::evaluate(std::move(dense));
}

}  // namespace

array from_bytes(std::span<const std::byte> bytes, dtype type, const dims& shape,
                 const device& target) {
  const std::int64_t size = detail::checked_size(shape);
  if (bytes.size() != size * itemsize(type)) {
    fail("from_host: {} values do not fill the shape {}", bytes.size() / itemsize(type),
         to_string(shape));
  }
  node_ptr made = new_array(target.state(), type, shape);
  target.state()->upload(*made->storage, 0, bytes);
  return expr(std::move(made));
}

void expr::download(claret::dtype as, std::span<std::byte> target) const {
  if (target.size() != size() * itemsize(as)) {
    fail("to_host: the shape {} has {} elements, but there is room for {}", to_string(shape()),
         size(), target.size() / itemsize(as));
  }
  if (real_type(as) == dtype::f64 && is_inexact(dtype()) && !device().info().f64) {
    std::vector<float> singles(target.size() / sizeof(double));
    download(is_complex(as) ? dtype::c64 : dtype::f32, std::as_writable_bytes(std::span(singles)));
    std::ranges::copy(singles, reinterpret_cast<double*>(target.data()));
    return;
  }
  const node_ptr dense = dense_as(*this, as);
  dense->device->download(*dense->storage, dense->offset * itemsize(as), target);
}

scalar expr::only_element() const {
  if (size() != 1) fail("item: the shape {} has {} elements, not one", to_string(shape()), size());
  const array held = *this;
  std::array<std::byte, sizeof(std::complex<double>)> bytes{};
  held.download(held.dtype(), std::span(bytes).first(itemsize(held.dtype())));
  return read_scalar(held.dtype(), bytes.data());
}

std::vector<std::byte> expr::to_bytes() const {
  std::vector bytes = detail::host_zeros<std::byte>(node()->bytes());
  download(dtype(), bytes);
  return bytes;
}

array expr::to(const claret::device& target) const {
  if (device() == target) return *this;
  return from_bytes(to_bytes(), dtype(), shape(), target);
}

struct host_buffer::state {
  state(const detail::device_ptr& home, std::size_t bytes)
      : device(home),
        memory(home->context(), home->queue(), std::max<std::size_t>(bytes, 1)),
        bytes(memory.bytes().first(bytes)) {}

  detail::device_ptr device;
  detail::pinned_memory memory;
  std::span<std::byte> bytes;
  detail::owned_event last_transfer;
};

host_buffer::host_buffer(const dims& shape, claret::dtype type, const device& target)
    : shape_(shape),
      type_(type),
      state_(
          std::make_unique<state>(target.state(), detail::checked_size(shape) * itemsize(type))) {}

host_buffer::host_buffer(host_buffer&&) noexcept = default;
host_buffer& host_buffer::operator=(host_buffer&&) noexcept = default;
host_buffer::~host_buffer() = default;

host_buffer::state& host_buffer::held() const {
  if (!state_) fail("the host buffer has been moved from");
  return *state_;
}

void* host_buffer::data(claret::dtype as) {
  if (as != type_) fail("the host buffer holds {}, not {}", name_of(type_), name_of(as));
  if (const detail::owned_event pending = std::move(held().last_transfer))
    held().device->wait(pending);
  return held().bytes.data();
}

array host_buffer::upload() {
  const auto& [device, memory, bytes, last_transfer] = held();
  node_ptr made = new_array(device, type_, shape_);
  if (!bytes.empty()) {
    cl_event event = nullptr;
    detail::check(device->queue().call(clEnqueueWriteBuffer, made->storage->handle(), CL_FALSE, 0,
                                       bytes.size(), bytes.data(), 0, nullptr, &event),
                  "write to the device");
    held().last_transfer.reset(event);
    device->queue().call(clFlush);
  }
  return expr(std::move(made));
}

void host_buffer::download(const expr& source) {
  const auto& [device, memory, bytes, last_transfer] = held();
  if (source.shape() != shape_) {
    fail("a host buffer of shape {} cannot take the shape {}", to_string(shape_),
         to_string(source.shape()));
  }
  const node_ptr dense = dense_as(source, type_);
  if (dense->device != device) {
    fail("a host buffer of \"{}\" cannot take an array on \"{}\"", device->info().name,
         dense->device->info().name);
  }
  if (bytes.empty()) return;
  held().last_transfer =
      device->download_later(*dense->storage, dense->offset * itemsize(type_), bytes);
  device->queue().call(clFlush);
}

}  // namespace claret
