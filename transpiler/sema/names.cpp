// Finds what a name means, and reads it.
#include <algorithm>

#include "sema/cpp.h"
#include "sema/declared_constants.h"
#include "sema/misspellings.h"
#include "sema/modules.h"
#include "sema/parts.h"
#include "sema/python_names.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

using Form = Entity::Form;

struct MagicEntities {
  std::map<std::string, Entity*> by_path;
};

// Every function between here and the owner of a variable carries its cell.
void capture(Context& cx, Variable& variable) {
  if (variable.storage != Variable::Storage::Local || variable.owner == cx.state->function) return;
  variable.is_captured = true;
  for (const Scope* scope = cx.scope; scope != nullptr && scope->function != variable.owner; scope = scope->parent) {
    if (scope->function == nullptr) continue;
    std::vector<Variable*>& free = scope->function->free;
    if (std::find(free.begin(), free.end(), &variable) == free.end()) free.push_back(&variable);
  }
}

Expr* load_global(Context& cx, const std::string& name, Loc loc) {
  if (!cx.has_gil) {
    cx.error(Diag::Gil, loc, "reading the Python global '{}' needs the GIL", name)
        .with_hint("declare it with a C type, or put this in 'with gil:'");
    return cx.failed(loc);
  }
  if (Expr* imported = imported_by_declaration_file(cx, name, loc)) return imported;
  Expr* result = make(cx, ExprKind::Global, cx.types.object, loc);
  result->text = name;
  return result;
}

// The Python side of something that a module declares: a global of this module, or an attribute of another.
Expr* load_python_half(Context& cx, Scope& home, const std::string& name, Loc loc) {
  if (&home == cx.main_scope) return load_global(cx, name, loc);
  Expr* module =
      primitive(cx, "import_leaf", {str_constant(cx, home.qualified_name, loc), integer_literal(cx, 0, loc)}, loc);
  return load_attribute(cx, module, name, loc);
}

Expr* load_magic(Context& cx, const Entity& entity, Loc loc) {
  if (entity.text.starts_with(kBuiltinPrefix)) return load_global(cx, entity.text.substr(kBuiltinPrefix.size()), loc);
  if (entity.text == "compiled") return boolean(cx, true, loc);
  if (entity.text == "NULL") return zero(cx, cx.types.null, loc);
  if (entity.text == "__version__") return str_constant(cx, std::string(kLanguageVersion), loc);
  if (entity.text.starts_with("view.") || entity.text == "array") {
    if (Expr* value = view_magic_value(cx, entity.text.substr(entity.text.find('.') + 1), loc)) return value;
  }
  if (const TypeRef builtin = magic_type(cx, entity.text); builtin != nullptr && builtin->is_builtin()) {
    return type_object(cx, builtin, loc);
  }
  // As in `function[cython.int]`, where the index is a key of the function's signatures.
  if (const TypeRef type = magic_type(cx, entity.text)) return str_constant(cx, type->name, loc);
  if (entity.text.starts_with("dataclasses.") || entity.text.starts_with("typing.")) {
    const size_t dot = entity.text.find('.');
    Expr* module = primitive(cx, "import_leaf",
                             {str_constant(cx, entity.text.substr(0, dot), loc), integer_literal(cx, 0, loc)}, loc);
    return load_attribute(cx, module, entity.text.substr(dot + 1), loc);
  }
  return cx.fail(Diag::Operand, loc, "'cython{}{}' has no value at run time", entity.text.empty() ? "" : ".",
                 entity.text);
}

Expr* load_variable(Context& cx, const Entity& entity, Loc loc) {
  if (entity.variable->storage == Variable::Storage::Local && is_outside_function(cx)) {
    return cx.fail(Diag::Constant, loc, "'{}' is not a constant", entity.name);
  }
  capture(cx, *entity.variable);
  if (cx.is_trial() && entity.variable->type->is(Kind::Error)) cx.state->has_read_untyped = true;
  Expr* result = variable(cx, entity.variable, loc);
  if (result->type->is(Kind::Reference)) result = deref(cx, address_of(cx, result, loc), loc);
  result->never_none = entity.never_none;
  if (result->type->is_numeric()) {
    result->exactness = entity.exactness;
    result->magnitude_bits = entity.magnitude_bits;
    result->non_negative = entity.non_negative;
  }
  if (!entity.text.empty()) use_imported_symbol(cx, entity.text);
  return result;
}

Expr* load_type(Context& cx, const Entity& entity, Loc loc) {
  const TypeRef type = substituted(cx, entity.type);
  if (type->is(Kind::Error)) return cx.failed(loc);
  if (type->is_object()) return type_object(cx, type, loc);
  if (entity.is_also_global && entity.members != nullptr)
    return load_python_half(cx, entity.members->module(), type->name, loc);
  return cx.fail(Diag::Operand, loc, "'{}' is a C type, not a value", entity.name);
}

