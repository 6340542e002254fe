// The values of static types, and the making and taking apart of structures.
#include "sema/kernels/values.h"

#include <algorithm>

namespace pyxc::sema::kernels {

Expr* static_value(Context& cx, TypeRef type, Loc loc) {
  if (const Structure* literal = structure_of(cx, type, "literal")) {
    return integer(cx, literal->argument, literal->integer, loc);
  }
  return zero(cx, type, loc);
}

Expr* none_value(Context& cx, Loc loc) { return zero(cx, none_type(cx), loc); }

Expr* never_value(Context& cx, Loc loc) { return zero(cx, structure_type(cx, {.family = "never"}), loc); }

bool is_never(Context& cx, TypeRef type) { return structure_of(cx, type, "never") != nullptr; }

Expr* text_value(Context& cx, std::string text, Loc loc) {
  return zero(cx, structure_type(cx, {.family = "text", .text = std::move(text)}), loc);
}

Expr* name_value(Context& cx, std::string name, Loc loc) {
  return zero(cx, structure_type(cx, {.family = "name", .text = std::move(name)}), loc);
}

Expr* type_value(Context& cx, TypeRef type, Loc loc) {
  const TypeRef number = type->is_numeric() ? kernel_number(cx, type) : nullptr;
  const Structure structure{.family = number != nullptr ? "dtype" : "type",
                            .argument = number != nullptr ? number : type->unqualified};
  return zero(cx, structure_type(cx, structure), loc);
}

Expr* int_value(Context& cx, int64_t value, Loc loc) { return integer(cx, cx.types.long_, value, loc); }

Expr* bool_value(Context& cx, bool value, Loc loc) { return integer(cx, cx.types.bool8, value ? 1 : 0, loc); }

Expr* structure_value(Context& cx, Structure structure, Exprs members, Loc loc) {
  if (structure.members.empty()) structure.members = types_of(members);
  Exprs stored;
  for (size_t index = 0; index < members.size(); ++index) {
    if (!is_static(cx, structure.members[index])) stored.push_back(members[index]);
  }
  const TypeRef type = structure_type(cx, std::move(structure));
  return stored.empty() ? zero(cx, type, loc) : make(cx, ExprKind::Aggregate, type, loc, std::move(stored));
}

Expr* tuple_value(Context& cx, Exprs members, Loc loc) {
  return structure_value(cx, {.family = "tuple"}, std::move(members), loc);
}

namespace {

// `position` is the member's among those that are stored.
Expr* member_of_stable(Context& cx, Expr* structure, TypeRef type, size_t position) {
  const Loc loc = structure->loc;
  if (is_static(cx, type)) return static_value(cx, type, loc);
  if (structure->kind == ExprKind::Zero) return blank_value(cx, type, loc);
  if (structure->kind == ExprKind::Aggregate) return structure->operands[position];
  return once(cx, field(cx, structure, structure->type->record->fields[position], loc));
}

}  // namespace

Expr* member_of(Context& cx, Expr* structure, size_t index) {
  const std::vector<TypeRef>& members = structure_of(cx, structure->type)->members;
  size_t position = 0;
  for (size_t before = 0; before < index; ++before) position += is_static(cx, members[before]) ? 0 : 1;
  if (!is_static(cx, members[index]) && structure->kind != ExprKind::Zero) structure = stable(cx, structure);
  return member_of_stable(cx, structure, members[index], position);
}

Exprs members_of(Context& cx, Expr* structure) {
  structure = stable(cx, structure);
  Exprs members;
  size_t position = 0;
  for (const TypeRef type : structure_of(cx, structure->type)->members) {
    members.push_back(member_of_stable(cx, structure, type, position));
    position += is_static(cx, type) ? 0 : 1;
  }
  return members;
}

bool is_none_value(Context& cx, const Expr* value) { return structure_of(cx, value->type, "none") != nullptr; }

bool is_constant_value(Context& cx, const Expr* value) {
  if (value->kind == ExprKind::Integer || value->kind == ExprKind::Float) return true;
  if (value->kind != ExprKind::Aggregate) return is_static(cx, value->type);
  return std::all_of(value->operands.begin(), value->operands.end(),
                     [&](const Expr* member) { return is_constant_value(cx, member); });
}

bool are_same_value(const Expr* a, const Expr* b) {
  if (a == b) return true;
  if (a->kind != b->kind || a->type != b->type) return false;
  switch (a->kind) {
    case ExprKind::Zero: return true;
    case ExprKind::Integer: return a->integer == b->integer;
    case ExprKind::Temporary: return a->number == b->number;
    case ExprKind::Variable: return a->variable == b->variable;
    case ExprKind::Aggregate:
      return std::equal(a->operands.begin(), a->operands.end(), b->operands.begin(), b->operands.end(), are_same_value);
    default: return false;
  }
}

bool holds_object(Context& cx, TypeRef type) {
  const Structure* structure = structure_of(cx, type);
  if (structure == nullptr) return type->is_object();
  return std::any_of(structure->members.begin(), structure->members.end(),
                     [&](TypeRef member) { return holds_object(cx, member); });
}

std::vector<TypeRef> types_of(const Exprs& values) {
  std::vector<TypeRef> types;
  for (const Expr* value : values) types.push_back(value->type->unqualified);
  return types;
}

std::string describe_types(Context& cx, const std::vector<TypeRef>& types) {
  std::string text;
  for (const TypeRef type : types) text += (text.empty() ? "" : ", ") + describe(cx, type);
  return text;
}

const std::string* text_of(Context& cx, const Expr* value) {
  const Structure* text = structure_of(cx, value->type, "text");
  return text == nullptr ? nullptr : &text->text;
}

Expr* blank_value(Context& cx, TypeRef type, Loc loc) {
  if (type->is_integral()) return integer(cx, type, 0, loc);
  return type->is(Kind::Float) ? real(cx, type, 0, loc) : static_value(cx, type, loc);
}

Expr* present_value(Context& cx, Expr* value) {
  const Structure* optional = structure_of(cx, value->type, "optional");
  if (optional == nullptr) return value;
  value = stable(cx, value);
  Expr* is_present = member_of(cx, value, 0);
  if (is_present->kind != ExprKind::Integer || is_present->integer == 0) {
    const std::string message = fmt::format("expected {}, got None", describe(cx, optional->members[1]));
    emit_if(cx, logical_not(cx, is_present), [&] { emit_raise(cx, "TypeError", message, value->loc); });
  }
  return member_of(cx, value, 1);
}

TypeRef named_type(Context& cx, const Expr* value) {
  static const std::map<std::string_view, std::string_view> kSpellings = {
      {"int", "int64"}, {"float", "float64"}, {"complex", "complex128"}, {"?", "bool"},        {"b1", "bool"},
      {"i1", "int8"},   {"i2", "int16"},      {"i4", "int32"},           {"i8", "int64"},      {"u1", "uint8"},
      {"u2", "uint16"}, {"u4", "uint32"},     {"u8", "uint64"},          {"f4", "float32"},    {"f8", "float64"},
      {"f", "float32"}, {"d", "float64"},     {"c8", "complex64"},       {"c16", "complex128"}};
  const Structure* structure = structure_of(cx, value->type);
  if (structure == nullptr) return nullptr;
  if (structure->family == "dtype" || structure->family == "type") return structure->argument;
  std::string_view name = structure->text;
  constexpr std::string_view kBuiltins = "builtins.";
  if (structure->family == "name" && name.starts_with(kBuiltins)) {
    name.remove_prefix(kBuiltins.size());
  } else if (structure->family != "text") {
    return nullptr;
  }
  const auto found = kSpellings.find(name);
  return number_type(cx, found == kSpellings.end() ? name : found->second);
}

}  // namespace pyxc::sema::kernels
