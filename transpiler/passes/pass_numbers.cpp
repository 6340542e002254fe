#include "passes/pass_numbers.h"

#include <algorithm>
#include <map>
#include <set>

#include "ir/builder.h"
#include "ir/switches.h"
#include "ir/walk.h"
#include "passes/tagged_forms.h"
#include "passes/tagging_plan.h"
#include "types/tagged.h"

namespace pyxc::passes {
namespace {
namespace crossing {

constexpr std::string_view kNumberArgument = "pyxc_number_argument";
constexpr size_t kMostArguments = 64;  // as pyxc_call_boxing can count

bool calls(const ir::Instruction& instruction, std::string_view cname) {
  return instruction.op == ir::Op::Call && instruction.operands[0].text == cname;
}

bool is_direct_call(const ir::Instruction& instruction) {
  return calls(instruction, "pyxc_call_expected") || calls(instruction, "pyxc_method_call_expected");
}

bool is_value(const ir::Operand& operand) { return operand.kind == ir::Operand::Kind::Value; }

ir::SlotId slot_of(const ir::Instruction& instruction) {
  return instruction.place && ir::is_whole_slot(*instruction.place) ? instruction.place->slot : ir::kNone;
}

struct Uses {
  explicit Uses(const ir::Function& function) : definitions(function.values.size()), counts(function.values.size()) {
    ir::for_each_instruction(function.body, [this](const ir::Instruction& instruction) {
      if (instruction.result != ir::kNone) definitions[instruction.result] = &instruction;
      ir::for_each_operand(instruction, [this](const ir::Operand& each) {
        if (is_value(each)) ++counts[each.value];
      });
    });
  }

  // The name of the entry that a direct call expects.
  const std::string& entry_of(const ir::Instruction& call) const {
    const ir::Operand& entry = call.operands[1];
    return is_value(entry) ? definitions[entry.value]->operands[0].text : entry.text;
  }

  std::vector<const ir::Instruction*> definitions;
  std::vector<int> counts;
};

// What a direct call may rely on.
struct Callee {
  std::set<int64_t> number_parameters;
  bool gives_number = false;
  bool needs_function_object = false;
};

// The slots that arithmetic reads.
std::set<ir::SlotId> computed_slots(const ir::Function& function, const Uses& uses) {
  std::set<ir::SlotId> slots;
  ir::for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
    const TaggedForm* form = find_tagged_form(instruction);
    if (form == nullptr || !may_be_numeric(function, instruction)) return;
    for (size_t index = 0; index < form->roles.size(); ++index) {
      const ir::Operand& operand = instruction.operands[index + 1];
      if (form->roles[index] == TaggedRole::Computes && is_value(operand)) {
        slots.insert(slot_of(*uses.definitions[operand.value]));
      }
    }
  });
  slots.erase(ir::kNone);
  return slots;
}

Callee survey_callee(const ir::Function& function, bool unboxes) {
  const Uses uses(function);
  const std::set<ir::SlotId> computed = unboxes ? computed_slots(function, uses) : std::set<ir::SlotId>{};
  std::set<ir::SlotId> number_slots = computed;
  std::set<ir::ValueId> numbers;
  Callee callee;
  int function_uses = 0;
  std::multiset<int64_t> read_arguments;
  ir::for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
    const ir::SlotId slot = slot_of(instruction);
    const ir::Operand* first = instruction.operands.empty() ? nullptr : instruction.operands.data();
    const bool has_number = first != nullptr && is_value(*first) && numbers.contains(first->value);
    if (instruction.op == ir::Op::Return) callee.gives_number = callee.gives_number || has_number;
    if (instruction.op == ir::Op::Store && slot != ir::kNone && has_number) number_slots.insert(slot);
    if (instruction.op == ir::Op::Store && computed.contains(slot) && is_value(*first)) {
      const ir::Instruction& source = *uses.definitions[first->value];
      if (calls(source, "pyxc_argument") && uses.counts[first->value] == 1) {
        callee.number_parameters.insert(source.operands[2].integer);
      }
    }
    if (instruction.result == ir::kNone) return;
    if (calls(instruction, "pyxc_argument")) read_arguments.insert(instruction.operands[2].integer);
    if (slot == function.parameters[0]) function_uses += uses.counts[instruction.result];
    const TaggedForm* form = unboxes ? find_tagged_form(instruction) : nullptr;
    const bool is_computed =
        form != nullptr && form->result == TaggedResult::Number && may_be_numeric(function, instruction);
    if (is_computed || number_slots.contains(slot)) numbers.insert(instruction.result);
  });
  std::erase_if(callee.number_parameters, [&](int64_t position) { return read_arguments.count(position) != 1; });
  // Binding the arguments is one use, which only words the errors that a direct call cannot make.
  callee.needs_function_object = function_uses > 1;
  return callee;
}

