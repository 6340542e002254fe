// The parser's entry points, its view of the tokens, blocks of statements, and recovery from errors.
#include "syntax/parser.h"

#include <algorithm>

#include "base/limits.h"
#include "syntax/encoding.h"
#include "syntax/grammar.h"
#include "syntax/header_comments.h"

namespace pyxc::syntax {
namespace {

constexpr int kMaxParserDepth = 1000;
constexpr int kMaxChainHeight = 4000;

std::string describe_token(const Token& token) {
  switch (token.kind) {
    case Tok::End: return "the end of the file";
    case Tok::Newline: return "the end of the line";
    case Tok::Indent: return "an indented block";
    case Tok::Dedent: return "the end of the block";
    case Tok::String:
    case Tok::FormatStart: return "a string";
    default: return fmt::format("'{}'", token.text);
  }
}

bool continues_compound_statement(Tok kind) {
  return kind == Tok::Elif || kind == Tok::Else || kind == Tok::Except || kind == Tok::Finally;
}

bool heads_executable_block(Tok kind) {
  return continues_compound_statement(kind) || kind == Tok::Def || kind == Tok::If || kind == Tok::For ||
         kind == Tok::While || kind == Tok::With || kind == Tok::Try || kind == Tok::Class;
}

bool ends_operand(Tok kind) {
  return kind == Tok::Name || kind == Tok::Number || kind == Tok::String || kind == Tok::FormatEnd ||
         kind == Tok::RightParen || kind == Tok::RightBracket || kind == Tok::RightBrace || kind == Tok::Ellipsis ||
         kind == Tok::Backtick;
}

// Cython does not reserve `as`, and NumPy's declarations have a field of that name.
void demote_as_to_name(std::vector<Token>& tokens) {
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].kind != Tok::As) continue;
    const Tok next = tokens[index + 1].kind;
    const bool before_target = next == Tok::Name || next == Tok::LeftParen || next == Tok::LeftBracket;
    if (!before_target || index == 0 || !ends_operand(tokens[index - 1].kind)) tokens[index].kind = Tok::Name;
  }
}

template <typename Result>
const Result* parse_fragment(std::string_view text, Loc loc, const ParseOptions& options, Tree& tree,
                             const Result* (Parser::*rule)()) {
  Module module;
  module.language_level = options.language_level;
  ParseSession session{options, nullptr, tree, module};
  // The brackets let the text be indented and span lines.
  const std::string bracketed = fmt::format("({}\n)", text);
  try {
    const Result* result = (Parser(session, bracketed, loc.file, loc).*rule)();
    return session.errors.empty() ? result : nullptr;
  } catch (const SyntaxFailure&) {
    return nullptr;
  }
}

}  // namespace

Parser::Parser(ParseSession& session, std::string_view text, FileId file, std::optional<Loc> fixed_loc)
    : session_(session),
      tokens_(tokenize(text, file, session.errors)),
      token_(tokens_.data()),
      last_(&tokens_.back()),
      cython_(session.options.cython) {
  if (cython_) demote_as_to_name(tokens_);
  if (!fixed_loc) return;
  for (Token& token : tokens_) token.loc = *fixed_loc;
}

Parser::Nesting::Nesting(Parser& parser) : parser_(parser) {
  if (parser.depth_ >= kMaxParserDepth) {
    fail(parser.here(), "the code is nested too deeply", "give the inner parts names of their own");
  }
  ++parser.depth_;
}

void Parser::Chain::grow() {
  if (++parser_.height_ > kMaxChainHeight) {
    fail(parser_.here(), "the expression is too long", "split it over several statements");
  }
}

void Parser::whole_file(const Context& context, Block& block) { statements_until(Tok::End, context, block); }

const Expr* Parser::whole_expression() {
  expect(Tok::LeftParen);
  const Expr* result = expression_list();
  expect(Tok::RightParen);
  expect(Tok::Newline);
  return at(Tok::End) ? result : nullptr;
}

const TypeExpr* Parser::whole_type() {
  expect(Tok::LeftParen);
  const TypeExpr* result = type();
  expect(Tok::RightParen);
  expect(Tok::Newline);
  return at(Tok::End) ? result : nullptr;
}

const Token& Parser::peek(size_t ahead) const {
  return ahead < static_cast<size_t>(last_ - token_) ? token_[ahead] : *last_;
}

const Token& Parser::take() { return token_ == last_ ? *token_ : *token_++; }

bool Parser::accept(Tok kind) {
  if (token_->kind != kind) return false;
  take();
  return true;
}

bool Parser::accept_word(std::string_view word) { return at_word(word) && accept(Tok::Name); }

