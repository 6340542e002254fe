// Runs resume functions: sending, throwing, closing and delegation, and the life cycle that generators,
// coroutines and asynchronous generators share. The plain generator type is here too.
#include "generator_private.h"
#include "lookups.h"
#include "pyxc/arguments.h"
#include "pyxc/internals.h"
#include "pyxc/module.h"
#include "pyxc/tagged.h"

static const char* kind_name(pyxc_generator* generator) {
  static const char names[][16] = {"generator", "coroutine", "async generator"};
  return names[generator->kind];
}

PYXC_COLD void pyxc_raise_from_current(PyObject* type, const char* format, ...) {
  PyObject* cause = pyxc_take_raised();
  va_list values;
  va_start(values, format);
  PyErr_FormatV(type, format, values);
  va_end(values);
  PyObject* exception = pyxc_take_raised();
  PyException_SetCause(exception, Py_NewRef(cause));
  PyException_SetContext(exception, cause);
  pyxc_restore_raised(exception);
}

// Ends a generator that is not running, without resuming it.
static void discard_frame(pyxc_generator* generator) {
  if (generator->resume_point == PYXC_GENERATOR_FINISHED) return;
  generator->resume_point = PYXC_GENERATOR_FINISHED;
  PyObject** fields = pyxc_generator_frame(generator);
  Py_CLEAR(generator->delegate);
  for (int index = 0; index < generator->spec->object_count; ++index) pyxc_tagged_release(fields[index]);
  if (generator->spec->destroy) generator->spec->destroy(fields);
}

static void forget_handled(pyxc_generator* generator) {
  PyObject* handled = generator->handled[0];
  generator->handled[0] = NULL;
  Py_XDECREF(handled);
}

int pyxc_stop_iteration_ends_generator;

// Clears the current StopIteration and gives its value.
static PyObject* take_stop_value(void) {
  PyObject* stop = pyxc_take_raised();
  PyObject* value = ((PyStopIterationObject*)stop)->value;
  value = Py_NewRef(value ? value : Py_None);
  Py_DecRef(stop);
  return value;
}

// The exception that ends an iteration must not leak out of a body, where it would look like a normal end.
PYXC_COLD static PySendResult end_with_exception(pyxc_generator* generator, PyObject** result) {
  if (PyErr_ExceptionMatches(PyExc_StopIteration)) {
    if (pyxc_stop_iteration_ends_generator && generator->kind == PYXC_KIND_GENERATOR) {
      *result = take_stop_value();
      return PYGEN_RETURN;
    }
    pyxc_raise_from_current(PyExc_RuntimeError, "%s raised StopIteration", kind_name(generator));
  } else if (generator->kind == PYXC_KIND_ASYNC_GENERATOR && PyErr_ExceptionMatches(PyExc_StopAsyncIteration)) {
    pyxc_raise_from_current(PyExc_RuntimeError, "async generator raised StopAsyncIteration");
  }
  return PYGEN_ERROR;
}

void pyxc_generator_refuse_stop(void) {
  if (PyErr_ExceptionMatches(PyExc_StopIteration)) {
    pyxc_raise_from_current(PyExc_RuntimeError, "generator raised StopIteration");
  }
}

// An exception thrown into an `except` block has the one being handled there as its context.
PYXC_COLD static void chain_to_handled(pyxc_generator* generator) {
  if (!generator->handled[0] || generator->handled[0] == Py_None) return;
  PyObject* exception = pyxc_take_raised();
  PyErr_SetObject((PyObject*)Py_TYPE(exception), exception);
  Py_DecRef(exception);
}

void pyxc_generator_will_handle(PyObject* self) {
  pyxc_generator* generator = (pyxc_generator*)self;
  if (!generator->handles) pyxc_handled_stack_push(PyThreadState_Get(), generator->handled);
  generator->handles = 1;
}

// PyIter_Send, without its call for generators and plain iterators.
PYXC_INLINE PySendResult send_to(PyObject* delegate, PyObject* value, PyObject** result) {
  const PyTypeObject* type = Py_TYPE(delegate);
  if (type->tp_as_async && type->tp_as_async->am_send) return type->tp_as_async->am_send(delegate, value, result);
  if (value != Py_None || (type != &PyListIter_Type && type != &PyTupleIter_Type && type != &PyRangeIter_Type)) {
    return PyIter_Send(delegate, value, result);
  }
  if ((*result = type->tp_iternext(delegate))) return PYGEN_NEXT;
  if (PyErr_Occurred()) return PYGEN_ERROR;
  *result = Py_NewRef(Py_None);
  return PYGEN_RETURN;
}

