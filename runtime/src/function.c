// The type of compiled functions: creation, binding as a method, and the attributes that Python functions have.
#include "pyxc/function.h"

#include "function_private.h"

// The types are filled in at first use, which takes less room in a module than initialisers with relocations.
PyTypeObject pyxc_function_type;
static PyTypeObject unbound_function_type;

#define FIELD(function, offset) (*(PyObject**)((char*)(function) + (offset)))
#define FIRST_FIELD offsetof(pyxc_function, names)

static int function_traverse(PyObject* function, visitproc visit, void* arg) {
  for (size_t offset = FIRST_FIELD; offset < sizeof(pyxc_function); offset += sizeof(PyObject*)) {
    Py_VISIT(FIELD(function, offset));
  }
  return 0;
}

// The names and the closure stay, so that a function reached by a finaliser can still be called. Cells clear
// themselves.
static int function_clear(PyObject* function) {
  for (size_t offset = offsetof(pyxc_function, defaults); offset < sizeof(pyxc_function); offset += sizeof(PyObject*)) {
    if (offset == offsetof(pyxc_function, name) || offset == offsetof(pyxc_function, qualified_name)) continue;
    PyObject** field = &FIELD(function, offset);
    Py_CLEAR(*field);
  }
  return 0;
}

static void function_dealloc(PyObject* function) {
  PyObject_GC_UnTrack(function);
  if (((pyxc_function*)function)->weak_references) PyObject_ClearWeakRefs(function);
  for (size_t offset = FIRST_FIELD; offset < sizeof(pyxc_function); offset += sizeof(PyObject*)) {
    Py_XDECREF(FIELD(function, offset));
  }
  PyObject_GC_Del(function);
}

static PyObject* function_bind(PyObject* function, PyObject* instance, PyObject* owner) {
  (void)owner;
  if (!instance || instance == Py_None || Py_IS_TYPE(function, &unbound_function_type)) return Py_NewRef(function);
  return PyMethod_New(function, instance);
}

static PyObject* function_repr(PyObject* function) {
  return PyUnicode_FromFormat(
      "<%s %U at %p>",
      ((pyxc_function*)function)->spec->flags & PYXC_FUNCTION_CYTHON_MESSAGES ? "cyfunction" : "function",
      pyxc_function_qualified_name(function), function);
}

// A string tells pickle and copy that the object is a global of that name.
static PyObject* function_reduce(PyObject* function, PyObject* unused) {
  (void)unused;
  return Py_NewRef(pyxc_function_qualified_name(function));
}

PYXC_COLD PyObject* pyxc_describing_code(const pyxc_function_spec* spec, PyObject* name, PyObject* qualified_name,
                                         PyObject* file, PyObject* variables) {
  PyObject* code = NULL;
  PyObject* empty = (PyObject*)PyCode_NewEmpty("<compiled>", "", spec->line);
  PyObject* replace = empty ? PyObject_GetAttrString(empty, "replace") : NULL;
  PyObject* nothing = PyTuple_New(0);
  if (replace && nothing) {
    if (!variables) variables = nothing;
    int shared_flags = CO_VARARGS | CO_VARKEYWORDS | CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR;
    PyObject* changes = Py_BuildValue(
        "{sisisisisnsOsOsOsO}", "co_argcount", spec->positional, "co_posonlyargcount", spec->positional_only,
        "co_kwonlyargcount", spec->keyword_only, "co_flags", (spec->flags & shared_flags) | CO_OPTIMIZED | CO_NEWLOCALS,
        "co_nlocals", PyTuple_GET_SIZE(variables), "co_varnames", variables, "co_name", name, "co_qualname",
        qualified_name, "co_filename", file ? file : ((PyCodeObject*)empty)->co_filename);
    if (changes) code = PyObject_Call(replace, nothing, changes);
    Py_DecRef(changes);
  }
  Py_DecRef(nothing);
  Py_DecRef(replace);
  Py_DecRef(empty);
  return code;
}

PYXC_COLD static PyObject* make_code(pyxc_function* function) {
  PyObject** names = &PyTuple_GET_ITEM(function->names, 0);
  const Py_ssize_t free_count = function->closure ? PyTuple_GET_SIZE(function->closure) : 0;
  const Py_ssize_t first_free = PyTuple_GET_SIZE(function->names) - free_count;
  PyObject* variables = PyTuple_GetSlice(function->names, PYXC_NAMES_PARAMETERS, first_free);
  if (!variables) return NULL;
  PyObject* code = pyxc_describing_code(function->spec, names[PYXC_NAMES_NAME], names[PYXC_NAMES_QUALIFIED],
                                        names[PYXC_NAMES_FILE], variables);
  Py_DecRef(variables);
  if (!code || !free_count) return code;
  PyObject* replace = PyObject_GetAttrString(code, "replace");
  PyObject* changes =
      Py_BuildValue("{sN}", "co_freevars", PyTuple_GetSlice(function->names, first_free, PY_SSIZE_T_MAX));
  Py_DecRef(code);
  code = replace && changes ? PyObject_VectorcallDict(replace, NULL, 0, changes) : NULL;
  Py_DecRef(changes);
  Py_DecRef(replace);
  return code;
}

