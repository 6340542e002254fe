// Calls of C++ constructors, methods and overloaded functions; `new`, `del` and `typeid`.
#include <algorithm>

#include "sema/cpp_model.h"
#include "sema/misspellings.h"
#include "sema/modules.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

struct CppCall {
  CppChoice choice;
  Exprs arguments;
  std::string type_arguments;  // as C++, with the angle brackets
  Expr* failure = nullptr;
};

std::vector<TypeRef> explicit_types(Context& cx, const syntax::Expr* index) {
  std::vector<TypeRef> resolved;
  if (index == nullptr) return resolved;
  const auto* several = index->as<syntax::Tuple>();
  for (const syntax::Expr* each : several != nullptr ? several->elements : syntax::Exprs{index}) {
    const TypeRef type = as_type(cx, *each);
    if (type == nullptr) cx.error(Diag::Arguments, each->loc, "a template argument must be a type");
    resolved.push_back(type != nullptr ? type : cx.types.error);
  }
  return resolved;
}

// The type that every candidate has at this position, which can guide a literal or a display; else null.
TypeRef agreed_parameter(Context& cx, const std::vector<Callable*>& candidates, size_t position, size_t count) {
  TypeRef agreed = nullptr;
  for (Callable* candidate : candidates) {
    const size_t declared = candidate->source->signature.parameters.size();
    if (declared < count) continue;
    const types::Signature* signature = cpp_signature(cx, *candidate);
    if (signature == nullptr || position >= signature->parameters.size()) return nullptr;
    if (declared - signature->optional_count > count) continue;
    TypeRef type = signature->parameters[position].type;
    if (type->is(Kind::Reference)) type = type->element;
    if (agreed != nullptr && !types::same(agreed, type)) return nullptr;
    agreed = type;
  }
  return agreed;
}

CppCall prepare_call(Context& cx, const std::string& name, std::vector<Callable*> candidates, const Expr* object,
                     const syntax::Expr* index, const syntax::Call& call) {
  syntax::Exprs written = call.arguments;
  for (const syntax::Keyword& keyword : call.keywords) {
    std::erase_if(candidates, [&](const Callable* each) {
      const auto& parameters = each->source->signature.parameters;
      return written.size() >= parameters.size() || keyword.name.empty() ||
             parameters[written.size()].name.text != keyword.name.text;
    });
    written.push_back(keyword.value);
  }
  if (has_starred(written) || (candidates.empty() && !call.keywords.empty())) {
    return {.failure = cx.fail(Diag::Arguments, call.loc,
                               "cannot call '{}': C++ takes no '*', and keywords only in the declared order", name)};
  }
  CppCall result;
  for (size_t position = 0; position < written.size(); ++position) {
    result.arguments.push_back(
        resolve(cx, *written[position], agreed_parameter(cx, candidates, position, written.size())));
  }
  const std::vector<TypeRef> given_types = explicit_types(cx, index);
  for (const TypeRef each : given_types) {
    if (each->is(Kind::Error)) return {.failure = cx.failed(call.loc)};
  }
  if (any_error(result.arguments)) return {.failure = cx.failed(call.loc)};
  result.choice = choose_overload(cx, candidates, object, result.arguments, given_types);
  // C++ is left to deduce what the source does not give, but it would not deduce a `const` for every argument alike.
  const std::vector<TypeRef>& deduced = result.choice.template_arguments;
  const bool has_const = deduced.size() == 1 && deduced[0]->is_const;
  for (const TypeRef each : has_const ? deduced : given_types) {
    result.type_arguments += (result.type_arguments.empty() ? "<" : ", ") + types::c_declaration(each);
  }
  if (!result.type_arguments.empty()) result.type_arguments += ">";
  // With one candidate, the conversion that fails says more than the list of arguments would.
  const types::Signature* only = candidates.size() == 1 ? cpp_signature(cx, *candidates[0]) : nullptr;
  if (result.choice.callable == nullptr && only != nullptr && only->parameters.size() == written.size()) {
    result.choice = {candidates[0], only};
  }
  if (result.choice.callable == nullptr || result.choice.is_ambiguous) {
    result.failure = report_no_overload(cx, name, candidates, result.arguments, result.choice, call.loc);
  }
  return result;
}

