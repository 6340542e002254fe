#include "sema/macro_arguments.h"

#include <algorithm>
#include <cctype>

#include "sema/checked_walk.h"

namespace pyxc::sema {
namespace {

// Whether the place has an address, of the type that it is declared with. A header's own field may not.
bool is_exactly_declared(const Expr* place) {
  switch (place->kind) {
    case ExprKind::Variable: return place->variable->storage != Variable::Storage::Extern;
    case ExprKind::Index:
    case ExprKind::Deref: return true;
    case ExprKind::Field: {
      const TypeRef owner = place->operands[0]->type;
      return is_place(place) && owner->is(Kind::Record) && !owner->record->is_extern && !owner->record->is_packed;
    }
    default: return false;
  }
}

// The place that `argument` reads, if a macro could assign to it; else null.
Expr* assignable_place(Expr* argument, bool is_read_last) {
  if (argument->kind == ExprKind::Cast && types::same(argument->type, argument->operands[0]->type)) {
    argument = argument->operands[0];
  }
  const TypeRef type = argument->type;
  if (type->is_const || !(type->is(Kind::Pointer) || type->is_numeric()) || !is_exactly_declared(argument))
    return nullptr;
  // A number in a local is printed by name anyway unless code follows its load, and an address would hide it from the
  // loop passes.
  const bool is_local = argument->kind == ExprKind::Variable && argument->variable->storage == Variable::Storage::Local;
  return is_local && is_read_last && type->is_numeric() ? nullptr : argument;
}

bool may_have_effects(Expr* argument) {
  bool found = false;
  checked::Walker{.on_expr = [&](Expr& part) {
    found = found || part.kind == ExprKind::Call || part.kind == ExprKind::Block || part.kind >= ExprKind::Argument;
  }}.walk(argument);
  return found;
}

// A macro may open a loop that another one closes, and a release just after it would run in every round. So the object
// that holds the place goes in a local, which outlives the loop.
Expr* with_owner_in_local(Context& cx, Expr* place) {
  if (place->kind != ExprKind::Instance && place->kind != ExprKind::Field && place->kind != ExprKind::Index)
    return place;
  Expr* result = copy_of(cx, place);
  Expr*& holder = result->operands[0];
  if (place->kind != ExprKind::Instance) {
    holder = with_owner_in_local(cx, holder);
  } else if (holder->kind != ExprKind::Variable) {
    holder = block(cx, [&] {
      Expr* local = variable(cx, hidden_local(cx, holder->type, "owner", place->loc), place->loc);
      emit_assign(cx, local, holder);
      return local;
    });
  }
  return result;
}

bool is_named_as_macro(const std::string& name) {
  return std::ranges::none_of(name, [](unsigned char each) { return std::islower(each) != 0; });
}

}  // namespace

Expr* call_with_places(Context& cx, const Expr* callee, Exprs arguments, Loc loc) {
  if (callee->kind != ExprKind::Symbol || !callee->type->is(Kind::Function)) return nullptr;
  types::Signature signature = *callee->type->signature;
  if (!signature.result->is(Kind::Void)) return nullptr;
  signature.variadic = false;
  signature.parameters.resize(arguments.size());
  std::string list;
  const bool is_macro = is_named_as_macro(callee->text);
  bool has_place = false;
  bool keeps_order = true;  // a place is read at the call, so only a macro gets one that may change before it
  for (size_t index = arguments.size(); index-- > 0;) {
    Expr*& argument = arguments[index];
    // The callee's text would bypass the cast to the instance struct that a header expects.
    if ((argument->type->is_object() && argument->type != cx.types.object) || is_error(argument)) return nullptr;
    Expr* place = keeps_order || is_macro ? assignable_place(argument, keeps_order) : nullptr;
    keeps_order = keeps_order && !may_have_effects(argument);
    if (place != nullptr && cx.has_gil && is_macro) place = with_owner_in_local(cx, place);
    if (place != nullptr) argument = address_of(cx, place, loc);
    has_place = has_place || place != nullptr;
    signature.parameters[index].type = argument->type;
    list = (place != nullptr ? fmt::format("(*${})", index) : fmt::format("${}", index)) + (list.empty() ? "" : ", ") +
           list;
  }
  if (!has_place) return nullptr;
  const std::string text = fmt::format("${}({})", callee->text, list);
  return raw_call(cx, symbol(cx, cx.types.function(std::move(signature)), text, loc), std::move(arguments), loc);
}

}  // namespace pyxc::sema
