// What the files of Taichi's dialect share.
//
// A kernel is one instance, into which every `ti.func` is inlined. All that it takes from Python is a member of its
// type: a captured variable by its name, and a global as "module.name", or ".name" in the kernel's own module. A
// variable has the type of its first value and lasts until the end of its block, so it is `pinned` in its frame, and
// the flow of control changes no types.
//
// | Family       | Holds                                                                                   |
// | function     | `text` is "taichi"; `integer`: the bits of the default float                            |
// | matrix       | numbers of one type, row by row; `integer`: the columns, or 0 for a vector              |
// | record       | `names` and members: a value of `ti.types.struct`                                       |
// | field        | a flat array, then an int32 for each extent; `argument`: a number or a matrix           |
// | record_field | `names`, and a field or a record_field for each                                         |
// | instance     | `names` and members: the attributes of an object or a module that kernels may read      |
// | unbound      | a function that an instance has from its class                                          |
// | bound        | such a function, and the instance                                                       |
// | index_space  | a start and a stop for each axis; `integer`: its items are vectors                      |
// | unusable     | `text`: the class of a Python value that a kernel cannot read                           |
#pragma once

#include "sema/kernels/taichi/hooks.h"

namespace pyxc::sema::kernels::taichi {

// What the turns of an outermost loop do to all that they share.
struct SharedUses {
  Exprs indices;  // of the current turn
  bool is_parallel = true;
  bool trusts_indices = true;  // no other turn updates an element that is reached by exactly those
  std::set<TypeRef> updated_in_place, updated_elsewhere;  // fields
  std::set<const Variable*> own, read, assigned;
  std::map<Variable*, std::set<std::string>> updated;  // the operators
};

struct KernelState {
  std::string module;
  std::map<std::string, Expr*> globals;
  int depth = 0;  // of loops and branches that are decided at run time
  bool serialises_next_loop = false;
  SharedUses* loop = nullptr;
};
inline KernelState& kernel_state(Context& cx) { return cx.part<KernelState>(); }

// ---- arithmetic.cpp. Each value here is stable.
TypeRef default_float(Context& cx);
Expr* small_integer(Context& cx, int64_t value, Loc loc);  // an int32 if it fits one
Expr* narrowed(Context& cx, Expr* value);                  // a number of Python's, in the default type
Expr* as_type(Context& cx, Expr* value, TypeRef type);     // a number fills a matrix, and a tuple becomes one
TypeRef common_type(Context& cx, TypeRef a, TypeRef b);    // of numbers or matrices; null if there is none
Expr* operate(Context& cx, const std::string& name, Expr* a, Expr* b, Loc loc);  // "add", "lt", "min"
Expr* operate_on_one(Context& cx, const std::string& name, Expr* a, Loc loc);    // "neg", "invert", "not"

// ---- matrices.cpp
inline const Structure* matrix_of(Context& cx, TypeRef type) { return structure_of(cx, type, "matrix"); }
size_t rows_of(const Structure& matrix);
TypeRef matrix_type(Context& cx, TypeRef number, size_t rows, size_t columns);
TypeRef number_within(Context& cx, TypeRef type);  // of a matrix; any other type is given back
TypeRef with_number(Context& cx, TypeRef type, TypeRef number);
Expr* matrix_value(Context& cx, Exprs entries, size_t columns, Loc loc);  // in the type that they have in common
Expr* as_matrix(Context& cx, Expr* value);                                // of nested tuples; any other is given back
Expr* as_tuples(Context& cx, Expr* value);                                // the reverse
Exprs flattened(Context& cx, Expr* value);                                // what nested tuples and matrices hold
// Applies `function` to matching entries. A number stands for each entry.
Expr* map_entries(Context& cx, Exprs operands, Loc loc, const std::function<Expr*(const Exprs&)>& function);
// The entries that a key or a swizzle such as "xy" chooses, and the type that they make.
struct Selection {
  Exprs positions;
  TypeRef type = nullptr;
};
std::optional<Selection> selected(Context& cx, TypeRef matrix, Expr* key, Loc loc);  // empty for any other text
Expr* read_entries(Context& cx, Expr* matrix, const Selection& selection, Loc loc);
Expr* with_part(Context& cx, Expr* whole, Expr* key, Expr* part, Loc loc);  // of a matrix, a tuple or a record
Expr* part_of(Context& cx, Expr* whole, Expr* key, Loc loc);                // a text as the key is an attribute
void check_index(Context& cx, Expr* index, Expr* extent, const char* what, Loc loc);

// ---- fields.cpp
bool is_field(Context& cx, TypeRef type);
Exprs field_extents(Context& cx, Expr* field);
// Something that may be assigned: a part of a variable or of an element of a field. With neither it is only `value`.
struct Place {
  Variable* variable = nullptr;
  Expr* field = nullptr;
  Exprs indices;
  Exprs keys;  // each of a part of what precedes it
  Expr* value = nullptr;
};
Place element_at(Context& cx, Expr* field, Expr* key, Loc loc);
Expr* read_place(Context& cx, const Place& place, Loc loc);
void write_place(Context& cx, const Place& place, Expr* value, Loc loc);
// Atomic where turns may meet, if the operator has such a form. Gives the old value, which nothing need use.
Expr* update_place(Context& cx, const Place& place, const std::string& name, Expr* operand, Loc loc);

// ---- expressions.cpp
Place locate(Context& cx, Frame& frame, const syntax::Expr& expr);
Exprs static_items(Context& cx, Expr* iterable, Loc loc);
Expr* condition_of(Context& cx, Frame& frame, const syntax::Expr& expr);

// ---- statements.cpp
void store(Context& cx, Frame& frame, const syntax::Expr& target, Expr* value);  // a new name is a new variable
void bind_constant(Context& cx, Frame& frame, const syntax::Expr& target, Expr* value);
void declare_variable(Context& cx, Frame& frame, const std::string& name, Expr* value, Loc loc);
void run_block(Context& cx, Frame& frame, const syntax::Block& block);

// ---- loops.cpp
Expr* loop_item(Context& cx, const Exprs& indices, bool is_grouped, Loc loc);
void run_for(Context& cx, Frame& frame, const syntax::For& loop);
void run_while(Context& cx, Frame& frame, const syntax::While& loop);
// Runs `fill` with variables of its own. If it `is_dynamic`, no loop in it is outermost.
void in_scope(Context& cx, Frame& frame, bool is_dynamic, const std::function<void()>& fill);

// ---- functions.cpp
Expr* call_inlined(Context& cx, Frame& caller, Expr* function, Call call, const syntax::Exprs& sources);
Expr* as_annotated(Context& cx, Frame& frame, Expr* value, const syntax::Expr* annotation);

// ---- intrinsics.cpp
Expr* construct_value(Context& cx, TypeRef type, const Call& call);  // `ti.f32(x)`, `vec3(x)`, `Particle(mass=x)`

}  // namespace pyxc::sema::kernels::taichi
