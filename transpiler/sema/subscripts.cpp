// Items and slices of pointers, C arrays, C tuples and Python objects.
#include "sema/cpp.h"
#include "sema/kernels/array_expressions.h"
#include "sema/numbers.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

bool is_c_sequence(TypeRef type) { return type->is(Kind::Pointer) || type->is(Kind::Array); }

// The C element that `container[index]` is; null if Python must look it up.
Expr* c_item(Context& cx, Expr* container, Expr* index, Loc loc) {
  if (is_c_sequence(container->type)) {
    const TypeRef element = container->type->element;
    if (element->is(Kind::Void)) return cx.fail(Diag::Operand, loc, "cannot index '{}'", container->type->name);
    return make(cx, ExprKind::Index, element, loc, {container, to_index(cx, index)});
  }
  if (!container->type->is_tuple() || index->kind != ExprKind::Integer) return nullptr;
  const auto& fields = container->type->record->fields;
  const auto count = static_cast<int64_t>(fields.size());
  if (index->integer < -count || index->integer >= count) {
    return cx.fail(Diag::Operand, loc, "index {} is out of range for '{}'", index->integer, container->type->name);
  }
  return field(cx, container, fields[(index->integer + count) % count], loc);
}

// The container and both bounds, as the slice operators take them.
Exprs slice_operands(Context& cx, Expr* container, const syntax::Slice& slice) {
  Expr* start = slice.lower != nullptr ? resolve(cx, *slice.lower) : nullptr;
  Expr* stop = slice.upper != nullptr ? resolve(cx, *slice.upper) : nullptr;
  const auto is_c = [&](const Expr* bound) {
    return bound == nullptr || (bound->type->is(Kind::Integer) && always_fits(bound, cx.types.ssize));
  };
  const TypeRef type = container->type;
  const bool is_sequence = type == cx.types.str || type == cx.types.bytes || type == cx.types.list ||
                           type == cx.types.tuple_object || type->is_builtin("bytearray");
  if (is_sequence && is_c(start) && is_c(stop)) {
    return {container, start != nullptr ? start : integer(cx, cx.types.ssize, 0, slice.loc),
            stop != nullptr ? stop : integer(cx, cx.types.ssize, INT64_MAX, slice.loc)};
  }
  return {container, start != nullptr ? to_object(cx, start) : none(cx, slice.loc),
          stop != nullptr ? to_object(cx, stop) : none(cx, slice.loc)};
}

Expr* c_bound(Context& cx, const syntax::Expr* bound, Expr* missing) {
  if (bound == nullptr) return missing;
  Expr* value = prefer_c(resolve(cx, *bound));
  if (value->type->is_object() && missing != nullptr)
    return primitive(cx, "bound_from_object", {value, missing}, value->loc);
  return coerce(cx, value, cx.types.ssize);
}

struct CSlice {
  Expr* first;
  Expr* count;
};

// Emits the evaluation of `sequence[a:b]`.
CSlice c_slice(Context& cx, Expr* sequence, const syntax::Slice& slice, int64_t known_count = -1) {
  const Loc loc = slice.loc;
  const TypeRef type = sequence->type;
  Expr* length = type->length_text.empty() ? nullptr : symbol(cx, cx.types.ssize, "(" + type->length_text + ")", loc);
  Expr* pointer = once(cx, decay(cx, sequence));
  Expr* start = once(cx, c_bound(cx, slice.lower, integer(cx, cx.types.ssize, 0, loc)));
  Expr* stop = c_bound(cx, slice.upper, length);
  if (stop == nullptr && known_count >= 0)
    stop = apply_binary(cx, syntax::BinaryOperator::Add, start, integer_literal(cx, known_count, loc), loc);
  if (stop == nullptr) stop = cx.fail(Diag::Operand, loc, "a slice of a pointer needs an end");
  if (slice.step != nullptr) stop = cx.fail(Diag::Operand, loc, "a slice of a C array can have a step only in a loop");
  return {apply_binary(cx, syntax::BinaryOperator::Add, pointer, start, loc),
          once(cx, apply_binary(cx, syntax::BinaryOperator::Sub, stop, start, loc))};
}

