#include "analysis/device_calls.h"

#include <algorithm>
#include <utility>

#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

bool touches_python_object(const ir::Function& function, const ir::Instruction& instruction) {
  bool touches = instruction.result != ir::kNone && function.values[instruction.result]->is_object();
  ir::for_each_operand(instruction, [&](const ir::Operand& operand) { touches |= operand.type->is_object(); });
  return touches;
}

std::string obstacle_of_call(const ir::Function& function, const ir::Instruction& call) {
  const bool gives_reference = call.result != ir::kNone && function.values[call.result]->is_managed();
  if (gives_reference && function.values[call.result]->is_view()) return "allocating an array";
  if (gives_reference) return "allocating a list, set, dict or str";
  return fmt::format("calling '{}'", device_callee(call));
}

}  // namespace

std::string device_callee(const ir::Instruction& instruction) {
  if (instruction.op != ir::Op::Call || instruction.operands[0].kind != ir::Operand::Kind::Symbol) return {};
  const std::string& name = instruction.operands[0].text;
  for (const std::string_view prefix : {"__builtin_", "pyxc_vector_"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

const char* device_value_error(const ir::Instruction& instruction) {
  const std::string name = device_callee(instruction);
  if (name == "pyxc_raise_shapes") return "operands could not be broadcast together";
  if (name == "pyxc_raise_negative_extent") return "negative dimensions are not allowed";
  return name == "pyxc_slice_raise_zero_step" ? "slice step cannot be zero" : nullptr;
}

bool is_launch_argument(ir::TypeRef type) {
  if (!type->is(types::Kind::Record)) return type->is_numeric() || type->is_ndarray;
  return std::ranges::all_of(type->record->fields, is_launch_argument, &types::Field::type);
}

bool only_reads_global(const ir::Instruction& instruction) {
  const ir::Boxed<ir::Place>& place = instruction.place;
  if (!place || place->root != ir::Place::Root::Global || !is_launch_argument(place->root_type)) return false;
  return instruction.op == ir::Op::Load ||
         std::ranges::count(place->steps, ir::Step::Kind::Element, &ir::Step::kind) != 0;
}

DeviceCalls::DeviceCalls(const ir::Module& module, std::set<std::string> names)
    : module_(module), names_(std::move(names)) {}

ir::Function* DeviceCalls::function_named(const std::string& cname) const {
  const auto found = std::find_if(module_.functions.begin(), module_.functions.end(),
                                  [&](const auto& each) { return each->cname == cname; });
  return found == module_.functions.end() ? nullptr : found->get();
}

std::vector<ir::Function*> DeviceCalls::reached_from(const ir::Region& region) const {
  std::vector<ir::Function*> reached;
  std::set<const ir::Function*> seen;
  const std::function<void(const ir::Instruction&)> visit = [&](const ir::Instruction& instruction) {
    ir::Function* callee = instruction.op == ir::Op::Call ? function_named(device_callee(instruction)) : nullptr;
    if (callee == nullptr || !seen.insert(callee).second) return;
    ir::for_each_instruction(std::as_const(callee->body), visit);
    reached.push_back(callee);
  };
  ir::for_each_instruction(region, visit);
  return reached;
}

std::vector<ir::Function*> DeviceCalls::launched_functions() const {
  ir::Region calls;
  for (const auto& function : module_.functions) {
    ir::for_each_instruction(std::as_const(function->body), [&](const ir::Instruction& each) {
      if (each.op == ir::Op::Call && each.signature->device_role == types::DeviceRole::Launch)
        calls.push_back({.op = ir::Op::Call, .operands = {each.operands[2]}});
    });
  }
  return reached_from(calls);
}

std::string DeviceCalls::obstacle_in(const ir::Function& function, const ir::Instruction& instruction) const {
  if (instruction.op == ir::Op::Yield) return "'yield'";
  const auto is_try = [](const ir::Instruction& each) { return each.op == ir::Op::Try; };
  if (is_try(instruction) || (instruction.op == ir::Op::Gil && ir::any_instruction(instruction.regions[0], is_try))) {
    return "'try'";
  }
  if (instruction.op == ir::Op::Gil || touches_python_object(function, instruction)) return "using Python objects";
  if (instruction.op == ir::Op::Parallel) return "starting threads";
  if (instruction.op == ir::Op::Allocate) return "allocating an array";
  if (instruction.place && instruction.place->root == ir::Place::Root::Global && !only_reads_global(instruction))
    return "using a variable of the module";
  if (instruction.op != ir::Op::Call || instruction.signature->device_role == types::DeviceRole::Raise) return {};
  if (instruction.signature->device_role == types::DeviceRole::Launch) return "launching a kernel";
  const std::string name = device_callee(instruction);
  if (const ir::Function* callee = function_named(name)) {
    const std::vector<ir::Function*> reached = reached_from(callee->body);
    return std::count(reached.begin(), reached.end(), callee) != 0 ? "recursion" : "";
  }
  return names_.contains(name) || device_value_error(instruction) != nullptr ? ""
                                                                             : obstacle_of_call(function, instruction);
}

std::optional<Obstacle> DeviceCalls::find_obstacle(const ir::Function& function, const ir::Region& region) const {
  std::optional<Obstacle> found;
  const auto search = [&](const ir::Function& holder, const ir::Region& code) {
    ir::for_each_instruction(code, [&](const ir::Instruction& instruction) {
      if (found) return;
      if (std::string what = obstacle_in(holder, instruction); !what.empty())
        found = {instruction.loc, std::move(what)};
    });
  };
  search(function, region);
  const std::vector<ir::Function*> reached = reached_from(region);
  for (auto callee = reached.rbegin(); callee != reached.rend(); ++callee) search(**callee, (*callee)->body);
  return found;
}

}  // namespace pyxc::analysis
