// `cython.parallel` in sema.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

void resolve_prange(Context& cx, const syntax::For& loop, const syntax::Call& call);
void resolve_parallel_block(Context& cx, const syntax::Call& call, const std::function<void()>& body);
Expr* resolve_thread_id(Context& cx, const syntax::Call& call);

}  // namespace pyxc::sema
