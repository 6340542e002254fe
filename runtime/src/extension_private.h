// Shared by the runtime's sources for extension types; generated code does not see it.
#ifndef PYXC_EXTENSION_PRIVATE_H
#define PYXC_EXTENSION_PRIVATE_H

#include "pyxc/slots.h"

#define PYXC_AT(type, object, offset) (*(type*)((char*)(object) + (offset)))

PYXC_INLINE PyTypeObject* pyxc_type_object(void* type) { return (PyTypeObject*)type; }

// The `tp_vectorcall` of a type whose construction involves no code of other modules.
PYXC_API PyObject* pyxc_type_construct(PyObject* type, PyObject* const* arguments, size_t count, PyObject* names);

// Calls a compiled function with `self`, a tuple of arguments, and a dict or NULL.
PYXC_API PyObject* pyxc_call_with_self(PyObject* function, PyObject* self, PyObject* arguments, PyObject* keywords);

#endif
