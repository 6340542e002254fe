// Checks and decodes number tokens.
#include <algorithm>
#include <charconv>
#include <limits>

#include "syntax/grammar.h"

namespace pyxc::syntax {
namespace {

int digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : std::numeric_limits<int>::max();
}

// False if an underscore does not stand between two digits.
bool remove_underscores(std::string& text, int base) {
  for (size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '_') continue;
    if (index == 0 || digit_value(text[index - 1]) >= base || digit_value(text[index + 1]) >= base) return false;
  }
  std::erase(text, '_');
  return true;
}

bool decode_float(std::string text, FloatLiteral& literal) {
  literal.imaginary = text.ends_with('j');
  if (literal.imaginary) text.pop_back();
  if (!remove_underscores(text, 10)) return false;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, literal.value);
  if (error == std::errc::result_out_of_range) {
    const bool tiny = text.find("e-") != std::string::npos ||
                      (text.find('e') == std::string::npos && text[text.find_first_not_of('0')] == '.');
    literal.value = tiny ? 0 : std::numeric_limits<double>::infinity();
  }
  const bool whole = stop == end;
  literal.text = std::move(text);
  return whole;
}

void take_suffixes(std::string& text, IntLiteral& literal) {
  const auto take_suffix = [&text](char letter) {
    if (!text.ends_with(letter)) return false;
    text.pop_back();
    return true;
  };
  literal.is_unsigned = take_suffix('u');
  while (literal.longness < 2 && take_suffix('l')) ++literal.longness;
  if (!literal.is_unsigned) literal.is_unsigned = take_suffix('u');
}

bool decode_digits(std::string text, IntLiteral& literal) {
  if (!remove_underscores(text, literal.base) || text.empty()) return false;
  if (std::any_of(text.begin(), text.end(), [&](char c) { return digit_value(c) >= literal.base; })) return false;
  literal.digits = text.substr(std::min(text.find_first_not_of('0'), text.size() - 1));
  uint64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value, literal.base).ec == std::errc()) {
    literal.value = value;
  }
  return true;
}

int prefixed_base(std::string_view text) {
  if (text.starts_with("0x")) return 16;
  if (text.starts_with("0o")) return 8;
  return text.starts_with("0b") ? 2 : 10;
}

}  // namespace

const Expr* Parser::number() {
  const Token& token = take();
  std::string text(token.text);
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  const auto reject = [&token](std::string hint) {
    fail(token.loc, fmt::format("invalid number '{}'", token.text), std::move(hint));
  };
  const int base = prefixed_base(text);
  if (base == 10 && text.find_first_of(".ej") != std::string::npos) {
    auto* node = make<FloatLiteral>(token.loc);
    if (!decode_float(std::move(text), *node)) reject("a float looks like 1.5, 1e-3 or 1_000.0, with no suffix");
    return node;
  }
  auto* node = make<IntLiteral>(token.loc);
  node->base = base;
  take_suffixes(text, *node);
  if (!cython_ && (node->is_unsigned || node->longness > (python2() ? 1 : 0))) reject("remove the suffix");
  if (base != 10) {
    text[1] = '0';  // an underscore may follow the prefix
    if (text.size() == 2) reject("digits must follow the prefix");
  } else if (text[0] == '0' && text.find_first_not_of("0_") != std::string::npos) {
    if (!old_syntax_allowed()) reject("remove the leading zeros, or write an octal number with the prefix 0o");
    node->base = 8;
  }
  if (!decode_digits(std::move(text), *node)) {
    reject(fmt::format("it may hold digits of base {}, with single underscores between them", node->base));
  }
  return node;
}

}  // namespace pyxc::syntax
