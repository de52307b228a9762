#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "claret/dtype.hpp"
#include "runtime/device_state.hpp"
#include "runtime/program_cache.hpp"

namespace claret::detail {

/// One kernel argument, and where a run finds its value.
struct argument {
  enum class source : std::uint8_t {
    slot,      ///< The buffer in slot `index`.
    offset,    ///< The offset of input `index`, as a `long`.
    scalar,    ///< The value of input `index`, rounded to `type`.
    fault,     ///< The device's buffer for bad indices.
    constant,  ///< `bytes`, fixed by the plan.
    local,     ///< `index` bytes of local memory.
  };

  source from;
  int index = 0;
  dtype type = dtype::i64;
  std::vector<std::byte> bytes{};
  image_shape image{};  ///< For a slot that holds an image.

  template <class T>
  static argument constant(const T& value) {
    argument result{source::constant};
    result.bytes.resize(sizeof value);
    std::memcpy(result.bytes.data(), &value, sizeof value);
    return result;
  }
};

/// One launch of a plan.
struct step {
  std::string name;  ///< Of the kernel function.
  program_source source;
  program_ptr program{};  ///< Already built, or else made from `source` at the first run.
  launch_range range;
  std::vector<argument> arguments;
  bool guarded = false;  ///< It returns at once in a surplus step of `iterate`.
  std::string note{};    ///< For `explain`: what it computes and why it is a launch of its own.
  std::vector<std::string> labels{};

  /// If set, there is no kernel: the host calls this with the buffer of the only argument.
  std::function<void(const buffer&)> on_host{};
};

}  // namespace claret::detail
