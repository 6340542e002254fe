#include "passes/count_references.h"

#include <map>
#include <tuple>
#include <utility>

#include "analysis/borrowing.h"
#include "analysis/full_slots.h"
#include "ir/builder.h"
#include "ir/handles.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using analysis::Holding;
using analysis::ValueSet;

// A pointer into a managed value, such as the address of a field, is a use of that value wherever it is used itself.
void keep_pointees_alive(ir::Function& function) {
  std::unordered_map<ir::ValueId, ir::Operand> pointees;
  const auto pointee_of = [&](const ir::Operand& operand) -> const ir::Operand* {
    const auto found = operand.kind == ir::Operand::Kind::Value ? pointees.find(operand.value) : pointees.end();
    return found == pointees.end() ? nullptr : &found->second;
  };
  ir::for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
    if (instruction.result == ir::kNone || !function.values[instruction.result]->is(types::Kind::Pointer)) return;
    // The owner of a handle, and any pointer that is stored there, lead to memory that the handle keeps.
    const bool is_load = instruction.op == ir::Op::Load;
    const ir::TypeRef holder = is_load ? ir::holder_of(*instruction.place) : nullptr;
    const ir::Operand* root = is_load ? pointee_of(instruction.place->operand) : nullptr;
    const bool is_of_handle =
        (holder != nullptr && ir::is_handle(holder)) || (root != nullptr && root->type->is_managed_record());
    const bool is_address = instruction.op == ir::Op::Address || is_of_handle ||
                            (is_load && instruction.place->type()->is(types::Kind::Array));
    if (!is_address && instruction.op != ir::Op::Cast && instruction.op != ir::Op::Binary) return;
    const ir::Operand& source = is_address ? instruction.place->operand : instruction.operands[0];
    if (source.kind != ir::Operand::Kind::Value) return;
    if (const ir::Operand* pointee = source.type->is_managed() ? &source : pointee_of(source)) {
      pointees.emplace(instruction.result, *pointee);
    }
  });
  if (pointees.empty()) return;
  ir::for_each_region(function.body, [&](ir::Region& region) {
    ir::Region result;
    for (ir::Instruction& instruction : region) {
      ir::Instruction use{.op = ir::Op::KeepAlive, .loc = instruction.loc, .flags = instruction.flags};
      ir::for_each_operand(instruction, [&](const ir::Operand& operand) {
        if (const ir::Operand* pointee = pointee_of(operand)) use.operands.push_back(*pointee);
      });
      const bool goes_on = instruction.regions.empty() && !ir::is_terminator(instruction.op);
      result.push_back(std::move(instruction));
      if (goes_on && !use.operands.empty()) result.push_back(std::move(use));
    }
    region = std::move(result);
  });
}

std::vector<bool> managed_values(const ir::Function& function) {
  std::vector<bool> is_managed;
  is_managed.reserve(function.values.size());
  for (const types::TypeRef type : function.values) is_managed.push_back(type->is_managed());
  return is_managed;
}

class ReferenceCounter {
 public:
  explicit ReferenceCounter(ir::Function& function)
      : function_(function),
        slots_(analysis::slot_uses(function)),
        is_full_at_return_(analysis::slots_full_at_return(function, slots_)),
        liveness_(function, managed_values(function), analysis::Liveness::Extent::WholeLoop),
        holdings_(analysis::choose_holdings(function, slots_, liveness_)),
        is_nullable_(function.values.size()) {}

