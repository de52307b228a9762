#include "claret/array.hpp"

#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "graph/elementwise.hpp"
#include "plan/evaluate.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::node_ptr;

std::vector<node_ptr> nodes_of(std::vector<expr> values) {
  std::vector<node_ptr> nodes;
  nodes.reserve(values.size());
  for (expr& value : values) nodes.push_back(std::move(value).node());
  return nodes;
}

// As NumPy's in-place operators, which may narrow a result but never change its kind or shape.
array& update(array& target, std::string_view name, expr (*operation)(expr, expr), expr& other) {
  expr result = operation(target, std::move(other));
  if (result.shape() != target.shape()) {
    fail("{}: a result of shape {} does not fit an array of shape {}", name,
         to_string(result.shape()), to_string(target.shape()));
  }
  if (kind_of(result.dtype()) > kind_of(target.dtype())) {
    fail("{}: a result of {} does not fit an array of {}", name, name_of(result.dtype()),
         name_of(target.dtype()));
  }
  result = astype(std::move(result), target.dtype());
  return target = std::move(result);
}

}  // namespace

expr::expr(const scalar& number) : node_(detail::make_scalar(number)) {}

const node_ptr& expr::node() const& {
  if (!node_) fail("the array holds nothing: it was never assigned, or has been moved from");
  return node_;
}

node_ptr expr::node() && {
  std::as_const(*this).node();
  return std::move(node_);
}

const dims& expr::shape() const { return node()->shape; }
dtype expr::dtype() const { return node()->type; }
device expr::device() const {
  return node()->device ? claret::device(node_->device) : default_device();
}

array::array(expr value) : expr(std::move(value)) {
  if (!node()->traced) node_ = detail::evaluate(std::move(node_));
}

array& array::operator=(expr value) {
  node_ptr wanted = std::move(value).node();
  node_ = wanted->traced ? std::move(wanted) : detail::evaluate(std::move(wanted), node_);
  return *this;
}

array& array::operator+=(expr other) { return update(*this, "+=", add, other); }
array& array::operator-=(expr other) { return update(*this, "-=", subtract, other); }
array& array::operator*=(expr other) { return update(*this, "*=", multiply, other); }
array& array::operator/=(expr other) { return update(*this, "/=", divide, other); }
array& array::operator%=(expr other) { return update(*this, "%=", remainder, other); }
array& array::operator&=(expr other) { return update(*this, "&=", bitwise_and, other); }
array& array::operator|=(expr other) { return update(*this, "|=", bitwise_or, other); }
array& array::operator^=(expr other) { return update(*this, "^=", bitwise_xor, other); }
array& array::operator<<=(expr other) { return update(*this, "<<=", left_shift, other); }
array& array::operator>>=(expr other) { return update(*this, ">>=", right_shift, other); }

std::vector<array> eval(std::vector<expr> values) {
  std::vector<node_ptr> nodes = nodes_of(std::move(values));
  const bool traced =
      std::ranges::any_of(nodes, [](const node_ptr& value) { return value->traced; });
  if (!traced && !nodes.empty()) nodes = detail::evaluate(std::move(nodes));
  std::vector<array> results;
  results.reserve(nodes.size());
  for (node_ptr& value : nodes) results.emplace_back(expr(std::move(value)));
  return results;
}

std::string explain(std::vector<expr> values) {
  return detail::explain(nodes_of(std::move(values)));
}

}  // namespace claret
