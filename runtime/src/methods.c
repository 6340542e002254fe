// Methods of builtin types. Most call the C function behind CPython's method descriptor, which is found once.
#include "pyxc/methods.h"

#include "direct_call.h"
#include "key_lookups.h"
#include "lookups.h"
#include "pyxc/conversions.h"
#include "pyxc/displays.h"
#include "pyxc/internals.h"

#define TYPE_str PyUnicode_Type
#define TYPE_bytes PyBytes_Type
#define TYPE_bytearray PyByteArray_Type
#define TYPE_list PyList_Type
#define TYPE_tuple PyTuple_Type
#define TYPE_dict PyDict_Type
#define TYPE_set PySet_Type

typedef PyObject* (*fast_function)(PyObject*, PyObject* const*, Py_ssize_t);
typedef PyObject* (*fast_keyword_function)(PyObject*, PyObject* const*, Py_ssize_t, PyObject*);

PyObject* pyxc_call_direct(direct_method* method, PyObject* self, PyObject** arguments, Py_ssize_t count) {
  if (pyxc_check_none_attribute(self, method->name) < 0) return NULL;
  if (PYXC_UNLIKELY(!method->descriptor)) {
    method->descriptor = PyObject_GetAttrString((PyObject*)method->type, method->name);
    if (!method->descriptor) return NULL;
  }
  if (PYXC_LIKELY(Py_IS_TYPE(self, method->type) && Py_IS_TYPE(method->descriptor, &PyMethodDescr_Type))) {
    PyMethodDef* definition = ((PyMethodDescrObject*)method->descriptor)->d_method;
    void (*function)(void) = (void (*)(void))definition->ml_meth;
    int flags = definition->ml_flags;
    if (flags == METH_FASTCALL) return ((fast_function)function)(self, arguments, count);
    if (flags == (METH_FASTCALL | METH_KEYWORDS))
      return ((fast_keyword_function)function)(self, arguments, count, NULL);
    if (flags == METH_NOARGS && count == 0) return definition->ml_meth(self, NULL);
    if (flags == METH_O && count == 1) return definition->ml_meth(self, arguments[0]);
  }
  if (count == 0) return PyObject_Vectorcall(method->descriptor, &self, 1, NULL);
  arguments[-1] = self;
  return PyObject_Vectorcall(method->descriptor, arguments - 1, (size_t)count + 1, NULL);
}

int pyxc_truth_result(PyObject* result) {
  if (!result) return -1;
  int truth = result == Py_True;
  Py_DECREF(result);
  return truth;
}

static Py_ssize_t size_result(PyObject* result) {
  if (!result) return -1;
  Py_ssize_t size = PyLong_AsSsize_t(result);
  Py_DECREF(result);
  return size;
}

#define DEFINE_METHOD(result, type, name, convert)                                      \
  result pyxc_##type##_##name(PyObject* self, PyObject** arguments, Py_ssize_t count) { \
    static direct_method method = {&TYPE_##type, #name, NULL};                          \
    return convert(pyxc_call_direct(&method, self, arguments, count));                  \
  }
#define PYXC_OBJECT_METHOD(type, name) DEFINE_METHOD(PyObject*, type, name, )
#define PYXC_TRUTH_METHOD(type, name) DEFINE_METHOD(int, type, name, pyxc_truth_result)
#define PYXC_SIZE_METHOD(type, name) DEFINE_METHOD(Py_ssize_t, type, name, size_result)
#include "pyxc/direct_methods.h"

// A codec may return an instance of a subclass, which a typed result must not be.
static PyObject* exact_bytes(PyObject* result) {
  if (result && !PyBytes_CheckExact(result)) {
    Py_SETREF(result, PyBytes_FromStringAndSize(PyBytes_AS_STRING(result), PyBytes_GET_SIZE(result)));
  }
  return result;
}

static PyObject* exact_str(PyObject* result) {
  if (result && !PyUnicode_CheckExact(result)) Py_SETREF(result, PyUnicode_FromObject(result));
  return result;
}

DEFINE_METHOD(PyObject*, str, encode, exact_bytes)
DEFINE_METHOD(PyObject*, bytes, decode, exact_str)
DEFINE_METHOD(PyObject*, bytearray, decode, exact_str)

int pyxc_list_append(PyObject* self, PyObject* item) {
  return pyxc_check_none_attribute(self, "append") < 0 ? -1 : pyxc_display_append(self, item);
}

