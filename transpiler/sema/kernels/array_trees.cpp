#include "sema/kernels/array_trees.h"

#include <algorithm>
#include <array>

#include "sema/kernels/arrays.h"
#include "sema/kernels/frames.h"
#include "sema/view_calls.h"

namespace pyxc::sema::kernels {
namespace {

// Each follows the enumeration of its operators.
constexpr auto kBinaryUfuncs =
    std::to_array<const char*>({"add", "subtract", "multiply", "matmul", "true_divide", "floor_divide", "remainder",
                                "power", "left_shift", "right_shift", "bitwise_and", "bitwise_or", "bitwise_xor"});
constexpr auto kUnaryUfuncs = std::to_array<std::pair<const char*, const char*>>(
    {{"pos", "positive"}, {"neg", "negative"}, {"invert", "invert"}});
constexpr auto kComparisonUfuncs = std::to_array<std::pair<const char*, const char*>>({{"eq", "equal"},
                                                                                       {"ne", "not_equal"},
                                                                                       {"lt", "less"},
                                                                                       {"le", "less_equal"},
                                                                                       {"gt", "greater"},
                                                                                       {"ge", "greater_equal"}});

bool is_python_number_type(Context& cx, TypeRef type) {
  return type == cx.types.long_ || type == cx.types.double_ || type == cx.types.double_complex;
}

}  // namespace

ArrayTree::Value ArrayTree::evaluate(const syntax::Expr& expr, Use use) {
  if (Expr* value = spelled_value(expr, use)) return {value};
  const ArraySurvey survey = survey_arrays(cx, expr);
  return survey.is_operation() ? operation(expr, use) : leaf(expr, survey, use);
}

// What kernels know when compiling, where other code has only an object. Null for anything else.
Expr* ArrayTree::spelled_value(const syntax::Expr& expr, Use use) {
  const Loc loc = expr.loc;
  const auto all_of = [&](const syntax::Exprs& parts, Use each_use) {
    Exprs values;
    for (const syntax::Expr* part : parts) {
      values.push_back(part == nullptr ? none_value(cx, loc) : evaluate(*part, each_use).expr);
    }
    return values;
  };
  if (const auto* tuple = expr.as<syntax::Tuple>()) {
    const auto is_starred = [](const syntax::Expr* each) { return each->is<syntax::Starred>(); };
    if (std::any_of(tuple->elements.begin(), tuple->elements.end(), is_starred)) return nullptr;
    return tuple_value(cx, all_of(tuple->elements, use), loc);
  }
  if (const auto* slice = expr.as<syntax::Slice>()) {
    Exprs bounds = all_of({slice->lower, slice->upper, slice->step}, Use::Index);
    for (Expr*& bound : bounds)
      bound = bound->type->is_object() ? stable(cx, coerce(cx, bound, cx.types.long_)) : bound;
    return call_library(cx, "builtins.slice", {std::move(bounds), {}, loc});
  }
  const auto* text = expr.as<syntax::StringLiteral>();
  const auto* literal = expr.as<syntax::Constant>();
  if ((text != nullptr && text->prefix < syntax::StringLiteral::Prefix::Bytes) ||
      (literal != nullptr && literal->value != syntax::Constant::Value::Null)) {
    return kernels::evaluate(cx, top_frame(cx), expr);
  }
  if (const std::string name = numpy_name(cx, expr); !name.empty() && is_library_name(cx, name)) {
    use_numpy(expr);
    return library_value(cx, name, loc);
  }
  const std::string builtin = builtin_name(cx, expr);
  const bool is_dtype = builtin == "bool" || builtin == "int" || builtin == "float" || builtin == "complex";
  return is_dtype ? name_value(cx, "builtins." + builtin, loc) : nullptr;
}

ArrayTree::Value ArrayTree::operation(const syntax::Expr& expr, Use use) {
  const Loc loc = expr.loc;
  if (const auto* source = expr.as<syntax::Call>()) return call(*source);
  if (const auto* attribute = expr.as<syntax::Attribute>()) {
    return {attribute_of(cx, evaluate(*attribute->value, use).expr, attribute->attribute.text, loc), true};
  }
  if (const auto* subscript = expr.as<syntax::Subscript>()) {
    Expr* whole = evaluate(*subscript->value, use == Use::Index ? Use::Read : use).expr;
    Expr* key = evaluate(*subscript->index, Use::Index).expr;
    return {call_library(cx, "operator.getitem", {{whole, key}, {}, loc}), true};
  }
  if (const auto* pair = expr.as<syntax::BinOp>()) {
    return operator_on(operator_name(pair->op), kBinaryUfuncs.at(static_cast<size_t>(pair->op)),
                       {pair->left, pair->right}, loc);
  }
  if (const auto* comparison = expr.as<syntax::Compare>()) {
    const auto [name, ufunc] = kComparisonUfuncs.at(static_cast<size_t>(comparison->ops[0]));
    return operator_on(name, ufunc, {comparison->left, comparison->comparators[0]}, loc);
  }
  const auto& single = expr.get<syntax::UnaryOp>();
  const auto [name, ufunc] = kUnaryUfuncs.at(static_cast<size_t>(single.op));
  return operator_on(name, ufunc, {single.operand}, loc);
}

// Between numbers an operator has the typing of kernels, and its ufunc has NumPy's.
ArrayTree::Value ArrayTree::operator_on(const std::string& name, const std::string& ufunc,
                                        const syntax::Exprs& operands, Loc loc) {
  std::vector<Value> values;
  for (const syntax::Expr* each : operands) values.push_back(evaluate(*each, Use::Read));
  const bool are_numbers =
      std::all_of(values.begin(), values.end(), [](const Value& each) { return each.expr->type->is_numeric(); });
  return apply(are_numbers ? "numpy." + ufunc : "operator." + name, values, loc);
}

// The library takes every number of the types of Python's for a weak one, and no array.
Exprs ArrayTree::for_promotion(const std::vector<Value>& operands, Loc loc) {
  const bool has_narrow_type = std::any_of(operands.begin(), operands.end(), [&](const Value& each) {
    const TypeRef type = (is_array(each.expr->type) ? each.expr->type->element : each.expr->type)->unqualified;
    return type->is_numeric() && !type->is(Kind::Bool) && !is_python_number_type(cx, type);
  });
  Exprs arguments;
  for (const Value& each : operands) {
    const bool would_weaken = each.is_strong && has_narrow_type && is_python_number_type(cx, each.expr->type);
    arguments.push_back(would_weaken ? call_library(cx, "numpy.asarray", {{each.expr}, {}, loc}) : each.expr);
  }
  return arguments;
}

ArrayTree::Value ArrayTree::apply(const std::string& name, const std::vector<Value>& operands, Loc loc) {
  const bool is_strong = std::any_of(operands.begin(), operands.end(),
                                     [](const Value& each) { return each.is_strong || is_array(each.expr->type); });
  return {call_library(cx, name, {for_promotion(operands, loc), {}, loc}), is_strong};
}

ArrayTree::Value ArrayTree::call(const syntax::Call& source) {
  std::string name = numpy_name(cx, *source.function);
  syntax::Exprs arguments = source.arguments;
  if (name.empty()) {
    const auto& method = source.function->get<syntax::Attribute>();
    name = "array." + method.attribute.text;
    arguments.insert(arguments.begin(), method.value);
  } else {
    use_numpy(*source.function);
  }
  const bool is_pure = is_pure_array_call(name, source);
  std::vector<Value> operands;
  for (const syntax::Expr* each : arguments) operands.push_back(evaluate(*each, is_pure ? Use::Read : Use::Written));
  Call made{{}, {}, source.loc};
  for (const Value& each : operands) made.arguments.push_back(each.expr);
  if (is_pure) made.arguments = for_promotion(operands, source.loc);
  for (const syntax::Keyword& keyword : source.keywords) {
    made.keywords.emplace_back(keyword.name.text, evaluate(*keyword.value, is_pure ? Use::Index : Use::Written).expr);
  }
  if (name.starts_with("numpy.")) return {call_value(cx, library_value(cx, name, source.loc), made), true};
  Expr* method = attribute_of(cx, made.arguments[0], name.substr(name.find('.') + 1), source.loc);
  made.arguments.erase(made.arguments.begin());
  return {call_value(cx, method, made), true};
}

Settings array_settings(Context& cx) {
  return {.dialect = Dialect::NumPy, .checks_bounds = cx.directives.on("boundscheck"), .checks_division = false};
}

Expr* view_as_array(Context& cx, Expr* view, bool is_written) {
  const Loc loc = view->loc;
  view = once(cx, view);
  if (view->type->is_ndarray) return view;
  const TypeRef declared = view->type->element;
  const TypeRef number = kernel_number(cx, declared);
  emit_if(cx, view_is_none(cx, view),
          [&] { emit_raise(cx, "TypeError", "a memoryview that is None is no array", loc); });
  if (declared->is_approximate) {
    emit_if(
        cx,
        binary(cx, types::Binary::NotEqual, cx.types.bint, size_of(cx, declared, loc), size_of(cx, number, loc), loc),
        [&] {
          emit_raise(cx, "TypeError", fmt::format("'{}' is not of the size that is declared for it", declared->name),
                     loc);
        });
  }
  // A part of a contiguous memoryview keeps its type, so only the unit stride can be relied on.
  std::vector<types::Axis> axes = view->type->axes;
  std::replace(axes.begin(), axes.end(), types::Axis::Follow, types::Axis::Strided);
  return once(cx, cast(cx, view,
                       array_type_with(cx, cx.types.qualified(number, declared->is_const || !is_written), axes, loc)));
}

Expr* as_python_number(Context& cx, Expr* number) {
  const TypeRef type = number->type;
  const TypeRef wide = type->is(Kind::Bool)    ? cx.types.bool8
                       : type->is_integral()   ? cx.types.long_
                       : type->is(Kind::Float) ? cx.types.double_
                                               : cx.types.double_complex;
  return stable(cx, convert(cx, number, wide));
}

}  // namespace pyxc::sema::kernels
