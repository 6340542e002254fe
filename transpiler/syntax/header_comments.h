// Reads the `# cython:` and `# distutils:` comments that stand before a module's first statement.
#pragma once

#include "base/diagnostics.h"
#include "syntax/ast_nodes.h"

namespace pyxc::syntax {

// Fills in the module's directives and distutils settings, and its language level if a directive gives one.
void read_header_comments(const SourceFile& source, Module& module, Diagnostics& diagnostics);

}  // namespace pyxc::syntax
