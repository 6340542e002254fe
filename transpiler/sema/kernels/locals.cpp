// Reading and assigning the names of a kernel.
#include <utility>

#include "sema/kernels/frames.h"
#include "sema/kernels/kernel_misspellings.h"
#include "sema/python_names.h"

namespace pyxc::sema::kernels {
namespace {

// The part of a value that is null only if the whole is blank; null if it has none.
Expr* first_reference(Context& cx, Expr* value) {
  const Structure* structure = structure_of(cx, value->type);
  if (structure == nullptr) return value->type->is_managed() ? value : nullptr;
  if (structure->family == "optional") return nullptr;
  for (const types::Field& each : value->type->record->fields) {
    if (Expr* found = first_reference(cx, field(cx, value, each, value->loc))) return found;
  }
  return nullptr;
}

// An unbound number is zero, as code written for Numba may expect. Anything else would crash there.
Expr* read_binding(Context& cx, const Binding& binding, const std::string& name, Loc loc) {
  if (binding.type == nullptr) {
    reject(loc, fmt::format("'{}' may be {} or {} here, and no type holds both", name,
                            describe(cx, binding.conflict.first), describe(cx, binding.conflict.second)));
  }
  if (binding.known != nullptr) {
    Expr* value = copy_of(cx, binding.known);
    value->loc = loc;
    return value;
  }
  Expr* place = variable(cx, binding.variable, loc);
  if (Expr* reference = binding.may_be_unbound ? first_reference(cx, place) : nullptr) {
    const std::string message =
        fmt::format("cannot access local variable '{}' where it is not associated with a value", name);
    emit_if(cx, make(cx, ExprKind::IsNull, cx.types.bint, loc, {reference}),
            [&] { emit_raise(cx, "UnboundLocalError", message, loc); });
  }
  return stable(cx, place);
}

Expr* read_outer_name(Context& cx, const Frame& frame, const std::string& name, Loc loc) {
  Expr* value = nullptr;
  if (frame.source != nullptr) {
    value = frame.source->is_library ? library_global(cx, frame.source->module, name, loc)
                                     : load_global(cx, frame.source->module, name, loc);
  }
  if (value == nullptr && !is_predefined_in_python(name))
    reject(loc, fmt::format("the name '{}' is not defined{}", name, spelling_in_kernel(cx, frame, name).aside()));
  if (value == nullptr) return library_value(cx, "builtins." + name, loc);
  const Structure* dotted = structure_of(cx, value->type, "name");
  return dotted != nullptr ? library_value(cx, dotted->text, loc) : normalised(cx, value);
}

// A pinned name has one type for the whole function: the declared one, or one that grows until every value fits.
TypeRef pinned_type(Context& cx, Frame& frame, const std::string& name, TypeRef assigned, Loc loc) {
  if (const auto declared = frame.settings.locals.find(name); declared != frame.settings.locals.end()) {
    return declared->second;
  }
  Attempt* attempt = machine(cx).attempt;
  if (attempt == nullptr) return frame.pinned.contains(name) ? frame.pinned.at(name).type : assigned;
  TypeRef& type = attempt->pinned_types.try_emplace({frame.at(frame.source->loc), name}, assigned).first->second;
  const TypeRef both = unify(cx, type, assigned);
  if (both == nullptr) {
    reject_unsupported(loc, fmt::format("'{}' is both {} and {}, and is shared with a handler or an inner function",
                                        name, describe(cx, type), describe(cx, assigned)));
  }
  if (std::exchange(type, both) != both) throw Restart{};
  return both;
}

void bind_pinned(Context& cx, Frame& frame, const std::string& name, Expr* value, Loc loc) {
  Binding target = binding_in_variable(cx, frame, name, pinned_type(cx, frame, name, value->type->unqualified, loc));
  target.may_be_unbound = true;
  store_binding(cx, {.type = value->type, .known = value}, target, loc);
  frame.pinned[name] = target;
}

}  // namespace

Expr* read_name(Context& cx, Frame& frame, const std::string& name, Loc loc) {
  for (const Frame* each = &frame; each != nullptr; each = each->parent) {
    if (const auto found = each->state.names.find(name); found != each->state.names.end()) {
      return read_binding(cx, found->second, name, loc);
    }
    if (const auto found = each->pinned.find(name); found != each->pinned.end()) {
      return read_binding(cx, found->second, name, loc);
    }
    if (each->facts->locals.contains(name)) reject(loc, fmt::format("'{}' is read before it is assigned", name));
  }
  return read_outer_name(cx, frame, name, loc);
}

void bind_name(Context& cx, Frame& frame, const std::string& name, Expr* value, Loc loc) {
  if (frame.facts->nonlocal.contains(name)) {
    Frame* owner = frame.parent;
    while (owner != nullptr && !owner->facts->locals.contains(name)) owner = owner->parent;
    if (owner == nullptr) reject_unsupported(loc, "a kernel cannot assign a variable of the function around it");
    return bind_pinned(cx, *owner, name, value, loc);
  }
  if (frame.facts->pinned.contains(name)) return bind_pinned(cx, frame, name, value, loc);
  if (const auto declared = frame.settings.locals.find(name); declared != frame.settings.locals.end()) {
    value = convert(cx, value, declared->second);
  }
  value = stable(cx, value);
  Binding binding{.type = value->type->unqualified, .known = value};
  // The user's numbers go in variables at once, so that the generated code and a debugger show their names.
  if (!frame.is_library && value->type->is_numeric() && value->kind != ExprKind::Variable) {
    const Binding stored = binding_in_variable(cx, frame, name, binding.type);
    store_binding(cx, binding, stored, loc);
    binding.variable = stored.variable;
    if (!is_constant_value(cx, value)) binding.known = nullptr;
  }
  frame.state.names[name] = binding;
  record_name_type(cx, frame, name, binding.type, loc, true);
}

void record_name_type(Context& cx, const Frame& frame, const std::string& name, TypeRef type, Loc loc, bool is_store) {
  checked::Function& function = *cx.state->function;
  if (frame.is_library || function.origin != checked::Function::Origin::Kernel || loc.file != function.loc.file) return;
  function.name_types[{loc.line, name, is_store}] = describe(cx, type);
}

Binding binding_in_variable(Context& cx, Frame& frame, const std::string& name, TypeRef type) {
  if (is_static(cx, type)) return {.type = type, .known = static_value(cx, type, frame.site)};
  if (holds_object(cx, type)) hold_gil_throughout(cx, frame.site, fmt::format("'{}' is one", name));
  Variable*& held = frame.variables[{name, type}];
  if (held == nullptr) held = hidden_local(cx, type, name, frame.site);
  return {.type = type, .variable = held};
}

void store_binding(Context& cx, const Binding& from, const Binding& to, Loc loc) {
  if (to.variable == nullptr || to.variable == from.variable) return;
  Expr* value = from.known != nullptr ? from.known : variable(cx, from.variable, loc);
  value = convert(cx, value, to.type);
  emit_assign(cx, variable(cx, to.variable, loc), value);
}

void release_variables(Context& cx, Frame& frame) {
  std::map<std::pair<std::string, std::string>, Variable*> by_name;  // so that the order is the same in every run
  for (const auto& [key, held] : frame.variables) {
    if (held->type->is_managed()) by_name[{held->name, held->type->name}] = held;
  }
  for (const auto& [key, held] : by_name) {
    Stmt* release = emit(cx, StmtKind::Delete, frame.site);
    release->target = variable(cx, held, frame.site);
    release->flag = true;
  }
}

}  // namespace pyxc::sema::kernels
