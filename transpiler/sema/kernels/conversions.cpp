// Which type can hold two others, and how a value becomes one of another type.
#include <algorithm>
#include <cmath>

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

using types::Binary;

// The bits of the narrowest float that NumPy thinks can hold the number, or each of its parts.
int float_bits_for(TypeRef number) {
  if (number->is(Kind::Complex)) return number->bits / 2;
  if (number->is(Kind::Float)) return number->bits;
  return number->bits <= 16 ? 32 : 64;
}

TypeRef unified_arrays(Context& cx, TypeRef a, TypeRef b) {
  if (a->axes.size() != b->axes.size() || a->element->unqualified != b->element->unqualified) return nullptr;
  return array_type(cx, a->element->is_const ? a->element : b->element, a->axes.size(),
                    layout_of(a) == layout_of(b) ? layout_of(a) : Layout::Any);
}

bool have_one_shape(const Structure& a, const Structure& b) {
  return a.family == b.family && (a.family == "tuple" || a.family == "range" || a.family == "time_array") &&
         a.members.size() == b.members.size();
}

TypeRef unified_members(Context& cx, const Structure& a, const Structure& b) {
  Structure both = a;
  if (a.text != b.text || a.names != b.names) both = {.family = a.family, .members = a.members};
  for (size_t index = 0; index < a.members.size(); ++index) {
    both.members[index] = unify(cx, a.members[index], b.members[index]);
    if (both.members[index] == nullptr) return nullptr;
  }
  return structure_type(cx, std::move(both));
}

TypeRef unified_by_library(Context& cx, TypeRef a, TypeRef b) {
  if (machine(cx).frames.empty()) return nullptr;
  const Loc loc = top_frame(cx).site;
  Expr* result = nullptr;
  collect(cx, [&] {
    result = try_library(cx, "conversion.unify", {{type_value(cx, a, loc), type_value(cx, b, loc)}, {}, loc});
    if (result != nullptr) return;
    result = try_library(cx, "conversion.unify", {{type_value(cx, b, loc), type_value(cx, a, loc)}, {}, loc});
  });
  return result == nullptr ? nullptr : named_type(cx, result);
}

TypeRef without_none(Context& cx, TypeRef type) {
  const Structure* optional = structure_of(cx, type, "optional");
  return optional == nullptr ? type : optional->members[1];
}

// The bits of `value` as `type` would hold them, extended again to 64.
int64_t wrapped_to(TypeRef type, int64_t value) {
  if (type->bits >= 64) return value;
  const uint64_t size = uint64_t{1} << static_cast<unsigned>(type->bits);
  const uint64_t low = static_cast<uint64_t>(value) & (size - 1);
  return static_cast<int64_t>(type->is_signed && low >= size / 2 ? low - size : low);
}

Expr* converted_constant(Context& cx, const Expr* value, TypeRef type) {
  const bool is_integer = value->kind == ExprKind::Integer;
  if (!is_integer && value->kind != ExprKind::Float) return nullptr;
  if (is_integer && type->is_integral()) return integer(cx, type, wrapped_to(type, value->integer), value->loc);
  const long double number = !is_integer              ? value->real
                             : value->type->is_signed ? static_cast<long double>(value->integer)
                                                      : static_cast<long double>(static_cast<uint64_t>(value->integer));
  if (type->is(Kind::Float)) {
    return real(cx, type, type->bits == 32 ? static_cast<float>(number) : static_cast<double>(number), value->loc);
  }
  if (!type->is_integral() || !(std::fabs(number) < 0x1p63L)) return nullptr;
  return integer(cx, type, wrapped_to(type, static_cast<int64_t>(number)), value->loc);
}

Expr* converted_number(Context& cx, Expr* value, TypeRef type) {
  const TypeRef from = value->type->unqualified;
  if (type->is(Kind::Bool)) {
    Expr* test = truth(cx, value);
    return test->kind == ExprKind::Integer ? integer(cx, type, test->integer, value->loc) : cast(cx, test, type);
  }
  if (from->is(Kind::Complex) && !type->is(Kind::Complex)) return nullptr;
  if (Expr* folded = converted_constant(cx, value, type)) return folded;
  if (type->is(Kind::Complex) && !from->is(Kind::Complex)) {
    return binary(cx, Binary::MakeComplex, type, convert(cx, value, type->element),
                  real(cx, type->element, 0, value->loc), value->loc);
  }
  // C leaves a negative float undefined as an unsigned integer, where NumPy wraps it.
  if (from->is(Kind::Float) && type->is_integral() && (type->bits < 32 || (type->bits == 32 && !type->is_signed))) {
    value = cast(cx, value, type->bits < 32 ? cx.types.int_ : cx.types.long_);
  }
  return cast(cx, value, type);
}

