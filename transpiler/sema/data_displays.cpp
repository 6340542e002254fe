#include "sema/data_displays.h"

#include <algorithm>

#include "sema/parts.h"

namespace pyxc::sema {
namespace {

// Up to this many items, code is short and a little faster.
constexpr size_t kMostItemsInCode = 32;

// As `pyxc_build_data` reads it: the first item of each tuple of a description says what the others are the items of.
enum class DataTag : uint8_t { Tuple, List, Set, Dict };

std::optional<DataTag> data_tag(const syntax::Expr& expr) {
  switch (expr.kind) {
    case syntax::ExprKind::Tuple: return DataTag::Tuple;
    case syntax::ExprKind::List: return DataTag::List;
    case syntax::ExprKind::Set: return DataTag::Set;
    case syntax::ExprKind::Dict: return DataTag::Dict;
    default: return std::nullopt;
  }
}

// Whether `accept` holds of each item of a display, in order. The key of a `**` is null.
bool all_display_items(const syntax::Expr& display, const std::function<bool(const syntax::Expr*)>& accept) {
  if (const auto* dict = display.as<syntax::Dict>()) {
    return std::ranges::all_of(dict->items, [&](const auto& item) { return accept(item.key) && accept(item.value); });
  }
  const auto* set = display.as<syntax::Set>();
  return std::ranges::all_of(set != nullptr ? set->elements : *display_elements(display), accept);
}

bool is_data_leaf(const syntax::Expr& expr) {
  const auto* sign = expr.as<syntax::UnaryOp>();
  const syntax::Expr& number = sign != nullptr && sign->op == syntax::UnaryOperator::Minus ? *sign->operand : expr;
  return number.is<syntax::IntLiteral>() || number.is<syntax::FloatLiteral>() || expr.is<syntax::StringLiteral>() ||
         (expr.is<syntax::Constant>() && expr.get<syntax::Constant>().value != syntax::Constant::Value::Null);
}

struct DataSurvey {
  size_t items = 0;
  bool is_mutable = false;

  bool accepts(const syntax::Expr& expr) {
    const std::optional<DataTag> tag = data_tag(expr);
    if (!tag) return is_data_leaf(expr);
    is_mutable = is_mutable || tag != DataTag::Tuple;
    return all_display_items(expr, [this](const syntax::Expr* item) {
      ++items;
      return item != nullptr && accepts(*item);
    });
  }
};

// False if a literal is not a constant after all, as a negative imaginary number may not be.
bool describe_data(Context& cx, const syntax::Expr& expr, checked::Constant& description) {
  using Form = checked::Constant::Kind;
  const std::optional<DataTag> tag = data_tag(expr);
  if (!tag) {
    const Expr* value = resolve_object(cx, expr);
    if (value->kind == ExprKind::Constant) description = *value->constant;
    return value->kind == ExprKind::Constant;
  }
  description.kind = Form::Tuple;
  description.items.push_back({.kind = Form::Int, .text = std::to_string(static_cast<int>(*tag))});
  return all_display_items(
      expr, [&](const syntax::Expr* item) { return describe_data(cx, *item, description.items.emplace_back()); });
}

}  // namespace

Expr* resolve_data_display(Context& cx, const syntax::Expr& display) {
  DataSurvey survey;
  // Tuples alone are one constant already.
  if (!cx.has_gil || !survey.accepts(display) || survey.items <= kMostItemsInCode || !survey.is_mutable) return nullptr;
  static constexpr const char* kBuilders[] = {"data_tuple", "data_list", "data_set", "data_dict"};
  checked::Constant description;
  // A trial wants only the type.
  if (!cx.is_trial() && !describe_data(cx, display, description)) return nullptr;
  return primitive(cx, kBuilders[static_cast<size_t>(*data_tag(display))],
                   {constant(cx, std::move(description), display.loc)}, display.loc);
}

}  // namespace pyxc::sema
