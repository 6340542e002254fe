// Types as the source spells them: in declarations, in expressions and in annotations.
#include <algorithm>
#include <utility>

#include "sema/compile_time.h"
#include "sema/cpp.h"
#include "sema/definitions.h"
#include "sema/misspellings.h"
#include "sema/modules.h"
#include "sema/numbers.h"
#include "sema/parts.h"
#include "sema/record_nesting.h"
#include "sema/views.h"
#include "syntax/parser.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

struct FusedTypes {
  std::map<std::string, TypeRef> predefined;
  std::vector<TypeRef>* met = nullptr;
};

TypeRef predefined_fused(Context& cx, const std::string& name) {
  static const std::map<std::string, std::vector<const char*>> kMembers = {
      {"integral", {"short", "int", "long"}},
      {"floating", {"float", "double"}},
      {"numeric", {"short", "int", "long", "float", "double", "float complex", "double complex"}}};
  const auto found = kMembers.find(name);
  if (found == kMembers.end()) return nullptr;
  TypeRef& type = cx.part<FusedTypes>().predefined[name];
  if (type == nullptr) {
    std::vector<TypeRef> members;
    for (const char* each : found->second) members.push_back(cx.types.scalar(each));
    type = cx.types.fused(name, members);
  }
  return type;
}

TypeRef entity_type(Context& cx, const Entity* entity) {
  if (entity == nullptr) return nullptr;
  const TypeRef type = entity->form == Entity::Form::Magic  ? magic_type(cx, entity->text)
                       : entity->form == Entity::Form::Type ? entity->type
                                                            : nullptr;
  return type != nullptr ? substituted(cx, type) : nullptr;
}

TypeRef nested_type(Context& cx, TypeRef outer, const std::string& name) {
  const Scope* members = outer != nullptr ? cpp_members(cx, outer) : nullptr;
  return members != nullptr ? entity_type(cx, members->find(name)) : nullptr;
}

// A variable may have the name of a type, so a search for a type goes on past it.
const Entity* lookup_type_name(Context& cx, const std::string& name) {
  for (const Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
    const Entity* entity = scope->find(name);
    if (entity != nullptr && (entity->form == Entity::Form::Type || entity->form == Entity::Form::Module ||
                              entity->form == Entity::Form::Magic)) {
      return entity;
    }
  }
  return nullptr;
}

// `typing.List` or an imported `List`, as the type in a `cdef` statement.
TypeRef typing_class(Context& cx, const syntax::NamedType& named) {
  const Entity* imported = named.path.size() == 1 ? lookup(cx, named.path[0]) : nullptr;
  const std::string name =
      imported != nullptr && imported->form == Entity::Form::Global ? imported->text : syntax::unparse(named);
  static const std::map<std::string, const char*> kClasses = {{"typing.List", "list"},
                                                              {"typing.Dict", "dict"},
                                                              {"typing.Set", "set"},
                                                              {"typing.FrozenSet", "frozenset"},
                                                              {"typing.Tuple", "tuple"}};
  const auto found = kClasses.find(name);
  return found != kClasses.end() ? cx.types.builtin(found->second) : nullptr;
}

TypeRef named_type(Context& cx, const syntax::NamedType& named) {
  const Entity* entity = named.is_basic ? nullptr : lookup_type_name(cx, named.path[0]);
  for (size_t index = 1; entity != nullptr && index < named.path.size(); ++index)
    entity = member_entity(cx, *entity, named.path[index]);
  TypeRef type = entity_type(cx, entity);
  // As with `cimport`, a predefined type is found in any module.
  const Entity* first = named.is_basic ? nullptr : lookup_type_name(cx, named.path[0]);
  const bool is_in_module = first != nullptr && first->form == Entity::Form::Module;
  if (type == nullptr && (named.path.size() == 1 || is_in_module)) type = predefined_type(cx, named.path.back());
  if (type == nullptr) type = typing_class(cx, named);
  if (type == nullptr && named.is_basic && named.path[0].ends_with(" complex")) {
    cx.unsupported(named.loc, "a complex type with integer parts");
  } else if (type == nullptr) {
    cx.error(Diag::Undeclared, named.loc, "'{}' is not a type", syntax::unparse(named))
        .with_hint(spelling_of_type(cx, named).hint("declare it first, or cimport it"));
  }
  return type != nullptr ? type : cx.types.error;
}

