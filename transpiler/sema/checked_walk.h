// Visits every node of a checked tree, each before those inside it.
#pragma once

#include <functional>

#include "sema/checked.h"

namespace pyxc::checked {

// Either function may be empty. One that is given a node may change it; the walk then goes on inside the new one.
struct Walker {
  std::function<void(Stmt&)> on_stmt;
  std::function<void(Expr&)> on_expr;

  void walk(Expr* expr) const {
    if (expr == nullptr) return;
    if (on_expr) on_expr(*expr);
    walk(expr->body);
    for (Expr* operand : expr->operands) walk(operand);
  }

  void walk(Stmt* stmt) const {
    if (on_stmt) on_stmt(*stmt);
    walk(stmt->value);
    walk(stmt->target);
    for (Expr* operand : stmt->operands) walk(operand);
    walk(stmt->body);
    for (const Handler& handler : stmt->handlers) {
      walk(handler.pattern);
      walk(handler.body);
    }
    walk(stmt->otherwise);
  }

  void walk(const Body& body) const {
    for (Stmt* stmt : body) walk(stmt);
  }
};

}  // namespace pyxc::checked
