// Statements that control the flow through their blocks: if, while, for, try and with.
#include "syntax/grammar.h"

namespace pyxc::syntax {
namespace {

bool is_ordering(Tok kind) {
  return kind == Tok::Less || kind == Tok::LessEqual || kind == Tok::Greater || kind == Tok::GreaterEqual;
}

bool counts_up(CompareOperator relation) { return relation == CompareOperator::Lt || relation == CompareOperator::LtE; }

}  // namespace

// Null if the statement here is a simple one.
const Stmt* Parser::compound_statement(const Context& context) {
  const Loc loc = here();
  switch (token_->kind) {
    case Tok::If: return if_statement();
    case Tok::While: return while_statement();
    case Tok::For: return for_statement(loc, false);
    case Tok::Try: return try_statement();
    case Tok::With: return with_statement(loc, false);
    case Tok::Def: return function_definition({});
    case Tok::Class: return class_definition({});
    case Tok::Name: break;
    default: return nullptr;
  }
  if (at_word("async")) {
    const Tok next = peek().kind;
    if (next == Tok::Def) return function_definition({});
    if (next != Tok::For && next != Tok::With) return nullptr;
    take();
    return next == Tok::For ? for_statement(loc, true) : with_statement(loc, true);
  }
  if (context.level == Context::Level::ExtensionType && at_word("property") && peek().kind == Tok::Name) {
    auto* node = make<PropertyDef>(take().loc);
    node->name = identifier();
    node->body = executable_suite("property");
    return node;
  }
  return at_match_statement() ? match_statement() : nullptr;
}

const Expr* Parser::condition() {
  const Expr* value = named_expression();
  if (at(Tok::Equal)) fail(here(), "a condition cannot be an assignment", "write '==' to compare, or ':=' to assign");
  return value;
}

Block Parser::else_suite() {
  if (!accept(Tok::Else)) return {};
  if (at(Tok::If)) fail_expected("':'", "write 'elif' for 'else if'");
  return executable_suite("else");
}

const Stmt* Parser::if_statement() {
  auto* node = make<If>(here());
  do {
    const Token& keyword = take();
    const Expr* test = condition();
    node->branches.push_back({keyword.loc, test, executable_suite(keyword.text)});
  } while (at(Tok::Elif));
  node->orelse = else_suite();
  return node;
}

const Stmt* Parser::compile_time_if(const Context& context) {
  auto* node = make<CompileTimeIf>(here());
  do {
    const Token& keyword = take();
    const Expr* test = value_list();
    node->branches.push_back({keyword.loc, test, suite(context, keyword.text)});
  } while (at_word("ELIF"));
  if (accept_word("ELSE")) node->orelse = suite(context, "ELSE");
  return node;
}

const Stmt* Parser::while_statement() {
  auto* node = make<While>(take().loc);
  node->test = condition();
  node->body = executable_suite("while");
  node->orelse = else_suite();
  return node;
}

const Stmt* Parser::for_statement(Loc loc, bool is_async) {
  take();
  const Expr* target = expression_list(&Parser::starred_or_bitwise);
  if (ForFrom* counted = is_async ? nullptr : counted_loop(loc, target)) {
    counted->body = executable_suite("for");
    counted->orelse = else_suite();
    return counted;
  }
  auto* node = make<For>(loc);
  node->is_async = is_async;
  node->target = target;
  check_target(*target);
  expect(Tok::In, "a loop reads: for target in iterable:");
  node->iterable = value_list();
  node->body = executable_suite("for");
  node->orelse = else_suite();
  return node;
}

// The bounds of `for i from a <= i < b` or `for a <= i < b`, of which `leading` has been read. Null for other loops.
ForFrom* Parser::counted_loop(Loc loc, const Expr* leading) {
  if (!cython_ || (!at(Tok::From) && !is_ordering(token_->kind))) return nullptr;
  const std::string form = "a counted loop reads: for i from 0 <= i < n";
  const auto relation = [&] {
    if (!is_ordering(token_->kind)) fail_expected("'<', '<=', '>' or '>='", form);
    return comparison_operator().value_or(CompareOperator::Lt);
  };
  auto* node = make<ForFrom>(loc);
  const bool names_target_first = accept(Tok::From);
  node->first = names_target_first ? binary() : leading;
  node->first_relation = relation();
  const Name* target = name_expression();
  node->target = target;
  if (names_target_first && (!leading->is<Name>() || leading->get<Name>().id != target->id)) {
    fail(target->loc, "the name between the bounds must be the loop's target", form);
  }
  const Loc second = here();
  node->last_relation = relation();
  if (counts_up(node->first_relation) != counts_up(node->last_relation)) {
    fail(second, "the two relations of a counted loop must point the same way", form);
  }
  node->last = binary();
  if (accept_word("by")) node->step = binary();
  return node;
}

const Stmt* Parser::try_statement() {
  auto* node = make<Try>(take().loc);
  node->body = executable_suite("try");
  while (at(Tok::Except)) {
    if (!node->handlers.empty() && !node->handlers.back().type) {
      report({node->handlers.back().loc, "default 'except:' must be last", "move it below the other handlers"});
    }
    node->handlers.push_back(except_clause(*node));
  }
  if (node->handlers.empty() && !at(Tok::Finally)) {
    fail(node->loc, "'try' needs an 'except' or a 'finally' block", "add one, lined up with 'try'");
  }
  node->orelse = else_suite();
  if (accept(Tok::Finally)) node->finalbody = executable_suite("finally");
  return node;
}

Try::Handler Parser::except_clause(Try& statement) {
  Try::Handler handler;
  handler.loc = take().loc;
  const bool is_star = accept(Tok::Star);
  if (!statement.handlers.empty() && is_star != statement.is_star) {
    fail(handler.loc, "cannot have both 'except' and 'except*' on the same 'try'", "nest two 'try' statements");
  }
  statement.is_star = is_star;
  if (is_star || !at(Tok::Colon)) {
    // Cython reads `except A, b` in the old way at every language level.
    handler.type = old_syntax_allowed() && !is_star ? test() : expression_list(&Parser::test);
    if (accept(Tok::Comma)) {
      handler.target = test();
      handler.keeps_target = true;
      check_target(*handler.target);
    } else if (accept(Tok::As)) {
      if (handler.type->is<Tuple>() && !handler.type->parenthesized) {
        fail(handler.type->loc, "multiple exception types must be parenthesized when using 'as'", "add parentheses");
      }
      handler.target = python2() ? test() : name_expression();
      handler.keeps_target = python2();
      check_target(*handler.target);
    }
  }
  handler.body = executable_suite("except");
  return handler;
}

const Stmt* Parser::with_statement(Loc loc, bool is_async) {
  take();
  auto* node = make<With>(loc);
  node->is_async = is_async;
  const auto bracketed_items = [&] {
    take();
    do {
      node->items.push_back(with_item());
    } while (accept(Tok::Comma) && !at(Tok::RightParen));
    return accept(Tok::RightParen) && at(Tok::Colon);
  };
  if (!at(Tok::LeftParen) || !attempt(bracketed_items)) {
    node->items.clear();
    do {
      node->items.push_back(with_item());
    } while (accept(Tok::Comma));
  }
  if (node->items.size() > kMostListed) fail_too_many("context managers");
  node->body = executable_suite("with");
  return node;
}

With::Item Parser::with_item() {
  With::Item item{test()};
  if (accept(Tok::As)) {
    item.target = binary();
    check_target(*item.target);
  }
  return item;
}

}  // namespace pyxc::syntax
