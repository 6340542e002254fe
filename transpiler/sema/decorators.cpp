// Decorators: those that speak to the compiler, and those that run.
#include "sema/misspellings.h"
#include "sema/modules.h"
#include "sema/parts.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

const std::set<std::string>& decorator_marks() {
  static const std::set<std::string> kMarks = {"cfunc",
                                               "ccall",
                                               "cclass",
                                               "inline",
                                               "final",
                                               "internal",
                                               "locals",
                                               "returns",
                                               "exceptval",
                                               "nogil",
                                               "with_gil",
                                               "freelist",
                                               "no_gc",
                                               "no_gc_clear",
                                               "trashcan",
                                               "total_ordering",
                                               "collection_type",
                                               "critical_section",
                                               "dataclasses.dataclass"};
  return kMarks;
}

std::string setting_text(const syntax::Expr& value) {
  const auto* text = value.as<syntax::StringLiteral>();
  return text != nullptr ? text->text : syntax::unparse(value);
}

}  // namespace

void apply_directive(Context& cx, Directives& directives, const std::string& name, const syntax::Expr& use) {
  const auto set = [&](const std::string& directive, const std::string& value) {
    if (const std::string problem = directives.set(directive, value); !problem.empty())
      cx.error(Diag::Directive, use.loc, "{}", problem);
  };
  const auto* call = use.as<syntax::Call>();
  if (call == nullptr) {
    set(name, "True");
    return;
  }
  if (!call->arguments.empty()) set(name, setting_text(*call->arguments[0]));
  for (const syntax::Keyword& keyword : call->keywords)
    set(name + "." + keyword.name.text, setting_text(*keyword.value));
}

Decorators sort_decorators(Context& cx, const syntax::Exprs& decorators) {
  Decorators sorted{.directives = cx.directives};
  // From the innermost, so that the outermost has the last word.
  for (auto each = decorators.rbegin(); each != decorators.rend(); ++each) {
    const auto* call = (*each)->as<syntax::Call>();
    const auto name = magic_name(cx, call != nullptr ? *call->function : **each);
    if (!name) {
      sorted.python.insert(sorted.python.begin(), *each);
    } else if (decorator_marks().contains(*name)) {
      sorted.marks.emplace(*name, *each);
    } else if (Directives::exists(*name)) {
      apply_directive(cx, sorted.directives, *name, **each);
    } else if (name == "ufunc") {
      cx.unsupported((*each)->loc, "'cython.ufunc'");
    } else {
      cx.error(Diag::Directive, (*each)->loc, "'cython.{}' is not a decorator", *name)
          .with_hint(spelling_of_directive(*name).consider_all(decorator_marks()).hint());
    }
  }
  return sorted;
}

Expr* decorated(Context& cx, const syntax::Exprs& decorators, const std::function<Expr*()>& value) {
  return block(cx, [&] {
    Exprs functions;
    for (const syntax::Expr* each : decorators) functions.push_back(once(cx, resolve_object(cx, *each)));
    Expr* result = value();
    for (size_t index = functions.size(); index-- > 0;)
      result = call_object(cx, functions[index], {result}, decorators[index]->loc);
    return result;
  });
}

}  // namespace pyxc::sema
