#include "advice/costs.h"

#include <algorithm>

#include "ir/walk.h"

namespace pyxc::advice {
namespace {

using CostKind = report::Cost::Kind;

struct RuntimeWording {
  std::string_view parts;  // any one of these, separated by spaces, is in the function's C name
  CostKind kind;
  std::string_view what;  // empty for what costs nothing
  double weight;
};

// The first row that matches counts.
constexpr RuntimeWording kRuntimeWordings[] = {
    {"_argument _bind stack_check closure_cell is_plain_float is_small_int loop_start unpacked_item", {}, "", 0},
    {"READ_CHAR is_immediate pyxc_range_ tagged_from_ tagged_unbox both_strings", {}, "", 0},
    {"tagged_box", CostKind::Boxing, "makes a Python object of a number", 8},
    {"tagged_get_item", CostKind::Python, "reads an item of a Python object", 8},
    {"_by_parts", CostKind::Python, "looks a key up in a Python object", 8},
    {"likely_str_", CostKind::Python, "calls a method, directly if the object is a str", 15},
    {"tagged_set_item", CostKind::Python, "sets an item of a Python object", 8},
    {"tagged_range_next", CostKind::Python, "counts with a Python int", 1},
    {"pyxc_tagged_", CostKind::Python,
     "tests the types of Python values, and computes without objects if they are ints or floats", 2},
    {"raise_uninitialised", CostKind::Check, "checks that a view has been assigned", 0.3},
    {"raise_unbound", CostKind::Check, "checks that a variable has been assigned", 0.3},
    {"check_none view_raise_none", CostKind::Check, "checks for None", 0.3},
    {"slice_raise", CostKind::Check, "checks a slice", 0.3},
    {"check_exact check_instance has_type", CostKind::Check, "checks the type of an object", 1},
    {"may_be_overridden", CostKind::Check, "checks for an override in Python", 1},
    {"ndarray_new ndarray_copy view_duplicate", CostKind::Allocation, "allocates an array", 40},
    {"container_new container_copy", CostKind::Allocation, "allocates a container", 40},
    {"items_push items_reserve items_extend items_open mapping_add members_add", CostKind::Allocation,
     "may grow a container", 2},
    {"text_from_integer text_from_double text_slice text_join text_transform", CostKind::Allocation, "makes a string",
     30},
    {"_acquire", CostKind::Boxing, "takes a view of an object's buffer", 25},
    {"view_to_object ndarray_to_object", CostKind::Boxing, "makes a Python object for an array", 60},
    {"_to_object box_real _to_bytes _to_str PyLong_From PyFloat_From", CostKind::Boxing,
     "makes a Python object of a C value", 8},
    {"_from_object kernel_unbox _from_text", CostKind::Boxing, "converts a Python object to a C value", 2},
    {"build_list empty_list PySequence_List", CostKind::Allocation, "makes a list", 25},
    {"build_tuple PySequence_Tuple", CostKind::Allocation, "makes a tuple", 15},
    {"build_dict PyDict_New builtin_dict", CostKind::Allocation, "makes a dict", 30},
    {"build_set empty_set PySet_New", CostKind::Allocation, "makes a set", 30},
    {"PySlice_New", CostKind::Allocation, "makes a slice object", 15},
    {"function_new", CostKind::Allocation, "makes a function object", 40},
    {"cell_new box_new", CostKind::Allocation, "makes a cell for a variable that an inner function shares", 15},
    {"instance_blank", CostKind::Allocation, "makes an instance", 25},
    {"pyxc_format_ join_strings _interpolate", CostKind::Allocation, "formats a string", 40},
    {"_concatenate _repeat", CostKind::Allocation, "copies a sequence into a new one", 25},
    {"call_expected", CostKind::Python, "calls a Python function, directly if it is still the module's own", 8},
    {"cached_method_find", CostKind::Python, "looks up a method, through a cache", 3},
    {"cached_call_method", CostKind::Python, "calls a Python method, found through a cache", 22},
    {"pyxc_attribute_", CostKind::Python, "uses an attribute of a Python object, through a cache", 5},
    {"method_find", CostKind::Python, "looks up a method", 10},
    {"call_method method_call", CostKind::Python, "calls a Python method", 30},
    {"pyxc_call", CostKind::Python, "calls a Python function", 30},
    {"pyxc_global_ namespace_", CostKind::Python, "looks up or sets a global name", 3},
    {"pyxc_cell_", CostKind::Python, "uses a variable that an inner function shares", 2},
    {"_attribute GetAttr SetAttr getattr hasattr", CostKind::Python, "uses an attribute of a Python object", 12},
    {"_get_slice _get_range _set_slice", CostKind::Python, "slices a Python object", 30},
    {"object_get_item object_get_index", CostKind::Python, "reads an item of a Python object", 15},
    {"object_set_item object_set_index", CostKind::Python, "sets an item of a Python object", 15},
    {"dict_get dict_set dict_contains", CostKind::Python, "looks up a key in a dict", 12},
    {"_get_index tuple_item", CostKind::Python, "reads an item of a sequence", 2},
    {"_set_index _set_char", CostKind::Python, "sets an item of a sequence", 2},
    {"_append", CostKind::Python, "appends an object", 5},
    {"loop_source GetIter", CostKind::Python, "starts to iterate over a Python object", 10},
    {"_next", CostKind::Python, "takes the next item of a Python object", 4},
    {"pyxc_unpack", CostKind::Python, "unpacks a Python object", 5},
    {"str_length", {}, "", 0},
    {"_length", CostKind::Python, "takes the length of a Python object", 1},
    {"_truth", CostKind::Python, "tests a Python object", 1},
    {"_contains", CostKind::Python, "searches a Python object", 15},
    {"_equal _less _greater", CostKind::Python, "compares Python objects", 3},
    {"set_add display_add PySet_Add", CostKind::Python, "adds an object to a set", 12},
    {"_add _subtract _multiply _divide _remainder _power _shift_ _bit_ _negative _positive _invert add_to_owned",
     CostKind::Python, "does arithmetic on Python objects", 10},
    {"pyxc_import", CostKind::Python, "imports", 100},
    {"pyxc_raise pyxc_reraise assertion_fail", CostKind::Python, "raises an exception", 100},
    {"pyxc_handler_ pyxc_exception_", CostKind::Python, "handles an exception", 20},
    {"pyxc_with_", CostKind::Python, "runs a context manager", 30},
};

const RuntimeWording* wording_of(std::string_view cname) {
  if (!cname.starts_with("pyxc_") && !cname.starts_with("Py")) return nullptr;
  for (const RuntimeWording& row : kRuntimeWordings) {
    for (std::string_view rest = row.parts; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find(' '));
      if (cname.find(part) != std::string_view::npos) return &row;
      rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    }
  }
  return nullptr;
}

std::optional<Price> price_of_call(const ir::Instruction& call, const ir::Function& function) {
  const ir::Operand& callee = call.operands.front();
  if (call.signature->with_gil) return price_of_taking_the_gil();
  // A C method is reached through a pointer, and takes its instance without any work.
  if (callee.kind != ir::Operand::Kind::Symbol) return std::nullopt;
  const bool has_object = touches_object(call, function);
  const RuntimeWording* row = wording_of(callee.text);
  if (row != nullptr && row->what.empty()) return std::nullopt;
  if (row != nullptr && (has_object || row->kind == CostKind::Check || row->kind == CostKind::Allocation))
    return Price{row->kind, std::string(row->what), row->weight, has_object && row->kind != CostKind::Check};
  if (!has_object) return std::nullopt;
  const std::string name = callee.text.substr(callee.text.starts_with("pyxc_") ? 5 : 0);
  return Price{CostKind::Python, fmt::format("works on Python objects (`{}`)", name), 15, true};
}

}  // namespace

