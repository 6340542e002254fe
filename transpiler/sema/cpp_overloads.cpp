// Chooses among the declared overloads of a C++ function, deducing the arguments of templates. The choice settles
// how arguments convert and what the result is; the C++ compiler then chooses again, among the true overloads.
#include "sema/cpp_model.h"
#include "sema/definitions.h"
#include "sema/parts.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

constexpr int kByConstructor = 200;
constexpr int kAtRunTime = 900;  // and more: a Python object, whose conversion may fail

using Deduced = std::map<std::string, TypeRef>;

TypeRef without_reference(TypeRef type) { return type->is(Kind::Reference) ? type->element : type; }

bool is_bytes_constant(const Expr* value) {
  return value->kind == ExprKind::Constant && (value->constant->kind == checked::Constant::Kind::Bytes ||
                                               value->constant->kind == checked::Constant::Kind::Str);
}

// The first argument that mentions a parameter decides it.
void deduce(Context& cx, const syntax::TypeExpr* written, TypeRef actual, Deduced& deduced) {
  if (written == nullptr || actual->is_managed() || actual->is(Kind::Null)) return;
  if (const auto* named = written->as<syntax::NamedType>()) {
    const auto slot = named->path.size() == 1 ? deduced.find(named->path[0]) : deduced.end();
    if (slot != deduced.end() && slot->second == nullptr) slot->second = actual;
  } else if (const auto* qualified = written->as<syntax::QualifiedType>()) {
    deduce(cx, qualified->base, actual->unqualified, deduced);
  } else if (const auto* reference = written->as<syntax::ReferenceType>()) {
    deduce(cx, reference->referent, without_reference(actual), deduced);
  } else if (const auto* pointer = written->as<syntax::PointerType>()) {
    if (actual->element != nullptr && actual->is_pointer_like()) deduce(cx, pointer->pointee, actual->element, deduced);
  } else if (const auto* function = written->as<syntax::FunctionType>()) {
    if (actual->is(Kind::Pointer)) actual = actual->element;
    if (!actual->is(Kind::Function)) return;
    deduce(cx, function->signature.result, actual->signature->result, deduced);
    const auto& parameters = function->signature.parameters;
    for (size_t index = 0; index < std::min(parameters.size(), actual->signature->parameters.size()); ++index) {
      const syntax::Parameter& each = parameters[index];
      deduce(cx, each.type != nullptr ? each.type : each.name_as_type, actual->signature->parameters[index].type,
             deduced);
    }
  } else if (const auto* indexed = written->as<syntax::IndexType>(); indexed != nullptr && actual->is(Kind::Record)) {
    const CppClass* wanted = cpp_class_of(cx, resolve_type(cx, *indexed->base));
    if (wanted == nullptr) return;
    const types::Record& record = *actual->record;
    if (record.template_name != (wanted->generic != nullptr ? wanted->generic : wanted)->type->cname) {
      for (const TypeRef base : record.bases) deduce(cx, written, base, deduced);
      return;
    }
    for (size_t index = 0; index < std::min(indexed->arguments.size(), record.arguments.size()); ++index) {
      deduce(cx, indexed->arguments[index].value.type, record.arguments[index], deduced);
    }
  }
}

TypeRef type_for_deduction(Context& cx, Expr* value) {
  if (is_bytes_constant(value)) return cx.types.c_string;
  return decay(cx, prefer_c(value))->type->unqualified;
}

const types::Signature* resolve_cpp_signature(Context& cx, const Callable& callable) {
  const syntax::FunctionDef& source = *callable.source;
  types::Signature signature =
      *resolve_signature(cx, source.signature, {.function = &source, .is_extern = true})->signature;
  if (source.signature.result == nullptr)
    signature.result = callable.name == "operator bool" ? cx.types.bint : cx.types.void_;
  return cx.types.function(std::move(signature))->signature;
}

