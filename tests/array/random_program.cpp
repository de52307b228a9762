#include "array/random_program.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace {

using cr::dims;
using support::doubles;

constexpr double modulus = 61;
constexpr double largest_operand = 200;  // With `largest_size`, this keeps sums exact in f32.
constexpr std::int64_t largest_size = 80000;

void for_each_index(const dims& shape, const std::function<void(dims)>& visit) {
  dims index = shape;
  for (std::int64_t flat = 0; flat < shape.product(); ++flat) {
    for (std::int64_t axis = shape.size() - 1, rest = flat; axis >= 0; rest /= shape[axis--])
      index[axis] = rest % shape[axis];
    visit(index);
  }
}

host_array generate(const dims& shape, const std::function<double(dims)>& element) {
  host_array made{shape, {}};
  for_each_index(shape, [&](const dims& index) { made.elements.push_back(element(index)); });
  return made;
}

// The place of `index` in an array that is broadcast.
std::int64_t place(const dims& shape, const dims& index) {
  std::int64_t flat = 0;
  for (int axis = 0; axis < shape.size(); ++axis) {
    flat = (flat * shape[axis]) + (index[index.size() - shape.size() + axis] % shape[axis]);
  }
  return flat;
}

dims with(dims all, int axis, std::int64_t entry) {
  all[axis] = entry;
  return all;
}

struct variable {
  cr::expr device;
  host_array host;
  double bound = modulus;  // Of the magnitudes, for any inputs.

  double operator[](const dims& index) const { return host.elements[place(host.shape, index)]; }
  const dims& shape() const { return host.shape; }
};

variable wrapped(variable a, double limit = largest_operand) {
  if (a.bound <= limit) return a;
  for (double& element : a.host.elements) element -= modulus * std::floor(element / modulus);
  return {std::move(a.device) % static_cast<int>(modulus), std::move(a.host)};
}

// The row-major elements, repeated or cut off to fill `shape`.
variable resized(const variable& a, const dims& shape) {
  const std::int64_t size = shape.product();
  const cr::expr flat = cr::tile(cr::ravel(a.device), (size - 1) / a.device.size() + 1);
  return {
      cr::reshape(a.device.size() == size ? a.device : flat(cr::slice{0, size}), shape),
      generate(shape,
               [&](const dims& at) { return a.host.elements[place(shape, at) % a.device.size()]; }),
      a.bound};
}

class program {
 public:
  program(unsigned seed, program_state inputs)
      : generator_(seed), type_(inputs.on_device[0].dtype()) {
    for (std::size_t k = 0; k < inputs.on_host.size(); ++k) {
      shapes_.push_back(inputs.on_host[k].shape);
      pool_.push_back({std::move(inputs.on_device[k]), std::move(inputs.on_host[k])});
    }
  }

  void step() {
    constexpr std::array expressions{&program::combine, &program::combine,   &program::combine,
                                     &program::combine, &program::reduce,    &program::reduce,
                                     &program::reduce,  &program::transpose, &program::slice,
                                     &program::reshape, &program::join,      &program::take};
    const std::size_t chosen = below(2) == 0 ? pool_.size() - 1 : below(pool_.size());
    if (below(4) == 0) return update(pool_[chosen]);
    variable made = wrapped((this->*expressions[below(expressions.size())])(pool_[chosen]));
    if (made.device.size() > largest_size) return;
    if (below(3) == 0) pool_.erase(pool_.begin() + chosen);
    pool_.push_back(std::move(made));
  }

  program_state finish() && {
    std::vector<cr::expr> results;
    program_state end;
    for (std::size_t k = 0; k < shapes_.size(); ++k) {
      variable result = wrapped(resized(pool_[pool_.size() - 1 - k], shapes_[k]), modulus);
      results.push_back(std::move(result.device));
      end.on_host.push_back(std::move(result.host));
    }
    pool_.clear();
    end.on_device = cr::eval(std::move(results));
    return end;
  }

 private:
  std::int64_t below(std::size_t limit) { return static_cast<std::int64_t>(generator_() % limit); }
  int axis_of(const variable& a) { return static_cast<int>(below(a.shape().size())); }

