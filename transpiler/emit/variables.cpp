#include "emit/variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::emit {
namespace {

using types::Kind;

// Longer expressions are stored, which also bounds what nested macros expand to.
constexpr size_t kLongestFolded = 160;

std::string identifier_part(const std::string& name) {
  std::string part;
  for (const char each : name) part += std::isalnum(static_cast<unsigned char>(each)) != 0 ? each : '_';
  return part;
}

// Arrays are left alone: one may be large, and C does not promise its contents.
const char* initial_value(types::TypeRef type) {
  if (type->is(Kind::Array) || type->is_cpp_class()) return "";
  // A header's type that is declared as a pointer may be an array or a struct, as `va_list` is.
  if (type->is(Kind::Pointer) && !type->cname.empty()) return " = {0}";
  if (type->is_object() || type->is_pointer_like()) return " = NULL";
  return type->is_numeric() && !type->is(Kind::Enum) && !type->is_approximate ? " = 0" : nullptr;
}

}  // namespace

bool is_guard(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::If && instruction.regions[1].empty() && !instruction.regions[0].empty() &&
         ir::is_terminator(instruction.regions[0].back().op);
}

Variables::Variables(const ir::Function& function, Writer& out)
    : function_(function), out_(out), values_(function.values.size()), slots_(function.slots.size()) {
  for (const ir::SlotId id : function.parameters) slots_[id].is_parameter = true;
  ir::for_each_c_text(function.body, [this](const std::string& text) {
    if (text.find("v_") == std::string::npos) return;
    ir::for_each_identifier(text, [this](std::string_view word) {
      if (word.starts_with("v_")) taken_names_.emplace(word);
    });
  });
  survey(function.body);
}

void Variables::survey(const ir::Region& region) {
  uint32_t stretch = ++stretch_count_;
  for (const ir::Instruction& instruction : region) {
    ir::for_each_operand(instruction, [&](const ir::Operand& operand) {
      if (operand.kind != ir::Operand::Kind::Value) return;
      Value& value = values_[operand.value];
      ++value.uses;
      value.leaves_stretch = value.leaves_stretch || value.stretch != stretch;
    });
    if (instruction.result != ir::kNone) {
      ++values_[instruction.result].definitions;
      values_[instruction.result].stretch = stretch;
    }
    if (instruction.place && ir::is_inside_slot(*instruction.place)) {
      Slot& slot = slots_[instruction.place->slot];
      const ir::Op op = instruction.op;
      slot.is_written = slot.is_written || op == ir::Op::Store || op == ir::Op::Take || op == ir::Op::Clear;
      slot.is_addressed = slot.is_addressed || op == ir::Op::Address || instruction.place->type()->is(Kind::Array);
    }
    for (const ir::Region& nested : instruction.regions) survey(nested);
    if (instruction.op == ir::Op::Target || (!instruction.regions.empty() && !is_guard(instruction))) {
      stretch = ++stretch_count_;
    }
  }
}

const std::string& Variables::slot(ir::SlotId id) {
  std::string& name = slots_[id].name;
  if (!name.empty()) return name;
  const std::string& given = function_.slots[id].name;
  name = "v_" + (given.empty() ? std::to_string(id) : identifier_part(given));
  while (!taken_names_.insert(name).second) name += "_" + std::to_string(id);
  return name;
}

std::string Variables::temporary(ir::ValueId id) {
  values_[id].is_named = true;
  return numbered("_t", id);
}

std::vector<std::string> Variables::declarations() const {
  std::vector<std::string> lines;
  for (size_t id = 0; id < slots_.size(); ++id) {
    if (slots_[id].name.empty() || slots_[id].is_parameter) continue;
    const types::TypeRef type = function_.slots[id].type;
    const char* initial = initial_value(type);
    lines.push_back(variable_declaration(type, slots_[id].name) +
                    (initial != nullptr ? initial : " = " + constant_code(ir::zero(type)).text) + ";");
  }
  // Temporaries of one simple type share a line.
  constexpr size_t kLineWidth = 100;
  std::map<std::string, size_t> open_lines;
  for (size_t id = 0; id < values_.size(); ++id) {
    if (!values_[id].is_named) continue;
    const types::TypeRef type = function_.values[id];
    const std::string name = numbered("_t", id);
    const bool can_share = type->is_managed() || type->is_numeric();
    const auto open = can_share ? open_lines.find(type_name(type)) : open_lines.end();
    if (open != open_lines.end() && lines[open->second].size() < kLineWidth) {
      lines[open->second].insert(lines[open->second].size() - 1, (type->is_object() ? ", *" : ", ") + name);
      continue;
    }
    if (can_share) open_lines[type_name(type)] = lines.size();
    lines.push_back(variable_declaration(type, name) + ";");
  }
  return lines;
}

Code Variables::operand(const ir::Operand& operand) {
  if (operand.kind != ir::Operand::Kind::Value) return constant_code(operand);
  if (values_[operand.value].alias != ir::kNone) return {slot(values_[operand.value].alias)};
  const auto found = pending_.find(operand.value);
  if (found == pending_.end()) return {temporary(operand.value)};
  Pending& pending = found->second;
  Code code = pending.code;
  reads_.memory = reads_.memory || pending.reads.memory;
  reads_.slots.insert(reads_.slots.end(), pending.reads.slots.begin(), pending.reads.slots.end());
  if (--pending.uses_left == 0) pending_.erase(found);
  return code;
}

