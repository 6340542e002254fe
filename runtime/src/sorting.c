// Computes the keys of a sort once. If key_order.h cannot use them, CPython's own sort is handed them one by one.
#include "pyxc/sorting.h"

#include "comparator_keys.h"
#include "function_private.h"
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

// A `key` function that gives keys which are known already. It lives on the stack, where only the sort sees it.
typedef struct {
  PyObject_HEAD vectorcallfunc entry;
  PyObject** next;
} key_source;

static PyObject* next_key(PyObject* source, PyObject* const* Py_UNUSED(item), size_t Py_UNUSED(count),
                          PyObject* Py_UNUSED(names)) {
  return Py_NewRef(*((key_source*)source)->next++);
}

static int sort_with_known_keys(PyObject* list, PyObject** keys, const sort_options* given) {
  static PyTypeObject type;
  if (!pyxc_type_is_ready(&type)) {
    pyxc_type_start(&type, "pyxc.sort_keys", sizeof(key_source), Py_TPFLAGS_HAVE_VECTORCALL);
    type.tp_vectorcall_offset = offsetof(key_source, entry);
    type.tp_call = PyVectorcall_Call;
    if (PyType_Ready(&type) < 0) return -1;
  }
  key_source source = {.entry = next_key, .next = keys};
  pyxc_start_unfreed((PyObject*)&source, &type);
  PyObject* values[2];
  const int key_comes_first = PyUnicode_READ_CHAR(PyTuple_GET_ITEM(given->keywords, 0), 0) == 'k';
  values[!key_comes_first] = (PyObject*)&source;
  values[key_comes_first] = given->reverse;
  return sort_in_cpython(list, &(sort_options){.keywords = given->keywords, .values = values, .count = given->count});
}

// Gives how many it could compute. The items may lie anywhere in memory, so they are asked for ahead of their turn.
static Py_ssize_t compute_keys(PyObject* function, PyObject** items, Py_ssize_t count, PyObject** keys) {
  enum { AHEAD = 8 };
  for (Py_ssize_t index = 0; index < count; ++index) {
    if (index + AHEAD < count) __builtin_prefetch(items[index + AHEAD]);
    PyObject* arguments[] = {NULL, items[index]};
    if (!(keys[index] = pyxc_invoke(function, NULL, arguments + 1, 1))) return index;
  }
  return count;
}

// No other code can reach `list`.
static int sort_private_list(PyObject* list, const sort_options* options) {
  const Py_ssize_t count = PyList_GET_SIZE(list);
  PyObject** items = ((PyListObject*)list)->ob_item;
  const int is_reversed = options->reverse == Py_True;
  if (options->key == Py_None) {
    return pyxc_order_by_keys(items, items, count, is_reversed) ? 0 : sort_in_cpython(list, options);
  }
  PyObject* comparator = pyxc_comparator_of(options->key);
  PyObject** keys = comparator ? pyxc_comparator_keys(comparator, items, count) : PyMem_New(PyObject*, (size_t)count);
  if (!keys) {
    if (!comparator) PyErr_NoMemory();
    return -1;
  }
  const Py_ssize_t owned = comparator ? 0 : compute_keys(options->key, items, count, keys);
  int status = comparator || owned == count ? 0 : -1;
  if (status == 0 && !pyxc_order_by_keys(items, keys, count, is_reversed)) {
    status = sort_with_known_keys(list, keys, options);
  }
  for (Py_ssize_t index = 0; index < owned; ++index) Py_DECREF(keys[index]);
  PyMem_Free(keys);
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
