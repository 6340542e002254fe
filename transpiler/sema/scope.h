// What names mean: scopes, the entities in them, and the C functions that calls can reach.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "sema/checked_module.h"
#include "syntax/ast.h"

namespace pyxc::sema {

using checked::Body;
using checked::Exactness;
using checked::Expr;
using checked::ExprKind;
using checked::Stmt;
using checked::StmtKind;
using checked::Variable;
using types::Kind;
using types::TypeRef;
using Substitutions = std::vector<checked::Function::Substitution>;

struct Scope;

// The decorators of a definition, sorted by who acts on them.
struct Decorators {
  Directives directives;  // those in force inside it
  // `cython.*` decorators that are not plain directives ("cfunc", "final", "locals", "dataclasses.dataclass"), each
  // with the whole decorator, which is a Call if it has arguments.
  std::multimap<std::string, const syntax::Expr*> marks;
  syntax::Exprs python;  // the rest, outermost first

  const syntax::Expr* mark(const std::string& name) const;
};

// A C function or method: declared, defined or both.
struct Callable {
  enum class Linkage : uint8_t {
    Defined,   // by this module, or inline in a declaration file
    Extern,    // by a header or a library
    Imported,  // by another compiled module
  };
  std::string name;
  std::string qualified_name;
  std::string cname;
  Loc loc;
  Linkage linkage = Linkage::Defined;
  const syntax::FunctionDef* source = nullptr;  // the definition once it is seen, until then the declaration
  Scope* scope = nullptr;                       // in which `source` stands
  Decorators decorators;
  TypeRef type = nullptr;       // mentions fused types if there are `instances`
  bool is_overridable = false;  // `cpdef`
  bool is_static = false;       // a method without `self`
  TypeRef self_type = nullptr;  // of a method
  checked::ExtensionType* method_of = nullptr;

  std::vector<Callable*> instances;  // of a generic function, in the order of the members of its fused types
  Substitutions substitutions;       // of an instance
  std::vector<Callable*> overloads;  // further extern declarations of the name

  checked::Function* function = nullptr;  // once something needs it
};

struct Entity {
  enum class Form : uint8_t {
    Variable,
    Global,     // an entry of the module's dict
    ClassName,  // an entry of the namespace of the class being defined
    Type,
    Callable,
    Enumerator,  // `text` is its C name
    Module,      // a cimported module, or a package on the way to one
    Magic,       // `cython`, or a name in it: `text` is the path after "cython.", empty for the module
  };
  Form form = Form::Global;
  std::string name;
  Loc loc;
  TypeRef type = nullptr;
  Variable* variable = nullptr;
  Callable* callable = nullptr;
  Scope* members = nullptr;  // of a module, an enumeration or a C++ class
  std::string text;
  std::optional<int64_t> value;  // of an enumerator, where known
  bool is_also_global = false;   // the module's dict has the name too, as after `import numpy` with `cimport numpy`

  // Of a variable.
  bool never_none = false;
  bool non_negative = false;
  bool is_inferring = false;  // its type is still being widened by each store
  bool stays_object = false;  // inference may give it a class, but no C number
  int times_widened = 0;
  Exactness exactness = Exactness::Declared;
  int magnitude_bits = -1;
};

struct Scope {
  enum class Form : uint8_t {
    Module,
    Function,
    Comprehension,  // also the type parameters of a definition: locals of the enclosing function
    Class,          // a Python class or an extension type
    Members,        // of an enumeration or a C++ class
  };
  Form form = Form::Module;
  Scope* parent = nullptr;
  std::string qualified_name;  // the dotted name of a module; else the `__qualname__`, which may be empty
  std::map<std::string, Entity*, std::less<>> names;
  std::set<std::string, std::less<>> declared_global, declared_nonlocal;
  Substitutions substitutions;  // of a function instance
  checked::Function* function = nullptr;
  bool sees_enclosing_class = false;  // as the scope of type parameters does

  // Of a class.
  std::string class_name;
  Expr* class_namespace = nullptr;  // a mapping; may be evaluated many times
  Entity* class_cell = nullptr;     // `__class__` of a Python class
  TypeRef extension = nullptr;

  // Of a module.
  bool is_cython_source = true;
  bool is_package = false;
  bool is_stub = false;
  bool has_star_import = false;
  bool annotations_declare_types = true;
  int language_level = 3;
  std::vector<std::string> future_imports;
  Directives directives;

  Entity* find(std::string_view name) const;  // in this scope alone
  Scope& module();
  bool has_future(std::string_view feature);
};

}  // namespace pyxc::sema
