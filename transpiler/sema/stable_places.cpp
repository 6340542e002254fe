#include "sema/stable_places.h"

namespace pyxc::sema {
namespace {

// The `text` of such a call, which no other has.
constexpr std::string_view kPositionalItem = "[]";

Expr* stable_argument(Context& cx, Expr* value) {
  const bool is_item = value->kind == ExprKind::Call && value->text == kPositionalItem;
  const bool is_pointer_cast = value->kind == ExprKind::Cast && value->operands[0]->type->is(Kind::Pointer);
  const bool is_address = value->kind == ExprKind::Address && is_place(value->operands[0]);
  if (!is_item && !is_pointer_cast && !is_address) return once(cx, value);
  Expr* result = copy_of(cx, value);
  for (Expr*& operand : result->operands) operand = is_address ? stabilised(cx, operand) : stable_argument(cx, operand);
  return result;
}

}  // namespace

Expr* stabilised(Context& cx, Expr* place) {
  if (place->kind == ExprKind::Variable || is_error(place)) return place;
  Expr* result = copy_of(cx, place);
  for (Expr*& operand : result->operands) {
    const TypeRef type = operand->type;
    const bool holds_place = type->is(Kind::Record) || type->is(Kind::Array) || type->is(Kind::Complex);
    const bool is_storage =
        place->kind == ExprKind::Index && operand->kind == ExprKind::Field && type->is(Kind::Pointer);
    if (is_place(operand) && (holds_place || is_storage)) {
      operand = stabilised(cx, operand);
    } else {
      operand = operand->kind == ExprKind::Call ? stable_argument(cx, operand) : once(cx, operand);
    }
  }
  return result;
}

void mark_as_positional(Expr* element) {
  if (element->kind == ExprKind::Deref && element->operands[0]->kind == ExprKind::Call)
    element->operands[0]->text = kPositionalItem;
}

}  // namespace pyxc::sema
