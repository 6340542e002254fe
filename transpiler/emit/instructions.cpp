// Prints the instructions that transfer no control, but by failing.
#include <fmt/core.h>

#include "base/diagnostics.h"
#include "emit/function_printer.h"
#include "emit/operators.h"
#include "emit/references.h"
#include "ir/builder.h"
#include "ir/handles.h"
#include "ir/walk.h"

namespace pyxc::emit {
namespace {

using types::Kind;

bool has_flag(const ir::Instruction& instruction, ir::Flag flag) { return (instruction.flags & flag) != 0; }

// Whether a C header declares the place, so that its true type may differ from the one that is known here.
bool is_declared_elsewhere(const ir::Place& place) {
  types::TypeRef holder = nullptr;
  types::TypeRef type = place.root_type;
  for (const ir::Step& step : place.steps) {
    if (step.kind == ir::Step::Kind::Field) holder = type;
    type = step.type;
  }
  if (holder == nullptr) return place.root == ir::Place::Root::Global;
  return holder->is(Kind::Record) && holder->record->is_extern;
}

std::string failure_condition(const ir::Instruction& call, types::TypeRef type, const std::string& result) {
  const types::Signature& signature = *call.signature;
  if (signature.failure == types::Failure::Status) return "pyxc_status";
  std::string occurred = has_flag(call, ir::kWithoutGil) ? "pyxc_error_occurred_nogil()" : "PyErr_Occurred()";
  if (signature.failure == types::Failure::Throws)
    return type != nullptr && type->is_object() ? "!" + result : occurred;
  if (type == nullptr || ir::is_managed_structure(type)) return occurred;
  if (signature.failure == types::Failure::Check && !type->is_managed()) return occurred;
  std::string matches;
  if (type->is_managed()) {
    matches = "!" + result + (ir::has_owner(type) ? ".owner" : "");
  } else {
    const Code error = cast_code(type_name(type), foreign_code(signature.error_value));
    const bool may_be_nan = type->is(Kind::Float) && signature.error_value.find_first_of("nN") != std::string::npos;
    matches = may_be_nan ? fmt::format("PYXC_SAME_FLOAT({}, {})", result, error.text) : result + " == " + error.text;
  }
  const bool is_certain = signature.failure == types::Failure::Value && !signature.nullable_result;
  return is_certain ? matches : matches + " && " + occurred;
}

}  // namespace

void FunctionPrinter::print_instruction(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case ir::Op::Store:
    case ir::Op::Clear: return print_store(instruction);
    case ir::Op::Take: return print_take(instruction);
    case ir::Op::Retain:
    case ir::Op::Release: return print_count(instruction);
    case ir::Op::Aggregate: return print_aggregate(instruction);
    case ir::Op::Call: return print_call(instruction);
    case ir::Op::Check: {
      const ir::Operand* result = instruction.operands.empty() ? nullptr : instruction.operands.data();
      return fail_if(result == nullptr ? failure_condition(instruction, nullptr, {})
                                       : failure_condition(instruction, result->type, variables_.operand(*result).text),
                     instruction);
    }
    case ir::Op::CheckIndex: return print_check_index(instruction);
    case ir::Op::Return: return print_return(instruction);
    case ir::Op::Traceback:
      has_line_ = true;
      variables_.before_effects();
      return body_.line(fmt::format(
          "pyxc_traceback{}({}, pyxc_sources, pyxc_line);", has_flag(instruction, ir::kWithoutGil) ? "_nogil" : "",
          string_literal(instruction.operands.empty() ? function_.traceback_name : instruction.operands[0].text)));
    default:
      if (instruction.on_error != ir::kNone) return print_checked_operation(instruction);
      variables_.define(instruction, pure_code(instruction), origin_of(instruction));
  }
}

void FunctionPrinter::print_return(const ir::Instruction& instruction) {
  const std::vector<ir::Operand>& operands = instruction.operands;
  std::string text;
  if (function_.signature->failure == types::Failure::Status && operands.size() == 2)
    text = fmt::format("*pyxc_result = {}; ", variables_.operand(operands[0]).text);
  const bool has_value = !operands.empty() && !operands.back().type->is(Kind::Void);
  text += has_value ? "return " + variables_.operand(operands.back()).text : "return";
  variables_.before_pure_statement();
  statement(text, instruction);
}

