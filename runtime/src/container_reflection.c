// Python's own lists and sets as the arguments of kernels.
#include "container_private.h"

typedef int (*list_maker)(pyxc_container handle, PyObject** result);

typedef struct {
  PyObject* object;
  pyxc_container handle;
  pyxc_container original;  // A copy, by which a change is seen at no cost to the kernel.
  list_maker to_list;
} reflection;

// Those of the innermost call on this thread, as capsules, by their object and type. Null outside any call.
static _Thread_local PyObject* current_reflections;

PyObject* pyxc_reflection_begin(void) {
  PyObject* reflections = PyDict_New();
  if (!reflections) return NULL;
  PyObject* outer = current_reflections ? current_reflections : Py_NewRef(Py_None);
  current_reflections = reflections;
  return outer;
}

static int has_changed(const reflection* entry) {
  const pyxc_storage *now = pyxc_storage_of(entry->handle), *before = pyxc_storage_of(entry->original);
  const Py_ssize_t span = pyxc_storage_span(now);
  if (span != pyxc_storage_span(before)) return 1;
  return span != 0 && memcmp(now->items, before->items, span * now->item_size) != 0;
}

static int write_back(const reflection* entry) {
  PyObject* items;
  if (entry->to_list(entry->handle, &items) != 0) return -1;
  int status;
  if (PyList_Check(entry->object)) {
    status = PyList_SetSlice(entry->object, 0, PY_SSIZE_T_MAX, items);
  } else {
    status = PySet_Clear(entry->object);
    for (Py_ssize_t index = 0; status == 0 && index < PyList_GET_SIZE(items); ++index) {
      status = PySet_Add(entry->object, PyList_GET_ITEM(items, index));
    }
  }
  Py_DECREF(items);
  return status;
}

int pyxc_reflection_end(PyObject* outer) {
  PyObject* reflections = current_reflections;
  current_reflections = outer == Py_None ? NULL : Py_NewRef(outer);
  PyObject *type, *value, *traceback, *capsule;
  PyErr_Fetch(&type, &value, &traceback);
  int status = 0;
  for (Py_ssize_t position = 0; status == 0 && PyDict_Next(reflections, &position, NULL, &capsule);) {
    const reflection* entry = PyCapsule_GetPointer(capsule, NULL);
    if (has_changed(entry)) status = write_back(entry);
  }
  Py_DECREF(reflections);
  if (type) PyErr_Restore(type, value, traceback);
  return status;
}

// Converting 2.5 to the type of the 1 before it would lose its value without a word.
static int check_same_type(PyObject* first, PyObject* item, const char* container) {
  if (first == Py_None || item == Py_None) return 0;
  if (Py_TYPE(first) != Py_TYPE(item) && !(PyFloat_Check(first) && PyFloat_Check(item))) {
    PyErr_Format(PyExc_TypeError, "can't unbox heterogeneous %s: %s != %s", container, Py_TYPE(first)->tp_name,
                 Py_TYPE(item)->tp_name);
    return -1;
  }
  if (!PyTuple_Check(first) || PyTuple_GET_SIZE(first) != PyTuple_GET_SIZE(item)) return 0;
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(first); ++index) {
    if (check_same_type(PyTuple_GET_ITEM(first, index), PyTuple_GET_ITEM(item, index), container) < 0) return -1;
  }
  return 0;
}

PyObject* pyxc_reflection_items(PyObject* object, int is_set) {
  const char* container = is_set ? "set" : "list";
  if (!(is_set ? PySet_Check(object) : PyList_Check(object))) {
    return PyErr_Format(PyExc_TypeError, "expected a %s, got %s", container, Py_TYPE(object)->tp_name);
  }
  PyObject* items = PySequence_Tuple(object);
  for (Py_ssize_t index = 1; items && index < PyTuple_GET_SIZE(items); ++index) {
    if (check_same_type(PyTuple_GET_ITEM(items, 0), PyTuple_GET_ITEM(items, index), container) < 0) Py_CLEAR(items);
  }
  return items;
}

static void destroy_reflection(PyObject* capsule) {
  reflection* entry = PyCapsule_GetPointer(capsule, NULL);
  pyxc_storage_of(entry->handle)->reflected = NULL;
  pyxc_view_release(entry->handle);
  pyxc_view_release(entry->original);
  Py_DECREF(entry->object);
  PyMem_Free(entry);
}

static PyObject* new_reflection(pyxc_container handle, PyObject* object, list_maker to_list) {
  reflection* entry = PyMem_Malloc(sizeof *entry);
  if (!entry) return PyErr_NoMemory();
  *entry = (reflection){object, handle, pyxc_container_copy(handle), to_list};
  PyObject* capsule = entry->original.owner ? PyCapsule_New(entry, NULL, destroy_reflection) : NULL;
  if (!capsule) {
    pyxc_view_release(entry->original);
    PyMem_Free(entry);
    return NULL;
  }
  pyxc_view_retain(handle);
  pyxc_storage_of(handle)->reflected = Py_NewRef(object);
  return capsule;
}

pyxc_container pyxc_reflection_add(pyxc_container handle, PyObject* object, void* to_list) {
  if (current_reflections) {
    const void* const identity[] = {object, to_list};
    PyObject* key = PyBytes_FromStringAndSize((const char*)identity, sizeof identity);
    PyObject* made = key ? new_reflection(handle, object, (list_maker)to_list) : NULL;
    PyObject* kept = made ? PyDict_SetDefault(current_reflections, key, made) : NULL;
    handle = kept ? ((reflection*)PyCapsule_GetPointer(kept, NULL))->handle : (pyxc_container){NULL};
    Py_XDECREF(key);
    Py_XDECREF(made);
  }
  pyxc_view_retain(handle);
  return handle;
}

PyObject* pyxc_reflection_object(pyxc_container handle, int is_set, void* to_list) {
  PyObject* result = pyxc_storage_of(handle)->reflected;
  if (result) return Py_NewRef(result);
  if (((list_maker)to_list)(handle, &result) != 0) return NULL;
  if (is_set) Py_SETREF(result, PySet_New(result));
  return result;
}
