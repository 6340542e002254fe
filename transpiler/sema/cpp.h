// Where the rest of sema meets C++: classes, references, overloads and exceptions.
//
// A C++ object is always a place, and is used through its address. One that a call gives is constructed in a hidden
// local, and is an expiring Deref. Each operation is a Call whose callee is C++ text with `$0`, `$1`, ... for its
// arguments, so that later phases need to know nothing of C++.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// ---- cpp_classes.cpp
void predeclare_cpp_class(Context& cx, const syntax::CppClass& source);
void declare_cpp_class(Context& cx, const syntax::CppClass& source);
// Declares a function template or an operator; false if `source` is neither.
bool declare_cpp_function(Context& cx, const syntax::FunctionDef& source);
bool is_cpp_template(Context& cx, TypeRef type);
TypeRef instantiate_cpp_class(Context& cx, TypeRef generic, const std::vector<syntax::TypeOrExpr>& arguments, Loc loc);
Scope* cpp_members(Context& cx, TypeRef type);  // the nested types and enumerators of a class; null for other types
void check_cpp_variable(Context& cx, TypeRef type, Loc loc);

// ---- cpp_invocation.cpp
// A call of a function whose arguments are converted already; null if it is an ordinary C call.
Expr* cpp_function_call(Context& cx, Expr* callee, const Exprs& arguments, bool is_extern, Loc loc);
Expr* cpp_once(Context& cx, Expr* object);
void emit_cpp_assign(Context& cx, Expr* place, Expr* value);
Expr* cpp_returned(Context& cx, Expr* value);  // the operand of a Return

// ---- cpp_calls.cpp. Here and below, null means that C++ has no part in it.
Expr* resolve_cpp_call(Context& cx, const syntax::Call& call);  // of a constructor, a static method or a function
Expr* call_cpp_method(Context& cx, Expr* object, const std::string& name, const syntax::Expr* type_arguments,
                      const syntax::Call& call);
Expr* call_cpp_object(Context& cx, Expr* object, const syntax::Call& call);
Expr* cpp_static_member(Context& cx, const syntax::Attribute& attribute);
Expr* resolve_typeid(Context& cx, const syntax::TypeOrExpr& operand, Loc loc);
bool delete_cpp_object(Context& cx, const Target& target);

// ---- cpp_operators.cpp
Expr* cpp_operator(Context& cx, std::string_view op, const Exprs& operands, Loc loc);   // prefix or infix
bool update_by_operator(Context& cx, std::string_view op, Expr* place, Expr* operand);  // as a declared `operator+=`
// `op operand` if the operand's class declares that operator, for those that mean something without one: ! & ,
Expr* overridden_operator(Context& cx, std::string_view op, const syntax::Exprs& operands, Loc loc);
Expr* cpp_step(Context& cx, Expr* object, bool increments, bool is_prefix, Loc loc);
Expr* cpp_item(Context& cx, Expr* container, Expr* index, Loc loc);
Target cpp_item_target(Context& cx, Expr* container, Expr* index, bool reused, Loc loc);
Expr* cpp_condition(Context& cx, Expr* object);
bool assign_by_operator(Context& cx, Expr* place, Expr* value);  // through a declared `operator=`
bool emit_cpp_items(Context& cx, Expr* container, const ItemBody& body);

// ---- cpp_conversions.cpp
bool has_cpp_python_form(TypeRef type);
// To or from a C++ class, as `coerce` converts.
Expr* convert_cpp(Context& cx, Expr* value, TypeRef type);
Expr* cpp_to_object(Context& cx, Expr* value, TypeRef wanted);

// ---- cpp_definitions.cpp
// In a method that the module defines, a member named without `this`.
Expr* implicit_member(Context& cx, const std::string& name, Loc loc);

}  // namespace pyxc::sema
