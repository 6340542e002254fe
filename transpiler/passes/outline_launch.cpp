#include "passes/outline_launch.h"

#include <utility>

#include "analysis/footprint.h"
#include "ir/parallel.h"
#include "passes/remove_dead_values.h"
#include "passes/serial_maps.h"

namespace pyxc::passes {
namespace outline_launch {
namespace {

using ir::Operand;

// The host never runs it, so its copy there need not be fast.
void mark_as_device_code(ir::Function& function) {
  function.fastmath = function.is_hot = false;
  function.runs_once = true;
  function.tuning = ir::Tuning::Finished;
}

void append_serial_map(ir::Builder& builder, const ir::Instruction& map, const analysis::Definitions& definitions) {
  for (const Operand& input : endangered_inputs(map, definitions)) {
    const auto refuse = [&] {
      append_raise(builder, "NotImplementedError",
                   "in a loop on a device, an array is assigned from one that it overlaps");
    };
    builder.if_(arrays_overlap(builder, input, ir::output_of(map).place->operand), refuse, {}, ir::kUnlikely);
  }
  append_map_loops(builder, map);
}

}  // namespace
}  // namespace outline_launch

ir::Operand call_offload(ir::Builder& builder, const char* name, ir::TypeRef result, std::vector<ir::Operand> arguments,
                         bool fails) {
  const ir::TypeRef type = builder.types.function({.result = result,
                                                   .variadic = true,
                                                   .failure = fails ? types::Failure::Value : types::Failure::Never,
                                                   .error_value = fails && !result->is_view() ? "-1" : "",
                                                   .nogil = true});
  return builder.call(ir::symbol(type, name), std::move(arguments));
}

void append_raise(ir::Builder& builder, const std::string& kind, const std::string& message) {
  types::Context& types = builder.types;
  const ir::TypeRef type = types.function({.result = types.void_,
                                           .parameters = {{"kind", types.raw_object}, {"format", types.c_string}},
                                           .variadic = true,
                                           .nogil = true,
                                           .device_role = types::DeviceRole::Raise});
  builder.call(ir::symbol(type, "pyxc_raise_formatted"),
               {ir::symbol(types.raw_object, "PyExc_" + kind), ir::string(types.c_string, message)});
  builder.fail();
}

ir::Function& copy_function(ir::Module& module, const ir::Function& function, const std::string& suffix) {
  ir::Function& copy = *module.functions.emplace_back(std::make_unique<ir::Function>(function));
  copy.cname += suffix;
  types::Signature signature = *function.signature;
  signature.failure = types::Failure::Status;
  copy.signature = module.types->function(std::move(signature))->signature;
  return copy;
}

void redirect_call(types::Context& types, ir::Instruction& call, const ir::Function& callee) {
  call.operands[0] = ir::symbol(types.function(*callee.signature), callee.cname);
  call.signature = callee.signature;
}

const ir::Function& LaunchOutliner::thread_copy_of(const ir::Function& function) {
  if (const auto found = thread_copies_.find(&function); found != thread_copies_.end()) return *found->second;
  ir::Function& copy = copy_function(module_, function, "_in_thread");
  thread_copies_[&function] = &copy;
  make_serial(copy);
  return copy;
}

void LaunchOutliner::make_serial(ir::Function& function) {
  using ir::Op;
  outline_launch::mark_as_device_code(function);
  const analysis::Definitions definitions(function.body);
  ir::for_each_region(function.body, [&](ir::Region& region) {
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(*module_.types, function, region);
    for (ir::Instruction& each : original) {
      builder.loc = each.loc;
      if (each.op == Op::Map) {
        outline_launch::append_serial_map(builder, each, definitions);
      } else if (each.op == Op::Parallel && !each.parallel->is_loop) {
        for (ir::Instruction& nested : each.regions[0]) region.push_back(std::move(nested));
      } else {
        if (const ir::Function* own = calls_.function_named(analysis::device_callee(each)))
          redirect_call(builder.types, each, thread_copy_of(*own));
        if (each.op == Op::Parallel) {
          each.op = Op::For;
          each.operands.pop_back();
          each.parallel = nullptr;
        }
        region.push_back(std::move(each));
      }
    }
  });
  remove_dead_values(*module_.types, function);
}

std::optional<analysis::Obstacle> LaunchOutliner::obstacle_in(const ir::Function& kernel) const {
  for (const ir::SlotId slot : kernel.parameters) {
    if (!analysis::is_launch_argument(kernel.slots[slot].type))
      return analysis::Obstacle{kernel.loc, "using a list, set, dict, str or Python object"};
  }
  return calls_.find_obstacle(kernel, kernel.body);
}

std::optional<analysis::Obstacle> LaunchOutliner::launch(ir::Builder& builder, const ir::Operand& how,
                                                         const ir::Region& code, const std::set<ir::SlotId>& live) {
  types::Context& types = builder.types;
  const ir::Function& host = builder.function;
  ir::Function& kernel = *module_.functions.emplace_back(std::make_unique<ir::Function>());
  kernel.cname = fmt::format("{}_loop{}", host.cname, module_.functions.size());
  kernel.traceback_name = host.traceback_name;
  kernel.loc = builder.loc;

  ir::Builder inner(types, kernel);
  const analysis::Footprint footprint = analysis::footprint_of(code);
  ir::Substitution renaming;
  std::vector<ir::Place> sources;
  for (const auto& [value, type] : footprint.values) {
    renaming.values[value] =
        inner.load(inner.new_parameter(type->unqualified, type->is_view() ? "array" : "value"), ir::kMaybeNull);
    sources.push_back(ir::operand_place(ir::value(type, value)));
  }
  for (const auto& [slot, uses] : footprint.slots) {
    const ir::Slot& original = host.slots[slot];
    const bool is_passed = live.contains(slot);
    renaming.slots[slot] =
        is_passed ? inner.new_parameter(original.type, original.name) : inner.new_slot(original.type, original.name);
    if (is_passed) sources.push_back(builder.slot(slot));
  }
  for (ir::Instruction& each : ir::clone_region(code, host, kernel, renaming)) inner.append(std::move(each));
  inner.return_();
  types::Signature signature{.result = types.void_, .failure = types::Failure::Status, .nogil = true};
  for (const ir::SlotId slot : kernel.parameters)
    signature.parameters.push_back({kernel.slots[slot].name, kernel.slots[slot].type});
  kernel.signature = types.function(std::move(signature))->signature;
  make_serial(kernel);
  if (auto obstacle = obstacle_in(kernel)) return obstacle;

  std::vector<ir::Operand> arguments{how, ir::symbol(types.function(*kernel.signature), kernel.cname)};
  for (const ir::Place& each : sources)
    arguments.push_back(each.root == ir::Place::Root::Operand ? each.operand : builder.load(each, ir::kMaybeNull));
  const ir::TypeRef launcher = types.function({.result = types.int_,
                                               .variadic = true,
                                               .failure = types::Failure::Value,
                                               .error_value = "-1",
                                               .nogil = true,
                                               .device_role = types::DeviceRole::Launch});
  builder.call(ir::symbol(launcher, "pyxc_launch_kernel"), std::move(arguments));
  return std::nullopt;
}

}  // namespace pyxc::passes
