// Nothing here branches, so that it can all be vectorised.
#include "passes/reducers.h"

#include <limits>

namespace pyxc::passes {

using ir::Operand;
using types::Binary;
using types::Reducer;

bool ReducerArithmetic::needs_lanes() const {
  return types::gives_place(reducer_) || (type_->is(types::Kind::Float) && reducer_ != Reducer::Multiply);
}

bool ReducerArithmetic::seeks_minimum() const {
  return reducer_ == Reducer::Minimum || reducer_ == Reducer::NumberMinimum || reducer_ == Reducer::PlaceOfMinimum;
}

ir::TypeRef ReducerArithmetic::total_type() const {
  return type_->is(types::Kind::Complex) ? builder_.types.double_complex : builder_.types.double_;
}

Operand ReducerArithmetic::is_settled(const State& total) {
  return builder_.binary(Binary::NotEqual, total[0], empty_partial()[0]);
}

ReducerArithmetic::State ReducerArithmetic::empty_partial() const {
  const bool is_bool = type_->is(types::Kind::Bool);
  Operand identity = ir::zero(type_);
  if (reducer_ == Reducer::Multiply) {
    identity = type_->is_integral() ? ir::integer(type_, 1) : ir::real(type_, 1);
  } else if (reducer_ >= Reducer::Minimum && !type_->is_integral()) {
    using Limits = std::numeric_limits<double>;
    const bool skips_nan = reducer_ == Reducer::NumberMinimum || reducer_ == Reducer::NumberMaximum;
    identity = ir::real(type_, skips_nan         ? Limits::quiet_NaN()
                               : seeks_minimum() ? Limits::infinity()
                                                 : -Limits::infinity());
  } else if (reducer_ == Reducer::And || reducer_ >= Reducer::Minimum) {
    const int value_bits = is_bool ? 1 : type_->bits - (type_->is_signed ? 1 : 0);
    const auto highest = static_cast<int64_t>(~uint64_t{0} >> (64 - value_bits));
    const int64_t lowest = type_->is_signed && !is_bool ? ~highest : 0;
    identity = ir::integer(type_, reducer_ == Reducer::And ? highest | lowest : seeks_minimum() ? highest : lowest);
  }
  if (types::gives_place(reducer_)) return {identity, ir::integer(builder_.types.ssize, 0)};
  return {identity};
}

Operand ReducerArithmetic::is_nan(const Operand& number) { return builder_.binary(Binary::NotEqual, number, number); }

Operand ReducerArithmetic::is_better(const Operand& number, const Operand& best) {
  if (type_->is_integral()) return builder_.binary(seeks_minimum() ? Binary::Less : Binary::Greater, number, best);
  const Operand is_not_worse = builder_.unary(
      types::Unary::Not, builder_.binary(seeks_minimum() ? Binary::GreaterEqual : Binary::LessEqual, number, best));
  return builder_.binary(Binary::And, is_not_worse, builder_.binary(Binary::Equal, best, best));
}

Operand ReducerArithmetic::combine(const Operand& so_far, const Operand& number) {
  switch (reducer_) {
    case Reducer::Add: return builder_.binary(Binary::Add, so_far, number);
    case Reducer::Multiply: return builder_.binary(Binary::Multiply, so_far, number);
    case Reducer::And: return builder_.binary(Binary::And, so_far, number);
    case Reducer::Or: return builder_.binary(Binary::Or, so_far, number);
    case Reducer::Xor: return builder_.binary(Binary::Xor, so_far, number);
    default: break;
  }
  Operand extreme = builder_.binary(seeks_minimum() ? Binary::Minimum : Binary::Maximum, so_far, number);
  if (type_->is_integral()) return extreme;
  return builder_.select(is_nan(reducer_ <= Reducer::Maximum ? number : so_far), number, extreme);
}

ReducerArithmetic::State ReducerArithmetic::step(const State& partial, const Operand& number, const Operand& place) {
  if (!types::gives_place(reducer_)) return {combine(partial[0], number)};
  const Operand replaces = is_better(number, partial[0]);
  return {builder_.select(replaces, number, partial[0]), builder_.select(replaces, place, partial[1])};
}

// Single floats are totalled as doubles. Doubles keep the sum of their rounding errors beside them.
ReducerArithmetic::State ReducerArithmetic::empty_total() const {
  if (!is_rounded_sum()) return empty_partial();
  return State(types::same(type_, total_type()) ? 2 : 1, ir::zero(total_type()));
}

ReducerArithmetic::State ReducerArithmetic::fold(const State& total, const State& partial) {
  if (!is_rounded_sum()) return {combine(total[0], partial[0])};
  const Operand sum = builder_.binary(Binary::Add, total[0], builder_.cast(total_type(), partial[0]));
  if (total.size() == 1) return {sum};
  const auto subtract = [&](const Operand& a, const Operand& b) { return builder_.binary(Binary::Subtract, a, b); };
  const Operand added = subtract(sum, total[0]);
  const Operand lost_of_total = subtract(total[0], subtract(sum, added));
  const Operand lost = builder_.binary(Binary::Add, lost_of_total, subtract(partial[0], added));
  return {sum, builder_.binary(Binary::Add, total[1], lost)};
}

Operand ReducerArithmetic::finish(const State& total) {
  if (types::gives_place(reducer_) || total.size() == 1)
    return is_rounded_sum() ? builder_.cast(type_, total[0]) : total.back();
  // The errors of an infinite sum are NaN.
  const Operand corrected = builder_.binary(Binary::Add, total[0], total[1]);
  return builder_.select(is_nan(total[1]), total[0], corrected);
}

Operand combine_partial_results(ir::Builder& builder, Reducer reducer, ir::SlotId slot, const Operand& count) {
  ReducerArithmetic arithmetic(builder, reducer, builder.function.slots[slot].type->element);
  const StateSlots total(builder, arithmetic.empty_total(), "");
  total.store(arithmetic.empty_total());
  const ir::TypeRef size = builder.types.ssize;
  builder.for_(ir::integer(size, 0), builder.cast(builder.types.ulonglong, count), ir::integer(size, 1),
               [&](ir::Label /*loop*/, const Operand& part) {
                 const ReducerArithmetic::State so_far = total.load();
                 const Operand partial = builder.load(
                     ir::deref(ir::operand_place(builder.binary(Binary::PointerAdd, builder.load(slot), part))));
                 total.store(arithmetic.fold(so_far, {partial}));
               });
  return arithmetic.finish(total.load());
}

}  // namespace pyxc::passes
