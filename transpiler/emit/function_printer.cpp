#include "emit/function_printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/walk.h"

namespace pyxc::emit {
namespace {

// Clang refuses more than 256 levels of braces, which a long chain of `elif` would reach.
constexpr int kDeepestBraces = 40;

bool is_transfer(ir::Op op) { return op == ir::Op::Jump || op == ir::Op::Fail || op == ir::Op::Propagate; }

ir::Label label_of_target(const ir::Instruction* instruction) {
  return instruction != nullptr && instruction->op == ir::Op::Target ? instruction->label : ir::kNone;
}

}  // namespace

FunctionPrinter::FunctionPrinter(const ir::Function& function, SourceTable& sources, bool is_on_device)
    : function_(function),
      sources_(sources),
      is_on_device_(is_on_device),
      variables_(function, body_),
      is_label_used_(function.label_count) {}

std::string FunctionPrinter::heading() {
  std::string parameters;
  for (const ir::SlotId slot : function_.parameters) {
    parameters +=
        (parameters.empty() ? "" : ", ") + variable_declaration(function_.slots[slot].type, variables_.slot(slot));
  }
  const types::TypeRef result = function_.signature->result->unqualified;
  const bool gives_status = function_.signature->failure == types::Failure::Status;
  if (gives_status && !result->is(types::Kind::Void))
    parameters += (parameters.empty() ? "" : ", ") + variable_declaration(result, "*pyxc_result");
  if (function_.signature->variadic) parameters += ", ...";
  std::string text = function_.is_exported ? "PYXC_EXTERN_C PYXC_EXPORTED " : "static ";
  const bool is_hot = function_.is_hot || !function_.target.empty();
  if (function_.is_inline && !function_.is_exported && !is_hot) text += "inline ";
  if (!function_.target.empty()) text += fmt::format("PYXC_TARGET({}) ", string_literal(function_.target));
  if (function_.tuning == ir::Tuning::Vector) {
    text += "PYXC_VECTORISED ";
  } else if (function_.fastmath) {
    text += is_hot ? "PYXC_HOT_FAST_MATHS " : "PYXC_FAST_MATHS ";
  } else if (is_hot) {
    text += "PYXC_HOT ";
  } else if (function_.runs_once) {
    text += "PYXC_RUNS_ONCE ";
  }
  if (is_on_device_) text = "PYXC_DEVICE ";
  const std::string declarator = fmt::format("{}({})", function_.cname, parameters.empty() ? "void" : parameters);
  return text + (gives_status ? "int " + declarator : types::c_declaration(result, declarator));
}

void FunctionPrinter::print_definition(Writer& out) {
  out.open(heading(), {.loc = function_.loc, .function = &function_});
  body_.set_depth(out.depth());
  print_region(function_.body);
  for (const std::string& declaration : variables_.declarations()) out.line(declaration);
  for (const std::string& declaration : declarations_) out.line(declaration);
  if (packed_count_ != 0) out.line(fmt::format("PyObject *_items[{}];", packed_count_));
  if (has_line_) out.line("int pyxc_line = 0;");
  if (has_status_) out.line("int pyxc_status;");
  out.append(body_);
  out.close();
}

Origin FunctionPrinter::origin_of(const ir::Instruction& instruction) const {
  Origin origin{instruction.loc, false, instruction.on_error != ir::kNone};
  origin.uses_python =
      (instruction.result != ir::kNone && result_type(instruction)->is_object()) ||
      (instruction.op == ir::Op::Call && !instruction.signature->nogil && instruction.on_error != ir::kNone);
  for (const ir::Operand& operand : instruction.operands)
    origin.uses_python = origin.uses_python || operand.type->is_object();
  return origin;
}

void FunctionPrinter::print_region(const ir::Region& region) {
  variables_.in_region([&] {
    for (size_t position = 0; position < region.size(); ++position) {
      const ir::Instruction& instruction = region[position];
      if (instruction.op == ir::Op::If) {
        print_if(instruction);
      } else if (instruction.op == ir::Op::Loop || instruction.op == ir::Op::For) {
        print_loop(instruction, position + 1 < region.size() ? &region[position + 1] : nullptr);
      } else if (instruction.op == ir::Op::Target) {
        if (is_label_used_[instruction.label]) body_.label(use_label(instruction.label));
      } else if (is_transfer(instruction.op)) {
        statement(transfer(instruction), instruction);
      } else {
        print_instruction(instruction);
      }
    }
  });
}

void FunctionPrinter::print_if(const ir::Instruction& instruction) {
  const ir::Region& then = instruction.regions[0];
  const ir::Region& otherwise = instruction.regions[1];
  Code condition = variables_.operand(instruction.operands[0]);
  is_guard(instruction) ? variables_.before_pure_statement() : variables_.before_control();
  if ((instruction.flags & ir::kUnlikely) != 0) condition = {"PYXC_UNLIKELY(" + condition.text + ")"};
  if (body_.depth() >= kDeepestBraces) return print_if_with_jumps(instruction, condition);

  if (otherwise.empty() && then.size() == 1 && is_transfer(then[0].op)) {
    return statement(fmt::format("if ({}) {}", condition.text, transfer(then[0])), then[0]);
  }
  body_.open(fmt::format("if ({})", then.empty() ? "!" + condition.as_operand() : condition.text),
             origin_of(instruction));
  print_region(then);
  const bool needs_else = !then.empty() && !otherwise.empty() && !ir::is_terminator(then.back().op);
  if (needs_else) body_.reopen("} else {");
  if (needs_else || then.empty()) {
    print_region(otherwise);
    body_.close();
  } else {
    body_.close();
    print_region(otherwise);
  }
}

void FunctionPrinter::print_if_with_jumps(const ir::Instruction& instruction, const Code& condition) {
  const auto otherwise = static_cast<ir::Label>(is_label_used_.size());
  const ir::Label after = otherwise + 1;
  is_label_used_.resize(after + 1);
  statement(fmt::format("if (!{}) goto {}", condition.as_operand(), use_label(otherwise)), instruction);
  print_region(instruction.regions[0]);
  body_.line(fmt::format("goto {};", use_label(after)));
  body_.label(use_label(otherwise));
  print_region(instruction.regions[1]);
  body_.label(use_label(after));
}

// The C compiler vectorises best when the test is on the variable itself, which tells it that this cannot wrap.
std::string FunctionPrinter::for_heading(const ir::Instruction& instruction) {
  const types::TypeRef type = result_type(instruction);
  const ir::Operand& step = instruction.operands[2];
  const std::string variable = variables_.temporary(instruction.result);
  const std::string start = variables_.operand(instruction.operands[0]).text;
  const std::string count = variables_.operand(instruction.operands[1]).text;
  const bool is_unit = step.kind == ir::Operand::Kind::Integer && (step.integer == 1 || step.integer == -1);
  if (is_unit && (instruction.flags & ir::kWraps) == 0 && type->is(types::Kind::Integer)) {
    const bool rises = step.integer == 1;
    declarations_.push_back(variable_declaration(type, variable + "_end") + ";");
    return fmt::format("for ({0} = {1}, {0}_end = {2}({3}, {0}, {4}); {0} {5} {0}_end; {6}{0})", variable, start,
                       rises ? "PYXC_ADD" : "PYXC_SUBTRACT", type_name(type), count, rises ? "<" : ">",
                       rises ? "++" : "--");
  }
  declarations_.push_back(fmt::format("unsigned long {0}_left, {0}_step;", variable));
  return fmt::format(
      "for ({0} = {1}, {0}_left = {2}, {0}_step = {3}; {0}_left != 0; --{0}_left, {0} = PYXC_ADD({4}, {0}, {0}_step))",
      variable, start, count, variables_.operand(step).text, type_name(type));
}

void FunctionPrinter::print_loop(const ir::Instruction& instruction, const ir::Instruction* next) {
  const ir::Region& body = instruction.regions[0];
  const std::string heading = instruction.op == ir::Op::For ? for_heading(instruction) : "for (;;)";
  variables_.before_control();
  if ((instruction.flags & ir::kIndependent) != 0) body_.line("PYXC_INDEPENDENT");
  if ((instruction.flags & ir::kRolled) != 0) body_.line("PYXC_ROLLED");
  body_.open(heading, {instruction.loc});
  const LoopExits outer =
      std::exchange(loop_, {label_of_target(next), label_of_target(body.empty() ? nullptr : &body.back())});
  print_region(body);
  loop_ = outer;
  body_.close();
}

std::string FunctionPrinter::use_label(ir::Label label) {
  is_label_used_[label] = true;
  return numbered("_l", label);
}

std::string FunctionPrinter::transfer(const ir::Instruction& instruction) {
  if (instruction.op == ir::Op::Jump) {
    if (instruction.label == loop_.after) return "break";
    return instruction.label == loop_.again ? "continue" : "goto " + use_label(instruction.label);
  }
  has_line_ = true;
  const std::string line = instruction.op == ir::Op::Fail ? position(instruction.loc) : "0";
  return fmt::format("PYXC_FAIL({}, {})", line, use_label(instruction.on_error));
}

std::string FunctionPrinter::position(Loc loc) {
  if (!loc.known()) loc = function_.loc;
  const auto index = std::find(sources_.begin(), sources_.end(), loc.file) - sources_.begin();
  if (index == std::ssize(sources_)) sources_.push_back(loc.file);
  const uint32_t line = std::max(loc.line, 1U);
  return index == 0 ? std::to_string(line) : fmt::format("PYXC_IN_SOURCE({}, {})", index, line);
}

void FunctionPrinter::fail_if(const std::string& condition, const ir::Instruction& instruction) {
  has_line_ = true;
  statement(concatenate({"PYXC_FAIL_IF(", condition, ", ", position(instruction.loc), ", ",
                         use_label(instruction.on_error), ")"}),
            instruction);
}

}  // namespace pyxc::emit
