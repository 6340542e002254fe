// Automatic pickling of extension types, driven by their tables of fields. The pickles are those that Cython's modules
// write and read: a call of the module's `__pyx_unpickle_NAME(type, checksum, state)`, where the state is the fields in
// order of name, and then the instance's dict if it has a non-empty one.
#include "extension_private.h"

#define EACH_PICKLED(field, type)                                                                   \
  for (const pyxc_field* field = ((pyxc_type*)(type))->spec->fields; field && field->name; ++field) \
    if (field->flags & PYXC_FIELD_PICKLED)

// The functions are bound to a list: the type, the unpickler, and the checksum once it is known.
enum { TYPE, UNPICKLER, CHECKSUM };

PYXC_COLD static PyObject* field_names(PyObject* type, const char* separator) {
  PyObject* names = PyUnicode_FromString("");
  EACH_PICKLED(field, type) {
    if (!names) break;
    Py_SETREF(names, PyUnicode_FromFormat("%U%s%s", names, PyUnicode_GET_LENGTH(names) ? separator : "", field->name));
  }
  return names;
}

// The first seven hexadecimal digits of a hash of the names.
PYXC_COLD static PyObject* checksum_by(PyObject* type, const char* algorithm) {
  PyObject* checksum = NULL;
  PyObject* names = field_names(type, " ");
  PyObject* library = names ? PyImport_ImportModule("hashlib") : NULL;
  PyObject* hash = library ? PyObject_CallMethod(library, algorithm, "y", PyUnicode_AsUTF8(names)) : NULL;
  PyObject* digest = hash ? PyObject_CallMethod(hash, "hexdigest", NULL) : NULL;
  PyObject* digits = digest ? PyUnicode_Substring(digest, 0, 7) : NULL;
  if (digits) checksum = PyLong_FromUnicodeObject(digits, 16);
  Py_DecRef(digits);
  Py_DecRef(digest);
  Py_DecRef(hash);
  Py_DecRef(library);
  Py_DecRef(names);
  return checksum;
}

// Borrowed.
PYXC_COLD static PyObject* own_checksum(PyObject* context) {
  if (PyList_GET_ITEM(context, CHECKSUM) == Py_None) {
    PyObject* checksum = checksum_by(PyList_GET_ITEM(context, TYPE), "sha256");
    if (!checksum || PyList_SetItem(context, CHECKSUM, checksum) < 0) return NULL;
  }
  return PyList_GET_ITEM(context, CHECKSUM);
}

// Older versions of Cython used other hashes.
PYXC_COLD static int verify_checksum(PyObject* context, PyObject* given) {
  static const char older[][5] = {"sha1", "md5"};
  PyObject* type = PyList_GET_ITEM(context, TYPE);
  PyObject* own = own_checksum(context);
  int equal = own ? PyObject_RichCompareBool(own, given, Py_EQ) : -1;
  for (int index = 0; index < 2 && equal == 0; ++index) {
    PyObject* other = checksum_by(type, older[index]);
    equal = other ? PyObject_RichCompareBool(other, given, Py_EQ) : -1;
    Py_DecRef(other);
  }
  if (equal) return equal < 0 ? -1 : 0;
  PyObject* library = PyImport_ImportModule("pickle");
  PyObject* error = library ? PyObject_GetAttrString(library, "PickleError") : NULL;
  PyObject* names = error ? field_names(type, ", ") : NULL;
  if (names) PyErr_Format(error, "Incompatible checksums (%R vs %R = (%U))", given, own, names);
  Py_DecRef(names);
  Py_DecRef(error);
  Py_DecRef(library);
  return -1;
}

PYXC_COLD static int check_instance(PyObject* type, PyObject* object) {
  if (PyType_IsSubtype(Py_TYPE(object), (PyTypeObject*)type)) return 0;
  PyErr_Format(PyExc_TypeError, "expected %s, got %s", ((PyTypeObject*)type)->tp_name, Py_TYPE(object)->tp_name);
  return -1;
}

// Gives None for an object that has none.
PYXC_COLD static PyObject* instance_dict(PyObject* object) {
  PyObject* dict = PyObject_GetAttrString(object, "__dict__");
  if (dict || !PyErr_ExceptionMatches(PyExc_AttributeError)) return dict;
  PyErr_Clear();
  Py_RETURN_NONE;
}