void Parser::expect(Tok kind, std::string hint) {
  if (accept(kind)) return;
  fail_expected(kind == Tok::Newline ? "the end of the line" : fmt::format("'{}'", token_spelling(kind)),
                std::move(hint));
}

void Parser::expect_closing(Tok kind) {
  if (accept(kind)) return;
  fail_expected(fmt::format("',' or '{}'", token_spelling(kind)),
                at_expression() ? "is a comma or an operator missing before this?" : "");
}

// The end of the line if the bracket is not closed.
const Token* Parser::matching_bracket(const Token* opening) const {
  int depth = 0;
  const Token* token = opening;
  for (; token != last_ && token->kind != Tok::Newline; ++token) {
    const Tok kind = token->kind;
    if (kind == Tok::LeftParen || kind == Tok::LeftBracket || kind == Tok::LeftBrace) ++depth;
    if ((kind == Tok::RightParen || kind == Tok::RightBracket || kind == Tok::RightBrace) && --depth == 0) break;
  }
  return token;
}

Identifier Parser::identifier(std::string_view what) {
  const std::string_view text = token_->text;
  const bool reserved = at(Tok::Name) && !old_syntax_allowed() &&
                        (text == "None" || text == "True" || text == "False" || text == "async" || text == "await");
  if (reserved || is_keyword(token_->kind)) fail_expected(what, fmt::format("'{}' is a reserved word", text));
  if (!at(Tok::Name)) fail_expected(what);
  const Loc loc = take().loc;
  if (is_ascii(text) || !session_.options.ask_unicode) return {std::string(text), loc};
  std::optional<std::string> normal = ask_unicode(UnicodeQuery::Identifier, text);
  if (!normal) {
    fail(loc, fmt::format("invalid character in the name '{}'", text), "names hold letters, digits and underscores");
  }
  return {std::move(*normal), loc};
}

std::string Parser::dotted_name() {
  std::string name = identifier("a module name").text;
  while (accept(Tok::Dot)) name += "." + identifier("a module name").text;
  return name;
}

void Parser::fail(Loc loc, std::string message, std::string hint) {
  throw SyntaxFailure{loc, std::move(message), std::move(hint)};
}

void Parser::fail_expected(std::string_view what, std::string hint) const {
  fail(here(), fmt::format("expected {}, found {}", what, describe_token(*token_)), std::move(hint));
}

void Parser::fail_too_many(std::string_view what) const {
  fail(here(), fmt::format("one statement cannot have over {} {}", kMostListed, what), "apply them in a loop");
}

void Parser::report(const SyntaxFailure& failure) {
  session_.errors.push_back({Severity::Error, failure.code, failure.loc, failure.message, failure.hint});
}

std::optional<std::string> Parser::ask_unicode(UnicodeQuery query, std::string_view text) {
  const auto [entry, is_new] = session_.unicode_answers.try_emplace({query, std::string(text)});
  if (is_new) entry->second = session_.options.ask_unicode(query, entry->first.second);
  return entry->second;
}

bool Parser::has_future(std::string_view feature) const {
  const std::vector<std::string>& features = session_.module.future_imports;
  return std::find(features.begin(), features.end(), feature) != features.end();
}

void Parser::statements_until(Tok end, const Context& context, Block& block) {
  while (!at(end) && !at(Tok::End)) {
    const Token* start = token_;
    try {
      const Nesting nesting(*this);
      height_ = 0;
      note_position(here());
      if (at(Tok::Indent)) {
        report({here(), "unexpected indent", "line it up with the statement before it"});
        take();
        statements_until(Tok::Dedent, context, block);
      } else {
        statement(context, block);
      }
    } catch (const SyntaxFailure& failure) {
      recover(start, failure);
    }
  }
  take();
}

// Leaves the rest of a broken statement, but still looks for errors in those of its blocks whose grammar is known.
void Parser::recover(const Token* start, const SyntaxFailure& failure) {
  const Token* line = token_;
  while (line != start && line[-1].kind != Tok::Newline && line[-1].kind != Tok::Dedent) --line;
  const bool at_later_line = line == token_ && line != start;
  bool reported_by_lexer = false;
  for (const Token* token = line; !at_later_line && token != last_ && token->kind != Tok::Newline; ++token) {
    reported_by_lexer |= token->kind == Tok::Invalid;
  }
  if (!reported_by_lexer) report(failure);
  if (at_later_line && !continues_compound_statement(token_->kind)) return;
  if (at(Tok::Indent)) return skip_block();
  do {
    while (!at(Tok::End) && take().kind != Tok::Newline) {
    }
    if (at(Tok::Indent) && heads_executable_block(line->kind) && depth_ < kMaxParserDepth / 2) {
      take();
      Block discarded;
      const Nesting nesting(*this);
      statements_until(Tok::Dedent, {Context::Level::Function}, discarded);
    } else if (at(Tok::Indent)) {
      skip_block();
    }
    line = token_;
  } while (continues_compound_statement(token_->kind));
}

