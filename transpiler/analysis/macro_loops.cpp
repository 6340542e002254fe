#include "analysis/macro_loops.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

// Empty for any other instruction.
std::string_view macro_statement_name(const ir::Instruction& each) {
  if (each.op != ir::Op::Call || !each.signature->result->is(types::Kind::Void)) return {};
  const std::string& text = each.operands[0].text;
  const std::string_view name = std::string_view(text).substr(0, text.find('('));
  const bool is_macro = name != "$" && !name.starts_with("PYXC_") &&
                        std::ranges::none_of(name, [](unsigned char letter) { return std::islower(letter) != 0; });
  return is_macro ? name : std::string_view();
}

}  // namespace

bool has_macro_statement(const ir::Region& region) {
  return ir::any_instruction(region, [](const ir::Instruction& each) { return !macro_statement_name(each).empty(); });
}

bool has_macro_pair(const ir::Region& region) {
  std::string_view first;
  for (const ir::Instruction& each : region) {
    const std::string_view name = macro_statement_name(each);
    if (first.empty()) first = name;
    if ((!name.empty() && name != first) || std::ranges::any_of(each.regions, has_macro_pair)) return true;
  }
  return false;
}

}  // namespace pyxc::analysis
