// Before:  launch(how, blur, image, (radius, weight))
// After:   arguments = {image, radius, weight}; pyxc_launch_kernel(&blur_kernel, how, &arguments)
//          blur_thread(image, radius, weight) { blur(image, (radius, weight)) }
//          blur_on_cpu(arguments) { blur_thread(arguments->image, ...) }
#include "passes/prepare_launches.h"

#include <algorithm>
#include <utility>

#include "analysis/device_calls.h"
#include "ir/builder.h"
#include "ir/device_code.h"
#include "ir/walk.h"
#include "passes/pass_globals.h"
#include "passes/translate_for_device.h"

namespace pyxc::passes {
namespace {

using types::DeviceRole;

constexpr int64_t kSharedAlignment = 16;  // and the size of PYXC_SHARED_RESERVED
constexpr const char* kProgramName = "pyxc_program";

bool has_role(const ir::Instruction& instruction, DeviceRole role) {
  return instruction.op == ir::Op::Call && instruction.signature->device_role == role;
}

bool has_constant_count(const ir::Instruction& loop) {
  return loop.op == ir::Op::For && loop.operands[1].kind == ir::Operand::Kind::Integer;
}

// Calls `visit` with each number and array in `value`, in order.
void for_each_leaf(ir::Builder& builder, const ir::Operand& value,
                   const std::function<void(const ir::Operand&)>& visit) {
  if (!value.type->is(types::Kind::Record)) return visit(value);
  for (const types::Field& each : value.type->record->fields) {
    for_each_leaf(builder, builder.load(ir::field(ir::operand_place(value), each.cname, each.type)), visit);
  }
}

// A value of `type`, whose leaves are new parameters of the function.
ir::Operand from_new_parameters(ir::Builder& builder, ir::TypeRef type, const std::string& name) {
  if (!type->is(types::Kind::Record)) return builder.load(builder.new_parameter(type, name));
  std::vector<ir::Operand> members;
  for (const types::Field& each : type->record->fields)
    members.push_back(from_new_parameters(builder, each.type, name));
  return builder.aggregate(type, std::move(members));
}

class LaunchPreparer {
 public:
  LaunchPreparer(ir::Module& module, const Options& options, Diagnostics& diagnostics)
      : module_(module),
        types_(*module.types),
        options_(options),
        diagnostics_(diagnostics),
        calls_(module, options.device_names()) {}

  void run() {
    pass_globals(module_, calls_);
    const size_t count = module_.functions.size();
    for (size_t index = 0; index < count; ++index) {
      ir::Function& function = *module_.functions[index];
      ir::for_each_region(function.body, [&](ir::Region& region) { rewrite_launches(function, region); });
    }
    if (diagnostics_.has_errors()) return;
    place_shared_blocks();
    std::vector<DeviceEntry> entries;
    for (const Kernel& kernel : kernels_)
      entries.push_back({kernel.name, kernel.thread, uses(kernel, DeviceRole::Barrier)});
    const std::vector<DeviceException> exceptions = translate_for_device(module_, calls_, entries, options_);
    describe_program(exceptions);
    for (const Kernel& kernel : kernels_) {
      describe_kernel(kernel);
      ir::Function& function = *kernel.function;
      if (options_.debug || function.runs_once || !ir::any_instruction(function.body, has_constant_count)) continue;
      // Code for a GPU counts on its short loops being unrolled where they are, which folds their checks and keeps
      // local arrays in registers.
      function.is_hot = true;
      function.tuning = ir::Tuning::Finished;
    }
  }

 private:
  struct Kernel {
    ir::Function* function = nullptr;
    ir::Function* thread = nullptr;
    ir::TypeRef arguments = nullptr;
    std::string name;
    int64_t shared_bytes = 0;
  };

  ir::Function& add_function(std::string cname, Loc loc) {
    ir::Function& function = *module_.functions.emplace_back(std::make_unique<ir::Function>());
    function.cname = std::move(cname);
    function.loc = loc;
    return function;
  }

  void set_signature(ir::Function& function, types::Failure failure) {
    types::Signature signature{.result = types_.void_, .failure = failure, .nogil = true};
    for (const ir::SlotId slot : function.parameters)
      signature.parameters.push_back({function.slots[slot].name, function.slots[slot].type});
    function.signature = types_.function(std::move(signature))->signature;
  }

  void call_and_return(ir::Builder& builder, const ir::Function& callee, std::vector<ir::Operand> arguments) {
    builder.call(ir::symbol(types_.function(*callee.signature), callee.cname), std::move(arguments));
    builder.return_();
  }

