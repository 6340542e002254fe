// Before:  for k in range(n): total += near(v[k])
// After:   if n != 0:
//            left = n; k = 0
//            loop { total += block { the body of near, on load(v.data + 8 * k) }; k += 1; if --left == 0: break }
// The test is at the end, so that whatever the body loads at its start may be loaded before the loop.
#include "passes/nests/scalarise.h"

#include <algorithm>

#include "analysis/footprint.h"
#include "ir/arrays.h"
#include "ir/walk.h"
#include "passes/nests/scalar_places.h"

namespace pyxc::passes::nests {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;
using ir::TypeRef;
using types::Binary;

constexpr size_t kMostTurnValues = 4000;

class Scalariser {
 public:
  Scalariser(types::Context& types, Callees& callees)
      : types_(types),
        callees_(callees),
        builder_(types, turn_.function),
        arithmetic_(builder_),
        places_(builder_, arithmetic_, turn_, callees) {}

  Turn run(const ScalarSource& source) {
    builder_.loc = source.nest.lanes->loc;
    Scope scope{Frame{source.function}};
    for (size_t view = 0; view < source.written_view_count; ++view)
      turn_.ranges.push_back({builder_.new_value(types_.ulong), builder_.new_value(types_.ulong)});
    turn_.row = bind_counter(scope, source.nest.rows);
    turn_.lane = bind_counter(scope, source.nest.lanes);
    const analysis::Footprint footprint = analysis::footprint_of(source.function.body);
    for (const auto& [value, type] : footprint.values) {
      if (!scope.frame.values.contains(value))
        scope.frame.values[value] = places_.add_inputs(ir::operand_place(ir::value(type, value)));
    }
    for (const auto& [slot, uses] : footprint.slots) {
      if (!source.changing.contains(slot))
        places_.store(places_.slots(scope.frame, slot), places_.add_inputs(ir::slot_place(source.function, slot)));
    }
    translate(scope, source.function.body);
    if (builder_.is_terminated()) throw Declined{"it always raises"};
    for (const ir::SlotId slot : source.results) {
      for (const ir::SlotId leaf : places_.slots(scope.frame, slot)) turn_.results.push_back(leaf);
    }
    const Region tests = builder_.capture([&] {
      for (const auto& [stride, size] : places_.unit_strides)
        arithmetic_.give_up_if(arithmetic_.binary(Binary::NotEqual, types_.ulong, stride, size));
    });
    turn_.function.body.insert(turn_.function.body.begin(), tests.begin(), tests.end());
    if (!turn_.follows_pointers) turn_.ranges.clear();
    return std::move(turn_);
  }

 private:
  struct Scope {
    Frame frame;
    std::unordered_map<ir::Label, ir::Label> breaks, continues;
    ir::Label exit = ir::kNone;  // where Return goes, unless the only one ends the function
    LeafSlots returned;
  };

  static bool is_unit(const Instruction& loop) {
    return (ir::is_integer(loop.operands[2], 1) || ir::is_integer(loop.operands[2], -1)) &&
           (loop.flags & ir::kWraps) == 0;
  }

  void bind(Scope& scope, const Instruction& loop, const Operand& wide) {
    const TypeRef type = places_.type_of(scope.frame.function.values[loop.result]);
    scope.frame.values[loop.result] = {is_unit(loop) ? arithmetic_.narrow_counter(type, wide)
                                                     : arithmetic_.convert(type, wide)};
  }

  Operand bind_counter(Scope& scope, const Instruction* loop) {
    Operand wide = builder_.new_value(types_.long_);
    if (loop != nullptr) bind(scope, *loop, wide);
    return wide;
  }

  // ---- Control

