// Small vectors and matrices. Each is a structure of numbers, and a change to a part of one makes a new value.
#include <algorithm>

#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {
namespace {

std::optional<Selection> swizzled(Context& cx, const Structure& vector, const std::string& letters, Loc loc) {
  for (const std::string_view alphabet : {"xyzw", "rgba", "stpq"}) {
    if (vector.integer != 0 || letters.size() > 4 || letters.find_first_not_of(alphabet) != std::string::npos) continue;
    Selection selection{.type = vector.members[0]};
    for (const char each : letters) {
      const size_t position = alphabet.find(each);
      if (position >= vector.members.size())
        reject(loc, fmt::format("a vector of {} has no '{}'", vector.members.size(), each));
      selection.positions.push_back(small_integer(cx, static_cast<int64_t>(position), loc));
    }
    if (letters.size() > 1) selection.type = matrix_type(cx, selection.type, letters.size(), 0);
    return selection;
  }
  return std::nullopt;
}

Exprs along_axis(Context& cx, Expr* key, size_t extent, Loc loc) {
  Expr* size = small_integer(cx, static_cast<int64_t>(extent), loc);
  if (structure_of(cx, key->type, "slice") != nullptr) {
    Expr* all = tuple_value(cx, static_items(cx, call_library(cx, "builtins.range", {{size}, {}, loc}), loc), loc);
    Exprs chosen = members_of(cx, call_library(cx, "operator.getitem", {{all, key}, {}, loc}));
    if (chosen.empty()) reject(loc, "this slice of a matrix is empty");
    return chosen;
  }
  if (!key->type->is_integral()) reject(loc, fmt::format("cannot index a matrix with {}", describe(cx, key->type)));
  check_index(cx, key, size, "matrix", loc);
  return {as_type(cx, key, cx.types.int_)};
}

Exprs replaced(Context& cx, Exprs members, Expr* position, Expr* part, Loc loc) {
  for (size_t index = 0; index < members.size(); ++index) {
    Expr* is_here = operate(cx, "eq", position, small_integer(cx, static_cast<int64_t>(index), loc), loc);
    if (is_here->kind == ExprKind::Integer && is_here->integer == 0) continue;
    Expr* given = as_type(cx, part, members[index]->type);
    members[index] =
        is_here->kind == ExprKind::Integer ? given : stable(cx, conditional(cx, is_here, given, members[index], loc));
  }
  return members;
}

}  // namespace

size_t rows_of(const Structure& matrix) {
  return matrix.members.size() / static_cast<size_t>(std::max<int64_t>(matrix.integer, 1));
}

TypeRef matrix_type(Context& cx, TypeRef number, size_t rows, size_t columns) {
  return structure_type(cx, {.family = "matrix",
                             .members = Types(rows * std::max<size_t>(columns, 1), number),
                             .integer = static_cast<int64_t>(columns)});
}

TypeRef number_within(Context& cx, TypeRef type) {
  const Structure* matrix = matrix_of(cx, type);
  return matrix != nullptr ? matrix->members[0] : type;
}

TypeRef with_number(Context& cx, TypeRef type, TypeRef number) {
  const Structure* matrix = matrix_of(cx, type);
  return matrix != nullptr ? matrix_type(cx, number, rows_of(*matrix), static_cast<size_t>(matrix->integer)) : number;
}

Expr* matrix_value(Context& cx, Exprs entries, size_t columns, Loc loc) {
  if (entries.empty()) reject(loc, "a matrix needs at least one entry");
  TypeRef number = entries[0]->type->unqualified;
  for (const Expr* each : entries) {
    if (!each->type->is_real()) reject(loc, fmt::format("a matrix cannot hold {}", describe(cx, each->type)));
    if (each->type != number) number = common_type(cx, number, each->type);
  }
  for (Expr*& each : entries) each = as_type(cx, each, number);
  return structure_value(cx, {.family = "matrix", .integer = static_cast<int64_t>(columns)}, std::move(entries), loc);
}

Expr* as_matrix(Context& cx, Expr* value) {
  if (structure_of(cx, value->type, "tuple") == nullptr) return value;
  const Exprs rows = members_of(cx, value);
  if (rows.empty() || rows[0]->type->is_real()) return matrix_value(cx, rows, 0, value->loc);
  const size_t columns = flattened(cx, rows[0]).size();
  for (Expr* row : rows) {
    if (flattened(cx, row).size() != columns) reject(value->loc, "the rows of this matrix differ in length");
  }
  return matrix_value(cx, flattened(cx, value), columns, value->loc);
}

Expr* as_tuples(Context& cx, Expr* value) {
  const Structure* known = structure_of(cx, value->type);
  if (known == nullptr || (known->family != "matrix" && known->family != "tuple" && known->family != "record"))
    return value;
  Exprs members = members_of(cx, value);
  for (Expr*& each : members) each = as_tuples(cx, each);
  if (known->integer == 0) return tuple_value(cx, members, value->loc);
  Exprs rows;
  for (auto row = members.begin(); row != members.end(); row += known->integer)
    rows.push_back(tuple_value(cx, Exprs(row, row + known->integer), value->loc));
  return tuple_value(cx, rows, value->loc);
}

Exprs flattened(Context& cx, Expr* value) {
  if (matrix_of(cx, value->type) != nullptr) return members_of(cx, value);
  if (structure_of(cx, value->type, "tuple") == nullptr) return {value};
  Exprs all;
  for (Expr* member : members_of(cx, value)) {
    for (Expr* each : flattened(cx, member)) all.push_back(each);
  }
  return all;
}

