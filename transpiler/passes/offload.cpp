// Before:  mark(blur); blur(image, out)
// After:   if (device = the one that holds image and out) blur_on_device(image, out, device) else blur(image, out)
//          blur_on_device(image, out, device) { launch(blur_loop, image, out) }
// A copy for devices is right wherever its arrays are, since a launch takes those of the host there and back.
#include "passes/offload.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "passes/grid_loops.h"
#include "types/offload.h"

namespace pyxc::passes {
namespace offloading {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;

constexpr const char* kPass = "devices";

bool is_mark(const Instruction& instruction) { return analysis::device_callee(instruction) == types::kOffloadMark; }

// The position of the step into an element of a kernel's array, or into its `data`.
std::optional<size_t> step_into_array(const Instruction& instruction) {
  if (!instruction.place) return std::nullopt;
  ir::TypeRef type = instruction.place->root_type;
  for (size_t position = 0; position < instruction.place->steps.size(); ++position) {
    const ir::Step& step = instruction.place->steps[position];
    if (type->is_ndarray && (step.kind == ir::Step::Kind::Element || step.field == "data")) return position;
    type = step.type;
  }
  return std::nullopt;
}

bool touches_element(const Instruction& instruction) {
  const std::optional<size_t> position = step_into_array(instruction);
  return position && instruction.place->steps[*position].kind == ir::Step::Kind::Element;
}

Operand owner_of(ir::Builder& builder, ir::Place array) {
  return builder.load(ir::field(std::move(array), "owner", builder.types.void_pointer));
}

void add_owners(ir::Builder& builder, const ir::Place& value, Operands& owners) {
  if (value.type()->is_ndarray) owners.push_back(owner_of(builder, value));
  if (!value.type()->is_managed_record()) return;
  for (const types::Field& each : value.type()->record->fields)
    add_owners(builder, ir::field(value, each.cname, each.type), owners);
}

// An address that is only made into another view, or into a number, is not among them.
std::set<ir::ValueId> values_in_use(const ir::Function& function, const Region& body,
                                    const analysis::Definitions& definitions) {
  std::set<ir::ValueId> followed;
  ir::for_each_instruction(body, [&](const Instruction& each) {
    const bool gives_number = each.op == Op::Cast && function.values[each.result]->is_integral();
    const bool is_harmless = gives_number || (each.op == Op::Call && (each.flags & ir::kShaped) != 0) ||
                             (each.op == Op::Binary && each.binary == types::Binary::PointerAdd);
    ir::for_each_operand(each, [&](Operand address) {
      while (const Instruction* sum = definitions.of(address, types::Binary::PointerAdd)) address = sum->operands[0];
      if (!is_harmless && address.kind == Operand::Kind::Value) followed.insert(address.value);
    });
  });
  return followed;
}

class Offloader {
 public:
  Offloader(ir::Module& module, const Options& options, Remarks& remarks, Diagnostics& diagnostics)
      : module_(module),
        types_(*module.types),
        remarks_(remarks),
        diagnostics_(diagnostics),
        calls_(module, options.device_names()),
        outliner_(module, calls_) {}

  void run() {
    const size_t count = module_.functions.size();
    for (size_t index = 0; index < count; ++index) {
      ir::Function& function = *module_.functions[index];
      std::map<std::string, int64_t> marked;
      ir::for_each_instruction(std::as_const(function.body), [&](const Instruction& each) {
        if (is_mark(each)) marked[each.operands[1].text] = each.operands[2].integer;
      });
      if (!marked.empty())
        ir::for_each_region(function.body, [&](Region& region) { choose_devices(function, region, marked); });
    }
  }

 private:
  // The copy that is being rewritten.
  struct Twin {
    ir::Function& function;
    Operand device;
    analysis::Footprint whole;
    analysis::Definitions definitions;
    std::set<ir::ValueId> in_use;
  };

  void choose_devices(ir::Function& function, Region& region, const std::map<std::string, int64_t>& marked) {
    Region original = std::exchange(region, {});
    ir::Builder builder(types_, function, region);
    for (Instruction& each : original) {
      builder.loc = each.loc;
      if (const auto found = marked.find(analysis::device_callee(each)); found != marked.end()) {
        choose_device(builder, std::move(each), found->second);
      } else if (!is_mark(each)) {
        region.push_back(std::move(each));
      }
    }
  }

