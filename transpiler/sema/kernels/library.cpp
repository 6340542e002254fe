// Reads the library in stubs/kernels, and finds what implements each name.
#include <utility>

#include "sema/kernels/frames.h"
#include "sema/kernels/kernel_misspellings.h"
#include "sema/kernels/taichi/hooks.h"
#include "sema/kernels/times.h"
#include "sema/kernels/ufunc_definitions.h"
#include "sema/modules.h"

namespace pyxc::sema::kernels {
namespace {

struct LibraryModule {
  Source scope;  // in which its constants are evaluated
  std::map<std::string, const Source*> functions;
  std::map<std::string, const syntax::Expr*> constants;
  std::map<std::string, std::string> imports;
};

struct KernelLibrary {
  bool is_loaded = false;
  std::map<std::string, LibraryModule> modules;
  std::map<std::string, Implementations> functions, attributes;
};

Intrinsics all_intrinsics() {
  Intrinsics intrinsics;
  add_grid_intrinsics(intrinsics);  // first, for its `print`
  add_core_intrinsics(intrinsics);
  add_scalar_intrinsics(intrinsics);
  add_tuple_intrinsics(intrinsics);
  add_container_intrinsics(intrinsics);
  add_item_inference_intrinsics(intrinsics);
  add_array_intrinsics(intrinsics);
  add_array_indexing_intrinsics(intrinsics);
  add_map_intrinsics(intrinsics);
  add_range_intrinsics(intrinsics);
  add_non_finite_constants(intrinsics);
  add_numba_value_intrinsics(intrinsics);
  add_stencil_intrinsics(intrinsics);
  taichi::add_intrinsics(intrinsics);
  add_time_intrinsics(intrinsics);
  return intrinsics;
}

void add_library_function(Context& cx, KernelLibrary& library, LibraryModule& module,
                          const syntax::FunctionDef& definition) {
  Source* source = cx.module.own(source_of(definition));
  source->module = module.scope.module;
  source->is_library = source->is_inlined = true;
  module.functions[definition.name.text] = source;
  for (const syntax::Expr* decorator : definition.decorators) {
    const auto* call = decorator->as<syntax::Call>();
    const auto* head = (call != nullptr ? call->function : decorator)->as<syntax::Name>();
    const std::string word = head != nullptr ? head->id : "";
    if (call == nullptr && word == "outlined") {
      source->is_inlined = false;
      continue;
    }
    if (call != nullptr && word == "ufunc") {
      for (auto& [name, each] : ufunc_entry_points(cx, *source, *call))
        library.functions[name].intrinsics.push_back(each);
      continue;
    }
    if (call == nullptr || (word != "implements" && word != "attribute")) {
      cx.error(Diag::Directive, decorator->loc, "the library takes no such decorator");
      continue;
    }
    for (const syntax::Expr* argument : call->arguments) {
      const auto* name = argument->as<syntax::StringLiteral>();
      if (name == nullptr) cx.error(Diag::Directive, argument->loc, "this must be a string");
      if (name != nullptr)
        (word == "implements" ? library.functions : library.attributes)[name->text].sources.push_back(source);
    }
  }
}

void add_library_statement(Context& cx, KernelLibrary& library, LibraryModule& module, const syntax::Stmt& stmt) {
  if (const auto* definition = stmt.as<syntax::FunctionDef>()) {
    add_library_function(cx, library, module, *definition);
  } else if (const auto* import = stmt.as<syntax::Import>()) {
    for (const syntax::Alias& each : import->names) {
      const std::string top = each.name.substr(0, each.name.find('.'));
      module.imports[each.as_name.empty() ? top : each.as_name] = each.as_name.empty() ? top : each.name;
    }
  } else if (const auto* from = stmt.as<syntax::ImportFrom>()) {
    for (const syntax::Alias& each : from->names) {
      module.imports[each.as_name.empty() ? each.name : each.as_name] = from->module + "." + each.name;
    }
  } else if (const auto* assignment = stmt.as<syntax::Assign>();
             assignment && assignment->targets[0]->is<syntax::Name>()) {
    module.constants[assignment->targets[0]->get<syntax::Name>().id] = assignment->value;
  } else if (const auto* annotated = stmt.as<syntax::AnnAssign>(); annotated && annotated->target->is<syntax::Name>()) {
    module.constants[annotated->target->get<syntax::Name>().id] = annotated->value;
  } else if (!stmt.is<syntax::ExprStmt>()) {
    cx.error(Diag::Declaration, stmt.loc, "the library may hold only imports, constants and functions");
  }
}

KernelLibrary& loaded_library(Context& cx) {
  auto& library = cx.part<KernelLibrary>();
  if (std::exchange(library.is_loaded, true)) return library;
  const Intrinsics intrinsics = all_intrinsics();
  for (const auto& [name, each] : intrinsics.functions) library.functions[name].intrinsics.push_back(each);
  for (const auto& [name, each] : intrinsics.attributes) library.attributes[name].intrinsics.push_back(each);
  const Enter enter(cx);
  cx.state = nullptr;
  cx.has_gil = true;
  cx.muted = 0;
  std::vector<FileId> declarations;
  for (const auto& [name, file] : cx.loader.kernel_library()) {
    if (cx.sources.file(file).path.ends_with(".pxd")) {
      declarations.push_back(file);
      continue;
    }
    LibraryModule& module = library.modules["kernels." + name];
    module.scope = {.module = "kernels." + name, .is_library = true};
    for (const syntax::Stmt* stmt : parse_file(cx, file, false, false).body)
      add_library_statement(cx, library, module, *stmt);
  }
  load_primitives(cx, declarations);
  return library;
}

const Implementations* found_in(const std::map<std::string, Implementations>& table, const std::string& name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace

void load_library(Context& cx) { loaded_library(cx); }

const Implementations* find_function(Context& cx, const std::string& name) {
  return found_in(loaded_library(cx).functions, name);
}

const Implementations* find_attribute(Context& cx, const std::string& name) {
  return found_in(loaded_library(cx).attributes, name);
}

bool is_library_name(Context& cx, const std::string& name) {
  const KernelLibrary& library = loaded_library(cx);
  for (const auto* table : {&library.functions, &library.attributes}) {
    const auto beneath = table->lower_bound(name + ".");
    if (table->contains(name) || (beneath != table->end() && beneath->first.starts_with(name + "."))) return true;
  }
  return false;
}

Spelling spelling_in_library(Context& cx, const std::string& owner, const std::string& name) {
  const KernelLibrary& library = loaded_library(cx);
  const std::string prefix = owner + ".";
  Spelling spelling(name);
  for (const auto* table : {&library.attributes, &library.functions}) {
    for (auto each = table->lower_bound(prefix); each != table->end() && each->first.starts_with(prefix); ++each)
      spelling.consider(std::string_view(each->first).substr(prefix.size()));
  }
  return spelling;
}

const syntax::Expr* library_definition(Context& cx, const std::string& module, const std::string& name) {
  const auto& modules = loaded_library(cx).modules;
  const auto found = modules.find(module);
  if (found == modules.end()) return nullptr;
  if (found->second.constants.contains(name)) return found->second.constants.at(name);
  if (!found->second.imports.contains(name)) return nullptr;
  const std::string& dotted = found->second.imports.at(name);
  return library_definition(cx, dotted.substr(0, dotted.rfind('.')), dotted.substr(dotted.rfind('.') + 1));
}

Expr* library_global(Context& cx, const std::string& module, const std::string& name, Loc loc) {
  const auto& modules = loaded_library(cx).modules;
  const auto found = modules.find(module);
  if (found == modules.end()) return nullptr;
  const LibraryModule& names = found->second;
  if (names.functions.contains(name)) {
    return static_value(cx, structure_type(cx, {.family = "function", .source = names.functions.at(name)}), loc);
  }
  if (names.constants.contains(name)) return evaluate_in_module(cx, names.scope, *names.constants.at(name), loc);
  return names.imports.contains(name) ? library_value(cx, names.imports.at(name), loc) : nullptr;
}

Expr* library_value(Context& cx, const std::string& dotted, Loc loc) {
  if (Expr* constant = try_attribute(cx, dotted, {{}, {}, loc})) return constant;
  const size_t dot = dotted.rfind('.');
  if (in_library(cx) && dotted.starts_with("kernels.")) {
    if (Expr* shared = library_global(cx, dotted.substr(0, dot), dotted.substr(dot + 1), loc)) return shared;
    if (!loaded_library(cx).modules.contains(dotted)) reject(loc, fmt::format("the library lacks '{}'", dotted));
  }
  return name_value(cx, dotted, loc);
}

}  // namespace pyxc::sema::kernels
