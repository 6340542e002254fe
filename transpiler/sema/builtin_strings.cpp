// `text += piece` in a loop. The variable lets go of its string first, so that CPython can extend the string in place
// when nothing else refers to it. Copying it each time would make the loop quadratic.
#include "sema/builtins.h"

namespace pyxc::sema {

bool emit_string_append(Context& cx, const Target& target, Expr* current, Expr* piece, Loc loc) {
  auto may_be_text = [&](const Expr* value) { return value->type == cx.types.object || value->type == cx.types.str; };
  bool is_character = piece->type->character == types::Character::Unicode;
  if (cx.state->loops.empty() || !cx.has_gil || current->kind != ExprKind::Variable || !may_be_text(current) ||
      !(is_character || may_be_text(piece)) || piece->c_version != nullptr) {
    return false;
  }
  Expr* left = once(cx, current);
  Expr* right = once(cx, to_object(cx, piece));
  emit_if(cx, primitive(cx, "both_strings", {left, right}, loc),
          [&] { emit_assign(cx, current, cast(cx, str_constant(cx, "", loc), current->type)); });
  bool is_text = left->type == cx.types.str && right->type == cx.types.str;
  target.store(primitive(cx, "add_to_owned", {left, right}, loc, is_text ? cx.types.str : nullptr));
  return true;
}

}  // namespace pyxc::sema
