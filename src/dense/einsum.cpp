#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <string>

#include "claret/elementwise.hpp"
#include "claret/matmul.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

constexpr std::string_view ellipsis = "...";

// The labels of the axes under an ellipsis, aligned at the end as in broadcasting.
constexpr std::string_view unnamed = "0123456789:;";
static_assert(unnamed.size() == max_rank);

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

template <class Predicate>
std::string those(std::string labels, const Predicate& holds) {
  std::erase_if(labels, std::not_fn(holds));
  return labels;
}

// An array with a label for each axis.
struct term {
  expr values;
  std::string labels;

  expr ordered(std::string_view order) const {
    dims axes;
    for (const char label : order) axes.push_back(static_cast<std::int64_t>(labels.find(label)));
    return transpose(values, axes);
  }
};

class contraction {
 public:
  contraction(std::string_view subscripts, expr a, expr b) : subscripts_(subscripts) {
    const std::string text = those(subscripts_, [](char c) { return c != ' '; });
    const std::size_t arrow = text.find("->");
    const std::string inputs = text.substr(0, arrow);
    if (std::ranges::count(inputs, ',') != 1) refuse("it must name two operands");
    const std::size_t comma = inputs.find(',');
    add_term(std::move(a), inputs.substr(0, comma));
    add_term(std::move(b), inputs.substr(comma + 1));
    output_ = arrow == std::string::npos ? implied_output() : named_output(text.substr(arrow + 2));
  }

  expr result(f16_arithmetic arithmetic) && {
    const dtype type =
        detail::common_type(std::array{terms_[0].values.node(), terms_[1].values.node()});
    for (term& each : terms_) simplify(each, type);
    term& a = terms_[0];
    term& b = terms_[1];
    sum_unshared(a, b.labels, type);
    sum_unshared(b, a.labels, type);

    const auto in = [](const std::string& labels) {
      return [&labels](char label) { return labels.contains(label); };
    };
    const std::string shared = those(a.labels, in(b.labels));
    const std::string batch = those(output_, in(shared));
    const std::string inner = those(shared, std::not_fn(in(output_)));
    const std::string rows = those(a.labels, std::not_fn(in(shared)));
    const std::string columns = those(b.labels, std::not_fn(in(shared)));
    const auto count = [&](const std::string& labels) { return shape_of(labels).product(); };
    const expr product = matmul(
        reshape(a.ordered(batch + rows + inner), {count(batch), count(rows), count(inner)}),
        reshape(b.ordered(batch + inner + columns), {count(batch), count(inner), count(columns)}),
        arithmetic);
    const std::string labels = batch + rows + columns;
    return term{reshape(product, shape_of(labels)), labels}.ordered(output_);
  }

 private:
  template <class... Arguments>
  [[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    detail::fail("einsum: in \"{}\", {}", subscripts_,
                 fmt::format(cause, std::forward<Arguments>(arguments)...));
  }

  // `text` with labels for `hidden` axes in place of its ellipsis, if it has one.
  std::string spelled_out(std::string text, std::size_t hidden) const {
    const std::size_t gap = text.find(ellipsis);
    if (gap != std::string::npos) text.erase(gap, ellipsis.size());
    if (const auto odd = std::ranges::find_if_not(text, is_letter); odd != text.end()) {
      refuse("'{}' is not a letter", *odd);
    }
    return gap == std::string::npos ? text
                                    : text.insert(gap, unnamed.substr(unnamed.size() - hidden));
  }

  void add_term(expr values, const std::string& text) {
    const dims shape = values.shape();
    const std::int64_t spare = shape.size() - std::ranges::count_if(text, is_letter);
    const std::size_t hidden = std::max<std::int64_t>(spare, 0);
    const std::string labels = spelled_out(text, hidden);
    if (std::ssize(labels) != shape.size())
      refuse("\"{}\" does not fit the shape {}", text, to_string(shape));
    hidden_ = std::max(hidden_, hidden);
    for (int axis = 0; axis < shape.size(); ++axis) {
      const char label = labels[axis];
      std::int64_t& extent = extents_.try_emplace(label, shape[axis]).first->second;
      if (extent == 1) extent = shape[axis];
      const std::int64_t first = shape[static_cast<std::int64_t>(labels.find(label))];
      if (shape[axis] != first || (shape[axis] != 1 && shape[axis] != extent)) {
        refuse("{} has the extents {} and {}",
               is_letter(label) ? std::string(1, label) : "an axis under ...",
               shape[axis] != first ? first : extent, shape[axis]);
      }
    }
    terms_.push_back({std::move(values), labels});
  }

  std::string implied_output() const {
    const std::string all = terms_[0].labels + terms_[1].labels;
    std::string single = those(
        all, [&](char label) { return is_letter(label) && std::ranges::count(all, label) == 1; });
    std::ranges::sort(single);
    return spelled_out(std::string(ellipsis) + single, hidden_);
  }

  std::string named_output(const std::string& text) const {
    if (hidden_ > 0 && !text.contains(ellipsis)) refuse("the result needs a ... too");
    std::string labels = spelled_out(text, hidden_);
    for (const char label : labels) {
      if (!extents_.contains(label)) refuse("no operand has the result's {}", label);
      if (std::ranges::count(labels, label) > 1) refuse("the result has {} twice", label);
    }
    return labels;
  }

  dims shape_of(std::string_view labels) const {
    dims shape;
    for (const char label : labels) shape.push_back(extents_.at(label));
    return shape;
  }

  // Takes the diagonals of repeated labels, and drops the axes that broadcast.
  void simplify(term& each, dtype type) const {
    each.values = astype(std::move(each.values), type);
    for (int axis = 0; axis < std::ssize(each.labels);) {
      const char label = each.labels[axis];
      if (const std::size_t twin = each.labels.find(label, axis + 1); twin != std::string::npos) {
        each.values = diagonal(std::move(each.values), 0, axis, static_cast<std::int64_t>(twin));
        each.labels.erase(twin, 1).erase(axis, 1).push_back(label);
      } else if (each.values.shape()[axis] != extents_.at(label)) {
        each.values = squeeze(std::move(each.values), {axis});
        each.labels.erase(axis, 1);
      } else {
        ++axis;
      }
    }
  }

  void sum_unshared(term& each, const std::string& other, dtype type) const {
    const auto is_needed = [&](char label) {
      return other.contains(label) || output_.contains(label);
    };
    dims axes;
    for (int axis = 0; axis < std::ssize(each.labels); ++axis) {
      if (!is_needed(each.labels[axis])) axes.push_back(axis);
    }
    if (axes.empty()) return;
    each = {astype(sum(std::move(each.values), axes), type), those(each.labels, is_needed)};
  }

  std::string subscripts_;
  std::vector<term> terms_;
  std::map<char, std::int64_t> extents_;
  std::size_t hidden_ = 0;  // The most axes under an ellipsis.
  std::string output_;
};

}  // namespace

expr einsum(std::string_view subscripts, expr a, expr b, f16_arithmetic arithmetic) {
  return contraction(subscripts, std::move(a), std::move(b)).result(arithmetic);
}

}  // namespace claret
