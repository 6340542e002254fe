// A view becomes a record with no owner, a complex number a pair, and a pointer an address that only PYXC_LOAD and
// PYXC_STORE follow. Each function gains a first parameter, the state of its thread.
#include "passes/translate_for_device.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "ir/builder.h"
#include "ir/device_code.h"
#include "ir/verifier.h"
#include "ir/walk.h"
#include "passes/add_exits.h"
#include "passes/device_types.h"
#include "passes/flatten.h"
#include "passes/remove_dead_values.h"
#include "passes/take_turns.h"
#include "passes/version_loops.h"

namespace pyxc::passes {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using types::Binary;
using types::Kind;

constexpr size_t kFaultValues = 6;  // PYXC_FAULT_VALUES

// Where a place is: in a variable, or `index` items on from an address.
struct DevicePlace {
  std::optional<ir::Place> variable;
  Operand address, index;
};

class DeviceTranslator {
 public:
  DeviceTranslator(DeviceTypes& types, const analysis::DeviceCalls& calls, std::vector<DeviceException>& exceptions,
                   const ir::Function& host, ir::Function& device)
      : types_(types), calls_(calls), exceptions_(exceptions), host_(host), builder_(types.device, device) {}

  void run() {
    ir::Function& device = builder_.function;
    device.cname = host_.cname;
    device.loc = host_.loc;
    device.label_count = host_.label_count;
    device.signature = types_.of(*host_.signature, true);
    for (const ir::Slot& each : host_.slots) builder_.new_slot(types_.of(each.type), each.name);
    for (const ir::TypeRef each : host_.values) builder_.new_value(types_.of(each));
    thread_ = builder_.new_parameter(types_.thread, "pyxc_thread");
    device.parameters.insert(device.parameters.end(), host_.parameters.begin(), host_.parameters.end());
    translate(host_.body);
  }

 private:
  Operand number(int64_t value) const { return ir::integer(types_.device.long_, value); }

  Operand operand(const Operand& host) {
    if (host.kind == Operand::Kind::Value && replaced_.contains(host.value)) return replaced_.at(host.value);
    Operand device = host;
    device.type = host.kind == Operand::Kind::String ? types_.device.c_string : types_.of(host.type);
    if (host.measured != nullptr) device.measured = types_.of(host.measured);
    if (!host.type->is(Kind::Complex) || (host.kind != Operand::Kind::Integer && host.kind != Operand::Kind::Float))
      return device;
    const ir::TypeRef part = types_.of(host.type->element);
    return builder_.aggregate(
        device.type, {ir::real(part, host.kind == Operand::Kind::Float ? host.real : static_cast<double>(host.integer)),
                      ir::zero(part)});
  }

  // ---- Memory

  Operand advanced(const Operand& address, const Operand& count, const Operand& size) {
    if (count.kind == Operand::Kind::Integer && count.integer == 0) return address;
    Operand bytes = builder_.cast(types_.device.long_, count);
    if (size.kind != Operand::Kind::Integer || size.integer != 1) {
      bytes = builder_.binary(Binary::Multiply, bytes, size);
      builder_.last().flags |= ir::kNoOverflow;
    }
    return builder_.binary(Binary::PointerAdd, address, bytes);
  }

  Operand size_of(ir::TypeRef host) {
    return host->is_numeric()     ? number(host->bits / 8)
           : host->is(Kind::Void) ? number(1)
                                  : ir::size_of(types_.device.long_, types_.of(host));
  }

  Operand address_of(const DevicePlace& place, ir::TypeRef host) {
    if (!place.variable) return advanced(place.address, place.index, size_of(host));
    return builder_.call_c("PYXC_PRIVATE", types_.address, {builder_.address(*place.variable)});
  }

  Operand read(const DevicePlace& place, ir::TypeRef host) {
    if (host->is(Kind::Array)) return address_of(place, host);
    if (place.variable) return builder_.load(*place.variable);
    const ir::TypeRef type = types_.of(host);
    return builder_.call_c("PYXC_LOAD", type, {ir::type_operand(type), place.address, place.index});
  }

  DevicePlace element_of(const ir::Place& array, ir::TypeRef host, const ir::Step& step) {
    const ir::TypeRef extents = types_.device.array(types_.device.long_, std::ssize(host->axes));
    DevicePlace element{.address = builder_.load(ir::field(array, "data", types_.address)), .index = number(0)};
    bool has_unit_axis = false;
    for (size_t axis = 0; axis < step.indices.size(); ++axis) {
      const Operand index = operand(step.indices[axis]);
      if (host->axes[axis] == types::Axis::Contiguous && !std::exchange(has_unit_axis, true)) {
        element.index = index;
        continue;
      }
      const Operand stride =
          builder_.load(ir::index(ir::field(array, "strides", extents), number(static_cast<int64_t>(axis))));
      element.address = advanced(element.address, index, stride);
    }
    return element;
  }

