// Calls of the runtime's functions, which the stubs declare: by name, or by overload.
#include "sema/numbers.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

// No container in memory has more items than this power of two.
constexpr int kLengthBits = 60;

bool parameter_accepts(Context& cx, TypeRef parameter, const Expr* argument) {
  const TypeRef type = argument->type;
  if (parameter == cx.types.object) return true;
  if (parameter->is_object()) return type->is_object() && !is_none(argument) && type->cls->derives_from(parameter->cls);
  if (parameter->is(Kind::Bool)) return type->is(Kind::Bool);
  if (parameter->character == types::Character::Unicode) return type->character == types::Character::Unicode;
  if (parameter == cx.types.char_) return types::same(type, parameter) && argument->exactness == Exactness::Declared;
  if (parameter->is(Kind::Integer)) {
    const bool boxes_to_int = (type->is(Kind::Integer) && type->character != types::Character::Unicode) ||
                              (type->is(Kind::Enum) && !is_python_enumeration(cx, type));
    return boxes_to_int && always_fits(argument, parameter);
  }
  if (parameter->is(Kind::Float) || parameter->is(Kind::Complex)) {
    return type->kind == parameter->kind && type->rank <= parameter->rank;
  }
  return parameter->is(Kind::Pointer) && type->is_pointer_like() && pointer_converts(type, parameter);
}

// The number of parameters that are more specific than `object`, or -1 if the arguments do not fit.
int specificity(Context& cx, const types::Signature& signature, const Exprs& arguments) {
  const size_t count = signature.parameters.size();
  if (arguments.size() < count || (arguments.size() > count && !signature.packed)) return -1;
  int score = 0;
  for (size_t index = 0; index < count; ++index) {
    const TypeRef parameter = signature.parameters[index].type;
    if (!parameter_accepts(cx, parameter, arguments[index])) return -1;
    if (parameter != cx.types.object) ++score;
  }
  return score;
}

Expr* call_primitive(Context& cx, const checked::Primitive& callee, Exprs arguments, Loc loc, TypeRef result_type) {
  const types::Signature* signature = callee.type->signature;
  if (!signature->nogil && !require_gil(cx, loc, "an operation on a Python object")) return cx.failed(loc);
  for (size_t index = 0; index < arguments.size(); ++index) {
    const TypeRef type = index < signature->parameters.size() ? signature->parameters[index].type : cx.types.object;
    if (type != cx.types.ctype) arguments[index] = coerce(cx, arguments[index], type);
  }
  if (any_error(arguments)) return cx.failed(loc);
  TypeRef type = callee.type;
  if (result_type != nullptr && result_type != signature->result) {
    types::Signature retyped = *signature;
    retyped.result = result_type;
    type = cx.types.function(std::move(retyped));
  }
  Expr* result = raw_call(cx, symbol(cx, type, callee.cname, loc), std::move(arguments), loc);
  result->never_none = result->type->is_builtin();
  result->non_negative = callee.is_non_negative;
  if (callee.is_weak || result->type->is(Kind::Bool)) result->exactness = Exactness::Weak;
  if (callee.is_non_negative && result->type == cx.types.ssize && signature->parameters[0].type->is_builtin()) {
    result->magnitude_bits = kLengthBits;
  }
  return result;
}

}  // namespace

Expr* primitive(Context& cx, std::string_view name, Exprs arguments, Loc loc, TypeRef result) {
  const auto found = cx.module.primitives.find(name);
  if (found == cx.module.primitives.end()) throw InternalError(fmt::format("no stub declares '{}'", name));
  const types::Signature& signature = *found->second.type->signature;
  if (arguments.size() < signature.parameters.size() ||
      (arguments.size() > signature.parameters.size() && !signature.variadic)) {
    throw InternalError(fmt::format("the stub '{}' does not take {} arguments", name, arguments.size()));
  }
  return call_primitive(cx, found->second, std::move(arguments), loc, result);
}

Expr* overloaded(Context& cx, const std::string& key, const Exprs& arguments, Loc loc) {
  const auto found = cx.overloads.find(key);
  if (found == cx.overloads.end()) return nullptr;
  if (any_error(arguments)) return cx.failed(loc);
  const checked::Primitive* best = nullptr;
  int best_score = -1;
  for (const Overload& candidate : found->second) {
    const int score = specificity(cx, *candidate.primitive->type->signature, arguments);
    if (score > best_score) {
      best = candidate.primitive;
      best_score = score;
    }
  }
  if (best == nullptr) return nullptr;
  Expr* result = call_primitive(cx, *best, arguments, loc, nullptr);
  if (!best->is_status || is_error(result)) return result;
  return block(cx, [&] {
    emit_evaluate(cx, result);
    return none(cx, loc);
  });
}

}  // namespace pyxc::sema
