// Steps iterators, and unpacks iterables into a fixed number of items.
#include "pyxc/iteration.h"

#include "pyxc/module.h"

PyObject* pyxc_iterator_ended(void) {
  if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_StopIteration)) PyErr_Clear();
  return NULL;
}

PyObject* pyxc_loop_source(PyObject* iterable) {
  return pyxc_loop_start(iterable) == 0 ? Py_NewRef(iterable) : PyObject_GetIter(iterable);
}

static int release_items(PyObject** items, int count) {
  while (count > 0) Py_DecRef(items[--count]);
  return -1;
}

static PyObject* unpacking_iterator(PyObject* iterable) {
  if (pyxc_cython_wording || Py_TYPE(iterable)->tp_iter || PySequence_Check(iterable))
    return PyObject_GetIter(iterable);
  return PyErr_Format(PyExc_TypeError, "cannot unpack non-iterable %.200s object", Py_TYPE(iterable)->tp_name);
}

static void raise_too_few(const char* qualifier, int expected, Py_ssize_t found) {
  if (pyxc_cython_wording) {
    PyErr_Format(PyExc_ValueError, "need more than %zd value%s to unpack", found, found == 1 ? "" : "s");
    return;
  }
  PyErr_Format(PyExc_ValueError, "not enough values to unpack (expected %s%d, got %zd)", qualifier, expected, found);
}

static void raise_too_many(PyObject* iterable, int expected) {
  if (PY_VERSION_HEX >= 0x030E0000 && !pyxc_cython_wording &&
      (pyxc_loop_start(iterable) == 0 || PyDict_CheckExact(iterable))) {
    PyErr_Format(PyExc_ValueError, "too many values to unpack (expected %d, got %zd)", expected,
                 PyObject_Size(iterable));
  } else {
    PyErr_Format(PyExc_ValueError, "too many values to unpack (expected %d)", expected);
  }
}

static int take_items(PyObject* iterator, PyObject** items, int count, const char* qualifier, int expected) {
  for (int index = 0; index < count; ++index) {
    items[index] = pyxc_iterator_next(iterator);
    if (items[index]) continue;
    if (!PyErr_Occurred()) raise_too_few(qualifier, expected, index);
    return release_items(items, index);
  }
  return 0;
}

static PYXC_NOINLINE int unpack_iterable(PyObject* iterable, PyObject** items, int count) {
  PyObject* iterator = unpacking_iterator(iterable);
  if (!iterator) return -1;
  int status = take_items(iterator, items, count, "", count);
  if (status == 0) {
    PyObject* surplus = pyxc_iterator_next(iterator);
    if (surplus) raise_too_many(iterable, count);
    Py_XDECREF(surplus);
    if (PyErr_Occurred()) status = release_items(items, count);
  }
  Py_DECREF(iterator);
  return status;
}

int pyxc_unpack(PyObject* iterable, PyObject** items, int count) {
  if (pyxc_loop_start(iterable) < 0 || Py_SIZE(iterable) != count) return unpack_iterable(iterable, items, count);
  PyObject** source = PySequence_Fast_ITEMS(iterable);
  for (int index = 0; index < count; ++index) items[index] = Py_NewRef(source[index]);
  return 0;
}

int pyxc_unpack_starred(PyObject* iterable, PyObject** items, int count, int star) {
  PyObject* iterator = unpacking_iterator(iterable);
  if (!iterator) return -1;
  const int status = take_items(iterator, items, star, "at least ", count - 1);
  PyObject* rest = status == 0 ? PySequence_List(iterator) : NULL;
  Py_DECREF(iterator);
  if (!rest) return status == 0 ? release_items(items, star) : -1;

  items[star] = rest;
  const int trailing = count - star - 1;
  const Py_ssize_t kept = PyList_GET_SIZE(rest) - trailing;
  if (kept < 0) {
    raise_too_few("at least ", count - 1, star + PyList_GET_SIZE(rest));
    return release_items(items, star + 1);
  }
  for (int index = 0; index < trailing; ++index) items[star + 1 + index] = PyList_GET_ITEM(rest, kept + index);
  Py_SET_SIZE(rest, kept);
  return 0;
}
