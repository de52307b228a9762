#include "plan/fusion.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "plan/roots.hpp"

namespace claret::detail {
namespace {

constexpr std::size_t most_nodes = 512;       // In one kernel, for the sake of its compiler.
constexpr std::ptrdiff_t most_lookback = 32;  // Clusters that a root is offered to.
constexpr int nowhere = -1;

std::size_t most_arguments(const device_info& device) {
  constexpr std::int64_t kept_for_sizes = 384;
  constexpr std::int64_t bytes_each = 16;  // A pointer with its offset, or a complex number.
  return std::min<std::int64_t>((device.max_argument_bytes - kept_for_sizes) / bytes_each, 64);
}

class fuser {
 public:
  fuser(const traversal& graph, const device_info& device, bool fusion)
      : graph_(graph),
        most_arguments_(most_arguments(device)),
        fusion_(fusion),
        places_(graph.nodes().size()) {}

  void place(region root) {
    const node& value = at(root.root);
    if (value.kind == node_kind::result) {
      places_[root.root] = places_[graph_.number_of(value.input())];
      return;
    }
    int chosen = fusion_ ? best_cluster(root) : nowhere;
    if (fusion_ && chosen == nowhere) chosen = postpone_producer(root);
    if (chosen == nowhere) {
      const std::string_view reason = boundary_reason(root);
      chosen = static_cast<int>(clusters_.size());
      clusters_.emplace_back().reason = reason;
      order_.push_back(chosen);
    }
    join(chosen, std::move(root));
  }

  std::vector<cluster> finish() && {
    std::vector<cluster> ordered;
    ordered.reserve(order_.size());
    for (const int index : order_) ordered.push_back(std::move(clusters_[index]));
    return ordered;
  }

 private:
  struct open_cluster : cluster {
    std::set<int> arguments;  // What it reads and what it computes.
    std::size_t nodes = 0;
    std::size_t last_anchor = 0;
    bool has_totals = false;
    bool has_readers = false;
  };

  struct place_in_cluster {
    int cluster = nowhere;
    std::size_t entry = 0;
  };

  const node& at(int number) const { return *graph_.nodes()[number]; }

  bool reads_from(const region& root, int index) const {
    return std::ranges::any_of(
        root.reads, [&](const access& read) { return places_[read.source].cluster == index; });
  }

  // Whether it reads something that the cluster computes element by element.
  bool reads_elements(const region& root, int index) const {
    return std::ranges::any_of(root.reads, [&](const access& read) {
      const auto [home, entry] = places_[read.source];
      return home == index && clusters_[index].entries[entry].role != role::scalar;
    });
  }

  // Whether the work-item that needs a value of the cluster is the one that has it.
  bool is_at_hand(const access& read, const open_cluster& host, std::int64_t domain) const {
    const node& source = at(read.source);
    const std::size_t entry = places_[read.source].entry;
    const role part = host.entries[entry].role;
    if (read.divisor == access::by_pointer || part == role::total) return false;
    if (source.kind == node_kind::barrier || source.kind == node_kind::result) return false;
    if (part == role::scalar) return true;
    if (host.anchor != nullptr && !host.terms.tail) return false;
    if (!host.terms.sweeps && entry < host.last_anchor) return false;
    return read.divisor * source.size == domain &&
           (read.divisor == 1 || read.divisor == host.terms.row_length);
  }

  bool all_at_hand(const region& root, int index) const {
    return std::ranges::all_of(root.reads, [&](const access& read) {
      return places_[read.source].cluster != index ||
             is_at_hand(read, clusters_[index], root.domain);
    });
  }

  bool has_room(const region& root, const open_cluster& host) const {
    const auto added = std::ranges::count_if(
        root.reads, [&](const access& read) { return !host.arguments.contains(read.source); });
    return host.arguments.size() + added < most_arguments_ &&
           host.nodes + root.inlined.size() <= most_nodes;
  }

  std::int64_t shared_bytes(const region& root, const open_cluster& host) const {
    std::int64_t bytes = 0;
    for (const access& read : root.reads) {
      if (host.arguments.contains(read.source) && at(read.source).size > 1)
        bytes += at(read.source).bytes();
    }
    return bytes;
  }

  bool takes_anchor(const region& root, int index) const {
    const open_cluster& host = clusters_[index];
    const skeleton& anchor = *at(root.root).anchor;
    const contract terms = anchor.terms();
    if (host.anchor == nullptr && host.size == 0) return true;
    if (host.has_totals) return false;
    const bool gains =
        reads_elements(root, index) || (terms.sweeps && shared_bytes(root, host) > 0);
    if (host.anchor == nullptr) return gains && terms.sweeps && host.size == root.domain;
    const auto& awaited = host.terms.next_chain.empty() ? host.terms.chain : host.terms.next_chain;
    return gains && !terms.chain.empty() && terms.chain == awaited &&
           anchor.name() == host.anchor->anchor->name();
  }