bool touches_object(const ir::Instruction& call, const ir::Function& function) {
  const auto is_object = [](const ir::Operand& each) { return each.type != nullptr && each.type->is_object(); };
  return (call.result != ir::kNone && function.values[call.result]->is_object()) ||
         std::any_of(call.operands.begin(), call.operands.end(), is_object);
}

Price price_of_taking_the_gil() { return {CostKind::Gil, "takes the GIL", 40}; }

std::optional<Price> price_of(const ir::Instruction& instruction, const ir::Function& function) {
  switch (instruction.op) {
    case ir::Op::Call: return price_of_call(instruction, function);
    case ir::Op::Yield: return Price{CostKind::Python, "yields", 15, true};
    case ir::Op::Gil:
      if ((instruction.flags & ir::kAcquire) != 0) return price_of_taking_the_gil();
      return Price{CostKind::Gil, "releases the GIL, and takes it back", 40};
    case ir::Op::CheckIndex:
      if ((instruction.flags & ir::kChecks) != 0) return Price{CostKind::Check, "checks an index", 0.3};
      if ((instruction.flags & ir::kWraps) != 0) return Price{CostKind::Check, "checks for a negative index", 0.2};
      return std::nullopt;
    case ir::Op::Unary:
    case ir::Op::Binary: {
      if (!ir::can_fail(instruction)) return std::nullopt;
      const bool divides = instruction.op == ir::Op::Binary && instruction.binary >= types::Binary::TrueDivide &&
                           instruction.binary <= types::Binary::Modulo;
      return Price{CostKind::Check, std::string(divides ? kChecksDivisor : "checks for overflow"), 0.2};
    }
    default: return std::nullopt;
  }
}

}  // namespace pyxc::advice
