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
// | record       | `names` and members: a value of `ti.types.struct`; `text`: its class, if it has methods |
// | field        | a flat array, an int32 for each extent, and if `integer` is 1 another for each offset;  |
// |              | `argument`: a number or a matrix                                                        |
// | record_field | `names`, and a field or a record_field for each; `text`: as for its records             |
// | half         | nothing: as the type of numbers, float32s that are rounded to 16 bits and so stored     |
// | reference    | `integer`: which of the kernel's `references` a parameter stands for                    |
// | instance     | `names` and members: the attributes of an object or a module that kernels may read      |
// | unbound      | a function that an instance has from its class                                          |
// | bound        | such a function, and the instance                                                       |
// | index_space  | a start and a stop for each axis; `integer`: its items are vectors                      |
// | formatted    | the pieces of an f-string; `text`: a line with the format of each                       |
// | unusable     | `text`: the class of a Python value that a kernel cannot read                           |
#pragma once

#include "sema/kernels/taichi/hooks.h"

namespace pyxc::sema::kernels::taichi {

// Something that may be assigned: a part of a variable or of an element of a field. With neither it is only `value`.
struct Place {
  Variable* variable = nullptr;
  Expr* field = nullptr;
  Exprs indices;
  Exprs keys;  // each of a part of what precedes it
  Expr* value = nullptr;
};

// The updates of a place outside an outermost loop, which are combined as a reduction and applied after it.
struct Total {
  Place place;
  std::string operation;
  TypeRef type = nullptr;
  std::vector<Variable*> entries;
  bool is_in_inner_loop = false;
};

// What the turns of an outermost loop do to all that they share.
struct SharedUses {
  Exprs indices;               // of the current turn
  std::string obstacle;        // to sharing the loop
  bool trusts_indices = true;  // no other turn updates an element that is reached by exactly those
  bool has_uneven_turns = false;
  int inner_depth = 0;
  std::set<TypeRef> updated_in_place, updated_elsewhere;  // fields
  std::set<TypeRef> without_totals;                       // fields, which the loop may use in other ways too
  std::set<const Variable*> own, read;
  std::vector<Total> totals;
  std::vector<std::pair<Expr*, bool>> scalars;  // the fields with no axes that are used, and whether to write them
};

// What Python tells each call, as the members of the global kCallState.
enum class CallState : uint8_t {
  Seed,
  IsDebugging,
  Anchor,  // an array, by which even a kernel without fields runs on the device
};
inline constexpr const char* kCallState = "taichi.call";

struct KernelState {
  std::string module;
  std::map<std::string, Expr*> globals;
  std::vector<Place> references;
  int depth = 0;  // of loops and branches that are decided at run time
  bool serialises_next_loop = false;
  const syntax::Expr* discarded = nullptr;  // the expression of the current statement
  Variable* random_state = nullptr;         // of the kernel, or of the turn of an outermost loop; null until it is used
  SharedUses* loop = nullptr;               // null unless threads share this code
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

inline TypeRef half_type(Context& cx) { return structure_type(cx, {.family = "half"}); }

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
Exprs field_bounds(Context& cx, Expr* field);  // a start and a stop for each axis
Place element_at(Context& cx, Expr* field, Expr* key, Loc loc);
Expr* read_place(Context& cx, const Place& place, Loc loc);
void write_place(Context& cx, const Place& place, Expr* value, Loc loc);
// Atomic where turns may meet, if the operator has such a form. Gives the old value, or None if that `is_unused`.
Expr* update_place(Context& cx, const Place& place, const std::string& name, Expr* operand, bool is_unused, Loc loc);
Expr* address_in_field(Context& cx, const Place& place, Loc loc);  // a uint64

// ---- variables.cpp
Variable* new_variable(Context& cx, TypeRef type, const std::string& name, Loc loc);  // for these two to use
Expr* read_variable(Context& cx, const Place& place, Loc loc);
void write_variable(Context& cx, const Place& place, Expr* value, Loc loc);

// ---- shared_uses.cpp. The first three do nothing unless threads share the code.
void note_use(Context& cx, const Place& place, bool writes);
// False if the update must be made at once. `name` is an operator that has an atomic form.
bool add_to_total(Context& cx, const Place& place, const std::string& name, Expr* operand, Loc loc);
// Whether another turn may update the element at the same time.
bool may_collide(Context& cx, const Place& place);
// Emits `nest` as a team, with the totals. It has `depth` loops.
void emit_shared(Context& cx, const SharedUses& uses, Stmt& nest, size_t depth);

// ---- randomness.cpp
Expr* random_word(Context& cx, Loc loc);  // the next 64 bits
// Emits what `fill` does, after giving it a state of its own from `start` if it draws any numbers.
void with_random_state(Context& cx, Loc loc, const Evaluation& start, const std::function<void()>& fill);
Expr* scrambled(Context& cx, Expr* word, Loc loc);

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
void fill_field(Context& cx, Expr* field, Expr* value, Loc loc);
void run_while(Context& cx, Frame& frame, const syntax::While& loop);
// Runs `fill` with variables of its own. If it `is_dynamic`, no loop in it is outermost.
void in_scope(Context& cx, Frame& frame, bool is_dynamic, const std::function<void()>& fill);

// ---- functions.cpp
// `places` are where the leading arguments came from, for the parameters that take a reference.
Expr* call_inlined(Context& cx, Frame& caller, Expr* function, Call call, std::vector<Place> places);
Expr* call_state(Context& cx, CallState part);
Expr* as_annotated(Context& cx, Frame& frame, Expr* value, const syntax::Expr* annotation);

// ---- printing.cpp
Expr* evaluate_formatted(Context& cx, Frame& frame, const syntax::JoinedStr& source, Loc loc);
Expr* format_text(Context& cx, const Call& call);  // `"{}".format(x)`
Expr* print_line(Context& cx, const Call& call);

// ---- intrinsics.cpp
Expr* construct_value(Context& cx, TypeRef type, const Call& call);  // `ti.f32(x)`, `vec3(x)`, `Particle(mass=x)`

}  // namespace pyxc::sema::kernels::taichi
