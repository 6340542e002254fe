// The `match` statement and its patterns, with the rules that need no types: what is bound, and what is reachable.
#include <set>

#include "syntax/grammar.h"
#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::syntax {
namespace {

// The part of a pattern that makes it match everything, or null.
const Pattern* irrefutable_part(const Pattern& pattern) {
  if (const auto* as = pattern.as<MatchAs>()) return as->pattern ? irrefutable_part(*as->pattern) : &pattern;
  if (const auto* alternatives = pattern.as<MatchOr>()) return irrefutable_part(*alternatives->patterns.back());
  return nullptr;
}

SyntaxFailure unreachable_after(const Pattern& part) {
  const Name* target = part.get<MatchAs>().target;
  if (!target) return {part.loc, "wildcard makes remaining patterns unreachable", "move it last"};
  return {part.loc, fmt::format("name capture '{}' makes remaining patterns unreachable", target->id),
          "a plain name matches everything; to compare with a constant, use a dotted name"};
}

std::set<std::string> bound_names(const Pattern& pattern) {
  std::set<std::string> names;
  for_each_expression(
      pattern, [](const Expr&) {},
      [&names](const Expr& capture) {
        const std::string& name = capture.get<Name>().id;
        if (names.insert(name).second) return;
        throw SyntaxFailure{capture.loc, fmt::format("multiple assignments to name '{}' in pattern", name),
                            "use two names, and compare them in a guard"};
      });
  return names;
}

bool is_imaginary(const Expr& expr) { return expr.is<FloatLiteral>() && expr.get<FloatLiteral>().imaginary; }

// Equal for keys that are equal when the program runs, as 1, 1.0 and True are; empty for a dotted name.
std::string literal_key(const Expr& key) {
  if (key.is<Attribute>()) return {};
  std::string text = unparse(key);
  if (text == "True" || text == "False") return text == "True" ? "1" : "0";
  if (key.is<StringLiteral>()) return text.starts_with('u') ? text.substr(1) : text;
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text == "-0" ? "0" : text;
}

}  // namespace

// No other statement that starts with a name ends its line with a colon.
bool Parser::at_match_statement() const {
  if (!at_word("match") || peek().kind == Tok::Colon) return false;
  const Token* token = token_;
  while (token != last_ && token->kind != Tok::Newline) ++token;
  return token[-1].kind == Tok::Colon;
}

const Stmt* Parser::match_statement() {
  auto* node = make<Match>(take().loc);
  node->subject = expression_list(&Parser::starred_or_named);
  if (node->subject->is<Starred>()) fail(node->subject->loc, "cannot use a starred expression here", "add a comma");
  expect(Tok::Colon);
  open_indented_block("match");
  while (!accept(Tok::Dedent) && !at(Tok::End)) {
    const Token* start = token_;
    try {
      node->cases.push_back(match_case());
    } catch (const SyntaxFailure& failure) {
      recover(start, failure);
    }
  }
  for (size_t index = 0; index + 1 < node->cases.size(); ++index) {
    const Match::Case& each = node->cases[index];
    if (const Pattern* part = each.guard ? nullptr : irrefutable_part(*each.pattern)) report(unreachable_after(*part));
  }
  return node;
}

Match::Case Parser::match_case() {
  Match::Case result{here()};
  if (!accept_word("case")) fail_expected("'case'", "a 'match' statement holds only 'case' blocks");
  const Loc loc = here();
  result.pattern = star_or_pattern();
  if (at(Tok::Comma) || result.pattern->is<MatchStar>()) {
    result.pattern = sequence_pattern(loc, result.pattern, Tok::Colon);
  }
  bound_names(*result.pattern);
  if (accept(Tok::If)) result.guard = condition();
  result.body = executable_suite("case");
  return result;
}

const Pattern* Parser::pattern() {
  const Nesting nesting(*this);
  const Loc loc = here();
  const Pattern* result = closed_pattern();
  if (at(Tok::Bar)) {
    auto* alternatives = make<MatchOr>(loc);
    alternatives->patterns.push_back(result);
    const std::set<std::string> names = bound_names(*result);
    while (accept(Tok::Bar)) {
      if (const Pattern* part = irrefutable_part(*alternatives->patterns.back())) throw unreachable_after(*part);
      const Pattern* next = alternatives->patterns.emplace_back(closed_pattern());
      if (bound_names(*next) != names) {
        fail(next->loc, "alternative patterns bind different names", "bind the same names in each, or use two cases");
      }
    }
    result = alternatives;
  }
  if (!accept(Tok::As)) return result;
  auto* node = make<MatchAs>(loc);
  node->pattern = result;
  if (at_word("_")) fail(here(), "cannot use '_' as a target", "remove the 'as'");
  node->target = capture_target();
  return node;
}

const Pattern* Parser::star_or_pattern() {
  if (!at(Tok::Star)) return pattern();
  auto* node = make<MatchStar>(take().loc);
  node->target = capture_target();
  return node;
}

// Null for `_`.
const Name* Parser::capture_target() { return accept_word("_") ? nullptr : name_expression(); }

