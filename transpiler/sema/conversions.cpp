// Implicit conversions: between C types, between Python classes, and from each side to the other.
#include <algorithm>
#include <cctype>

#include "sema/bound_classes.h"
#include "sema/constness.h"
#include "sema/cpp.h"
#include "sema/definitions.h"
#include "sema/inferred_origins.h"
#include "sema/large_integers.h"
#include "sema/modules.h"
#include "sema/numbers.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

using checked::Constant;
using types::Character;
using types::Failure;

Expr* cannot_convert(Context& cx, const Expr* value, TypeRef type) {
  Diagnostic& error =
      cx.error(Diag::Conversion, value->loc, "cannot convert '{}' to '{}'", value->type->name, type->name);
  const TypeRef from = value->type->is(Kind::Pointer) ? value->type->element : value->type;
  if (from->is(Kind::Function) && type->is(Kind::Pointer)) {
    error.with_hint("the signatures must agree, with their exception clauses; a C callback is usually 'noexcept'");
  } else if ((value->type->is_real() && type->is_real()) ||
             (value->type->is_pointer_like() && type->is(Kind::Pointer))) {
    error.with_hint(fmt::format("if that is meant, write the cast: <{}>value", type->name));
  }
  return cx.failed(value->loc);
}

// The encoding of C strings, in lower case without dashes; empty if none is set.
std::string string_encoding(const Context& cx) {
  std::string name;
  for (const char each : cx.directives.text("c_string_encoding")) {
    if (each != '-' && each != '_') name += static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  }
  if (name == "default") return "utf8";
  return name == "usascii" ? "ascii" : name;
}

bool function_converts(const types::Signature& from, const types::Signature& to) {
  if (to.nogil && !from.nogil && !from.with_gil) return false;
  if (from.failure == to.failure) return from.error_value == to.error_value;
  if (to.failure == Failure::Check) return from.failure != Failure::Throws;
  if (to.failure != Failure::ValueOrCheck) return to.failure == Failure::Throws && from.failure == Failure::Never;
  return from.failure == Failure::Never || (from.failure == Failure::Value && from.error_value == to.error_value);
}

bool pointee_converts(TypeRef from, TypeRef to) {
  if (from->is(Kind::Function) && to->is(Kind::Function)) {
    return same_but_for_const(from, to) && function_converts(*from->signature, *to->signature);
  }
  if (types::same(from, to)) return true;
  if (from->is(Kind::Pointer) && to->is(Kind::Pointer)) return pointee_converts(from->element, to->element);
  if (from->is(Kind::Record) && to->is(Kind::Record))
    return types::derivation_depth(from, to) >= 0 || adds_only_const(from, to);
  // Declarations only approximate extern typedefs, and C itself lets the sign of a pointee pass.
  if (from->is(Kind::Integer) && to->is(Kind::Integer)) {
    return from->is_approximate || to->is_approximate ||
           (from->bits == to->bits && (from->is_signed == to->is_signed || from->character == Character::Byte));
  }
  return from->is(Kind::Float) && to->is(Kind::Float) && (from->is_approximate || to->is_approximate);
}

Expr* convert_literal(Context& cx, const Expr* value, TypeRef type) {
  const Wide number = *literal_value(value);
  if (type->is(Kind::Float) && magnitude_bits(value) <= 24) {
    return real(cx, type, static_cast<double>(number), value->loc);
  }
  if (type->is(Kind::Bool)) return integer(cx, type, number != 0 ? 1 : 0, value->loc);
  if (is_literal_of(value, type)) return integer(cx, type, value->integer, value->loc);
  return make(cx, ExprKind::Cast, type, value->loc, {copy_of(cx, value)});
}

Expr* convert_number(Context& cx, Expr* value, TypeRef type) {
  const TypeRef from = value->type;
  if (value->kind == ExprKind::Integer) return convert_literal(cx, value, type);
  if (type->is(Kind::Bool))
    return from->is_integral() && from->bits <= 32 ? cast(cx, value, type) : to_condition(cx, value);
  if ((from->is(Kind::Complex) && !type->is(Kind::Complex)) || (from->is(Kind::Float) && type->is_integral())) {
    return cannot_convert(cx, value, type);
  }
  const bool wraps = value->kind == ExprKind::Variable && holds_declared_integers(cx, *value->variable);
  if (value->exactness == Exactness::Exact && type->is(Kind::Integer) && !wraps && !always_fits(value, type)) {
    // It stands for a Python int, which would raise OverflowError here.
    const Loc loc = value->loc;
    if (always_fits(value, cx.types.longlong)) {
      return primitive(
          cx, "int_narrow",
          {type_argument(cx, type, loc), cast(cx, value, cx.types.longlong), c_string(cx, type->name, loc)}, loc, type);
    }
    if (cx.has_gil) return coerce(cx, to_object(cx, value), type);
  }
  return cast(cx, value, type);
}

