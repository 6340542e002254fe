// The functions of the `cython` module, which spell C operations in Python's syntax.
#include "sema/builtin_forms.h"
#include "sema/builtins.h"
#include "sema/cpp.h"
#include "sema/parallel.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using types::Binary;

Expr* expected_type_argument(Context& cx, const std::string& name, Loc loc) {
  return cx.fail(Diag::Arguments, loc, "the first argument of 'cython.{}' must be a type", name);
}

Expr* magic_cast(Context& cx, const syntax::Call& call) {
  bool checked = false;
  for (const syntax::Keyword& keyword : call.keywords) {
    const auto* flag = keyword.value->as<syntax::Constant>();
    if (keyword.name.text != "typecheck" || flag == nullptr) {
      return cx.fail(Diag::Arguments, keyword.value->loc,
                     "'cython.cast' takes only the keyword 'typecheck', as True or False");
    }
    checked = flag->value == syntax::Constant::Value::True;
  }
  TypeRef type = as_type(cx, *call.arguments[0]);
  if (type == nullptr) return expected_type_argument(cx, "cast", call.loc);
  return explicit_cast(cx, resolve(cx, *call.arguments[1]), type, checked, call.loc);
}

// Where it is not the whole right side of an assignment, `declare` only converts.
Expr* magic_declare(Context& cx, const syntax::Call& call) {
  TypeRef type = as_type(cx, *call.arguments[0]);
  return type == nullptr ? expected_type_argument(cx, "declare", call.loc) : resolve_as(cx, *call.arguments[1], type);
}

Expr* magic_address(Context& cx, const syntax::Call& call) {
  auto* node = cx.tree.make<syntax::AddressOf>(call.loc);
  node->operand = call.arguments[0];
  return resolve(cx, *node);
}

// The operand is not evaluated, so it may be a Python expression even without the GIL.
TypeRef operand_type(Context& cx, const syntax::Expr& operand) {
  Enter enter(cx);
  cx.has_gil = true;
  return resolve(cx, operand)->type;
}

Expr* magic_sizeof(Context& cx, const syntax::Call& call) {
  TypeRef type = as_type(cx, *call.arguments[0]);
  if (type != nullptr && type->is_extension()) type = type->cls->layout;
  if (type == nullptr) type = operand_type(cx, *call.arguments[0]);
  return type->is(Kind::Error) ? cx.failed(call.loc) : size_of(cx, type, call.loc);
}

// Programs compare the result of `typeof` with text, so it is spelled as Cython spells it.
std::string typeof_text(TypeRef type) {
  if (type->is_builtin()) return type->cls->name + " object";
  if (type->is_object()) return type->is_extension() ? type->cls->name : "Python object";
  if (!type->cname.empty()) return type->name;
  if (type->is(Kind::Pointer) && !type->element->is(Kind::Function) && !type->element->is(Kind::Array)) {
    std::string element = typeof_text(type->element);
    return element + (element.back() == '*' ? "*" : " *") + (type->is_const ? "const" : "");
  }
  if (!type->is(Kind::Array)) return type->name;
  std::string extents;
  for (; type->is(Kind::Array); type = type->element) extents += "[" + type->length_text + "]";
  std::string element = typeof_text(type);
  return element + (element.back() == '*' ? "" : " ") + extents;
}

Expr* magic_typeof(Context& cx, const syntax::Call& call) {
  return str_constant(cx, typeof_text(operand_type(cx, *call.arguments[0])), call.loc);
}

template <Binary op>
Expr* magic_division(Context& cx, const syntax::Call& call) {
  Exprs operands;
  for (const syntax::Expr* argument : call.arguments) {
    Expr* operand = prefer_c(resolve(cx, *argument));
    operands.push_back(operand->type->is_real() ? operand : coerce(cx, operand, cx.types.long_));
  }
  if (any_error(operands)) return cx.failed(call.loc);
  TypeRef type = cx.types.promote(operands[0]->type, operands[1]->type);
  return binary(cx, op, type, cast(cx, operands[0], type), cast(cx, operands[1], type), call.loc);
}

Expr* magic_branch_hint(Context& cx, const syntax::Call& call) { return resolve_condition(cx, *call.arguments[0]); }

