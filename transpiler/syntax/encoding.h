// Character encodings: UTF-8 by hand, and all others through iconv.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pyxc::syntax {

// Surrogates are encoded like any other code point.
void append_utf8(std::string& text, char32_t code_point);

// Reads one code point of well-formed text, surrogates allowed, and moves `offset` past it.
char32_t next_code_point(std::string_view text, size_t& offset);

bool is_ascii(std::string_view text);

// What a coding comment on one of the first two lines names, in lower case; empty if there is none.
std::string declared_encoding(std::string_view source);

// UTF-8 text in the encoding that Python calls `encoding`; absent if it cannot be expressed.
std::optional<std::string> encode_text(std::string_view text, const std::string& encoding);

}  // namespace pyxc::syntax
