#pragma once

#include <filesystem>
#include <optional>

#include "dense/tiling.hpp"

// What `tune` has found. Like the kernel cache beside it, the file only makes things faster: one
// that cannot be read, or an entry that is not among today's candidates, is ignored.
namespace claret::detail {

/// One for each device and driver. Empty if there is no cache folder.
std::filesystem::path winners_file(const device_info& device);

std::optional<tiling> winner(device_state& device, dtype type, shape_class shapes);

/// Changes one entry of the file. Devices that are opened from then on use it.
void store_winner(const device_info& device, dtype type, shape_class shapes, const tiling& tile);

/// Such as "tiles 128x128x16, items 8x8".
std::string to_string(const tiling& tile);

}  // namespace claret::detail
