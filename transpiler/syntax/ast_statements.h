// Python's statements, and Cython's that declare nothing. The parser has checked that targets can be assigned to.
#pragma once

#include "syntax/ast_expressions.h"

namespace pyxc::syntax {

struct ExprStmt : Tagged<Stmt, StmtKind::ExprStmt> {
  const Expr* value = nullptr;
};

struct Assign : Tagged<Stmt, StmtKind::Assign> {
  Exprs targets;  // `a = b = value` has two
  const Expr* value = nullptr;
};

struct AugAssign : Tagged<Stmt, StmtKind::AugAssign> {
  const Expr* target = nullptr;
  BinaryOperator op = BinaryOperator::Add;
  const Expr* value = nullptr;
};

struct AnnAssign : Tagged<Stmt, StmtKind::AnnAssign> {
  const Expr* target = nullptr;
  const Expr* annotation = nullptr;
  const Expr* value = nullptr;  // may be null
};

struct Delete : Tagged<Stmt, StmtKind::Delete> {
  Exprs targets;
};

struct Pass : Tagged<Stmt, StmtKind::Pass> {};
struct Break : Tagged<Stmt, StmtKind::Break> {};
struct Continue : Tagged<Stmt, StmtKind::Continue> {};

struct Return : Tagged<Stmt, StmtKind::Return> {
  const Expr* value = nullptr;  // may be null
};

// Each may be null.
struct Raise : Tagged<Stmt, StmtKind::Raise> {
  const Expr* exception = nullptr;
  const Expr* cause = nullptr;
  const Expr* value = nullptr;  // of the old form `raise exception, value, traceback`
  const Expr* traceback = nullptr;
};

struct Assert : Tagged<Stmt, StmtKind::Assert> {
  const Expr* test = nullptr;
  const Expr* message = nullptr;  // may be null
};

struct Global : Tagged<Stmt, StmtKind::Global> {
  std::vector<Identifier> names;
};

struct Nonlocal : Tagged<Stmt, StmtKind::Nonlocal> {
  std::vector<Identifier> names;
};

struct Alias {
  std::string name;     // dotted in an Import; "*" for a star import
  std::string as_name;  // may be empty
  Loc loc;
};

struct Import : Tagged<Stmt, StmtKind::Import> {
  std::vector<Alias> names;
  bool is_cimport = false;
};

struct ImportFrom : Tagged<Stmt, StmtKind::ImportFrom> {
  std::string module;  // dotted; empty in `from . import x`
  int level = 0;       // the number of leading dots
  std::vector<Alias> names;
  bool is_cimport = false;
};

struct Branch {
  Loc loc;
  const Expr* test = nullptr;
  Block body;
};

struct If : Tagged<Stmt, StmtKind::If> {
  std::vector<Branch> branches;  // the `if` and each `elif`
  Block orelse;
};

struct While : Tagged<Stmt, StmtKind::While> {
  const Expr* test = nullptr;
  Block body;
  Block orelse;
};

struct For : Tagged<Stmt, StmtKind::For> {
  const Expr* target = nullptr;
  const Expr* iterable = nullptr;
  Block body;
  Block orelse;
  bool is_async = false;
};

// `for target from first <= target < last by step`. Both relations point the same way.
struct ForFrom : Tagged<Stmt, StmtKind::ForFrom> {
  const Expr* target = nullptr;
  const Expr* first = nullptr;
  CompareOperator first_relation = CompareOperator::LtE;
  CompareOperator last_relation = CompareOperator::Lt;
  const Expr* last = nullptr;
  const Expr* step = nullptr;  // may be null
  Block body;
  Block orelse;
};

struct Try : Tagged<Stmt, StmtKind::Try> {
  struct Handler {
    Loc loc;
    const Expr* type = nullptr;    // null for a bare `except`
    const Expr* target = nullptr;  // may be null; a Name after `as`
    bool keeps_target = false;     // the old form `except E, target`, which does not unbind it afterwards
    Block body;
  };
  Block body;
  std::vector<Handler> handlers;
  Block orelse;
  Block finalbody;
  bool is_star = false;
};

// `with nogil`, `with gil` and `with nogil(condition)` are ordinary items here.
struct With : Tagged<Stmt, StmtKind::With> {
  struct Item {
    const Expr* context = nullptr;
    const Expr* target = nullptr;  // may be null
  };
  std::vector<Item> items;
  Block body;
  bool is_async = false;
};

struct Match : Tagged<Stmt, StmtKind::Match> {
  struct Case {
    Loc loc;
    const Pattern* pattern = nullptr;
    const Expr* guard = nullptr;  // may be null
    Block body;
  };
  const Expr* subject = nullptr;
  std::vector<Case> cases;
};

struct TypeParameter {
  enum class Kind : uint8_t { TypeVar, TypeVarTuple, ParamSpec };
  Kind kind = Kind::TypeVar;
  Identifier name;
  const Expr* bound = nullptr;          // may be null
  const Expr* default_value = nullptr;  // may be null
};

struct TypeAlias : Tagged<Stmt, StmtKind::TypeAlias> {
  const Name* name = nullptr;
  std::vector<TypeParameter> type_parameters;
  const Expr* value = nullptr;
};

// At language level 2 only.
struct Print : Tagged<Stmt, StmtKind::Print> {
  const Expr* stream = nullptr;  // `>>stream`; may be null
  Exprs values;
  bool newline = true;  // false after a trailing comma
};

// At language level 2 only.
struct Exec : Tagged<Stmt, StmtKind::Exec> {
  const Expr* code = nullptr;
  const Expr* globals = nullptr;  // may be null
  const Expr* locals = nullptr;   // may be null
};

// `DEF name = value`
struct CompileTimeDef : Tagged<Stmt, StmtKind::CompileTimeDef> {
  Identifier name;
  const Expr* value = nullptr;
};

// `IF`, `ELIF` and `ELSE`. It may stand in any Block, the members of a struct or class too.
struct CompileTimeIf : Tagged<Stmt, StmtKind::CompileTimeIf> {
  std::vector<Branch> branches;
  Block orelse;
};

// The string that opens a block, or null.
const StringLiteral* docstring(const Block& block);

}  // namespace pyxc::syntax
