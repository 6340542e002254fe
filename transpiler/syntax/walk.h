// Visits the direct children of a node, in source order, skipping those that are absent.
#pragma once

#include <functional>

#include "syntax/ast.h"

namespace pyxc::syntax {

using ExprVisitor = std::function<void(const Expr&)>;
using StmtVisitor = std::function<void(const Stmt&)>;

// Includes a lambda's defaults and body, all parts of a comprehension, and the value reading of a `sizeof` operand.
// Expressions inside a TypeExpr are left out, but for the extents in a cast to a view.
void for_each_child(const Expr& expr, const ExprVisitor& on_expr);

// Includes targets, decorators, defaults, annotations, the expressions and capture names of patterns, and the bodies
// of functions and classes.
void for_each_child(const Stmt& stmt, const ExprVisitor& on_expr, const StmtVisitor& on_stmt);

// At any depth: `on_value` gets the expressions that a pattern evaluates, `on_capture` the Names that it binds.
// Alternatives all bind the same names, so only those of the first are given.
void for_each_expression(const Pattern& pattern, const ExprVisitor& on_value, const ExprVisitor& on_capture);

}  // namespace pyxc::syntax
