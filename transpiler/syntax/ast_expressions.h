// Expression and pattern nodes, modelled on Python's `ast` module, with Cython's additions at the end.
#pragma once

#include "syntax/ast_nodes.h"

namespace pyxc::syntax {

struct Name : Tagged<Expr, ExprKind::Name> {
  std::string id;
};

struct Constant : Tagged<Expr, ExprKind::Constant> {
  enum class Value : uint8_t { None, True, False, Ellipsis, Null };  // Null is Cython's NULL
  Value value = Value::None;
};

// Never negative: `-1` is a UnaryOp.
struct IntLiteral : Tagged<Expr, ExprKind::IntLiteral> {
  std::string digits;             // in `base`, lower case, with no prefix, underscores or leading zeros
  int base = 10;                  // 2, 8, 10 or 16
  std::optional<uint64_t> value;  // if it fits
  bool is_unsigned = false;       // suffix U
  int longness = 0;               // suffix L or LL
};

struct FloatLiteral : Tagged<Expr, ExprKind::FloatLiteral> {
  std::string text;  // without underscores or `j`
  double value = 0;
  bool imaginary = false;
};

// Decoded, with adjacent literals joined.
struct StringLiteral : Tagged<Expr, ExprKind::StringLiteral> {
  enum class Prefix : uint8_t { None, Unicode, Bytes, Char };  // `unicode_literals` makes None into Unicode
  Prefix prefix = Prefix::None;
  std::string text;  // as str: UTF-8 in which surrogates may stand; empty for Bytes and Char
  std::optional<std::string>
      bytes;  // as bytes: always for Bytes and Char (one byte), for None where it has such a value
};

// An f-string. Parts are StringLiteral and FormattedValue; `{x=}` is already expanded.
struct JoinedStr : Tagged<Expr, ExprKind::JoinedStr> {
  Exprs parts;
};

struct TemplateStr : Tagged<Expr, ExprKind::TemplateStr> {
  Exprs parts;  // as in JoinedStr
};

struct FormattedValue : Tagged<Expr, ExprKind::FormattedValue> {
  const Expr* value = nullptr;
  char conversion = 0;                     // 0, 's', 'r' or 'a'
  const JoinedStr* format_spec = nullptr;  // may be null
  std::string source_text;                 // of `value`, for template strings
};

struct Attribute : Tagged<Expr, ExprKind::Attribute> {
  const Expr* value = nullptr;
  Identifier attribute;
};

struct Subscript : Tagged<Expr, ExprKind::Subscript> {
  const Expr* value = nullptr;
  const Expr* index = nullptr;  // a Tuple for `a[i, j]`
};

// Each may be null.
struct Slice : Tagged<Expr, ExprKind::Slice> {
  const Expr* lower = nullptr;
  const Expr* upper = nullptr;
  const Expr* step = nullptr;
};

struct Keyword {
  Identifier name;  // empty for `**value`
  const Expr* value = nullptr;
};

struct Call : Tagged<Expr, ExprKind::Call> {
  const Expr* function = nullptr;
  Exprs arguments;  // may hold Starred
  std::vector<Keyword> keywords;
};

struct Starred : Tagged<Expr, ExprKind::Starred> {
  const Expr* value = nullptr;
};

enum class BinaryOperator : uint8_t { Add, Sub, Mul, MatMul, Div, FloorDiv, Mod, Pow, LShift, RShift, And, Or, Xor };
enum class UnaryOperator : uint8_t { Plus, Minus, Invert, Not };
enum class CompareOperator : uint8_t { Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn };

std::string_view spelling(BinaryOperator op);
std::string_view spelling(UnaryOperator op);
std::string_view spelling(CompareOperator op);

struct BinOp : Tagged<Expr, ExprKind::BinOp> {
  BinaryOperator op = BinaryOperator::Add;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  Loc operator_loc;
};

struct UnaryOp : Tagged<Expr, ExprKind::UnaryOp> {
  UnaryOperator op = UnaryOperator::Plus;
  const Expr* operand = nullptr;
};

struct BoolOp : Tagged<Expr, ExprKind::BoolOp> {
  bool is_and = false;
  Exprs values;  // two or more
};

struct Compare : Tagged<Expr, ExprKind::Compare> {
  const Expr* left = nullptr;
  std::vector<CompareOperator> ops;
  Exprs comparators;
};

struct IfExp : Tagged<Expr, ExprKind::IfExp> {
  const Expr* test = nullptr;
  const Expr* body = nullptr;
  const Expr* orelse = nullptr;
};

// Of a function, a lambda or a C function type, in the order written.
struct Parameter {
  enum class Kind : uint8_t { PositionalOnly, Normal, VarPositional, KeywordOnly, VarKeyword };
  enum class NoneClause : uint8_t { Absent, NotNone, OrNone };
  Kind kind = Kind::Normal;
  Loc loc;
  Identifier name;                 // empty where only a type was written: `f(char*)`, `f(unsigned int)`
  const TypeExpr* type = nullptr;  // null where only a name was written
  // In a C signature, one identifier alone may be a type (`f(int)`, `f(size_t)`) or an untyped name (`f(x)`). It is
  // then in `name`, `type` is null, and this is the same word read as a type.
  const TypeExpr* name_as_type = nullptr;
  const Expr* annotation = nullptr;     // may be null
  const Expr* default_value = nullptr;  // may be null
  bool default_elsewhere = false;       // `=*` or `=?`
  NoneClause none_clause = NoneClause::Absent;
};

struct Lambda : Tagged<Expr, ExprKind::Lambda> {
  std::vector<Parameter> parameters;
  const Expr* body = nullptr;
};

struct NamedExpr : Tagged<Expr, ExprKind::NamedExpr> {
  const Name* target = nullptr;
  const Expr* value = nullptr;
};

struct Await : Tagged<Expr, ExprKind::Await> {
  const Expr* value = nullptr;
};

struct Yield : Tagged<Expr, ExprKind::Yield> {
  const Expr* value = nullptr;  // may be null
};

struct YieldFrom : Tagged<Expr, ExprKind::YieldFrom> {
  const Expr* value = nullptr;
};

struct Tuple : Tagged<Expr, ExprKind::Tuple> {
  Exprs elements;
};

struct List : Tagged<Expr, ExprKind::List> {
  Exprs elements;
};

struct Set : Tagged<Expr, ExprKind::Set> {
  Exprs elements;
};

struct Dict : Tagged<Expr, ExprKind::Dict> {
  struct Item {
    const Expr* key = nullptr;  // null for `**value`
    const Expr* value = nullptr;
  };
  std::vector<Item> items;
};

struct Comprehension : Tagged<Expr, ExprKind::Comprehension> {
  enum class Result : uint8_t { List, Set, Dict, Generator };
  struct Clause {
    Loc loc;
    const Expr* target = nullptr;
    const Expr* iterable = nullptr;  // null where `counted` is given
    const Stmt* counted = nullptr;   // a ForFrom with an empty body, for `[i for i from 0 <= i < n]`
    Exprs conditions;
    bool is_async = false;
  };
  Result result = Result::List;
  const Expr* element = nullptr;  // the key of a dict
  const Expr* value = nullptr;    // null but for a dict
  std::vector<Clause> clauses;
};

// `value` in backticks, which is its repr().
struct Backticks : Tagged<Expr, ExprKind::Backticks> {
  const Expr* value = nullptr;
};

// `<type>operand`, or `<type?>operand` if checked. In a ViewType here, the axes hold the extents: `<int[:n]>p`.
struct Cast : Tagged<Expr, ExprKind::Cast> {
  const TypeExpr* type = nullptr;
  const Expr* operand = nullptr;
  bool checked = false;
};

struct AddressOf : Tagged<Expr, ExprKind::AddressOf> {
  const Expr* operand = nullptr;
};

// What stands where either a type or a value may. Each reading that parses is given, so both are for `a.b[3]`.
struct TypeOrExpr {
  const TypeExpr* type = nullptr;
  const Expr* expr = nullptr;
};

struct Sizeof : Tagged<Expr, ExprKind::Sizeof> {
  TypeOrExpr operand;
};

struct Typeid : Tagged<Expr, ExprKind::Typeid> {
  TypeOrExpr operand;
};

// `new T(a)` is a Call whose function is this.
struct New : Tagged<Expr, ExprKind::New> {
  const TypeExpr* type = nullptr;
};

// A subscript that can only be a type: `f[unsigned int]`, `vector[char*]`.
struct TypeOperand : Tagged<Expr, ExprKind::TypeOperand> {
  const TypeExpr* type = nullptr;
};

using Patterns = std::vector<const Pattern*>;

struct MatchValue : Tagged<Pattern, PatternKind::MatchValue> {
  const Expr* value = nullptr;
};

struct MatchSingleton : Tagged<Pattern, PatternKind::MatchSingleton> {
  const Constant* value = nullptr;
};

struct MatchSequence : Tagged<Pattern, PatternKind::MatchSequence> {
  Patterns patterns;  // at most one is a MatchStar
};

struct MatchMapping : Tagged<Pattern, PatternKind::MatchMapping> {
  Exprs keys;
  Patterns patterns;
  const Name* rest = nullptr;  // may be null
};

struct MatchClass : Tagged<Pattern, PatternKind::MatchClass> {
  const Expr* cls = nullptr;
  Patterns patterns;
  std::vector<Identifier> keyword_names;
  Patterns keyword_patterns;
};

struct MatchStar : Tagged<Pattern, PatternKind::MatchStar> {
  const Name* target = nullptr;  // null for `*_`
};

struct MatchAs : Tagged<Pattern, PatternKind::MatchAs> {
  const Pattern* pattern = nullptr;  // null for a capture and for `_`
  const Name* target = nullptr;      // null for `_`
};

struct MatchOr : Tagged<Pattern, PatternKind::MatchOr> {
  Patterns patterns;
};

}  // namespace pyxc::syntax
