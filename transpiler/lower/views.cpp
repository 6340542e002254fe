// Lowers elements, slices and transposes of views. A view in a variable or a field is read in place, so that an
// element costs no reference.
#include <algorithm>

#include "ir/arrays.h"
#include "lower/hooks.h"
#include "lower/view_elements.h"
#include "sema/view_operation.h"

namespace pyxc::lower {
namespace {

using checked::Expr;
using checked::ExprKind;
using checked::Subscript;
using types::Binary;

// A view, and the operands that come after it.
struct ViewOperands {
  Place view;
  std::vector<Operand> rest;
};

Operand view_owner(FunctionContext& cx, const Place& view) {
  return cx.load(ir::field(view, "owner", cx.types.void_pointer));
}

void raise_if(FunctionContext& cx, const Operand& condition, std::string_view raiser, std::vector<Operand> arguments) {
  const auto raise = [&] {
    const checked::Primitive& callee = cx.module.primitive(raiser);
    cx.call_c(callee.cname, cx.types.void_, std::move(arguments));
    cx.fail();
  };
  cx.if_(condition, raise, {}, ir::kUnlikely);
}

ViewOperands lower_view_operands(FunctionContext& cx, const Expr& expr) {
  const Expr& view = *expr.operands[0];
  ViewOperands operands{lower_place(cx, view), {}};
  for (size_t position = 1; position < expr.operands.size(); ++position) {
    operands.rest.push_back(lower_expression(cx, *expr.operands[position]));
  }
  if (view.type->is_ndarray) return operands;
  const bool may_be_empty =
      view.kind == ExprKind::Field || (view.kind == ExprKind::Variable && !ir::is_whole_slot(operands.view));
  if (may_be_empty && (cx.source == nullptr || cx.source->directives.on("initializedcheck"))) {
    raise_if(cx, cx.is_null(view_owner(cx, operands.view)), "view_raise_uninitialised", {});
  }
  // By default None needs no test of its own: its extents are zero, so every index is out of range.
  if (cx.source != nullptr && cx.source->directives.is_set("nonecheck") && cx.source->directives.on("nonecheck")) {
    const Operand none = ir::symbol(cx.types.void_pointer, "PYXC_NONE_OWNER");
    raise_if(
        cx, cx.binary(Binary::Equal, view_owner(cx, operands.view), none), "view_raise_none",
        {ir::string(cx.types.c_string, expr.kind == ExprKind::ViewElement ? "Cannot index None memoryview slice"
                                                                          : "Cannot slice None memoryview slice")});
  }
  return operands;
}

bool may_be_negative(const Operand& index) {
  if (index.kind == Operand::Kind::Integer) return index.type->is_signed && index.integer < 0;
  return index.type->is_signed || index.type->is_approximate;
}

// Works out where a slice starts and how it walks, axis by axis.
class SliceBuilder {
 public:
  SliceBuilder(FunctionContext& cx, Place view) : cx_(cx), view_(std::move(view)) {
    slice_.starts.assign(view_.type()->axes.size(), number(0));
  }

  void keep_axis(size_t axis) { add_axis(axis, ir::load_extent(cx_, view_, axis), number(1)); }
  void new_axis() { slice_.axes.push_back({number(1), number(0)}); }

  void drop_axis(size_t axis, const Operand& index, bool wraps, bool checks) {
    const Operand extent = ir::load_extent(cx_, view_, axis);
    Operand position = cx_.cast(cx_.types.ssize, index);
    // A memoryview has a message of its own here, so its check is none that the loop passes know.
    const bool checks_apart = checks && !view_.type()->is_ndarray;
    const uint32_t flags =
        (wraps && may_be_negative(index) ? ir::kWraps : 0U) | (checks && !checks_apart ? ir::kChecks : 0U);
    if (flags != 0) position = cx_.check_index(position, extent, static_cast<int>(axis), flags);
    if (checks_apart) {
      const TypeRef size = cx_.types.size;
      raise_if(cx_, cx_.binary(Binary::GreaterEqual, cx_.cast(size, position), cx_.cast(size, extent)),
               "slice_raise_index", {cx_.number(static_cast<int64_t>(axis))});
    }
    slice_.starts[axis] = position;
  }

  void keep_range(size_t axis, const std::optional<Operand>& first, const std::optional<Operand>& last,
                  const Operand& step) {
    if (view_.type()->is_ndarray && ir::is_integer(step, 1) && trim(axis, first, last)) return;
    if (step.kind != Operand::Kind::Integer || step.integer == 0) {
      raise_if(cx_, cx_.binary(Binary::Equal, step, number(0)), "slice_raise_zero_step",
               {cx_.number(static_cast<int64_t>(axis))});
    }
    const Operand extent = ir::load_extent(cx_, view_, axis);
    const Operand backwards = cx_.binary(Binary::Less, step, number(0));
    const auto bound = [&](const std::optional<Operand>& given, const Operand& going_up, const Operand& going_down) {
      return given ? cx_.primitive("slice_bound", {*given, extent, step}) : cx_.select(backwards, going_down, going_up);
    };
    const Operand start = bound(first, number(0), cx_.binary(Binary::Subtract, extent, number(1)));
    const Operand stop = bound(last, extent, number(-1));
    slice_.starts[axis] = start;
    add_axis(axis, cx_.primitive("slice_extent", {start, stop, step}), step);
  }

