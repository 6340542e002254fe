// The user's modules as kernels see them: where each name is bound, and which functions there are. Nothing is run.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

// One statement's binding of a name. If it says nothing of the value, that is not known.
struct NameBinding {
  Loc loc;
  const syntax::Stmt* definition = nullptr;  // a `def` or a `class`
  const syntax::Expr* value = nullptr;
  int item = -1;             // of `value`, if that is unpacked
  std::string module;        // imported, by its absolute name
  std::string member;        // of `module`, after `from`
  bool is_fallback = false;  // in an `except` clause
};

// What the body of a module, a function or a class binds.
struct BoundNames {
  std::map<std::string, std::vector<NameBinding>> bindings;  // each in source order
  std::vector<std::string> star_imports;
  std::vector<const syntax::Expr*> results;  // of its `return` statements
  std::vector<const syntax::Call*> calls;    // all that it makes
};

struct UserModule;

struct UserFunction {
  Source source;
  const UserModule* module = nullptr;
  const syntax::FunctionDef* definition = nullptr;  // null for a lambda
  const UserFunction* outer = nullptr;
  uint32_t first_line = 0;  // as `co_firstlineno`
  BoundNames names;
  std::set<std::string> free_names;  // that it, or a function in it, reads and does not bind

  bool binds(const std::string& name) const;
  bool captures(const std::string& name) const;  // the name is free, and a function around it binds it
  std::string identity() const;                  // "package.module:outer.<locals>.inner@12"
};

struct UserModule {
  std::string name;
  bool is_package = false;
  bool mentions_kernels = false;
  BoundNames names;
  std::set<std::string> assigned_by_functions;  // through `global`
  std::vector<const UserFunction*> functions;   // at any depth, in source order
  std::map<const syntax::Node*, const UserFunction*> function_at;
};

bool may_define_kernels(std::string_view source_text);
const UserModule& add_user_module(Context& cx, const std::string& name, bool is_package, const syntax::Module& tree);
// Null if there is no source, or it does not parse. With `file`, that is the source if the module is not yet known.
const UserModule* find_user_module(Context& cx, const std::string& name, std::optional<FileId> file = {});
// By its identity, in which the module and the line may be left out. Throws TypingError unless exactly one matches.
const UserFunction& find_user_function(Context& cx, const std::string& identity, const std::string& home, Loc loc);
// Whether the functions read so far use this name only in sums, products and orderings, where it need be no constant.
bool is_only_operand(Context& cx, const std::string& name);
const UserFunction* user_function(Context& cx, const Source* source);  // null for one of the library

}  // namespace pyxc::sema::kernels
