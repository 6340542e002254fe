// The recursive-descent parser behind parser.h; each group of its methods has a file. A rule throws SyntaxFailure,
// and the statement loop reports it and resumes at the next statement.
#pragma once

#include <map>

#include "syntax/lexer.h"
#include "syntax/parser.h"

namespace pyxc::syntax {

struct SyntaxFailure {
  Loc loc;
  std::string message;
  std::string hint;
  Diag code = Diag::Syntax;
};

// What a file shares with the files that it includes.
struct ParseSession {
  const ParseOptions& options;
  const SourceManager* sources;  // null when parsing the inside of a string
  Tree& tree;
  Module& module;
  std::vector<Diagnostic> errors;
  std::vector<FileId> open_files;
  std::map<std::pair<UnicodeQuery, std::string>, std::optional<std::string>> unicode_answers;
  bool typeid_is_operator = false;  // only once it has been cimported
};

// Where a statement stands.
struct Context {
  enum class Level : uint8_t { Module, Function, ExtensionType, CppClass, Struct, Executable };
  Level level = Level::Module;
  bool declarations_only = false;  // `cdef` is implied
  Modifiers modifiers;
  bool nogil = false;
};

// The part of a C declaration after the base type.
struct Declarator {
  Identifier name;
  std::optional<std::string> c_name;
  std::vector<TemplateParameter> template_parameters;
  std::vector<TypeExpr*> layers;  // innermost first, each still lacking the type that it is derived from
};

enum class Naming : uint8_t { Required, Optional, Forbidden };
enum class ParameterList : uint8_t { Def, Lambda, C };
enum class TargetUse : uint8_t { Assign, Delete };

class Parser {
 public:
  // If `fixed_loc` is given, all nodes are placed there.
  Parser(ParseSession& session, std::string_view text, FileId file, std::optional<Loc> fixed_loc = std::nullopt);

  void whole_file(const Context& context, Block& block);
  const Expr* whole_expression();
  const TypeExpr* whole_type();

 private:
  // Bounds the recursion of the parser.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    ~Nesting() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  // Of decorators or context managers, each of which nests what follows it.
  static constexpr size_t kMostListed = 200;
  [[noreturn]] void fail_too_many(std::string_view what) const;

  // Bounds the height of what is built by a loop, such as `a + b + ...`, since later phases recurse over it.
  class Chain {
   public:
    explicit Chain(Parser& parser) : parser_(parser), outer_(parser.height_) { parser.height_ = 0; }
    ~Chain() { parser_.height_ = outer_ > parser_.height_ ? outer_ : parser_.height_; }
    void grow();

   private:
    Parser& parser_;
    int outer_;
  };

  template <typename T>
  T* make(Loc loc) {
    return session_.tree.make<T>(loc);
  }

  // The result of `rule`; or, with nothing consumed, an empty one if it fails.
  template <typename Rule>
  auto attempt(Rule rule) -> decltype(rule()) {
    const Token* start = token_;
    try {
      if (auto result = rule()) return result;
    } catch (const SyntaxFailure&) {
      token_ = start;
      return {};
    }
    token_ = start;
    return {};
  }

