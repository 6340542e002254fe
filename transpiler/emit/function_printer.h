// Prints one function of the flat form. Control flow is in function_printer.cpp, and the rest in instructions.cpp.
//
// Every variable is declared at the top, so that a `goto` may go anywhere, in C++ too.
#pragma once

#include "emit/variables.h"

namespace pyxc::emit {

// The files that tracebacks name, in the order of the module's table `pyxc_sources`.
using SourceTable = std::vector<FileId>;

class FunctionPrinter {
 public:
  FunctionPrinter(const ir::Function& function, SourceTable& sources, bool is_on_device = false);

  // With its linkage and attributes, and without a semicolon or a body.
  std::string heading();
  void print_definition(Writer& out);

 private:
  // The labels that `break` and `continue` reach from inside the innermost loop.
  struct LoopExits {
    ir::Label after = ir::kNone;
    ir::Label again = ir::kNone;
  };

  // ---- Control flow
  void print_region(const ir::Region& region);
  void print_if(const ir::Instruction& instruction);
  void print_if_with_jumps(const ir::Instruction& instruction, const Code& condition);
  void print_loop(const ir::Instruction& instruction, const ir::Instruction* next);
  std::string for_heading(const ir::Instruction& instruction);
  std::string use_label(ir::Label label);
  std::string transfer(const ir::Instruction& instruction);
  std::string position(Loc loc);
  void fail_if(const std::string& condition, const ir::Instruction& instruction);

  // ---- Other instructions
  void print_instruction(const ir::Instruction& instruction);
  Code pure_code(const ir::Instruction& instruction);
  Code load_code(const ir::Instruction& instruction);
  void print_checked_operation(const ir::Instruction& instruction);
  void print_check_index(const ir::Instruction& instruction);
  void print_store(const ir::Instruction& instruction);
  void print_take(const ir::Instruction& instruction);
  void print_count(const ir::Instruction& instruction);
  void print_aggregate(const ir::Instruction& instruction);
  void print_return(const ir::Instruction& instruction);
  void print_status_call(const ir::Instruction& instruction);
  void print_call(const ir::Instruction& instruction);
  Code filled_in(const ir::Instruction& instruction);
  void print_throwing_call(const ir::Instruction& instruction, const std::string& call);
  std::string argument_list(const ir::Instruction& instruction);

  types::TypeRef result_type(const ir::Instruction& instruction) const { return function_.values[instruction.result]; }
  Origin origin_of(const ir::Instruction& instruction) const;
  void statement(const std::string& text, const ir::Instruction& instruction) {
    body_.line(text + ";", origin_of(instruction));
  }

  const ir::Function& function_;
  SourceTable& sources_;
  const bool is_on_device_;
  Writer body_;
  Variables variables_;
  std::vector<std::string> declarations_;
  std::vector<bool> is_label_used_;  // so far, which is enough, because jumps go forwards
  LoopExits loop_;
  size_t packed_count_ = 0;  // the length of the array for packed arguments
  bool has_line_ = false;
  bool has_status_ = false;
};

}  // namespace pyxc::emit
