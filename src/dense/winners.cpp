#include "dense/winners.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/atomic_file.hpp"
#include "runtime/disk_cache.hpp"

namespace claret::detail {
namespace {

using nlohmann::json;

constexpr int format_version = 1;

struct loaded_winners {
  std::once_flag once;
  json entries;
};

std::string entry_name(dtype type, shape_class shapes) {
  return fmt::format("{} {}", name_of(type), name_of(shapes));
}

json read_entries(const device_info& device) try {
  const json document = json::parse(std::ifstream(winners_file(device)));
  const json& entries = document.at("matmul");
  return document.at("version") == format_version && entries.is_object() ? entries : json::object();
} catch (const std::exception&) {
  return json::object();
}

}  // namespace

std::filesystem::path winners_file(const device_info& device) {
  const std::filesystem::path folder = disk_cache::default_folder();
  const digest key = digest_of(fmt::format("{}\n{}\n{}\n{}", device.platform, device.name,
                                           device.driver_version, device.gpu_skeletons));
  return folder.empty() ? folder : folder / fmt::format("tuning-{:016x}.json", key.low);
}

std::optional<tiling> winner(device_state& device, dtype type, shape_class shapes) {
  auto& loaded = device.cache<loaded_winners>();
  std::call_once(loaded.once, [&] { loaded.entries = read_entries(device.info()); });
  const auto entry = loaded.entries.find(entry_name(type, shapes));
  if (entry == loaded.entries.end()) return std::nullopt;
  for (const tiling& tile : candidates(device.info(), type, shapes)) {
    if (*entry == to_string(tile)) return tile;
  }
  return std::nullopt;
}

void store_winner(const device_info& device, dtype type, shape_class shapes, const tiling& tile) {
  json entries = read_entries(device);
  entries[entry_name(type, shapes)] = to_string(tile);
  const json document{{"version", format_version},
                      {"device", device.name},
                      {"driver", device.driver_version},
                      {"matmul", entries}};
  const std::filesystem::path path = winners_file(device);
  std::error_code shows_in_the_write;
  std::filesystem::create_directories(path.parent_path(), shows_in_the_write);
  write_atomically(path, [&](std::ostream& file) {
    file << document.dump(2, ' ', false, json::error_handler_t::replace) << '\n';
  });
}

std::string to_string(const tiling& tile) {
  return fmt::format("{} {}x{}x{}, items {}x{}{}", name_of(tile.method), tile.rows, tile.columns,
                     tile.depth, tile.item_rows, tile.item_columns,
                     tile.ahead > 1 ? fmt::format(", {} ahead", tile.ahead) : "");
}

}  // namespace claret::detail