// The delegate has ended, with `sent` or an exception. Resumes the body, and then each delegate that it starts.
PYXC_NOINLINE static PyObject* resume_after_delegate(pyxc_generator* generator, PyObject* sent) {
  do {
    Py_CLEAR(generator->delegate);
    PyObject* produced = generator->spec->resume((PyObject*)generator, sent);
    Py_XDECREF(sent);
    if (!generator->delegate || !produced) return produced;
    Py_DECREF(produced);
  } while (send_to(generator->delegate, Py_None, &sent) != PYGEN_NEXT);
  return sent;
}

PYXC_INLINE PyObject* advance(pyxc_generator* generator, PyObject* value) {
  PyObject* produced;
  if (!generator->delegate) {
    produced = generator->spec->resume((PyObject*)generator, value);
    if (PYXC_LIKELY(!generator->delegate) || !produced) return produced;
    Py_DECREF(produced);
    value = Py_None;
  }
  if (send_to(generator->delegate, value, &produced) == PYGEN_NEXT) return produced;
  return resume_after_delegate(generator, produced);
}

// Runs the body, and the delegates that it starts, until one yields or the body ends. `value` is NULL to throw.
PYXC_INLINE PySendResult run(pyxc_generator* generator, PyObject* value, PyObject** result) {
  generator->running = 1;
  if (PYXC_UNLIKELY(generator->handles)) {
    pyxc_handled_stack_push(PyThreadState_Get(), generator->handled);
    if (!value) chain_to_handled(generator);
  }
  PyObject* produced = advance(generator, value);
  if (PYXC_UNLIKELY(generator->handles)) pyxc_handled_stack_pop(PyThreadState_Get(), generator->handled);
  generator->running = 0;
  *result = produced;
  if (PYXC_LIKELY(produced && generator->resume_point != PYXC_GENERATOR_FINISHED)) return PYGEN_NEXT;
  generator->resume_point = PYXC_GENERATOR_FINISHED;
  forget_handled(generator);
  return produced ? PYGEN_RETURN : end_with_exception(generator, result);
}

static PySendResult refuse(PyObject* type, const char* format, pyxc_generator* generator, PyObject** result) {
  PyErr_Format(type, format, kind_name(generator));
  *result = NULL;
  return PYGEN_ERROR;
}

// Every case but that of sending to a generator that waits for it.
PYXC_NOINLINE static PySendResult resume(pyxc_generator* generator, PyObject* value, PyObject** result) {
  *result = NULL;
  if (generator->running) return refuse(PyExc_ValueError, "%s already executing", generator, result);
  if (generator->resume_point == PYXC_GENERATOR_FINISHED) {
    if (generator->kind == PYXC_KIND_COROUTINE) {
      return refuse(PyExc_RuntimeError, "cannot reuse already awaited %s", generator, result);
    }
    if (!value) return PYGEN_ERROR;
    *result = Py_NewRef(Py_None);
    return PYGEN_RETURN;
  }
  if (generator->resume_point == 0 && value != Py_None) {
    if (value) return refuse(PyExc_TypeError, "can't send non-None value to a just-started %s", generator, result);
    discard_frame(generator);
    return PY_VERSION_HEX < 0x030C0000 ? end_with_exception(generator, result) : PYGEN_ERROR;
  }
  return run(generator, value, result);
}

PySendResult pyxc_generator_send(PyObject* self, PyObject* value, PyObject** result) {
  *result = NULL;
  if (pyxc_stack_check() < 0) return PYGEN_ERROR;
  pyxc_generator* generator = (pyxc_generator*)self;
  const int waits = value && !generator->running && generator->resume_point > 0;
  return PYXC_LIKELY(waits) ? run(generator, value, result) : resume(generator, value, result);
}

