// Slices without a step. Those of the builtin sequences need no slice object.
#include "operands.h"
#include "pyxc/items.h"
#include "short_strings.h"

static Py_ssize_t clip_bound(Py_ssize_t bound, Py_ssize_t length) {
  if (bound < 0) return bound + length < 0 ? 0 : bound + length;
  return bound > length ? length : bound;
}

// Leaves 0 <= *start <= *stop <= length.
static void clip_range(Py_ssize_t* start, Py_ssize_t* stop, Py_ssize_t length) {
  *start = clip_bound(*start, length);
  *stop = clip_bound(*stop, length);
  if (*stop < *start) *stop = *start;
}

static PyObject* slice_none(void) { return PyObject_GetItem(Py_None, Py_None); }

PyObject* pyxc_str_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop) {
  if (container == Py_None) return slice_none();
  Py_ssize_t length = is_plain_str(container) ? PyUnicode_GET_LENGTH(container) : PyUnicode_GetLength(container);
  if (length < 0) return NULL;
  clip_range(&start, &stop, length);
  if (is_ascii_str(container) && stop - start != length)
    return pyxc_ascii_str(ascii_data(container) + start, stop - start);
  return PyUnicode_Substring(container, start, stop);
}

PyObject* pyxc_bytes_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop) {
  if (container == Py_None) return slice_none();
  clip_range(&start, &stop, PyBytes_GET_SIZE(container));
  if (stop - start == PyBytes_GET_SIZE(container) && PyBytes_CheckExact(container)) return Py_NewRef(container);
  return PyBytes_FromStringAndSize(PyBytes_AS_STRING(container) + start, stop - start);
}

PyObject* pyxc_bytearray_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop) {
  if (container == Py_None) return slice_none();
  clip_range(&start, &stop, PyByteArray_GET_SIZE(container));
  return PyByteArray_FromStringAndSize(PyByteArray_AS_STRING(container) + start, stop - start);
}

PyObject* pyxc_list_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop) {
  if (container == Py_None) return slice_none();
  clip_range(&start, &stop, PyList_GET_SIZE(container));
  return PyList_GetSlice(container, start, stop);
}

PyObject* pyxc_tuple_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop) {
  if (container == Py_None) return slice_none();
  clip_range(&start, &stop, PyTuple_GET_SIZE(container));
  return PyTuple_GetSlice(container, start, stop);
}

// Leaves `position` as it is for None.
static int read_bound(PyObject* bound, long long* position) {
  return bound == Py_None || (PyLong_CheckExact(bound) && pyxc_read_short_int(bound, position));
}

PyObject* pyxc_object_get_slice(PyObject* container, PyObject* start, PyObject* stop) {
  long long first = 0;
  long long last = PY_SSIZE_T_MAX;
  if (read_bound(start, &first) && read_bound(stop, &last)) {
    if (PyUnicode_CheckExact(container)) return pyxc_str_get_range(container, first, last);
    if (PyList_CheckExact(container)) return pyxc_list_get_range(container, first, last);
    if (PyTuple_CheckExact(container)) return pyxc_tuple_get_range(container, first, last);
    if (PyBytes_CheckExact(container)) return pyxc_bytes_get_range(container, first, last);
  }
  PyObject* slice = PySlice_New(start, stop, NULL);
  if (!slice) return NULL;
  PyObject* result = PyObject_GetItem(container, slice);
  Py_DECREF(slice);
  return result;
}

int pyxc_object_set_slice(PyObject* container, PyObject* start, PyObject* stop, PyObject* value) {
  PyObject* slice = PySlice_New(start, stop, NULL);
  if (!slice) return -1;
  int status = value ? PyObject_SetItem(container, slice, value) : PyObject_DelItem(container, slice);
  Py_DECREF(slice);
  return status;
}