bool array_converts(TypeRef from, TypeRef to) {
  const auto keeps_unit_stride = [](types::Axis have, types::Axis need) {
    return need != types::Axis::Contiguous || have == need;
  };
  return std::equal(from->axes.begin(), from->axes.end(), to->axes.begin(), to->axes.end(), keeps_unit_stride) &&
         from->element->unqualified == to->element->unqualified &&
         (!from->element->is_const || to->element->is_const) &&
         (layout_of(to) == Layout::Any || layout_of(to) == layout_of(from));
}

Expr* converted_to_optional(Context& cx, Expr* value, const Structure& optional) {
  const Loc loc = value->loc;
  const TypeRef held = optional.members[1];
  const auto with = [&](bool is_present, Expr* content) {
    return structure_value(cx, optional, {bool_value(cx, is_present, loc), stable(cx, content)}, loc);
  };
  Expr* absent = with(false, blank_value(cx, held, loc));
  if (is_none_value(cx, value)) return absent;
  if (structure_of(cx, value->type, "optional") == nullptr) return with(true, convert(cx, value, held));
  value = stable(cx, value);
  Expr* is_present = member_of(cx, value, 0);
  return conditional(cx, is_present, block(cx, [&] { return with(true, convert(cx, member_of(cx, value, 1), held)); }),
                     absent, loc);
}

Expr* converted_or_null(Context& cx, Expr* value, TypeRef type) {
  const TypeRef from = value->type->unqualified;
  const Loc loc = value->loc;
  if (from->is_numeric() && type->is_numeric()) return converted_number(cx, value, type);
  if (from->is_view() && type->is_view() && array_converts(from, type)) return cast(cx, value, type);
  if (from->is(Kind::Pointer) && type->is(Kind::Pointer)) return cast(cx, value, type);
  if (is_never(cx, from)) return blank_value(cx, type, loc);
  if (from->is_object() || type->is_object()) {
    need_objects(cx, loc, "a value is a Python object");
    if (!type->is_object()) return unbox(cx, stable(cx, value), type);
    return cast(cx, from->is_object() ? value : box(cx, stable(cx, value)), type);
  }
  const Structure* source = structure_of(cx, from);
  const Structure* target = structure_of(cx, type);
  if (target != nullptr && target->family == "optional") return converted_to_optional(cx, value, *target);
  if (source != nullptr && source->family == "optional") return convert(cx, present_value(cx, value), type);
  if (target != nullptr && target->family == "literal") return literal_type(cx, value) == type ? value : nullptr;
  if (source != nullptr && target != nullptr && have_one_shape(*source, *target)) {
    Exprs members = members_of(cx, value);
    for (size_t index = 0; index < members.size(); ++index) {
      members[index] = stable(cx, convert(cx, members[index], target->members[index]));
    }
    return structure_value(cx, *target, std::move(members), loc);
  }
  return try_library(cx, "conversion.convert", {{stable(cx, value), type_value(cx, type, loc)}, {}, loc});
}

}  // namespace

TypeRef promoted(Context& cx, TypeRef a, TypeRef b) {
  if (a == b || b->is(Kind::Bool)) return a;
  if (a->is(Kind::Bool)) return b;
  if (a->is_integral() && b->is_integral()) {
    if (a->is_signed == b->is_signed) return a->bits > b->bits ? a : b;
    const int bits = a->is_signed ? std::max(a->bits, 2 * b->bits) : std::max(b->bits, 2 * a->bits);
    return bits > 64 ? cx.types.double_ : integer_type(cx, bits, true);
  }
  const TypeRef part = std::max(float_bits_for(a), float_bits_for(b)) == 32 ? cx.types.float_ : cx.types.double_;
  return a->is(Kind::Complex) || b->is(Kind::Complex) ? cx.types.complex_of(part) : part;
}

