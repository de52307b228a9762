#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "array/own_kernel.hpp"

namespace claret::detail {

/// A kernel of a file that builds on `items.cl`, with one work-item for each of `count` things.
/// Its first parameter is that count.
class item_kernel {
 public:
  item_kernel(const device& target, std::string_view source, std::string_view name,
              std::initializer_list<named<dtype>> types = {},
              std::initializer_list<named<std::int64_t>> numbers = {});

  template <class... Arguments>
  void operator()(std::int64_t count, const Arguments&... arguments) const {
    kernel_(ndrange::covering(count, group_size(kernel_.device())), count, arguments...);
  }

  static std::int64_t group_size(const device& target);

 private:
  kernel kernel_;
};

}  // namespace claret::detail