const Pattern* Parser::closed_pattern() {
  const Loc loc = here();
  if (at(Tok::LeftBrace)) return mapping_pattern();
  if (at(Tok::LeftParen) || at(Tok::LeftBracket)) {
    const Tok closing = take().kind == Tok::LeftParen ? Tok::RightParen : Tok::RightBracket;
    const Pattern* result = at(closing) ? nullptr : star_or_pattern();
    const bool only_groups = result && closing == Tok::RightParen && !at(Tok::Comma) && !result->is<MatchStar>();
    if (!only_groups) result = sequence_pattern(loc, result, closing);
    expect_closing(closing);
    return result;
  }
  const Expr* value = at(Tok::Name) ? pattern_name() : pattern_literal();
  if (at(Tok::LeftParen) && (value->is<Name>() || value->is<Attribute>())) return class_pattern(value);
  if (const auto* name = value->as<Name>()) {
    auto* node = make<MatchAs>(loc);
    if (name->id != "_") node->target = name;
    return node;
  }
  if (const auto* constant = value->as<Constant>(); constant && constant->value != Constant::Value::Null) {
    auto* node = make<MatchSingleton>(loc);
    node->value = constant;
    return node;
  }
  auto* node = make<MatchValue>(loc);
  node->value = value;
  return node;
}

// Stops before `closing`.
const Pattern* Parser::sequence_pattern(Loc loc, const Pattern* first, Tok closing) {
  auto* node = make<MatchSequence>(loc);
  if (!first) return node;
  node->patterns.push_back(first);
  bool seen_star = first->is<MatchStar>();
  if (seen_star && !at(Tok::Comma) && closing != Tok::RightBracket)
    fail_expected("','", "or put it in square brackets");
  while (accept(Tok::Comma) && !at(closing) && !at(Tok::If)) {
    const Pattern* next = node->patterns.emplace_back(star_or_pattern());
    if (next->is<MatchStar>() && seen_star) {
      fail(next->loc, "multiple starred names in sequence pattern", "only one can take the rest");
    }
    seen_star |= next->is<MatchStar>();
  }
  return node;
}

const Pattern* Parser::mapping_pattern() {
  auto* node = make<MatchMapping>(take().loc);
  std::set<std::string> keys;
  while (!at(Tok::RightBrace)) {
    if (accept(Tok::StarStar)) {
      if (at_word("_")) fail(here(), "cannot use '_' after '**'", "other keys are ignored anyway, so remove it");
      node->rest = capture_target();
      accept(Tok::Comma);
      break;
    }
    const Expr* key = at(Tok::Name) ? pattern_name() : pattern_literal();
    if (key->is<Name>()) fail(key->loc, "a key in a mapping pattern must be a literal or a dotted name");
    if (const std::string text = literal_key(*key); !text.empty() && !keys.insert(text).second) {
      fail(key->loc, fmt::format("mapping pattern checks duplicate key ({})", unparse(*key)), "remove one of them");
    }
    node->keys.push_back(key);
    expect(Tok::Colon, "each item of a mapping pattern is 'key: pattern'");
    node->patterns.push_back(pattern());
    if (!accept(Tok::Comma)) break;
  }
  expect_closing(Tok::RightBrace);
  return node;
}

const Pattern* Parser::class_pattern(const Expr* cls) {
  auto* node = make<MatchClass>(cls->loc);
  node->cls = cls;
  take();
  while (!at(Tok::RightParen)) {
    if (peek().kind == Tok::Equal) {
      Identifier name = identifier("an attribute name");
      for (const Identifier& earlier : node->keyword_names) {
        if (earlier.text == name.text) fail(name.loc, "attribute name repeated in class pattern: " + name.text);
      }
      take();
      node->keyword_names.push_back(std::move(name));
      node->keyword_patterns.push_back(pattern());
    } else {
      if (!node->keyword_names.empty()) fail(here(), "positional patterns follow keyword patterns", "put them first");
      node->patterns.push_back(pattern());
    }
    if (!accept(Tok::Comma)) break;
  }
  expect_closing(Tok::RightParen);
  return node;
}

const Expr* Parser::pattern_literal() {
  const Loc loc = here();
  if (at(Tok::String) || at(Tok::FormatStart)) {
    const Expr* text = strings();
    if (!text->is<StringLiteral>()) fail(loc, "patterns may only match literals and attribute lookups", "use a guard");
    return text;
  }
  const bool negative = accept(Tok::Minus);
  if (!negative) accept(Tok::Plus);
  if (!at(Tok::Number)) fail_expected("a pattern");
  const Expr* magnitude = number();
  const Expr* value = magnitude;
  if (negative) {
    auto* negation = make<UnaryOp>(loc);
    negation->op = UnaryOperator::Minus;
    negation->operand = magnitude;
    value = negation;
  }
  if (!at(Tok::Plus) && !at(Tok::Minus)) return value;
  auto* sum = make<BinOp>(loc);
  sum->operator_loc = here();
  sum->op = take().kind == Tok::Plus ? BinaryOperator::Add : BinaryOperator::Sub;
  sum->left = value;
  accept(Tok::Plus);
  sum->right = at(Tok::Number) ? number() : nullptr;
  if (is_imaginary(*magnitude) || !sum->right || !is_imaginary(*sum->right)) {
    fail(loc, "the only arithmetic in a pattern is a complex literal such as 1+2j", "use a guard");
  }
  return sum;
}

const Expr* Parser::pattern_name() {
  const bool is_constant = at_word("None") || at_word("True") || at_word("False") || at_word("NULL");
  const Expr* value = is_constant ? name_or_constant() : name_expression();
  for (Chain chain(*this); accept(Tok::Dot); chain.grow()) {
    auto* node = make<Attribute>(value->loc);
    node->value = value;
    node->attribute = identifier("an attribute name");
    value = node;
  }
  return value;
}

}  // namespace pyxc::syntax