Code FunctionPrinter::load_code(const ir::Instruction& instruction) {
  const ir::Place& place = *instruction.place;
  const types::TypeRef type = result_type(instruction);
  const Code code = variables_.place(place);
  variables_.note_read(place);
  const bool may_differ = type->is(Kind::Pointer) || type->is(Kind::Enum) || !header_object_type(type).empty();
  return may_differ && is_declared_elsewhere(place) ? cast_code(type_name(type), code) : code;
}

Code FunctionPrinter::pure_code(const ir::Instruction& instruction) {
  if (instruction.op == ir::Op::Load) return load_code(instruction);
  if (instruction.result == ir::kNone) throw InternalError("an instruction of the structured form reached the emitter");
  const types::TypeRef type = result_type(instruction);
  if (instruction.op == ir::Op::Address) {
    // A C++ class may give `&` another meaning.
    if (instruction.place->type()->is_cpp_class()) {
      return cast_code(type_name(type), {"__builtin_addressof(" + variables_.place(*instruction.place).text + ")"});
    }
    const Code address{"&" + variables_.place(*instruction.place).as_operand(), Code::Binding::Loose};
    return is_declared_elsewhere(*instruction.place) ? cast_code(type_name(type), address) : address;
  }
  std::vector<Code> operands;
  for (const ir::Operand& operand : instruction.operands) operands.push_back(variables_.operand(operand));
  const types::TypeRef source = instruction.operands[0].type;
  switch (instruction.op) {
    case ir::Op::Unary: return unary_code(instruction, type, operands[0]);
    case ir::Op::Binary: return binary_code(instruction, type, operands[0], operands[1]);
    case ir::Op::IsNull:
      return {"!" + (ir::has_owner(source) ? operands[0].as_postfix() + ".owner" : operands[0].as_operand()),
              Code::Binding::Loose};
    case ir::Op::Select:
      return {fmt::format("{} ? {} : {}", operands[0].as_operand(), operands[1].as_operand(), operands[2].as_operand()),
              Code::Binding::Loose};
    case ir::Op::Cast: {
      if (type->is(Kind::Record) || type->is_view()) return operands[0];
      // A C name that only adds `const` to a pointer needs no cast, and may be one that only C++ could read.
      if (type->is(Kind::Pointer) && type->cname.ends_with(" const *") && types::same(source, type)) return operands[0];
      // C++ refuses to cast a pointer to a narrower integer, and a complex number to a real one.
      if (type->is_integral() && !source->is_numeric()) operands[0] = cast_code("intptr_t", operands[0]);
      if (source->is_integral() && !type->is_numeric()) operands[0] = cast_code("intptr_t", operands[0]);
      if (type->is_real() && source->is(Kind::Complex))
        operands[0] = {"__real__ " + operands[0].as_postfix(), Code::Binding::Loose};
      return cast_code(type_name(type), operands[0]);
    }
    default: throw InternalError("an instruction of the structured form reached the emitter");
  }
}

void FunctionPrinter::print_checked_operation(const ir::Instruction& instruction) {
  const Code left = variables_.repeatable(instruction.operands[0]);
  const Code right = instruction.operands.size() > 1 ? variables_.repeatable(instruction.operands[1]) : Code{};
  variables_.before_pure_statement();
  const std::string target = variables_.temporary(instruction.result);
  fail_if(checked_operation(instruction, result_type(instruction), target, left, right), instruction);
}

void FunctionPrinter::print_check_index(const ir::Instruction& instruction) {
  const bool wraps = has_flag(instruction, ir::kWraps) && instruction.operands[0].type->is_signed;
  Code index = variables_.operand(instruction.operands[0]);
  const Code extent = variables_.operand(instruction.operands[1]);
  if (!has_flag(instruction, ir::kChecks)) {
    if (wraps) index = {fmt::format("pyxc_wrap_index({}, {})", index.text, extent.text)};
    return variables_.define(instruction, index, origin_of(instruction));
  }
  variables_.before_pure_statement();
  fail_if(fmt::format("PYXC_{}INDEX_FAILS({}, {}, {}, {})", wraps ? "WRAPPED_" : "",
                      variables_.temporary(instruction.result), index.text, extent.text, instruction.number),
          instruction);
}

