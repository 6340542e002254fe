// Evaluates an array expression that is outside kernels by the library of kernels. Use it inside `as_kernel`.
#pragma once

#include "sema/kernels/array_survey.h"

namespace pyxc::sema::kernels {

// Walks the operations that the survey finds. A subclass says what the operands beneath those are.
class ArrayTree {
 public:
  explicit ArrayTree(Context& context) : cx(context) {}
  ArrayTree(const ArrayTree&) = delete;
  ArrayTree& operator=(const ArrayTree&) = delete;
  virtual ~ArrayTree() = default;

  struct Value {
    Expr* expr = nullptr;    // stable
    bool is_strong = false;  // a number that came from an array, so keeps its type beside another array
  };
  enum class Use : uint8_t { Read, Written, Index };

  Value evaluate(const syntax::Expr& expr, Use use);
  // `name` is that of the library. Strong numbers are made to count in promotion.
  Value apply(const std::string& name, const std::vector<Value>& operands, Loc loc);

 protected:
  virtual Value leaf(const syntax::Expr& expr, const ArraySurvey& survey, Use use) = 0;
  virtual void use_numpy(const syntax::Expr& /*name*/) {}
  Value operation(const syntax::Expr& expr, Use use);

  Context& cx;

 private:
  Expr* spelled_value(const syntax::Expr& expr, Use use);
  Value call(const syntax::Call& source);
  Value operator_on(const std::string& name, const std::string& ufunc, const syntax::Exprs& operands, Loc loc);
  Exprs for_promotion(const std::vector<Value>& operands, Loc loc);
};

Settings array_settings(Context& cx);
// A memoryview of numbers as an array, which raises TypeError if it is None.
Expr* view_as_array(Context& cx, Expr* view, bool is_written);
// A C number as the Python number that it would become: a bool, an int64, a float64 or a complex128.
Expr* as_python_number(Context& cx, Expr* number);

// ---- array_guards.cpp
// A General expression, with a fused copy beside its general path. Null if it would gain nothing, or might change.
Expr* guarded_array_expression(Context& cx, const syntax::Expr& expr, const ArraySurvey& survey);

}  // namespace pyxc::sema::kernels
