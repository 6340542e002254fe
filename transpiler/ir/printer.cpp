#include "ir/printer.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "ir/builder.h"
#include "ir/names.h"
#include "ir/walk.h"

namespace pyxc::ir {
namespace {

std::string word_text(const std::string& text) {
  const bool is_plain = !text.empty() && text.find_first_of(" ,:(){}=\"$%^@#") == std::string::npos;
  return is_plain ? text : "`" + text + "`";
}

std::string string_text(const std::string& bytes) {
  std::string text = "\"";
  for (const char each : bytes) {
    const bool is_plain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
    text += is_plain ? std::string(1, each) : fmt::format("\\{:02x}", static_cast<unsigned char>(each));
  }
  return text + "\"";
}

std::string type_suffix(TypeRef type) { return ":" + word_text(type->name); }

std::string operand_text(const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::Value: return fmt::format("%{}", operand.value);
    case Operand::Kind::Integer: return std::to_string(operand.integer) + type_suffix(operand.type);
    case Operand::Kind::Float: return fmt::format("{:#}", operand.real) + type_suffix(operand.type);
    case Operand::Kind::String: return string_text(operand.text);
    case Operand::Kind::Symbol:
      return "@" + word_text(operand.text) + (operand.type->is(types::Kind::Function) ? "" : type_suffix(operand.type));
    case Operand::Kind::Zero: return "zero" + type_suffix(operand.type);
    case Operand::Kind::Type: return "type" + type_suffix(operand.type);
    case Operand::Kind::SizeOf: return "sizeof" + type_suffix(operand.measured);
  }
  return {};
}

template <typename Items, typename Text>
std::string listed(const Items& items, const Text& text_of) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + text_of(item);
  return text;
}

// What follows the parameters.
std::string signature_tail(const types::Signature& signature) {
  std::string text = fmt::format(" -> {} {}", word_text(signature.result->name),
                                 kFailureNames[static_cast<size_t>(signature.failure)]);
  const bool has_value =
      signature.failure == types::Failure::Value || signature.failure == types::Failure::ValueOrCheck;
  if (has_value && !signature.result->is_managed()) text += " " + word_text(signature.error_value);
  for (const auto& [trait, name] : kSignatureTraits) {
    if (signature.*trait) text.append(" ").append(name);
  }
  return text;
}

std::string initialiser_words(const Initialiser& initialiser) {
  return initialiser.scalar ? operand_text(*initialiser.scalar)
                            : "{" + listed(initialiser.items, initialiser_words) + "}";
}

class TextPrinter {
 public:
  explicit TextPrinter(const Function& function) : function_(function) {
    std::set<std::string> taken;
    for (const Slot& slot : function.slots) {
      const bool is_new = !slot.name.empty() && taken.insert(slot.name).second;
      slot_names_.push_back("$" + word_text(is_new ? slot.name : fmt::format("{}.{}", slot.name, slot_names_.size())));
    }
  }

  std::string run() {
    text_ = fmt::format("{} {}({}){}", kResumableNames[static_cast<size_t>(function_.resumable)], function_.cname,
                        listed(function_.parameters, [this](SlotId slot) { return slot_names_[slot]; }),
                        signature_tail(*function_.signature));
    for (const auto& [trait, name] : kFunctionTraits) {
      if (function_.*trait) text_.append(" ").append(name);
    }
    if (!function_.target.empty()) text_ += " target " + string_text(function_.target);
    if (!function_.traceback_name.empty()) text_ += " traceback " + string_text(function_.traceback_name);
    text_ += " {\n";
    for (size_t id = 0; id < function_.slots.size(); ++id) {
      const Slot& slot = function_.slots[id];
      text_ += fmt::format("  slot {}{}{}{}\n", slot_names_[id], type_suffix(slot.type), slot.checked ? " checked" : "",
                           slot.borrowed ? " borrowed" : "");
    }
    print_region(function_.body, "  ");
    return text_ + "}\n";
  }

