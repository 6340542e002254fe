// Lowers the use of names: C variables, locals, captured variables, Python globals and the names of a class body.
//
// A captured object lives in a cell. A captured C value lives in a box, and is reached by a pointer that is kept
// beside it, so that no access needs the GIL.
#include "base/diagnostics.h"
#include "lower/context.h"

namespace pyxc::lower {
namespace {

// A box must release a view, and destroy a C++ object.
Operand box_destructor(ModuleContext& module, TypeRef type, Loc loc) {
  if (types::holds_cpp_object(type)) {
    return ir::symbol(module.types.void_pointer,
                      fmt::format("((void *)&pyxc::destroy<{}>)", types::c_declaration(type->unqualified)));
  }
  if (!type->is_view()) return ir::zero(module.types.void_pointer);
  const std::string cname = fmt::format("pyxc_release_boxed_view{}", type->axes.size());
  const TypeRef function_type = module.function_type(module.types.void_, {{"data", module.types.void_pointer}});
  if (module.box_destructors.insert(cname).second) {
    FunctionContext cx(module, module.add_function(cname, function_type, loc));
    cx.clear(ir::deref(ir::operand_place(cx.cast(cx.types.pointer(type), cx.load(cx.function.parameters[0])))));
    cx.return_();
  }
  return ir::symbol(function_type, cname);
}

void point_into_box(FunctionContext& cx, const checked::Variable& variable, const Operand& box) {
  const TypeRef pointer = cx.types.pointer(variable.type->unqualified);
  Capture& capture = cx.captures[&variable];
  if (capture.data == ir::kNone) capture.data = cx.new_slot(pointer, variable.name);
  cx.store(capture.data, cx.cast(pointer, cx.primitive("box_data", {box})));
}

std::vector<Operand> cell_and_name(FunctionContext& cx, const checked::Variable& variable) {
  return {cell_of(cx, variable), cx.module.string(variable.name), cx.number(variable.owner != cx.source ? 1 : 0)};
}

Operand load_global(FunctionContext& cx, const checked::Expr& name) {
  const Operand text = cx.module.string(name.text);
  if (cx.function.runs_once && cx.loop_depth == 0) return cx.primitive("global_find", {text}, name.type);
  return cx.primitive("global_get", {cx.module.global_cache(name.text), text}, name.type);
}

}  // namespace

ir::SlotId slot_of(FunctionContext& cx, const checked::Variable& variable) {
  const auto [entry, is_new] = cx.slots.try_emplace(&variable);
  if (is_new) {
    entry->second = cx.captures.contains(&variable)
                        ? cx.new_slot(cx.types.object, variable.name + "_cell")
                        : cx.new_slot(variable.type->unqualified, variable.name, variable.is_checked);
  }
  return entry->second;
}

bool is_in_cell(const FunctionContext& cx, const checked::Variable& variable) {
  return variable.type->is_object() && cx.captures.contains(&variable);
}

Operand cell_of(FunctionContext& cx, const checked::Variable& variable) {
  const auto capture = cx.captures.find(&variable);
  if (capture == cx.captures.end()) throw InternalError(fmt::format("'{}' has no cell here", variable.name));
  return capture->second.cell ? *capture->second.cell : cx.load(slot_of(cx, variable));
}

void renew_cell(FunctionContext& cx, const checked::Variable& variable) {
  cx.captures.try_emplace(&variable);
  if (variable.type->is_object()) {
    cx.store(slot_of(cx, variable), cx.primitive(cx.uses_free_lists() ? "cell_new_recycled" : "cell_new_empty", {}));
    return;
  }
  const Operand destructor = cx.cast(cx.types.void_pointer, box_destructor(cx.module, variable.type, cx.loc));
  const Operand box = cx.primitive("box_new", {ir::size_of(cx.types.ssize, variable.type), destructor});
  point_into_box(cx, variable, box);
  if (types::holds_cpp_object(variable.type)) {
    cx.call_c("PYXC_CONSTRUCT", cx.types.void_, {cx.load(cx.captures[&variable].data)});
  }
  cx.store(slot_of(cx, variable), box);
}

void adopt_cell(FunctionContext& cx, const checked::Variable& variable, const Operand& cell) {
  cx.captures[&variable].cell = cell;
  if (!variable.type->is_object()) point_into_box(cx, variable, cell);
}

Place variable_place(FunctionContext& cx, const checked::Variable& variable) {
  if (variable.storage != checked::Variable::Storage::Local) return ir::global_place(variable.cname, variable.type);
  if (is_in_cell(cx, variable)) throw InternalError(fmt::format("'{}' is in a cell, not a place", variable.name));
  const auto capture = cx.captures.find(&variable);
  if (capture == cx.captures.end()) return cx.slot(slot_of(cx, variable));
  return ir::deref(ir::operand_place(cx.load(capture->second.data)));
}

Operand load_variable(FunctionContext& cx, const checked::Variable& variable) {
  if (is_in_cell(cx, variable)) return cx.primitive("cell_get", cell_and_name(cx, variable), variable.type);
  if (variable.type->is(types::Kind::Function)) return ir::symbol(variable.type, variable.cname);
  return cx.load(variable_place(cx, variable));
}

void store_variable(FunctionContext& cx, const checked::Variable& variable, const Operand& value) {
  if (is_in_cell(cx, variable)) {
    cx.primitive("cell_set", {cell_of(cx, variable), value});
    return;
  }
  if (cx.assigned_once.contains(&variable) && value.kind == Operand::Kind::Value && cx.lent.contains(value.value)) {
    const ir::SlotId slot = slot_of(cx, variable);
    cx.function.slots[slot].borrowed = true;
  }
  cx.store(variable_place(cx, variable), value);
}

void delete_variable(FunctionContext& cx, const checked::Variable& variable, bool may_be_unbound) {
  if (!is_in_cell(cx, variable)) {
    cx.clear(variable_place(cx, variable), may_be_unbound ? 0U : ir::kMustBeBound);
  } else if (may_be_unbound) {
    cx.primitive("cell_clear", {cell_of(cx, variable)});
  } else {
    cx.primitive("cell_delete", cell_and_name(cx, variable));
  }
}

Operand load_name(FunctionContext& cx, const checked::Expr& name) {
  if (name.kind == checked::ExprKind::Global) return load_global(cx, name);
  const ir::SlotId result = cx.new_slot(cx.types.object);
  const Operand found =
      cx.primitive("namespace_get", {lower_expression(cx, *name.operands[0]), cx.module.string(name.text)});
  cx.if_(
      cx.is_null(found), [&] { cx.store(result, lower_expression(cx, *name.operands[1]), ir::kInitialise); },
      [&] { cx.store(result, found, ir::kInitialise); });
  return cx.take(cx.slot(result));
}

void store_name(FunctionContext& cx, const checked::Expr& name, const Operand& value) {
  const Operand text = cx.module.string(name.text);
  if (name.kind == checked::ExprKind::Global) {
    cx.primitive("global_set", {text, value});
  } else {
    cx.primitive("namespace_set", {lower_expression(cx, *name.operands[0]), text, value});
  }
}

void delete_name(FunctionContext& cx, const checked::Expr& name, bool may_be_unbound) {
  const bool is_global = name.kind == checked::ExprKind::Global;
  const Operand names = is_global ? cx.module.globals() : lower_expression(cx, *name.operands[0]);
  cx.primitive("namespace_delete", {names, cx.module.string(name.text), cx.number(may_be_unbound ? 1 : 0)});
}

}  // namespace pyxc::lower
