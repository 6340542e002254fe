// Captured variables: the errors of empty cells, and the box that holds a captured C value.
#include "function_private.h"
#include "pyxc/module.h"

PyObject* pyxc_cell_raise_unbound(PyObject* name, int is_free) {
  if (pyxc_cython_wording) {
    return PyErr_Format(is_free ? PyExc_NameError : PyExc_UnboundLocalError,
                        is_free ? "free variable '%U' referenced before assignment in enclosing scope"
                                : "local variable '%U' referenced before assignment",
                        name);
  }
  if (is_free) {
    return PyErr_Format(PyExc_NameError,
                        "cannot access free variable '%U' where it is not associated with a value in enclosing scope",
                        name);
  }
  return PyErr_Format(PyExc_UnboundLocalError,
                      "cannot access local variable '%U' where it is not associated with a value", name);
}

int pyxc_cell_delete(PyObject* cell, PyObject* name, int is_free) {
  if (!PyCell_GET(cell)) {
    pyxc_cell_raise_unbound(name, is_free);
    return -1;
  }
  pyxc_cell_clear(cell);
  return 0;
}

static void box_dealloc(PyObject* box) {
  if (((pyxc_box*)box)->destroy) ((pyxc_box*)box)->destroy(pyxc_box_data(box));
  PyObject_Free(box);
}

PyObject* pyxc_box_create(Py_ssize_t size, pyxc_destructor destroy) {
  static PyTypeObject type;
  if (!pyxc_type_is_ready(&type)) {
    pyxc_type_start(&type, "pyxc.box", sizeof(pyxc_box), 0);
    type.tp_itemsize = 1;
    type.tp_dealloc = box_dealloc;
    if (PyType_Ready(&type) < 0) return NULL;
  }
  pyxc_box* box = PyObject_NewVar(pyxc_box, &type, size);
  if (!box) return NULL;
  box->destroy = destroy;
  memset(pyxc_box_data(box), 0, (size_t)size);
  return (PyObject*)box;
}
