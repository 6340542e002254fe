// Decides whether the fused copy of an array expression may stand in for NumPy.
#include <fenv.h>

#include "numpy_layout.h"
#include "pyxc/ndarray.h"

int pyxc_is_numpy_module(PyObject* object) {
  static PyObject* numpy;
  if (!numpy) numpy = Py_XNewRef(PyDict_GetItemString(PyImport_GetModuleDict(), "numpy"));
  return object == numpy;
}

int pyxc_is_plain_float_array(PyObject* object, int item_size, int axes) {
  pyxc_ndarray_kind kind;
  return pyxc_as_numpy_array(object) && Py_TYPE(object)->tp_base == &PyBaseObject_Type &&
         pyxc_ndarray_classify(object, &kind) && kind.kind == 'f' && kind.itemsize == item_size && kind.axes == axes &&
         kind.layout == 'C';
}

int pyxc_take_float_faults(void) {
  const int faults = fetestexcept(FE_DIVBYZERO | FE_OVERFLOW | FE_INVALID);
  if (faults) feclearexcept(faults);
  return faults != 0;
}