  // Some variable, in a shape that broadcasts to this one.
  variable partner(dims shape) {
    const auto suits = [&](const variable& b) {
      return b.shape().size() <= shape.size() &&
             std::equal(
                 b.shape().begin(), b.shape().end(), shape.end() - b.shape().size(),
                 [](std::int64_t own, std::int64_t wanted) { return own == 1 || own == wanted; });
    };
    for (int attempt = 0; attempt < 3; ++attempt) {
      if (const variable& b = pool_[below(pool_.size())]; suits(b)) return b;
    }
    for (std::int64_t& extent : shape) extent = below(4) == 0 ? 1 : extent;
    return resized(pool_[below(pool_.size())], shape);
  }

  variable combine(const variable& first) {
    const variable b = partner(first.shape());
    const auto each = [&](double (*op)(double, double)) {
      return generate(first.shape(), [&](const dims& at) { return op(first[at], b[at]); });
    };
    const cr::expr& x = first.device;
    const double sum = first.bound + b.bound;
    switch (below(4)) {
      case 0:
        return {x * b.device, each([](double p, double q) { return p * q; }),
                first.bound * b.bound};
      case 1:
        return {cr::where(x > b.device, x - 3, b.device),
                each([](double p, double q) { return p > q ? p - 3 : q; }), sum};
      case 2: return {b.device - x, each([](double p, double q) { return q - p; }), sum};
      default: return {x + b.device, each([](double p, double q) { return p + q; }), sum};
    }
  }

  variable reduce(const variable& a) {
    const int axis = axis_of(a);
    const std::int64_t kind = below(6);
    if (kind == 0) {
      host_array running = a.host;
      const std::int64_t stride = a.shape().product(axis + 1);
      for (std::int64_t k = 0; k < a.device.size(); ++k) {
        if (k / stride % a.shape()[axis] > 0) running.elements[k] += running.elements[k - stride];
      }
      return {cr::astype(cr::cumsum(a.device, axis), type_), running, INFINITY};
    }
    const bool sums = below(2) == 0;
    dims axes;
    dims shape = a.shape();
    for (int other = 0; other < shape.size(); ++other) {
      if (other != axis && kind > 1 && (kind > 2 || below(2) == 0)) continue;
      axes.push_back(other);
      shape[other] = 1;
    }
    host_array totals{shape, doubles(shape.product(), sums ? 0 : -INFINITY)};
    for_each_index(a.shape(), [&](const dims& at) {
      double& total = totals.elements[place(shape, at)];
      total = sums ? total + a[at] : std::max(total, a[at]);
    });
    if (!sums) return {cr::max(a.device, axes, true), totals, a.bound};
    return {cr::astype(cr::sum(a.device, axes, true), type_), totals,
            a.bound * static_cast<double>(a.device.size()) / static_cast<double>(shape.product())};
  }

  variable transpose(const variable& a) {
    const int p = axis_of(a);
    const int q = (p + 1) % a.shape().size();
    const auto swapped = [&](const dims& all) { return with(with(all, p, all[q]), q, all[p]); };
    return {cr::swapaxes(a.device, p, q),
            generate(swapped(a.shape()), [&](const dims& at) { return a[swapped(at)]; }), a.bound};
  }

  struct picking {
    int axis;
    std::vector<int> places;
    std::vector<cr::subscript> subscripts;

    dims shape(const variable& a) const { return with(a.shape(), axis, std::ssize(places)); }
    dims source(const dims& at) const { return with(at, axis, places[at[axis]]); }
  };

  picking pick_slice(const variable& a) {
    picking made{axis_of(a), {}, {}};
    const std::int64_t extent = a.shape()[made.axis];
    const std::int64_t step = std::array{1, 1, 1, 2, -1, -3}[below(6)];
    const std::int64_t margin = below(std::min<std::int64_t>(extent, 5));
    const std::int64_t start = step > 0 ? margin : extent - 1 - margin;
    for (std::int64_t at = start; at >= 0 && at < extent; at += step)
      made.places.push_back(static_cast<int>(at));
    made.subscripts.assign(made.axis, cr::slice{});
    made.subscripts.emplace_back(cr::slice{start, {}, step});
    return made;
  }

