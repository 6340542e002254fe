#include "sema/large_integers.h"

#include <algorithm>

#include "sema/numbers.h"

namespace pyxc::sema {
namespace {

using types::Binary;

std::optional<Binary> wrapping_counterpart(const Expr* expr) {
  if (expr->kind != ExprKind::Binary || expr->exactness != Exactness::Exact) return std::nullopt;
  switch (expr->binary) {
    case Binary::AddChecked: return Binary::Add;
    case Binary::SubtractChecked: return Binary::Subtract;
    case Binary::MultiplyChecked: return Binary::Multiply;
    default: return std::nullopt;
  }
}

bool has_checked_part(const Expr* expr, bool (*test)(const Expr*)) {
  if (expr->kind != ExprKind::Binary && expr->kind != ExprKind::Unary && expr->kind != ExprKind::Cast) return false;
  return (wrapping_counterpart(expr) && test(expr)) ||
         std::ranges::any_of(expr->operands, [&](const Expr* each) { return has_checked_part(each, test); });
}

bool has_large_literal(const Expr* operation) {
  return std::ranges::any_of(operation->operands,
                             [](const Expr* each) { return literal_value(each) && magnitude_bits(each) > 31; });
}

bool is_large_product(const Expr* operation) {
  constexpr int kSmallFactorBits = 16;
  const auto is_large = [](const Expr* each) { return magnitude_bits(each) > kSmallFactorBits; };
  return operation->binary == Binary::MultiplyChecked && std::ranges::all_of(operation->operands, is_large);
}

}  // namespace

bool overflows_by_literal(const Expr* c_version) { return has_checked_part(c_version, has_large_literal); }

bool overflows_by_product(const Expr* c_version) {
  return overflows_by_literal(c_version) || has_checked_part(c_version, is_large_product);
}

Expr* low_bits_of(Context& cx, Expr* c_version) {
  const std::optional<Binary> wrapping = wrapping_counterpart(c_version);
  const bool is_bitwise =
      c_version->kind == ExprKind::Binary && c_version->exactness == Exactness::Exact &&
      (c_version->binary == Binary::And || c_version->binary == Binary::Or || c_version->binary == Binary::Xor);
  if (!wrapping && !is_bitwise) return c_version;
  Expr* result = copy_of(cx, c_version);
  result->binary = wrapping.value_or(result->binary);
  for (Expr*& operand : result->operands) operand = low_bits_of(cx, operand);
  return result;
}

}  // namespace pyxc::sema
