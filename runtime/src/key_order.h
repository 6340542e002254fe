// Sorts by keys whose comparisons run no Python code and cannot fail, as machine integers that have the same order.
#ifndef PYXC_KEY_ORDER_H
#define PYXC_KEY_ORDER_H

#include "pyxc/base.h"

// Puts `items` in the stable order of `keys`, which may be the same array. Gives 0, having changed nothing and raised
// nothing, unless the keys are all numbers, all short Latin-1 strings, or tuples with such columns.
PYXC_API int pyxc_order_by_keys(PyObject** items, PyObject** keys, Py_ssize_t count, int is_reversed);

#endif
