#include <cstdlib>
#include <string>

#include "mpi/channel.hpp"

namespace claret::mpi {

communicator::communicator(MPI_Comm ranks) : channel_(std::make_shared<detail::channel>(ranks)) {}

int communicator::rank() const { return channel_->rank(); }
int communicator::size() const { return channel_->size(); }
void communicator::together(const std::function<void()>& work) const { channel_->together(work); }

traffic communicator::traffic() const {
  mpi::traffic all = channel_->own_traffic();
  all.messages = channel_->total(all.messages);
  all.bytes = channel_->total(all.bytes);
  return all;
}

device open_device(const communicator& ranks, std::string_view selector,
                   const device_options& options) {
  const char* const preset = std::getenv("CLARET_DEVICE");
  if (selector.empty() && preset != nullptr) selector = preset;
  return detail::made_together(ranks, [&] {
    device best = claret::open_device(selector, options);
    const device_info& model = best.info();
    if (selector == std::to_string(model.index)) return best;
    std::vector<device_info> alike = devices();
    std::erase_if(alike, [&](const device_info& other) {
      return other.name != model.name || other.platform != model.platform;
    });
    const int own = alike[ranks.channel()->rank_on_machine() % alike.size()].index;
    return own == model.index ? best : claret::open_device(std::to_string(own), options);
  });
}

}  // namespace claret::mpi