PYXC_COLD static PyObject* reduce(PyObject* context, PyObject* self) {
  PyObject* type = PyList_GET_ITEM(context, TYPE);
  PyObject *result = NULL, *dict = NULL, *state = NULL;
  PyObject* checksum = check_instance(type, self) == 0 ? own_checksum(context) : NULL;
  PyObject* values = checksum ? PyList_New(0) : NULL;
  if (!values) return NULL;
  // A state that may lead back to the object is set after the object exists.
  int may_be_cyclic = 0;
  EACH_PICKLED(field, type) {
    PyObject* value = ((getter)field->get)(self, (void*)field->offset);
    int status = value ? PyList_Append(values, value) : -1;
    if ((field->flags & PYXC_FIELD_OBJECT) && value != Py_None) may_be_cyclic = 1;
    Py_DecRef(value);
    if (status < 0) goto done;
  }
  if (!(dict = instance_dict(self))) goto done;
  int has_attributes = PyObject_IsTrue(dict);
  if (has_attributes < 0 || (has_attributes && PyList_Append(values, dict) < 0)) goto done;
  if (!(state = PyList_AsTuple(values))) goto done;
  PyObject* unpickler = PyList_GET_ITEM(context, UNPICKLER);
  if (PyList_Check(self) || PyDict_Check(self)) {
    PyObject* items = PyDict_Check(self) ? PyDict_Items(self) : Py_NewRef(self);
    PyObject* iterator = items ? PyObject_GetIter(items) : NULL;
    if (iterator) {
      result = Py_BuildValue("O(OOO)OOO", unpickler, Py_TYPE(self), checksum, Py_None, state,
                             PyList_Check(self) ? iterator : Py_None, PyList_Check(self) ? Py_None : iterator);
    }
    Py_DecRef(iterator);
    Py_DecRef(items);
    goto done;
  }
  result = may_be_cyclic || has_attributes
               ? Py_BuildValue("O(OOO)O", unpickler, Py_TYPE(self), checksum, Py_None, state)
               : Py_BuildValue("O(OOO)", unpickler, Py_TYPE(self), checksum, state);
done:
  Py_DecRef(state);
  Py_DecRef(dict);
  Py_DecRef(values);
  return result;
}

PYXC_COLD static int restore(PyObject* type, PyObject* self, PyObject* state) {
  if (check_instance(type, self) < 0 || check_instance((PyObject*)&PyTuple_Type, state) < 0) return -1;
  Py_ssize_t position = 0;
  EACH_PICKLED(field, type) {
    PyObject* value = PyTuple_GetItem(state, position++);
    if (!value || ((setter)field->set)(self, value, (void*)field->offset) < 0) return -1;
  }
  if (position == PyTuple_GET_SIZE(state)) return 0;
  PyObject* dict = instance_dict(self);
  if (!dict) return -1;
  int status = PyDict_Check(dict) ? PyDict_Update(dict, PyTuple_GET_ITEM(state, position)) : 0;
  Py_DecRef(dict);
  return status;
}

PYXC_COLD static PyObject* set_state(PyObject* context, PyObject* arguments) {
  PyObject *self, *state;
  if (!PyArg_UnpackTuple(arguments, "__setstate__", 2, 2, &self, &state)) return NULL;
  return restore(PyList_GET_ITEM(context, TYPE), self, state) < 0 ? NULL : Py_NewRef(Py_None);
}

PYXC_COLD static PyObject* unpickle(PyObject* context, PyObject* arguments) {
  PyObject* type = PyList_GET_ITEM(context, TYPE);
  PyObject *actual, *checksum, *state;
  if (!PyArg_UnpackTuple(arguments, "unpickle", 3, 3, &actual, &checksum, &state)) return NULL;
  if (verify_checksum(context, checksum) < 0) return NULL;
  PyObject* self = PyObject_CallMethod(type, "__new__", "(O)", actual);
  if (self && state != Py_None && restore(type, self, state) < 0) Py_CLEAR(self);
  return self;
}

PYXC_COLD static PyObject* refuse(PyObject* message, PyObject* arguments) {
  (void)arguments;
  PyErr_SetObject(PyExc_TypeError, message);
  return NULL;
}

