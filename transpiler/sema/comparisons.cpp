// Comparisons, membership, and the choice between two values of different types.
#include <algorithm>

#include "sema/builtins.h"
#include "sema/cpp.h"
#include "sema/kernels/array_expressions.h"
#include "sema/numbers.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

using Relation = syntax::CompareOperator;

// Longer tests of membership are faster as a search.
constexpr size_t kMostUnrolledItems = 64;

types::Binary c_relation(Relation op) {
  switch (op) {
    case Relation::Lt: return types::Binary::Less;
    case Relation::LtE: return types::Binary::LessEqual;
    case Relation::Gt: return types::Binary::Greater;
    case Relation::GtE: return types::Binary::GreaterEqual;
    case Relation::NotEq:
    case Relation::IsNot: return types::Binary::NotEqual;
    default: return types::Binary::Equal;
  }
}

bool is_ordering(Relation op) { return op >= Relation::Lt && op <= Relation::GtE; }
bool is_negated(Relation op) { return op == Relation::NotEq || op == Relation::IsNot || op == Relation::NotIn; }
Expr* negated_if(Context& cx, Relation op, Expr* test) { return is_negated(op) ? logical_not(cx, test) : test; }

// A one-character literal beside a C integer is that character's code.
Expr* as_character_beside(Context& cx, Expr* value, const Expr* other) {
  const auto code = only_character(value);
  if (!code || !other->type->is(Kind::Integer)) return value;
  const bool is_text = value->type == cx.types.str;
  if (stands_for_character(other) ? !is_text
                                  : other->exactness != Exactness::Declared && !cx.scope->module().is_cython_source) {
    return value;
  }
  Expr* result = copy_of(cx, coerce(cx, integer_literal(cx, *code, value->loc),
                                    *code < 256 || other->type->bits > 8 ? other->type : cx.types.int_));
  result->exactness = other->exactness;
  return result;
}

// The type in which C compares the two rightly; null if they must be objects.
TypeRef comparison_type(Context& cx, Relation op, const Expr* left, const Expr* right, Loc loc) {
  const bool is_declared = left->exactness == Exactness::Declared || right->exactness == Exactness::Declared;
  const bool is_exact = left->exactness == Exactness::Exact || right->exactness == Exactness::Exact;
  if (stands_for_character(left) != stands_for_character(right) && !cx.scope->module().is_cython_source) return nullptr;
  if (!left->type->is_integral() || !right->type->is_integral()) {
    const Expr* whole = left->type->is_integral() ? left : right;
    const bool loses_bits = !is_declared && whole->type->is_integral() && magnitude_bits(whole) > 53;
    return loses_bits && cx.has_gil ? nullptr : cx.types.promote(left->type, right->type);
  }
  const auto c_type = [&](const Expr* value) {
    return value->kind == ExprKind::Integer && value->exactness == Exactness::Weak ? cx.types.int_ : value->type;
  };
  const TypeRef promoted = cx.types.promote(c_type(left), c_type(right));
  if (always_fits(left, promoted) && always_fits(right, promoted)) return promoted;
  if (is_declared && !is_exact) {
    const bool mixes_signs = !promoted->is_signed && (!non_negative(left) || !non_negative(right));
    if (mixes_signs && is_ordering(op)) {
      cx.warning(Diag::SignCompare, loc, "'{}' and '{}' are compared as unsigned, so a negative value counts as huge",
                 left->type->name, right->type->name)
          .with_hint("cast one of them to the type of the other");
    }
    return promoted;
  }
  for (const TypeRef type : {cx.types.long_, cx.types.ulong}) {
    if (always_fits(left, type) && always_fits(right, type)) return type;
  }
  return cx.has_gil ? nullptr : promoted;
}

