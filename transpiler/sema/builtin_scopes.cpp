// Builtins that CPython answers from the caller's frame. Compiled code has no frame, so sema spells out what they see.
#include <algorithm>

#include "sema/builtin_forms.h"
#include "sema/builtins.h"
#include "sema/definitions.h"

namespace pyxc::sema {
namespace {

Expr* module_globals(Context& cx, Loc loc) {
  if (!require_gil(cx, loc, "reading the module's globals")) return cx.failed(loc);
  return make(cx, ExprKind::Globals, cx.types.dict, loc);
}

bool has_python_value(TypeRef type) {
  if (type->is(Kind::Array)) return type->length >= 0 && has_python_value(type->element);
  if (!type->is(Kind::Record)) return type->is_managed() || type->is_numeric() || type->is_c_string();
  const types::Record& record = *type->record;
  auto converts = [](const types::Field& member) { return has_python_value(member.type); };
  return !type->is_cpp_class() && record.is_complete &&
         std::all_of(record.fields.begin(), record.fields.end(), converts);
}

// The variables of the current function and of the comprehensions around this point, in order of appearance.
std::vector<Entity*> visible_locals(Context& cx) {
  std::vector<Entity*> entities;
  std::set<std::string> seen;
  for (Scope* scope = cx.scope; scope->form != Scope::Form::Module && scope->form != Scope::Form::Class;
       scope = scope->parent) {
    for (const auto& [name, entity] : scope->names) {
      if (entity->form == Entity::Form::Variable && seen.insert(name).second) entities.push_back(entity);
    }
    if (scope->form == Scope::Form::Function) break;
  }
  std::stable_sort(entities.begin(), entities.end(), [](const Entity* a, const Entity* b) { return a->loc < b->loc; });
  for (const Variable* captured : cx.state->function->free) {
    Entity* entity = seen.insert(captured->name).second ? lookup(cx, captured->name) : nullptr;
    if (entity != nullptr && entity->variable == captured) entities.push_back(entity);
  }
  return entities;
}

}  // namespace

Expr* local_names(Context& cx, Loc loc) {
  if (cx.scope->form == Scope::Form::Module) return module_globals(cx, loc);
  if (cx.scope->form == Scope::Form::Class && cx.scope->class_namespace != nullptr) return cx.scope->class_namespace;
  return block(cx, [&] {
    Expr* names = once(cx, primitive(cx, "empty_dict", {}, loc));
    for (Entity* entity : visible_locals(cx)) {
      // Only an object can be tested for being unbound, so no local here is inferred to be a C number.
      if (entity->is_inferring && entity->variable->type->is_numeric() && !cx.directives.on("infer_types"))
        widen(cx, *entity, none(cx, loc));
      TypeRef type = entity->variable->type;
      if (!has_python_value(type)) continue;
      Expr* value = load_entity(cx, *entity, loc);
      auto store = [&] {
        emit_evaluate(cx, primitive(cx, "display_set_item",
                                    {names, str_constant(cx, entity->name, loc), to_object(cx, value)}, loc));
      };
      if (type->is_managed() || type->is(Kind::Pointer)) {
        Expr* is_unbound = make(cx, ExprKind::IsNull, cx.types.bint, loc, {variable(cx, entity->variable, loc)});
        emit_if(cx, logical_not(cx, is_unbound), store);
      } else {
        store();
      }
    }
    return names;
  });
}

namespace {

Expr* run_source(Context& cx, const syntax::Call& call) {
  auto is_none_literal = [](const syntax::Expr* argument) {
    return argument->is<syntax::Constant>() && argument->get<syntax::Constant>().value == syntax::Constant::Value::None;
  };
  size_t count = call.arguments.size();
  if (count == 0 || count > 3 || (count > 1 && !is_none_literal(call.arguments[1]))) return nullptr;
  Exprs arguments{resolve_object(cx, *call.arguments[0]), module_globals(cx, call.loc)};
  bool has_locals = count == 3 && !is_none_literal(call.arguments[2]);
  arguments.push_back(has_locals ? resolve_object(cx, *call.arguments[2]) : local_names(cx, call.loc));
  return call_object(cx, resolve_object(cx, *call.function), arguments, call.loc);
}

const Variable* first_parameter(const checked::Function& function) {
  if (function.role == checked::Function::Role::C)
    return function.parameters.empty() ? nullptr : function.parameters[0];
  if (function.python_parameters.empty()) return nullptr;
  const checked::PythonParameter& first = function.python_parameters[0];
  return first.kind <= checked::PythonParameter::Kind::Positional ? first.variable : nullptr;
}

Expr* implicit_super(Context& cx, const syntax::Call& call) {
  Scope* method = cx.scope;
  while (method->form == Scope::Form::Comprehension ||
         (method->form == Scope::Form::Function &&
          method->function->role == checked::Function::Role::GeneratorExpression)) {
    method = method->parent;
  }
  const Variable* self = method->form == Scope::Form::Function ? first_parameter(*method->function) : nullptr;
  Scope* owner = method;
  while (owner != nullptr && owner->form != Scope::Form::Class) owner = owner->parent;
  // The general call would look at the frame of whoever called this function.
  if (self == nullptr || owner == nullptr) {
    const char* reason = self == nullptr ? "no arguments" : "__class__ cell not found";
    return primitive(cx, "super_unavailable", {c_string(cx, reason, call.loc)}, call.loc);
  }
  Expr* cls =
      owner->extension != nullptr ? type_object(cx, owner->extension, call.loc) : load_name(cx, "__class__", call.loc);
  if (cls->kind == ExprKind::Variable) {
    Expr* unavailable = primitive(cx, "super_unavailable", {c_string(cx, "empty __class__ cell", call.loc)}, call.loc);
    cls = conditional(cx, make(cx, ExprKind::IsNull, cx.types.bint, call.loc, {cls}), unavailable,
                      cast(cx, cls, cx.types.object), call.loc);
  }
  return call_object(cx, resolve_object(cx, *call.function), {cls, load_name(cx, self->name, call.loc)}, call.loc);
}

}  // namespace

Expr* expand_scope_builtin(Context& cx, const std::string& name, const syntax::Call& call) {
  if (name == "eval" || name == "exec") return run_source(cx, call);
  if (!call.arguments.empty()) return nullptr;
  if (name == "globals") return module_globals(cx, call.loc);
  if (name == "locals" || name == "vars") return local_names(cx, call.loc);
  if (name == "dir") return primitive(cx, "builtin_sorted", {local_names(cx, call.loc)}, call.loc);
  return name == "super" ? implicit_super(cx, call) : nullptr;
}

}  // namespace pyxc::sema
