// What the compiler can tell of the values in a user's module without running it: imports, constants, Numba's types
// and signatures, and what its decorators make of functions. All that a kernel takes from here is checked against the
// real value before the kernel runs, so a wrong guess costs speed and never a result.
//
// A value is given as its type in a kernel. These families occur only here:
// | Family     | Holds                                                             |
// | opaque     | nothing: the value is not known                                   |
// | real       | `integer`: the bits of a float                                    |
// | sequence   | the members of a list or a set                                    |
// | mapping    | the `names` and members of a dict whose keys are strings          |
// | signature  | members, each a dtype or a type; `argument`: the result, or null  |
// | partial    | a callee, a tuple of arguments, and a mapping of keywords         |
// | plain      | `source`: a function that is no kernel; `integer`: its namespace  |
// | class      | `text`: the dotted name of a class                                |
// And these reach kernels:
// | named_class | `text` and `names`, as those of its instances                    |
// | enumeration | `text`, dotted; `argument`: a mapping; `integer`: it is an IntEnum |
// | member      | `value`; `text`: its enumeration. Of an IntEnum, "int_member".   |
// | vectorized  | `kernel`; `text`: the layout, if it is generalized               |
// | stencil     | `kernel`; `argument`: a mapping of its options                   |
// | overloaded  | `text`: the identity of a function that has an `@overload`       |
// The signatures of a function are a tuple in its `argument`.
#pragma once

#include "sema/kernels/user_modules.h"

namespace pyxc::sema::kernels {

using Types = std::vector<TypeRef>;

struct StaticCall {
  Types arguments;
  std::map<std::string, TypeRef> keywords;
  std::vector<std::string> keyword_order;
  Loc loc;

  TypeRef argument(size_t index, const std::string& name) const;  // null if it is not given
};

// ---- static_values.cpp
struct StaticValue {
  TypeRef value = nullptr;  // null if nothing binds the name
  bool is_certain = false;  // it is bound once, to something that took no guess
  const syntax::Expr* initialiser = nullptr;
  std::string home;  // the module of `initialiser`
};
StaticValue static_global(Context& cx, const UserModule& module, const std::string& name);
// Of an expression at the top of a module.
TypeRef static_expression(Context& cx, const UserModule& module, const syntax::Expr& expr);
// Of an expression in which every name is one of Numba's types. `home` is the module of functions named without one.
TypeRef static_type_expression(Context& cx, const syntax::Expr& expr, const std::string& home);
// Evaluates whatever in the module may make a kernel, so that `kernels_made` lists those.
void survey_kernels(Context& cx, const UserModule& module);
// What a plain function captures, by name; opaque where that is not known.
std::map<std::string, TypeRef> static_captures(Context& cx, TypeRef plain);
void note_guess(Context& cx);

// ---- static_constants.cpp
TypeRef opaque_value(Context& cx);
TypeRef family_value(Context& cx, std::string family, std::string text);
TypeRef integer_constant(Context& cx, int64_t value);
TypeRef bool_constant(Context& cx, bool value);
TypeRef real_constant(Context& cx, double value);
TypeRef mapping_value(Context& cx, const std::map<std::string, TypeRef>& items);
std::map<std::string, TypeRef> mapping_items(const Structure& mapping);
const Types* sequence_items(Context& cx, TypeRef value);  // of a tuple or a sequence; else null
std::optional<int64_t> integer_of_constant(Context& cx, TypeRef value);
std::optional<double> real_of_constant(Context& cx, TypeRef value);
std::optional<bool> truth_of_constant(Context& cx, TypeRef value);
const std::string* text_of_constant(Context& cx, TypeRef value);
TypeRef static_operation(Context& cx, syntax::BinaryOperator op, TypeRef left, TypeRef right);
TypeRef written_integer_value(Context& cx, const syntax::Expr& expr);  // of `2**64 - 1`; null unless all is digits
// The type that the value has in a kernel; null if it is not known, or has none.
TypeRef held_type(Context& cx, TypeRef value);
// With each constant integer, those that functions capture too, as a run-time value.
TypeRef widened(Context& cx, TypeRef type);
Expr* constant_expression(Context& cx, TypeRef value, Loc loc);  // null unless all of it is known

// ---- kernel_decorators.cpp
// A call of something in a library: Numba's decorators, `partial`, `namedtuple`. Opaque for any other.
TypeRef static_library_call(Context& cx, const std::string& name, const StaticCall& call);
// Reads the options of `jit` among `keywords`. Throws TypingError for a signature that is wrong.
Structure kernel_structure(Context& cx, const UserFunction& function, const std::map<std::string, TypeRef>& captured,
                           const std::map<std::string, TypeRef>& keywords, TypeRef signatures, Loc loc);
TypeRef vectorized_type(Context& cx, TypeRef function, const std::string& layout);
TypeRef stencil_type(Context& cx, TypeRef function, const std::map<std::string, TypeRef>& options);
TypeRef named_class_type(Context& cx, std::string identity, std::vector<std::string> fields);
TypeRef member_type(Context& cx, std::string enumeration, bool is_int);
TypeRef function_within(Context& cx, TypeRef kernel);  // itself, or what a vectorized or stencil wraps; else null
const Types& kernels_made(Context& cx);                // by `jit`, `vectorize` and `guvectorize`, in order
void report_typing_error(Context& cx, const TypingError& error);  // an error, or a warning if it is unsupported

}  // namespace pyxc::sema::kernels
