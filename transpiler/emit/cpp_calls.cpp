// Prints the calls that only C++ has: those whose callee is a piece of text, and those that may throw.
#include <fmt/core.h>

#include <cctype>

#include "emit/function_printer.h"

namespace pyxc::emit {

// After the leading `$`, each `$N` of the callee's text stands for an argument.
Code FunctionPrinter::filled_in(const ir::Instruction& instruction) {
  const std::string& pattern = instruction.operands[0].text;
  std::vector<std::string> arguments;
  for (size_t index = 1; index < instruction.operands.size(); ++index) {
    arguments.push_back(variables_.operand(instruction.operands[index]).as_postfix());
  }
  std::string text;
  for (size_t at = 1; at < pattern.size(); ++at) {
    if (pattern[at] != '$' || std::isdigit(static_cast<unsigned char>(pattern[at + 1])) == 0) {
      text += pattern[at];
      continue;
    }
    size_t length = 0;
    text += arguments.at(std::stoul(pattern.substr(at + 1), &length));
    at += length;
  }
  return {text, Code::Binding::Loose};
}

void FunctionPrinter::print_throwing_call(const ir::Instruction& instruction, const std::string& call) {
  has_line_ = true;
  body_.open("try", origin_of(instruction));
  statement(call, instruction);
  body_.reopen("} catch (...) {");
  statement(instruction.signature->translator, instruction);
  statement(fmt::format("PYXC_FAIL({}, {})", position(instruction.loc), use_label(instruction.on_error)), instruction);
  body_.close();
}

}  // namespace pyxc::emit
