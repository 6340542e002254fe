// Syntax trees back to source text, for annotations, signatures and messages.
#pragma once

#include <string>

#include "syntax/ast.h"

namespace pyxc::syntax {

// As Python writes an annotation under `from __future__ import annotations`.
std::string unparse(const Expr& expr);

// As it would be written in a cast.
std::string unparse(const TypeExpr& type);

// Without the parentheses, as in `a, /, int b=1, *, c: str`.
std::string unparse(const std::vector<Parameter>& parameters);

// As Python's repr() gives them.
std::string float_repr(double value);
std::string text_repr(std::string_view text);
std::string bytes_repr(std::string_view bytes);

// The value in base 10, whatever its size.
std::string decimal_digits(const IntLiteral& literal);

}  // namespace pyxc::syntax
