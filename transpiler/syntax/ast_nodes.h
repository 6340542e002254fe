// The four families of nodes, the Tree that owns them, and the Module at the root.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"

namespace pyxc::syntax {

// Each enumerator has a struct of the same name.
// clang-format off
enum class ExprKind : uint8_t {
  Name, Constant, IntLiteral, FloatLiteral, StringLiteral, JoinedStr, TemplateStr, FormattedValue,
  Attribute, Subscript, Slice, Call, Starred, BinOp, UnaryOp, BoolOp, Compare, IfExp, Lambda, NamedExpr,
  Await, Yield, YieldFrom, Tuple, List, Set, Dict, Comprehension, Backticks,
  Cast, AddressOf, Sizeof, Typeid, New, TypeOperand,
};

enum class StmtKind : uint8_t {
  ExprStmt, Assign, AugAssign, AnnAssign, Delete, Pass, Break, Continue, Return, Raise, Assert, Global, Nonlocal,
  Import, ImportFrom, If, While, For, ForFrom, Try, With, Match, TypeAlias, Print, Exec,
  FunctionDef, ClassDef, PropertyDef, CVariable, CTypedef, CStruct, CEnum, CppClass, FusedDef, CClassDef, ExternBlock,
  CompileTimeDef, CompileTimeIf,
};

enum class TypeKind : uint8_t {
  NamedType, PointerType, ReferenceType, ArrayType, QualifiedType, FunctionType, TupleType, ViewType, IndexType,
  NestedType, TypeofType,
};

enum class PatternKind : uint8_t {
  MatchValue, MatchSingleton, MatchSequence, MatchMapping, MatchClass, MatchStar, MatchAs, MatchOr,
};
// clang-format on

struct Node {
  Loc loc;  // where the construct starts
  virtual ~Node() = default;
};

template <typename Kind>
struct Family : Node {
  Kind kind{};

  template <typename T>
  bool is() const {
    return kind == T::kKind;
  }

  // Null if the node is of another kind.
  template <typename T>
  const T* as() const {
    return is<T>() ? static_cast<const T*>(this) : nullptr;
  }

  // For a node whose kind is known, as in a `case`.
  template <typename T>
  const T& get() const {
    return static_cast<const T&>(*this);
  }
};

struct Expr : Family<ExprKind> {
  bool parenthesized = false;
};
struct Stmt : Family<StmtKind> {};
struct TypeExpr : Family<TypeKind> {};
struct Pattern : Family<PatternKind> {};

template <typename Base, auto kind_of_node>
struct Tagged : Base {
  static constexpr auto kKind = kind_of_node;
};

using Exprs = std::vector<const Expr*>;
using Block = std::vector<const Stmt*>;

// A name that is not an expression. Identifiers are UTF-8 in normal form NFKC; private names are not mangled.
struct Identifier {
  std::string text;
  Loc loc;

  bool empty() const { return text.empty(); }
};

class Tree {
 public:
  template <typename T>
  T* make(Loc loc) {
    T* node = new T();
    nodes_.emplace_back(node);
    node->kind = T::kKind;
    node->loc = loc;
    return node;
  }

 private:
  std::vector<std::unique_ptr<Node>> nodes_;
};

// One `name = value` of a `# cython:` or `# distutils:` comment before the first statement.
struct HeaderSetting {
  std::string name;
  std::string value;  // trimmed, otherwise as written
  Loc loc;
};

struct Module {
  FileId file = 0;
  Block body;  // with included files spliced in; a docstring stays as the first statement, as in every Block
  std::vector<HeaderSetting> directives;  // `# cython: a=1, b=2` gives two
  std::vector<HeaderSetting> distutils;
  std::vector<std::string> future_imports;
  std::vector<FileId> included_files;
  std::string encoding;    // from the coding comment, in lower case; empty if there is none
  int language_level = 3;  // the option, or what `# cython: language_level` made of it
};

}  // namespace pyxc::syntax
