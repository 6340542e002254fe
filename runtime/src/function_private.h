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

PYXC_INLINE PyObject* pyxc_unless_none(PyObject* value) { return value && value != Py_None ? Py_NewRef(value) : NULL; }

// Fills in the fields of a new function that follow from its definition.
PYXC_INLINE void pyxc_function_describe(pyxc_function* function, const pyxc_function_spec* spec, PyObject* names,
                                        PyObject* globals) {
  function->entry = spec->entry;
  function->spec = spec;
  function->names = Py_NewRef(names);
  function->globals = Py_NewRef(globals);
  function->name = Py_NewRef(PyTuple_GET_ITEM(names, PYXC_NAMES_NAME));
  function->qualified_name = Py_NewRef(PyTuple_GET_ITEM(names, PYXC_NAMES_QUALIFIED));
  function->doc = pyxc_unless_none(PyTuple_GET_ITEM(names, PYXC_NAMES_DOC));
}

// Keeps `value` alive as long as the function.
PYXC_API int pyxc_function_keep_default(pyxc_function* function, PyObject* value);

#endif
