// Before:  parallel team(threads) { parallel loop(i = start, count, step) { total += v[i] } }
// After:   context = {&v, total, start, count}; status = pyxc_team_run(body, &context, threads); total = context.total
//          body(context, worker) {
//            total = 0; while (pyxc_team_next_chunk(worker)) for (i in the chunk) total += v[i];
//            lock; context->total += total; unlock; return 0
//          }
// A jump out of the team is numbered. The runtime gives back the number of the first one taken, and the caller
// then makes that jump.
#include "passes/outline_parallel.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "ir/builder.h"
#include "ir/parallel.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;
using ir::SlotId;
using types::Binary;
using types::TypeRef;

bool is_jump(const Instruction& instruction) {
  return instruction.op == Op::Break || instruction.op == Op::Continue || instruction.op == Op::Return;
}

bool is_impure_call(const Instruction& instruction) {
  return instruction.op == Op::Call && !instruction.signature->pure && instruction.signature->vector_form.empty();
}

bool may_reach_python(const Region& body) {
  return ir::any_instruction(body, [](const Instruction& each) {
    return ir::can_fail(each) || each.op == Op::Gil || is_impure_call(each) ||
           (each.op == Op::Store && each.place->type()->is_managed());
  });
}

// Asking at each iteration would keep a loop from being vectorised, so one that only its checks can stop finishes
// its chunk.
bool should_poll(const Region& body) {
  return analysis::footprint_of(body).jumps_out || ir::any_instruction(body, [](const Instruction& each) {
           return each.op == Op::Gil || (is_impure_call(each) && ir::can_fail(each));
         });
}

// The jumps that leave a team or a shared loop. Their numbers start at 1.
struct WaysOut {
  std::vector<Instruction> jumps;

  int64_t number_of(const Instruction& jump) {
    const auto same = [&](const Instruction& each) { return each.op == jump.op && each.label == jump.label; };
    if (std::none_of(jumps.begin(), jumps.end(), same)) jumps.push_back({.op = jump.op, .label = jump.label});
    return std::find_if(jumps.begin(), jumps.end(), same) - jumps.begin() + 1;
  }
};

// A loop that may run no turns is not counted as a test, since the counter of each inner loop would then be tracked.
bool is_stored_only_under_test(const Region& region, SlotId slot) {
  for (const Instruction& each : region) {
    if (each.op == Op::Store && ir::is_whole_slot(*each.place) && each.place->slot == slot) return false;
    if (each.op != Op::If && !each.regions.empty() && !is_stored_only_under_test(each.regions[0], slot)) return false;
    const auto skips = [](const Instruction& nested) { return nested.op == Op::Continue; };
    if (each.op == Op::If && ir::any_instruction(each.regions[0], skips)) break;
  }
  return true;
}

class TeamOutliner {
 public:
  TeamOutliner(ir::Module& module, ir::Builder& outer, const analysis::Footprint& whole, const Instruction& team)
      : types_(*module.types),
        outer_(outer),
        whole_(whole),
        team_(team),
        info_(*team.parallel),
        inside_(analysis::footprint_of(team)),
        function_(add_function(module)),
        inner_(types_, function_),
        record_(
            types_.record({.name = "context", .cname = "struct " + function_.cname + "_context", .is_complete = true})),
        context_(outer.new_slot(record_)) {}

  void run() {
    inner_.loc = team_.loc;
    const SlotId context = inner_.new_parameter(types_.void_pointer, "context");
    const SlotId worker = inner_.new_parameter(types_.void_pointer, "worker");
    shared_ = inner_.cast(types_.pointer(record_), inner_.load(context));
    worker_ = inner_.load(worker);
    for (const auto& [value, type] : analysis::footprint_of(team_.regions[0]).values)
      pass_value(ir::value(type, value));
    for (const auto& [slot, uses] : inside_.slots) pass_slot(slot);
    if (record_->record->fields.empty()) add_field(types_.int_);

    Region body = ir::clone_region(team_.regions[0], outer_.function, function_, renaming_);
    inner_.block([&](ir::Label done) {
      done_ = done;
      rewrite(body, team_.regions[0], true);
    });
    merge_reductions();
    inner_.return_(number(0));
    call_team();
  }

