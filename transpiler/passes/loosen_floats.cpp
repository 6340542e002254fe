#include "passes/loosen_floats.h"

#include <utility>

#include "analysis/array_values.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

using types::Binary;

bool is_single_or_double(ir::TypeRef type) {
  return type->is(types::Kind::Float) && type->bits <= 64 && !type->is_approximate;
}

// Turns an operation on floats into a call of the function for their width.
void call_instead(types::Context& types, ir::Instruction& instruction, std::string name,
                  std::vector<ir::Operand> arguments) {
  const ir::TypeRef type = instruction.operands[0].type->unqualified;
  if (type->bits < 64) name += "f";
  const ir::TypeRef callee = types.function({.result = type,
                                             .parameters = std::vector<types::Parameter>(arguments.size(), {{}, type}),
                                             .nogil = true,
                                             .pure = true,
                                             .vector_form = name});
  arguments.insert(arguments.begin(), ir::symbol(callee, name));
  instruction = {.op = ir::Op::Call,
                 .loc = instruction.loc,
                 .result = instruction.result,
                 .operands = std::move(arguments),
                 .signature = callee->signature};
}

}  // namespace

void use_vector_forms(types::Context& types, ir::Function& function, bool has_fma) {
  ir::for_each_instruction(function.body, [&](ir::Instruction& each) {
    if (each.op == ir::Op::Binary && each.binary == Binary::Power && is_single_or_double(each.operands[0].type))
      call_instead(types, each, "pyxc_vector_pow", each.operands);
    if (each.op == ir::Op::Call && !each.signature->vector_form.empty())
      each.operands[0].text = each.signature->vector_form + (has_fma ? "_fma" : "");
  });
}

void apply_fastmath(types::Context& types, ir::Function& function) {
  if (function.fastmath) use_vector_forms(types, function, false);
}

// A sum of two products is left alone, so that `a * b - b * a` is still zero.
void contract_products(types::Context& types, ir::Function& function) {
  const analysis::Definitions definitions(function.body);
  std::vector<int> uses(function.values.size());
  ir::for_each_instruction(function.body, [&](const ir::Instruction& each) {
    ir::for_each_operand(each, [&](const ir::Operand& operand) {
      if (operand.kind == ir::Operand::Kind::Value) ++uses[operand.value];
    });
  });
  const auto contract = [&](ir::Builder& builder, ir::Instruction& sum) {
    const ir::Instruction* left = definitions.of(sum.operands[0], Binary::Multiply);
    const ir::Instruction* right = definitions.of(sum.operands[1], Binary::Multiply);
    const ir::Instruction* product = left == nullptr ? right : right == nullptr ? left : nullptr;
    if (product == nullptr || uses[product->result] != 1 || (product->flags & ir::kRounded) != 0) return;
    std::vector<ir::Operand> arguments{product->operands[0], product->operands[1],
                                       sum.operands[product == left ? 1 : 0]};
    if (sum.binary == Binary::Subtract) {
      ir::Operand& subtracted = arguments[product == left ? 2 : 0];
      subtracted = builder.unary(types::Unary::Negate, subtracted);
    }
    call_instead(types, sum, "__builtin_fma", std::move(arguments));
  };
  ir::for_each_region(function.body, [&](ir::Region& region) {
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(types, function, region);
    for (ir::Instruction& each : original) {
      builder.loc = each.loc;
      if (each.op == ir::Op::Binary && each.binary <= Binary::Subtract && is_single_or_double(each.operands[0].type))
        contract(builder, each);
      region.push_back(std::move(each));
    }
  });
}

}  // namespace pyxc::passes
