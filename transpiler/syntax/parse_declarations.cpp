// `cdef`, `cpdef` and `ctypedef` statements, and the blocks in which `cdef` is implied.
#include <utility>

#include "syntax/grammar.h"

namespace pyxc::syntax {
namespace {

// Members take from their owner only whether a header defines them.
Context member_context(Context::Level level, const Context& owner) {
  Context context{level, true};
  if (owner.modifiers.visibility == Visibility::Extern) context.modifiers.visibility = Visibility::Extern;
  return context;
}

}  // namespace

bool Parser::at_declaration() const {
  return cython_ && at(Tok::Name) && (at_word("cdef") || at_word("cpdef") || at_word("ctypedef"));
}

void Parser::declaration(Context context, Exprs decorators, Block& block) {
  const Loc loc = here();
  if (context.level == Context::Level::Executable) {
    fail(loc, fmt::format("a '{}' statement is not allowed here", token_->text),
         "declare it directly in a function, a 'cdef class' or the module, outside 'if', loops and Python classes");
  }
  if (at_declaration()) {
    const std::string_view keyword = take().text;
    context.modifiers.cpdef |= keyword == "cpdef";
    context.modifiers.is_typedef = keyword == "ctypedef";
  }
  declaration_modifiers(context);

  if (at(Tok::From) && context.modifiers.visibility == Visibility::Extern) {
    block.push_back(extern_block(loc, context));
  } else if (at(Tok::Colon) && !context.modifiers.is_typedef) {
    context.declarations_only = true;
    for (const Stmt* member : suite(context, "cdef")) block.push_back(member);
  } else if (const Stmt* declared = type_declaration(context, decorators)) {
    const_cast<Stmt*>(declared)->loc = loc;
    block.push_back(declared);
  } else if (context.modifiers.is_typedef) {
    typedef_declaration(loc, context, block);
  } else {
    return variables_or_function(loc, context, decorators, block);
  }
  if (!decorators.empty()) {
    report({decorators.front()->loc, "this declaration cannot have a decorator", "remove the decorator"});
  }
}

void Parser::declaration_modifiers(Context& context) {
  Modifiers& modifiers = context.modifiers;
  for (; at(Tok::Name); take()) {
    // Each of these words can also be the name that is declared.
    const Tok next = peek().kind;
    const bool before_tuple_type = next == Tok::LeftParen && (matching_bracket(&peek())[1].kind == Tok::Name ||
                                                              matching_bracket(&peek())[1].kind == Tok::Star);
    if (next != Tok::Name && next != Tok::Colon && next != Tok::From && next != Tok::Class && !before_tuple_type)
      return;
    const std::string_view word = token_->text;
    if (word == "extern" || word == "public" || word == "readonly") {
      Visibility visibility = Visibility::Extern;
      if (word != "extern") visibility = word == "public" ? Visibility::Public : Visibility::Readonly;
      if (modifiers.visibility != Visibility::Private && modifiers.visibility != visibility) {
        fail(here(), fmt::format("'{}' conflicts with the visibility that is already given", word), "remove one");
      }
      modifiers.visibility = visibility;
    } else if (word == "api") {
      modifiers.api = true;
    } else if (word == "inline") {
      modifiers.is_inline = true;
    } else if (word == "static" && context.level == Context::Level::CppClass) {
      modifiers.is_static = true;
    } else if (word == "nogil" && next == Tok::Colon) {
      context.nogil = true;
    } else {
      return;
    }
  }
}

// Null if no type is declared here. Takes the decorators if the declaration can have them.
const Stmt* Parser::type_declaration(const Context& context, Exprs& decorators) {
  if (at(Tok::Class)) return extension_type(context, std::exchange(decorators, {}));
  const Tok next = peek().kind;
  if (at_word("enum") && (next == Tok::Name || next == Tok::Colon || next == Tok::Class))
    return enum_declaration(context);
  if (next != Tok::Name) return nullptr;
  if (at_word("struct") || at_word("union") || (at_word("packed") && peek().text == "struct")) {
    return struct_declaration(context, std::exchange(decorators, {}));
  }
  if (at_word("cppclass")) return cpp_class(context, std::exchange(decorators, {}));
  return at_word("fused") && peek(2).kind == Tok::Colon ? fused_declaration() : nullptr;
}

const Stmt* Parser::extern_block(Loc loc, Context context) {
  take();
  auto* node = make<ExternBlock>(loc);
  if (!accept(Tok::Star)) node->header = header_name("'*' or a header's name");
  if (accept_word("namespace")) node->cpp_namespace = plain_string("a namespace")->text;
  node->nogil = accept_word("nogil");
  context.nogil |= node->nogil;
  context.declarations_only = true;
  node->body = suite(context, "cdef extern");
  if (const StringLiteral* code = docstring(node->body)) {
    node->verbatim = code->text;
    node->body.erase(node->body.begin());
  }
  return node;
}

const Stmt* Parser::struct_declaration(const Context& context, Exprs decorators) {
  auto* node = make<CStruct>(here());
  node->decorators = std::move(decorators);
  node->modifiers = context.modifiers;
  node->packed = accept_word("packed");
  const std::string_view keyword = take().text;
  node->is_union = keyword == "union";
  node->name = identifier();
  node->c_name = optional_c_name();
  node->has_body = !at_statement_end();
  if (node->has_body) {
    node->body = suite(member_context(Context::Level::Struct, context), keyword);
  } else {
    end_statement();
  }
  return node;
}

const Stmt* Parser::enum_declaration(const Context& context) {
  auto* node = make<CEnum>(take().loc);
  node->modifiers = context.modifiers;
  node->scoped = accept(Tok::Class) || (peek().kind == Tok::Name && accept_word("struct"));
  if (node->scoped || at(Tok::Name)) {
    node->name = identifier();
    node->c_name = optional_c_name();
  }
  if (accept(Tok::LeftParen)) {
    node->underlying = base_type();
    expect(Tok::RightParen);
  }
  if (at_statement_end()) {
    end_statement();
    return node;
  }
  node->has_body = true;
  expect(Tok::Colon, "a colon ends the heading of 'enum'");
  if (!at(Tok::Newline)) {
    enum_line(*node);
    return node;
  }
  open_indented_block("enum");
  while (!accept(Tok::Dedent) && !at(Tok::End)) {
    const Token* start = token_;
    try {
      enum_line(*node);
    } catch (const SyntaxFailure& failure) {
      recover(start, failure);
    }
  }
  return node;
}

void Parser::enum_line(CEnum& enumeration) {
  if (at(Tok::String)) {
    const StringLiteral* text = plain_string("a docstring");
    if (!enumeration.doc && enumeration.items.empty()) enumeration.doc = text;
  } else if (!accept(Tok::Pass)) {
    do {
      CEnum::Item item{identifier("the name of an enumerator")};
      item.c_name = optional_c_name();
      if (accept(Tok::Equal)) item.value = test();
      enumeration.items.push_back(std::move(item));
    } while (accept(Tok::Comma) && !at_statement_end());
  }
  end_statement();
}

const Stmt* Parser::cpp_class(const Context& context, Exprs decorators) {
  auto* node = make<CppClass>(take().loc);
  node->decorators = std::move(decorators);
  node->modifiers = context.modifiers;
  node->name = identifier("a class name");
  node->c_name = optional_c_name();
  node->template_parameters = template_parameters();
  if (accept(Tok::LeftParen)) {
    while (!at(Tok::RightParen)) {
      node->bases.push_back(base_type());
      if (!accept(Tok::Comma)) break;
    }
    expect_closing(Tok::RightParen);
  }
  Context members = member_context(Context::Level::CppClass, context);
  members.nogil = accept_word("nogil") || context.nogil;
  node->has_body = !at_statement_end();
  if (node->has_body) {
    node->body = suite(members, "cppclass");
  } else {
    end_statement();
  }
  return node;
}

const Stmt* Parser::fused_declaration() {
  auto* node = make<FusedDef>(take().loc);
  node->name = identifier();
  take();
  open_indented_block("fused");
  bool complete = true;
  while (!accept(Tok::Dedent) && !at(Tok::End)) {
    const Token* start = token_;
    try {
      if (at(Tok::String)) {
        strings();
      } else if (!accept(Tok::Pass)) {
        node->types.push_back(type());
      }
      expect(Tok::Newline, "a fused type lists one type on each line");
    } catch (const SyntaxFailure& failure) {
      complete = false;
      recover(start, failure);
    }
  }
  if (complete && node->types.empty()) report({node->loc, "a fused type needs at least one type", "list one a line"});
  return node;
}

const Stmt* Parser::extension_type(const Context& context, Exprs decorators) {
  auto* node = make<CClassDef>(take().loc);
  node->decorators = std::move(decorators);
  node->modifiers = context.modifiers;
  node->name = identifier("a class name");
  while (accept(Tok::Dot)) {
    node->module += (node->module.empty() ? "" : ".") + node->name.text;
    node->name = identifier("a class name");
  }
  if (!node->module.empty() && context.modifiers.visibility != Visibility::Extern) {
    fail(node->name.loc, "only an extern class can name its module", "remove the module's name");
  }
  if (accept(Tok::As)) node->as_name = identifier().text;
  if (accept(Tok::LeftParen)) call_arguments(node->bases, node->keywords);
  if (accept(Tok::LeftBracket)) extension_type_options(*node);
  node->has_body = !at_statement_end();
  if (node->has_body) {
    node->body = suite({Context::Level::ExtensionType}, "cdef class");
  } else {
    end_statement();
  }
  return node;
}

void Parser::extension_type_options(CClassDef& definition) {
  while (!at(Tok::RightBracket)) {
    if (accept_word("object")) {
      definition.object_struct_name = identifier("the name of the C struct").text;
    } else if (accept_word("type")) {
      definition.type_object_name = identifier("the name of the C type object").text;
    } else if (accept_word("check_size")) {
      if (!at_word("error") && !at_word("warn") && !at_word("ignore")) fail_expected("'error', 'warn' or 'ignore'");
      definition.check_size = take().text;
    } else {
      fail_expected("'object', 'type' or 'check_size'", "as in: [object PyFooObject, type PyFoo_Type]");
    }
    if (!accept(Tok::Comma)) break;
  }
  expect_closing(Tok::RightBracket);
}

void Parser::typedef_declaration(Loc loc, const Context& context, Block& block) {
  const TypeExpr* base = base_type();
  Declarator declared = declarator(Naming::Required, context);
  auto* node = make<CTypedef>(loc);
  node->name = std::move(declared.name);
  node->c_name = std::move(declared.c_name);
  node->type = apply_layers(base, declared.layers);
  node->modifiers = context.modifiers;
  end_statement();
  block.push_back(node);
}

void Parser::variables_or_function(Loc loc, const Context& context, const Exprs& decorators, Block& block) {
  if (is_keyword(token_->kind)) {
    fail_expected("a C declaration", context.declarations_only ? "other statements belong outside this block" : "");
  }
  const TypeExpr* base = optional_base_type();
  std::vector<CVariable*> variables;
  bool is_first = true;
  do {
    Declarator declared = declarator(Naming::Required, context);
    const TypeExpr* type = apply_layers(base, declared.layers);
    if (type && type->is<FunctionType>()) {
      FunctionDef* function = c_function(loc, context, std::move(declared), *type);
      function->decorators = decorators;
      block.push_back(function);
      if (is_first && at(Tok::Colon)) return function_body(*function);
      if (at(Tok::Newline) && peek().kind == Tok::Indent)
        fail_expected("':'", "a colon ends the heading of a function");
    } else {
      auto* variable = make<CVariable>(is_first ? loc : declared.name.loc);
      variable->name = std::move(declared.name);
      variable->c_name = std::move(declared.c_name);
      variable->type = type;
      variable->decorators = decorators;
      variable->modifiers = context.modifiers;
      if (accept(Tok::Equal)) variable->value = test();
      variables.push_back(variable);
      block.push_back(variable);
    }
    is_first = false;
  } while (accept(Tok::Comma) && !at_statement_end());
  const uint32_t last_line = here().line;
  end_statement();
  if (context.level == Context::Level::ExtensionType && !variables.empty() && at(Tok::String) &&
      here().line == last_line + 1 && peek().kind == Tok::Newline) {
    const StringLiteral* doc = strings()->as<StringLiteral>();
    take();
    for (CVariable* variable : variables) variable->doc = doc;
  }
}

FunctionDef* Parser::c_function(Loc loc, const Context& context, Declarator declarator, const TypeExpr& type) {
  auto* node = make<FunctionDef>(loc);
  node->form = context.modifiers.cpdef ? FunctionDef::Form::Cpdef : FunctionDef::Form::Cdef;
  node->name = std::move(declarator.name);
  node->c_name = std::move(declarator.c_name);
  node->template_parameters = std::move(declarator.template_parameters);
  node->modifiers = context.modifiers;
  node->signature = type.get<FunctionType>().signature;
  if (accept(Tok::Arrow)) node->returns = test();
  return node;
}

}  // namespace pyxc::syntax