PyObject* pyxc_generator_outcome(PySendResult status, PyObject* result) {
  if (status != PYGEN_RETURN) return result;
  // The exception is made here, or a tuple would be taken for its arguments.
  PyObject* stop = PyObject_Vectorcall(PyExc_StopIteration, &result, result != Py_None, NULL);
  if (stop) PyErr_SetObject(PyExc_StopIteration, stop);
  Py_XDECREF(stop);
  Py_DECREF(result);
  return NULL;
}

static PyObject* generator_next(PyObject* self) {
  pyxc_generator* generator = (pyxc_generator*)self;
  PyObject* result;
  if (pyxc_stack_check() < 0) return NULL;
  int waits = !generator->running && generator->resume_point != PYXC_GENERATOR_FINISHED;
  PySendResult status = PYXC_LIKELY(waits) ? run(generator, Py_None, &result) : resume(generator, Py_None, &result);
  if (PYXC_LIKELY(status != PYGEN_RETURN)) return result;
  if (result != Py_None) return pyxc_generator_outcome(status, result);
  Py_DECREF(result);
  return NULL;
}

PyObject* pyxc_generator_send_method(PyObject* generator, PyObject* value) {
  PyObject* result;
  PySendResult status = pyxc_generator_send(generator, value, &result);
  return pyxc_generator_outcome(status, result);
}

// Gives NULL with no exception if the delegate has no such method.
static PyObject* delegate_method(pyxc_generator* generator, const char* name) {
  PyObject* method = PyObject_GetAttrString(generator->delegate, name);
  if (!method && PyErr_ExceptionMatches(PyExc_AttributeError)) PyErr_Clear();
  return method;
}

// Closes and drops the delegate, if there is one. The exception that this may raise is then the one to throw.
static int close_delegate(pyxc_generator* generator) {
  if (!generator->delegate) return 0;
  generator->running = 1;
  int status = pyxc_stack_check();
  PyObject* close = status == 0 ? delegate_method(generator, "close") : NULL;
  if (close) {
    PyObject* result = PyObject_CallNoArgs(close);
    if (!result) status = -1;
    Py_DecRef(result);
    Py_DecRef(close);
  } else if (status == 0 && PyErr_Occurred()) {
    PyErr_WriteUnraisable(generator->delegate);
  }
  Py_CLEAR(generator->delegate);
  generator->running = 0;
  return status;
}

PyObject* pyxc_generator_close_method(PyObject* self, PyObject* unused) {
  pyxc_generator* generator = (pyxc_generator*)self;
  PyObject* result;
  (void)unused;
  if (generator->running) return PyErr_Format(PyExc_ValueError, "%s already executing", kind_name(generator));
  if (generator->resume_point <= 0) {
    discard_frame(generator);
    Py_RETURN_NONE;
  }
  if (close_delegate(generator) == 0) PyErr_SetNone(PyExc_GeneratorExit);
  PySendResult status = resume(generator, NULL, &result);
  if (status == PYGEN_RETURN && PY_VERSION_HEX >= 0x030D0000) return result;
  Py_DecRef(result);
  if (status == PYGEN_NEXT) return PyErr_Format(PyExc_RuntimeError, "%s ignored GeneratorExit", kind_name(generator));
  if (status == PYGEN_ERROR) {
    if (!PyErr_ExceptionMatches(PyExc_GeneratorExit)) return NULL;
    PyErr_Clear();
  }
  Py_RETURN_NONE;
}

