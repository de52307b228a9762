#include "array/own_kernel.hpp"

#include "array/kernels/kernel_state.hpp"
#include "array/kernels/preamble.hpp"
#include "codegen/loops.cl.hpp"
#include "runtime/device_state.hpp"

namespace claret::detail {

kernel own_kernel(const device& target, std::string_view source, std::string_view name,
                  std::initializer_list<named<dtype>> types,
                  std::initializer_list<named<std::int64_t>> numbers) {
  thread_local std::vector<digest> key;
  key.assign({digest_of(source), digest_of(name), {types.size(), numbers.size()}});
  const auto add_to_key = [](const auto& list) {
    for (const auto& [word, value] : list) {
      key.push_back({digest_of(word).low, static_cast<std::uint64_t>(value)});
    }
  };
  add_to_key(types);
  add_to_key(numbers);

  device_state& state = *target.state();
  const auto build = [&] {
    program_options options;
    for (const auto& [word, type] : types) options.types.push_back({std::string(word), type});
    for (const auto& [word, number] : numbers) {
      options.definitions.emplace_back(std::string(word), number);
    }
    const program_source whole{
        .text = preamble(source, options, state.info()).append(loops_cl).append(source),
        .options = own_build_options(state.info()),
        .with_signatures = true};
    return std::make_shared<kernel_state>(state.id(), state.programs().get(whole), name);
  };
  return {target, state.cache<lru_cache<kernel_state, 1024>>().get(digest_of(key), build)};
}

}  // namespace claret::detail
