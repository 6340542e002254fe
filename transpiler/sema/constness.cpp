#include "sema/constness.h"

#include <algorithm>

namespace pyxc::sema {
namespace {

bool alike_in_const(types::TypeRef a, types::TypeRef b, bool may_drop) {
  using types::Kind;
  if (types::same(a, b)) return true;
  if (a->kind != b->kind) return false;
  const auto inner = [may_drop](types::TypeRef x, types::TypeRef y) {
    return (may_drop || !x->is_const || y->is_const) && alike_in_const(x, y, may_drop);
  };
  if (a->is(Kind::Function)) {
    const types::Signature& x = *a->signature;
    const types::Signature& y = *b->signature;
    return x.variadic == y.variadic && x.optional_count == y.optional_count &&
           x.has_dispatch_flag == y.has_dispatch_flag && alike_in_const(x.result, y.result, may_drop) &&
           std::ranges::equal(x.parameters, y.parameters, [may_drop](const auto& p, const auto& q) {
             return alike_in_const(p.type, q.type, may_drop);
           });
  }
  if (a->is(Kind::Record)) {
    return !a->record->template_name.empty() && a->record->template_name == b->record->template_name &&
           std::ranges::equal(a->record->arguments, b->record->arguments, inner);
  }
  return (a->is(Kind::Pointer) || a->is(Kind::Reference) || a->is_view()) && a->is_ndarray == b->is_ndarray &&
         a->axes == b->axes && inner(a->element, b->element);
}

}  // namespace

bool same_but_for_const(types::TypeRef a, types::TypeRef b) { return alike_in_const(a, b, true); }

bool adds_only_const(types::TypeRef plain, types::TypeRef promising) { return alike_in_const(plain, promising, false); }

}  // namespace pyxc::sema
