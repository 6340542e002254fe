// Loops that need no iterator object: over strings, dicts and C arrays, and through enumerate, zip and reversed.
#include <algorithm>

#include "sema/builtin_forms.h"
#include "sema/builtins.h"
#include "sema/numbers.h"

namespace pyxc::sema {
namespace {

using types::Binary;

// No loop lasts for more iterations than this many bits can count.
constexpr int kCounterBits = 60;

void emit_endless_loop(Context& cx, Loc loc, const LoopBody& fill) {
  uint32_t label = cx.next_number++;
  Body body = collect(cx, [&] { fill(label); });
  Stmt* loop = emit(cx, StmtKind::Loop, loc);
  loop->number = label;
  loop->body = std::move(body);
}

void emit_leave_if(Context& cx, Expr* test, uint32_t label) {
  emit_if(cx, test, [&] { emit_jump(cx, StmtKind::Break, label, test->loc); });
}

// The next item, from a primitive that gives null at the end.
Expr* next_or_leave(Context& cx, Expr* step, uint32_t label) {
  Expr* item = once(cx, step);
  emit_leave_if(cx, make(cx, ExprKind::IsNull, cx.types.bint, step->loc, {item}), label);
  return item;
}

Expr* new_counter(Context& cx, Expr* start) {
  Expr* counter = variable(cx, hidden_local(cx, start->type->unqualified, "counter", start->loc), start->loc);
  emit_assign(cx, counter, start);
  return counter;
}

// Gives the value that the counter had before.
Expr* advance_counter(Context& cx, Expr* counter) {
  Expr* before = once(cx, counter);
  Loc loc = counter->loc;
  emit_assign(cx, counter, binary(cx, Binary::Add, counter->type, before, integer(cx, counter->type, 1, loc), loc));
  return before;
}

Expr* iterable_object(Context& cx, Expr* value) {
  Expr* object = once(cx, value);
  if (!value->never_none) emit_evaluate(cx, primitive(cx, "check_none_iterable", {object}, value->loc));
  return object;
}

RangeOperands reversed_range(Context& cx, const RangeOperands& range, Loc loc) {
  TypeRef wide = cx.types.ulonglong;
  Expr* count = once(cx, range.count);
  Expr* step = once(cx, range.step);
  Expr* steps = binary(cx, Binary::Subtract, wide, count, integer(cx, wide, 1, loc), loc);
  Expr* distance = binary(cx, Binary::Multiply, wide, steps, cast(cx, step, wide), loc);
  Expr* last = cast(cx, binary(cx, Binary::Add, wide, cast(cx, range.start, wide), distance, loc), range.start->type);
  Expr* start = copy_of(cx, once(cx, last));
  start->exactness = range.start->exactness;
  start->magnitude_bits = range.start->magnitude_bits;
  start->non_negative = range.start->non_negative;
  Expr* back = step->kind == ExprKind::Integer && step->type->is_signed && magnitude_bits(step) < step->type->bits - 1
                   ? integer(cx, step->type, -step->integer, loc)
                   : once(cx, unary(cx, types::Unary::Negate, step->type, step, loc));
  // The loop now ends one step before the first value, which may be the type's limit.
  const Expr* first = range.start->kind == ExprKind::Cast ? range.start->operands[0] : range.start;
  const bool has_room_before = magnitude_bits(first) < start->type->bits - 1 ||
                               (literal_value(step) == 1 && start->type->is_signed && non_negative(first));
  return {start, count, back, range.may_wrap || !has_room_before};
}

void emit_positions(Context& cx, Exprs bounds, bool backwards, Loc loc, const ItemBody& body) {
  if (any_error(bounds)) return body(cx.failed(loc), cx.next_number++);
  RangeOperands range = range_operands(cx, std::move(bounds), cx.types.ssize, loc);
  emit_range(cx, backwards ? reversed_range(cx, range, loc) : range, loc, body);
}

// A byte of a string is 0 to 255 in Python, and keeps its bits in a C `char`.
Expr* byte_item(Context& cx, Expr* byte, TypeRef item_type) {
  if (item_type != nullptr && item_type->character == types::Character::Byte)
    return cast(cx, byte, item_type->unqualified);
  if (item_type != nullptr && item_type->is_builtin("bytes") && cx.scope->module().is_cython_source) {
    return primitive(cx, "byte_to_bytes", {byte, boolean(cx, true, byte->loc)}, byte->loc);
  }
  return as_weak_count(cx, cast(cx, cast(cx, byte, cx.types.scalar("unsigned char")), cx.types.int_), 8);
}

void emit_string_items(Context& cx, Expr* iterable, TypeRef item_type, bool backwards, const ItemBody& body) {
  Loc loc = iterable->loc;
  bool is_text = iterable->type->is_builtin("str");
  Expr* string = iterable_object(cx, iterable);
  Expr* length = primitive(cx, is_text ? "str_length" : "bytes_length", {string}, loc);
  emit_positions(cx, {length}, backwards, loc, [&](Expr* index, uint32_t label) {
    Expr* item = primitive(cx, is_text ? "str_character" : "bytes_character", {string, index}, loc);
    body(is_text ? as_weak(cx, item) : byte_item(cx, item, item_type), label);
  });
}

// The body may resize a bytearray.
void emit_bytearray_items(Context& cx, Expr* iterable, TypeRef item_type, const ItemBody& body) {
  Loc loc = iterable->loc;
  Expr* bytes = iterable_object(cx, iterable);
  Expr* position = new_counter(cx, integer(cx, cx.types.ssize, 0, loc));
  emit_endless_loop(cx, loc, [&](uint32_t label) {
    Expr* index = advance_counter(cx, position);
    Expr* length = primitive(cx, "bytearray_length", {bytes}, loc);
    emit_leave_if(cx, binary(cx, Binary::GreaterEqual, cx.types.bint, index, length, loc), label);
    body(byte_item(cx, primitive(cx, "bytearray_get_index", {bytes, index}, loc), item_type), label);
  });
}

// `value` must be evaluated before any other code runs, since the dict only lends it.
using EntryBody = std::function<void(Expr* key, Expr* value, uint32_t label)>;

void emit_dict_entries(Context& cx, Expr* dict, const EntryBody& body) {
  Loc loc = dict->loc;
  Expr* length = once(cx, primitive(cx, "dict_length", {dict}, loc));
  Expr* position = new_counter(cx, integer(cx, cx.types.ssize, 0, loc));
  Expr* remaining = new_counter(cx, length);
  Expr* value = variable(cx, hidden_local(cx, cx.types.raw_object, "entry", loc), loc);
  emit_endless_loop(cx, loc, [&](uint32_t label) {
    Expr* value_address = cast(cx, address_of(cx, value, loc), cx.types.void_pointer);
    Expr* step =
        primitive(cx, "dict_next_key",
                  {dict, length, address_of(cx, position, loc), address_of(cx, remaining, loc), value_address}, loc);
    body(next_or_leave(cx, step, label), primitive(cx, "object_from_pointer", {value}, loc), label);
  });
}

// If `iterable` is `dict.method()` on a variable of that type, evaluates the dict.
Expr* viewed_dict(Context& cx, const syntax::Expr& iterable, const std::string& method) {
  const auto* call = iterable.as<syntax::Call>();
  if (call == nullptr || !call->arguments.empty() || !call->keywords.empty()) return nullptr;
  const auto* attribute = call->function->as<syntax::Attribute>();
  if (attribute == nullptr) return nullptr;
  const std::string& name = attribute->attribute.text;
  // Cython keeps Python 2's `iteritems` and its kin on a variable declared `dict`.
  if (name != method && (name != "iter" + method || !cx.scope->module().is_cython_source)) return nullptr;
  TypeRef type = peek_type(cx, *attribute->value);
  if (type == nullptr || !type->is_builtin("dict")) return nullptr;
  Expr* dict = once(cx, resolve(cx, *attribute->value));
  emit_evaluate(cx, primitive(cx, "check_none_attribute", {dict, c_string(cx, name, call->loc)}, call->loc));
  return dict;
}

void emit_pointer_items(Context& cx, Expr* base, Exprs bounds, TypeRef item_type, bool backwards,
                        const ItemBody& body) {
  Loc loc = base->loc;
  TypeRef element = base->type->element;
  Expr* pointer = once(cx, cast(cx, base, cx.types.pointer(element)));
  emit_positions(cx, std::move(bounds), backwards, loc, [&](Expr* index, uint32_t label) {
    Expr* item = make(cx, ExprKind::Index, element, loc, {pointer, index});
    // A pointer as the target walks the elements in place.
    bool wants_address =
        item_type != nullptr && item_type->is(Kind::Pointer) && types::same(item_type->element, element);
    if (wants_address) item = address_of(cx, item, loc);
    if (types::same(element, cx.types.char_) && (item_type == nullptr || item_type->is_object())) {
      item = byte_item(cx, item, item_type);
    }
    body(item, label);
  });
}

Expr* iteration_length(Context& cx, TypeRef type, Loc loc) {
  if (!type->is(Kind::Array) || type->length_text.empty()) {
    Diagnostic& error = cx.error(Diag::Operand, loc, "cannot iterate over '{}', whose length is unknown", type->name);
    error.with_hint("give the end in a slice, as in 'items[:count]'");
    return cx.failed(loc);
  }
  if (type->length >= 0) return integer(cx, cx.types.ssize, type->length, loc);
  return symbol(cx, cx.types.ssize, "((Py_ssize_t)(" + type->length_text + "))", loc);
}

bool is_pointer_or_array(TypeRef type) { return type != nullptr && (type->is(Kind::Pointer) || type->is(Kind::Array)); }

// Resolves `expr` only to learn its type, unless it holds a definition, which would then be made twice.
bool looks_like_pointer(Context& cx, const syntax::Expr& expr) {
  if (const auto* sum = expr.as<syntax::BinOp>()) return looks_like_pointer(cx, *sum->left);
  if (const auto* conversion = expr.as<syntax::Cast>()) {
    return conversion->type->kind == syntax::TypeKind::PointerType;
  }
  if (const auto* subscript = expr.as<syntax::Subscript>()) {
    TypeRef outer = peek_type(cx, *subscript->value);
    return is_pointer_or_array(outer) && is_pointer_or_array(outer->element);
  }
  if (const auto* call = expr.as<syntax::Call>()) {
    Entity* entity = static_entity(cx, *call->function);
    return entity != nullptr && entity->form == Entity::Form::Callable &&
           is_pointer_or_array(entity->callable->type->signature->result);
  }
  return expr.is<syntax::AddressOf>() || is_pointer_or_array(peek_type(cx, expr));
}

bool emit_pointer_slice(Context& cx, const syntax::Expr& iterable, TypeRef item_type, bool backwards,
                        const ItemBody& body) {
  const auto* subscript = iterable.as<syntax::Subscript>();
  const auto* slice = subscript != nullptr ? subscript->index->as<syntax::Slice>() : nullptr;
  if (slice == nullptr || !looks_like_pointer(cx, *subscript->value)) return false;
  Loc loc = iterable.loc;
  Expr* base = resolve(cx, *subscript->value);
  if (!is_pointer_or_array(base->type)) {
    if (!is_error(base)) cx.error(Diag::Operand, loc, "cannot iterate over a slice of '{}'", base->type->name);
    body(cx.failed(loc), cx.next_number++);
    return true;
  }
  auto bound = [&](const syntax::Expr* given) {
    Expr* value = given == nullptr ? nullptr : resolve(cx, *given);
    return value == nullptr || is_none(value) ? nullptr : coerce(cx, to_index(cx, value), cx.types.ssize);
  };
  Expr* start = bound(slice->lower);
  Expr* stop = bound(slice->upper);
  Expr* step = bound(slice->step);
  if (step == nullptr) step = integer_literal(cx, 1, loc);
  if (step->kind == ExprKind::Integer && step->integer < 0) {
    if (start == nullptr) {
      start = apply_binary(cx, syntax::BinaryOperator::Sub, iteration_length(cx, base->type, loc),
                           integer_literal(cx, 1, loc), loc);
    }
    if (stop == nullptr) stop = integer_literal(cx, -1, loc);
  } else if (step->kind != ExprKind::Integer && (start == nullptr || stop == nullptr)) {
    start = stop =
        cx.fail(Diag::Constant, step->loc, "a slice of C memory needs both bounds unless its step is a constant");
  }
  if (start == nullptr) start = integer_literal(cx, 0, loc);
  if (stop == nullptr && base->type->is(Kind::Pointer) && base->type->is_c_string()) {
    base = once(cx, base);
    stop = primitive(cx, "chars_length", {base}, loc);
  }
  if (stop == nullptr) stop = iteration_length(cx, base->type, loc);
  emit_pointer_items(cx, base, {start, stop, step}, item_type, backwards, body);
  return true;
}

bool emit_display_items(Context& cx, const syntax::Expr& iterable, TypeRef item_type, bool backwards,
                        const ItemBody& body) {
  const syntax::Exprs* elements = plain_elements(iterable);
  if (elements == nullptr || elements->empty() || item_type == nullptr) return false;
  if (!item_type->is_numeric() && !item_type->is(Kind::Pointer)) return false;
  Loc loc = iterable.loc;
  TypeRef type = cx.types.array(item_type->unqualified, static_cast<int64_t>(elements->size()));
  Expr* array = variable(cx, hidden_local(cx, type, "items", loc), loc);
  int64_t position = 0;
  for (const syntax::Expr* element : *elements) {
    Expr* place = make(cx, ExprKind::Index, type->element, loc, {array, integer(cx, cx.types.ssize, position++, loc)});
    emit_assign(cx, place, resolve_as(cx, *element, type->element));
  }
  emit_pointer_items(cx, array, {iteration_length(cx, type, loc)}, item_type, backwards, body);
  return true;
}

bool emit_indexed_items(Context& cx, Expr* iterable, TypeRef item_type, bool backwards, const ItemBody& body) {
  TypeRef type = iterable->type;
  if (type->is_builtin("str") || type->is_builtin("bytes")) {
    emit_string_items(cx, iterable, item_type, backwards, body);
  } else if (is_pointer_or_array(type)) {
    emit_pointer_items(cx, iterable, {iteration_length(cx, type, iterable->loc)}, item_type, backwards, body);
  } else {
    return false;
  }
  return true;
}

void emit_reversed_range(Context& cx, const syntax::Call& outer, const syntax::Call& range, TypeRef item_type,
                         const ItemBody& body) {
  Exprs bounds;
  for (const syntax::Expr* argument : range.arguments) bounds.push_back(resolve(cx, *argument));
  if (any_error(bounds)) return body(cx.failed(outer.loc), cx.next_number++);
  bool has_c_target = item_type != nullptr && item_type->is_integral();
  auto is_integer = [](const Expr* bound) { return bound->type->is_integral(); };
  if (has_c_target || std::all_of(bounds.begin(), bounds.end(), is_integer)) {
    emit_range(cx, reversed_range(cx, range_operands(cx, bounds, item_type, range.loc), outer.loc), outer.loc, body);
    return;
  }
  Expr* forwards = call_object(cx, resolve_object(cx, *range.function), bounds, range.loc);
  emit_items(cx, call_object(cx, resolve_object(cx, *outer.function), {forwards}, outer.loc), body);
}

bool emit_reversed_items(Context& cx, const syntax::Call& call, TypeRef item_type, const ItemBody& body) {
  if (call.arguments.size() != 1) return false;
  const syntax::Expr& sequence = *call.arguments[0];
  const syntax::Call* range = as_builtin_call(cx, sequence, "range");
  if (range != nullptr && !range->arguments.empty() && range->arguments.size() <= 3) {
    emit_reversed_range(cx, call, *range, item_type, body);
    return true;
  }
  if (emit_pointer_slice(cx, sequence, item_type, true, body) ||
      emit_display_items(cx, sequence, item_type, true, body))
    return true;
  Expr* value = resolve(cx, sequence);
  if (value->type->is_builtin("list") || value->type->is_builtin("tuple")) value = iterable_object(cx, value);
  if (!emit_indexed_items(cx, value, item_type, true, body)) {
    emit_items(cx, call_object(cx, resolve_object(cx, *call.function), {value}, call.loc), body);
  }
  return true;
}

// Whether `target` only binds names, none of which is `other`.
bool binds_only_other_names(const syntax::Expr& target, const std::string& other) {
  if (const auto* name = target.as<syntax::Name>()) return name->id != other;
  const syntax::Exprs* elements = plain_elements(target);
  auto binds = [&](const syntax::Expr* element) { return binds_only_other_names(*element, other); };
  return elements != nullptr && std::all_of(elements->begin(), elements->end(), binds);
}

// The item is bound before its number, which no program can notice with the targets that this accepts.
bool emit_enumerate(Context& cx, const syntax::Exprs& targets, const syntax::Call& call, const LoopBody& body) {
  if (targets.size() != 2 || call.arguments.empty() || call.arguments.size() > 2) return false;
  const auto* number = targets[0]->as<syntax::Name>();
  if (number == nullptr || !binds_only_other_names(*targets[1], number->id)) return false;
  Expr* start = integer_literal(cx, 0, call.loc);
  if (call.arguments.size() == 2) {
    const syntax::Expr& given = *call.arguments[1];
    if (!given.is<syntax::IntLiteral>() && !given.is<syntax::Name>()) return false;
    start = resolve(cx, given);
    if (!start->type->is(Kind::Integer) || magnitude_bits(start) > kCounterBits) return false;
  }
  Expr* counter = new_counter(cx, cast(cx, start, cx.types.ssize));
  emit_for(cx, *targets[1], *call.arguments[0], false, [&](uint32_t label) {
    Expr* count = as_weak_count(cx, advance_counter(cx, counter), kCounterBits + 1);
    count->exactness = Exactness::Exact;
    count->non_negative = non_negative(start);
    assign(cx, *number, count);
    body(label);
  });
  return true;
}

bool emit_zip(Context& cx, const syntax::Exprs& targets, const syntax::Call& call, const LoopBody& body) {
  if (targets.empty() || targets.size() != call.arguments.size()) return false;
  Exprs sources;
  for (const syntax::Expr* argument : call.arguments) sources.push_back(once(cx, resolve_object(cx, *argument)));
  for (Expr*& source : sources) source = once(cx, primitive(cx, "builtin_iter", {source}, call.loc));
  emit_endless_loop(cx, call.loc, [&](uint32_t label) {
    Exprs items;
    for (Expr* source : sources)
      items.push_back(next_or_leave(cx, primitive(cx, "iterator_next", {source}, call.loc), label));
    for (size_t index = 0; index < items.size(); ++index) assign(cx, *targets[index], items[index]);
    body(label);
  });
  return true;
}

}  // namespace

void emit_object_range(Context& cx, const Exprs& bounds, Loc loc, const ItemBody& body) {
  constexpr int kCounters = 3;
  Expr* counters = variable(cx, hidden_local(cx, cx.types.array(cx.types.long_, kCounters), "range", loc), loc);
  Expr* start = bounds.size() > 1 ? bounds[0] : integer_literal(cx, 0, loc);
  Expr* step = bounds.size() > 2 ? bounds[2] : integer_literal(cx, 1, loc);
  Expr* source =
      once(cx, primitive(cx, "range_source", {start, bounds[bounds.size() > 1 ? 1 : 0], step, counters}, loc));
  emit_endless_loop(cx, loc, [&](uint32_t label) {
    body(next_or_leave(cx, primitive(cx, "range_next", {source, counters}, loc), label), label);
  });
}

bool emit_unpacking_for(Context& cx, const syntax::Expr& target, const syntax::Expr& iterable, const LoopBody& body) {
  const syntax::Exprs* targets = plain_elements(target);
  if (targets == nullptr) return false;
  if (const syntax::Call* call = as_builtin_call(cx, iterable, "enumerate"))
    return emit_enumerate(cx, *targets, *call, body);
  if (const syntax::Call* call = as_builtin_call(cx, iterable, "zip")) return emit_zip(cx, *targets, *call, body);
  Expr* dict = targets->size() == 2 ? viewed_dict(cx, iterable, "items") : nullptr;
  if (dict == nullptr) return false;
  emit_dict_entries(cx, dict, [&](Expr* key, Expr* lent, uint32_t label) {
    Expr* value = once(cx, lent);
    assign(cx, *targets->front(), key);
    assign(cx, *targets->back(), value);
    body(label);
  });
  return true;
}

bool emit_special_items(Context& cx, const syntax::Expr& iterable, TypeRef item_type, const ItemBody& body) {
  if (const syntax::Call* call = as_builtin_call(cx, iterable, "reversed"))
    return emit_reversed_items(cx, *call, item_type, body);
  if (Expr* dict = viewed_dict(cx, iterable, "keys")) {
    emit_dict_entries(cx, dict, [&](Expr* key, Expr*, uint32_t label) { body(key, label); });
  } else if ((dict = viewed_dict(cx, iterable, "values")) != nullptr) {
    emit_dict_entries(cx, dict, [&](Expr*, Expr* value, uint32_t label) { body(once(cx, value), label); });
  } else if ((dict = viewed_dict(cx, iterable, "items")) != nullptr) {
    emit_dict_entries(cx, dict, [&](Expr* key, Expr* value, uint32_t label) {
      body(once(cx, primitive(cx, "build_tuple", {key, value}, iterable.loc)), label);
    });
  } else {
    return emit_pointer_slice(cx, iterable, item_type, false, body) ||
           emit_display_items(cx, iterable, item_type, false, body);
  }
  return true;
}

Expr* search_pointer_slice(Context& cx, Expr* item, const syntax::Expr& container) {
  const auto* subscript = container.as<syntax::Subscript>();
  if (subscript == nullptr || !subscript->index->is<syntax::Slice>() || !looks_like_pointer(cx, *subscript->value))
    return nullptr;
  // Any object but a number is looked for in the bytes that a slice of a C string gives.
  if (item->type->is_object()) {
    TypeRef type = peek_type(cx, *subscript->value);
    if (type == nullptr || type->is_c_string()) return nullptr;
  }
  Loc loc = container.loc;
  return as_weak(cx, block(cx, [&] {
                   Expr* sought = once(cx, item);
                   Expr* found = variable(cx, hidden_local(cx, cx.types.bint, "found", loc), loc);
                   emit_assign(cx, found, boolean(cx, false, loc));
                   TypeRef item_type = item->type->character == types::Character::Byte ? item->type : nullptr;
                   emit_pointer_slice(cx, container, item_type, false, [&](Expr* each, uint32_t label) {
                     emit_if(cx, apply_comparison(cx, syntax::CompareOperator::Eq, sought, each, loc, true), [&] {
                       emit_assign(cx, found, boolean(cx, true, loc));
                       emit_jump(cx, StmtKind::Break, label, loc);
                     });
                   });
                   return found;
                 }));
}

bool emit_typed_items(Context& cx, Expr* iterable, TypeRef item_type, const ItemBody& body) {
  if (iterable->type->is_builtin("dict")) {
    emit_dict_entries(cx, iterable_object(cx, iterable), [&](Expr* key, Expr*, uint32_t label) { body(key, label); });
  } else if (iterable->type->is_builtin("bytearray")) {
    emit_bytearray_items(cx, iterable, item_type, body);
  } else {
    return emit_indexed_items(cx, iterable, item_type, false, body);
  }
  return true;
}

}  // namespace pyxc::sema
