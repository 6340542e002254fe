// What the definitions of C functions, Python functions, classes and comprehensions share.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// ---- bindings.cpp: what a body does with names, known before any of it is resolved. Names are not mangled.
struct Bindings {
  struct Bound {
    std::string name;
    Loc loc;
  };
  std::vector<Bound> bound;  // in order of first binding
  std::set<std::string> bound_names;
  std::map<std::string, std::string> imported_from;  // "module.name", for each name that `from` imports
  std::vector<syntax::Identifier> global, nonlocal;
  std::set<std::string> global_in_closures;
  std::set<std::string> names_in_closures;
  std::set<std::string> not_inferable;            // bound where inference does not look
  std::vector<const syntax::Stmt*> declarations;  // statements that may declare a C variable or type
  bool yields = false;
  bool awaits = false;
  bool has_comprehension = false;
  bool has_annotations = false;
  bool has_star_import = false;
};
Bindings scan_bindings(Context& cx, const syntax::Block& body);
Bindings scan_bindings(Context& cx, const syntax::Expr& expr);
Bindings scan_generator(Context& cx, const syntax::Comprehension& generator);  // all but its first iterable
void for_each_target_name(const syntax::Expr& target, const std::function<void(const syntax::Name&)>& visit);

// ---- bodies.cpp
checked::Function* new_function(Context& cx, checked::Function::Role role, const std::string& name,
                                const std::string& qualified_name, Loc loc);
// Enters a new function for as long as it lives.
class FunctionEntry {
 public:
  FunctionEntry(Context& cx, checked::Function* function, Scope* parent, Substitutions substitutions, TypeRef result);

 private:
  Enter enter_;
  FunctionState state_;
};
Entity* declare_parameter(Context& cx, const std::string& name, TypeRef type, Loc loc);
// A local without a declared type, in `cx.scope`. With `infers`, trials must follow that give it one.
Entity* declare_untyped(Context& cx, const std::string& name, Loc loc, bool infers);
void declare_locals(Context& cx, const Bindings& bindings, const Decorators& decorators);
// Infers the types of the current function's locals, then keeps what `fill` emits as its body.
void resolve_body(Context& cx, const Bindings& bindings, const std::function<void()>& fill);
void emit_default_return(Context& cx, Loc loc);
std::optional<std::string> documentation(Context& cx, const syntax::Block& body);

// ---- classes.cpp
void declare_class_names(Context& cx, const Bindings& bindings);  // in `cx.scope`, a Class

// ---- inference.cpp
void widen(Context& cx, Entity& local, Expr* stored);
void infer_locals(Context& cx, const std::function<void()>& trial);

// ---- signatures.cpp
struct DeclaredParameter {
  std::string name;
  TypeRef type = nullptr;
  bool allows_none = true;
  bool is_typed = false;
};
// Its type from the declarator, `@cython.locals` or the annotation. `self_type` is for a method's first.
DeclaredParameter declared_parameter(Context& cx, const syntax::Parameter& parameter, const Decorators& decorators,
                                     TypeRef self_type);
struct SignatureOf {
  const syntax::FunctionDef* function = nullptr;  // null for a function type
  const Decorators* decorators = nullptr;
  TypeRef self_type = nullptr;
  bool is_extern = false;
  bool is_overridable = false;
};
TypeRef resolve_signature(Context& cx, const syntax::Signature& source, const SignatureOf& of);
// Every combination of the fused types that the parameters mention; empty if they mention none.
std::vector<Substitutions> instantiations(Context& cx, const std::vector<syntax::Parameter>& parameters,
                                          const Decorators& decorators);
// A scope inside the current one in which fused types stand for those of one instance.
Scope* instance_scope(Context& cx, const Substitutions& substitutions);

// ---- c_functions.cpp
// At the definition: evaluates the defaults that are not constants, once.
void evaluate_defaults(Context& cx, Callable& callable);
Expr* default_argument(Context& cx, Callable& callable, size_t index);
Callable* callable_of(Context& cx, const Expr* function);  // that a `function_value` came from, or null

}  // namespace pyxc::sema
