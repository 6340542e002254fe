#include "advice/name_types.h"

#include "sema/checked_walk.h"

namespace pyxc::advice {
namespace {

void keep_better_variable(const checked::Variable*& known, const checked::Variable* found) {
  if (known == nullptr || (is_plain_object(known->type) && !is_plain_object(found->type))) known = found;
}

template <typename Map>
typename Map::mapped_type value_or_null(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

}  // namespace

void NameTypes::add(const checked::Function& function) {
  if (function.origin == checked::Function::Origin::Kernel) {
    kernel_types_.insert(function.name_types.begin(), function.name_types.end());
    return;
  }
  for (const checked::Variable* each : function.locals) keep_better_variable(by_name_[each->name], each);
  const checked::Walker walker{.on_expr = [&](const checked::Expr& expr) {
    if (expr.kind == checked::ExprKind::Variable) {
      const checked::Variable* variable = expr.variable;
      if (variable->storage != checked::Variable::Storage::Local || variable->owner != &function)
        by_name_.try_emplace(variable->name, variable);
      const checked::Variable*& known = by_place_[expr.loc];
      if (known == nullptr || known->name == variable->name) keep_better_variable(known, variable);
    } else if (expr.kind == checked::ExprKind::Global) {
      globals_.emplace(expr.loc, expr.text);
    } else if (expr.kind == checked::ExprKind::Field) {
      fields_[{expr.text, expr.loc.line}] = expr.type;
    } else if (expr.kind == checked::ExprKind::Call) {
      const checked::Expr& callee = *expr.operands.front();
      c_functions_[{callee.function != nullptr ? callee.function->name : callee.text, expr.loc.line}] = expr.signature;
    }
  }};
  walker.walk(function.prologue);
  walker.walk(function.body);
}

const checked::Variable* NameTypes::variable(const std::string& name) const { return value_or_null(by_name_, name); }

const checked::Variable* NameTypes::variable_at(const std::string& name, Loc loc) const {
  const checked::Variable* placed = value_or_null(by_place_, loc);
  if (placed != nullptr && placed->name == name) return placed;
  return is_global_at(name, loc) ? nullptr : variable(name);
}

const std::string* NameTypes::kernel_type_at(const std::string& name, uint32_t line, bool is_store) const {
  auto found = kernel_types_.find({line, name, is_store});
  if (found == kernel_types_.end()) found = kernel_types_.find({line, name, !is_store});
  // A dialect may bind a name by ways of its own. The next use then tells.
  if (found == kernel_types_.end() && is_store) {
    found = kernel_types_.lower_bound({line, {}, false});
    while (found != kernel_types_.end() && found->first.name != name) ++found;
  }
  return found == kernel_types_.end() ? nullptr : &found->second;
}

const types::Signature* NameTypes::c_function(const std::string& name, uint32_t line) const {
  return value_or_null(c_functions_, {name, line});
}

types::TypeRef NameTypes::field(const std::string& name, uint32_t line) const {
  return value_or_null(fields_, {name, line});
}

}  // namespace pyxc::advice
