// What is known of a C number before it is computed.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

__extension__ using Wide = __int128;

// The value of an integer literal, read as its type.
std::optional<Wide> literal_value(const Expr* expr);
// The literal for a Python int: a C integer where it fits one, else a constant.
Expr* wide_literal(Context& cx, Wide value, Loc loc);
std::string decimal(Wide value);
// Whether `value` is an integer literal that keeps its value in `type`, whatever a header makes of that type.
bool is_literal_of(const Expr* value, TypeRef type);
bool non_negative(const Expr* integer);
// Whether this is a C value that stands for a str of one character, as `text[i]` does.
bool stands_for_character(const Expr* expr);
// The code of the only character of a str or bytes constant.
std::optional<uint32_t> only_character(const Expr* expr);
std::vector<uint32_t> code_points(std::string_view utf8);

// The value of an expression of literals and enumerators.
std::optional<int64_t> constant_integer(Context& cx, const Expr* expr);
void record_enumerator(Context& cx, const std::string& cname, int64_t value);
// The expression as C, if it is a constant there; for array sizes, enumerators and error values.
std::optional<std::string> constant_text(const Expr* expr);

}  // namespace pyxc::sema
