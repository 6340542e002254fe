// What the files of lowering share: the state of the module and of the function being built, and the entry of each
// file for the others.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "ir/builder.h"
#include "lower/constants.h"
#include "sema/checked_module.h"

namespace pyxc::lower {

using ir::Operand;
using ir::Place;
using types::TypeRef;

struct ModuleContext {
  checked::Module& checked;
  const SourceManager& sources;
  types::Context& types;
  ir::Module ir;
  ConstantTable constants;
  std::map<std::string, size_t> global_caches;  // for each Python global that is read, the index of its cache
  size_t attribute_sites = 0;
  std::set<std::string> box_destructors;
  std::set<const checked::Function*> recursive;  // the C functions that may call themselves
  std::set<const checked::Function*> outermost;  // the `def`s that only other modules call
  // By name, the `def` that a call of a variable, or of a method, probably reaches. Null where there are several.
  std::map<std::string, const checked::Function*> likely_functions, likely_methods;

  // Adds an empty function, with a slot for each parameter. Give it a body through a FunctionContext.
  ir::Function& add_function(std::string cname, TypeRef type, Loc loc);
  // The type of a function that needs the GIL. An object result fails with NULL, an integer one with -1.
  TypeRef function_type(TypeRef result, std::vector<types::Parameter> parameters);

  Operand constant(const checked::Constant& value);
  Operand string(std::string text) { return constant(string_constant(std::move(text))); }
  Operand none() const;
  Operand globals() const;  // the module's dict
  Operand global_cache(const std::string& name);
  const checked::Primitive& primitive(std::string_view name) const;
};

inline constexpr const char* kConstantTable = "pyxc_constants";
inline constexpr const char* kGlobalCaches = "pyxc_global_caches";
inline constexpr const char* kAttributeSites = "pyxc_attribute_sites";

// Where a captured variable lives in the function being built.
struct Capture {
  std::optional<Operand> cell;  // borrowed from the function object; otherwise the variable's slot holds the cell
  ir::SlotId data = ir::kNone;  // for a C variable, a pointer into its box
};

// Builds one IR function. `source` is null for a function that lowering invents.
struct FunctionContext : ir::Builder {
  FunctionContext(ModuleContext& module, ir::Function& target, const checked::Function* source = nullptr);

  ModuleContext& module;
  const checked::Function* source;
  bool has_gil = true;  // false also where it is not known
  int loop_depth = 0;
  std::map<const checked::Variable*, ir::SlotId> slots;
  std::map<const checked::Variable*, Capture> captures;
  std::map<uint32_t, Operand> temporaries;
  std::map<uint32_t, ir::Label> labels;              // by the `number` of the loop or block
  std::function<Operand(uint32_t)> argument;         // gives the value of an Argument
  std::set<ir::ValueId> lent;                        // objects that the caller keeps alive
  std::set<const checked::Variable*> assigned_once;  // parameters, which can borrow such an object
  std::vector<ir::SlotId> kept;                      // they hold objects that must outlive the statement being lowered
  std::map<std::pair<const checked::Variable*, std::string>, size_t> sites;  // for each attribute of a variable

  // Whether the code being built is in a loop, or in a function that the module may call from one.
  bool may_run_often() const;
  // Whether the functions and cells that it makes come from free lists.
  bool uses_free_lists() const { return !function.runs_once && module.checked.directives.on("optimize.free_lists"); }
  // Calls a function of stubs/. `result` overrides the declared type. A void call gives an operand of type void.
  Operand primitive(std::string_view name, std::vector<Operand> arguments, TypeRef result = nullptr);
  Operand number(int64_t value) const { return ir::integer(types.int_, value); }
};

// expressions.cpp
Operand lower_expression(FunctionContext& cx, const checked::Expr& expr);
// An expression that is not a place gives one that can only be read.
Place lower_place(FunctionContext& cx, const checked::Expr& expr);

// calls.cpp
Operand lower_object_call(FunctionContext& cx, const checked::Expr& expr);

// statements.cpp
void lower_body(FunctionContext& cx, const checked::Body& body);
void lower_statement(FunctionContext& cx, const checked::Stmt& stmt);

// exceptions.cpp
void lower_raise(FunctionContext& cx, const checked::Stmt& stmt);
void lower_try(FunctionContext& cx, const checked::Stmt& stmt);
void lower_finally(FunctionContext& cx, const checked::Stmt& stmt);
void lower_with(FunctionContext& cx, const checked::Stmt& stmt);

// iteration.cpp
void lower_iterate(FunctionContext& cx, const checked::Stmt& stmt);
void lower_unpack(FunctionContext& cx, const checked::Stmt& stmt);
// In the order of the runtime's PYXC_AWAIT constants.
enum class Awaited : uint8_t { Expression, Enter, Exit, Next };
Operand await_object(FunctionContext& cx, const Operand& awaitable, Awaited origin);

// variables.cpp
ir::SlotId slot_of(FunctionContext& cx, const checked::Variable& variable);
// Not for a captured object, which only `load_variable` and `store_variable` reach.
Place variable_place(FunctionContext& cx, const checked::Variable& variable);
Operand load_variable(FunctionContext& cx, const checked::Variable& variable);
void store_variable(FunctionContext& cx, const checked::Variable& variable, const Operand& value);
void delete_variable(FunctionContext& cx, const checked::Variable& variable, bool may_be_unbound);
bool is_in_cell(const FunctionContext& cx, const checked::Variable& variable);  // as an object, not in a box
Operand cell_of(FunctionContext& cx, const checked::Variable& variable);
void renew_cell(FunctionContext& cx, const checked::Variable& variable);
// Makes a variable of an outer function reachable through `cell`, which outlives this function's run.
void adopt_cell(FunctionContext& cx, const checked::Variable& variable, const Operand& cell);
// These take a Global or a NamespaceName.
Operand load_name(FunctionContext& cx, const checked::Expr& name);
void store_name(FunctionContext& cx, const checked::Expr& name, const Operand& value);
void delete_name(FunctionContext& cx, const checked::Expr& name, bool may_be_unbound);

// functions.cpp
void declare_function(ModuleContext& module, const checked::Function& function);
void lower_function(ModuleContext& module, const checked::Function& function);
// Gives the captured locals their cells, then lowers the body.
void lower_function_body(FunctionContext& cx);
Operand lower_make_function(FunctionContext& cx, const checked::Expr& expr);
Operand lower_make_generator(FunctionContext& cx, const checked::Expr& expr);
// The vectorcall entry of a `def`.
Operand entry_function(ModuleContext& module, const checked::Function& function);

}  // namespace pyxc::lower