 private:
  struct Copy {
    SlotId outer;
    SlotId inner;
    types::Field field;
  };

  // A result that some iterations leave alone, as `if wanted: found = i` does. It ends as the last that stores it has
  // it.
  struct Occasional {
    SlotId is_stored = ir::kNone;
    types::Field latest_turn;
  };

  ir::Function& add_function(ir::Module& module) {
    ir::Function& function = *module.functions.emplace_back(std::make_unique<ir::Function>());
    function.cname = fmt::format("{}_team{}", outer_.function.cname, module.functions.size());
    function.traceback_name = outer_.function.traceback_name;
    function.loc = team_.loc;
    function.fastmath = outer_.function.fastmath;
    function.switched_off = outer_.function.switched_off;
    type_ = types_.function({.result = types_.int_,
                             .parameters = {{"context", types_.void_pointer}, {"worker", types_.void_pointer}},
                             .failure = types::Failure::Value,
                             .error_value = "-1",
                             .nogil = true});
    function.signature = type_->signature;
    return function;
  }

  Operand number(int64_t value) const { return ir::integer(types_.int_, value); }
  Operand runtime(const char* name, TypeRef result, std::vector<Operand> arguments = {}) {
    arguments.insert(arguments.begin(), worker_);
    return inner_.call_c(name, result, std::move(arguments));
  }

  // ---- The context

  types::Field add_field(TypeRef type) {
    const std::string name = fmt::format("f{}", record_->record->fields.size());
    return record_->record->fields.emplace_back(types::Field{name, name, type->unqualified});
  }
  ir::Place outer_field(const types::Field& field) const {
    return ir::field(outer_.slot(context_), field.cname, field.type);
  }
  ir::Place inner_field(const types::Field& field) const {
    return ir::field(ir::deref(ir::operand_place(shared_)), field.cname, field.type);
  }

  // Gives, in each thread, the unmanaged value that `value` has outside.
  Operand hand_over(const Operand& value) {
    const types::Field field = add_field(value.type);
    outer_.store(outer_field(field), value);
    return inner_.load(inner_field(field));
  }

  // A view or a managed record goes through a copy, since taking the address of the original would keep that out of
  // registers.
  Operand hand_over_view(const Operand& view) {
    held_views_.push_back(outer_.new_slot(view.type));
    outer_.store(held_views_.back(), view);
    return inner_.load(ir::deref(ir::operand_place(hand_over(outer_.address(outer_.slot(held_views_.back()))))),
                       ir::kMaybeNull);
  }

  // A view that no thread rebinds outlives the team, and counting it would have the threads fight over its owner.
  Operand lend_view(const Operand& view) {
    const SlotId lent = outer_.new_slot(view.type);
    outer_.function.slots[lent].borrowed = true;
    outer_.store(lent, view);
    return inner_.load(ir::deref(ir::operand_place(hand_over(outer_.address(outer_.slot(lent))))),
                       ir::kStable | ir::kMaybeNull);
  }

  // Without the GIL an object can only be borrowed.
  Operand hand_over_object(const Operand& object) {
    return inner_.cast(object.type, hand_over(outer_.cast(types_.raw_object, object)), ir::kStable | ir::kMaybeNull);
  }

  void pass_value(const Operand& value) {
    Operand& copy = renaming_.values[value.value];
    if (value.type->is_object()) {
      held_objects_.push_back(value);
      copy = hand_over_object(value);
    } else {
      copy = value.type->is_managed() ? hand_over_view(value) : hand_over(value);
    }
  }

  const ir::Reduction* reduction_of(SlotId slot) const {
    const auto found = std::find_if(info_.reductions.begin(), info_.reductions.end(),
                                    [&](const ir::Reduction& each) { return each.slot == slot; });
    return found == info_.reductions.end() ? nullptr : &*found;
  }

