// Questions about checked trees, which lowering asks before it builds their code.
#pragma once

#include <set>

#include "sema/checked_module.h"

namespace pyxc::lower {

// The C functions that can reach themselves by direct calls, or that call through a pointer. Any other cycle passes
// through a `def`.
std::set<const checked::Function*> find_recursive_functions(const checked::Module& module);

// The variables that the body of `function` assigns, deletes, captures or takes the address of.
std::set<const checked::Variable*> find_changed_variables(const checked::Function& function);

// Whether evaluating the expression can neither fail nor run any code, and no other code can change its value.
bool is_inert(const checked::Expr* expr);

}  // namespace pyxc::lower
