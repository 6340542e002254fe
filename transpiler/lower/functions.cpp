// Lowers whole functions, and the expressions that make function objects and generators.
//
// A `def` becomes an *entry*, which binds the arguments of a vectorcall and runs the prologue and the body. The body of
// a generator or coroutine is a second, *resumable* function, given the converted parameters and the cells it uses.
#include <algorithm>

#include "ir/switches.h"
#include "lower/context.h"
#include "lower/profiling.h"
#include "lower/survey.h"

namespace pyxc::lower {
namespace {

using checked::Function;
using ParameterKind = checked::PythonParameter::Kind;

// As pyxc/function.h numbers them.
enum FunctionFlag : uint32_t {
  kCythonMessages = 0x1,
  kMethod = 0x2,
  kStarArguments = 0x4,
  kStarKeywords = 0x8,
  kGenerator = 0x20,
  kCoroutine = 0x80,
  kAsyncGenerator = 0x200,
  kNoBinding = 0x400,
};

int count_parameters(const Function& function, ParameterKind kind) {
  return static_cast<int>(std::count_if(function.python_parameters.begin(), function.python_parameters.end(),
                                        [&](const checked::PythonParameter& each) { return each.kind == kind; }));
}

bool is_starred(const checked::PythonParameter& parameter) {
  return parameter.kind == ParameterKind::VarPositional || parameter.kind == ParameterKind::VarKeyword;
}

uint32_t function_flags(const ModuleContext& module, const Function& function) {
  uint32_t flags = module.checked.is_cython_source ? kCythonMessages : 0U;
  if (function.method_of != nullptr) {
    flags |= kMethod;
  } else if (function.directives.is_set("binding") && !function.directives.on("binding")) {
    flags |= kNoBinding;
  }
  if (count_parameters(function, ParameterKind::VarPositional) != 0) flags |= kStarArguments;
  if (count_parameters(function, ParameterKind::VarKeyword) != 0) flags |= kStarKeywords;
  if (function.resumable == Function::Resumable::Generator) flags |= kGenerator;
  if (function.resumable == Function::Resumable::Coroutine) flags |= kCoroutine;
  if (function.resumable == Function::Resumable::AsyncGenerator) flags |= kAsyncGenerator;
  return flags;
}

Operand spec_address(const ModuleContext& module, const Function& function) {
  return ir::symbol(module.types.void_pointer, "(&" + function.cname + "_spec)");
}

// Cython names the module and the enclosing scopes too.
std::string traceback_name(const ModuleContext& module, const Function& function) {
  if (!function.in_tracebacks) return {};
  if (!module.checked.is_cython_source) return function.name;
  std::string name = module.checked.name + "." + function.qualified_name;
  constexpr std::string_view kLocals = "<locals>.";
  for (size_t at = name.find(kLocals); at != std::string::npos; at = name.find(kLocals)) name.erase(at, kLocals.size());
  return name;
}

ir::Function& add_piece(ModuleContext& module, const Function& function, const Operand& symbol) {
  ir::Function& piece = module.add_function(symbol.text, symbol.type, function.loc);
  piece.traceback_name = traceback_name(module, function);
  piece.fastmath = function.fastmath || function.directives.on("fastmath");
  for (const std::string_view name : ir::kSwitches) {
    if (!function.directives.on(name)) piece.switched_off.push_back(name);
  }
  return piece;
}

std::vector<checked::Variable*> parameter_variables(const Function& function) {
  if (function.role != Function::Role::Python) return function.parameters;
  std::vector<checked::Variable*> variables;
  for (const checked::PythonParameter& parameter : function.python_parameters) variables.push_back(parameter.variable);
  return variables;
}

// Makes the IR's parameters from `first` on stand for the function's. A captured one is moved to its cell later.
void name_parameters(FunctionContext& cx, size_t first) {
  for (const checked::Variable* variable : parameter_variables(*cx.source)) {
    const ir::SlotId slot = cx.function.parameters[first++];
    cx.function.slots[slot].name = variable->name;
    cx.function.slots[slot].checked = variable->is_checked;
    cx.slots[variable] = slot;
  }
}

// Gives each captured local its cell. One that already has a slot is a parameter, whose value moves in.
void create_cells(FunctionContext& cx) {
  for (const checked::Variable* variable : cx.source->locals) {
    if (!variable->is_captured || cx.captures.contains(variable)) continue;
    const auto parameter = cx.slots.extract(variable);
    renew_cell(cx, *variable);
    if (parameter.empty()) continue;
    const Place slot = cx.slot(parameter.mapped());
    const bool is_owned = variable->type->is_managed() && cx.function.resumable != ir::Resumable::No;
    store_variable(cx, *variable, is_owned ? cx.take(slot) : cx.load(slot));
  }
}

Operand resumable_function(ModuleContext& module, const Function& function) {
  const TypeRef object = module.types.object;
  std::vector<types::Parameter> parameters{{"name", object}, {"qualified_name", object}};
  for (const checked::Variable* variable : parameter_variables(function)) {
    parameters.push_back({variable->name, variable->type->unqualified});
  }
  for (const checked::Variable* variable : function.free) parameters.push_back({variable->name + "_cell", object});
  return ir::symbol(module.function_type(object, std::move(parameters)), function.cname + "_body");
}

void lower_resumable(ModuleContext& module, const Function& function) {
  FunctionContext cx(module, add_piece(module, function, resumable_function(module, function)), &function);
  cx.function.resumable = static_cast<ir::Resumable>(function.resumable);
  name_parameters(cx, 2);
  size_t next = cx.function.parameters.size() - function.free.size();
  for (const checked::Variable* variable : function.free) {
    adopt_cell(cx, *variable, cx.load(cx.function.parameters[next++], ir::kStable));
  }
  lower_function_body(cx);
}

Operand closure_cell(FunctionContext& cx, const Operand& function_object, size_t index) {
  const Operand position = ir::integer(cx.types.ssize, static_cast<int64_t>(index));
  return cx.cast(cx.types.object, cx.primitive("closure_cell", {function_object, position}), ir::kStable);
}

// All that a `def` does once `cx.argument` can give its arguments.
void lower_after_binding(FunctionContext& cx, const Operand& function_object) {
  const Function& function = *cx.source;
  const bool is_resumable = function.resumable != Function::Resumable::No;
  const std::set<const checked::Variable*> changed = find_changed_variables(function);
  for (const checked::Variable* variable : parameter_variables(function)) {
    if (is_resumable || !changed.contains(variable)) cx.assigned_once.insert(variable);
  }
  for (size_t index = 0; index < function.free.size(); ++index) {
    adopt_cell(cx, *function.free[index], closure_cell(cx, function_object, index));
  }
  if (!is_resumable) {
    cx.primitive("stack_check", {});
    create_cells(cx);
  }
  lower_body(cx, function.prologue);
  if (cx.is_terminated()) return;
  if (!is_resumable) return lower_function_body(cx);

  // The function object stands for both names: the generator takes them, and its code, from there.
  std::vector<Operand> arguments{function_object, function_object};
  for (const checked::Variable* variable : parameter_variables(function)) {
    arguments.push_back(load_variable(cx, *variable));
  }
  for (const checked::Variable* variable : function.free) arguments.push_back(cell_of(cx, *variable));
  cx.return_(cx.call(resumable_function(cx.module, function), std::move(arguments)));
}

Operand lent_by_caller(FunctionContext& cx, Operand argument) {
  cx.lent.insert(argument.value);
  return argument;
}

// Binds the arguments of the entry, and lets `cx.argument` give them.
void bind_arguments(FunctionContext& cx, const Operand& function_object) {
  const std::vector<checked::PythonParameter>& parameters = cx.source->python_parameters;
  std::vector<int64_t> positions;
  std::map<ParameterKind, ir::SlotId> starred;
  int64_t named_count = 0;
  for (const checked::PythonParameter& parameter : parameters) {
    positions.push_back(named_count);
    if (is_starred(parameter)) {
      starred[parameter.kind] = cx.new_slot(cx.types.object);
    } else {
      ++named_count;
    }
  }

  std::vector<Operand> arguments{function_object};
  for (size_t index = 1; index < 4; ++index) arguments.push_back(cx.load(cx.function.parameters[index]));
  arguments.push_back(
      cx.load(cx.new_slot(cx.types.array(cx.types.raw_object, std::max<int64_t>(named_count, 1)), "scratch")));
  if (starred.empty()) {
    arguments.insert(arguments.begin(), spec_address(cx.module, *cx.source));
  } else {
    for (const ParameterKind kind : {ParameterKind::VarPositional, ParameterKind::VarKeyword}) {
      arguments.push_back(starred.contains(kind) ? cx.address(cx.slot(starred[kind]))
                                                 : ir::zero(cx.types.pointer(cx.types.raw_object)));
    }
  }
  const Operand values = cx.primitive(starred.empty() ? "bind" : "bind_starred", std::move(arguments));

  cx.argument = [&cx, &parameters, values, positions, starred](uint32_t number) {
    if (is_starred(parameters[number])) {
      return lent_by_caller(cx, cx.load(starred.at(parameters[number].kind), ir::kStable));
    }
    const checked::Primitive& argument = cx.module.primitive("argument");
    return lent_by_caller(cx, cx.call(ir::symbol(argument.type, argument.cname),
                                      {values, ir::integer(cx.types.ssize, positions[number])}, ir::kStable));
  };
}

void lower_python_function(ModuleContext& module, const Function& function) {
  FunctionContext entry(module, add_piece(module, function, entry_function(module, function)), &function);
  const ir::SlotId first = entry.function.parameters[0];
  entry.function.slots[first].borrowed = true;
  const Operand function_object = entry.load(first, ir::kStable);
  bind_arguments(entry, function_object);
  lower_after_binding(entry, function_object);
}

void lower_c_function(ModuleContext& module, const Function& function) {
  FunctionContext cx(module, add_piece(module, function, ir::symbol(function.type, function.cname)), &function);
  cx.function.is_inline = function.is_inline;
  cx.function.is_exported = function.is_exported;
  name_parameters(cx, 0);
  for (const checked::Variable* variable : find_lent_optionals(function)) {
    const ir::SlotId slot = slot_of(cx, *variable);
    cx.function.slots[slot].borrowed = true;
  }
  if (module.recursive.contains(&function) && function.type->signature->failure != types::Failure::Never) {
    cx.primitive("stack_check", {});
  }
  lower_function_body(cx);
}

// The tuple that pyxc/function.h describes.
checked::Constant function_names(const ModuleContext& module, const Function& function) {
  std::vector<checked::Constant> names{string_constant(function.name), string_constant(function.qualified_name),
                                       function.doc ? string_constant(*function.doc) : checked::Constant{},
                                       string_constant(module.ir.traceback_paths[function.loc.file])};
  for (const bool starred : {false, true}) {
    for (const checked::PythonParameter& parameter : function.python_parameters) {
      if (is_starred(parameter) == starred) names.push_back(string_constant(parameter.name));
    }
  }
  for (const checked::Variable* variable : function.free) names.push_back(string_constant(variable->name));
  return tuple_constant(std::move(names));
}

}  // namespace

Operand entry_function(ModuleContext& module, const Function& function) {
  types::Context& types = module.types;
  const TypeRef type =
      module.function_type(types.object, {{"function", types.object},
                                          {"arguments", types.pointer(types.qualified(types.raw_object, true))},
                                          {"count", types.size},
                                          {"keywords", types.raw_object}});
  return ir::symbol(type, function.cname);
}

void declare_function(ModuleContext& module, const Function& function) {
  if (function.role != Function::Role::Python) return;
  const int positional_only = count_parameters(function, ParameterKind::PositionalOnly);
  ir::Initialiser spec{.items = {{entry_function(module, function)}}};
  for (const int64_t number : std::initializer_list<int64_t>{
           positional_only, positional_only + count_parameters(function, ParameterKind::Positional),
           count_parameters(function, ParameterKind::KeywordOnly), function_flags(module, function),
           function.loc.line}) {
    spec.items.push_back({ir::integer(module.types.int_, number)});
  }
  const TypeRef type = module.types.qualified(module.types.opaque("pyxc_function_spec"), true);
  module.ir.globals.push_back({function.cname + "_spec", type, std::move(spec)});
}

void lower_function(ModuleContext& module, const Function& function) {
  if (function.resumable != Function::Resumable::No) lower_resumable(module, function);
  if (function.role == Function::Role::Python) lower_python_function(module, function);
  if (function.role == Function::Role::C) lower_c_function(module, function);
}

void lower_function_body(FunctionContext& cx) {
  create_cells(cx);
  lower_profiled(cx, [&] {
    lower_body(cx, cx.source->body);
    if (!cx.is_terminated()) lower_statement(cx, {.kind = checked::StmtKind::Return});
  });
}

Operand lower_make_function(FunctionContext& cx, const checked::Expr& expr) {
  const Function& function = *expr.function;
  std::vector<Operand> arguments{spec_address(cx.module, function),
                                 cx.module.constant(function_names(cx.module, function)), cx.module.globals()};
  for (size_t index = 0; index < 3; ++index) {
    const bool is_absent = index >= expr.operands.size() || expr.operands[index]->kind == checked::ExprKind::Zero;
    arguments.push_back(is_absent ? cx.module.none() : lower_expression(cx, *expr.operands[index]));
  }
  std::vector<Operand> cells;
  for (const checked::Variable* variable : function.free) cells.push_back(cell_of(cx, *variable));
  const auto is_none = [&](const Operand& each) { return each.text == cx.module.none().text; };
  const bool binds = (function_flags(cx.module, function) & kNoBinding) == 0;
  if (cx.uses_free_lists() && binds && is_none(arguments[3]) && is_none(arguments[4])) {
    cells.insert(cells.begin(), {arguments[0], arguments[1], arguments[2], arguments[5]});
    return cx.primitive("closure_new", std::move(cells));
  }
  arguments.push_back(cells.empty() ? cx.module.none() : cx.primitive("build_tuple", std::move(cells)));
  return cx.primitive("function_new", std::move(arguments));
}

Operand lower_make_generator(FunctionContext& cx, const checked::Expr& expr) {
  const Function& function = *expr.function;
  std::vector<Operand> arguments{cx.module.string(function.name), cx.module.string(function.qualified_name)};
  for (const checked::Expr* operand : expr.operands) arguments.push_back(lower_expression(cx, *operand));
  for (const checked::Variable* variable : function.free) arguments.push_back(cell_of(cx, *variable));
  return cx.call(resumable_function(cx.module, function), std::move(arguments));
}

}  // namespace pyxc::lower
