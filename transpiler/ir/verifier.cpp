#include "ir/verifier.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/whereabouts.h"
#include "ir/handles.h"
#include "ir/names.h"
#include "ir/walk.h"

namespace pyxc::ir {
namespace {

struct Shape {
  int operands;  // negative if it varies
  size_t regions;
  bool has_place;
  bool has_result;
};

Shape shape_of(const Instruction& instruction) {
  const bool has_result = instruction.result != kNone;
  switch (instruction.op) {
    case Op::Load:
    case Op::Take:
    case Op::Address: return {0, 0, true, true};
    case Op::Reduce:
    case Op::Store: return {1, 0, true, false};
    case Op::Clear: return {0, 0, true, false};
    case Op::Unary:
    case Op::Cast:
    case Op::IsNull:
    case Op::Yield: return {1, 0, false, true};
    case Op::Binary:
    case Op::Broadcast:
    case Op::Stretch:
    case Op::CheckIndex: return {2, 0, false, true};
    case Op::Select: return {3, 0, false, true};
    case Op::Allocate:
    case Op::Slice:
    case Op::Aggregate: return {-1, 0, false, true};
    case Op::Map: return {-1, 1, false, false};
    case Op::Position: return {0, 0, false, true};
    case Op::Call: return {-1, 0, false, has_result};
    case Op::Traceback:  // may have the name of an inlined function, in place of this one's
    case Op::KeepAlive:
    case Op::Check:
    case Op::Return: return {-1, 0, false, false};
    case Op::If: return {1, 2, false, false};
    case Op::Block:
    case Op::Loop:
    case Op::Gil: return {0, 1, false, false};
    case Op::For: return {3, 1, false, true};
    case Op::Try: return {0, 3, false, false};
    case Op::Parallel: return {-1, 1, false, has_result};
    case Op::Retain:
    case Op::Release: return {instruction.place ? 0 : 1, 0, instruction.place.has_value(), false};
    default: return {0, 0, false, false};
  }
}

bool is_structured_only(Op op) {
  return op == Op::Block || op == Op::Try || op == Op::Gil || op == Op::Parallel || op == Op::Break ||
         op == Op::Continue || (op >= Op::Allocate && op <= Op::Reduce);
}

// Whether C, and the counting of references, treat the two alike.
bool is_compatible(TypeRef a, TypeRef b) {
  if (a->is_managed_record() || b->is_managed_record()) return a->record == b->record;
  return a->is_object() == b->is_object() && a->axes.size() == b->axes.size();
}

class Verifier {
 public:
  explicit Verifier(const Function& function)
      : function_(function), states_(function.values.size()), is_placed_(function.label_count) {}

  std::string run() {
    require(function_.signature != nullptr, "has no signature");
    if (!fault_.empty()) return fault_;
    for (const SlotId slot : function_.parameters)
      require(slot < function_.slots.size(), "has a parameter with no slot");
    verify(function_.body);
    current_ = nullptr;
    for (const Label label : wanted_) require(is_placed_[label], "jumps to a label that has no target");
    if (function_.is_flat) require(!ends_normally(function_.body), "can run off its end");
    return fault_;
  }

 private:
  enum class State : uint8_t { Undefined, Visible, Hidden };

  static bool ends_normally(const Region& region) {
    if (region.empty()) return true;
    const Instruction& last = region.back();
    if (last.op == Op::If) return ends_normally(last.regions[0]) || ends_normally(last.regions[1]);
    return last.op != Op::Loop && !is_terminator(last.op);
  }

  bool require(bool condition, std::string_view complaint) {
    if (condition || !fault_.empty()) return condition;
    const std::string subject = current_ == nullptr ? ""
                                                    : fmt::format(", line {}: `{}`", current_->loc.line,
                                                                  kOpNames[static_cast<size_t>(current_->op)]);
    fault_ = fmt::format("{}{} {}", function_.cname, subject, complaint);
    return false;
  }

  void verify(const Region& region) {
    for (const Instruction& instruction : region) {
      current_ = &instruction;
      verify_shape(instruction);
      if (!fault_.empty()) return;
      verify_types(instruction);
      verify_labels(instruction);
      if (instruction.result != kNone) {
        require(function_.is_flat || states_[instruction.result] == State::Undefined, "assigns a value again");
        states_[instruction.result] = State::Visible;
      }
      enclosing_.push_back(&instruction);
      for (const Region& nested : instruction.regions) verify(nested);
      enclosing_.pop_back();
      if (!instruction.regions.empty()) hide(instruction);
    }
    for (const Instruction& instruction : region) hide(instruction);
  }

  // In the flat form a jump may carry a value out of its region.
  void hide(const Instruction& instruction) {
    if (instruction.result != kNone && !function_.is_flat) states_[instruction.result] = State::Hidden;
  }

