// `for` loops over objects, and unpacking assignments.
#ifndef PYXC_ITERATION_H
#define PYXC_ITERATION_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// Forgets a StopIteration, and gives NULL.
PYXC_API PyObject* pyxc_iterator_ended(void);

// The next item; at the end, NULL without an exception.
PYXC_INLINE PyObject* pyxc_iterator_next(PyObject* iterator) {
  PyObject* item = Py_TYPE(iterator)->tp_iternext(iterator);
  return PYXC_LIKELY(item) ? item : pyxc_iterator_ended();
}

// A loop holds either an exact list or tuple and a position in it, or an iterator and a negative position.
PYXC_API PyObject* pyxc_loop_source(PyObject* iterable);

PYXC_INLINE Py_ssize_t pyxc_loop_start(PyObject* source) {
  return PyList_CheckExact(source) || PyTuple_CheckExact(source) ? 0 : -1;
}

PYXC_INLINE PyObject* pyxc_loop_next(PyObject* source, Py_ssize_t* position) {
  PyObject** items;
  if (*position < 0) return pyxc_iterator_next(source);
  if (*position >= ((PyVarObject*)source)->ob_size) return NULL;
  items = PyList_CheckExact(source) ? ((PyListObject*)source)->ob_item : ((PyTupleObject*)source)->ob_item;
  return Py_NewRef(items[(*position)++]);
}

// Stores `count` new references in `items`, or none if it fails. `items[star]` is a list of what is left over.
PYXC_API int pyxc_unpack(PyObject* iterable, PyObject** items, int count);
PYXC_API int pyxc_unpack_starred(PyObject* iterable, PyObject** items, int count, int star);
#define pyxc_unpacked_item(items, index) ((items)[index])

PYXC_END_C

#endif
