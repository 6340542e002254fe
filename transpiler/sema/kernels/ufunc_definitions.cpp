#include "sema/kernels/ufunc_definitions.h"

#include <algorithm>
#include <limits>

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

struct UfuncDefinition {
  const Source* element = nullptr;

  size_t inputs() const { return element->parameters->size(); }
  std::string element_name() const { return "ufunc.element." + element->qualified_name; }
};

// Unlike those of other helpers, its annotations must hold.
Expr* apply_ufunc_element(Context& cx, const Source& element, const Call& call) {
  for (size_t index = 0; index < call.arguments.size(); ++index) {
    if (constrained(cx, element.module, *element.parameters->at(index).annotation, call.arguments[index])) continue;
    reject(call.loc, fmt::format("ufunc '{}' does not take ({})", element.qualified_name,
                                 describe_types(cx, types_of(call.arguments))));
  }
  return call_value(cx, library_global(cx, element.module, element.qualified_name, call.loc), call);
}

Expr* forward_ufunc(Context& cx, const UfuncDefinition& ufunc, const char* handler, Call call) {
  const Loc loc = call.loc;
  call.arguments.insert(
      call.arguments.begin(),
      structure_value(cx, {.family = "ufunc", .names = {"element", "name", "inputs"}},
                      {name_value(cx, ufunc.element_name(), loc), text_value(cx, ufunc.element->qualified_name, loc),
                       int_value(cx, static_cast<int64_t>(ufunc.inputs()), loc)},
                      loc));
  return try_library(cx, handler, call);
}

Intrinsic ufunc_by_name(const UfuncDefinition& ufunc) {
  return [ufunc](Context& cx, const Call& call) {
    const bool has_only_numbers =
        call.keywords.empty() && call.arguments.size() == ufunc.inputs() &&
        std::ranges::all_of(call.arguments, [](const Expr* each) { return each->type->is_numeric(); });
    // Numbers that the library holds are never weak.
    if (has_only_numbers && (in_library(cx) || settings(cx).dialect == Dialect::Numba)) {
      return apply_ufunc_element(cx, *ufunc.element, call);
    }
    return forward_ufunc(cx, ufunc, "ufunc.call", call);
  };
}

Intrinsic ufunc_on_arrays(const UfuncDefinition& ufunc, const char* handler) {
  return [ufunc, handler](Context& cx, const Call& call) {
    const bool has_array = std::ranges::any_of(call.arguments, [](const Expr* each) { return is_array(each->type); });
    return has_array ? forward_ufunc(cx, ufunc, handler, call) : nullptr;
  };
}

}  // namespace

std::multimap<std::string, Intrinsic> ufunc_entry_points(Context& cx, const Source& element,
                                                         const syntax::Call& decorator) {
  const UfuncDefinition ufunc{.element = &element};
  std::multimap<std::string, Intrinsic> found;
  found.emplace(ufunc.element_name(),
                [&element](Context& inner, const Call& call) { return apply_ufunc_element(inner, element, call); });
  for (const syntax::Expr* argument : decorator.arguments) {
    const auto* literal = argument->as<syntax::StringLiteral>();
    if (literal == nullptr) {
      cx.error(Diag::Directive, argument->loc, "this must be a string");
    } else if (const std::string& name = literal->text; name.starts_with("numpy.")) {
      found.emplace(name, ufunc_by_name(ufunc));
      if (ufunc.inputs() == 2) found.emplace(name + ".outer", ufunc_on_arrays(ufunc, "ufunc.outer"));
    } else {
      const bool is_in_place = ufunc.inputs() == 2 && name.starts_with("operator.i");
      found.emplace(name, ufunc_on_arrays(ufunc, is_in_place ? "ufunc.in_place" : "ufunc.operator"));
    }
  }
  return found;
}

void add_non_finite_constants(Intrinsics& intrinsics) {
  const auto add = [&](const std::string& name, double value) {
    intrinsics.attributes.emplace(
        name, [value](Context& cx, const Call& call) { return real(cx, cx.types.double_, value, call.loc); });
  };
  for (const std::string module : {"math", "cmath", "numpy"}) {
    add(module + ".inf", std::numeric_limits<double>::infinity());
    add(module + ".nan", std::numeric_limits<double>::quiet_NaN());
  }
}

}  // namespace pyxc::sema::kernels
