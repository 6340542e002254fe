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
  std::map<std::string, size_t> global_caches;    // for each Python global that is read, the index of its cache
  std::map<std::string, TypeRef> function_types;  // of the functions that `add_function` made, by C name
  std::set<const checked::Function*> recursive;   // the C functions that may call themselves

  // Adds an empty function, with a slot for each parameter. Give it a body through a FunctionContext.
  ir::Function& add_function(std::string cname, TypeRef type, Loc loc);
  // The type of a function that needs the GIL. An object result fails with NULL, an integer one with -1.
  TypeRef function_type(TypeRef result, std::vector<types::Parameter> parameters);

  Operand constant(const checked::Constant& value);
  Operand string(std::string text) { return constant(string_constant(std::move(text))); }
  Operand none() const;
  Operand globals() const;  // the module's dict
  const checked::Primitive& primitive(std::string_view name) const;
};

Operand symbol(std::string text, TypeRef type);
Operand integer(int64_t value, TypeRef type);
Operand zero(TypeRef type);
Operand c_string(const types::Context& types, std::string text);

// Where a captured variable lives in the function being built.
struct Capture {
  std::optional<Operand> cell;  // borrowed from the function object; otherwise the variable's slot holds the cell
  ir::SlotId data = ir::kNone;  // for a C variable, a pointer into its box
};

// Objects that must outlive the statement being lowered.
struct KeptObjects {
  int depth = 0;  // of the statement
  std::vector<Operand> values;
  std::vector<ir::SlotId> slots;  // for those made in a nested region
};

// Builds one IR function. `source` is null for a function that lowering invents.
struct FunctionContext : ir::Builder {
  FunctionContext(ModuleContext& module, ir::Function& target, const checked::Function* source = nullptr);

  ModuleContext& module;
  types::Context& types;
  ir::Function& target;
  const checked::Function* source;
  bool has_gil = true;  // false also where it is not known
  int depth = 0;        // of nested regions, as far as `lower_body` and conditional expressions have counted them
  int loop_depth = 0;
  std::map<const checked::Variable*, ir::SlotId> slots;
  std::map<const checked::Variable*, Capture> captures;
  std::map<uint32_t, Operand> temporaries;
  std::map<uint32_t, ir::Label> labels;       // by the `number` of the loop or block
  std::function<Operand(uint32_t)> argument;  // gives the value of an Argument
  KeptObjects* kept = nullptr;

  // Calls a function of stubs/. `result` overrides the declared type. A void call gives an operand of type void.
  Operand primitive(std::string_view name, std::vector<Operand> arguments, TypeRef result = nullptr);
};

// expressions.cpp
Operand lower_expression(FunctionContext& cx, const checked::Expr& expr);
// For an expression that sema's comment calls a place; any other is copied to a new slot.
Place lower_place(FunctionContext& cx, const checked::Expr& expr);
void keep_to_end_of_statement(FunctionContext& cx, const Operand& object);

// statements.cpp
void lower_body(FunctionContext& cx, const checked::Body& body);
void lower_statement(FunctionContext& cx, const checked::Stmt& stmt);

// variables.cpp
ir::SlotId slot_of(FunctionContext& cx, const checked::Variable& variable);
// Not for a captured object, which only `load_variable` and `store_variable` reach.
Place variable_place(FunctionContext& cx, const checked::Variable& variable);
Operand load_variable(FunctionContext& cx, const checked::Variable& variable);
void store_variable(FunctionContext& cx, const checked::Variable& variable, const Operand& value);

// functions.cpp
// For a `def` that `is_called_directly`: a C function that takes its function object, then one object for each of its
// `python_parameters` in order, and does all that a call does after binding. The function object is only read if the
// function is resumable or has free variables.
Operand direct_function(ModuleContext& module, const checked::Function& function);
// The vectorcall entry of a `def`.
Operand entry_function(ModuleContext& module, const checked::Function& function);

}  // namespace pyxc::lower
