#include "claret/npy.hpp"

#include "fuzz_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return fuzz_reader(bytes, size, [&](const std::filesystem::path& path) {
    const claret::array values = claret::read_npy(path);
    if (values.size() * claret::itemsize(values.dtype()) > size) std::abort();
  });
}
