// Appends the arithmetic of a turn. What can raise becomes a test that gives up and a plain operation, and what
// vectors lack is spelled out in what they have. Every operand and result has one of the types of `number_type`.
#pragma once

#include <unordered_map>

#include "ir/builder.h"

namespace pyxc::passes::nests {

class Arithmetic {
 public:
  explicit Arithmetic(ir::Builder& builder) : builder_(builder), types_(builder.types) {}

  ir::Operand number(ir::TypeRef type, int64_t value) const;
  ir::Operand convert(ir::TypeRef type, const ir::Operand& operand);
  // A counter that is kept in 64 bits, as its own type, which it must fit. Widening that again then costs nothing.
  ir::Operand narrow_counter(ir::TypeRef type, const ir::Operand& wide);
  ir::Operand unary(types::Unary op, const ir::Operand& operand);
  // The operands are converted to `type`, which is that of the result unless this is a comparison.
  ir::Operand binary(types::Binary op, ir::TypeRef type, const ir::Operand& left, const ir::Operand& right);
  // Of complex numbers, as their two parts.
  std::vector<ir::Operand> complex(types::Binary op, const std::vector<ir::Operand>& left,
                                   const std::vector<ir::Operand>& right);
  ir::Operand call(const std::string& name, ir::TypeRef result, std::vector<ir::Operand> arguments,
                   const std::string& vector_form);
  void give_up_if(const ir::Operand& condition);

 private:
  ir::Operand plain(types::Binary op, const ir::Operand& left, const ir::Operand& right);
  ir::Operand is_negative(const ir::Operand& operand);
  ir::Operand checked(types::Binary op, const ir::Operand& left, const ir::Operand& right);
  ir::Operand divide_integers(types::Binary op, const ir::Operand& left, const ir::Operand& right);
  ir::Operand divide_floats(types::Binary op, const ir::Operand& left, const ir::Operand& right);
  ir::Operand power(const ir::Operand& base, const ir::Operand& exponent);

  ir::Builder& builder_;
  types::Context& types_;
  std::unordered_map<ir::ValueId, ir::Operand> wide_counters_;
};

}  // namespace pyxc::passes::nests