  DevicePlace follow(const DevicePlace& place, ir::TypeRef host, const ir::Step& step) {
    using Step = ir::Step::Kind;
    const ir::TypeRef type = types_.of(step.type);
    if (step.kind == Step::Deref) return {.address = read(place, host), .index = number(0)};
    if (step.kind == Step::Index && place.variable && host->is(Kind::Array))
      return {ir::index(*place.variable, operand(step.indices[0]))};
    if (step.kind == Step::Index) return {.address = read(place, host), .index = operand(step.indices[0])};
    const bool is_part = step.kind == Step::Real || step.kind == Step::Imaginary;
    if (is_part && !place.variable)
      return {.address = address_of(place, host), .index = number(step.kind == Step::Real ? 0 : 1)};
    const ir::Place whole = place.variable ? *place.variable : ir::operand_place(read(place, host));
    if (step.kind == Step::Element) return element_of(whole, host, step);
    if (host->is_view() && step.field == "owner") return {ir::operand_place(ir::zero(type))};
    return {ir::field(whole, !is_part ? step.field : step.kind == Step::Real ? "real" : "imag", type)};
  }

  DevicePlace locate(const ir::Place& host) {
    DevicePlace place{host.root == ir::Place::Root::Slot ? builder_.slot(host.slot)
                                                         : ir::operand_place(operand(host.operand))};
    ir::TypeRef type = host.root_type;
    for (const ir::Step& step : host.steps) place = follow(place, std::exchange(type, step.type), step);
    return place;
  }

  std::optional<Operand> access(const Instruction& instruction) {
    if (instruction.op == Op::Clear) return std::nullopt;
    const ir::TypeRef type = instruction.place->type();
    const DevicePlace place = locate(*instruction.place);
    if (instruction.op == Op::Address) return address_of(place, type);
    if (instruction.op != Op::Store) {
      const bool is_operand =
          place.variable && place.variable->root == ir::Place::Root::Operand && place.variable->steps.empty();
      return is_operand ? place.variable->operand : read(place, type);
    }
    const Operand value = operand(instruction.operands[0]);
    if (place.variable) {
      builder_.store(*place.variable, value);
    } else {
      builder_.call_c("PYXC_STORE", types_.device.void_,
                      {ir::type_operand(types_.of(type)), place.address, place.index, value});
    }
    return std::nullopt;
  }

  // ---- Complex numbers

  Operand part(const Operand& complex, size_t which) {
    const types::Field& field = complex.type->record->fields[which];
    if (complex.kind == Operand::Kind::Zero) return ir::zero(field.type);
    return builder_.load(ir::field(ir::operand_place(complex), field.cname, field.type));
  }

  Operand complex_cast(ir::TypeRef type, const Operand& value) {
    if (value.type == type) return value;
    if (type->is_numeric()) return builder_.cast(type, part(value, 0));
    const ir::TypeRef each = type->record->fields[0].type;
    const Operand real = builder_.cast(each, value.type->is_numeric() ? value : part(value, 0));
    return builder_.aggregate(type,
                              {real, value.type->is_numeric() ? ir::zero(each) : builder_.cast(each, part(value, 1))});
  }

  Operand complex_binary(Binary op, ir::TypeRef type, const Operand& a, const Operand& b) {
    const auto of = [&](Binary each, size_t left, size_t right, ir::TypeRef result = nullptr) {
      const Operand first = part(a, left);
      return builder_.binary(each, first, part(b, right), result);
    };
    const auto both = [&](Binary each, const std::function<Operand()>& left, const std::function<Operand()>& right) {
      const Operand first = left();
      return builder_.binary(each, first, right());
    };
    if (op == Binary::MakeComplex) return builder_.aggregate(type, {a, b});
    if (op == Binary::Equal || op == Binary::NotEqual) {
      return both(
          op == Binary::Equal ? Binary::And : Binary::Or, [&] { return of(op, 0, 0, type); },
          [&] { return of(op, 1, 1, type); });
    }
    if (op == Binary::Add || op == Binary::Subtract) return builder_.aggregate(type, {of(op, 0, 0), of(op, 1, 1)});
    if (op == Binary::Multiply) {
      return builder_.aggregate(type,
                                {both(
                                     Binary::Subtract, [&] { return of(op, 0, 0); }, [&] { return of(op, 1, 1); }),
                                 both(
                                     Binary::Add, [&] { return of(op, 0, 1); }, [&] { return of(op, 1, 0); })});
    }
    const ir::TypeRef wide = types_.of(types_.device.double_complex);
    return complex_cast(type, builder_.call_c(op == Binary::Power ? "pyxc_complex_power" : "pyxc_complex_divide", wide,
                                              {complex_cast(wide, a), complex_cast(wide, b)}));
  }

