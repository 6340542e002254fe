// C types: base types with their bracketed suffixes, declarators, and casts.
#include <algorithm>

#include "syntax/grammar.h"

namespace pyxc::syntax {
namespace {

bool is_calling_convention(const Token& token) {
  return token.kind == Tok::Name &&
         (token.text == "__stdcall" || token.text == "__cdecl" || token.text == "__fastcall");
}

bool starts_pointer(Tok kind) { return kind == Tok::Star || kind == Tok::StarStar || kind == Tok::Ampersand; }

bool ends_type_operand(Tok kind) { return kind == Tok::Comma || kind == Tok::RightBracket || kind == Tok::RightParen; }

}  // namespace

const TypeExpr* Parser::type() {
  const TypeExpr* base = base_type();
  return apply_layers(base, declarator(Naming::Forbidden, {}).layers);
}

const TypeExpr* Parser::base_type() {
  const Nesting nesting(*this);
  const Loc loc = here();
  QualifiedType* qualified = nullptr;
  const auto take_qualifiers = [&](bool before_type) {
    while (at_word("const") || at_word("volatile")) {
      if (before_type && peek().kind != Tok::Name && peek().kind != Tok::LeftParen) break;
      if (!qualified) qualified = make<QualifiedType>(loc);
      bool& flag = at_word("const") ? qualified->is_const : qualified->is_volatile;
      if (flag) fail(here(), fmt::format("duplicate '{}'", token_->text), "remove it");
      flag = true;
      take();
    }
  };
  take_qualifiers(true);
  const TypeExpr* result = at(Tok::LeftParen) ? parenthesized_type() : basic_type();
  if (!result) result = named_type();
  result = type_suffixes(result);
  if (peek().kind == Tok::Name || starts_pointer(peek().kind)) take_qualifiers(false);
  if (!qualified) return result;

  // A qualifier belongs to the items of a view or an array. Their nodes are the parser's own until it returns them.
  const TypeExpr** item = &result;
  while ((*item)->is<ViewType>() || (*item)->is<ArrayType>()) {
    item = const_cast<const TypeExpr**>((*item)->is<ViewType>() ? &(*item)->get<ViewType>().element
                                                                : &(*item)->get<ArrayType>().element);
  }
  qualified->base = *item;
  *item = qualified;
  return result;
}

// Null where a declaration starts with the name that it declares: `cdef x`, `cdef f(a)`, a constructor.
const TypeExpr* Parser::optional_base_type() {
  if (!at(Tok::Name)) return base_type();
  const Token& next = peek();
  if (at_word("operator") && next.kind != Tok::Dot && (next.kind != Tok::Name || next.text == "bool")) return nullptr;
  if (next.kind == Tok::LeftParen) {
    const bool is_type = opens_nested_declarator(&next) || at_word("const") ||
                         (at_word("typeof") && matching_bracket(&next)[1].kind != Tok::Colon);
    return is_type ? base_type() : nullptr;
  }
  if (next.kind == Tok::LeftBracket) {
    const Token* after = matching_bracket(&next) + 1;
    return after->kind == Tok::LeftParen && !opens_nested_declarator(after) ? nullptr : base_type();
  }
  return next.kind == Tok::Name || next.kind == Tok::Dot || starts_pointer(next.kind) ? base_type() : nullptr;
}

// Null if none stands here.
const TypeExpr* Parser::basic_type() {
  if (peek().kind == Tok::Dot) return nullptr;
  const Loc loc = here();
  std::string sign;
  int longness = 0;
  const Token* start = token_;
  for (; at(Tok::Name); take()) {
    if (at_word("unsigned") || at_word("signed")) {
      sign = std::string(token_->text) + " ";
    } else if (at_word("long")) {
      ++longness;
    } else if (at_word("short")) {
      --longness;
    } else {
      break;
    }
  }
  std::string core = "int";
  if (at_word("int") || at_word("char") || at_word("double") || at_word("float") || at_word("void")) core = take().text;
  if (token_ == start) return nullptr;

  const bool takes_sign = core == "int" || core == "char";
  const bool takes_length = (core == "int" && longness >= -1 && longness <= 2) || (core == "double" && longness == 1);
  if ((!sign.empty() && !takes_sign) || (longness != 0 && !takes_length)) {
    fail(loc, "these words do not make a C type", "only integers have a sign, and only 'int' and 'double' a length");
  }
  if (core == "double" && longness == 1) core = "long double";
  if (core == "int" && longness == -1) core = "short";
  if (core == "int" && longness > 0) core = longness == 1 ? "long" : "long long";
  auto* node = make<NamedType>(loc);
  node->is_basic = true;
  node->path.push_back(sign + core + (accept_word("complex") ? " complex" : ""));
  return node;
}

const TypeExpr* Parser::named_type() {
  auto* node = make<NamedType>(here());
  do {
    node->path.push_back(identifier("a type").text);
  } while (peek().kind == Tok::Name && accept(Tok::Dot));
  const bool is_typeof = node->path.back() == "typeof" &&
                         (node->path.size() == 1 || (node->path.size() == 2 && node->path[0] == "cython"));
  if (!is_typeof || !accept(Tok::LeftParen)) return node;
  auto* computed = make<TypeofType>(node->loc);
  computed->operand = test();
  expect(Tok::RightParen);
  return computed;
}

const TypeExpr* Parser::parenthesized_type() {
  const Loc loc = take().loc;
  const TypeExpr* result = type();
  if (at(Tok::Comma)) {
    auto* tuple = make<TupleType>(loc);
    tuple->elements.push_back(result);
    while (accept(Tok::Comma) && !at(Tok::RightParen)) tuple->elements.push_back(type());
    result = tuple;
  }
  expect_closing(Tok::RightParen);
  return result;
}

const TypeExpr* Parser::type_suffixes(const TypeExpr* base) {
  const auto at_view_axes = [this] {
    const Token* closing = matching_bracket(token_);
    for (const Token* token = token_ + 1; token < closing; ++token) {
      if (token->kind == Tok::Colon) return true;
      if (token->kind == Tok::LeftBracket || token->kind == Tok::LeftParen) token = matching_bracket(token);
    }
    return false;
  };
  for (Chain chain(*this);; chain.grow()) {
    if (at(Tok::Dot) && base->kind != TypeKind::NamedType) {
      take();
      auto* nested = make<NestedType>(base->loc);
      nested->base = base;
      nested->name = identifier("the name of a nested type").text;
      base = nested;
    } else if (!at(Tok::LeftBracket)) {
      return base;
    } else if (at_view_axes()) {
      base = view_type(base);
    } else if (peek().kind == Tok::RightBracket || base->is<TupleType>() ||
               (base->is<NamedType>() && base->get<NamedType>().is_basic)) {
      std::vector<TypeExpr*> dimensions;
      for (; at(Tok::LeftBracket) && !at_view_axes(); chain.grow())
        dimensions.insert(dimensions.begin(), array_layer());
      base = apply_layers(base, dimensions);
    } else {
      base = index_type(base);
    }
  }
}

const TypeExpr* Parser::view_type(const TypeExpr* element) {
  auto* node = make<ViewType>(element->loc);
  node->element = element;
  take();
  do {
    const Expr* axis = slice_or_index();
    if (!axis->is<Slice>()) fail(axis->loc, "each axis of a memoryview needs a ':'", "as in double[:, ::1]");
    node->axes.push_back(axis->as<Slice>());
  } while (accept(Tok::Comma) && !at(Tok::RightBracket));
  expect_closing(Tok::RightBracket);
  return node;
}

const TypeExpr* Parser::index_type(const TypeExpr* base) {
  auto* node = make<IndexType>(base->loc);
  node->base = base;
  take();
  do {
    IndexType::Argument argument;
    if (peek().kind == Tok::Equal) {
      argument.keyword = identifier();
      take();
    }
    argument.value = type_or_expression();
    node->arguments.push_back(std::move(argument));
  } while (accept(Tok::Comma) && !at(Tok::RightBracket));
  expect_closing(Tok::RightBracket);
  return node;
}

// Runs to a comma or a closing bracket.
TypeOrExpr Parser::type_or_expression() {
  const Token* start = token_;
  auto [entry, is_new] = readings_.try_emplace(start, TypeOrExprReading{{}, start});
  TypeOrExprReading& reading = entry->second;
  const auto read = [&](auto rule) {
    token_ = start;
    const auto* result = attempt(rule);
    if (!result || !ends_type_operand(token_->kind)) return decltype(result){};
    reading.end = token_;
    return result;
  };
  if (is_new) {
    const bool is_constant = at_word("True") || at_word("False") || at_word("None");
    if (at(Tok::LeftParen) || (at(Tok::Name) && !is_constant)) reading.result.type = read([this] { return type(); });
    reading.result.expr = read([this] { return test(); });
  }
  token_ = reading.end;
  if (token_ == start) fail(here(), "expected a type or an expression");
  return reading.result;
}

const Expr* Parser::cast() {
  auto* node = make<Cast>(take().loc);
  node->type = type();
  node->checked = accept(Tok::Question);
  expect(Tok::Greater, "a cast reads: <type>value");
  node->operand = factor();
  return node;
}

Declarator Parser::declarator(Naming naming, const Context& context) {
  const Nesting nesting(*this);
  std::vector<TypeExpr*> layers;
  pointer_layers(layers);
  std::string convention = is_calling_convention(*token_) ? std::string(take().text) : "";
  Declarator result;
  if (at(Tok::LeftParen) && (naming == Naming::Required || opens_nested_declarator(token_))) {
    take();
    if (is_calling_convention(*token_)) convention = take().text;
    result = declarator(naming, context);
    expect(Tok::RightParen);
  } else if (starts_pointer(token_->kind)) {
    result = declarator(naming, context);
  } else if (naming == Naming::Required || (naming == Naming::Optional && at(Tok::Name))) {
    declarator_name(result);
  }

  // Suffixes bind tighter than the stars before the name, and the last is nearest to the base type.
  const auto first_suffix = static_cast<std::ptrdiff_t>(layers.size());
  for (Chain chain(*this); at(Tok::LeftBracket) || at(Tok::LeftParen); chain.grow()) {
    TypeExpr* layer = nullptr;
    if (at(Tok::LeftBracket)) {
      layer = array_layer();
    } else {
      FunctionType* function = function_layer(context);
      function->signature.calling_convention = convention;
      layer = function;
    }
    layers.insert(layers.begin() + first_suffix, layer);
  }
  result.layers.insert(result.layers.begin(), layers.begin(), layers.end());
  return result;
}

void Parser::pointer_layers(std::vector<TypeExpr*>& layers) {
  for (Chain chain(*this); starts_pointer(token_->kind); chain.grow()) {
    const Token& token = take();
    if (token.kind == Tok::Ampersand) {
      auto* reference = make<ReferenceType>(token.loc);
      reference->is_rvalue = accept(Tok::Ampersand);
      layers.push_back(reference);
      continue;
    }
    for (size_t star = 0; star < token.text.size(); ++star) layers.push_back(make<PointerType>(token.loc));
    while (at_word("const") || at_word("volatile") ||
           (at_word("restrict") && (peek().kind == Tok::Name || starts_pointer(peek().kind)))) {
      // `restrict` only promises something, so leaving it out is always right.
      if (accept_word("restrict")) continue;
      auto* qualified = make<QualifiedType>(here());
      (take().text == "const" ? qualified->is_const : qualified->is_volatile) = true;
      layers.push_back(qualified);
    }
  }
}

// Tells `(*name)` from a parameter list.
bool Parser::opens_nested_declarator(const Token* opening) const {
  if (is_calling_convention(opening[1])) return true;
  if (!starts_pointer(opening[1].kind) || opening[2].kind == Tok::Comma) return false;
  const Token* closing = matching_bracket(opening);
  return closing != last_ && closing[1].kind != Tok::Colon;
}

void Parser::declarator_name(Declarator& declarator) {
  declarator.name = identifier("the name to declare");
  if (declarator.name.text == "operator") declarator.name.text += operator_name();
  declarator.c_name = optional_c_name();
  if (at(Tok::LeftBracket) && matching_bracket(token_)[1].kind == Tok::LeftParen) {
    declarator.template_parameters = template_parameters();
  }
}

// What follows the word `operator`; empty if that is an ordinary name here.
std::string Parser::operator_name() {
  if (at(Tok::Name)) return peek().kind == Tok::LeftParen ? " " + std::string(take().text) : "";
  const Tok first = token_->kind;
  const Tok second = peek().kind;
  const bool is_pair = (first == Tok::LeftParen && second == Tok::RightParen) ||
                       (first == Tok::LeftBracket && second == Tok::RightBracket) ||
                       (first == second && first != Tok::LeftParen);
  const size_t count = is_pair ? 2 : 1;
  const Tok after = peek(count).kind;
  if (token_spelling(first).empty() || first == Tok::RightParen || first == Tok::Colon ||
      (!is_pair && (first == Tok::LeftParen || first == Tok::LeftBracket)) ||
      (after != Tok::LeftParen && after != Tok::LeftBracket)) {
    return {};
  }
  std::string name;
  for (size_t index = 0; index < count; ++index) name += take().text;
  return name;
}

std::vector<TemplateParameter> Parser::template_parameters() {
  std::vector<TemplateParameter> result;
  if (!accept(Tok::LeftBracket)) return result;
  do {
    TemplateParameter parameter{identifier("a template parameter")};
    parameter.optional = accept(Tok::Equal);
    if (parameter.optional) expect(Tok::Star, "a template parameter that has a default is written T=*");
    if (!parameter.optional && !result.empty() && result.back().optional) {
      fail(parameter.name.loc, "a required template parameter follows an optional one", "add '=*' to it");
    }
    result.push_back(std::move(parameter));
  } while (accept(Tok::Comma) && !at(Tok::RightBracket));
  expect_closing(Tok::RightBracket);
  return result;
}

ArrayType* Parser::array_layer() {
  auto* node = make<ArrayType>(take().loc);
  if (!at(Tok::RightBracket) && !at(Tok::Colon)) node->size = test();
  expect(Tok::RightBracket, at(Tok::Colon) ? "the axes of a memoryview follow its type: double[:] name"
                                           : "each dimension of a C array has its own brackets: int[2][3]");
  return node;
}

FunctionType* Parser::function_layer(const Context& context) {
  auto* node = make<FunctionType>(take().loc);
  Signature& signature = node->signature;
  parameters(ParameterList::C, context, signature);
  signature.nogil = context.nogil;
  for (;;) {
    if (accept_word("nogil")) {
      signature.nogil = true;
    } else if (accept_word("const")) {
      signature.is_const = true;
    } else if (accept(Tok::With)) {
      if (!accept_word("gil")) fail_expected("'gil'", "a function may be declared 'with gil' or 'nogil'");
      signature.with_gil = true;
    } else if (at(Tok::Except) || at_word("noexcept")) {
      if (signature.exception.kind != ExceptionSpec::Kind::Absent) {
        fail(here(), "a function has only one exception specification", "remove one of them");
      }
      signature.exception = exception_specification();
    } else {
      return node;
    }
  }
}

ExceptionSpec Parser::exception_specification() {
  using Kind = ExceptionSpec::Kind;
  const Loc loc = here();
  if (take().kind != Tok::Except) return {Kind::Noexcept, nullptr, loc};
  if (accept(Tok::Star)) return {Kind::Star, nullptr, loc};
  if (at(Tok::Plus) && peek().kind != Tok::Number) {
    take();
    if (accept(Tok::Star)) return {Kind::CppStar, nullptr, loc};
    const bool has_handler = at(Tok::Name) && !at_word("nogil") && !at_word("const");
    return {Kind::Cpp, has_handler ? pattern_name() : nullptr, loc};
  }
  const Kind kind = accept(Tok::Question) ? Kind::MaybeValue : Kind::Value;
  if (!at_expression() || at_word("nogil")) fail_expected("an exception value", "write 'except -1' or 'except *'");
  return {kind, binary(), loc};
}

const TypeExpr* Parser::apply_layers(const TypeExpr* base, const std::vector<TypeExpr*>& layers) {
  for (TypeExpr* layer : layers) {
    if (!base && !layer->is<FunctionType>()) fail(layer->loc, "this declaration needs a type", "as in: cdef int *name");
    switch (layer->kind) {
      case TypeKind::PointerType: static_cast<PointerType*>(layer)->pointee = base; break;
      case TypeKind::ReferenceType: static_cast<ReferenceType*>(layer)->referent = base; break;
      case TypeKind::ArrayType: static_cast<ArrayType*>(layer)->element = base; break;
      case TypeKind::QualifiedType: static_cast<QualifiedType*>(layer)->base = base; break;
      default: static_cast<FunctionType*>(layer)->signature.result = base; break;
    }
    if (base) layer->loc = base->loc;
    base = layer;
  }
  return base;
}

}  // namespace pyxc::syntax