void FunctionPrinter::print_store(const ir::Instruction& instruction) {
  const ir::Place& place = *instruction.place;
  const types::TypeRef type = place.type();
  const ir::Operand stored = instruction.op == ir::Op::Clear ? ir::zero(type) : instruction.operands[0];
  Code value = variables_.operand(stored);
  const std::string target = variables_.place(place).text;
  if (!header_object_type(type).empty() && is_declared_elsewhere(place))
    value = cast_code("__typeof__(" + target + ")", value);
  const bool releases = type->is_managed() && !has_flag(instruction, ir::kInitialise);
  variables_.before_write(place);
  if (releases) variables_.before_effects();

  if (type->is(Kind::Array)) {
    const bool is_zero = stored.kind == ir::Operand::Kind::Zero;
    statement(fmt::format("{}((void *){}, {}, sizeof({}))", is_zero ? "memset" : "memmove", target,
                          is_zero ? "0" : value.text, target),
              instruction);
  } else if (releases && ir::is_managed_structure(type)) {
    body_.line(fmt::format("{{ {0} = {1}; {1} = {2}; {3}; }}", variable_declaration(type, "pyxc_old"), target,
                           value.text, release_text(instruction, type, {"pyxc_old"})),
               origin_of(instruction));
  } else if (releases) {
    statement(fmt::format("PYXC_REPLACE({}, {}, {})", target, value.text, release_function(instruction, type, true)),
              instruction);
  } else {
    // Sema assigns C++ objects itself; what is stored here is a result on its way out, which nothing else reads.
    const bool moves = type->is_cpp_class() && stored.kind == ir::Operand::Kind::Value && value.text.starts_with("_t");
    statement(target + " = " + (moves ? "std::move(" + value.text + ")" : value.text), instruction);
  }
}

void FunctionPrinter::print_take(const ir::Instruction& instruction) {
  const Code place = variables_.place(*instruction.place);
  const types::TypeRef type = result_type(instruction);
  variables_.before_write(*instruction.place);
  const bool needs_cast = type->is_object() && is_declared_elsewhere(*instruction.place);
  const std::string emptied = ir::has_owner(type) ? place.as_postfix() + ".owner = NULL"
                                                  : place.text + " = " + constant_code(ir::zero(type)).text;
  statement(fmt::format("{} = {}; {}", variables_.temporary(instruction.result),
                        needs_cast ? cast_code("PyObject *", place).text : place.text, emptied),
            instruction);
}

void FunctionPrinter::print_count(const ir::Instruction& instruction) {
  const types::TypeRef type = instruction.place ? instruction.place->type() : instruction.operands[0].type;
  const Code counted =
      instruction.place ? variables_.place(*instruction.place) : variables_.operand(instruction.operands[0]);
  const bool retains = instruction.op == ir::Op::Retain;
  retains ? variables_.before_pure_statement() : variables_.before_effects();
  statement(retains ? retain_text(instruction, type, counted) : release_text(instruction, type, counted), instruction);
}

// Field by field, because an extern declaration need not list all the fields, nor list them in order.
void FunctionPrinter::print_aggregate(const ir::Instruction& instruction) {
  const types::TypeRef type = result_type(instruction);
  const std::vector<types::Field>& fields = type->record->fields;
  const std::string name = variables_.temporary(instruction.result);
  if (type->record->is_extern || instruction.operands.size() < fields.size()) {
    statement(fmt::format("{} = {}", name, constant_code(ir::zero(type)).text), instruction);
  }
  for (size_t index = 0; index < instruction.operands.size(); ++index) {
    const ir::Operand& operand = instruction.operands[index];
    const std::string target = name + "." + fields[index].cname;
    const std::string value = variables_.operand(operand).text;
    if (!fields[index].type->is(Kind::Array)) {
      statement(fmt::format("{} = {}", target, value), instruction);
    } else if (operand.kind == ir::Operand::Kind::Zero) {
      statement(fmt::format("memset({0}, 0, sizeof({0}))", target), instruction);
    } else {
      statement(fmt::format("memcpy({0}, {1}, sizeof({0}))", target, value), instruction);
    }
  }
  variables_.before_pure_statement();
}

