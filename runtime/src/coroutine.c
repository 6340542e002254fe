// The coroutine type, the iterator that its `__await__` gives, and the steps of `await` and `async for`.
#include "generator_private.h"

static PyTypeObject coroutine_type;
static PyTypeObject wrapper_type;

// A coroutine must not be iterable itself, yet `__await__` has to give an iterator.
typedef struct {
  PyObject_HEAD PyObject* coroutine;
} wrapper;

#define WRAPPED(self) (((wrapper*)(self))->coroutine)

static PySendResult wrapper_send_slot(PyObject* self, PyObject* value, PyObject** result) {
  return pyxc_generator_send(WRAPPED(self), value, result);
}

static PyObject* wrapper_send(PyObject* self, PyObject* value) {
  return pyxc_generator_send_method(WRAPPED(self), value);
}

static PyObject* wrapper_next(PyObject* self) { return wrapper_send(self, Py_None); }

static PyObject* wrapper_throw(PyObject* self, PyObject* arguments) {
  return pyxc_generator_throw_method(WRAPPED(self), arguments);
}

static PyObject* wrapper_close(PyObject* self, PyObject* unused) {
  return pyxc_generator_close_method(WRAPPED(self), unused);
}

static int wrapper_traverse(PyObject* self, visitproc visit, void* arg) { return visit(WRAPPED(self), arg); }

static void wrapper_dealloc(PyObject* self) {
  PyObject_GC_UnTrack(self);
  Py_DECREF(WRAPPED(self));
  PyObject_GC_Del(self);
}

static PyObject* coroutine_await(PyObject* coroutine) {
  wrapper* self = PyObject_GC_New(wrapper, &wrapper_type);
  if (!self) return NULL;
  self->coroutine = Py_NewRef(coroutine);
  PyObject_GC_Track(self);
  return (PyObject*)self;
}

PYXC_COLD static int prepare_types(void) {
  static PyAsyncMethods coroutine_slots = {.am_await = coroutine_await, .am_send = pyxc_generator_send};
  static PyAsyncMethods wrapper_slots = {.am_send = wrapper_send_slot};
  static PyMethodDef wrapper_methods[] = {
      {"send", wrapper_send, METH_O, NULL},
      {"throw", wrapper_throw, METH_VARARGS, NULL},
      {"close", wrapper_close, METH_NOARGS, NULL},
      {NULL, NULL, 0, NULL},
  };
  if (!pyxc_type_is_ready(&wrapper_type)) {
    pyxc_type_start(&wrapper_type, "pyxc.coroutine_wrapper", sizeof(wrapper), Py_TPFLAGS_HAVE_GC);
    wrapper_type.tp_dealloc = wrapper_dealloc;
    wrapper_type.tp_traverse = wrapper_traverse;
    wrapper_type.tp_iter = PyObject_SelfIter;
    wrapper_type.tp_iternext = wrapper_next;
    wrapper_type.tp_as_async = &wrapper_slots;
    wrapper_type.tp_methods = wrapper_methods;
    if (PyType_Ready(&wrapper_type) < 0) return -1;
  }
  coroutine_type.tp_as_async = &coroutine_slots;
  return pyxc_generator_prepare_type(&coroutine_type, "pyxc.coroutine", PYXC_KIND_COROUTINE);
}

PyObject* pyxc_coroutine_new(const void* spec, PyObject* name, PyObject* qualified_name) {
  if (!pyxc_type_is_ready(&coroutine_type) && prepare_types() < 0) return NULL;
  return pyxc_generator_allocate(&coroutine_type, PYXC_KIND_COROUTINE, spec, name, qualified_name);
}

// Whether `await` runs the object itself: a coroutine, or a generator decorated with `types.coroutine`.
static int is_coroutine(PyObject* object) {
  if (Py_IS_TYPE(object, &coroutine_type) || PyCoro_CheckExact(object)) return 1;
  if (!PyGen_CheckExact(object)) return 0;
  PyObject* code = PyObject_GetAttrString(object, "gi_code");
  if (!code) PyErr_Clear();
  int marked = code && (((PyCodeObject*)code)->co_flags & CO_ITERABLE_COROUTINE);
  Py_XDECREF(code);
  return marked;
}