Expr* compare_numbers(Context& cx, Relation op, Expr* left, Expr* right, Loc loc) {
  const TypeRef type = comparison_type(cx, op, left, right, loc);
  if (type == nullptr) return nullptr;
  if (type->is(Kind::Complex) && is_ordering(op)) return cx.fail(Diag::Operand, loc, "complex numbers have no order");
  const auto a = literal_value(left);
  const auto b = literal_value(right);
  if (a && b && always_fits(left, type) && always_fits(right, type)) {
    const bool holds = op == Relation::Lt    ? *a < *b
                       : op == Relation::LtE ? *a <= *b
                       : op == Relation::Gt  ? *a > *b
                       : op == Relation::GtE ? *a >= *b
                                             : (*a == *b) != is_negated(op);
    return boolean(cx, holds, loc);
  }
  const auto operand = [&](Expr* value, const Expr* other) {
    // Any value but zero is a true `bint`.
    if (value->type->is(Kind::Bool) && other->type->is(Kind::Bool) && magnitude_bits(value) > 0) {
      value = logical_not(cx, logical_not(cx, value));
    }
    return value->kind == ExprKind::Integer ? coerce(cx, value, type) : cast(cx, value, type);
  };
  return binary(cx, c_relation(op), cx.types.bint, operand(left, right), operand(right, left), loc);
}

Expr* compare_pointers(Context& cx, Relation op, Expr* left, Expr* right, Loc loc) {
  left = decay(cx, left);
  right = decay(cx, right);
  const TypeRef type = left->type->unqualified == right->type->unqualified
                           ? left->type->unqualified
                           : cx.types.pointer(cx.types.qualified(cx.types.void_, true, true));
  return binary(cx, c_relation(op), cx.types.bint, cast(cx, left, type), cast(cx, right, type), loc);
}

Expr* compare_identity(Context& cx, Relation op, Expr* left, Expr* right, Loc loc) {
  if (is_none(left) && !is_none(right)) std::swap(left, right);
  if (is_none(right) && left->type->is_view()) return negated_if(cx, op, view_is_none(cx, left));
  for (const Expr* each : {left, right}) kernels::keep_array_object(cx, each);
  if (is_none(right) && left->type->is_numeric()) {
    return block(cx, [&] {
      emit_evaluate(cx, left);
      return boolean(cx, is_negated(op), loc);
    });
  }
  left = to_object(cx, left);
  right = to_object(cx, right);
  return any_error({left, right}) ? cx.failed(loc) : binary(cx, c_relation(op), cx.types.bint, left, right, loc);
}

Expr* equals_any(Context& cx, Expr* item, const Exprs& candidates, Loc loc) {
  return block(cx, [&] {
    Expr* value = once(cx, item);
    Exprs ready;
    for (Expr* candidate : candidates) ready.push_back(once(cx, candidate));
    Expr* result = boolean(cx, false, loc);
    for (auto each = ready.rbegin(); each != ready.rend(); ++each) {
      Expr* test = apply_comparison(cx, Relation::Eq, value, *each, loc, true);
      result = each == ready.rbegin() ? test : logical_or(cx, test, result);
    }
    return result;
  });
}

// The characters of a short literal in which a C character is sought; empty if the search must be Python's.
Exprs sought_characters(Context& cx, const Expr* item, const Expr* container) {
  if (container->kind != ExprKind::Constant || !item->type->is(Kind::Integer)) return {};
  const std::string& text = container->constant->text;
  const bool is_unicode = item->type->character == types::Character::Unicode;
  std::vector<uint32_t> codes;
  if (container->type == cx.types.str && (is_unicode || item->exactness == Exactness::Declared)) {
    codes = code_points(text);
  } else if (container->type == cx.types.bytes && !is_unicode && item->exactness == Exactness::Declared) {
    for (const char byte : text) codes.push_back(static_cast<unsigned char>(byte));
  }
  Exprs characters;
  if (codes.size() > kMostUnrolledItems && cx.has_gil) return characters;
  for (const uint32_t code : codes) {
    Expr* character = copy_of(cx, coerce(cx, integer_literal(cx, code, container->loc), item->type));
    character->exactness = item->exactness;
    characters.push_back(character);
  }
  return characters;
}

