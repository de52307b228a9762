#pragma once

#include <span>
#include <vector>

#include "graph/node.hpp"

namespace claret::detail {

/// A stand-in for argument number `parameter`, of the same form as `example`: a buffer or a number.
node_ptr make_placeholder(const node& example, int parameter);

/// Marks the time during which this thread runs a user's function on placeholders.
class trace_scope {
 public:
  trace_scope() { ++depth; }
  trace_scope(const trace_scope&) = delete;
  trace_scope& operator=(const trace_scope&) = delete;
  ~trace_scope() {
    if (--depth == 0) last_host_step().reset();
  }

  static bool active() { return depth > 0; }

  /// A boolean without contents, or null. All host steps so far run if a result depends on it.
  static node_ptr& last_host_step();

 private:
  static inline thread_local int depth = 0;
};

/// An input of a plan that stands for an argument.
struct parameter_use {
  int input;
  int parameter;
};

/// Refuses placeholders that have escaped from another trace.
std::vector<parameter_use> parameter_uses(std::span<const node* const> inputs,
                                          std::span<const node_ptr> placeholders);

}  // namespace claret::detail
