// The body of any function: its scope, its locals, and the passes over it.
#include <algorithm>

#include "sema/definitions.h"
#include "sema/modules.h"
#include "sema/signature_text.h"

namespace pyxc::sema {
namespace {

void declare_outer_names(Context& cx, const Bindings& bindings) {
  Scope& scope = *cx.scope;
  for (const syntax::Identifier& each : bindings.global) {
    const std::string name = mangle(cx, each.text);
    if (scope.find(name) != nullptr) cx.error(Diag::Scope, each.loc, "'{}' is both a parameter and global", name);
    scope.declared_global.insert(name);
  }
  for (const syntax::Identifier& each : bindings.nonlocal) {
    const std::string name = mangle(cx, each.text);
    const Entity* outer = scope.find(name) == nullptr ? lookup(cx, name) : nullptr;
    if (outer == nullptr || outer->form != Entity::Form::Variable ||
        outer->variable->storage != Variable::Storage::Local) {
      cx.error(Diag::Scope, each.loc, "no enclosing function binds the nonlocal '{}'", name);
    }
    scope.declared_nonlocal.insert(name);
  }
}

void declare_decorated_locals(Context& cx, const Decorators& decorators) {
  const auto [first, last] = decorators.marks.equal_range("locals");
  for (auto mark = first; mark != last; ++mark) {
    const auto* call = mark->second->as<syntax::Call>();
    if (call == nullptr) continue;
    for (const syntax::Keyword& keyword : call->keywords) {
      const std::string name = mangle(cx, keyword.name.text);
      if (cx.scope->find(name) != nullptr) continue;
      const Enter outside(cx);
      if (const TypeRef type = as_type(cx, *keyword.value)) {
        declare_variable(cx, name, type, keyword.name.loc);
      } else {
        cx.error(Diag::Declaration, keyword.value->loc, "this is not a type");
      }
    }
  }
}

}  // namespace

checked::Function* new_function(Context& cx, checked::Function::Role role, const std::string& name,
                                const std::string& qualified_name, Loc loc) {
  checked::Function* function =
      cx.module.own(checked::Function{.role = role, .name = name, .qualified_name = qualified_name, .loc = loc});
  function->cname = cx.unique_cname(role == checked::Function::Role::C ? "cdef_" : "def_", qualified_name);
  function->directives = cx.directives;
  cx.module.functions.push_back(function);
  return function;
}

FunctionEntry::FunctionEntry(Context& cx, checked::Function* function, Scope* parent, Substitutions substitutions,
                             TypeRef result)
    : enter_(cx), state_{.function = function, .result = result} {
  function->substitutions = substitutions;
  cx.scope = cx.module.own(Scope{.form = Scope::Form::Function,
                                 .parent = parent,
                                 .qualified_name = function->qualified_name,
                                 .substitutions = std::move(substitutions),
                                 .function = function});
  cx.state = &state_;
  cx.body = &function->body;
  cx.directives = function->directives;
  cx.has_gil = true;
  cx.extern_block = nullptr;
  cx.muted = 0;
}

Entity* declare_parameter(Context& cx, const std::string& name, TypeRef type, Loc loc) {
  Entity* entity = declare_variable(cx, name, type, loc);
  entity->variable->is_checked = type->is_managed();
  return entity;
}

Entity* declare_untyped(Context& cx, const std::string& name, Loc loc, bool infers) {
  infers = infers && cx.directives.text("infer_types") != "False";
  Entity* entity = declare_variable(cx, name, cx.types.object, loc);
  entity->variable->is_inferred = true;
  if (infers) {
    entity->variable->type = cx.types.error;
    entity->is_inferring = true;
    entity->stays_object = cx.state->names_in_closures.contains(name);
    cx.state->inferring.push_back(entity);
  }
  return entity;
}

void declare_locals(Context& cx, const Bindings& bindings, const Decorators& decorators) {
  Scope& scope = *cx.scope;
  for (const std::string& name : bindings.names_in_closures) cx.state->names_in_closures.insert(mangle(cx, name));
  declare_outer_names(cx, bindings);
  declare_decorated_locals(cx, decorators);
  for (const syntax::Stmt* each : bindings.declarations) declare_statement(cx, *each);
  for (const Bindings::Bound& each : bindings.bound) {
    const std::string name = mangle(cx, each.name);
    if (Entity* declared = scope.find(name)) {
      declared->never_none = false;
    } else if (!scope.declared_global.contains(name) && !scope.declared_nonlocal.contains(name)) {
      declare_untyped(cx, name, each.loc, !bindings.not_inferable.contains(each.name));
    }
  }
  for (const std::string& name : bindings.not_inferable) {
    if (Entity* rebound = scope.find(mangle(cx, name))) rebound->never_none = false;
  }
}

void emit_default_return(Context& cx, Loc loc) {
  const TypeRef result = cx.state->result;
  Expr* value = nullptr;
  if (result->is_managed()) {
    value = coerce(cx, none(cx, loc), result);
  } else if (!result->is(Kind::Void)) {
    value = zero(cx, result->unqualified, loc);
  }
  emit(cx, StmtKind::Return, loc, value);
}

void resolve_body(Context& cx, const Bindings& bindings, const std::function<void()>& fill) {
  if (!cx.state->inferring.empty() || bindings.has_comprehension) infer_locals(cx, fill);
  fill();
  if (!cx.body->empty() && cx.body->back()->kind == StmtKind::Return) return;
  const Loc loc = cx.state->function->loc;
  if (cx.state->result->is_view()) {
    emit_evaluate(
        cx, primitive(cx, "view_raise_none", {c_string(cx, "Memoryview return value is not initialized", loc)}, loc));
  }
  emit_default_return(cx, loc);
}

std::optional<std::string> documentation(Context& cx, const syntax::Block& body) {
  const syntax::StringLiteral* literal = syntax::docstring(body);
  if (literal == nullptr || literal->prefix == syntax::StringLiteral::Prefix::Bytes) return std::nullopt;
  return cx.options.python_minor >= 13 && !cx.scope->module().is_cython_source ? without_indentation(literal->text)
                                                                               : literal->text;
}

}  // namespace pyxc::sema
