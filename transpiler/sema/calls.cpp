// Decides what kind of call a call is, and makes those of Python objects.
#include "sema/builtins.h"
#include "sema/cpp.h"
#include "sema/extension.h"
#include "sema/math_calls.h"
#include "sema/modules.h"
#include "sema/parallel.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

Expr* object_call(Context& cx, ExprKind kind, Expr* callee, Exprs arguments, std::vector<std::string> names, Loc loc) {
  if (!is_error(callee) && !require_gil(cx, loc, "calling a Python object")) return cx.failed(loc);
  arguments.insert(arguments.begin(), callee);
  for (Expr*& each : arguments) each = to_object(cx, each);
  Expr* result = make(cx, kind, cx.types.object, loc, std::move(arguments));
  result->names = std::move(names);
  return result;
}

Expr* call_with_source_arguments(Context& cx, ExprKind kind, Expr* callee, const syntax::Call& call) {
  Exprs arguments;
  std::vector<std::string> names;
  for (const syntax::Expr* each : call.arguments) {
    const auto* starred = each->as<syntax::Starred>();
    arguments.push_back(resolve(cx, starred != nullptr ? *starred->value : *each, cx.types.object));
    names.emplace_back(starred != nullptr ? "*" : "");
  }
  for (const syntax::Keyword& keyword : call.keywords) {
    arguments.push_back(resolve(cx, *keyword.value, cx.types.object));
    names.push_back(keyword.name.empty() ? "**" : keyword.name.text);
  }
  return object_call(cx, kind, callee, std::move(arguments), std::move(names), call.loc);
}

Expr* call_value(Context& cx, Expr* callee, const syntax::Call& call) {
  const TypeRef type = callee->type->is(Kind::Pointer) ? callee->type->element : callee->type;
  if (type->is(Kind::Function)) return call_c(cx, {.pointer = callee}, call);
  if (is_error(callee)) return callee;
  if (Expr* result = call_cpp_object(cx, callee, call)) return result;
  if (!callee->type->is_object() && callee->exactness == Exactness::Declared) {
    return cx.fail(Diag::Operand, call.loc, "'{}' cannot be called", callee->type->name);
  }
  return general_call(cx, callee, call);
}

Expr* call_python_method(Context& cx, Expr* object, const std::string& name, const syntax::Call& call) {
  if (!is_plain(call)) {
    Expr* result = call_with_source_arguments(cx, ExprKind::MethodCall, object, call);
    result->text = name;
    return result;
  }
  Exprs arguments;
  for (const syntax::Expr* each : call.arguments) arguments.push_back(resolve(cx, *each));
  return call_method(cx, object, name, arguments, call.loc);
}

// `object.name(...)`, or `object.name[index](...)` for one instance of a generic method.
Expr* call_attribute(Context& cx, const syntax::Attribute& attribute, const syntax::Expr* index,
                     const syntax::Call& call) {
  const std::string name = mangle(cx, attribute.attribute.text);
  const auto method_of = [&](TypeRef type) {
    Callable* method = type->is_extension() ? find_c_method(cx, type, name) : nullptr;
    return method != nullptr && index != nullptr ? indexed_instance(cx, *method, *index) : method;
  };
  const Entity* owner = static_entity(cx, *attribute.value);
  if (owner != nullptr && owner->form == Entity::Form::Type && owner->type->is_extension()) {
    if (name == "__new__") return construct_extension(cx, owner->type, call, true);
    if (Callable* method = method_of(owner->type)) {
      if (Expr* result = call_c(cx, {.callable = method, .owner = owner->type}, call)) return result;
    }
  }
  if (owner != nullptr && owner->form == Entity::Form::Module) return call_value(cx, resolve(cx, *call.function), call);
  if (Expr* special = index == nullptr ? call_special_attribute(cx, attribute, call) : nullptr) return special;
  Expr* object = resolve(cx, *attribute.value);
  if (is_error(object)) return object;
  if (Expr* result = call_cpp_method(cx, object, name, index, call)) return result;
  if (Callable* method = method_of(object->type)) {
    if (Expr* result = call_c(cx, {.callable = method, .self = object, .owner = object->type}, call)) return result;
  }
  if (index != nullptr) return call_value(cx, resolve(cx, *call.function), call);
  if (Expr* result = object->type->is_view() ? view_method(cx, object, name, call) : nullptr) return result;
  if (object->type->is(Kind::Complex) && name == "conjugate" && call.arguments.empty()) {
    return unary(cx, types::Unary::Conjugate, object->type->unqualified, object, call.loc);
  }
  if (object->type->is(Kind::Float) && name == "conjugate" && call.arguments.empty()) return object;
  if (Expr* member = c_member(cx, object, name, attribute.loc)) return call_value(cx, member, call);
  if (Expr* special = call_special_method(cx, object, name, call)) return special;
  return call_python_method(cx, object, name, call);
}

