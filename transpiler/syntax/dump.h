// Syntax trees as S-expressions, one statement a line, for tests and debugging.
#pragma once

#include <string>

#include "syntax/ast.h"

namespace pyxc::syntax {

std::string dump(const Module& module);
std::string dump(const Expr& expr);
std::string dump(const TypeExpr& type);

}  // namespace pyxc::syntax
