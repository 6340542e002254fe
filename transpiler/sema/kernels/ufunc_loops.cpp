// The inner loops of ufuncs, as NumPy calls them: with the address of each operand, the extents, and the steps.
#include <algorithm>

#include "sema/kernels/boxing.h"
#include "sema/kernels/entry_functions.h"
#include "sema/kernels/frames.h"
#include "sema/parts.h"

namespace pyxc::sema::kernels {
namespace {

struct LoopOperand {
  TypeRef type = nullptr;       // as the kernel takes or gives it
  std::vector<size_t> extents;  // of its core axes: positions among the loop's `dimensions`
  bool is_output = false;

  TypeRef element() const { return is_array(type) ? type->element->unqualified : type; }
};

// "(n,m),()->(n)"
std::vector<LoopOperand> operands_of_layout(const std::string& layout, Loc loc) {
  std::vector<LoopOperand> operands;
  std::vector<std::string> names;
  const size_t arrow = layout.find("->");
  for (size_t open = layout.find('('); open != std::string::npos; open = layout.find('(', open + 1)) {
    const size_t close = layout.find(')', open);
    if (close == std::string::npos) reject(loc, fmt::format("'{}' is not the layout of a ufunc", layout));
    LoopOperand& operand = operands.emplace_back(LoopOperand{.is_output = open > arrow});
    for (size_t start = open + 1; start < close;) {
      const size_t end = std::min(layout.find(',', start), close);
      const std::string name = layout.substr(start, end - start);
      if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
      operand.extents.push_back(1 + static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin()));
      start = end + 1;
    }
  }
  return operands;
}

std::vector<LoopOperand> generalized_operands(Context& cx, const std::string& layout, const EntryRequest& request) {
  std::vector<LoopOperand> operands = operands_of_layout(layout, request.loc);
  if (operands.size() != request.parameters.size()) {
    reject(request.loc, fmt::format("the layout '{}' has {} operands, and the kernel takes {}", layout, operands.size(),
                                    request.parameters.size()));
  }
  for (size_t index = 0; index < operands.size(); ++index) {
    const TypeRef type = operands[index].type = request.parameters[index];
    const size_t axes = operands[index].extents.size();
    const bool fits = is_array(type) ? type->axes.size() == axes || (axes == 0 && type->axes.size() == 1)
                                     : type->is_numeric() && axes == 0 && !operands[index].is_output;
    if (!fits)
      reject(request.loc,
             fmt::format("operand {} of the layout '{}' cannot be {}", index + 1, layout, describe(cx, type)));
  }
  return operands;
}

TypeRef with_numpy_errors(Context& cx, TypeRef function) {
  Structure changed = *structure_of(cx, function);
  changed.settings.checks_division = false;
  return structure_type(cx, std::move(changed));
}

// NumPy passes operands of any strides, whatever the signature says.
const Instance& strided_instance(Context& cx, TypeRef function, std::vector<LoopOperand>& operands,
                                 const EntryRequest& request) {
  Types strided = request.parameters;
  for (TypeRef& type : strided) {
    if (is_array(type)) type = array_type(cx, type->element, type->axes.size(), Layout::Any);
  }
  try {
    const Instance& instance = instantiate(cx, function, strided, nullptr, request.loc);
    for (size_t index = 0; index < operands.size(); ++index) operands[index].type = strided[index];
    return instance;
  } catch (const TypingError&) {
    return instantiate(cx, function, request.parameters, nullptr, request.loc);
  }
}

class UfuncLoop {
 public:
  UfuncLoop(Context& cx, const Instance& instance, const std::vector<LoopOperand>& operands, const Exprs& parameters,
            Loc loc)
      : cx_(cx),
        instance_(instance),
        operands_(operands),
        dimensions_(parameters[1]),
        all_steps_(parameters[2]),
        kernel_(parameters[3]),
        loc_(loc) {
    for (size_t index = 0; index < operands.size(); ++index) {
      addresses_.push_back(item(parameters[0], index));
      steps_.push_back(item(all_steps_, index));
    }
  }

  void emit_elementwise() {
    Expr* count = item(dimensions_, 0);
    Exprs views;
    for (size_t index = 0; index < operands_.size(); ++index)
      views.push_back(view(operands_[index].type, addresses_[index], {count, steps_[index]}));
    const Exprs arguments{captured(instance_.parameters[0]), tuple_value(cx_, views, loc_)};
    emit_evaluate(cx_, call_instance(cx_, instance_, static_value(cx_, instance_.callee, loc_), arguments, loc_));
  }

