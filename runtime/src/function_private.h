// Shared by the runtime's sources for functions, cells and generators; generated code does not see it.
#ifndef PYXC_FUNCTION_PRIVATE_H
#define PYXC_FUNCTION_PRIVATE_H

#include "pyxc/function.h"

// Begins a zeroed static type that Python code cannot instantiate.
PYXC_INLINE void pyxc_type_start(PyTypeObject* type, const char* name, size_t size, unsigned long flags) {
  static const PyVarObject header[] = {PyVarObject_HEAD_INIT(NULL, 0)};
  type->ob_base = header[0];
  type->tp_name = name;
  type->tp_basicsize = (Py_ssize_t)size;
  type->tp_flags = Py_TPFLAGS_DEFAULT | flags;
}

PYXC_INLINE int pyxc_type_is_ready(PyTypeObject* type) { return PYXC_LIKELY(type->tp_flags & Py_TPFLAGS_READY); }

// Keeps `value` alive as long as the function.
PYXC_API int pyxc_function_keep_default(pyxc_function* function, PyObject* value);

#endif
