// Functions with fused types: dispatch, indexing by type and binding. Other attributes are those of the instances.
#include "pyxc/fused.h"

#include "pyxc/function.h"

typedef struct {
  PyObject_HEAD vectorcallfunc entry;
  const pyxc_fused_row* rows;
  PyObject* instances;
  PyObject* classes;
  PyObject* signatures;  // A dict.
  PyObject* self;        // Null unless bound.
  PyObject* weak_references;
} fused_function;

static PyTypeObject fused_class;

static pyxc_function* first_instance(fused_function* fused) {
  return (pyxc_function*)PyTuple_GET_ITEM(fused->instances, 0);
}

// What a call gives a parameter, borrowed, or null after raising TypeError.
static PyObject* find_argument(fused_function* fused, int parameter, PyObject* const* arguments, Py_ssize_t count,
                               PyObject* keywords) {
  const pyxc_function* function = first_instance(fused);
  const int positional = function->spec->positional;
  const int bound = fused->self != NULL;
  if (bound && parameter == 0 && positional > 0) return fused->self;
  if (parameter < positional && parameter - bound < count) return arguments[parameter - bound];
  PyObject* name = PyTuple_GET_ITEM(function->names, PYXC_NAMES_PARAMETERS + parameter);
  for (Py_ssize_t index = 0; keywords && index < PyTuple_GET_SIZE(keywords); index++) {
    PyObject* keyword = PyTuple_GET_ITEM(keywords, index);
    if (keyword == name || PyUnicode_Compare(keyword, name) == 0) return arguments[count + index];
  }
  PyObject* defaults = parameter < positional ? function->defaults : function->keyword_defaults;
  if (defaults && PyTuple_Check(defaults) && positional - parameter <= PyTuple_GET_SIZE(defaults)) {
    return PyTuple_GET_ITEM(defaults, PyTuple_GET_SIZE(defaults) - (positional - parameter));
  }
  PyObject* value = defaults && PyDict_Check(defaults) ? PyDict_GetItem(defaults, name) : NULL;
  if (value) return value;
  if (parameter >= positional) return PyErr_Format(PyExc_TypeError, "Missing keyword-only argument: '%U'", name);
  const Py_ssize_t required = positional - (defaults && PyTuple_Check(defaults) ? PyTuple_GET_SIZE(defaults) : 0);
  return PyErr_Format(PyExc_TypeError, "Expected at least %zd argument%s, got %zd", required, required == 1 ? "" : "s",
                      count + bound);
}

static int row_accepts(const fused_function* fused, const pyxc_fused_row* row, PyObject* value) {
  switch (row->test) {
    case PYXC_FUSED_BOOL: return PyBool_Check(value);
    case PYXC_FUSED_INT: return PyLong_Check(value);
    case PYXC_FUSED_FLOAT: return PyFloat_Check(value);
    case PYXC_FUSED_COMPLEX: return PyComplex_Check(value);
    case PYXC_FUSED_CLASS:
      return PyObject_TypeCheck(value, (PyTypeObject*)PyTuple_GET_ITEM(fused->classes, row->detail));
    case PYXC_FUSED_BUFFER: return value == Py_None || pyxc_view_accepts(value, row->detail, row->element);
    default: return 1;
  }
}

static PyObject* choose_instance(fused_function* fused, PyObject* const* arguments, Py_ssize_t count,
                                 PyObject* keywords) {
  int place = 0;
  for (const pyxc_fused_row* first = fused->rows; first->remaining >= 0; first += first->remaining + 1) {
    PyObject* value = find_argument(fused, first->parameter, arguments, count, keywords);
    if (!value) return NULL;
    const pyxc_fused_row* row = first;
    while (!row_accepts(fused, row, value)) {
      if (row++->remaining > 0) continue;
      const int is_only_type = first == fused->rows && row->remaining < 0;
      PyErr_SetString(PyExc_TypeError,
                      is_only_type ? "No matching signature found" : "Function call with ambiguous argument types");
      return NULL;
    }
    place += row->weight;
  }
  return PyTuple_GET_ITEM(fused->instances, place);
}

