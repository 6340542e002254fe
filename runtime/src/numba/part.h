// Precedes the generated code of one file of runtime/numba, whose name is PYXC_PART. The runtime holds the state of a
// single module, and that is the user's, so a part has its own copy of what touches it.
#define PYXC_PART_PASTE(part, name) pyxc_part_##part##_##name
#define PYXC_PART_JOIN(part, name) PYXC_PART_PASTE(part, name)
#define PYXC_OWN(name) PYXC_PART_JOIN(PYXC_PART, name)

#define pyxc_module PYXC_OWN(module)
#define pyxc_globals PYXC_OWN(globals)
#define pyxc_builtins PYXC_OWN(builtins)
#define pyxc_debug PYXC_OWN(debug)
#define pyxc_cython_wording PYXC_OWN(cython_wording)
#define pyxc_module_define PYXC_OWN(module_define)
#define pyxc_global_find PYXC_OWN(global_find)
#define pyxc_global_get PYXC_OWN(global_get)
#define pyxc_global_peek PYXC_OWN(global_peek)
#define pyxc_global_callee PYXC_OWN(global_callee)
#define pyxc_global_set PYXC_OWN(global_set)
#define pyxc_namespace_get PYXC_OWN(namespace_get)
#define pyxc_namespace_delete PYXC_OWN(namespace_delete)
#define pyxc_import_module pyxc_numba_part_import

// None of this code is hot, and all of it is in every module that has a kernel.
#include "pyxc/base.h"
#undef PYXC_INLINE
#define PYXC_INLINE static __attribute__((unused))

#include "../globals.c"
#include "../module.c"
#include "interface.h"
#include "pyxc/pyxc.h"

// The interface leaves no entries in a traceback, as an extension in C would not.
#undef PYXC_FAIL
#define PYXC_FAIL(position, label) goto label
#define pyxc_traceback(function, paths, position) ((void)(position))

// A class would take its module from the user's globals.
PYXC_INLINE PyObject* in_own_module(PyObject* builder) {
  PyObject* names = builder ? pyxc_class_namespace(builder) : NULL;
  if (names && PyMapping_SetItemString(names, "__module__", PyDict_GetItemString(pyxc_globals, "__name__")) < 0) {
    Py_CLEAR(builder);
  }
  Py_XDECREF(names);
  return builder;
}
#define pyxc_class_begin(...) in_own_module(pyxc_class_begin(__VA_ARGS__))

#undef PYXC_EXPORTED
#define PYXC_EXPORTED PYXC_API
