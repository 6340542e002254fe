#include "syntax/ast.h"

namespace pyxc::syntax {

std::string_view spelling(BinaryOperator op) {
  constexpr std::string_view kSpellings[] = {"+", "-", "*", "@", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"};
  return kSpellings[static_cast<size_t>(op)];
}

std::string_view spelling(UnaryOperator op) {
  constexpr std::string_view kSpellings[] = {"+", "-", "~", "not"};
  return kSpellings[static_cast<size_t>(op)];
}

std::string_view spelling(CompareOperator op) {
  constexpr std::string_view kSpellings[] = {"==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"};
  return kSpellings[static_cast<size_t>(op)];
}

const StringLiteral* docstring(const Block& block) {
  const ExprStmt* first = block.empty() ? nullptr : block.front()->as<ExprStmt>();
  const StringLiteral* literal = first ? first->value->as<StringLiteral>() : nullptr;
  using Prefix = StringLiteral::Prefix;
  return literal && (literal->prefix == Prefix::None || literal->prefix == Prefix::Unicode) ? literal : nullptr;
}

}  // namespace pyxc::syntax
