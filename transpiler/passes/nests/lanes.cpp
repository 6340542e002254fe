#include "passes/nests/lanes.h"

#include "base/diagnostics.h"
#include "ir/arrays.h"
#include "passes/nests/leaves.h"

namespace pyxc::passes::nests {

using ir::Operand;
using ir::TypeRef;
using types::Binary;

namespace {

const char* vector_operator(Binary op) {
  switch (op) {
    case Binary::Add: return "+";
    case Binary::Subtract: return "-";
    case Binary::Multiply: return "*";
    case Binary::DivideC: return "/";
    case Binary::RemainderC: return "%";
    case Binary::ShiftLeft: return "<<";
    case Binary::ShiftRight: return ">>";
    case Binary::And: return "&";
    case Binary::Or: return "|";
    case Binary::Xor: return "^";
    case Binary::Equal: return "==";
    case Binary::NotEqual: return "!=";
    case Binary::Less: return "<";
    case Binary::LessEqual: return "<=";
    case Binary::Greater: return ">";
    case Binary::GreaterEqual: return ">=";
    default: throw InternalError("an operator has no form for vectors");
  }
}

}  // namespace

Lanes::Lanes(ir::Builder& builder, int register_bytes, int lane_bytes)
    : count(register_bytes / lane_bytes),
      mask_number(lane_bytes == 8 ? builder.types.long_ : builder.types.int_),
      builder_(builder),
      types_(builder.types),
      register_bytes_(register_bytes) {}

TypeRef Lanes::vector(TypeRef type) const {
  const TypeRef held = holder_type(types_, type);
  const char kind = held->is(types::Kind::Float) ? 'f' : held->is_signed ? 'i' : 'u';
  return types_.opaque(fmt::format("pyxc_{}{}x{}", kind, held->bits, count));
}

TypeRef Lanes::integer_of(TypeRef type, bool is_signed) const {
  if (type->bits == 64) return is_signed ? types_.long_ : types_.ulong;
  return is_signed ? types_.int_ : types_.uint;
}

Operand Lanes::macro(const std::string& name, TypeRef result, std::vector<Operand> arguments) {
  TypeRef& type = macro_types_[result];
  if (type == nullptr)
    type = types_.function({.result = result, .variadic = true, .nogil = true, .pure = result != types_.void_});
  return builder_.call(ir::symbol(type, name), std::move(arguments));
}

Operand Lanes::by_lane(const std::string& name, TypeRef type, std::vector<Operand> arguments) {
  arguments.insert(arguments.begin(), {ir::type_operand(vector(type)), ir::integer(types_.int_, count)});
  return macro(name, vector(type), std::move(arguments));
}

Operand Lanes::infix(TypeRef result, TypeRef as, const Operand& left, const char* op, const Operand& right) {
  return macro(
      "PYXC_LANES_INFIX", vector(result),
      {ir::type_operand(vector(result)), ir::type_operand(vector(as)), left, ir::symbol(types_.int_, op), right});
}

Operand Lanes::same(const Operand& scalar) {
  return by_lane("PYXC_LANES_SAME", scalar.type, {builder_.cast(holder_type(types_, scalar.type), scalar)});
}

Operand Lanes::stepped(const Operand& first, const Operand& step) {
  const TypeRef type = first.type;
  const Operand numbers = by_lane("PYXC_LANES_NUMBERED", type, {ir::type_operand(type)});
  const Operand steps = binary(Binary::Multiply, type, numbers, same(step));
  return binary(Binary::Add, type, same(first), steps);
}

Operand Lanes::wrapped(TypeRef type, const Operand& operand) {
  if (type->bits >= 32) return operand;
  const Operand spare = same(ir::integer(types_.int_, 32 - type->bits));
  const Operand raised = infix(types_.int_, types_.uint, operand, "<<", spare);
  return infix(types_.int_, integer_of(type, type->is_signed), raised, ">>", spare);
}

Operand Lanes::convert(TypeRef to, TypeRef from, const Operand& operand) {
  const TypeRef target = holder_type(types_, to);
  const TypeRef source = holder_type(types_, from);
  if (target == source) return wrapped(to, operand);
  if (target->is_integral() && source->is_integral() && target->bits == source->bits)
    return wrapped(to, macro("PYXC_LANES_AS", vector(to), {ir::type_operand(vector(to)), operand}));
  return wrapped(to, by_lane("PYXC_LANES_CONVERT", to, {ir::type_operand(target), operand}));
}

Operand Lanes::negate(const Operand& operand) {
  return macro("PYXC_LANES_PREFIX", operand.type, {ir::symbol(types_.int_, "-"), operand});
}

Operand Lanes::invert(const Operand& mask) {
  return macro("PYXC_LANES_PREFIX", mask.type, {ir::symbol(types_.int_, "~"), mask});
}

Operand Lanes::binary(Binary op, TypeRef type, const Operand& left, const Operand& right) {
  if (types::is_comparison(op)) {
    const TypeRef truth = integer_of(type, true);
    return convert(mask_number, truth, infix(truth, type, left, vector_operator(op), right));
  }
  const bool wraps = type->is_integral() && (op <= Binary::Multiply || op == Binary::ShiftLeft);
  const Operand result = infix(type, wraps ? integer_of(type, false) : type, left, vector_operator(op), right);
  return wraps ? wrapped(type, result) : result;
}

Operand Lanes::select(TypeRef type, const Operand& mask, const Operand& if_true, const Operand& if_false) {
  const TypeRef bits = integer_of(type, true);
  return macro("PYXC_LANES_SELECT", vector(type),
               {ir::type_operand(vector(type)), ir::type_operand(vector(bits)), convert(bits, mask_number, mask),
                if_true, if_false});
}

Operand Lanes::call(TypeRef type, const Operand& function, const std::vector<Operand>& arguments, bool is_long) {
  std::vector<Operand> all{ir::type_operand(type), function};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return by_lane(fmt::format("PYXC_LANES_{}CALL{}", is_long ? "LONG_" : "", arguments.size() == 2 ? "_2" : ""), type,
                 all);
}

Operand Lanes::mask_of(TypeRef type, const Operand& operand) {
  return binary(Binary::NotEqual, type, operand, same(ir::zero(type)));
}

Operand Lanes::number_of(TypeRef type, const Operand& mask) {
  const TypeRef bits = integer_of(type, true);
  return convert(holder_type(types_, type), bits, negate(convert(bits, mask_number, mask)));
}

Operand Lanes::any(const std::vector<Operand>& masks) {
  Operand all = masks.front();
  for (size_t index = 1; index < masks.size(); ++index) all = binary(Binary::Or, mask_number, all, masks[index]);
  return macro(fmt::format("PYXC_LANES_ANY_{}", register_bytes_), types_.int_, {all});
}

Operand Lanes::read_one(TypeRef type, const Operand& address) {
  return macro("PYXC_READ", type, {ir::type_operand(type), address});
}

Operand Lanes::read(TypeRef type, const Operand& address, const Operand& step, const Operand* mask) {
  const Operand item = ir::type_operand(type);
  if (mask != nullptr) {
    const ir::SlotId result = builder_.new_slot(vector(type));
    const auto some = [&] {
      builder_.store(result, by_lane("PYXC_LANES_READ_SOME", type, {item, address, step, *mask}));
    };
    builder_.if_(any({invert(*mask)}), some, [&] { builder_.store(result, read(type, address, step, nullptr)); });
    return builder_.load(result);
  }
  if (!ir::is_integer(step, type->bits / 8)) return by_lane("PYXC_LANES_READ_STRIDED", type, {item, address, step});
  return type->bits < 32 ? by_lane("PYXC_LANES_READ_NARROW", type, {item, address}) : read_one(vector(type), address);
}

Operand Lanes::gather(TypeRef type, const Operand& addresses) {
  return by_lane("PYXC_LANES_GATHER", type, {ir::type_operand(type), addresses});
}

void Lanes::write(const Operand& address, const Operand& operand) {
  macro("PYXC_LANES_WRITE", types_.void_, {ir::type_operand(operand.type), address, operand});
}

}  // namespace pyxc::passes::nests