// Whether the type's attribute is absent, `object`'s, or one that this file or Cython gave to a base.
PYXC_COLD static int is_default(PyObject* type, const char* name) {
  PyObject* own = PyObject_GetAttrString(type, name);
  PyObject* inherited = own ? PyObject_GetAttrString((PyObject*)&PyBaseObject_Type, name) : NULL;
  PyErr_Clear();
  PyObject* own_name = own && own != inherited ? PyObject_GetAttrString(own, "__name__") : NULL;
  const char* text = own_name ? PyUnicode_AsUTF8(own_name) : NULL;
  PyErr_Clear();
  int result = own == inherited || (text && strstr(text, "_cython__"));
  Py_DecRef(own_name);
  Py_DecRef(inherited);
  Py_DecRef(own);
  return result;
}

PYXC_COLD static int pickles_itself(PyObject* type) {
  return !is_default(type, "__getstate__") || !is_default(type, "__reduce_ex__") || !is_default(type, "__reduce__");
}

PYXC_COLD static int add_method(PyObject* type, const char* name, PyMethodDef* definition, PyObject* context) {
  if (!is_default(type, name)) return 0;
  PyObject* function = PyCFunction_New(definition, context);
  PyObject* method = function ? PyInstanceMethod_New(function) : NULL;
  int status = method ? PyDict_SetItemString(pyxc_type_dict(type), name, method) : -1;
  PyType_Modified((PyTypeObject*)type);
  Py_DecRef(method);
  Py_DecRef(function);
  return status;
}

// A builtin function is pickled as a global only if it is bound to a module, so the context travels in one.
PYXC_COLD static PyObject* unpickle_through(PyObject* holder, PyObject* arguments) {
  PyObject* context = PyObject_GetAttrString(holder, "context");
  PyObject* result = context ? unpickle(context, arguments) : NULL;
  Py_DecRef(context);
  return result;
}

PYXC_COLD static PyObject* add_unpickler(PyObject* type, PyObject* context, PyObject* globals) {
  const char* name = strrchr(((PyTypeObject*)type)->tp_name, '.') + 1;
  size_t room = strlen(name) + sizeof "__pyx_unpickle_";
  PyMethodDef* definition = PyMem_RawMalloc(sizeof *definition + room);
  if (!definition) return PyErr_NoMemory();
  *definition = (PyMethodDef){(char*)(definition + 1), unpickle_through, METH_VARARGS, NULL};
  PyOS_snprintf((char*)(definition + 1), room, "__pyx_unpickle_%s", name);
  PyObject* function = NULL;
  PyObject* holder = PyModule_New(definition->ml_name);
  if (holder && PyModule_AddObjectRef(holder, "context", context) == 0) {
    function = PyCFunction_NewEx(definition, holder, PyDict_GetItemString(globals, "__name__"));
  }
  Py_DecRef(holder);
  if (function && PyDict_SetItemString(globals, definition->ml_name, function) < 0) Py_CLEAR(function);
  return function;
}

PYXC_COLD int pyxc_type_enable_pickling(PyObject* type, PyObject* globals) {
  static PyMethodDef reducer = {"__reduce_cython__", reduce, METH_O, NULL};
  static PyMethodDef restorer = {"__setstate_cython__", set_state, METH_VARARGS, NULL};
  if (pickles_itself(type)) return 0;
  PyObject* context = Py_BuildValue("[OOO]", type, Py_None, Py_None);
  PyObject* unpickler = context ? add_unpickler(type, context, globals) : NULL;
  int failed = !unpickler || PyList_SetItem(context, UNPICKLER, unpickler) < 0 ||
               add_method(type, "__reduce__", &reducer, context) < 0 ||
               add_method(type, "__setstate__", &restorer, context) < 0;
  Py_DecRef(context);
  return -failed;
}

PYXC_COLD int pyxc_type_refuse_pickling(PyObject* type, PyObject* message) {
  static PyMethodDef refusal = {"__reduce_cython__", refuse, METH_VARARGS, NULL};
  if (pickles_itself(type)) return 0;
  return add_method(type, "__reduce__", &refusal, message) < 0 ? -1
                                                               : add_method(type, "__setstate__", &refusal, message);
}
