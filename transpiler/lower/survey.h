// Questions about checked trees, which lowering asks before it builds their code.
#pragma once

#include <map>
#include <set>

#include "sema/checked_module.h"

namespace pyxc::lower {

// The C functions that can reach themselves by direct calls, or that call through a pointer. Any other cycle passes
// through a `def`.
std::set<const checked::Function*> find_recursive_functions(const checked::Module& module);

// The `def`s at the top of the module whose names no function reads.
std::set<const checked::Function*> find_outermost_functions(const checked::Module& module);

// The `def`s that stand in classes, or those that do not. A name that several have gives null.
std::map<std::string, const checked::Function*> index_by_name(const checked::Module& module, bool are_methods);

// The variables that the body of `function` assigns, deletes, captures or takes the address of.
std::set<const checked::Variable*> find_changed_variables(const checked::Function& function);

// The optional parameters of a C function that only ever hold its caller's object or a constant.
std::vector<const checked::Variable*> find_lent_optionals(const checked::Function& function);

// Whether evaluating the expression can neither fail nor run any code, and no other code can change its value.
bool is_inert(const checked::Expr* expr);

}  // namespace pyxc::lower
