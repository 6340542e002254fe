// Evaluates the expressions of `DEF` and `IF`, remembers the results, and turns them back into literals.
#include "sema/compile_time.h"

#include <cmath>

#include "sema/compile_time_values.h"
#include "syntax/parser.h"
#include "syntax/unparse.h"

namespace pyxc::sema::compile_time {
namespace {

struct Definition {
  const syntax::CompileTimeDef* source;
  const Scope* module;
  std::optional<Value> value;  // absent if the source's own expression stands for it
};

struct Memory {
  std::map<std::string, std::vector<Definition>> definitions;  // in the order met
  std::map<const syntax::CompileTimeIf*, const syntax::Block*> branches;
  std::map<std::string, Value> from_build;
};

// A name that no `DEF` gives.
std::optional<Value> given_value(Context& cx, const std::string& name) {
  const auto& from_build = cx.part<Memory>().from_build;
  const auto found = from_build.find(name);
  return found != from_build.end() ? found->second : predefined(name);
}

// Function bodies are resolved after the module's, so the place of a use decides among redefinitions.
const Definition* definition_of(Context& cx, const std::string& name, Loc loc) {
  const auto& definitions = cx.part<Memory>().definitions;
  const auto found = definitions.find(name);
  if (found == definitions.end()) return nullptr;
  const Definition* latest = nullptr;
  for (const Definition& each : found->second) {
    const Loc at = each.source->loc;
    if (each.module != &cx.scope->module() || (at.file == loc.file && loc < at)) continue;
    if (latest == nullptr || latest->source->loc.file != at.file || latest->source->loc < at) latest = &each;
  }
  return latest;
}

// Complex numbers and `...` have no Value. Written with literals only, they need none until they are computed with.
bool needs_no_value(const syntax::Expr& expr) {
  const auto is_number = [](const syntax::Expr* each) {
    if (const auto* negation = each->as<syntax::UnaryOp>()) each = negation->operand;
    return each->is<syntax::IntLiteral>() || each->is<syntax::FloatLiteral>();
  };
  if (const auto* node = expr.as<syntax::BinOp>()) return is_number(node->left) && needs_no_value(*node->right);
  if (const auto* node = expr.as<syntax::UnaryOp>()) return needs_no_value(*node->operand);
  if (const auto* node = expr.as<syntax::Constant>()) return node->value == syntax::Constant::Value::Ellipsis;
  return expr.is<syntax::FloatLiteral>() && expr.get<syntax::FloatLiteral>().imaginary;
}

struct Evaluator {
  Context& cx;

  // None for an absent expression.
  Value value_of(const syntax::Expr* expr) {
    try {
      Value value = expr != nullptr ? evaluate(*expr) : Value{};
      check_length(total_length(value));
      return value;
    } catch (Failure& failure) {
      if (!failure.loc.known()) failure.loc = expr->loc;
      throw;
    }
  }

  Values values_of(const syntax::Exprs& exprs) {
    Values values;
    for (const syntax::Expr* expr : exprs) values.push_back(value_of(expr));
    return values;
  }

  Value evaluate(const syntax::Expr& expr) {
    if (const auto* name = expr.as<syntax::Name>()) {
      if (const Definition* definition = definition_of(cx, name->id, expr.loc)) {
        if (!definition->value) refuse(fmt::format("computing with '{}' at compile time", name->id));
        return *definition->value;
      }
      if (const std::optional<Value> value = given_value(cx, name->id)) return *value;
      raise(fmt::format("compile-time name '{}' is not defined", name->id));
    }
    if (const auto* node = expr.as<syntax::Tuple>()) return of_items(Value::Kind::Tuple, values_of(node->elements));
    if (const auto* node = expr.as<syntax::List>()) return of_items(Value::Kind::List, values_of(node->elements));
    if (const auto* node = expr.as<syntax::UnaryOp>()) return apply(node->op, value_of(node->operand));
    if (const auto* node = expr.as<syntax::BinOp>()) return arithmetic(*node);
    if (const auto* node = expr.as<syntax::Compare>()) return comparison(*node);
    if (const auto* node = expr.as<syntax::Call>()) return call(*node);
    if (const auto* node = expr.as<syntax::JoinedStr>()) return formatted(*node);
    if (const auto* node = expr.as<syntax::IfExp>()) {
      return value_of(is_true(value_of(node->test)) ? node->body : node->orelse);
    }
    if (const auto* node = expr.as<syntax::BoolOp>()) {
      Value value;
      for (const syntax::Expr* operand : node->values) {
        value = value_of(operand);
        if (is_true(value) != node->is_and) break;
      }
      return value;
    }
    if (const auto* node = expr.as<syntax::Subscript>()) {
      const Value sequence = value_of(node->value);
      const auto* slice = node->index->as<syntax::Slice>();
      if (slice == nullptr) return item_at(sequence, value_of(node->index));
      return slice_of(sequence, value_of(slice->lower), value_of(slice->upper), value_of(slice->step));
    }
    return literal(expr);
  }