  void verify_shape(const Instruction& instruction) {
    const Shape shape = shape_of(instruction);
    require(shape.operands < 0 || std::ssize(instruction.operands) == shape.operands,
            "has the wrong number of operands");
    require(instruction.regions.size() == shape.regions, "has the wrong number of regions");
    require(instruction.place.has_value() == shape.has_place, "lacks a place, or has one too many");
    require((instruction.result != kNone) == shape.has_result, "lacks a result, or has one too many");
    require(instruction.result == kNone || instruction.result < states_.size(), "has a result with no type");
    require(function_.is_flat ? !is_structured_only(instruction.op)
                              : instruction.op != Op::Jump && instruction.op != Op::Target,
            "belongs to the other form");
    if (instruction.place) {
      require(instruction.place->type() != nullptr, "has a place with no type");
      require(instruction.place->root != Place::Root::Slot || instruction.place->slot < function_.slots.size(),
              "names no slot");
    }
    if (instruction.op == Op::Call)
      require(instruction.signature != nullptr && !instruction.operands.empty(), "has no callee");
    for_each_operand(instruction, [this](const Operand& operand) {
      require(operand.type != nullptr, "has an operand with no type");
      if (operand.kind != Operand::Kind::Value) return;
      require(operand.value < states_.size() && states_[operand.value] == State::Visible,
              fmt::format("uses %{}, which is not visible there", operand.value));
    });
  }

  void verify_call(const Instruction& call) {
    const types::Signature& signature = *call.signature;
    const size_t required = signature.parameters.size() - signature.optional_count;
    const size_t expected =
        required + (signature.has_dispatch_flag ? 1 : 0) + (signature.optional_pointer != nullptr ? 1 : 0);
    const size_t given = call.operands.size() - 1;
    const bool is_open = signature.variadic || signature.packed;
    if (!require(is_open ? given >= expected : given == expected, "has the wrong number of arguments")) return;
    for (size_t index = 0; index < required; ++index) {
      const Operand& argument = call.operands[index + 1];
      const bool is_misplaced = signature.parameters[index].type->is_object() && argument.type->is_numeric();
      require(!is_misplaced || argument.kind == Operand::Kind::Type, "passes a number for an object");
    }
    require(call.result != kNone || !signature.result->is_managed(), "drops a managed result");
  }

  void verify_types(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::Store:
        require(is_compatible(instruction.place->type(), instruction.operands[0].type), "stores another kind of value");
        break;
      case Op::Take: require(instruction.place->type()->is_managed(), "needs a managed place"); break;
      case Op::Select: require(!function_.values[instruction.result]->is_managed(), "gives a managed value"); break;
      case Op::IsNull: require(!is_managed_structure(instruction.operands[0].type), "tests a structure"); break;
      case Op::Call: verify_call(instruction); break;
      case Op::Yield: require(function_.resumable != Resumable::No, "stands in a function that cannot resume"); break;
      case Op::Return: {
        const TypeRef result = function_.signature->result;
        const size_t most = function_.signature->failure == types::Failure::Status ? 2 : 1;
        require(
            result->is(types::Kind::Void) || (!instruction.operands.empty() && instruction.operands.size() <= most &&
                                              is_compatible(result, instruction.operands[0].type)),
            "does not match the result of the function");
        break;
      }
      default: break;
    }
  }

  void want(Label label) {
    if (!require(label < is_placed_.size(), "has no label")) return;
    require(!is_placed_[label], "jumps backwards");
    wanted_.insert(label);
  }

  void verify_labels(const Instruction& instruction) {
    if (instruction.op == Op::Break || instruction.op == Op::Continue) {
      const auto is_destination = [&](const Instruction* each) {
        return each->label == instruction.label && (instruction.op == Op::Break || each->op != Op::Block);
      };
      require(std::any_of(enclosing_.begin(), enclosing_.end(), is_destination), "stands outside what it names");
    }
    if (instruction.op == Op::Jump) want(instruction.label);
    if (instruction.op == Op::Target && require(instruction.label < is_placed_.size(), "has no label")) {
      require(!is_placed_[instruction.label], "repeats a label");
      is_placed_[instruction.label] = true;
    }
    if (function_.is_flat && can_fail(instruction)) want(instruction.on_error);
  }

  const Function& function_;
  const Instruction* current_ = nullptr;
  std::vector<const Instruction*> enclosing_;
  std::vector<State> states_;
  std::vector<bool> is_placed_;
  std::set<Label> wanted_;
  std::string fault_;
};

}  // namespace

std::string find_fault(const Module& module) {
  std::set<std::string> names;
  for (const auto& function : module.functions) {
    note_position(function->loc);
    if (!names.insert(function->cname).second) return function->cname + " is defined twice";
    if (std::string fault = Verifier(*function).run(); !fault.empty()) return fault;
  }
  return {};
}

}  // namespace pyxc::ir
