// The import statements. stubs/runtime/imports.pxd describes each function.
#ifndef PYXC_IMPORTS_H
#define PYXC_IMPORTS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API PyObject* pyxc_import_module(PyObject* name, PyObject* from_list, int level);
PYXC_API PyObject* pyxc_import_leaf(PyObject* name, int level);
PYXC_API PyObject* pyxc_import_from(PyObject* source, PyObject* name);
PYXC_API int pyxc_import_star(PyObject* source, PyObject* target);

PYXC_END_C

#endif