 private:
  std::string place_text(const Place& place) const {
    if (is_whole_slot(place)) return slot_names_[place.slot];
    std::string text;
    switch (place.root) {
      case Place::Root::Slot: text = slot_names_[place.slot]; break;
      case Place::Root::Global: text = "global " + word_text(place.global) + type_suffix(place.root_type); break;
      case Place::Root::Operand: text = operand_text(place.operand); break;
    }
    for (const Step& step : place.steps) {
      text.append(" ").append(kStepNames[static_cast<size_t>(step.kind)]);
      if (step.kind == Step::Kind::Field) text += " " + word_text(step.field);
      if (step.kind == Step::Kind::Field || step.kind == Step::Kind::Instance) text += type_suffix(step.type);
      if (!step.indices.empty()) text += " " + listed(step.indices, operand_text);
    }
    return "(" + text + ")";
  }

  static std::string operation_text(const Instruction& instruction) {
    std::string text(kOpNames[static_cast<size_t>(instruction.op)]);
    if (instruction.op == Op::Unary) text = kUnaryNames[static_cast<size_t>(instruction.unary)];
    if (instruction.op == Op::Binary) text = kBinaryNames[static_cast<size_t>(instruction.binary)];
    // Frequency matters only to what counts references.
    const bool counts = instruction.op == Op::Retain || instruction.op == Op::Release;
    for (const auto& [flag, name] : kFlagNames) {
      if ((instruction.flags & flag) != 0 && (flag != kFrequent || counts)) text.append(".").append(name);
    }
    return text;
  }

  void print_region(const Region& region, const std::string& indent) {
    for (const Instruction& instruction : region) {
      text_ += indent;
      if (instruction.result != kNone) {
        text_ += fmt::format("%{}{} = ", instruction.result, type_suffix(function_.values[instruction.result]));
      }
      text_ += operation_text(instruction);
      if (instruction.label != kNone) text_ += fmt::format(" ^{}", instruction.label);
      if (instruction.place) text_ += " " + place_text(*instruction.place) + (instruction.operands.empty() ? "" : ",");
      if (!instruction.operands.empty()) text_ += " " + listed(instruction.operands, operand_text);
      if (instruction.number != 0) text_ += fmt::format(" number {}", instruction.number);
      if (instruction.on_error != kNone) text_ += fmt::format(" on_error ^{}", instruction.on_error);
      for (size_t index = 0; index < instruction.regions.size(); ++index) {
        if (index != 0 && instruction.regions[index].empty()) continue;
        text_ += index == 0 ? " {\n" : fmt::format(" {} {{\n", region_name(instruction.op, index));
        print_region(instruction.regions[index], indent + "  ");
        text_ += indent + "}";
      }
      text_ += "\n";
    }
  }

  const Function& function_;
  std::vector<std::string> slot_names_;
  std::string text_;
};

}  // namespace

std::string print(const Function& function) { return TextPrinter(function).run(); }

std::string print(const Module& module) {
  std::map<std::string, const types::Signature*> callees;
  for (const auto& function : module.functions) {
    for_each_instruction(function->body, [&](const Instruction& instruction) {
      if (instruction.op != Op::Call || instruction.operands[0].kind != Operand::Kind::Symbol) return;
      callees.emplace(instruction.operands[0].text, instruction.signature);
    });
  }
  std::string text;
  for (const auto& [name, signature] : callees) {
    const auto parameter_text = [](const types::Parameter& each) {
      return (each.steals ? "steals " : "") + word_text(each.type->name);
    };
    text += fmt::format("declare {}({}){}\n", word_text(name), listed(signature->parameters, parameter_text),
                        signature_tail(*signature));
  }
  for (const Global& global : module.globals) {
    text +=
        fmt::format("global {}{}{}{}\n", global.cname, type_suffix(global.type), global.is_exported ? " exported" : "",
                    global.initialiser ? " = " + initialiser_words(*global.initialiser) : "");
  }
  for (const auto& function : module.functions) text += "\n" + print(*function);
  return text;
}

}  // namespace pyxc::ir
