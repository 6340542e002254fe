// Short ways into the methods of the Python classes that a module defines.
#ifndef PYXC_CLASS_CALLS_H
#define PYXC_CLASS_CALLS_H

#include "pyxc/base.h"

// Given a class that a `class` statement has just made.
PYXC_API void pyxc_class_add_shortcuts(PyTypeObject* type);

#endif
