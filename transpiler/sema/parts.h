// The entry points of the resolver's files that only its dispatchers need.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// ---- literals.cpp, displays.cpp
Expr* resolve_literal(Context& cx, const syntax::Expr& literal, TypeRef expected);
Expr* resolve_joined_string(Context& cx, const syntax::JoinedStr& joined);
Expr* resolve_template_string(Context& cx, const syntax::TemplateStr& joined);
Expr* resolve_sequence(Context& cx, const syntax::Expr& display, TypeRef expected);  // a tuple, list or set
Expr* resolve_dict(Context& cx, const syntax::Dict& display, TypeRef expected);
Expr* resolve_slice(Context& cx, const syntax::Slice& slice);
Expr* tuple_of(Context& cx, Exprs items, Loc loc);
const syntax::Exprs* display_elements(const syntax::Expr& expr);  // of a tuple or list display; else null
bool has_starred(const syntax::Exprs& elements);
// A struct or union from fields in order, then fields by name.
Expr* build_record(Context& cx, TypeRef type, const syntax::Exprs& positional,
                   const std::vector<syntax::Keyword>& named, Loc loc);

// ---- conversions.cpp, aggregate_conversions.cpp, casts.cpp
Expr* decay(Context& cx, Expr* value);  // an array or function becomes a pointer
bool pointer_converts(TypeRef from, TypeRef to);
Expr* convert_argument(Context& cx, Expr* value, TypeRef type, const std::string& name, bool allows_none);
// Whether values of this type have a Python form.
bool has_python_form(TypeRef type);
Expr* aggregate_to_object(Context& cx, Expr* value);
Expr* aggregate_from_object(Context& cx, Expr* value, TypeRef type);
Expr* elements_to_list(Context& cx, Expr* pointer, Expr* count);
Expr* resolve_cast(Context& cx, const syntax::Cast& cast);
Expr* explicit_cast(Context& cx, Expr* value, TypeRef type, bool checked, Loc loc);
Expr* resolve_address(Context& cx, const syntax::Expr& operand, Loc loc);
Expr* resolve_sizeof(Context& cx, const syntax::TypeOrExpr& operand, Loc loc);
TypeRef type_of(Context& cx, const syntax::Expr& expr);  // without evaluating it

// ---- operators.cpp, comparisons.cpp
Expr* apply_unary(Context& cx, syntax::UnaryOperator op, Expr* operand, Loc loc);
Expr* resolve_comparison(Context& cx, const syntax::Compare& compare, bool as_condition);
// `a` and `b` as one type, keeping what is known of both.
Expr* choose(Context& cx, Expr* test, Expr* a, Expr* b, Loc loc);

// ---- members.cpp, subscripts.cpp, calls.cpp, c_calls.cpp
Expr* resolve_attribute(Context& cx, const syntax::Attribute& attribute);
Expr* c_member(Context& cx, Expr* object, const std::string& name, Loc loc);  // null if Python must look it up
Expr* resolve_subscript(Context& cx, const syntax::Subscript& subscript, TypeRef expected);
Target subscript_target(Context& cx, const syntax::Subscript& subscript, bool reused);
Expr* resolve_call(Context& cx, const syntax::Call& call);
// `function[types]`, if that names an instance of a generic C function; else null.
Callable* indexed_instance(Context& cx, Callable& generic, const syntax::Expr& index);
struct CallSite {
  Callable* callable = nullptr;  // null for a call through `pointer`
  Expr* pointer = nullptr;
  Expr* self = nullptr;     // for a virtual call
  TypeRef owner = nullptr;  // the class in which the method was found
};
// Null if only the Python half of a `cpdef` can take these arguments.
Expr* call_c(Context& cx, const CallSite& site, const syntax::Call& call);
// How far `value` is from `type`: 0 is a match, and less is better. Empty if it does not convert.
std::optional<int> conversion_cost(const Expr* value, TypeRef type);

// ---- comprehensions.cpp, python_functions.cpp, classes.cpp
Expr* resolve_comprehension(Context& cx, const syntax::Comprehension& node);
Expr* resolve_lambda(Context& cx, const syntax::Lambda& lambda);
Expr* deferred_value(Context& cx, const syntax::Expr& value, const std::string& name);  // `lambda: value`
Expr* annotation_value(Context& cx, const syntax::Expr& annotation);                    // for `__annotations__`
void resolve_function_definition(Context& cx, const syntax::FunctionDef& source);
void resolve_class_definition(Context& cx, const syntax::ClassDef& source);
void resolve_type_alias(Context& cx, const syntax::TypeAlias& alias);
// Runs `definition` in a scope that binds the parameters; it is given their tuple, or null if there are none.
Expr* with_type_parameters(Context& cx, const std::vector<syntax::TypeParameter>& parameters, Loc loc,
                           const std::function<Expr*(Expr* tuple)>& definition);
std::string qualify(Context& cx, const std::string& name);  // the `__qualname__` of a definition here

// ---- assignments.cpp, loops.cpp, exceptions.cpp, imports.cpp, enumerations.cpp
void resolve_assignment(Context& cx, const syntax::Assign& assignment);
void resolve_augmented(Context& cx, const syntax::AugAssign& assignment);
void resolve_annotated(Context& cx, const syntax::AnnAssign& assignment);
void resolve_delete(Context& cx, const syntax::Expr& target);
Target name_target(Context& cx, const std::string& name, Loc loc);
void unbind_quietly(Context& cx, const syntax::Expr& target);
void resolve_while(Context& cx, const syntax::While& loop);
void resolve_for(Context& cx, const syntax::For& loop);
void resolve_for_from(Context& cx, const syntax::ForFrom& loop);
void emit_for_from(Context& cx, const syntax::ForFrom& loop, const LoopBody& body);
void emit_object_items(Context& cx, Expr* iterable, bool is_async, const ItemBody& body);
bool emit_range_items(Context& cx, const syntax::Call& call, TypeRef item_type, const ItemBody& body);
void resolve_raise(Context& cx, const syntax::Raise& raise);
void resolve_assert(Context& cx, const syntax::Assert& assertion);
void resolve_try(Context& cx, const syntax::Try& attempt);
void resolve_with(Context& cx, const syntax::With& with, size_t first_item = 0);
void with_gil_held(Context& cx, Loc loc, const std::function<void()>& fill);  // takes it if need be
// `use` is `cython.name` or a call of it.
void apply_directive(Context& cx, Directives& directives, const std::string& name, const syntax::Expr& use);
void emit_annotations_dict(Context& cx, Loc loc);  // binds `__annotations__` in a module or class
void resolve_import(Context& cx, const syntax::Import& import);
void resolve_import_from(Context& cx, const syntax::ImportFrom& import);
// The `cpdef` enums and extern functions among declarations that do nothing else at run time.
void define_python_halves(Context& cx, const syntax::Block& declarations);
void predeclare_enumeration(Context& cx, const syntax::CEnum& source);
void declare_enumeration(Context& cx, const syntax::CEnum& source);
void define_enumeration(Context& cx, const syntax::CEnum& source);  // the Python class of a `cpdef enum`
Expr* enumerator_to_object(Context& cx, Expr* value);               // null unless it is of a `cpdef enum`
bool is_python_enumeration(Context& cx, TypeRef type);

}  // namespace pyxc::sema
