#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "array/own_kernel.hpp"
#include "graph/layout.hpp"
#include "linalg/block.hpp"

namespace claret::detail {

/// A kernel on the device and the element type `T` of `like`. Its `texts` follow
/// block_prelude.cl, and its `numbers` must include GROUP, the size of a work-group. If that is 1
/// for a crowd, then single work-items stand in for the groups, and must not use local memory.
class block_kernel {
 public:
  block_kernel(const block& like, std::initializer_list<std::string_view> texts,
               std::string_view name, std::initializer_list<named<std::int64_t>> numbers);

  /// Launches `groups` work-groups for each matrix of the batch.
  template <class... Arguments>
  void operator()(std::int64_t groups, const Arguments&... arguments) const {
    std::vector<kernel_argument> list;
    list.reserve(2 * sizeof...(arguments));
    (append(list, arguments), ...);
    launch(groups, list);
  }

 private:
  static void append(std::vector<kernel_argument>& list, const block& given);
  static void append(std::vector<kernel_argument>& list, const kernel_argument& given);
  void launch(std::int64_t groups, const std::vector<kernel_argument>& list) const;

  bool is_crowded_;
  kernel kernel_;
  std::int64_t batches_;
};

/// The largest work-group that these kernels use: a power of two, and 1 on a CPU.
std::int64_t full_group(const device_info& device);

/// Whether a GPU has so many matrices, and such tiny ones, that each is best left to a work-item.
bool is_crowd(const block& matrices);

/// `full_group`, or 1 for a crowd.
std::int64_t group_for(const block& matrices);

/// The work-group that suits a loop over `length` elements of each of the matrices.
std::int64_t team_for(const block& matrices, std::int64_t length);

/// How many values of `like`'s type a full group can add up at once in team_sums.cl.
std::int64_t most_team_sums(const block& like);

/// A column of a matrix of a batch.
struct place {
  std::int64_t batch;
  std::int64_t column;
};

/// The first flaws that kernels have met in the columns of a batch of matrices.
class flaws {
 public:
  struct found {
    std::optional<place> not_finite{};
    std::optional<place> singular{};
  };

  explicit flaws(const block& matrices);

  /// For a kernel's parameter FLAWS.
  kernel_argument argument() { return inout(firsts_); }

  found wait() const;

 private:
  array firsts_;
  std::int64_t columns_;
};

}  // namespace claret::detail
