// Calls the C function behind the descriptor of a builtin type's method, which is found once.
#ifndef PYXC_DIRECT_CALL_H
#define PYXC_DIRECT_CALL_H

#include "pyxc/base.h"

typedef struct {
  PyTypeObject* type;
  const char* name;
  PyObject* descriptor;
} direct_method;

// `self` may be None, and `arguments[-1]` may be overwritten.
PYXC_API PyObject* pyxc_call_direct(direct_method* method, PyObject* self, PyObject** arguments, Py_ssize_t count);

// Takes over a bool, or NULL.
PYXC_API int pyxc_truth_result(PyObject* result);

#endif