  void translate(Scope& scope, const Region& region) {
    for (const Instruction& each : region) {
      if (builder_.is_terminated()) return;
      if (turn_.function.values.size() > kMostTurnValues) throw Declined{"it is too large"};
      switch (each.op) {
        case Op::If: translate_if(scope, each); break;
        case Op::For: translate_for(scope, each); break;
        case Op::Loop:
        case Op::Block: translate_scope(scope, each); break;
        case Op::Break: builder_.break_(scope.breaks.at(each.label)); break;
        case Op::Continue: builder_.break_(scope.continues.at(each.label)); break;
        case Op::Return:
          if (!each.operands.empty()) {
            const Leaves given = places_.leaves(scope.frame, each.operands[0]);
            places_.store(scope.returned, places_.converted(scope.frame.function.signature->result, given));
          }
          if (scope.exit != ir::kNone) builder_.break_(scope.exit);
          break;
        case Op::Fail:
        case Op::Propagate: builder_.fail(); break;
        case Op::KeepAlive: break;
        case Op::Clear: places_.store(scope.frame, *each.place, places_.zeros(each.place->type())); break;
        case Op::Store: places_.store(scope.frame, *each.place, places_.leaves(scope.frame, each.operands[0])); break;
        default: {
          Leaves result = compute(scope.frame, each);
          scope.frame.values[each.result] = std::move(result);
        }
      }
    }
  }

  // Appends one instruction with regions. Afterwards only the slots that it leaves alone are still known.
  void nested(const std::function<void()>& append) {
    std::map<ir::SlotId, Operand> before = places_.known;
    append();
    for (const ir::SlotId slot : analysis::footprint_of(builder_.last()).written) before.erase(slot);
    places_.known = std::move(before);
  }

  // The original loop is there for whatever is rare, so a cold branch gives up, unless it is the ends of a peeled loop.
  void translate_if(Scope& scope, const Instruction& branch) {
    const Operand condition = places_.number(scope.frame, branch.operands[0]);
    const bool is_peeled = branch.regions[1].empty() && callees_.effects(branch.regions[0]).has_loop;
    if (always_raises(branch.regions[0]) || ((branch.flags & ir::kUnlikely) != 0 && !is_peeled)) {
      arithmetic_.give_up_if(condition);
      return translate(scope, branch.regions[1]);
    }
    if (always_raises(branch.regions[1])) {
      arithmetic_.give_up_if(arithmetic_.unary(types::Unary::Not, condition));
      return translate(scope, branch.regions[0]);
    }
    if (condition.kind == Operand::Kind::Integer)
      return translate(scope, branch.regions[condition.integer != 0 ? 0 : 1]);
    const std::map<ir::SlotId, Operand> before = places_.known;
    const auto otherwise = [&] {
      places_.known = before;
      translate(scope, branch.regions[1]);
    };
    nested([&] {
      builder_.if_(
          condition, [&] { translate(scope, branch.regions[0]); }, otherwise);
    });
  }

  static bool jumps_to(const Instruction& target, Op op) {
    return ir::any_instruction(target.regions[0],
                               [&](const Instruction& each) { return each.op == op && each.label == target.label; });
  }

  void translate_until(Scope& scope, const Instruction& target, Op jump, const std::function<void()>& body) {
    if (!jumps_to(target, jump)) return body();
    nested([&] {
      builder_.block([&](ir::Label label) {
        (jump == Op::Break ? scope.breaks : scope.continues)[target.label] = label;
        body();
      });
    });
  }

  void translate_iteration(Scope& scope, const Instruction& loop) {
    translate_until(scope, loop, Op::Continue, [&] { translate(scope, loop.regions[0]); });
  }

  void repeat(Scope& scope, const Instruction& loop, const std::function<void(ir::Label)>& body) {
    for (const ir::SlotId slot : analysis::footprint_of(loop).written) {
      for (const ir::SlotId leaf : places_.slots(scope.frame, slot)) places_.known.erase(leaf);
    }
    nested([&] { builder_.loop([&](ir::Label label) { body(scope.breaks[loop.label] = label); }); });
  }

