// The `class` statement, type parameters and type aliases. stubs/runtime/classes.pxd describes each function.
#ifndef PYXC_CLASSES_H
#define PYXC_CLASSES_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API PyObject* pyxc_class_begin(PyObject* name, PyObject* qualified_name, PyObject* bases, PyObject* keywords,
                                    PyObject* doc, int line);
PYXC_API PyObject* pyxc_class_namespace(PyObject* builder);
PYXC_API PyObject* pyxc_class_finish(PyObject* builder, PyObject* cell, int level_2);
PYXC_API void pyxc_class_shorten_calls(PyObject* made);

PYXC_API PyObject* pyxc_type_parameter(int kind, PyObject* name, PyObject* bound, int is_constraints,
                                       PyObject* default_value);
PYXC_API PyObject* pyxc_generic_base(PyObject* parameters);
PYXC_API PyObject* pyxc_type_alias(PyObject* name, PyObject* parameters, PyObject* value);

PYXC_END_C

#endif