TypeRef unify(Context& cx, TypeRef a, TypeRef b) {
  if (const Structure* literal = structure_of(cx, a, "literal"); literal != nullptr && a != b) a = literal->argument;
  if (const Structure* literal = structure_of(cx, b, "literal"); literal != nullptr && a != b) b = literal->argument;
  if (a == b || is_never(cx, b)) return a;
  if (is_never(cx, a)) return b;
  if (a->is_numeric() && b->is_numeric()) return promoted(cx, a, b);
  if (a->is_object() || b->is_object()) return cx.types.object;
  if (a->is_view() && b->is_view()) return unified_arrays(cx, a, b);
  if (a == none_type(cx) || b == none_type(cx)) return optional_type(cx, a == none_type(cx) ? b : a);
  if (without_none(cx, a) != a || without_none(cx, b) != b) {
    const TypeRef held = unify(cx, without_none(cx, a), without_none(cx, b));
    return held == nullptr || held->is_object() ? held : optional_type(cx, held);
  }
  const Structure* first = structure_of(cx, a);
  const Structure* second = structure_of(cx, b);
  if (first != nullptr && second != nullptr && have_one_shape(*first, *second)) {
    return unified_members(cx, *first, *second);
  }
  return unified_by_library(cx, a, b);
}

std::optional<int> conversion_rank(Context& cx, TypeRef from, TypeRef to) {
  constexpr int kSafe = 10;
  constexpr int kUnsafe = 1000;
  if (from == to) return 0;
  if (from->is_numeric() && to->is_numeric()) {
    if (from->is(Kind::Complex) && !to->is(Kind::Complex)) return std::nullopt;
    return promoted(cx, from, to) != to ? kUnsafe : from->kind == to->kind ? 1 : kSafe;
  }
  if (from->is_view() && to->is_view()) return array_converts(from, to) ? std::optional(kSafe) : std::nullopt;
  if (from->is_object() || to->is_object()) return kUnsafe;
  if (without_none(cx, from) != from || without_none(cx, to) != to) {
    const auto held = from == none_type(cx) ? 0 : conversion_rank(cx, without_none(cx, from), without_none(cx, to));
    return held ? std::optional(*held + kSafe) : std::nullopt;
  }
  const Structure* source = structure_of(cx, from);
  const Structure* target = structure_of(cx, to);
  if (source == nullptr || target == nullptr || !have_one_shape(*source, *target)) {
    return unify(cx, from, to) == to ? std::optional(kSafe) : std::nullopt;
  }
  int total = 0;
  for (size_t index = 0; index < source->members.size(); ++index) {
    const auto rank = conversion_rank(cx, source->members[index], target->members[index]);
    if (!rank) return std::nullopt;
    total += *rank;
  }
  return total;
}

Expr* convert(Context& cx, Expr* value, TypeRef type) {
  type = type->unqualified;
  if (value->type->unqualified == type) return value;
  if (Expr* converted = converted_or_null(cx, value, type)) return converted;
  reject(value->loc, fmt::format("cannot convert {} to {}", describe(cx, value->type), describe(cx, type)));
}

Expr* truth(Context& cx, Expr* value) {
  const TypeRef type = value->type->unqualified;
  const Loc loc = value->loc;
  if (value->kind == ExprKind::Integer) return bool_value(cx, value->integer != 0, loc);
  if (value->kind == ExprKind::Float) return bool_value(cx, value->real != 0, loc);
  if (type->is(Kind::Bool)) return cast(cx, value, cx.types.bool8);
  if (type->is_numeric() || type->is(Kind::Pointer)) {
    return binary(cx, Binary::NotEqual, cx.types.bool8, value, blank_value(cx, type, loc), loc);
  }
  if (type->is_object()) return cast(cx, to_condition(cx, value), cx.types.bool8);
  value = stable(cx, value);
  const Structure* structure = structure_of(cx, type);
  const std::string family = family_of(cx, type);
  if (family == "none" || family == "never") return bool_value(cx, false, loc);
  if (family == "text") return bool_value(cx, !structure->text.empty(), loc);
  if (family == "tuple") return bool_value(cx, !structure->members.empty(), loc);
  if (family == "optional") {
    Expr* is_present = member_of(cx, value, 0);
    return conditional(cx, is_present, block(cx, [&] { return truth(cx, member_of(cx, value, 1)); }),
                       bool_value(cx, false, loc), loc);
  }
  if (Expr* result = try_library(cx, "operator.truth", {{value}, {}, loc})) return truth(cx, result);
  if (Expr* length = type->is_view() ? nullptr : try_library(cx, "builtins.len", {{value}, {}, loc})) {
    return truth(cx, length);
  }
  if (family == "function" || family == "closure" || family == "dtype") return bool_value(cx, true, loc);
  reject(loc, fmt::format("{} is neither true nor false", describe(cx, type)));
}

}  // namespace pyxc::sema::kernels
