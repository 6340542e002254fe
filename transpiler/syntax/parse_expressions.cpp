// Expressions, from comma-separated lists down through the operators to calls and subscripts.
#include "syntax/grammar.h"

namespace pyxc::syntax {
namespace {

struct InfixOperator {
  int precedence;  // 0 if the token is none
  BinaryOperator op;
};

InfixOperator infix_operator(Tok kind) {
  switch (kind) {
    case Tok::Bar: return {1, BinaryOperator::Or};
    case Tok::Caret: return {2, BinaryOperator::Xor};
    case Tok::Ampersand: return {3, BinaryOperator::And};
    case Tok::ShiftLeft: return {4, BinaryOperator::LShift};
    case Tok::ShiftRight: return {4, BinaryOperator::RShift};
    case Tok::Plus: return {5, BinaryOperator::Add};
    case Tok::Minus: return {5, BinaryOperator::Sub};
    case Tok::Star: return {6, BinaryOperator::Mul};
    case Tok::At: return {6, BinaryOperator::MatMul};
    case Tok::Slash: return {6, BinaryOperator::Div};
    case Tok::SlashSlash: return {6, BinaryOperator::FloorDiv};
    case Tok::Percent: return {6, BinaryOperator::Mod};
    default: return {0, BinaryOperator::Add};
  }
}

}  // namespace

bool Parser::at_expression() const {
  switch (token_->kind) {
    case Tok::Name:
    case Tok::Number:
    case Tok::String:
    case Tok::FormatStart:
    case Tok::LeftParen:
    case Tok::LeftBracket:
    case Tok::LeftBrace:
    case Tok::Plus:
    case Tok::Minus:
    case Tok::Tilde:
    case Tok::Star:
    case Tok::Not:
    case Tok::Lambda:
    case Tok::Ellipsis:
    case Tok::Backtick: return true;
    case Tok::Less:
    case Tok::Ampersand: return cython_;
    default: return false;
  }
}

// One element, or a Tuple if there is a comma.
const Expr* Parser::expression_list(const Expr* (Parser::*element)()) {
  const Loc loc = here();
  const Expr* first = (this->*element)();
  if (!at(Tok::Comma)) return first;
  auto* tuple = make<Tuple>(loc);
  tuple->elements.push_back(first);
  while (accept(Tok::Comma) && at_expression()) tuple->elements.push_back((this->*element)());
  return tuple;
}

const Expr* Parser::value_list() {
  const Expr* value = expression_list();
  if (value->is<Starred>()) fail(value->loc, "cannot use a starred expression here", "add a comma to make a tuple");
  return value;
}

const Expr* Parser::yield_or_value_list() { return at(Tok::Yield) ? yield_expression() : value_list(); }

const Expr* Parser::yield_expression() {
  const Loc loc = take().loc;
  if (accept(Tok::From)) {
    auto* node = make<YieldFrom>(loc);
    node->value = test();
    return node;
  }
  auto* node = make<Yield>(loc);
  if (at_expression()) node->value = value_list();
  return node;
}

const Expr* Parser::starred_or_test() { return at(Tok::Star) ? starred_or_bitwise() : test(); }

const Expr* Parser::starred_or_named() { return at(Tok::Star) ? starred_or_bitwise() : named_expression(); }

const Expr* Parser::starred_or_bitwise() {
  if (!at(Tok::Star)) return binary();
  auto* node = make<Starred>(take().loc);
  node->value = binary();
  return node;
}

const Expr* Parser::named_expression() {
  const Expr* left = test();
  if (!at(Tok::Walrus)) return left;
  if (!left->is<Name>() || left->parenthesized) {
    fail(left->loc, "the target of ':=' must be a plain name", "use an assignment statement");
  }
  take();
  auto* node = make<NamedExpr>(left->loc);
  node->target = left->as<Name>();
  node->value = test();
  return node;
}

const Expr* Parser::test() {
  const Nesting nesting(*this);
  if (at(Tok::Lambda)) return lambda();
  const Loc loc = here();
  const Expr* body = boolean(false);
  if (!accept(Tok::If)) return body;
  auto* node = make<IfExp>(loc);
  node->body = body;
  node->test = boolean(false);
  expect(Tok::Else, "a conditional expression reads: a if condition else b");
  node->orelse = test();
  return node;
}

const Expr* Parser::lambda() {
  auto* node = make<Lambda>(take().loc);
  Signature signature;
  parameters(ParameterList::Lambda, {}, signature);
  node->parameters = std::move(signature.parameters);
  node->body = test();
  return node;
}

const Expr* Parser::boolean(bool is_and) {
  const Tok word = is_and ? Tok::And : Tok::Or;
  const Loc loc = here();
  const Expr* first = is_and ? inversion() : boolean(true);
  if (!at(word)) return first;
  auto* node = make<BoolOp>(loc);
  node->is_and = is_and;
  node->values.push_back(first);
  for (Chain chain(*this); accept(word); chain.grow()) node->values.push_back(is_and ? inversion() : boolean(true));
  return node;
}

const Expr* Parser::inversion() {
  if (!at(Tok::Not)) return comparison();
  const Nesting nesting(*this);
  auto* node = make<UnaryOp>(take().loc);
  node->op = UnaryOperator::Not;
  node->operand = inversion();
  return node;
}

const Expr* Parser::comparison() {
  const Loc loc = here();
  const Expr* left = binary();
  std::optional<CompareOperator> op = comparison_operator();
  if (!op) return left;
  auto* node = make<Compare>(loc);
  node->left = left;
  for (Chain chain(*this); op; op = comparison_operator()) {
    chain.grow();
    node->ops.push_back(*op);
    node->comparators.push_back(binary());
  }
  return node;
}

std::optional<CompareOperator> Parser::comparison_operator() {
  switch (token_->kind) {
    case Tok::EqualEqual: take(); return CompareOperator::Eq;
    case Tok::LessGreater:
      if (!old_syntax_allowed()) fail(here(), "'<>' is not an operator in Python 3", "write '!='");
      [[fallthrough]];
    case Tok::NotEqual: take(); return CompareOperator::NotEq;
    case Tok::Less: take(); return CompareOperator::Lt;
    case Tok::LessEqual: take(); return CompareOperator::LtE;
    case Tok::Greater: take(); return CompareOperator::Gt;
    case Tok::GreaterEqual: take(); return CompareOperator::GtE;
    case Tok::In: take(); return CompareOperator::In;
    case Tok::Is: take(); return accept(Tok::Not) ? CompareOperator::IsNot : CompareOperator::Is;
    case Tok::Not:
      take();
      expect(Tok::In, "after a value, 'not' can only begin 'not in'");
      return CompareOperator::NotIn;
    default: return std::nullopt;
  }
}

const Expr* Parser::binary(int least_precedence) {
  Chain chain(*this);
  const Loc loc = here();
  const Expr* left = factor();
  for (InfixOperator infix{}; (infix = infix_operator(token_->kind)).precedence >= least_precedence;) {
    auto* node = make<BinOp>(loc);
    node->op = infix.op;
    node->operator_loc = take().loc;
    if (token_->kind == token_[-1].kind && (at(Tok::Bar) || (at(Tok::Ampersand) && !cython_))) {
      fail(node->operator_loc, fmt::format("'{0}{0}' is not an operator", token_->text),
           at(Tok::Bar) ? "write 'or'" : "write 'and'");
    }
    node->left = left;
    node->right = binary(infix.precedence + 1);
    chain.grow();
    left = node;
  }
  return left;
}

const Expr* Parser::factor() {
  const Nesting nesting(*this);
  const auto unary = [this](UnaryOperator op) {
    auto* node = make<UnaryOp>(take().loc);
    node->op = op;
    node->operand = factor();
    return node;
  };
  if (at(Tok::Minus)) return unary(UnaryOperator::Minus);
  if (at(Tok::Plus)) return unary(UnaryOperator::Plus);
  if (at(Tok::Tilde)) return unary(UnaryOperator::Invert);
  if (cython_ && at(Tok::Less)) return cast();
  if (cython_ && at(Tok::Ampersand)) {
    auto* node = make<AddressOf>(take().loc);
    node->operand = factor();
    return node;
  }
  return power();
}

const Expr* Parser::power() {
  const Loc loc = here();
  const Expr* base = nullptr;
  if (at_await()) {
    auto* node = make<Await>(take().loc);
    node->value = postfix();
    base = node;
  } else {
    base = postfix();
  }
  if (!at(Tok::StarStar)) return base;
  auto* node = make<BinOp>(loc);
  node->op = BinaryOperator::Pow;
  node->operator_loc = take().loc;
  node->left = base;
  node->right = factor();
  return node;
}

// Older code may use `await` as a name outside coroutines.
bool Parser::at_await() const {
  return at_word("await") && (in_async_ || !old_syntax_allowed() || peek().kind == Tok::Name);
}

const Expr* Parser::postfix() {
  Chain chain(*this);
  const Loc loc = here();
  const Expr* value = atom();
  for (;; chain.grow()) {
    if (accept(Tok::Dot)) {
      auto* node = make<Attribute>(loc);
      node->value = value;
      node->attribute = identifier("an attribute name");
      value = node;
    } else if (accept(Tok::LeftParen)) {
      auto* node = make<Call>(loc);
      node->function = value;
      call_arguments(node->arguments, node->keywords);
      value = node;
    } else if (accept(Tok::LeftBracket)) {
      auto* node = make<Subscript>(loc);
      node->value = value;
      node->index = subscript_list();
      expect_closing(Tok::RightBracket);
      value = node;
    } else {
      return value;
    }
  }
}

// After the opening parenthesis, up to and including the closing one.
void Parser::call_arguments(Exprs& arguments, std::vector<Keyword>& keywords) {
  bool after_double_star = false;
  while (!at(Tok::RightParen)) {
    const Loc loc = here();
    if (accept(Tok::StarStar)) {
      after_double_star = true;
      keywords.push_back({{"", loc}, test()});
    } else if (accept(Tok::Star)) {
      if (after_double_star) fail(loc, "iterable argument unpacking follows keyword argument unpacking", "swap them");
      auto* node = make<Starred>(loc);
      node->value = test();
      const bool generates = arguments.empty() && keywords.empty() && at_comprehension();
      arguments.push_back(generates ? comprehension(loc, Comprehension::Result::Generator, node) : node);
    } else if (peek().kind == Tok::Equal) {
      Identifier name = identifier("an argument name");
      for (const Keyword& earlier : keywords) {
        if (earlier.name.text == name.text) fail(loc, "keyword argument repeated: " + name.text, "remove one of them");
      }
      take();
      keywords.push_back({std::move(name), test()});
    } else {
      const Expr* value = named_expression();
      if (at(Tok::Equal)) fail(loc, "the name of a keyword argument cannot be an expression", "did you mean '=='?");
      if (!keywords.empty()) {
        fail(loc, "positional argument follows keyword argument", "put the positional arguments first");
      }
      if (at_comprehension()) {
        value = comprehension(loc, Comprehension::Result::Generator, value);
        if (!arguments.empty() || at(Tok::Comma)) {
          fail(loc, "generator expression must be parenthesized", "only a sole argument may go without parentheses");
        }
      }
      arguments.push_back(value);
    }
    if (!accept(Tok::Comma)) break;
  }
  expect_closing(Tok::RightParen);
}

const Expr* Parser::subscript_list() {
  const Loc loc = here();
  const Expr* first = subscript_item();
  if (!at(Tok::Comma) && !first->is<Starred>()) return first;
  auto* tuple = make<Tuple>(loc);
  tuple->elements.push_back(first);
  while (accept(Tok::Comma) && !at(Tok::RightBracket)) tuple->elements.push_back(subscript_item());
  return tuple;
}

const Expr* Parser::subscript_item() {
  if (!cython_ || !at(Tok::Name)) return slice_or_index();
  const Token* start = token_;
  const auto type_operand = [&]() -> const Expr* {
    const Token* reached = token_;
    token_ = start;
    const TypeExpr* type = attempt([this] { return type_or_expression().type; });
    if (!type) {
      token_ = reached;
      return nullptr;
    }
    auto* node = make<TypeOperand>(start->loc);
    node->type = type;
    return node;
  };
  const Expr* value = nullptr;
  try {
    value = slice_or_index();
  } catch (const SyntaxFailure&) {
    if (const Expr* operand = type_operand()) return operand;
    throw;
  }
  if (at(Tok::Comma) || at(Tok::RightBracket)) return value;
  const Expr* operand = type_operand();
  return operand ? operand : value;
}

const Expr* Parser::slice_or_index() {
  const Loc loc = here();
  if (accept(Tok::Star)) {
    auto* node = make<Starred>(loc);
    node->value = test();
    return node;
  }
  const Expr* lower = at(Tok::Colon) ? nullptr : named_expression();
  if (!accept(Tok::Colon)) return lower;
  auto* slice = make<Slice>(loc);
  slice->lower = lower;
  if (at_expression()) slice->upper = test();
  if (accept(Tok::Colon) && at_expression()) slice->step = test();
  return slice;
}

}  // namespace pyxc::syntax
