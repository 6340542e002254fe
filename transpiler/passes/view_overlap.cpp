#include "passes/view_overlap.h"

#include <algorithm>

#include "ir/arrays.h"

namespace pyxc::passes {
namespace {

using ir::Operand;
using types::Binary;

bool has_no_gaps(ir::TypeRef view) {
  const std::vector<types::Axis>& axes = view->axes;
  return std::count(axes.begin(), axes.end(), types::Axis::Strided) == 0 &&
         std::count(axes.begin(), axes.end(), types::Axis::Contiguous) == 1;
}

}  // namespace

ViewBytes bytes_of_view(ir::Builder& builder, const ir::Place& view) {
  const ir::TypeRef wide = builder.types.long_;
  Operand first = builder.cast(wide, builder.load(ir::field(view, "data", builder.types.pointer(builder.types.char_))));
  Operand size = ir::size_of(wide, view.type()->element);
  for (size_t axis = 0; axis < view.type()->axes.size(); ++axis) {
    const Operand count = builder.cast(wide, ir::load_extent(builder, view, axis));
    if (has_no_gaps(view.type())) {
      size = builder.binary(Binary::Multiply, size, count);
      continue;
    }
    const Operand last = builder.binary(Binary::Subtract, count, ir::integer(wide, 1));
    const Operand span =
        builder.binary(Binary::Multiply, last, builder.cast(wide, ir::load_stride(builder, view, axis)));
    first = builder.binary(Binary::Add, first, builder.binary(Binary::Minimum, span, ir::integer(wide, 0)));
    size = builder.binary(Binary::Add, size,
                          builder.binary(Binary::Maximum, span, builder.unary(types::Unary::Negate, span)));
  }
  return {first, builder.binary(Binary::Add, first, size)};
}

Operand are_apart(ir::Builder& builder, const ViewBytes& a, const ViewBytes& b) {
  const Operand is_before = builder.binary(Binary::LessEqual, a.end, b.first);
  return builder.binary(Binary::Or, is_before, builder.binary(Binary::LessEqual, b.end, a.first));
}

// Each axis must step over all of those after it, or of those before it if the first is contiguous.
void test_distinct_elements(ir::Builder& builder, const ir::Place& view, std::vector<Operand>& tests) {
  const std::vector<types::Axis>& axes = view.type()->axes;
  if (has_no_gaps(view.type())) return;
  Operand span = ir::size_of(builder.types.ssize, view.type()->element);
  for (size_t turn = 0; turn < axes.size(); ++turn) {
    const size_t axis = axes.front() == types::Axis::Contiguous ? turn : axes.size() - 1 - turn;
    const Operand stride = ir::load_stride(builder, view, axis);
    tests.push_back(builder.binary(Binary::GreaterEqual, stride, span));
    span = builder.binary(Binary::Multiply, stride, ir::load_extent(builder, view, axis));
  }
}

}  // namespace pyxc::passes
