// Computes the keys of a sort once. If key_order.h cannot use them, CPython's own sort is handed them one by one.
#include "pyxc/sorting.h"

#include "invocation.h"
#include "key_order.h"
#include "lookups.h"
#include "pyxc/internals.h"

typedef struct {
  PyObject* keywords;
  PyObject** values;
  Py_ssize_t count;
  PyObject* key;
  PyObject* reverse;
} sort_options;

static sort_options read_options(PyObject* keywords, PyObject** values, Py_ssize_t count) {
  sort_options options = {keywords, values, count, Py_None, Py_False};
  for (Py_ssize_t index = 0; index < count; ++index) {
    const int is_key = PyUnicode_READ_CHAR(PyTuple_GET_ITEM(keywords, index), 0) == 'k';
    *(is_key ? &options.key : &options.reverse) = values[index];
  }
  return options;
}

static PyObject* call_own_sort(PyObject* self, const sort_options* options) {
  PyObject* arguments[3] = {self};
  for (Py_ssize_t index = 0; index < options->count; ++index) arguments[index + 1] = options->values[index];
  return PyObject_VectorcallMethod(PYXC_INTERNED("sort"), arguments, 1, options->count ? options->keywords : NULL);
}

static int sort_in_cpython(PyObject* list, const sort_options* options) {
  PyObject* none = call_own_sort(list, options);
  Py_XDECREF(none);
  return none ? 0 : -1;
}

static PyObject* next_key(PyObject* iterator, PyObject* Py_UNUSED(item)) {
  PyObject* key = Py_TYPE(iterator)->tp_iternext(iterator);
  if (!key) PyErr_SetString(PyExc_ValueError, "list modified during sort");
  return key;
}

static int sort_with_known_keys(PyObject* list, PyObject* keys, const sort_options* given) {
  static PyMethodDef definition = {"key", next_key, METH_O, NULL};
  PyObject* iterator = PyObject_GetIter(keys);
  PyObject* key = iterator ? PyCFunction_New(&definition, iterator) : NULL;
  Py_XDECREF(iterator);
  if (!key) return -1;
  PyObject* values[2];
  const int key_comes_first = PyUnicode_READ_CHAR(PyTuple_GET_ITEM(given->keywords, 0), 0) == 'k';
  values[!key_comes_first] = key;
  values[key_comes_first] = given->reverse;
  const sort_options options = {given->keywords, values, given->count, key, given->reverse};
  const int status = sort_in_cpython(list, &options);
  Py_DECREF(key);
  return status;
}

// No other code can reach `list`.
static int sort_private_list(PyObject* list, const sort_options* options) {
  const Py_ssize_t count = PyList_GET_SIZE(list);
  PyObject** items = ((PyListObject*)list)->ob_item;
  const int is_reversed = options->reverse == Py_True;
  if (options->key == Py_None) {
    return pyxc_order_by_keys(items, items, count, is_reversed) ? 0 : sort_in_cpython(list, options);
  }
  PyObject* keys = PyList_New(count);
  if (!keys) return -1;
  PyObject_GC_UnTrack(keys);  // or the collector could show it with its gaps
  int status = 0;
  for (Py_ssize_t index = 0; status == 0 && index < count; ++index) {
    PyObject* arguments[] = {NULL, items[index]};
    PyObject* key = pyxc_invoke(options->key, NULL, arguments + 1, 1);
    PyList_SET_ITEM(keys, index, key);
    if (!key) status = -1;
  }
  if (status == 0 && !pyxc_order_by_keys(items, ((PyListObject*)keys)->ob_item, count, is_reversed)) {
    status = sort_with_known_keys(list, keys, options);
  }
  Py_DECREF(keys);
  return status;
}

// A short list would not repay the survey of its keys.
static int is_worth_unboxing(PyObject* list, const sort_options* options) {
  enum { FEWEST_ITEMS = 16 };
  return PyList_GET_SIZE(list) >= FEWEST_ITEMS && PyBool_Check(options->reverse);
}

PyObject* pyxc_sorted(PyObject* iterable, PyObject* keywords, PyObject** values, Py_ssize_t count) {
  const sort_options options = read_options(keywords, values, count);
  PyObject* list = PySequence_List(iterable);
  if (!list) return NULL;
  int status;
  if (is_worth_unboxing(list, &options)) {
    PyObject_GC_UnTrack(list);
    status = sort_private_list(list, &options);
    PyObject_GC_Track(list);
  } else {
    status = count ? sort_in_cpython(list, &options) : PyList_Sort(list);
  }
  if (status < 0) Py_CLEAR(list);
  return list;
}

// As in CPython, the list looks empty meanwhile, and what is put in it is an error and is lost.
PyObject* pyxc_sort_method(PyObject* self, PyObject* keywords, PyObject** values, Py_ssize_t count) {
  const sort_options options = read_options(keywords, values, count);
  if (!PyList_CheckExact(self) || !is_worth_unboxing(self, &options)) return call_own_sort(self, &options);
  PyObject* hidden = PyList_New(0);
  if (!hidden) return NULL;
  PyObject_GC_UnTrack(hidden);
  pyxc_list_mark_unchanged(hidden);
  pyxc_list_swap_items(self, hidden);
  int status = sort_private_list(hidden, &options);
  pyxc_list_swap_items(self, hidden);
  if (status == 0 && !pyxc_list_is_unchanged(hidden)) {
    PyErr_SetString(PyExc_ValueError, "list modified during sort");
    status = -1;
  }
  Py_DECREF(hidden);
  return status < 0 ? NULL : Py_NewRef(Py_None);
}
