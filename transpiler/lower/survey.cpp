// Walks checked trees to find recursion, the variables that change, and expressions without effects.
#include "lower/survey.h"

#include <map>

#include "sema/checked_walk.h"

namespace pyxc::lower {
namespace {

using checked::ExprKind;

using CallGraph = std::map<const checked::Function*, std::set<const checked::Function*>>;

bool reaches_itself(const CallGraph& graph, const checked::Function* start) {
  std::set<const checked::Function*> seen;
  std::vector<const checked::Function*> pending{start};
  while (!pending.empty()) {
    const auto callees = graph.find(pending.back());
    pending.pop_back();
    if (callees == graph.end()) continue;
    for (const checked::Function* callee : callees->second) {
      if (callee == start) return true;
      if (seen.insert(callee).second) pending.push_back(callee);
    }
  }
  return false;
}

}  // namespace

std::set<const checked::Function*> find_recursive_functions(const checked::Module& module) {
  CallGraph graph;
  std::set<const checked::Function*> recursive;
  for (const checked::Function* function : module.functions) {
    if (function->role != checked::Function::Role::C) continue;
    const checked::Walker walker{.on_expr = [&](const checked::Expr& expr) {
      if (expr.kind != ExprKind::Call) return;
      const checked::Expr& callee = *expr.operands[0];
      if (callee.kind == ExprKind::Function) {
        graph[function].insert(callee.function);
      } else if (callee.kind != ExprKind::Symbol && !expr.calls_extern) {
        recursive.insert(function);
      }
    }};
    walker.walk(function->body);
  }
  for (const auto& [function, callees] : graph) {
    if (reaches_itself(graph, function)) recursive.insert(function);
  }
  return recursive;
}

std::set<const checked::Variable*> find_changed_variables(const checked::Function& function) {
  std::set<const checked::Variable*> changed;
  const auto note = [&](const checked::Expr* place) {
    while (place != nullptr && place->kind == ExprKind::Field) place = place->operands[0];
    if (place != nullptr && place->kind == ExprKind::Variable) changed.insert(place->variable);
  };
  const checked::Walker walker{.on_stmt = [&](const checked::Stmt& stmt) { note(stmt.target); },
                               .on_expr =
                                   [&](const checked::Expr& expr) {
                                     if (expr.kind == ExprKind::Address) note(expr.operands[0]);
                                   }};
  walker.walk(function.body);
  for (const checked::Variable* local : function.locals) {
    if (local->is_captured) changed.insert(local);
  }
  return changed;
}

bool is_inert(const checked::Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Integer:
    case ExprKind::Float:
    case ExprKind::Constant:
    case ExprKind::Temporary: return true;
    case ExprKind::Cast: return is_inert(expr->operands[0]);
    case ExprKind::Variable: {
      const checked::Variable& variable = *expr->variable;
      return variable.storage == checked::Variable::Storage::Local && !variable.is_captured && !variable.is_checked;
    }
    default: return false;
  }
}

}  // namespace pyxc::lower
