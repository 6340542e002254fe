#include "passes/mark_inline.h"

#include <algorithm>
#include <set>

#include "ir/walk.h"

namespace pyxc::passes {
namespace {

void find_array_callees(const ir::Region& region, bool is_in_loop, std::set<std::string>& callees) {
  for (const ir::Instruction& each : region) {
    const auto is_array = [](const ir::Operand& operand) { return operand.type->is_ndarray; };
    if (is_in_loop && each.op == ir::Op::Call && std::any_of(each.operands.begin(), each.operands.end(), is_array)) {
      callees.insert(each.operands[0].text);
    }
    for (const ir::Region& nested : each.regions) {
      find_array_callees(nested, is_in_loop || each.op == ir::Op::For || each.op == ir::Op::Loop, callees);
    }
  }
}

}  // namespace

void mark_inline(ir::Module& module) {
  std::set<std::string> callees;
  for (const auto& function : module.functions) find_array_callees(function->body, false, callees);
  for (const auto& function : module.functions) function->is_inline |= callees.contains(function->cname);
}

}  // namespace pyxc::passes