// `prefix` is what stands before the name: nothing, `Class::` or `object.`.
Expr* finish_named_call(CppCode& code, const std::string& prefix, const CppCall& call) {
  const std::string arguments = code.arguments(call.arguments, *call.choice.signature);
  return code.finish(fmt::format("{}{}{}({})", prefix, call.choice.callable->cname, call.type_arguments, arguments),
                     call.choice);
}

Expr* construct(Context& cx, TypeRef type, const syntax::Call& call, bool on_heap) {
  const Loc loc = call.loc;
  if (type->is(Kind::Error)) return cx.failed(loc);
  const CppClass* cls = cpp_class_of(cx, type);
  if (cls == nullptr) return cx.fail(Diag::Operand, loc, "'new' needs a C++ class, not '{}'", type->name);
  if (cls->is_template) return cx.fail(Diag::Operand, loc, "the template '{}' needs arguments", type->name);
  const TypeRef pointer = cx.types.pointer(type->unqualified);
  const std::vector<Callable*> constructors = cpp_methods(cx, type, "");
  CppCode code{cx, loc};
  const auto creation = [&](const std::string& arguments) {
    return on_heap ? fmt::format("new {}({})", cpp_spelling(type), arguments) : code.constructed(type, arguments);
  };
  Expr* made = nullptr;
  const bool copies = call.arguments.size() == 1 && is_plain(call) &&
                      types::derivation_depth(type_of(cx, *call.arguments[0]), type) == 0;
  if (copies || (constructors.empty() && call.arguments.empty() && call.keywords.empty())) {
    const std::string source = copies ? code.argument(resolve(cx, *call.arguments[0]), type) : "";
    made = code.finish(creation(source), pointer, true);
  } else {
    const CppCall prepared = prepare_call(cx, type->name, constructors, nullptr, nullptr, call);
    if (prepared.failure != nullptr) return prepared.failure;
    types::Signature effects = *prepared.choice.signature;
    if (effects.failure == types::Failure::Never && on_heap) effects.failure = types::Failure::Throws;
    const std::string arguments = code.arguments(prepared.arguments, effects);
    made = code.finish(creation(arguments), CppChoice{prepared.choice.callable, &effects}, pointer);
  }
  return on_heap ? made : expiring_object(cx, made);
}

// `Class.method(...)`: a static method, or in a method of a derived class, that of the base.
Expr* call_through_class(Context& cx, TypeRef type, const std::string& name, const syntax::Expr* index,
                         const syntax::Call& call) {
  const std::vector<Callable*> methods = cpp_methods(cx, type, name);
  if (methods.empty()) {
    cx.error(Diag::Member, call.loc, "'{}' has no method '{}'", type->name, name)
        .with_hint(spelling_of_field(cx, type, name).hint());
    return cx.failed(call.loc);
  }
  const CppCall prepared = prepare_call(cx, name, methods, nullptr, index, call);
  if (prepared.failure != nullptr) return prepared.failure;
  CppCode code{cx, call.loc};
  if (prepared.choice.callable->is_static) return finish_named_call(code, type->cname + "::", prepared);
  Expr* self = lookup(cx, "this") != nullptr ? load_name(cx, "this", call.loc) : nullptr;
  if (self == nullptr || !self->type->is(Kind::Pointer) || types::derivation_depth(self->type->element, type) < 0) {
    return cx.fail(Diag::Member, call.loc, "'{}' is not static, so it needs an object", name);
  }
  return finish_named_call(code, fmt::format("{}->{}::", code.value(self), type->cname), prepared);
}

