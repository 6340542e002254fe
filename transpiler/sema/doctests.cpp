#include "sema/doctests.h"

#include "sema/resolver.h"

namespace pyxc::sema {
namespace {

struct DoctestOwner {
  std::string prefix;
  bool is_extension = false;
  bool is_hidden = false;
};

void collect_doctests(Context& cx, const syntax::Block& body, const DoctestOwner& owner) {
  const auto add = [&](const std::string& name, const syntax::Block& documented, Loc loc) {
    const syntax::StringLiteral* doc = syntax::docstring(documented);
    if (doc == nullptr || doc->text.find(">>>") == std::string::npos) return;
    Expr* globals = make(cx, ExprKind::Globals, cx.types.dict, loc);
    Expr* key = str_constant(cx, fmt::format("{}{} (line {})", owner.prefix, name, loc.line), loc);
    emit_evaluate(cx, primitive(cx, "module_add_doctest", {globals, key, str_constant(cx, doc->text, loc)}, loc));
  };
  for (const syntax::Stmt* each : body) {
    if (const auto* function = each->as<syntax::FunctionDef>()) {
      const std::string& name = function->name.text;
      const bool is_lost =
          function->form == syntax::FunctionDef::Form::Cdef
              ? cx.directives.on("autotestdict.cdef")
              : owner.is_hidden || (!owner.is_extension && !sort_decorators(cx, function->decorators).python.empty());
      if (is_lost) add(name, function->body, function->loc);

    } else if (const auto* python_class = each->as<syntax::ClassDef>()) {
      collect_doctests(cx, python_class->body, {owner.prefix + python_class->name.text + ".", false, owner.is_hidden});
    } else if (const auto* extension = each->as<syntax::CClassDef>()) {
      const bool is_internal = sort_decorators(cx, extension->decorators).mark("internal") != nullptr;
      if (is_internal) add(extension->name.text, extension->body, extension->loc);
      collect_doctests(cx, extension->body, {extension->name.text + ".", true, is_internal});
    }
  }
}

}  // namespace

void emit_hidden_doctests(Context& cx, const syntax::Block& body) {
  if (!cx.scope->is_cython_source || !cx.directives.on("autotestdict") || cx.scope->find("__test__") != nullptr) return;
  collect_doctests(cx, body, {});
}

}  // namespace pyxc::sema
