#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "claret/dtype.hpp"

namespace claret::detail {

class stage;

/// What may be computed in place of loading an operand.
enum class front : std::uint8_t {
  plain,     ///< Nothing: the operand is a whole row-major buffer.
  cheap,     ///< Views, casts and scaling, since the skeleton reads each element many times.
  anything,  ///< Any elementwise work, since it reads each element once.
};

struct result_spec {
  dtype type;
  std::int64_t size;
};

/// All that the planner knows of a skeleton.
struct contract {
  /// One entry for each operand.
  std::vector<front> operands;

  /// It hands each element of its result to a hook, so elementwise consumers can join it.
  bool tail = false;

  /// It calls `settle` and `END`, so full reductions over its tail can join it.
  bool totals = false;

  /// It visits each element of its first operand through a hook that can store, so elementwise
  /// work of that size can join it.
  bool sweeps = false;

  /// If not 0, the result has one element for each this many of the operand, and the sweep can
  /// read it.
  std::int64_t row_length = 0;

  /// Anchors with equal, non-empty `chain` and the same name can share a kernel.
  std::vector<std::int64_t> chain{};

  /// If not empty, the `chain` that the next anchor must have instead; their sizes may then differ.
  std::vector<std::int64_t> next_chain{};

  /// Results after the first, which `make_result` selects.
  std::vector<result_spec> extra_results{};

  /// For each result, the operand whose contents it starts with, or -1. The planner hands over the
  /// operand's buffer if nothing else needs it, and a copy otherwise.
  std::vector<int> overwrites{};
};

/// The hand-written part of a kernel: loops, tiles and barriers around generated hooks.
/// An anchor node holds one, with any attributes that its shapes do not tell.
class skeleton {
 public:
  skeleton() = default;
  skeleton(const skeleton&) = delete;
  skeleton& operator=(const skeleton&) = delete;
  virtual ~skeleton() = default;

  virtual std::string_view name() const = 0;

  /// Appends each attribute that the launches depend on, besides the name and the node's and its
  /// operands' types, shapes and layouts. It runs in every warm call.
  virtual void add_to_key(std::vector<std::int64_t>& key) const = 0;

  virtual contract terms() const = 0;

  /// Writes the launches for the group that this anchor begins.
  virtual void emit(stage& out) const = 0;
};

}  // namespace claret::detail
