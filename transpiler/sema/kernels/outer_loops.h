// The loops of a kernel with `Settings::offloads`. The outermost whose turns show no dependence on each other is
// parallel, and an element that several of those turns may update is updated atomically.
#pragma once

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {

struct ParallelNest {
  size_t depth = 0;  // how many loops, from this one in, may run their turns in any order as far as arrays go
  Expr* is_in_order = nullptr;  // if not null, whether they must keep their order after all, as arrays overlap
};

// The loop is made of `axes` loops itself. `is_declared` is true of a `prange`, which in other kernels is all that
// counts.
ParallelNest plan_parallel_nest(Context& cx, Frame& frame, const LoopPlan& plan, size_t axes, bool is_declared);
// Records that in `loop`, if `share_loop` has made it a team.
void set_parallel_nest(Context& cx, Stmt& loop, const ParallelNest& nest);

// If this must be atomic, evaluates its value and updates the element that `access` has the array and index of.
bool update_atomically(Context& cx, Frame& frame, const syntax::AugAssign& update, Call access);

// Such a kernel has no parallel loops of its own where one turn of a parallel loop calls it.
Expr* as_called_in_turn(Context& cx, Expr* function);

bool is_device_code(Context& cx);  // on a grid, or in such a loop
// Whether the code being resolved takes the arguments of such a kernel from Python.
bool is_offloading_entry(Context& cx);
// In an entry: its calls of `instance` are to run on the device that holds their arrays.
// What `kernel` captures has no say in the device. It is the instance's callee, or else its first parameter.
void emit_offload_mark(Context& cx, const Instance& instance, TypeRef kernel, Loc loc);

}  // namespace pyxc::sema::kernels
