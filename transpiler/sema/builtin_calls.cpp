// Calls of builtin functions and methods: picks an expansion, an overload from the stubs, or the general call.
#include <algorithm>

#include "sema/builtin_forms.h"
#include "sema/builtin_sorting.h"
#include "sema/builtins.h"
#include "sema/numbers.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

constexpr int kCodePointBits = 21;

Expr* length_of_c_value(Context& cx, Expr* value, Loc loc) {
  TypeRef type = value->type;
  if (type->is_view()) return view_length(cx, value, loc);
  if (type->is_c_string()) return primitive(cx, "chars_length", {cast(cx, value, cx.types.c_string)}, loc);
  Expr* length = nullptr;
  if (type->character == types::Character::Unicode) {
    length = integer(cx, cx.types.ssize, 1, loc);
  } else if (type->is_tuple()) {
    length = integer(cx, cx.types.ssize, static_cast<int64_t>(type->record->fields.size()), loc);
  } else if (type->is(Kind::Array) && !type->length_text.empty()) {
    length = symbol(cx, cx.types.ssize, "((Py_ssize_t)(" + type->length_text + "))", loc);
  } else {
    return nullptr;
  }
  return as_weak(cx, block(cx, [&] {
                   emit_evaluate(cx, value);
                   return length;
                 }));
}

Expr* code_point(Context& cx, Expr* value, Loc loc) {
  if (value->type->character == types::Character::Unicode) {
    return as_weak_count(cx, cast(cx, value, cx.types.long_), kCodePointBits);
  }
  std::optional<uint32_t> code = only_character(value);
  return code ? integer_literal(cx, *code, loc) : nullptr;
}

// Whether `expr` names a class that cannot be rebound, and whether the test of an object's type alone decides.
enum class KnownClass : uint8_t { No, ByType, ByInstanceCheck };

KnownClass known_class(Context& cx, const syntax::Expr& expr) {
  std::string name = builtin_name(cx, expr);
  TypeRef builtin = name.empty() ? nullptr : cx.types.builtin(name);
  if (builtin != nullptr && builtin->is_builtin()) {
    // Cython code casts what `isinstance` has accepted, so there a proxy's `__class__` must not count.
    return cx.scope->module().is_cython_source ? KnownClass::ByType : KnownClass::ByInstanceCheck;
  }
  Entity* entity = static_entity(cx, expr);
  bool is_extension = entity != nullptr && entity->form == Entity::Form::Type && entity->type->is_extension();
  return is_extension ? KnownClass::ByType : KnownClass::No;
}

Expr* expand_isinstance(Context& cx, const syntax::Call& call) {
  if (call.arguments.size() != 2) return nullptr;
  const syntax::Expr& second = *call.arguments[1];
  syntax::Exprs classes = second.is<syntax::Tuple>() ? second.get<syntax::Tuple>().elements : syntax::Exprs{&second};
  // With any other class among them, all are tested as Python tests them.
  const bool are_known = std::all_of(classes.begin(), classes.end(), [&](const syntax::Expr* each) {
    return known_class(cx, *each) != KnownClass::No;
  });
  if (classes.empty() || (second.is<syntax::Tuple>() && plain_elements(second) == nullptr)) return nullptr;
  return as_weak(cx, block(cx, [&] {
                   Expr* value = once(cx, resolve_object(cx, *call.arguments[0]));
                   Exprs evaluated;
                   for (const syntax::Expr* each : classes) evaluated.push_back(once(cx, resolve_object(cx, *each)));
                   Expr* result = nullptr;
                   for (size_t index = 0; index < classes.size(); ++index) {
                     const bool is_by_type = are_known && known_class(cx, *classes[index]) == KnownClass::ByType;
                     Expr* matches = primitive(cx, is_by_type ? "has_type" : "builtin_isinstance",
                                               {value, evaluated[index]}, call.loc);
                     result = result == nullptr ? matches : logical_or(cx, result, matches);
                   }
                   return result;
                 }));
}

