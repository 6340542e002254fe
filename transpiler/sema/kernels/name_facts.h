// What the source of a kernel does with its names, whatever their types.
#pragma once

#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {

using Names = std::set<std::string>;

struct StatementFacts {
  Names live_after;  // may be read later, before they are assigned again
  // Of a loop.
  Names live_at_head;
  Names assigned;
  Names carried;  // assigned by one turn, and perhaps read by the next
};

struct NameFacts {
  Names locals;
  Names assigned;  // the locals, but for parameters that keep their arguments
  // Assigned where the flow of control is not followed: by inner functions, or in a `try` whose handlers read them.
  Names pinned;
  Names nonlocal;
  std::map<const syntax::Stmt*, StatementFacts> statements;  // `if`, loops and `try`
  bool yields = false;
};

const NameFacts& name_facts(Context& cx, const Source& source);
void add_mentions(const syntax::Expr& expr, Names& names);
void add_assignments(const syntax::Stmt& stmt, Names& names);  // at any depth, but not inside inner functions

}  // namespace pyxc::sema::kernels
