#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "claret/array.hpp"

namespace claret {

/// Names the operations that this thread writes while it lives, for `inspect`.
class label {
 public:
  explicit label(std::string name);
  label(const label&) = delete;
  label& operator=(const label&) = delete;
  ~label();

 private:
  std::shared_ptr<const std::string> outer_;
};

struct kernel_report {
  std::string name;
  std::string note;                 ///< What it computes, and why it is a launch of its own.
  std::vector<std::string> labels;  ///< Of the operations in it.
  double seconds = 0;
};

/// The kernels that `eval` would launch. If `timed`, each also runs several times in a row.
std::vector<kernel_report> inspect(const std::vector<expr>& values, bool timed = false);

/// The same for a call of `compile(function)`.
std::vector<kernel_report> inspect(
    const std::function<std::vector<expr>(const std::vector<expr>&)>& function,
    const std::vector<array>& arguments, bool timed = false);

}  // namespace claret