  static Value literal(const syntax::Expr& expr) {
    if (const auto* node = expr.as<syntax::IntLiteral>()) return of_int(parse_digits(node->digits, node->base));
    if (const auto* node = expr.as<syntax::FloatLiteral>()) {
      if (node->imaginary) refuse("a compile-time complex number");
      return of_float(node->value);
    }
    if (const auto* node = expr.as<syntax::StringLiteral>()) {
      const std::string bytes = node->bytes.value_or("");
      if (node->prefix == syntax::StringLiteral::Prefix::Char) return of_int(static_cast<unsigned char>(bytes[0]));
      return node->prefix == syntax::StringLiteral::Prefix::Bytes ? of_text(bytes, Value::Kind::Bytes)
                                                                  : of_text(node->text);
    }
    if (const auto* node = expr.as<syntax::Constant>()) {
      if (node->value == syntax::Constant::Value::None) return {};
      if (node->value == syntax::Constant::Value::True) return of_bool(true);
      if (node->value == syntax::Constant::Value::False) return of_bool(false);
    }
    if (expr.is<syntax::Dict>() || expr.is<syntax::Set>()) refuse("a compile-time dict or set");
    raise(fmt::format("'{}' is not a compile-time expression", syntax::unparse(expr)));
  }

  Value arithmetic(const syntax::BinOp& node) {
    const Value left = value_of(node.left);
    const Value right = value_of(node.right);
    Scope& module = cx.scope->module();
    const bool floors = node.op == syntax::BinaryOperator::Div && left.is_integer() && right.is_integer() &&
                        module.language_level == 2 && !module.has_future("division");
    return apply(floors ? syntax::BinaryOperator::FloorDiv : node.op, left, right);
  }

  Value comparison(const syntax::Compare& node) {
    Value left = value_of(node.left);
    for (size_t index = 0; index < node.ops.size(); ++index) {
      Value right = value_of(node.comparators[index]);
      if (!holds(node.ops[index], left, right)) return of_bool(false);
      left = std::move(right);
    }
    return of_bool(true);
  }

  Value call(const syntax::Call& node) {
    if (!node.keywords.empty()) refuse("a keyword argument at compile time");
    if (const auto* name = node.function->as<syntax::Name>()) return call_builtin(name->id, values_of(node.arguments));
    const auto* method = node.function->as<syntax::Attribute>();
    if (method == nullptr) raise("only builtins and methods can be called at compile time");
    const Value self = value_of(method->value);
    return call_method(self, method->attribute.text, values_of(node.arguments));
  }