  void pass_slot(SlotId slot) {
    const ir::Slot original = outer_.function.slots[slot];
    const TypeRef type = original.type;
    const bool is_aggregate = type->is(types::Kind::Array) || (type->is(types::Kind::Record) && !type->is_managed());
    const bool is_parameter =
        std::count(outer_.function.parameters.begin(), outer_.function.parameters.end(), slot) > 0;
    const bool is_private = std::count(info_.privates.begin(), info_.privates.end(), slot) > 0;
    const bool is_changed = inside_.written.contains(slot) || whole_.addressed.contains(slot);
    const bool is_only_inside = !is_parameter && inside_.slots.at(slot) == whole_.slots.at(slot) &&
                                (original.name.empty() || !is_aggregate || is_private);
    const ir::Reduction* reduction = reduction_of(slot);
    if (!is_only_inside && !is_private && reduction == nullptr && (is_changed || is_aggregate)) {
      // A parameter that seems never to be stored would only be borrowed.
      if (is_parameter && is_changed && type->is_managed()) outer_.store(slot, outer_.load(slot, ir::kMaybeNull));
      if (is_changed) outer_.function.slots[slot].borrowed = false;
      pointers_[slot] = hand_over(outer_.address(outer_.slot(slot)));
      return;
    }
    const SlotId copy = copies_[slot] = inner_.new_slot(type, original.name);
    if (reduction != nullptr) {
      start_reduction(*reduction, copy);
    } else if (type->is_object() && !is_only_inside) {
      function_.slots[copy].borrowed = true;
      inner_.store(copy, hand_over_object(outer_.load(slot, ir::kMaybeNull)));
    } else if (type->is_view() && !is_only_inside && !is_changed) {
      function_.slots[copy].borrowed = true;
      inner_.store(copy, lend_view(outer_.load(slot, ir::kMaybeNull)));
    } else if (type->is_managed() && !is_only_inside) {
      inner_.store(copy, hand_over_view(outer_.load(slot, ir::kMaybeNull)));
    } else if (!is_only_inside) {
      inner_.store(copy, hand_over(outer_.load(slot)));
    }
  }

  // A field that starts as the slot outside, and is stored back when the team ends.
  const Copy& add_result(SlotId slot) {
    for (const Copy& each : results_) {
      if (each.outer == slot) return each;
    }
    const types::Field field = add_field(outer_.function.slots[slot].type);
    outer_.store(outer_field(field), outer_.load(slot));
    return results_.emplace_back(Copy{slot, copies_.at(slot), field});
  }

  void start_reduction(const ir::Reduction& reduction, SlotId copy) {
    const TypeRef type = function_.slots[copy].type;
    add_result(reduction.slot);
    const Binary op = reduction.combine;
    // The other operators give the same result however often the first value takes part.
    const bool needs_identity = op == Binary::Add || op == Binary::Multiply || op == Binary::Xor;
    inner_.store(copy, needs_identity ? inner_.cast(type, number(op == Binary::Multiply ? 1 : 0))
                                      : hand_over(outer_.load(reduction.slot)));
  }

  void merge_reductions() {
    if (info_.reductions.empty()) return;
    runtime("pyxc_team_lock", types_.void_);
    for (const ir::Reduction& reduction : info_.reductions) {
      if (!copies_.contains(reduction.slot)) continue;
      const Copy& result = add_result(reduction.slot);
      const Operand so_far = inner_.load(inner_field(result.field));
      inner_.store(inner_field(result.field), inner_.binary(reduction.combine, so_far, inner_.load(result.inner)));
    }
    runtime("pyxc_team_unlock", types_.void_);
  }

  // ---- The body

  void relocate(Instruction& instruction) {
    if (!instruction.place || instruction.place->root != ir::Place::Root::Slot) return;
    ir::Place& place = *instruction.place;
    const auto pointer = pointers_.find(place.slot);
    if (pointer == pointers_.end()) {
      place.slot = copies_.at(place.slot);
      return;
    }
    ir::Place through = ir::deref(ir::operand_place(pointer->second));
    through.steps.insert(through.steps.end(), place.steps.begin(), place.steps.end());
    place = std::move(through);
    instruction.flags &= ~uint32_t{ir::kInitialise};
  }

