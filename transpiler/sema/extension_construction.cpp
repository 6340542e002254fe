// Calls of an extension type. Where the arguments already have the types of its parameters, `__init__` is called as a
// C function, so that no number becomes an object on the way.
#include <algorithm>

#include "sema/definitions.h"
#include "sema/extension_class.h"
#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

bool is_positional(const syntax::Parameter& parameter) {
  return parameter.kind == syntax::Parameter::Kind::Normal || parameter.kind == syntax::Parameter::Kind::PositionalOnly;
}

// Then it need not count references to None, which before Python 3.12 every construction would wait for.
bool returns_no_value(const syntax::Block& body) {
  bool none = true;
  const syntax::StmtVisitor on_stmt = [&](const syntax::Stmt& stmt) {
    none = none && !(stmt.is<syntax::Return>() && stmt.get<syntax::Return>().value != nullptr);
    syntax::for_each_child(
        stmt, [](const syntax::Expr&) {}, on_stmt);
  };
  for (const syntax::Stmt* stmt : body) on_stmt(*stmt);
  return none;
}

// The `__init__` that a call of the type runs, if nothing else sees the arguments; otherwise null.
Callable* direct_initialiser(Context& cx, TypeRef type) {
  const ExtensionClass* owner = nullptr;
  for (const ExtensionClass* level = extension_class(cx, type); level != nullptr; level = level->base) {
    const bool has_builtin_base = level->base == nullptr && level->type->cls->base != nullptr;
    if (!level->is_defined || level->checked->is_ready_late || has_builtin_base || level->cinit_takes_arguments) {
      return nullptr;
    }
    if (owner == nullptr && level->defines_init) owner = level;
  }
  return owner != nullptr ? owner->initialiser : nullptr;
}

// Whether the argument reaches the parameter unchanged, and cannot be refused.
bool passes_as_is(Context& cx, Expr* argument, const DeclaredParameter& parameter) {
  const TypeRef given = prefer_c(argument)->type;
  const TypeRef wanted = parameter.type;
  if (wanted->is_numeric()) {
    const bool is_plain_integer = given->is(Kind::Integer) && wanted->is(Kind::Integer) && !wanted->is_approximate;
    return given->unqualified == wanted->unqualified || (is_plain_integer && always_fits(prefer_c(argument), wanted)) ||
           (wanted == cx.types.double_ && given->is(Kind::Float));
  }
  if (!argument->type->is_object()) return wanted == cx.types.object && given->is_numeric();
  if (is_none(argument)) return parameter.allows_none;
  return argument->type->cls->derives_from(wanted->cls) &&
         (!wanted->cls->is_exact || argument->type->cls == wanted->cls) &&
         (parameter.allows_none || argument->never_none);
}

Expr* construct_directly(Context& cx, TypeRef type, Callable& initialiser, const syntax::Call& call) {
  const Loc loc = call.loc;
  const types::Signature& signature = *initialiser.type->signature;
  Exprs arguments;
  for (const syntax::Expr* each : call.arguments) arguments.push_back(resolve(cx, *each));
  if (any_error(arguments)) return cx.failed(loc);
  const size_t count = arguments.size() + 1;
  bool matches =
      count <= signature.parameters.size() && count + signature.optional_count >= signature.parameters.size();
  for (size_t index = 1; matches && index < count; ++index) {
    const Enter home(cx, initialiser.scope);
    cx.directives = initialiser.decorators.directives;
    matches = passes_as_is(
        cx, arguments[index - 1],
        declared_parameter(cx, initialiser.source->signature.parameters[index], initialiser.decorators, nullptr));
  }
  if (!matches) return call_object(cx, type_object(cx, type, loc), arguments, loc);
  return block(cx, [&] {
    for (size_t index = 1; index < count; ++index) {
      arguments[index - 1] = once(cx, coerce(cx, arguments[index - 1], signature.parameters[index].type));
    }
    Expr* self = once(cx, cast(cx, primitive(cx, "instance_blank", {type_object(cx, type, loc)}, loc), type));
    arguments.insert(arguments.begin(), self);
    emit_evaluate(cx, call_callable(cx, initialiser, arguments, loc, true));
    return copy_of(cx, self);
  });
}

}  // namespace

bool fits_c_function(Context& cx, const syntax::FunctionDef& source) {
  const auto is_simple = [&cx](const syntax::Parameter& parameter) {
    const syntax::Expr* value = parameter.default_value;
    const Enter quietly(cx);
    ++cx.muted;
    const TypeRef type = declared_parameter(cx, parameter, {.directives = cx.directives}, nullptr).type;
    return is_positional(parameter) && (type->is_object() || type->is_numeric()) &&
           (value == nullptr || value->is<syntax::Constant>() || value->is<syntax::IntLiteral>() ||
            value->is<syntax::FloatLiteral>());
  };
  const std::vector<syntax::Parameter>& parameters = source.signature.parameters;
  return source.form == syntax::FunctionDef::Form::Def && source.decorators.empty() && !source.is_async &&
         source.type_parameters.empty() && !parameters.empty() &&
         std::all_of(parameters.begin(), parameters.end(), is_simple) && !scan_bindings(cx, source.body).yields;
}

void plan_construction(Context& cx, ExtensionClass& cls, const syntax::Block& statements) {
  cls.defines_init = cls.is_dataclass;
  const syntax::FunctionDef* initialiser = nullptr;
  for (const syntax::Stmt* stmt : statements) {
    const auto* function = stmt->as<syntax::FunctionDef>();
    if (function != nullptr && function->name.text == "__init__") initialiser = function;
    if (function == nullptr || function->name.text != "__cinit__") continue;
    const std::vector<syntax::Parameter>& parameters = function->signature.parameters;
    cls.checked->cinit_ignores_arguments = parameters.size() == 1 && is_positional(parameters[0]);
    cls.cinit_takes_arguments = !cls.checked->cinit_ignores_arguments;
  }
  if (initialiser == nullptr) return;
  cls.defines_init = true;
  if (fits_c_function(cx, *initialiser))
    cls.initialiser = declare_in_c(cx, cls, *initialiser, returns_no_value(initialiser->body) ? "void" : "");
}

Expr* construct_extension(Context& cx, TypeRef type, const syntax::Call& call, bool is_new) {
  Expr* callee = type_object(cx, type, call.loc);
  const Entity* first = is_new && !call.arguments.empty() ? static_entity(cx, *call.arguments[0]) : nullptr;
  const bool makes_same_type = first != nullptr && first->form == Entity::Form::Type && first->type == type;
  Expr* made = nullptr;
  if (makes_same_type && call.arguments.size() == 1 && call.keywords.empty()) {
    made = primitive(cx, "instance_blank", {callee}, call.loc);
  } else if (is_new) {
    made = general_call(
        cx, overloaded(cx, "operator getattr", {callee, str_constant(cx, "__new__", call.loc)}, call.loc), call);
  } else if (Callable* initialiser = is_plain(call) ? direct_initialiser(cx, type) : nullptr) {
    made = construct_directly(cx, type, *initialiser, call);
  } else {
    made = general_call(cx, callee, call);
  }
  if (is_error(made) || (is_new && !makes_same_type)) return made;
  // The `tp_new` of a type that C code defines may return anything.
  if (type->cls->is_extern) return coerce(cx, made, type);
  made = cast(cx, made, type);
  made->never_none = true;
  return made;
}

}  // namespace pyxc::sema