  void translate_scope(Scope& scope, const Instruction& each) {
    if (each.op == Op::Block)
      return translate_until(scope, each, Op::Break, [&] { translate(scope, each.regions[0]); });
    repeat(scope, each, [&](ir::Label /*label*/) { translate_iteration(scope, each); });
    builder_.last().number = kMayNeverEnd;
  }

  void translate_for(Scope& scope, const Instruction& loop) {
    const auto wide = [&](size_t position) {
      return arithmetic_.convert(types_.long_, places_.number(scope.frame, loop.operands[position]));
    };
    const auto add = [&](const Operand& a, const Operand& b) {
      return arithmetic_.binary(Binary::Add, types_.long_, a, b);
    };
    const Operand start = wide(0);
    const Operand count = wide(1);
    const Operand step = is_unit(loop) ? ir::integer(types_.long_, loop.operands[2].integer) : wide(2);
    const bool is_literal = count.kind == Operand::Kind::Integer;
    if (is_literal && static_cast<uint64_t>(count.integer) <= kLongestUnrolledLoop) {
      return translate_until(scope, loop, Op::Break, [&] {
        Operand counter = start;
        for (int64_t turn = 0; turn < count.integer && !builder_.is_terminated(); ++turn) {
          bind(scope, loop, turn == 0 ? counter : counter = add(counter, step));
          translate_iteration(scope, loop);
        }
      });
    }
    const auto run_loop = [&] {
      const ir::SlotId counter = builder_.new_slot(types_.long_);
      const ir::SlotId turns = builder_.new_slot(types_.long_);
      builder_.store(counter, start);
      builder_.store(turns, ir::integer(types_.long_, 0));
      repeat(scope, loop, [&](ir::Label label) {
        const Operand value = builder_.load(counter);
        const Operand done = add(builder_.load(turns), ir::integer(types_.long_, 1));
        builder_.store(counter, add(value, step));
        builder_.store(turns, done);
        bind(scope, loop, value);
        translate_iteration(scope, loop);
        if (builder_.is_terminated()) return;
        builder_.if_(arithmetic_.binary(Binary::Equal, types_.long_, done, count), [&] { builder_.break_(label); });
      });
      if (is_literal && count.integer > 0)
        builder_.last().number = static_cast<int32_t>(std::min<int64_t>(count.integer, 1024));
    };
    if (is_literal && count.integer != 0) return run_loop();
    const Operand runs = arithmetic_.binary(Binary::NotEqual, types_.long_, count, ir::integer(types_.long_, 0));
    nested([&] { builder_.if_(runs, run_loop); });
  }

  // ---- Calls

  Leaves inline_call(Frame& caller, const Instruction& call, const ir::Function& callee) {
    const types::Signature& signature = *callee.signature;
    if (signature.variadic || signature.with_gil) throw Declined{"it calls a function that takes the GIL"};
    turn_.has_strict_callee |= !callee.fastmath;
    Scope scope{Frame{callee}};
    for (const auto& [slot, uses] : analysis::footprint_of(callee.body).slots) {
      const TypeRef type = callee.slots[slot].type;
      const auto position =
          std::find(callee.parameters.begin(), callee.parameters.end(), slot) - callee.parameters.begin();
      places_.store(places_.slots(scope.frame, slot),
                    position == std::ssize(callee.parameters)
                        ? places_.zeros(type)
                        : places_.converted(type, places_.leaves(caller, call.operands.begin()[1 + position])));
    }
    if (!signature.result->is(types::Kind::Void)) scope.returned = places_.new_slots(signature.result);
    if (ir::any_instruction(callee.body, [&](const Instruction& each) {
          return each.op == Op::Return && &each != &callee.body.back();
        })) {
      nested([&] {
        builder_.block([&](ir::Label label) {
          scope.exit = label;
          translate(scope, callee.body);
        });
      });
    } else {
      translate(scope, callee.body);
    }
    if (builder_.is_terminated()) throw Declined{"it calls a function that always raises"};
    Leaves result = places_.load(scope.returned);
    if (call.signature->failure == types::Failure::Value && signature.result->is_real()) {
      const Operand error = places_.number(caller, ir::symbol(signature.result, signature.error_value));
      arithmetic_.give_up_if(arithmetic_.binary(Binary::Equal, error.type, result[0], error));
      if (error.type->is(types::Kind::Float))
        arithmetic_.give_up_if(arithmetic_.binary(Binary::NotEqual, error.type, result[0], result[0]));
    } else if (call.signature->failure == types::Failure::Value && !signature.result->is_view()) {
      throw Declined{"it calls a function that gives an object or a pointer"};
    }
    return result;
  }

