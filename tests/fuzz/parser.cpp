// Fuzzes the parser on every kind of file, and the two printers of its trees. Any `include` names the file itself.
#include "syntax/parser.h"

#include "fuzzing.h"
#include "syntax/dump.h"
#include "syntax/unparse.h"

namespace pyxc::fuzz {
namespace {

void parse_as(std::string_view bytes, syntax::ParseOptions options) {
  SourceManager sources;
  Diagnostics diagnostics;
  syntax::Tree tree;
  const FileId file = syntax::decode_source("input", bytes, sources, diagnostics);
  options.resolve_include = [&](const std::string&, Loc) { return file; };
  const syntax::Module module = syntax::parse_module(file, options, sources, tree, diagnostics);
  syntax::dump(module);
  for (const syntax::Stmt* each : module.body) {
    if (const auto* statement = each->as<syntax::ExprStmt>()) syntax::unparse(*statement->value);
    if (const auto* assignment = each->as<syntax::Assign>()) syntax::unparse(*assignment->value);
  }
  require_printable(diagnostics, sources);

  const std::string_view first_line = sources.file(file).line(1);
  if (const auto* expr = syntax::parse_expression(first_line, {file, 1, 1}, options, tree)) syntax::unparse(*expr);
  if (const auto* type = syntax::parse_type(first_line, {file, 1, 1}, tree)) syntax::unparse(*type);
}

}  // namespace
}  // namespace pyxc::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  restart_watchdog();
  const std::string_view bytes = pyxc::fuzz::as_text(data, size);
  pyxc::fuzz::parse_as(bytes, {.cython = false});
  pyxc::fuzz::parse_as(bytes, {.pxd = size % 4 == 0, .language_level = size % 3 == 0 ? 2 : 3});
  return 0;
}
