// Raises NumPy's own exceptions; see pyxc/numpy_errors.h.
#include "pyxc/numpy_errors.h"

// The arguments of the class are as for Py_BuildValue. With no NumPy it is ValueError, from which each derives.
static int raise_from_numpy(const char* module_name, const char* class_name, const char* format, ...) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PyObject* module = PyImport_ImportModule(module_name);
  PyObject* type = module ? PyObject_GetAttrString(module, class_name) : NULL;
  PyErr_Clear();
  va_list rest;
  va_start(rest, format);
  PyObject* arguments = Py_VaBuildValue(format, rest);
  va_end(rest);
  if (arguments) PyErr_SetObject(type ? type : PyExc_ValueError, arguments);
  Py_XDECREF(arguments);
  Py_XDECREF(type);
  Py_XDECREF(module);
  PyGILState_Release(gil);
  return -1;
}

int pyxc_raise_axis_error(int64_t axis, int rank) {
  return raise_from_numpy("numpy.exceptions", "AxisError", "(Li)", (long long)axis, rank);
}

int pyxc_raise_matrix_fault(int fault) {
  static const char* const messages[] = {
      [PYXC_MATRIX_NOT_SQUARE] = "Last 2 dimensions of the array must be square",
      [PYXC_MATRIX_INCOMPATIBLE] = "Incompatible dimensions",
      [PYXC_MATRIX_EMPTY] = "cond is not defined on empty arrays",
      [PYXC_MATRIX_NOT_FINITE] = "Array must not contain infs or NaNs",
      [PYXC_MATRIX_SINGULAR] = "Singular matrix",
      [PYXC_MATRIX_INDEFINITE] = "Matrix is not positive definite",
      [PYXC_MATRIX_NO_SVD] = "SVD did not converge",
      [PYXC_MATRIX_NO_EIGENVALUES] = "Eigenvalues did not converge",
  };
  return raise_from_numpy("numpy.linalg", "LinAlgError", "(s)", messages[fault]);
}
