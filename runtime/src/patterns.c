// Mapping and class patterns: finds the values that their inner patterns test.
#include "pyxc/patterns.h"

int pyxc_match_is_instance(PyObject* subject, PyObject* cls) {
  if ((PyObject*)Py_TYPE(subject) == cls) return 1;
  if (PyType_Check(cls)) return PyObject_IsInstance(subject, cls);
  PyErr_SetString(PyExc_TypeError, PY_VERSION_HEX >= 0x030F0000   ? "class pattern must refer to a class"
                                   : PY_VERSION_HEX >= 0x030C0000 ? "called match pattern must be a class"
                                                                  : "called match pattern must be a type");
  return -1;
}

PyObject* pyxc_match_item(PyObject* sequence, Py_ssize_t index) {
  if (PyTuple_CheckExact(sequence) && index < PyTuple_GET_SIZE(sequence)) {
    return Py_NewRef(PyTuple_GET_ITEM(sequence, index));
  }
  PyObject* key = PyLong_FromSsize_t(index);
  if (key == NULL) return NULL;
  PyObject* item = PyObject_GetItem(sequence, key);
  Py_DECREF(key);
  return item;
}

// Drops a tuple that is partly filled. A missing value is no error, only a failure to match.
static PyObject* abandon_values(PyObject* values) {
  const int failed = PyErr_Occurred() != NULL;
  Py_DECREF(values);
  return failed ? NULL : Py_NewRef(Py_None);
}

// Whether the item at `index` equals one before it; -1 on error.
static int repeats_earlier(PyObject* items, Py_ssize_t index) {
  PyObject* item = PyTuple_GET_ITEM(items, index);
  for (Py_ssize_t earlier = 0; earlier < index; ++earlier) {
    const int equal = PyObject_RichCompareBool(PyTuple_GET_ITEM(items, earlier), item, Py_EQ);
    if (equal != 0) return equal;
  }
  return 0;
}

// NULL without an exception if the key is absent. `get` is used so that `__missing__` adds no key.
static PyObject* value_for_key(PyObject* mapping, PyObject* key) {
  if (PyDict_CheckExact(mapping)) return Py_XNewRef(PyDict_GetItemWithError(mapping, key));
  PyObject* absent = PyObject_CallNoArgs((PyObject*)&PyBaseObject_Type);
  if (absent == NULL) return NULL;
  PyObject* value = PyObject_CallMethod(mapping, "get", "OO", key, absent);
  if (value == absent) Py_CLEAR(value);
  Py_DECREF(absent);
  return value;
}

PyObject* pyxc_match_keys(PyObject* mapping, PyObject* keys) {
  PyObject* values = PyTuple_New(PyTuple_GET_SIZE(keys));
  if (values == NULL) return NULL;
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(keys); ++index) {
    PyObject* key = PyTuple_GET_ITEM(keys, index);
    const int repeated = repeats_earlier(keys, index);
    if (repeated > 0) PyErr_Format(PyExc_ValueError, "mapping pattern checks duplicate key (%R)", key);
    PyObject* value = repeated == 0 ? value_for_key(mapping, key) : NULL;
    if (value == NULL) return abandon_values(values);
    PyTuple_SET_ITEM(values, index, value);
  }
  return values;
}

PyObject* pyxc_match_rest(PyObject* mapping, PyObject* keys) {
  PyObject* rest = PyDict_New();
  if (rest != NULL && PyDict_Update(rest, mapping) < 0) Py_CLEAR(rest);
  for (Py_ssize_t index = 0; rest != NULL && index < PyTuple_GET_SIZE(keys); ++index) {
    if (PyDict_DelItem(rest, PyTuple_GET_ITEM(keys, index)) < 0) Py_CLEAR(rest);
  }
  return rest;
}

