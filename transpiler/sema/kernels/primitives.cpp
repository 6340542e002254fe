// Calls from the library to the functions of the runtime.
#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

Expr* runtime_argument(Context& cx, Expr* value, TypeRef type) {
  const std::string* text = text_of(cx, value);
  if (text != nullptr && (type == nullptr || !type->is_object())) return c_string(cx, *text, value->loc);
  if (type == nullptr || type == cx.types.ctype) {
    const Structure* structure = structure_of(cx, value->type);
    const bool names_type = structure != nullptr && (structure->family == "dtype" || structure->family == "type");
    return names_type ? type_argument(cx, structure->argument, value->loc) : value;
  }
  if (type->is_object()) return cast(cx, as_object(cx, value), type);
  if (type->is(Kind::Pointer) && is_none_value(cx, value)) return zero(cx, type, value->loc);
  const TypeRef number = type->is_numeric() ? kernel_number(cx, type) : nullptr;
  if (number != nullptr) value = convert(cx, value, number);
  if (value->kind == ExprKind::Integer) return integer(cx, type->unqualified, value->integer, value->loc);
  if (number == nullptr && !value->type->is(Kind::Pointer) && !types::same(value->type, type)) {
    reject(value->loc, fmt::format("cannot pass {} as '{}'", describe(cx, value->type), type->name));
  }
  return cast(cx, value, type->unqualified);
}

}  // namespace

// A result that is declared `ctype` has the type that the first argument names or has.
Expr* call_runtime(Context& cx, const std::string& name, const Call& call) {
  const auto found = cx.module.primitives.find(name);
  if (found == cx.module.primitives.end()) reject(call.loc, fmt::format("no stub declares '{}'", name));
  const checked::Primitive& callee = found->second;
  types::Signature signature = *callee.type->signature;
  const size_t count = signature.parameters.size();
  if (call.arguments.size() < count || (call.arguments.size() > count && !signature.variadic)) {
    reject(call.loc, fmt::format("the stub '{}' takes {} arguments", name, count));
  }
  if (!signature.nogil) need_objects(cx, call.loc, fmt::format("'{}' needs the GIL", name));
  Exprs arguments;
  for (size_t index = 0; index < call.arguments.size(); ++index) {
    const TypeRef type = index < count      ? signature.parameters[index].type
                         : signature.packed ? cx.types.object
                                            : nullptr;
    arguments.push_back(runtime_argument(cx, call.arguments[index], type));
  }
  TypeRef type = callee.type;
  if (signature.result == cx.types.ctype && !arguments.empty()) {
    signature.result = arguments[0]->kind == ExprKind::Type ? arguments[0]->named_type : arguments[0]->type;
    type = cx.types.function(std::move(signature));
  }
  Expr* result = raw_call(cx, symbol(cx, type, callee.cname, call.loc), std::move(arguments), call.loc);
  if (!callee.is_status) return result;
  emit_evaluate(cx, result);
  return none_value(cx, call.loc);
}

}  // namespace pyxc::sema::kernels
