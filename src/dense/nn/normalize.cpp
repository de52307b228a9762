#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/nn.hpp"
#include "claret/reduce.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

std::int64_t channels_of(std::string_view operation, const expr& x) {
  if (x.ndim() < 2)
    detail::fail("{}: the shape {} has no axis of channels", operation, to_string(x.shape()));
  return x.shape()[1];
}

}  // namespace

expr per_channel(expr values, int rank) {
  dims shape{values.size()};
  std::fill_n(std::back_inserter(shape), rank - 2, 1);
  return reshape(std::move(values), shape);
}

expr batch_norm(expr x, expr mean, expr variance, double epsilon) {
  const std::int64_t channels = channels_of("batch_norm", x);
  if (mean.size() != channels || variance.size() != channels) {
    detail::fail("batch_norm: statistics of the shapes {} and {} do not suit {} channels",
                 to_string(mean.shape()), to_string(variance.shape()), channels);
  }
  const int rank = x.ndim();
  return (std::move(x) - per_channel(std::move(mean), rank)) *
         per_channel(1 / sqrt(std::move(variance) + epsilon), rank);
}

expr instance_norm(expr x, double epsilon) {
  const std::int64_t channels = channels_of("instance_norm", x);
  return group_norm(std::move(x), std::max<std::int64_t>(channels, 1), epsilon);
}

expr group_norm(expr x, std::int64_t groups, double epsilon) {
  const std::int64_t channels = channels_of("group_norm", x);
  if (groups < 1 || channels % groups != 0)
    detail::fail("group_norm: {} channels do not make {} groups", channels, groups);
  const dims shape = x.shape();
  const dims rows{shape[0], groups, shape.product(1) / groups};
  return reshape(layer_norm(reshape(std::move(x), rows), -1, epsilon), shape);
}

}  // namespace claret
