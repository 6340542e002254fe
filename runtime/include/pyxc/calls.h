// Calls of Python objects. Where a function takes `items`, `items[-1]` must be writable.
#ifndef PYXC_CALLS_H
#define PYXC_CALLS_H

#include "pyxc/function.h"

PYXC_BEGIN_C

PYXC_API PyObject* pyxc_call0(PyObject* callable);
PYXC_API PyObject* pyxc_call1(PyObject* callable, PyObject* first);
PYXC_API PyObject* pyxc_call2(PyObject* callable, PyObject* first, PyObject* second);
// The last items are the values of `keywords`, a tuple of names or NULL.
PYXC_API PyObject* pyxc_call(PyObject* callable, PyObject* keywords, PyObject** items, Py_ssize_t count);

// These look the method up after its arguments were evaluated. In the last, `items[0]` is the object.
PYXC_API PyObject* pyxc_call_method0(PyObject* self, PyObject* name);
PYXC_API PyObject* pyxc_call_method1(PyObject* self, PyObject* name, PyObject* first);
PYXC_API PyObject* pyxc_call_method(PyObject* name, PyObject* keywords, PyObject** items, Py_ssize_t count);

// The same in two steps, between which the arguments are evaluated.
PYXC_API PyObject* pyxc_method_find(PyObject* self, PyObject* name, int* needs_self);
PYXC_API PyObject* pyxc_method_call(PyObject* method, int needs_self, PyObject* keywords, PyObject** items,
                                    Py_ssize_t count);

// Calls that probably reach the compiled function with this `entry`, whose parameters are the items, in their order.
PYXC_INLINE PyObject* pyxc_call_expected(void* entry, PyObject* callable, PyObject* keywords, PyObject** items,
                                         Py_ssize_t count) {
  if (PYXC_UNLIKELY(!pyxc_function_has_entry(callable, entry))) return pyxc_call(callable, keywords, items, count);
  return ((vectorcallfunc)entry)(callable, items, (size_t)count, NULL);
}

PYXC_INLINE PyObject* pyxc_method_call_expected(void* entry, PyObject* method, int needs_self, PyObject* keywords,
                                                PyObject** items, Py_ssize_t count) {
  if (PYXC_UNLIKELY(!needs_self || !pyxc_function_has_entry(method, entry))) {
    return pyxc_method_call(method, needs_self, keywords, items, count);
  }
  return ((vectorcallfunc)entry)(method, items, (size_t)count, NULL);
}

// `**mapping` in a call: adds its items to the dict `keywords`. Only messages use `callable`.
PYXC_API int pyxc_call_merge_keywords(PyObject* callable, PyObject* keywords, PyObject* mapping);
// `arguments` is any iterable, and `keywords` a dict or NULL.
PYXC_API PyObject* pyxc_call_unpacked(PyObject* callable, PyObject* arguments, PyObject* keywords);

PYXC_END_C

#endif
