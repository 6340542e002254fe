// Conversions between tagged objects and ordinary ones.
#include "tagged_operands.h"

PyObject* pyxc_tagged_box(PyObject* value) {
  if (pyxc_is_immediate_int(value)) return pyxc_box_integer(pyxc_immediate_int(value));
  return pyxc_is_immediate(value) ? pyxc_box_real(pyxc_immediate_real(value)) : value;
}

PyObject* pyxc_tagged_unbox(PyObject* value) {
  PyObject* immediate = value && !pyxc_is_immediate(value) ? find_immediate(value) : NULL;
  if (!immediate) return value;
  Py_DECREF(value);
  return immediate;
}

PyObject* pyxc_finish_tagged(PyObject* first, PyObject* second, int mode, PyObject* result) {
  release_operands(first, second, mode);
  return result;
}

PyObject* pyxc_apply_to_tagged(PyObject* first, PyObject* second, int mode, binaryfunc general) {
  PyObject* result = box_operands(&first, &second, &mode) ? general(first, second) : NULL;
  release_operands(first, second, mode);
  return result;
}
