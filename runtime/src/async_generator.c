// The asynchronous generator type, and the awaitable steps that `__anext__`, `asend`, `athrow` and `aclose` give.
//
// A body that is suspended with a delegate is in an `await`, and the value passes through to the event loop. Without
// one it has yielded an item, which ends the step.
#include "generator_private.h"
#include "pyxc/internals.h"

// Steps that send and steps that throw differ only in their type's name.
static PyTypeObject send_step_type;
static PyTypeObject throw_step_type;

typedef enum { SEND, THROW, CLOSE } step_action;
typedef enum { FRESH, STARTED, DONE } step_state;

typedef struct {
  PyObject_HEAD pyxc_generator* generator;
  PyObject* argument;  // The value to send, or the arguments of `throw()`.
  step_action action;
  step_state state;
} step;

static PySendResult raise_error(PyObject* type, const char* message) {
  PyErr_SetString(type, message);
  return PYGEN_ERROR;
}

// Turns what the generator did into what the step does.
static PySendResult conclude(step* self, PySendResult status, PyObject** result) {
  pyxc_generator* generator = self->generator;
  if (status == PYGEN_NEXT && generator->delegate) return PYGEN_NEXT;
  self->state = DONE;
  generator->awaited = 0;
  if (status == PYGEN_NEXT) {
    if (self->action != CLOSE) return PYGEN_RETURN;
    Py_CLEAR(*result);
    return raise_error(PyExc_RuntimeError, "async generator ignored GeneratorExit");
  }
  if (status == PYGEN_RETURN) {
    Py_CLEAR(*result);
    PyErr_SetNone(PyExc_StopAsyncIteration);
  }
  if (!PyErr_ExceptionMatches(PyExc_StopAsyncIteration) && !PyErr_ExceptionMatches(PyExc_GeneratorExit)) {
    return PYGEN_ERROR;
  }
  generator->closed = 1;
  if (self->action != CLOSE) return PYGEN_ERROR;
  PyErr_Clear();
  *result = Py_NewRef(Py_None);
  return PYGEN_RETURN;
}

// Raises if the step is used up, or would start while another is under way.
static int check_usable(step* self) {
  static const char names[][11] = {"anext(): ", "athrow(): ", "aclose(): "};
  if (self->state == DONE) {
    PyErr_Format(PyExc_RuntimeError, "cannot reuse already awaited %s",
                 self->action == SEND ? "__anext__()/asend()" : "aclose()/athrow()");
    return -1;
  }
  if (self->state == FRESH && self->generator->awaited) {
    self->state = DONE;
    PyErr_Format(PyExc_RuntimeError, "%sasynchronous generator is already running", names[self->action]);
    return -1;
  }
  return 0;
}

static PySendResult step_send_slot(PyObject* object, PyObject* value, PyObject** result) {
  step* self = (step*)object;
  pyxc_generator* generator = self->generator;
  *result = NULL;
  if (check_usable(self) < 0) return PYGEN_ERROR;
  if (self->action != SEND && generator->resume_point == PYXC_GENERATOR_FINISHED && !generator->running) {
    self->state = DONE;
    *result = Py_NewRef(Py_None);
    return PYGEN_RETURN;
  }
  int throws = self->state == FRESH && self->action != SEND;
  if (throws) {
    if (generator->closed) {
      self->state = DONE;
      PyErr_SetNone(PyExc_StopAsyncIteration);
      return PYGEN_ERROR;
    }
    if (value != Py_None)
      return raise_error(PyExc_RuntimeError, "can't send non-None value to a just-started coroutine");
    if (self->action == CLOSE) generator->closed = 1;
  } else if (self->state == FRESH && value == Py_None) {
    value = self->argument;
  }
  self->state = STARTED;
  generator->awaited = 1;
  return conclude(self,
                  throws ? pyxc_generator_throw((PyObject*)generator, self->argument, 0, result)
                         : pyxc_generator_send((PyObject*)generator, value, result),
                  result);
}

static PyObject* step_send(PyObject* self, PyObject* value) {
  PyObject* result;
  PySendResult status = step_send_slot(self, value, &result);
  return pyxc_generator_outcome(status, result);
}

static PyObject* step_next(PyObject* self) { return step_send(self, Py_None); }

static PyObject* step_throw(PyObject* object, PyObject* arguments) {
  step* self = (step*)object;
  PyObject* result;
  if (check_usable(self) < 0) return NULL;
  self->state = STARTED;
  self->generator->awaited = 1;
  PySendResult status =
      conclude(self, pyxc_generator_throw((PyObject*)self->generator, arguments, 1, &result), &result);
  return pyxc_generator_outcome(status, result);
}

