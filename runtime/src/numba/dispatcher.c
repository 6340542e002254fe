// The hot path of a call of a kernel: binds the arguments, and finds the choice that was made for their types.
#include <string.h>

#include "../function_private.h"
#include "../lookups.h"
#include "interface.h"

typedef PyObject* (*kernel_entry)(PyObject* kernel, PyObject* const* arguments, int release_gil);

// Choices keep functions and classes alive, and a program may pass a new one in every call.
enum { MOST_CHOICES = 256, INLINE_ARGUMENTS = 32 };

typedef struct {
  PyObject_HEAD vectorcallfunc call;
  Py_ssize_t positional_count;
  int has_rest;
  int releases_gil;
  uint64_t by_value;
  // The latest choice, if it was compiled code. It is also in `choices`, which keeps the fingerprint valid.
  kernel_entry recent_entry;
  PyObject* recent_fingerprint;
  PyObject* function;
  PyObject* names;
  PyObject* defaults;
  PyObject* choices;  // From the bytes of a fingerprint to (address or callable, what the fingerprint keeps).
} dispatcher;

static void forget_choices(dispatcher* self) {
  self->recent_entry = NULL;
  if (self->choices) PyDict_Clear(self->choices);
}

static PyObject* fingerprint_bytes(const pyxc_fingerprint* print) {
  return PyBytes_FromStringAndSize((const char*)print->words, print->length * (Py_ssize_t)sizeof *print->words);
}

static PyObject* packed(PyObject* const* items, Py_ssize_t count) {
  PyObject* tuple = PyTuple_New(count);
  for (Py_ssize_t index = 0; tuple && index < count; ++index) PyTuple_SET_ITEM(tuple, index, Py_NewRef(items[index]));
  return tuple;
}

// The fingerprint is taken afterwards, because choosing may change what goes into it.
static PYXC_COLD PyObject* choose(dispatcher* self, PyObject* const* arguments, Py_ssize_t count) {
  PyObject* all = packed(arguments, count);
  PyObject* target = all ? PyObject_CallMethodOneArg((PyObject*)self, PYXC_INTERNED("_choose"), all) : NULL;
  Py_XDECREF(all);
  if (!target) return NULL;
  pyxc_fingerprint print = {.kept = PyList_New(0)};
  if (print.kept && pyxc_fingerprint_take(&print, arguments, count, self->by_value)) {
    if (PyDict_GET_SIZE(self->choices) >= MOST_CHOICES) forget_choices(self);
    PyObject* key = fingerprint_bytes(&print);
    PyObject* choice = key ? PyTuple_Pack(2, target, print.kept) : NULL;
    if (choice) PyDict_SetDefault(self->choices, key, choice);
    Py_XDECREF(choice);
    Py_XDECREF(key);
  }
  Py_XDECREF(print.kept);
  if (PyErr_Occurred()) Py_CLEAR(target);
  return target;
}

// Gives null without an exception if there is none yet.
static PyObject* remembered(dispatcher* self, const pyxc_fingerprint* print) {
  PyObject* key = fingerprint_bytes(print);
  PyObject* choice = key ? PyDict_GetItemWithError(self->choices, key) : NULL;
  PyObject* target = choice ? Py_NewRef(PyTuple_GET_ITEM(choice, 0)) : NULL;
  if (target && PyLong_CheckExact(target)) {
    self->recent_entry = (kernel_entry)PyLong_AsVoidPtr(target);
    Py_XSETREF(self->recent_fingerprint, Py_NewRef(key));
  }
  Py_XDECREF(key);
  return target;
}

static int is_recent(const dispatcher* self, const pyxc_fingerprint* print) {
  const size_t size = (size_t)print->length * sizeof *print->words;
  return self->recent_entry && (size_t)PyBytes_GET_SIZE(self->recent_fingerprint) == size &&
         memcmp(PyBytes_AS_STRING(self->recent_fingerprint), print->words, size) == 0;
}

static PyObject* call_bound(dispatcher* self, PyObject* const* arguments, Py_ssize_t count) {
  pyxc_fingerprint print;
  print.kept = NULL;
  const int has_print = pyxc_fingerprint_take(&print, arguments, count, self->by_value);
  if (PYXC_LIKELY(has_print && is_recent(self, &print))) {
    return self->recent_entry((PyObject*)self, arguments, self->releases_gil);
  }
  PyObject* target = has_print ? remembered(self, &print) : NULL;
  if (!target && (PyErr_Occurred() || !(target = choose(self, arguments, count)))) return NULL;
  PyObject* result = NULL;
  if (PyLong_CheckExact(target)) {
    result = ((kernel_entry)PyLong_AsVoidPtr(target))((PyObject*)self, arguments, self->releases_gil);
  } else {
    PyObject* all = packed(arguments, count);
    result = all ? PyObject_CallOneArg(target, all) : NULL;
    Py_XDECREF(all);
  }
  Py_DECREF(target);
  return result;
}

// Fills what is null in `bound` with borrowed references, and gives whether the call is a right one.
static int bind_by_name(const dispatcher* self, PyObject** bound, PyObject* const* values, PyObject* keywords) {
  const Py_ssize_t keyword_count = keywords ? PyTuple_GET_SIZE(keywords) : 0;
  Py_ssize_t used = 0;
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(self->names); ++index) {
    PyObject* name = PyTuple_GET_ITEM(self->names, index);
    for (Py_ssize_t at = 0; !bound[index] && at < keyword_count; ++at) {
      PyObject* keyword = PyTuple_GET_ITEM(keywords, at);
      if (keyword != name && PyUnicode_Compare(keyword, name) != 0) continue;
      bound[index] = values[at];
      ++used;
    }
    if (!bound[index] && !(bound[index] = PyDict_GetItem(self->defaults, name))) return 0;
  }
  return used == keyword_count;
}

