// Runs the files of runtime/numba/taichi.
#include "../numba/interface.h"
#include "pyxc/numba.h"

extern PYXC_API const pyxc_numba_part pyxc_taichi_parts[];  // Generated.

PyObject* pyxc_import_taichi(PyObject* name, PyObject* from_list) {
  static PyObject* root;
  if (!root) root = pyxc_numba_load_group(pyxc_taichi_parts, "taichi_namespace");
  return root ? PyObject_CallMethod(root, "import_module", "OO", name, from_list) : NULL;
}
