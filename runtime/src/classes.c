// Makes Python classes as `__build_class__` does, in two steps between which the compiled body runs.
#include "pyxc/classes.h"

#include "lookups.h"
#include "pyxc/function.h"
#include "pyxc/module.h"

// The items of a builder, which is a tuple.
enum { NAME, WRITTEN_BASES, BASES, METACLASS, KEYWORDS, NAMESPACE, HAS_NAMED_METACLASS };

static int append_resolved(PyObject* resolved, PyObject* base, PyObject* bases, int* changed) {
  PyObject* method = PyType_Check(base) ? NULL : pyxc_attribute_if_any(base, PYXC_INTERNED("__mro_entries__"));
  if (!method) return PyErr_Occurred() ? -1 : PyList_Append(resolved, base);
  *changed = 1;
  PyObject* entries = PyObject_CallOneArg(method, bases);
  Py_DECREF(method);
  if (!entries) return -1;
  int status = -1;
  if (PyTuple_Check(entries)) {
    status = PyList_SetSlice(resolved, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, entries);
  } else {
    PyErr_SetString(PyExc_TypeError, "__mro_entries__ must return a tuple");
  }
  Py_DECREF(entries);
  return status;
}

// Gives `bases` itself if no base has `__mro_entries__`.
static PyObject* resolve_bases(PyObject* bases) {
  PyObject* resolved = PyList_New(0);
  int changed = 0;
  for (Py_ssize_t index = 0; resolved && index < PyTuple_GET_SIZE(bases); ++index) {
    if (append_resolved(resolved, PyTuple_GET_ITEM(bases, index), bases, &changed) < 0) Py_CLEAR(resolved);
  }
  if (resolved) Py_SETREF(resolved, changed ? PyList_AsTuple(resolved) : Py_NewRef(bases));
  return resolved;
}

// `named` is the metaclass that the source gives, or NULL.
static PyObject* choose_metaclass(PyObject* named, PyObject* bases) {
  if (named && !PyType_Check(named)) return Py_NewRef(named);
  PyTypeObject* chosen = (PyTypeObject*)named;
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(bases); ++index) {
    PyTypeObject* candidate = Py_TYPE(PyTuple_GET_ITEM(bases, index));
    if (chosen && PyType_IsSubtype(chosen, candidate)) continue;
    if (chosen && !PyType_IsSubtype(candidate, chosen)) {
      return PyErr_Format(PyExc_TypeError,
                          "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of "
                          "the metaclasses of all its bases");
    }
    chosen = candidate;
  }
  return Py_NewRef(chosen ? chosen : &PyType_Type);
}

static PyObject* call_with_keywords(PyObject* callable, PyObject** arguments, size_t count, PyObject* keywords) {
  return PyObject_VectorcallDict(callable, arguments, count, keywords == Py_None ? NULL : keywords);
}

static PyObject* prepare_namespace(PyObject* metaclass, PyObject* name, PyObject* bases, PyObject* keywords) {
  PyObject* prepare = pyxc_attribute_if_any(metaclass, PYXC_INTERNED("__prepare__"));
  if (!prepare) return PyErr_Occurred() ? NULL : PyDict_New();
  PyObject* arguments[] = {name, bases};
  PyObject* names = call_with_keywords(prepare, arguments, 2, keywords);
  Py_DECREF(prepare);
  if (!names || PyMapping_Check(names)) return names;
  PyErr_Format(PyExc_TypeError, "%.200s.__prepare__() must return a mapping, not %.200s",
               PyType_Check(metaclass) ? ((PyTypeObject*)metaclass)->tp_name : "<metaclass>", Py_TYPE(names)->tp_name);
  Py_DECREF(names);
  return NULL;
}

// Consumes `value`, which may be NULL after a failure.
static int define(PyObject* names, PyObject* name, PyObject* value) {
  const int status = value ? PyObject_SetItem(names, name, value) : -1;
  Py_XDECREF(value);
  return status;
}

static int describe_class(PyObject* names, PyObject* qualified_name, PyObject* doc, int line) {
  if (define(names, PYXC_INTERNED("__module__"), pyxc_global_find(PYXC_INTERNED("__name__"))) < 0 ||
      PyObject_SetItem(names, PYXC_INTERNED("__qualname__"), qualified_name) < 0) {
    return -1;
  }
  if (PY_VERSION_HEX >= 0x030D0000 && define(names, PYXC_INTERNED("__firstlineno__"), PyLong_FromLong(line)) < 0) {
    return -1;
  }
  return doc == Py_None ? 0 : PyObject_SetItem(names, PYXC_INTERNED("__doc__"), doc);
}

