#include "ir/arrays.h"

namespace pyxc::ir {
namespace {

Operand load_size(Builder& builder, const Place& array, const char* name, size_t axis) {
  const TypeRef sizes = builder.types.array(builder.types.ssize, std::ssize(array.type()->axes));
  return builder.load(index(field(array, name, sizes), integer(builder.types.ssize, static_cast<int64_t>(axis))));
}

}  // namespace

Operand append_value(Builder& builder, TypeRef type, Instruction instruction) {
  Operand result = builder.new_value(type);
  instruction.result = result.value;
  builder.append(std::move(instruction));
  return result;
}

Operand append_slice(Builder& builder, TypeRef type, const Slice& slice, uint32_t flags) {
  std::vector<Operand> operands{slice.source};
  operands.insert(operands.end(), slice.starts.begin(), slice.starts.end());
  for (const Slice::Axis& axis : slice.axes) {
    operands.insert(operands.end(), {axis.extent, axis.step, integer(builder.types.ssize, axis.walks)});
  }
  return append_value(builder, type, {.op = Op::Slice, .operands = std::move(operands), .flags = flags});
}

Slice slice_of(const Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  auto next = operands.begin() + 1 + std::ssize(operands[0].type->axes);
  Slice slice{operands[0], {operands.begin() + 1, next}, {}};
  for (; next != operands.end(); next += 3) slice.axes.push_back({next[0], next[1], next[2].integer});
  return slice;
}

Operand derive_view(Builder& builder, TypeRef type, const Place& source, const std::vector<Operand>& sizes,
                    uint32_t flags) {
  types::Context& types = builder.types;
  Operand data = builder.load(field(source, "data", types.pointer(types.char_)));
  if (!is_integer(sizes[0], 0)) data = builder.binary(types::Binary::PointerAdd, data, sizes[0]);
  std::vector<Operand> arguments{type_operand(type), builder.load(field(source, "owner", types.void_pointer)), data};
  arguments.insert(arguments.end(), sizes.begin() + 1, sizes.end());
  const bool borrows = (flags & kStable) != 0 || type->is_ndarray;
  const TypeRef macro =
      types.function({.result = type, .variadic = true, .nogil = true, .borrowed_result = borrows, .pure = true});
  Operand view = builder.call(symbol(macro, borrows ? "pyxc_view_borrow" : "pyxc_view_derive"), std::move(arguments),
                              flags | kShaped);
  if (source.root == Place::Root::Operand && source.operand.type->is_managed()) builder.keep_alive(source.operand);
  return view;
}

Operand derive_slice(Builder& builder, TypeRef type, const Place& source, const Slice& slice, uint32_t flags) {
  const auto in_bytes = [&](const Operand& steps, size_t axis) {
    if (is_integer(steps, 0)) return steps;
    const Operand stride = load_stride(builder, source, axis);
    return is_integer(steps, 1) ? stride : builder.binary(types::Binary::Multiply, stride, steps);
  };
  std::vector<Operand> sizes{integer(builder.types.ssize, 0)};
  for (size_t axis = 0; axis < slice.starts.size(); ++axis) {
    sizes[0] = size_arithmetic(builder, types::Binary::Add, sizes[0], in_bytes(slice.starts[axis], axis));
  }
  for (const Slice::Axis& axis : slice.axes) sizes.push_back(axis.extent);
  for (const Slice::Axis& axis : slice.axes) sizes.push_back(in_bytes(axis.step, static_cast<size_t>(axis.walks)));
  return derive_view(builder, type, source, sizes, flags);
}

std::optional<Operand> fold_sizes(types::Binary op, const Operand& left, const Operand& right) {
  using types::Binary;
  if (left.kind == Operand::Kind::Integer && right.kind == Operand::Kind::Integer) {
    const auto a = static_cast<uint64_t>(left.integer);
    const auto b = static_cast<uint64_t>(right.integer);
    return integer(left.type, static_cast<int64_t>(op == Binary::Add ? a + b : op == Binary::Subtract ? a - b : a * b));
  }
  const int64_t identity = op == Binary::Multiply ? 1 : 0;
  if (is_integer(right, identity) || (op == Binary::Multiply && is_integer(left, 0))) return left;
  if (op != Binary::Subtract && (is_integer(left, identity) || is_integer(right, 0))) return right;
  return std::nullopt;
}

Operand size_arithmetic(Builder& builder, types::Binary op, const Operand& left, const Operand& right) {
  if (const std::optional<Operand> folded = fold_sizes(op, left, right)) return *folded;
  Operand result = builder.binary(op, left, right, builder.types.ssize);
  builder.last().flags |= kNoOverflow;
  return result;
}

Operand append_copy(Builder& builder, const Function& from, const Region& region, Substitution& substitution) {
  for_each_instruction(region, [&](const Instruction& each) {
    if (!each.place || each.place->root != Place::Root::Slot || substitution.slots.contains(each.place->slot)) return;
    const Slot original = from.slots[each.place->slot];
    substitution.slots[each.place->slot] = builder.new_slot(original.type, original.name);
  });
  Region copy = clone_region(region, from, builder.function, substitution);
  Operand number = copy.back().operands[0];
  copy.pop_back();
  for (Instruction& each : copy) builder.append(std::move(each));
  return number;
}

Operand load_extent(Builder& builder, const Place& array, size_t axis) {
  return load_size(builder, array, "shape", axis);
}

Operand load_stride(Builder& builder, const Place& array, size_t axis) {
  return load_size(builder, array, "strides", axis);
}

}  // namespace pyxc::ir
