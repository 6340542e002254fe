// The functions and the module that hold checked trees: the result of sema.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "sema/checked.h"
#include "sema/directives.h"
#include "types/context.h"

namespace pyxc::checked {

struct PythonParameter {
  enum class Kind : uint8_t { PositionalOnly, Positional, VarPositional, KeywordOnly, VarKeyword };
  std::string name;
  Kind kind = Kind::Positional;
  bool has_default = false;
  Variable* variable = nullptr;
};

struct Function {
  enum class Role : uint8_t {
    Module,  // the module's body
    Python,  // `def` or `lambda`: called through a function object
    C,       // `cdef`, the C half of `cpdef`, or a helper that sema made
    GeneratorExpression,
  };
  enum class Resumable : uint8_t { No, Generator, Coroutine, AsyncGenerator };
  enum class Origin : uint8_t {
    Source,  // a function as the user wrote it
    Kernel,  // an instance of the user's kernel
    Helper,  // sema's own, or an instance of the library
  };

  Role role = Role::C;
  Origin origin = Origin::Source;
  Resumable resumable = Resumable::No;
  std::string name;
  std::string qualified_name;
  std::string cname;  // unique; lowering may add suffixes to it for the pieces that it makes
  std::optional<std::string> doc;
  Loc loc;
  sema::Directives directives;
  ExtensionType* method_of = nullptr;

  // Role C: the function type, and one variable for each of its `c_parameters`.
  // Role GeneratorExpression: no type, and one variable for each operand of the MakeGenerator.
  TypeRef type = nullptr;
  std::vector<Variable*> parameters;
  bool is_inline = false;
  bool is_exported = false;  // `public`
  bool in_tracebacks = true;
  bool fastmath = false;  // floating-point operations may be reordered, contracted and approximated

  // Role Python, in source order. The prologue assigns each `variable` from its Argument and touches no other
  // local; it runs at the call even if the body is resumable. The function returns an object.
  std::vector<PythonParameter> python_parameters;
  Body prologue;

  // For an instance of a generic function: each fused type, in order of first use, and what it stands for here.
  struct Substitution {
    TypeRef fused;
    TypeRef actual;
    size_t parameter;  // the first whose type mentions it
  };
  std::vector<Substitution> substitutions;

  // For the report on a kernel's instance, whose names change their types as it runs. As the user would spell them.
  struct NameUse {
    uint32_t line;
    std::string name;
    bool is_store;

    auto operator<=>(const NameUse&) const = default;
  };
  std::string argument_types;
  std::map<NameUse, std::string> name_types;

  std::vector<Variable*> locals;  // parameters too. Each captured one gets its cell on entry.
  std::vector<Variable*> free;    // the captured variables of outer functions that this one, or one in it, uses
  Body body;                      // ends in a Return
};

// A function of the runtime, as a stub declares it.
struct Primitive {
  std::string cname;
  TypeRef type = nullptr;
  bool is_status = false;
  bool is_weak = false;
  bool is_non_negative = false;
};

struct Include {
  std::string header;  // with its quotes or angle brackets
  std::string verbatim;
  Loc loc;
};

// A C function or variable that crosses modules through `__pyx_capi__`.
struct SharedSymbol {
  std::string module;  // that defines it
  std::string name;
  TypeRef type = nullptr;
  std::string cname;  // exported: the function or variable; imported: a static pointer to it, which lowering defines
};

struct Module {
  std::string name;  // dotted
  FileId file = 0;
  std::optional<std::string> doc;
  bool is_cython_source = true;  // .pyx rather than .py
  bool annotations_declare_types = true;
  bool is_package = false;
  bool uses_cpp = false;
  bool has_extern_blocks = false;  // of its own, as against those of the stubs
  sema::Directives directives;
  std::map<std::string, std::vector<std::string>> build_settings;  // from `# distutils:` comments

  types::Context types;
  std::map<std::string, Primitive, std::less<>> primitives;
  std::vector<Include> includes;
  std::vector<Variable*> statics;  // those of object type start as None
  std::vector<Variable*> externs;  // C variables and functions that no header declares, so generated code must
  std::vector<Function*> functions;
  Function* body = nullptr;
  std::vector<ExtensionType*> extension_types;  // defined or imported, bases first; made ready before `body` runs
  std::vector<SharedSymbol> exports;
  std::vector<SharedSymbol> imports;

  // Makes a node that lives as long as the module.
  template <typename Node>
  Node* own(Node node) {
    AnyNode owned(new Node(std::move(node)), [](void* each) { delete static_cast<Node*>(each); });
    return static_cast<Node*>(nodes_.emplace_back(std::move(owned)).get());
  }
  size_t node_count() const { return nodes_.size(); }

 private:
  using AnyNode = std::unique_ptr<void, void (*)(void*)>;
  std::deque<AnyNode> nodes_;
};

}  // namespace pyxc::checked