Expr* number_from_object(Context& cx, Expr* value, TypeRef type) {
  const Loc loc = value->loc;
  if (type->is(Kind::Bool)) return cast(cx, to_condition(cx, value), type);
  if (type->is_integral()) {
    if (const auto code = only_character(value)) return convert_number(cx, integer_literal(cx, *code, loc), type);
  }
  if (!require_gil(cx, loc, "conversion from a Python object")) return cx.failed(loc);
  if (type->is(Kind::Float)) return cast(cx, primitive(cx, "double_from_object", {value}, loc), type);
  if (type->is(Kind::Complex)) return cast(cx, primitive(cx, "complex_from_object", {value}, loc), type);
  if (type->character == Character::Unicode)
    return cast(cx, primitive(cx, "character_from_object", {value}, loc), type);
  if (type->cname == "Py_ssize_t" || type->cname == "Py_hash_t") {
    return cast(cx, primitive(cx, "index_from_object", {value}, loc), type);
  }
  return primitive(cx, "int_from_object", {type_argument(cx, type, loc), value, c_string(cx, type->name, loc)}, loc,
                   type);
}

Expr* string_from_object(Context& cx, Expr* value, TypeRef type) {
  const Loc loc = value->loc;
  if (value->kind == ExprKind::Constant &&
      (value->constant->kind == Constant::Kind::Bytes || value->constant->kind == Constant::Kind::Str)) {
    return cast(cx, c_string(cx, value->constant->text, loc), type);
  }
  const std::string encoding = string_encoding(cx);
  if (encoding == "ascii" || encoding == "utf8") {
    return cast(cx, primitive(cx, "chars_from_text", {value, boolean(cx, encoding == "ascii", loc)}, loc), type);
  }
  if (value->type == cx.types.str) {
    cx.error(Diag::Conversion, loc, "cannot convert 'str' to '{}'", type->name)
        .with_hint("encode it first, or set the directive c_string_encoding");
    return cx.failed(loc);
  }
  return cast(cx, primitive(cx, "chars_from_object", {value}, loc), type);
}

Expr* from_object(Context& cx, Expr* value, TypeRef type) {
  if (type->is_numeric()) return number_from_object(cx, value, type);
  if (type->is(Kind::Pointer) && type->is_c_string()) return string_from_object(cx, value, type);
  if (type->is(Kind::Pointer) && type->element->is(Kind::Void) && !is_none(value)) {
    return cast(cx, string_from_object(cx, value, cx.types.pointer(cx.types.char_)), type);
  }
  if ((type->is(Kind::Record) || type->is(Kind::Array)) && has_python_form(type)) {
    return aggregate_from_object(cx, value, type);
  }
  return cannot_convert(cx, value, type);
}

bool converts_numbers(TypeRef type) { return type->is_builtin("int") || type->is_builtin("float"); }

Expr* exact_number(Context& cx, Expr* value, TypeRef type, bool allows_none, const std::string& name) {
  const Loc loc = value->loc;
  return primitive(cx, type->is_builtin("int") ? "exact_int_from_object" : "exact_float_from_object",
                   {value, boolean(cx, allows_none, loc), c_string(cx, name, loc)}, loc);
}

Expr* convert_object(Context& cx, Expr* value, TypeRef type) {
  const TypeRef from = value->type;
  if (is_none(value) || from->cls->derives_from(type->cls)) return cast(cx, value, type);
  const Loc loc = value->loc;
  if (converts_numbers(type)) return cast(cx, exact_number(cx, value, type, true, ""), type);
  if (value->kind == ExprKind::Constant && type->is_builtin() && type->cls->is_exact) {
    return cannot_convert(cx, value, type);
  }
  return block(cx, [&] {
    Expr* object = once(cx, value);
    emit_evaluate(cx, primitive(cx, type->cls->is_exact ? "check_exact_type" : "check_instance",
                                {object, type_object(cx, type, loc), boolean(cx, true, loc)}, loc));
    return cast(cx, object, type);
  });
}

