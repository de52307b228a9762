#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "claret/array.hpp"
#include "claret/state_fields.hpp"

namespace claret {

struct iterate_options {
  std::int64_t max_steps = 1'000'000;

  /// Called with the number of steps done, each time that the host looks at the status.
  std::function<void(std::int64_t)> on_progress{};
};

/// The state in which a loop ended.
template <class State>
struct iterated : State {
  std::int64_t steps = 0;
  bool stopped = false;  ///< Whether `stop` held. If not, the loop ran into `max_steps`.
};

namespace detail {

using arrays = std::vector<array>;

iterated<arrays> run_loop(arrays start, const std::function<arrays(arrays)>& step,
                          const std::function<expr(arrays)>& stop, const iterate_options& options);

template <class State>
arrays take_fields(State& state) {
  std::vector<array*> fields;
  collect_fields(state, fields);
  arrays taken;
  taken.reserve(fields.size());
  for (array* field : fields) taken.push_back(std::move(*field));
  return taken;
}

template <class State>
State with_fields(State state, arrays values) {
  std::vector<array*> fields;
  collect_fields(state, fields);
  for (std::size_t index = 0; index < fields.size(); ++index)
    *fields[index] = std::move(values[index]);
  return state;
}

}  // namespace detail

/// `while (!stop(state)) state = step(state);` with the test on the device.
///
/// The state is an array, or vectors and plain structs of arrays, whose shapes and types `step`
/// must keep. `stop` returns one boolean. Both are traced, not called for each step.
template <class Start, class Step, class Stop>
auto iterate(Start start, const Step& step, const Stop& stop, const iterate_options& options = {}) {
  using State = std::conditional_t<std::derived_from<Start, expr>, array, Start>;
  State form = std::move(start);
  auto end = detail::run_loop(
      detail::take_fields(form),
      [&](detail::arrays now) {
        State next = step(detail::with_fields(form, std::move(now)));
        return detail::take_fields(next);
      },
      [&](detail::arrays now) -> expr { return stop(detail::with_fields(form, std::move(now))); },
      options);
  detail::arrays& fields = end;
  return iterated<State>{detail::with_fields(std::move(form), std::move(fields)), end.steps,
                         end.stopped};
}

}  // namespace claret
