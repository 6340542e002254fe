// Encodes constants. Each is a tag, a count, and then either that many bytes or the indices of that many earlier
// constants. Counts and indices have seven bits in a byte, low bits first, and the top bit set in all but the last.
#include "lower/constants.h"

#include <algorithm>
#include <bit>

namespace pyxc::lower {
namespace {

void append_number(std::string& encoded, size_t number) {
  for (; number >= 0x80; number >>= 7U) encoded += static_cast<char>(number | 0x80U);
  encoded += static_cast<char>(number);
}

std::string tagged(char tag, const std::string& bytes = {}) {
  std::string encoded(1, tag);
  append_number(encoded, bytes.size());
  return encoded + bytes;
}

std::string little_endian(double value) {
  std::string bytes;
  for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(std::bit_cast<uint64_t>(value) >> shift);
  return bytes;
}

bool looks_like_name(const std::string& text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char byte) {
    return byte == '_' || byte >= 0x80 || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
  });
}

std::string encode_container(char tag, const checked::Constant& constant, ConstantTable& table) {
  std::string encoded(1, tag);
  append_number(encoded, constant.items.size());
  for (const checked::Constant& item : constant.items) append_number(encoded, table.add(item));
  return encoded;
}

std::string encode(const checked::Constant& constant, ConstantTable& table) {
  using Kind = checked::Constant::Kind;
  switch (constant.kind) {
    case Kind::None: return tagged('N');
    case Kind::True: return tagged('T');
    case Kind::False: return tagged('F');
    case Kind::Ellipsis: return tagged('.');
    case Kind::Int: return tagged(constant.text.find('x') == std::string::npos ? 'd' : 'x', constant.text + '\0');
    case Kind::Float: return tagged('f', little_endian(constant.real));
    case Kind::Complex: return tagged('j', little_endian(constant.real) + little_endian(constant.imaginary));
    case Kind::Str: return tagged(looks_like_name(constant.text) ? 'n' : 's', constant.text);
    case Kind::Bytes: return tagged('b', constant.text);
    case Kind::Tuple: return encode_container('(', constant, table);
    case Kind::Slice: return encode_container(':', constant, table);
    case Kind::FrozenSet: return encode_container('{', constant, table);
  }
  return {};
}

}  // namespace

size_t ConstantTable::add(const checked::Constant& constant) {
  std::string encoding = encode(constant, *this);
  const auto [entry, is_new] = indices_.try_emplace(std::move(encoding), indices_.size());
  if (is_new) encoded_ += entry->first;
  return entry->second;
}

checked::Constant string_constant(std::string text) {
  return {.kind = checked::Constant::Kind::Str, .text = std::move(text)};
}

checked::Constant tuple_constant(std::vector<checked::Constant> items) {
  return {.kind = checked::Constant::Kind::Tuple, .items = std::move(items)};
}

}  // namespace pyxc::lower
