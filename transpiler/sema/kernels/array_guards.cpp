// Fuses an expression that NumPy could evaluate as it stands, without changing what it means.
//
// The fused copy runs only if every array is an exact ndarray of floats in C order, and every other object an exact
// float. It has no effects, so if it meets anything that NumPy would warn of, its result is dropped and NumPy runs.
#include "sema/kernels/array_trees.h"
#include "sema/kernels/arrays.h"
#include "sema/kernels/frames.h"
#include "sema/view_calls.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace {

struct GuardedPaths {
  bool is_in_general_path = false;
};

// Whether evaluating it again can do no harm, given that it has a C type.
bool is_repeatable(const syntax::Expr& expr) {
  bool repeats = expr.is<syntax::Name>() || expr.is<syntax::IntLiteral>() || expr.is<syntax::FloatLiteral>() ||
                 expr.is<syntax::Constant>() || expr.is<syntax::Attribute>() || expr.is<syntax::Subscript>() ||
                 expr.is<syntax::Slice>() || expr.is<syntax::Tuple>() || expr.is<syntax::BinOp>() ||
                 expr.is<syntax::UnaryOp>();
  syntax::for_each_child(expr, [&](const syntax::Expr& child) { repeats = repeats && is_repeatable(child); });
  return repeats;
}

class GuardedTree : public ArrayTree {
 public:
  GuardedTree(Context& context, int hinted_rank, Loc loc)
      : ArrayTree(context), hinted_rank_(hinted_rank), guard_(boolean(cx, true, loc)) {}

  Expr* guard() const { return guard_; }
  bool has_guessed_rank() const { return has_guessed_rank_; }

 private:
  void require(const syntax::Expr& expr, const std::string& what, Expr* test) {
    const auto* name = expr.as<syntax::Name>();
    if (name == nullptr || tested_.emplace(name->id, what).second) guard_ = logical_and(cx, guard_, test);
  }

  void use_numpy(const syntax::Expr& name) override {
    const auto* attribute = name.as<syntax::Attribute>();
    if (attribute == nullptr) reject(name.loc, "this name may have been bound again");
    require(*attribute->value, "numpy", primitive(cx, "is_numpy_module", {resolve(cx, *attribute->value)}, name.loc));
  }

  Value leaf(const syntax::Expr& expr, const ArraySurvey& survey, Use use) override {
    const Loc loc = expr.loc;
    if (!is_repeatable(expr)) reject(loc, "this operand may have effects");
    Expr* value = resolve_quietly(cx, expr);
    if (survey.element != nullptr) return {array_operand(expr, value, survey)};
    if (value->type->is_numeric()) return {as_python_number(cx, value)};
    const auto* pair = expr.as<syntax::BinOp>();
    const bool is_rounded =
        pair != nullptr && (pair->op == syntax::BinaryOperator::FloorDiv || pair->op == syntax::BinaryOperator::Mod);
    if ((pair != nullptr && !is_rounded && value->c_version == nullptr) || expr.is<syntax::UnaryOp>()) {
      if (use == Use::Index && pair != nullptr && pair->op > syntax::BinaryOperator::Sub)
        reject(loc, "this may overflow");
      return operation(expr, use);
    }
    if (!expr.is<syntax::Name>() || !value->type->is_object()) reject(loc, "this operand may be of any type");
    const char* test = use == Use::Index ? "is_small_int" : "is_plain_float";
    require(expr, test, primitive(cx, test, {value}, loc));
    return {stable(cx, coerce(cx, value, use == Use::Index ? cx.types.long_ : cx.types.double_))};
  }

