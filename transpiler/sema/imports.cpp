// The imports that Python carries out.
#include <algorithm>

#include "sema/kernels/array_expressions.h"
#include "sema/math_calls.h"
#include "sema/modules.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

// At language level 2, a module looks in its own package first.
Expr* import_level(Context& cx, int written, Loc loc) {
  const bool is_implicit =
      written == 0 && cx.scope->module().language_level < 3 && !cx.scope->has_future("absolute_import");
  return integer_literal(cx, is_implicit ? -1 : written, loc);
}

bool is_taichi_module(const std::string& name) { return name == "taichi" || name.starts_with("taichi."); }

// Python source gets pyxc's own interface in the place of Numba, of Taichi, and of the package pyxc.
bool is_numba_module(Context& cx, const std::string& name) {
  return !cx.module.is_cython_source &&
         (name == "pyxc" || name == "numba" || name.starts_with("numba.") || is_taichi_module(name));
}

// A wrong yes costs only size.
bool may_make_device_ufuncs(const std::string_view text) {
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  return has("vectorize") && (has("\"cuda\"") || has("'cuda'"));
}

// Only a module that imports `pyxc` or `numba.cuda`, or has ufuncs for devices, links the runtime of devices.
const char* numba_importer(Context& cx, const std::string& name, Loc loc) {
  if (is_taichi_module(name)) return "import_taichi";
  const bool needs_devices = name == "pyxc" || name == "numba.cuda" || name.starts_with("numba.cuda.") ||
                             may_make_device_ufuncs(cx.sources.file(loc.file).text);
  return needs_devices ? "import_devices" : "import_numba";
}

const char* numba_importer(Context& cx, const syntax::ImportFrom& import, Loc loc) {
  const auto is_cuda = [](const syntax::Alias& alias) { return alias.name == "cuda"; };
  return numba_importer(cx, std::ranges::any_of(import.names, is_cuda) ? import.module + ".cuda" : import.module, loc);
}

// A star import assigns to the module's C variables too.
void move_into_c_variables(Context& cx, Loc loc) {
  Expr* globals = make(cx, ExprKind::Globals, cx.types.dict, loc);
  for (const auto& [name, entity] : cx.scope->names) {
    if (entity->form != Entity::Form::Variable || entity->variable->storage != Variable::Storage::Static) continue;
    const TypeRef type = entity->variable->type;
    if (!type->is_object() && !type->is_numeric()) continue;
    Expr* key = str_constant(cx, name, loc);
    Expr* place = variable(cx, entity->variable, loc);
    emit_if(cx, overloaded(cx, "operator in", {key, globals}, loc),
            [&] { emit_assign(cx, place, coerce(cx, call_method(cx, globals, "pop", {key}, loc), type)); });
  }
}

}  // namespace

void resolve_import(Context& cx, const syntax::Import& import) {
  for (const syntax::Alias& alias : import.names) {
    if (is_compile_time(import, alias)) continue;
    const Loc loc = alias.loc;
    Expr* name = str_constant(cx, mangle(cx, alias.name), loc);
    const bool binds_top = alias.as_name.empty();
    Expr* module = nullptr;
    if (is_numba_module(cx, alias.name)) {
      module = primitive(cx, numba_importer(cx, alias.name, loc),
                         {name, binds_top ? none(cx, loc) : tuple_of(cx, {}, loc)}, loc);
    } else if (binds_top) {
      module = primitive(cx, "import_module", {name, none(cx, loc), import_level(cx, 0, loc)}, loc);
    } else {
      module = primitive(cx, "import_leaf", {name, import_level(cx, 0, loc)}, loc);
    }
    const std::string bound = binds_top ? alias.name.substr(0, alias.name.find('.')) : alias.as_name;
    kernels::note_array_import(cx, bound, binds_top ? bound : alias.name);
    note_math_import(cx, bound, alias.name);
    assign_name(cx, mangle(cx, bound), module, loc);
  }
}

void resolve_import_from(Context& cx, const syntax::ImportFrom& import) {
  if (is_compile_time(import)) return;
  const Loc loc = import.loc;
  Exprs names;
  for (const syntax::Alias& alias : import.names) names.push_back(str_constant(cx, mangle(cx, alias.name), alias.loc));
  Exprs arguments{str_constant(cx, import.module, loc), tuple_of(cx, names, loc)};
  const bool is_numba = import.level == 0 && is_numba_module(cx, import.module);
  if (!is_numba) arguments.push_back(import_level(cx, import.level, loc));
  Expr* module = once(cx, primitive(cx, is_numba ? numba_importer(cx, import, loc) : "import_module", arguments, loc));
  for (size_t index = 0; index < names.size(); ++index) {
    const syntax::Alias& alias = import.names[index];
    if (alias.name != "*") {
      const std::string& bound = alias.as_name.empty() ? alias.name : alias.as_name;
      kernels::note_array_import(cx, bound, std::string(import.level, '.') + import.module + "." + alias.name);
      note_math_import(cx, bound, import.module + "." + alias.name);
      assign_name(cx, mangle(cx, bound), primitive(cx, "import_from", {module, names[index]}, loc), alias.loc);
    } else if (cx.scope->form == Scope::Form::Module) {
      emit_evaluate(cx, primitive(cx, "import_star", {module, make(cx, ExprKind::Globals, cx.types.dict, loc)}, loc));
      move_into_c_variables(cx, loc);
    } else {
      cx.error(Diag::Scope, alias.loc, "'import *' is allowed only at the top of a module");
    }
  }
}

}  // namespace pyxc::sema
