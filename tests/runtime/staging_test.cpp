#include "runtime/staging.hpp"

#include <random>

#include "runtime/device_state.hpp"
#include "support/support.hpp"

namespace {

using namespace cr::detail;

// Large transfers skip the staging area on a CPU, so the test uses it directly.
TEST(Staging, ThreadsMoveEveryByteToItsPlace) {
  device_state& device = *cr::default_device().state();
  staging_area staging(device.context(), device.queue());
  constexpr std::size_t chunk = staging_ring::chunk_bytes;
  constexpr std::size_t offset = 12;
  std::mt19937 random(1);
  for (const std::size_t bytes :
       {std::size_t{1}, 8 * chunk - 1, 8 * chunk, 13 * chunk + 5, 23 * chunk + 4099}) {
    std::vector<std::byte> sent(bytes);
    std::ranges::generate(sent, [&] { return static_cast<std::byte>(random()); });
    const buffer_ptr memory = device.allocate(static_cast<std::int64_t>(offset + bytes));
    staging.upload(memory->handle(), offset, sent);

    std::vector<std::byte> received(bytes);
    device.wait(device.download_later(*memory, offset, received));
    EXPECT_TRUE(received == sent) << "upload of " << bytes;

    std::ranges::fill(received, std::byte{0});
    staging.download(memory->handle(), offset, received);
    EXPECT_TRUE(received == sent) << "download of " << bytes;
  }
}

}  // namespace
