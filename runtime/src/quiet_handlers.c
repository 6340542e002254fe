// Drops a raised exception for a handler that cannot see it. Nothing here raises or runs Python code, so the exception
// stays as it is unless it is dropped.
#include "key_lookups.h"
#include "pyxc/exceptions.h"
#include "pyxc/internals.h"

int pyxc_raised_is_disposable(void) {
  PyThreadState* thread = PyThreadState_Get();
  PyObject* value = pyxc_raised_value(thread);
  if (!pyxc_thread_has_exception(thread)) return 0;
  if (value && PyExceptionInstance_Check(value)) {
    return Py_REFCNT(value) == 1 && Py_IS_TYPE(value, pyxc_raised_class(thread)) && !Py_TYPE(value)->tp_finalize;
  }
  // The instance is still to be made. OSError would choose a subclass then, and a Python class could do anything.
  const PyTypeObject* kind = pyxc_raised_class(thread);
  const PyTypeObject* base = (PyTypeObject*)PyExc_BaseException;
  return PyExceptionClass_Check(kind) && !(kind->tp_flags & Py_TPFLAGS_HEAPTYPE) && kind->tp_new == base->tp_new;
}

int pyxc_raised_matches(PyObject* pattern) {
  if (!pattern || !PyExceptionClass_Check(pattern)) return PYXC_MATCH_UNKNOWN;
  PyTypeObject* kind = pyxc_raised_class(PyThreadState_Get());
  return kind == (PyTypeObject*)pattern || PyType_IsSubtype(kind, (PyTypeObject*)pattern);
}

int pyxc_is_plain_dict_key(PyObject* container, PyObject* key) {
  if (!PyDict_CheckExact(container) || !pyxc_dict_has_text_keys(container)) return 0;
  return PyUnicode_CheckExact(key) && PyUnicode_IS_COMPACT(key);
}

int pyxc_item_is_plain_number(PyObject* container, PyObject* key) {
  PyObject* item = pyxc_is_plain_dict_key(container, key) ? pyxc_dict_peek(container, key) : NULL;
  return item && pyxc_is_plain_number(item);
}
