// The objects of `typing` that type parameters and `type` statements make (PEP 695).
#include "lookups.h"
#include "pyxc/classes.h"
#include "pyxc/internals.h"
#include "pyxc/module.h"

enum { TYPE_VARIABLE, TYPE_VARIABLE_TUPLE, PARAMETER_SPECIFICATION };

static PyObject* from_typing(const char* name) {
  if (PY_VERSION_HEX < 0x030C0000) {
    return PyErr_Format(PyExc_ImportError, "type parameters and type aliases need Python 3.12 or later");
  }
  PyObject* typing = PyImport_ImportModule("typing");
  if (typing) Py_SETREF(typing, PyObject_GetAttrString(typing, name));
  return typing;
}

// Consumes both `arguments` and `keywords`, either of which may be NULL after a failure.
static PyObject* construct(const char* class_name, PyObject* arguments, PyObject* keywords) {
  PyObject* made = arguments && keywords ? from_typing(class_name) : NULL;
  if (made) Py_SETREF(made, PyObject_Call(made, arguments, keywords));
  Py_XDECREF(arguments);
  Py_XDECREF(keywords);
  return made;
}

static void defer(pyxc_lazy_value* lazy, PyObject* compute) {
  if (compute == Py_None) return;
  Py_CLEAR(lazy->value);
  Py_XSETREF(lazy->compute, Py_NewRef(compute));
}

static pyxc_lazy_value* default_of(int kind, PyObject* parameter) {
  if (kind == TYPE_VARIABLE) return &((pyxc_type_variable_layout*)parameter)->default_value;
  if (kind == TYPE_VARIABLE_TUPLE) return &((pyxc_type_variable_tuple_layout*)parameter)->default_value;
  return &((pyxc_parameter_specification_layout*)parameter)->default_value;
}

PyObject* pyxc_type_parameter(int kind, PyObject* name, PyObject* bound, int is_constraints, PyObject* default_value) {
  static const char* const class_names[] = {"TypeVar", "TypeVarTuple", "ParamSpec"};
  if (PY_VERSION_HEX < 0x030D0000 && default_value != Py_None) {
    return PyErr_Format(PyExc_ImportError, "defaults of type parameters need Python 3.13 or later");
  }
  const int has_variance = kind != TYPE_VARIABLE_TUPLE || PY_VERSION_HEX >= 0x030F0000;
  PyObject* keywords = has_variance ? Py_BuildValue("{sO}", "infer_variance", Py_True) : PyDict_New();
  PyObject* parameter = construct(class_names[kind], PyTuple_Pack(1, name), keywords);
  if (!parameter) return NULL;
  // The constructor records the module of the calling frame, which the syntax does not.
  if (PyObject_DelAttrString(parameter, "__module__") < 0) PyErr_Clear();
  if (kind == TYPE_VARIABLE) {
    pyxc_type_variable_layout* variable = (pyxc_type_variable_layout*)parameter;
    defer(is_constraints ? &variable->constraints : &variable->bound, bound);
  }
  defer(default_of(kind, parameter), default_value);
  return parameter;
}

PyObject* pyxc_generic_base(PyObject* parameters) {
  PyObject* variadic = from_typing("TypeVarTuple");
  PyObject* unpack = variadic ? from_typing("Unpack") : NULL;
  PyObject* generic = unpack ? from_typing("Generic") : NULL;
  PyObject* arguments = generic ? PyTuple_New(PyTuple_GET_SIZE(parameters)) : NULL;
  for (Py_ssize_t index = 0; arguments && index < PyTuple_GET_SIZE(parameters); ++index) {
    PyObject* parameter = PyTuple_GET_ITEM(parameters, index);
    const int is_variadic = Py_IS_TYPE(parameter, (PyTypeObject*)variadic);
    PyObject* argument = is_variadic ? PyObject_GetItem(unpack, parameter) : Py_NewRef(parameter);
    PyTuple_SET_ITEM(arguments, index, argument);
    if (!argument) Py_CLEAR(arguments);
  }
  PyObject* base = arguments ? PyObject_GetItem(generic, arguments) : NULL;
  Py_DecRef(arguments);
  Py_DecRef(generic);
  Py_DecRef(unpack);
  Py_DecRef(variadic);
  return base;
}

PyObject* pyxc_type_alias(PyObject* name, PyObject* parameters, PyObject* value) {
  PyObject* made = construct("TypeAliasType", PyTuple_Pack(2, name, Py_None), PyDict_New());
  if (!made) return NULL;
  pyxc_type_alias_layout* alias = (pyxc_type_alias_layout*)made;
  if (parameters != Py_None && PyTuple_GET_SIZE(parameters) > 0) Py_XSETREF(alias->parameters, Py_NewRef(parameters));
  Py_CLEAR(alias->value);
  Py_XSETREF(alias->compute, Py_NewRef(value));
  PyObject* module_name = PyDict_GetItem(pyxc_globals, PYXC_INTERNED("__name__"));
  Py_XSETREF(alias->module_name, Py_NewRef(module_name ? module_name : Py_None));
#if PY_VERSION_HEX >= 0x030F0000
  PyObject* qualified_name = PyObject_GetAttrString(value, "__qualname__");
  if (qualified_name) Py_XSETREF(alias->qualified_name, qualified_name);
  if (!qualified_name) Py_CLEAR(made);
#endif
  return made;
}
