#include "emit/emit.h"

#include <fmt/core.h>

#include "base/whereabouts.h"
#include "emit/definitions.h"
#include "emit/function_printer.h"
#include "ir/walk.h"

namespace pyxc::emit {
namespace {

// An extern block with no header may declare one of them.
bool names_cython_macro(const ir::Function& function) {
  bool is_named = false;
  ir::for_each_c_text(function.body, [&](std::string_view text) {
    is_named = is_named || text.find("CYTHON_") != std::string::npos || text == "likely" || text == "unlikely";
  });
  return is_named;
}

void print_includes(const ir::Module& module, bool with_cython_macros, Writer& out) {
  out.line("#include \"pyxc/pyxc.h\"");
  if (with_cython_macros) out.line("#include \"pyxc/cython_macros.h\"");
  for (const ir::Include& include : module.includes) {
    if (!include.header.empty()) out.line("#include " + include.header, {include.loc});
    if (!include.verbatim.empty()) out.line(include.verbatim, {include.loc});
  }
  out.line("PYXC_BEGIN_GENERATED");
}

void print_source_table(const ir::Module& module, const SourceTable& sources, Writer& out) {
  std::string paths;
  for (const FileId file : sources) {
    paths += string_literal(file < module.traceback_paths.size() ? module.traceback_paths[file] : module.name) + ", ";
  }
  out.line(fmt::format("static PYXC_UNUSED const char *const pyxc_sources[] = {{{}NULL}};", paths));
}

}  // namespace

Output emit_module(const ir::Module& module, const Options& options) {
  SourceTable sources;
  Writer prototypes;
  Writer definitions;
  bool needs_cython_macros = !module.includes.empty();
  for (const auto& function : module.functions) {
    note_position(function->loc);
    needs_cython_macros = needs_cython_macros || names_cython_macro(*function);
    FunctionPrinter printer(*function, sources);
    prototypes.line(printer.heading() + ";");
    definitions.line("");
    printer.print_definition(definitions);
  }

  Writer out;
  print_includes(module, needs_cython_macros, out);
  out.line("");
  print_type_definitions(*module.types, out);
  out.append(prototypes);
  out.line("");
  print_source_table(module, sources, out);
  for (const ir::Global& global : module.globals) print_global(global, out);
  out.append(definitions);
  const std::vector<std::string>& paths = options.source_paths.empty() ? module.traceback_paths : options.source_paths;
  return out.finish(options.debug ? &paths : nullptr);
}

}  // namespace pyxc::emit
