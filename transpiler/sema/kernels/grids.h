// Kernels that each thread of a grid runs, as `numba.cuda` has them: those with `Settings::on_grid`.
#pragma once

#include "sema/kernels/entry_functions.h"

namespace pyxc::sema::kernels {

// ---- grid_intrinsics.cpp
bool is_on_grid(Context& cx);  // of the code that is being resolved
// A function that a thread calls runs on the grid too, whatever its decorator.
Expr* as_called_here(Context& cx, Expr* function, Loc loc);
// The variable of the module that an entry sets to the bytes of shared memory that its launch asks for.
Expr* launched_shared_bytes(Context& cx, Loc loc);

// ---- grid_globals.cpp
// Whether the current instance needs the value of this global when it is compiled, for a shared or a local array.
bool sizes_fixed_array(Context& cx, const std::string& global);
// The C name of a variable that holds this class of exception while the current instance runs.
std::string raised_class(Context& cx, const std::string& dotted, Loc loc);
void find_raised_classes(Context& cx, const Instance& kernel, Loc loc);  // fills those variables; needs the GIL

// ---- grid_entries.cpp
// As `call_instance`, once for each thread. `how` is the address of a pyxc_launch.
void emit_launch(Context& cx, Expr* how, const Instance& instance, Expr* function, const Exprs& arguments, Loc loc);
// Its first argument is a tuple of the words of a pyxc_launch, and the kernel's own follow.
CompiledEntry compile_grid_entry(Context& cx, const EntryRequest& request);

}  // namespace pyxc::sema::kernels
