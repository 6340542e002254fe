// Lowers a module: its C variables, each function, its body, and the description from which the runtime imports it.
#include "lower/lower.h"

#include <algorithm>

#include "lower/context.h"
#include "lower/hooks.h"
#include "lower/init_symbol.h"
#include "lower/survey.h"

namespace pyxc::lower {
namespace {

// Paths are given from the top package, so that a module does not depend on where it was built and `linecache` can
// find its source through `sys.path`.
std::vector<std::string> traceback_paths(const checked::Module& module, const SourceManager& sources) {
  std::string package = module.is_package ? module.name + "." : module.name.substr(0, module.name.rfind('.') + 1);
  std::replace(package.begin(), package.end(), '.', '/');
  const std::string& own_path = sources.file(module.file).path;
  const std::string own_folder = own_path.substr(0, own_path.rfind('/') + 1);
  std::vector<std::string> paths;
  for (FileId file = 0; file < sources.size(); ++file) {
    const std::string& path = sources.file(file).path;
    const bool is_beside = path.starts_with(own_folder) && path.compare(own_folder.size(), 1, "/") != 0;
    paths.push_back(is_beside ? package + path.substr(own_folder.size()) : path.substr(path.rfind('/') + 1));
  }
  return paths;
}

void declare_variables(ModuleContext& module) {
  for (const checked::Variable* variable : module.checked.externs) {
    module.ir.globals.push_back({.cname = variable->cname, .type = variable->type, .is_declaration = true});
  }
  for (const checked::Variable* variable : module.checked.statics) {
    module.ir.globals.push_back(
        {.cname = variable->cname, .type = variable->type->unqualified, .is_exported = variable->is_exported});
  }
}

Operand lower_module_body(ModuleContext& module) {
  const checked::Function& body = *module.checked.body;
  Operand symbol = ir::symbol(module.function_type(module.types.int_, {}), "pyxc_module_body");
  FunctionContext cx(module, module.add_function(symbol.text, symbol.type, {module.checked.file, 1, 1}), &body);
  cx.function.traceback_name = module.checked.is_cython_source ? "init " + module.checked.name : "<module>";
  cx.function.runs_once = true;
  for (const checked::Variable* variable : module.checked.statics) {
    if (variable->type->is_object()) store_variable(cx, *variable, ir::symbol(variable->type, "Py_None"));
  }
  if (module.checked.doc) cx.primitive("global_set", {module.string("__doc__"), module.string(*module.checked.doc)});
  lower_extension_setup(cx);
  lower_function_body(cx);
  return symbol;
}

// These come first, but their sizes are known last.
void declare_tables(ModuleContext& module) {
  const auto declare = [&](const char* cname, TypeRef element, size_t size) {
    const TypeRef type = module.types.array(element, static_cast<int64_t>(size));
    module.ir.globals.insert(module.ir.globals.begin(), {cname, type});
  };
  declare(kConstantTable, module.types.raw_object, std::max<size_t>(module.constants.size(), 1));
  if (!module.global_caches.empty()) {
    declare(kGlobalCaches, module.types.opaque("pyxc_global_cache"), module.global_caches.size());
  }
  if (module.attribute_sites != 0) {
    declare(kAttributeSites, module.types.opaque("pyxc_attribute_site"), module.attribute_sites);
  }
}

void define_module(ModuleContext& module, const Operand& body, const std::string& version) {
  types::Context& types = module.types;
  const checked::Module& checked = module.checked;
  const ir::Initialiser spec{.items = {
                                 {ir::string(types.c_string, checked.name)},
                                 {ir::string(types.c_string, version)},
                                 {ir::string(types.c_string, module.constants.encoded())},
                                 {ir::symbol(types.pointer(types.raw_object), kConstantTable)},
                                 {ir::integer(types.int_, static_cast<int64_t>(module.constants.size()))},
                                 {ir::integer(types.int_, checked.is_cython_source ? 1 : 0)},
                                 {body},
                             }};
  module.ir.globals.push_back({"pyxc_this_module", types.qualified(types.opaque("pyxc_module_spec"), true), spec});

  FunctionContext cx(module, module.add_function(init_symbol(checked.name), module.function_type(types.raw_object, {}),
                                                 {checked.file, 1, 1}));
  cx.function.is_exported = true;
  cx.return_(cx.primitive("module_define", {ir::symbol(types.void_pointer, "(&pyxc_this_module)")}));
}

}  // namespace

ir::Module lower_module(checked::Module& module, const SourceManager& sources, const std::string& version) {
  ModuleContext context{.checked = module, .sources = sources, .types = module.types};
  context.ir.name = module.name;
  context.ir.types = &module.types;
  context.ir.uses_cpp = module.uses_cpp;
  context.ir.traceback_paths = traceback_paths(module, sources);
  for (const checked::Include& include : module.includes) {
    context.ir.includes.push_back({include.header, include.verbatim, include.loc});
  }
  context.recursive = find_recursive_functions(module);
  context.outermost = find_outermost_functions(module);
  context.likely_functions = index_by_name(module, false);
  context.likely_methods = index_by_name(module, true);

  declare_variables(context);
  for (const checked::Function* function : module.functions) declare_function(context, *function);
  declare_extensions(context);
  for (const checked::Function* function : module.functions) lower_function(context, *function);
  const Operand body = lower_module_body(context);
  declare_tables(context);
  define_module(context, body, version);
  return std::move(context.ir);
}

}  // namespace pyxc::lower