  Operand complex_operation(const Instruction& instruction, ir::TypeRef type) {
    const Operand first = operand(instruction.operands[0]);
    if (instruction.op == Op::Cast) return complex_cast(type, first);
    if (instruction.op == Op::Binary)
      return complex_binary(instruction.binary, type, first, operand(instruction.operands[1]));
    const Operand real = part(first, 0);
    return builder_.aggregate(
        type, {instruction.unary == types::Unary::Negate ? builder_.unary(instruction.unary, real) : real,
               builder_.unary(types::Unary::Negate, part(first, 1))});
  }

  // ---- Instructions

  void raise(const Instruction& call) {
    const Operand& format = call.operands[2];
    DeviceException exception{call.operands[1].text};
    if (format.kind == Operand::Kind::String) exception.format = format.text;
    std::vector<Operand> values;
    for (auto each = call.operands.begin() + 3; each != call.operands.end(); ++each) {
      if (each->kind != Operand::Kind::String) values.push_back(operand(*each));
    }
    // What a fault has no room for is left out of the message.
    if (values.size() > kFaultValues || values.size() + 3 != call.operands.size()) exception.format.reset();
    record_fault(std::move(exception), std::move(values));
  }

  void record_fault(DeviceException exception, std::vector<Operand> values) {
    values.resize(kFaultValues, number(0));
    const auto found = std::find(exceptions_.begin(), exceptions_.end(), exception);
    values.insert(values.begin(), ir::integer(types_.device.int_, found - exceptions_.begin()));
    if (found == exceptions_.end()) exceptions_.push_back(std::move(exception));
    builder_.call_c("pyxc_device_raise", types_.device.void_, std::move(values));
  }

  // Empty if the instruction stays what it is.
  std::optional<Operand> replacement(const Instruction& instruction) {
    if (instruction.op != Op::Cast && instruction.op != Op::Binary && instruction.op != Op::Unary &&
        instruction.op != Op::IsNull)
      return std::nullopt;
    const ir::TypeRef source = instruction.operands[0].type;
    const ir::TypeRef result = host_.values[instruction.result];
    const ir::TypeRef type = types_.of(result);
    if (source->is(Kind::Complex) || result->is(Kind::Complex)) return complex_operation(instruction, type);
    if (instruction.op == Op::Cast && types_.of(source) == type) return operand(instruction.operands[0]);
    if (instruction.op == Op::IsNull && source->is_view()) return ir::integer(type, 0);
    if (instruction.op != Op::Binary || instruction.binary < Binary::PointerAdd) return std::nullopt;
    const Operand left = operand(instruction.operands[0]);
    const Operand right = operand(instruction.operands[1]);
    if (instruction.binary == Binary::PointerAdd) return advanced(left, right, size_of(source->element));
    if (instruction.binary == Binary::PointerSubtract)
      return advanced(left, right, builder_.unary(types::Unary::Negate, size_of(source->element)));
    return builder_.binary(Binary::DivideC, builder_.binary(Binary::PointerDifference, left, right, type),
                           size_of(source->element));
  }

  void copy(const Instruction& instruction) {
    Instruction device{.op = instruction.op,
                       .loc = instruction.loc,
                       .result = instruction.result,
                       .label = instruction.label,
                       .flags = instruction.flags,
                       .number = instruction.number,
                       .unary = instruction.unary,
                       .binary = instruction.binary};
    for (const Operand& each : instruction.operands) device.operands.push_back(operand(each));
    if (instruction.op == Op::Call) {
      device.operands[0].text = analysis::device_callee(instruction);
      const bool is_own = calls_.function_named(device.operands[0].text) != nullptr;
      if (is_own) device.operands.insert(device.operands.begin() + 1, builder_.load(thread_));
      device.signature = types_.of(*instruction.signature, is_own);
    }
    for (const ir::Region& each : instruction.regions)
      device.regions.push_back(builder_.capture([&] { translate(each); }));
    builder_.append(std::move(device));
  }

