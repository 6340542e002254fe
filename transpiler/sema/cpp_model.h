// What the files that resolve C++ share: classes, the choice among overloads, and the making of calls.
#pragma once

#include "sema/cpp.h"

namespace pyxc::sema {

// ---- cpp_classes.cpp
// A class, a class template, or an instance of one. An instance reads the template's source again, in a scope that
// binds the parameters.
struct CppClass {
  const syntax::CppClass* source = nullptr;
  TypeRef type = nullptr;
  Scope* outer = nullptr;
  Scope* members = nullptr;
  CppClass* generic = nullptr;  // of an instance
  bool is_template = false;
  bool is_extern = true;
  bool is_complete = false;
  std::map<std::string, TypeRef> instances;
  // By name; "" for constructors. The signature of an extern one is resolved when it is first a candidate.
  std::map<std::string, std::vector<Callable*>> methods;
  std::vector<Callable*> initialisers;  // the bodies of its constructors, if the module defines it
};

CppClass* cpp_class_of(Context& cx, TypeRef type);  // null if it is none that a declaration describes
// Those of the class, then those of its bases; constructors are not inherited.
std::vector<Callable*> cpp_methods(Context& cx, TypeRef type, const std::string& name);
TypeRef undeclared_cpp_class(Context& cx, const std::string& cname);
void require_cpp(Context& cx);
// Resolves declarations as those of a header, in `scope`, for as long as it lives.
class EnterCppDeclaration {
 public:
  EnterCppDeclaration(Context& cx, Scope* scope, bool is_extern, const std::string& cpp_namespace = {});

 private:
  Enter enter_;
  syntax::ExternBlock block_;
};

// ---- cpp_overloads.cpp
struct CppChoice {
  Callable* callable = nullptr;  // null if none fits
  const types::Signature* signature = nullptr;
  int cost = 0;
  bool is_ambiguous = false;
  std::vector<TypeRef> template_arguments;
};
// Null for a template, whose signature depends on the call.
const types::Signature* cpp_signature(Context& cx, Callable& callable);
// `object` is null unless they are methods.
CppChoice choose_overload(Context& cx, const std::vector<Callable*>& candidates, const Expr* object,
                          const Exprs& arguments, const std::vector<TypeRef>& type_arguments = {});
Expr* report_no_overload(Context& cx, const std::string& name, const std::vector<Callable*>& candidates,
                         const Exprs& arguments, const CppChoice& choice, Loc loc);
// The constructor by which `value` becomes a `type` without the source asking for it.
CppChoice converting_constructor(Context& cx, const Expr* value, TypeRef type);

// ---- cpp_invocation.cpp
// Builds one piece of C++ text and its operands.
struct CppCode {
  Context& cx;
  Loc loc;
  Exprs operands;
  bool trusts_references = true;  // whether a result that is declared as a reference is known to be one

  std::string value(Expr* operand);
  std::string pointer_to(Expr* place, bool keeps_const);
  std::string object(Expr* place, bool keeps_const = false) { return "(*" + pointer_to(place, keeps_const) + ")"; }
  // Converts `given` for a parameter of that type, or for `...` if it is null.
  std::string argument(Expr* given, TypeRef parameter);
  std::string arguments(const Exprs& given, const types::Signature& signature);

  // The value of `text`, which fails and needs the GIL as `effects` says; its result type is that of `effects`.
  Expr* finish(const std::string& text, const types::Signature& effects);
  Expr* finish(const std::string& text, TypeRef result, bool throws);
  // The same for a declared function, whose `except +` clause and linkage add to its signature.
  Expr* finish(const std::string& text, const CppChoice& choice, TypeRef result = nullptr);
  // A new temporary object, constructed from `arguments`.
  std::string constructed(TypeRef type, const std::string& arguments);
};
Expr* expiring_object(Context& cx, Expr* pointer);
std::string cpp_spelling(TypeRef type);

// ---- cpp_calls.cpp
Expr* construct_with(Context& cx, TypeRef type, const CppChoice& choice, const Exprs& arguments, Loc loc);

// ---- cpp_definitions.cpp
// Gives the methods of a class that the module defines their C functions, and writes the members that call those.
void define_cpp_methods(Context& cx, CppClass& cls);

}  // namespace pyxc::sema
