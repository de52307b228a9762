#include "claret/program.hpp"

#include "array/kernels/kernel_state.hpp"
#include "array/kernels/preamble.hpp"
#include "runtime/device_state.hpp"

namespace claret {

program program::from_source(std::string_view text, const program_options& options,
                             const claret::device& target) {
  return {target, target.state()->programs().get(
                      {.text = detail::preamble(text, options, target.info()).append(text),
                       .options = options.flags,
                       .with_signatures = true})};
}

const std::vector<kernel_signature>& program::signatures() const { return built_->signatures; }

kernel program::kernel(std::string_view name) const {
  return {device_, std::make_shared<detail::kernel_state>(device_.state()->id(), built_, name)};
}

}  // namespace claret