  // Appends `code`, the renamed copy of `original`. The original still has the labels of the function outside.
  void rewrite(Region& code, const Region& original, bool ends_team) {
    for (size_t position = 0; position < code.size(); ++position) {
      Instruction& instruction = code[position];
      const Instruction& source = original[position];
      const bool is_last = ends_team && position + 1 == code.size();
      inner_.loc = instruction.loc;
      if (instruction.op == Op::Parallel) {
        share_loop(instruction, source, is_last);
      } else if (is_jump(source) && !inside_.labels.contains(source.label)) {
        leave_team(instruction);
      } else if (is_jump(source) && loop_ != nullptr && !loop_->labels.contains(source.label)) {
        inner_.if_(runtime("pyxc_team_leave_loop", types_.bint, {number(loop_->ways.number_of(instruction))}),
                   [&] { publish_results(false); });
        inner_.break_(loop_->done);
      } else {
        relocate(instruction);
        for (size_t index = 0; index < instruction.regions.size(); ++index) {
          Region nested = std::move(instruction.regions[index]);
          instruction.regions[index] =
              inner_.capture([&] { rewrite(nested, source.regions[index], is_last && source.op == Op::Block); });
        }
        inner_.append(std::move(instruction));
        if (loop_ != nullptr && source.op == Op::Store && ir::is_whole_slot(*source.place) &&
            loop_->occasional.contains(source.place->slot)) {
          inner_.store(loop_->occasional.at(source.place->slot).is_stored, ir::integer(types_.bint, 1));
        }
      }
    }
  }

  void leave_team(const Instruction& jump) {
    inner_.if_(runtime("pyxc_team_leave", types_.bint, {number(ways_.number_of(jump))}), [&] {
      if (!jump.operands.empty()) {
        if (returned_ == ir::kNone) {
          returned_ = outer_.new_slot(outer_.function.signature->result->unqualified);
          returned_field_ = add_field(types_.pointer(outer_.function.slots[returned_].type));
          outer_.store(outer_field(returned_field_), outer_.address(outer_.slot(returned_)));
        }
        inner_.store(ir::deref(ir::operand_place(inner_.load(inner_field(returned_field_)))), jump.operands[0],
                     ir::kInitialise);
      }
      publish_results(false);
    });
    inner_.break_(done_);
  }

  void publish_result(SlotId slot) {
    const Copy& result = add_result(slot);
    inner_.store(inner_field(result.field), inner_.load(result.inner));
  }

  Occasional track_occasional(SlotId slot) {
    if (turns_before_ == ir::kNone) turns_before_ = inner_.new_slot(types_.ulonglong, "turns_before");
    if (!latest_turns_.contains(slot)) {
      latest_turns_[slot] = add_field(types_.ulonglong);
      outer_.store(outer_field(latest_turns_[slot]), ir::integer(types_.ulonglong, 0));
    }
    return {inner_.new_slot(types_.bint, "is_stored"), latest_turns_[slot]};
  }

  // After a chunk that has stored it, unless a later chunk already has.
  void publish_occasional(SlotId slot, const Occasional& occasional, const Operand& end) {
    inner_.if_(inner_.load(occasional.is_stored), [&] {
      inner_.store(occasional.is_stored, ir::integer(types_.bint, 0));
      const Operand turn = inner_.binary(Binary::Add, inner_.load(turns_before_), end);
      runtime("pyxc_team_lock", types_.void_);
      inner_.if_(inner_.binary(Binary::Greater, turn, inner_.load(inner_field(occasional.latest_turn))), [&] {
        inner_.store(inner_field(occasional.latest_turn), turn);
        inner_.if_(runtime("pyxc_team_is_stopping", types_.bint), {}, [&] { publish_result(slot); });
      });
      runtime("pyxc_team_unlock", types_.void_);
    });
  }