std::string FunctionPrinter::argument_list(const ir::Instruction& instruction) {
  const types::Signature& signature = *instruction.signature;
  const size_t given = instruction.operands.size() - 1;
  const size_t direct = signature.packed ? signature.parameters.size() : given;
  std::string list;
  const auto add = [&list](const std::string& text) { list.append(list.empty() ? "" : ", ").append(text); };
  for (size_t index = 0; index < given; ++index) {
    const ir::Operand& operand = instruction.operands[index + 1];
    const Code code = variables_.operand(operand);
    if (index >= direct) {
      statement(concatenate({numbered("_items[", index - direct + 1), "] = ", code.text}), instruction);
      continue;
    }
    const bool is_declared = has_flag(instruction, ir::kExternCallee) && index < signature.parameters.size();
    const std::string expected = is_declared ? header_object_type(signature.parameters[index].type) : "";
    add(expected.empty() ? code.text : cast_code(expected, code).text);
  }
  if (signature.packed) {
    add(fmt::format("_items + 1, {}", given - direct));
    packed_count_ = std::max(packed_count_, given - direct + 1);
  }
  return list;
}

// The result arrives in a variable of its own, since one whose address is taken stays out of registers.
void FunctionPrinter::print_status_call(const ir::Instruction& instruction) {
  const std::string name = variables_.operand(instruction.operands[0]).as_postfix();
  const std::string arguments = argument_list(instruction);
  variables_.before_effects();
  has_status_ = true;
  const types::TypeRef type = instruction.signature->result;
  if (type->is(Kind::Void)) {
    statement(fmt::format("pyxc_status = {}({})", name, arguments), instruction);
  } else {
    const std::string kept =
        variables_.is_used(instruction.result) ? variables_.temporary(instruction.result) + " = pyxc_given; " : "";
    body_.line(fmt::format("{{ {}; pyxc_status = {}({}{}&pyxc_given); {}}}", variable_declaration(type, "pyxc_given"),
                           name, arguments, arguments.empty() ? "" : ", ", kept),
               origin_of(instruction));
  }
  if (instruction.on_error != ir::kNone) fail_if("pyxc_status", instruction);
}

void FunctionPrinter::print_call(const ir::Instruction& instruction) {
  const ir::Operand& callee = instruction.operands[0];
  const types::Signature& signature = *instruction.signature;
  if (signature.failure == types::Failure::Status) return print_status_call(instruction);
  Code call;
  if (callee.kind == ir::Operand::Kind::Symbol && callee.text.starts_with('$')) {
    call = filled_in(instruction);
  } else if (callee.kind == ir::Operand::Kind::Symbol && has_flag(instruction, ir::kExternCallee)) {
    // A C name may be any text that reads as a call once the arguments follow, such as "(char *)getter".
    call = {fmt::format("{}({})", callee.text, argument_list(instruction)), foreign_code(callee.text).binding};
  } else {
    const std::string name = variables_.operand(callee).as_postfix();
    call = {concatenate({name, "(", argument_list(instruction), ")"})};
  }
  signature.pure ? variables_.before_pure_statement() : variables_.before_effects();

  const bool can_fail = instruction.on_error != ir::kNone;
  const bool has_result = instruction.result != ir::kNone && (can_fail || variables_.is_used(instruction.result));
  const types::TypeRef type = has_result ? result_type(instruction) : nullptr;
  const std::string result = has_result ? variables_.temporary(instruction.result) : "";
  if (has_result) {
    // The true result may differ from the declared one in qualifiers, or be the struct of an instance.
    const bool is_extern = has_flag(instruction, ir::kExternCallee);
    if (type->is(Kind::Pointer) || type->is(Kind::Enum) || (type->is_object() && is_extern))
      call = cast_code(type_name(type), call);
    call = {concatenate({result, " = ", call.text})};
  }
  const bool throws = can_fail && signature.failure == types::Failure::Throws;
  throws ? print_throwing_call(instruction, call.text) : statement(call.text, instruction);
  // With `except +*` it may also set a Python exception and return.
  const bool may_return_failed = !throws || !signature.error_value.empty() || (has_result && type->is_object());
  if (can_fail && may_return_failed) fail_if(failure_condition(instruction, type, result), instruction);
}

}  // namespace pyxc::emit