  // parser.cpp
  bool at(Tok kind) const { return token_->kind == kind; }
  bool at_word(std::string_view word) const { return is_word(*token_, word); }
  static bool is_word(const Token& token, std::string_view word) {
    return token.kind == Tok::Name && token.text == word;
  }
  bool at_statement_end() const { return at(Tok::Newline) || at(Tok::Semicolon); }
  Loc here() const { return token_->loc; }
  const Token& peek(size_t ahead = 1) const;
  const Token& take();
  bool accept(Tok kind);
  bool accept_word(std::string_view word);
  void expect(Tok kind, std::string hint = {});
  void expect_closing(Tok kind);
  const Token* matching_bracket(const Token* opening) const;
  Identifier identifier(std::string_view what = "a name");
  std::string dotted_name();
  [[noreturn]] static void fail(Loc loc, std::string message, std::string hint = {});
  [[noreturn]] void fail_expected(std::string_view what, std::string hint = {}) const;
  void report(const SyntaxFailure& failure);
  std::optional<std::string> ask_unicode(UnicodeQuery query, std::string_view text);
  bool has_future(std::string_view feature) const;
  bool python2() const { return session_.module.language_level == 2; }
  bool old_syntax_allowed() const { return cython_ || python2(); }
  void statements_until(Tok end, const Context& context, Block& block);
  void recover(const Token* start, const SyntaxFailure& failure);
  void skip_block();
  Block suite(const Context& context, std::string_view owner);
  Block executable_suite(std::string_view owner) { return suite({Context::Level::Executable}, owner); }
  void open_indented_block(std::string_view owner);
  void include_file(const Context& context, Block& block);

  // parse_expressions.cpp
  bool at_expression() const;
  const Expr* expression_list(const Expr* (Parser::*element)() = &Parser::starred_or_test);
  const Expr* value_list();
  const Expr* yield_or_value_list();
  const Expr* yield_expression();
  const Expr* starred_or_test();
  const Expr* starred_or_named();
  const Expr* starred_or_bitwise();
  const Expr* named_expression();
  const Expr* test();
  const Expr* lambda();
  const Expr* boolean(bool is_and);
  const Expr* inversion();
  const Expr* comparison();
  std::optional<CompareOperator> comparison_operator();
  const Expr* binary(int least_precedence = 1);
  const Expr* factor();
  const Expr* power();
  bool at_await() const;
  const Expr* postfix();
  void call_arguments(Exprs& arguments, std::vector<Keyword>& keywords);
  const Expr* subscript_list();
  const Expr* subscript_item();
  const Expr* slice_or_index();

  // parse_atoms.cpp
  const Expr* atom();
  const Expr* name_or_constant();
  const Name* name_expression();
  const Expr* parenthesized();
  const Expr* list_display();
  const Expr* brace_display();
  const Expr* dict_display(Loc loc, const Expr* first_key);
  Exprs remaining_elements(const Expr* first, Tok closing);
  bool at_comprehension() const;
  const Expr* comprehension(Loc loc, Comprehension::Result result, const Expr* element, const Expr* value = nullptr);
  void unpack_in_last_clause(Comprehension& node);

  // parse_numbers.cpp
  const Expr* number();

  // parse_strings.cpp
  const Expr* strings();
  const StringLiteral* plain_string(std::string_view what);
  std::string header_name(std::string_view what);
  std::optional<std::string> optional_c_name();
  void decode_string(const Token& token, StringLiteral& literal);
  void decode_text(const Token& token, std::string_view body, bool raw, StringLiteral& literal);
  size_t decode_escape(Loc loc, std::string_view escape, StringLiteral& literal);
  void format_parts(bool raw, bool in_specification, Exprs& parts);
  void format_field(bool raw, Exprs& parts);
  void append_text(Exprs& parts, Loc loc, std::string_view text);

  // parse_statements.cpp
  void statement(const Context& context, Block& block);
  void simple_statements(Block& block);
  const Stmt* simple_statement();
  const Stmt* word_statement();
  const Stmt* expression_statement();
  const Stmt* annotated_assignment(const Expr* target);
  static void check_target(const Expr& target, TargetUse use = TargetUse::Assign);
  const Stmt* raise_statement();
  std::vector<Identifier> identifier_list();
  const Stmt* import_statement();
  const Stmt* import_from_statement();
  void note_special_import(const ImportFrom& import);
  const Stmt* print_statement();
  const Stmt* exec_statement();
  void end_statement();