bool needs_cpp_choice(Context& cx, const Callable& callable) {
  if (callable.linkage != Callable::Linkage::Extern || !callable.instances.empty()) return false;
  const bool is_unresolved =
      callable.type->signature->result->is(Kind::Error) || !callable.source->template_parameters.empty();
  return is_unresolved ||
         (cx.module.uses_cpp && (!callable.overloads.empty() || callable.type->signature->optional_count > 0));
}

}  // namespace

Expr* construct_with(Context& cx, TypeRef type, const CppChoice& choice, const Exprs& arguments, Loc loc) {
  CppCode code{cx, loc};
  const std::string text = code.constructed(type, code.arguments(arguments, *choice.signature));
  return expiring_object(cx, code.finish(text, choice, cx.types.pointer(type->unqualified)));
}

Expr* resolve_cpp_call(Context& cx, const syntax::Call& call) {
  const syntax::Expr& function = *call.function;
  if (const auto* creation = function.as<syntax::New>())
    return construct(cx, resolve_type(cx, *creation->type), call, true);
  if (!cx.module.uses_cpp) return nullptr;
  if (magic_name(cx, function) == "operator.typeid" && call.arguments.size() == 1) {
    return resolve_typeid(cx, {.expr = call.arguments[0]}, call.loc);
  }
  if (magic_name(cx, function) == "operator.comma" && call.arguments.size() == 2) {
    return overridden_operator(cx, ",", call.arguments, call.loc);
  }
  if (!function.is<syntax::Call>() && !function.is<syntax::StringLiteral>()) {
    const TypeRef type = as_type(cx, function);
    if (type != nullptr && type->is_cpp_class()) return construct(cx, type, call, false);
  }
  const auto* subscript = function.as<syntax::Subscript>();
  const syntax::Expr& base = subscript != nullptr ? *subscript->value : function;
  const syntax::Expr* index = subscript != nullptr ? subscript->index : nullptr;
  const Entity* entity = static_entity(cx, base);
  if (entity != nullptr && entity->form == Entity::Form::Type && is_cpp_template(cx, entity->type) &&
      index != nullptr) {
    // The arguments are wrong; resolving them aloud says how.
    const auto* several = index->as<syntax::Tuple>();
    std::vector<syntax::TypeOrExpr> arguments;
    for (const syntax::Expr* each : several != nullptr ? several->elements : syntax::Exprs{index})
      arguments.push_back({.expr = each});
    return construct(cx, instantiate_cpp_class(cx, entity->type, arguments, call.loc), call, false);
  }
  if (entity != nullptr && entity->form == Entity::Form::Callable && needs_cpp_choice(cx, *entity->callable)) {
    std::vector<Callable*> candidates = entity->callable->overloads;
    candidates.insert(candidates.begin(), entity->callable);
    const CppCall prepared = prepare_call(cx, entity->name, candidates, nullptr, index, call);
    CppCode code{cx, call.loc};
    return prepared.failure != nullptr ? prepared.failure : finish_named_call(code, "", prepared);
  }
  if (const auto* attribute = base.as<syntax::Attribute>(); attribute != nullptr && entity == nullptr) {
    const TypeRef owner = attribute->value->is<syntax::StringLiteral>() ? nullptr : as_type(cx, *attribute->value);
    if (owner != nullptr && owner->is_cpp_class())
      return call_through_class(cx, owner, attribute->attribute.text, index, call);
  }
  const auto* name = base.as<syntax::Name>();
  if (name == nullptr || lookup(cx, "this") == nullptr || (entity != nullptr && entity->form == Entity::Form::Variable))
    return nullptr;
  return call_cpp_method(cx, load_name(cx, "this", call.loc), name->id, index, call);
}