// Cython's names for what Python 3 renamed.
std::string modern_name(Context& cx, const std::string& name) {
  if (!cx.scope->module().is_cython_source && cx.scope->module().language_level >= 3) return name;
  if (name == "frozendict" && cx.options.python_minor < 15) return "dict";
  static const std::map<std::string, std::string> kRenamed = {{"unicode", "str"},  {"basestring", "str"},
                                                              {"xrange", "range"}, {"long", "int"},
                                                              {"unichr", "chr"},   {"raw_input", "input"}};
  const auto found = kRenamed.find(name);
  return found == kRenamed.end() ? name : found->second;
}

}  // namespace

Entity* magic_entity(Context& cx, const std::string& path) {
  Entity*& entity = cx.part<MagicEntities>().by_path[path];
  if (entity == nullptr) entity = cx.module.own(Entity{.form = Form::Magic, .name = path, .text = path});
  return entity;
}

Entity* lookup(Context& cx, const std::string& name) {
  bool sees_class = true;
  for (Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
    if (scope->form == Scope::Form::Class && !sees_class) {
      if (name == "__class__" && scope->class_cell != nullptr) return scope->class_cell;
      continue;
    }
    if (scope->declared_global.contains(name)) return scope->module().find(name);
    if (Entity* entity = scope->find(name)) return entity;
    sees_class = sees_class && scope->sees_enclosing_class;
  }
  return nullptr;
}

std::string mangle(Context& cx, const std::string& name) {
  if (!name.starts_with("__") || name.ends_with("__") || name.find('.') != std::string::npos) return name;
  for (const Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
    if (scope->form != Scope::Form::Class) continue;
    const size_t start = scope->class_name.find_first_not_of('_');
    if (start == std::string::npos) return name;
    const std::string mangled = "_" + scope->class_name.substr(start) + name;
    // Cython code reaches a module's private C names from inside a class.
    const Entity* unmangled = cx.scope->module().is_cython_source ? cx.scope->module().find(name) : nullptr;
    return unmangled != nullptr && lookup(cx, mangled) == nullptr ? name : mangled;
  }
  return name;
}

Entity* member_entity(Context& cx, const Entity& owner, const std::string& name) {
  if (owner.form == Form::Magic) {
    if (owner.text == "cimports") return cimported_package(cx, name);
    return magic_entity(cx, owner.text.empty() ? name : owner.text + "." + name);
  }
  if (owner.members == nullptr) return nullptr;
  Entity* member = owner.members->find(name);
  if (member != nullptr && member->form == Form::Global) return nullptr;
  return member == nullptr && owner.form == Form::Module ? cimported_submodule(cx, owner, name) : member;
}

Entity* static_entity(Context& cx, const syntax::Expr& expr) {
  if (const auto* name = expr.as<syntax::Name>()) {
    Entity* entity = lookup(cx, mangle(cx, name->id));
    // A declaration file can use the `cython` module without importing it.
    const bool is_implied = entity == nullptr && name->id == "cython" && is_in_declaration_file(cx, name->loc);
    return is_implied ? magic_entity(cx, "") : entity;
  }
  const auto* attribute = expr.as<syntax::Attribute>();
  const Entity* owner = attribute != nullptr ? static_entity(cx, *attribute->value) : nullptr;
  return owner != nullptr ? member_entity(cx, *owner, attribute->attribute.text) : nullptr;
}

std::optional<std::string> magic_name(Context& cx, const syntax::Expr& expr) {
  const Entity* entity = static_entity(cx, expr);
  return entity != nullptr && entity->form == Form::Magic && !entity->text.starts_with(kBuiltinPrefix)
             ? std::optional(entity->text)
             : std::nullopt;
}

std::string builtin_name(Context& cx, const syntax::Expr& expr) {
  const auto* name = expr.as<syntax::Name>();
  if (name == nullptr) return {};
  if (const Entity* entity = lookup(cx, mangle(cx, name->id))) {
    if (entity->form == Form::Magic && entity->text.starts_with(kBuiltinPrefix))
      return entity->text.substr(kBuiltinPrefix.size());
    // `from cpython cimport list` names the builtin still.
    return entity->form == Form::Type && entity->type->is_builtin() ? entity->type->cls->name : std::string();
  }
  // A star import can bind any name; those that depend on the caller's frame have no other way to work.
  const Scope& module = cx.scope->module();
  static const std::set<std::string> kNeedFrame = {"super", "locals", "globals", "vars", "dir", "eval", "exec"};
  if (module.has_star_import && !module.annotations_declare_types && !kNeedFrame.contains(name->id)) return {};
  return modern_name(cx, name->id);
}

