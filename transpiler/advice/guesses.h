// What the untyped names of a function look like, by how it uses them. Unlike inference, this may be wrong about a
// parameter, so it only words advice.
#pragma once

#include "advice/name_types.h"
#include "advice/outline.h"

namespace pyxc::advice {

// In rising order, but that Int and Float join as Mixed.
enum class Looks : uint8_t { Unknown, Int, Float, Mixed, Other };

Looks join(Looks a, Looks b);
inline bool is_number(Looks looks) { return looks != Looks::Unknown && looks != Looks::Other; }
inline bool has_floats(Looks looks) { return looks == Looks::Float || looks == Looks::Mixed; }

// One place that gives a name a value.
struct Store {
  enum class Form : uint8_t { Plain, Augmented, Counter, Item, Extent, Other };
  Form form = Form::Other;
  const Mention* target = nullptr;
  const syntax::Expr* value = nullptr;  // for an Item, what is iterated over
};

// A NumPy array whose elements are taken one by one.
struct ArrayGuess {
  std::string element;  // as Cython spells it
  Looks looks = Looks::Float;
  size_t rank = 1;
  const syntax::Stmt* maker = nullptr;  // that assigns it a new array; null for a parameter
  bool is_written = false;
  bool holds_flags = false;  // its dtype is bool, which a view takes as bytes
};

class Guesses {
 public:
  // The names in `given` are taken for what it says. Other parameters are guessed only if `guesses_parameters`.
  Guesses(const Outline& outline, const Definition& function, const NameTypes& types, bool guesses_parameters,
          const std::map<std::string, Looks>& given = {});

  Looks of(const syntax::Expr& expr) const;
  Looks of(const std::string& name) const;
  Looks of(const Store& store) const;
  std::vector<Store> stores_of(const std::string& name) const;
  // Whether the source gives a variable of this function no type, and nothing but its own code can reach it.
  bool is_free_local(const std::string& name) const;
  bool is_used_as_index(const std::string& name) const;
  // The array that `expr` takes one element of.
  const ArrayGuess* array_of_element(const syntax::Expr& expr) const;
  // "sqrt" for a call of `math.sqrt`, or of NumPy's on numbers, if C has the same function. Otherwise empty.
  std::string mathematical_function(const syntax::Call& call) const;

  // Of the array that has this shape; 0 if it cannot be told.
  size_t rank_of_shape(const syntax::Expr& shape) const;

  std::map<std::string, ArrayGuess> arrays;

 private:
  void settle_locals();
  void guess_parameters();
  void guess_arrays(bool of_parameters);
  Looks guess_parameter(const syntax::Parameter& parameter, bool from_neighbours) const;
  // With a `reach`, by the numbers that it meets too.
  Looks hint_from(const Mention& mention, int reach) const;
  bool is_in_arithmetic(const Mention& mention) const;
  bool is_on_integers(const syntax::BinOp& operation) const;
  bool needs_integer(const syntax::Expr& expr) const;
  std::optional<ArrayGuess> new_array(const std::string& name) const;
  std::optional<ArrayGuess> array_parameter(const syntax::Parameter& parameter) const;
  Looks of_operation(syntax::BinaryOperator op, Looks left, const syntax::Expr& right) const;
  Looks of_call(const syntax::Call& call) const;
  Looks of_subscript(const syntax::Subscript& subscript) const;
  types::TypeRef c_type_of(const syntax::Expr& expr) const;

  const Outline& outline_;
  const Definition& function_;
  const NameTypes& types_;
  const std::map<std::string, Looks> given_;
  std::map<std::string, Looks> names_;
};

// A number, perhaps with a sign, or arithmetic on such. Otherwise Other.
Looks looks_of_constant(const syntax::Expr& expr);
// How many names `rows, columns = a.shape` assigns; 0 for any other statement.
size_t unpacked_extents(const syntax::Stmt& stmt);
// The statement that gives a name of the module its only value, if that is such a constant.
const syntax::Assign* module_constant(const Outline& outline, const std::string& name);

}  // namespace pyxc::advice
