// Arithmetic on ints from 0 up to 2**128, which is where hashes and random generators of 64 bits spend their time.
#ifndef PYXC_WIDE_INTEGERS_H
#define PYXC_WIDE_INTEGERS_H

#include "number_operations.h"

// The operands and the result are tagged. Returns 0 unless all three are such ints.
PYXC_API int pyxc_apply_to_wide(operation kind, PyObject* left, PyObject* right, PyObject** result);

#endif
