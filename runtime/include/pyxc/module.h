// The module object, its table of constants, and its global names.
#ifndef PYXC_MODULE_H
#define PYXC_MODULE_H

#include "pyxc/base.h"

PYXC_BEGIN_C

typedef struct {
  const char* name;
  const char* version;
  const char* encoded_constants;
  PyObject** constants;
  int constant_count;
  int is_cython_source;
  int (*body)(void);
} pyxc_module_spec;

// What the module's `PyInit_` function returns.
PYXC_API PyObject* pyxc_module_define(const void* spec);

// Fills `table` from the bytes that transpiler/lower/constants.cpp wrote.
PYXC_API int pyxc_constants_decode(const char* encoded, PyObject** table, int count);

// Set before the module's body runs, and never released. The last two are dicts.
extern PYXC_API PyObject* pyxc_module;
extern PYXC_API PyObject* pyxc_globals;
extern PYXC_API PyObject* pyxc_builtins;

// Whether messages are worded as Cython words them, where that differs from CPython: true for a .pyx.
extern PYXC_API int pyxc_cython_wording;

// Starts zeroed.
typedef struct {
  uint64_t version;
  PyObject* value;
} pyxc_global_cache;

// Each looks in the module's dict and then in builtins, and raises NameError.
PYXC_API PyObject* pyxc_global_find(PyObject* name);
PYXC_API PyObject* pyxc_global_get(void* cache, PyObject* name);

// Borrowed. Runs no code and leaves a raised exception alone, and so may give NULL for a name that exists.
PYXC_API PyObject* pyxc_global_peek(void* cache, PyObject* name);

PYXC_API int pyxc_global_set(PyObject* name, PyObject* value);

// `names` is any mapping. A name that it lacks gives NULL without an exception.
PYXC_API PyObject* pyxc_namespace_get(PyObject* names, PyObject* name);
PYXC_API int pyxc_namespace_delete(PyObject* names, PyObject* name, int may_be_missing);

PYXC_END_C

#endif