  // parse_compound.cpp
  const Stmt* compound_statement(const Context& context);
  const Stmt* if_statement();
  const Stmt* compile_time_if(const Context& context);
  const Expr* condition();
  Block else_suite();
  const Stmt* while_statement();
  const Stmt* for_statement(Loc loc, bool is_async);
  ForFrom* counted_loop(Loc loc, const Expr* leading);
  const Stmt* try_statement();
  Try::Handler except_clause(Try& statement);
  const Stmt* with_statement(Loc loc, bool is_async);
  With::Item with_item();

  // parse_functions.cpp
  void decorated(const Context& context, Block& block);
  const Stmt* function_definition(Exprs decorators);
  void function_body(FunctionDef& function);
  const Stmt* class_definition(Exprs decorators);
  std::vector<TypeParameter> type_parameters();
  static void check_lazy_expression(const Expr* expr);
  void parameters(ParameterList list, const Context& context, Signature& signature);
  Parameter parameter(ParameterList list, const Context& context);
  Parameter variadic_parameter(ParameterList list);
  void parameter_default(const Context& context, Parameter& parameter);

  // parse_patterns.cpp
  bool at_match_statement() const;
  const Stmt* match_statement();
  Match::Case match_case();
  const Pattern* pattern();
  const Pattern* star_or_pattern();
  const Pattern* closed_pattern();
  const Pattern* sequence_pattern(Loc loc, const Pattern* first, Tok closing);
  const Pattern* mapping_pattern();
  const Pattern* class_pattern(const Expr* cls);
  const Expr* pattern_literal();
  const Expr* pattern_name();
  const Name* capture_target();

  // parse_types.cpp
  const TypeExpr* type();
  const TypeExpr* base_type();
  const TypeExpr* optional_base_type();
  const TypeExpr* basic_type();
  const TypeExpr* named_type();
  const TypeExpr* parenthesized_type();
  const TypeExpr* type_suffixes(const TypeExpr* base);
  const TypeExpr* view_type(const TypeExpr* element);
  const TypeExpr* index_type(const TypeExpr* base);
  TypeOrExpr type_or_expression();
  const Expr* cast();
  Declarator declarator(Naming naming, const Context& context);
  void pointer_layers(std::vector<TypeExpr*>& layers);
  bool opens_nested_declarator(const Token* opening) const;
  void declarator_name(Declarator& declarator);
  std::string operator_name();
  std::vector<TemplateParameter> template_parameters();
  ArrayType* array_layer();
  FunctionType* function_layer(const Context& context);
  ExceptionSpec exception_specification();
  static const TypeExpr* apply_layers(const TypeExpr* base, const std::vector<TypeExpr*>& layers);

  // parse_declarations.cpp
  bool at_declaration() const;
  void declaration(Context context, Exprs decorators, Block& block);
  void declaration_modifiers(Context& context);
  const Stmt* type_declaration(const Context& context, Exprs& decorators);
  const Stmt* extern_block(Loc loc, Context context);
  const Stmt* struct_declaration(const Context& context, Exprs decorators);
  const Stmt* enum_declaration(const Context& context);
  void enum_line(CEnum& enumeration);
  const Stmt* cpp_class(const Context& context, Exprs decorators);
  const Stmt* fused_declaration();
  const Stmt* extension_type(const Context& context, Exprs decorators);
  void extension_type_options(CClassDef& definition);
  void typedef_declaration(Loc loc, const Context& context, Block& block);
  void variables_or_function(Loc loc, const Context& context, const Exprs& decorators, Block& block);
  FunctionDef* c_function(Loc loc, const Context& context, Declarator declarator, const TypeExpr& type);

  struct TypeOrExprReading {
    TypeOrExpr result;
    const Token* end;
  };

  ParseSession& session_;
  std::vector<Token> tokens_;
  const Token* token_;
  const Token* last_;
  bool cython_;
  bool in_async_ = false;
  int depth_ = 0;
  int height_ = 0;
  // Nested brackets that may each hold a type or a value would otherwise be parsed exponentially often.
  std::map<const Token*, TypeOrExprReading> readings_;
};

}  // namespace pyxc::syntax