  void add_thread_functions(Kernel& kernel) {
    const ir::Function& function = *kernel.function;
    kernel.thread = &add_function(function.cname + "_thread", function.loc);
    ir::Builder thread(types_, *kernel.thread);
    std::vector<ir::Operand> arguments;
    for (const ir::SlotId slot : function.parameters) {
      arguments.push_back(from_new_parameters(thread, function.slots[slot].type, function.slots[slot].name));
    }
    set_signature(*kernel.thread, function.signature->failure == types::Failure::Never ? types::Failure::Never
                                                                                       : types::Failure::Status);
    call_and_return(thread, function, std::move(arguments));

    types::Record record{.name = "arguments", .cname = "struct " + function.cname + "_arguments", .is_complete = true};
    for (const types::Parameter& each : kernel.thread->signature->parameters) {
      const std::string name = fmt::format("f{}", record.fields.size());
      record.fields.push_back({name, name, each.type});
      record.is_managed |= each.type->is_managed();
    }
    kernel.arguments = types_.record(std::move(record));

    ir::Function& on_cpu = add_function(function.cname + "_on_cpu", function.loc);
    ir::Builder cpu(types_, on_cpu);
    const ir::Operand given =
        cpu.cast(types_.pointer(kernel.arguments), cpu.load(cpu.new_parameter(types_.void_pointer, "arguments")));
    set_signature(on_cpu, types::Failure::Status);
    arguments.clear();
    for (const types::Field& each : kernel.arguments->record->fields) {
      arguments.push_back(cpu.load(ir::field(ir::deref(ir::operand_place(given)), each.cname, each.type), ir::kStable));
    }
    call_and_return(cpu, *kernel.thread, std::move(arguments));
  }

  const Kernel& kernel_for(ir::Function& function) {
    for (const Kernel& each : kernels_) {
      if (each.function == &function) return each;
    }
    if (const auto obstacle = calls_.find_obstacle(function, function.body)) {
      diagnostics_
          .error(Diag::Device, obstacle->loc.known() ? obstacle->loc : function.loc,
                 "{} is not possible in device code", obstacle->what)
          .with_hint(fmt::format("the kernel is on line {}", function.loc.line));
    }
    Kernel& kernel = kernels_.emplace_back(Kernel{.function = &function, .name = function.cname + "_kernel"});
    add_thread_functions(kernel);
    return kernel;
  }

  void rewrite_launches(ir::Function& function, ir::Region& region) {
    if (std::none_of(region.begin(), region.end(), [](const auto& each) { return has_role(each, DeviceRole::Launch); }))
      return;
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(types_, function, region);
    for (ir::Instruction& instruction : original) {
      if (!has_role(instruction, DeviceRole::Launch)) {
        region.push_back(std::move(instruction));
        continue;
      }
      builder.loc = instruction.loc;
      const Kernel& kernel = kernel_for(*calls_.function_named(instruction.operands[2].text));
      std::vector<ir::Operand> leaves;
      for (auto each = instruction.operands.begin() + 3; each != instruction.operands.end(); ++each) {
        for_each_leaf(builder, *each, [&](const ir::Operand& leaf) { leaves.push_back(leaf); });
      }
      const ir::Place arguments = builder.slot(builder.new_slot(kernel.arguments, "arguments"));
      builder.store(arguments, builder.aggregate(kernel.arguments, std::move(leaves)));
      const ir::TypeRef any = types_.void_pointer;
      const ir::TypeRef launcher = types_.function({.result = types_.int_,
                                                    .parameters = {{"kernel", any}, {"how", any}, {"arguments", any}},
                                                    .failure = types::Failure::Value,
                                                    .error_value = "-1",
                                                    .nogil = true});
      builder.call(ir::symbol(launcher, instruction.operands[0].text),
                   {ir::symbol(any, "(&" + kernel.name + ")"), builder.cast(any, instruction.operands[1]),
                    builder.cast(any, builder.address(arguments))});
      if (kernel.arguments->is_managed()) builder.clear(arguments);
    }
  }

  bool uses(const Kernel& kernel, DeviceRole role) const {
    const std::vector<ir::Function*> reached = calls_.reached_from(kernel.thread->body);
    return std::any_of(reached.begin(), reached.end(), [&](const ir::Function* function) {
      return ir::any_instruction(function->body, [&](const auto& each) { return has_role(each, role); });
    });
  }

  // Turns each size into an offset. A function's blocks come after those of every function that shares a kernel with it
  // and was placed before, and what a launch asks for comes last.
  void place_shared_blocks() {
    std::vector<std::vector<ir::Function*>> reached;
    for (const Kernel& kernel : kernels_) reached.push_back(calls_.reached_from(kernel.thread->body));
    for (const bool is_sized : {true, false}) {
      std::set<const ir::Instruction*> placed;
      for (const auto& functions : reached) {
        for (ir::Function* function : functions) {
          ir::for_each_instruction(function->body, [&](ir::Instruction& each) {
            if (!has_role(each, DeviceRole::SharedBlock) || (each.operands[1].integer != 0) != is_sized) return;
            if (is_sized && !placed.insert(&each).second) return;
            place_shared_block(each.operands[1].integer, function, reached);
          });
        }
      }
    }
  }