Expr* magic_dereference(Context& cx, const syntax::Call& call) {
  Expr* pointer = resolve(cx, *call.arguments[0]);
  if (is_error(pointer)) return pointer;
  if (pointer->type->is_cpp_class()) return cpp_operator(cx, "*", {pointer}, call.loc);
  if (!pointer->type->is(Kind::Pointer) && !pointer->type->is(Kind::Array)) {
    return cx.fail(Diag::Operand, call.loc, "cannot dereference '{}'", pointer->type->name);
  }
  return deref(cx, cast(cx, pointer, cx.types.pointer(pointer->type->element)), call.loc);
}

template <syntax::BinaryOperator op, bool gives_new_value>
Expr* magic_step(Context& cx, const syntax::Call& call) {
  return block(cx, [&] {
    Target target = resolve_target(cx, *call.arguments[0], true);
    Expr* before = target.load();
    if (is_error(before)) return before;
    if (before->type->is_cpp_class())
      return cpp_step(cx, before, op == syntax::BinaryOperator::Add, gives_new_value, call.loc);
    if (!before->type->is_real() && !before->type->is(Kind::Pointer)) {
      return cx.fail(Diag::Operand, call.loc, "cannot increment or decrement '{}'", before->type->name);
    }
    before = once(cx, before);
    target.store(apply_binary(cx, op, before, integer_literal(cx, 1, call.loc), call.loc, true));
    return gives_new_value ? target.load() : before;
  });
}

Expr* magic_comma(Context& cx, const syntax::Call& call) {
  return block(cx, [&] {
    for (size_t index = 0; index + 1 < call.arguments.size(); ++index)
      emit_evaluate(cx, resolve(cx, *call.arguments[index]));
    return resolve(cx, *call.arguments.back());
  });
}

struct MagicFunction {
  std::string_view name;
  size_t argument_count;
  Expr* (*expand)(Context&, const syntax::Call&);
};

constexpr MagicFunction kMagicFunctions[] = {
    {"cast", 2, magic_cast},
    {"declare", 2, magic_declare},
    {"address", 1, magic_address},
    {"sizeof", 1, magic_sizeof},
    {"typeof", 1, magic_typeof},
    {"cdiv", 2, magic_division<Binary::DivideC>},
    {"cmod", 2, magic_division<Binary::RemainderC>},
    {"likely", 1, magic_branch_hint},
    {"unlikely", 1, magic_branch_hint},
    {"parallel.threadid", 0, resolve_thread_id},
    {"operator.address", 1, magic_address},
    {"operator.dereference", 1, magic_dereference},
    {"operator.preincrement", 1, magic_step<syntax::BinaryOperator::Add, true>},
    {"operator.predecrement", 1, magic_step<syntax::BinaryOperator::Sub, true>},
    {"operator.postincrement", 1, magic_step<syntax::BinaryOperator::Add, false>},
    {"operator.postdecrement", 1, magic_step<syntax::BinaryOperator::Sub, false>},
    {"operator.comma", 2, magic_comma},
};

}  // namespace

Expr* call_magic(Context& cx, const std::string& name, const syntax::Call& call) {
  for (const MagicFunction& function : kMagicFunctions) {
    if (function.name != name) continue;
    size_t count = call.arguments.size();
    bool fits = count == function.argument_count || (name == "operator.comma" && count > function.argument_count);
    if (fits && (name == "cast" || is_plain(call))) return function.expand(cx, call);
    return cx.fail(Diag::Arguments, call.loc, "'cython.{}' takes {} positional argument{}", name,
                   function.argument_count, function.argument_count == 1 ? "" : "s");
  }
  TypeRef type = as_type(cx, *call.function);
  if (type != nullptr && is_plain(call) && call.arguments.size() == 1) {
    return explicit_cast(cx, resolve(cx, *call.arguments[0]), type, false, call.loc);
  }
  if (name == "parallel.prange")
    return cx.fail(Diag::Parallel, call.loc, "'prange' can only be what a 'for' loop iterates over");
  return cx.unsupported(call.loc, "calling 'cython." + name + "' here");
}

}  // namespace pyxc::sema