  picking pick_indices(const variable& a) {
    picking made{axis_of(a), {}, {}};
    made.places.resize(std::array{1, 4, 7}[below(3)]);
    for (int& index : made.places) index = static_cast<int>(below(a.shape()[made.axis]));
    made.subscripts.assign(made.axis, cr::slice{});
    made.subscripts.emplace_back(cr::from_host(made.places, a.device.device()));
    return made;
  }

  static variable picked(const variable& a, const picking& part) {
    return {a.device.at(part.subscripts),
            generate(part.shape(a), [&](const dims& at) { return a[part.source(at)]; }), a.bound};
  }
  variable slice(const variable& a) { return picked(a, pick_slice(a)); }
  variable take(const variable& a) { return picked(a, pick_indices(a)); }

  variable reshape(const variable& a) {
    const std::int64_t factor = std::gcd(a.device.size(), std::array{2, 3, 8, 35, 64}[below(5)]);
    const std::int64_t rest = a.device.size() / factor;
    return resized(a, below(2) == 0 ? dims(factor, rest) : dims(rest, factor));
  }

  variable join(const variable& a) {
    const int axis = axis_of(a);
    const std::int64_t extent = a.shape()[axis];
    const dims added = with(a.shape(), axis, below(2) == 0 ? extent : 1);
    const variable b = partner(added);
    return {cr::concatenate({a.device, cr::broadcast_to(b.device, added)}, axis),
            generate(with(added, axis, extent + added[axis]),
                     [&](const dims& at) {
                       return at[axis] < extent ? a[at] : b[with(at, axis, at[axis] - extent)];
                     }),
            std::max(a.bound, b.bound)};
  }

  // Operands are moved, so that nothing but the statement holds the array if the pool does not.
  void update(variable& a) {
    a.device = cr::array(std::move(a.device));
    const std::int64_t kind = below(4);
    if (kind == 0) {
      variable next = wrapped(combine(a));
      cr::array target = std::move(a.device);
      target = std::move(next.device);
      a = {std::move(target), std::move(next.host), next.bound};
      return;
    }
    const picking part = below(2) == 0 ? pick_slice(a) : pick_indices(a);
    variable b = partner(part.shape(a));
    const bool adds = kind == 1;
    for_each_index(part.shape(a), [&](const dims& at) {
      double& element = a.host.elements[place(a.shape(), part.source(at))];
      element = b[at] + (adds ? element : 0);
    });
    cr::array target = std::move(a.device);
    (target.*(adds ? &cr::array::add_at : &cr::array::set))(part.subscripts, std::move(b.device));
    a = wrapped({std::move(target), std::move(a.host),
                 adds ? a.bound + (7 * b.bound) : std::max(a.bound, b.bound)});
  }

  std::mt19937 generator_;
  cr::dtype type_;
  std::vector<dims> shapes_;
  std::vector<variable> pool_;
};

}  // namespace

program_state random_inputs(unsigned seed, const cr::device& device) {
  std::mt19937 generator(seed);
  const cr::dtype type =
      std::array{cr::dtype::f32, cr::dtype::i32, cr::dtype::i64}[generator() % 3];
  const std::array<dims, 10> shapes{{{37},
                                     {5, 7},
                                     {8, 8},
                                     {33, 33},
                                     {16, 64},
                                     {3, 4, 5},
                                     {2, 17, 32},
                                     {67, 131},
                                     {4, 5000},
                                     {9001, 4}}};
  const dims shape = shapes[generator() % shapes.size()];
  program_state inputs;
  for (const dims& own :
       {shape, shape, with(shape, static_cast<int>(generator() % shape.size()), 1)}) {
    inputs.on_host.push_back(
        generate(own, [&](const dims&) { return static_cast<double>(generator() % 41) - 20; }));
    const doubles& elements = inputs.on_host.back().elements;
    const auto uploaded = [&]<class T>(T) {
      return cr::from_host(std::vector<T>(elements.begin(), elements.end()), own, device);
    };
    inputs.on_device.push_back(
        type == cr::dtype::f32
            ? uploaded(0.0F)
            : (type == cr::dtype::i32 ? uploaded(0) : uploaded(std::int64_t{0})));
  }
  return inputs;
}

program_state run_random_program(unsigned seed, int steps, program_state inputs) {
  program statements(seed, std::move(inputs));
  for (int step = 0; step < steps; ++step) statements.step();
  return std::move(statements).finish();
}
