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

// The slots that hold a State, or an array of them.
class StateSlots {
 public:
  using State = ReducerArithmetic::State;

  StateSlots(ir::Builder& builder, const State& like, const char* name, int64_t length = 0) : builder_(builder) {
    for (const ir::Operand& part : like) {
      slots_.push_back(builder.new_slot(length == 0 ? part.type : builder.types.array(part.type, length), name));
    }
  }

  State load(const std::optional<ir::Operand>& index = {}) const {
    State state;
    for (const ir::SlotId slot : slots_) state.push_back(builder_.load(place(slot, index)));
    return state;
  }

  void store(const State& state, const std::optional<ir::Operand>& index = {}) const {
    for (size_t part = 0; part < slots_.size(); ++part) builder_.store(place(slots_[part], index), state[part]);
  }

 private:
  ir::Place place(ir::SlotId slot, const std::optional<ir::Operand>& index) const {
    return index ? ir::index(builder_.slot(slot), *index) : builder_.slot(slot);
  }

  ir::Builder& builder_;
  std::vector<ir::SlotId> slots_;
};

// Combines the first `count` results in the array in `slot`, which are each of a part of the numbers.
ir::Operand combine_partial_results(ir::Builder& builder, types::Reducer reducer, ir::SlotId slot,
                                    const ir::Operand& count);

}  // namespace pyxc::passes
