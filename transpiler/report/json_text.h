// The pieces of JSON that pyxc writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pyxc::report {

// Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string valid_utf8(std::string_view bytes);
std::string json_string(std::string_view text);
// Arrays of items that are JSON already: on one line, or with a line for each.
std::string json_array(const std::vector<std::string>& items);
std::string json_rows(const std::vector<std::string>& items);

}  // namespace pyxc::report
