// `range` loops over C integers. The trip count is exact, whatever the signs and however near a type's limit.
#include <algorithm>

#include "sema/builtin_forms.h"
#include "sema/kernels/kernels.h"
#include "sema/numbers.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using types::Binary;

struct Counting {
  Context& cx;
  Loc loc;

  TypeRef count_type() const { return cx.types.ulonglong; }
  Expr* number(int64_t value) const { return integer(cx, count_type(), value, loc); }
  Expr* as(Expr* value, TypeRef type) const {
    return value->kind == ExprKind::Integer ? coerce(cx, value, type) : cast(cx, value, type);
  }
  Expr* compare(Binary op, Expr* a, Expr* b, TypeRef type) const {
    return binary(cx, op, cx.types.bint, as(a, type), as(b, type), loc);
  }
  Expr* is_negative(Expr* value) const {
    return non_negative(value) ? boolean(cx, false, loc)
                               : compare(Binary::Less, value, integer_literal(cx, 0, loc), cx.types.long_);
  }
  Expr* compute(Binary op, Expr* a, Expr* b) const {
    return binary(cx, op, count_type(), as(a, count_type()), as(b, count_type()), loc);
  }

  // `high - low` if that is positive, else 0.
  Expr* distance(Expr* low, Expr* high) const {
    Expr* difference = literal_value(low) == 0 ? as(high, count_type()) : compute(Binary::Subtract, high, low);
    if (always_fits(low, cx.types.long_) && always_fits(high, cx.types.long_)) {
      return conditional(cx, compare(Binary::Less, low, high, cx.types.long_), difference, number(0), loc);
    }
    Expr* ascends = logical_and(cx, logical_not(cx, is_negative(high)), compare(Binary::Less, low, high, count_type()));
    // From a negative start to a huge unsigned end there are more values than a count can hold.
    Expr* saturated =
        conditional(cx, compare(Binary::Less, difference, high, count_type()), number(-1), difference, loc);
    return conditional(cx, is_negative(low), saturated, conditional(cx, ascends, difference, number(0), loc), loc);
  }

  Expr* steps_in(Expr* span, Expr* stride) const {
    if (literal_value(stride) == 1) return span;
    span = once(cx, span);
    Expr* steps =
        compute(Binary::Add, compute(Binary::DivideC, compute(Binary::Subtract, span, number(1)), stride), number(1));
    return conditional(cx, compare(Binary::NotEqual, span, number(0), count_type()), steps, number(0), loc);
  }

  Expr* count(Expr* start, Expr* stop, Expr* step) const {
    const auto known = literal_value(step);
    const auto first = literal_value(start);
    const auto last = literal_value(stop);
    if (known && *known != 0) {
      const Wide stride = *known < 0 ? -*known : *known;
      if (first && last) {
        const Wide span = *known > 0 ? *last - *first : *first - *last;
        return number(static_cast<int64_t>(std::clamp<Wide>((span + stride - 1) / stride, 0, UINT64_MAX)));
      }
      return steps_in(*known > 0 ? distance(start, stop) : distance(stop, start), number(static_cast<int64_t>(stride)));
    }
    emit_if(cx, compare(Binary::Equal, step, number(0), count_type()), [&] {
      const std::string message = "range() arg 3 must not be zero";
      if (kernels::current_instance(cx) != nullptr) return kernels::emit_raise(cx, "ValueError", message, loc);
      with_gil_held(cx, loc, [&] {
        Expr* error = call_object(cx, type_object(cx, cx.types.builtin("ValueError"), loc),
                                  {str_constant(cx, message, loc)}, loc);
        emit(cx, StmtKind::Raise, loc)->operands = {error};
      });
    });
    Expr* descends = once(cx, is_negative(step));
    return steps_in(conditional(cx, descends, distance(stop, start), distance(start, stop), loc),
                    conditional(cx, descends, compute(Binary::Subtract, number(0), step), as(step, count_type()), loc));
  }
};

bool is_counter(TypeRef type) { return type != nullptr && type->is(Kind::Integer); }

Expr* as_bound(Context& cx, Expr* value, TypeRef item_type) {
  if (value->c_version != nullptr) value = value->c_version;
  if (value->type->is(Kind::Integer) || is_error(value)) return value;
  if (value->type->is(Kind::Float))
    return cx.fail(Diag::Conversion, value->loc, "'range' takes integers, not '{}'", value->type->name);
  const bool is_huge =
      is_counter(item_type) && !item_type->is_signed && item_type->bits == 64 && value->type->is_object();
  return coerce(cx, value, is_huge ? item_type : cx.types.ssize);
}

}  // namespace

