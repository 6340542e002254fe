#include "passes/unbox_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "analysis/macro_loops.h"
#include "ir/builder.h"
#include "ir/switches.h"
#include "ir/walk.h"
#include "passes/likely_reals.h"
#include "passes/pass_numbers.h"
#include "passes/remove_dead_values.h"
#include "passes/tagged_forms.h"
#include "passes/tagging_plan.h"
#include "types/tagged.h"

namespace pyxc::passes {
namespace {

// Each operation in line costs the C compiler about a millisecond.
constexpr int kMostInlineOperations = 80;
constexpr int kMostInSmallCallee = 12;  // whose loop is in its caller
constexpr int64_t kImmediateLimit = int64_t{1} << 62;

// The least depth of loops at which the operations of a function are few enough to be put in line.
int shallowest_inline_depth(const ir::Function& function, const TaggingPlan& plan) {
  std::vector<int> counts(2);
  ir::for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
    const TaggedForm* form = find_tagged_form(instruction);
    if (form == nullptr || !(form->has_ints || form->has_reals) || instruction.result == ir::kNone) return;
    const auto depth = static_cast<size_t>(plan.values[instruction.result].depth);
    counts.resize(std::max(counts.size(), depth + 1));
    ++counts[depth];
  });
  if (takes_unboxed_numbers(function) && std::reduce(counts.begin(), counts.end()) <= kMostInSmallCallee) return 0;
  size_t depth = counts.size();
  for (int total = 0; depth > 1 && (total += counts[depth - 1]) <= kMostInlineOperations;) --depth;
  return static_cast<int>(depth);
}

class NumberUnboxer {
 public:
  NumberUnboxer(types::Context& types, ir::Function& function)
      : types_(types),
        function_(function),
        tagged_(types.builtin(types::kTaggedName)),
        plan_(plan_tagging(function)),
        inline_depth_(shallowest_inline_depth(function, plan_)),
        is_likely_real_(find_likely_reals(function)) {}

  // Gives the names of the locals that are now tagged.
  std::set<std::string> run() {
    std::set<std::string> names;
    for (ir::SlotId slot = 0; slot < plan_.tagged_slots.size(); ++slot) {
      if (!plan_.tagged_slots[slot]) continue;
      function_.slots[slot].type = tagged_;
      function_.slots[slot].borrowed = false;
      if (!function_.slots[slot].name.empty()) names.insert(function_.slots[slot].name);
    }
    ir::Region body;
    ir::Builder builder(types_, function_, body);
    for (const ir::SlotId slot : function_.parameters) {
      if (!plan_.tagged_slots[slot] || plan_.observed_at_entry[slot]) continue;
      builder.store(slot, unbox(builder, builder.take(builder.slot(slot))), ir::kInitialise);
    }
    rewrite(function_.body, builder);
    function_.body = std::move(body);
    return names;
  }

 private:
  static bool is_value(const ir::Operand& operand) { return operand.kind == ir::Operand::Kind::Value; }
  static bool is_tagged(const ir::Operand& operand) { return types::is_tagged(operand.type); }

  ir::SlotId tagged_slot(const ir::Instruction& instruction) const {
    const bool is_slot = instruction.place && ir::is_whole_slot(*instruction.place);
    return is_slot && plan_.tagged_slots[instruction.place->slot] ? instruction.place->slot : ir::kNone;
  }

  bool is_real(const ir::Operand& operand) const {
    return operand.type->is(types::Kind::Float) ||
           (is_value(operand) && operand.value < is_likely_real_.size() && is_likely_real_[operand.value]);
  }

  // ---- Conversions

  ir::Operand convert(ir::Builder& builder, const char* cname, const ir::Operand& operand, types::Signature signature) {
    signature.parameters = {{{}, operand.type, operand.type->is_object()}};
    return builder.call(ir::symbol(types_.function(std::move(signature)), cname), {operand});
  }

  ir::Operand box(ir::Builder& builder, const ir::Operand& operand, ir::TypeRef type) {
    return convert(builder, "pyxc_tagged_box", operand, {.result = type, .failure = types::Failure::Value});
  }

  ir::Operand unbox(ir::Builder& builder, const ir::Operand& operand) {
    return convert(builder, "pyxc_tagged_unbox", operand, {.result = tagged_});
  }

