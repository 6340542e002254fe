// What the files on views share: calls of the runtime's view macros, and what they note for `finish_views`.
#pragma once

#include "sema/views.h"

namespace pyxc::sema {

// The PYXC_VIEW constants of pyxc/view.h.
enum ViewDemand : int64_t {
  kViewWritable = 1,
  kViewCOrder = 2,
  kViewFortranOrder = 4,
  kViewAnyFormat = 8,
  kViewBroadcast = 16,
  kViewUnitAxes = 256,
};
inline constexpr size_t kMaxViewAxes = 8;

struct ViewNotes {
  std::set<const Expr*> demands;  // the last operand of each call that acquires a buffer
};

// Calls a stub of views.pxd with arguments that already have the right types. `result` is for a view.
Expr* view_call(Context& cx, std::string_view name, Exprs arguments, Loc loc, TypeRef result = nullptr);
Expr* describe_element(Context& cx, TypeRef element, Loc loc);
int64_t view_demands(TypeRef view);
// Does not ask for the GIL, which it needs.
Expr* acquire_view(Context& cx, Expr* object, TypeRef type, int64_t more_demands = 0);
Expr* view_field(Context& cx, Expr* view, const std::string& name, Loc loc);
Expr* view_extent(Context& cx, Expr* view, size_t axis, Loc loc);
// The axes of a view that is contiguous as a whole.
std::vector<types::Axis> contiguous_axes(size_t count, ViewDemand order);
// That of a slice or a transpose, which is an ndarray if the whole is.
TypeRef part_type(Context& cx, TypeRef whole, std::vector<types::Axis> axes);
// Reports unless a view may hold such elements.
bool check_view_element(Context& cx, TypeRef element, Loc loc);
// Whether `view` is `whole[i, j]` with axes left over, so that `view[k]` is an element of `whole` and needs no slice.
bool is_leading_part(const Expr* view);
// An element of `view`, which stays a place even if it is an object.
Expr* view_element(Context& cx, Expr* view, const Exprs& indices, Loc loc);

// ---- The steps of `finish_views`
void keep_buffers_acquired(Context& cx, checked::Function& function);
void accept_read_only_buffers(Context& cx);

}  // namespace pyxc::sema