TypeRef array_of(Context& cx, TypeRef element, const syntax::Expr* size, Loc loc) {
  if (element->is_managed() || element->is(Kind::Void)) {
    cx.error(Diag::Declaration, loc, "an array cannot hold '{}'", element->name);
    return cx.types.error;
  }
  if (element->is(Kind::Error)) return element;
  if (size == nullptr) return cx.types.array(element, -1);
  const Expr* length = resolve(cx, *size);
  if (is_error(length)) return cx.types.error;
  const auto value = constant_integer(cx, length);
  if (value && *value >= 0) return cx.types.array(element, *value);
  if (const auto text = value ? std::nullopt : constant_text(length)) return cx.types.array(element, *text);
  cx.error(Diag::Constant, size->loc, "the size of an array must be a constant that is not negative")
      .with_hint("use an enum or DEF constant, or allocate the memory");
  return cx.types.error;
}

// `T[2][3]` is two arrays of three, so the later size goes innermost.
TypeRef with_inner_dimension(Context& cx, TypeRef base, const syntax::Expr* size, Loc loc) {
  if (!base->is(Kind::Array) || base->canonical != base) return array_of(cx, base, size, loc);
  const TypeRef element = with_inner_dimension(cx, base->element, size, loc);
  return base->length >= 0 ? cx.types.array(element, base->length) : cx.types.array(element, base->length_text);
}

TypeRef pointer_to(Context& cx, TypeRef pointee, Loc loc) {
  if (pointee->is_object()) {
    cx.error(Diag::Declaration, loc, "a pointer cannot point to a Python object")
        .with_hint("use 'PyObject*', from cpython.ref");
    return cx.types.error;
  }
  return pointee->is(Kind::Error) ? pointee : cx.types.pointer(pointee);
}

TypeRef indexed_type(Context& cx, const syntax::IndexType& indexed) {
  const TypeRef base = resolve_type(cx, *indexed.base);
  if (base->is(Kind::Error)) return base;
  if (is_cpp_template(cx, base)) {
    std::vector<syntax::TypeOrExpr> arguments;
    for (const auto& each : indexed.arguments) arguments.push_back(each.value);
    return instantiate_cpp_class(cx, base, arguments, indexed.loc);
  }
  if (base->is_builtin()) return base;  // `list[int]` says nothing that is checked
  if (base->is_object()) {
    const TypeRef buffer = buffer_type(cx, base, indexed);
    return buffer != nullptr ? buffer : base;
  }
  if (indexed.arguments.size() == 1 && indexed.arguments[0].value.expr != nullptr) {
    return with_inner_dimension(cx, base, indexed.arguments[0].value.expr, indexed.loc);
  }
  cx.error(Diag::Declaration, indexed.loc, "'{}' takes no such arguments", base->name);
  return cx.types.error;
}

TypeRef tuple_type(Context& cx, const std::vector<TypeRef>& members, Loc loc) {
  for (const TypeRef member : members) {
    if (member->is(Kind::Error)) return member;
    if (member->is_managed()) {
      cx.error(Diag::Declaration, loc, "a C tuple cannot hold '{}'", member->name);
      return cx.types.error;
    }
  }
  const auto generic = std::find_if(members.begin(), members.end(), [](TypeRef each) { return each->is(Kind::Fused); });
  for (const TypeRef member : members) check_nesting(member, nullptr);
  return generic != members.end() ? *generic : cx.types.tuple(members);  // each instance resolves it afresh
}

syntax::Exprs index_items(const syntax::Expr& index) {
  const auto* tuple = index.as<syntax::Tuple>();
  return tuple != nullptr ? tuple->elements : syntax::Exprs{&index};
}

