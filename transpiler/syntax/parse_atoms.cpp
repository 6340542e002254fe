// The operands of expressions: names, constants, bracketed displays and comprehensions.
#include "syntax/grammar.h"

namespace pyxc::syntax {

const Expr* Parser::atom() {
  switch (token_->kind) {
    case Tok::Name: return name_or_constant();
    case Tok::Number: return number();
    case Tok::String:
    case Tok::FormatStart: return strings();
    case Tok::LeftParen: return parenthesized();
    case Tok::LeftBracket: return list_display();
    case Tok::LeftBrace: return brace_display();
    case Tok::Ellipsis: {
      auto* node = make<Constant>(take().loc);
      node->value = Constant::Value::Ellipsis;
      return node;
    }
    case Tok::Backtick: {
      if (!old_syntax_allowed()) fail(here(), "backticks are not part of Python 3", "call repr()");
      auto* node = make<Backticks>(take().loc);
      node->value = value_list();
      expect(Tok::Backtick);
      return node;
    }
    case Tok::Yield: fail_expected("an expression", "put the 'yield' expression in parentheses");
    case Tok::Bang: fail_expected("an expression", "write 'not' to negate a condition");
    case Tok::Less:
    case Tok::Ampersand: fail_expected("an expression", cython_ ? "" : "casts and '&' need a .pyx file");
    case Tok::Newline: fail_expected("an expression", "to continue on the next line, use parentheses");
    default: fail_expected("an expression");
  }
}

const Expr* Parser::name_or_constant() {
  const auto constant = [this](Constant::Value value) {
    auto* node = make<Constant>(take().loc);
    node->value = value;
    return node;
  };
  const auto with_operand = [this](auto* node) {
    take();
    node->operand = type_or_expression();
    expect(Tok::RightParen);
    return node;
  };
  const std::string_view word = token_->text;
  if (word == "None") return constant(Constant::Value::None);
  if (word == "True") return constant(Constant::Value::True);
  if (word == "False") return constant(Constant::Value::False);
  if (!cython_) return name_expression();
  if (word == "NULL") return constant(Constant::Value::Null);
  if (peek().kind == Tok::LeftParen) {
    if (word == "sizeof") return with_operand(make<Sizeof>(take().loc));
    if (word == "typeid" && session_.typeid_is_operator) return with_operand(make<Typeid>(take().loc));
  }
  if (word == "new" && peek().kind == Tok::Name && peek().text != "by" && peek().text != "async") {
    auto* node = make<New>(take().loc);
    node->type = base_type();
    if (!at(Tok::LeftParen)) fail_expected("'('", "write the constructor's arguments: new T()");
    return node;
  }
  return name_expression();
}

const Name* Parser::name_expression() {
  auto* node = make<Name>(here());
  node->id = identifier().text;
  return node;
}

const Expr* Parser::parenthesized() {
  const Loc loc = take().loc;
  const Expr* inner = nullptr;
  if (at(Tok::RightParen)) {
    inner = make<Tuple>(loc);
  } else if (at(Tok::Yield)) {
    inner = yield_expression();
  } else {
    inner = starred_or_named();
    if (at_comprehension()) {
      inner = comprehension(loc, Comprehension::Result::Generator, inner);
    } else if (at(Tok::Comma)) {
      auto* tuple = make<Tuple>(loc);
      tuple->elements = remaining_elements(inner, Tok::RightParen);
      inner = tuple;
    } else if (inner->is<Starred>()) {
      fail(inner->loc, "cannot use a starred expression here", "add a comma to make a tuple");
    }
  }
  expect_closing(Tok::RightParen);
  // Nodes are constant only to the parser's clients.
  const_cast<Expr*>(inner)->parenthesized = true;
  return inner;
}

Exprs Parser::remaining_elements(const Expr* first, Tok closing) {
  Exprs elements{first};
  while (accept(Tok::Comma) && !at(closing)) elements.push_back(starred_or_named());
  if (at_comprehension()) {
    fail(first->loc, "the element of a comprehension cannot be a bare tuple", "put it in parentheses");
  }
  return elements;
}

const Expr* Parser::list_display() {
  const Loc loc = take().loc;
  const Expr* first = at(Tok::RightBracket) ? nullptr : starred_or_named();
  const Expr* result = nullptr;
  if (first && at_comprehension()) {
    result = comprehension(loc, Comprehension::Result::List, first);
  } else {
    auto* list = make<List>(loc);
    if (first) list->elements = remaining_elements(first, Tok::RightBracket);
    result = list;
  }
  expect_closing(Tok::RightBracket);
  return result;
}

const Expr* Parser::brace_display() {
  const Loc loc = take().loc;
  const Expr* first = at(Tok::RightBrace) || at(Tok::StarStar) ? nullptr : starred_or_named();
  const Expr* result = nullptr;
  if (!first || (at(Tok::Colon) && !first->is<Starred>())) {
    result = dict_display(loc, first);
  } else if (at_comprehension()) {
    result = comprehension(loc, Comprehension::Result::Set, first);
  } else {
    auto* set = make<Set>(loc);
    set->elements = remaining_elements(first, Tok::RightBrace);
    result = set;
  }
  expect_closing(Tok::RightBrace);
  return result;
}

const Expr* Parser::dict_display(Loc loc, const Expr* first_key) {
  auto* dict = make<Dict>(loc);
  for (const Expr* key = first_key; key || !at(Tok::RightBrace); key = nullptr) {
    if (!key && !accept(Tok::StarStar)) key = test();
    if (key) expect(Tok::Colon, "each item of a dict is 'key: value'");
    const Expr* value = key ? test() : binary();
    if (dict->items.empty() && at_comprehension()) return comprehension(loc, Comprehension::Result::Dict, key, value);
    dict->items.push_back({key, value});
    if (!accept(Tok::Comma)) break;
  }
  return dict;
}

bool Parser::at_comprehension() const { return at(Tok::For) || (peek().kind == Tok::For && at_word("async")); }

const Expr* Parser::comprehension(Loc loc, Comprehension::Result result, const Expr* element, const Expr* value) {
  auto* node = make<Comprehension>(loc);
  node->result = result;
  node->element = element;
  node->value = value;
  Chain chain(*this);
  for (; at_comprehension(); chain.grow()) {
    Comprehension::Clause clause;
    clause.loc = here();
    clause.is_async = accept_word("async");
    take();
    clause.target = expression_list(&Parser::starred_or_bitwise);
    if (const ForFrom* counted = clause.is_async ? nullptr : counted_loop(clause.loc, clause.target)) {
      clause.counted = counted;
      clause.target = counted->target;
    } else {
      check_target(*clause.target);
      expect(Tok::In, "a comprehension reads: element for target in iterable");
      clause.iterable = boolean(false);
    }
    while (accept(Tok::If)) clause.conditions.push_back(at(Tok::Lambda) ? lambda() : boolean(false));
    node->clauses.push_back(std::move(clause));
  }
  if (!element || element->is<Starred>()) unpack_in_last_clause(*node);
  return node;
}

// `[*x for ...]` is `[item for ... for item in x]`, and `{**x for ...}` likewise runs over `{**x}.items()`.
void Parser::unpack_in_last_clause(Comprehension& node) {
  const Loc loc = (node.element ? node.element : node.value)->loc;
  const auto hidden_name = [&](const char* id) {
    auto* name = make<Name>(loc);
    name->id = id;
    return name;
  };
  if (node.element) {
    node.clauses.push_back({loc, hidden_name(".item"), node.element->get<Starred>().value});
    node.element = hidden_name(".item");
    return;
  }
  auto* copy = make<Dict>(loc);
  copy->items.push_back({nullptr, node.value});
  auto* method = make<Attribute>(loc);
  method->value = copy;
  method->attribute = {"items", loc};
  auto* items = make<Call>(loc);
  items->function = method;
  auto* pair = make<Tuple>(loc);
  pair->elements = {hidden_name(".key"), hidden_name(".value")};
  node.clauses.push_back({loc, pair, items});
  node.element = hidden_name(".key");
  node.value = hidden_name(".value");
}

}  // namespace pyxc::syntax
