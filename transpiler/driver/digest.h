// Content hashes, which name the entries of the cache.
#pragma once

#include <string>
#include <string_view>

#include "driver/text.h"

namespace pyxc::driver {

// 32 hexadecimal digits.
std::string digest(std::string_view bytes);
std::string digest_words(const Words& parts);

}  // namespace pyxc::driver