  Leaves compute_call(Frame& frame, const Instruction& call) {
    if (const ir::Function* callee = callees_.find(call)) return inline_call(frame, call, *callee);
    const bool derives_view = (call.flags & ir::kShaped) != 0;
    const TypeRef type = call.result == ir::kNone ? types_.void_ : frame.function.values[call.result];
    Leaves arguments;
    for (size_t position = derives_view ? 2 : 1; position < call.operands.size(); ++position)
      arguments.push_back(places_.number(frame, call.operands[position]));
    if (derives_view) return places_.converted(type, arguments);
    const auto is_narrow = [](const Operand& each) { return each.type->bits < 32; };
    if (arguments.size() > 2 || places_.type_of(type)->bits < 32 ||
        std::any_of(arguments.begin(), arguments.end(), is_narrow) || call.operands[0].text.starts_with('$')) {
      throw Declined{"it calls a function that has no form for vectors"};
    }
    const bool is_square = call.signature->vector_form.starts_with("pyxc_vector_pow") &&
                           arguments[1].kind == Operand::Kind::Float && arguments[1].real == 2;
    if (is_square) return {arithmetic_.binary(Binary::Power, places_.type_of(type), arguments[0], arguments[1])};
    return {arithmetic_.call(call.operands[0].text, places_.type_of(type), arguments, call.signature->vector_form)};
  }

  // ---- Values

  Leaves numbers(Frame& frame, const Operand& operand) {
    Leaves leaves = places_.leaves(frame, operand);
    if (!operand.type->is(types::Kind::Complex) || leaves[0].type == nullptr) return {places_.number(frame, operand)};
    return leaves;
  }

  Leaves compute_binary(Frame& frame, const Instruction& each, TypeRef type) {
    const Leaves left = numbers(frame, each.operands[0]);
    const Leaves right = numbers(frame, each.operands[1]);
    const Binary op = each.binary;
    if (op == Binary::MakeComplex) return {left[0], right[0]};
    if (left.size() != right.size() || op == Binary::PointerDifference) throw Declined{"it mixes kinds of number"};
    if (left.size() == 2) return arithmetic_.complex(op, left, right);
    if (op == Binary::PointerAdd || op == Binary::PointerSubtract) {
      const Operand steps = arithmetic_.convert(types_.long_, right[0]);
      return {places_.offset(left[0], op == Binary::PointerAdd ? steps : arithmetic_.unary(types::Unary::Negate, steps),
                             places_.size_of(each.operands[0].type->element))};
    }
    if (!types::is_comparison(op)) return {arithmetic_.binary(op, places_.type_of(type), left[0], right[0])};
    const bool is_alike = left[0].type == right[0].type;
    return {arithmetic_.binary(op, is_alike ? left[0].type : types_.promote(left[0].type, right[0].type), left[0],
                               right[0])};
  }

  Leaves compute_unary(Frame& frame, const Instruction& each) {
    Leaves parts = numbers(frame, each.operands[0]);
    if (parts.size() == 1) return {arithmetic_.unary(each.unary, parts[0])};
    if (each.unary == types::Unary::Not)
      return arithmetic_.complex(Binary::Equal, parts, places_.zeros(each.operands[0].type));
    if (each.unary == types::Unary::Negate) parts[0] = arithmetic_.unary(types::Unary::Negate, parts[0]);
    return {parts[0], arithmetic_.unary(types::Unary::Negate, parts[1])};
  }