Expr* contains(Context& cx, Expr* item, Expr* container, Loc loc) {
  if (const Exprs characters = sought_characters(cx, item, container); !characters.empty()) {
    return equals_any(cx, item, characters, loc);
  }
  if (!container->type->is(Kind::Array)) return overloaded(cx, "operator in", {item, container}, loc);
  return block(cx, [&] {
    Expr* value = once(cx, item);
    Expr* found = variable(cx, hidden_local(cx, cx.types.bint, "found", loc), loc);
    emit_assign(cx, found, boolean(cx, false, loc));
    emit_items(cx, container, [&](Expr* each, uint32_t label) {
      emit_if(cx, apply_comparison(cx, Relation::Eq, value, each, loc, true), [&] {
        emit_assign(cx, found, boolean(cx, true, loc));
        emit_jump(cx, StmtKind::Break, label, loc);
      });
    });
    return found;
  });
}

// `T is int` and `T in floating`, where T is a fused type; null for any other comparison.
Expr* compare_types(Context& cx, const syntax::Compare& compare) {
  if (compare.ops.size() != 1 || is_ordering(compare.ops[0])) return nullptr;
  const auto is_substituted = [&](const syntax::Expr& side) {
    const Entity* entity = static_entity(cx, side);
    if (entity == nullptr) return false;
    if (entity->form == Entity::Form::Type) return entity->type->is(Kind::Fused) || !entity->type->is_object();
    return entity->form == Entity::Form::Magic && as_type(cx, side) != nullptr;
  };
  const syntax::Expr& other = *compare.comparators[0];
  if (!is_substituted(*compare.left) && !is_substituted(other)) return nullptr;
  const TypeRef left = as_type(cx, *compare.left);
  const Relation op = compare.ops[0];
  std::vector<TypeRef> candidates;
  if (op == Relation::In || op == Relation::NotIn) {
    const Enter unsubstituted(cx, &cx.scope->module());
    const syntax::Exprs* elements = display_elements(other);
    for (const syntax::Expr* each : elements != nullptr ? *elements : syntax::Exprs{&other}) {
      const TypeRef type = as_type(cx, *each);
      if (type == nullptr) return nullptr;
      const std::vector<TypeRef> members = type->is(Kind::Fused) ? type->members : std::vector{type};
      candidates.insert(candidates.end(), members.begin(), members.end());
    }
  } else {
    candidates.push_back(as_type(cx, other));
  }
  if (left == nullptr || candidates.empty() || candidates[0] == nullptr) return nullptr;
  const bool found =
      std::any_of(candidates.begin(), candidates.end(), [&](TypeRef each) { return types::same(left, each); });
  return boolean(cx, found != is_negated(op), compare.loc);
}

// A list or set display that is only searched need not be built each time.
Expr* searched_container(Context& cx, const syntax::Expr& source) {
  Expr* container = resolve(cx, source);
  if (container->kind != ExprKind::Call || !(source.is<syntax::List>() || source.is<syntax::Set>())) return container;
  checked::Constant frozen{.kind = source.is<syntax::Set>() ? checked::Constant::Kind::FrozenSet
                                                            : checked::Constant::Kind::Tuple};
  for (size_t index = 1; index < container->operands.size(); ++index) {
    if (container->operands[index]->kind != ExprKind::Constant) return container;
    frozen.items.push_back(*container->operands[index]->constant);
  }
  return constant(cx, frozen, source.loc);
}

