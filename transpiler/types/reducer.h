// The ways to combine many numbers into one, which the checked tree and the IR share.
#pragma once

#include <cstdint>

namespace pyxc::types {

enum class Reducer : uint8_t {
  Add,  // floats in any order that is as accurate as adding them in pairs
  Multiply,
  And,
  Or,
  Xor,
  Minimum,  // NaN if any number is
  Maximum,
  NumberMinimum,  // NaN only if every number is
  NumberMaximum,
  PlaceOfMinimum,  // how many numbers come before the first NaN, or else before the first minimum
  PlaceOfMaximum,
};

inline bool gives_place(Reducer reducer) { return reducer >= Reducer::PlaceOfMinimum; }

}  // namespace pyxc::types
