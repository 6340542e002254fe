// Reading, assigning and updating variables and the elements of fields.
#include <algorithm>

#include "sema/kernels/arrays.h"
#include "sema/kernels/taichi/dialect.h"
#include "sema/view_operation.h"

namespace pyxc::sema::kernels::taichi {
namespace {

// The numbers in memory that a place in a field of numbers or matrices stands for.
struct Cells {
  Exprs elements;
  TypeRef type = nullptr;

  Expr* assemble(Context& cx, Exprs numbers, Loc loc) const {
    const Structure* matrix = matrix_of(cx, type);
    return matrix == nullptr ? numbers[0]
                             : matrix_value(cx, std::move(numbers), static_cast<size_t>(matrix->integer), loc);
  }
  // As a number is read from its cell, or stored there.
  Expr* recoded(Context& cx, const char* function, Expr* number, Loc loc) const {
    return number_within(cx, type) == half_type(cx) ? call_library(cx, function, {{number}, {}, loc}) : number;
  }
};

// In the form that the loop passes can prove needless, or take out of a loop.
Expr* checked_position(Context& cx, Expr* index, Expr* extent, size_t axis, Loc loc) {
  static const checked::ViewOperation kIndex{.kind = checked::ViewOperation::Kind::Index};
  Expr* position = make(cx, ExprKind::View, cx.types.ssize, loc, {view_operand(cx, index), view_operand(cx, extent)});
  position->view = &kIndex;
  position->integer = static_cast<int64_t>(axis);
  return stable(cx, cast(cx, position, cx.types.long_));
}

// The first field of numbers or matrices within it.
Expr* first_leaf(Context& cx, Expr* field) {
  return structure_of(cx, field->type, "field") != nullptr ? field : first_leaf(cx, member_of(cx, field, 0));
}

Cells cells_of(Context& cx, const Place& place, Loc loc) {
  const TypeRef element = structure_of(cx, place.field->type)->argument;
  const Structure* matrix = matrix_of(cx, element);
  const int64_t width = matrix != nullptr ? std::ssize(matrix->members) : 1;
  Selection selection{.type = element};
  for (int64_t at = 0; at < width; ++at) selection.positions.push_back(small_integer(cx, at, loc));
  if (!place.keys.empty()) {
    const auto part = matrix != nullptr ? selected(cx, element, place.keys[0], loc) : std::nullopt;
    if (!part || place.keys.size() > 1) reject(loc, fmt::format("{} has no such part", describe(cx, element)));
    selection = *part;
  }
  const Exprs extents = field_extents(cx, place.field);
  Expr* first = int_value(cx, 0, loc);
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    Expr* index = place.indices[axis];
    if (structure_of(cx, place.field->type)->integer != 0)
      index = operate(cx, "sub", index, member_of(cx, place.field, 1 + extents.size() + axis), loc);
    if (axis != 0) first = operate(cx, "mul", first, extents[axis], loc);
    first = operate(cx, "add", first, checked_position(cx, index, extents[axis], axis, loc), loc);
  }
  first = operate(cx, "mul", first, int_value(cx, width, loc), loc);
  Expr* data = member_of(cx, place.field, 0);
  Cells cells{.type = selection.type};
  for (Expr* position : selection.positions)
    cells.elements.push_back(array_element(cx, data, {operate(cx, "add", first, position, loc)}, loc));
  return cells;
}

// Each member of a record has a field of its own, which the first keys choose.
Place innermost(Context& cx, Place place, Loc loc) {
  while (!place.keys.empty() && structure_of(cx, place.field->type, "record_field") != nullptr) {
    const std::string* name = text_of(cx, place.keys[0]);
    if (name == nullptr) reject(loc, "a struct cannot be indexed");
    place.field = attribute_of(cx, place.field, *name, loc);
    place.keys.erase(place.keys.begin());
  }
  return place;
}

const std::map<std::string, const char*>& atomic_primitives() {
  static const std::map<std::string, const char*> kPrimitives = {
      {"add", "atomic_add"}, {"sub", "atomic_add"}, {"mul", "atomic_multiply"}, {"and_", "atomic_and"},
      {"or_", "atomic_or"},  {"xor", "atomic_xor"}, {"min", "atomic_min"},      {"max", "atomic_max"}};
  return kPrimitives;
}

// An update that may be atomic converts its operand first, whether or not it needs to be.
Expr* as_operand(Context& cx, const std::string& name, const Expr* old, Expr* operand) {
  return atomic_primitives().contains(name) ? as_type(cx, operand, old->type) : operand;
}

}  // namespace

bool is_field(Context& cx, TypeRef type) {
  const Structure* known = structure_of(cx, type);
  return known != nullptr && (known->family == "field" || known->family == "record_field");
}

Exprs field_extents(Context& cx, Expr* field) {
  field = first_leaf(cx, field);
  const Exprs members = members_of(cx, field);
  const auto rank = (std::ssize(members) - 1) / (1 + structure_of(cx, field->type)->integer);
  return {members.begin() + 1, members.begin() + 1 + rank};
}