Expr* map_entries(Context& cx, Exprs operands, Loc loc, const std::function<Expr*(const Exprs&)>& function) {
  const Structure* shape = nullptr;
  for (Expr*& each : operands) {
    each = as_matrix(cx, each);
    const Structure* matrix = matrix_of(cx, each->type);
    if (matrix == nullptr) continue;
    if (shape != nullptr && (shape->integer != matrix->integer || shape->members.size() != matrix->members.size()))
      reject(loc, fmt::format("these have different shapes: {}", describe_types(cx, types_of(operands))));
    shape = matrix;
  }
  if (shape == nullptr) return function(operands);
  Exprs results;
  for (size_t index = 0; index < shape->members.size(); ++index) {
    Exprs entries;
    for (Expr* each : operands)
      entries.push_back(matrix_of(cx, each->type) != nullptr ? member_of(cx, each, index) : each);
    results.push_back(function(entries));
  }
  return matrix_value(cx, std::move(results), static_cast<size_t>(shape->integer), loc);
}

void check_index(Context& cx, Expr* index, Expr* extent, const char* what, Loc loc) {
  if (in_library(cx)) return;
  const TypeRef type = integer_type(cx, std::max<int>(index->type->bits, 32), false);
  Expr* is_outside = number_operation(cx, "ge", {as_type(cx, index, type), as_type(cx, extent, type)}, loc);
  if (is_outside->kind == ExprKind::Integer && is_outside->integer == 0) return;
  emit_if(cx, is_outside, [&] { emit_raise(cx, "IndexError", fmt::format("{} index out of range", what), loc); });
}

std::optional<Selection> selected(Context& cx, TypeRef matrix, Expr* key, Loc loc) {
  const Structure& known = *matrix_of(cx, matrix);
  if (const std::string* letters = text_of(cx, key)) return swizzled(cx, known, *letters, loc);
  const Exprs keys = flattened(cx, key);
  const size_t rank = known.integer == 0 ? 1 : 2;
  if (keys.size() != rank)
    reject(loc, fmt::format("{} takes {}", describe(cx, matrix), rank == 1 ? "one index" : "two indices"));
  const Exprs rows = along_axis(cx, keys[0], rows_of(known), loc);
  Selection selection{.positions = rows, .type = known.members[0]};
  size_t columns = 0;
  if (rank == 2) {
    const Exprs across = along_axis(cx, keys[1], static_cast<size_t>(known.integer), loc);
    selection.positions.clear();
    for (Expr* row : rows) {
      Expr* first = operate(cx, "mul", row, small_integer(cx, known.integer, loc), loc);
      for (Expr* column : across) selection.positions.push_back(operate(cx, "add", first, column, loc));
    }
    columns = across.size();
  }
  const auto slices = std::ranges::count_if(keys, [](const Expr* each) { return !each->type->is_integral(); });
  if (slices == 1) selection.type = matrix_type(cx, selection.type, selection.positions.size(), 0);
  if (slices == 2) selection.type = matrix_type(cx, selection.type, rows.size(), columns);
  return selection;
}

Expr* read_entries(Context& cx, Expr* matrix, const Selection& selection, Loc loc) {
  const size_t count = matrix_of(cx, matrix->type)->members.size();
  Exprs entries;
  for (Expr* position : selection.positions) {
    // A constant that is out of range has raised, in a branch that may never be taken.
    const bool is_constant = position->kind == ExprKind::Integer;
    Expr* entry = member_of(cx, matrix, is_constant ? std::min(static_cast<size_t>(position->integer), count - 1) : 0);
    for (size_t index = 1; !is_constant && index < count; ++index) {
      Expr* is_here = operate(cx, "eq", position, small_integer(cx, static_cast<int64_t>(index), loc), loc);
      entry = stable(cx, conditional(cx, is_here, member_of(cx, matrix, index), entry, loc));
    }
    entries.push_back(entry);
  }
  const Structure* shape = matrix_of(cx, selection.type);
  return shape == nullptr ? entries[0] : structure_value(cx, *shape, std::move(entries), loc);
}

Expr* with_part(Context& cx, Expr* whole, Expr* key, Expr* part, Loc loc) {
  const Structure* known = structure_of(cx, whole->type);
  const std::string family = family_of(cx, whole->type);
  const std::string* name = text_of(cx, key);
  Exprs positions;
  Exprs parts{part};
  if (const auto selection = family == "matrix" ? selected(cx, whole->type, key, loc) : std::nullopt) {
    positions = selection->positions;
    parts = flattened(cx, as_type(cx, part, selection->type));
  } else if (family == "record" && name != nullptr && std::ranges::count(known->names, *name) != 0) {
    positions = {small_integer(cx, std::ranges::find(known->names, *name) - known->names.begin(), loc)};
  } else if (family == "tuple" && key->type->is_integral()) {
    check_index(cx, key, small_integer(cx, std::ssize(known->members), loc), "list", loc);
    positions = {key};
  } else {
    reject(loc, fmt::format("cannot assign this part of {}", describe(cx, whole->type)));
  }
  Exprs members = members_of(cx, whole);
  for (size_t index = 0; index < positions.size(); ++index)
    members = replaced(cx, std::move(members), positions[index], parts[index], loc);
  return structure_value(cx, *known, std::move(members), loc);
}

Expr* part_of(Context& cx, Expr* whole, Expr* key, Loc loc) {
  if (matrix_of(cx, whole->type) != nullptr) {
    if (const auto selection = selected(cx, whole->type, key, loc)) return read_entries(cx, whole, *selection, loc);
  }
  if (const std::string* name = text_of(cx, key)) return attribute_of(cx, whole, *name, loc);
  if (is_field(cx, whole->type)) return read_place(cx, element_at(cx, whole, key, loc), loc);
  return call_library(cx, "operator.getitem", {{whole, key}, {}, loc});
}

}  // namespace pyxc::sema::kernels::taichi
