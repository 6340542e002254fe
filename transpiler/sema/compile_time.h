// `DEF` and `IF`. Sema meets each statement several times, always in source order first.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

void define_compile_time(Context& cx, const syntax::CompileTimeDef& definition);
// A name that every `.pyx` and `.pxd` of the module sees, unless a `DEF` hides it. `text` is an expression.
void define_from_build(Context& cx, const std::string& name, const std::string& text);
// The branch that is taken, the same each time.
const syntax::Block& compile_time_branch(Context& cx, const syntax::CompileTimeIf& choice);
// The literal that `name` stands for at `loc`, or null if no `DEF` before that gives it.
const syntax::Expr* compile_time_value(Context& cx, const std::string& name, Loc loc);

}  // namespace pyxc::sema