class Rewriter {
 public:
  Rewriter(types::Context& types, ir::Function& function)
      : types_(types), function_(function), tagged_(types.builtin(types::kTaggedName)) {}

  void adapt_entry(const Callee& callee) {
    if (callee.gives_number) {
      types::Signature signature = *function_.signature;
      signature.result = tagged_;
      function_.signature = types_.function(std::move(signature))->signature;
    }
    std::set<ir::ValueId> arguments;
    rewrite([&](ir::Instruction& instruction, ir::Builder& builder) {
      const ir::Operand first = instruction.operands.empty() ? ir::Operand{} : instruction.operands[0];
      if (calls(instruction, "pyxc_argument") && callee.number_parameters.contains(instruction.operands[2].integer)) {
        types::Signature signature{.result = types_.object, .parameters = instruction.signature->parameters};
        signature.failure = types::Failure::Value;
        rename(instruction, kNumberArgument, std::move(signature));
        instruction.flags &= ~ir::kStable;
        arguments.insert(instruction.result);
      } else if (instruction.op == ir::Op::Store && is_value(first) && arguments.contains(first.value)) {
        function_.slots[slot_of(instruction)].borrowed = false;
      } else if (instruction.op == ir::Op::Return && is_value(first) && callee.gives_number) {
        const ir::Operand count = builder.load(function_.parameters[2]);
        instruction.operands[0] = mark(builder, "pyxc_give_number", tagged_, {first, count}, types::Failure::Value);
      }
      builder.append(std::move(instruction));
    });
  }

  void adapt_calls(const std::map<std::string, Callee>& callees) {
    const Uses uses(function_);
    std::map<ir::ValueId, const Callee*> by_result;
    std::map<ir::ValueId, ir::Operand> entries_of_globals;
    ir::for_each_instruction(function_.body, [&](const ir::Instruction& call) {
      if (!is_direct_call(call) || call.operands.size() > kMostArguments) return;
      const auto found = callees.find(uses.entry_of(call));
      if (found == callees.end()) return;
      by_result[call.result] = &found->second;
      const ir::Operand& callable = call.operands[2];
      if (!found->second.needs_function_object && is_value(callable) && uses.counts[callable.value] == 1 &&
          calls(*uses.definitions[callable.value], "pyxc_global_get")) {
        entries_of_globals[callable.value] = ir::symbol(types_.void_pointer, "((void *)" + found->first + ")");
      }
    });
    rewrite([&](ir::Instruction& instruction, ir::Builder& builder) {
      if (const auto entry = entries_of_globals.find(instruction.result); entry != entries_of_globals.end()) {
        types::Signature signature = *instruction.signature;
        signature.parameters.push_back({"entry", types_.void_pointer});
        signature.result = function_.values[instruction.result] = tagged_;
        instruction.operands.push_back(entry->second);
        rename(instruction, "pyxc_global_callee", std::move(signature));
      } else if (const auto found = by_result.find(instruction.result); found != by_result.end()) {
        const bool is_known =
            is_value(instruction.operands[2]) && entries_of_globals.contains(instruction.operands[2].value);
        return adapt_call(instruction, *found->second, is_known, builder);
      }
      builder.append(std::move(instruction));
    });
  }

