#pragma once

#include <memory>

#include "graph/node.hpp"

namespace claret::detail {

/// The deleter of the node that adopts a `cl_mem`. As a part of the pointer and not of the node, it
/// does not pass to views and other copies of that node.
struct adoption {
  bool writes_through = false;

  void operator()(const node* value) const { std::default_delete<const node>()(value); }
};

/// Whether it is the array of an adopted `cl_mem`, which is always written in place.
inline bool writes_through(const node_ptr& held) {
  if (!held->storage || !held->storage->is_adopted()) return false;
  const adoption* mark = std::get_deleter<adoption>(held);
  return mark != nullptr && mark->writes_through;
}

/// Whether the holder of this buffer may change its storage.
inline bool can_write(const node_ptr& held) {
  if (held->traced) return false;
  if (held->storage->is_adopted()) return writes_through(held);
  return held.use_count() == 1 && held->storage.use_count() == 1;
}

}  // namespace claret::detail
