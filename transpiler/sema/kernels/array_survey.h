// What an expression outside kernels does with arrays, judged from the declared types of its names.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

inline constexpr int kUnknownRank = -1;

struct ArraySurvey {
  // In rising order: an expression is at least what its operands are.
  enum class Form : uint8_t {
    Other,
    View,     // a memoryview of numbers, or a slice of one
    Object,   // a name that is declared or hinted to be an ndarray
    General,  // an operation on those that NumPy can do as it stands
    Array,    // a name of an ndarray type
    Native,   // an operation that only compiled code gives a meaning
  };
  Form form = Form::Other;
  TypeRef element = nullptr;  // of a View, an Object or an Array
  int rank = kUnknownRank;
  int operations = 0;  // that make a new array or reduce one

  bool is_operation() const { return form == Form::General || form == Form::Native; }
};

ArraySurvey survey_arrays(Context& cx, const syntax::Expr& expr);
// Whether `left op right` is Native. Each survey is that of its operand.
bool is_native_pair(Context& cx, const syntax::Expr& left, const ArraySurvey& first, const syntax::Expr& right,
                    const ArraySurvey& second);
std::string numpy_name(Context& cx, const syntax::Expr& expr);  // "numpy.linalg.norm"; empty if it is not NumPy's
syntax::Exprs index_entries(const syntax::Subscript& subscript);
Expr* resolve_quietly(Context& cx, const syntax::Expr& expr);  // only to learn its type

// Whether this call of a function or a method only reads its arguments.
bool is_pure_array_call(const std::string& name, const syntax::Call& call);

}  // namespace pyxc::sema::kernels
