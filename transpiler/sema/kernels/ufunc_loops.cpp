// The inner loops of ufuncs, as NumPy calls them: with the address of each operand, the extents, and the steps.
#include <algorithm>

#include "sema/kernels/arrays.h"
#include "sema/kernels/boxing.h"
#include "sema/kernels/entry_functions.h"
#include "sema/kernels/frames.h"
#include "sema/kernels/outer_loops.h"
#include "sema/parts.h"

namespace pyxc::sema::kernels {
namespace {

struct LoopOperand {
  TypeRef type = nullptr;       // as the kernel takes or gives it
  std::vector<size_t> extents;  // of its core axes: positions among the loop's `dimensions`
  bool is_output = false;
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
  changed.settings.parallel = false;  // it is the loop around the kernel that threads share
  return structure_type(cx, std::move(changed));
}

// NumPy passes operands of any strides, whatever the signature says. They keep its layouts only if the kernel needs
// them.
void relax_layouts(Context& cx, TypeRef function, std::vector<LoopOperand>& operands, const EntryRequest& request) {
  Types strided = request.parameters;
  for (TypeRef& type : strided) {
    if (is_array(type)) type = array_type(cx, type->element, type->axes.size(), Layout::Any);
  }
  try {
    instantiate(cx, function, strided, nullptr, request.loc);
    for (size_t index = 0; index < operands.size(); ++index) operands[index].type = strided[index];
  } catch (const TypingError&) {
    instantiate(cx, function, request.parameters, nullptr, request.loc);
  }
}

std::vector<LoopOperand> elementwise_operands(Context& cx, TypeRef function, const EntryRequest& request) {
  std::vector<LoopOperand> operands;
  for (const TypeRef type : request.parameters) {
    if (!type->is_numeric()) reject(request.loc, fmt::format("a ufunc takes numbers, and not {}", describe(cx, type)));
    operands.push_back({type});
  }
  const TypeRef result = instantiate(cx, function, request.parameters, request.result, request.loc).result;
  if (!result->is_numeric())
    reject(request.loc, fmt::format("a ufunc gives a number, and not {}", describe(cx, result)));
  operands.push_back({result});
  return operands;
}

// The loop itself is the library's, over arrays that have more axes, so the passes treat it as any other.
const Instance& loop_instance(Context& cx, bool is_elementwise, TypeRef function,
                              const std::vector<LoopOperand>& operands, bool is_parallel, Loc loc) {
  constexpr size_t kAxesOfLaunch = 3;  // as in device_ufuncs.py
  const Settings& own = structure_of(cx, function)->settings;
  const char* name = !is_elementwise ? "intrinsics.generalized_loop"
                     : own.offloads  ? "intrinsics.elementwise_launch"
                                     : "intrinsics.elementwise_loop";
  const size_t loop_axes = is_elementwise && own.offloads ? kAxesOfLaunch : 1;
  Types arrays;
  Types layouts;
  for (const LoopOperand& each : operands) {
    const bool is_number = !is_array(each.type);
    const Layout layout = is_number ? Layout::Any : layout_of(each.type);
    const size_t rank = loop_axes + (is_number ? 0 : each.type->axes.size());
    arrays.push_back(
        array_type_with(cx, is_number ? each.type : each.type->element, std::vector(rank, types::Axis::Strided), loc));
    layouts.push_back(family_value(cx, "text",
                                   is_number               ? ""
                                   : layout == Layout::Any ? "A"
                                   : layout == Layout::C   ? "C"
                                                           : "F"));
  }
  const Settings chosen{.fastmath = own.fastmath, .parallel = is_parallel, .offloads = own.offloads};
  return instantiate(cx, synthetic_kernel(cx, *find_function(cx, name)->sources[0], chosen),
                     {inlined_kernel(cx, function, nullptr), tuple_type(cx, arrays), tuple_type(cx, layouts)}, nullptr,
                     loc);
}

// Makes those arrays from NumPy's arguments, and calls the loop.
class UfuncLoop {
 public:
  UfuncLoop(Context& cx, const Exprs& parameters, Loc loc)
      : cx_(cx),
        data_(parameters[0]),
        dimensions_(parameters[1]),
        steps_(parameters[2]),
        kernel_(parameters[3]),
        loc_(loc) {}