  void place_shared_block(int64_t& size_then_offset, const ir::Function* holder,
                          const std::vector<std::vector<ir::Function*>>& reached) {
    std::vector<Kernel*> users;
    int64_t offset = kSharedAlignment;
    for (size_t index = 0; index < kernels_.size(); ++index) {
      if (std::count(reached[index].begin(), reached[index].end(), holder) == 0) continue;
      offset = std::max(offset, users.emplace_back(&kernels_[index])->shared_bytes);
    }
    const int64_t size = std::exchange(size_then_offset, offset);
    for (Kernel* user : users)
      user->shared_bytes = offset + (size + kSharedAlignment - 1) / kSharedAlignment * kSharedAlignment;
  }

  ir::Initialiser number(int64_t value) const { return {ir::integer(types_.int_, value)}; }
  ir::Initialiser text(const std::string& value) const { return {ir::string(types_.c_string, value)}; }
  ir::Initialiser c_text(const std::string& value) const { return {ir::symbol(types_.void_pointer, value)}; }

  // Gives what stands for the address of its first item.
  ir::Initialiser add_table(const std::string& cname, ir::TypeRef item, ir::Initialiser items) {
    if (items.items.empty()) return {ir::zero(types_.void_pointer)};
    const auto count = static_cast<int64_t>(items.items.size());
    module_.globals.push_back({cname, types_.array(types_.qualified(item, true), count), std::move(items)});
    return c_text(cname);
  }

  void describe_program(const std::vector<DeviceException>& exceptions) {
    ir::Initialiser raised;
    for (const DeviceException& each : exceptions) {
      raised.items.push_back(
          {.items = {c_text("&" + each.kind),
                     each.format ? text(*each.format) : ir::Initialiser{ir::zero(types_.c_string)}}});
    }
    ir::Initialiser paths;
    for (const FileId file : module_.device_code->sources) {
      paths.items.push_back(text(file < module_.traceback_paths.size() ? module_.traceback_paths[file] : module_.name));
    }
    const ir::Initialiser program{
        .items = {c_text("&pyxc_images"),
                  add_table("pyxc_device_exceptions", types_.opaque("pyxc_device_exception"), raised),
                  add_table("pyxc_device_sources", types_.c_string, paths)}};
    module_.globals.push_back({kProgramName, types_.qualified(types_.opaque("pyxc_device_program"), true), program});
  }

  void describe_kernel(const Kernel& kernel) {
    ir::Initialiser parameters;
    for (const types::Field& each : kernel.arguments->record->fields) {
      const ir::TypeRef type = each.type;
      const bool is_array = type->is_view();
      parameters.items.push_back(
          {.items = {c_text(fmt::format("offsetof({}, {})", kernel.arguments->cname, each.cname)),
                     number((is_array ? type->element : type)->bits / 8),
                     number(is_array ? std::ssize(type->axes) : -1),
                     number(is_array && !type->element->is_const ? 1 : 0)}});
    }
    const bool has_barriers = uses(kernel, DeviceRole::Barrier);
    const ir::Initialiser description{
        .items = {c_text(std::string("&") + kProgramName), text(kernel.name), text(kernel.function->traceback_name),
                  add_table(kernel.name + "_parameters", types_.opaque("pyxc_kernel_parameter"), parameters),
                  number(std::ssize(parameters.items)), number(std::max(kernel.shared_bytes, kSharedAlignment)),
                  number(has_barriers ? 1 : 0), number(ir::can_fail(kernel.thread->body) ? 1 : 0),
                  // An offloaded loop has its own code for the CPU.
                  c_text(kernel.function->runs_once ? "NULL" : kernel.function->cname + "_on_cpu")}};
    module_.globals.push_back({kernel.name, types_.opaque("pyxc_device_kernel"), description});
  }

  ir::Module& module_;
  types::Context& types_;
  const Options& options_;
  Diagnostics& diagnostics_;
  analysis::DeviceCalls calls_;
  std::deque<Kernel> kernels_;
};

}  // namespace

void prepare_launches(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
  const bool launches = std::any_of(module.functions.begin(), module.functions.end(), [](const auto& function) {
    return ir::any_instruction(function->body, [](const auto& each) { return has_role(each, DeviceRole::Launch); });
  });
  if (launches) LaunchPreparer(module, options, diagnostics).run();
}

}  // namespace pyxc::passes
