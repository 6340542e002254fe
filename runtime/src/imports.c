// The import statements, through `builtins.__import__` so that replacing it has its usual effect.
#include "small_code.h"

#include "pyxc/imports.h"

#include <string.h>

#include "lookups.h"
#include "pyxc/module.h"

static PyObject* call_import(PyObject* name, PyObject* from_list, int level) {
  PyObject* import = Py_XNewRef(PyDict_GetItem(pyxc_builtins, PYXC_INTERNED("__import__")));
  if (!import) return PyErr_Format(PyExc_ImportError, "__import__ not found");
  const int is_original =
      PyCFunction_Check(import) && !strcmp(((PyCFunctionObject*)import)->m_ml->ml_name, "__import__");
  PyObject* module = is_original
                         ? PyImport_ImportModuleLevelObject(name, pyxc_globals, Py_None, from_list, level)
                         : PyObject_CallFunction(import, "OOOOi", name, pyxc_globals, Py_None, from_list, level);
  Py_DECREF(import);
  return module;
}

PyObject* pyxc_import_module(PyObject* name, PyObject* from_list, int level) {
  if (level >= 0) return call_import(name, from_list, level);
  PyObject* package = PyDict_GetItem(pyxc_globals, PYXC_INTERNED("__package__"));
  if (package && PyUnicode_Check(package) && PyUnicode_GET_LENGTH(package) > 0) {
    PyObject* sibling = call_import(name, from_list, 1);
    if (sibling || !PyErr_ExceptionMatches(PyExc_ImportError)) return sibling;
    PyErr_Clear();
  }
  return call_import(name, from_list, 0);
}

PyObject* pyxc_import_leaf(PyObject* name, int level) {
  PyObject* parts = PyUnicode_Split(name, PYXC_INTERNED("."), -1);
  PyObject* module = parts ? pyxc_import_module(name, Py_None, level) : NULL;
  for (Py_ssize_t index = 1; module && index < PyList_GET_SIZE(parts); ++index) {
    Py_SETREF(module, pyxc_import_from(module, PyList_GET_ITEM(parts, index)));
  }
  Py_XDECREF(parts);
  return module;
}

static int is_initialising(PyObject* module) {
  PyObject* spec = PyObject_GetAttrString(module, "__spec__");
  PyObject* flag = spec ? PyObject_GetAttrString(spec, "_initializing") : NULL;
  const int answer = flag == Py_True;
  Py_DecRef(flag);
  Py_DecRef(spec);
  PyErr_Clear();
  return answer;
}

static PYXC_COLD void raise_missing(PyObject* module, PyObject* module_name, PyObject* name) {
  PyObject* shown = module_name ? module_name : PYXC_INTERNED("<unknown module name>");
  PyObject* path = PyModule_Check(module) ? PyModule_GetFilenameObject(module) : NULL;
  PyErr_Clear();
  const char* format = "cannot import name %R from %R (unknown location)";
  if (path) {
    format = is_initialising(module) ? "cannot import name %R from partially initialized module %R "
                                       "(most likely due to a circular import) (%S)"
                                     : "cannot import name %R from %R (%S)";
  }
  PyObject* message = PyUnicode_FromFormat(format, name, shown, path);
  if (message) PyErr_SetImportError(message, module_name, path);
  Py_DecRef(message);
  Py_DecRef(path);
}

PyObject* pyxc_import_from(PyObject* source, PyObject* name) {
  PyObject* value = pyxc_attribute_if_any(source, name);
  if (value || PyErr_Occurred()) return value;

  // In a circular import, a submodule is in `sys.modules` before it becomes an attribute of its package.
  PyObject* module_name = PyObject_GetAttrString(source, "__name__");
  PyErr_Clear();
  if (module_name && !PyUnicode_Check(module_name)) Py_CLEAR(module_name);
  if (module_name) {
    PyObject* dotted = PyUnicode_FromFormat("%U.%U", module_name, name);
    value = dotted ? PyImport_GetModule(dotted) : NULL;
    Py_DecRef(dotted);
  }
  if (!value && !PyErr_Occurred()) raise_missing(source, module_name, name);
  Py_DecRef(module_name);
  return value;
}

static int copy_name(PyObject* source, PyObject* target, PyObject* name, int is_listed) {
  if (!PyUnicode_Check(name)) {
    PyObject* module_name = PyObject_GetAttrString(source, "__name__");
    if (!module_name) return -1;
    PyErr_Format(PyExc_TypeError, "%s in %S.%s must be str, not %.100s", is_listed ? "Item" : "Key", module_name,
                 is_listed ? "__all__" : "__dict__", Py_TYPE(name)->tp_name);
    Py_DECREF(module_name);
    return -1;
  }
  if (!is_listed && PyUnicode_GET_LENGTH(name) > 0 && PyUnicode_READ_CHAR(name, 0) == '_') return 0;
  PyObject* value = PyObject_GetAttr(source, name);
  const int status = value ? PyObject_SetItem(target, name, value) : -1;
  Py_XDECREF(value);
  return status;
}

static PyObject* defined_names(PyObject* source) {
  PyObject* dict = pyxc_attribute_if_any(source, PYXC_INTERNED("__dict__"));
  if (!dict && !PyErr_Occurred()) {
    PyErr_SetString(PyExc_ImportError, "from-import-* object has no __dict__ and no __all__");
  }
  if (dict) Py_SETREF(dict, PyMapping_Keys(dict));
  return dict;
}

int pyxc_import_star(PyObject* source, PyObject* target) {
  PyObject* names = pyxc_attribute_if_any(source, PYXC_INTERNED("__all__"));
  const int is_listed = names != NULL;
  if (!names && !PyErr_Occurred()) names = defined_names(source);
  if (!names) return -1;
  int status = 0;
  for (Py_ssize_t index = 0; status == 0; ++index) {
    PyObject* name = PySequence_GetItem(names, index);
    if (!name && PyErr_ExceptionMatches(PyExc_IndexError)) {
      PyErr_Clear();
      break;
    }
    status = name ? copy_name(source, target, name, is_listed) : -1;
    Py_XDECREF(name);
  }
  Py_DECREF(names);
  return status;
}
