// The operations on C values that the checked tree and the IR share. Each has one meaning, whatever the dialect.
#pragma once

#include <cstdint>

namespace pyxc::types {

// The operand has the type of the result, except for `Not`, which takes any scalar and gives a `bint`.
enum class Unary : uint8_t {
  Negate,  // wraps
  NegateChecked,
  Invert,
  Not,
  Conjugate,
};

// Both operands have the type of the result, except as noted. "Checked" raises OverflowError, and "zero"
// raises ZeroDivisionError.
enum class Binary : uint8_t {
  Add,  // integers wrap
  Subtract,
  Multiply,
  AddChecked,
  SubtractChecked,
  MultiplyChecked,
  DivideC,       // `/` of C, with no check
  RemainderC,    // `%` of C, or fmod, with no check
  TrueDivide,    // floats and complex numbers; zero
  FloorDivide,   // as Python; zero; MIN // -1 is checked
  Modulo,        // as Python; zero; MIN % -1 is 0
  FloorDivideC,  // floor(a / b) of floats, with no check
  Power,         // integers by squaring, 0 for a negative exponent; pow; cpow
  ShiftLeft,     // the count is any integer
  ShiftLeftChecked,
  ShiftRight,
  And,
  Or,
  Xor,
  Minimum,  // `b < a ? b : a`
  Maximum,  // `b > a ? b : a`

  // The result is a `bint`. The operands are numbers of one type, pointers, or objects compared by identity.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,

  PointerAdd,  // a pointer and an integer
  PointerSubtract,
  PointerDifference,  // two pointers
  MakeComplex,        // the real and imaginary parts
};

inline bool is_comparison(Binary op) { return op >= Binary::Equal && op <= Binary::GreaterEqual; }

}  // namespace pyxc::types
