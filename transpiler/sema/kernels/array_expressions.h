// Array expressions outside kernels: the hooks by which the ordinary resolver hands them to the library of kernels.
//
// What has no meaning on memoryviews, such as `a + b`, gets NumPy's, and its result has an ndarray type. What already
// works by calling NumPy keeps that as its general path, beside a fused copy that runs where it must give the same.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema::kernels {

// ---- array_survey.cpp
// `name`, in the current scope, is being bound to the module or the member that `dotted` spells.
void note_array_import(Context& cx, const std::string& name, const std::string& dotted);
// The parameters of the current function may have annotations such as `NDArray[np.float64]`, which are only hints.
void note_array_hints(Context& cx, const syntax::FunctionDef& source);

// ---- array_expressions.cpp. Each of the first three declines what is no such expression.
Expr* resolve_array_expression(Context& cx, const syntax::Expr& expr);
std::optional<Target> array_target(Context& cx, const syntax::Subscript& subscript);
bool update_array(Context& cx, const syntax::AugAssign& update);
void assign_array(Context& cx, Expr* view, Expr* value, Loc loc);  // `view[...] = value`; one has an ndarray type
// If `value` reads an inferred local that holds an ndarray, that local will hold its object, whose identity matters.
void keep_array_object(Context& cx, const Expr* value);
TypeRef common_array_type(Context& cx, TypeRef a, TypeRef b);  // one is an ndarray; `object` if no array holds both
Expr* convert_array(Context& cx, Expr* value, TypeRef type);   // `value` or `type` is an ndarray

}  // namespace pyxc::sema::kernels
