// The choice among all statements, and the simple ones: assignments, imports and those that start with a keyword.
#include <algorithm>

#include "syntax/grammar.h"

namespace pyxc::syntax {
namespace {

std::optional<BinaryOperator> augmented_operator(Tok kind) {
  switch (kind) {
    case Tok::PlusEqual: return BinaryOperator::Add;
    case Tok::MinusEqual: return BinaryOperator::Sub;
    case Tok::StarEqual: return BinaryOperator::Mul;
    case Tok::AtEqual: return BinaryOperator::MatMul;
    case Tok::SlashEqual: return BinaryOperator::Div;
    case Tok::SlashSlashEqual: return BinaryOperator::FloorDiv;
    case Tok::PercentEqual: return BinaryOperator::Mod;
    case Tok::StarStarEqual: return BinaryOperator::Pow;
    case Tok::ShiftLeftEqual: return BinaryOperator::LShift;
    case Tok::ShiftRightEqual: return BinaryOperator::RShift;
    case Tok::AmpersandEqual: return BinaryOperator::And;
    case Tok::BarEqual: return BinaryOperator::Or;
    case Tok::CaretEqual: return BinaryOperator::Xor;
    default: return std::nullopt;
  }
}

const char* describe_expression(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Constant: return "a constant";
    case ExprKind::IntLiteral:
    case ExprKind::FloatLiteral:
    case ExprKind::StringLiteral:
    case ExprKind::JoinedStr:
    case ExprKind::TemplateStr:
    case ExprKind::Dict:
    case ExprKind::Set: return "a literal";
    case ExprKind::Call: return "a function call";
    case ExprKind::Compare: return "a comparison";
    case ExprKind::Comprehension: return "a comprehension";
    case ExprKind::Starred: return "a starred expression";
    case ExprKind::Tuple: return "a tuple";
    case ExprKind::List: return "a list";
    case ExprKind::Cast: return "a cast";
    default: return "an expression";
  }
}

// A call may give a C++ reference, which only the types can tell.
bool is_single_target(const Expr& expr, bool allow_call) {
  return expr.is<Name>() || expr.is<Attribute>() || expr.is<Subscript>() || (allow_call && expr.is<Call>());
}

}  // namespace

void Parser::statement(const Context& context, Block& block) {
  if (at(Tok::At)) return decorated(context, block);
  if (cython_ && at(Tok::Name)) {
    if (at_word("include") && peek().kind == Tok::String) return include_file(context, block);
    if (at_word("IF")) return block.push_back(compile_time_if(context));
    if (at_word("DEF") || at_word("cimport")) return simple_statements(block);
    if (at_declaration()) return declaration(context, {}, block);
  }
  if (context.declarations_only) {
    if (at(Tok::Pass) || at(Tok::String) || at(Tok::From)) return simple_statements(block);
    return declaration(context, {}, block);
  }
  if (const Stmt* compound = compound_statement(context)) return block.push_back(compound);
  simple_statements(block);
}

void Parser::simple_statements(Block& block) {
  do {
    block.push_back(simple_statement());
  } while (accept(Tok::Semicolon) && !at(Tok::Newline) && !at_declaration());
  if (token_[-1].kind != Tok::Semicolon || at(Tok::Newline)) end_statement();
}

void Parser::end_statement() {
  if (accept(Tok::Semicolon) && !at(Tok::Newline)) return;
  if (accept(Tok::Newline)) return;
  const Token& previous = token_[-1];
  std::string hint = "is an operator, a comma or a line break missing before this?";
  if (is_word(previous, "print") || is_word(previous, "exec")) {
    hint = fmt::format("call it as {}(...), or compile Python 2 code with -2", previous.text);
  } else if (is_word(previous, "cdef") || is_word(previous, "cpdef") || is_word(previous, "cimport") ||
             is_word(previous, "ctypedef")) {
    hint = fmt::format("'{}' needs a .pyx file", previous.text);
  } else if (at(Tok::Arrow)) {
    hint = "write '.' to reach a member through a pointer";
  } else if (at(Tok::Walrus)) {
    hint = "write '=' for an assignment statement";
  }
  fail_expected("the end of the statement", std::move(hint));
}

