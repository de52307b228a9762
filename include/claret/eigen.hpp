#pragma once

#include <Eigen/Core>
#include <span>

#include "claret/array.hpp"
#include "claret/error.hpp"
#include "claret/shape.hpp"

// Copies from and to Eigen. claret.hpp does not include this header, so only its users need Eigen.
namespace claret {

/// Any dense Eigen expression. One that is a vector by its type gives one axis, and others two.
template <class Derived>
array from_eigen(const Eigen::DenseBase<Derived>& source, const device& target = default_device()) {
  using row_major =
      Eigen::Matrix<typename Derived::Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const row_major values = source.derived().matrix();
  const dims shape =
      Derived::IsVectorAtCompileTime ? dims(values.size()) : dims(values.rows(), values.cols());
  return from_host(std::span(values.data(), values.size()), shape, target);
}

/// Waits for the elements, as an `Eigen::Matrix` or `Eigen::Array` type. One axis gives a column,
/// unless that type is a row.
template <class Dense>
Dense to_eigen(const expr& source) {
  const dims& shape = source.shape();
  const dims line = Dense::RowsAtCompileTime == 1 ? dims(1, source.size()) : dims(source.size(), 1);
  const dims sides = shape.size() == 2 ? shape : line;
  const auto suits = [](int fixed, std::int64_t extent) {
    return fixed == Eigen::Dynamic || fixed == extent;
  };
  if (shape.size() > 2 || !suits(Dense::RowsAtCompileTime, sides[0]) ||
      !suits(Dense::ColsAtCompileTime, sides[1])) {
    throw input_error("to_eigen: the shape " + to_string(shape) + " does not suit the Eigen type");
  }
  Dense result;
  result.resize(sides[0], sides[1]);
  (Dense::IsRowMajor ? source : transpose(source)).to_host(std::span(result.data(), result.size()));
  return result;
}

}  // namespace claret
