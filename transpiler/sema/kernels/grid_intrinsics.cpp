// What only the threads of a grid have: shared and local arrays, the addresses that atomics take, and their own
// `print`.
#include <algorithm>
#include <utility>

#include "sema/kernels/arrays.h"
#include "sema/kernels/frames.h"
#include "sema/kernels/grids.h"

namespace pyxc::sema::kernels {
namespace grid_intrinsics {
namespace {

constexpr int64_t kMostLocalBytes = int64_t{256} << 10U;  // half of the stack that a thread has on the CPU
constexpr int64_t kMostSharedBytes = int64_t{228} << 10U;
constexpr size_t kMostPrintedBools = 6;

struct LaunchedSharedBytes {
  Variable* variable = nullptr;
};

// An array whose size is known when compiling.
struct FixedArray {
  TypeRef element = nullptr;
  std::vector<int64_t> extents;
  int64_t count = 1;

  int64_t item_size() const { return element->bits / 8; }
};

FixedArray fixed_array(Context& cx, const Call& call, const char* kind, int64_t most_bytes) {
  FixedArray array{named_type(cx, call.arguments.at(1))};
  if (array.element == nullptr || !array.element->is_numeric())
    reject(call.loc, fmt::format("a {} array cannot have the dtype {}", kind, describe(cx, call.arguments[1]->type)));
  Expr* shape = call.arguments[0];
  for (const Expr* extent : structure_of(cx, shape->type, "tuple") != nullptr ? members_of(cx, shape) : Exprs{shape}) {
    if (extent->kind != ExprKind::Integer || extent->integer < 0)
      reject(call.loc, fmt::format("the shape of a {} array must be made of constant integers, none negative", kind));
    array.extents.push_back(extent->integer);
    array.count *= std::min(extent->integer, most_bytes + 1);
    if (array.count * array.item_size() > most_bytes)
      reject(call.loc, fmt::format("a {} array can have at most {} bytes", kind, most_bytes));
  }
  if (array.extents.empty()) reject(call.loc, fmt::format("a {} array must have at least one axis", kind));
  return array;
}

// `first_extent` is null unless that is not the one in `array`.
Expr* array_at(Context& cx, const FixedArray& array, Expr* address, Expr* first_extent, Loc loc) {
  const size_t rank = array.extents.size();
  const TypeRef type = array_type_with(cx, array.element, array_type(cx, array.element, rank, Layout::C)->axes, loc);
  Exprs sizes(2 * rank);
  int64_t stride = array.item_size();
  for (size_t axis = rank; axis-- > 0; stride *= array.extents[axis]) {
    sizes[axis] = int_value(cx, array.extents[axis], loc);
    sizes[rank + axis] = int_value(cx, stride, loc);
  }
  if (first_extent != nullptr) sizes[0] = first_extent;
  sizes.insert(sizes.begin(), {type_argument(cx, type, loc), cast(cx, address, cx.types.pointer(cx.types.char_))});
  return call_with_any_arguments(cx, "grid_array_at", std::move(sizes), type, loc);
}

Expr* shared_array(Context& cx, const Call& call) {
  const Loc loc = call.loc;
  const FixedArray array = fixed_array(cx, call, "shared", kMostSharedBytes);
  Expr* extent = nullptr;
  if (array.count == 0 && array.extents.size() == 1) {
    extent = binary(cx, types::Binary::DivideC, cx.types.long_, launched_shared_bytes(cx, loc),
                    int_value(cx, array.item_size(), loc), loc);
  }
  Expr* bytes = int_value(cx, array.count * array.item_size(), loc);
  return array_at(cx, array, call_runtime(cx, "grid_shared_block", {{bytes}, {}, loc}), extent, loc);
}

Expr* local_array(Context& cx, const Call& call) {
  const Loc loc = call.loc;
  const FixedArray array = fixed_array(cx, call, "local", kMostLocalBytes);
  Variable* storage = hidden_local(cx, cx.types.array(array.element, std::max<int64_t>(array.count, 1)), "local", loc);
  return array_at(cx, array, address_of(cx, variable(cx, storage, loc), loc), nullptr, loc);
}

Expr* element_address(Context& cx, const Call& call) {
  Exprs indices;
  for (Expr* index : members_of(cx, call.arguments.at(1))) indices.push_back(view_operand(cx, index));
  Expr* element = array_element(cx, call.arguments[0], indices, call.loc);
  element->wraps = true;
  element->checks = settings(cx).checks_bounds;
  return address_of(cx, element, call.loc);
}

// ---- Printing. A line is one call, so that those of several threads do not mix.

// Text, or a number.
using Printed = std::pair<std::string, Expr*>;

void add_printed(Context& cx, Expr* value, std::vector<Printed>& pieces, Loc loc) {
  const TypeRef type = value->type;
  if (const std::string* text = text_of(cx, value)) {
    pieces.emplace_back();
    for (const char each : *text) pieces.back().first += each == '%' ? std::string("%%") : std::string(1, each);
  } else if (is_none_value(cx, value)) {
    pieces.emplace_back("None", nullptr);
  } else if (type->is(Kind::Bool)) {
    pieces.emplace_back("", value);
  } else if (type->is_integral()) {
    pieces.emplace_back(type->is_signed ? "%ld" : "%lu", convert(cx, value, integer_type(cx, 64, type->is_signed)));
  } else if (type->is(Kind::Float)) {
    pieces.emplace_back("%f", convert(cx, value, cx.types.double_));
  } else if (type->is(Kind::Complex)) {
    pieces.emplace_back("(%f", convert(cx, attribute_of(cx, value, "real", loc), cx.types.double_));
    pieces.emplace_back("%+fj)", convert(cx, attribute_of(cx, value, "imag", loc), cx.types.double_));
  } else if (structure_of(cx, type, "tuple") != nullptr) {
    const Exprs members = members_of(cx, value);
    pieces.emplace_back("(", nullptr);
    for (size_t index = 0; index < members.size(); ++index) {
      if (index != 0) pieces.emplace_back(", ", nullptr);
      add_printed(cx, members[index], pieces, loc);
    }
    pieces.emplace_back(members.size() == 1 ? ",)" : ")", nullptr);
  } else {
    reject(loc, fmt::format("device code cannot print {}", describe(cx, type)));
  }
}

bool is_printed_bool(const Printed& piece) { return piece.first.empty() && piece.second != nullptr; }

// OpenCL prints no string but a literal, so each value of a bool has a call of its own.
void emit_print(Context& cx, std::vector<Printed> pieces, Loc loc) {
  if (const auto found = std::ranges::find_if(pieces, is_printed_bool); found != pieces.end()) {
    const auto print_as = [&](const char* word) {
      *found = {word, nullptr};
      emit_print(cx, pieces, loc);
    };
    return emit_if(
        cx, found->second, [&] { print_as("True"); }, [&] { print_as("False"); });
  }
  std::string format;
  Exprs arguments;
  for (const auto& [text, value] : pieces) {
    format += text;
    if (value != nullptr) arguments.push_back(value);
  }
  arguments.insert(arguments.begin(), text_value(cx, format + "\n", loc));
  emit_evaluate(cx, call_runtime(cx, "grid_print", {arguments, {}, loc}));
}

Expr* print(Context& cx, const Call& call) {
  if (!is_on_grid(cx)) return nullptr;
  if (!call.keywords.empty()) reject(call.loc, "'print' takes no keywords in device code");
  std::vector<Printed> pieces;
  for (Expr* each : call.arguments) {
    if (!pieces.empty()) pieces.emplace_back(" ", nullptr);
    add_printed(cx, each, pieces, call.loc);
  }
  if (std::cmp_greater(std::ranges::count_if(pieces, is_printed_bool), kMostPrintedBools))
    reject(call.loc, fmt::format("device code can print at most {} bools on a line", kMostPrintedBools));
  emit_print(cx, std::move(pieces), call.loc);
  return none_value(cx, call.loc);
}

void add_all(Intrinsics& intrinsics) {
  intrinsics.functions.insert({{"intrinsics.shared_array", shared_array},
                               {"intrinsics.local_array", local_array},
                               {"intrinsics.element_address", element_address},
                               {"builtins.print", print}});
}

}  // namespace
}  // namespace grid_intrinsics

void add_grid_intrinsics(Intrinsics& intrinsics) { grid_intrinsics::add_all(intrinsics); }

bool is_on_grid(Context& cx) { return !machine(cx).frames.empty() && settings(cx).on_grid; }

Expr* as_called_here(Context& cx, Expr* function, Loc loc) {
  Structure callee = *structure_of(cx, function->type);
  if (callee.source->is_library || callee.settings.on_grid == is_on_grid(cx)) return function;
  if (callee.settings.on_grid)
    reject(loc, fmt::format("'{}' is device code, which only a CUDA kernel can call", callee.source->qualified_name));
  callee.settings.on_grid = true;
  callee.settings.parallel = false;
  return with_function_type(cx, function, structure_type(cx, std::move(callee)));
}

Expr* launched_shared_bytes(Context& cx, Loc loc) {
  Variable*& bytes = cx.part<grid_intrinsics::LaunchedSharedBytes>().variable;
  if (bytes == nullptr) {
    bytes = cx.module.own(Variable{"shared_bytes", cx.unique_cname("launched_", "shared_bytes"), cx.types.long_,
                                   Variable::Storage::Static, loc});
    cx.module.statics.push_back(bytes);
  }
  return variable(cx, bytes, loc);
}

}  // namespace pyxc::sema::kernels
