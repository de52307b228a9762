#include "nmf/updates.hpp"

#include "claret/elementwise.hpp"
#include "claret/matmul.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "nmf/hals.hpp"

namespace claret::detail {
namespace {

// A divisor is zero only where a whole row or column is, and then the quotient does not matter.
expr over(const expr& dividend, const expr& divisor) {
  return where(divisor > 0, dividend / divisor, 0);
}

// The gradient of the Frobenius loss in F is `push - pull`.
struct gradient {
  expr pull;  // V G
  expr gram;  // G^T G
  expr push;  // F G^T G
};

gradient gradient_at(const nmf_side& v, const expr& f, const expr& g) {
  const auto with_push = [&](const expr& pull, const expr& gram) {
    return gradient{pull, gram, matmul(f, gram)};
  };
  if (!v.times_and_gram) return with_push(v.times(v.values, g), matmul(transpose(g), g));
  const expr both = v.times_and_gram(g);
  return with_push(both(slice{0, f.shape()[0]}), both(slice{f.shape()[0]}));
}

// Lee and Seung (2001), or HALS.
expr improved(nmf_method method, const expr& f, const gradient& slope) {
  if (method == nmf_method::hals) return hals_sweep(f, slope.pull - slope.push, slope.gram);
  return over(f, slope.push) * slope.pull;
}

// V over the model. The floor keeps it finite where the model has died out.
expr misfit(const nmf_side& v, const expr& f, const expr& g) {
  constexpr double floor = 0x1p-60;
  return v.values / maximum(v.model(f, g), floor);
}

// Lee and Seung (2001), for the divergence.
expr rescaled(const nmf_side& v, const expr& f, const expr& g, const expr& ratios) {
  return f * over(v.times(ratios, g), sum(g, 0));
}

}  // namespace

// Each iteration reads V twice. W H is never formed, not even for the error:
// |V - W H|^2 = |V|^2 + <W, W H H^T - 2 V H^T>.
nmf_step frobenius_step(const nmf_side& v, const nmf_side& v_t, nmf_method method) {
  const array squares = vdot(v.values, v.values);
  return [=](const expr& w, const expr& h_t) {
    const gradient in_w = gradient_at(v, w, h_t);
    const expr left_over = squares + vdot(w, in_w.push - 2 * in_w.pull);
    const expr next_w = improved(method, w, in_w);
    return nmf_iteration{next_w, improved(method, h_t, gradient_at(v_t, h_t, next_w)),
                         sqrt(over(maximum(left_over, 0), squares))};
  };
}

nmf_step kullback_leibler_step(const nmf_side& v, const nmf_side& v_t) {
  const array mass = sum(v.values);
  return [=](const expr& w, const expr& h_t) {
    const expr ratios = misfit(v, w, h_t);
    const expr surprise = sum(where(ratios > 0, v.values * log(ratios), 0));
    const expr divergence = surprise - mass + vdot(sum(w, 0), sum(h_t, 0));
    const expr next_w = rescaled(v, w, h_t, ratios);
    return nmf_iteration{next_w, rescaled(v_t, h_t, next_w, misfit(v_t, h_t, next_w)),
                         over(maximum(divergence, 0), mass)};
  };
}

}  // namespace claret::detail
