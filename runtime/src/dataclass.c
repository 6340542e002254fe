// The metadata of an extension type that is a dataclass. The `dataclasses` module makes it, for a plain class that has
// the same fields, so that it has the form that this version of Python expects.
#include "pyxc/extension.h"

static const char fields_name[] = "__dataclass_fields__";

// A plain class with the given attributes, whose base passes on the fields of the type's base.
PYXC_COLD static PyObject* make_model(PyTypeObject* type, PyObject* attributes) {
  PyObject* meta = (PyObject*)&PyType_Type;
  PyObject* inherited = PyObject_GetAttrString((PyObject*)type->tp_base, fields_name);
  if (!inherited) {
    PyErr_Clear();
    return PyObject_CallFunction(meta, "s()O", type->tp_name, attributes);
  }
  PyObject* parameters = PyObject_GetAttrString((PyObject*)type->tp_base, "__dataclass_params__");
  PyObject* base = parameters ? PyObject_CallFunction(meta, "s(){sOsO}", type->tp_base->tp_name, fields_name, inherited,
                                                      "__dataclass_params__", parameters)
                              : NULL;
  PyObject* model = base ? PyObject_CallFunction(meta, "s(O)O", type->tp_name, base, attributes) : NULL;
  Py_DecRef(base);
  Py_DecRef(parameters);
  Py_DecRef(inherited);
  return model;
}

PYXC_COLD PyObject* pyxc_dataclass_describe(PyObject* type, PyObject* annotations, PyObject* defaults,
                                            PyObject* options) {
  static const char copied[][21] = {"__dataclass_fields__", "__dataclass_params__", "__match_args__"};
  if (PyDict_SetItemString(defaults, "__annotations__", annotations) < 0) return NULL;
  PyObject* library = PyImport_ImportModule("dataclasses");
  if (!library) return NULL;
  PyObject* decorator = NULL;
  if (PyDict_SetItemString(defaults, "__module__", PyDict_GetItemString(PyModule_GetDict(library), "__name__")) == 0) {
    decorator = PyObject_GetAttrString(library, "dataclass");
  }
  PyObject* model = decorator ? make_model((PyTypeObject*)type, defaults) : NULL;
  PyObject* processed = model ? PyObject_VectorcallDict(decorator, &model, 1, options) : NULL;
  int failed = !processed;
  for (size_t index = 0; !failed && index < sizeof copied / sizeof *copied; ++index) {
    PyObject* value = PyDict_GetItemString(pyxc_type_dict(model), copied[index]);
    failed = value && PyDict_SetItemString(pyxc_type_dict(type), copied[index], value) < 0;
  }
  pyxc_type_modified(type);
  Py_DecRef(processed);
  Py_DecRef(model);
  Py_DecRef(decorator);
  Py_DecRef(library);
  return failed ? NULL : PyObject_GetAttrString(type, fields_name);
}
