// The `embedsignature` directive.
#pragma once

#include "sema/context.h"

namespace pyxc::sema {

// `doc` with the function's signature as its first line, if the directives ask for that.
std::optional<std::string> with_signature(Context& cx, const syntax::FunctionDef& source,
                                          const std::string& qualified_name, const Directives& directives,
                                          std::optional<std::string> doc);

}  // namespace pyxc::sema
