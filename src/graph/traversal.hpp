#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/node.hpp"

namespace claret::detail {

/// Numbers addresses. It keeps its memory when cleared, so a warm walk allocates nothing.
class address_map {
 public:
  static constexpr int absent = -1;

  void clear();
  int find(const void* address) const;
  void insert(const void* address, int number);

 private:
  struct cell {
    const void* address = nullptr;
    int number = absent;
  };

  static constexpr std::size_t initial_cells = 64;

  std::size_t probe(const void* address) const;

  std::vector<cell> cells_{initial_cells};
  std::size_t used_ = 0;
};

/// One walk over a graph. It yields the key under which the graph's plan is cached, and the inputs
/// to run that plan on. It does not keep the graph alive.
class traversal {
 public:
  void walk(std::span<const node_ptr> outputs);

  /// Each node once, after its inputs. A node's place here is its number.
  const std::vector<const node*>& nodes() const { return nodes_; }
  int number_of(const node& value) const { return numbers_.find(&value); }

  /// The buffer and scalar nodes, in the same order.
  const std::vector<const node*>& inputs() const { return inputs_; }

  /// The first input that lies in `storage`, or -1.
  int input_in(const buffer* storage) const { return numbers_.find(storage); }

  /// All that a plan depends on, with the sharing of nodes and buffers; no data and no addresses.
  std::vector<std::int64_t>& key() { return key_; }

  /// Whether the storage of `target` is out of everyone's reach but this graph's and that of the
  /// one pointer `target`.
  bool holds_alone(const node_ptr& target) const;

 private:
  struct visit {
    const node_ptr* value;
    std::size_t next_input;
  };

  void add(const node_ptr& value);
  void add_layout(const node& value);

  std::vector<const node*> nodes_;
  std::vector<long> outside_holders_;  // Pointers to each node that are not edges of the graph.
  std::vector<const node*> inputs_;
  std::vector<std::int64_t> key_;
  std::vector<visit> stack_;
  address_map numbers_;  // Of nodes, and of storage by its first input.
};

}  // namespace claret::detail
