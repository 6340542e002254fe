// Keys in the place of those that `functools.cmp_to_key(function)` makes. They compare in the same way, but are small,
// and lie in one block that the collector does not know.
#ifndef PYXC_COMPARATOR_KEYS_H
#define PYXC_COMPARATOR_KEYS_H

#include "pyxc/base.h"

// An array with a key for each item, or NULL after raising. They borrow the function and the items, must not be given
// to Python code, and are freed all together by PyMem_Free of the array.
PYXC_API PyObject** pyxc_comparator_keys(PyObject* function, PyObject** items, Py_ssize_t count);

#endif