  void choose_device(ir::Builder& builder, Instruction call, int64_t skipped) {
    const ir::Function& twin = twin_of(*calls_.function_named(analysis::device_callee(call)));
    const ir::SlotId chosen = builder.new_slot(types_.void_pointer, "device");
    Operands arguments{builder.address(builder.slot(chosen))};
    for (auto each = call.operands.begin() + 1 + skipped; each != call.operands.end(); ++each)
      add_owners(builder, ir::operand_place(*each), arguments);
    call_offload(builder, "pyxc_offload_choose", types_.int_, std::move(arguments));
    const Operand device = builder.load(chosen);
    const ir::ValueId result = call.result;
    const ir::SlotId held = result == ir::kNone ? ir::kNone : builder.new_slot(builder.function.values[result]);
    const auto append_call = [&](Instruction copy) {
      if (held == ir::kNone) {
        builder.append(std::move(copy));
      } else {
        builder.store(held, ir::append_value(builder, builder.function.slots[held].type, std::move(copy)));
      }
    };
    Instruction on_device = call;
    redirect_call(types_, on_device, twin);
    on_device.operands.push_back(device);
    builder.if_(
        builder.is_null(device), [&] { append_call(std::move(call)); }, [&] { append_call(std::move(on_device)); });
    if (held == ir::kNone) return;
    builder.function.slots[held].type->is_managed() ? builder.take(builder.slot(held)) : builder.load(held);
    builder.last().result = result;
  }

  const ir::Function& twin_of(const ir::Function& function) {
    if (const auto found = twins_.find(&function); found != twins_.end()) return *found->second;
    ir::Function& copy = copy_function(module_, function, "_on_device");
    twins_[&function] = &copy;
    copy.is_hot = copy.is_inline = false;
    copy.runs_once = true;
    copy.tuning = ir::Tuning::Finished;
    Region original = std::exchange(copy.body, {});
    ir::Builder builder(types_, copy);
    const Operand device = builder.load(builder.new_parameter(types_.void_pointer, "device"));
    types::Signature signature = *copy.signature;
    signature.parameters.push_back({"device", types_.void_pointer});
    copy.signature = types_.function(std::move(signature))->signature;
    Twin twin{copy, device, analysis::footprint_of(original), analysis::Definitions(original)};
    twin.in_use = values_in_use(copy, original, twin.definitions);
    rewrite(twin, builder, std::move(original));
    return copy;
  }

  // ---- Launches

  void remark(Remark::Kind kind, Loc loc, std::string message) {
    if (remarked_.emplace(loc, message).second) remarks_.push_back({kind, loc, kPass, std::move(message)});
  }

  // Appends what `make` does, unless it meets an obstacle.
  std::optional<analysis::Obstacle> launch(const Twin& twin, ir::Builder& builder, const Instruction& instruction,
                                           const std::function<void(GridLoops&)>& make) {
    std::set<ir::SlotId> elsewhere(twin.function.parameters.begin(), twin.function.parameters.end());
    for (const auto& [slot, uses] : analysis::footprint_of(instruction).slots) {
      if (uses < twin.whole.slots.at(slot)) elsewhere.insert(slot);
    }
    GridLoops loops(builder, outliner_, twin.device, std::move(elsewhere));
    Region launches = builder.capture([&] { make(loops); });
    if (loops.obstacle) return loops.obstacle;
    for (Instruction& each : launches) append_for_host(twin, builder, std::move(each), true);
    return std::nullopt;
  }

  void launch_team(const Twin& twin, ir::Builder& builder, const Instruction& team) {
    size_t depth = 0;
    if (const auto obstacle = launch(twin, builder, team, [&](GridLoops& loops) { depth = loops.append_team(team); })) {
      if (!reported_.insert(team.loc).second) return;
      diagnostics_
          .error(Diag::Device, obstacle->loc.known() ? obstacle->loc : team.loc, "{} is not possible in device code",
                 obstacle->what)
          .with_hint(
              fmt::format("the loop on line {} is parallel, and runs on the device of its arrays", team.loc.line));
      return;
    }
    remark(Remark::Kind::Done, team.loc,
           depth == 1 ? "on a device, threads share this loop"
                      : fmt::format("on a device, threads share these {} loops", depth));
  }

