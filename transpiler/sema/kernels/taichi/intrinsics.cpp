// The functions of Taichi that make types or need the compiler. The rest are in stubs/kernels/taichi_*.py.
#include <algorithm>

#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {
namespace {

size_t constant_count(const Expr* value, Loc loc) {
  constexpr int64_t kLongest = 256;
  if (value->kind != ExprKind::Integer || value->integer < 0 || value->integer > kLongest)
    reject(loc, "the size of a vector or a matrix must be a small constant");
  return static_cast<size_t>(value->integer);
}

Expr* make_static(Context& cx, const Call& call) {
  Exprs values = call.arguments;
  for (Expr*& each : values) {
    const std::string family = family_of(cx, each->type);
    if (family == "range" || family == "index_space")
      each = tuple_value(cx, static_items(cx, each, call.loc), call.loc);
  }
  return values.size() == 1 ? values[0] : tuple_value(cx, values, call.loc);
}

Expr* make_index_space(Context& cx, const Call& call) {
  Exprs bounds;
  for (Expr* axis : call.arguments) {
    Exprs given = flattened(cx, axis);
    if (given.size() == 1) given.insert(given.begin(), small_integer(cx, 0, call.loc));
    if (given.size() != 2 || !given[0]->type->is_integral() || !given[1]->type->is_integral()) return nullptr;
    for (Expr* each : given) bounds.push_back(as_type(cx, each, cx.types.int_));
  }
  return structure_value(cx, {.family = "index_space"}, bounds, call.loc);
}

Expr* make_grouped(Context& cx, const Call& call) {
  Expr* space = call.arguments[0];
  if (!is_field(cx, space->type) && structure_of(cx, space->type, "index_space") == nullptr) return nullptr;
  return structure_value(cx, {.family = "index_space", .integer = 1},
                         is_field(cx, space->type) ? field_bounds(cx, space) : members_of(cx, space), call.loc);
}

Expr* configure_loop(Context& cx, const Call& call) {
  for (const auto& [name, value] : call.keywords) {
    // A setting that is not constant may ask for one thread.
    const bool is_constant = value->kind == ExprKind::Integer;
    if ((name == "serialize" && (!is_constant || value->integer != 0)) ||
        (name == "parallelize" && (!is_constant || value->integer == 1)))
      kernel_state(cx).serialises_next_loop = true;
  }
  return none_value(cx, call.loc);
}

Expr* construct_record(Context& cx, const Structure& record, const Call& call) {
  if (call.arguments.size() > record.members.size()) reject(call.loc, "this struct has fewer members");
  Exprs members = call.arguments;
  members.resize(record.members.size(), small_integer(cx, 0, call.loc));
  for (const auto& [name, value] : call.keywords) {
    const auto found = std::ranges::find(record.names, name);
    if (found == record.names.end()) reject(call.loc, fmt::format("this struct has no member '{}'", name));
    members[static_cast<size_t>(found - record.names.begin())] = value;
  }
  for (size_t index = 0; index < members.size(); ++index)
    members[index] = as_type(cx, members[index], record.members[index]);
  return structure_value(cx, {.family = "record", .names = record.names, .text = record.text}, std::move(members),
                         call.loc);
}

// The type of a value, of the elements of a field, or that a type stands for.
TypeRef element_type(Context& cx, const Expr* value) {
  const Structure* known = structure_of(cx, value->type);
  return known != nullptr && known->argument != nullptr ? known->argument : value->type;
}

Expr* element_shape(Context& cx, const Call& call) {
  Exprs extents;
  if (const Structure* matrix = matrix_of(cx, element_type(cx, call.arguments[0]))) {
    extents.push_back(small_integer(cx, static_cast<int64_t>(rows_of(*matrix)), call.loc));
    if (matrix->integer != 0) extents.push_back(small_integer(cx, matrix->integer, call.loc));
  }
  return tuple_value(cx, extents, call.loc);
}

void add_shape_attributes(Intrinsics& intrinsics) {
  for (const std::string family : {"matrix", "field", "type"}) {
    const auto add = [&](const char* name, size_t (*count)(const Structure&)) {
      intrinsics.attributes.emplace(family + name, [count](Context& cx, const Call& call) -> Expr* {
        const Structure* matrix = matrix_of(cx, element_type(cx, call.arguments[0]));
        return matrix == nullptr ? nullptr : small_integer(cx, static_cast<int64_t>(count(*matrix)), call.loc);
      });
    };
    add(".n", rows_of);
    add(".m", [](const Structure& matrix) { return std::max<size_t>(static_cast<size_t>(matrix.integer), 1); });
    add(".ndim", [](const Structure& matrix) -> size_t { return matrix.integer == 0 ? 1 : 2; });
  }
  for (const char* name : {"matrix.dtype", "field.dtype"}) {
    intrinsics.attributes.emplace(name, [](Context& cx, const Call& call) {
      return type_value(cx, number_within(cx, element_type(cx, call.arguments[0])), call.loc);
    });
  }
  for (const char* name : {"field.snode", "record_field.snode"})
    intrinsics.attributes.emplace(name, [](Context&, const Call& call) { return call.arguments[0]; });
  for (const char* name : {"field.shape", "record_field.shape"}) {
    intrinsics.attributes.emplace(name, [](Context& cx, const Call& call) {
      return tuple_value(cx, field_extents(cx, call.arguments[0]), call.loc);
    });
  }
}

void add_type_names(Intrinsics& intrinsics) {
  for (const char* name : {"taichi.f16", "taichi.float16"})
    intrinsics.attributes.emplace(
        name, [](Context& cx, const Call& call) { return type_value(cx, half_type(cx), call.loc); });
  for (const std::string kind : {"int", "uint", "float"}) {
    for (int bits = kind == "float" ? 32 : 8; bits <= 64; bits *= 2) {
      const std::string name = kind + std::to_string(bits);
      const Intrinsic value = [name](Context& cx, const Call& call) {
        return type_value(cx, number_type(cx, name), call.loc);
      };
      intrinsics.attributes.emplace("taichi." + name, value);
      intrinsics.attributes.emplace(fmt::format("taichi.{}{}", kind.front(), bits), value);
    }
  }
}

}  // namespace