  void emit_call(const Instance& loop, const std::vector<LoopOperand>& operands) {
    const Types& arrays = structure_of(cx_, loop.parameters[1])->members;
    Exprs views;
    size_t next_step = operands.size();
    for (const LoopOperand& each : operands) {
      const size_t index = views.size();
      Exprs extents{item(dimensions_, 0)};
      Exprs strides{item(steps_, index)};
      for (const size_t position : each.extents) {
        extents.push_back(item(dimensions_, position));
        strides.push_back(item(steps_, next_step++));
      }
      if (extents.size() < arrays[index]->axes.size()) {
        extents.push_back(size_constant(1));
        strides.push_back(size_constant(each.type->element->bits / 8));
      }
      if (is_array(each.type)) check_contiguous(each.type, extents, strides);
      Exprs parts{type_argument(cx_, arrays[index], loc_), item(data_, index)};
      parts.insert(parts.end(), extents.begin(), extents.end());
      parts.insert(parts.end(), strides.begin(), strides.end());
      views.push_back(once(cx_, call_with_any_arguments(cx_, "kernel_operand_view", parts, arrays[index], loc_)));
    }
    const Exprs arguments{captured(loop.parameters[0]), tuple_value(cx_, views, loc_),
                          static_value(cx_, loop.parameters[2], loc_)};
    emit_evaluate(cx_, call_instance(cx_, loop, static_value(cx_, loop.callee, loc_), arguments, loc_));
  }

 private:
  Expr* size_constant(int64_t value) { return integer(cx_, cx_.types.ssize, value, loc_); }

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

  // The first of the extents and of the strides are those of the loop.
  void check_contiguous(TypeRef core, const Exprs& extents, const Exprs& strides) {
    if (layout_of(core) == Layout::Any) return;
    const size_t rank = core->axes.size();
    Expr* expected = size_constant(core->element->bits / 8);
    for (size_t count = 0; count < rank; ++count) {
      const size_t axis = layout_of(core) == Layout::C ? rank - count : count + 1;
      Expr* is_long = binary(cx_, types::Binary::Greater, cx_.types.bint, extents[axis], size_constant(1), loc_);
      Expr* differs = binary(cx_, types::Binary::NotEqual, cx_.types.bint, strides[axis], expected, loc_);
      emit_if(cx_, logical_and(cx_, is_long, differs),
              [&] { emit_raise(cx_, "ValueError", "this ufunc needs contiguous operands", loc_); });
      expected = once(cx_, binary(cx_, types::Binary::Multiply, cx_.types.ssize, expected, extents[axis], loc_));
    }
  }

  Context& cx_;
  Expr* data_;
  Expr* dimensions_;
  Expr* steps_;
  Expr* kernel_;
  Loc loc_;
};

// Python calls the loop of a ufunc for devices as it does a kernel, with arrays that it has broadcast.
checked::Function* make_launching_entry(Context& cx, const Instance& loop, const Source& source) {
  const Loc loc = source.loc;
  const auto fill = [&](const Exprs& parameters) {
    emit_offload_mark(cx, loop, loop.parameters[0], loc);
    Exprs arrays;
    for (const TypeRef type : structure_of(cx, loop.parameters[1])->members) {
      Expr* object = primitive(cx, "argument", {parameters[1], integer_literal(cx, std::ssize(arrays), loc)}, loc);
      as_kernel(cx, {.offloads = true}, [&] { arrays.push_back(stable(cx, unbox(cx, object, type))); });
    }
    const Exprs arguments{stable(cx, unbox(cx, parameters[0], loop.parameters[0])), tuple_value(cx, arrays, loc),
                          static_value(cx, loop.parameters[2], loc)};
    Expr* result = stable(cx, call_instance(cx, loop, static_value(cx, loop.callee, loc), arguments, loc));
    emit(cx, StmtKind::Return, loc, box(cx, result));
  };
  return make_entry_helper(cx, "launch_" + source.qualified_name, call_entry_signature(cx), loc, fill);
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
  const Exprs arguments{with_function_type(cx, kernel, with_numpy_errors(cx, kernel->type)),
                        tuple_value(cx, cores, call.loc), tuple_value(cx, outputs, call.loc),
                        tuple_value(cx, call.arguments, call.loc)};
  return call_library(cx, "intrinsics.generalized_call", {arguments, {}, call.loc});
}

CompiledEntry compile_ufunc_loop(Context& cx, EntryRequest request) {
  const Structure& ufunc = *structure_of(cx, request.kernel);
  const TypeRef function = with_numpy_errors(cx, ufunc.members[0]);
  const Source& source = *structure_of(cx, function)->source;
  if (!request.loc.known()) request.loc = source.loc;
  const bool is_elementwise = ufunc.text.empty();
  std::vector<LoopOperand> operands =
      is_elementwise ? elementwise_operands(cx, function, request) : generalized_operands(cx, ufunc.text, request);
  if (!is_elementwise) relax_layouts(cx, function, operands, request);
  const Settings& chosen = structure_of(cx, ufunc.members[0])->settings;
  const Instance& instance = loop_instance(cx, is_elementwise, function, operands, chosen.parallel, request.loc);
  const TypeRef result = is_elementwise ? operands.back().type : none_type(cx);
  if (chosen.offloads) return {make_launching_entry(cx, instance, source), &instance, result};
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
    UfuncLoop(cx, parameters, source.loc).emit_call(instance, operands);
  };
  checked::Function* made =
      make_entry_helper(cx, "loop_" + source.qualified_name, std::move(signature), source.loc, fill);
  return {made, &instance, result};
}

}  // namespace pyxc::sema::kernels