// Makes the arguments of `throw()` the current exception. Gives -1, with TypeError, if they describe none.
PYXC_COLD static int raise_thrown(PyObject* type, PyObject* value, PyObject* traceback) {
  if (traceback == Py_None) traceback = NULL;
  if (traceback && !PyTraceBack_Check(traceback)) {
    PyErr_SetString(PyExc_TypeError, "throw() third argument must be a traceback object");
    return -1;
  }
  if (PyExceptionInstance_Check(type)) {
    if (value && value != Py_None) {
      PyErr_SetString(PyExc_TypeError, "instance exception may not have a separate value");
      return -1;
    }
    PyErr_Restore(Py_NewRef(Py_TYPE(type)), Py_NewRef(type),
                  traceback ? Py_NewRef(traceback) : PyException_GetTraceback(type));
    return 0;
  }
  if (!PyExceptionClass_Check(type)) {
    PyErr_Format(PyExc_TypeError, "exceptions must be classes or instances deriving from BaseException, not %s",
                 Py_TYPE(type)->tp_name);
    return -1;
  }
  Py_IncRef(type);
  Py_IncRef(value);
  Py_IncRef(traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  PyErr_Restore(type, value, traceback);
  return 0;
}

// Passes `throw()` on to the delegate, and resumes the body if that ends it. Takes over the reference to `method`.
static PySendResult throw_into_delegate(pyxc_generator* generator, PyObject* method, PyObject* arguments,
                                        PyObject** result) {
  generator->running = 1;
  *result = PyObject_Call(method, arguments, NULL);
  Py_DecRef(method);
  if (!*result) Py_CLEAR(generator->delegate);
  generator->running = 0;
  if (*result) return PYGEN_NEXT;
  if (!PyErr_ExceptionMatches(PyExc_StopIteration)) return resume(generator, NULL, result);
  PyObject* value = take_stop_value();
  PySendResult status = resume(generator, value, result);
  Py_DecRef(value);
  return status;
}

PySendResult pyxc_generator_throw(PyObject* self, PyObject* arguments, int closes_delegate, PyObject** result) {
  pyxc_generator* generator = (pyxc_generator*)self;
  PyObject *type, *value = NULL, *traceback = NULL;
  *result = NULL;
  if (!PyArg_UnpackTuple(arguments, "throw", 1, 3, &type, &value, &traceback)) return PYGEN_ERROR;
  if (generator->running) return resume(generator, NULL, result);
  if (pyxc_stack_check() < 0) return PYGEN_ERROR;
  if (closes_delegate && PyErr_GivenExceptionMatches(type, PyExc_GeneratorExit)) {
    if (close_delegate(generator) < 0) return resume(generator, NULL, result);
  } else if (generator->delegate) {
    PyObject* method = delegate_method(generator, "throw");
    if (method) return throw_into_delegate(generator, method, arguments, result);
    if (PyErr_Occurred()) return PYGEN_ERROR;
  }
  if (raise_thrown(type, value, traceback) < 0) return PYGEN_ERROR;
  Py_CLEAR(generator->delegate);
  return resume(generator, NULL, result);
}

PyObject* pyxc_generator_throw_method(PyObject* generator, PyObject* arguments) {
  PyObject* result;
  PySendResult status = pyxc_generator_throw(generator, arguments, 1, &result);
  return pyxc_generator_outcome(status, result);
}

static void generator_finalize(PyObject* self) {
  pyxc_generator* generator = (pyxc_generator*)self;
  if (generator->resume_point == PYXC_GENERATOR_FINISHED) return;
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (generator->finalizer && !generator->closed) {
    Py_DecRef(PyObject_CallOneArg(generator->finalizer, self));
  } else if (generator->kind == PYXC_KIND_COROUTINE && generator->resume_point == 0) {
    PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "coroutine '%U' was never awaited", generator->qualified_name);
  } else {
    Py_DecRef(pyxc_generator_close_method(self, NULL));
  }
  if (PyErr_Occurred()) PyErr_WriteUnraisable(self);
  PyErr_Restore(type, value, traceback);
}

static int generator_traverse(PyObject* self, visitproc visit, void* arg) {
  pyxc_generator* generator = (pyxc_generator*)self;
  Py_VISIT(generator->delegate);
  Py_VISIT(generator->finalizer);
  Py_VISIT(generator->function);
  Py_VISIT(generator->visible_frame);
  Py_VISIT((PyObject*)generator->handled[0]);
  if (generator->resume_point == PYXC_GENERATOR_FINISHED || generator->running) return 0;
  PyObject** fields = pyxc_generator_frame(generator);
  for (int index = 0; index < generator->spec->object_count; ++index) {
    if (!pyxc_is_immediate(fields[index])) Py_VISIT(fields[index]);
  }
  return 0;
}

static int generator_clear(PyObject* self) {
  pyxc_generator* generator = (pyxc_generator*)self;
  discard_frame(generator);
  forget_handled(generator);
  Py_CLEAR(generator->finalizer);
  Py_CLEAR(generator->function);
  Py_CLEAR(generator->visible_frame);
  return 0;
}

