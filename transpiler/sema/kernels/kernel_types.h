// The types of values in kernels: numbers, arrays, Python objects, and structures for all the rest. Each is interned,
// so they are compared as pointers. What is known at compile time, such as None or a dtype, is a structure with no
// members.
#pragma once

#include "sema/nodes.h"

namespace pyxc::sema::kernels {

struct Source;
struct Closure;

// Whose rules of promotion and division hold.
enum class Dialect : uint8_t {
  Numba,
  NumPy,  // of array expressions outside kernels, where a Python number is weak
};

// What the decorator of a kernel chose.
struct Settings {
  Dialect dialect = Dialect::Numba;
  bool fastmath = false;
  bool parallel = false;
  bool checks_bounds = true;
  bool checks_division = true;            // `error_model="python"`
  bool on_grid = false;                   // the code is that of one thread, on any device
  bool offloads = false;                  // outermost loops are parallel, on the device of the arrays
  std::map<std::string, TypeRef> locals;  // declared types

  auto operator<=>(const Settings&) const = default;
};

// | Family     | Holds                                                                                              |
// | none       |                                                                                                    |
// | ellipsis   |                                                                                                    |
// | text       | `text`: a constant str                                                                             |
// | literal    | `integer` of type `argument`: a constant, as the type of a parameter or a captured variable        |
// | dtype      | `argument`, a number type; it is also the class, as `np.float32` is                                |
// | type       | `argument`, any other type                                                                         |
// | name       | `text`: something of a library, dotted, as "numpy" or "numpy.linalg.solve"                         |
// | module     | `text`: a module of the user's                                                                     |
// | function   | `source` and `settings`; the members are the variables that it captures from functions around it   |
// | closure    | `closure`: a `def` or `lambda` inside a kernel, which is inlined at each call                      |
// | tuple      | members; a named tuple has `names`, and its class in `text`                                        |
// | slice      | start, stop and step, each an int64 or None                                                        |
// | optional   | present, value                                                                                     |
// | unknown    | `integer`: stands for a type that a later statement will settle                                    |
// The library makes other families with `structure`.
struct Structure {
  std::string family;
  std::vector<std::string> names;  // of the members, or empty
  std::vector<TypeRef> members;
  std::string text;
  int64_t integer = 0;
  TypeRef argument = nullptr;
  const Source* source = nullptr;
  Settings settings;
  const Closure* closure = nullptr;

  auto operator<=>(const Structure&) const = default;
};

// ---- Numbers
TypeRef number_type(Context& cx, std::string_view name);  // "float32", "uint8", "bool", "intp"; null if none
TypeRef integer_type(Context& cx, int bits, bool is_signed);
TypeRef kernel_number(Context& cx, TypeRef c_type);  // the one with its size and sign; null if there is none
std::string number_name(TypeRef number);

// ---- Arrays
enum class Layout : uint8_t { C, Fortran, Any };
TypeRef array_type(Context& cx, TypeRef element, size_t rank, Layout layout);  // a const element: read-only
Layout layout_of(TypeRef array);                                               // C if it is both
inline bool is_array(TypeRef type) { return type->is_ndarray; }

// ---- Structures
TypeRef structure_type(Context& cx, Structure structure);
const Structure* structure_of(Context& cx, TypeRef type);                           // null for any other type
const Structure* structure_of(Context& cx, TypeRef type, std::string_view family);  // null for any other family
// That of a structure, or "array", "number" or "object". Methods and attributes are found by it.
std::string family_of(Context& cx, TypeRef type);
bool is_static(Context& cx, TypeRef type);  // it has one value, so takes no room
std::string describe(Context& cx, TypeRef type);

TypeRef none_type(Context& cx);
TypeRef tuple_type(Context& cx, std::vector<TypeRef> members);
TypeRef optional_type(Context& cx, TypeRef value);
TypeRef literal_type(Context& cx, const Expr* constant);  // its own type if it is no Integer node

// The one value of a static type; of a literal type, the number.
Expr* static_value(Context& cx, TypeRef type, Loc loc);
Expr* none_value(Context& cx, Loc loc);
Expr* text_value(Context& cx, std::string text, Loc loc);
Expr* name_value(Context& cx, std::string name, Loc loc);
Expr* type_value(Context& cx, TypeRef type, Loc loc);  // a dtype or a type
Expr* int_value(Context& cx, int64_t value, Loc loc);
Expr* bool_value(Context& cx, bool value, Loc loc);
// `members` must be stable. The structure is put together only if it is stored or passed, so constants stay in sight.
Expr* structure_value(Context& cx, Structure structure, Exprs members, Loc loc);
Expr* tuple_value(Context& cx, Exprs members, Loc loc);
Exprs members_of(Context& cx, Expr* structure);  // each stable
bool is_none_value(Context& cx, const Expr* value);

// The type that can hold a value of either, as Numba unifies them; null if there is none.
TypeRef unify(Context& cx, TypeRef a, TypeRef b);

}  // namespace pyxc::sema::kernels
