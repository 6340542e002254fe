// What the library lacks is done by the real function, on Python objects. The result stays an object.
#include <algorithm>

#include "sema/kernels/frames.h"
#include "sema/kernels/times.h"

namespace pyxc::sema::kernels {
namespace {

// Whether the object that stands for the value is as good as the value itself. That of a container is only a copy.
bool survives_boxing(Context& cx, TypeRef type, bool is_only_read) {
  static const Names kImmutable = {"none", "ellipsis", "text",   "literal",    "dtype",
                                   "name", "tuple",    "slice",  "optional",   "range",
                                   "str",  "module",   "member", "int_member", "enumeration"};
  const Structure* structure = structure_of(cx, type);
  if (structure == nullptr) return !type->is(Kind::Pointer);
  if (structure->family == "list" || structure->family == "set" || structure->family == "dict") return is_only_read;
  const TypeRef named = structure->family == "type" ? structure->argument : type;
  return structure->family == "str" || structure->family == "time_array" || is_time(cx, named) ||
         (kImmutable.contains(structure->family) &&
          std::all_of(structure->members.begin(), structure->members.end(),
                      [&](TypeRef member) { return survives_boxing(cx, member, is_only_read); }));
}

bool survives_boxing(Context& cx, const Call& call, bool is_only_read) {
  const auto survives = [&](const Expr* value) { return survives_boxing(cx, value->type, is_only_read); };
  return std::all_of(call.arguments.begin(), call.arguments.end(), survives) &&
         std::all_of(call.keywords.begin(), call.keywords.end(),
                     [&](const auto& each) { return survives(each.second); });
}

Expr* call_boxed(Context& cx, Expr* callee, const Call& call) {
  Exprs operands = {as_object(cx, callee)};
  std::vector<std::string> names(call.arguments.size());
  for (Expr* argument : call.arguments) operands.push_back(as_object(cx, argument));
  for (const auto& [name, value] : call.keywords) {
    names.push_back(name);
    operands.push_back(as_object(cx, value));
  }
  Expr* result = make(cx, ExprKind::ObjectCall, cx.types.object, call.loc, std::move(operands));
  result->names = std::move(names);
  return stable(cx, result);
}

bool has_python_attribute(const std::string& family, const std::string& name) {
  static const Names kOfArrays = {
      "T",        "all",      "any",      "argmax",   "argmin", "argpartition", "argsort",   "astype",  "base",
      "byteswap", "choose",   "clip",     "compress", "conj",   "conjugate",    "copy",      "ctypes",  "cumprod",
      "cumsum",   "data",     "diagonal", "dot",      "fill",   "flags",        "flat",      "flatten", "imag",
      "item",     "mT",       "max",      "mean",     "min",    "nonzero",      "partition", "prod",    "put",
      "ravel",    "real",     "repeat",   "reshape",  "round",  "searchsorted", "sort",      "squeeze", "std",
      "sum",      "swapaxes", "take",     "tobytes",  "tolist", "trace",        "transpose", "var",     "view"};
  static const Names kOfNumbers = {"bit_length", "bit_count", "is_integer"};
  return family == "object" || family == "datetime" || family == "timedelta" || family == "text" || family == "str" ||
         family == "dtype" || ((family == "array" || family == "time_array") && kOfArrays.contains(name)) ||
         (family == "number" && kOfNumbers.contains(name));
}

}  // namespace

bool is_foreign(Context& cx, const Expr* value) {
  const Structure* name = structure_of(cx, value->type, "name");
  return value->type->is_object() || (name != nullptr && !is_library_name(cx, name->text));
}

Expr* as_object(Context& cx, Expr* value) { return stable(cx, convert(cx, value, cx.types.object)); }

Expr* call_on_objects(Context& cx, const std::string& name, const Call& call) {
  const std::string prefix = name.substr(0, name.find('.'));
  if (prefix == "numba" || prefix == "iteration" || prefix == "conversion") return nullptr;
  const bool only_reads = (prefix == "numpy" && !name.ends_with("shuffle")) || prefix == "builtins" || prefix == "math";
  if (!survives_boxing(cx, call, only_reads)) return nullptr;
  need_objects(cx, call.loc,
               fmt::format("the library has no {}({})", name, describe_types(cx, types_of(call.arguments))));
  if (call.arguments.empty() || prefix != family_of(cx, call.arguments[0]->type)) {
    return call_boxed(cx, name_value(cx, name == "operator.setattr" ? "builtins.setattr" : name, call.loc), call);
  }
  Expr* method = load_attribute(cx, as_object(cx, call.arguments[0]), name.substr(prefix.size() + 1), call.loc);
  return call_boxed(cx, normalised(cx, method),
                    {Exprs(call.arguments.begin() + 1, call.arguments.end()), call.keywords, call.loc});
}

Expr* call_object_value(Context& cx, Expr* callee, const Call& call) {
  if (!survives_boxing(cx, call, false)) {
    reject_unsupported(call.loc, "a Python function cannot be given a kernel's own list, set, dict or function");
  }
  return call_boxed(cx, callee, call);
}

Expr* attribute_on_objects(Context& cx, Expr* value, const std::string& name, Loc loc) {
  const std::string family = family_of(cx, value->type);
  if (!has_python_attribute(family, name) || (in_library(cx) && family != "object")) return nullptr;
  need_objects(cx, loc, fmt::format("the library has no {}.{}", family, name));
  return normalised(cx, load_attribute(cx, as_object(cx, value), name, loc));
}

}  // namespace pyxc::sema::kernels
