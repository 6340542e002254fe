// The operations on whole arrays. They exist only in the structured form, until a pass for some device expands them.
//
//   %t = allocate %m, %n                           t = a + b[1:], where b has one axis
//   map %m, %n {
//     %i = position
//     %j = position number 1
//     %k = stretch %j, %length                     %n is `broadcast %width, %length`
//     %x = load (%a element %i, %j)
//     %y = load (%tail element %k)                 %tail is a Slice
//     %z = add %x, %y
//     store (%t element %i, %j), %z
//   }
//
// A Map runs its region once for each position within its extents. The last instruction is its *output*: a Store to
// an element, or a Reduce. It acts as if every element were read before any is written, provided that the indices of
// what it reads from the output's memory are affine. A region that can fail or has other effects runs in C order;
// otherwise the order is free, and floats have the latitude of array expressions. Each run has its own copy of the
// slots that the region assigns.
#pragma once

#include "ir/builder.h"
#include "ir/walk.h"
#include "types/reducer.h"

namespace pyxc::ir {

// The operands of Op::Slice. An element's index along an axis of the source is that axis's start, plus the index along
// each axis of the result that walks it times the step. The starts of an empty slice may be out of range.
struct Slice {
  static constexpr int64_t kNewAxis = -1;
  struct Axis {
    Operand extent;
    Operand step;  // 0 for a new axis
    int64_t walks = kNewAxis;
  };
  Operand source;
  std::vector<Operand> starts;
  std::vector<Axis> axes;
};

Operand append_slice(Builder& builder, TypeRef type, const Slice& slice, uint32_t flags);
Slice slice_of(const Instruction& instruction);

// A view of the memory of `source`, made by a call. `sizes` are an offset in bytes, the extents and the strides. With
// kStable the view takes no reference. That of an ndarray takes one only if it may outlive `source`.
Operand derive_view(Builder& builder, TypeRef type, const Place& source, const std::vector<Operand>& sizes,
                    uint32_t flags);
inline const Operand& owner_given_to(const Instruction& derivation) { return derivation.operands[2]; }
Operand derive_slice(Builder& builder, TypeRef type, const Place& source, const Slice& slice, uint32_t flags);

// Appends an instruction that has a result.
Operand append_value(Builder& builder, TypeRef type, Instruction instruction);

// Adds, subtracts or multiplies two sizes. The first gives the result only if that takes no instruction.
std::optional<Operand> fold_sizes(types::Binary op, const Operand& left, const Operand& right);
Operand size_arithmetic(Builder& builder, types::Binary op, const Operand& left, const Operand& right);

// Appends a copy of the region of a Map in `from`, with slots of its own and without the output, whose number it gives.
Operand append_copy(Builder& builder, const Function& from, const Region& region, Substitution& substitution);

// `array.shape[axis]` and `array.strides[axis]`.
Operand load_extent(Builder& builder, const Place& array, size_t axis);
Operand load_stride(Builder& builder, const Place& array, size_t axis);

inline bool is_integer(const Operand& operand, int64_t number) {
  return operand.kind == Operand::Kind::Integer && operand.integer == number;
}
inline bool is_same_value(const Operand& a, const Operand& b) {
  return a.kind == Operand::Kind::Value && b.kind == Operand::Kind::Value && a.value == b.value;
}

// Whether the place is, or lies in, an element of a view that is a value.
inline bool is_element_of_value(const Place& place) {
  return place.root == Place::Root::Operand && !place.steps.empty() && place.steps[0].kind == Step::Kind::Element;
}

inline const Instruction& output_of(const Instruction& map) { return map.regions[0].back(); }
inline bool is_reduced_axis(const Instruction& map, size_t axis) { return ((map.number >> axis) & 1) != 0; }
inline types::Reducer reducer_of(const Instruction& reduce) { return static_cast<types::Reducer>(reduce.number); }

}  // namespace pyxc::ir