Expr* call_cpp_method(Context& cx, Expr* object, const std::string& name, const syntax::Expr* type_arguments,
                      const syntax::Call& call) {
  const bool is_pointer = object->type->is(Kind::Pointer) || object->type->is(Kind::Array);
  const std::vector<Callable*> methods = cpp_methods(cx, is_pointer ? object->type->element : object->type, name);
  if (methods.empty()) return nullptr;
  if (is_pointer) object = deref(cx, decay(cx, object), object->loc);
  const CppCall prepared = prepare_call(cx, name, methods, object, type_arguments, call);
  if (prepared.failure != nullptr) return prepared.failure;
  CppCode code{cx, call.loc};
  return finish_named_call(code, code.pointer_to(object, prepared.choice.signature->is_const_method) + "->", prepared);
}

Expr* call_cpp_object(Context& cx, Expr* object, const syntax::Call& call) {
  return object->type->is_cpp_class() ? call_cpp_method(cx, object, "operator()", nullptr, call) : nullptr;
}

Expr* cpp_static_member(Context& cx, const syntax::Attribute& attribute) {
  if (!cx.module.uses_cpp || attribute.value->is<syntax::StringLiteral>()) return nullptr;
  const TypeRef owner = as_type(cx, *attribute.value);
  if (owner == nullptr || !owner->is_cpp_class()) return nullptr;
  const std::string& name = attribute.attribute.text;
  const Loc loc = attribute.loc;
  const Scope* members = cpp_members(cx, owner);
  if (Entity* entity = members != nullptr ? members->find(name) : nullptr) return load_entity(cx, *entity, loc);
  if (const types::Field* member = owner->record->field(name)) {
    const std::string cname = owner->cname + "::" + member->cname;
    return variable(cx, cx.module.own(Variable{name, cname, member->type, Variable::Storage::Extern, loc}), loc);
  }
  const std::vector<Callable*> methods = cpp_methods(cx, owner, name);
  if (methods.size() == 1 && methods[0]->is_static && cpp_signature(cx, *methods[0]) != nullptr) {
    return symbol(cx, methods[0]->type, owner->cname + "::" + methods[0]->cname, loc);
  }
  return cx.fail(Diag::Member, loc, "'{}' has no static member '{}'", owner->name, name);
}

Expr* resolve_typeid(Context& cx, const syntax::TypeOrExpr& operand, Loc loc) {
  const Entity* declared = load_declarations(cx, "libcpp.typeinfo")->find("type_info");
  const TypeRef result = cx.types.reference(cx.types.qualified(declared->type, true));
  TypeRef type = operand.expr != nullptr ? as_type(cx, *operand.expr) : resolve_type(cx, *operand.type);
  Expr* value = type == nullptr ? resolve(cx, *operand.expr) : nullptr;
  if (value != nullptr) type = value->type;
  if (type->is(Kind::Error)) return cx.failed(loc);
  CppCode code{cx, loc};
  const bool is_dynamic = value != nullptr && type->is_cpp_class();
  return code.finish(fmt::format("typeid({})", is_dynamic ? code.object(value) : types::c_declaration(type)), result,
                     is_dynamic);
}

bool delete_cpp_object(Context& cx, const Target& target) {
  if (!cx.module.uses_cpp) return false;
  Expr* pointer = nullptr;
  const Body evaluation = collect(cx, [&] {
    const Enter quietly(cx);
    ++cx.muted;
    pointer = target.load();
  });
  if (!pointer->type->is(Kind::Pointer) || !pointer->type->element->is_cpp_class()) return false;
  cx.body->insert(cx.body->end(), evaluation.begin(), evaluation.end());
  // As in `finally: del p`, a pointer that was never assigned is null.
  if (pointer->kind == ExprKind::Variable) pointer->variable->is_checked = false;
  CppCode code{cx, pointer->loc};
  emit_evaluate(cx, code.finish("delete " + code.value(pointer), cx.types.void_, false));
  return true;
}

}  // namespace pyxc::sema