  ir::Operand from_number(ir::Builder& builder, const ir::Operand& number) {
    if (number.kind == ir::Operand::Kind::Integer && -kImmediateLimit <= number.integer &&
        number.integer < kImmediateLimit)
      return ir::symbol(tagged_, fmt::format("PYXC_TAGGED({}L)", number.integer));
    return convert(builder, number.type->is(types::Kind::Float) ? "pyxc_tagged_from_real" : "pyxc_tagged_from_long",
                   number, {.result = tagged_, .failure = types::Failure::Value});
  }

  // Afterwards the slot holds an ordinary object, or nothing.
  void box_slot(ir::Builder& builder, ir::SlotId slot) {
    if (!boxed_slots_.insert(slot).second) return;
    const ir::TypeRef test = types_.function({.result = types_.bint, .parameters = {{{}, tagged_}}, .pure = true});
    builder.if_(builder.call(ir::symbol(test, "pyxc_is_immediate"), {builder.load(slot, ir::kMaybeNull)}),
                [&] { builder.store(slot, box(builder, builder.load(slot), types_.object), ir::kInitialise); });
  }

  // ---- Rewriting

  void rewrite(ir::Region& region, ir::Builder& builder) {
    for (ir::Instruction& instruction : region) {
      builder.loc = instruction.loc;
      ir::for_each_operand(instruction, [this](ir::Operand& operand) {
        if (is_value(operand) && types::is_tagged(function_.values[operand.value])) operand.type = tagged_;
      });
      const TaggedForm* form = find_tagged_form(instruction);
      if (const ir::SlotId slot = tagged_slot(instruction); slot != ir::kNone) {
        rewrite_access(instruction, slot, builder);
      } else if (form != nullptr && gains_from_tagging(instruction, *form)) {
        rewrite_call(instruction, *form, region, builder);
        continue;
      }
      if (instruction.op != ir::Op::If && !instruction.regions.empty()) boxed_slots_.clear();
      for (ir::Region& nested : instruction.regions) rewrite_nested(nested, instruction.op == ir::Op::If, builder);
      builder.append(std::move(instruction));
    }
  }

  void rewrite_nested(ir::Region& region, bool is_branch, ir::Builder& builder) {
    std::set<ir::SlotId> before = boxed_slots_;
    region = builder.capture([&] { rewrite(region, builder); });
    std::erase_if(before, [&](ir::SlotId slot) { return !is_branch || !boxed_slots_.contains(slot); });
    boxed_slots_ = std::move(before);
  }

  void rewrite_access(ir::Instruction& access, ir::SlotId slot, ir::Builder& builder) {
    access.place->root_type = tagged_;
    if (access.op == ir::Op::Store) {
      boxed_slots_.erase(slot);
      ir::Operand& stored = access.operands[0];
      const bool may_be_number = stored.kind != ir::Operand::Kind::Zero && stored.text != "Py_None";
      if (may_be_number && !is_tagged(stored) && plan_.unobserved_stores.contains(&access))
        stored = unbox(builder, stored);
    } else if (access.result != ir::kNone && plan_.values[access.result].needs_object) {
      box_slot(builder, slot);
    } else if (access.result != ir::kNone) {
      function_.values[access.result] = tagged_;
    }
  }

  bool gives_tagged(const ir::Instruction& call, const TaggedForm& form) const {
    if (form.result == TaggedResult::Unchanged || call.result == ir::kNone) return false;
    const TaggingPlan::Value& result = plan_.values[call.result];
    if (form.result == TaggedResult::Item) return result.is_computed && !result.is_observed;
    return result.is_wanted && !result.needs_object && may_be_numeric(function_, call);
  }

  bool gains_from_tagging(const ir::Instruction& call, const TaggedForm& form) const {
    return gives_tagged(call, form) || std::ranges::any_of(call.operands, is_tagged);
  }

  // Whether the call, which stands in `region`, is the one use of a new reference.
  bool can_take(const ir::Operand& operand, const ir::Region& region) const {
    if (!is_value(operand) || !operand.type->is_object()) return false;
    if (operand.value >= plan_.values.size()) return true;
    const TaggingPlan::Value& value = plan_.values[operand.value];
    return value.is_fresh && value.uses == 1 && value.region == &region;
  }

