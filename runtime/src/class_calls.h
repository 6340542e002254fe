// What the short ways into the special methods of Python classes share.
#ifndef PYXC_CLASS_CALLS_H
#define PYXC_CLASS_CALLS_H

#include "attribute_routes.h"
#include "number_operations.h"

// A special method of the class, borrowed, if it is written in Python and takes the instance as its first argument.
PYXC_INLINE PyObject* pyxc_python_method(pyxc_attribute_site* site, PyTypeObject* type, PyObject* name) {
  if (site->version != pyxc_class_version(type) || !site->version) pyxc_site_update(site, type, name);
  PyObject* found = site->found;
  if (!found || Py_IS_TYPE(found, &PyWrapperDescr_Type)) return NULL;
  return Py_TYPE(found)->tp_flags & Py_TPFLAGS_METHOD_DESCRIPTOR ? found : NULL;
}

// `general(left, right)`, which is the PyNumber function of `kind` or of its form in place. It is NULL until the module
// defines a class with such an operator, so that other modules do not link it.
extern PYXC_API PyObject* (*pyxc_class_operator)(PyObject* left, PyObject* right, operation kind, binaryfunc general);

// Given a class that a `class` statement has just made.
PYXC_API void pyxc_learn_class_operators(PyTypeObject* type);

#endif
