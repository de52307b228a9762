#include "nmf/updates.hpp"

#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/matmul.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "nmf/hals.hpp"
#include "runtime/environment.hpp"

namespace claret::detail {
namespace {

expr gram(const expr& factor) { return matmul(transpose(factor), factor); }

// A divisor is zero only where a whole row or column is, and then so is the quotient's use.
expr over(const expr& dividend, const expr& divisor) {
  return where(divisor > 0, dividend / divisor, 0);
}

// Lee and Seung (2001), or HALS. `pull` is V G and `curvature` is G^T G.
expr improved(nmf_method method, const expr& f, const expr& pull, const expr& curvature) {
  const expr push = matmul(f, curvature);
  return method == nmf_method::hals ? hals_sweep(f, pull - push, curvature) : over(f, push) * pull;
}

// V over the model. The floor keeps it finite where the model has died out.
expr misfit(const nmf_side& v, const expr& f, const expr& g) {
  constexpr double floor = 0x1p-60;
  return v.values / maximum(v.model(f, g), floor);
}

// Lee and Seung (2001), for the divergence.
expr rescaled(const nmf_side& v, const expr& f, const expr& g, const expr& ratios) {
  return f * over(v.replaced_times(ratios, g), sum(g, 0));
}

}  // namespace

// Each iteration reads V twice. W H is never formed, not even for the error:
// |V - W H|^2 = |V|^2 - 2 <V^T W, H^T> + <W^T W, H H^T>.
nmf_updates frobenius_updates(const nmf_side& v, const nmf_side& v_t, nmf_method method) {
  const array squares = vdot(v.values, v.values);
  if (!environment("K_AUG").empty()) {
    const auto top = [](const expr& both) { return both(slice{0, -both.shape()[1]}); };
    const auto bottom = [](const expr& both) { return both(slice{-both.shape()[1]}); };
    const auto finish = [=](const expr& w, const expr& h_t, const expr& from_w) {
      const expr from_h = v.times_and_gram(h_t);
      const expr left_over =
          squares - 2 * vdot(top(from_w), h_t) + vdot(bottom(from_w), bottom(from_h));
      return nmf_factors{w, h_t, from_h, sqrt(over(maximum(left_over, 0), squares))};
    };
    return {[=](const array& w, const array& h_t) { return finish(w, h_t, v_t.times_and_gram(w)); },
            [=](const nmf_factors& now) {
              const expr w = improved(method, now.w, top(now.kept), bottom(now.kept));
              const expr from_w = v_t.times_and_gram(w);
              return finish(w, improved(method, now.h_t, top(from_w), bottom(from_w)), from_w);
            }};
  }
  const auto with_error = [=](const expr& w, const expr& h_t, const expr& pull,
                              const expr& w_gram) {
    const expr h_gram = gram(h_t);
    const expr left_over = squares - 2 * vdot(pull, h_t) + vdot(w_gram, h_gram);
    return nmf_factors{w, h_t, h_gram, sqrt(over(maximum(left_over, 0), squares))};
  };
  return {
      [=](const array& w, const array& h_t) { return with_error(w, h_t, v_t.times(w), gram(w)); },
      [=](const nmf_factors& now) {
        const expr w = improved(method, now.w, v.times(now.h_t), now.kept);
        const expr pull = v_t.times(w);
        const expr w_gram = gram(w);
        return with_error(w, improved(method, now.h_t, pull, w_gram), pull, w_gram);
      }};
}

nmf_updates kullback_leibler_updates(const nmf_side& v, const nmf_side& v_t) {
  const array mass = sum(v.values);
  const auto with_error = [=](const array& w, const array& h_t) {
    const array ratios = misfit(v, w, h_t);
    const expr surprise = sum(where(ratios > 0, v.values * log(ratios), 0));
    const expr divergence = surprise - mass + vdot(sum(w, 0), sum(h_t, 0));
    return nmf_factors{w, h_t, ratios, over(maximum(divergence, 0), mass)};
  };
  return {with_error, [=](const nmf_factors& now) {
            const expr w = rescaled(v, now.w, now.h_t, now.kept);
            return with_error(w, rescaled(v_t, now.h_t, w, misfit(v_t, now.h_t, w)));
          }};
}

}  // namespace claret::detail