  Value formatted(const syntax::JoinedStr& node) {
    std::string text;
    for (const syntax::Expr* part : node.parts) {
      const auto* field = part->as<syntax::FormattedValue>();
      if (field != nullptr && (field->format_spec != nullptr || field->conversion == 'a')) {
        refuse("this f-string format at compile time");
      }
      const Value value = value_of(field != nullptr ? field->value : part);
      text += field != nullptr && field->conversion == 'r' ? repr(value) : str(value);
    }
    return of_text(std::move(text));
  }
};

// Each expression is evaluated only once, perhaps in a muted trial, so its error goes straight to the user.
std::optional<Value> evaluate_or_report(Context& cx, const syntax::Expr& expr) {
  try {
    return Evaluator{cx}.value_of(&expr);
  } catch (const Failure& failure) {
    cx.diagnostics.error(failure.code, failure.loc, "{}", failure.message)
        .with_hint("'DEF' and 'IF' take literals, operators, simple builtins and the names of earlier 'DEF's");
    return std::nullopt;
  }
}

const syntax::Expr* number_literal(syntax::Tree& tree, const Value& value, Loc loc) {
  const syntax::Expr* magnitude = nullptr;
  if (value.kind == Value::Kind::Int) {
    auto* node = tree.make<syntax::IntLiteral>(loc);
    node->digits = digits_of(value.integer);
    const Integer absolute = value.integer < 0 ? -value.integer : value.integer;
    if (absolute >> 64 == 0) node->value = static_cast<uint64_t>(absolute);
    magnitude = node;
  } else {
    auto* node = tree.make<syntax::FloatLiteral>(loc);
    node->value = std::fabs(value.real);
    node->text = syntax::float_repr(node->value);
    magnitude = node;
  }
  if (!std::signbit(value.as_real())) return magnitude;
  auto* negation = tree.make<syntax::UnaryOp>(loc);
  negation->op = syntax::UnaryOperator::Minus;
  negation->operand = magnitude;
  return negation;
}

const syntax::Expr* as_literal(syntax::Tree& tree, const Value& value, Loc loc) {
  const auto with_elements = [&](auto* node) -> const syntax::Expr* {
    for (const Value& item : value.items) node->elements.push_back(as_literal(tree, item, loc));
    return node;
  };
  switch (value.kind) {
    case Value::Kind::None: return tree.make<syntax::Constant>(loc);
    case Value::Kind::Bool: {
      auto* node = tree.make<syntax::Constant>(loc);
      node->value = is_true(value) ? syntax::Constant::Value::True : syntax::Constant::Value::False;
      return node;
    }
    case Value::Kind::Str:
    case Value::Kind::Bytes: {
      auto* node = tree.make<syntax::StringLiteral>(loc);
      node->bytes = value.text;
      if (value.kind == Value::Kind::Str) node->text = value.text;
      if (value.kind == Value::Kind::Bytes) node->prefix = syntax::StringLiteral::Prefix::Bytes;
      return node;
    }
    case Value::Kind::Tuple: return with_elements(tree.make<syntax::Tuple>(loc));
    case Value::Kind::List: return with_elements(tree.make<syntax::List>(loc));
    default: return number_literal(tree, value, loc);
  }
}

}  // namespace
}  // namespace pyxc::sema::compile_time

namespace pyxc::sema {

void define_compile_time(Context& cx, const syntax::CompileTimeDef& definition) {
  auto& same_name = cx.part<compile_time::Memory>().definitions[definition.name.text];
  for (const compile_time::Definition& earlier : same_name) {
    if (earlier.source == &definition) return;
  }
  if (compile_time::needs_no_value(*definition.value)) return same_name.push_back({&definition, &cx.scope->module()});
  // After an error the name is still defined, so that its uses do not each report another.
  compile_time::Value value = compile_time::evaluate_or_report(cx, *definition.value).value_or(compile_time::of_int(1));
  same_name.push_back({&definition, &cx.scope->module(), std::move(value)});
}

void define_from_build(Context& cx, const std::string& name, const std::string& text) {
  const syntax::Expr* expr = syntax::parse_expression(text, {}, {}, cx.tree);
  if (expr == nullptr) {
    cx.error(Diag::Directive, {}, "the value of the compile-time name '{}' is not a Python literal: {}", name, text);
  } else if (std::optional<compile_time::Value> value = compile_time::evaluate_or_report(cx, *expr)) {
    cx.part<compile_time::Memory>().from_build[name] = std::move(*value);
  }
}

const syntax::Block& compile_time_branch(Context& cx, const syntax::CompileTimeIf& choice) {
  const syntax::Block*& taken = cx.part<compile_time::Memory>().branches[&choice];
  if (taken != nullptr) return *taken;
  taken = &choice.orelse;
  for (const syntax::Branch& branch : choice.branches) {
    const std::optional<compile_time::Value> test = compile_time::evaluate_or_report(cx, *branch.test);
    if (test && compile_time::is_true(*test)) return *(taken = &branch.body);
  }
  return *taken;
}

const syntax::Expr* compile_time_value(Context& cx, const std::string& name, Loc loc) {
  if (const compile_time::Definition* found = compile_time::definition_of(cx, name, loc)) {
    return found->value ? compile_time::as_literal(cx.tree, *found->value, loc) : found->source->value;
  }
  const std::optional<compile_time::Value> value = compile_time::given_value(cx, name);
  return value && cx.scope->module().is_cython_source ? compile_time::as_literal(cx.tree, *value, loc) : nullptr;
}

}  // namespace pyxc::sema
