// One call of an object, for the runtime's functions that end in one.
#ifndef PYXC_INVOCATION_H
#define PYXC_INVOCATION_H

#include "pyxc/base.h"

PYXC_INLINE vectorcallfunc pyxc_entry_of(PyObject* callable) {
  const PyTypeObject* type = Py_TYPE(callable);
  vectorcallfunc entry = NULL;
  if (type->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL) {
    entry = *(vectorcallfunc*)((char*)callable + type->tp_vectorcall_offset);
  }
  return entry ? entry : PyObject_Vectorcall;
}

// As pyxc_call: `items[-1]` must be writable, and the last items are the values of `keywords`.
PYXC_INLINE PyObject* pyxc_invoke(PyObject* callable, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  const size_t positional = (size_t)(keywords ? count - PyTuple_GET_SIZE(keywords) : count);
  return pyxc_entry_of(callable)(callable, items, positional | PY_VECTORCALL_ARGUMENTS_OFFSET, keywords);
}

#endif
