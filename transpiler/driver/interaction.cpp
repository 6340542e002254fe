#include "driver/interaction.h"

#include <algorithm>
#include <map>

namespace pyxc::driver {
namespace {

using CallsByLine = std::map<uint32_t, std::vector<std::string>>;

// Empty for an instruction that does not call on Python.
std::string python_call_name(const ir::Instruction& instruction, const ir::Function& function) {
  if (instruction.op == ir::Op::Yield) return "yield";
  if (instruction.op == ir::Op::Gil)
    return (instruction.flags & ir::kAcquire) != 0 ? "take the GIL" : "release the GIL";
  if (instruction.op != ir::Op::Call) return {};
  const auto is_object = [](types::TypeRef type) { return type != nullptr && type->is_object(); };
  const bool touches_object = (instruction.result != ir::kNone && is_object(function.values[instruction.result])) ||
                              std::any_of(instruction.operands.begin(), instruction.operands.end(),
                                          [&](const ir::Operand& operand) { return is_object(operand.type); });
  if (!touches_object) return {};
  const ir::Operand& callee = instruction.operands.front();
  return callee.kind == ir::Operand::Kind::Symbol ? callee.text : "indirect call";
}

void collect_python_calls(const ir::Region& region, const ir::Function& function, FileId file, CallsByLine& calls) {
  for (const ir::Instruction& instruction : region) {
    if (instruction.loc.known() && instruction.loc.file == file) {
      std::string name = python_call_name(instruction, function);
      if (!name.empty()) calls[instruction.loc.line].push_back(std::move(name));
    }
    for (const ir::Region& nested : instruction.regions) collect_python_calls(nested, function, file, calls);
  }
}

}  // namespace

std::vector<std::vector<std::string>> python_calls_by_line(const ir::Module& module, FileId file, size_t line_count) {
  std::vector<std::vector<std::string>> lines(line_count + 1);
  for (const auto& function : module.functions) {
    CallsByLine calls;
    collect_python_calls(function->body, *function, file, calls);
    for (auto& [line, names] : calls) {
      if (line < lines.size() && names.size() > lines[line].size()) lines[line] = std::move(names);
    }
  }
  return lines;
}

}  // namespace pyxc::driver
