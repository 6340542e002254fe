// Loads declaration files and carries out `cimport`.
#include "sema/modules.h"

#include <algorithm>

#include "sema/definitions.h"
#include "sema/header_imports.h"
#include "sema/misspellings.h"
#include "sema/parts.h"
#include "sema/python_names.h"
#include "syntax/parser.h"

namespace pyxc::sema {
namespace {

using Form = Entity::Form;

constexpr std::string_view kCimports = "cython.cimports";

struct PythonImport {
  std::string module;
  std::string attribute;  // empty for the module itself
  bool is_top = false;    // `import a.b` gives `a`
};

struct Imports {
  std::map<std::string, Entity*> packages;  // by dotted name, whether or not a file declares them
  std::map<std::string, checked::SharedSymbol> offered;
  std::map<std::pair<FileId, std::string>, PythonImport> in_declaration_files;
};

bool is_within(const std::string& module, std::string_view package) {
  return module.starts_with(package) && (module.size() == package.size() || module[package.size()] == '.');
}

std::string after(const std::string& module, std::string_view package) {
  return module.substr(std::min(module.size(), package.size() + 1));
}

std::string joined(const std::string& package, const std::string& name) {
  return package.empty() || name.empty() ? package + name : package + "." + name;
}

std::string parent_of(const std::string& module) {
  const size_t dot = module.rfind('.');
  return dot == std::string::npos ? "" : module.substr(0, dot);
}

std::vector<std::string> split_setting(const std::string& value) {
  const char separator = value.starts_with('[') ? ',' : ' ';
  std::vector<std::string> items(1);
  char quote = 0;
  for (const char each : separator == ',' ? value.substr(1, value.size() - 2) : value) {
    if (each == '"' || each == '\'') {
      quote = quote == each ? char{0} : quote == 0 ? each : quote;
    } else if (quote == 0 && (each == separator || each == ' ' || each == '\t')) {
      items.emplace_back();
    } else {
      items.back() += each;
    }
  }
  std::erase(items, "");
  return items;
}

// The full name of what a cimport names.
std::string absolute_name(Context& cx, const std::string& module, int level, Loc loc) {
  const Scope& here = cx.scope->module();
  std::string package = here.is_package ? here.qualified_name : parent_of(here.qualified_name);
  if (level == 0) {
    // Older code names a sibling without its package.
    const bool is_sibling = !package.empty() && !here.is_stub && !cx.modules.contains(module) &&
                            !cx.loader.find_declarations(module) &&
                            cx.loader.find_declarations(joined(package, module));
    return is_sibling ? joined(package, module) : module;
  }
  for (int up = 1; up < level; ++up) {
    if (package.empty()) cx.error(Diag::MissingFile, loc, "this relative cimport goes beyond the top package");
    package = parent_of(package);
  }
  return joined(package, module);
}

Entity* cimport_module(Context& cx, const std::string& name) {
  Scope* scope = load_declarations(cx, name);
  if (scope == nullptr) return nullptr;
  Entity* entity = cimported_package(cx, name);
  entity->members = scope;
  for (std::string outer = parent_of(name); !outer.empty(); outer = parent_of(outer)) cimported_package(cx, outer);
  return entity;
}

void report_missing(Context& cx, const std::string& name, Loc loc) {
  std::string path = name;
  std::replace(path.begin(), path.end(), '.', '/');
  cx.error(Diag::MissingFile, loc, "cannot find '{}.pxd'", path).with_hint("add the folder that holds it with -I");
}

void bind_name(Context& cx, const std::string& name, Entity entity, Loc loc) {
  Entity*& slot = cx.scope->names[name];
  // What the module itself declares wins over what a later cimport brings.
  if (slot != nullptr && slot->form == Form::Type && slot->loc.file == loc.file && entity.form == Form::Type &&
      slot->type->is_extension())
    return;
  const bool is_global = slot != nullptr && (slot->form == Form::Global || slot->is_also_global);
  if (entity.form == Form::Module) {
    entity.name = name;
    entity.is_also_global = is_global;
  }
  slot = cx.module.own(std::move(entity));
}

// A declaration file does not run, but its inline functions may use what it imports.
void note_python_import(Context& cx, const std::string& name, PythonImport import, Loc loc) {
  if (cx.scope->form != Scope::Form::Module || !is_in_declaration_file(cx, loc) || name == "*") return;
  cx.part<Imports>().in_declaration_files[{loc.file, name}] = std::move(import);
  if (Entity* declared = cx.scope->find(name)) {
    if (declared->form == Form::Module) declared->is_also_global = true;
  } else {
    declare(cx, *cx.scope, {.form = Form::Global, .name = name, .loc = loc});
  }
}

// What a cimport that failed binds, so that its uses report nothing more.
Entity unknown(Context& cx, const std::string& name) {
  return {.form = Form::Type, .name = name, .type = cx.types.error};
}

void cimport_names(Context& cx, const syntax::ImportFrom& import, const std::string& module) {
  Scope* scope = module.empty() ? nullptr : load_declarations(cx, module);
  for (const syntax::Alias& alias : import.names) {
    if (alias.name == "*" && scope != nullptr) {
      for (const auto& [name, entity] : std::map(scope->names)) {
        if (entity->form != Form::Global) bind_name(cx, name, *entity, alias.loc);
      }
      continue;
    }
    const Entity* entity = scope != nullptr ? scope->find(alias.name) : nullptr;
    if (entity == nullptr || entity->form == Form::Global) entity = cimport_module(cx, joined(module, alias.name));
    // Cython lets a predefined type, such as Py_buffer, be cimported from any module.
    if (const TypeRef type = entity == nullptr && scope != nullptr ? predefined_type(cx, alias.name) : nullptr) {
      entity = cx.module.own(Entity{.form = Form::Type, .name = alias.name, .type = type});
    }
    // So can a builtin, as in `from libc.math cimport abs`.
    if (entity == nullptr && scope != nullptr && is_predefined_in_python(alias.name)) {
      if (alias.as_name.empty()) continue;
      entity = magic_entity(cx, std::string(kBuiltinPrefix) + alias.name);
    }
    if (entity == nullptr && scope == nullptr) {
      report_missing(cx, module.empty() ? alias.name : module, import.loc);
    } else if (entity == nullptr) {
      cx.error(Diag::Undeclared, alias.loc, "'{}' declares no '{}'", module, alias.name)
          .with_hint(spelling_of_member(scope, alias.name).hint());
    }
    bind_name(cx, alias.as_name.empty() ? alias.name : alias.as_name,
              entity != nullptr ? *entity : unknown(cx, alias.name), alias.loc);
  }
}

}  // namespace

Scope* load_declarations(Context& cx, const std::string& name) {
  if (const auto known = cx.modules.find(name); known != cx.modules.end()) return known->second;
  const std::optional<FileId> file = cx.loader.find_declarations(name);
  if (!file) return nullptr;
  Scope* scope = cx.modules[name] = cx.module.own(Scope{.qualified_name = name});
  scope->is_package = cx.sources.file(*file).path.find("/__init__.") != std::string::npos;
  scope->is_stub = cx.loader.is_stub(*file);
  scope->directives = cx.main_scope->directives;
  const syntax::Module& source = parse_file(cx, *file, true, true);
  const Enter inside(cx, scope);
  cx.state = nullptr;
  cx.extern_block = nullptr;
  cx.has_gil = true;
  cx.muted = 0;
  read_header_comments(cx, source, *scope);
  cx.directives = scope->directives;
  declare_module(cx, source.body);
  return scope;
}

const syntax::Module& parse_file(Context& cx, FileId file, bool is_cython_source, bool is_declarations) {
  const syntax::ParseOptions options{
      .cython = is_cython_source,
      .pxd = is_declarations,
      .language_level = cx.loader.is_stub(file) ? 3 : cx.main_scope->language_level,
      .resolve_include = [&cx](const std::string& name, Loc from) { return cx.loader.find_include(name, from.file); },
      .ask_unicode = [&cx](auto query, const std::string& text) { return cx.loader.ask_unicode(query, text); }};
  return *cx.module.own(syntax::parse_module(file, options, cx.sources, cx.tree, cx.diagnostics));
}

syntax::Block synthesise(Context& cx, const std::string& source, Loc loc) {
  return syntax::parse_statements(source, loc, {}, cx.tree);
}

void read_header_comments(Context& cx, const syntax::Module& source, Scope& scope) {
  scope.language_level = source.language_level;
  scope.future_imports.insert(scope.future_imports.end(), source.future_imports.begin(), source.future_imports.end());
  for (const syntax::HeaderSetting& each : source.directives) {
    if (!Directives::exists(each.name)) {
      cx.warning(Diag::Directive, each.loc, "{}", Directives().set(each.name, each.value));
    } else if (const std::string problem = scope.directives.set(each.name, each.value); !problem.empty()) {
      cx.error(Diag::Directive, each.loc, "{}", problem);
    }
  }
  for (const syntax::HeaderSetting& each : source.distutils) {
    for (std::string& item : split_setting(each.value)) cx.module.build_settings[each.name].push_back(std::move(item));
    if (each.name == "language" && each.value == "c++") cx.module.uses_cpp = true;
  }
}

bool is_compile_time(const syntax::Import& import, const syntax::Alias& alias) {
  return import.is_cimport || is_within(alias.name, "cython");
}

bool is_compile_time(const syntax::ImportFrom& import) {
  return import.is_cimport || (import.level == 0 && is_within(import.module, "cython"));
}

Entity* cimported_package(Context& cx, const std::string& name) {
  Entity*& entity = cx.part<Imports>().packages[name];
  if (entity == nullptr) {
    entity = cx.module.own(Entity{.form = Form::Module, .name = name, .text = name});
    entity->members = cx.module.own(Scope{.qualified_name = name});
  }
  return entity;
}

Entity* cimported_submodule(Context& cx, const Entity& package, const std::string& name) {
  const auto& packages = cx.part<Imports>().packages;
  if (const auto loaded = cx.modules.find(package.text); loaded != cx.modules.end()) {
    if (Entity* member = loaded->second->find(name); member != nullptr && member->form != Form::Global) return member;
  }
  const auto found = packages.find(joined(package.text, name));
  return found == packages.end() ? nullptr : found->second;
}

void declare_import(Context& cx, const syntax::Import& import) {
  for (const syntax::Alias& alias : import.names) {
    if (!is_compile_time(import, alias)) {
      const bool is_top = alias.as_name.empty();
      note_python_import(cx, is_top ? alias.name.substr(0, alias.name.find('.')) : alias.as_name,
                         {alias.name, "", is_top}, alias.loc);
      continue;
    }
    if (names_header(alias.name)) {
      cimport_header(cx, alias);
      continue;
    }
    const bool is_magic = is_within(alias.name, "cython");
    if (is_magic) {
      cx.scope->module().annotations_declare_types = true;
      if (alias.as_name.empty() || !is_within(alias.name, kCimports)) {
        bind_name(cx, alias.as_name.empty() ? "cython" : alias.as_name,
                  *magic_entity(cx, alias.as_name.empty() ? "" : after(alias.name, "cython")), alias.loc);
      }
      if (!is_within(alias.name, kCimports) || alias.name == kCimports) continue;
    }
    const std::string written = is_magic ? after(alias.name, kCimports) : alias.name;
    const std::string name = absolute_name(cx, written, 0, alias.loc);
    const Entity* module = cimport_module(cx, name);
    if (module == nullptr) {
      report_missing(cx, name, alias.loc);
    } else if (!alias.as_name.empty()) {
      bind_name(cx, alias.as_name, *module, alias.loc);
    } else if (!is_magic) {
      const std::string top = written.substr(0, written.find('.'));
      bind_name(cx, top, *cimported_package(cx, name.substr(0, name.size() - written.size()) + top), alias.loc);
    }
  }
}

void declare_import_from(Context& cx, const syntax::ImportFrom& import) {
  if (!is_compile_time(import)) {
    if (!is_in_declaration_file(cx, import.loc)) return;
    const std::string module =
        import.level > 0 ? absolute_name(cx, import.module, import.level, import.loc) : import.module;
    for (const syntax::Alias& alias : import.names)
      note_python_import(cx, alias.as_name.empty() ? alias.name : alias.as_name, {module, alias.name}, alias.loc);
    return;
  }
  if (names_header(import.module)) return cimport_from_header(cx, import);
  if (import.level > 0 || !is_within(import.module, "cython")) {
    cimport_names(cx, import, absolute_name(cx, import.module, import.level, import.loc));
    return;
  }
  cx.scope->module().annotations_declare_types = true;
  if (is_within(import.module, kCimports)) {
    cimport_names(cx, import, after(import.module, kCimports));
    return;
  }
  for (const syntax::Alias& alias : import.names) {
    if (alias.name == "*")
      cx.error(Diag::Scope, alias.loc, "the names of '{}' must be imported one by one", import.module);
    bind_name(cx, alias.as_name.empty() ? alias.name : alias.as_name,
              *magic_entity(cx, joined(after(import.module, "cython"), alias.name)), alias.loc);
  }
}

Expr* imported_by_declaration_file(Context& cx, const std::string& name, Loc loc) {
  const auto& known = cx.part<Imports>().in_declaration_files;
  const auto found = known.find({loc.file, name});
  if (found == known.end()) return nullptr;
  const auto& [module, attribute, is_top] = found->second;
  Expr* path = str_constant(cx, module, loc);
  Expr* level = integer_literal(cx, 0, loc);
  if (is_top) return primitive(cx, "import_module", {path, none(cx, loc), level}, loc);
  if (attribute.empty()) return primitive(cx, "import_leaf", {path, level}, loc);
  Expr* key = str_constant(cx, attribute, loc);
  return primitive(cx, "import_from",
                   {primitive(cx, "import_module", {path, tuple_of(cx, {key}, loc), level}, loc), key}, loc);
}

void offer_imported_symbol(Context& cx, checked::SharedSymbol symbol) {
  const std::string cname = symbol.cname;
  cx.part<Imports>().offered[cname] = std::move(symbol);
}

void use_imported_symbol(Context& cx, const std::string& cname) {
  if (auto offer = cx.part<Imports>().offered.extract(cname)) cx.module.imports.push_back(std::move(offer.mapped()));
}

}  // namespace pyxc::sema
