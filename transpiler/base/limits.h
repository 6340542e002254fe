// The limits on a module that keep the cost of any input in proportion to its size. docs/reliability.md lists them,
// with those that the lexer and the parser put on nesting.
#pragma once

#include <stdexcept>
#include <string>

#include "base/whereabouts.h"

namespace pyxc::limits {

inline constexpr size_t kSourceBytes = size_t{256} << 20U;
inline constexpr size_t kIncludes = 10'000;
inline constexpr size_t kDiagnostics = 1'000;
inline constexpr size_t kConvertedDigits = 100'000;  // of an integer that must be put in another base
inline constexpr size_t kTypeName = size_t{1} << 20U;
inline constexpr size_t kNestedFields = 100'000;  // of a struct or a C tuple, counting those of its fields
inline constexpr size_t kFusedInstances = 4'096;  // of one function
inline constexpr size_t kPendingValues = 4'000;   // objects that have been computed, and wait to be used
// Of checked tree, for one kernel with all that it unrolls and calls: a fixed part, and some for each byte of source.
inline constexpr size_t kKernelNodes = 3'000'000;
inline constexpr size_t kKernelNodesPerByte = 100;

// Ends the translation with an error.
struct Exceeded : std::runtime_error {
  Exceeded(const std::string& message, std::string hint, Loc loc = {})
      : std::runtime_error(message), hint(std::move(hint)), loc(loc.known() ? loc : whereabouts.loc) {}

  std::string hint;
  Loc loc;
};

}  // namespace pyxc::limits
