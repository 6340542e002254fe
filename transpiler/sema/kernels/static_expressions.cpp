// The static values of constants, displays, operators and calls.
#include <algorithm>

#include "sema/kernels/static_evaluator.h"
#include "sema/kernels/type_text.h"

namespace pyxc::sema::kernels {

TypeRef StaticEvaluator::evaluate(const syntax::Expr& expr) {
  switch (expr.kind) {
    case syntax::ExprKind::Name: return name(expr.get<syntax::Name>().id);
    case syntax::ExprKind::Attribute: {
      const auto& node = expr.get<syntax::Attribute>();
      return attribute(evaluate(*node.value), node.attribute.text);
    }
    case syntax::ExprKind::Call: return call(expr.get<syntax::Call>());
    case syntax::ExprKind::Subscript: return subscript(expr.get<syntax::Subscript>());
    case syntax::ExprKind::Tuple: return display("tuple", expr.get<syntax::Tuple>().elements);
    case syntax::ExprKind::List: return display("sequence", expr.get<syntax::List>().elements);
    case syntax::ExprKind::Set: return display("sequence", expr.get<syntax::Set>().elements);
    case syntax::ExprKind::Dict: return dictionary(expr.get<syntax::Dict>());
    case syntax::ExprKind::Comprehension: return comprehension(expr.get<syntax::Comprehension>());
    case syntax::ExprKind::JoinedStr: return joined(expr.get<syntax::JoinedStr>());
    case syntax::ExprKind::UnaryOp: return unary_operation(expr.get<syntax::UnaryOp>());
    case syntax::ExprKind::BinOp: {
      const auto& node = expr.get<syntax::BinOp>();
      if (const TypeRef number = written_integer_value(cx_, expr)) return number;
      const TypeRef left = evaluate(*node.left);
      return static_operation(cx_, node.op, left, evaluate(*node.right));
    }
    case syntax::ExprKind::IfExp: {
      const auto& node = expr.get<syntax::IfExp>();
      const std::optional<bool> test = truth_of_constant(cx_, evaluate(*node.test));
      return test ? evaluate(*(*test ? node.body : node.orelse)) : opaque();
    }
    case syntax::ExprKind::Lambda: return plain(expr);
    default: return literal(expr);
  }
}

TypeRef StaticEvaluator::literal(const syntax::Expr& expr) {
  if (const TypeRef number = written_integer_value(cx_, expr)) return number;
  if (const auto* number = expr.as<syntax::FloatLiteral>())
    return number->imaginary ? number_type(cx_, "complex128") : real_constant(cx_, number->value);
  if (const auto* string = expr.as<syntax::StringLiteral>())
    return string->prefix == syntax::StringLiteral::Prefix::Bytes ? opaque() : family_value(cx_, "text", string->text);
  const auto* constant = expr.as<syntax::Constant>();
  using Value = syntax::Constant::Value;
  if (constant == nullptr || constant->value == Value::Ellipsis) return opaque();
  return constant->value == Value::None ? none_type(cx_) : bool_constant(cx_, constant->value == Value::True);
}

TypeRef StaticEvaluator::unary_operation(const syntax::UnaryOp& node) {
  const TypeRef operand = evaluate(*node.operand);
  if (node.op == syntax::UnaryOperator::Not) {
    const std::optional<bool> test = truth_of_constant(cx_, operand);
    return test ? bool_constant(cx_, !*test) : opaque();
  }
  if (node.op != syntax::UnaryOperator::Minus) return opaque();
  if (const std::optional<double> number = real_of_constant(cx_, operand)) return real_constant(cx_, -*number);
  const auto* digits = node.operand->as<syntax::IntLiteral>();
  if (digits != nullptr && digits->value == uint64_t{1} << 63U) return integer_constant(cx_, INT64_MIN);
  return static_operation(cx_, syntax::BinaryOperator::Sub, integer_constant(cx_, 0), operand);
}

std::optional<Types> StaticEvaluator::elements(const syntax::Exprs& written) {
  Types values;
  for (const syntax::Expr* each : written) {
    if (const auto* starred = each->as<syntax::Starred>()) {
      const Types* items = sequence_items(cx_, evaluate(*starred->value));
      if (items == nullptr) return std::nullopt;
      values.insert(values.end(), items->begin(), items->end());
    } else {
      values.push_back(evaluate(*each));
    }
  }
  return values;
}

TypeRef StaticEvaluator::display(const char* family, const syntax::Exprs& written) {
  std::optional<Types> members = elements(written);
  return members ? structure_type(cx_, {.family = family, .members = std::move(*members)}) : opaque();
}

bool StaticEvaluator::merge(std::map<std::string, TypeRef>& items, const syntax::Expr& mapping) {
  const Structure* known = structure_of(cx_, evaluate(mapping), "mapping");
  if (known == nullptr) return false;
  for (const auto& [key, value] : mapping_items(*known)) items[key] = value;
  return true;
}

TypeRef StaticEvaluator::dictionary(const syntax::Dict& node) {
  std::map<std::string, TypeRef> items;
  for (const syntax::Dict::Item& item : node.items) {
    const std::string* key = item.key != nullptr ? text_of_constant(cx_, evaluate(*item.key)) : nullptr;
    if (key != nullptr) {
      items[*key] = evaluate(*item.value);
    } else if (item.key != nullptr || !merge(items, *item.value)) {
      return opaque();
    }
  }
  return mapping_value(cx_, items);
}

// As in `[t(t[:]) for t in (float32, float64)]`.
bool StaticEvaluator::comprehend(const syntax::Comprehension& node, size_t depth, Types& results) {
  constexpr size_t kMostResults = 256;
  if (depth == node.clauses.size()) {
    results.push_back(evaluate(*node.element));
    return results.size() <= kMostResults;
  }
  const syntax::Comprehension::Clause& clause = node.clauses[depth];
  const auto* target = clause.target->as<syntax::Name>();
  if (target == nullptr || clause.iterable == nullptr || !clause.conditions.empty()) return false;
  const Types* items = sequence_items(cx_, evaluate(*clause.iterable));
  return items != nullptr && std::all_of(items->begin(), items->end(), [&](TypeRef item) {
           StaticEvaluator inside = *this;
           inside.targets_[target->id] = item;
           return inside.comprehend(node, depth + 1, results);
         });
}

TypeRef StaticEvaluator::comprehension(const syntax::Comprehension& node) {
  Structure list{.family = "sequence"};
  const bool is_known = node.result == syntax::Comprehension::Result::List && comprehend(node, 0, list.members);
  return is_known ? structure_type(cx_, std::move(list)) : opaque();
}

TypeRef StaticEvaluator::joined(const syntax::JoinedStr& node) {
  std::string text;
  for (const syntax::Expr* part : node.parts) {
    const auto* field = part->as<syntax::FormattedValue>();
    if (field != nullptr && (field->conversion != 0 || field->format_spec != nullptr)) return opaque();
    const TypeRef value = evaluate(field != nullptr ? *field->value : *part);
    if (const std::string* piece = text_of_constant(cx_, value)) {
      text += *piece;
    } else if (const std::optional<int64_t> number = integer_of_constant(cx_, value)) {
      text += std::to_string(*number);
    } else {
      return opaque();
    }
  }
  return family_value(cx_, "text", text);
}

TypeRef StaticEvaluator::subscript(const syntax::Subscript& node) {
  const TypeRef owner = evaluate(*node.value);
  if (const TypeRef element = denoted_type(cx_, owner)) {
    const TypeRef array = array_of_slices(cx_, element, *node.index);
    return array != nullptr ? type_as_value(cx_, array) : opaque();
  }
  const Types* items = sequence_items(cx_, owner);
  const std::optional<int64_t> index =
      items != nullptr ? integer_of_constant(cx_, evaluate(*node.index)) : std::nullopt;
  return index && *index >= 0 && *index < std::ssize(*items) ? (*items)[static_cast<size_t>(*index)] : opaque();
}

TypeRef StaticEvaluator::call(const syntax::Call& node) {
  const TypeRef callee = evaluate(*node.function);
  if (callee == opaque()) return callee;
  std::optional<Types> arguments = elements(node.arguments);
  if (!arguments) return opaque();
  StaticCall call{.arguments = std::move(*arguments), .loc = node.loc};
  for (const syntax::Keyword& each : node.keywords) {
    if (!each.name.empty()) {
      call.keywords[each.name.text] = evaluate(*each.value);
      call.keyword_order.push_back(each.name.text);
    } else if (!merge(call.keywords, *each.value)) {
      note_guess(cx_);
    }
  }
  return apply(callee, std::move(call));
}

TypeRef StaticEvaluator::apply(TypeRef callee, StaticCall call) {
  const Structure* known = structure_of(cx_, callee);
  if (known == nullptr) return opaque();
  if (known->family == "partial") {
    const Types& leading = structure_of(cx_, known->members[1])->members;
    call.arguments.insert(call.arguments.begin(), leading.begin(), leading.end());
    call.keywords.merge(mapping_items(*structure_of(cx_, known->members[2])));
    return apply(known->members[0], std::move(call));
  }
  if (known->family == "plain") return call_plain(*known, call);
  if (known->family == "dtype" || known->family == "type") return signature_value(cx_, known->argument, call);
  if (known->family != "name") return opaque();
  const std::string& home = where_ != nullptr ? where_->module->name : home_;
  if (known->text == "collections.namedtuple") call.keywords.try_emplace("module", family_value(cx_, "text", home));
  const TypeRef type = construct_type(cx_, known->text, call, where_ == nullptr ? &home : nullptr);
  return type != nullptr ? type_as_value(cx_, type) : static_library_call(cx_, known->text, call);
}

}  // namespace pyxc::sema::kernels
