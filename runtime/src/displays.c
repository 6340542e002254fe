// Tuple, list, set and dict displays, and the steps that comprehensions and unpacking add to them.
#include "pyxc/displays.h"

#include "pyxc/internals.h"

static PYXC_COLD PyObject* release_items(PyObject** items, Py_ssize_t count) {
  for (Py_ssize_t index = 0; index < count; index++) Py_DECREF(items[index]);
  return NULL;
}

// The collector would stop tracking a tuple that can be in no cycle, but only after it had visited it.
PyObject* pyxc_build_tuple(PyObject** items, Py_ssize_t count) {
  PyObject* tuple = PyTuple_New(count);
  if (!tuple) return release_items(items, count);
  unsigned long flags = 0;
  for (Py_ssize_t index = 0; index < count; index++) {
    PyTuple_SET_ITEM(tuple, index, items[index]);
    flags |= Py_TYPE(items[index])->tp_flags;
  }
  if (count != 0 && !(flags & Py_TPFLAGS_HAVE_GC)) PyObject_GC_UnTrack(tuple);
  return tuple;
}

PyObject* pyxc_build_list(PyObject** items, Py_ssize_t count) {
  PyObject* list = PyList_New(count);
  if (!list) return release_items(items, count);
  for (Py_ssize_t index = 0; index < count; index++) PyList_SET_ITEM(list, index, items[index]);
  return list;
}

PyObject* pyxc_build_set(PyObject** items, Py_ssize_t count) {
  PyObject* set = PySet_New(NULL);
  for (Py_ssize_t index = 0; set && index < count; index++) {
    if (PySet_Add(set, items[index]) < 0) Py_CLEAR(set);
  }
  return set;
}

PyObject* pyxc_build_dict(PyObject** items, Py_ssize_t count) {
  PyObject* dict = PyDict_New();
  for (Py_ssize_t index = 0; dict && index < count; index += 2) {
    if (PyDict_SetItem(dict, items[index], items[index + 1]) < 0) Py_CLEAR(dict);
  }
  return dict;
}

// The first item of each tuple of a description. Anything but a tuple stands for itself.
enum { DATA_TUPLE, DATA_LIST, DATA_SET, DATA_DICT };

PyObject* pyxc_build_data(PyObject* description) {
  if (!PyTuple_CheckExact(description)) return Py_NewRef(description);
  const long tag = PyLong_AsLong(PyTuple_GET_ITEM(description, 0));
  const Py_ssize_t count = PyTuple_GET_SIZE(description) - 1;
  PyObject* sequence = tag == DATA_LIST ? PyList_New(count) : PyTuple_New(count);
  if (!sequence) return NULL;
  PyObject** items = PySequence_Fast_ITEMS(sequence);
  for (Py_ssize_t index = 0; index < count; index++) {
    items[index] = pyxc_build_data(PyTuple_GET_ITEM(description, index + 1));
    if (!items[index]) return release_items(&sequence, 1);
  }
  if (tag == DATA_SET) Py_SETREF(sequence, pyxc_build_set(items, count));
  if (tag == DATA_DICT) Py_SETREF(sequence, pyxc_build_dict(items, count));
  return sequence;
}

int pyxc_display_append(PyObject* display, PyObject* item) {
  Py_ssize_t length = PyList_GET_SIZE(display);
  if (PYXC_UNLIKELY(length >= pyxc_list_capacity(display))) return PyList_Append(display, item);
  Py_SET_SIZE(display, length + 1);
  PyList_SET_ITEM(display, length, Py_NewRef(item));
  return 0;
}

int pyxc_display_extend(PyObject* display, PyObject* iterable) {
  if (Py_TYPE(iterable)->tp_iter || PySequence_Check(iterable)) return pyxc_list_extend_with(display, iterable);
  PyErr_Format(PyExc_TypeError, "Value after * must be an iterable, not %.200s", Py_TYPE(iterable)->tp_name);
  return -1;
}

int pyxc_display_add_all(PyObject* display, PyObject* iterable) {
  PyObject* none = PyObject_CallMethod(display, "update", "(O)", iterable);
  Py_XDECREF(none);
  return none ? 0 : -1;
}

int pyxc_display_update(PyObject* display, PyObject* mapping) {
  if (PyDict_Update(display, mapping) == 0) return 0;
  if (PyErr_ExceptionMatches(PyExc_AttributeError)) {
    PyErr_Format(PyExc_TypeError, "'%.200s' object is not a mapping", Py_TYPE(mapping)->tp_name);
  }
  return -1;
}
