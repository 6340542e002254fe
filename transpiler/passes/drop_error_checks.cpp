#include "passes/drop_error_checks.h"

#include <algorithm>
#include <unordered_set>

#include "ir/walk.h"
#include "passes/poll_signals.h"

namespace pyxc::passes {
namespace {

// With a plain error value, returning that value is itself the failure.
bool fails_only_by_exception(const types::Signature& signature) {
  if (signature.failure == types::Failure::Status) return true;
  return signature.failure != types::Failure::Value && !signature.result->is_managed();
}

// A C function that is declared not to fail may still set an exception, as PyErr_SetString does. One that only maps
// numbers to a float without the GIL is taken to be mathematics.
bool may_set_exception(const types::Signature& signature) {
  if (signature.failure != types::Failure::Never) return true;
  const auto is_number = [](const types::Parameter& parameter) { return parameter.type->is_numeric(); };
  const bool is_mathematics = signature.nogil && signature.result->is(types::Kind::Float) &&
                              std::all_of(signature.parameters.begin(), signature.parameters.end(), is_number);
  return !signature.pure && !is_mathematics;
}

const std::string* callee_name(const ir::Instruction& instruction) {
  const bool is_direct = instruction.op == ir::Op::Call && instruction.operands[0].kind == ir::Operand::Kind::Symbol;
  return is_direct ? &instruction.operands[0].text : nullptr;
}

void add_mentions(const ir::Initialiser& initialiser, std::unordered_set<std::string_view>& names) {
  if (initialiser.scalar) {
    for (const std::string_view name : ir::identifiers(initialiser.scalar->text)) names.insert(name);
  }
  for (const ir::Initialiser& item : initialiser.items) add_mentions(item, names);
}

// The names that are used other than as a callee, or from outside. The C type of such a function cannot change.
std::unordered_set<std::string_view> escaping_names(const ir::Module& module) {
  std::unordered_set<std::string_view> names;
  for (const ir::Global& global : module.globals) {
    if (global.initialiser) add_mentions(*global.initialiser, names);
  }
  for (const auto& function : module.functions) {
    if (function->is_exported) names.insert(function->cname);
    ir::for_each_instruction(function->body, [&](const ir::Instruction& instruction) {
      for (const ir::Operand& operand : instruction.operands) {
        if (operand.kind != ir::Operand::Kind::Symbol || &operand.text == callee_name(instruction)) continue;
        for (const std::string_view name : ir::identifiers(operand.text)) names.insert(name);
      }
    });
  }
  return names;
}

bool gives_status(const ir::Function& function) { return function.signature->failure == types::Failure::Status; }

// The names of the functions that never leave an exception set.
std::unordered_set<std::string> quiet_functions(const ir::Module& module) {
  std::unordered_set<std::string> quiet;
  const bool has_statuses = std::any_of(module.functions.begin(), module.functions.end(),
                                        [](const auto& each) { return gives_status(*each); });
  const auto escaping = has_statuses ? escaping_names(module) : std::unordered_set<std::string_view>{};
  for (const auto& function : module.functions) {
    if (gives_status(*function) && escaping.contains(function->cname)) continue;
    if (fails_only_by_exception(*function->signature)) quiet.insert(function->cname);
  }
  if (quiet.empty()) return quiet;
  for (const std::string_view name : outermost_looping_functions(module)) quiet.erase(std::string(name));
  const std::unordered_set<std::string> candidates = quiet;
  std::unordered_map<std::string, std::vector<std::string>> callers;
  std::vector<std::string> raising;
  for (const auto& function : module.functions) {
    if (!candidates.contains(function->cname)) continue;
    const bool raises = ir::any_instruction(function->body, [&](const ir::Instruction& instruction) {
      if (const std::string* name = callee_name(instruction); name != nullptr && candidates.contains(*name)) {
        if (!gives_status(*function) || ir::can_fail(instruction)) callers[*name].push_back(function->cname);
        return false;
      }
      if (instruction.op != ir::Op::Call || gives_status(*function)) return ir::can_fail(instruction);
      return callee_name(instruction) == nullptr || may_set_exception(*instruction.signature);
    });
    if (raises) raising.push_back(function->cname);
  }
  while (!raising.empty()) {
    const std::string name = std::move(raising.back());
    raising.pop_back();
    if (quiet.erase(name) != 0) raising.insert(raising.end(), callers[name].begin(), callers[name].end());
  }
  return quiet;
}

}  // namespace

void drop_error_checks(ir::Module& module) {
  const std::unordered_set<std::string> quiet = quiet_functions(module);
  if (quiet.empty()) return;
  std::unordered_map<const types::Signature*, const types::Signature*> unchecked;
  const auto drop_failure = [&](const types::Signature*& signature) {
    const types::Signature*& replacement = unchecked[signature];
    if (replacement == nullptr) {
      types::Signature copy = *signature;
      copy.failure = types::Failure::Never;
      replacement = module.types->function(std::move(copy))->signature;
    }
    signature = replacement;
  };
  for (const auto& function : module.functions) {
    if (gives_status(*function) && quiet.contains(function->cname)) drop_failure(function->signature);
    ir::for_each_instruction(function->body, [&](ir::Instruction& instruction) {
      const std::string* name = callee_name(instruction);
      if (name != nullptr && quiet.contains(*name) && ir::can_fail(instruction)) drop_failure(instruction.signature);
    });
  }
}

}  // namespace pyxc::passes
