#include "sema/bound_classes.h"

#include <algorithm>

#include "sema/cpp_model.h"

namespace pyxc::sema {
namespace {

constexpr std::string_view kBoundHeader = "\"pyxc/pybind11.h\"";

bool is_bound(const Context& cx, TypeRef type) {
  return type->is_cpp_class() && cx.directives.on("pybind11") && !has_cpp_python_form(type);
}

Expr* call_bound(Context& cx, const std::string& function, TypeRef result, const Exprs& arguments, Loc loc) {
  if (!require_gil(cx, loc, "conversion through pybind11")) return cx.failed(loc);
  types::Signature signature{.result = result, .error_value = "NULL"};
  signature.failure = result->is_object() ? types::Failure::Value : types::Failure::ValueOrCheck;
  for (const Expr* each : arguments) signature.parameters.push_back({"", each->type});
  return raw_call(cx, symbol(cx, cx.types.function(std::move(signature)), function, loc), arguments, loc);
}

void include_pybind11(Context& cx, Loc loc) {
  auto& includes = cx.module.includes;
  const auto is_it = [](const checked::Include& each) { return each.header == kBoundHeader; };
  if (std::none_of(includes.begin(), includes.end(), is_it)) includes.push_back({std::string(kBoundHeader), "", loc});
}

}  // namespace

Expr* bound_to_object(Context& cx, Expr* value) {
  if (!is_bound(cx, value->type)) return nullptr;
  const Loc loc = value->loc;
  include_pybind11(cx, loc);
  Expr* pointer = cast(cx, address_of(cx, value, loc), cx.types.pointer(value->type->unqualified));
  return call_bound(cx, fmt::format("pyxc::to_bound<{}>", value->is_expiring), cx.types.object, {pointer}, loc);
}

Expr* bound_from_object(Context& cx, Expr* object, TypeRef type) {
  const bool is_pointer = type->is(Kind::Pointer);
  const TypeRef cls = (is_pointer ? type->element : type)->unqualified;
  if (!object->type->is_object() || !is_bound(cx, cls)) return nullptr;
  const Loc loc = object->loc;
  include_pybind11(cx, loc);
  Expr* name = c_string(cx, cls->name, loc);
  if (!is_pointer && cls->record->template_name == "std::shared_ptr") {
    CppCode code{cx, loc};
    const std::string source = code.value(object);
    const std::string holder =
        fmt::format("pyxc::bound_holder<{}>({}, {})", cpp_spelling(cls), source, code.value(name));
    return expiring_object(cx, code.finish(code.constructed(cls, holder), cx.types.pointer(cls), true));
  }
  Expr* pointer = call_bound(cx, fmt::format("pyxc::bound_object<{}>", cpp_spelling(cls)), cx.types.pointer(cls),
                             {object, name, boolean(cx, is_pointer, loc)}, loc);
  if (is_error(pointer)) return pointer;
  return is_pointer ? cast(cx, pointer, type) : deref(cx, pointer, loc);
}

}  // namespace pyxc::sema
