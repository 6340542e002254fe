// Statements that declare functions, classes, C variables and C types. A `cdef:` block leaves no node: its
// declarations stand in the enclosing Block with its modifiers.
#pragma once

#include "syntax/ast_statements.h"
#include "syntax/ast_types.h"

namespace pyxc::syntax {

enum class Visibility : uint8_t { Private, Public, Readonly, Extern };

// Those written on the declaration, and those of the `cdef:` or extern block around it.
struct Modifiers {
  Visibility visibility = Visibility::Private;
  bool api = false;
  bool is_inline = false;
  bool is_static = false;  // `static` in a C++ class
  bool cpdef = false;
  bool is_typedef = false;  // introduced by `ctypedef`
};

struct TemplateParameter {
  Identifier name;
  bool optional = false;  // `=*`
};

// `def`, `cdef` and `cpdef` functions and methods. A block's `nogil` is already in the signature.
struct FunctionDef : Tagged<Stmt, StmtKind::FunctionDef> {
  enum class Form : uint8_t { Def, Cdef, Cpdef };
  Form form = Form::Def;
  Identifier name;  // also "operator+", "operator[]", "operator()", "operator bool"; a constructor has no result
  std::optional<std::string> c_name;
  Exprs decorators;
  Modifiers modifiers;
  Signature signature;
  const Expr* returns = nullptr;  // the `->` annotation; may be null
  std::vector<TypeParameter> type_parameters;
  std::vector<TemplateParameter> template_parameters;
  bool is_async = false;
  bool has_body = false;
  Block body;
};

struct ClassDef : Tagged<Stmt, StmtKind::ClassDef> {
  Identifier name;
  Exprs decorators;
  std::vector<TypeParameter> type_parameters;
  Exprs bases;  // may hold Starred
  std::vector<Keyword> keywords;
  Block body;
};

// `property name:` in an extension type; the body holds `__get__`, `__set__` and `__del__`.
struct PropertyDef : Tagged<Stmt, StmtKind::PropertyDef> {
  Identifier name;
  Block body;
};

// One variable or field: `cdef int a, b` gives two statements. A declarator that is a function gives a FunctionDef.
struct CVariable : Tagged<Stmt, StmtKind::CVariable> {
  Identifier name;
  std::optional<std::string> c_name;
  const TypeExpr* type = nullptr;  // null in `cdef x`, which declares an object
  const Expr* value = nullptr;     // may be null
  Exprs decorators;
  Modifiers modifiers;
  const StringLiteral* doc = nullptr;  // a string on the next line of an extension type; may be null
};

struct CTypedef : Tagged<Stmt, StmtKind::CTypedef> {
  Identifier name;
  std::optional<std::string> c_name;
  const TypeExpr* type = nullptr;
  Modifiers modifiers;
};

struct CStruct : Tagged<Stmt, StmtKind::CStruct> {
  Identifier name;
  std::optional<std::string> c_name;
  Exprs decorators;
  Modifiers modifiers;
  bool is_union = false;
  bool packed = false;
  bool has_body = false;  // false for a forward declaration
  Block body;             // CVariable, FunctionDef without a body, Pass
};

struct CEnum : Tagged<Stmt, StmtKind::CEnum> {
  struct Item {
    Identifier name;
    std::optional<std::string> c_name;
    const Expr* value = nullptr;  // may be null
  };
  Identifier name;  // empty if anonymous
  std::optional<std::string> c_name;
  Modifiers modifiers;
  bool scoped = false;                   // `enum class`
  const TypeExpr* underlying = nullptr;  // may be null
  const StringLiteral* doc = nullptr;    // may be null
  bool has_body = false;
  std::vector<Item> items;
};

struct CppClass : Tagged<Stmt, StmtKind::CppClass> {
  Identifier name;
  std::optional<std::string> c_name;
  Exprs decorators;
  Modifiers modifiers;
  std::vector<TemplateParameter> template_parameters;
  std::vector<const TypeExpr*> bases;
  bool has_body = false;
  Block body;
};

struct FusedDef : Tagged<Stmt, StmtKind::FusedDef> {
  Identifier name;
  std::vector<const TypeExpr*> types;
};

// `cdef class module.name as as_name(bases) [object X, type Y, check_size Z]`
struct CClassDef : Tagged<Stmt, StmtKind::CClassDef> {
  Identifier name;
  std::string module;  // dotted; may be empty, as may the next four
  std::string as_name;
  std::string object_struct_name;
  std::string type_object_name;
  std::string check_size;  // "error", "warn" or "ignore"
  Exprs decorators;
  Modifiers modifiers;
  Exprs bases;
  std::vector<Keyword> keywords;
  bool has_body = false;
  Block body;
};

// `cdef extern from "header" namespace "name" nogil:`
struct ExternBlock : Tagged<Stmt, StmtKind::ExternBlock> {
  std::optional<std::string> header;  // as written, with any angle brackets; absent for `*`
  std::string cpp_namespace;          // may be empty
  std::string verbatim;               // the C code of the docstring, which is not in the body; may be empty
  bool nogil = false;
  Block body;
};

}  // namespace pyxc::syntax