TypeRef subscripted_type(Context& cx, const syntax::Subscript& subscript) {
  const syntax::Exprs items = index_items(*subscript.index);
  if (const auto modifier = magic_name(cx, *subscript.value); modifier && !magic_type(cx, *modifier)) {
    const TypeRef inner = as_type(cx, *subscript.index);
    if (inner == nullptr) return nullptr;
    if (modifier == "pointer") return pointer_to(cx, inner, subscript.loc);
    if (modifier == "restrict") return inner;
    return modifier == "const" || modifier == "volatile"
               ? cx.types.qualified(inner, modifier == "const", modifier == "volatile")
               : nullptr;
  }
  const TypeRef base = as_type(cx, *subscript.value);
  if (base == nullptr || items.empty()) return base;
  if (is_cpp_template(cx, base)) {
    std::vector<syntax::TypeOrExpr> arguments;
    for (const syntax::Expr* each : items) arguments.push_back({.expr = each});
    return instantiate_cpp_class(cx, base, arguments, subscript.loc);
  }
  std::vector<const syntax::Slice*> axes;
  for (const syntax::Expr* each : items) {
    if (const auto* slice = each->as<syntax::Slice>()) axes.push_back(slice);
  }
  if (axes.size() == items.size()) return view_type(cx, base, axes, subscript.loc);
  if (base == cx.types.tuple_object) {
    std::vector<TypeRef> members;
    for (const syntax::Expr* each : items) {
      const TypeRef member = annotation_type(cx, *each).type;
      if (member == nullptr || member->is_managed()) return base;
      members.push_back(member);
    }
    return tuple_type(cx, members, subscript.loc);
  }
  if (base->is_object()) return base;
  return items.size() == 1 ? with_inner_dimension(cx, base, items[0], subscript.loc) : nullptr;
}

TypeRef called_type(Context& cx, const syntax::Call& call) {
  const auto name = magic_name(cx, *call.function);
  if (!name || call.arguments.empty()) return nullptr;
  if (name == "typeof") return type_of(cx, *call.arguments[0]);
  std::vector<TypeRef> members;
  for (const syntax::Expr* each : call.arguments) members.push_back(as_type(cx, *each));
  if (members[0] == nullptr) return nullptr;
  if (name == "pointer") return pointer_to(cx, members[0], call.loc);
  if (name == "array" && members.size() == 2) return array_of(cx, members[0], call.arguments[1], call.loc);
  return name == "typedef" ? members[0] : nullptr;
}

// An expression cannot spell `float complex` or `unsigned int`, so Cython source may use the names that the `cython`
// module has for them.
TypeRef one_word_type(Context& cx, const std::string& name) {
  const Scope& module = cx.scope->module();
  const TypeRef type = module.is_cython_source && !module.has_star_import ? magic_type(cx, name) : nullptr;
  return type != nullptr && (type->is_numeric() || type->is(Kind::Pointer)) ? type : nullptr;
}

const syntax::Expr* parsed(Context& cx, const syntax::StringLiteral& text) {
  return syntax::parse_expression(text.text, text.loc, {.cython = cx.scope->module().is_cython_source}, cx.tree);
}

// The last word of `typing.Optional` or `Optional`, unless something declared here has that name.
std::string typing_name(Context& cx, const syntax::Expr& expr) {
  if (const auto* attribute = expr.as<syntax::Attribute>()) return attribute->attribute.text;
  const auto* name = expr.as<syntax::Name>();
  if (name == nullptr || lookup_type_name(cx, name->id) != nullptr) return {};
  const Entity* imported = lookup(cx, name->id);
  const bool is_renamed =
      imported != nullptr && imported->form == Entity::Form::Global && imported->text.starts_with("typing.");
  return is_renamed ? imported->text.substr(imported->text.rfind('.') + 1) : name->id;
}

bool is_none_literal(const syntax::Expr& expr) {
  const auto* literal = expr.as<syntax::Constant>();
  return literal != nullptr && literal->value == syntax::Constant::Value::None;
}

Annotated or_none(Context& cx, const syntax::Expr& annotation) {
  const std::string name = builtin_name(cx, annotation);
  const TypeRef type = name == "float" || name == "complex" || name == "bool" ? cx.types.builtin(name)
                                                                              : annotation_type(cx, annotation).type;
  return {type != nullptr && type->is_managed() ? type : nullptr, true};
}