PyObject* pyxc_class_begin(PyObject* name, PyObject* qualified_name, PyObject* bases, PyObject* keywords, PyObject* doc,
                           int line) {
  PyObject* key = PYXC_INTERNED("metaclass");
  PyObject* named = keywords == Py_None ? NULL : Py_XNewRef(PyDict_GetItem(keywords, key));
  PyObject* resolved = named && PyDict_DelItem(keywords, key) < 0 ? NULL : resolve_bases(bases);
  PyObject* metaclass = resolved ? choose_metaclass(named, resolved) : NULL;
  PyObject* names = metaclass ? prepare_namespace(metaclass, name, resolved, keywords) : NULL;
  PyObject* builder = NULL;
  if (names && describe_class(names, qualified_name, doc, line) == 0) {
    builder = PyTuple_Pack(7, name, bases, resolved, metaclass, keywords, names, named ? Py_True : Py_False);
  }
  Py_DecRef(named);
  Py_DecRef(resolved);
  Py_DecRef(metaclass);
  Py_DecRef(names);
  return builder;
}

PyObject* pyxc_class_namespace(PyObject* builder) { return Py_NewRef(PyTuple_GET_ITEM(builder, NAMESPACE)); }

// `type` does this only for the interpreter's own functions.
static int wrap_implicitly(PyObject* names, PyObject* name, PyObject* (*wrap)(PyObject*)) {
  PyObject* function = PyDict_Check(names) ? PyDict_GetItem(names, name) : NULL;
  if (!function || !pyxc_function_check(function)) return 0;
  PyObject* wrapped = wrap(function);
  const int status = wrapped ? PyDict_SetItem(names, name, wrapped) : -1;
  Py_XDECREF(wrapped);
  return status;
}

static int complete_namespace(PyObject** builder, PyObject* cell) {
  PyObject* names = builder[NAMESPACE];
  if (cell != Py_None && PyObject_SetItem(names, PYXC_INTERNED("__classcell__"), cell) < 0) return -1;
  if (builder[BASES] != builder[WRITTEN_BASES] &&
      PyObject_SetItem(names, PYXC_INTERNED("__orig_bases__"), builder[WRITTEN_BASES]) < 0) {
    return -1;
  }
  if (wrap_implicitly(names, PYXC_INTERNED("__new__"), PyStaticMethod_New) < 0 ||
      wrap_implicitly(names, PYXC_INTERNED("__init_subclass__"), PyClassMethod_New) < 0) {
    return -1;
  }
  return wrap_implicitly(names, PYXC_INTERNED("__class_getitem__"), PyClassMethod_New);
}

static int check_cell(PyObject* cell, PyObject* name, PyObject* made) {
  if (cell == Py_None || !PyType_Check(made) || PyCell_GET(cell) == made) return 0;
  if (PyCell_GET(cell)) {
    PyErr_Format(PyExc_TypeError, "__class__ set to %.200R defining %.200R as %.200R", PyCell_GET(cell), name, made);
  } else {
    PyErr_Format(PyExc_RuntimeError,
                 "__class__ not set defining %.200R as %.200R. Was __classcell__ propagated to type.__new__?", name,
                 made);
  }
  return -1;
}

PyObject* pyxc_class_finish(PyObject* builder, PyObject* cell, int level_2) {
  PyObject** parts = &PyTuple_GET_ITEM(builder, 0);
  if (complete_namespace(parts, cell) < 0) return NULL;
  PyObject* in_body = NULL;
  if (level_2 && parts[HAS_NAMED_METACLASS] == Py_False) {
    in_body = pyxc_namespace_get(parts[NAMESPACE], PYXC_INTERNED("__metaclass__"));
    if (PyErr_Occurred()) return NULL;
  }
  PyObject* metaclass = in_body ? choose_metaclass(in_body, parts[BASES]) : Py_NewRef(parts[METACLASS]);
  PyObject* arguments[] = {parts[NAME], parts[BASES], parts[NAMESPACE]};
  PyObject* made = metaclass ? call_with_keywords(metaclass, arguments, 3, parts[KEYWORDS]) : NULL;
  Py_DecRef(metaclass);
  Py_DecRef(in_body);
  if (made && check_cell(cell, parts[NAME], made) < 0) Py_CLEAR(made);
  return made;
}
