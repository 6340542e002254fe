// Adds the files of runtime/numba/devices to the Numba interface.
#include "../numba/interface.h"
#include "python.h"
#include "pyxc/numba.h"

extern PYXC_API const pyxc_numba_part pyxc_devices_parts[];  // Generated.

static int load_devices(void) {
  static const pyxc_numba_part native_parts[] = {{"device_native", pyxc_device_native_define}, {NULL, NULL}};
  static PyObject* root;
  if (root) return 0;
  pyxc_devices();  // Which learns what this module was built for.
  PyObject* name = PyUnicode_FromString("numba");
  PyObject* numba = name ? pyxc_import_numba(name, Py_None) : NULL;
  PyObject* native = numba ? pyxc_numba_load_group(native_parts, "device_native") : NULL;
  if (native) root = pyxc_numba_load_group(pyxc_devices_parts, "cuda");
  Py_XDECREF(native);
  Py_XDECREF(numba);
  Py_XDECREF(name);
  return root ? 0 : -1;
}

PyObject* pyxc_import_devices(PyObject* name, PyObject* from_list) {
  return load_devices() < 0 ? NULL : pyxc_import_numba(name, from_list);
}

PyObject* pyxc_device_interface(const char* file, const char* name) {
  PyObject* module = load_devices() < 0 ? NULL : pyxc_numba_file(file);
  PyObject* member = module ? PyObject_GetAttrString(module, name) : NULL;
  Py_XDECREF(module);
  return member;
}
