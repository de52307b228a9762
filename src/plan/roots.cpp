#include "plan/roots.hpp"

#include <algorithm>

namespace claret::detail {
namespace {

// What it takes to compute one element of a node again.
struct effort {
  int loads = 0;
  int cost = 0;
  bool from_anchor = false;  // Such work is better done once, in the anchor's tail.

  bool cheap() const { return loads <= 1 && cost <= 4 && !(from_anchor && cost > 0); }
};

// The size of a node's expression, written out as a tree.
struct weight {
  int nodes = 1;
  int leaves = 0;

  bool fits_a_kernel() const { return nodes <= 128 && leaves <= 30; }
};

class root_finder {
 public:
  root_finder(const traversal& graph, std::span<const int> outputs)
      : graph_(graph), nodes_(graph.nodes()), root_(nodes_.size()), live_(nodes_.size()) {
    for (const int output : outputs) root_[output] = live_[output] = true;
  }

  std::vector<bool> find(bool fusion) && {
    mark_required(fusion);
    mark_shared();
    mark_cuts();
    return std::move(root_);
  }

 private:
  int number(const node& value) const { return graph_.number_of(value); }
  bool in_memory(int index) const { return root_[index] || is_leaf(*nodes_[index]); }

  void mark_required(bool fusion) {
    for (int index = static_cast<int>(nodes_.size()) - 1; index >= 0; --index) {
      const node& value = *nodes_[index];
      if (!live_[index]) continue;
      const bool computes = !value.inputs.empty() && value.kind != node_kind::view;
      if (value.kind >= node_kind::partials || (computes && !fusion)) root_[index] = true;
      if (is_void(value)) continue;
      for (const node_ptr& input : value.inputs) live_[number(*input)] = true;
      if (!value.anchor) continue;
      const contract terms = value.anchor->terms();
      for (std::size_t operand = 0; operand < value.inputs.size(); ++operand) {
        const node& source = plain_source(value.input(operand));
        if (terms.operands[operand] == front::plain && !is_leaf(source))
          root_[number(source)] = true;
      }
    }
  }

  std::vector<effort> efforts() const {
    constexpr int negligible_share = 8;
    constexpr int plenty = 1000;
    std::vector<effort> all(nodes_.size());
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const node& value = *nodes_[index];
      effort& own = all[index];
      if (value.size == 1) continue;
      if (in_memory(static_cast<int>(index))) {
        own = {1, 0, value.anchor && value.anchor->terms().tail};
        continue;
      }
      if (value.kind != node_kind::view)
        own.cost = value.op != nullptr ? std::max(value.op->cost, 1) : 1;
      for (const node_ptr& input : value.inputs) {
        if (input->size * negligible_share <= value.size) continue;
        effort part = all[number(*input)];
        // Where this is wanted twice, so is that input, which its anchor's tail then stores.
        if (part.from_anchor && !part.cheap() && !keeps_order(value, *input)) part = {1, 0};
        own.loads = std::min(own.loads + part.loads, plenty);
        own.cost = std::min(own.cost + part.cost, plenty);
        own.from_anchor |= part.from_anchor && keeps_order(value, *input);
      }
    }
    return all;
  }

  static bool keeps_order(const node& value, const node& input) {
    return value.is_reshape() || (value.kind == node_kind::elementwise && input.size == value.size);
  }

  // A context is a place in a kernel from which nodes are read at one position. A node that is
  // wanted in two contexts, or many times in one, becomes a root unless it is cheap.
  void mark_shared() {
    constexpr int unread = -1;
    constexpr int shared = -2;
    const std::vector<effort> effort_of = efforts();
    std::vector<int> context(nodes_.size(), unread);
    int contexts = 0;
    for (int index = static_cast<int>(nodes_.size()) - 1; index >= 0; --index) {
      const node& value = *nodes_[index];
      if (!live_[index] || is_void(value)) continue;
      if (context[index] == shared && value.kind != node_kind::view && !effort_of[index].cheap()) {
        root_[index] = true;
      }
      if (root_[index] || value.size == 1) context[index] = contexts++;
      const std::vector<front> fronts =
          value.anchor ? value.anchor->terms().operands : std::vector<front>();
      for (std::size_t operand = 0; operand < value.inputs.size(); ++operand) {
        const node& input = value.input(operand);
        const bool repeats = value.anchor
                                 ? fronts[operand] != front::anything
                                 : value.kind != node_kind::concat && input.size < value.size;
        int from = keeps_order(value, input) ? context[index] : contexts++;
        if (repeats || context[index] == shared) from = shared;
        int& known = context[number(input)];
        known = known == unread || known == from ? from : shared;
      }
    }
  }

  // Trees overstate a graph with sharing, but fusion joins the pieces again where they do fit.
  void mark_cuts() {
    std::vector<weight> weights(nodes_.size());
    const auto weight_of = [&](const node_ptr& input) {
      const int index = number(*input);
      return in_memory(index) ? weight{1, 1} : weights[index];
    };
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const node& value = *nodes_[index];
      while (live_[index] && !is_void(value)) {
        weight& own = weights[index] = {};
        for (const node_ptr& input : value.inputs) {
          own = {own.nodes + weight_of(input).nodes, own.leaves + weight_of(input).leaves};
        }
        if (own.fits_a_kernel()) break;
        const node_ptr& heaviest = std::ranges::max(
            value.inputs, {}, [&](const node_ptr& input) { return weight_of(input).nodes; });
        if (in_memory(number(*heaviest))) break;
        if (heaviest->kind == node_kind::view && !in_memory(number(heaviest->input()))) {
          root_[number(heaviest->input())] = true;
          weights[number(*heaviest)] = {2, 1};
        } else {
          root_[number(*heaviest)] = true;
        }
      }
    }
  }

  const traversal& graph_;
  const std::vector<const node*>& nodes_;
  std::vector<bool> root_;
  std::vector<bool> live_;
};

}  // namespace

const node& plain_source(const node& operand) {
  return operand.is_reshape() && !is_leaf(operand.input()) ? operand.input() : operand;
}

bool is_void(const node& value) {
  return value.size == 0 && value.kind != node_kind::result &&
         (!value.anchor || value.anchor->terms().extra_results.empty());
}

std::vector<bool> choose_roots(const traversal& graph, std::span<const int> outputs, bool fusion) {
  return root_finder(graph, outputs).find(fusion);
}

}  // namespace claret::detail
