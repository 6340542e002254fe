#include "sema/kernels/type_text.h"

#include <algorithm>

#include "sema/kernels/containers.h"
#include "sema/kernels/taichi/hooks.h"
#include "syntax/unparse.h"

namespace pyxc::sema::kernels {
namespace {

std::string in_quotes(const std::string& text) {
  const bool is_simple = std::none_of(text.begin(), text.end(), [](char each) {
    return each == '"' || each == '\\' || static_cast<unsigned char>(each) < ' ';
  });
  return is_simple ? '"' + text + '"' : syntax::text_repr(text);
}

std::string as_tuple_text(const std::string& items, size_t count) { return "(" + items + (count == 1 ? ",)" : ")"); }

std::string array_text(TypeRef array, const std::string& element) {
  const size_t rank = array->axes.size();
  const Layout layout = layout_of(array);
  std::string axes;
  for (size_t axis = 0; axis < rank; ++axis) {
    const bool is_unit = layout == Layout::C ? axis + 1 == rank : layout == Layout::Fortran && axis == 0;
    axes += fmt::format("{}{}", axis == 0 ? "" : ", ", is_unit ? "::1" : ":");
  }
  const std::string text =
      rank == 0 ? fmt::format("Array({}, 0, \"C\")", element) : fmt::format("{}[{}]", element, axes);
  return array->element->is_const ? "readonly(" + text + ")" : text;
}

// Of an option of a stencil, as Python spells the value.
std::string option_text(Context& cx, TypeRef value) {
  if (const Types* items = sequence_items(cx, value)) {
    std::string text;
    for (const TypeRef each : *items) text += (text.empty() ? "" : ", ") + option_text(cx, each);
    return as_tuple_text(text, items->size());
  }
  if (const std::optional<double> number = real_of_constant(cx, value)) return syntax::float_repr(*number);
  const Structure& known = *structure_of(cx, value);
  if (known.family == "text") return in_quotes(known.text);
  if (known.family != "literal") return type_text(cx, value);
  if (known.argument->is(Kind::Bool)) return known.integer != 0 ? "True" : "False";
  return std::to_string(known.integer);
}

std::string typed_names_text(Context& cx, const std::map<std::string, TypeRef>& items) {
  std::string text;
  for (const auto& [name, type] : items)
    text += fmt::format("{}\"{}\": {}", text.empty() ? "" : ", ", name, type_text(cx, type));
  return "{" + text + "}";
}

std::string function_text(Context& cx, const Structure& kernel) {
  const UserFunction* function = user_function(cx, kernel.source);
  if (function == nullptr) reject_unsupported(kernel.source->loc, "this function cannot be passed to or from Python");
  std::string text = "function(" + in_quotes(function->identity());
  if (!kernel.members.empty()) text += ", " + typed_names_text(cx, mapping_items(kernel));
  const Settings& chosen = kernel.settings;
  if (chosen.fastmath) text += ", fastmath=True";
  if (chosen.on_grid) text += ", grid=True";
  if (chosen.offloads) text += ", offload=True";
  if (chosen.parallel) text += ", parallel=True";
  if (!chosen.checks_bounds) text += ", boundscheck=False";
  if (!chosen.checks_division) text += ", error_model=\"numpy\"";
  if (!chosen.locals.empty()) text += ", locals=" + typed_names_text(cx, chosen.locals);
  if (kernel.argument == nullptr) return text + ")";
  std::string signatures;
  for (const TypeRef each : structure_of(cx, kernel.argument)->members)
    signatures += (signatures.empty() ? "" : ", ") + in_quotes(signature_text(cx, each));
  return text + ", signatures=[" + signatures + "])";
}

std::string tuple_text(Context& cx, const Structure& tuple) {
  if (tuple.text.empty()) return "Tuple(" + as_tuple_text(types_text(cx, tuple.members), tuple.members.size()) + ")";
  std::string text = "named(" + in_quotes(tuple.text);
  for (size_t index = 0; index < tuple.members.size(); ++index)
    text += fmt::format(", {}={}", tuple.names[index], type_text(cx, tuple.members[index]));
  return text + ")";
}

std::string container_text(Context& cx, const Container& container) {
  const std::string name = container.family == "list" ? "List" : container.family == "set" ? "Set" : "Dict";
  return fmt::format("{}{}({})", name, container.is_typed || name == "Dict" ? "Type" : "",
                     types_text(cx, container.arguments));
}

std::string structure_text(Context& cx, TypeRef type, const Structure& known) {
  const std::string& family = known.family;
  if (std::string text = taichi::spelling(cx, type); !text.empty()) return text;
  if (family == "none" || family == "ellipsis") return family;
  if (family == "str") return "unicode_type";
  if (family == "datetime" || family == "timedelta") {
    const std::string unit = in_quotes(structure_of(cx, known.members[1])->text);
    return fmt::format("{}({})", family == "datetime" ? "NPDatetime" : "NPTimedelta", unit);
  }
  if (family == "time_array") return array_text(known.members[0], type_text(cx, denoted_type(cx, known.members[1])));
  if (family == "enumeration") return "name(" + in_quotes(known.text) + ")";
  if (family == "member" || family == "int_member") return family + "(" + in_quotes(known.text) + ")";
  if (family == "tuple") return tuple_text(cx, known);
  if (family == "function") return function_text(cx, known);
  if (family == "literal") return "literal(" + option_text(cx, type) + ")";
  if (family == "optional") return "Optional(" + type_text(cx, known.members[1]) + ")";
  if (family == "slice") return known.members[2] == none_type(cx) ? "slice2_type" : "slice3_type";
  if (family == "dtype" || family == "type") return family + "(" + type_text(cx, known.argument) + ")";
  if (family == "vectorized" && known.text.empty()) return "vectorized(" + type_text(cx, known.members[0]) + ")";
  if (family == "vectorized")
    return fmt::format("guvectorized({}, {})", type_text(cx, known.members[0]), in_quotes(known.text));
  std::string rest;
  if (family == "stencil") {
    for (const auto& [name, value] : mapping_items(*structure_of(cx, known.argument)))
      rest += fmt::format(", {}={}", name, option_text(cx, value));
    return "stencil(" + type_text(cx, known.members[0]) + rest + ")";
  }
  if (family == "named_class") {
    for (const std::string& field : known.names) rest += ", " + in_quotes(field);
  } else if (family != "text" && family != "name" && family != "module" && family != "overloaded") {
    return "pyobject";
  }
  return family + "(" + in_quotes(known.text) + rest + ")";
}

}  // namespace

std::string type_text(Context& cx, TypeRef type) {
  if (is_array(type)) return array_text(type, number_name(type->element->unqualified));
  if (type->is_numeric()) return number_name(type->unqualified);
  if (const std::optional<Container> container = container_of(cx, type)) return container_text(cx, *container);
  const Structure* known = structure_of(cx, type);
  return known != nullptr ? structure_text(cx, type, *known) : "pyobject";
}

std::string types_text(Context& cx, const Types& types) {
  std::string text;
  for (const TypeRef each : types) text += (text.empty() ? "" : ", ") + type_text(cx, each);
  return text;
}

std::string signature_text(Context& cx, TypeRef signature) {
  const Structure& known = *structure_of(cx, signature);
  Types parameters;
  for (const TypeRef each : known.members) parameters.push_back(denoted_type(cx, each));
  if (known.argument == nullptr) return as_tuple_text(types_text(cx, parameters), parameters.size());
  return type_text(cx, known.argument) + "(" + types_text(cx, parameters) + ")";
}

}  // namespace pyxc::sema::kernels
