// The ways out of line of pyxc/tagged_calls.h.
#include "pyxc/tagged_calls.h"

#include "pyxc/calls.h"
#include "tagged_operands.h"

PyObject* pyxc_call_boxing(PyObject* callable, int needs_self, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  uint64_t boxed = 0;
  Py_ssize_t ready = 0;
  for (; ready < count; ++ready) {
    if (!pyxc_is_immediate(items[ready])) continue;
    if (!(items[ready] = pyxc_tagged_box(items[ready]))) break;
    boxed |= UINT64_C(1) << ready;
  }
  PyObject* result = ready == count ? pyxc_method_call(callable, needs_self, keywords, items, count) : NULL;
  for (; boxed; boxed &= boxed - 1) Py_DECREF(items[__builtin_ctzll(boxed)]);
  return result;
}

PyObject* pyxc_tagged_from_argument(PyObject* value, int mode) {
  PyObject* immediate = find_immediate(value);
  const intptr_t integer = pyxc_immediate_int(immediate);
  const int is_shared =
      pyxc_is_immediate_int(immediate) && integer >= PYXC_SMALLEST_SHARED_INT && integer <= PYXC_LARGEST_SHARED_INT;
  return immediate && (is_shared || (mode & PYXC_UNBOXES)) ? immediate : Py_NewRef(value);
}
