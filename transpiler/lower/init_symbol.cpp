// Spells the initialisation function of a module, with the Punycode of RFC 3492 where the name needs it.
#include "lower/init_symbol.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

namespace pyxc::lower {
namespace {

constexpr uint32_t kBase = 36;
constexpr uint32_t kLongestThreshold = 26;

std::vector<uint32_t> code_points(const std::string& utf8) {
  std::vector<uint32_t> points;
  for (const unsigned char byte : utf8) {
    if ((byte & 0xC0U) == 0x80 && !points.empty()) {
      points.back() = points.back() << 6U | (byte & 0x3FU);
    } else {
      points.push_back(byte < 0x80 ? byte : byte & (byte < 0xE0 ? 0x1FU : byte < 0xF0 ? 0x0FU : 0x07U));
    }
  }
  return points;
}

void append_delta(std::string& text, uint32_t delta, uint32_t bias) {
  const auto append_digit = [&](uint32_t digit) {
    text += static_cast<char>(digit < 26 ? 'a' + digit : '0' + digit - 26);
  };
  for (uint32_t weight = kBase;; weight += kBase) {
    const uint32_t threshold = weight <= bias ? 1 : std::min(weight - bias, kLongestThreshold);
    if (delta < threshold) return append_digit(delta);
    append_digit(threshold + (delta - threshold) % (kBase - threshold));
    delta = (delta - threshold) / (kBase - threshold);
  }
}

uint32_t next_bias(uint32_t delta, uint32_t written, bool is_first) {
  delta /= is_first ? 700 : 2;
  delta += delta / written;
  uint32_t weight = 0;
  for (; delta > (kBase - 1) * kLongestThreshold / 2; weight += kBase) delta /= kBase - 1;
  return weight + kBase * delta / (delta + 38);
}

std::string punycode(const std::vector<uint32_t>& points) {
  std::string text;
  for (const uint32_t point : points) {
    if (point < 0x80) text += static_cast<char>(point);
  }
  const auto ascii_count = static_cast<uint32_t>(text.size());
  if (ascii_count != 0) text += '-';
  uint32_t written = ascii_count;
  uint32_t next = 0x80;
  uint32_t delta = 0;
  uint32_t bias = 72;
  for (const uint32_t inserted : std::set<uint32_t>(points.begin(), points.end())) {
    if (inserted < 0x80) continue;
    delta += (inserted - next) * (written + 1);
    for (const uint32_t point : points) {
      if (point < inserted) ++delta;
      if (point != inserted) continue;
      append_delta(text, delta, bias);
      bias = next_bias(delta, written + 1, written == ascii_count);
      delta = 0;
      ++written;
    }
    ++delta;
    next = inserted + 1;
  }
  return text;
}

}  // namespace

std::string init_symbol(const std::string& module_name) {
  const std::string name = module_name.substr(module_name.rfind('.') + 1);
  const bool is_ascii = std::all_of(name.begin(), name.end(), [](unsigned char byte) { return byte < 0x80; });
  std::string symbol = is_ascii ? "PyInit_" + name : "PyInitU_" + punycode(code_points(name));
  std::replace(symbol.begin(), symbol.end(), '-', '_');
  return symbol;
}

}  // namespace pyxc::lower
