// `except*`: splits the handled exception among the clauses, and combines what they raise (PEP 654).
//
// The state is a list: the original exception, the part that no clause has taken yet or None, then whatever the
// clauses raised.
#include "lookups.h"
#include "pyxc/exceptions.h"

enum { ORIGINAL, UNHANDLED };

static int is_group(PyObject* exception) {
  return PyObject_TypeCheck(exception, (PyTypeObject*)PyExc_BaseExceptionGroup);
}

static PyObject* new_group(PyObject* exceptions) {
  return PyObject_CallFunction(PyExc_BaseExceptionGroup, "sO", "", exceptions);
}

PyObject* pyxc_group_begin(void) { return Py_BuildValue("[NN]", pyxc_handler_exception(), pyxc_handler_exception()); }

static int check_pattern(PyObject* pattern) {
  if (pyxc_handler_matches(pattern) < 0) return -1;
  const int is_tuple = PyTuple_Check(pattern);
  for (Py_ssize_t index = 0; index < (is_tuple ? PyTuple_GET_SIZE(pattern) : 1); ++index) {
    PyObject* kind = is_tuple ? PyTuple_GET_ITEM(pattern, index) : pattern;
    if (!PyType_IsSubtype((PyTypeObject*)kind, (PyTypeObject*)PyExc_BaseExceptionGroup)) continue;
    PyErr_SetString(PyExc_TypeError, "catching ExceptionGroup with except* is not allowed. Use except instead.");
    return -1;
  }
  return 0;
}

// Gives (matching part, rest), with None for an empty one.
static PyObject* split(PyObject* exception, PyObject* pattern) {
  if (exception != Py_None && PyErr_GivenExceptionMatches(exception, pattern)) {
    if (is_group(exception)) return PyTuple_Pack(2, exception, Py_None);
    PyObject* alone = PyTuple_Pack(1, exception);
    PyObject* parts = alone ? Py_BuildValue("(NO)", new_group(alone), Py_None) : NULL;
    Py_XDECREF(alone);
    return parts;
  }
  if (!is_group(exception)) return PyTuple_Pack(2, Py_None, exception);
  PyObject* parts = PyObject_CallMethod(exception, "split", "(O)", pattern);
  if (!parts || (PyTuple_Check(parts) && PyTuple_GET_SIZE(parts) >= 2)) return parts;
  if (PyTuple_Check(parts)) {
    PyErr_Format(PyExc_TypeError, "%.200s.split must return a 2-tuple, got tuple of size %zd",
                 Py_TYPE(exception)->tp_name, PyTuple_GET_SIZE(parts));
  } else {
    PyErr_Format(PyExc_TypeError, "%.200s.split must return a tuple, not %.200s", Py_TYPE(exception)->tp_name,
                 Py_TYPE(parts)->tp_name);
  }
  Py_DECREF(parts);
  return NULL;
}

PyObject* pyxc_group_take(PyObject* state, PyObject* pattern) {
  if (check_pattern(pattern) < 0) return NULL;
  PyObject* parts = split(PyList_GET_ITEM(state, UNHANDLED), pattern);
  if (!parts) return NULL;
  PyObject* taken = Py_NewRef(PyTuple_GET_ITEM(parts, 0));
  if (taken != Py_None) {
    PyList_SetItem(state, UNHANDLED, Py_NewRef(PyTuple_GET_ITEM(parts, 1)));
    PyErr_SetHandledException(taken);
  }
  Py_DECREF(parts);
  return taken;
}

int pyxc_group_record(PyObject* state) {
  PyObject* raised = pyxc_take_raised();
  const int status = PyList_Append(state, raised);
  Py_DECREF(raised);
  return status;
}

static int has_same_part(PyObject* (*part)(PyObject*), PyObject* a, PyObject* b) {
  PyObject* of_a = part(a);
  PyObject* of_b = part(b);
  Py_XDECREF(of_a);
  Py_XDECREF(of_b);
  return of_a == of_b;
}

// A part of the original that was raised again unchanged still shares these with it.
static int is_part_of(PyObject* exception, PyObject* original) {
  return has_same_part(PyException_GetTraceback, exception, original) &&
         has_same_part(PyException_GetCause, exception, original) &&
         has_same_part(PyException_GetContext, exception, original);
}

static PyObject* members_of(PyObject* group) { return ((PyBaseExceptionGroupObject*)group)->excs; }