const Stmt* Parser::simple_statement() {
  switch (token_->kind) {
    case Tok::Pass: return make<Pass>(take().loc);
    case Tok::Break: return make<Break>(take().loc);
    case Tok::Continue: return make<Continue>(take().loc);
    case Tok::Raise: return raise_statement();
    case Tok::Import: return import_statement();
    case Tok::From: return import_from_statement();
    case Tok::Name: return word_statement();
    case Tok::Return: {
      auto* node = make<Return>(take().loc);
      if (!at_statement_end()) node->value = value_list();
      return node;
    }
    case Tok::Del: {
      auto* node = make<Delete>(take().loc);
      do {
        node->targets.push_back(starred_or_bitwise());
        check_target(*node->targets.back(), TargetUse::Delete);
      } while (accept(Tok::Comma) && !at_statement_end());
      return node;
    }
    case Tok::Assert: {
      auto* node = make<Assert>(take().loc);
      node->test = test();
      if (accept(Tok::Comma)) node->message = test();
      return node;
    }
    case Tok::Global: {
      auto* node = make<Global>(take().loc);
      node->names = identifier_list();
      return node;
    }
    case Tok::Nonlocal: {
      auto* node = make<Nonlocal>(take().loc);
      node->names = identifier_list();
      return node;
    }
    case Tok::Elif:
    case Tok::Else:
    case Tok::Except:
    case Tok::Finally:
      fail(here(), fmt::format("'{}' does not continue any statement", token_->text),
           "line it up with the statement that it belongs to");
    default: return expression_statement();
  }
}

// A statement that starts with a name, which may be a soft keyword.
const Stmt* Parser::word_statement() {
  if (cython_ && at_word("cimport")) return import_statement();
  if (cython_ && at_word("DEF")) {
    auto* node = make<CompileTimeDef>(take().loc);
    node->name = identifier();
    expect(Tok::Equal, "a compile-time constant reads: DEF NAME = value");
    node->value = value_list();
    return node;
  }
  if (at_word("type") && peek().kind == Tok::Name) {
    auto* node = make<TypeAlias>(take().loc);
    node->name = name_expression();
    node->type_parameters = type_parameters();
    expect(Tok::Equal, "a type alias reads: type Name = value");
    node->value = test();
    check_lazy_expression(node->value);
    return node;
  }
  if (at_word("lazy") && (peek().kind == Tok::Import || peek().kind == Tok::From))
    throw SyntaxFailure{here(), "a lazy import is not supported yet", "import it inside the functions that use it",
                        Diag::Unsupported};
  if (python2() && peek().kind != Tok::Equal && peek().kind != Tok::Dot) {
    if (at_word("print") && !has_future("print_function")) return print_statement();
    if (at_word("exec")) return exec_statement();
  }
  return expression_statement();
}

const Stmt* Parser::expression_statement() {
  const Loc loc = here();
  const Expr* first = yield_or_value_list();
  if (at(Tok::Colon)) return annotated_assignment(first);
  if (const std::optional<BinaryOperator> op = augmented_operator(token_->kind)) {
    if (!is_single_target(*first, cython_)) {
      fail(loc, fmt::format("cannot apply '{}' to {}", token_->text, describe_expression(*first)),
           "the target must be a name, an attribute or a subscript");
    }
    take();
    auto* node = make<AugAssign>(loc);
    node->target = first;
    node->op = *op;
    node->value = yield_or_value_list();
    return node;
  }
  if (!at(Tok::Equal)) {
    auto* node = make<ExprStmt>(loc);
    node->value = first;
    return node;
  }
  auto* node = make<Assign>(loc);
  for (node->value = first; accept(Tok::Equal); node->value = yield_or_value_list()) {
    if (!cython_ || !node->value->is<Call>()) check_target(*node->value);
    node->targets.push_back(node->value);
  }
  return node;
}

const Stmt* Parser::annotated_assignment(const Expr* target) {
  if (peek().kind == Tok::Newline)
    fail(target->loc, "this is not a statement that opens a block", "check its spelling");
  if (!is_single_target(*target, false)) {
    fail(target->loc, fmt::format("cannot annotate {}", describe_expression(*target)), "annotate one name at a time");
  }
  take();
  auto* node = make<AnnAssign>(target->loc);
  node->target = target;
  node->annotation = test();
  if (accept(Tok::Equal)) node->value = yield_or_value_list();
  return node;
}

void Parser::check_target(const Expr& target, TargetUse use) {
  if (target.is<Name>() && target.get<Name>().id == "__debug__") {
    fail(target.loc, "cannot change __debug__", "run Python with -O to turn assertions off");
  }
  if (is_single_target(target, false)) return;
  if (!target.is<Tuple>() && !target.is<List>()) {
    fail(target.loc,
         fmt::format("cannot {} {}", use == TargetUse::Delete ? "delete" : "assign to", describe_expression(target)),
         "the target must be a name, an attribute, a subscript, or a tuple of those");
  }
  bool seen_star = false;
  for (const Expr* element : target.is<Tuple>() ? target.get<Tuple>().elements : target.get<List>().elements) {
    if (element->is<Starred>() && use == TargetUse::Assign) {
      if (seen_star) fail(element->loc, "multiple starred expressions in assignment", "only one can take the rest");
      seen_star = true;
      element = element->get<Starred>().value;
    }
    check_target(*element, use);
  }
}

const Stmt* Parser::raise_statement() {
  auto* node = make<Raise>(take().loc);
  if (at_statement_end()) return node;
  node->exception = test();
  if (accept(Tok::From)) {
    node->cause = test();
  } else if (at(Tok::Comma)) {
    if (!old_syntax_allowed()) fail(here(), "'raise E, value' is not part of Python 3", "write 'raise E(value)'");
    take();
    node->value = test();
    if (accept(Tok::Comma)) node->traceback = test();
  }
  return node;
}