  // The part that the root would have in the cluster, if its kind and size allow any.
  std::optional<role> role_in(const region& root, int index) const {
    const open_cluster& host = clusters_[index];
    const node& value = at(root.root);
    if (value.anchor) return takes_anchor(root, index) ? std::optional(role::anchor) : std::nullopt;
    const bool is_total = value.kind == node_kind::partials;
    const bool follows = reads_elements(root, index);
    if (!is_total && value.size == 1 && !follows) return role::scalar;

    const role elementwise = is_total ? role::total : role::tail;
    if (host.anchor == nullptr) {
      return host.size == 0 || host.size == root.domain ? std::optional(elementwise) : std::nullopt;
    }
    // An anchor's kernel is busy enough without work that could as well run elsewhere, but one
    // that sums already can save a launch by taking another sum along.
    if (!follows && !(is_total && host.has_totals)) return std::nullopt;
    if (root.domain == host.size && (is_total ? host.terms.totals : host.terms.tail))
      return elementwise;
    if (!is_total && host.terms.sweeps && root.domain == host.anchor->input().size)
      return role::sweep;
    return std::nullopt;
  }

  bool accepts(const region& root, int index) const {
    return role_in(root, index) && all_at_hand(root, index) && has_room(root, clusters_[index]);
  }

  // Of those that run late enough, the one that shares the most memory traffic; then the earliest.
  int best_cluster(const region& root) const {
    int best = nowhere;
    std::int64_t best_bytes = 0;
    for (auto index = order_.rbegin(); index != order_.rend(); ++index) {
      const bool is_producer = reads_from(root, *index);
      if ((is_producer || index - order_.rbegin() < most_lookback) && accepts(root, *index)) {
        const std::int64_t bytes = shared_bytes(root, clusters_[*index]);
        if (bytes >= best_bytes) std::tie(best, best_bytes) = std::pair(*index, bytes);
      }
      if (is_producer) break;
    }
    return best;
  }

  // A producer that nothing else has read can run later, after the root's other operands.
  int postpone_producer(const region& root) {
    for (const access& read : root.reads) {
      const int index = places_[read.source].cluster;
      if (index == nowhere || clusters_[index].has_readers || !accepts(root, index)) continue;
      std::erase(order_, index);
      order_.push_back(index);
      return index;
    }
    return nowhere;
  }

  std::string_view boundary_reason(const region& root) const {
    if (order_.empty()) return "it is the first";
    if (!fusion_) return "fusion is off";
    const int last = order_.back();
    const bool needs_total = std::ranges::any_of(root.reads, [&](const access& read) {
      return places_[read.source].cluster == last && at(read.source).kind == node_kind::partials;
    });
    if (needs_total) return "it needs a finished reduction";
    if (!all_at_hand(root, last)) return "it reads results of other work-items";
    if (role_in(root, last)) return "the kernel before is full";
    if (at(root.root).anchor) return "it needs a skeleton of its own";
    return "its elements are not those of the kernel before";
  }

  void join(int index, region root) {
    open_cluster& host = clusters_[index];
    const node& value = at(root.root);
    const role part = role_in(root, index).value();
    if (part == role::anchor && host.anchor == nullptr) {
      for (cluster::entry& earlier : host.entries) {
        if (earlier.role == role::tail) earlier.role = role::sweep;
      }
      host.anchor = &value;
      host.terms = value.anchor->terms();
      host.size = value.size;
    } else if (part == role::anchor && !host.terms.next_chain.empty()) {
      host.terms.next_chain = value.anchor->terms().next_chain;
      host.size = value.size;
    }
    if (part == role::anchor) host.last_anchor = host.entries.size();
    if (part == role::tail || part == role::total) host.size = root.domain;
    host.has_totals |= part == role::total;
    host.nodes += root.inlined.size();
    host.arguments.insert(root.root);
    for (const access& read : root.reads) {
      host.arguments.insert(read.source);
      const int home = places_[read.source].cluster;
      if (home != nowhere && home != index) clusters_[home].has_readers = true;
    }
    places_[root.root] = {index, host.entries.size()};
    host.entries.push_back({std::move(root), part});
  }

  const traversal& graph_;
  std::size_t most_arguments_;
  bool fusion_;
  std::vector<open_cluster> clusters_;
  std::vector<int> order_;
  std::vector<place_in_cluster> places_;
};

}  // namespace

std::vector<cluster> fuse(const traversal& graph, std::span<const int> outputs,
                          const device_info& device, bool fusion) {
  const std::vector<bool> is_root = choose_roots(graph, outputs, fusion);
  std::vector<region> regions;
  std::vector<int> depth(is_root.size());
  std::vector<bool> is_read(is_root.size());
  for (int number = 0; number < std::ssize(is_root); ++number) {
    const node& value = *graph.nodes()[number];
    if (!is_root[number] || is_leaf(value) || is_void(value)) continue;
    for (const access& read : regions.emplace_back(region_of(graph, is_root, number)).reads) {
      depth[number] = std::max(depth[number], depth[read.source] + 1);
      is_read[read.source] = true;
    }
  }
  // What nothing reads has the widest choice, so it chooses last, when all kernels are known.
  const auto sinks = std::ranges::stable_partition(
      regions, [&](const region& root) { return is_read[root.root]; });
  std::ranges::stable_sort(sinks, std::greater(),
                           [&](const region& root) { return depth[root.root]; });

  fuser sorter(graph, device, fusion);
  for (region& root : regions) sorter.place(std::move(root));
  return std::move(sorter).finish();
}

}  // namespace claret::detail
