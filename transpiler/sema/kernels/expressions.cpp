// The expressions of kernels. Each operation is a call of the library, by name.
#include <algorithm>

#include "sema/kernels/frames.h"
#include "sema/kernels/taichi/hooks.h"

namespace pyxc::sema::kernels {
namespace {

using syntax::CompareOperator;

Expr* negated(Context& cx, Expr* test) {
  if (test->kind == ExprKind::Integer) return bool_value(cx, test->integer == 0, test->loc);
  return stable(cx, cast(cx, logical_not(cx, test), cx.types.bool8));
}

Expr* kernel_constant(Context& cx, const syntax::Constant& literal, Loc loc) {
  switch (literal.value) {
    case syntax::Constant::Value::True: return bool_value(cx, true, loc);
    case syntax::Constant::Value::False: return bool_value(cx, false, loc);
    case syntax::Constant::Value::Ellipsis: return static_value(cx, structure_type(cx, {.family = "ellipsis"}), loc);
    default: return none_value(cx, loc);
  }
}

Expr* kernel_integer(Context& cx, const syntax::IntLiteral& literal, Loc loc) {
  if (!literal.value) reject(loc, "this integer does not fit 64 bits");
  return integer(cx, integer_type(cx, 64, *literal.value <= INT64_MAX), static_cast<int64_t>(*literal.value), loc);
}

Expr* kernel_float(Context& cx, const syntax::FloatLiteral& literal, Loc loc) {
  Expr* number = real(cx, cx.types.double_, literal.value, loc);
  if (!literal.imaginary) return number;
  Expr* whole =
      binary(cx, types::Binary::MakeComplex, cx.types.double_complex, real(cx, cx.types.double_, 0, loc), number, loc);
  whole->exactness = Exactness::Weak;
  return stable(cx, whole);
}

Expr* evaluate_slice(Context& cx, Frame& frame, const syntax::Slice& slice, Loc loc) {
  Exprs bounds;
  for (const syntax::Expr* part : {slice.lower, slice.upper, slice.step}) {
    bounds.push_back(part == nullptr ? none_value(cx, loc) : evaluate(cx, frame, *part));
  }
  return call_library(cx, "builtins.slice", {bounds, {}, loc});
}

Expr* evaluate_joined_string(Context& cx, Frame& frame, const syntax::JoinedStr& joined, Loc loc) {
  Exprs parts;
  std::string whole;
  bool is_constant = true;
  for (const syntax::Expr* part : joined.parts) {
    const auto* formatted = part->as<syntax::FormattedValue>();
    Expr* value = evaluate(cx, frame, formatted == nullptr ? *part : *formatted->value);
    if (formatted != nullptr && formatted->conversion != 0 && formatted->conversion != 's') {
      value = call_library(cx, formatted->conversion == 'r' ? "builtins.repr" : "builtins.ascii", {{value}, {}, loc});
    }
    if (formatted != nullptr && formatted->format_spec != nullptr) {
      value = call_library(cx, "builtins.format", {{value, evaluate(cx, frame, *formatted->format_spec)}, {}, loc});
    } else if (text_of(cx, value) == nullptr) {
      value = call_library(cx, "builtins.str", {{value}, {}, loc});
    }
    const std::string* text = text_of(cx, value);
    is_constant = is_constant && text != nullptr;
    if (is_constant) whole += *text;
    parts.push_back(value);
  }
  if (is_constant) return text_value(cx, whole, loc);
  Expr* result = parts[0];
  for (size_t index = 1; index < parts.size(); ++index) {
    result = call_library(cx, "operator.add", {{result, parts[index]}, {}, loc});
  }
  return result;
}

// Evaluates short list displays, at any depth, as tuples, which need no memory and have a constant length.
Expr* evaluate_as_tuples(Context& cx, Frame& frame, const syntax::Expr& expr) {
  constexpr size_t kLongest = 16;
  const auto* list = expr.as<syntax::List>();
  const auto is_starred = [](const syntax::Expr* each) { return each->is<syntax::Starred>(); };
  if (list == nullptr || list->elements.size() > kLongest ||
      std::any_of(list->elements.begin(), list->elements.end(), is_starred))
    return evaluate(cx, frame, expr);
  Exprs members;
  for (const syntax::Expr* each : list->elements) members.push_back(evaluate_as_tuples(cx, frame, *each));
  return tuple_value(cx, members, frame.at(expr.loc));
}

Exprs evaluate_arguments(Context& cx, Frame& frame, const Expr* callee, const syntax::Exprs& arguments) {
  const Structure* name = structure_of(cx, callee->type, "name");
  const bool makes_array = name != nullptr && (name->text == "numpy.array" || name->text == "numpy.asarray");
  if (!makes_array || arguments.empty() || !arguments[0]->is<syntax::List>()) return evaluate_all(cx, frame, arguments);
  Exprs values = {evaluate_as_tuples(cx, frame, *arguments[0])};
  for (Expr* each : evaluate_all(cx, frame, {arguments.begin() + 1, arguments.end()})) values.push_back(each);
  return values;
}

Expr* evaluate_call(Context& cx, Frame& frame, const syntax::Call& source, Loc loc) {
  Expr* callee = evaluate(cx, frame, *source.function);
  Call call{evaluate_arguments(cx, frame, callee, source.arguments), {}, loc};
  for (const syntax::Keyword& keyword : source.keywords) {
    Expr* value = evaluate(cx, frame, *keyword.value);
    if (!keyword.name.empty()) {
      call.keywords.emplace_back(keyword.name.text, value);
      continue;
    }
    const Structure* keywords = structure_of(cx, value->type, "keywords");
    if (keywords == nullptr) reject_unsupported(loc, "a kernel cannot pass '**' arguments");
    for (size_t index = 0; index < keywords->names.size(); ++index) {
      call.keywords.emplace_back(keywords->names[index], member_of(cx, value, index));
    }
  }
  return call_value(cx, callee, call);
}

Expr* evaluate_identity(Context& cx, Expr* left, Expr* right, Loc loc) {
  if (is_none_value(cx, left)) std::swap(left, right);
  if (left->type->is_object() || right->type->is_object()) {
    return stable(cx, binary(cx, types::Binary::Equal, cx.types.bool8, as_object(cx, left), as_object(cx, right), loc));
  }
  const bool is_optional = structure_of(cx, left->type, "optional") != nullptr;
  if (is_optional && is_none_value(cx, right)) return negated(cx, member_of(cx, left, 0));
  if (is_optional || structure_of(cx, right->type, "optional") != nullptr) {
    reject_unsupported(loc, "'is' can compare a value that may be None only with None");
  }
  if (is_static(cx, left->type) || is_static(cx, right->type)) return bool_value(cx, left->type == right->type, loc);
  if (Expr* result = try_library(cx, "operator.is_", {{left, right}, {}, loc})) return result;
  if (left->type->unqualified != right->type->unqualified && !left->type->is_view()) return bool_value(cx, false, loc);
  if (left->type->is_numeric()) return call_library(cx, "operator.eq", {{left, right}, {}, loc});
  reject_unsupported(loc, fmt::format("'is' is not supported on {}", describe(cx, left->type)));
}

Expr* compare_once(Context& cx, CompareOperator op, Expr* left, Expr* right, Loc loc) {
  const auto apply = [&](const char* name) { return call_library(cx, name, {{left, right}, {}, loc}); };
  const auto contains = [&] { return truth(cx, call_library(cx, "operator.contains", {{right, left}, {}, loc})); };
  switch (op) {
    case CompareOperator::Eq: return apply("operator.eq");
    case CompareOperator::NotEq: return apply("operator.ne");
    case CompareOperator::Lt: return apply("operator.lt");
    case CompareOperator::LtE: return apply("operator.le");
    case CompareOperator::Gt: return apply("operator.gt");
    case CompareOperator::GtE: return apply("operator.ge");
    case CompareOperator::Is: return evaluate_identity(cx, left, right, loc);
    case CompareOperator::IsNot: return negated(cx, evaluate_identity(cx, left, right, loc));
    case CompareOperator::In: return stable(cx, contains());
    default: return negated(cx, contains());
  }
}

Expr* evaluate_chain(Context& cx, Frame& frame, const syntax::Compare& chain, size_t index, Expr* left) {
  Expr* right = evaluate(cx, frame, *chain.comparators[index]);
  Expr* result = compare_once(cx, chain.ops[index], left, right, frame.at(chain.loc));
  if (index + 1 == chain.ops.size()) return result;
  return choose_value(
      cx, frame, stable(cx, truth(cx, result)), [&] { return evaluate_chain(cx, frame, chain, index + 1, right); },
      [&] { return result->type->is(Kind::Bool) ? bool_value(cx, false, result->loc) : result; });
}

Expr* evaluate_logic(Context& cx, Frame& frame, const syntax::BoolOp& logic, size_t index, bool as_test) {
  Expr* first = (as_test ? evaluate_test : evaluate)(cx, frame, *logic.values[index]);
  if (index + 1 == logic.values.size()) return first;
  const Evaluation rest = [&] { return evaluate_logic(cx, frame, logic, index + 1, as_test); };
  const Evaluation decided = [&] {
    if (first->type->is(Kind::Bool)) return bool_value(cx, !logic.is_and, first->loc);
    return logic.is_and || structure_of(cx, first->type, "optional") == nullptr ? first : member_of(cx, first, 1);
  };
  return choose_value(cx, frame, stable(cx, truth(cx, first)), logic.is_and ? rest : decided,
                      logic.is_and ? decided : rest);
}

Expr* evaluate_unary(Context& cx, Frame& frame, const syntax::UnaryOp& unary, Loc loc) {
  if (unary.op == syntax::UnaryOperator::Not) return negated(cx, evaluate_test(cx, frame, *unary.operand));
  const auto* literal = unary.operand->as<syntax::IntLiteral>();
  if (unary.op == syntax::UnaryOperator::Minus && literal != nullptr && literal->value == uint64_t{INT64_MAX} + 1) {
    return int_value(cx, INT64_MIN, loc);
  }
  const char* name = unary.op == syntax::UnaryOperator::Minus  ? "operator.neg"
                     : unary.op == syntax::UnaryOperator::Plus ? "operator.pos"
                                                               : "operator.invert";
  return call_library(cx, name, {{evaluate(cx, frame, *unary.operand)}, {}, loc});
}

Expr* evaluate_dict(Context& cx, Frame& frame, const syntax::Dict& display, Loc loc) {
  syntax::Exprs parts;
  for (const syntax::Dict::Item& item : display.items) {
    if (item.key == nullptr) reject_unsupported(loc, "a kernel cannot unpack a dict");
    parts.insert(parts.end(), {item.key, item.value});
  }
  return call_library(cx, "display.dict", {evaluate_all(cx, frame, parts), {}, loc});
}

Expr* evaluate_by_kind(Context& cx, Frame& frame, const syntax::Expr& expr, Loc loc) {
  const auto apply = [&](const std::string& name, const syntax::Exprs& operands) {
    return call_library(cx, name, {evaluate_all(cx, frame, operands), {}, loc});
  };
  switch (expr.kind) {
    case syntax::ExprKind::Name: return read_name(cx, frame, expr.get<syntax::Name>().id, loc);
    case syntax::ExprKind::Constant: return kernel_constant(cx, expr.get<syntax::Constant>(), loc);
    case syntax::ExprKind::IntLiteral: return kernel_integer(cx, expr.get<syntax::IntLiteral>(), loc);
    case syntax::ExprKind::FloatLiteral: return kernel_float(cx, expr.get<syntax::FloatLiteral>(), loc);
    case syntax::ExprKind::StringLiteral:
      if (expr.get<syntax::StringLiteral>().prefix == syntax::StringLiteral::Prefix::Bytes) break;
      return text_value(cx, expr.get<syntax::StringLiteral>().text, loc);
    case syntax::ExprKind::JoinedStr: return evaluate_joined_string(cx, frame, expr.get<syntax::JoinedStr>(), loc);
    case syntax::ExprKind::Attribute: {
      const auto& attribute = expr.get<syntax::Attribute>();
      return attribute_of(cx, evaluate(cx, frame, *attribute.value), attribute.attribute.text, loc);
    }
    case syntax::ExprKind::Subscript:
      return apply("operator.getitem", {expr.get<syntax::Subscript>().value, expr.get<syntax::Subscript>().index});
    case syntax::ExprKind::Slice: return evaluate_slice(cx, frame, expr.get<syntax::Slice>(), loc);
    case syntax::ExprKind::Call: return evaluate_call(cx, frame, expr.get<syntax::Call>(), loc);
    case syntax::ExprKind::BinOp: {
      const auto& operation = expr.get<syntax::BinOp>();
      return apply(std::string("operator.") + operator_name(operation.op), {operation.left, operation.right});
    }
    case syntax::ExprKind::UnaryOp: return evaluate_unary(cx, frame, expr.get<syntax::UnaryOp>(), loc);
    case syntax::ExprKind::BoolOp: return evaluate_logic(cx, frame, expr.get<syntax::BoolOp>(), 0, false);
    case syntax::ExprKind::Compare: {
      const auto& chain = expr.get<syntax::Compare>();
      return evaluate_chain(cx, frame, chain, 0, evaluate(cx, frame, *chain.left));
    }
    case syntax::ExprKind::IfExp: {
      const auto& choice = expr.get<syntax::IfExp>();
      return choose_value(
          cx, frame, evaluate_test(cx, frame, *choice.test), [&] { return evaluate(cx, frame, *choice.body); },
          [&] { return evaluate(cx, frame, *choice.orelse); });
    }
    case syntax::ExprKind::Lambda: return closure_value(cx, frame, source_of(expr.get<syntax::Lambda>()), loc);
    case syntax::ExprKind::NamedExpr: {
      const auto& named = expr.get<syntax::NamedExpr>();
      if (!frame.facts->assigned.contains(named.target->id)) break;
      Expr* value = evaluate(cx, frame, *named.value);
      bind_name(cx, frame, named.target->id, value, loc);
      return value;
    }
    case syntax::ExprKind::Tuple:
      return tuple_value(cx, evaluate_all(cx, frame, expr.get<syntax::Tuple>().elements), loc);
    case syntax::ExprKind::List: return apply("display.list", expr.get<syntax::List>().elements);
    case syntax::ExprKind::Set: return apply("display.set", expr.get<syntax::Set>().elements);
    case syntax::ExprKind::Dict: return evaluate_dict(cx, frame, expr.get<syntax::Dict>(), loc);
    case syntax::ExprKind::Comprehension: return evaluate_comprehension(cx, frame, expr.get<syntax::Comprehension>());
    default: break;
  }
  reject_unsupported(loc, "this expression is not supported in a kernel");
}

}  // namespace

const char* operator_name(syntax::BinaryOperator op) {
  static constexpr const char* kNames[] = {"add", "sub",    "mul",    "matmul", "truediv", "floordiv", "mod",
                                           "pow", "lshift", "rshift", "and_",   "or_",     "xor"};
  return kNames[static_cast<size_t>(op)];
}

Expr* evaluate(Context& cx, Frame& frame, const syntax::Expr& expr) {
  Expr* value = taichi::governs(cx, frame) ? taichi::evaluate_specially(cx, frame, expr) : nullptr;
  if (value == nullptr) value = evaluate_by_kind(cx, frame, expr, frame.at(expr.loc));
  frame.uses_pointers |= value->type->is(Kind::Pointer);
  if (const auto* name = expr.as<syntax::Name>()) record_name_type(cx, frame, name->id, value->type, expr.loc, false);
  return value;
}

Expr* evaluate_test(Context& cx, Frame& frame, const syntax::Expr& expr) {
  if (const auto* logic = expr.as<syntax::BoolOp>()) return evaluate_logic(cx, frame, *logic, 0, true);
  return stable(cx, truth(cx, evaluate(cx, frame, expr)));
}

Exprs evaluate_all(Context& cx, Frame& frame, const syntax::Exprs& exprs) {
  Exprs values;
  for (const syntax::Expr* each : exprs) {
    const auto* starred = each->as<syntax::Starred>();
    if (starred == nullptr) {
      values.push_back(evaluate(cx, frame, *each));
      continue;
    }
    Expr* items = present_value(cx, evaluate(cx, frame, *starred->value));
    if (structure_of(cx, items->type, "tuple") == nullptr) {
      reject_unsupported(frame.at(each->loc), fmt::format("'*' needs a tuple, not {}", describe(cx, items->type)));
    }
    for (Expr* item : members_of(cx, items)) values.push_back(item);
  }
  return values;
}

Expr* closure_value(Context& cx, Frame& frame, Source source, Loc loc) {
  source.module = frame.source->module;
  source.is_library = frame.is_library;
  Closure closure{.source = std::move(source), .frame = &frame};
  for (const syntax::Parameter& each : *closure.source.parameters) {
    if (each.default_value != nullptr) closure.defaults[each.name.text] = evaluate(cx, frame, *each.default_value);
  }
  // A definition in a loop gives one type however often it is tried.
  const Closure*& made = frame.closures[closure.source.parameters];
  if (made == nullptr || !closure.defaults.empty()) made = cx.module.own(std::move(closure));
  return static_value(cx, structure_type(cx, {.family = "closure", .closure = made}), loc);
}

}  // namespace pyxc::sema::kernels