// Null if the arguments do not say what the parameters of the template are.
const types::Signature* instance_signature(Context& cx, const Callable& callable, const Exprs& arguments,
                                           const std::vector<TypeRef>& type_arguments, std::vector<TypeRef>& found) {
  const syntax::FunctionDef& source = *callable.source;
  if (type_arguments.size() > source.template_parameters.size()) return nullptr;
  const EnterCppDeclaration inside(cx, cx.module.own(Scope{.form = Scope::Form::Members, .parent = callable.scope}),
                                   true);
  ++cx.muted;
  Deduced deduced;
  for (size_t index = 0; index < source.template_parameters.size(); ++index) {
    deduced[source.template_parameters[index].name.text] =
        index < type_arguments.size() ? type_arguments[index] : nullptr;
  }
  // A literal adapts to the other arguments, so it goes last.
  for (const bool of_literals : {false, true}) {
    for (size_t index = 0; index < std::min(arguments.size(), source.signature.parameters.size()); ++index) {
      const syntax::Parameter& each = source.signature.parameters[index];
      if ((arguments[index]->exactness == Exactness::Weak || is_bytes_constant(arguments[index])) != of_literals)
        continue;
      deduce(cx, each.type != nullptr ? each.type : each.name_as_type, type_for_deduction(cx, arguments[index]),
             deduced);
    }
  }
  for (const syntax::TemplateParameter& each : source.template_parameters) {
    const TypeRef type = deduced[each.name.text];
    if (type == nullptr && !each.optional) return nullptr;
    if (type == nullptr) continue;
    found.push_back(type);
    cx.scope->names[each.name.text] = cx.module.own(
        Entity{.form = Entity::Form::Type, .name = each.name.text, .type = type, .members = cpp_members(cx, type)});
  }
  const types::Signature* signature = resolve_cpp_signature(cx, callable);
  return signature->result->is(Kind::Error) ? nullptr : signature;
}

std::optional<int> binding_cost(const Expr* value, TypeRef parameter, bool is_deduced) {
  if (!parameter->is(Kind::Reference)) return 1;
  const bool is_named = is_place(value) && !value->is_expiring;
  if (parameter->is_rvalue) return !is_named ? std::optional(0) : is_deduced ? std::optional(1) : std::nullopt;
  return parameter->element->is_const != value->type->is_const || !is_named ? 2 : 1;
}

std::optional<int> class_cost(Context& cx, const Expr* value, TypeRef type, bool may_construct) {
  if (const int depth = types::derivation_depth(value->type, type); depth >= 0) return 10 * depth;
  if (value->type->is_object()) {
    if (!has_python_form(type)) return std::nullopt;
    const bool is_text = type->record->arguments.empty();
    if (is_bytes_constant(value)) return is_text ? std::optional(20) : std::nullopt;
    return value->type->is_builtin("bytes") && is_text ? 20 : kAtRunTime;
  }
  if (value->type->is_tuple() && type->record->template_name == "std::pair") return kByConstructor;
  return may_construct && converting_constructor(cx, value, type).callable != nullptr ? std::optional(kByConstructor)
                                                                                      : std::nullopt;
}

std::optional<int> argument_cost(Context& cx, const Expr* value, TypeRef type, bool may_construct) {
  if (type->is(Kind::Error)) return std::nullopt;
  if (type->cname.ends_with("nullptr_t")) {
    return value->type->is(Kind::Null) || value->type->cname == type->cname ? std::optional(0) : std::nullopt;
  }
  if (type->is_cpp_class()) return class_cost(cx, value, type, may_construct);
  if (is_bytes_constant(value)) {
    // A pointer would lose what follows a null byte.
    if (type->is_c_string()) return value->constant->text.find('\0') == std::string::npos ? 3 : 50;
    if (type->is_numeric())
      return value->constant->text.size() == 1 && type->is_integral() ? std::optional(60) : std::nullopt;
  }
  if (value->type->is_builtin("bytes") && type->is_c_string()) return 50;
  return conversion_cost(value, type);
}

std::optional<int> call_cost(Context& cx, const types::Signature& signature, const Exprs& arguments, bool is_deduced,
                             bool may_construct) {
  const auto& parameters = signature.parameters;
  if (arguments.size() + signature.optional_count < parameters.size()) return std::nullopt;
  if (arguments.size() > parameters.size() && !signature.variadic) return std::nullopt;
  int total = (is_deduced ? 1 : 0) + (signature.variadic ? 5 : 0);
  for (size_t index = 0; index < std::min(arguments.size(), parameters.size()); ++index) {
    const TypeRef type = parameters[index].type;
    const auto converting = argument_cost(cx, arguments[index], without_reference(type), may_construct);
    const auto binding = converting == 0 ? binding_cost(arguments[index], type, is_deduced) : 1;
    if (!converting || !binding) return std::nullopt;
    total += *converting + *binding;
  }
  return total;
}