static void generator_free(PyObject* self) {
  generator_clear(self);
  Py_DECREF(((pyxc_generator*)self)->name);
  Py_DECREF(((pyxc_generator*)self)->qualified_name);
  PyObject_GC_Del(self);
}

static void generator_dealloc(PyObject* self) {
  pyxc_generator* generator = (pyxc_generator*)self;
  PyObject_GC_UnTrack(self);
  if (generator->weak_references) PyObject_ClearWeakRefs(self);
  if (generator->resume_point == PYXC_GENERATOR_FINISHED) {
    generator_free(self);
    return;
  }
  // A pipeline of generators can be as long as a linked list.
  Py_TRASHCAN_BEGIN(self, generator_dealloc);
  PyObject_GC_Track(self);
  if (PyObject_CallFinalizerFromDealloc(self) == 0) {
    PyObject_GC_UnTrack(self);
    generator_free(self);
  }
  Py_TRASHCAN_END;
}

PYXC_COLD int pyxc_generator_prepare_type(PyTypeObject* type, const char* name, int kind) {
  static PyMethodDef methods[] = {
      {"send", pyxc_generator_send_method, METH_O, NULL},
      {"throw", pyxc_generator_throw_method, METH_VARARGS, NULL},
      {"close", pyxc_generator_close_method, METH_NOARGS, NULL},
      {NULL, NULL, 0, NULL},
  };
  pyxc_type_start(type, name, sizeof(pyxc_generator), Py_TPFLAGS_HAVE_GC);
  type->tp_itemsize = 1;
  type->tp_dealloc = generator_dealloc;
  type->tp_finalize = generator_finalize;
  type->tp_traverse = generator_traverse;
  type->tp_clear = generator_clear;
  pyxc_generator_add_attributes(type, kind);
  type->tp_weaklistoffset = offsetof(pyxc_generator, weak_references);
  if (!type->tp_methods) type->tp_methods = methods;
  return PyType_Ready(type);
}

PyObject* pyxc_generator_allocate(PyTypeObject* type, int kind, const pyxc_generator_spec* spec, PyObject* name,
                                  PyObject* qualified_name) {
  pyxc_generator* generator = PyObject_GC_NewVar(pyxc_generator, type, spec->frame_size);
  if (!generator) return NULL;
  memset(&generator->spec, 0, sizeof *generator - sizeof(PyVarObject) + (size_t)spec->frame_size);
  generator->spec = spec;
  generator->kind = (unsigned char)kind;
  if (!PyUnicode_Check(name)) {
    generator->function = Py_NewRef(name);
    qualified_name = pyxc_function_qualified_name(name);
    name = pyxc_function_name(name);
  }
  generator->name = Py_NewRef(name);
  generator->qualified_name = Py_NewRef(qualified_name);
  PyObject_GC_Track(generator);
  return (PyObject*)generator;
}

PyObject* pyxc_generator_new(const void* spec, PyObject* name, PyObject* qualified_name) {
  static PyTypeObject type;
  static PyAsyncMethods async_slots;
  if (!pyxc_type_is_ready(&type)) {
    async_slots.am_send = pyxc_generator_send;
    type.tp_as_async = &async_slots;
    type.tp_iter = PyObject_SelfIter;
    type.tp_iternext = generator_next;
    if (pyxc_generator_prepare_type(&type, "pyxc.generator", PYXC_KIND_GENERATOR) < 0) return NULL;
  }
  return pyxc_generator_allocate(&type, PYXC_KIND_GENERATOR, spec, name, qualified_name);
}

// Whether a generator was decorated with `types.coroutine` cannot be known here, so any may delegate to a coroutine.
int pyxc_generator_yield_from(PyObject* generator, PyObject* iterable) {
  PyTypeObject* type = Py_TYPE(iterable);
  int is_coroutine = !type->tp_iter && type->tp_as_async && type->tp_as_async->am_await &&
                     (type == &PyCoro_Type || strcmp(type->tp_name, "pyxc.coroutine") == 0);
  ((pyxc_generator*)generator)->delegate = is_coroutine ? Py_NewRef(iterable) : PyObject_GetIter(iterable);
  return ((pyxc_generator*)generator)->delegate ? 0 : -1;
}
