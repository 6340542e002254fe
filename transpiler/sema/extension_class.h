// What the files on extension types know of each class while they work, and their entries for one another.
#pragma once

#include "sema/extension.h"
#include "sema/extension_type.h"

namespace pyxc::sema {

struct ExtensionField {
  std::string name;  // mangled
  std::string cname;
  TypeRef type = nullptr;
  Loc loc;
  syntax::Visibility visibility = syntax::Visibility::Private;
  std::optional<std::string> doc;
  const syntax::Expr* annotation = nullptr;
  const syntax::Expr* default_value = nullptr;  // in a dataclass
  bool is_stored = true;                        // false for the `InitVar` and `ClassVar` entries of a dataclass
};

// An entry of a vtable. A method that overrides another with a different signature has an entry of its own, and
// fills the older one through an adapter.
struct VtableEntry {
  std::string name;
  size_t instance = 0;                 // of a generic method
  Callable* declaration = nullptr;     // gives the signature
  Callable* implementation = nullptr;  // the latest override
};

// The parts that `cdef class` and `class` statements share.
struct ClassSyntax {
  const syntax::Identifier& name;
  const syntax::Exprs& decorators;
  const syntax::Exprs& bases;
  const std::vector<syntax::Keyword>& keywords;
  const syntax::Block& body;
  const syntax::CClassDef* c_class;  // null for a `class` statement
};

struct ExtensionClass {
  checked::ExtensionType* checked = nullptr;
  TypeRef type = nullptr;
  ExtensionClass* base = nullptr;
  Scope* scope = nullptr;
  Decorators decorators;
  std::vector<const syntax::Stmt*> undeclared;  // its statements that `declare_extension` has not read yet
  bool is_declaring = false;
  bool has_layout = false;
  bool is_defined = false;
  bool body_runs_late = false;  // at its class statement, rather than before the module's body
  std::vector<ExtensionField> fields;
  std::map<std::string, Callable*, std::less<>> methods;
  std::map<std::string, Callable*, std::less<>> c_properties, c_setters;
  std::vector<VtableEntry> vtable;
  std::set<const syntax::Stmt*> field_statements;
  bool is_dataclass = false;
  // `__init__` as a C function, if its parameters allow that; its function object then wraps this.
  Callable* initialiser = nullptr;
  bool defines_init = false;
  bool cinit_takes_arguments = false;
};

struct Extensions {
  std::map<const types::Class*, ExtensionClass*> by_class;
  std::vector<ExtensionClass*> in_order;
  std::map<TypeRef, checked::Function*> getters, setters;
  Body early;  // runs before the module's first statement
};

// ---- extension_declarations.cpp
ClassSyntax class_syntax(const syntax::Stmt& definition);
ExtensionClass* extension_class(Context& cx, TypeRef type);  // null for any other type
ExtensionClass* extension_class(Context& cx, const syntax::Stmt& definition);
// The statements of a class body, with each `IF` replaced by its branch.
syntax::Block class_statements(Context& cx, const syntax::Block& body);
// The argument of a decorator such as `@cython.final` or `@cython.auto_pickle(False)`, or of the directive of that
// name.
std::optional<bool> class_option(Context& cx, const Decorators& decorators, const std::string& name);

// ---- extension_methods.cpp
void declare_c_method(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source, const Decorators& decorators,
                      bool is_first_declaration);
void fill_vtable(Context& cx, ExtensionClass& cls);
// The names under which `type` may hold the C member `name`. A private one can be reached from outside its class.
std::vector<std::string> member_spellings(Context& cx, TypeRef type, const std::string& name);
Callable* find_c_property(Context& cx, TypeRef type, const std::string& name);

// ---- extension_fields.cpp
// Makes the accessors of public fields, and emits what makes instances picklable or says why they are not.
void expose_fields(Context& cx, ExtensionClass& cls, const std::set<std::string>& defined_names);

// ---- extension_c_slots.cpp
// A `def` method as a C function, whose result is an object or of the type that `result` spells.
Callable* declare_in_c(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source, const std::string& result);
// False if the special method needs a function object.
bool define_c_slot(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source, const std::string& name);
checked::Function* define_buffer_slot(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source);

// ---- extension_construction.cpp
// Whether a C function can stand for the `def`: its parameters are positional objects and numbers, with no default
// that takes evaluating.
bool fits_c_function(Context& cx, const syntax::FunctionDef& source);
// Notes what a call of the class has to run, given the functions of its body.
void plan_construction(Context& cx, ExtensionClass& cls, const syntax::Block& statements);

// ---- extension_dataclass.cpp
// The last name of `a.b`, `a.b(...)` or `a.b[...]`, also inside a string; for an alias, the name that was imported.
std::string library_name(Context& cx, const syntax::Expr& expr);
const syntax::Expr* dataclass_decorator(Context& cx, const Decorators& decorators);
// "InitVar", "ClassVar" or "KW_ONLY" if the annotation is one of those; otherwise empty.
std::string pseudo_field_kind(Context& cx, const syntax::Expr& annotation);
// Emits the description of the fields, and gives the methods that the class lacks.
syntax::Block expand_dataclass(Context& cx, ExtensionClass& cls, const std::set<std::string>& defined_names);

}  // namespace pyxc::sema
