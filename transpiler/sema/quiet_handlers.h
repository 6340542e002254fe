// A handler is *quiet* if it does not name its exception, and runs no code that could look at `sys.exc_info()` or
// raise. Its exception can then be dropped at once, with no traceback, and often before it has become an object.
//
//     except KeyError:              is quiet while `misses` is a number, `bad` a list, and both are bound
//         misses += 1
//         bad.append(key)
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// A `bint` that says whether the handler would be quiet now, and that itself cannot fail or run Python code. It is an
// Integer node if the answer is always the same.
Expr* quietness_test(Context& cx, const syntax::Try::Handler& handler);

}  // namespace pyxc::sema
