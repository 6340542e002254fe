// Kernels: functions in which every value has a type that follows from those of the arguments. Numba's functions are
// kernels, and so is the generic library in stubs/kernels. One instantiator makes a checked tree of each.
//
// A function here may emit statements, and gives an expression that is still to be evaluated: use it, or make it
// `stable`, before emitting more. It throws TypingError where sema's other parts would report an error.
#pragma once

#include "sema/kernels/kernel_types.h"

namespace pyxc::sema::kernels {

struct TypingError {
  Loc loc;  // in the user's code
  std::string message;
  bool is_unsupported = false;                     // the code may be right, and pyxc lacks something
  std::vector<std::pair<Loc, std::string>> calls;  // that led here, innermost first, each with its callee and types
};
[[noreturn]] void reject(Loc loc, std::string message);
[[noreturn]] void reject_unsupported(Loc loc, std::string message);
std::string explain(Context& cx, const TypingError& error);  // the chain of calls, for a hint

// A `def` or `lambda` that can be instantiated.
struct Source {
  std::string module;  // dotted
  std::string qualified_name;
  Loc loc;
  const std::vector<syntax::Parameter>* parameters = nullptr;
  const syntax::Block* body = nullptr;   // of a `def`
  const syntax::Expr* result = nullptr;  // of a `lambda`
  bool is_library = false;
  bool is_inlined = false;
};
Source source_of(const syntax::FunctionDef& definition);
Source source_of(const syntax::Lambda& lambda);

// ---- instances.cpp
struct Instance {
  // It takes the members of the function's type and then its parameters, but for those of a static type. It needs no
  // GIL: one that works on Python objects takes the GIL itself.
  checked::Function* function = nullptr;
  TypeRef callee = nullptr;
  std::vector<TypeRef> parameters;
  TypeRef result = nullptr;
  bool uses_objects = false;
  std::vector<const Instance*> callees;
};
// `function` is of the family "function". There is one type for each parameter, that of `*rest` being a tuple.
// `result` is null unless it is declared. Throws the same error each time.
const Instance& instantiate(Context& cx, TypeRef function, const std::vector<TypeRef>& parameters, TypeRef result,
                            Loc loc);
Expr* call_instance(Context& cx, const Instance& instance, Expr* function, const Exprs& arguments, Loc loc);

// ---- calls.cpp
struct Call {
  Exprs arguments;  // each stable
  std::vector<std::pair<std::string, Expr*>> keywords;
  Loc loc;
};
Expr* call_value(Context& cx, Expr* callee, const Call& call);
// Calls the first implementation of `name` that does not decline. Operators are "operator.add", "operator.getitem"
// and so on; a method is "array.sum", by family, with the receiver first.
Expr* call_library(Context& cx, const std::string& name, const Call& call);
Expr* try_library(Context& cx, const std::string& name, const Call& call);  // null if all decline
Expr* attribute_of(Context& cx, Expr* value, const std::string& name, Loc loc);

// ---- frames.cpp
// Runs `fill` as the code of a kernel, inside the function that sema is resolving, which need be no kernel.
void as_kernel(Context& cx, const Settings& settings, const std::function<void()>& fill);
const Settings& settings(Context& cx);  // those of the user's kernel, in the library too
const Instance* current_instance(Context& cx);
// Evaluates `value` now unless it is a constant or a variable, and gives what may be used any number of times.
Expr* stable(Context& cx, Expr* value);
// Call this before an operation on Python objects. The instance then holds the GIL for its whole run.
void need_objects(Context& cx, Loc loc, const std::string& reason);

// ---- conversions.cpp
// As an assignment to an element or a declared variable converts: any number to any other, but complex to real.
Expr* convert(Context& cx, Expr* value, TypeRef type);
Expr* truth(Context& cx, Expr* value);  // a bool; an Integer node if it is constant

// ---- numbers.cpp
// The operation that `operator` calls `name` ("add", "lt", "neg"), on numbers that already have the one type in which
// it is done. Constants are folded.
Expr* number_operation(Context& cx, std::string_view name, const Exprs& operands, Loc loc);

// ---- exceptions.cpp
void emit_raise(Context& cx, const std::string& builtin_class, const std::string& message, Loc loc);

// ---- library.cpp
// An implementation in C++. It gives null, having emitted nothing, to decline; these are tried before the library's.
using Intrinsic = std::function<Expr*(Context& cx, const Call& call)>;
struct Intrinsics {
  std::multimap<std::string, Intrinsic> functions;
  std::multimap<std::string, Intrinsic> attributes;  // "array.shape", given the receiver; "numpy.pi", given nothing
};
void load_library(Context& cx);                              // if it is not loaded yet; this declares its primitives
bool is_library_name(Context& cx, const std::string& name);  // something implements it, or a name beneath it

// ---- globals.cpp: the names that a user's kernel takes from a module
// Null if the module has no such name, which leaves the builtins.
Expr* load_global(Context& cx, const std::string& module, const std::string& name, Loc loc);
// The types with which `function` must be called, if its decorator lists signatures. Each ends with its result or null.
std::vector<std::vector<TypeRef>> declared_signatures(Context& cx, TypeRef function);

// ---- boxing.cpp. Both need the GIL.
Expr* box(Context& cx, Expr* value);
Expr* unbox(Context& cx, Expr* object, TypeRef type);

}  // namespace pyxc::sema::kernels