void Parser::skip_block() {
  int depth = 0;
  do {
    if (at(Tok::Indent)) ++depth;
    if (at(Tok::Dedent)) --depth;
    take();
  } while (depth > 0 && !at(Tok::End));
}

void Parser::open_indented_block(std::string_view owner) {
  expect(Tok::Newline);
  if (accept(Tok::Indent)) return;
  fail(at(Tok::End) ? token_[-1].loc : here(), fmt::format("expected an indented block after '{}'", owner),
       "write 'pass' for a block that does nothing");
}

Block Parser::suite(const Context& context, std::string_view owner) {
  if (!accept(Tok::Colon)) fail_expected("':'", fmt::format("a colon ends the heading of '{}'", owner));
  Block block;
  if (at(Tok::Newline)) {
    open_indented_block(owner);
    statements_until(Tok::Dedent, context, block);
  } else if (context.declarations_only || at_declaration()) {
    const Nesting nesting(*this);
    statement(context, block);
  } else {
    simple_statements(block);
  }
  return block;
}

void Parser::include_file(const Context& context, Block& block) {
  take();
  const Loc loc = here();
  const std::string name = plain_string("a file name")->text;
  end_statement();
  const auto& resolve = session_.options.resolve_include;
  const std::optional<FileId> file = resolve && session_.sources ? resolve(name, loc) : std::nullopt;
  if (!file) {
    return report({loc, fmt::format("cannot find the included file '{}'", name),
                   "put it beside this file, or add its folder with -I", Diag::MissingFile});
  }
  const SourceFile& source = session_.sources->file(*file);
  constexpr size_t kMaxIncludeDepth = 64;  // ends a cycle whose paths are spelled differently each time round
  const auto is_same = [&](FileId open) { return session_.sources->file(open).path == source.path; };
  if (session_.open_files.size() > kMaxIncludeDepth ||
      std::any_of(session_.open_files.begin(), session_.open_files.end(), is_same)) {
    return report({loc, fmt::format("'{}' includes itself", name), "remove one 'include' of the cycle"});
  }
  if (session_.module.included_files.size() == limits::kIncludes) {
    throw limits::Exceeded(fmt::format("files are included over {} times", limits::kIncludes),
                           "a file that is included twice brings all that it includes twice", loc);
  }
  session_.module.included_files.push_back(*file);
  session_.open_files.push_back(*file);
  Parser included(session_, source.text, *file);
  included.depth_ = depth_;
  included.in_async_ = in_async_;
  included.whole_file(context, block);
  session_.open_files.pop_back();
}

Module parse_module(FileId file, const ParseOptions& options, const SourceManager& sources, Tree& tree,
                    Diagnostics& diagnostics) {
  const SourceFile& source = sources.file(file);
  Module module;
  module.file = file;
  module.language_level = options.language_level;
  module.encoding = declared_encoding(source.text);
  read_header_comments(source, module, diagnostics);

  ParseSession session{options, &sources, tree, module};
  session.open_files.push_back(file);
  Parser(session, source.text, file).whole_file({}, module.body);

  std::stable_sort(session.errors.begin(), session.errors.end(),
                   [](const Diagnostic& left, const Diagnostic& right) { return left.loc < right.loc; });
  // What is not source code at all would otherwise give an error for each byte.
  constexpr size_t kMaxErrors = 100;
  for (size_t index = 0; index < std::min(session.errors.size(), kMaxErrors); ++index) {
    diagnostics.add(std::move(session.errors[index]));
  }
  return module;
}

const Expr* parse_expression(std::string_view text, Loc loc, const ParseOptions& options, Tree& tree) {
  return parse_fragment(text, loc, options, tree, &Parser::whole_expression);
}

const TypeExpr* parse_type(std::string_view text, Loc loc, Tree& tree) {
  return parse_fragment(text, loc, ParseOptions{}, tree, &Parser::whole_type);
}

Block parse_statements(std::string_view text, Loc loc, const ParseOptions& options, Tree& tree) {
  Module module;
  module.language_level = options.language_level;
  ParseSession session{options, nullptr, tree, module};
  Parser(session, text, loc.file, loc).whole_file({}, module.body);
  if (!session.errors.empty()) throw InternalError(fmt::format("{} in:\n{}", session.errors[0].message, text));
  return std::move(module.body);
}

}  // namespace pyxc::syntax
