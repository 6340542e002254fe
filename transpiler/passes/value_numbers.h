// Appends pure instructions, unless one with the same value is in sight or the algebra of extents and indices gives it.
#pragma once

#include <set>

#include "analysis/array_values.h"

namespace pyxc::passes {

class ValueNumbers {
 public:
  explicit ValueNumbers(ir::Builder& builder) : builder_(builder) {}

  analysis::Definitions definitions;  // of all that was appended

  // Each of these gives the value of the instruction. This one takes any that has a result and no regions.
  ir::Operand simplify(ir::Instruction instruction);
  ir::Operand arithmetic(types::Binary op, const ir::Operand& left, const ir::Operand& right);  // on indices
  // These two take one whose value depends only on its operands. The second makes its result.
  ir::Operand append(ir::Instruction instruction);
  ir::Operand append(ir::TypeRef type, ir::Instruction instruction);
  ir::Operand append_as_it_is(ir::Instruction instruction);

  // What `body` appends is out of sight afterwards.
  void in_scope(const std::function<void()>& body);
  void in_map(const std::vector<ir::Operand>& extents, const std::function<void()>& body);

 private:
  using Folded = std::optional<ir::Operand>;

  std::string key_of(const ir::Instruction& instruction) const;
  std::set<std::string> broadcast_members(const ir::Operand& extent) const;
  bool is_broadcast_into(const ir::Operand& part, const ir::Operand& whole) const;
  Folded fold_broadcast(const ir::Operand& a, const ir::Operand& b) const;
  Folded fold_stretch(const ir::Operand& index, const ir::Operand& extent);
  Folded fold_index(const ir::Instruction& instruction);
  Folded fold_trimmed_extent(const ir::Instruction& maximum);
  Folded fold_binary(const ir::Instruction& instruction);
  Folded fold(const ir::Instruction& instruction);

  ir::Builder& builder_;
  std::unordered_map<std::string, ir::Operand> known_;
  std::vector<std::string> keys_;  // of `known_`, oldest first
  std::unordered_map<ir::ValueId, ir::Operand> extents_of_positions_;
  const std::vector<ir::Operand>* extents_ = nullptr;  // of the enclosing Map
  int map_depth_ = 0;
};

}  // namespace pyxc::passes
