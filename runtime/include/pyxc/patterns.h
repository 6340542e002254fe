// The tests of the `match` statement, as stubs/runtime/patterns.pxd describes them.
#ifndef PYXC_PATTERNS_H
#define PYXC_PATTERNS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_INLINE int pyxc_match_is_sequence(PyObject* subject) {
  return PyType_HasFeature(Py_TYPE(subject), Py_TPFLAGS_SEQUENCE);
}

PYXC_INLINE int pyxc_match_is_mapping(PyObject* subject) {
  return PyType_HasFeature(Py_TYPE(subject), Py_TPFLAGS_MAPPING);
}

PYXC_INLINE int pyxc_match_has_layout(PyObject* subject, PyObject* cls) {
  return PyObject_TypeCheck(subject, (PyTypeObject*)cls);
}

PYXC_INLINE Py_ssize_t pyxc_match_length(PyObject* subject) {
  return PyTuple_CheckExact(subject) || PyList_CheckExact(subject) ? Py_SIZE(subject) : PyObject_Size(subject);
}

PYXC_API int pyxc_match_is_instance(PyObject* subject, PyObject* cls);
PYXC_API PyObject* pyxc_match_item(PyObject* sequence, Py_ssize_t index);
PYXC_API PyObject* pyxc_match_keys(PyObject* mapping, PyObject* keys);
PYXC_API PyObject* pyxc_match_attributes(PyObject* subject, PyObject* cls, Py_ssize_t positional, PyObject* names);
PYXC_API PyObject* pyxc_match_rest(PyObject* mapping, PyObject* keys);

PYXC_END_C

#endif