  std::string inline_suffix(const ir::Instruction& call, const TaggedForm& form) const {
    if (call.result == ir::kNone || plan_.values[call.result].depth < inline_depth_) return {};
    const auto arguments = std::span(call.operands).subspan(1);
    if (std::ranges::any_of(arguments, [](const auto& each) { return each.type->is_object() && !is_tagged(each); }))
      return {};
    if (std::ranges::none_of(arguments, [this](const auto& each) { return is_real(each); }))
      return form.has_ints ? "_ints" : "";
    return form.has_reals && std::ranges::all_of(arguments, [this](const auto& each) { return is_real(each); })
               ? "_reals"
               : "";
  }

  void rewrite_call(ir::Instruction& call, const TaggedForm& form, const ir::Region& region, ir::Builder& builder) {
    static constexpr const char* kOwners[] = {"PYXC_OWNS_FIRST", "PYXC_OWNS_SECOND", "PYXC_OWNS_THIRD"};
    const std::string cname = form.cname + inline_suffix(call, form);
    const bool unboxes = form.may_unbox ? !plan_.values[call.result].is_observed
                                        : form.result == TaggedResult::Item && gives_tagged(call, form);
    types::Signature signature = *call.signature;
    std::vector<std::string_view> mode;
    for (size_t index = 0; index < form.roles.size(); ++index) {
      ir::Operand& operand = call.operands[index + 1];
      types::Parameter& parameter = signature.parameters[index];
      if (form.roles[index] != TaggedRole::Unchanged) {
        if (!operand.type->is_object()) operand = from_number(builder, operand);
        parameter.type = tagged_;
      }
      parameter.steals = parameter.steals || (form.takes_mode && can_take(operand, region));
      if (parameter.steals) mode.emplace_back(kOwners[index]);
    }
    if (form.is_in_place) mode.emplace_back("PYXC_IN_PLACE");
    if (unboxes) mode.emplace_back("PYXC_UNBOXES");
    if (form.takes_mode) {
      signature.parameters.push_back({"mode", types_.int_});
      call.operands.push_back(mode.empty() ? ir::integer(types_.int_, 0)
                                           : ir::symbol(types_.int_, fmt::format("({})", fmt::join(mode, " | "))));
    }
    const bool is_result_tagged = unboxes || form.result == TaggedResult::Number;
    if (is_result_tagged) signature.result = tagged_;
    call.operands[0] = ir::symbol(types_.function(std::move(signature)), cname);
    call.signature = call.operands[0].type->signature;

    const ir::ValueId result = call.result;
    if (!is_result_tagged || !plan_.values[result].needs_object) {
      if (is_result_tagged) function_.values[result] = tagged_;
      builder.append(std::move(call));
      return;
    }
    const ir::Operand number = builder.new_value(tagged_);
    call.result = number.value;
    builder.append(std::move(call));
    box(builder, number, function_.values[result]);
    builder.last().result = result;
  }

  types::Context& types_;
  ir::Function& function_;
  const ir::TypeRef tagged_;
  const TaggingPlan plan_;
  const int inline_depth_;
  const std::vector<bool> is_likely_real_;
  std::set<ir::SlotId> boxed_slots_;  // known to hold no immediate here
};

bool can_unbox_numbers(const ir::Function& function) {
  const auto has_form = [](const ir::Instruction& each) { return find_tagged_form(each) != nullptr; };
  const auto changes_gil = [](const ir::Instruction& each) { return each.op == ir::Op::Gil; };
  return !function.runs_once && !function.signature->nogil && !function.signature->with_gil &&
         ir::any_instruction(function.body, has_form) && !ir::any_instruction(function.body, changes_gil) &&
         !analysis::has_macro_pair(function.body);
}

}  // namespace

void unbox_numbers(ir::Module& module, Remarks& remarks) {
  for (const auto& function : module.functions) {
    if (!ir::is_on(*function, ir::kUnboxNumbers) || !can_unbox_numbers(*function)) continue;
    remove_dead_values(*module.types, *function);
    const std::set<std::string> names = NumberUnboxer(*module.types, *function).run();
    if (names.empty()) continue;
    remarks.push_back({Remark::Kind::Done, function->loc, "unbox",
                       fmt::format("ints and floats are held without objects in: {}", fmt::join(names, ", ")),
                       function->cname});
  }
}

}  // namespace pyxc::passes
