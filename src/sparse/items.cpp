#include "sparse/items.hpp"

#include <algorithm>
#include <string>

#include "sparse/items.cl.hpp"

namespace claret::detail {

item_kernel::item_kernel(const device& target, std::string_view source, std::string_view name,
                         std::initializer_list<named<dtype>> types,
                         std::initializer_list<named<std::int64_t>> numbers)
    : kernel_(own_kernel(target, std::string(items_cl).append(source), name, types, numbers)) {}

std::int64_t item_kernel::group_size(const device& target) {
  return std::min<std::int64_t>(128, target.info().max_work_group_size);
}

}  // namespace claret::detail
