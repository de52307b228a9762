#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/prologue.hpp"
#include "codegen/totals.hpp"

namespace claret::detail {

/// How a hook is called: with one index for each extent, which together count a node's elements in
/// row-major order. It handles `width` elements from there along `lane_axis`; all must exist.
struct hook_form {
  dims extents;
  int width = 1;
  int lane_axis = -1;
  bool aligned = true;  ///< Whether the index along `lane_axis` is a multiple of the width.
  bool aligned_overall = false;  ///< If not, whether the row-major index is.
};

/// A launch, in work-groups and work-items of each.
struct grid {
  std::array<std::int64_t, 3> groups{1, 1, 1};
  std::array<std::int64_t, 3> group_size{1, 1, 1};

  static grid linear(std::int64_t groups, std::int64_t size) {
    return {{groups, 1, 1}, {size, 1, 1}};
  }
};

/// Makes one launch out of a skeleton's text and generated hooks. The text has this form:
///
///     KERNEL {
///       BEGIN();       // First, and reached by the whole work-group.
///       ...            // Loops that call hooks, and with totals `settle()` every few dozen calls.
///       END();         // With totals: reached by the whole work-group.
///     }
///
/// It can use `index_t`, `INLINE`, `GROUP_SIZE`, `LOCAL_RANK` and `GROUP_RANK`. A function of its
/// own that uses hooks, pointers or sizes declares `CONTEXT_PARAMETERS` and is passed `CONTEXT`.
class kernel_writer {
 public:
  kernel_writer(stage& out, std::string name);
  kernel_writer(const kernel_writer&) = delete;
  kernel_writer& operator=(const kernel_writer&) = delete;
  ~kernel_writer() = default;

  function_library& library() { return library_; }
  prologue& once() { return once_; }

  /// Whether each work-group begins by folding an earlier kernel's partial results.
  bool folds() const { return out_.folds(); }

  /// A macro. Each distinct value makes another program.
  void define(std::string_view name, std::string_view text);
  void define(std::string_view name, std::int64_t number) { define(name, std::to_string(number)); }

  /// An `index_t` argument.
  void size(const std::string& name, std::int64_t number) { parameters_.named_size(name, number); }

  /// A pointer to elements of `library().memory_type`: those of a node in memory, or of a slot.
  void pointer(std::string_view name, const node& stored);
  void pointer(std::string_view name, int slot, bool writable);

  /// The image that the kernel writes `result` to.
  void image(std::string_view name, const node& result) {
    define(name, parameters_.image(result, true));
  }

  /// `name(indices...)` returns elements of `operand`, converted to `as` if that is given.
  void load_hook(std::string_view name, const node& operand, const hook_form& form,
                 std::optional<dtype> as = {});

  /// `name(indices..., result)` takes elements of the anchor's result, each exactly once, and does
  /// the tail and the totals. Without an anchor there is no `result`. Within a chain, it returns
  /// the same elements of the first operand of the anchor after number `anchor`.
  void store_hook(std::string_view name, const hook_form& form, std::size_t anchor = 0);

  /// `name(at)` prefetches where a store hook puts element number `at`, which need not exist.
  void prefetch_hook(std::string_view name);

  /// Any other hook. `extra` follow the indices as parameters, and `body` gives what it returns.
  using hook_body = std::function<std::optional<value>(scope&, const position&)>;
  void hook(std::string_view name, const hook_form& form, const std::vector<value>& extra,
            const hook_body& body);

  /// For a kernel that is slow to build: more shapes share its program, at the cost of arguments.
  void prefer_sharing() { prefers_sharing_ = true; }

  /// Adds the launch to the stage. The writer is used up afterwards.
  void launch(std::string_view skeleton_text, const grid& range);

 private:
  kernel_parts parts() { return {out_, library_, parameters_, once_}; }
  std::string header(const grid& range) const;

  stage& out_;
  std::string name_;
  function_library library_;
  signature parameters_;
  prologue once_;
  totals totals_;
  std::string hooks_;
  std::string definitions_;
  bool prefers_sharing_ = false;
};

}  // namespace claret::detail
