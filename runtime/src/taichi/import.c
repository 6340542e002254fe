// Runs the files of runtime/numba/taichi, after those of the devices.
#include "../devices/python.h"
#include "../numba/interface.h"
#include "pyxc/numba.h"

extern PYXC_API const pyxc_numba_part pyxc_taichi_parts[];  // Generated.

PyObject* pyxc_import_taichi(PyObject* name, PyObject* from_list) {
  static PyObject* root;
  if (!root) {
    PyObject* devices = pyxc_device_interface("device_arrays", "DeviceNDArray");
    if (devices) root = pyxc_numba_load_group(pyxc_taichi_parts, "taichi_namespace");
    Py_XDECREF(devices);
  }
  return root ? PyObject_CallMethod(root, "import_module", "OO", name, from_list) : NULL;
}