static PYXC_NOINLINE PyObject* bind_and_call(dispatcher* self, PyObject* const* arguments, Py_ssize_t count,
                                             PyObject* keywords) {
  const Py_ssize_t total = PyTuple_GET_SIZE(self->names), direct = Py_MIN(count, self->positional_count);
  PyObject* room[INLINE_ARGUMENTS];
  PyObject** bound = total <= INLINE_ARGUMENTS ? room : PyMem_New(PyObject*, total);
  if (!bound) return PyErr_NoMemory();
  for (Py_ssize_t index = 0; index < total; ++index) bound[index] = index < direct ? arguments[index] : NULL;
  PyObject* rest = self->has_rest ? bound[self->positional_count] = packed(arguments + direct, count - direct) : NULL;
  PyObject* result = NULL;
  if (rest || !self->has_rest) {
    // The function itself words the error of a wrong call.
    const int is_right = (rest || direct == count) && bind_by_name(self, bound, arguments + count, keywords);
    result = is_right ? call_bound(self, bound, total)
                      : PyObject_Vectorcall(self->function, arguments, (size_t)count, keywords);
  }
  Py_XDECREF(rest);
  if (bound != room) PyMem_Free(bound);
  return result;
}

static PyObject* dispatcher_call(PyObject* object, PyObject* const* arguments, size_t flags, PyObject* keywords) {
  dispatcher* self = (dispatcher*)object;
  const Py_ssize_t count = PyVectorcall_NARGS(flags);
  if (PYXC_LIKELY(!keywords && count == self->positional_count && count == PyTuple_GET_SIZE(self->names))) {
    return call_bound(self, arguments, count);
  }
  return bind_and_call(self, arguments, count, keywords);
}

static PyObject* dispatcher_configure(PyObject* object, PyObject* arguments) {
  dispatcher* self = (dispatcher*)object;
  PyObject *function, *names, *defaults;
  if (self->call) return PyErr_Format(PyExc_TypeError, "a dispatcher is configured once");
  if (!PyArg_ParseTuple(arguments, "OO!O!npp", &function, &PyTuple_Type, &names, &PyDict_Type, &defaults,
                        &self->positional_count, &self->has_rest, &self->releases_gil) ||
      !(self->choices = PyDict_New())) {
    return NULL;
  }
  self->function = Py_NewRef(function);
  self->names = Py_NewRef(names);
  self->defaults = Py_NewRef(defaults);
  self->call = dispatcher_call;
  // Before Python 3.12, a class that Python code made does not inherit this.
  if (Py_TYPE(object)->tp_call == PyVectorcall_Call) Py_TYPE(object)->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
  Py_RETURN_NONE;
}

static PyObject* dispatcher_distinguish_values(PyObject* object, PyObject* position) {
  dispatcher* self = (dispatcher*)object;
  const size_t index = PyLong_AsSize_t(position);
  if (PyErr_Occurred()) return NULL;
  const uint64_t bit = (uint64_t)1 << Py_MIN(index, 63);
  if (!(self->by_value & bit)) forget_choices(self);
  self->by_value |= bit;
  Py_RETURN_NONE;
}

static PyObject* dispatcher_forget_choices(PyObject* object, PyObject* Py_UNUSED(nothing)) {
  forget_choices((dispatcher*)object);
  Py_RETURN_NONE;
}

static PyObject* dispatcher_bind(PyObject* object, PyObject* instance, PyObject* Py_UNUSED(owner)) {
  return !instance || instance == Py_None ? Py_NewRef(object) : PyMethod_New(object, instance);
}

// Each of these breaks its own cycles, so there is nothing to clear.
static int dispatcher_traverse(PyObject* object, visitproc visit, void* arg) {
  const dispatcher* self = (dispatcher*)object;
  Py_VISIT(self->function);
  Py_VISIT(self->defaults);
  Py_VISIT(self->choices);
  return 0;
}

static void dispatcher_dealloc(PyObject* object) {
  const dispatcher* self = (dispatcher*)object;
  PyObject_GC_UnTrack(object);
  Py_XDECREF(self->recent_fingerprint);
  Py_XDECREF(self->function);
  Py_XDECREF(self->names);
  Py_XDECREF(self->defaults);
  Py_XDECREF(self->choices);
  Py_TYPE(object)->tp_free(object);
}

PyObject* pyxc_numba_dispatcher_class(void) {
  static PyTypeObject type;
  static PyMethodDef methods[] = {
      {"_configure", dispatcher_configure, METH_VARARGS, NULL},
      {"_distinguish_values", dispatcher_distinguish_values, METH_O, NULL},
      {"_forget_choices", dispatcher_forget_choices, METH_NOARGS, NULL},
      {NULL, NULL, 0, NULL},
  };
  if (pyxc_type_is_ready(&type)) return (PyObject*)&type;
  pyxc_type_start(&type, "pyxc.BaseDispatcher", sizeof(dispatcher),
                  Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL);
  type.tp_new = PyType_GenericNew;
  type.tp_dealloc = dispatcher_dealloc;
  type.tp_traverse = dispatcher_traverse;
  type.tp_call = PyVectorcall_Call;
  type.tp_descr_get = dispatcher_bind;
  type.tp_methods = methods;
  type.tp_vectorcall_offset = offsetof(dispatcher, call);
  return PyType_Ready(&type) < 0 ? NULL : (PyObject*)&type;
}
