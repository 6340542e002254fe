#include "sema/builtin_sorting.h"

#include <algorithm>

#include "sema/builtin_forms.h"

namespace pyxc::sema {
namespace {

bool has_only_sort_options(const Context& cx, const syntax::Call& call) {
  const auto is_option = [](const syntax::Keyword& each) {
    return each.name.text == "key" || each.name.text == "reverse";
  };
  return cx.directives.on("optimize.unboxed_sorting") && call.keywords.size() <= 2 &&
         std::all_of(call.keywords.begin(), call.keywords.end(), is_option);
}

Expr* call_unboxed_sort(Context& cx, const char* name, Expr* subject, const syntax::Call& call) {
  checked::Constant names{.kind = checked::Constant::Kind::Tuple};
  Exprs arguments{subject, nullptr};
  for (const syntax::Keyword& keyword : call.keywords) {
    names.items.push_back({.kind = checked::Constant::Kind::Str, .text = keyword.name.text});
    arguments.push_back(resolve_object(cx, *keyword.value));
  }
  arguments[1] = constant(cx, std::move(names), call.loc);
  return primitive(cx, name, std::move(arguments), call.loc);
}

}  // namespace

Expr* expand_sorted(Context& cx, const syntax::Call& call) {
  if (call.arguments.size() != 1 || call.arguments[0]->is<syntax::Starred>() || !has_only_sort_options(cx, call)) {
    return nullptr;
  }
  // The loop of a generator expression would run before the options are evaluated.
  Expr* items = call.keywords.empty() ? expand_generator_list(cx, *call.arguments[0]) : nullptr;
  return call_unboxed_sort(cx, "sorted_unboxed", items != nullptr ? items : resolve_object(cx, *call.arguments[0]),
                           call);
}

Expr* expand_sort_method(Context& cx, Expr* object, const syntax::Call& call) {
  const bool may_be_list = object->type == cx.types.object || object->type->is_builtin("list");
  if (!may_be_list || !call.arguments.empty() || !has_only_sort_options(cx, call)) return nullptr;
  return call_unboxed_sort(cx, "sort_unboxed", object, call);
}

}  // namespace pyxc::sema