  void emit_generalized() {
    std::vector<Exprs> shapes;  // of each operand: its extents, and then its strides
    size_t next_step = operands_.size();
    for (const LoopOperand& each : operands_) {
      Exprs& shape = shapes.emplace_back();
      for (const size_t position : each.extents) shape.push_back(item(dimensions_, position));
      for (size_t axis = 0; axis < each.extents.size(); ++axis) shape.push_back(item(all_steps_, next_step++));
      if (!is_array(each.type)) continue;
      if (each.extents.empty() && !each.type->axes.empty())
        shape = {size_constant(1), size_constant(each.element()->bits / 8)};
      check_contiguous(each.type, shape);
    }
    Expr* kernel = captured(instance_.callee);
    const RangeOperands turns{size_constant(0), cast(cx_, item(dimensions_, 0), cx_.types.ulonglong), size_constant(1)};
    emit_range(cx_, turns, loc_, [&](Expr* turn, uint32_t) {
      Exprs arguments;
      for (size_t index = 0; index < operands_.size(); ++index) {
        const TypeRef type = operands_[index].type;
        Expr* first = make(cx_, ExprKind::Index, cx_.types.char_, loc_, {addresses_[index], times(turn, steps_[index])});
        Expr* address = address_of(cx_, first, loc_);
        arguments.push_back(is_array(type) ? view(type, address, shapes[index])
                                           : once(cx_, deref(cx_, cast(cx_, address, cx_.types.pointer(type)), loc_)));
      }
      emit_evaluate(cx_, call_instance(cx_, instance_, kernel, arguments, loc_));
    });
  }

 private:
  Expr* size_constant(int64_t value) { return integer(cx_, cx_.types.ssize, value, loc_); }
  Expr* is_equal(Expr* a, Expr* b) { return binary(cx_, types::Binary::Equal, cx_.types.bint, a, b, loc_); }
  Expr* times(Expr* a, Expr* b) { return binary(cx_, types::Binary::Multiply, cx_.types.ssize, a, b, loc_); }

  Expr* item(Expr* pointer, size_t index) {
    return once(cx_, make(cx_, ExprKind::Index, pointer->type->element, loc_,
                          {pointer, size_constant(static_cast<int64_t>(index))}));
  }

  Expr* captured(TypeRef type) {
    if (is_static(cx_, type)) return static_value(cx_, type, loc_);
    Expr* held = variable(cx_, hidden_local(cx_, type, "captured", loc_), loc_);
    with_gil_held(cx_, loc_, [&] { emit_assign(cx_, held, unbox(cx_, cast(cx_, kernel_, cx_.types.object), type)); });
    return stable(cx_, held);
  }

  // `shape` has the extents and then the strides.
  Expr* view(TypeRef type, Expr* address, const Exprs& shape) {
    Exprs parts{type_argument(cx_, type, loc_), address};
    parts.insert(parts.end(), shape.begin(), shape.end());
    if (shape.empty()) parts.push_back(size_constant(0));
    return once(cx_, call_with_any_arguments(cx_, "kernel_operand_view", parts, type, loc_));
  }

  void check_contiguous(TypeRef array, const Exprs& shape) {
    if (layout_of(array) == Layout::Any) return;
    const size_t rank = array->axes.size();
    Expr* expected = size_constant(array->element->bits / 8);
    for (size_t count = 0; count < rank; ++count) {
      const size_t axis = layout_of(array) == Layout::C ? rank - 1 - count : count;
      Expr* is_long = binary(cx_, types::Binary::Greater, cx_.types.bint, shape[axis], size_constant(1), loc_);
      emit_if(cx_, logical_and(cx_, is_long, logical_not(cx_, is_equal(shape[rank + axis], expected))),
              [&] { emit_raise(cx_, "ValueError", "this ufunc needs contiguous operands", loc_); });
      expected = once(cx_, times(expected, shape[axis]));
    }
  }