  void launch_map(const Twin& twin, ir::Builder& builder, const Instruction& map) {
    const auto obstacle =
        launch(twin, builder, map, [&](GridLoops& loops) { loops.append_map(map, twin.definitions); });
    if (!obstacle) return remark(Remark::Kind::Done, map.loc, "on a device, threads share this array expression");
    const std::string message = obstacle->what + " is not possible on a device";
    remark(Remark::Kind::Missed, map.loc, "raises on a device: " + message);
    builder.if_(ir::integer(types_.bint, 1), [&] { append_raise(builder, "NotImplementedError", message); });
  }

  bool reaches(const Region& region, const std::function<bool(const Instruction&)>& test) const {
    return ir::any_instruction(region, test) ||
           std::ranges::any_of(calls_.reached_from(region),
                               [&](const ir::Function* each) { return ir::any_instruction(each->body, test); });
  }

  // A loop that has nothing to share, with the Block that its `break` leaves.
  bool launch_serial_loop(const Twin& twin, ir::Builder& builder, const Instruction& loop) {
    const auto is_loop = [](const Instruction& each) { return each.op == Op::For || each.op == Op::Loop; };
    if (!is_loop(loop) && (loop.op != Op::Block || std::ranges::none_of(loop.regions[0], is_loop))) return false;
    const auto is_shared = [](const Instruction& each) { return each.op == Op::Parallel || each.op == Op::Map; };
    if (!reaches(loop.regions[0], touches_element) || reaches(loop.regions[0], is_shared)) return false;
    const auto obstacle = launch(twin, builder, loop, [&](GridLoops& loops) { loops.append_on_one_thread(loop); });
    if (obstacle && !is_loop(loop)) return false;
    remark(Remark::Kind::Missed, loop.loc,
           obstacle ? fmt::format("the host runs this loop and copies each element, as {} is not possible on a device",
                                  obstacle->what)
                    : "on a device, one thread runs this loop");
    return !obstacle;
  }

  // ---- The host's code

  void require_host(ir::Builder& builder, const ir::Place& array) {
    call_offload(builder, "pyxc_offload_require_host", types_.int_, {owner_of(builder, array)});
  }

  // The instruction is made to work on a copy of its element.
  void copy_element(ir::Builder& builder, Instruction access, const ir::Place& array) {
    ir::Place element = *access.place;
    element.steps.resize(array.steps.size() + 1);
    const ir::SlotId copy = builder.new_slot(element.type()->unqualified, "element");
    const Operands arguments{owner_of(builder, array), builder.address(element), builder.address(builder.slot(copy)),
                             ir::size_of(types_.ssize, element.type())};
    ir::Place part = builder.slot(copy);
    part.steps.assign(access.place->steps.begin() + std::ssize(element.steps), access.place->steps.end());
    const bool stores = access.op == Op::Store;
    if (!stores || !part.steps.empty()) call_offload(builder, "pyxc_offload_read", types_.int_, arguments);
    access.place = std::move(part);
    builder.append(std::move(access));
    if (stores) call_offload(builder, "pyxc_offload_write", types_.int_, arguments);
    if (array.root == ir::Place::Root::Operand) builder.keep_alive(array.operand);
  }

  void allocate(const Twin& twin, ir::Builder& builder, const Instruction& allocation) {
    const ir::TypeRef type = twin.function.values[allocation.result];
    const bool is_fortran = type->axes.size() > 1 && type->axes[0] == types::Axis::Contiguous;
    Operands arguments{ir::type_operand(type), twin.device, ir::size_of(types_.ssize, type->element),
                       ir::integer(types_.int_, is_fortran ? 1 : 0),
                       ir::integer(types_.int_, (allocation.flags & ir::kZeroed) != 0 ? 1 : 0)};
    arguments.insert(arguments.end(), allocation.operands.begin(), allocation.operands.end());
    call_offload(builder, "pyxc_offload_array", type, std::move(arguments));
    builder.last().result = allocation.result;
  }

