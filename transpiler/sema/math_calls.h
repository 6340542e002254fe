// Calls that probably reach a function of the module `math`. They test at run time that they do, and then compute
// without objects.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// `name` is being bound to the module or the member that `dotted` spells.
void note_math_import(Context& cx, const std::string& name, const std::string& dotted);

// Gives null, having resolved nothing, for any other call.
Expr* call_likely_math(Context& cx, const syntax::Call& call);

}  // namespace pyxc::sema