Code Variables::repeatable(const ir::Operand& given) {
  const auto found = given.kind == ir::Operand::Kind::Value ? pending_.find(given.value) : pending_.end();
  if (found != pending_.end() && found->second.code.text.find_first_of("( ") != std::string::npos) {
    store_pending(given.value);
  }
  return operand(given);
}

Code Variables::element(const Code& view, types::TypeRef type, const ir::Step& step) {
  const std::string name = view.as_postfix();
  std::string address = name + ".data";
  std::string subscript;
  for (size_t axis = 0; axis < step.indices.size(); ++axis) {
    const ir::Operand& given = step.indices[axis];
    Code index = operand(given);
    if (type->axes[axis] == types::Axis::Contiguous && subscript.empty()) {
      subscript = index.text;
      continue;
    }
    if (!given.type->is_signed || given.type->is_approximate) index = cast_code("Py_ssize_t", index);
    address += fmt::format(" + {} * {}.strides[{}]", index.as_operand(), name, axis);
  }
  const Code pointer =
      cast_code(variable_declaration(step.type, step.type->is(Kind::Array) ? "(*)" : "*"), foreign_code(address));
  if (subscript.empty()) return {"*" + pointer.text, Code::Binding::Prefix};
  return {fmt::format("{}[{}]", pointer.as_postfix(), subscript)};
}

Code Variables::place(const ir::Place& place) {
  Code code;
  if (place.root == ir::Place::Root::Slot) {
    code = {slot(place.slot)};
    if (!ir::is_inside_slot(place)) note_read(ir::slot_place(function_, place.slot));
  } else if (place.root == ir::Place::Root::Global) {
    code = foreign_code(place.global);
  } else {
    code = place.root_type->is_view() ? repeatable(place.operand) : operand(place.operand);
    if (code.text == "NULL") code = cast_code(type_name(place.root_type), code);
  }
  // Locating a place may itself read pointers from memory.
  reads_.memory = reads_.memory ||
                  (!ir::is_inside_slot(place) && (place.steps.size() > 1 || place.root == ir::Place::Root::Global));

  types::TypeRef type = place.root_type;
  std::string pointer;  // if the place so far is `*pointer`
  for (const ir::Step& step : place.steps) {
    const std::string through = std::exchange(pointer, {});
    switch (step.kind) {
      case ir::Step::Kind::Instance: code = cast_code(type_name(step.type) + " *", code); [[fallthrough]];
      case ir::Step::Kind::Deref:
        pointer = code.as_postfix();
        code = {"*" + code.as_operand(), Code::Binding::Prefix};
        break;
      case ir::Step::Kind::Field:
        code = {(through.empty() ? code.as_postfix() + "." : through + "->") + step.field};
        break;
      case ir::Step::Kind::Index:
        code = {fmt::format("{}[{}]", code.as_postfix(), operand(step.indices[0]).text)};
        break;
      case ir::Step::Kind::Element: code = element(code, type, step); break;
      case ir::Step::Kind::Real: code = {"__real__ " + code.as_postfix(), Code::Binding::Loose}; break;
      case ir::Step::Kind::Imaginary: code = {"__imag__ " + code.as_postfix(), Code::Binding::Loose}; break;
    }
    type = step.type;
  }
  return code;
}

void Variables::note_read(const ir::Place& place) {
  const bool is_local = ir::is_inside_slot(place) && !slots_[place.slot].is_addressed;
  if (is_local) reads_.slots.push_back(place.slot);
  reads_.memory = reads_.memory || !is_local;
}

void Variables::define(const ir::Instruction& instruction, Code code, const Origin& origin) {
  Value& value = values_[instruction.result];
  Reads reads = std::exchange(reads_, {});
  const bool can_fold = ir::is_pure(instruction) && value.definitions == 1;
  const bool names_slot = instruction.op == ir::Op::Load && ir::is_whole_slot(*instruction.place) && !reads.memory;
  if (can_fold && names_slot && !slots_[instruction.place->slot].is_written) {
    value.alias = instruction.place->slot;
  } else if (can_fold && !value.leaves_stretch && (value.uses == 1 || (names_slot && value.uses != 0)) &&
             code.text.size() <= kLongestFolded) {
    pending_[instruction.result] = {std::move(code), std::move(reads), origin, value.uses};
  } else {
    out_.line(concatenate({temporary(instruction.result), " = ", code.text, ";"}), origin);
  }
}

void Variables::store_pending(ir::ValueId id) {
  const Pending pending = std::move(pending_.extract(id).mapped());
  out_.line(concatenate({temporary(id), " = ", pending.code.text, ";"}), pending.origin);
}

template <typename Predicate>
void Variables::store_pending_if(const Predicate& predicate) {
  reads_ = {};
  for (auto each = pending_.begin(); each != pending_.end();) {
    const auto& [id, pending] = *each++;
    if (predicate(pending.reads)) store_pending(id);
  }
}

void Variables::before_write(const ir::Place& place) {
  if (!ir::is_inside_slot(place) || slots_[place.slot].is_addressed) return before_effects();
  store_pending_if([&](const Reads& reads) {
    return std::find(reads.slots.begin(), reads.slots.end(), place.slot) != reads.slots.end();
  });
}

void Variables::before_effects() {
  store_pending_if([](const Reads& reads) { return reads.memory; });
}

void Variables::before_control() {
  store_pending_if([](const Reads& /*reads*/) { return true; });
}

}  // namespace pyxc::emit