// Null if calling the type is Python's business.
Expr* call_type(Context& cx, TypeRef type, const syntax::Call& call) {
  if (type->is_extension()) return construct_extension(cx, type, call, false);
  if (type->is(Kind::Record)) return build_record(cx, type->unqualified, call.arguments, call.keywords, call.loc);
  if (type->is_object() || is_python_enumeration(cx, type) || !is_plain(call) || call.arguments.size() != 1)
    return nullptr;
  return explicit_cast(cx, resolve(cx, *call.arguments[0]), type, false, call.loc);
}

}  // namespace

bool is_plain(const syntax::Call& call) { return call.keywords.empty() && !has_starred(call.arguments); }

Expr* call_object(Context& cx, Expr* callee, const Exprs& arguments, Loc loc) {
  return object_call(cx, ExprKind::ObjectCall, callee, arguments, std::vector<std::string>(arguments.size()), loc);
}

Expr* call_method(Context& cx, Expr* object, const std::string& name, const Exprs& arguments, Loc loc) {
  Exprs all{object};
  all.insert(all.end(), arguments.begin(), arguments.end());
  // An extension type that derives from a builtin may override its methods.
  if (object->type->is_extension()) all[0] = cast(cx, object, cx.types.object);
  if (Expr* fast = overloaded(cx, "method " + name, all, loc)) return fast;
  Expr* result =
      object_call(cx, ExprKind::MethodCall, object, arguments, std::vector<std::string>(arguments.size()), loc);
  result->text = name;
  return result;
}

Expr* general_call(Context& cx, Expr* callee, const syntax::Call& call) {
  return call_with_source_arguments(cx, ExprKind::ObjectCall, callee, call);
}

Expr* resolve_call(Context& cx, const syntax::Call& call) {
  if (Expr* result = resolve_cpp_call(cx, call)) return result;
  const syntax::Expr& function = *call.function;
  if (const std::string name = builtin_name(cx, function); !name.empty()) return call_builtin(cx, name, call);
  if (Expr* result = call_likely_math(cx, call)) return result;
  const auto* subscript = function.as<syntax::Subscript>();
  const syntax::Expr& base = subscript != nullptr ? *subscript->value : function;
  const Entity* entity = static_entity(cx, base);
  if (entity != nullptr && entity->form == Entity::Form::Callable) {
    Callable* callable =
        subscript != nullptr ? indexed_instance(cx, *entity->callable, *subscript->index) : entity->callable;
    if (Expr* result = callable != nullptr ? call_c(cx, {.callable = callable}, call) : nullptr) return result;
    if (subscript == nullptr) return general_call(cx, python_half(cx, *entity->callable, call.loc), call);
  } else if (entity != nullptr && subscript == nullptr && entity->form == Entity::Form::Magic) {
    if (entity->text == "parallel.threadid") return resolve_thread_id(cx, call);
    const TypeRef type = magic_type(cx, entity->text);
    if (type != nullptr && type->is_object()) return general_call(cx, type_object(cx, type, call.loc), call);
    Expr* converted = type != nullptr ? call_type(cx, type, call) : nullptr;
    return converted != nullptr ? converted : call_magic(cx, entity->text, call);
  } else if (entity != nullptr && subscript == nullptr && entity->form == Entity::Form::Type) {
    if (Expr* result = call_type(cx, substituted(cx, entity->type), call)) return result;
  } else if (const auto* attribute = base.as<syntax::Attribute>(); attribute != nullptr && entity == nullptr) {
    return call_attribute(cx, *attribute, subscript != nullptr ? subscript->index : nullptr, call);
  }
  return call_value(cx, resolve(cx, function), call);
}

}  // namespace pyxc::sema
