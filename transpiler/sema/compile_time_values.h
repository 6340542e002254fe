// The Python values that `DEF` and `IF` compute with, and the operations on them. No user code runs: only literals,
// operators and a fixed set of builtins are evaluated. Integers have 128 bits.
#pragma once

#include <optional>

#include "base/diagnostics.h"
#include "syntax/ast.h"

namespace pyxc::sema::compile_time {

__extension__ using Integer = __int128;

struct Value {
  enum class Kind : uint8_t { None, Bool, Int, Float, Str, Bytes, Tuple, List };
  Kind kind = Kind::None;
  Integer integer = 0;
  double real = 0;
  std::string text;  // UTF-8 in a Str
  std::vector<Value> items;

  bool is_integer() const { return kind == Kind::Bool || kind == Kind::Int; }
  bool is_number() const { return is_integer() || kind == Kind::Float; }
  bool is_string() const { return kind == Kind::Str || kind == Kind::Bytes; }
  bool is_collection() const { return kind == Kind::Tuple || kind == Kind::List; }
  double as_real() const { return kind == Kind::Float ? real : static_cast<double>(integer); }
};

using Values = std::vector<Value>;

// Thrown by all that follows. The evaluator adds the place.
struct Failure {
  Diag code;
  std::string message;
  Loc loc;
};

[[noreturn]] void raise(std::string message);
[[noreturn]] void refuse(std::string_view what);  // valid Python that is not evaluated

inline Value of_bool(bool value) { return {Value::Kind::Bool, value ? 1 : 0}; }
inline Value of_int(Integer value) { return {Value::Kind::Int, value}; }
inline Value of_float(double value) { return {Value::Kind::Float, 0, value}; }
inline Value of_text(std::string text, Value::Kind kind = Value::Kind::Str) { return {kind, 0, 0, std::move(text)}; }
inline Value of_items(Value::Kind kind, Values items) { return {kind, 0, 0, {}, std::move(items)}; }

// ---- compile_time_operators.cpp
Integer total_length(const Value& value);  // with the lengths of its items
void check_length(Integer length);
bool is_true(const Value& value);
Integer to_integer(const Value& value);
Values items_of(const Value& iterable);
Value apply(syntax::UnaryOperator op, const Value& operand);
Value apply(syntax::BinaryOperator op, const Value& left, const Value& right);
bool holds(syntax::CompareOperator op, const Value& left, const Value& right);
Value item_at(const Value& sequence, const Value& index);
Value slice_of(const Value& sequence, const Value& start, const Value& stop, const Value& step);

// ---- compile_time_builtins.cpp
std::string type_name(const Value& value);
std::string digits_of(Integer value, int base = 10);  // of its absolute value
Integer parse_digits(std::string_view digits, int base);
std::string repr(const Value& value);
std::string str(const Value& value);
Value percent_format(const Value& format, const Value& arguments);
Value call_builtin(const std::string& name, const Values& arguments);
Value call_method(const Value& self, const std::string& name, const Values& arguments);
std::optional<Value> predefined(const std::string& name);  // UNAME_SYSNAME and the like

}  // namespace pyxc::sema::compile_time
