// Turns an operation on C++ values into a Call: passes objects and references by address, keeps results in
// temporaries, and says how a thrown exception becomes a Python one.
#include <algorithm>

#include "sema/aliasing.h"
#include "sema/cpp_model.h"
#include "sema/definitions.h"
#include "sema/parts.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

using types::Failure;

constexpr const char* kTranslator = "pyxc::translate_exception()";

bool is_cpp_passed(TypeRef type) { return type->is(Kind::Reference) || type->is_cpp_class(); }

// Outside a function, expressions are only looked at.
Expr* scratch_place(Context& cx, TypeRef type, Loc loc) {
  if (cx.state == nullptr) return deref(cx, zero(cx, cx.types.pointer(type), loc), loc);
  return variable(cx, hidden_local(cx, type, "temporary", loc), loc);
}

Expr* temporary_for(Context& cx, TypeRef type, Loc loc) {
  const TypeRef holder = undeclared_cpp_class(cx, fmt::format("pyxc::Temporary<{}>", cpp_spelling(type)));
  return address_of(cx, scratch_place(cx, holder, loc), loc);
}

Expr* stored_in_scratch(Context& cx, Expr* value, TypeRef type) {
  Expr* pointer = block(cx, [&] {
    Expr* place = scratch_place(cx, type, value->loc);
    emit_assign(cx, place, value);
    return address_of(cx, place, value->loc);
  });
  return deref(cx, pointer, value->loc);
}

// The statement for `except +handler`. A C function is added to the operands, so that it is seen to be used.
std::string translator_for(CppCode& code, const Callable& callable) {
  Context& cx = code.cx;
  const syntax::Expr* handler = callable.source->signature.exception.value;
  if (handler == nullptr) return kTranslator;
  const Enter declared(cx, callable.scope);
  const Entity* entity = static_entity(cx, *handler);
  if (entity != nullptr && entity->form == Entity::Form::Callable) {
    Expr* function = function_value(cx, *entity->callable, code.loc);
    code.value(function);
    return fmt::format("pyxc::translate_by({})",
                       function->function != nullptr ? function->function->cname : function->text);
  }
  if (entity != nullptr && entity->form == Entity::Form::Type && entity->type->is_object()) {
    return fmt::format("pyxc::translate_to_class((PyObject *){})", entity->type->cls->type_object);
  }
  const Variable* held = entity != nullptr && entity->form == Entity::Form::Variable ? entity->variable : nullptr;
  if (held != nullptr && held->type->is_object()) {
    Expr* value = load_entity(cx, *cx.module.own(*entity), code.loc);
    code.value(address_of(cx, value, code.loc));
    return fmt::format("pyxc::translate_to_class({})", held->cname);
  }
  if (!handler->is<syntax::Name>() || held != nullptr) {
    cx.error(Diag::Declaration, handler->loc, "'except +' takes a C function or the name of an exception class");
  }
  return fmt::format("pyxc::translate_to_global(pyxc_globals, pyxc_builtins, \"{}\")", syntax::unparse(*handler));
}

// A header may throw though its declaration does not say so, and that must not end the process.
bool may_throw_undeclared(const Callable& callable, const types::Signature& signature) {
  return signature.failure == Failure::Never && callable.linkage == Callable::Linkage::Extern &&
         !callable.scope->module().is_stub &&
         callable.source->signature.exception.kind == syntax::ExceptionSpec::Kind::Absent;
}

Expr* template_call(CppCode& code, std::string text, types::Signature effects) {
  Context& cx = code.cx;
  if (any_error(code.operands)) return cx.failed(code.loc);
  require_cpp(cx);
  types::Signature signature{.result = effects.result,
                             .failure = effects.failure,
                             .error_value = std::move(effects.error_value),
                             .translator = std::move(effects.translator),
                             .nogil = effects.nogil || effects.with_gil};
  if (signature.failure == Failure::Throws && signature.translator.empty()) signature.translator = kTranslator;
  for (const Expr* each : code.operands) signature.parameters.push_back({"", each->type});
  const TypeRef type = cx.types.function(std::move(signature));
  Expr* call = raw_call(cx, symbol(cx, type, "$" + std::move(text), code.loc), code.operands, code.loc);
  call->calls_extern = call->type->is_object();
  return call;
}

}  // namespace

std::string cpp_spelling(TypeRef type) {
  const std::string text = types::c_declaration(type->unqualified);
  return type->is_cpp_class() || text.find(' ') == std::string::npos ? text : "pyxc::Same<" + text + ">";
}

