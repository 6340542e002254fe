#include "driver/digest.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace pyxc::driver {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_words(const Words& parts) {
  std::string framed;
  for (const std::string& part : parts) framed += std::to_string(part.size()) + ":" + part;
  return digest(framed);
}

}  // namespace pyxc::driver