std::optional<Annotated> typing_form(Context& cx, const syntax::Expr& annotation) {
  if (const auto* either = annotation.as<syntax::BinOp>();
      either != nullptr && either->op == syntax::BinaryOperator::Or) {
    if (is_none_literal(*either->right)) return or_none(cx, *either->left);
    return is_none_literal(*either->left) ? or_none(cx, *either->right) : Annotated{};
  }
  const auto* subscript = annotation.as<syntax::Subscript>();
  const std::string name = typing_name(cx, subscript != nullptr ? *subscript->value : annotation);
  static const std::map<std::string, const char*> kAliases = {
      {"List", "list"}, {"Dict", "dict"}, {"Set", "set"}, {"FrozenSet", "frozenset"}, {"Tuple", "tuple"}};
  if (const auto alias = kAliases.find(name); alias != kAliases.end())
    return Annotated{cx.types.builtin(alias->second)};
  if (subscript == nullptr) return std::nullopt;
  const syntax::Exprs items = index_items(*subscript->index);
  if (items.empty()) return std::nullopt;
  if (name == "Optional") return or_none(cx, *items[0]);
  if (name == "Final" || name == "Annotated" || name == "InitVar" || name == "ClassVar")
    return annotation_type(cx, *items[0]);
  if (name != "Union") return std::nullopt;
  if (items.size() == 2 && is_none_literal(*items[0]) != is_none_literal(*items[1]))
    return or_none(cx, *items[is_none_literal(*items[0]) ? 1 : 0]);
  return Annotated{};
}

}  // namespace

TypeRef predefined_type(Context& cx, const std::string& name) {
  if (const TypeRef scalar = cx.types.scalar(name)) return scalar;
  if (name == "complex") return cx.types.double_complex;
  if (name == "unicode" || name == "basestring") return cx.types.str;
  if (name == "frozendict") return cx.options.python_minor < 15 ? cx.types.dict : cx.types.object;
  if (name == "Py_buffer" || name == "Py_complex" || name == "Py_tss_t") {
    const TypeRef record = cx.types.opaque(name);
    const auto add = [&](const char* member, TypeRef type) {
      record->record->fields.push_back({member, member, type});
    };
    if (record->record->fields.empty() && name == "Py_buffer") {
      for (const char* each : {"buf", "internal"}) add(each, cx.types.void_pointer);
      for (const char* each : {"len", "itemsize"}) add(each, cx.types.ssize);
      for (const char* each : {"readonly", "ndim"}) add(each, cx.types.int_);
      for (const char* each : {"shape", "strides", "suboffsets"}) add(each, cx.types.pointer(cx.types.ssize));
      add("obj", cx.types.object);
      add("format", cx.types.pointer(cx.types.char_));
    } else if (record->record->fields.empty() && name == "Py_complex") {
      for (const char* each : {"real", "imag"}) add(each, cx.types.double_);
    }
    return record;
  }
  return cx.types.builtin(name);
}

TypeRef magic_type(Context& cx, const std::string& name) {
  static const std::map<std::string, const char*> kSpellings = {{"schar", "signed char"},
                                                                {"uchar", "unsigned char"},
                                                                {"sshort", "short"},
                                                                {"ushort", "unsigned short"},
                                                                {"sint", "int"},
                                                                {"uint", "unsigned int"},
                                                                {"slong", "long"},
                                                                {"ulong", "unsigned long"},
                                                                {"longlong", "long long"},
                                                                {"slonglong", "long long"},
                                                                {"ulonglong", "unsigned long long"},
                                                                {"longdouble", "long double"},
                                                                {"floatcomplex", "float complex"},
                                                                {"doublecomplex", "double complex"},
                                                                {"longdoublecomplex", "long double complex"},
                                                                {"complex", "double complex"}};
  if (const auto spelling = kSpellings.find(name); spelling != kSpellings.end())
    return cx.types.scalar(spelling->second);
  if (const TypeRef scalar = cx.types.scalar(name)) return scalar;
  if (const TypeRef fused = predefined_fused(cx, name)) return fused;
  if (name == "unicode" || name == "basestring" || name == "Py_tss_t") return predefined_type(cx, name);
  if (const TypeRef builtin = cx.types.builtin(name)) return builtin;
  if (name.starts_with("view.")) return view_magic_type(cx, name.substr(5));
  if (name == "array") return view_magic_type(cx, name);
  const size_t split = name.find('_');
  if (split == std::string::npos) return nullptr;
  const std::string prefix = name.substr(0, split);
  const std::string rest = name.substr(split + 1);
  if (prefix == "py") return cx.types.builtin(rest == "long" ? "int" : rest);
  TypeRef type = magic_type(cx, rest);
  if (type == nullptr || prefix == "const") return type != nullptr ? cx.types.qualified(type, true) : nullptr;
  if (prefix.empty() || prefix.find_first_not_of('p') != std::string::npos) return nullptr;
  for (size_t level = 0; level < prefix.size(); ++level) type = cx.types.pointer(type);
  return type;
}