// Gives `function` as a method if `fused` is one.
static PyObject* bind_like(const fused_function* fused, PyObject* function) {
  return fused->self ? PyMethod_New(function, fused->self) : Py_NewRef(function);
}

static PyObject* fused_call(PyObject* callable, PyObject* const* arguments, size_t count, PyObject* keywords) {
  fused_function* fused = (fused_function*)callable;
  PyObject* instance = choose_instance(fused, arguments, PyVectorcall_NARGS(count), keywords);
  if (!instance) return NULL;
  if (!fused->self) return ((pyxc_function*)instance)->entry(instance, arguments, count, keywords);
  PyObject* method = bind_like(fused, instance);
  PyObject* result = method ? PyObject_Vectorcall(method, arguments, count, keywords) : NULL;
  Py_XDECREF(method);
  return result;
}

static PyObject* make_fused(const pyxc_fused_row* rows, PyObject* signatures, PyObject* instances, PyObject* classes,
                            PyObject* self) {
  fused_function* fused = PyObject_GC_New(fused_function, &fused_class);
  if (!fused) return NULL;
  fused->entry = fused_call;
  fused->rows = rows;
  fused->instances = Py_NewRef(instances);
  fused->classes = Py_NewRef(classes);
  fused->signatures = Py_NewRef(signatures);
  fused->self = Py_XNewRef(self);
  fused->weak_references = NULL;
  PyObject_GC_Track(fused);
  return (PyObject*)fused;
}

PYXC_COLD PyObject* pyxc_fused_new(const void* rows, PyObject* signatures, PyObject* instances, PyObject* classes) {
  if (PyType_Ready(&fused_class) < 0) return NULL;
  PyObject* table = PyDict_New();
  for (Py_ssize_t index = 0; table && index < PyTuple_GET_SIZE(instances); index++) {
    if (PyDict_SetItem(table, PyTuple_GET_ITEM(signatures, index), PyTuple_GET_ITEM(instances, index)) < 0) {
      Py_CLEAR(table);
    }
  }
  PyObject* result = table ? make_fused(rows, table, instances, classes, NULL) : NULL;
  Py_XDECREF(table);
  return result;
}

static PyObject* fused_bind(fused_function* fused, PyObject* object, PyObject* Py_UNUSED(type)) {
  if (!object || object == Py_None || fused->self) return Py_NewRef(fused);
  return make_fused(fused->rows, fused->signatures, fused->instances, fused->classes, object);
}

static PYXC_COLD PyObject* fused_index(fused_function* fused, PyObject* key) {
  PyObject* const* types = PyTuple_Check(key) ? &PyTuple_GET_ITEM(key, 0) : &key;
  const Py_ssize_t count = PyTuple_Check(key) ? PyTuple_GET_SIZE(key) : 1;
  PyObject* signature = PyUnicode_FromString("");
  for (Py_ssize_t index = 0; signature && index < count; index++) {
    PyObject* type = types[index];
    PyObject* name = PyType_Check(type) ? PyType_GetName((PyTypeObject*)type) : PyObject_Str(type);
    Py_SETREF(signature, name ? PyUnicode_FromFormat(index ? "%U|%U" : "%U%U", signature, name) : NULL);
    Py_XDECREF(name);
  }
  PyObject* instance = signature ? PyObject_GetItem(fused->signatures, signature) : NULL;
  PyObject* result = instance ? bind_like(fused, instance) : NULL;
  Py_XDECREF(instance);
  Py_XDECREF(signature);
  return result;
}

static int is_named(PyObject* name, const char* text) { return PyUnicode_CompareWithASCIIString(name, text) == 0; }

