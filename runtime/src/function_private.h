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

// memset for the few words of an object, whose size is a multiple of a pointer's. The library's wide stores would hold
// up the loads that follow.
PYXC_INLINE void pyxc_zero_fields(void* start, size_t size) {
  enum { LARGEST_BY_WORDS = 256 };
  if (PYXC_UNLIKELY(size > LARGEST_BY_WORDS || size % sizeof(void*) != 0)) {
    memset(start, 0, size);
    return;
  }
  for (char *next = start, *end = next + size; next != end; next += sizeof(void*)) {
    memset(next, 0, sizeof(void*));
    __asm__("" : "+r"(next));  // or the loop would become that call again
  }
}

// Keeps `value` alive as long as the function.
PYXC_API int pyxc_function_keep_default(pyxc_function* function, PyObject* value);

#endif
