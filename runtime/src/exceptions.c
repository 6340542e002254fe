// Raises exceptions, and keeps `sys.exc_info()` right while handlers run.
#include "pyxc/exceptions.h"

#include "lookups.h"
#include "pyxc/internals.h"
#include "pyxc/module.h"

// `made` is what calling the exception class `kind` gave.
static PyObject* checked_instance(PyObject* kind, PyObject* made) {
  if (!made || PyExceptionInstance_Check(made)) return made;
  PyErr_Format(PyExc_TypeError, "calling %R should have returned an instance of BaseException, not %R", kind,
               Py_TYPE(made));
  Py_DECREF(made);
  return NULL;
}

static PyObject* instance_of(PyObject* exception, const char* complaint) {
  if (PyExceptionInstance_Check(exception)) return Py_NewRef(exception);
  if (PyExceptionClass_Check(exception)) return checked_instance(exception, PyObject_CallNoArgs(exception));
  return PyErr_Format(PyExc_TypeError, "%s must derive from BaseException", complaint);
}

void pyxc_raise(PyObject* exception) {
  PyObject* instance = instance_of(exception, "exceptions");
  if (!instance) return;
  PyErr_SetObject((PyObject*)Py_TYPE(instance), instance);
  Py_DECREF(instance);
}

void pyxc_raise_from(PyObject* exception, PyObject* cause) {
  PyObject* instance = instance_of(exception, "exceptions");
  if (!instance) return;
  PyObject* reason = cause == Py_None ? NULL : instance_of(cause, "exception causes");
  if (reason || cause == Py_None) {
    PyException_SetCause(instance, reason);
    pyxc_raise(instance);
  }
  Py_DECREF(instance);
}

PyObject* pyxc_exception_from_parts(PyObject* kind, PyObject* value, PyObject* traceback) {
  if (traceback != Py_None && !PyTraceBack_Check(traceback)) {
    return PyErr_Format(PyExc_TypeError, "raise: arg 3 must be a traceback or None");
  }
  PyObject* instance;
  if (value != Py_None && PyExceptionInstance_Check(kind)) {
    return PyErr_Format(PyExc_TypeError, "instance exception may not have a separate value");
  }
  if (value == Py_None || !PyExceptionClass_Check(kind)) {
    instance = instance_of(kind, "exceptions");
  } else if (PyObject_TypeCheck(value, (PyTypeObject*)kind)) {
    instance = Py_NewRef(value);
  } else {
    instance = PyTuple_Check(value) ? PyObject_Call(kind, value, NULL) : PyObject_CallOneArg(kind, value);
    instance = checked_instance(kind, instance);
  }
  if (instance && traceback != Py_None) PyException_SetTraceback(instance, traceback);
  return instance;
}

int pyxc_reraise(void) {
  PyObject* handled = PyErr_GetHandledException();
  if (!handled) {
    PyErr_SetString(PyExc_RuntimeError, "No active exception to reraise");
    return -1;
  }
  pyxc_restore_raised(handled);
  return 0;
}

PyObject* pyxc_handler_enter(void) {
  PyObject* exception = pyxc_take_raised_instance(PyThreadState_Get());
  if (!exception) exception = pyxc_take_raised();
  PyObject** handled = pyxc_handled_slot();
  PyObject* outer = *handled;
  *handled = exception;
  return outer ? outer : Py_NewRef(Py_None);
}

void pyxc_handler_leave(PyObject* outer) {
  PyObject** handled = pyxc_handled_slot();
  if (outer == Py_None) Py_CLEAR(outer);
  Py_XSETREF(*handled, outer);
}

PyObject* pyxc_handler_exception(void) {
  PyObject* handled = *pyxc_handled_slot();
  return Py_NewRef(handled ? handled : Py_None);
}

int pyxc_handler_matches(PyObject* pattern) {
  PyObject* handled = *pyxc_handled_slot();
  if (PyExceptionClass_Check(pattern)) return PyObject_TypeCheck(handled, (PyTypeObject*)pattern);
  const int is_tuple = PyTuple_Check(pattern);
  for (Py_ssize_t index = 0; index < (is_tuple ? PyTuple_GET_SIZE(pattern) : 1); ++index) {
    PyObject* kind = is_tuple ? PyTuple_GET_ITEM(pattern, index) : pattern;
    if (PyExceptionClass_Check(kind)) continue;
    PyErr_SetString(PyExc_TypeError, "catching classes that do not inherit from BaseException is not allowed");
    return -1;
  }
  return PyErr_GivenExceptionMatches(handled, pattern);
}

void pyxc_handler_reraise(void) { (void)pyxc_reraise(); }

void* pyxc_exception_suspend(void) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PyObject* exception = pyxc_take_raised();
  PyGILState_Release(gil);
  return exception;
}

void pyxc_exception_resume(void* suspended) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  pyxc_restore_raised(suspended);
  PyGILState_Release(gil);
}

void pyxc_exception_discard(void* suspended) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  Py_DECREF((PyObject*)suspended);
  PyGILState_Release(gil);
}

int pyxc_exception_ends_async_loop(void) {
  if (!PyErr_ExceptionMatches(PyExc_StopAsyncIteration)) return 0;
  PyErr_Clear();
  return 1;
}

void pyxc_raise_formatted(PyObject* kind, const char* format, ...) {
  const PyGILState_STATE state = PyGILState_Ensure();
  if (format) {
    va_list values;
    va_start(values, format);
    PyErr_FormatV(kind, format, values);
    va_end(values);
  } else {
    PyErr_SetNone(kind);
  }
  PyGILState_Release(state);
}