  // A memoryview is read in place. An array stays a Slice, which fusion can see through.
  Operand finish(const Expr& expr) {
    const uint32_t flags = expr.view->is_borrowed ? ir::kStable : 0U;
    if (!view_.type()->is_ndarray) return ir::derive_slice(cx_, expr.type, view_, slice_, flags);
    slice_.source = view_.root == Place::Root::Operand && view_.steps.empty() ? view_.operand : cx_.load(view_);
    return ir::append_slice(cx_, expr.type, slice_, flags);
  }

 private:
  Operand number(int64_t value) const { return ir::integer(cx_.types.ssize, value); }

  void add_axis(size_t walks, Operand extent, Operand step) {
    slice_.axes.push_back({std::move(extent), std::move(step), static_cast<int64_t>(walks)});
  }

  // Takes a range that leaves out a constant number of elements at each end, in a form whose extents can be compared.
  bool trim(size_t axis, const std::optional<Operand>& first, const std::optional<Operand>& last) {
    constexpr int64_t kMostTrimmed = 1 << 16;
    const auto is_within = [](const std::optional<Operand>& bound, int64_t lowest, int64_t highest) {
      return !bound || (bound->kind == Operand::Kind::Integer && bound->integer >= lowest && bound->integer <= highest);
    };
    if (!is_within(first, 0, kMostTrimmed) || !is_within(last, -kMostTrimmed, -1)) return false;
    const int64_t start = first ? first->integer : 0;
    const int64_t trimmed = start - (last ? last->integer : 0);
    Operand extent = ir::load_extent(cx_, view_, axis);
    if (trimmed != 0)
      extent =
          cx_.binary(Binary::Maximum, ir::size_arithmetic(cx_, Binary::Subtract, extent, number(trimmed)), number(0));
    slice_.starts[axis] = number(start);
    add_axis(axis, extent, number(1));
    return true;
  }

  FunctionContext& cx_;
  Place view_;
  ir::Slice slice_;
};

Operand lower_slice(FunctionContext& cx, const Expr& expr) {
  const ViewOperands operands = lower_view_operands(cx, expr);
  SliceBuilder slice(cx, operands.view);
  auto next = operands.rest.begin();
  const auto take = [&](bool is_given) { return is_given ? std::optional<Operand>(*next++) : std::nullopt; };
  size_t axis = 0;
  for (const Subscript& subscript : expr.view->subscripts) {
    if (subscript.kind == Subscript::Kind::NewAxis) {
      slice.new_axis();
    } else if (subscript.kind == Subscript::Kind::Index) {
      slice.drop_axis(axis++, *next++, expr.wraps, expr.checks);
    } else if (!subscript.has_start && !subscript.has_stop && !subscript.has_step) {
      slice.keep_axis(axis++);
    } else {
      const auto start = take(subscript.has_start);
      const auto stop = take(subscript.has_stop);
      slice.keep_range(axis++, start, stop, take(subscript.has_step).value_or(ir::integer(cx.types.ssize, 1)));
    }
  }
  return slice.finish(expr);
}

Operand lower_transpose(FunctionContext& cx, const Expr& expr) {
  SliceBuilder slice(cx, lower_view_operands(cx, expr).view);
  for (size_t axis = expr.type->axes.size(); axis > 0; --axis) slice.keep_axis(axis - 1);
  return slice.finish(expr);
}

Operand lower_strided(FunctionContext& cx, const Expr& expr) {
  const ViewOperands operands = lower_view_operands(cx, expr);
  return ir::derive_view(cx, expr.type, operands.view, operands.rest, expr.view->is_borrowed ? ir::kStable : 0U);
}

Operand lower_allocation(FunctionContext& cx, const Expr& expr) {
  ir::Instruction allocation{.op = ir::Op::Allocate, .flags = expr.view->is_zeroed ? ir::kZeroed : 0U};
  for (const Expr* extent : expr.operands) allocation.operands.push_back(lower_expression(cx, *extent));
  return ir::append_value(cx, expr.type, std::move(allocation));
}

}  // namespace

ir::Place lower_view_element(FunctionContext& cx, const Expr& expr) {
  auto [view, indices] = lower_view_operands(cx, expr);
  for (size_t axis = 0; axis < indices.size(); ++axis) {
    Operand& index = indices[axis];
    const uint32_t flags = (expr.wraps && may_be_negative(index) ? ir::kWraps : 0U) | (expr.checks ? ir::kChecks : 0U);
    index = cx.cast(cx.types.ssize, index);
    if (flags != 0) index = cx.check_index(index, ir::load_extent(cx, view, axis), static_cast<int>(axis), flags);
  }
  return ir::element(std::move(view), std::move(indices));
}

ir::Operand lower_view(FunctionContext& cx, const Expr& expr) {
  switch (expr.view->kind) {
    case checked::ViewOperation::Kind::Describe: return element_description(cx.module, expr.named_type);
    case checked::ViewOperation::Kind::Slice: return lower_slice(cx, expr);
    case checked::ViewOperation::Kind::Strided: return lower_strided(cx, expr);
    case checked::ViewOperation::Kind::Allocate: return lower_allocation(cx, expr);
    case checked::ViewOperation::Kind::Index: {
      const Operand index = lower_expression(cx, *expr.operands[0]);
      return cx.check_index(index, lower_expression(cx, *expr.operands[1]), static_cast<int>(expr.integer),
                            ir::kChecks);
    }
    default: return lower_transpose(cx, expr);
  }
}

}  // namespace pyxc::lower
