// The storage of a typed container as an object, on which runtime/numba/typed.py builds List, Dict and Set.
#include "container_private.h"
#include "pyxc/numba.h"

// Each module has a class of its own, and knows the others' by this name.
#define STORAGE_CLASS "pyxc.ContainerStorage1"

enum { LAST_READING_REQUEST = 1 };

typedef int (*item_server)(pyxc_container handle, int64_t request, int64_t index, PyObject* a, PyObject* b,
                           PyObject** result);

typedef struct {
  PyObject_HEAD pyxc_container handle;
  const char* type;
  item_server serve;
} storage_object;

static const pyxc_storage* storage_in(PyObject* self) { return pyxc_storage_of(((storage_object*)self)->handle); }

static int is_of_list(PyObject* self) { return ((storage_object*)self)->type[0] == 'L'; }

static int holds_item(PyObject* self, Py_ssize_t index) {
  const pyxc_storage* storage = storage_in(self);
  if (index < 0 || index >= pyxc_storage_span(storage)) return 0;
  return is_of_list(self) || (*pyxc_storage_tag(storage, index) & 1);
}

static PyObject* raise_no_item(void) { return PyErr_Format(PyExc_IndexError, "list index out of range"); }

static PyObject* storage_serve(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  if (count != 4) return PyErr_Format(PyExc_TypeError, "serve() takes 4 arguments");
  const Py_ssize_t request = PyLong_AsSsize_t(arguments[0]), index = PyLong_AsSsize_t(arguments[1]);
  if (PyErr_Occurred()) return NULL;
  if (request <= LAST_READING_REQUEST && !holds_item(self, index)) return raise_no_item();
  const storage_object* object = (storage_object*)self;
  PyObject* result;
  return object->serve(object->handle, request, index, arguments[2], arguments[3], &result) == 0 ? result : NULL;
}

static PyObject* storage_remove(PyObject* self, PyObject* position) {
  const Py_ssize_t index = PyLong_AsSsize_t(position);
  if (PyErr_Occurred()) return NULL;
  if (!holds_item(self, index)) return raise_no_item();
  const pyxc_container handle = ((storage_object*)self)->handle;
  if (is_of_list(self)) {
    pyxc_items_remove(handle, index, 1, 1);
  } else {
    storage_in(self)->slots ? pyxc_mapping_remove(handle, index) : pyxc_members_remove(handle, index);
  }
  Py_RETURN_NONE;
}

// The first index from this one on that holds an item, or -1. A negative one counts from the end.
static PyObject* storage_seek(PyObject* self, PyObject* position) {
  Py_ssize_t index = PyLong_AsSsize_t(position);
  if (PyErr_Occurred()) return NULL;
  const Py_ssize_t span = pyxc_storage_span(storage_in(self));
  if (index < 0) index = Py_MAX(index + span, 0);
  while (index < span && !holds_item(self, index)) ++index;
  return PyLong_FromSsize_t(index < span ? index : -1);
}

static Py_ssize_t storage_length(PyObject* self) { return storage_in(self)->size; }

static void storage_dealloc(PyObject* self) {
  pyxc_view_release(((storage_object*)self)->handle);
  PyObject_Free(self);
}

static PyMethodDef storage_methods[] = {{"serve", (PyCFunction)(void (*)(void))storage_serve, METH_FASTCALL, NULL},
                                        {"remove", storage_remove, METH_O, NULL},
                                        {"seek", storage_seek, METH_O, NULL},
                                        {NULL, NULL, 0, NULL}};
static PySequenceMethods storage_sequence = {.sq_length = storage_length};
static PyTypeObject storage_class = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = STORAGE_CLASS,
    .tp_basicsize = sizeof(storage_object),
    .tp_dealloc = storage_dealloc,
    .tp_as_sequence = &storage_sequence,
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_methods = storage_methods,
};

static PyObject* new_storage_object(pyxc_container handle, const char* type, void* serve) {
  if (PyType_Ready(&storage_class) < 0) return NULL;
  storage_object* object = PyObject_New(storage_object, &storage_class);
  if (!object) return NULL;
  pyxc_view_retain(handle);
  object->handle = handle;
  object->type = type;
  object->serve = (item_server)serve;
  return (PyObject*)object;
}

// Calls a function of typed.py with a new storage object, the text of its type and `source`.
static PyObject* call_typed(const char* function, pyxc_container handle, const char* type, void* serve,
                            PyObject* source) {
  PyObject* typed = pyxc_numba_file("typed");
  PyObject* storage = typed ? new_storage_object(handle, type, serve) : NULL;
  PyObject* result = storage ? PyObject_CallMethod(typed, function, "OsO", storage, type, source) : NULL;
  Py_XDECREF(storage);
  Py_XDECREF(typed);
  return result;
}

PyObject* pyxc_typed_to_object(pyxc_container handle, const char* type, void* serve) {
  return call_typed("wrap", handle, type, serve, Py_None);
}

static int is_storage_of(PyObject* storage, const char* type) {
  return storage && strcmp(Py_TYPE(storage)->tp_name, STORAGE_CLASS) == 0 &&
         strcmp(((storage_object*)storage)->type, type) == 0;
}

pyxc_container pyxc_typed_from_object(PyObject* object, pyxc_container empty, const char* type, void* serve) {
  static PyObject* attribute;
  if (!attribute && !(attribute = PyUnicode_InternFromString("_storage"))) return (pyxc_container){NULL};
  PyObject* storage = PyObject_GetAttr(object, attribute);
  if (!is_storage_of(storage, type)) {
    PyErr_Clear();
    Py_XSETREF(storage, call_typed("adopt", empty, type, serve, object));
  }
  pyxc_container handle = {NULL};
  if (is_storage_of(storage, type)) {
    handle = ((storage_object*)storage)->handle;
    pyxc_view_retain(handle);
  } else if (storage) {
    PyErr_Format(PyExc_TypeError, "this %s was filled by a module of another version of pyxc", type);
  }
  Py_XDECREF(storage);
  return handle;
}
