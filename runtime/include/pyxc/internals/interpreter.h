// What globals, calls, exception handlers and type parameters need of CPython's internals.
#ifndef PYXC_INTERNALS_INTERPRETER_H
#define PYXC_INTERNALS_INTERPRETER_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// A number, never 0, that grows whenever a dict changes. Python 3.14 has none.
#if PY_VERSION_HEX < 0x030E0000
#define PYXC_HAS_DICT_VERSION 1
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
PYXC_INLINE uint64_t pyxc_dict_version(PyObject* dict) { return ((PyDictObject*)dict)->ma_version_tag; }
#pragma GCC diagnostic pop
#endif

// Stores the attribute, or NULL after raising. Gives 1 if that is a method that still has to be given `self`.
#if PY_VERSION_HEX < 0x030F0000
#if PY_VERSION_HEX >= 0x030D0000
PyAPI_FUNC(int) _PyObject_GetMethod(PyObject*, PyObject*, PyObject**);
#endif
#define pyxc_unbound_method(self, name, method) _PyObject_GetMethod(self, name, method)
#else
#define pyxc_unbound_method(self, name, method) (*(method) = PyObject_GetAttr(self, name), 0)
#endif

// The exception that the innermost generator, or else the thread, is handling: an owned reference, None or NULL.
#define pyxc_handled_slot() (&PyThreadState_Get()->exc_info->exc_value)

// The leading fields of the objects of `typing` that compute a value when it is first read. They have no C interface.
typedef struct {
  PyObject* value;
  PyObject* compute;
} pyxc_lazy_value;

typedef struct {
  PyObject_HEAD PyObject* name;
  pyxc_lazy_value bound;
  pyxc_lazy_value constraints;
  pyxc_lazy_value default_value;  // The defaults exist from Python 3.13.
} pyxc_type_variable_layout;

typedef struct {
  PyObject_HEAD PyObject* name;
#if PY_VERSION_HEX >= 0x030F0000
  PyObject* bound;
#endif
  pyxc_lazy_value default_value;
} pyxc_type_variable_tuple_layout;

typedef struct {
  PyObject_HEAD PyObject* name;
  PyObject* bound;
  pyxc_lazy_value default_value;
} pyxc_parameter_specification_layout;

typedef struct {
  PyObject_HEAD PyObject* name;
#if PY_VERSION_HEX >= 0x030F0000
  PyObject* qualified_name;
#endif
  PyObject* parameters;
  PyObject* compute;
  PyObject* value;
  PyObject* module_name;
} pyxc_type_alias_layout;

PYXC_END_C

#endif