// For these, as in `int(x)`, the one positional pattern tests the subject itself.
static int matches_itself(PyTypeObject* type) {
  return PyType_FastSubclass(type, Py_TPFLAGS_LONG_SUBCLASS | Py_TPFLAGS_LIST_SUBCLASS | Py_TPFLAGS_TUPLE_SUBCLASS |
                                       Py_TPFLAGS_BYTES_SUBCLASS | Py_TPFLAGS_UNICODE_SUBCLASS |
                                       Py_TPFLAGS_DICT_SUBCLASS) ||
         PyType_IsSubtype(type, &PyFloat_Type) || PyType_IsSubtype(type, &PyByteArray_Type) ||
         PyType_IsSubtype(type, &PySet_Type) || PyType_IsSubtype(type, &PyFrozenSet_Type);
}

// The attributes that the first `count` positional patterns stand for. Sets `*itself` if the subject is to be used.
static PyObject* positional_names(PyTypeObject* type, Py_ssize_t count, int* itself) {
  static PyObject* attribute;
  if (attribute == NULL && (attribute = PyUnicode_InternFromString("__match_args__")) == NULL) return NULL;
  PyObject* declared = PyObject_GetAttr((PyObject*)type, attribute);
  if (declared == NULL) {
    if (!PyErr_ExceptionMatches(PyExc_AttributeError)) return NULL;
    PyErr_Clear();
    *itself = matches_itself(type);
    declared = *itself ? PyTuple_Pack(1, Py_None) : PyTuple_New(0);
    if (declared == NULL) return NULL;
  }
  PyObject* names = NULL;
  if (!PyTuple_CheckExact(declared)) {
    PyErr_Format(PyExc_TypeError, "%s.__match_args__ must be a tuple (got %s)", type->tp_name,
                 Py_TYPE(declared)->tp_name);
  } else if (PyTuple_GET_SIZE(declared) < count) {
    const Py_ssize_t allowed = PyTuple_GET_SIZE(declared);
    PyErr_Format(PyExc_TypeError, "%s() accepts %zd positional sub-pattern%s (%zd given)", type->tp_name, allowed,
                 allowed == 1 ? "" : "s", count);
  } else {
    names = PyTuple_GetSlice(declared, 0, count);
  }
  Py_DECREF(declared);
  return names;
}

// NULL without an exception if the subject lacks the attribute.
static PyObject* value_for_name(PyObject* subject, PyTypeObject* type, PyObject* names, Py_ssize_t index) {
  PyObject* name = PyTuple_GET_ITEM(names, index);
  if (!PyUnicode_CheckExact(name)) {
    return PyErr_Format(PyExc_TypeError, "__match_args__ elements must be strings (got %s)", Py_TYPE(name)->tp_name);
  }
  const int repeated = repeats_earlier(names, index);
  if (repeated > 0)
    PyErr_Format(PyExc_TypeError, "%s() got multiple sub-patterns for attribute %R", type->tp_name, name);
  if (repeated != 0) return NULL;
  PyObject* value = PyObject_GetAttr(subject, name);
  if (value == NULL && PyErr_ExceptionMatches(PyExc_AttributeError)) PyErr_Clear();
  return value;
}

static PyObject* values_for_names(PyObject* subject, PyTypeObject* type, PyObject* names, int first_is_itself) {
  PyObject* values = PyTuple_New(PyTuple_GET_SIZE(names));
  if (values == NULL) return NULL;
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(names); ++index) {
    PyObject* value = index == 0 && first_is_itself ? Py_NewRef(subject) : value_for_name(subject, type, names, index);
    if (value == NULL) return abandon_values(values);
    PyTuple_SET_ITEM(values, index, value);
  }
  return values;
}

PyObject* pyxc_match_attributes(PyObject* subject, PyObject* cls, Py_ssize_t positional, PyObject* names) {
  const int is_instance = pyxc_match_is_instance(subject, cls);
  if (is_instance <= 0) return is_instance < 0 ? NULL : Py_NewRef(Py_None);
  PyTypeObject* type = (PyTypeObject*)cls;
  if (positional == 0) return values_for_names(subject, type, names, 0);

  int first_is_itself = 0;
  PyObject* leading = positional_names(type, positional, &first_is_itself);
  if (leading == NULL) return NULL;
  PyObject* all_names = PySequence_Concat(leading, names);
  Py_DECREF(leading);
  if (all_names == NULL) return NULL;
  PyObject* values = values_for_names(subject, type, all_names, first_is_itself);
  Py_DECREF(all_names);
  return values;
}