  Context& cx_;
  const Instance& instance_;
  const std::vector<LoopOperand>& operands_;
  Expr* dimensions_;
  Expr* all_steps_;
  Expr* kernel_;
  Loc loc_;
  Exprs addresses_;
  Exprs steps_;
};

// The library's loop over arrays of one axis, which the passes treat as any other.
const Instance& elementwise_instance(Context& cx, TypeRef function, std::vector<LoopOperand>& operands,
                                     const EntryRequest& request) {
  for (const TypeRef type : request.parameters) {
    if (!type->is_numeric()) reject(request.loc, fmt::format("a ufunc takes numbers, and not {}", describe(cx, type)));
  }
  const TypeRef result = instantiate(cx, function, request.parameters, request.result, request.loc).result;
  if (!result->is_numeric()) reject(request.loc, fmt::format("a ufunc gives a number, and not {}", describe(cx, result)));
  Types arrays = request.parameters;
  arrays.push_back(result);
  for (TypeRef& type : arrays) operands.push_back({type = array_type(cx, type, 1, Layout::Any)});
  const Source& loop = *find_function(cx, "intrinsics.ufunc_loop")->sources[0];
  const TypeRef callee = synthetic_kernel(cx, loop, {.fastmath = structure_of(cx, function)->settings.fastmath});
  return instantiate(cx, callee, {inlined_kernel(cx, function, nullptr), tuple_type(cx, arrays)}, nullptr, request.loc);
}

}  // namespace

TypeRef inlined_kernel(Context& cx, TypeRef function, TypeRef signatures) {
  Structure inlined = *structure_of(cx, with_numpy_errors(cx, function));
  Source source = *inlined.source;
  source.is_inlined = true;
  inlined.source = cx.module.own(std::move(source));
  inlined.argument = signatures;
  return structure_type(cx, std::move(inlined));
}

Expr* with_function_type(Context& cx, Expr* function, TypeRef type) {
  const Exprs captured = members_of(cx, function);
  return assembled(cx, type, function->loc, [&](size_t index, TypeRef) { return captured[index]; });
}

Expr* call_generalized(Context& cx, Expr* ufunc, const Call& call) {
  const std::vector<LoopOperand> operands = operands_of_layout(structure_of(cx, ufunc->type)->text, call.loc);
  if (operands.size() != call.arguments.size() || !call.keywords.empty())
    reject(call.loc, fmt::format("in a kernel, this ufunc takes its {} inputs and outputs in order", operands.size()));
  Exprs cores;
  Exprs outputs;
  for (const LoopOperand& each : operands) {
    Exprs axes;
    for (const size_t position : each.extents) axes.push_back(int_value(cx, static_cast<int64_t>(position), call.loc));
    cores.push_back(tuple_value(cx, axes, call.loc));
    outputs.push_back(bool_value(cx, each.is_output, call.loc));
  }
  Expr* kernel = member_of(cx, ufunc, 0);
  const Exprs arguments{with_function_type(cx, kernel, with_numpy_errors(cx, kernel->type)), tuple_value(cx, cores, call.loc),
                        tuple_value(cx, outputs, call.loc), tuple_value(cx, call.arguments, call.loc)};
  return call_library(cx, "intrinsics.generalized_call", {arguments, {}, call.loc});
}

CompiledEntry compile_ufunc_loop(Context& cx, EntryRequest request) {
  const Structure& ufunc = *structure_of(cx, request.kernel);
  const TypeRef function = with_numpy_errors(cx, ufunc.members[0]);
  const Source& source = *structure_of(cx, function)->source;
  if (!request.loc.known()) request.loc = source.loc;
  const bool is_elementwise = ufunc.text.empty();
  std::vector<LoopOperand> operands;
  if (!is_elementwise) operands = generalized_operands(cx, ufunc.text, request);
  const Instance& instance = is_elementwise ? elementwise_instance(cx, function, operands, request)
                                            : strided_instance(cx, function, operands, request);

  const TypeRef sizes = cx.types.pointer(cx.types.ssize);
  types::Signature signature{.result = cx.types.int_,
                             .parameters = {{"data", cx.types.pointer(cx.types.pointer(cx.types.char_))},
                                            {"dimensions", sizes},
                                            {"steps", sizes},
                                            {"kernel", cx.types.raw_object}},
                             .failure = types::Failure::Value,
                             .error_value = "-1",
                             .nogil = true};
  const auto fill = [&](const Exprs& parameters) {
    cx.has_gil = false;
    UfuncLoop loop(cx, instance, operands, parameters, source.loc);
    is_elementwise ? loop.emit_elementwise() : loop.emit_generalized();
  };
  checked::Function* made =
      make_entry_helper(cx, "loop_" + source.qualified_name, std::move(signature), source.loc, fill);
  return {made, &instance, is_elementwise ? operands.back().element() : none_type(cx)};
}

}  // namespace pyxc::sema::kernels
