// Walks checked trees to find recursion, the variables that change, and expressions without effects.
#include "lower/survey.h"

#include <algorithm>
#include <map>

#include "sema/checked_walk.h"

namespace pyxc::lower {
namespace {

using checked::ExprKind;

using CallGraph = std::map<const checked::Function*, std::set<const checked::Function*>>;

// Tarjan's search for strongly connected components.
struct CycleFinder {
  static constexpr size_t kFinished = SIZE_MAX;

  const CallGraph& graph;
  std::set<const checked::Function*>& on_cycles;
  std::map<const checked::Function*, size_t> places;
  std::vector<const checked::Function*> stack;

  // Gives the earliest place on the stack that `function` leads to.
  size_t visit(const checked::Function* function) {
    const auto callees = graph.find(function);
    if (callees == graph.end()) return kFinished;
    const size_t place = stack.size();
    if (const auto [known, is_new] = places.try_emplace(function, place); !is_new) return known->second;
    stack.push_back(function);
    size_t earliest = place;
    for (const checked::Function* callee : callees->second) earliest = std::min(earliest, visit(callee));
    if (earliest != place) return earliest;
    const bool is_cycle = stack.size() > place + 1 || callees->second.contains(function);
    for (; stack.size() > place; stack.pop_back()) {
      if (is_cycle) on_cycles.insert(stack.back());
      places[stack.back()] = kFinished;
    }
    return kFinished;
  }
};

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
  CycleFinder finder{graph, recursive};
  for (const auto& [function, callees] : graph) finder.visit(function);
  return recursive;
}

std::set<const checked::Function*> find_outermost_functions(const checked::Module& module) {
  std::set<std::string> read;
  const checked::Walker walker{.on_expr = [&](const checked::Expr& expr) {
    if (expr.kind == ExprKind::Global) read.insert(expr.text);
  }};
  for (const checked::Function* function : module.functions) {
    if (function != module.body) walker.walk(function->body);
  }
  std::set<const checked::Function*> outermost;
  for (const checked::Function* function : module.functions) {
    if (function->role == checked::Function::Role::Python && function->qualified_name == function->name &&
        function->name != "<lambda>" && !read.contains(function->name)) {
      outermost.insert(function);
    }
  }
  return outermost;
}

std::map<std::string, const checked::Function*> index_by_name(const checked::Module& module, bool are_methods) {
  std::map<std::string, const checked::Function*> index;
  for (const checked::Function* function : module.functions) {
    const std::string& path = function->qualified_name;
    const bool is_method = path != function->name && !path.ends_with("<locals>." + function->name);
    if (function->role != checked::Function::Role::Python || is_method != are_methods) continue;
    const auto [entry, is_new] = index.try_emplace(function->name, function);
    if (!is_new) entry->second = nullptr;
  }
  return index;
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

std::vector<const checked::Variable*> find_lent_optionals(const checked::Function& function) {
  if (function.type->signature->optional_pointer == nullptr) return {};
  std::set<const checked::Variable*> lent, changed;
  const auto on_stmt = [&](const checked::Stmt& stmt) {
    if (stmt.target == nullptr || stmt.target->kind != ExprKind::Variable) return;
    const checked::Expr* value = stmt.kind == checked::StmtKind::Assign ? stmt.value : nullptr;
    while (value != nullptr && value->kind == ExprKind::Cast && value->type->is_object()) value = value->operands[0];
    const bool is_field =
        value != nullptr && value->kind == ExprKind::Field && value->operands[0]->kind == ExprKind::Deref;
    if (is_field && value->operands[0]->operands[0]->variable == function.parameters.back()) {
      lent.insert(stmt.target->variable);
    } else if (value == nullptr || value->kind != ExprKind::Constant) {
      changed.insert(stmt.target->variable);
    }
  };
  const auto on_expr = [&](const checked::Expr& expr) {
    if (expr.kind == ExprKind::Address) changed.insert(expr.operands[0]->variable);
  };
  checked::Walker{.on_stmt = on_stmt, .on_expr = on_expr}.walk(function.body);
  std::vector<const checked::Variable*> found;
  for (const checked::Variable* local : function.locals) {
    if (lent.contains(local) && !changed.contains(local) && local->type->is_object() && !local->is_captured) {
      found.push_back(local);
    }
  }
  return found;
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