TypeRef substituted(Context& cx, TypeRef type) {
  if (type->element != nullptr && !type->is(Kind::Complex)) {
    const TypeRef element = substituted(cx, type->element);
    if (element == type->element) return type;
    if (type->is_view()) return cx.types.view(element, type->axes);
    if (type->is(Kind::Array))
      return type->length >= 0 ? cx.types.array(element, type->length) : cx.types.array(element, type->length_text);
    return type->is(Kind::Pointer) ? cx.types.pointer(element) : cx.types.reference(element, type->is_rvalue);
  }
  if (!type->is(Kind::Fused)) return type;
  for (const Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
    for (const auto& each : scope->substitutions) {
      if (each.fused == type->canonical) return cx.types.qualified(each.actual, type->is_const, type->is_volatile);
    }
  }
  std::vector<TypeRef>* met = cx.part<FusedTypes>().met;
  if (met != nullptr && std::find(met->begin(), met->end(), type->canonical) == met->end())
    met->push_back(type->canonical);
  return type;
}

std::vector<TypeRef> fused_types_in(Context& cx, const std::function<void()>& resolve) {
  std::vector<TypeRef> met;
  std::vector<TypeRef>* const outer = std::exchange(cx.part<FusedTypes>().met, &met);
  resolve();
  cx.part<FusedTypes>().met = outer;
  return met;
}

TypeRef fused_type(Context& cx, std::string name, const std::vector<TypeRef>& members) {
  std::vector<TypeRef> flat;
  for (const TypeRef member : members) {
    // A member such as `floating[:]` stands for one type for each member of the fused type in it.
    const std::vector<TypeRef> inner = fused_types_in(cx, [&] { substituted(cx, member); });
    for (const TypeRef actual : inner.empty() ? std::vector{member} : inner[0]->members) {
      const Enter instance(cx, inner.empty() ? cx.scope : instance_scope(cx, {{inner[0], actual, 0}}));
      const TypeRef type = substituted(cx, member);
      if (!type->is(Kind::Error) && std::find(flat.begin(), flat.end(), type) == flat.end()) flat.push_back(type);
    }
  }
  return flat.empty() ? cx.types.error : cx.types.fused(std::move(name), std::move(flat));
}

TypeRef resolve_type(Context& cx, const syntax::TypeExpr& type) {
  using K = syntax::TypeKind;
  switch (type.kind) {
    case K::NamedType: return named_type(cx, type.get<syntax::NamedType>());
    case K::PointerType: return pointer_to(cx, resolve_type(cx, *type.get<syntax::PointerType>().pointee), type.loc);
    case K::ReferenceType: {
      const TypeRef referent = resolve_type(cx, *type.get<syntax::ReferenceType>().referent);
      if (referent->is(Kind::Error)) return referent;
      return cx.types.reference(referent, type.get<syntax::ReferenceType>().is_rvalue);
    }
    case K::ArrayType: {
      const auto& array = type.get<syntax::ArrayType>();
      const TypeRef element = resolve_type(cx, *array.element);
      // `vector items[int]` is `vector[int] items`.
      if (array.size != nullptr && is_cpp_template(cx, element) && as_type(cx, *array.size) != nullptr)
        return instantiate_cpp_class(cx, element, {{.expr = array.size}}, type.loc);
      return array_of(cx, element, array.size, type.loc);
    }
    case K::QualifiedType: {
      const auto& qualified = type.get<syntax::QualifiedType>();
      const TypeRef base = resolve_type(cx, *qualified.base);
      return base->is(Kind::Error) ? base : cx.types.qualified(base, qualified.is_const, qualified.is_volatile);
    }
    case K::FunctionType:
      return resolve_signature(cx, type.get<syntax::FunctionType>().signature,
                               {.is_extern = cx.extern_block != nullptr});
    case K::TupleType: {
      std::vector<TypeRef> members;
      for (const syntax::TypeExpr* each : type.get<syntax::TupleType>().elements)
        members.push_back(resolve_type(cx, *each));
      return tuple_type(cx, members, type.loc);
    }
    case K::ViewType: {
      const auto& view = type.get<syntax::ViewType>();
      const TypeRef element = resolve_type(cx, *view.element);
      return element->is(Kind::Error) ? element : view_type(cx, element, view.axes, type.loc);
    }
    case K::IndexType: return indexed_type(cx, type.get<syntax::IndexType>());
    case K::TypeofType: return type_of(cx, *type.get<syntax::TypeofType>().operand);
    case K::NestedType: break;
  }
  const auto& nested = type.get<syntax::NestedType>();
  const TypeRef outer = resolve_type(cx, *nested.base);
  if (outer->is(Kind::Error) || outer->is(Kind::Fused)) return outer;
  if (const TypeRef inner = nested_type(cx, outer, nested.name)) return inner;
  cx.error(Diag::Member, type.loc, "'{}' has no nested type '{}'", outer->name, nested.name);
  return cx.types.error;
}

