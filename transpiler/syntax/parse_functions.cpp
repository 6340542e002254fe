// `def` and `class` with their decorators and type parameters, and the parameter lists of all kinds of function.
#include <utility>

#include "syntax/grammar.h"
#include "syntax/walk.h"

namespace pyxc::syntax {

// The scopes of type parameters and aliases are not functions of the user's, so they can neither bind nor suspend.
void Parser::check_lazy_expression(const Expr* expr) {
  if (!expr || expr->is<Lambda>()) return;
  if (expr->is<NamedExpr>() || expr->is<Yield>() || expr->is<YieldFrom>() || expr->is<Await>()) {
    fail(expr->loc, "':=', 'yield' and 'await' cannot be used in a type alias or with type parameters",
         "compute the value in a statement before this one");
  }
  for_each_child(*expr, [](const Expr& child) { check_lazy_expression(&child); });
}

void Parser::decorated(const Context& context, Block& block) {
  Exprs decorators;
  while (accept(Tok::At)) {
    if (decorators.size() == kMostListed) fail_too_many("decorators");
    decorators.push_back(named_expression());
    expect(Tok::Newline, "each decorator has a line of its own");
  }
  if (at_declaration() || context.declarations_only) return declaration(context, std::move(decorators), block);
  if (at(Tok::Class)) return block.push_back(class_definition(std::move(decorators)));
  if (!at(Tok::Def) && !(at_word("async") && peek().kind == Tok::Def)) {
    fail_expected("a function or a class", "only those can follow a decorator");
  }
  block.push_back(function_definition(std::move(decorators)));
}

const Stmt* Parser::function_definition(Exprs decorators) {
  auto* node = make<FunctionDef>(here());
  node->decorators = std::move(decorators);
  node->is_async = accept_word("async");
  take();
  node->name = identifier("a function name");
  node->type_parameters = type_parameters();
  expect(Tok::LeftParen, at(Tok::Name) ? "only 'cdef' and 'cpdef' functions have a result type before their name"
                                       : "a function reads: def name(parameters):");
  parameters(ParameterList::Def, {}, node->signature);
  if (at_word("nogil") || at_word("noexcept") || at(Tok::Except) || at(Tok::With)) {
    fail(here(), fmt::format("a 'def' function cannot be declared '{}'", token_->text), "use 'cdef' or 'cpdef'");
  }
  if (accept(Tok::Arrow)) node->returns = test();
  function_body(*node);
  return node;
}

void Parser::function_body(FunctionDef& function) {
  const bool outer = std::exchange(in_async_, function.is_async);
  function.has_body = true;
  try {
    function.body = suite({Context::Level::Function}, function.form == FunctionDef::Form::Def ? "def" : "cdef");
  } catch (const SyntaxFailure&) {
    in_async_ = outer;
    throw;
  }
  in_async_ = outer;
}

const Stmt* Parser::class_definition(Exprs decorators) {
  auto* node = make<ClassDef>(take().loc);
  node->decorators = std::move(decorators);
  node->name = identifier("a class name");
  node->type_parameters = type_parameters();
  if (accept(Tok::LeftParen)) call_arguments(node->bases, node->keywords);
  if (!node->type_parameters.empty()) {
    for (const Expr* base : node->bases) check_lazy_expression(base);
    for (const Keyword& keyword : node->keywords) check_lazy_expression(keyword.value);
  }
  node->body = executable_suite("class");
  return node;
}

std::vector<TypeParameter> Parser::type_parameters() {
  std::vector<TypeParameter> result;
  if (!accept(Tok::LeftBracket)) return result;
  do {
    TypeParameter parameter;
    if (accept(Tok::Star)) {
      parameter.kind = TypeParameter::Kind::TypeVarTuple;
    } else if (accept(Tok::StarStar)) {
      parameter.kind = TypeParameter::Kind::ParamSpec;
    }
    parameter.name = identifier("a type parameter");
    if (parameter.kind == TypeParameter::Kind::TypeVar && accept(Tok::Colon)) parameter.bound = test();
    if (accept(Tok::Equal)) {
      parameter.default_value = parameter.kind == TypeParameter::Kind::TypeVarTuple ? starred_or_test() : test();
    }
    check_lazy_expression(parameter.bound);
    check_lazy_expression(parameter.default_value);
    for (const TypeParameter& earlier : result) {
      const Identifier& name = parameter.name;
      if (earlier.name.text == name.text) fail(name.loc, fmt::format("duplicate type parameter '{}'", name.text));
      if (earlier.default_value && !parameter.default_value) {
        fail(name.loc, fmt::format("non-default type parameter '{}' follows default type parameter", name.text));
      }
    }
    result.push_back(std::move(parameter));
  } while (accept(Tok::Comma) && !at(Tok::RightBracket));
  expect_closing(Tok::RightBracket);
  return result;
}

// After the opening parenthesis or `lambda`, up to and including the closing parenthesis or the colon.
void Parser::parameters(ParameterList list, const Context& context, Signature& signature) {
  using Kind = Parameter::Kind;
  const Tok closing = list == ParameterList::Lambda ? Tok::Colon : Tok::RightParen;
  std::vector<Parameter>& all = signature.parameters;
  if (list == ParameterList::C && at_word("void") && peek().kind == closing) take();
  bool after_star = false;
  bool after_default = false;
  while (!at(closing)) {
    const Loc loc = here();
    const size_t count = all.size();
    if (signature.has_varargs || (count > 0 && all.back().kind == Kind::VarKeyword)) {
      fail(loc, fmt::format("no parameter can follow '{}'", signature.has_varargs ? "..." : "**"), "move it last");
    }
    if (list == ParameterList::C && accept(Tok::Ellipsis)) {
      signature.has_varargs = true;
    } else if (accept(Tok::Slash)) {
      if (all.empty() || after_star || all.front().kind == Kind::PositionalOnly) {
        fail(loc, "'/' is misplaced", "it stands once, after at least one parameter and before any '*'");
      }
      for (Parameter& earlier : all) earlier.kind = Kind::PositionalOnly;
    } else if (at(Tok::Star)) {
      if (std::exchange(after_star, true)) fail(loc, "'*' may appear only once", "remove this one");
      const bool ends_list = peek().kind == closing ||
                             (peek().kind == Tok::Comma && (peek(2).kind == closing || peek(2).kind == Tok::StarStar));
      if (ends_list && !cython_) {
        fail(loc, "named parameters must follow bare '*'", "remove the '*'");
      }
      if (ends_list || peek().kind == Tok::Comma) {
        take();
      } else {
        all.push_back(variadic_parameter(list));
      }
    } else if (at(Tok::StarStar)) {
      all.push_back(variadic_parameter(list));
    } else {
      Parameter& added = all.emplace_back(parameter(list, context));
      const bool has_default = added.default_value || added.default_elsewhere;
      if (after_star) {
        added.kind = Kind::KeywordOnly;
      } else if (after_default && !has_default) {
        fail(loc, "parameter without a default follows parameter with a default", "give it a default, or move it up");
      }
      after_default |= has_default;
    }
    // A lone word of a C signature may be a type, and so may be repeated.
    for (size_t index = 0; all.size() > count && index < count; ++index) {
      const Identifier& name = all.back().name;
      if (!name.empty() && name.text == all[index].name.text && !all[index].name_as_type && !all.back().name_as_type) {
        fail(name.loc, fmt::format("duplicate parameter '{}'", name.text), "rename one of them");
      }
    }
    if (!accept(Tok::Comma)) break;
  }
  expect_closing(closing);
}

Parameter Parser::variadic_parameter(ParameterList list) {
  Parameter result;
  result.loc = here();
  if (list == ParameterList::C) {
    fail(here(), fmt::format("a C function cannot have a '{}' parameter", token_->text), "use 'def', or C's '...'");
  }
  const bool positional = take().kind == Tok::Star;
  result.kind = positional ? Parameter::Kind::VarPositional : Parameter::Kind::VarKeyword;
  result.name = identifier("a parameter name");
  if (list == ParameterList::Def && accept(Tok::Colon)) result.annotation = positional ? starred_or_test() : test();
  if (at(Tok::Equal)) fail(here(), "a '*' or '**' parameter cannot have a default", "remove the default");
  return result;
}

Parameter Parser::parameter(ParameterList list, const Context& context) {
  Parameter result;
  result.loc = here();
  const Tok next = peek().kind;
  const bool is_lone_word = next == Tok::Comma || next == Tok::RightParen || next == Tok::Equal || next == Tok::Colon ||
                            next == Tok::Not || next == Tok::Or;
  if (!cython_ || is_lone_word) {
    const Token* start = token_;
    result.name = identifier("a parameter name");
    if (list == ParameterList::C) {
      token_ = start;
      result.name_as_type = base_type();
    }
    if (at(Tok::Name)) fail_expected("',' or ')'", "C types need a .pyx file; here, write 'name: type'");
  } else {
    const TypeExpr* base = base_type();
    Declarator declared = declarator(list == ParameterList::C ? Naming::Optional : Naming::Required, context);
    result.name = std::move(declared.name);
    result.type = apply_layers(base, declared.layers);
  }
  if (cython_ && (at(Tok::Not) || at(Tok::Or))) {
    result.none_clause = take().kind == Tok::Not ? Parameter::NoneClause::NotNone : Parameter::NoneClause::OrNone;
    if (!accept_word("None")) fail_expected("'None'", "a parameter may be declared 'not None' or 'or None'");
  }
  if (list != ParameterList::Lambda && accept(Tok::Colon)) result.annotation = test();
  if (accept(Tok::Equal)) parameter_default(context, result);
  return result;
}

void Parser::parameter_default(const Context& context, Parameter& parameter) {
  if (!cython_ || (!at(Tok::Star) && !at(Tok::Question))) {
    parameter.default_value = test();
    return;
  }
  if (!session_.options.pxd && context.modifiers.visibility != Visibility::Extern) {
    fail(here(), fmt::format("'={}' stands for a default only in a .pxd file", token_->text), "write the value here");
  }
  take();
  parameter.default_elsewhere = true;
}

}  // namespace pyxc::syntax
