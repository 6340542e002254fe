// Calls of objects and methods through the vectorcall protocol, and calls with `*` and `**` arguments.
#include "pyxc/calls.h"

#include "invocation.h"
#include "lookups.h"
#include "pyxc/internals.h"

PyObject* pyxc_call(PyObject* callable, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  return pyxc_invoke(callable, keywords, items, count);
}

PyObject* pyxc_call0(PyObject* callable) {
  PyObject* items[] = {NULL};
  return pyxc_invoke(callable, NULL, items + 1, 0);
}

PyObject* pyxc_call1(PyObject* callable, PyObject* first) {
  PyObject* items[] = {NULL, first};
  return pyxc_invoke(callable, NULL, items + 1, 1);
}

PyObject* pyxc_call2(PyObject* callable, PyObject* first, PyObject* second) {
  PyObject* items[] = {NULL, first, second};
  return pyxc_invoke(callable, NULL, items + 1, 2);
}

PyObject* pyxc_method_find(PyObject* self, PyObject* name, int* needs_self) {
  PyObject* method = NULL;
  *needs_self = pyxc_unbound_method(self, name, &method);
  return method;
}

PyObject* pyxc_method_call(PyObject* method, int needs_self, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  return pyxc_invoke(method, keywords, items + !needs_self, count - !needs_self);
}

PYXC_INLINE PyObject* invoke_method(PyObject* name, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  PyObject* method = NULL;
  const int skipped = !pyxc_unbound_method(items[0], name, &method);
  if (!method) return NULL;
  PyObject* result = pyxc_invoke(method, keywords, items + skipped, count - skipped);
  Py_DECREF(method);
  return result;
}

PyObject* pyxc_call_method(PyObject* name, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  return invoke_method(name, keywords, items, count);
}

PyObject* pyxc_call_method0(PyObject* self, PyObject* name) {
  PyObject* items[] = {NULL, self};
  return invoke_method(name, NULL, items + 1, 1);
}

PyObject* pyxc_call_method1(PyObject* self, PyObject* name, PyObject* first) {
  PyObject* items[] = {NULL, self, first};
  return invoke_method(name, NULL, items + 1, 2);
}

// "module.name()", or what `str` gives for a callable without a name.
static PyObject* describe_callable(PyObject* callable) {
  PyObject* name = pyxc_attribute_if_any(callable, PYXC_INTERNED("__qualname__"));
  if (!name) return PyErr_Occurred() ? NULL : PyObject_Str(callable);
  PyObject* module = pyxc_attribute_if_any(callable, PYXC_INTERNED("__module__"));
  PyObject* text = NULL;
  if (module && PyUnicode_Check(module) && PyUnicode_CompareWithASCIIString(module, "builtins") != 0) {
    text = PyUnicode_FromFormat("%U.%S()", module, name);
  } else if (!PyErr_Occurred()) {
    text = PyUnicode_FromFormat("%S()", name);
  }
  Py_XDECREF(module);
  Py_DECREF(name);
  return text;
}

// `format` has a place for the callable and one for `detail`.
static PYXC_COLD int raise_bad_call(PyObject* callable, const char* format, const void* detail) {
  PyObject* description = describe_callable(callable);
  if (description) PyErr_Format(PyExc_TypeError, format, description, detail);
  Py_XDECREF(description);
  return -1;
}

// Python 3.15 no longer names the callable.
static PYXC_COLD int raise_not_unpackable(PyObject* callable, const char* need, PyObject* value) {
  const int is_named = PY_VERSION_HEX < 0x030F0000;
  PyObject* subject = is_named ? describe_callable(callable) : PyUnicode_FromString("Value");
  if (subject) {
    PyErr_Format(PyExc_TypeError, "%U%s after %s, not %.200s", subject, is_named ? " argument" : "", need,
                 Py_TYPE(value)->tp_name);
  }
  Py_XDECREF(subject);
  return -1;
}

static int merge_keyword(PyObject* callable, PyObject* keywords, PyObject* mapping, PyObject* key) {
  const int is_repeated = PyDict_Contains(keywords, key);
  if (is_repeated < 0) return -1;
  if (is_repeated) return raise_bad_call(callable, "%U got multiple values for keyword argument '%S'", key);
  // A subclass of dict that keeps the iteration of dict is read as a dict, whatever its `__getitem__` does.
  const int is_plain = PyDict_Check(mapping) && Py_TYPE(mapping)->tp_iter == PyDict_Type.tp_iter;
  PyObject* value = is_plain ? PyDict_Type.tp_as_mapping->mp_subscript(mapping, key) : PyObject_GetItem(mapping, key);
  const int status = value ? PyDict_SetItem(keywords, key, value) : -1;
  Py_XDECREF(value);
  return status;
}

int pyxc_call_merge_keywords(PyObject* callable, PyObject* keywords, PyObject* mapping) {
  const int is_plain = PyDict_Check(mapping) && Py_TYPE(mapping)->tp_iter == PyDict_Type.tp_iter;
  if (is_plain && PyDict_GET_SIZE(keywords) == 0) return PyDict_Update(keywords, mapping);
  PyObject* keys = is_plain ? PyDict_Keys(mapping) : PyMapping_Keys(mapping);
  if (!keys) {
    if (!PyErr_ExceptionMatches(PyExc_AttributeError)) return -1;
    PyErr_Clear();
    return raise_not_unpackable(callable, "** must be a mapping", mapping);
  }
  int status = 0;
  for (Py_ssize_t index = 0; status == 0 && index < PyList_GET_SIZE(keys); ++index) {
    PyObject* key = Py_NewRef(PyList_GET_ITEM(keys, index));
    status = merge_keyword(callable, keywords, mapping, key);
    Py_DECREF(key);
  }
  Py_DECREF(keys);
  return status;
}

PyObject* pyxc_call_unpacked(PyObject* callable, PyObject* arguments, PyObject* keywords) {
  if (PyTuple_CheckExact(arguments)) return PyObject_Call(callable, arguments, keywords);
  if (!Py_TYPE(arguments)->tp_iter && !PySequence_Check(arguments)) {
    raise_not_unpackable(callable, "* must be an iterable", arguments);
    return NULL;
  }
  PyObject* tuple = PySequence_Tuple(arguments);
  PyObject* result = tuple ? PyObject_Call(callable, tuple, keywords) : NULL;
  Py_XDECREF(tuple);
  return result;
}
