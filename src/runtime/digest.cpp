#include "runtime/digest.hpp"

#include <xxhash.h>

namespace claret::detail {

digest digest_of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

}  // namespace claret::detail
