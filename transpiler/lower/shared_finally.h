// A `finally` clause is copied for each way out of its body, which keeps the common case free of tests. Clauses inside
// clauses would multiply, so the outer ones are lowered once, and a number says where control goes on afterwards.
#pragma once

#include "lower/context.h"

namespace pyxc::lower {

// Of exceptions.cpp. In an `on_error` region: catches the exception, and gives what `handler_leave` takes.
Operand begin_handling(FunctionContext& cx);

// False, having done nothing, if the clause of this Finally is better copied.
bool lower_shared_finally(FunctionContext& cx, const checked::Stmt& stmt);

}  // namespace pyxc::lower