RangeOperands range_operands(Context& cx, Exprs arguments, TypeRef item_type, Loc loc) {
  for (size_t index = 0; index < arguments.size(); ++index)
    arguments[index] = once(cx, as_bound(cx, arguments[index], index == 2 ? nullptr : item_type));
  if (any_error(arguments)) return {cx.failed(loc), cx.failed(loc), cx.failed(loc)};
  Expr* start = arguments.size() > 1 ? arguments[0] : integer_literal(cx, 0, loc);
  Expr* stop = arguments[arguments.size() > 1 ? 1 : 0];
  Expr* step = arguments.size() > 2 ? arguments[2] : integer_literal(cx, 1, loc);
  const Counting counting{cx, loc};
  const bool ascends = non_negative(step);
  const bool stays_positive = non_negative(start) && (ascends || non_negative(stop) || literal_value(stop) == -1);
  const bool needs_top_bit =
      stays_positive && !(always_fits(start, cx.types.long_) && always_fits(stop, cx.types.long_));
  const TypeRef type = is_counter(item_type) ? item_type->unqualified : needs_top_bit ? cx.types.ulong : cx.types.long_;
  const auto wrapped = [&](Expr* value) {
    return value->kind == ExprKind::Integer && always_fits(value, type) ? integer(cx, type, value->integer, loc)
                                                                        : cast(cx, value, type);
  };
  RangeOperands range{copy_of(cx, wrapped(start)), once(cx, counting.count(start, stop, step)), wrapped(step)};
  // An empty range has no end to reach, so a negative stop does no harm on the way up.
  const bool end_fits = always_fits(stop, type) || (ascends && !type->is_signed && magnitude_bits(stop) < type->bits);
  range.may_wrap = !always_fits(start, type) || !end_fits;
  if (!is_counter(item_type)) {
    // What `emit_range` may say of each item.
    range.start->exactness = Exactness::Exact;
    range.start->magnitude_bits = std::max(magnitude_bits(start), magnitude_bits(stop));
    range.start->non_negative = stays_positive;
  }
  return range;
}

void emit_range(Context& cx, const RangeOperands& range, Loc loc, const ItemBody& body) {
  Stmt* loop = emit(cx, StmtKind::Range, loc);
  loop->number = cx.next_number++;
  loop->flag = range.may_wrap;
  loop->operands = {range.start, range.count, range.step};
  Expr* item = temporary(cx, range.start->type, loop->number, loc);
  if (range.start->exactness == Exactness::Exact) {
    item->exactness = Exactness::Exact;
    item->magnitude_bits = range.start->magnitude_bits;
    item->non_negative = range.start->non_negative;
  }
  loop->body = collect(cx, [&] { body(item, loop->number); });
}

bool emit_range_items(Context& cx, const syntax::Call& call, TypeRef item_type, const ItemBody& body) {
  if (builtin_name(cx, *call.function) != "range" || !is_plain(call) || call.arguments.empty() ||
      call.arguments.size() > 3)
    return false;
  Exprs arguments;
  for (const syntax::Expr* each : call.arguments) arguments.push_back(resolve(cx, *each));
  // A bound that only a Python int can hold stays one, unless the counter is declared.
  const bool may_overflow_check = cx.scope->module().annotations_declare_types;
  const bool is_c = std::all_of(arguments.begin(), arguments.end(), [&](Expr* each) {
    return is_error(each) ||
           (may_overflow_check && each->c_version != nullptr ? each->c_version : each)->type->is_integral();
  });
  if (is_c || (item_type != nullptr && item_type->is_integral())) {
    emit_range(cx, range_operands(cx, arguments, item_type, call.loc), call.loc, body);
  } else if (cx.directives.on("optimize.unbox_numbers") && !any_error(arguments) && cx.has_gil) {
    emit_object_range(cx, arguments, call.loc, body);
  } else {
    emit_object_items(cx, call_object(cx, type_object(cx, cx.types.builtin("range"), call.loc), arguments, call.loc),
                      false, body);
  }
  return true;
}

}  // namespace pyxc::sema
