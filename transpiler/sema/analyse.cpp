// The order of work in sema: stubs, declarations, the module's body, then the bodies of the C functions.
#include "sema/analyse.h"

#include <algorithm>

#include "sema/compile_time.h"
#include "sema/definitions.h"
#include "sema/doctests.h"
#include "sema/extension.h"
#include "sema/kernels/entries.h"
#include "sema/modules.h"
#include "sema/parts.h"
#include "sema/pyi/pyi.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

void apply_options(Context& cx) {
  Scope& scope = *cx.main_scope;
  for (const auto& [name, value] : cx.options.directives) {
    // `-E NAME=VALUE` travels with the directives, which every cache key and front end already carries.
    if (constexpr std::string_view kDefinition = "compile_time_env."; name.starts_with(kDefinition)) {
      define_from_build(cx, name.substr(kDefinition.size()), value);
    } else if (const std::string problem = scope.directives.set(name, value); !problem.empty()) {
      cx.error(Diag::Directive, {}, "{}", problem);
    }
  }
  scope.language_level = scope.directives.text("language_level") == "2" ? 2 : 3;
}

// Every name that Python code binds in the module, so that none is mistaken for a builtin.
void declare_globals(Context& cx, const Bindings& bindings) {
  const auto declare_global = [&](const std::string& name, Loc loc) {
    if (Entity* declared = cx.scope->find(name)) {
      declared->is_also_global = true;
    } else {
      declare(cx, *cx.scope, {.form = Entity::Form::Global, .name = name, .loc = loc});
    }
  };
  for (const Bindings::Bound& each : bindings.bound) declare_global(each.name, each.loc);
  for (const std::string& name : bindings.global_in_closures) declare_global(name, {});
  for (const auto& [name, origin] : bindings.imported_from) {
    if (Entity* global = cx.scope->find(name); global->form == Entity::Form::Global) global->text = origin;
  }
  cx.scope->has_star_import = bindings.has_star_import;
}

// NumPy's C functions are reached through a table that `import_array` fills. Cython calls it for each module that
// cimports numpy, and code relies on that.
void initialise_numpy(Context& cx, const syntax::Block& body, Loc loc) {
  const auto numpy = cx.modules.find("numpy");
  const Entity* importer = numpy != cx.modules.end() ? numpy->second->find("import_array") : nullptr;
  if (importer == nullptr || importer->form != Entity::Form::Callable) return;
  // Naming the raw function, as in `<void>numpy._import_array`, is how a module says that it needs no table.
  const bool opts_out = std::any_of(body.begin(), body.end(), [&](const syntax::Stmt* each) {
    const auto* statement = each->as<syntax::ExprStmt>();
    const auto* discarded = statement != nullptr ? statement->value->as<syntax::Cast>() : nullptr;
    const Entity* named = discarded != nullptr ? static_entity(cx, *discarded->operand) : nullptr;
    return named != nullptr && named->form == Entity::Form::Callable && named->callable->name.ends_with("import_array");
  });
  if (!opts_out) emit_evaluate(cx, call_callable(cx, *importer->callable, {}, loc, false));
}

void resolve_module_body(Context& cx, const syntax::Module& source, const syntax::Module* declarations,
                         const Bindings& bindings) {
  const Loc loc{source.file, 1, 1};
  checked::Function* body = cx.module.body =
      new_function(cx, checked::Function::Role::Module, "<module>", "<module>", loc);
  FunctionState state{.function = body, .result = cx.types.void_};
  const Enter inside(cx);
  cx.state = &state;
  cx.body = &body->body;
  if (bindings.has_annotations && !cx.scope->annotations_declare_types) emit_annotations_dict(cx, loc);
  if (cx.scope->language_level == 2 && !cx.scope->has_future("generator_stop"))
    emit_evaluate(cx, primitive(cx, "use_old_generator_stop", {}, loc));
  initialise_numpy(cx, source.body, loc);
  if (declarations != nullptr) define_python_halves(cx, declarations->body);
  resolve_block(cx, source.body);
  emit_hidden_doctests(cx, source.body);
  finish_extensions(cx);
  kernels::compile_entries(cx, source);
  emit_default_return(cx, loc);
  // Resolving one body can ask for more.
  for (size_t index = 0; index < cx.pending.size(); ++index) std::function(cx.pending[index])();
  finish_views(cx);
}

}  // namespace

std::unique_ptr<checked::Module> analyse(FileId file, const Options& options, const SourceManager& sources,
                                         Loader& loader, Diagnostics& diagnostics, Remarks& remarks) {
  return analyse(file, options, sources, loader, diagnostics, remarks, nullptr);
}

std::unique_ptr<checked::Module> analyse(FileId file, const Options& options, const SourceManager& sources,
                                         Loader& loader, Diagnostics& diagnostics, Remarks& remarks,
                                         std::string* type_stub) {
  auto module = std::make_unique<checked::Module>();
  module->name = options.module_name;
  module->file = file;
  module->is_package = options.is_package;
  module->is_cython_source = !sources.file(file).path.ends_with(".py");
  module->uses_cpp = options.cplus;

  Context cx(*module, options, sources, loader, diagnostics, remarks);
  Scope& scope = *module->own(Scope{.qualified_name = module->name});
  cx.scope = cx.main_scope = cx.modules[module->name] = &scope;
  scope.is_cython_source = module->is_cython_source;
  scope.is_package = options.is_package;
  scope.annotations_declare_types = module->is_cython_source || options.own_declarations.has_value();
  apply_options(cx);
  const syntax::Module& source = parse_file(cx, file, module->is_cython_source, false);
  scope.language_level = source.language_level;
  const syntax::Module* declarations =
      options.own_declarations ? &parse_file(cx, *options.own_declarations, true, true) : nullptr;
  // A statement that did not parse is missing, and would be missed with many a false error.
  if (diagnostics.has_errors()) return module;
  if (declarations != nullptr) read_header_comments(cx, *declarations, scope);
  read_header_comments(cx, source, scope);
  module->directives = cx.directives = scope.directives;
  module->doc = documentation(cx, source.body);

  load_primitives(cx);
  if (declarations != nullptr) declare_module(cx, declarations->body);
  const Bindings bindings = scan_bindings(cx, source.body);
  declare_globals(cx, bindings);
  declare_module(cx, source.body);
  resolve_module_body(cx, source, declarations, bindings);
  module->annotations_declare_types = scope.annotations_declare_types;
  if (type_stub != nullptr && !diagnostics.has_errors())
    *type_stub = pyi::module_stub(cx, source.body, declarations != nullptr ? declarations->body : syntax::Block{});
  return module;
}

}  // namespace pyxc::sema