Expr* expiring_object(Context& cx, Expr* pointer) {
  if (is_error(pointer)) return pointer;
  Expr* object = deref(cx, pointer, pointer->loc);
  object->is_expiring = true;
  return object;
}

std::string CppCode::value(Expr* operand) {
  operands.push_back(decay(cx, operand));
  return fmt::format("${}", operands.size() - 1);
}

std::string CppCode::pointer_to(Expr* place, bool keeps_const) {
  if (is_error(place)) return value(place);
  Expr* pointer = place->kind == ExprKind::Deref ? place->operands[0] : address_of(cx, place, loc);
  // What is written through the pointer would go unnoticed by the check for an unbound variable.
  if (place->kind == ExprKind::Variable) place->variable->is_checked = false;
  return value(cast(cx, pointer, cx.types.pointer(keeps_const ? place->type : place->type->unqualified)));
}

std::string CppCode::argument(Expr* given, TypeRef parameter) {
  if (parameter == nullptr) {
    given = prefer_c(given);
    parameter = given->type->unqualified;
    if (given->kind == ExprKind::Constant && given->type->is_builtin()) parameter = cx.types.c_string;
    if (given->kind == ExprKind::Integer && given->exactness == Exactness::Weak && !parameter->is(Kind::Bool))
      parameter = cx.types.int_;
    if (parameter->is_managed()) {
      cx.error(Diag::Arguments, given->loc, "a Python object cannot be passed for '...'")
          .with_hint("cast it to the C type that is meant");
      return value(cx.failed(loc));
    }
    if (parameter->is(Kind::Null)) return "nullptr";
    if (parameter->is(Kind::Array) || parameter->is(Kind::Function)) return value(given);
    if (is_place(given) && given->kind != ExprKind::ViewElement) parameter = cx.types.reference(parameter);
  }
  const bool is_reference = parameter->is(Kind::Reference);
  const TypeRef type = is_reference ? parameter->element : parameter;
  const bool is_written = is_reference && !type->is_const && !parameter->is_rvalue;
  if (given->type->is(Kind::Null) && (type->is(Kind::Null) || type->cname.ends_with("nullptr_t"))) return "nullptr";
  // Another name for the same type must not turn a variable into a copy of it.
  const bool is_itself = is_reference && is_place(given) && types::same(given->type, type);
  if (!is_itself && types::derivation_depth(given->type, type) < 0) given = coerce(cx, given, type);
  if (is_error(given)) return value(given);
  if (type->is_cpp_class()) {
    const std::string text = object(given, !is_written);
    return given->is_expiring && !is_written ? "std::move" + text : text;
  }
  if (!is_reference || type->is_managed()) {
    const std::string text = value(given);
    // A variable stays an lvalue, since the header may take by reference what is declared by value.
    const bool may_differ = given->kind != ExprKind::Variable && (type->is_numeric() || type->is(Kind::Pointer));
    if (type->is_object() && type->cls->is_extern) return fmt::format("({} *){}", type->cls->layout->cname, text);
    // A cast to an approximate pointer type, or to a function's, could only do harm.
    const bool casts = may_differ && (type->is_numeric() || given->kind == ExprKind::Zero || type->is_c_string());
    return casts ? fmt::format("({}){}", types::c_declaration(type->unqualified), text) : text;
  }
  const bool is_temporary = !is_place(given) || given->is_expiring;
  const std::string text =
      object(is_place(given) ? given : stored_in_scratch(cx, given, type->unqualified), !is_written);
  return is_temporary && parameter->is_rvalue ? "std::move" + text : text;
}

std::string CppCode::arguments(const Exprs& given, const types::Signature& signature) {
  std::string text;
  for (size_t index = 0; index < given.size(); ++index) {
    const TypeRef parameter = index < signature.parameters.size() ? signature.parameters[index].type : nullptr;
    text += (index == 0 ? "" : ", ") + argument(given[index], parameter);
  }
  return text;
}

std::string CppCode::constructed(TypeRef type, const std::string& arguments) {
  return fmt::format("{0}->hold(::new ({0}->vacate()) {1}({2}))", value(temporary_for(cx, type, loc)),
                     cpp_spelling(type), arguments);
}