// Overloads that differ only in constness or in how they bind convert their arguments alike.
bool convert_alike(const types::Signature& a, const types::Signature& b, size_t count) {
  for (size_t index = 0; index < std::min({count, a.parameters.size(), b.parameters.size()}); ++index) {
    const TypeRef x = without_reference(a.parameters[index].type);
    const TypeRef y = without_reference(b.parameters[index].type);
    if (!types::same(x, y) && !(x->is_cpp_class() && !has_python_form(x))) return false;
  }
  return true;
}

CppChoice cheapest(Context& cx, const std::vector<Callable*>& candidates, const Expr* object, const Exprs& arguments,
                   const std::vector<TypeRef>& type_arguments, bool may_construct) {
  CppChoice best;
  for (Callable* candidate : candidates) {
    const syntax::Signature& written = candidate->source->signature;
    if (arguments.size() > written.parameters.size() && !written.has_varargs) continue;
    const bool is_template = !candidate->source->template_parameters.empty();
    if (!is_template && !type_arguments.empty()) continue;
    std::vector<TypeRef> deduced;
    const types::Signature* signature = is_template
                                            ? instance_signature(cx, *candidate, arguments, type_arguments, deduced)
                                            : cpp_signature(cx, *candidate);
    std::optional<int> cost =
        signature != nullptr ? call_cost(cx, *signature, arguments, is_template, may_construct) : std::nullopt;
    if (!cost) continue;
    // Declarations often leave `const` out, so a constant object may call any method.
    if (object != nullptr && object->type->is_const != signature->is_const_method) ++*cost;
    if (best.callable == nullptr || *cost < best.cost) {
      best = {candidate, signature, *cost, false, std::move(deduced)};
    } else if (*cost == best.cost && *cost >= kAtRunTime &&
               !convert_alike(*best.signature, *signature, arguments.size())) {
      best.is_ambiguous = true;
    }
  }
  return best;
}

}  // namespace

const types::Signature* cpp_signature(Context& cx, Callable& callable) {
  if (!callable.source->template_parameters.empty()) return nullptr;
  if (callable.type == nullptr || callable.type->signature->result->is(Kind::Error)) {
    const EnterCppDeclaration inside(cx, callable.scope, true);
    callable.type = cx.types.function(*resolve_cpp_signature(cx, callable));
  }
  return callable.type->signature;
}

CppChoice choose_overload(Context& cx, const std::vector<Callable*>& candidates, const Expr* object,
                          const Exprs& arguments, const std::vector<TypeRef>& type_arguments) {
  return cheapest(cx, candidates, object, arguments, type_arguments, true);
}

CppChoice converting_constructor(Context& cx, const Expr* value, TypeRef type) {
  // Declarations do not say which constructors are explicit, and those that take a number or a raw pointer mostly are.
  const TypeRef from = value->type;
  if (!from->is_cpp_class() && !from->is_c_string() && !from->is(Kind::Null) && !from->is(Kind::Function) &&
      !(from->is(Kind::Pointer) && from->element->is(Kind::Function))) {
    return {};
  }
  const CppChoice choice = cheapest(cx, cpp_methods(cx, type, ""), nullptr, {copy_of(cx, value)}, {}, false);
  return choice.callable != nullptr && choice.cost < 100 && !choice.signature->parameters.empty() ? choice
                                                                                                  : CppChoice{};
}

Expr* report_no_overload(Context& cx, const std::string& name, const std::vector<Callable*>& candidates,
                         const Exprs& arguments, const CppChoice& choice, Loc loc) {
  std::string given;
  for (const Expr* each : arguments) given += (given.empty() ? "" : ", ") + each->type->name;
  std::string declared;
  for (const Callable* each : candidates) {
    declared +=
        fmt::format("{}({})", declared.empty() ? "" : " or ", syntax::unparse(each->source->signature.parameters));
  }
  cx.error(Diag::Arguments, loc, "{} form of '{}' takes ({})", choice.is_ambiguous ? "more than one" : "no", name,
           given)
      .with_hint(choice.is_ambiguous || candidates.empty() ? "give the arguments the C types that are meant"
                                                           : "it takes " + declared);
  return cx.failed(loc);
}

}  // namespace pyxc::sema
