// `sorted` and `list.sort`, with the same results and the same calls of `key` as CPython's. `keywords` is a tuple that
// names the `values`, each "key" or "reverse".
#ifndef PYXC_SORTING_H
#define PYXC_SORTING_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API PyObject* pyxc_sorted(PyObject* iterable, PyObject* keywords, PyObject** values, Py_ssize_t count);
// `self` is any object; one that is not a list has its own method called.
PYXC_API PyObject* pyxc_sort_method(PyObject* self, PyObject* keywords, PyObject** values, Py_ssize_t count);

PYXC_END_C

#endif
