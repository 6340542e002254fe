// The table of a module's entries, and the conversions at the edge of a kernel.
#include "pyxc/kernel_entries.h"

#include <stdarg.h>

#include "lookups.h"
#include "pyxc/internals.h"

PyObject* pyxc_kernel_table(PyObject* description, Py_ssize_t count, ...) {
  PyObject* addresses = PyTuple_New(count);
  va_list rest;
  va_start(rest, count);
  for (Py_ssize_t index = 0; addresses && index < count; ++index) {
    PyObject* address = PyLong_FromVoidPtr(va_arg(rest, void*));
    PyTuple_SET_ITEM(addresses, index, address);
    if (!address) Py_CLEAR(addresses);
  }
  va_end(rest);
  return addresses ? Py_BuildValue("ON", description, addresses) : NULL;
}

static int refuse_unless_number(PyObject* value) {
  if (PyNumber_Check(value)) return 0;
  PyErr_Format(PyExc_TypeError, "a number is required, not '%s'", Py_TYPE(value)->tp_name);
  return -1;
}

long long pyxc_kernel_unbox_integer(PyObject* value) {
  long long result;
  if (PyLong_Check(value) && pyxc_read_short_int(value, &result)) return result;
  PyObject* integer = refuse_unless_number(value) < 0 ? NULL : PyNumber_Long(value);
  if (!integer) return -1;
  result = (long long)PyLong_AsUnsignedLongLongMask(integer);
  Py_DECREF(integer);
  return result;
}

int pyxc_kernel_unbox_bool(PyObject* value) {
  if (PyBool_Check(value)) return value == Py_True;
  return refuse_unless_number(value) < 0 ? -1 : PyObject_IsTrue(value);
}

int pyxc_kernel_check_tuple(PyObject* value, Py_ssize_t length) {
  if (PyTuple_Check(value) && PyTuple_GET_SIZE(value) == length) return 0;
  PyErr_Format(PyExc_TypeError, "a tuple of %zd items is required", length);
  return -1;
}

Py_ssize_t pyxc_kernel_slice_part(PyObject* value, int which) {
  Py_ssize_t parts[3];
  if (PySlice_Check(value)) return PySlice_Unpack(value, &parts[0], &parts[1], &parts[2]) < 0 ? -1 : parts[which];
  PyErr_SetString(PyExc_TypeError, "a slice is required");
  return -1;
}

PyObject* pyxc_kernel_captured(PyObject* kernel, PyObject* name) {
  PyObject* captured = PyObject_GetAttr(kernel, PYXC_INTERNED("_pyxc_captured"));
  PyObject* value = captured ? PyObject_GetItem(captured, name) : NULL;
  Py_XDECREF(captured);
  return value;
}

static PyObject* call_in_module(const char* module_name, const char* name, PyObject* arguments) {
  PyObject* module = arguments ? PyImport_ImportModule(module_name) : NULL;
  PyObject* function = module ? PyObject_GetAttrString(module, name) : NULL;
  PyObject* result = function ? PyObject_Call(function, arguments, NULL) : NULL;
  Py_XDECREF(function);
  Py_XDECREF(module);
  Py_XDECREF(arguments);
  return result;
}

// The module's own dict is asked each time, so a name that is rebound or patched there is followed.
PyObject* pyxc_kernel_import_name(PyObject* dotted) {
  const Py_ssize_t length = PyUnicode_GET_LENGTH(dotted);
  const Py_ssize_t dot = PyUnicode_FindChar(dotted, '.', 0, length, -1);
  PyObject* found = PyImport_GetModule(dotted);
  if (found || PyErr_Occurred()) return found;
  if (dot < 0) return PyImport_Import(dotted);
  PyObject* owner_name = PyUnicode_Substring(dotted, 0, dot);
  PyObject* owner = owner_name ? pyxc_kernel_import_name(owner_name) : NULL;
  PyObject* name = owner ? PyUnicode_Substring(dotted, dot + 1, length) : NULL;
  found = name ? PyObject_GetAttr(owner, name) : NULL;
  if (!found && name && PyModule_Check(owner) && PyErr_ExceptionMatches(PyExc_AttributeError)) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    found = PyImport_Import(dotted);
    if (found) {
      Py_XDECREF(type), Py_XDECREF(value), Py_XDECREF(traceback);
    } else {
      PyErr_Restore(type, value, traceback);
    }
  }
  Py_XDECREF(name);
  Py_XDECREF(owner);
  Py_XDECREF(owner_name);
  return found;
}

static int has_equal_attribute(PyObject* object, const char* name, PyObject* expected) {
  PyObject* value = PyObject_GetAttrString(object, name);
  const int is_equal = value && PyObject_RichCompareBool(value, expected, Py_EQ) > 0;
  Py_XDECREF(value);
  PyErr_Clear();
  return is_equal;
}

// A class need not be bound to its own name, so it is sought among all that derive from `base`.
static PyObject* find_named_class(PyObject* base, PyObject* module, PyObject* name, PyObject* fields) {
  PyObject* classes = PyObject_CallMethod((PyObject*)&PyType_Type, "__subclasses__", "O", base);
  PyObject* found = NULL;
  for (Py_ssize_t index = classes ? PyList_GET_SIZE(classes) : 0; !found && index-- > 0;) {
    PyObject* each = PyList_GET_ITEM(classes, index);
    const int matches = has_equal_attribute(each, "__qualname__", name) &&
                        has_equal_attribute(each, "__module__", module) && has_equal_attribute(each, "_fields", fields);
    found = matches ? Py_NewRef(each) : find_named_class(each, module, name, fields);
  }
  Py_XDECREF(classes);
  PyErr_Clear();
  return found;
}

PYXC_COLD static PyObject* make_named_class(PyObject* identity, PyObject* fields) {
  PyObject* parts = PyObject_CallMethod(identity, "partition", "s", ":");
  if (!parts) return NULL;
  PyObject* name = PyTuple_GET_ITEM(parts, 2);
  PyObject* found = find_named_class((PyObject*)&PyTuple_Type, PyTuple_GET_ITEM(parts, 0), name, fields);
  if (!found) {
    const Py_ssize_t length = PyUnicode_GET_LENGTH(name);
    PyObject* last = PyUnicode_Substring(name, PyUnicode_FindChar(name, '.', 0, length, -1) + 1, length);
    found = call_in_module("collections", "namedtuple", Py_BuildValue("NO", last, fields));
  }
  Py_DECREF(parts);
  return found;
}

PyObject* pyxc_kernel_named_class(PyObject* identity, PyObject* fields) {
  static PyObject* known;
  if (!known && !(known = PyDict_New())) return NULL;
  PyObject* key = PyTuple_Pack(2, identity, fields);
  PyObject* found = key ? Py_XNewRef(PyDict_GetItem(known, key)) : NULL;
  if (key && !found && (found = make_named_class(identity, fields)) && PyDict_SetItem(known, key, found) < 0) {
    Py_CLEAR(found);
  }
  Py_XDECREF(key);
  return found;
}
