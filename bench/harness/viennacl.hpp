#pragma once

// Include this before any ViennaCL header, and only in files that hold nothing but peers: ViennaCL
// is slow to compile.
#define VIENNACL_WITH_OPENCL
#include <viennacl/ocl/backend.hpp>

#include "harness/bench.hpp"

namespace bench {

/// Puts ViennaCL on claret's context and queue.
inline void start_viennacl() {
  [[maybe_unused]] static const bool started = [] {
    const auto [context, device, queue] = handles();
    viennacl::ocl::setup_context(0, context, device, queue);
    return true;
  }();
}

}  // namespace bench
