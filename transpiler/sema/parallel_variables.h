// Decides how the threads of a team treat the variables that its body assigns, and warns of provable races.
#pragma once

#include "sema/parallel_plan.h"
#include "sema/resolver.h"

namespace pyxc::sema {

// The variables of C or view type that `body` assigns as a whole, in order of first assignment.
std::vector<Variable*> assigned_variables(const Body& body);

// Notes the augmented assignments to names in the source of a loop's body. One whose operand is a Python object
// is an update too, though the checked tree no longer shows it.
void note_augmented_assignments(Context& cx, const syntax::Block& body);

// Fills in the privates and reductions of `plan`. A variable is a reduction if the body only ever combines it with
// other values, by one operator.
void classify_variables(Context& cx, const Body& team, checked::ParallelPlan& plan);

void warn_of_races(Context& cx, const Stmt& loop, const checked::ParallelPlan& team);

}  // namespace pyxc::sema