  // The values of the thread that leaves early count, rather than those of the last iteration.
  void publish_results(bool unless_stopping) {
    if (loop_ == nullptr || loop_->results.empty()) return;
    const auto publish = [&] {
      for (const SlotId slot : loop_->results) {
        if (!unless_stopping || !loop_->occasional.contains(slot)) publish_result(slot);
      }
    };
    runtime("pyxc_team_lock", types_.void_);
    if (unless_stopping) {
      inner_.if_(runtime("pyxc_team_is_stopping", types_.bint), {}, publish);
    } else {
      publish();
    }
    runtime("pyxc_team_unlock", types_.void_);
  }

  void share_loop(Instruction& loop, const Instruction& source, bool ends_team) {
    SharedLoop state{.labels = analysis::footprint_of(source).labels};
    for (const SlotId slot : loop.parallel->results) {
      if (!copies_.contains(slot) || inside_.slots.at(slot) == whole_.slots.at(slot)) continue;
      state.results.push_back(slot);
      if (is_stored_only_under_test(source.regions[0], slot)) state.occasional[slot] = track_occasional(slot);
    }
    const Operand total = loop.operands[1];
    runtime("pyxc_team_begin_loop", types_.void_,
            {total, number(static_cast<int64_t>(loop.parallel->schedule)), loop.operands[3]});
    loop_ = &state;
    inner_.loop([&](ir::Label chunks) {
      state.done = chunks;
      inner_.if_(runtime("pyxc_team_next_chunk", types_.bint), {}, [&] { inner_.break_(chunks); });
      const Operand first = runtime("pyxc_chunk_first", types_.ulonglong);
      const Operand count = runtime("pyxc_chunk_count", types_.ulonglong);
      run_chunk(loop, source, first, count);
      if (state.results.empty()) return;
      const Operand end = inner_.binary(Binary::Add, first, count);
      for (const auto& [slot, occasional] : state.occasional) publish_occasional(slot, occasional, end);
      inner_.if_(inner_.binary(Binary::Equal, end, total), [&] { publish_results(true); });
    });
    if (!state.occasional.empty())
      inner_.store(turns_before_, inner_.binary(Binary::Add, inner_.load(turns_before_), total));
    loop_ = nullptr;
    if (ends_team && state.ways.jumps.empty()) return;
    waits_ = true;
    const Operand way = runtime("pyxc_team_wait", types_.int_);
    for (const Instruction& jump : state.ways.jumps) {
      inner_.if_(inner_.binary(Binary::Equal, way, number(state.ways.number_of(jump))), [&] { inner_.append(jump); });
    }
  }

  void run_chunk(Instruction& loop, const Instruction& source, const Operand& first, const Operand& count) {
    const Operand step = loop.operands[2];
    const TypeRef wide = types_.ulonglong;
    const Operand skipped = inner_.binary(Binary::Multiply, first, inner_.cast(wide, step));
    const Operand start =
        inner_.cast(loop.operands[0].type, inner_.binary(Binary::Add, inner_.cast(wide, loop.operands[0]), skipped));
    Region body = inner_.capture([&] {
      if (should_poll(source.regions[0])) {
        inner_.if_(
            runtime("pyxc_team_is_stopping", types_.bint), [&] { inner_.break_(loop_->done); }, {}, ir::kUnlikely);
      }
      rewrite(loop.regions[0], source.regions[0], false);
    });
    inner_.append({.op = Op::For,
                   .loc = loop.loc,
                   .result = loop.result,
                   .operands = {start, count, step},
                   .regions = {std::move(body)},
                   .label = loop.label,
                   .flags = loop.flags});
  }

  // ---- The call