  void run() {
    ir::Region body;
    // The caller of a resumable function retains the arguments, as it fills the frame.
    if (function_.resumable == ir::Resumable::No) retain_parameters(body);
    rewrite(function_.body, body);
    function_.body = std::move(body);
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      function_.slots[slot].borrowed = function_.slots[slot].type->is_managed() && !slots_[slot].owns;
    }
  }

 private:
  // Where an instruction stands, which those added around it share.
  struct Site {
    Loc loc;
    uint32_t flags;
  };

  struct Pad {
    ir::Label label;
    ir::Label next;
    ir::ValueId value;
    Site site;
  };

  static Site site_of(const ir::Instruction& instruction) {
    return {instruction.loc, instruction.flags & (ir::kWithoutGil | ir::kFrequent)};
  }

  ir::Operand operand_of(ir::ValueId value) const { return ir::value(function_.values[value], value); }

  void count(ir::Op op, const ir::Operand& operand, Site site, ir::Region& out) const {
    if (operand.kind == ir::Operand::Kind::Zero) return;
    if (operand.kind == ir::Operand::Kind::Value && is_nullable_[operand.value]) site.flags |= ir::kMaybeNull;
    out.push_back({.op = op, .loc = site.loc, .operands = {operand}, .flags = site.flags});
  }

  void count(ir::Op op, ir::SlotId slot, Site site, ir::Region& out) const {
    out.push_back(
        {.op = op, .loc = site.loc, .place = ir::slot_place(function_, slot), .flags = site.flags | ir::kMaybeNull});
  }

  ValueSet owned(ValueSet values) const {
    std::erase_if(values, [this](ir::ValueId value) { return holdings_[value] == Holding::Borrowed; });
    return values;
  }

  void release_dead(const ValueSet& before, const ValueSet& after, Site site, ir::Region& out) const {
    for (const ir::ValueId value : owned(analysis::difference(before, after))) {
      count(ir::Op::Release, operand_of(value), site, out);
    }
  }

  void retain_parameters(ir::Region& out) const {
    const bool may_lack_gil = function_.signature->nogil || function_.signature->with_gil;
    for (const ir::SlotId slot : function_.parameters) {
      if (slots_[slot].owns)
        count(ir::Op::Retain, slot, {function_.loc, may_lack_gil ? uint32_t{ir::kWithoutGil} : 0}, out);
    }
  }

  void rewrite(ir::Region& region, ir::Region& out) {
    out.reserve(out.size() + region.size());
    ir::ValueId guarded = ir::kNone;
    for (size_t position = 0; position < region.size(); ++position) {
      ir::Instruction& instruction = region[position];
      // Asked early, because rewriting the test moves it away.
      const ir::ValueId next =
          position + 1 < region.size() ? ir::guarded_against_null(region, position + 1) : ir::kNone;
      if (instruction.op == ir::Op::Target) place_pads(instruction.label, out);
      instruction.regions.empty() ? rewrite_simple(instruction, out) : rewrite_nested(instruction, guarded, out);
      guarded = next;
    }
  }

  void rewrite_nested(ir::Instruction& instruction, ir::ValueId guarded, ir::Region& out) {
    const analysis::Liveness::Sets& live = liveness_.of(instruction);
    const Site site = site_of(instruction);
    for (ir::Region& region : instruction.regions) {
      const ValueSet& at_end = instruction.op == ir::Op::If ? live.after : live.before;
      ValueSet held = live.before;
      if (&region == instruction.regions.data()) std::erase(held, guarded);
      ir::Region result;
      release_dead(held, region.empty() ? at_end : liveness_.of(region.front()).before, site, result);
      rewrite(region, result);
      region = std::move(result);
    }
    const bool ends_at_head = instruction.op == ir::Op::For;
    out.push_back(std::move(instruction));
    if (ends_at_head) release_dead(live.before, live.after, site, out);
  }

  bool can_move(const ir::Instruction& instruction, const ir::Operand& operand, const ValueSet& after) const {
    if (operand.kind != ir::Operand::Kind::Value || holdings_[operand.value] == Holding::Borrowed) return false;
    if (analysis::contains(after, operand.value)) return false;
    if (instruction.on_error != ir::kNone && analysis::contains(liveness_.at(instruction.on_error), operand.value)) {
      return false;
    }
    int uses = 0;
    ir::for_each_operand(instruction, [&](const ir::Operand& each) {
      uses += each.kind == ir::Operand::Kind::Value && each.value == operand.value ? 1 : 0;
    });
    return uses == 1;
  }

  // Gives the instruction the references that it takes over. Returns what is still held while it runs.
  ValueSet hand_over(const ir::Instruction& instruction, const analysis::Liveness::Sets& live, ir::Region& out) const {
    ValueSet held = live.before;
    for (size_t position = 0; position < instruction.operands.size(); ++position) {
      const ir::Operand& operand = instruction.operands[position];
      if (!ir::steals(instruction, position)) continue;
      if (can_move(instruction, operand, live.after)) {
        std::erase(held, operand.value);
      } else {
        count(ir::Op::Retain, operand, site_of(instruction), out);
      }
    }
    return held;
  }

  void release_slots(Site site, ir::Region& out) const {
    for (ir::SlotId slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot].owns && is_full_at_return_[slot]) count(ir::Op::Release, slot, site, out);
    }
  }

  void route_failure(ir::Instruction& instruction, const ValueSet& held) {
    if (instruction.on_error == ir::kNone) return;
    const ValueSet dying = owned(analysis::difference(held, liveness_.at(instruction.on_error)));
    instruction.on_error = pad_for(instruction.on_error, dying, site_of(instruction));
  }

  void rewrite_terminator(ir::Instruction& instruction, const ValueSet& held, ir::Region& out) {
    const Site once{instruction.loc, instruction.flags & ir::kWithoutGil};
    route_failure(instruction, held);
    if (instruction.op == ir::Op::Jump) release_dead(held, liveness_.at(instruction.label), once, out);
    if (instruction.op == ir::Op::Return) {
      release_dead(held, {}, once, out);
      release_slots(site_of(instruction), out);
    }
    out.push_back(std::move(instruction));
  }

  // Arguments that die with a call are released before it is checked, which spares each of them a landing pad.
  // Replaces the call by its Check if there are any, and takes them out of `held`.
  void check_later(ir::Instruction& call, const ValueSet& after, ValueSet& held, ir::Region& out) const {
    if (call.op != ir::Op::Call || call.on_error == ir::kNone) return;
    if (call.signature->failure == types::Failure::Throws || call.signature->borrowed_result) return;
    const ValueSet dying = owned(analysis::difference(analysis::difference(held, after), liveness_.at(call.on_error)));
    if (dying.empty()) return;
    const Site site = site_of(call);
    ir::Instruction check{.op = ir::Op::Check,
                          .loc = site.loc,
                          .on_error = call.on_error,
                          .flags = site.flags,
                          .signature = call.signature};
    if (call.result != ir::kNone) check.operands.push_back(operand_of(call.result));
    call.on_error = ir::kNone;
    call.flags |= ir::kCheckedLater;
    out.push_back(std::exchange(call, std::move(check)));
    release_dead(dying, {}, site, out);
    held = analysis::difference(held, dying);
  }

  void rewrite_simple(ir::Instruction& instruction, ir::Region& out) {
    const analysis::Liveness::Sets& live = liveness_.of(instruction);
    const Site site = site_of(instruction);
    const bool writes_borrowed_slot = instruction.op != ir::Op::Take &&
                                      analysis::written_slot(instruction) != ir::kNone &&
                                      function_.slots[instruction.place->slot].borrowed;
    if (writes_borrowed_slot) instruction.flags |= ir::kInitialise;
    ValueSet held = writes_borrowed_slot ? live.before : hand_over(instruction, live, out);
    if (ir::is_terminator(instruction.op)) return rewrite_terminator(instruction, held, out);

    const ir::ValueId result = instruction.result;
    const Holding holding = result == ir::kNone ? Holding::Borrowed : holdings_[result];
    if (result != ir::kNone) is_nullable_[result] = ir::may_give_null(instruction);
    if (holding != Holding::Borrowed) instruction.flags |= ir::kOwned;
    check_later(instruction, live.after, held, out);
    route_failure(instruction, held);
    if (instruction.op != ir::Op::KeepAlive) out.push_back(std::move(instruction));

    const bool is_used = analysis::contains(live.after, result);
    if (holding == Holding::Retained && is_used) count(ir::Op::Retain, operand_of(result), site, out);
    release_dead(held, live.after, site, out);
    if (holding == Holding::Given && !is_used) count(ir::Op::Release, operand_of(result), site, out);
  }

  // The oldest values are released last, since they are the ones that most edges have in common.
  ir::Label pad_for(ir::Label handler, const ValueSet& dying, Site site) {
    site.flags &= ir::kWithoutGil;
    ir::Label next = handler;
    for (const ir::ValueId value : dying) {
      const auto [entry, is_new] = pad_labels_.try_emplace({next, value, site.flags}, function_.label_count);
      if (is_new) pads_[handler].push_back({function_.label_count++, next, value, site});
      next = entry->second;
    }
    return next;
  }

  void place_pads(ir::Label handler, ir::Region& out) {
    const auto found = pads_.find(handler);
    if (found == pads_.end()) return;
    ir::Label falls_to = out.empty() || !ir::is_terminator(out.back().op) ? handler : ir::kNone;
    for (auto pad = found->second.rbegin(); pad != found->second.rend(); ++pad) {
      if (falls_to != ir::kNone && falls_to != pad->label) out.push_back({.op = ir::Op::Jump, .label = falls_to});
      out.push_back({.op = ir::Op::Target, .label = pad->label});
      count(ir::Op::Release, operand_of(pad->value), {{}, pad->site.flags}, out);
      falls_to = pad->next;
    }
  }

  ir::Function& function_;
  std::vector<analysis::SlotUse> slots_;
  std::vector<bool> is_full_at_return_;
  analysis::Liveness liveness_;
  std::vector<Holding> holdings_;
  std::vector<bool> is_nullable_;
  std::map<std::tuple<ir::Label, ir::ValueId, uint32_t>, ir::Label> pad_labels_;
  std::unordered_map<ir::Label, std::vector<Pad>> pads_;  // by handler
};

}  // namespace

void count_references(types::Context& /*types*/, ir::Function& function) {
  keep_pointees_alive(function);
  ReferenceCounter(function).run();
}

}  // namespace pyxc::passes