Expr* c_string_slice(Context& cx, Expr* chars, const syntax::Slice& slice, TypeRef expected) {
  const Loc loc = slice.loc;
  Expr* start = c_bound(cx, slice.lower, integer(cx, cx.types.ssize, 0, loc));
  Expr* stop = c_bound(cx, slice.upper, integer(cx, cx.types.ssize, INT64_MAX, loc));
  std::string_view wanted = cx.directives.text("c_string_type");
  const bool can_decode = expected == cx.types.str && !cx.directives.text("c_string_encoding").empty();
  if (can_decode || expected == cx.types.bytes || expected == cx.types.builtin("bytearray"))
    wanted = expected->cls->name;
  if (wanted == "str" || wanted == "unicode") {
    const std::string_view encoding = cx.directives.text("c_string_encoding");
    Expr* name = str_constant(cx, std::string(encoding == "default" ? "utf8" : encoding), loc);
    return primitive(cx, "chars_decode", {chars, start, stop, name, none(cx, loc)}, loc);
  }
  Expr* bytes = primitive(cx, "chars_slice", {chars, start, stop}, loc);
  return wanted == "bytes" ? bytes : call_object(cx, type_object(cx, cx.types.builtin("bytearray"), loc), {bytes}, loc);
}

void check_slice_length(Context& cx, Expr* count, int64_t length) {
  const Loc loc = count->loc;
  emit_if(cx, apply_comparison(cx, syntax::CompareOperator::NotEq, count, integer_literal(cx, length, loc), loc, true),
          [&] {
            with_gil_held(cx, loc, [&] {
              Expr* format = str_constant(
                  cx, fmt::format("Assignment to slice of wrong length, expected {}, got %d", length), loc);
              Expr* message = apply_binary(cx, syntax::BinaryOperator::Mod, format, to_object(cx, count), loc);
              emit(cx, StmtKind::Raise, loc)->operands = {
                  call_object(cx, type_object(cx, cx.types.builtin("ValueError"), loc), {message}, loc)};
            });
          });
}

Target c_slice_target(Context& cx, Expr* sequence, const syntax::Slice& slice) {
  const Loc loc = slice.loc;
  const TypeRef element = sequence->type->element;
  // The type only guides a display; a pointer, since the length is that of the slice.
  return {
      .type = cx.types.pointer(element),
      .load = [&cx, loc] { return cx.fail(Diag::Assignment, loc, "a slice of a C array takes plain assignment only"); },
      .store =
          [&cx, sequence, &slice, element, loc](Expr* value) {
            const Expr* stored = value;
            while (stored->kind == ExprKind::Block || stored->kind == ExprKind::Cast) stored = stored->operands[0];
            value = once(cx, decay(cx, value));
            const CSlice target = c_slice(cx, sequence, slice, stored->type->length);
            if (any_error({value, target.first, target.count})) return;
            if (stored->type->length >= 0) check_slice_length(cx, target.count, stored->type->length);
            Expr* items = value->type->is(Kind::Pointer)
                              ? value
                              : once(cx, primitive(cx, "array_items_from_object", {value, target.count}, loc));
            emit_range(cx, range_operands(cx, {target.count}, cx.types.ssize, loc), loc, [&](Expr* index, uint32_t) {
              Expr* item =
                  items == value ? c_item(cx, items, index, loc) : primitive(cx, "tuple_item", {items, index}, loc);
              emit_assign(cx, c_item(cx, target.first, index, loc), coerce(cx, item, element));
            });
          },
      .remove = [&cx, loc] { cx.error(Diag::Assignment, loc, "cannot delete part of a C array"); }};
}

// `suffix` is "item" or "slice".
Target object_target(Context& cx, Exprs operands, const std::string& suffix, bool reused, Loc loc) {
  if (reused) {
    for (Expr*& operand : operands) operand = once(cx, operand);
  }
  return {.load = [&cx, operands, suffix, loc] { return overloaded(cx, "operator get" + suffix, operands, loc); },
          .store =
              [&cx, operands, suffix, loc](Expr* value) {
                Exprs arguments = operands;
                arguments.push_back(once(cx, value));
                emit_evaluate(cx, overloaded(cx, "operator set" + suffix, arguments, loc));
              },
          .remove = [&cx, operands, suffix,
                     loc] { emit_evaluate(cx, overloaded(cx, "operator del" + suffix, operands, loc)); }};
}

// `function[int, double]` on the Python half of a generic function takes the names of the types.
Expr* resolve_key(Context& cx, const syntax::Expr& index) {
  if (const auto* operand = index.as<syntax::TypeOperand>())
    return str_constant(cx, resolve_type(cx, *operand->type)->name, index.loc);
  return resolve(cx, index);
}

}  // namespace