std::vector<Identifier> Parser::identifier_list() {
  std::vector<Identifier> names;
  do {
    names.push_back(identifier());
  } while (accept(Tok::Comma));
  return names;
}

const Stmt* Parser::import_statement() {
  auto* node = make<Import>(here());
  node->is_cimport = take().kind != Tok::Import;
  do {
    Alias alias{.loc = here()};
    // A header keeps its quotes, which no module's name has.
    const bool is_header = node->is_cimport && at(Tok::String);
    alias.name = is_header ? '"' + header_name("a header's name") + '"' : dotted_name();
    if (is_header && !at(Tok::As)) fail_expected("'as'", "a header needs a name: cimport \"zlib.h\" as zlib");
    if (accept(Tok::As)) alias.as_name = identifier().text;
    node->names.push_back(std::move(alias));
  } while (accept(Tok::Comma));
  return node;
}

const Stmt* Parser::import_from_statement() {
  auto* node = make<ImportFrom>(take().loc);
  while (at(Tok::Dot) || at(Tok::Ellipsis)) node->level += static_cast<int>(take().text.size());
  const auto at_cimport = [this] { return cython_ && at_word("cimport"); };
  if (cython_ && node->level == 0 && at(Tok::String)) {
    node->module = '"' + header_name("a header's name") + '"';
    if (!at_cimport()) fail_expected("'cimport'", "as in: from \"zlib.h\" cimport crc32");
  } else if (node->level == 0 || (!at(Tok::Import) && !at_cimport())) {
    node->module = dotted_name();
  }
  node->is_cimport = at_cimport();
  if (node->is_cimport) {
    take();
  } else {
    expect(Tok::Import, at_word("cimport") ? "'cimport' needs a .pyx file" : "write: from module import name");
  }
  if (at(Tok::Star)) {
    node->names.push_back({"*", "", take().loc});
  } else {
    const bool bracketed = accept(Tok::LeftParen);
    do {
      Alias alias{.loc = here()};
      alias.name = identifier("a name to import").text;
      if (accept(Tok::As)) alias.as_name = identifier().text;
      node->names.push_back(std::move(alias));
    } while (accept(Tok::Comma) && !(bracketed && at(Tok::RightParen)));
    if (bracketed) expect_closing(Tok::RightParen);
  }
  note_special_import(*node);
  return node;
}

// Some imports change how the rest of the file is parsed.
void Parser::note_special_import(const ImportFrom& import) {
  constexpr std::string_view kFeatures[] = {"nested_scopes",  "generators",     "division",         "absolute_import",
                                            "with_statement", "print_function", "unicode_literals", "generator_stop",
                                            "annotations",    "barry_as_FLUFL"};
  if (import.level != 0) return;
  for (const Alias& alias : import.names) {
    if (import.module == "cython.operator" && alias.name == "typeid" && alias.as_name.empty()) {
      session_.typeid_is_operator = true;
    }
    if (import.module != "__future__") continue;
    if (std::find(std::begin(kFeatures), std::end(kFeatures), alias.name) == std::end(kFeatures)) {
      fail(alias.loc, fmt::format("future feature {} is not defined", alias.name), "see __future__.all_feature_names");
    }
    const Block& earlier = session_.module.body;
    const bool is_early = std::all_of(earlier.begin(), earlier.end(), [&](const Stmt* each) {
      const auto* other = each->as<ImportFrom>();
      return other ? other->module == "__future__" : each == earlier.front() && docstring(earlier);
    });
    if (!cython_ && (!is_early || depth_ > 1)) {
      fail(import.loc, "from __future__ imports must occur at the beginning of the file", "move it to the top");
    }
    session_.module.future_imports.push_back(alias.name);
  }
}

const Stmt* Parser::print_statement() {
  auto* node = make<Print>(take().loc);
  if (accept(Tok::ShiftRight)) {
    node->stream = test();
    if (!at_statement_end()) expect(Tok::Comma);
  }
  while (!at_statement_end()) {
    node->values.push_back(test());
    node->newline = !accept(Tok::Comma);
    if (node->newline) break;
  }
  return node;
}

const Stmt* Parser::exec_statement() {
  auto* node = make<Exec>(take().loc);
  node->code = binary();
  const auto* tuple = node->code->as<Tuple>();
  if (accept(Tok::In)) {
    node->globals = test();
    if (accept(Tok::Comma)) node->locals = test();
  } else if (tuple && (tuple->elements.size() == 2 || tuple->elements.size() == 3)) {
    node->code = tuple->elements[0];
    node->globals = tuple->elements[1];
    if (tuple->elements.size() == 3) node->locals = tuple->elements[2];
  }
  return node;
}

}  // namespace pyxc::syntax
