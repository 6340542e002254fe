// The text of docstrings: their indentation, and the `embedsignature` directive.
#pragma once

#include "sema/context.h"

namespace pyxc::sema {

// As CPython 3.13 does to every docstring.
std::string without_indentation(const std::string& text);

// As `with_signature`, for an extension type, whose signature is that of its `__init__`.
std::optional<std::string> with_class_signature(Context& cx, const syntax::Block& body, const std::string& name,
                                                const Directives& directives, std::optional<std::string> doc);

// `doc` with the function's signature as its first line, if the directives ask for that.
std::optional<std::string> with_signature(Context& cx, const syntax::FunctionDef& source,
                                          const std::string& qualified_name, const Directives& directives,
                                          std::optional<std::string> doc);

}  // namespace pyxc::sema