Expr* compare_from(Context& cx, const syntax::Compare& compare, size_t index, Expr* left, bool as_condition) {
  const Relation op = compare.ops[index];
  const syntax::Expr& comparator = *compare.comparators[index];
  const bool is_last = index + 1 == compare.ops.size();
  if (is_last && (op == Relation::In || op == Relation::NotIn) && !left->type->is_managed() && !is_error(left)) {
    const auto* set = comparator.as<syntax::Set>();
    const syntax::Exprs* elements = set != nullptr ? &set->elements : display_elements(comparator);
    if (elements != nullptr && !has_starred(*elements) && (elements->size() <= kMostUnrolledItems || !cx.has_gil)) {
      Exprs candidates;
      for (const syntax::Expr* each : *elements) candidates.push_back(resolve(cx, *each));
      return negated_if(cx, op, equals_any(cx, left, candidates, compare.loc));
    }
  }
  if (is_last && (op == Relation::In || op == Relation::NotIn)) {
    if (Expr* found = search_pointer_slice(cx, left, comparator)) return negated_if(cx, op, found);
  }
  Expr* right = is_last && (op == Relation::In || op == Relation::NotIn) ? searched_container(cx, comparator)
                                                                         : resolve(cx, comparator);
  if (is_last) return apply_comparison(cx, op, left, right, compare.loc, as_condition);
  return block(cx, [&] {
    Expr* first = once(cx, left);
    Expr* middle = once(cx, right);
    Expr* test = apply_comparison(cx, op, first, middle, compare.loc, as_condition);
    Expr* rest = compare_from(cx, compare, index + 1, middle, as_condition);
    if (test->type->is(Kind::Bool) && rest->type->is(Kind::Bool)) return logical_and(cx, test, rest);
    test = once(cx, test);
    return choose(cx, to_condition(cx, test), rest, test, compare.loc);
  });
}

}  // namespace

Expr* apply_comparison(Context& cx, Relation op, Expr* left, Expr* right, Loc loc, bool as_condition) {
  if (any_error({left, right})) return cx.failed(loc);
  if (op == Relation::In || op == Relation::NotIn) return negated_if(cx, op, contains(cx, left, right, loc));
  const bool is_identity = op == Relation::Is || op == Relation::IsNot;
  if (Expr* result = is_identity ? nullptr : cpp_operator(cx, spelling(op), {left, right}, loc)) return result;
  if (left->type->is_cpp_class() && !is_identity) left = to_object(cx, left);
  if (right->type->is_cpp_class() && !is_identity) right = to_object(cx, right);
  left = as_character_beside(cx, left, right);
  right = as_character_beside(cx, right, left);
  if (left->type->is(Kind::Complex)) right = prefer_c(right);
  if (right->type->is(Kind::Complex)) left = prefer_c(left);
  const bool is_declared = left->exactness == Exactness::Declared || right->exactness == Exactness::Declared;
  if (left->type->is_numeric() && right->type->is_numeric() && (!is_identity || is_declared)) {
    if (Expr* result = compare_numbers(cx, op, left, right, loc)) return result;
  }
  const auto is_address = [](const Expr* value) {
    return value->type->is_pointer_like() || value->type->is(Kind::Function);
  };
  if (is_address(left) && is_address(right)) return compare_pointers(cx, op, left, right, loc);
  for (const Expr* side : {left, right}) {
    const bool beside_object = left->type->is_object() || right->type->is_object();
    if ((is_address(side) || side->type->is(Kind::Record)) && !side->type->is_tuple() &&
        !(beside_object && has_python_form(side->type))) {
      return cx.fail(Diag::Operand, loc, "'{}' cannot take '{}' and '{}'", spelling(op), left->type->name,
                     right->type->name);
    }
  }
  if (is_identity) return compare_identity(cx, op, left, right, loc);
  return overloaded(cx, fmt::format("operator {}{}", spelling(op), as_condition ? "?" : ""), {left, right}, loc);
}

Expr* resolve_comparison(Context& cx, const syntax::Compare& compare, bool as_condition) {
  if (Expr* decided = compare_types(cx, compare)) return decided;
  return compare_from(cx, compare, 0, resolve(cx, *compare.left), as_condition);
}

