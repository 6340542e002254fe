// The operations on typed views that are more than one call to the runtime: the payload of ExprKind::View.
#pragma once

#include <cstdint>
#include <vector>

namespace pyxc::checked {

// What one entry of a subscript does to the axes of a view.
struct Subscript {
  enum class Kind : uint8_t {
    Index,    // drops an axis; has one operand
    Range,    // keeps part of an axis; has one operand for each of start, stop and step that is given
    NewAxis,  // adds an axis of extent 1
  };
  Kind kind = Kind::Range;
  bool has_start = false;
  bool has_stop = false;
  bool has_step = false;
};

struct ViewOperation {
  enum class Kind : uint8_t {
    Describe,   // the address of the runtime's `pyxc_element` for the node's `named_type`
    Slice,      // of operands[0]; the node's `wraps` and `checks` apply to each Index
    Transpose,  // of operands[0]
    Strided,    // of the memory of operands[0]; then come an offset in bytes, the extents and the strides
    Allocate,   // a new contiguous array, whose extents are the operands
    Index,  // operands[0], a Py_ssize_t, once checked against the extent operands[1]; the node's `integer`: the axis
  };
  Kind kind = Kind::Describe;
  // For Slice: these cover every axis, and take the operands after the first in order.
  std::vector<Subscript> subscripts;
  bool is_borrowed = false;  // the result does not outlive operands[0], so needs no reference of its own
  bool is_zeroed = false;    // for Allocate
};

}  // namespace pyxc::checked