Expr* construct_value(Context& cx, TypeRef type, const Call& call) {
  if (const Structure* record = structure_of(cx, type, "record")) return construct_record(cx, *record, call);
  const Structure* matrix = matrix_of(cx, type);
  if (matrix == nullptr) {
    if (call.arguments.size() != 1) reject(call.loc, "a conversion takes one argument");
    return map_entries(cx, call.arguments, call.loc, [&](const Exprs& only) { return as_type(cx, only[0], type); });
  }
  Exprs entries = flattened(cx, tuple_value(cx, call.arguments, call.loc));
  if (entries.size() == 1) return as_type(cx, entries[0], type);
  if (entries.size() != matrix->members.size())
    reject(call.loc, fmt::format("{} cannot be made of {} numbers", describe(cx, type), entries.size()));
  for (Expr*& each : entries) each = as_type(cx, each, matrix->members[0]);
  return matrix_value(cx, std::move(entries), static_cast<size_t>(matrix->integer), call.loc);
}

void add_intrinsics(Intrinsics& intrinsics) {
  const auto add = [&](const char* name, size_t least, const Intrinsic& apply) {
    intrinsics.functions.emplace(name, [=](Context& cx, const Call& call) {
      return call.arguments.size() < least || !governs(cx, top_frame(cx)) ? nullptr : apply(cx, call);
    });
  };
  add("taichi.static", 1, make_static);
  add("taichi.ndrange", 0, make_index_space);
  add("taichi.grouped", 1, make_grouped);
  add("taichi.loop_config", 0, configure_loop);
  add("taichi.builtins.print", 0, print_line);
  add("taichi.format", 1, format_text);
  add("taichi.Struct", 0, [](Context& cx, const Call& call) -> Expr* {
    Structure record{.family = "record"};
    Exprs members;
    for (const auto& [name, value] : call.keywords) {
      record.names.push_back(name);
      members.push_back(as_matrix(cx, value));
    }
    return !call.arguments.empty() || members.empty() ? nullptr : structure_value(cx, record, members, call.loc);
  });
  add("intrinsics.as_matrix", 1, [](Context& cx, const Call& call) { return as_matrix(cx, call.arguments[0]); });
  add("intrinsics.entries", 1,
      [](Context& cx, const Call& call) { return tuple_value(cx, flattened(cx, call.arguments[0]), call.loc); });
  add("intrinsics.each_entry", 2, [](Context& cx, const Call& call) {
    return map_entries(cx, {call.arguments.begin() + 1, call.arguments.end()}, call.loc, [&](const Exprs& entries) {
      return call_value(cx, call.arguments[0], {entries, {}, call.loc});
    });
  });
  add("field.element_shape", 1, element_shape);
  add("intrinsics.fill_field", 2, [](Context& cx, const Call& call) {
    fill_field(cx, call.arguments[0], call.arguments[1], call.loc);
    return none_value(cx, call.loc);
  });
  add("intrinsics.random_word", 0, [](Context& cx, const Call& call) { return random_word(cx, call.loc); });
  add("taichi.get_addr", 2, [](Context& cx, const Call& call) -> Expr* {
    if (!is_field(cx, call.arguments[0]->type)) return nullptr;
    return address_in_field(cx, element_at(cx, call.arguments[0], call.arguments[1], call.loc), call.loc);
  });
  add("intrinsics.combine", 3, [](Context& cx, const Call& call) {
    return operate(cx, *text_of(cx, call.arguments[0]), call.arguments[1], call.arguments[2], call.loc);
  });
  add("intrinsics.matrix_type", 3, [](Context& cx, const Call& call) {
    const TypeRef number = named_type(cx, call.arguments[0]);
    const size_t rows = constant_count(call.arguments[1], call.loc);
    if (number == nullptr || (!number->is_real() && number != half_type(cx)) || rows == 0)
      reject(call.loc, "a matrix needs a number type and rows");
    return type_value(cx, matrix_type(cx, number, rows, constant_count(call.arguments[2], call.loc)), call.loc);
  });
  add_shape_attributes(intrinsics);
  add_type_names(intrinsics);
}

}  // namespace pyxc::sema::kernels::taichi
