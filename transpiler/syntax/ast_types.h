// C types as written, with declarators already applied: in `cdef int *a, b[3]`, a is Pointer(int), b is Array(int, 3).
#pragma once

#include "syntax/ast_expressions.h"

namespace pyxc::syntax {

// `a.b.C`, or a basic type. Those have one spelling each, as the only item of the path: void, char, signed char,
// unsigned char, short, int, long, long long (each also after "unsigned " and "signed "), float, double, long double,
// and any of these before " complex". Others (bint, size_t, object, a lone `complex`) are ordinary names.
struct NamedType : Tagged<TypeExpr, TypeKind::NamedType> {
  std::vector<std::string> path;
  bool is_basic = false;
};

struct PointerType : Tagged<TypeExpr, TypeKind::PointerType> {
  const TypeExpr* pointee = nullptr;
};

struct ReferenceType : Tagged<TypeExpr, TypeKind::ReferenceType> {
  const TypeExpr* referent = nullptr;
  bool is_rvalue = false;
};

// From a declarator (`int a[3]`), from `T[]`, or from a basic type (`int[2][3] a`, which is Array(Array(int, 3), 2)).
struct ArrayType : Tagged<TypeExpr, TypeKind::ArrayType> {
  const TypeExpr* element = nullptr;
  const Expr* size = nullptr;  // may be null
};

// `const double[:]` is View(Qualified(double)), and `const char*` is Pointer(Qualified(char)).
struct QualifiedType : Tagged<TypeExpr, TypeKind::QualifiedType> {
  const TypeExpr* base = nullptr;
  bool is_const = false;
  bool is_volatile = false;
};

struct ExceptionSpec {
  enum class Kind : uint8_t {
    Absent,
    Noexcept,
    Value,       // except V
    MaybeValue,  // except? V
    Star,        // except *
    Cpp,         // except +, or except +V with V the handler
    CppStar,     // except +*
  };
  Kind kind = Kind::Absent;
  const Expr* value = nullptr;  // may be null
  Loc loc;
};

struct Signature {
  const TypeExpr* result = nullptr;  // null where none is written
  std::vector<Parameter> parameters;
  bool has_varargs = false;  // C's `...`
  ExceptionSpec exception;
  bool nogil = false;
  bool with_gil = false;
  bool is_const = false;           // a const method of a C++ class
  std::string calling_convention;  // __stdcall, __cdecl, __fastcall or empty
};

struct FunctionType : Tagged<TypeExpr, TypeKind::FunctionType> {
  Signature signature;
};

struct TupleType : Tagged<TypeExpr, TypeKind::TupleType> {
  std::vector<const TypeExpr*> elements;
};

struct ViewType : Tagged<TypeExpr, TypeKind::ViewType> {
  const TypeExpr* element = nullptr;
  std::vector<const Slice*> axes;  // `::1` and `::view.contiguous` are steps
};

// `base[...]`: a template instance, a buffer (`ndarray[double, ndim=2]`), a specialisation, or an array of a named
// type. If `T[2][3]` proves to be an array, note that the inner node (`T[2]`) holds the outer dimension.
struct IndexType : Tagged<TypeExpr, TypeKind::IndexType> {
  struct Argument {
    Identifier keyword;  // empty if positional
    TypeOrExpr value;
  };
  const TypeExpr* base = nullptr;
  std::vector<Argument> arguments;
};

// `vector[int].iterator`
struct NestedType : Tagged<TypeExpr, TypeKind::NestedType> {
  const TypeExpr* base = nullptr;
  std::string name;
};

// `typeof(x)` or `cython.typeof(x)`
struct TypeofType : Tagged<TypeExpr, TypeKind::TypeofType> {
  const Expr* operand = nullptr;
};

}  // namespace pyxc::syntax
