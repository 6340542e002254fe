// The arithmetic of each types::Reducer. A run of numbers gives a *partial* result, and those are folded into a
// *total*. For a sum of floats the total is kept more precisely, so the error is that of one short run.
#pragma once

#include "ir/arrays.h"

namespace pyxc::passes {

class ReducerArithmetic {
 public:
  using State = std::vector<ir::Operand>;

  // `type` is that of the numbers.
  ReducerArithmetic(ir::Builder& builder, types::Reducer reducer, ir::TypeRef type)
      : builder_(builder), reducer_(reducer), type_(type) {}

  bool is_rounded_sum() const { return reducer_ == types::Reducer::Add && !type_->is_integral(); }
  bool seeks_minimum() const;
  // Whether the C compiler, which keeps to the order of the source, needs to be shown independent partial results.
  bool needs_lanes() const;
  // Whether a total can be final before all the numbers are seen, and if so the test for that.
  bool can_settle() const {
    return type_->is(types::Kind::Bool) && !types::gives_place(reducer_) && reducer_ != types::Reducer::Xor;
  }
  ir::Operand is_settled(const State& total);

  State empty_partial() const;
  // `place` counts the numbers, and rises from one step to the next.
  State step(const State& partial, const ir::Operand& number, const ir::Operand& place);
  ir::Operand combine(const ir::Operand& so_far, const ir::Operand& number);  // unless it gives a place
  ir::Operand is_better(const ir::Operand& number,
                        const ir::Operand& best);  // if it does; the first NaN is best of all

  State empty_total() const;
  State fold(const State& total, const State& partial);  // unless it gives a place
  ir::Operand finish(const State& total);

 private:
  ir::TypeRef total_type() const;
  ir::Operand is_nan(const ir::Operand& number);

  ir::Builder& builder_;
  types::Reducer reducer_;
  ir::TypeRef type_;
};

}  // namespace pyxc::passes