Expr* expand_bool(Context& cx, const syntax::Call& call) {
  if (call.arguments.size() != 1) return nullptr;
  TypeRef type = peek_type(cx, *call.arguments[0]);
  if (type != nullptr && type->is_c_string()) {
    return primitive(cx, "chars_truth", {resolve(cx, *call.arguments[0])}, call.loc);
  }
  Expr* truth = resolve_condition(cx, *call.arguments[0]);
  // A `bint` may hold any int, and the result must be 0 or 1.
  return is_error(truth) ? truth : as_weak(cx, logical_not(cx, logical_not(cx, truth)));
}

Expr* expand_keyword_dict(Context& cx, const syntax::Call& call) {
  auto is_unpacked = [](const syntax::Keyword& keyword) { return keyword.name.empty(); };
  if (!call.arguments.empty() || std::any_of(call.keywords.begin(), call.keywords.end(), is_unpacked)) return nullptr;
  Exprs items;
  for (const syntax::Keyword& keyword : call.keywords) {
    items.push_back(str_constant(cx, keyword.name.text, keyword.name.loc));
    items.push_back(resolve_object(cx, *keyword.value));
  }
  return primitive(cx, "build_dict", items, call.loc);
}

Expr* expand_builtin(Context& cx, const std::string& name, const syntax::Call& call) {
  if (name == "isinstance") return expand_isinstance(cx, call);
  if (name == "bool") return expand_bool(cx, call);
  return expand_scope_builtin(cx, name, call);
}

Expr* apply_builtin(Context& cx, const std::string& name, const Exprs& arguments, Loc loc) {
  if (cx.scope->module().is_cython_source) {
    // Builtins of Python 2 and of Pyrex that Cython still has.
    if (name == "getattr3" && arguments.size() == 3) return primitive(cx, "builtin_getattr_default", arguments, loc);
    if (name == "intern" && arguments.size() == 1) return primitive(cx, "intern_string", arguments, loc);
    if (name == "reload" && arguments.size() == 1) return primitive(cx, "reload_module", arguments, loc);
  }
  Expr* result = nullptr;
  if (name == "len" && arguments.size() == 1) result = length_of_c_value(cx, arguments[0], loc);
  if (name == "ord" && arguments.size() == 1) result = code_point(cx, arguments[0], loc);
  if (result == nullptr && name == "ord" && arguments.size() == 1 && cx.scope->module().is_cython_source) {
    result = primitive(cx, "cython_ord", arguments, loc);
  }
  if (result == nullptr) result = apply_number_builtin(cx, name, arguments, loc);
  return result != nullptr ? result : overloaded(cx, "builtin " + name, arguments, loc);
}

Expr* with_result_class(Context& cx, const std::string& name, Expr* result) {
  if (result->type != cx.types.object) return result;
  TypeRef type = nullptr;
  if (name == "range" || name == "slice" || name == "memoryview" || name == "bytearray") type = cx.types.builtin(name);
  // These can give an instance of a subclass, which Cython code may store in a `str` variable all the same.
  bool gives_text = name == "str" || name == "repr" || name == "ascii" || name == "format";
  if (gives_text && cx.scope->module().is_cython_source) type = cx.types.str;
  if (type == nullptr) return result;
  result = cast(cx, result, type);
  result->never_none = true;
  return result;
}

// The arguments of `decode` in their order, with null for one that is missing; empty if they do not fit.
syntax::Exprs decode_arguments(const syntax::Call& call) {
  syntax::Exprs arguments = call.arguments;
  auto is_starred = [](const syntax::Expr* argument) { return argument->is<syntax::Starred>(); };
  if (arguments.size() > 2 || std::any_of(arguments.begin(), arguments.end(), is_starred)) return {};
  arguments.resize(2);
  for (const syntax::Keyword& keyword : call.keywords) {
    size_t position = keyword.name.text == "errors" ? 1 : 0;
    if ((position == 0 && keyword.name.text != "encoding") || arguments[position] != nullptr) return {};
    arguments[position] = keyword.value;
  }
  return arguments;
}