PYXC_COLD int pyxc_function_keep_default(pyxc_function* function, PyObject* value) {
  if (!function->lent_defaults && !(function->lent_defaults = PyDict_New())) return -1;
  PyObject* address = PyLong_FromVoidPtr(value);
  int status = address ? PyDict_SetItem(function->lent_defaults, address, value) : -1;
  Py_DecRef(address);
  return status;
}

// Called before Python code can replace or change the defaults, which a running call may have borrowed.
PYXC_COLD static int keep_defaults(pyxc_function* function, size_t offset) {
  PyObject* defaults = FIELD(function, offset);
  if (offset == offsetof(pyxc_function, defaults)) return defaults ? pyxc_function_keep_default(function, defaults) : 0;
  if (offset != offsetof(pyxc_function, keyword_defaults)) return 0;
  PyObject* value;
  for (Py_ssize_t position = 0; defaults && PyDict_Next(defaults, &position, NULL, &value);) {
    if (pyxc_function_keep_default(function, value) < 0) return -1;
  }
  return pyxc_function_keep_default(function, Py_None);
}

typedef enum { ANYTHING, READ_ONLY, STRING, TUPLE, DICT, TUPLE_OR_NONE, DICT_OR_NONE } accepted_values;

static const struct attribute {
  char name[16];
  unsigned char offset;
  unsigned char accepts;
} attributes[] = {
    {"__name__", offsetof(pyxc_function, name), STRING},
    {"__qualname__", offsetof(pyxc_function, qualified_name), STRING},
    {"__doc__", offsetof(pyxc_function, doc), ANYTHING},
    {"__module__", offsetof(pyxc_function, module), ANYTHING},
    {"__dict__", offsetof(pyxc_function, dict), DICT},
    {"__globals__", offsetof(pyxc_function, globals), READ_ONLY},
    {"__closure__", offsetof(pyxc_function, closure), READ_ONLY},
    {"__code__", offsetof(pyxc_function, code), READ_ONLY},
    {"__defaults__", offsetof(pyxc_function, defaults), TUPLE_OR_NONE},
    {"__kwdefaults__", offsetof(pyxc_function, keyword_defaults), DICT_OR_NONE},
    {"__annotations__", offsetof(pyxc_function, annotations), DICT_OR_NONE},
    {"__type_params__", offsetof(pyxc_function, type_parameters), TUPLE},
};
enum { ATTRIBUTE_COUNT = sizeof attributes / sizeof *attributes };

PYXC_COLD static PyObject* get_attribute(PyObject* self, void* closure) {
  pyxc_function* function = (pyxc_function*)self;
  size_t offset = ((const struct attribute*)closure)->offset;
  PyObject** field = &FIELD(function, offset);
  if (!*field) {
    switch (offset) {
      case offsetof(pyxc_function, dict): *field = PyDict_New(); break;
      case offsetof(pyxc_function, annotations):
        *field = function->annotate && function->annotate != Py_None ? PyObject_CallFunction(function->annotate, "i", 1)
                                                                     : PyDict_New();
        break;
      case offsetof(pyxc_function, type_parameters): *field = PyTuple_New(0); break;
      case offsetof(pyxc_function, code): *field = make_code(function); break;
      case offsetof(pyxc_function, module):
        *field = Py_XNewRef(PyDict_GetItemString(function->globals, "__name__"));
        if (!*field) Py_RETURN_NONE;
        break;
      default: Py_RETURN_NONE;
    }
  }
  if (field == &function->keyword_defaults && keep_defaults(function, offset) < 0) return NULL;
  return Py_XNewRef(*field);
}

PYXC_COLD static int set_attribute(PyObject* self, PyObject* value, void* closure) {
  const struct attribute* attribute = closure;
  int accepts = attribute->accepts;
  if (accepts >= TUPLE_OR_NONE && (!value || value == Py_None)) {
    value = NULL;
  } else if (accepts == ANYTHING) {
    if (!value) value = Py_None;
  } else {
    int is_tuple = accepts == TUPLE || accepts == TUPLE_OR_NONE;
    PyTypeObject* type = accepts == STRING ? &PyUnicode_Type : is_tuple ? &PyTuple_Type : &PyDict_Type;
    if (!value || !PyType_IsSubtype(Py_TYPE(value), type)) {
      PyErr_Format(PyExc_TypeError, "%s must be set to a %s object", attribute->name,
                   accepts == STRING ? "string" : type->tp_name);
      return -1;
    }
  }
  if (keep_defaults((pyxc_function*)self, attribute->offset) < 0) return -1;
  if (attribute->offset == offsetof(pyxc_function, annotations)) Py_CLEAR(((pyxc_function*)self)->annotate);
  PyObject* old = FIELD(self, attribute->offset);
  FIELD(self, attribute->offset) = Py_XNewRef(value);
  Py_DecRef(old);
  return 0;
}