static PYXC_COLD PyObject* fused_get_attribute(fused_function* fused, PyObject* name) {
  if (is_named(name, "__signatures__")) return Py_NewRef(fused->signatures);
  if (fused->self && is_named(name, "__self__")) return Py_NewRef(fused->self);
  if (fused->self && is_named(name, "__func__")) {
    return make_fused(fused->rows, fused->signatures, fused->instances, fused->classes, NULL);
  }
  if (!is_named(name, "__doc__") && !is_named(name, "__module__")) {
    PyObject* value = PyObject_GenericGetAttr((PyObject*)fused, name);
    if (value || !PyErr_ExceptionMatches(PyExc_AttributeError)) return value;
    PyErr_Clear();
  }
  return PyObject_GetAttr((PyObject*)first_instance(fused), name);
}

static PYXC_COLD int fused_set_attribute(fused_function* fused, PyObject* name, PyObject* value) {
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(fused->instances); index++) {
    if (PyObject_SetAttr(PyTuple_GET_ITEM(fused->instances, index), name, value) < 0) return -1;
  }
  return 0;
}

static PYXC_COLD PyObject* fused_reduce(PyObject* object, PyObject* Py_UNUSED(none)) {
  fused_function* fused = (fused_function*)object;
  const pyxc_function* function = first_instance(fused);
  if (!fused->self) return Py_NewRef(function->qualified_name);
  return Py_BuildValue("O(OO)", PyDict_GetItemString(PyEval_GetBuiltins(), "getattr"), fused->self, function->name);
}

static PyObject* fused_repr(fused_function* fused) {
  return PyUnicode_FromFormat("<fused function %U at %p>", first_instance(fused)->qualified_name, fused);
}

// Each binding is a new object, and as with other methods two bindings of one function to one object are equal.
static PyObject* fused_compare(fused_function* left, PyObject* other, int operation) {
  if (!Py_IS_TYPE(other, &fused_class) || (operation != Py_EQ && operation != Py_NE)) Py_RETURN_NOTIMPLEMENTED;
  const fused_function* right = (const fused_function*)other;
  return PyBool_FromLong((left->instances == right->instances && left->self == right->self) == (operation == Py_EQ));
}

static Py_hash_t fused_hash(fused_function* fused) {
  return (Py_hash_t)(((uintptr_t)fused->instances ^ (uintptr_t)fused->self) >> 4);
}

// There is no `tp_clear`: every cycle through this object also passes through one that can be cleared.
static int fused_traverse(fused_function* fused, visitproc visit, void* arg) {
  Py_VISIT(fused->instances);
  Py_VISIT(fused->classes);
  Py_VISIT(fused->signatures);
  Py_VISIT(fused->self);
  return 0;
}

static void fused_dealloc(fused_function* fused) {
  PyObject_GC_UnTrack(fused);
  if (fused->weak_references) PyObject_ClearWeakRefs((PyObject*)fused);
  Py_DECREF(fused->instances);
  Py_DECREF(fused->classes);
  Py_DECREF(fused->signatures);
  Py_XDECREF(fused->self);
  PyObject_GC_Del(fused);
}

static PyMappingMethods fused_mapping = {.mp_subscript = (binaryfunc)fused_index};
static PyMethodDef fused_methods[] = {{"__reduce__", fused_reduce, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};

static PyTypeObject fused_class = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "pyxc.fused_function",
    .tp_basicsize = sizeof(fused_function),
    .tp_dealloc = (destructor)fused_dealloc,
    .tp_vectorcall_offset = offsetof(fused_function, entry),
    .tp_repr = (reprfunc)fused_repr,
    .tp_as_mapping = &fused_mapping,
    .tp_hash = (hashfunc)fused_hash,
    .tp_call = PyVectorcall_Call,
    .tp_getattro = (getattrofunc)fused_get_attribute,
    .tp_setattro = (setattrofunc)fused_set_attribute,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_traverse = (traverseproc)fused_traverse,
    .tp_richcompare = (richcmpfunc)fused_compare,
    .tp_weaklistoffset = offsetof(fused_function, weak_references),
    .tp_methods = fused_methods,
    .tp_descr_get = (descrgetfunc)fused_bind,
};