  void prepare_call(const Twin& twin, ir::Builder& builder, Instruction& call) {
    const std::string name = analysis::device_callee(call);
    if (const ir::Function* callee = calls_.function_named(name)) {
      const auto is_managed = [](const types::Parameter& each) { return each.type->is_managed(); };
      if (!callee->signature->result->is_managed() && std::ranges::none_of(callee->signature->parameters, is_managed))
        return;
      redirect_call(types_, call, twin_of(*callee));
      call.operands.push_back(twin.device);
    } else if (name == "pyxc_ndarray_copy") {
      call.operands[0].text = "pyxc_offload_copy";
    } else if (call.result == ir::kNone || !twin.function.values[call.result]->is_object()) {
      for (const Operand& each : call.operands) {
        if (each.type->is_ndarray && each.kind == Operand::Kind::Value) require_host(builder, ir::operand_place(each));
      }
    }
  }

  // `is_own` if this pass made it.
  void append_for_host(const Twin& twin, ir::Builder& builder, Instruction instruction, bool is_own) {
    if (const std::optional<size_t> position = step_into_array(instruction)) {
      ir::Place array = *instruction.place;
      array.steps.resize(*position);
      if (touches_element(instruction) && instruction.op != Op::Address)
        return copy_element(builder, std::move(instruction), array);
      if (!is_own && twin.in_use.contains(instruction.result)) require_host(builder, array);
    }
    if (instruction.op == Op::Call && !is_own) prepare_call(twin, builder, instruction);
    builder.append(std::move(instruction));
  }

  // A handler must see what the kernels before it raise, and not what those before its `try` did.
  void rewrite_try(const Twin& twin, ir::Builder& builder, Instruction& attempt) {
    const auto wait = [&](ir::Builder& where) { call_offload(where, "pyxc_offload_wait", types_.int_, {twin.device}); };
    wait(builder);
    ir::for_each_region(attempt.regions[0], [&](Region& region) {
      Region original = std::exchange(region, {});
      ir::Builder inner(types_, twin.function, region);
      for (Instruction& each : original) {
        inner.loc = each.loc;
        const bool may_launch =
            each.op == Op::Call && (each.signature->device_role == types::DeviceRole::Launch ||
                                    calls_.function_named(analysis::device_callee(each)) != nullptr);
        region.push_back(std::move(each));
        if (may_launch) wait(inner);
      }
    });
  }

  void rewrite(const Twin& twin, ir::Builder& builder, Region region) {
    for (Instruction& each : region) {
      builder.loc = each.loc;
      if (each.op == Op::Parallel) {
        launch_team(twin, builder, each);
      } else if (each.op == Op::Map) {
        launch_map(twin, builder, each);
      } else if (each.op == Op::Allocate) {
        allocate(twin, builder, each);
      } else if (!launch_serial_loop(twin, builder, each)) {
        for (Region& nested : each.regions)
          nested = builder.capture([&] { rewrite(twin, builder, std::move(nested)); });
        builder.loc = each.loc;
        if (each.op == Op::Try && (each.flags & ir::kNoTraceback) == 0) rewrite_try(twin, builder, each);
        append_for_host(twin, builder, std::move(each), false);
      }
    }
  }

  ir::Module& module_;
  types::Context& types_;
  Remarks& remarks_;
  Diagnostics& diagnostics_;
  analysis::DeviceCalls calls_;
  LaunchOutliner outliner_;
  std::map<const ir::Function*, const ir::Function*> twins_;
  std::set<std::pair<Loc, std::string>> remarked_;
  std::set<Loc> reported_;
};

}  // namespace
}  // namespace offloading

void offload(ir::Module& module, const Options& options, Remarks& remarks, Diagnostics& diagnostics) {
  const auto has_mark = [](const auto& function) { return ir::any_instruction(function->body, offloading::is_mark); };
  if (std::ranges::any_of(module.functions, has_mark))
    offloading::Offloader(module, options, remarks, diagnostics).run();
}

}  // namespace pyxc::passes
