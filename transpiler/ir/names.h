// The words of the IR's text form, which the printer and the parser share. Each table follows its enumeration.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "ir/ir.h"

namespace pyxc::ir {

inline constexpr auto kOpNames = std::to_array<std::string_view>(
    {"load",   "store",     "take",    "clear", "address",    "unary",       "binary",   "cast",
     "select", "aggregate", "is_null", "call",  "keep_alive", "check_index", "yield",    "allocate",
     "slice",  "broadcast", "stretch", "map",   "position",   "reduce",      "if",       "block",
     "loop",   "for",       "try",     "gil",   "parallel",   "break",       "continue", "return",
     "fail",   "propagate", "target",  "jump",  "check",      "traceback",   "retain",   "release"});
static_assert(kOpNames.size() == static_cast<size_t>(Op::Release) + 1);

inline constexpr auto kUnaryNames =
    std::to_array<std::string_view>({"negate", "negate_checked", "invert", "not", "conjugate"});
static_assert(kUnaryNames.size() == static_cast<size_t>(types::Unary::Conjugate) + 1);

// clang-format off
inline constexpr auto kBinaryNames = std::to_array<std::string_view>(
    {"add", "subtract", "multiply", "add_checked", "subtract_checked", "multiply_checked", "divide_c", "remainder_c",
     "true_divide", "floor_divide", "modulo", "floor_divide_c", "power", "shift_left", "shift_left_checked",
     "shift_right", "and", "or", "xor", "minimum", "maximum", "equal", "not_equal", "less", "less_equal", "greater",
     "greater_equal", "pointer_add", "pointer_subtract", "pointer_difference", "make_complex"});
// clang-format on
static_assert(kBinaryNames.size() == static_cast<size_t>(types::Binary::MakeComplex) + 1);

inline constexpr auto kStepNames =
    std::to_array<std::string_view>({"deref", "field", "instance", "index", "element", "real", "imaginary"});
inline constexpr auto kFailureNames =
    std::to_array<std::string_view>({"noexcept", "except", "except?", "except*", "except+", "status"});
inline constexpr auto kResumableNames =
    std::to_array<std::string_view>({"function", "generator", "coroutine", "async_generator"});

// Regions after the first are introduced by a word, and left out when empty.
inline std::string_view region_name(Op op, size_t index) {
  if (op == Op::If) return "else";
  return index == 1 ? "on_error" : "on_leave";
}

inline constexpr auto kFlagNames = std::to_array<std::pair<Flag, std::string_view>>({
    {kStable, "stable"},           {kMaybeNull, "maybe_null"}, {kWraps, "wraps"},
    {kChecks, "checks"},           {kAcquire, "acquire"},      {kNoTraceback, "no_traceback"},
    {kIndependent, "independent"}, {kUnlikely, "unlikely"},    {kMustBeBound, "must_be_bound"},
    {kInitialise, "initialise"},   {kExternCallee, "extern"},  {kNoOverflow, "no_overflow"},
    {kZeroed, "zeroed"},           {kThreaded, "threaded"},    {kRounded, "rounded"},
    {kRolled, "rolled"},           {kShaped, "shaped"},        {kWithoutGil, "without_gil"},
    {kFrequent, "frequent"},       {kOwned, "owned"},          {kCheckedLater, "checked_later"},
});

inline constexpr auto kSignatureTraits = std::to_array<std::pair<bool types::Signature::*, std::string_view>>({
    {&types::Signature::variadic, "variadic"},
    {&types::Signature::packed, "packed"},
    {&types::Signature::steals_packed, "steals_packed"},
    {&types::Signature::nogil, "nogil"},
    {&types::Signature::with_gil, "with_gil"},
    {&types::Signature::borrowed_result, "borrowed"},
    {&types::Signature::nullable_result, "nullable"},
    {&types::Signature::pure, "pure"},
});

inline constexpr auto kFunctionTraits = std::to_array<std::pair<bool Function::*, std::string_view>>({
    {&Function::is_exported, "exported"},
    {&Function::is_inline, "inline"},
    {&Function::is_flat, "flat"},
    {&Function::runs_once, "runs_once"},
    {&Function::is_hot, "hot"},
    {&Function::fastmath, "fastmath"},
});

}  // namespace pyxc::ir