Expr* literal_to_object(Context& cx, const Expr* value) {
  if (value->kind == ExprKind::Float)
    return constant(cx, {.kind = Constant::Kind::Float, .real = value->real}, value->loc);
  if (value->type->is(Kind::Bool)) {
    return constant(cx, {.kind = value->integer != 0 ? Constant::Kind::True : Constant::Kind::False}, value->loc);
  }
  return constant(cx, {.kind = Constant::Kind::Int, .text = decimal(*literal_value(value))}, value->loc);
}

Expr* boxed(Context& cx, const char* stub, Exprs arguments, const char* class_name) {
  const Loc loc = arguments.back()->loc;
  return primitive(cx, stub, std::move(arguments), loc, cx.types.builtin(class_name));
}

Expr* number_to_object(Context& cx, Expr* value) {
  const TypeRef type = value->type->unqualified;
  if (type->is(Kind::Enum)) {
    if (Expr* member = enumerator_to_object(cx, value)) return member;
  }
  if (type->character == Character::Unicode)
    return boxed(cx, "character_to_object", {cast(cx, value, cx.types.ucs4)}, "str");
  if (value->kind == ExprKind::Integer || (value->kind == ExprKind::Float && type->bits == 64)) {
    return literal_to_object(cx, value);
  }
  if (!require_gil(cx, value->loc, "conversion to a Python object")) return cx.failed(value->loc);
  if (type->is(Kind::Bool)) return boxed(cx, "bint_to_object", {value}, "bool");
  if (type->is(Kind::Float)) return boxed(cx, "double_to_object", {value}, "float");
  if (type->is(Kind::Complex)) return boxed(cx, "complex_to_object", {value}, "complex");
  // The macro takes the value in its own type, which may be wider than any that the stub could name.
  Expr* call =
      boxed(cx, "int_to_object", {type_argument(cx, type, value->loc), zero(cx, cx.types.longlong, value->loc)}, "int");
  if (is_error(call)) return call;
  types::Signature signature = *call->signature;
  signature.parameters[1].type = type;
  Expr* result = raw_call(cx, symbol(cx, cx.types.function(signature), call->operands[0]->text, value->loc),
                          {call->operands[1], value}, value->loc);
  result->never_none = true;
  return result;
}

// Its text ends with it, if no NUL comes first. A header's array may be longer than declared, and so may `char[1]`.
bool is_whole_char_array(const Expr* value) {
  if (!value->type->is(Kind::Array) || value->type->length < 2) return false;
  if (value->kind == ExprKind::Variable) return value->variable->storage != Variable::Storage::Extern;
  const types::Record* owner = value->kind == ExprKind::Field ? value->operands[0]->type->record : nullptr;
  return owner != nullptr && !owner->is_extern;
}

Expr* string_to_object(Context& cx, Expr* value, TypeRef wanted) {
  std::string_view name = cx.directives.text("c_string_type");
  if (wanted->is_builtin("bytes") || wanted->is_builtin("bytearray") || wanted->is_builtin("str"))
    name = wanted->cls->name;
  if (name == "bytes" && is_whole_char_array(value)) {
    return primitive(cx, "array_chars_to_bytes", {value, integer_literal(cx, value->type->length, value->loc)},
                     value->loc);
  }
  if (name == "bytes") return primitive(cx, "chars_to_bytes", {value}, value->loc);
  if (name == "bytearray") return primitive(cx, "chars_to_bytearray", {value}, value->loc);
  const std::string_view encoding = cx.directives.text("c_string_encoding");
  if (encoding.empty()) {
    cx.error(Diag::Conversion, value->loc, "cannot convert '{}' to 'str' without an encoding", value->type->name)
        .with_hint("call .decode(), or set the directive c_string_encoding");
    return cx.failed(value->loc);
  }
  const std::string spelled(encoding == "default" ? "utf8" : encoding);
  return primitive(cx, "chars_to_str", {value, c_string(cx, spelled, value->loc)}, value->loc);
}

Expr* function_to_object(Context& cx, const Expr* value) {
  Callable* callable = callable_of(cx, value);
  if (callable == nullptr) return cannot_convert(cx, value, cx.types.object);
  const bool is_global = callable->is_overridable && callable->self_type == nullptr && callable->substitutions.empty();
  return is_global ? python_half(cx, *callable, value->loc) : python_wrapper(cx, *callable);
}