  void translate(const ir::Region& region) {
    for (const Instruction& instruction : region) {
      builder_.loc = instruction.loc;
      if (instruction.op == Op::KeepAlive) continue;
      if (instruction.op == Op::Call && instruction.signature->device_role == types::DeviceRole::Raise) {
        raise(instruction);
      } else if (const char* message = analysis::device_value_error(instruction)) {
        record_fault({"PyExc_ValueError", message}, {});
      } else if (const auto value = instruction.place ? access(instruction) : replacement(instruction)) {
        replaced_[instruction.result] = *value;
      } else if (!instruction.place) {
        copy(instruction);
      }
    }
  }

  DeviceTypes& types_;
  const analysis::DeviceCalls& calls_;
  std::vector<DeviceException>& exceptions_;
  const ir::Function& host_;
  ir::Builder builder_;
  ir::SlotId thread_ = ir::kNone;
  std::map<ir::ValueId, Operand> replaced_;
};

bool has_other_memory(const ir::Function& function) {
  return ir::any_instruction(function.body, [](const Instruction& each) {
    if (each.op == Op::Call) return each.signature->device_role == types::DeviceRole::SharedBlock;
    return each.place && ir::is_inside_slot(*each.place) &&
           (each.op == Op::Address || each.place->type()->is(Kind::Array));
  });
}

ir::DeviceKernel described_entry(DeviceTypes& types, const analysis::DeviceCalls& calls, const DeviceEntry& entry) {
  ir::DeviceKernel kernel{.name = entry.name, .callee = entry.function->cname};
  for (const ir::Function* each : calls.reached_from(entry.function->body))
    kernel.has_spaces |= has_other_memory(*each);
  for (const types::Parameter& each : entry.function->signature->parameters) {
    std::string name = fmt::format("{}_{}", each.name, kernel.parameters.size());
    std::replace_if(
        name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    kernel.parameters.push_back(
        {"v_" + name, types.of(each.type), each.type->is_view() ? static_cast<int>(each.type->axes.size()) : -1});
  }
  return kernel;
}

// Copies of the functions, each after those that it calls.
ir::Module reached_functions(const ir::Module& module, const analysis::DeviceCalls& calls,
                             const std::vector<DeviceEntry>& entries) {
  ir::Module copies{.name = module.name, .types = module.types};
  std::set<const ir::Function*> seen;
  for (const DeviceEntry& entry : entries) {
    for (const ir::Function* each : calls.reached_from(entry.function->body)) {
      if (seen.insert(each).second) copies.functions.push_back(std::make_unique<ir::Function>(*each));
    }
    copies.functions.push_back(std::make_unique<ir::Function>(*entry.function));
  }
  return copies;
}

}  // namespace

std::vector<DeviceException> translate_for_device(ir::Module& module, const analysis::DeviceCalls& calls,
                                                  const std::vector<DeviceEntry>& entries, const Options& options) {
  module.device_code = std::make_shared<ir::DeviceCode>();
  ir::DeviceCode& code = *module.device_code;
  code.module = {.name = module.name, .types = &code.types};
  DeviceTypes types(code.types);
  for (const DeviceEntry& entry : entries) code.kernels.push_back(described_entry(types, calls, entry));

  ir::Module host = reached_functions(module, calls, entries);
  const bool has_barriers =
      std::any_of(entries.begin(), entries.end(), [](const DeviceEntry& each) { return each.has_barriers; });
  for (const auto& function : host.functions) {
    // Threads that took different copies of a loop would wait at different barriers.
    const auto waits = [&](const Instruction& each) {
      return each.op == Op::Call && (each.signature->device_role == types::DeviceRole::Barrier ||
                                     calls.function_named(analysis::device_callee(each)) != nullptr);
    };
    Remarks ignored;
    if (!options.debug && !(has_barriers && ir::any_instruction(function->body, waits)))
      version_loops(host, *function, ignored);
  }

  std::vector<DeviceException> exceptions;
  for (const auto& function : host.functions) {
    ir::for_each_instruction(function->body, [&](const Instruction& each) {
      if (std::count(code.sources.begin(), code.sources.end(), each.loc.file) == 0)
        code.sources.push_back(each.loc.file);
    });
    ir::Function& device = *code.module.functions.emplace_back(std::make_unique<ir::Function>());
    DeviceTranslator(types, calls, exceptions, *function, device).run();
    remove_dead_values(code.types, device);
  }
  take_turns(code);
  for (const auto& function : code.module.functions) {
    add_exits(code.types, *function);
    flatten(code.types, *function);
  }
  const std::string fault = options.verify ? ir::find_fault(code.module) : "";
  if (!fault.empty()) throw InternalError("in device code: " + fault);
  return exceptions;
}

}  // namespace pyxc::passes