// Gives -1 after an error.
static int is_being_awaited(PyObject* coroutine) {
  if (Py_IS_TYPE(coroutine, &coroutine_type)) {
    return ((pyxc_generator*)coroutine)->delegate && !((pyxc_generator*)coroutine)->running;
  }
  if (!PyCoro_CheckExact(coroutine)) return 0;
  static PyObject* attribute;
  if (!attribute && !(attribute = PyUnicode_InternFromString("cr_await"))) return -1;
  PyObject* awaited = PyObject_GetAttr(coroutine, attribute);
  if (!awaited) return -1;
  Py_DECREF(awaited);
  return awaited != Py_None;
}

static PyObject* awaited_iterator(PyObject* awaitable, int origin) {
  PyTypeObject* type = Py_TYPE(awaitable);
  if (is_coroutine(awaitable)) {
    int busy = is_being_awaited(awaitable);
    if (busy > 0) PyErr_SetString(PyExc_RuntimeError, "coroutine is being awaited already");
    return busy ? NULL : Py_NewRef(awaitable);
  }
  if (!type->tp_as_async || !type->tp_as_async->am_await) {
    if (origin == PYXC_AWAIT_ENTER || origin == PYXC_AWAIT_EXIT) {
      return PyErr_Format(PyExc_TypeError,
                          "'async with' received an object from %s that does not implement __await__: %.100s",
                          origin == PYXC_AWAIT_ENTER ? "__aenter__" : "__aexit__", type->tp_name);
    }
    return PyErr_Format(PyExc_TypeError,
                        PY_VERSION_HEX >= 0x030E0000 ? "'%.100s' object can't be awaited"
                                                     : "object %.100s can't be used in 'await' expression",
                        type->tp_name);
  }
  PyObject* iterator = type->tp_as_async->am_await(awaitable);
  if (!iterator) return NULL;
  if (is_coroutine(iterator)) {
    PyErr_SetString(PyExc_TypeError, "__await__() returned a coroutine");
  } else if (!PyIter_Check(iterator)) {
    PyErr_Format(PyExc_TypeError, "__await__() returned non-iterator of type '%.100s'", Py_TYPE(iterator)->tp_name);
  } else {
    return iterator;
  }
  Py_DECREF(iterator);
  return NULL;
}

int pyxc_generator_await(PyObject* generator, PyObject* awaitable, int origin) {
  if ((((pyxc_generator*)generator)->delegate = awaited_iterator(awaitable, origin))) return 0;
  if (origin == PYXC_AWAIT_NEXT) {
    pyxc_raise_from_current(PyExc_TypeError, "'async for' received an invalid object from __anext__: %.100s",
                            Py_TYPE(awaitable)->tp_name);
  }
  return -1;
}

PyObject* pyxc_async_iterator(PyObject* iterable) {
  PyAsyncMethods* slots = Py_TYPE(iterable)->tp_as_async;
  if (!slots || !slots->am_aiter) {
    return PyErr_Format(PyExc_TypeError, "'async for' requires an object with __aiter__ method, got %.100s",
                        Py_TYPE(iterable)->tp_name);
  }
  PyObject* iterator = slots->am_aiter(iterable);
  if (!iterator) return NULL;
  slots = Py_TYPE(iterator)->tp_as_async;
  if (slots && slots->am_anext) return iterator;
  PyErr_Format(PyExc_TypeError,
               "'async for' received an object from __aiter__ that does not implement __anext__: %.100s",
               Py_TYPE(iterator)->tp_name);
  Py_DECREF(iterator);
  return NULL;
}

PyObject* pyxc_async_next(PyObject* iterator) {
  PyAsyncMethods* slots = Py_TYPE(iterator)->tp_as_async;
  if (slots && slots->am_anext) return slots->am_anext(iterator);
  return PyErr_Format(PyExc_TypeError, "'async for' requires an iterator with __anext__ method, got %.100s",
                      Py_TYPE(iterator)->tp_name);
}