  Expr* array_operand(const syntax::Expr& expr, Expr* value, const ArraySurvey& survey) {
    const Loc loc = expr.loc;
    if (is_error(value) || !survey.element->is(Kind::Float))
      reject(loc, "NumPy reports the faults of integers in its own way");
    if (value->type->is_view()) {
      // NumPy lays out its result as the operands are, and the library may not.
      Expr* is_in_order =
          view_call(cx, "view_is_contiguous",
                    {value, size_of(cx, survey.element, loc), integer(cx, cx.types.int_, kViewCOrder, loc)}, loc);
      require(expr, "array",
              logical_and(cx, logical_not(cx, view_is_none(cx, value)),
                          survey.rank > 1 ? is_in_order : boolean(cx, true, loc)));
      Expr* array = view_as_array(cx, value, false);
      return survey.rank == 1
                 ? array
                 : stable(cx, cast(cx, array, array_type(cx, array->type->element, survey.rank, Layout::C)));
    }
    has_guessed_rank_ |= survey.rank == kUnknownRank;
    const int rank = survey.rank == kUnknownRank ? hinted_rank_ : survey.rank;
    require(
        expr, "array",
        primitive(cx, "is_plain_float_array",
                  {value, integer_literal(cx, survey.element->bits / 8, loc), integer_literal(cx, rank, loc)}, loc));
    const TypeRef type = array_type(cx, cx.types.qualified(survey.element, true), rank, Layout::C);
    if (!expr.is<syntax::Name>()) return stable(cx, unbox_array(cx, value, type));
    Expr*& array = arrays_[expr.get<syntax::Name>().id];
    if (array == nullptr) array = stable(cx, unbox_array(cx, value, type));
    return array;
  }

  int hinted_rank_;
  Expr* guard_;
  bool has_guessed_rank_ = false;
  std::set<std::pair<std::string, std::string>> tested_;
  std::map<std::string, Expr*> arrays_;
};

struct FusedCopy {
  Expr* guard = nullptr;  // null if there can be no such copy
  Expr* value = nullptr;
  bool has_guessed_rank = false;
};

// As NumPy gives it: a number is one of its scalars.
Expr* numpy_object(Context& cx, Expr* value) {
  if (!value->type->is_numeric()) return as_object(cx, value);
  Expr* array = as_object(cx, call_library(cx, "numpy.asarray", {{value}, {}, value->loc}));
  return load_item(cx, array, constant(cx, {.kind = checked::Constant::Kind::Tuple}, value->loc), value->loc);
}

FusedCopy fused_copy(Context& cx, const syntax::Expr& expr, int hinted_rank) {
  GuardedTree tree(cx, hinted_rank, expr.loc);
  Settings chosen = array_settings(cx);
  chosen.checks_bounds = true;
  try {
    const Enter enter(cx);
    Expr* value = block(cx, [&] {
      Expr* result = nullptr;
      as_kernel(cx, chosen, [&] { result = numpy_object(cx, tree.evaluate(expr, ArrayTree::Use::Read).expr); });
      return result;
    });
    return {tree.guard(), value, tree.has_guessed_rank()};
  } catch (const TypingError&) {
    return {.has_guessed_rank = tree.has_guessed_rank()};
  }
}

}  // namespace

Expr* guarded_array_expression(Context& cx, const syntax::Expr& expr, const ArraySurvey& survey) {
  bool& is_in_general_path = cx.part<GuardedPaths>().is_in_general_path;
  // A trial needs only the type, which is that of the general path.
  if (survey.operations < 2 || is_in_general_path || cx.is_trial() || cx.muted > 0 || !cx.has_gil) return nullptr;
  const Loc loc = expr.loc;
  std::vector<FusedCopy> copies = {fused_copy(cx, expr, 1)};
  if (copies[0].has_guessed_rank) copies.push_back(fused_copy(cx, expr, 2));
  std::erase_if(copies, [](const FusedCopy& each) { return each.guard == nullptr; });
  if (copies.empty()) return nullptr;
  return block(cx, [&] {
    Expr* result = variable(cx, hidden_local(cx, cx.types.object, "fused", loc), loc);
    const auto forget = [&] {
      Stmt* removal = emit(cx, StmtKind::Delete, loc);
      removal->target = result;
      removal->flag = true;
    };
    for (const FusedCopy& each : copies) {
      emit_if(cx, each.guard, [&] {
        emit_evaluate(cx, primitive(cx, "take_float_faults", {}, loc));
        emit_assign(cx, result, each.value);
        emit_if(cx, primitive(cx, "take_float_faults", {}, loc), forget);
      });
    }
    emit_if(cx, make(cx, ExprKind::IsNull, cx.types.bint, loc, {result}), [&] {
      is_in_general_path = true;
      Expr* general = resolve_object(cx, expr);
      is_in_general_path = false;
      emit_assign(cx, result, coerce(cx, general, cx.types.object));
    });
    Expr* value = once(cx, result);
    forget();
    return value;
  });
}

}  // namespace pyxc::sema::kernels
