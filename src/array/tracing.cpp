#include "array/tracing.hpp"

#include "runtime/fail.hpp"

namespace claret::detail {

node_ptr make_placeholder(const node& example, int parameter) {
  auto made = std::make_shared<node>(example);
  made->traced = true;
  made->parameter = parameter;
  // No memory, but an identity: views of one argument are known to share a buffer.
  if (made->storage) made->storage = std::make_shared<buffer>(nullptr, 0, nullptr);
  return made;
}

node_ptr& trace_scope::last_host_step() {
  thread_local node_ptr token;
  return token;
}

std::vector<parameter_use> parameter_uses(std::span<const node* const> inputs,
                                          std::span<const node_ptr> placeholders) {
  std::vector<parameter_use> uses;
  for (int index = 0; index < std::ssize(inputs); ++index) {
    const node& input = *inputs[index];
    if (!input.traced) continue;
    if (input.parameter >= std::ssize(placeholders) ||
        placeholders[input.parameter]->storage != input.storage) {
      fail("an array from inside compile or iterate was kept and used after that call");
    }
    uses.push_back({index, input.parameter});
  }
  return uses;
}

}  // namespace claret::detail
