#include "passes/expand_arrays.h"

#include <algorithm>
#include <utility>

#include "ir/arrays.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using ir::Op;
using ir::Operand;
using types::Binary;

void expand_allocation(ir::Builder& builder, const ir::Instruction& allocation) {
  const ir::TypeRef type = builder.function.values[allocation.result];
  const bool is_fortran = type->axes.size() > 1 && type->axes[0] == types::Axis::Contiguous;
  std::vector<Operand> arguments{ir::type_operand(type), ir::size_of(builder.types.ssize, type->element),
                                 ir::integer(builder.types.int_, is_fortran ? 1 : 0),
                                 ir::integer(builder.types.int_, (allocation.flags & ir::kZeroed) != 0 ? 1 : 0)};
  arguments.insert(arguments.end(), allocation.operands.begin(), allocation.operands.end());
  const ir::TypeRef macro =
      builder.types.function({.result = type, .variadic = true, .failure = types::Failure::Value, .nogil = true});
  builder.call(ir::symbol(macro, "pyxc_ndarray_new"), std::move(arguments));
  builder.last().result = allocation.result;
}

void expand_slice(ir::Builder& builder, const ir::Instruction& instruction) {
  const ir::Slice slice = ir::slice_of(instruction);
  const Operand view = ir::derive_slice(builder, builder.function.values[instruction.result],
                                        ir::operand_place(slice.source), slice, instruction.flags);
  std::ranges::find(builder.region().rbegin(), builder.region().rend(), view.value, &ir::Instruction::result)->result =
      instruction.result;
}

void expand_choice(ir::Builder& builder, ir::Instruction instruction) {
  const ir::TypeRef size = builder.types.ssize;
  const Operand first = instruction.operands[0];
  const Operand second = instruction.operands[1];
  const bool is_stretch = instruction.op == Op::Stretch;
  instruction.op = Op::Select;
  instruction.operands = {builder.binary(Binary::Equal, is_stretch ? second : first, ir::integer(size, 1)),
                          is_stretch ? ir::integer(size, 0) : second, first};
  builder.append(std::move(instruction));
}

}  // namespace

void expand_arrays(types::Context& types, ir::Function& function) {
  ir::for_each_region(function.body, [&](ir::Region& region) {
    const auto is_of_arrays = [](const ir::Instruction& each) {
      return each.op >= Op::Allocate && each.op <= Op::Stretch;
    };
    if (std::none_of(region.begin(), region.end(), is_of_arrays)) return;
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(types, function, region);
    for (ir::Instruction& each : original) {
      builder.loc = each.loc;
      if (!is_of_arrays(each)) {
        region.push_back(std::move(each));
      } else if (each.op == Op::Allocate) {
        expand_allocation(builder, each);
      } else if (each.op == Op::Slice) {
        expand_slice(builder, each);
      } else {
        expand_choice(builder, std::move(each));
      }
    }
  });
}

}  // namespace pyxc::passes
