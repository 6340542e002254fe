// Shares types, vtables, C functions and C variables between modules, by the conventions of Cython's binary interface.
#include "pyxc/extension.h"

PYXC_COLD static PyObject* module_attribute(const char* module_name, const char* name) {
  PyObject* module = PyImport_ImportModule(module_name);
  PyObject* value = module ? PyObject_GetAttrString(module, name) : NULL;
  Py_DecRef(module);
  return value;
}

// The reference is kept for good.
PYXC_COLD int pyxc_import_type(void* destination, const char* module, const char* name, size_t size, int size_check) {
  static const char changed[] =
      "%.200s.%.200s size changed, may indicate binary incompatibility. Expected %zu from C header, got %zu from "
      "PyObject";
  PyTypeObject* type = (PyTypeObject*)module_attribute(module, name);
  if (!type) return -1;
  if (!PyType_Check(type)) {
    PyErr_Format(PyExc_TypeError, "%.200s.%.200s is not a type object", module, name);
    goto failed;
  }
  // The struct of a type whose instances vary in size ends with one item, and padding.
  size_t actual = (size_t)type->tp_basicsize, slack = (size_t)type->tp_itemsize;
  if (slack && slack < sizeof(void*)) slack = sizeof(void*);
  if (actual + slack < size || (actual > size && size_check == PYXC_SIZE_ERROR)) {
    PyErr_Format(PyExc_ValueError, changed, module, name, size, actual);
    goto failed;
  }
  if (actual > size && size_check == PYXC_SIZE_WARN && PyErr_WarnFormat(NULL, 0, changed, module, name, size, actual)) {
    goto failed;
  }
  *(PyTypeObject**)destination = type;
  return 0;
failed:
  Py_DecRef((PyObject*)type);
  return -1;
}

PYXC_COLD int pyxc_import_vtable(void* destination, void* type) {
  PyObject* capsule = PyObject_GetAttrString(type, "__pyx_vtable__");
  void* vtable = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
  Py_DecRef(capsule);
  *(void**)destination = vtable;
  return vtable ? 0 : -1;
}

PYXC_COLD int pyxc_import_symbol(void* destination, const char* module, const char* name, const char* signature,
                                 int is_function) {
  const char* kind = is_function ? "function" : "variable";
  PyObject* table = module_attribute(module, "__pyx_capi__");
  if (!table) return -1;
  int status = -1;
  PyObject* capsule = PyDict_GetItemString(table, name);
  if (!capsule || !PyCapsule_CheckExact(capsule)) {
    PyErr_Format(PyExc_ImportError, "%.200s does not export expected C %s %.200s", module, kind, name);
  } else if (!PyCapsule_IsValid(capsule, signature)) {
    const char* actual = PyCapsule_GetName(capsule);
    PyErr_Format(PyExc_TypeError, "C %s %.200s.%.200s has wrong signature (expected %.500s, got %.500s)", kind, module,
                 name, signature, actual ? actual : "none");
  } else {
    *(void**)destination = PyCapsule_GetPointer(capsule, signature);
    status = 0;
  }
  Py_DecRef(table);
  return status;
}

PYXC_COLD int pyxc_export_symbol(PyObject* globals, const char* name, void* address, const char* signature) {
  PyObject* table = Py_XNewRef(PyDict_GetItemString(globals, "__pyx_capi__"));
  int status = 0;
  if (!table) status = (table = PyDict_New()) ? PyDict_SetItemString(globals, "__pyx_capi__", table) : -1;
  PyObject* capsule = status == 0 ? PyCapsule_New(address, signature, NULL) : NULL;
  status = capsule ? PyDict_SetItemString(table, name, capsule) : -1;
  Py_DecRef(capsule);
  Py_DecRef(table);
  return status;
}