Expr* CppCode::finish(const std::string& text, const types::Signature& effects) {
  if (!effects.nogil && !effects.with_gil && !cx.has_gil) {
    cx.error(Diag::Gil, loc, "this function needs the GIL").with_hint("declare it 'nogil', or call it in 'with gil:'");
  }
  const TypeRef result = effects.result;
  if (result->is(Kind::Error)) return cx.failed(loc);
  if (!is_cpp_passed(result)) return template_call(*this, text, effects);

  types::Signature by_address = effects;
  const TypeRef type = result->is(Kind::Reference) ? result->element : result->unqualified;
  by_address.result = cx.types.pointer(type);
  if (type->is_managed() || (result->is_rvalue && !type->is_cpp_class())) {
    by_address.result = type->unqualified;
    return template_call(*this, text, by_address);
  }
  if (effects.failure == Failure::Value || effects.failure == Failure::ValueOrCheck)
    by_address.failure = Failure::Check;
  if (!result->is(Kind::Reference))
    return expiring_object(cx, template_call(*this, constructed(type, text), by_address));
  // Declarations give the items of a map as `pair[K, V]`, where C++ has `pair<const K, V>`.
  if (type->is_cpp_class() && type->record->template_name == "std::pair") allow_loose_aliasing(cx);
  // A class may be abstract or incomplete, so that it can have no temporary; a `bool&` may well be a proxy.
  const std::string located = type->is_numeric() && (type->is(Kind::Bool) || !trusts_references)
                                  ? fmt::format("{}->refer({})", value(temporary_for(cx, type, loc)), text)
                                  : fmt::format("pyxc::address({})", text);
  Expr* pointer = template_call(*this, located, by_address);
  return is_error(pointer) || result->is_rvalue ? expiring_object(cx, pointer) : deref(cx, pointer, loc);
}

Expr* CppCode::finish(const std::string& text, TypeRef result, bool throws) {
  return finish(text, {.result = result, .failure = throws ? Failure::Throws : Failure::Never, .nogil = true});
}

Expr* CppCode::finish(const std::string& text, const CppChoice& choice, TypeRef result) {
  types::Signature effects = *choice.signature;
  if (result != nullptr) effects.result = result;
  if (may_throw_undeclared(*choice.callable, effects)) effects.failure = Failure::Throws;
  if (effects.failure == Failure::Throws) effects.translator = translator_for(*this, *choice.callable);
  trusts_references = choice.callable->scope->module().is_stub;
  return finish(text, effects);
}

Expr* cpp_function_call(Context& cx, Expr* callee, const Exprs& arguments, bool is_extern, Loc loc) {
  const types::Signature& signature =
      *(callee->type->is(Kind::Pointer) ? callee->type->element : callee->type)->signature;
  Callable* callable = is_extern ? callable_of(cx, callee) : nullptr;
  const auto& parameters = signature.parameters;
  const bool is_cpp =
      signature.failure == Failure::Throws || is_cpp_passed(signature.result) ||
      std::any_of(parameters.begin(), parameters.end(), [](auto& each) { return is_cpp_passed(each.type); }) ||
      (cx.module.uses_cpp && callable != nullptr && may_throw_undeclared(*callable, signature));
  if (!is_cpp) return nullptr;
  CppCode code{cx, loc};
  const std::string name = callable != nullptr ? callable->cname : code.value(callee);
  types::Signature passed = signature;
  passed.parameters = types::c_parameters(signature, cx.types.int_);
  const std::string text = fmt::format("{}({})", name, code.arguments(arguments, passed));
  return callable != nullptr ? code.finish(text, CppChoice{callable, &signature}) : code.finish(text, signature);
}

// A named object is copied, since it may change before the result is used.
Expr* cpp_once(Context& cx, Expr* object) {
  const Loc loc = object->loc;
  if (object->kind == ExprKind::Deref && object->operands[0]->kind == ExprKind::Temporary) return object;
  if (!object->is_expiring) {
    CppCode code{cx, loc};
    object = code.finish(code.object(object, true), object->type->unqualified, true);
  }
  return deref(cx, once(cx, object->operands[0]), loc);
}

void emit_cpp_assign(Context& cx, Expr* place, Expr* value) {
  CppCode code{cx, place->loc};
  const std::string source = code.argument(value, place->type->unqualified);
  emit_evaluate(cx, code.finish(fmt::format("{} = {}", code.object(place), source), cx.types.void_, true));
}

Expr* cpp_returned(Context& cx, Expr* value) {
  if (!value->type->is_cpp_class()) return value;
  CppCode code{cx, value->loc};
  const std::string text = code.argument(value, value->type->unqualified);
  return template_call(code, text, {.result = value->type->unqualified, .failure = Failure::Throws, .nogil = true});
}

}  // namespace pyxc::sema
