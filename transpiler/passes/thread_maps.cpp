#include "passes/thread_maps.h"

#include <algorithm>

#include "ir/builder.h"

namespace pyxc::passes {
namespace {

class OverlapTest {
 public:
  OverlapTest(ir::Builder& builder, const MapPlan& plan, const MapFrame& frame)
      : builder_(builder), plan_(plan), frame_(frame) {}

  ir::Operand is_unsafe(size_t stream) {
    const auto [start, end] = span_of(stream);
    const auto [output_start, output_end] = span_of(0);
    ir::Operand unsafe = apply(Op::Less, start, output_end);
    require(unsafe, apply(Op::Less, output_start, end));
    for (const ir::Operand& extent : frame_.extents) require(unsafe, apply(Op::Greater, extent, number(0)));
    if (plan_.streams[stream].element->bits != plan_.streams[0].element->bits || plan_.is_reduction() ||
        is_displaced(stream))
      return unsafe;
    ir::Operand differs = is_behind(stream);
    for (size_t loop = 0; loop < frame_.extents.size(); ++loop)
      differs = apply(Op::Or, differs, apply(Op::NotEqual, frame_.strides[stream][loop], frame_.strides[0][loop]));
    require(unsafe, differs);
    return unsafe;
  }

 private:
  using Op = types::Binary;

  ir::Operand number(int64_t value) const { return ir::integer(builder_.types.ssize, value); }
  ir::Operand apply(Op op, const ir::Operand& a, const ir::Operand& b) { return builder_.binary(op, a, b); }
  void require(ir::Operand& all, const ir::Operand& test) { all = apply(Op::And, all, test); }

  bool is_displaced(size_t stream) const {
    return std::ranges::any_of(plan_.streams[stream].readings,
                               [](const Stream::Reading& each) { return each.displacement != 0; });
  }

  std::pair<ir::Operand, ir::Operand> span_of(size_t stream) {
    int64_t before = 0;
    int64_t after = 0;
    for (const Stream::Reading& each : plan_.streams[stream].readings) {
      before = std::min(before, each.displacement);
      after = std::max(after, each.displacement);
    }
    ir::Operand start = frame_.addresses[stream];
    ir::Operand end = apply(Op::Add, start, number(plan_.streams[stream].element->bits / 8));
    for (size_t loop = 0; loop < frame_.extents.size(); ++loop) {
      const bool is_innermost = loop + 1 == frame_.extents.size();
      const ir::Operand& stride = frame_.strides[stream][loop];
      const ir::Operand first = apply(Op::Multiply, number(is_innermost ? before : 0), stride);
      const ir::Operand last =
          apply(Op::Multiply, apply(Op::Add, frame_.extents[loop], number((is_innermost ? after : 0) - 1)), stride);
      start = apply(Op::Add, start, apply(Op::Minimum, first, last));
      end = apply(Op::Add, end, apply(Op::Maximum, first, last));
    }
    return {start, end};
  }

  // With the strides of the output: whether it may come to an element after the output has.
  ir::Operand is_behind(size_t stream) {
    const ir::Operand distance = apply(Op::Subtract, frame_.addresses[0], frame_.addresses[stream]);
    if (frame_.extents.size() != 1) return apply(Op::NotEqual, distance, number(0));
    const ir::Operand& stride = frame_.strides[0][0];
    const ir::Operand divisor = builder_.select(apply(Op::Equal, stride, number(0)), number(1), stride);
    const ir::Operand turns = apply(Op::DivideC, distance, divisor);
    ir::Operand behind = apply(Op::Greater, turns, number(0));
    require(behind, apply(Op::Equal, apply(Op::Multiply, turns, divisor), distance));
    return behind;
  }

  ir::Builder& builder_;
  const MapPlan& plan_;
  const MapFrame& frame_;
};

}  // namespace

void refuse_overlap(ir::Builder& builder, const MapPlan& plan, const MapFrame& frame) {
  types::Context& types = builder.types;
  const auto raise = [&] {
    types::Signature raiser{.result = types.void_, .variadic = true, .nogil = true};
    raiser.device_role = types::DeviceRole::Raise;
    builder.call(ir::symbol(types.function(std::move(raiser)), "pyxc_raise_formatted"),
                 {ir::symbol(types.raw_object, "PyExc_ValueError"),
                  ir::string(types.c_string, "device code cannot assign to a slice that overlaps its source")});
    builder.fail();
  };
  for (size_t stream = 1; stream < plan.streams.size(); ++stream) {
    if (plan.streams[stream].may_overlap)
      builder.if_(OverlapTest(builder, plan, frame).is_unsafe(stream), raise, {}, ir::kUnlikely);
  }
}

}  // namespace pyxc::passes