// `leaves` is a set of addresses, since exceptions may define equality.
static int collect_leaves(PyObject* exception, PyObject* leaves) {
  if (!is_group(exception)) {
    PyObject* address = PyLong_FromVoidPtr(exception);
    const int status = address ? PySet_Add(leaves, address) : -1;
    Py_XDECREF(address);
    return status;
  }
  if (Py_EnterRecursiveCall(" in an exception group")) return -1;
  int status = 0;
  for (Py_ssize_t index = 0; status == 0 && index < PyTuple_GET_SIZE(members_of(exception)); ++index) {
    status = collect_leaves(PyTuple_GET_ITEM(members_of(exception), index), leaves);
  }
  Py_LeaveRecursiveCall();
  return status;
}

static PyObject* derive(PyObject* group, PyObject* members) {
  PyObject* derived = PyObject_CallMethod(group, "derive", "(O)", members);
  if (!derived) return NULL;
  if (!is_group(derived)) {
    Py_DECREF(derived);
    return PyErr_Format(PyExc_TypeError, "derive must return an instance of BaseExceptionGroup");
  }
  PyObject* traceback = PyException_GetTraceback(group);
  if (traceback) PyException_SetTraceback(derived, traceback);
  Py_XDECREF(traceback);
  PyException_SetContext(derived, PyException_GetContext(group));
  PyException_SetCause(derived, PyException_GetCause(group));
  PyObject* notes = pyxc_attribute_if_any(group, PYXC_INTERNED("__notes__"));
  if (notes && PySequence_Check(notes)) {
    Py_SETREF(notes, PySequence_List(notes));
    if (notes) PyObject_SetAttrString(derived, "__notes__", notes);
  }
  Py_XDECREF(notes);
  if (PyErr_Occurred()) Py_CLEAR(derived);
  return derived;
}

// The exception with only the given leaves, in its own structure; None if it has none of them.
static PyObject* project(PyObject* exception, PyObject* leaves) {
  if (!is_group(exception)) {
    PyObject* address = PyLong_FromVoidPtr(exception);
    const int is_kept = address ? PySet_Contains(leaves, address) : -1;
    Py_XDECREF(address);
    return is_kept < 0 ? NULL : Py_NewRef(is_kept ? exception : Py_None);
  }
  if (Py_EnterRecursiveCall(" in an exception group")) return NULL;
  PyObject* kept = PyList_New(0);
  for (Py_ssize_t index = 0; kept && index < PyTuple_GET_SIZE(members_of(exception)); ++index) {
    PyObject* part = project(PyTuple_GET_ITEM(members_of(exception), index), leaves);
    if (!part || (part != Py_None && PyList_Append(kept, part) < 0)) Py_CLEAR(kept);
    Py_XDECREF(part);
  }
  Py_LeaveRecursiveCall();
  if (kept) Py_SETREF(kept, PyList_GET_SIZE(kept) == 0 ? Py_NewRef(Py_None) : derive(exception, kept));
  return kept;
}

// Fills `outgoing` with the new exceptions, then one group of the original's parts that remain.
static int sort_outgoing(PyObject* state, PyObject* outgoing, PyObject* leaves) {
  PyObject* original = PyList_GET_ITEM(state, ORIGINAL);
  for (Py_ssize_t index = UNHANDLED; index < PyList_GET_SIZE(state); ++index) {
    PyObject* exception = PyList_GET_ITEM(state, index);
    if (exception == Py_None) continue;
    const int remains = is_group(original) && (index == UNHANDLED || is_part_of(exception, original));
    if ((remains ? collect_leaves(exception, leaves) : PyList_Append(outgoing, exception)) < 0) return -1;
  }
  if (PySet_GET_SIZE(leaves) == 0) return 0;
  PyObject* remainder = project(original, leaves);
  if (!remainder) return -1;
  const int status = remainder == Py_None ? 0 : PyList_Append(outgoing, remainder);
  Py_DECREF(remainder);
  return status;
}

int pyxc_group_finish(PyObject* state) {
  PyObject* outgoing = PyList_New(0);
  PyObject* leaves = outgoing ? PySet_New(NULL) : NULL;
  int status = leaves ? sort_outgoing(state, outgoing, leaves) : -1;
  if (status == 0 && PyList_GET_SIZE(outgoing) > 0) {
    PyObject* raised = PyList_GET_SIZE(outgoing) == 1 ? Py_NewRef(PyList_GET_ITEM(outgoing, 0)) : new_group(outgoing);
    if (raised) pyxc_restore_raised(raised);
    status = raised ? 1 : -1;
  }
  Py_XDECREF(leaves);
  Py_XDECREF(outgoing);
  return status;
}