Expr* convert_c_value(Context& cx, Expr* value, TypeRef type) {
  const TypeRef from = value->type;
  if (from->is_numeric() && type->is_numeric()) return convert_number(cx, value, type);
  if (type->is(Kind::Bool) && from->is_pointer_like()) return to_condition(cx, value);
  if (type->is(Kind::Pointer) && pointer_converts(from, type)) {
    return from->is(Kind::Null) ? zero(cx, type, value->loc) : cast(cx, decay(cx, value), type);
  }
  if (type->is(Kind::Array) && (from->is(Kind::Array) || from->is(Kind::Pointer)) &&
      types::same(from->element, type->element)) {
    if (from->length >= 0 && type->length >= 0 && from->length != type->length) return cannot_convert(cx, value, type);
    return value;
  }
  if (from->is_tuple() && type->is_tuple() && from->members.size() == type->members.size()) {
    return block(cx, [&] {
      Expr* source = once(cx, value);
      Exprs items;
      for (size_t index = 0; index < type->members.size(); ++index) {
        items.push_back(coerce(cx, field(cx, source, from->record->fields[index], value->loc), type->members[index]));
      }
      return any_error(items) ? cx.failed(value->loc) : make(cx, ExprKind::Aggregate, type, value->loc, items);
    });
  }
  if (from->is(Kind::Record) && type->is(Kind::Record) && from->record->cname == type->record->cname) return value;
  return cannot_convert(cx, value, type);
}

}  // namespace

bool require_gil(Context& cx, Loc loc, std::string_view what) {
  if (!cx.has_gil) {
    cx.error(Diag::Gil, loc, "{} needs the GIL", what).with_hint("give the values C types, or put this in 'with gil:'");
  }
  return cx.has_gil;
}

bool pointer_converts(TypeRef from, TypeRef to) {
  if (from->is(Kind::Null)) return true;
  if (from->is(Kind::Function)) return to->element->is(Kind::Void) || pointee_converts(from, to->element);
  if (!from->is_pointer_like()) return false;
  return to->element->is(Kind::Void) || pointee_converts(from->element, to->element);
}

Expr* decay(Context& cx, Expr* value) {
  if (value->type->is(Kind::Array)) return cast(cx, value, cx.types.pointer(value->type->element));
  return value->type->is(Kind::Function) ? cast(cx, value, cx.types.pointer(value->type)) : value;
}

Expr* prefer_c(Expr* value) {
  return value->type->is_object() && value->c_version != nullptr ? value->c_version : value;
}

Expr* to_object(Context& cx, Expr* value) {
  const TypeRef type = value->type;
  if (type->is_object() || is_error(value)) return value;
  if (type->is_numeric()) return number_to_object(cx, value);
  if (type->is_view()) return convert_view(cx, value, cx.types.object);
  if (Expr* object = cpp_to_object(cx, value, cx.types.object)) return object;
  if (Expr* object = bound_to_object(cx, value)) return object;
  if (type->is_c_string()) return string_to_object(cx, value, cx.types.object);
  if (type->is(Kind::Function)) return function_to_object(cx, value);
  if ((type->is(Kind::Record) || type->is(Kind::Array)) && has_python_form(type)) return aggregate_to_object(cx, value);
  if (type->is(Kind::Void)) {
    return block(cx, [&] {
      emit_evaluate(cx, value);
      return none(cx, value->loc);
    });
  }
  return cx.fail(Diag::Conversion, value->loc, "cannot convert '{}' to a Python object", type->name);
}

