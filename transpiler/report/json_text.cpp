#include "report/json_text.h"

#include <fmt/core.h>

namespace pyxc::report {
namespace {

// Of the well-formed sequence that `bytes` starts with, or 0.
size_t utf8_sequence_length(std::string_view bytes) {
  const auto byte = [&](size_t at) { return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U; };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const bool is_overlong = (lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xF0 && byte(1) < 0x90);
  const bool is_no_character = (lead == 0xED && byte(1) > 0x9F) || (lead == 0xF4 && byte(1) > 0x8F);
  if (is_overlong || is_no_character) return 0;
  const size_t length = 2 + size_t{lead >= 0xE0} + size_t{lead >= 0xF0};
  for (size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xC0U) != 0x80) return 0;
  }
  return length;
}

std::string joined_items(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : separator).append(item);
  return text;
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const size_t length = utf8_sequence_length(bytes);
    text += length > 0 ? bytes.substr(0, length) : "\xEF\xBF\xBD";
    bytes.remove_prefix(length > 0 ? length : 1);
  }
  return text;
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char each : valid_utf8(text)) {
    if (each == '"' || each == '\\') {
      quoted += {'\\', each};
    } else if (each == '\n') {
      quoted += "\\n";
    } else if (static_cast<unsigned char>(each) < 0x20) {
      quoted += fmt::format("\\u{:04x}", int{each});
    } else {
      quoted += each;
    }
  }
  return quoted + '"';
}

std::string json_array(const std::vector<std::string>& items) { return "[" + joined_items(items, ", ") + "]"; }

std::string json_rows(const std::vector<std::string>& items) {
  return items.empty() ? "[]" : "[\n  " + joined_items(items, ",\n  ") + "\n]";
}

}  // namespace pyxc::report