Exprs field_bounds(Context& cx, Expr* field) {
  field = first_leaf(cx, field);
  const Exprs extents = field_extents(cx, field);
  const bool has_offsets = structure_of(cx, field->type)->integer != 0;
  Exprs bounds;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    Expr* start = has_offsets ? member_of(cx, field, 1 + extents.size() + axis) : small_integer(cx, 0, field->loc);
    bounds.insert(bounds.end(), {start, operate(cx, "add", start, extents[axis], field->loc)});
  }
  return bounds;
}

Place element_at(Context& cx, Expr* field, Expr* key, Loc loc) {
  Place place{.field = field, .indices = is_none_value(cx, key) ? Exprs() : flattened(cx, key)};
  const size_t rank = field_extents(cx, field).size();
  if (place.indices.size() != rank)
    reject(loc, fmt::format("this field has {} axes, and is given {} indices", rank, place.indices.size()));
  for (const Expr* each : place.indices) {
    if (!each->type->is_integral()) reject(loc, fmt::format("cannot index a field with {}", describe(cx, each->type)));
  }
  return place;
}

Expr* read_place(Context& cx, const Place& given, Loc loc) {
  if (given.value != nullptr) return given.value;
  if (given.variable != nullptr) {
    note_use(cx, given, false);
    return read_variable(cx, given, loc);
  }
  const Place place = innermost(cx, given, loc);
  Exprs values;
  if (const Structure* record = structure_of(cx, place.field->type, "record_field")) {
    for (Expr* each : members_of(cx, place.field))
      values.push_back(read_place(cx, {.field = each, .indices = place.indices}, loc));
    return structure_value(cx, {.family = "record", .names = record->names, .text = record->text}, std::move(values),
                           loc);
  }
  note_use(cx, place, false);
  const Cells cells = cells_of(cx, place, loc);
  for (Expr* each : cells.elements) values.push_back(cells.recoded(cx, "taichi.decode_half", stable(cx, each), loc));
  return cells.assemble(cx, std::move(values), loc);
}

void write_place(Context& cx, const Place& given, Expr* value, Loc loc) {
  if (given.value != nullptr) reject(loc, "this is neither a variable nor an element of a field, so it cannot change");
  if (given.variable != nullptr) {
    note_use(cx, given, true);
    return write_variable(cx, given, value, loc);
  }
  const Place place = innermost(cx, given, loc);
  if (const Structure* record = structure_of(cx, place.field->type, "record_field")) {
    for (size_t index = 0; index < record->names.size(); ++index) {
      Expr* member = value->type->is_real() ? value : attribute_of(cx, value, record->names[index], loc);
      write_place(cx, {.field = member_of(cx, place.field, index), .indices = place.indices}, member, loc);
    }
    return;
  }
  note_use(cx, place, true);
  const Cells cells = cells_of(cx, place, loc);
  const bool is_half = number_within(cx, cells.type) == half_type(cx);
  const Exprs numbers =
      flattened(cx, as_type(cx, value, is_half ? with_number(cx, cells.type, cx.types.float_) : cells.type));
  for (size_t index = 0; index < numbers.size(); ++index)
    emit_assign(cx, cells.elements[index], cells.recoded(cx, "taichi.encode_half", numbers[index], loc));
}

Expr* update_place(Context& cx, const Place& given, const std::string& name, Expr* operand, bool is_unused, Loc loc) {
  const Place place = given.field != nullptr ? innermost(cx, given, loc) : given;
  const bool has_cells = place.field != nullptr && structure_of(cx, place.field->type, "field") != nullptr;
  const bool has_atomic_form = atomic_primitives().contains(name) && (has_cells || place.variable != nullptr);
  if (has_atomic_form && is_unused && add_to_total(cx, place, name, operand, loc)) return none_value(cx, loc);
  if (!has_atomic_form || !has_cells || !may_collide(cx, place)) {
    Expr* old = read_place(cx, place, loc);
    write_place(cx, place, operate(cx, name, old, as_operand(cx, name, old, operand), loc), loc);
    return old;
  }
  note_use(cx, place, true);
  const char* atomic = atomic_primitives().at(name);
  const Cells cells = cells_of(cx, place, loc);
  Exprs numbers = flattened(cx, as_type(cx, operand, cells.type));
  for (size_t index = 0; index < numbers.size(); ++index) {
    Expr* number = name == "sub" ? operate_on_one(cx, "neg", numbers[index], loc) : numbers[index];
    const Exprs arguments{type_value(cx, number->type, loc), address_of(cx, cells.elements[index], loc), number};
    numbers[index] = stable(cx, call_runtime(cx, atomic, {arguments, {}, loc}));
  }
  return cells.assemble(cx, std::move(numbers), loc);
}

Expr* address_in_field(Context& cx, const Place& place, Loc loc) {
  Expr* first = cells_of(cx, {.field = first_leaf(cx, place.field), .indices = place.indices}, loc).elements[0];
  return stable(cx, cast(cx, address_of(cx, first, loc), cx.types.ulong));
}

}  // namespace pyxc::sema::kernels::taichi