  Leaves compute_select(Frame& frame, const Instruction& each, TypeRef type) {
    const Operand condition = places_.number(frame, each.operands[0]);
    Leaves chosen = places_.converted(type, places_.leaves(frame, each.operands[1]));
    const Leaves other = places_.converted(type, places_.leaves(frame, each.operands[2]));
    for (size_t leaf = 0; leaf < chosen.size(); ++leaf) {
      const bool is_held = chosen[leaf].type != nullptr && other[leaf].type != nullptr;
      chosen[leaf] = is_held ? builder_.select(condition, chosen[leaf], other[leaf]) : Operand{};
    }
    return chosen;
  }

  Leaves compute_aggregate(Frame& frame, const Instruction& each, TypeRef type) {
    if (type->record->is_extern || type->record->form == types::Record::Form::Union)
      throw Declined{"it makes a union, or a struct that a header defines"};
    Leaves leaves;
    for (size_t position = 0; position < type->record->fields.size(); ++position) {
      const TypeRef field = type->record->fields[position].type;
      const Operand given = position < each.operands.size() ? each.operands[position] : ir::zero(field);
      if (field->is(types::Kind::Array) && given.kind != Operand::Kind::Zero) throw Declined{"it copies an array"};
      for (Operand& leaf : places_.converted(field, places_.leaves(frame, given))) leaves.push_back(std::move(leaf));
    }
    return leaves;
  }

  // An index that wraps without a check gives up if it is negative.
  Operand compute_index(Frame& frame, const Instruction& each) {
    const Operand index = arithmetic_.convert(types_.long_, places_.number(frame, each.operands[0]));
    const Operand extent = arithmetic_.convert(types_.long_, places_.number(frame, each.operands[1]));
    const uint32_t wraps = each.operands[0].type->is_signed ? each.flags & ir::kWraps : 0U;
    if (!ir::can_fail(each) && wraps == 0) return index;
    return builder_.check_index(index, ir::can_fail(each) ? extent : ir::integer(types_.long_, INT64_MAX), 0,
                                ir::kChecks | (ir::can_fail(each) ? wraps : 0U));
  }

  Leaves compute(Frame& frame, const Instruction& each) {
    if (each.op == Op::Call) return compute_call(frame, each);
    if (each.result == ir::kNone) throw Declined{"it does more than compute"};
    const TypeRef type = frame.function.values[each.result];
    const auto as_result = [&](Leaves leaves) { return places_.converted(type, std::move(leaves)); };
    switch (each.op) {
      case Op::Load:
      case Op::Take: return as_result(places_.load(frame, *each.place));
      case Op::Address: return as_result({places_.address(frame, *each.place)});
      case Op::Cast: return as_result(places_.leaves(frame, each.operands[0]));
      case Op::Unary: return as_result(compute_unary(frame, each));
      case Op::Binary: return as_result(compute_binary(frame, each, type));
      case Op::Select: return compute_select(frame, each, type);
      case Op::Aggregate: return compute_aggregate(frame, each, type);
      case Op::CheckIndex: return as_result({compute_index(frame, each)});
      case Op::IsNull: {
        const Operand owner = places_.leaves(frame, each.operands[0])[0];
        return {owner.type == nullptr ? owner : arithmetic_.unary(types::Unary::Not, owner)};
      }
      default: throw Declined{"it does more than compute"};
    }
  }

  types::Context& types_;
  Callees& callees_;
  Turn turn_;
  ir::Builder builder_;
  Arithmetic arithmetic_;
  ScalarPlaces places_;
};

}  // namespace

Turn scalarise(types::Context& types, const ScalarSource& source, Callees& callees) {
  return Scalariser(types, callees).run(source);
}

}  // namespace pyxc::passes::nests
