// Apart from loading.c, so that a module that only calls this does not link the whole interface.
#include "interface.h"
#include "pyxc/numba.h"

PyObject* pyxc_numba_file(const char* name) {
  PyObject* package = PyImport_ImportModule(PYXC_NUMBA_PACKAGE);
  PyObject* file = package ? PyObject_GetAttrString(package, name) : NULL;
  Py_XDECREF(package);
  return file;
}