int pyxc_list_extend(PyObject* self, PyObject* iterable) {
  return pyxc_check_none_attribute(self, "extend") < 0 ? -1 : pyxc_list_extend_with(self, iterable);
}

static direct_method list_pop_method = {&PyList_Type, "pop", NULL};

PyObject* pyxc_list_pop(PyObject* self) {
  // A list that is half empty is left to CPython, which shrinks it.
  if (self == Py_None || PyList_GET_SIZE(self) <= pyxc_list_capacity(self) / 2 || PyList_GET_SIZE(self) == 0) {
    return pyxc_call_direct(&list_pop_method, self, NULL, 0);
  }
  Py_ssize_t last = PyList_GET_SIZE(self) - 1;
  PyObject* item = PyList_GET_ITEM(self, last);
  Py_SET_SIZE(self, last);
  return item;
}

PyObject* pyxc_list_pop_index(PyObject* self, Py_ssize_t index) {
  PyObject* arguments[] = {NULL, PyLong_FromSsize_t(index)};
  if (!arguments[1]) return NULL;
  PyObject* item = pyxc_call_direct(&list_pop_method, self, arguments + 1, 1);
  Py_DECREF(arguments[1]);
  return item;
}

PyObject* pyxc_object_append(PyObject* self, PyObject* item) {
  if (PyList_CheckExact(self)) return pyxc_display_append(self, item) < 0 ? NULL : Py_NewRef(Py_None);
  PyObject* arguments[] = {self, item};
  return PyObject_VectorcallMethod(PYXC_INTERNED("append"), arguments, 2, NULL);
}

PyObject* pyxc_object_pop(PyObject* self) {
  return PyList_CheckExact(self) ? pyxc_list_pop(self)
                                 : PyObject_VectorcallMethod(PYXC_INTERNED("pop"), &self, 1, NULL);
}

PyObject* pyxc_dict_get_default(PyObject* self, PyObject* key, PyObject* fallback) {
  if (pyxc_check_none_attribute(self, "get") < 0) return NULL;
  PyObject* value = pyxc_dict_find(self, key);
  if (value != Py_NotImplemented) return Py_NewRef(value ? value : fallback);
  value = PyDict_GetItemWithError(self, key);
  if (value) return Py_NewRef(value);
  return PyErr_Occurred() ? NULL : Py_NewRef(fallback);
}

PyObject* pyxc_dict_setdefault(PyObject* self, PyObject* key, PyObject* fallback) {
  if (pyxc_check_none_attribute(self, "setdefault") < 0) return NULL;
  PyObject* value = pyxc_dict_find(self, key);
  return Py_XNewRef(value && value != Py_NotImplemented ? value : PyDict_SetDefault(self, key, fallback));
}

PyObject* pyxc_object_get_default(PyObject* self, PyObject* key, PyObject* fallback) {
  if (PyDict_CheckExact(self)) return pyxc_dict_get_default(self, key, fallback ? fallback : Py_None);
  PyObject* arguments[] = {self, key, fallback};
  return PyObject_VectorcallMethod(PYXC_INTERNED("get"), arguments, fallback ? 3 : 2, NULL);
}

int pyxc_set_add(PyObject* self, PyObject* item) {
  return pyxc_check_none_attribute(self, "add") < 0 ? -1 : PySet_Add(self, item);
}

int pyxc_set_discard(PyObject* self, PyObject* item) {
  if (self != Py_None && !PySet_Check(item)) return PySet_Discard(self, item) < 0 ? -1 : 0;
  // Only the method looks a set up as the frozenset that equals it.
  static direct_method method = {&PySet_Type, "discard", NULL};
  PyObject* arguments[] = {NULL, item};
  return pyxc_truth_result(pyxc_call_direct(&method, self, arguments + 1, 1));
}

int pyxc_bytearray_append_long(PyObject* self, long item) {
  if (pyxc_check_none_attribute(self, "append") < 0) return -1;
  if ((unsigned long)item > 255) {
    PyErr_SetString(PyExc_ValueError, "byte must be in range(0, 256)");
    return -1;
  }
  Py_ssize_t length = PyByteArray_GET_SIZE(self);
  if (PyByteArray_Resize(self, length + 1) < 0) return -1;
  PyByteArray_AS_STRING(self)[length] = (char)item;
  return 0;
}