Expr* load_item(Context& cx, Expr* container, Expr* index, Loc loc) {
  if (is_error(container)) return container;
  if (Expr* item = c_item(cx, container, index, loc)) return item;
  if (Expr* item = cpp_item(cx, container, index, loc)) return item;
  if (container->type->is_numeric() && container->exactness == Exactness::Declared &&
      container->type->character != types::Character::Unicode) {
    return cx.fail(Diag::Operand, loc, "cannot index '{}'", container->type->name);
  }
  return overloaded(cx, "operator getitem", {to_object(cx, container), index}, loc);
}

Expr* resolve_subscript(Context& cx, const syntax::Subscript& subscript, TypeRef expected) {
  const Loc loc = subscript.loc;
  if (const Entity* entity = static_entity(cx, *subscript.value);
      entity != nullptr && entity->form == Entity::Form::Callable) {
    if (Callable* instance = indexed_instance(cx, *entity->callable, *subscript.index))
      return function_value(cx, *instance, loc);
  }
  Expr* container = resolve(cx, *subscript.value);
  if (is_error(container)) return container;
  if (container->type->is_view()) return view_subscript(cx, container, subscript);
  if (Expr* element = container->type->is_object() ? buffer_element(cx, container, subscript) : nullptr) {
    return is_error(element) ? element : view_element_target(cx, element, false).load();
  }
  const auto* slice = subscript.index->as<syntax::Slice>();
  if (slice != nullptr && is_c_sequence(container->type)) {
    const bool is_whole = slice->lower == nullptr && slice->upper == nullptr && slice->step == nullptr;
    if (is_whole && expected != nullptr && expected->is(Kind::Array)) return container;
    if (expected != nullptr && expected->is(Kind::Pointer) && !expected->is_c_string() && slice->step == nullptr) {
      return block(cx, [&] { return c_slice(cx, container, *slice, 0).first; });
    }
    if (container->type->is_c_string() && slice->step == nullptr)
      return c_string_slice(cx, container, *slice, expected);
    return block(cx, [&] {
      const CSlice part = c_slice(cx, container, *slice);
      return any_error({part.first, part.count}) ? cx.failed(loc) : elements_to_list(cx, part.first, part.count);
    });
  }
  if (slice != nullptr && slice->step == nullptr) {
    return overloaded(cx, "operator getslice", slice_operands(cx, to_object(cx, container), *slice), loc);
  }
  return load_item(cx, container, resolve_key(cx, *subscript.index), loc);
}

Target subscript_target(Context& cx, const syntax::Subscript& subscript, bool reused) {
  if (const std::optional<Target> part = kernels::array_target(cx, subscript)) return *part;
  const Loc loc = subscript.loc;
  Expr* container = resolve(cx, *subscript.value);
  if (is_error(container)) return place_target(cx, container, reused);
  if (container->type->is_view()) return view_target(cx, container, subscript, reused);
  if (Expr* element = container->type->is_object() ? buffer_element(cx, container, subscript) : nullptr) {
    return is_error(element) ? place_target(cx, element, reused) : view_element_target(cx, element, reused);
  }
  const auto* slice = subscript.index->as<syntax::Slice>();
  if (slice != nullptr && is_c_sequence(container->type)) {
    const bool is_whole = slice->lower == nullptr && slice->upper == nullptr && slice->step == nullptr;
    return is_whole && container->type->is(Kind::Array) ? place_target(cx, container, reused)
                                                        : c_slice_target(cx, container, *slice);
  }
  if (slice != nullptr && slice->step == nullptr) {
    return object_target(cx, slice_operands(cx, to_object(cx, container), *slice), "slice", reused, loc);
  }
  Expr* index = resolve(cx, *subscript.index);
  if (container->type->is_cpp_class()) return cpp_item_target(cx, container, index, reused, loc);
  if (Expr* item = c_item(cx, container, index, loc)) return place_target(cx, item, reused);
  if (!container->type->is_object()) {
    return place_target(cx, cx.fail(Diag::Assignment, loc, "cannot assign to an item of '{}'", container->type->name),
                        reused);
  }
  Target item = object_target(cx, {container, index}, "item", reused, loc);
  if (container->type->is_builtin("bytearray") && cx.scope->module().is_cython_source) {
    item.store = [&cx, store = item.store](Expr* value) {
      const auto code = only_character(value);
      store(code ? integer_literal(cx, *code, value->loc) : value);
    };
  }
  return item;
}

}  // namespace pyxc::sema
