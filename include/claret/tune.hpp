#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "claret/device.hpp"
#include "claret/dims.hpp"
#include "claret/dtype.hpp"

namespace claret {

/// The search for one type and one class of shapes. Rates are in operations per second.
struct tuned_product {
  dtype type = dtype::f32;
  std::string shapes;  ///< "large", "medium", "small", "tall" or "wide".
  dims size;           ///< The rows, columns and inner dimension that were timed.
  int candidates = 0;
  int tried = 0;
  int rejected = 0;  ///< Those that did not build or run, or gave a wrong answer.
  std::string best;
  double best_rate = 0;
  double default_rate = 0;  ///< 0 if the default was rejected.
};

struct tune_options {
  /// No candidate is started after this long.
  double seconds = 60;

  /// Any of f16, f32 and f64; by default all that the device has. Complex products use the results
  /// for their real type.
  std::vector<dtype> types{};

  /// Called after each candidate.
  std::function<void(const tuned_product&)> on_progress{};
};

struct tune_result {
  std::filesystem::path file;
  std::vector<tuned_product> products;
};

/// Times other tile sizes for `matmul`, checks their answers, and stores the fastest in the cache
/// folder. Devices that are opened afterwards use them.
tune_result tune(const tune_options& options = {}, const device& target = default_device());

}  // namespace claret
