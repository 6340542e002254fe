#include "sema/kernels/source_marks.h"

#include <algorithm>
#include <string>
#include <vector>

namespace pyxc::sema::kernels {
namespace {

uint32_t crc32_of(std::string_view bytes) {
  constexpr uint32_t kPolynomial = 0xEDB88320U;
  uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? kPolynomial : 0U);
  }
  return ~crc;
}

}  // namespace

uint32_t source_mark(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\f";
  std::string code;
  std::vector<size_t> indents;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const size_t first = line.find_first_not_of(kBlanks);
    if (first == std::string_view::npos || line[first] == '#') continue;
    const size_t indent = first - static_cast<size_t>(std::ranges::count(line.substr(0, first), '\f'));
    while (!indents.empty() && indents.back() >= indent) indents.pop_back();
    code.append(indents.size(), ' ').append(line.substr(first, line.find_last_not_of(kBlanks) + 1 - first)) += '\n';
    indents.push_back(indent);
  }
  return crc32_of(code);
}

}  // namespace pyxc::sema::kernels
