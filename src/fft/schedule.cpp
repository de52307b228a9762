#include "fft/schedule.hpp"

namespace claret::detail::fourier {
namespace {

using enum phase::kind;

// Appends all the stages, inwards from the natural order or outwards from the reversed one.
void add_stages(std::vector<phase>& phases, const recipe& plan, bool inwards) {
  const std::size_t count = plan.stages.size();
  for (std::size_t step = 0; step < count; ++step) {
    const std::size_t stage = inwards ? step : count - 1 - step;
    const bool twiddles = plan.stages[stage].span > 1;
    phases.push_back({.does = butterflies,
                      .stage = stage,
                      .twiddles_before = twiddles && !inwards,
                      .twiddles_after = twiddles && inwards});
  }
}

std::vector<phase> separate_phases(const recipe& plan, const std::vector<port>& ports) {
  order now = plan.uses_rader() ? order::rader : order::natural;
  std::vector<phase> phases{{sweep, now, 0}};
  for (std::size_t link = 0; link + 1 < ports.size(); ++link) {
    const bool inverse = ports[link].before_inverse;
    if (plan.line.real && inverse) phases.push_back({.does = fold, .order = now, .inverse = true});
    add_stages(phases, plan, now != order::reversed);
    if (plan.uses_rader()) {
      phases.back().correlates = true;
      const std::ptrdiff_t innermost = std::ssize(phases);
      add_stages(phases, plan, false);
      phases.erase(phases.begin() + innermost);
    } else {
      now = now == order::natural ? order::reversed : order::natural;
    }
    if (plan.line.real && !inverse) phases.push_back({fold, now});
    phases.push_back({sweep, now, link + 1});
  }
  return phases;
}

}  // namespace

std::vector<phase> schedule(const recipe& plan, const std::vector<port>& ports) {
  std::vector<phase> separate = separate_phases(plan, ports);
  std::vector<phase> merged;
  for (std::size_t k = 0; k < separate.size(); ++k) {
    const phase& next = separate[k];
    const bool is_last = k + 1 == separate.size();
    // A lone stage can turn only once.
    if (next.does != sweep || !ports[next.port].is_direct ||
        (k > 0 && !is_last && merged.back().turns)) {
      merged.push_back(next);
    } else if (k == 0) {
      separate[1].loads = true;
    } else if (is_last) {
      merged.back().stores = true;
    } else {
      merged.back().turns = true;
      merged.back().port = next.port;
      merged.back().twiddles_after = separate[++k].twiddles_after;
    }
  }
  return merged;
}

}  // namespace claret::detail::fourier