Expr* load_entity(Context& cx, Entity& entity, Loc loc) {
  switch (entity.form) {
    case Form::Variable: return load_variable(cx, entity, loc);
    case Form::Type: return load_type(cx, entity, loc);
    case Form::Enumerator: return symbol(cx, entity.type, entity.text, loc);
    case Form::Magic: return load_magic(cx, entity, loc);
    case Form::Callable:
      if (!entity.callable->instances.empty()) {
        if (entity.callable->is_overridable) return python_half(cx, *entity.callable, loc);
        cx.error(Diag::Fused, loc, "'{}' is generic", entity.name)
            .with_hint(fmt::format("name an instance: {}[type]", entity.name));
        return cx.failed(loc);
      }
      return function_value(cx, *entity.callable, loc);
    case Form::Module:
      if (entity.is_also_global) return load_global(cx, entity.name, loc);
      cx.error(Diag::Operand, loc, "'{}' is cimported, so it has no value at run time", entity.name)
          .with_hint("import it as well");
      return cx.failed(loc);
    case Form::Global:
    case Form::ClassName: break;
  }
  return load_global(cx, entity.name, loc);
}

Expr* python_half(Context& cx, const Callable& callable, Loc loc) {
  return load_python_half(cx, callable.scope->module(), callable.name, loc);
}

Expr* load_name(Context& cx, const std::string& name, Loc loc) {
  Entity* entity = lookup(cx, name);
  if (entity == nullptr && name == "intern" && cx.scope->module().is_cython_source) {
    return load_attribute(
        cx, primitive(cx, "import_leaf", {str_constant(cx, "sys", loc), integer_literal(cx, 0, loc)}, loc), name, loc);
  }
  // To Cython it is always the module, and never its dict.
  if (entity == nullptr && name == "__builtins__" && cx.scope->module().is_cython_source)
    return primitive(cx, "import_leaf", {str_constant(cx, "builtins", loc), integer_literal(cx, 0, loc)}, loc);
  if (entity == nullptr && name == "__debug__") return primitive(cx, "assertions_enabled", {}, loc);
  const Scope* cls = cx.scope;
  while (cls->sees_enclosing_class && cls->parent != nullptr) cls = cls->parent;
  if (entity == nullptr && name == "__class__") {
    for (const Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
      if (scope->extension != nullptr) return type_object(cx, scope->extension, loc);
    }
  }
  const bool in_class =
      cls->form == Scope::Form::Class && cls->class_namespace != nullptr && !cls->declared_global.contains(name);
  if (in_class && entity != nullptr && entity->form == Form::ClassName) {
    // A name that the class binds is otherwise looked up in the module, and not in enclosing functions.
    entity = cx.scope->module().find(name);
    if (entity != nullptr && entity->form != Form::Variable &&
        !(entity->form == Form::Type && entity->type->is_object()))
      entity = nullptr;
  } else if (entity != nullptr && entity->form != Form::Global &&
             !(in_class && entity->form == Form::Variable && entity->variable->is_inferred &&
               cls->find(name) == nullptr)) {
    return load_entity(cx, *entity, loc);
  }
  const Scope& module = cx.scope->module();
  if (entity == nullptr && !in_class && module.is_cython_source && !module.has_star_import &&
      !is_predefined_in_python(modern_name(cx, name))) {
    cx.error(Diag::Undeclared, loc, "'{}' is not declared, and is no builtin", name)
        .with_hint(spelling_of_value(cx, name).hint("check its spelling, or import or cimport it"));
    return cx.failed(loc);
  }
  Expr* outer = entity != nullptr ? load_entity(cx, *entity, loc) : load_global(cx, modern_name(cx, name), loc);
  if (!in_class || cls->function != cx.state->function) return outer;
  Expr* result = make(cx, ExprKind::NamespaceName, cx.types.object, loc,
                      {cls->class_namespace, coerce(cx, outer, cx.types.object)});
  result->text = name;
  return result;
}

Entity* declare(Context& cx, Scope& scope, Entity entity) {
  Entity*& slot = scope.names[entity.name];
  if (slot != nullptr && (slot->form == Form::Global || slot->is_also_global)) {
    entity.is_also_global = true;
  } else if (slot != nullptr && cx.extern_block == nullptr && slot->loc.file == entity.loc.file) {
    cx.error(Diag::Redeclared, entity.loc, "'{}' is already declared", entity.name)
        .with_hint(fmt::format("the first declaration is on line {}", slot->loc.line));
  }
  slot = cx.module.own(std::move(entity));
  return slot;
}

}  // namespace pyxc::sema