Expr* coerce(Context& cx, Expr* value, TypeRef type) {
  if (is_error(value)) return value;
  if (type->is(Kind::Error)) return cx.failed(value->loc);
  if (type->is(Kind::Reference)) type = type->element;
  type = type->unqualified;
  const TypeRef from = value->type->unqualified;
  if (from == type) return value;
  if (value->c_version != nullptr && type->is_numeric() && !type->is(Kind::Bool)) {
    const TypeRef computed = value->c_version->type;
    const bool wanted = from->is_object() ? computed->is_integral() || !type->is_integral() : type->is_integral();
    const bool keeps_imaginary_part = type->is(Kind::Complex) && computed->is(Kind::Float);
    const bool holds_more = !type->is_integral() || (type->bits >= 64 && !type->is_signed && computed->is_signed);
    if (wanted && !keeps_imaginary_part && !(cx.has_gil && holds_more && overflows_by_literal(value->c_version)))
      return coerce(cx, value->c_version, type);
  }
  if (Expr* bound = bound_from_object(cx, value, type)) return bound;
  if (Expr* converted = convert_cpp(cx, value, type)) return converted;
  if (from->is_view() || type->is_view()) return convert_view(cx, value, type);
  if (type->is_object()) {
    if (from->is_c_string() && !type->is_builtin("list") && !type->is_builtin("tuple")) {
      value = string_to_object(cx, value, type);
    } else if (from->is(Kind::Array) && from->length >= 0 && (type == cx.types.list || type == cx.types.tuple_object)) {
      value = aggregate_to_object(cx, value);
      if (type == cx.types.tuple_object) value = primitive(cx, "list_to_tuple", {value}, value->loc);
    } else if (type == cx.types.bytes && from->is(Kind::Integer) && from->character != Character::Unicode &&
               (value->exactness == Exactness::Declared || value->kind != ExprKind::Integer)) {
      value = primitive(cx, "byte_to_bytes", {value, boolean(cx, from->character == Character::Byte, value->loc)},
                        value->loc);
    } else if (type->is_builtin("bool") && from->is_real()) {
      value = to_object(cx, to_condition(cx, value));
    } else if (type->is_builtin("int") && from->is_integral()) {
      value = to_object(cx, cast(cx, value, from->is(Kind::Integer) && from->bits > 32 ? from : cx.types.long_));
    } else {
      value = to_object(cx, value);
    }
    return is_error(value) ? value : convert_object(cx, value, type);
  }
  if (from->is_object()) return from_object(cx, value, type);
  if (from->is(Kind::Record) && types::same(from, type) && from->record == type->record) return value;
  return convert_c_value(cx, value, type);
}

Expr* convert_argument(Context& cx, Expr* value, TypeRef type, const std::string& name, bool allows_none) {
  const Loc loc = value->loc;
  if (converts_numbers(type)) return cast(cx, exact_number(cx, value, type, allows_none, name), type);
  const bool is_class = type->is_object() && type->cls->form != types::Class::Form::Any;
  if (!is_class && (allows_none || !type->is_managed())) return coerce(cx, value, type);
  return block(cx, [&] {
    Expr* object = once(cx, value);
    if (!is_class) {
      emit_evaluate(cx, primitive(cx, "check_argument_not_none", {object, c_string(cx, name, loc)}, loc));
      return coerce(cx, object, type);
    }
    emit_evaluate(cx, primitive(cx, "check_argument",
                                {object, type_object(cx, type, loc), boolean(cx, allows_none, loc),
                                 boolean(cx, type->cls->is_exact, loc), c_string(cx, name, loc)},
                                loc));
    return cast(cx, object, type);
  });
}

Expr* to_condition(Context& cx, Expr* value) {
  const Loc loc = value->loc;
  const TypeRef type = value->type->unqualified;
  if (is_error(value)) return value;
  if (stands_for_character(value)) {
    return block(cx, [&] {
      emit_evaluate(cx, value);
      return boolean(cx, true, loc);
    });
  }
  if (value->kind == ExprKind::Integer) return boolean(cx, value->integer != 0, loc);
  if (type->is(Kind::Bool)) return cast(cx, value, cx.types.bint);
  if (type->is_numeric()) return binary(cx, types::Binary::NotEqual, cx.types.bint, value, zero(cx, type, loc), loc);
  if (type->is_pointer_like() || type->is(Kind::Function)) {
    return logical_not(cx, make(cx, ExprKind::IsNull, cx.types.bint, loc, {decay(cx, value)}));
  }
  if (Expr* truth = cpp_condition(cx, value)) return truth;
  if (is_none(value)) return boolean(cx, false, loc);
  return overloaded(cx, "operator truth", {to_object(cx, value)}, loc);
}

Expr* to_index(Context& cx, Expr* value) {
  if (value->c_version != nullptr) value = value->c_version;
  if (value->type->is(Kind::Integer) || is_error(value)) return value;
  if (value->type->is(Kind::Float)) {
    return cx.fail(Diag::Conversion, value->loc, "an index must be an integer, not '{}'", value->type->name);
  }
  return coerce(cx, value, cx.types.ssize);
}

Expr* checked_not_none(Context& cx, Expr* object, const std::string& attribute) {
  if (object->never_none || is_error(object) || !cx.directives.on("nonecheck")) return object;
  const Loc loc = object->loc;
  return block(cx, [&] {
    Expr* value = copy_of(cx, once(cx, object));
    emit_if(cx, is_identical(cx, value, none(cx, loc), loc), [&] {
      emit_evaluate(cx, primitive(cx, "check_none_attribute", {value, c_string(cx, attribute, loc)}, loc));
    });
    value->never_none = true;
    return value;
  });
}

}  // namespace pyxc::sema