TypeRef common_type(Context& cx, const Expr* a, const Expr* b) {
  const TypeRef x = a->type->unqualified;
  const TypeRef y = b->type->unqualified;
  if (is_error(a) || is_error(b)) return cx.types.error;
  if (x->is(Kind::Pointer) && y->is(Kind::Pointer) && x->element->is_cpp_class()) {
    for (TypeRef base = x->element;; base = base->record->bases[0]) {
      if (types::derivation_depth(y->element, base) >= 0) return cx.types.pointer(base);
      if (base->record->bases.empty()) break;
    }
  }
  if (x->is_numeric() && y->is_numeric()) {
    if (x == y) return x;
    const bool is_declared = a->exactness == Exactness::Declared || b->exactness == Exactness::Declared;
    const bool boxes_alike = x->is(Kind::Bool) == y->is(Kind::Bool) &&
                             (x->character == types::Character::Unicode) == (y->character == types::Character::Unicode);
    if (cx.has_gil && (!boxes_alike || (!is_declared && x->kind != y->kind))) return cx.types.object;
    if (!x->is_integral() || !y->is_integral()) return cx.types.widest(x, y);
    if (b->kind == ExprKind::Integer && x->is(Kind::Integer) && always_fits(b, x)) return x;
    if (a->kind == ExprKind::Integer && y->is(Kind::Integer) && always_fits(a, y)) return y;
    const TypeRef widest = cx.types.widest(x, y);
    for (const TypeRef type : {widest, cx.types.long_}) {
      if (always_fits(a, type) && always_fits(b, type)) return type;
    }
    return is_declared ? widest : cx.types.object;
  }
  if (x->is_ndarray || y->is_ndarray) return kernels::common_array_type(cx, x, y);
  if (is_none(a) && y->is_managed()) return y;
  if (is_none(b) && x->is_managed()) return x;
  if (x->is_object() && y->is_object()) {
    if (x->cls->derives_from(y->cls)) return y;
    return y->cls->derives_from(x->cls) ? x : cx.types.object;
  }
  if (x->is_view() && y->is_view()) return view_converts(x, y) ? y : view_converts(y, x) ? x : cx.types.object;
  const auto as_pointer = [&](TypeRef type) {
    return type->is(Kind::Array)      ? cx.types.pointer(type->element)
           : type->is(Kind::Function) ? cx.types.pointer(type)
                                      : type;
  };
  const TypeRef p = as_pointer(x);
  const TypeRef q = as_pointer(y);
  if (p->is(Kind::Pointer) && q->is(Kind::Pointer) && q->element->is_const && pointer_converts(p, q)) return q;
  if (p->is(Kind::Pointer) &&
      (pointer_converts(q, p) || (p->is_c_string() && b->kind == ExprKind::Constant && !is_none(b))))
    return p;
  if (q->is(Kind::Pointer) &&
      (pointer_converts(p, q) || (q->is_c_string() && a->kind == ExprKind::Constant && !is_none(a))))
    return q;
  return types::same(x, y) ? x : cx.types.object;
}

Expr* choose(Context& cx, Expr* test, Expr* a, Expr* b, Loc loc) {
  const TypeRef type = common_type(cx, a, b);
  Expr* result = copy_of(cx, conditional(cx, test, coerce(cx, a, type), coerce(cx, b, type), loc));
  if (!result->type->is_numeric()) return result;
  const auto either = [&](Exactness exactness) { return a->exactness == exactness || b->exactness == exactness; };
  result->exactness = either(Exactness::Exact)      ? Exactness::Exact
                      : either(Exactness::Declared) ? Exactness::Declared
                                                    : Exactness::Weak;
  if (type->is_integral() && result->exactness != Exactness::Declared) {
    result->magnitude_bits = std::max(magnitude_bits(a), magnitude_bits(b));
    result->non_negative = non_negative(a) && non_negative(b);
  }
  return result;
}

}  // namespace pyxc::sema