 private:
  // `visit` appends what is to stand in the place of each instruction.
  template <typename Visit>
  void rewrite(const Visit& visit) {
    rewrite(function_.body, visit);
  }

  template <typename Visit>
  void rewrite(ir::Region& region, const Visit& visit) {
    ir::Region result;
    ir::Builder builder(types_, function_, result);
    for (ir::Instruction& instruction : region) {
      for (ir::Region& nested : instruction.regions) rewrite(nested, visit);
      builder.loc = instruction.loc;
      visit(instruction, builder);
    }
    region = std::move(result);
  }

  void rename(ir::Instruction& call, std::string_view cname, types::Signature signature) {
    call.operands[0] = ir::symbol(types_.function(std::move(signature)), std::string(cname));
    call.signature = call.operands[0].type->signature;
  }

  // A call that takes over its first argument, and gives that value again.
  ir::Operand mark(ir::Builder& builder, const char* cname, ir::TypeRef result, std::vector<ir::Operand> arguments,
                   types::Failure failure) {
    types::Signature signature{.result = result};
    signature.failure = failure;
    for (const ir::Operand& each : arguments) signature.parameters.push_back({{}, each.type, each.type->is_object()});
    return builder.call(ir::symbol(types_.function(std::move(signature)), cname), std::move(arguments));
  }

  void adapt_call(ir::Instruction& call, const Callee& callee, bool is_known, ir::Builder& builder) {
    if (!is_known && callee.number_parameters.empty() && !callee.gives_number) {
      builder.append(std::move(call));
      return;
    }
    const size_t first = call.signature->parameters.size() + 1;
    for (const int64_t position : callee.number_parameters) {
      ir::Operand& argument = call.operands[first + static_cast<size_t>(position)];
      if (is_value(argument)) argument = mark(builder, "pyxc_send_number", tagged_, {argument}, types::Failure::Never);
    }
    if (is_known) call.operands[2].type = tagged_;
    types::Signature signature = *call.signature;
    if (callee.gives_number) signature.result = tagged_;
    const bool is_method = calls(call, "pyxc_method_call_expected");
    rename(call,
           is_known    ? "pyxc_call_known"
           : is_method ? "pyxc_method_call_tagged"
                       : "pyxc_call_tagged",
           std::move(signature));
    if (!callee.gives_number) {
      builder.append(std::move(call));
      return;
    }
    const ir::ValueId result = call.result;
    const ir::Operand given = builder.new_value(tagged_);
    call.result = given.value;
    builder.append(std::move(call));
    mark(builder, "pyxc_receive_number", function_.values[result], {given}, types::Failure::Value);
    builder.last().result = result;
  }

  types::Context& types_;
  ir::Function& function_;
  const ir::TypeRef tagged_;
};

}  // namespace crossing
}  // namespace

void pass_numbers(ir::Module& module) {
  std::vector<ir::Function*> callers;
  std::set<std::string> expected;
  for (const auto& function : module.functions) {
    if (!ir::any_instruction(function->body, crossing::is_direct_call)) continue;
    callers.push_back(function.get());
    const crossing::Uses uses(*function);
    ir::for_each_instruction(function->body, [&](const ir::Instruction& each) {
      if (crossing::is_direct_call(each)) expected.insert(uses.entry_of(each));
    });
  }
  std::map<std::string, crossing::Callee> callees;
  for (const auto& function : module.functions) {
    if (!expected.contains(function->cname)) continue;
    const crossing::Callee& callee = callees[function->cname] =
        crossing::survey_callee(*function, ir::is_on(*function, ir::kUnboxNumbers));
    crossing::Rewriter(*module.types, *function).adapt_entry(callee);
  }
  for (ir::Function* caller : callers) {
    if (ir::is_on(*caller, ir::kUnboxNumbers)) crossing::Rewriter(*module.types, *caller).adapt_calls(callees);
  }
}

bool takes_unboxed_numbers(const ir::Function& function) {
  return std::ranges::any_of(function.body,
                             [](const auto& each) { return crossing::calls(each, crossing::kNumberArgument); });
}

}  // namespace pyxc::passes