TypeRef as_type(Context& cx, const syntax::Expr& expr) {
  const Enter quietly(cx);
  ++cx.muted;
  TypeRef type = nullptr;
  if (const auto* name = expr.as<syntax::Name>()) {
    const Entity* entity = lookup(cx, name->id);
    type = entity != nullptr ? entity_type(cx, entity) : predefined_type(cx, name->id);
    if (type == nullptr && entity == nullptr) type = one_word_type(cx, name->id);
  } else if (const auto* attribute = expr.as<syntax::Attribute>()) {
    type = entity_type(cx, static_entity(cx, expr));
    if (type == nullptr && cx.module.uses_cpp)
      type = nested_type(cx, as_type(cx, *attribute->value), attribute->attribute.text);
  } else if (const auto* subscript = expr.as<syntax::Subscript>()) {
    type = subscripted_type(cx, *subscript);
  } else if (const auto* call = expr.as<syntax::Call>()) {
    type = called_type(cx, *call);
  } else if (const auto* operand = expr.as<syntax::TypeOperand>()) {
    type = resolve_type(cx, *operand->type);
  } else if (const auto* text = expr.as<syntax::StringLiteral>()) {
    if (const syntax::TypeExpr* spelled = syntax::parse_type(text->text, text->loc, cx.tree))
      type = resolve_type(cx, *spelled);
    const syntax::Expr* inner = type == nullptr || type->is(Kind::Error) ? parsed(cx, *text) : nullptr;
    if (inner != nullptr) type = as_type(cx, *inner);
  } else if (const auto* tuple = expr.as<syntax::Tuple>(); tuple != nullptr && !tuple->elements.empty()) {
    std::vector<TypeRef> members;
    for (const syntax::Expr* each : tuple->elements) members.push_back(as_type(cx, *each));
    if (std::find(members.begin(), members.end(), nullptr) == members.end()) type = tuple_type(cx, members, expr.loc);
  }
  return type != nullptr && type->is(Kind::Error) ? nullptr : type;
}

Annotated annotation_type(Context& cx, const syntax::Expr& annotation) {
  if (!cx.scope->module().annotations_declare_types || !cx.directives.on("annotation_typing")) return {};
  if (const auto* text = annotation.as<syntax::StringLiteral>()) {
    const syntax::Expr* inner = parsed(cx, *text);
    const Annotated result = inner != nullptr ? annotation_type(cx, *inner) : Annotated{};
    return result.type != nullptr || result.allows_none ? result : Annotated{as_type(cx, annotation)};
  }
  if (const auto form = typing_form(cx, annotation)) return *form;
  // The names that Python and C share mean Python's types here; a float is held as a double all the same.
  const std::string name = builtin_name(cx, annotation);
  if (name == "int" || name == "complex") return {cx.types.builtin(name)};
  if (name == "float") return {cx.types.double_};
  if (name == "bool") return {cx.types.bint};
  const TypeRef type = as_type(cx, annotation);
  if (type != nullptr && type->is_builtin() && !type->cls->is_exact && type != cx.types.type_object) return {};
  return {type, type == cx.types.object};
}

}  // namespace pyxc::sema
