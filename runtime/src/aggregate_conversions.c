// Takes Python containers apart for structs, unions, C arrays and ctuples. Generated code converts the members.
#include "pyxc/conversions.h"

static int check_mapping(PyObject* value) {
  if (PyMapping_Check(value)) return 0;
  PyErr_Format(PyExc_TypeError, "Expected a mapping, got %.200s", Py_TYPE(value)->tp_name);
  return -1;
}

PyObject* pyxc_struct_member_from_mapping(PyObject* mapping, PyObject* name) {
  if (check_mapping(mapping) < 0) return NULL;
  PyObject* value = PyObject_GetItem(mapping, name);
  if (!value && PyErr_ExceptionMatches(PyExc_KeyError)) {
    PyErr_Format(PyExc_ValueError, "No value specified for struct attribute '%U'", name);
  }
  return value;
}

static void raise_no_union_member(PyObject** names, Py_ssize_t count) {
  PyObject* listed = PyUnicode_FromString("");
  for (Py_ssize_t index = 0; listed && index < count; index++) {
    Py_SETREF(listed, PyUnicode_FromFormat("%U%s%U", listed, index ? ", " : "", names[index]));
  }
  if (!listed) return;
  PyErr_Format(PyExc_ValueError, "No value specified for any of the union attributes (%U)", listed);
  Py_DECREF(listed);
}

Py_ssize_t pyxc_union_member_index(PyObject* mapping, PyObject** names, Py_ssize_t count) {
  if (check_mapping(mapping) < 0) return -1;
  Py_ssize_t found = -1;
  for (Py_ssize_t index = 0; index < count; index++) {
    int present = PySequence_Contains(mapping, names[index]);
    if (present < 0) return -1;
    if (!present) continue;
    if (found >= 0) {
      PyErr_Format(PyExc_ValueError, "More than one union attribute passed: '%U' and '%U'", names[found], names[index]);
      return -1;
    }
    found = index;
  }
  if (found < 0) raise_no_union_member(names, count);
  return found;
}

// At most `limit` items, so that an endless iterator is an error rather than a hang.
static PyObject* leading_items(PyObject* iterable, Py_ssize_t limit) {
  PyObject* iterator = PyObject_GetIter(iterable);
  if (!iterator) return NULL;
  PyObject* items = PyList_New(0);
  while (items && PyList_GET_SIZE(items) < limit) {
    PyObject* item = PyIter_Next(iterator);
    if (!item) {
      if (PyErr_Occurred()) Py_CLEAR(items);
      break;
    }
    if (PyList_Append(items, item) < 0) Py_CLEAR(items);
    Py_DECREF(item);
  }
  Py_DECREF(iterator);
  if (items) Py_SETREF(items, PyList_AsTuple(items));
  return items;
}

PyObject* pyxc_array_items_from_object(PyObject* value, Py_ssize_t length) {
  PyObject* items = PyTuple_CheckExact(value) || PyList_CheckExact(value) ? PySequence_Tuple(value)
                                                                          : leading_items(value, length + 1);
  if (!items || PyTuple_GET_SIZE(items) == length) return items;
  if (PyTuple_GET_SIZE(items) > length) {
    PyErr_Format(PyExc_IndexError, "too many values found during array assignment, expected %zd", length);
  } else {
    PyErr_Format(PyExc_IndexError, "not enough values found during array assignment, expected %zd, got %zd", length,
                 PyTuple_GET_SIZE(items));
  }
  Py_DECREF(items);
  return NULL;
}

PyObject* pyxc_ctuple_items_from_object(PyObject* value, Py_ssize_t length) {
  if (!PySequence_Check(value)) {
    return PyErr_Format(PyExc_TypeError, "Expected a sequence of size %zd, got %.200s", length,
                        Py_TYPE(value)->tp_name);
  }
  PyObject* items = PySequence_Tuple(value);
  if (!items || PyTuple_GET_SIZE(items) == length) return items;
  PyErr_Format(PyExc_TypeError, "Expected a sequence of size %zd, got size %zd", length, PyTuple_GET_SIZE(items));
  Py_DECREF(items);
  return NULL;
}