// `slice` may be null.
Expr* decode_chars(Context& cx, Expr* chars, const syntax::Slice* slice, const syntax::Call& call) {
  auto bound = [&](const syntax::Expr* given, int64_t missing) {
    Expr* fallback = integer(cx, cx.types.ssize, missing, call.loc);
    if (given == nullptr) return fallback;
    Expr* value = prefer_c(resolve(cx, *given));
    if (value->type->is_object()) return primitive(cx, "bound_from_object", {value, fallback}, given->loc);
    return coerce(cx, value, cx.types.ssize);
  };
  Exprs arguments{cast(cx, chars, cx.types.c_string)};
  arguments.push_back(bound(slice != nullptr ? slice->lower : nullptr, 0));
  arguments.push_back(bound(slice != nullptr ? slice->upper : nullptr, INT64_MAX));
  for (const syntax::Expr* argument : decode_arguments(call)) {
    arguments.push_back(argument != nullptr ? resolve_object(cx, *argument) : none(cx, call.loc));
  }
  return primitive(cx, "chars_decode", arguments, call.loc);
}

// What Cython accepts on a builtin type and Python 3 does not.
Expr* call_cython_spelling(Context& cx, Expr* object, const std::string& name, const syntax::Call& call) {
  TypeRef type = object->type;
  const syntax::Exprs& given = call.arguments;
  if (type->is_builtin("bytearray") && name == "append" && given.size() == 1 && given[0]->is<syntax::StringLiteral>()) {
    return overloaded(cx, "method append", {object, resolve_as(cx, *given[0], cx.types.int_)}, call.loc);
  }
  if (type->is_builtin("dict") && name == "has_key" && given.size() == 1) {
    return block(cx, [&] {
      Expr* dict = once(cx, checked_not_none(cx, object, name));
      return primitive(cx, "dict_contains", {resolve_object(cx, *given[0]), dict}, call.loc);
    });
  }
  if (type->is_builtin("dict") && given.empty() && (name.starts_with("iter") || name.starts_with("view"))) {
    std::string view = name.substr(4);
    if (view != "keys" && view != "values" && view != "items") return nullptr;
    return primitive(cx, "dict_" + view, {checked_not_none(cx, object, name)}, call.loc);
  }
  bool is_codec = type->is_builtin("str") ? name == "encode" : type->is_builtin("bytes") && name == "decode";
  if (!is_codec) return nullptr;
  Exprs arguments{object};
  for (const syntax::Expr* each : given) {
    Expr* argument = resolve_object(cx, *each);
    bool is_bytes_literal = argument->kind == ExprKind::Constant && argument->type->is_builtin("bytes");
    arguments.push_back(is_bytes_literal ? str_constant(cx, argument->constant->text, each->loc) : argument);
  }
  return overloaded(cx, "method " + name, arguments, call.loc);
}

// `object.strip()` and the like, where `object` is untyped. The arguments are evaluated before the method is looked
// up, so they are kept to names and literals.
Expr* call_likely_str_method(Context& cx, Expr* object, const std::string& name, const syntax::Call& call) {
  const std::string guess = "likely_str_" + name;
  auto is_simple = [](const syntax::Expr* each) {
    return each->is<syntax::Name>() || each->is<syntax::StringLiteral>();
  };
  if (object->type != cx.types.object || !cx.module.primitives.contains(guess) ||
      !cx.directives.on("optimize.guess_builtins") ||
      !std::all_of(call.arguments.begin(), call.arguments.end(), is_simple)) {
    return nullptr;
  }
  Exprs arguments{object};
  for (const syntax::Expr* each : call.arguments) arguments.push_back(resolve_object(cx, *each));
  return primitive(cx, guess, arguments, call.loc);
}

bool is_name_chain(const syntax::Expr& expr) {
  const auto* attribute = expr.as<syntax::Attribute>();
  return attribute != nullptr ? is_name_chain(*attribute->value) : expr.is<syntax::Name>();
}

}  // namespace

TypeRef peek_type(Context& cx, const syntax::Expr& expr) {
  if (!is_name_chain(expr)) return nullptr;
  Entity* entity = static_entity(cx, expr);
  if (entity != nullptr && entity->form != Entity::Form::Variable) return nullptr;
  Enter enter(cx);
  ++cx.muted;
  return resolve(cx, expr)->type;
}

const syntax::Call* as_builtin_call(Context& cx, const syntax::Expr& expr, std::string_view name) {
  const auto* call = expr.as<syntax::Call>();
  return call != nullptr && is_plain(*call) && builtin_name(cx, *call->function) == name ? call : nullptr;
}

