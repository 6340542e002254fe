// The C methods of extension types: their places in the vtable, overriding, and the dispatch of `cpdef` methods to
// Python overrides.
#include <algorithm>

#include "sema/constness.h"
#include "sema/extension_class.h"

namespace pyxc::sema {
namespace {

enum class Override : uint8_t { Same, Extends, Incompatible };

std::vector<Callable*> instances_of(Callable& method) {
  return method.instances.empty() ? std::vector<Callable*>{&method} : method.instances;
}

// An override may add optional parameters, turn `cdef` into `cpdef`, and narrow its result.
Override compare_override(const Callable& method, const Callable& inherited) {
  const types::Signature& now = *method.type->signature;
  const types::Signature& before = *inherited.type->signature;
  const bool narrows =
      now.result->is_object() && before.result->is_object() && now.result->cls->derives_from(before.result->cls);
  const bool fails_alike =
      (now.failure == before.failure && now.error_value == before.error_value) || now.result->is_object();
  // Callers of the base's method must still notice each failure.
  const bool is_noticed = now.failure == types::Failure::Never ? before.failure != types::Failure::Value
                                                               : before.failure != types::Failure::Never;
  if (method.is_static != inherited.is_static || now.variadic != before.variadic ||
      now.parameters.size() - now.optional_count != before.parameters.size() - before.optional_count ||
      now.optional_count < before.optional_count || (before.has_dispatch_flag && !now.has_dispatch_flag) ||
      (before.nogil && !now.nogil && !now.with_gil) || !(narrows || same_but_for_const(now.result, before.result)) ||
      !(fails_alike || is_noticed)) {
    return Override::Incompatible;
  }
  for (size_t index = method.is_static ? 0 : 1; index < before.parameters.size(); ++index) {
    if (!same_but_for_const(now.parameters[index].type, before.parameters[index].type)) return Override::Incompatible;
  }
  const bool is_same = now.optional_count == before.optional_count && same_but_for_const(now.result, before.result) &&
                       now.has_dispatch_flag == before.has_dispatch_flag;
  return is_same ? Override::Same : Override::Extends;
}

bool is_final_method(Context& cx, const Callable& method) {
  return class_option(cx, method.decorators, "final") == true ||
         (method.method_of != nullptr && method.method_of->type->cls->is_final);
}

// The newest entry for one instance of a method, or the size of the vtable if there is none.
size_t find_entry(const ExtensionClass& cls, const std::string& name, size_t instance) {
  for (size_t index = cls.vtable.size(); index-- > 0;) {
    if (cls.vtable[index].name == name && cls.vtable[index].instance == instance) return index;
  }
  return cls.vtable.size();
}

void enter_in_vtable(Context& cx, ExtensionClass& cls, const std::string& name, Callable& method) {
  const std::vector<Callable*> instances = instances_of(method);
  for (size_t instance = 0; instance < instances.size(); ++instance) {
    Callable* own = instances[instance];
    const size_t newest = find_entry(cls, name, instance);
    Override relation = Override::Extends;
    if (newest < cls.vtable.size()) {
      const Callable& inherited = *cls.vtable[newest].implementation;
      relation = compare_override(*own, inherited);
      if (is_final_method(cx, inherited)) {
        cx.error(Diag::Declaration, method.loc, "'{}' overrides a final method", name);
      } else if (relation == Override::Incompatible && !(own->is_static && inherited.is_static)) {
        cx.error(Diag::Declaration, method.loc, "the signature of '{}' is not compatible with the one it overrides",
                 name)
            .with_hint(fmt::format("'{}' is '{}'", inherited.qualified_name, inherited.type->name));
      }
    }
    for (VtableEntry& entry : cls.vtable) {
      if (entry.name == name && entry.instance == instance && relation != Override::Incompatible) {
        entry.implementation = own;
      }
    }
    if (relation != Override::Same) cls.vtable.push_back({name, instance, own, own});
  }
}

bool has_builtin_decorator(Context& cx, const Decorators& decorators, std::string_view name) {
  return std::any_of(decorators.python.begin(), decorators.python.end(),
                     [&](const syntax::Expr* each) { return builtin_name(cx, *each) == name; });
}

// A function with the signature of an older entry, which calls the method that overrides it.
checked::Function* make_adapter(Context& cx, const VtableEntry& entry) {
  Callable& method = *entry.implementation;
  const types::Signature& before = *entry.declaration->type->signature;
  const types::Signature& now = *method.type->signature;
  const Loc loc = method.loc;
  return make_helper(cx, method.name + "_adapter", before, loc, [&](const Exprs& parameters) {
    const size_t required = now.parameters.size() - now.optional_count;
    Exprs arguments;
    for (size_t index = 0; index < required; ++index) {
      arguments.push_back(cast(cx, parameters[index], now.parameters[index].type));
    }
    if (now.has_dispatch_flag) {
      arguments.push_back(before.has_dispatch_flag ? parameters[required] : integer(cx, cx.types.int_, 0, loc));
    }
    if (now.optional_pointer != nullptr) {
      arguments.push_back(before.optional_pointer != nullptr ? cast(cx, parameters.back(), now.optional_pointer)
                                                             : zero(cx, now.optional_pointer, loc));
    }
    Expr* result = raw_call(cx, function_value(cx, method, loc), arguments, loc);
    if (before.result->is(Kind::Void)) emit_evaluate(cx, result);
    emit(cx, StmtKind::Return, loc, before.result->is(Kind::Void) ? nullptr : cast(cx, result, before.result));
  });
}

bool needs_adapter(const VtableEntry& entry) {
  const types::Signature& before = *entry.declaration->type->signature;
  const types::Signature& now = *entry.implementation->type->signature;
  return before.has_dispatch_flag != now.has_dispatch_flag ||
         (before.optional_pointer == nullptr) != (now.optional_pointer == nullptr) || before.failure != now.failure ||
         before.error_value != now.error_value;
}

// The class of `type`, or the nearest base, that has the member.
template <typename Members>
Callable* find_member(Context& cx, TypeRef type, const std::string& name, Members ExtensionClass::*members) {
  const std::vector<std::string> spellings = member_spellings(cx, type, name);
  for (ExtensionClass* level = extension_class(cx, type); level != nullptr; level = level->base) {
    for (const std::string& spelling : spellings) {
      if (const auto found = (level->*members).find(spelling); found != (level->*members).end()) return found->second;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> member_spellings(Context& cx, TypeRef type, const std::string& name) {
  std::vector<std::string> spellings{mangle(cx, name), name};
  const ExtensionClass* cls = extension_class(cx, type);
  // The caller may have mangled the name for the class that the code is in.
  for (size_t start = name.find("__"); cls != nullptr && start != std::string::npos;
       start = name.find("__", start + 1)) {
    const std::string written = name.substr(start);
    if (start != 0 && mangle(cx, written) != name) continue;
    const Enter inside(cx, cls->scope);
    spellings.push_back(mangle(cx, written));
  }
  return spellings;
}

void declare_c_method(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source, const Decorators& decorators,
                      bool is_first_declaration) {
  const std::string name = mangle(cx, source.name.text);
  const MethodOf method_of{.self_type = cls.type, .extension = cls.checked};
  if (has_builtin_decorator(cx, decorators, "property")) {
    if (!source.has_body || source.signature.parameters.size() != 1) {
      cx.error(Diag::Declaration, source.name.loc, "a C property needs a body, and takes only 'self'");
      return;
    }
    cls.c_properties[name] = declare_callable(cx, source, method_of, nullptr);
    return;
  }
  const auto* attribute = decorators.python.size() == 1 ? decorators.python[0]->as<syntax::Attribute>() : nullptr;
  if (attribute != nullptr && attribute->attribute.text == "setter" && cls.c_properties.contains(name)) {
    if (source.has_body && source.signature.parameters.size() == 2) {
      cls.c_setters[name] = declare_callable(cx, source, method_of, nullptr);
    } else {
      cx.error(Diag::Declaration, source.name.loc, "the setter of a C property needs a body, 'self' and the value");
    }
    return;
  }
  for (const syntax::Expr* decorator : decorators.python) {
    if (builtin_name(cx, *decorator) == "staticmethod") continue;
    cx.error(Diag::Declaration, decorator->loc, "a C method cannot take a Python decorator");
  }
  if (!has_builtin_decorator(cx, decorators, "staticmethod") && source.signature.parameters.empty()) {
    cx.error(Diag::Declaration, source.name.loc, "a C method must take 'self'");
    return;
  }
  const auto found = cls.methods.find(name);
  Callable* earlier = found == cls.methods.end() ? nullptr : found->second;
  const bool is_inline_final = source.has_body && source.modifiers.is_inline && cls.type->cls->is_final;
  if (earlier == nullptr && !is_first_declaration && find_c_method(cx, cls.type, name) == nullptr && !is_inline_final) {
    cx.error(Diag::Declaration, source.name.loc, "the C method '{}' is not declared with the fields of '{}'", name,
             cls.type->name)
        .with_hint("declare it in the .pxd file too");
    return;
  }
  Callable* method = declare_callable(cx, source, method_of, earlier);
  if (method == nullptr || earlier != nullptr || !method->type->is(Kind::Function)) return;
  cls.methods[name] = method;
  // The instances of a type that C code defines have no vtable.
  if (cls.type->cls->is_extern && source.has_body) return;
  const size_t size = cls.vtable.size();
  enter_in_vtable(cx, cls, name, *method);
  // Other modules know the size of the vtable from the .pxd file.
  if (!is_first_declaration) cls.vtable.resize(size);
}

void fill_vtable(Context& cx, ExtensionClass& cls) {
  for (size_t index = 0; index < cls.vtable.size(); ++index) {
    VtableEntry& entry = cls.vtable[index];
    Callable& method = *entry.implementation;
    if (method.method_of != cls.checked) continue;
    // A method that is only declared again keeps the implementation that it inherits.
    if (!method.source->has_body && cls.base != nullptr && index < cls.base->vtable.size()) continue;
    if (!method.source->has_body) {
      cx.error(Diag::Declaration, method.loc, "the C method '{}' is declared but not defined", entry.name);
      continue;
    }
    const Expr* function = function_value(cx, method, method.loc);
    if (is_error(function)) continue;
    cls.checked->vtable_entries[index] = needs_adapter(entry) ? make_adapter(cx, entry) : function->function;
  }
}

Callable* find_c_method(Context& cx, TypeRef type, const std::string& name) {
  return find_member(cx, type, name, &ExtensionClass::methods);
}

Callable* find_c_property(Context& cx, TypeRef type, const std::string& name) {
  return find_member(cx, type, name, &ExtensionClass::c_properties);
}

std::optional<Target> c_property_target(Context& cx, Expr* object, const std::string& name, bool reused, Loc loc) {
  Callable* getter = find_c_property(cx, object->type, name);
  if (getter == nullptr) return std::nullopt;
  Callable* setter = find_member(cx, object->type, name, &ExtensionClass::c_setters);
  object = checked_not_none(cx, object, name);
  if (reused) object = once(cx, object);
  const auto refuse = [&cx, name, loc] {
    cx.error(Diag::Assignment, loc, "the C property '{}' does not allow this", name);
  };
  return Target{.load = [&cx, object, getter, loc] { return call_callable(cx, *getter, {object}, loc, true); },
                .store =
                    [&cx, object, setter, refuse, loc](Expr* value) {
                      if (setter == nullptr) return refuse();
                      value = once(cx, coerce(cx, value, setter->type->signature->parameters[1].type));
                      emit_evaluate(cx, call_callable(cx, *setter, {object, value}, loc, true));
                    },
                .remove = refuse};
}

Expr* bound_c_method(Context& cx, Expr* object, Callable& method, Loc loc) {
  if (!method.instances.empty()) return cx.unsupported(loc, "a generic 'cdef' method as a value");
  if (method.is_static) return c_method_value(cx, object->type, nullptr, method, loc);
  if (cx.is_trial()) return zero(cx, cx.types.object, loc);
  // The Python wrapper of a stand-in for the method, whose C function makes the virtual call.
  Callable& stand_in = *cx.module.own(method);
  const types::Signature& signature = *method.type->signature;
  stand_in.linkage = Callable::Linkage::Defined;
  stand_in.function = make_helper(cx, method.name + "_bound", signature, loc, [&](const Exprs& parameters) {
    Expr* result = raw_call(cx, c_method_value(cx, object->type, parameters[0], method, loc), parameters, loc);
    if (signature.result->is(Kind::Void)) emit_evaluate(cx, result);
    emit(cx, StmtKind::Return, loc, signature.result->is(Kind::Void) ? nullptr : result);
  });
  return primitive(cx, "method_new", {python_wrapper(cx, stand_in), checked_not_none(cx, object, method.name)}, loc);
}

Expr* c_method_value(Context& cx, TypeRef type, Expr* object, Callable& method, Loc loc) {
  const ExtensionClass& cls = *extension_class(cx, type);
  size_t index = cls.vtable.size();
  for (size_t each = 0; each < cls.vtable.size(); ++each) {
    if (cls.vtable[each].implementation == &method && !needs_adapter(cls.vtable[each])) index = each;
  }
  const bool is_virtual =
      object != nullptr && !method.is_static && !type->cls->is_final && !is_final_method(cx, method);
  if (index == cls.vtable.size() && method.linkage != Callable::Linkage::Imported)
    return function_value(cx, method, loc);
  if (!is_virtual && method.linkage != Callable::Linkage::Imported) return function_value(cx, method, loc);

  const TypeRef table_type = cx.types.pointer(cx.types.void_pointer);
  Expr* table = nullptr;
  if (is_virtual) {
    const TypeRef holder = cls.checked->vtable_holder;
    table = field(cx, make(cx, ExprKind::Instance, holder, loc, {object}),
                  *holder->record->field(checked::kVtableField), loc);
  } else {
    table = symbol(cx, table_type, method.method_of->vtable_cname, loc);
  }
  Expr* position = integer(cx, cx.types.int_, static_cast<int64_t>(index), loc);
  return cast(cx, make(cx, ExprKind::Index, cx.types.void_pointer, loc, {table, position}),
              cx.types.pointer(method.type));
}

void emit_override_dispatch(Context& cx, Callable& method, const Exprs& arguments, Expr* skip_dispatch) {
  if (method.is_static || method.method_of == nullptr || is_final_method(cx, method)) return;
  const Loc loc = method.loc;
  const TypeRef result_type = method.type->signature->result;
  const auto dispatch = [&] {
    Expr* name = str_constant(cx, mangle(cx, method.source->name.text), loc);
    Expr* owner = type_object(cx, method.method_of->type, loc);
    Expr* found = once(cx, primitive(cx, "find_override", {arguments[0], owner, name}, loc));
    emit_if(cx, logical_not(cx, is_identical(cx, found, none(cx, loc), loc)), [&] {
      Exprs objects;
      for (size_t index = 1; index < arguments.size(); ++index) objects.push_back(to_object(cx, arguments[index]));
      Expr* result = call_object(cx, found, objects, loc);
      if (result_type->is(Kind::Void)) emit_evaluate(cx, result);
      emit(cx, StmtKind::Return, loc, result_type->is(Kind::Void) ? nullptr : coerce(cx, result, result_type));
    });
  };
  const bool had_gil = cx.has_gil;
  Enter enter(cx);
  cx.has_gil = true;
  Expr* may_be_overridden = primitive(cx, "may_be_overridden", {arguments[0]}, loc);
  emit_if(cx, logical_and(cx, logical_not(cx, cast(cx, skip_dispatch, cx.types.bint)), may_be_overridden), [&] {
    if (had_gil) return dispatch();
    Body locked = collect(cx, dispatch);
    Stmt* section = emit(cx, StmtKind::Gil, loc);
    section->flag = true;
    section->body = std::move(locked);
  });
}

}  // namespace pyxc::sema
