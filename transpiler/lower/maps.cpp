// Lowers loops over whole arrays to Op::Map. Shapes are checked and the result is allocated by instructions of their
// own, so that errors stay where they are when the loop is fused into a later one.
#include "ir/arrays.h"
#include "lower/hooks.h"
#include "sema/map_operation.h"

namespace pyxc::lower {
namespace {

using checked::MapOperation;
using types::Binary;

class MapLowering {
 public:
  MapLowering(FunctionContext& cx, const checked::Expr& expr) : cx_(cx), expr_(expr), operation_(*expr.map) {
    for (size_t position = 0; position + 1 < expr.operands.size(); ++position) {
      Array& array = arrays_.emplace_back(Array{lower_expression(cx, *expr.operands[position]), {}});
      for (size_t axis = 0; axis < array.value.type->axes.size(); ++axis) {
        array.extents.push_back(ir::load_extent(cx, ir::operand_place(array.value), axis));
      }
    }
  }

  Operand run() {
    if (operation_.kind == MapOperation::Kind::Reduce) return reduce();
    const bool is_new = operation_.kind == MapOperation::Kind::New;
    const Array target = is_new ? allocate(broadcast_shape()) : take_target();
    append_map(target.extents, [&](const Operands& positions, const Operand& item) {
      cx_.store(ir::element(ir::operand_place(target.value), positions), item);
    });
    return is_new ? target.value : ir::zero(expr_.type);
  }

 private:
  using Operands = std::vector<Operand>;
  struct Array {
    Operand value;
    Operands extents;
  };

  Operand count(int64_t value) const { return ir::integer(cx_.types.ssize, value); }
  Operand differs(const Operand& a, const Operand& b) { return cx_.binary(Binary::NotEqual, a, b); }

  Array allocate(const Operands& extents) {
    return {ir::append_value(cx_, expr_.type, {.op = ir::Op::Allocate, .operands = extents}), extents};
  }

  void raise_mismatch_if(const Operands& conflicts, const char* form, const std::vector<Array>& arrays) {
    if (conflicts.empty()) return;
    Operand any = conflicts[0];
    for (size_t index = 1; index < conflicts.size(); ++index) any = cx_.binary(Binary::Or, any, conflicts[index]);
    Operands arguments{ir::symbol(cx_.types.int_, form)};
    for (const Array& array : arrays) {
      arguments.push_back(count(std::ssize(array.extents)));
      arguments.insert(arguments.end(), array.extents.begin(), array.extents.end());
    }
    const auto raise = [&] {
      cx_.call_c("pyxc_raise_shapes", cx_.types.void_, arguments);
      cx_.fail();
    };
    cx_.if_(any, raise, {}, ir::kUnlikely);
  }

  Operands broadcast_shape() {
    Operands shape;
    Operands conflicts;
    for (const Array& array : arrays_) {
      const ptrdiff_t common = std::min(std::ssize(shape), std::ssize(array.extents));
      for (ptrdiff_t back = 1; back <= common; ++back) {
        Operand& so_far = shape.end()[-back];
        const Operand& extent = array.extents.end()[-back];
        const Operand first_is_long = differs(so_far, count(1));
        const Operand both_are_long = cx_.binary(Binary::And, first_is_long, differs(extent, count(1)));
        conflicts.push_back(cx_.binary(Binary::And, both_are_long, differs(so_far, extent)));
        so_far = ir::append_value(cx_, cx_.types.ssize, {.op = ir::Op::Broadcast, .operands = {so_far, extent}});
      }
      shape.insert(shape.begin(), array.extents.begin(), array.extents.end() - common);
    }
    raise_mismatch_if(conflicts, "PYXC_SHAPES_OF_OPERANDS", arrays_);
    return shape;
  }

  Array take_target() {
    const Array target = arrays_.front();
    Operands conflicts;
    for (size_t index = 1; index < arrays_.size(); ++index) {
      const Operands& extents = arrays_[index].extents;
      for (ptrdiff_t back = 1; back <= std::ssize(extents); ++back) {
        const Operand& extent = extents.end()[-back];
        const Operand is_long = differs(extent, count(1));
        conflicts.push_back(back > std::ssize(target.extents)
                                ? is_long
                                : cx_.binary(Binary::And, is_long, differs(extent, target.extents.end()[-back])));
      }
    }
    arrays_.erase(arrays_.begin());
    std::vector<Array> listed = arrays_;
    listed.push_back(target);
    raise_mismatch_if(conflicts, arrays_.size() == 1 ? "PYXC_SHAPES_OF_ASSIGNMENT" : "PYXC_SHAPES_WITH_OUTPUT", listed);
    return target;
  }

  Operand load_item(const Array& array, const Operands& positions) {
    Operands indices;
    for (ptrdiff_t back = std::ssize(array.extents); back > 0; --back) {
      const Operand position = back > std::ssize(positions) ? count(0) : positions.end()[-back];
      indices.push_back(ir::append_value(cx_, cx_.types.ssize,
                                         {.op = ir::Op::Stretch, .operands = {position, array.extents.end()[-back]}}));
    }
    return cx_.load(ir::element(ir::operand_place(array.value), std::move(indices)));
  }

  void append_map(const Operands& extents, const std::function<void(const Operands&, const Operand&)>& output) {
    ir::Region body = cx_.capture([&] {
      Operands positions;
      for (int32_t axis = 0; axis < std::ssize(extents); ++axis) {
        positions.push_back(ir::append_value(cx_, cx_.types.ssize, {.op = ir::Op::Position, .number = axis}));
      }
      uint32_t number = expr_.number;
      for (const Array& array : arrays_) cx_.temporaries[number++] = load_item(array, positions);
      if (operation_.kind == MapOperation::Kind::Tabulate) {
        for (const Operand& position : positions) cx_.temporaries[number++] = position;
      }
      output(positions, lower_expression(cx_, *expr_.operands.back()));
    });
    cx_.append({.op = ir::Op::Map,
                .operands = extents,
                .regions = {std::move(body)},
                .flags = operation_.is_threaded ? ir::kThreaded : 0U,
                .number = static_cast<int32_t>(operation_.reduced_axes)});
  }

  // One of `each` for every axis of the result, with `reduced` for those that are reduced but kept.
  Operands on_result_axes(const Operands& each, const Operand& reduced) const {
    Operands chosen;
    for (size_t axis = 0; axis < each.size(); ++axis) {
      const bool is_reduced = ((operation_.reduced_axes >> axis) & 1U) != 0;
      if (!is_reduced || expr_.type->axes.size() == each.size()) chosen.push_back(is_reduced ? reduced : each[axis]);
    }
    return chosen;
  }

  Operand reduce() {
    const Operands& extents = arrays_[0].extents;
    const bool is_array = expr_.type->is_view();
    const Place result = is_array ? ir::operand_place(allocate(on_result_axes(extents, count(1))).value)
                                  : cx_.slot(cx_.new_slot(expr_.type));
    append_map(extents, [&](const Operands& positions, const Operand& item) {
      cx_.append({.op = ir::Op::Reduce,
                  .operands = {item},
                  .place = is_array ? ir::element(result, on_result_axes(positions, count(0))) : result,
                  .number = static_cast<int32_t>(operation_.reducer)});
    });
    return is_array ? result.operand : cx_.load(result);
  }

  FunctionContext& cx_;
  const checked::Expr& expr_;
  const MapOperation& operation_;
  std::vector<Array> arrays_;
};

}  // namespace

ir::Operand lower_map(FunctionContext& cx, const checked::Expr& expr) { return MapLowering(cx, expr).run(); }

}  // namespace pyxc::lower
