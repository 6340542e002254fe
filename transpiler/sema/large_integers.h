// The C version of arithmetic on Python's ints raises OverflowError where it leaves 64 bits. That is right only if the
// whole result would not have fitted either, so an operation that brings a large value back must not build on it.
#pragma once

#include "sema/nodes.h"

namespace pyxc::sema {

// Whether a part is checked for overflow and has a literal of more than 32 bits, as the step of a hash does.
bool overflows_by_literal(const Expr* c_version);
// The same, or a part is the checked product of two unknown numbers.
bool overflows_by_product(const Expr* c_version);
// The low 64 bits of the exact result, with no check in the sums, products and bit operations at the top.
Expr* low_bits_of(Context& cx, Expr* c_version);

}  // namespace pyxc::sema
