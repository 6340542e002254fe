// Calls of a Python class reach its `__init__` without a tuple of arguments or a search. Each call checks that the
// class still works in the usual way, so later changes to it need not be watched.
#include "class_calls.h"

#include "invocation.h"
#include "lookups.h"
#include "pyxc/classes.h"

// What the call would do if the class had no vectorcall entry.
static PyObject* call_metaclass(PyObject* type, PyObject* const* arguments, Py_ssize_t count, PyObject* names) {
  const Py_ssize_t named_count = names ? PyTuple_GET_SIZE(names) : 0;
  PyObject *positional = PyTuple_New(count), *named = NULL, *result = NULL;
  if (!positional) return NULL;
  for (Py_ssize_t index = 0; index < count; ++index) PyTuple_SET_ITEM(positional, index, Py_NewRef(arguments[index]));
  int status = named_count && !(named = PyDict_New()) ? -1 : 0;
  for (Py_ssize_t index = 0; status == 0 && index < named_count; ++index) {
    status = PyDict_SetItem(named, PyTuple_GET_ITEM(names, index), arguments[count + index]);
  }
  if (status == 0 && Py_EnterRecursiveCall(" while calling a Python object") == 0) {
    result = Py_TYPE(type)->tp_call(type, positional, named);
    Py_LeaveRecursiveCall();
  }
  Py_DECREF(positional);
  Py_XDECREF(named);
  return result;
}

static PYXC_COLD PyObject* refuse_result(PyObject* self, PyObject* result) {
  if (result) PyErr_Format(PyExc_TypeError, "__init__() should return None, not '%.200s'", Py_TYPE(result)->tp_name);
  Py_XDECREF(result);
  Py_DECREF(self);
  return NULL;
}

static PyObject* no_arguments;

static PyObject* call_class(PyObject* callable, PyObject* const* arguments, size_t count, PyObject* names) {
  static pyxc_attribute_site site;
  PyTypeObject* type = (PyTypeObject*)callable;
  const Py_ssize_t positional = PyVectorcall_NARGS(count);
  const int is_usual = type->tp_new == PyBaseObject_Type.tp_new && Py_TYPE(type)->tp_call == PyType_Type.tp_call &&
                       (count & PY_VECTORCALL_ARGUMENTS_OFFSET);
  PyObject* initialiser = is_usual ? pyxc_python_method(&site, type, PYXC_INTERNED("__init__")) : NULL;
  if (!initialiser) return call_metaclass(callable, arguments, positional, names);

  Py_INCREF(initialiser);
  PyObject *self = type->tp_new(type, no_arguments, NULL), *result = NULL;
  if (PYXC_LIKELY(self)) {
    PyObject** items = (PyObject**)arguments - 1;
    PyObject* saved = *items;
    *items = self;
    result = pyxc_entry_of(initialiser)(initialiser, items, (size_t)positional + 1, names);
    *items = saved;
  }
  Py_DECREF(initialiser);
  if (PYXC_UNLIKELY(result != Py_None)) return self ? refuse_result(self, result) : NULL;
  Py_DECREF(result);
  return self;
}

void pyxc_class_shorten_calls(PyObject* made) {
  if (!PyType_Check(made)) return;
  PyTypeObject* type = (PyTypeObject*)made;
  if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || (type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE)) return;
  pyxc_learn_class_operators(type);
  if (!no_arguments) no_arguments = PyTuple_New(0);
  if (!type->tp_vectorcall && type->tp_new == PyBaseObject_Type.tp_new &&
      Py_TYPE(type)->tp_call == PyType_Type.tp_call) {
    type->tp_vectorcall = call_class;
  }
}
