#include "graph/operation.hpp"

#include <unordered_map>

#include "graph/operations/table.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {

std::string_view operation::formula(dtype type) const {
  if (!short_integer.empty() && is_integer(type) && itemsize(type) <= 2) return short_integer;
  switch (kind_of(type)) {
    case dtype_kind::boolean: return boolean;
    case dtype_kind::unsigned_integer: return unsigned_integer.empty() ? integer : unsigned_integer;
    case dtype_kind::signed_integer: return integer;
    case dtype_kind::floating: return single.empty() || type == dtype::f64 ? floating : single;
    case dtype_kind::complex: break;
  }
  return complex;
}

const operation& operation_named(std::string_view name) {
  // Never destroyed: expressions in static variables point at the rows.
  static const auto& by_name = *[] {
    auto* rows = new std::unordered_map<std::string_view, operation>;
    for (const table_part part :
         {arithmetic_rows(), logic_rows(), exponential_rows(), trigonometric_rows()}) {
      for (const operation& row : part) rows->emplace(row.name, row);
    }
    return rows;
  }();
  const auto found = by_name.find(name);
  if (found == by_name.end()) fail<error>("there is no operation named {}", name);
  return found->second;
}

}  // namespace claret::detail
