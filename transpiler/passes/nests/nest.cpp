#include "passes/nests/nest.h"

#include <algorithm>

#include "analysis/footprint.h"
#include "ir/walk.h"
#include "passes/loop_guard.h"

namespace pyxc::passes::nests {
namespace {

using ir::Op;

bool reads_without_check(const ir::Function& function) {
  std::set<ir::ValueId> checked;
  return ir::any_instruction(function.body, [&](const ir::Instruction& each) {
    const auto is_checked = [&](const ir::Operand& index) { return checked.contains(index.value); };
    if ((each.op == Op::CheckIndex && ir::can_fail(each)) || (each.op == Op::Cast && is_checked(each.operands[0])))
      checked.insert(each.result);
    const ir::Step* step = each.op == Op::Load ? element_step(each) : nullptr;
    return step != nullptr && !std::all_of(step->indices.begin(), step->indices.end(), is_checked);
  });
}

}  // namespace

bool always_raises(const ir::Region& region) {
  return !region.empty() && (region.back().op == Op::Fail || region.back().op == Op::Propagate) &&
         !analysis::footprint_of(region).jumps_out;
}

bool is_mathematics(const ir::Instruction& call) {
  const types::Signature& signature = *call.signature;
  return (signature.pure || !signature.vector_form.empty()) && !ir::can_fail(call) && signature.result->is_numeric() &&
         call.operands[0].kind == ir::Operand::Kind::Symbol &&
         std::all_of(call.operands.begin() + 1, call.operands.end(),
                     [](const ir::Operand& each) { return each.type->is_numeric(); });
}

bool reads_no_object(const analysis::Terms& terms, analysis::TermId term, const analysis::LoopEntry& entry) {
  std::set<analysis::TermId> objects;
  find_read_objects(terms, term, entry, objects);
  return objects.empty();
}

const ir::Step* element_step(const ir::Instruction& instruction) {
  const auto steps = instruction.place ? analysis::steps_to_view(*instruction.place) : std::nullopt;
  const ir::Step* step = steps ? &instruction.place->steps[*steps] : nullptr;
  return step != nullptr && step->kind == ir::Step::Kind::Element ? step : nullptr;
}

Callees::Callees(const ir::Module& module) {
  for (const auto& function : module.functions) {
    functions_.emplace(function->cname, function.get());
    if (reads_without_check(*function)) unchecked_.insert(function->cname);
  }
  for (const ir::Global& global : module.globals) {
    if (!global.is_declaration) globals_.insert(global.cname);
  }
}

const ir::Function* Callees::find(const ir::Instruction& call) const {
  const auto found = functions_.find(call.operands[0].text);
  return found == functions_.end() || found->second->resumable != ir::Resumable::No ? nullptr : found->second;
}

void Callees::preserve(const ir::Function& function) {
  functions_[function.cname] = preserved_.emplace_back(std::make_unique<ir::Function>(function)).get();
}

Callees::Effects Callees::effects(std::span<const ir::Instruction> code) {
  Effects found;
  for (const ir::Instruction& each : code) add_effects(each, false, found);
  return found;
}

void Callees::add_effects(const ir::Instruction& instruction, bool is_in_callee, Effects& effects) {
  const Op op = instruction.op;
  effects.has_loop |= op == Op::Loop || op == Op::For;
  effects.writes |= op == Op::Try || op == Op::Gil || op == Op::Yield;
  if (op == Op::Store || op == Op::Clear || op == Op::Take) {
    // Releasing an object may run any code.
    effects.writes |=
        instruction.place->type()->is_object() ||
        (!ir::is_inside_slot(*instruction.place) && (is_in_callee || element_step(instruction) == nullptr));
  }
  if (op == Op::Call && (instruction.flags & ir::kShaped) == 0 && !is_mathematics(instruction)) {
    const ir::Function* callee = find(instruction);
    // A function that calls itself meets the entry that says it writes.
    const auto [entry, is_new] = effects_.try_emplace(instruction.operands[0].text, Effects{.writes = true});
    Effects& known = entry->second;
    if (is_new && callee != nullptr) {
      Effects found{.has_unchecked_access = has_unchecked_access(*callee)};
      for (const ir::Instruction& each : callee->body) add_effects(each, true, found);
      known = found;
    }
    effects = {effects.writes || known.writes, effects.has_loop || known.has_loop,
               effects.has_unchecked_access || known.has_unchecked_access};
  }
  for (const ir::Region& nested : instruction.regions) {
    if (always_raises(nested)) continue;
    for (const ir::Instruction& each : nested) add_effects(each, is_in_callee, effects);
  }
}

Arrangement::Arrangement(const ir::Module& module, ir::Function& owner, ir::Region arranged)
    : function(owner), body(std::move(arranged)), live(body, {}), addressed(analysis::footprint_of(body).addressed) {
  // Swapping leaves each instruction at its address.
  function.body.swap(body);
  terms = analysis::find_terms(module, function);
  function.body.swap(body);
}

}  // namespace pyxc::passes::nests