const syntax::Exprs* plain_elements(const syntax::Expr& expr) {
  const syntax::Exprs* elements = nullptr;
  if (const auto* tuple = expr.as<syntax::Tuple>()) elements = &tuple->elements;
  if (const auto* list = expr.as<syntax::List>()) elements = &list->elements;
  auto is_starred = [](const syntax::Expr* element) { return element->is<syntax::Starred>(); };
  return elements == nullptr || std::any_of(elements->begin(), elements->end(), is_starred) ? nullptr : elements;
}

Expr* as_weak(Context& cx, Expr* value) {
  Expr* result = copy_of(cx, value);
  result->exactness = Exactness::Weak;
  return result;
}

Expr* as_weak_count(Context& cx, Expr* value, int bits) {
  Expr* result = as_weak(cx, value);
  result->magnitude_bits = bits;
  result->non_negative = true;
  return result;
}

Expr* call_builtin(Context& cx, const std::string& name, const syntax::Call& call) {
  if (name == "dict" && !call.keywords.empty()) {
    if (Expr* result = expand_keyword_dict(cx, call)) return result;
  }
  if (Expr* result = name == "sorted" ? expand_sorted(cx, call) : nullptr) return result;
  if (Expr* result = expand_generator_consumer(cx, name, call)) return result;
  if (!is_plain(call)) return general_call(cx, resolve_object(cx, *call.function), call);
  if (Expr* result = expand_builtin(cx, name, call)) return result;

  const syntax::Exprs* given = &call.arguments;
  if ((name == "min" || name == "max") && given->size() == 1) {
    const syntax::Exprs* elements = plain_elements(*given->front());
    if (elements != nullptr && elements->size() > 1) given = elements;
  }
  Exprs arguments;
  for (const syntax::Expr* argument : *given) arguments.push_back(resolve(cx, *argument));
  if (any_error(arguments)) return cx.failed(call.loc);
  Expr* result = apply_builtin(cx, name, arguments, call.loc);
  if (result == nullptr) result = call_object(cx, resolve_object(cx, *call.function), arguments, call.loc);
  return with_result_class(cx, name, result);
}

Expr* call_special_method(Context& cx, Expr* object, const std::string& name, const syntax::Call& call) {
  if (name == "decode" && object->type->is_c_string() && !decode_arguments(call).empty()) {
    return decode_chars(cx, object, nullptr, call);
  }
  if (Expr* result = name == "sort" ? expand_sort_method(cx, object, call) : nullptr) return result;
  if (!is_plain(call)) return nullptr;
  if (name == "conjugate" && object->type->is(Kind::Complex) && call.arguments.empty()) {
    return unary(cx, types::Unary::Conjugate, object->type->unqualified, object, call.loc);
  }
  if (cx.scope->module().is_cython_source) {
    if (Expr* result = call_cython_spelling(cx, object, name, call)) return result;
  }
  // `join` makes a list of its argument before it looks at any item.
  if (name == "join" && object->kind == ExprKind::Constant && call.arguments.size() == 1 &&
      (object->type->is_builtin("str") || object->type->is_builtin("bytes"))) {
    Expr* items = expand_generator_list(cx, *call.arguments[0]);
    if (items != nullptr) return is_error(items) ? items : overloaded(cx, "method join", {object, items}, call.loc);
  }
  return call_likely_str_method(cx, object, name, call);
}

Expr* call_special_attribute(Context& cx, const syntax::Attribute& attribute, const syntax::Call& call) {
  const auto* subscript = attribute.value->as<syntax::Subscript>();
  if (subscript == nullptr || attribute.attribute.text != "decode" || decode_arguments(call).empty()) return nullptr;
  const auto* slice = subscript->index->as<syntax::Slice>();
  if (slice == nullptr || slice->step != nullptr) return nullptr;
  TypeRef type = peek_type(cx, *subscript->value);
  if (type == nullptr || !type->is_c_string()) return nullptr;
  return decode_chars(cx, resolve(cx, *subscript->value), slice, call);
}

}  // namespace pyxc::sema