  void call_team() {
    outer_.loc = team_.loc;
    const char* flags = waits_                               ? "(PYXC_TEAM_USES_PYTHON | PYXC_TEAM_WAITS)"
                        : may_reach_python(team_.regions[0]) ? "PYXC_TEAM_USES_PYTHON"
                                                             : "0";
    const Operand status = outer_.call_c("pyxc_team_run", types_.int_,
                                         {ir::symbol(type_, function_.cname), outer_.address(outer_.slot(context_)),
                                          team_.operands[0], ir::symbol(types_.int_, flags)});
    for (const Operand& object : held_objects_) outer_.keep_alive(object);
    for (const SlotId view : held_views_) outer_.clear(outer_.slot(view));
    for (const Copy& result : results_) {
      const ir::Place last = outer_field(result.field);
      outer_.store(result.outer, last.type()->is_managed() ? outer_.take(last) : outer_.load(last));
    }
    if (ir::can_fail(team_.regions[0])) {
      outer_.if_(
          outer_.binary(Binary::Less, status, number(0)), [&] { outer_.propagate(); }, {}, ir::kUnlikely);
    }
    for (const Instruction& jump : ways_.jumps) {
      outer_.if_(outer_.binary(Binary::Equal, status, number(ways_.number_of(jump))), [&] {
        if (jump.op != Op::Return || returned_ == ir::kNone) {
          outer_.append(jump);
        } else {
          const ir::Place value = outer_.slot(returned_);
          outer_.return_(value.type()->is_managed() ? outer_.take(value) : outer_.load(value));
        }
      });
    }
  }

  struct SharedLoop {
    std::set<ir::Label> labels;
    std::vector<SlotId> results;
    std::map<SlotId, Occasional> occasional;
    WaysOut ways;
    ir::Label done = ir::kNone;
  };

  types::Context& types_;
  ir::Builder& outer_;
  const analysis::Footprint& whole_;
  const Instruction& team_;
  const ir::ParallelInfo& info_;
  analysis::Footprint inside_;
  TypeRef type_ = nullptr;
  ir::Function& function_;
  ir::Builder inner_;
  TypeRef record_;
  SlotId context_;

  Operand shared_, worker_;
  ir::Substitution renaming_;
  std::map<SlotId, SlotId> copies_;
  std::map<SlotId, Operand> pointers_;
  std::deque<Copy> results_;
  std::vector<SlotId> held_views_;
  std::vector<Operand> held_objects_;
  SlotId returned_ = ir::kNone;
  types::Field returned_field_;
  WaysOut ways_;
  ir::Label done_ = ir::kNone;
  SharedLoop* loop_ = nullptr;
  SlotId turns_before_ = ir::kNone;  // of the shared loops that this thread has been through
  std::map<SlotId, types::Field> latest_turns_;
  bool waits_ = false;
};

bool has_team(const Region& region) {
  return ir::any_instruction(region, [](const Instruction& each) { return each.op == Op::Parallel; });
}

void outline_teams(ir::Module& module, ir::Function& function, Region& region, const analysis::Footprint& whole,
                   Remarks& remarks) {
  Region original = std::exchange(region, {});
  ir::Builder builder(*module.types, function, region);
  for (Instruction& instruction : original) {
    if (instruction.op != Op::Parallel) {
      for (Region& nested : instruction.regions) outline_teams(module, function, nested, whole, remarks);
      region.push_back(std::move(instruction));
      continue;
    }
    builder.loc = instruction.loc;
    TeamOutliner(module, builder, whole, instruction).run();
    std::string message = "runs on a team of threads";
    for (const ir::Reduction& reduction : instruction.parallel->reductions) {
      message += fmt::format("; '{}' is a reduction", function.slots[reduction.slot].name);
    }
    remarks.push_back({Remark::Kind::Done, instruction.loc, "parallel", std::move(message), function.cname});
  }
}

}  // namespace

void outline_parallel(ir::Module& module, Remarks& remarks) {
  const size_t count = module.functions.size();
  for (size_t index = 0; index < count; ++index) {
    ir::Function& function = *module.functions[index];
    if (!has_team(function.body)) continue;
    module.uses_openmp = true;
    outline_teams(module, function, function.body, analysis::footprint_of(function.body), remarks);
  }
}

}  // namespace pyxc::passes