// Since Python 3.13, closing a step throws GeneratorExit into the generator.
static PyObject* step_close(PyObject* object, PyObject* unused) {
  step* self = (step*)object;
  (void)unused;
  if (PY_VERSION_HEX < 0x030D0000 || self->state == DONE) {
    self->state = DONE;
    Py_RETURN_NONE;
  }
  PyObject* arguments = PyTuple_Pack(1, PyExc_GeneratorExit);
  if (!arguments) return NULL;
  PyObject* result = step_throw(object, arguments);
  Py_DECREF(arguments);
  if (result) {
    Py_DECREF(result);
    return PyErr_Format(PyExc_RuntimeError, "coroutine ignored GeneratorExit");
  }
  if (!PyErr_ExceptionMatches(PyExc_StopIteration) && !PyErr_ExceptionMatches(PyExc_StopAsyncIteration) &&
      !PyErr_ExceptionMatches(PyExc_GeneratorExit)) {
    return NULL;
  }
  PyErr_Clear();
  Py_RETURN_NONE;
}

static int step_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(((step*)self)->generator);
  Py_VISIT(((step*)self)->argument);
  return 0;
}

static void step_dealloc(PyObject* self) {
  PyObject_GC_UnTrack(self);
  Py_DECREF(((step*)self)->generator);
  Py_DECREF(((step*)self)->argument);
  PyObject_GC_Del(self);
}

// The event loop learns of a generator at its first step, so that it can close it later.
static int call_hooks(pyxc_generator* generator) {
  PyThreadState* thread = PyThreadState_Get();
  generator->hooks_called = 1;
  generator->finalizer = Py_XNewRef(pyxc_async_finalizer_hook(thread));
  PyObject* hook = Py_XNewRef(pyxc_async_first_iteration_hook(thread));
  if (!hook) return 0;
  PyObject* result = PyObject_CallOneArg(hook, (PyObject*)generator);
  Py_DECREF(hook);
  Py_XDECREF(result);
  return result ? 0 : -1;
}

static PyObject* new_step(PyObject* object, step_action action, PyObject* argument) {
  pyxc_generator* generator = (pyxc_generator*)object;
  if (!generator->hooks_called && call_hooks(generator) < 0) return NULL;
  step* self = PyObject_GC_New(step, action == SEND ? &send_step_type : &throw_step_type);
  if (!self) return NULL;
  self->generator = (pyxc_generator*)Py_NewRef(object);
  self->argument = Py_NewRef(argument);
  self->action = action;
  self->state = FRESH;
  PyObject_GC_Track(self);
  return (PyObject*)self;
}

static PyObject* async_next(PyObject* self) { return new_step(self, SEND, Py_None); }
static PyObject* async_send(PyObject* self, PyObject* value) { return new_step(self, SEND, value); }
static PyObject* async_throw(PyObject* self, PyObject* arguments) { return new_step(self, THROW, arguments); }

static PyObject* async_close(PyObject* self, PyObject* unused) {
  (void)unused;
  PyObject* arguments = PyTuple_Pack(1, PyExc_GeneratorExit);
  PyObject* result = arguments ? new_step(self, CLOSE, arguments) : NULL;
  Py_XDECREF(arguments);
  return result;
}

PYXC_COLD static int prepare_step_type(PyTypeObject* type, const char* name) {
  static PyAsyncMethods slots = {.am_await = PyObject_SelfIter, .am_send = step_send_slot};
  static PyMethodDef methods[] = {
      {"send", step_send, METH_O, NULL},
      {"throw", step_throw, METH_VARARGS, NULL},
      {"close", step_close, METH_NOARGS, NULL},
      {NULL, NULL, 0, NULL},
  };
  if (pyxc_type_is_ready(type)) return 0;
  pyxc_type_start(type, name, sizeof(step), Py_TPFLAGS_HAVE_GC);
  type->tp_dealloc = step_dealloc;
  type->tp_traverse = step_traverse;
  type->tp_iter = PyObject_SelfIter;
  type->tp_iternext = step_next;
  type->tp_as_async = &slots;
  type->tp_methods = methods;
  return PyType_Ready(type);
}

PyObject* pyxc_async_generator_new(const void* spec, PyObject* name, PyObject* qualified_name) {
  static PyTypeObject type;
  static PyAsyncMethods slots = {.am_aiter = PyObject_SelfIter, .am_anext = async_next};
  static PyMethodDef methods[] = {
      {"asend", async_send, METH_O, NULL},
      {"athrow", async_throw, METH_VARARGS, NULL},
      {"aclose", async_close, METH_NOARGS, NULL},
      {NULL, NULL, 0, NULL},
  };
  if (!pyxc_type_is_ready(&type)) {
    type.tp_as_async = &slots;
    type.tp_methods = methods;
    if (prepare_step_type(&send_step_type, "pyxc.async_generator_asend") < 0 ||
        prepare_step_type(&throw_step_type, "pyxc.async_generator_athrow") < 0 ||
        pyxc_generator_prepare_type(&type, "pyxc.async_generator", PYXC_KIND_ASYNC_GENERATOR) < 0) {
      return NULL;
    }
  }
  return pyxc_generator_allocate(&type, PYXC_KIND_ASYNC_GENERATOR, spec, name, qualified_name);
}