#if PY_VERSION_HEX >= 0x030E0000
// `functools.wraps` copies this in place of `__annotations__`.
PYXC_COLD static PyObject* annotate(PyObject* annotations, PyObject* format) {
  enum { VALUE = 1, FORWARD_REFERENCE = 3, SOURCE_TEXT = 4 };
  long number = PyLong_AsLong(format);
  if (number == VALUE || number == FORWARD_REFERENCE) return PyDict_Copy(annotations);
  if (number == SOURCE_TEXT) {
    PyObject* library = PyImport_ImportModule("annotationlib");
    PyObject* texts = library ? PyObject_CallMethod(library, "annotations_to_string", "O", annotations) : NULL;
    Py_DecRef(library);
    return texts;
  }
  if (!PyErr_Occurred()) PyErr_SetNone(PyExc_NotImplementedError);
  return NULL;
}

PYXC_COLD static PyObject* get_annotate(PyObject* self, void* unused) {
  static PyMethodDef definition = {"__annotate__", annotate, METH_O, NULL};
  pyxc_function* function = (pyxc_function*)self;
  (void)unused;
  if (function->annotate) return Py_NewRef(function->annotate);
  return function->annotations ? PyCFunction_New(&definition, function->annotations) : Py_NewRef(Py_None);
}

PYXC_COLD static int set_annotate(PyObject* self, PyObject* value, void* unused) {
  pyxc_function* function = (pyxc_function*)self;
  (void)unused;
  if (!value || (value != Py_None && !PyCallable_Check(value))) {
    PyErr_SetString(PyExc_TypeError,
                    value ? "__annotate__ must be callable or None" : "__annotate__ cannot be deleted");
    return -1;
  }
  Py_XSETREF(function->annotate, Py_NewRef(value));
  if (value != Py_None) Py_CLEAR(function->annotations);
  return 0;
}
#endif

PYXC_COLD static int prepare_type(PyTypeObject* type) {
  static PyGetSetDef accessors[ATTRIBUTE_COUNT + 2];
  static PyMethodDef methods[] = {{"__reduce__", function_reduce, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};

  for (int index = 0; index < ATTRIBUTE_COUNT; ++index) {
    const struct attribute* attribute = &attributes[index];
    accessors[index].name = attribute->name;
    accessors[index].get = get_attribute;
    accessors[index].set = attribute->accepts == READ_ONLY ? NULL : set_attribute;
    accessors[index].closure = (void*)attribute;
  }
#if PY_VERSION_HEX >= 0x030E0000
  accessors[ATTRIBUTE_COUNT] = (PyGetSetDef){"__annotate__", get_annotate, set_annotate, NULL, NULL};
#endif
  pyxc_type_start(type, "pyxc.function", sizeof(pyxc_function),
                  Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL |
                      (type == &pyxc_function_type ? Py_TPFLAGS_METHOD_DESCRIPTOR : 0));
  type->tp_dealloc = function_dealloc;
  type->tp_traverse = function_traverse;
  type->tp_clear = function_clear;
  type->tp_repr = function_repr;
  type->tp_call = PyVectorcall_Call;
  type->tp_descr_get = function_bind;
  type->tp_getset = accessors;
  type->tp_methods = methods;
  type->tp_vectorcall_offset = offsetof(pyxc_function, entry);
  type->tp_dictoffset = offsetof(pyxc_function, dict);
  type->tp_weaklistoffset = offsetof(pyxc_function, weak_references);
  return PyType_Ready(type);
}

PyObject* pyxc_function_new(const void* descriptor, PyObject* names, PyObject* globals, PyObject* defaults,
                            PyObject* keyword_defaults, PyObject* annotations, PyObject* closure) {
  const pyxc_function_spec* spec = descriptor;
  PyTypeObject* type = spec->flags & PYXC_FUNCTION_NO_BINDING ? &unbound_function_type : &pyxc_function_type;
  if (!pyxc_type_is_ready(type) && prepare_type(type) < 0) return NULL;
  pyxc_function* function = PyObject_GC_New(pyxc_function, type);
  if (!function) return NULL;
  pyxc_function_describe(function, spec, names, globals);
  function->closure = pyxc_unless_none(closure);
  function->defaults = pyxc_unless_none(defaults);
  function->keyword_defaults = pyxc_unless_none(keyword_defaults);
  function->annotations = pyxc_unless_none(annotations);
  function->weak_references = function->module = function->dict = function->code = NULL;
  function->annotate = function->type_parameters = function->lent_defaults = NULL;
  PyObject_GC_Track(function);
  return (PyObject*)function;
}

int pyxc_function_check(PyObject* object) { return Py_TYPE(object)->tp_traverse == function_traverse; }
