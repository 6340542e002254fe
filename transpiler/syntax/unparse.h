// Syntax trees back to source text, for annotations, signatures and messages.
#pragma once

#include <string>

#include "syntax/ast.h"

namespace pyxc::syntax {

// As Python's `ast.unparse` gives it.
std::string unparse(const Expr& expr);

// As it would be written in a cast.
std::string unparse(const TypeExpr& type);

// The value in base 10, whatever its size.
std::string decimal_digits(const IntLiteral& literal);

}  // namespace pyxc::syntax
