#include "passes/skip_key_tuples.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/switches.h"
#include "ir/walk.h"
#include "passes/remove_dead_values.h"

namespace pyxc::passes {
namespace {

// PYXC_MOST_KEY_PARTS in the runtime.
constexpr size_t kMostKeyParts = 4;

struct KeyedLookup {
  std::string_view cname;
  const char* by_parts;
  size_t key, container;  // among the operands
};

constexpr KeyedLookup kKeyedLookups[] = {
    {"pyxc_object_get_item", "pyxc_get_item_by_parts", 2, 1},
    {"pyxc_dict_get_item", "pyxc_get_item_by_parts", 2, 1},
    {"pyxc_object_contains", "pyxc_contains_by_parts", 1, 2},
    {"pyxc_dict_contains", "pyxc_contains_by_parts", 1, 2},
};

const KeyedLookup* find_keyed_lookup(const ir::Instruction& instruction) {
  if (instruction.op != ir::Op::Call) return nullptr;
  const auto* found = std::ranges::find(kKeyedLookups, instruction.operands[0].text, &KeyedLookup::cname);
  return found != std::end(kKeyedLookups) ? found : nullptr;
}

bool builds_short_tuple(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::Call && instruction.operands[0].text == "pyxc_build_tuple" &&
         instruction.operands.size() <= 1 + kMostKeyParts;
}

void look_up_by_parts(types::Context& types, ir::Instruction& call, const KeyedLookup& lookup,
                      const ir::Instruction& tuple) {
  types::Signature signature = *call.signature;
  signature.parameters = {{"general", call.operands[0].type}, {"container", types.object}};
  signature.variadic = signature.packed = true;
  std::vector operands{ir::symbol(types.function(std::move(signature)), lookup.by_parts), call.operands[0],
                       call.operands[lookup.container]};
  operands.insert(operands.end(), tuple.operands.begin() + 1, tuple.operands.end());
  call.operands = std::move(operands);
  call.signature = call.operands[0].type->signature;
}

}  // namespace

void skip_key_tuples(types::Context& types, ir::Function& function) {
  if (function.runs_once || !ir::is_on(function, ir::kSkipKeyTuples) ||
      !ir::any_instruction(function.body, builds_short_tuple) ||
      !ir::any_instruction(function.body, find_keyed_lookup)) {
    return;
  }
  remove_dead_values(types, function);
  std::vector<int> uses(function.values.size());
  ir::for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
    ir::for_each_operand(instruction, [&](const ir::Operand& operand) {
      if (operand.kind == ir::Operand::Kind::Value) ++uses[operand.value];
    });
  });
  ir::for_each_region(function.body, [&](ir::Region& region) {
    std::unordered_map<ir::ValueId, const ir::Instruction*> tuples;
    for (ir::Instruction& instruction : region) {
      if (builds_short_tuple(instruction) && uses[instruction.result] == 1) tuples[instruction.result] = &instruction;
      const KeyedLookup* lookup = find_keyed_lookup(instruction);
      const auto found = lookup != nullptr ? tuples.find(instruction.operands[lookup->key].value) : tuples.end();
      if (found == tuples.end()) continue;
      uses[found->first] = 0;
      look_up_by_parts(types, instruction, *lookup, *found->second);
    }
    std::erase_if(region,
                  [&](const ir::Instruction& each) { return tuples.contains(each.result) && uses[each.result] == 0; });
  });
}

}  // namespace pyxc::passes
