// How Python enters compiled kernels. Before its body runs, a module that has any gets the global
//
//   __pyxc_kernels__ = ((version, entries, globals, refusals, name of the module), addresses)
//
//   entry    (kind, source, kernel, parameters, result, layout, index of its address, indices of its globals)
//   global   (module, name, type, index of the address of its freezer or -1)
//   refusal  (source, parameters, message, whether it is a typing error)
//
// A kind is "call", "elementwise" or "generalized". A source is "module:qualified name@first line". Types are text, as
// in a declaration file. The dispatcher chooses an entry, checks and freezes its globals, and calls it.
// Among those is `__pyxc_source__`, the checksum of each other module whose code the entry holds.
#ifndef PYXC_KERNEL_ENTRIES_H
#define PYXC_KERNEL_ENTRIES_H

#include "pyxc/base.h"
#include "pyxc/view.h"

PYXC_BEGIN_C

// `arguments` has one for each parameter. What the kernel captures is in the dict `kernel._pyxc_captured`.
typedef PyObject* (*pyxc_call_entry)(PyObject* kernel, PyObject* const* arguments, int releases_gil);
// An inner loop of a ufunc. It runs with or without the GIL, and gives -1 if it raises.
typedef int (*pyxc_loop_entry)(char** data, const Py_ssize_t* dimensions, const Py_ssize_t* steps, PyObject* kernel);
// Keeps the first value that it is given.
typedef int (*pyxc_global_freezer)(PyObject* value);

// The `count` arguments that follow are the addresses.
PYXC_API PYXC_COLD PyObject* pyxc_kernel_table(PyObject* description, Py_ssize_t count, ...);

// Of any number, modulo 2 to the 64.
PYXC_API long long pyxc_kernel_unbox_integer(PyObject* value);
PYXC_API int pyxc_kernel_unbox_bool(PyObject* value);
PYXC_API int pyxc_kernel_check_tuple(PyObject* value, Py_ssize_t length);
// The start, the stop or the step, with a number that means the same in the place of None.
PYXC_API Py_ssize_t pyxc_kernel_slice_part(PyObject* value, int which);
PYXC_API PyObject* pyxc_kernel_captured(PyObject* kernel, PyObject* name);
PYXC_API PyObject* pyxc_kernel_import_name(PyObject* dotted);
// The class of named tuples that is "module:qualified name", or one like it if that cannot be reached.
PYXC_API PyObject* pyxc_kernel_named_class(PyObject* identity, PyObject* fields);

// NumPy keeps the operands of a ufunc alive, so their views have an owner that is not counted.
#define pyxc_kernel_operand_view(type, data, ...) pyxc_view_borrow(type, PYXC_NONE_OWNER, data, __VA_ARGS__)

PYXC_END_C

#endif
