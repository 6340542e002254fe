// Appends operations on vectors, as calls of the macros in pyxc/lanes.h. A `type` is that of the number in one lane.
// A lane holds a number of under 32 bits as the `int` with the same value.
#pragma once

#include <map>

#include "ir/builder.h"

namespace pyxc::passes::nests {

class Lanes {
 public:
  using Operand = ir::Operand;
  using TypeRef = ir::TypeRef;

  Lanes(ir::Builder& builder, int register_bytes, int lane_bytes);

  const int count;
  const TypeRef mask_number;  // the type of one lane of a mask

  TypeRef vector(TypeRef type) const;
  Operand same(const Operand& scalar);
  Operand stepped(const Operand& first, const Operand& step);
  Operand convert(TypeRef to, TypeRef from, const Operand& operand);
  Operand negate(const Operand& operand);
  Operand binary(types::Binary op, TypeRef type, const Operand& left, const Operand& right);  // a mask if it compares
  Operand select(TypeRef type, const Operand& mask, const Operand& if_true, const Operand& if_false);
  Operand call(TypeRef type, const Operand& function, const std::vector<Operand>& arguments, bool is_long);

  Operand mask_of(TypeRef type, const Operand& operand);
  Operand number_of(TypeRef type, const Operand& mask);
  Operand both(const Operand& mask, const Operand& other) {
    return binary(types::Binary::And, mask_number, mask, other);
  }
  Operand invert(const Operand& mask);
  Operand any(const std::vector<Operand>& masks);

  Operand read_one(TypeRef type, const Operand& address);
  // Without a mask every lane is read.
  Operand read(TypeRef type, const Operand& address, const Operand& step, const Operand* mask);
  Operand gather(TypeRef type, const Operand& addresses);
  void write(const Operand& address, const Operand& operand);

 private:
  Operand macro(const std::string& name, TypeRef result, std::vector<Operand> arguments);
  Operand by_lane(const std::string& name, TypeRef type, std::vector<Operand> arguments);
  Operand infix(TypeRef result, TypeRef as, const Operand& left, const char* op, const Operand& right);
  Operand wrapped(TypeRef type, const Operand& operand);
  TypeRef integer_of(TypeRef type, bool is_signed) const;

  ir::Builder& builder_;
  types::Context& types_;
  const int register_bytes_;
  std::map<TypeRef, TypeRef> macro_types_;
};

}  // namespace pyxc::passes::nests
