// Prints the calls that only C++ has: those whose callee is a piece of text, and those that may throw.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "emit/function_printer.h"

namespace pyxc::emit {
namespace {

bool is_address_of_name(const std::string& code) {
  return code.starts_with("(&") && code.ends_with(')') &&
         std::all_of(code.begin() + 2, code.end() - 1,
                     [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; });
}

}  // namespace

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
    const std::string& argument = arguments.at(std::stoul(pattern.substr(at + 1), &length));
    at += length;
    const bool is_whole_argument = text.ends_with("((*") || text.ends_with(", (*");
    // `(*(&name))` is printed as `name`: a macro may need that, as `va_start` does.
    if (is_whole_argument && pattern[at + 1] == ')' && is_address_of_name(argument)) {
      text.replace(text.size() - 2, 2, argument.substr(2, argument.size() - 3));
      ++at;
    } else {
      text += argument;
    }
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
