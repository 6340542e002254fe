// Formatting of ASCII strs, short ints and floats by the commonest specifications, for a short result. Each function
// gives `Py_NotImplemented`, borrowed, for whatever it leaves to CPython, which includes every error.
#ifndef PYXC_QUICK_FORMATS_H
#define PYXC_QUICK_FORMATS_H

#include "pyxc/base.h"

// `format(value, specification)`
PYXC_API PyObject* pyxc_quick_format(PyObject* value, PyObject* specification);
// `pattern % values`
PYXC_API PyObject* pyxc_quick_interpolate(PyObject* pattern, PyObject* values);
// `pattern.format(*values)`
PYXC_API PyObject* pyxc_quick_fill(PyObject* pattern, PyObject** values, Py_ssize_t count);

#endif
