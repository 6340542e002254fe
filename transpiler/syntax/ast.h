// The syntax tree of a module. It records what was written and decides nothing about meaning. Nodes are immutable,
// owned by a Tree, and point to each other; a pointer is null only where its comment says so.
#pragma once

#include "syntax/ast_declarations.h"
#include "syntax/ast_expressions.h"
#include "syntax/ast_nodes.h"
#include "syntax/ast_statements.h"
#include "syntax/ast_types.h"
