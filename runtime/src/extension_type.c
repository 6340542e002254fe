// Builds an extension type from its description, and adds what its class body defines.
#include "extension_private.h"
#include "function_private.h"
#include "pyxc/internals.h"

static PyObject* raise_too_early(PyObject* function, PyObject* const* arguments, size_t count, PyObject* names) {
  (void)function, (void)count, (void)names;
  return PyErr_Format(PyExc_RuntimeError, "'%s' is used before its class statement has run",
                      Py_TYPE(arguments[0])->tp_name);
}

static void store_entries(void* table, const pyxc_entry* entry) {
  for (; entry && entry->function; ++entry) PYXC_AT(void*, table, entry->offset) = entry->function;
}

PYXC_COLD void pyxc_type_declare(void* storage, const void* description, void* base, int is_own) {
  // Stands in for each special method until its `def` runs. Only its entry and descriptor are ever read.
  static const pyxc_function_spec absent_spec;
  static pyxc_function absent;
  absent.entry = raise_too_early;
  absent.spec = &absent_spec;

  pyxc_type* self = storage;
  PyTypeObject* type = storage;
  const pyxc_type_spec* spec = self->spec = description;
  if (type->tp_name) return;  // An import that failed is being tried again.
  pyxc_type_start(type, spec->name, spec->size, spec->flags & PYXC_TYPE_FINAL ? 0 : Py_TPFLAGS_BASETYPE);
  Py_SET_TYPE(type, base ? Py_TYPE(base) : &PyType_Type);
  type->tp_base = base ? base : &PyBaseObject_Type;
  self->parent = is_own ? base : NULL;
  self->root = is_own ? self->parent->root : type->tp_base;
  for (unsigned int index = 0; index < spec->special_count; ++index) {
    if (index >= PYXC_SPECIAL_OTHERS || (spec->fixed_specials >> index & 1)) self->special[index] = (PyObject*)&absent;
  }
}

// Gathers, from the type and its parents, what making and freeing an instance needs.
PYXC_COLD static int summarise(pyxc_type* self) {
  size_t count = 0;
  for (pyxc_type* level = self; level; level = level->parent) {
    const pyxc_type_spec* spec = level->spec;
    for (const unsigned int* offset = spec->objects; *offset; ++offset) ++count;
    if (spec->dict_offset) self->dict_offset = spec->dict_offset;
    if (spec->weak_list_offset) self->weak_list_offset = spec->weak_list_offset;
    if (level->special[PYXC_SPECIAL_CINIT] || spec->construct) self->has_cinit = 1;
    if (level->special[PYXC_SPECIAL_DEALLOC] || spec->destroy || spec->weak_list_offset) self->has_cleanup = 1;
    if (!self->initialiser && level->special[PYXC_SPECIAL_INIT]) self->initialiser = &level->special[PYXC_SPECIAL_INIT];
  }
  self->vtable_offset = self->spec->vtable_offset;
  self->free_room = self->spec->freelist_size;
  unsigned int* next = self->objects = PyMem_RawCalloc(count + 1, sizeof *next);
  if (!next) {
    PyErr_NoMemory();
    return -1;
  }
  for (pyxc_type* level = self; level; level = level->parent) {
    for (const unsigned int* offset = level->spec->objects; *offset; ++offset) *next++ = *offset;
  }
  return 0;
}

// Takes over the reference to `value`, which may be NULL after an error.
PYXC_COLD static int add_new(PyTypeObject* type, const char* name, PyObject* value) {
  int status = value ? PyDict_SetItemString(type->tp_dict, name, value) : -1;
  Py_DecRef(value);
  PyType_Modified(type);
  return status;
}

// A descriptor keeps the address of its definition, and the type is never freed. `extra` bytes follow the copy.
PYXC_COLD static PyGetSetDef* add_accessor(PyTypeObject* type, PyGetSetDef definition, size_t extra) {
  PyGetSetDef* lasting = PyMem_RawMalloc(sizeof definition + extra);
  if (!lasting) return (PyGetSetDef*)PyErr_NoMemory();
  *lasting = definition;
  return add_new(type, definition.name, PyDescr_NewGetSet(type, lasting)) < 0 ? NULL : lasting;
}

PYXC_COLD static int prepare_vtable(pyxc_type* self) {
  const pyxc_type_spec* spec = self->spec;
  if (spec->inherited_vtable_size) {
    void* inherited;
    if (pyxc_import_vtable(&inherited, pyxc_type_object(self)->tp_base) < 0) return -1;
    memcpy(spec->vtable, inherited, spec->inherited_vtable_size);
  }
  store_entries(spec->vtable, spec->methods);
  return add_new(pyxc_type_object(self), "__pyx_vtable__", PyCapsule_New(spec->vtable, NULL, NULL));
}

PYXC_COLD static int set_bases(PyTypeObject* type, PyObject* others) {
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(others); ++index) {
    PyTypeObject* base = (PyTypeObject*)PyTuple_GET_ITEM(others, index);
    if (!PyType_Check(base)) {
      PyErr_SetString(PyExc_TypeError, "bases must be types");
      return -1;
    }
    if (!(base->tp_flags & Py_TPFLAGS_HEAPTYPE)) {
      PyErr_Format(PyExc_TypeError, "base class '%.200s' is not a heap type", base->tp_name);
      return -1;
    }
    if (base->tp_dictoffset && !type->tp_dictoffset && !type->tp_base->tp_dictoffset) {
      PyErr_Format(PyExc_TypeError,
                   "extension type '%.200s' has no __dict__ slot, but base type '%.200s' has: either add "
                   "'cdef dict __dict__' to the extension type or add '__slots__ = [...]' to the base type",
                   type->tp_name, base->tp_name);
      return -1;
    }
  }
  PyObject* first = PyTuple_Pack(1, type->tp_base);
  type->tp_bases = first ? PySequence_Concat(first, others) : NULL;
  Py_DecRef(first);
  return type->tp_bases ? 0 : -1;
}

// CPython refuses a static type with a heap type among its ancestors, since it could outlive that one. Here the tuple
// of bases is never released, so the type may pass for a heap type during the check.
PYXC_COLD static int make_ready(PyTypeObject* type, int has_other_bases) {
  PyObject* ancestors = type->tp_base->tp_mro;
  int disguised = has_other_bases;
  for (Py_ssize_t index = 0; ancestors && index < PyTuple_GET_SIZE(ancestors); ++index) {
    if (((PyTypeObject*)PyTuple_GET_ITEM(ancestors, index))->tp_flags & Py_TPFLAGS_HEAPTYPE) disguised = 1;
  }
  if (!disguised) return PyType_Ready(type);
  // The collector would look for the header that heap types have before them.
  int was_collecting = PyGC_Disable();
  type->tp_flags |= Py_TPFLAGS_HEAPTYPE;
  int status = PyType_Ready(type);
  type->tp_flags = (type->tp_flags & ~Py_TPFLAGS_HEAPTYPE) | Py_TPFLAGS_IMMUTABLETYPE;
  if (was_collecting) PyGC_Enable();
  return status;
}

PYXC_COLD int pyxc_type_ready(PyObject* object, PyObject* other_bases) {
  pyxc_type* self = (pyxc_type*)object;
  PyTypeObject* type = (PyTypeObject*)object;
  const pyxc_type_spec* spec = self->spec;
  if (pyxc_type_is_ready(type)) return 0;
  // The struct of such a root ends with its first item. Only the items of a type come after a subclass's fields.
  if (self->root->tp_itemsize && !PyType_IsSubtype(self->root, &PyType_Type) &&
      type->tp_basicsize > self->root->tp_basicsize + (Py_ssize_t)sizeof(void*)) {
    PyErr_Format(PyExc_TypeError, "'%s' cannot add fields to '%s', whose instances vary in size", type->tp_name,
                 self->root->tp_name);
    return -1;
  }
  if (summarise(self) < 0) return -1;
  if (type->tp_basicsize < type->tp_base->tp_basicsize) type->tp_basicsize = type->tp_base->tp_basicsize;
  type->tp_doc = spec->doc;
  type->tp_dictoffset = spec->dict_offset;
  type->tp_weaklistoffset = spec->weak_list_offset;
  type->tp_as_async = &self->heap.as_async;
  type->tp_as_number = &self->heap.as_number;
  type->tp_as_sequence = &self->heap.as_sequence;
  type->tp_as_mapping = &self->heap.as_mapping;
  type->tp_as_buffer = &self->heap.as_buffer;
  store_entries(type, spec->slots);
  if ((spec->flags & PYXC_TYPE_COLLECTED) || PyType_IS_GC(type->tp_base)) {
    type->tp_flags |= Py_TPFLAGS_HAVE_GC;
    if (!type->tp_traverse) type->tp_traverse = type->tp_base->tp_traverse;
    if (!type->tp_clear && !(spec->flags & PYXC_TYPE_NO_CLEAR)) type->tp_clear = type->tp_base->tp_clear;
  }
  type->tp_free = PyType_IS_GC(type) ? PyObject_GC_Del : self->root == &PyBaseObject_Type ? PyObject_Free : NULL;
  if (spec->flags & PYXC_TYPE_SEQUENCE) type->tp_flags |= Py_TPFLAGS_SEQUENCE;
  if (spec->flags & PYXC_TYPE_MAPPING) type->tp_flags |= Py_TPFLAGS_MAPPING;
  int has_other_bases = other_bases != Py_None;
  if (has_other_bases && set_bases(type, other_bases) < 0) return -1;
  if (make_ready(type, has_other_bases) < 0) return -1;
  // A managed dict or weak list of a Python base would lie before the object, where nothing here looks after it.
  if (self->root == &PyBaseObject_Type) pyxc_type_forget_managed_storage(type);

  if (self->root != &PyBaseObject_Type || type->tp_finalize) self->has_cleanup = 1;
  if (self->root == &PyBaseObject_Type && !has_other_bases && (!self->parent || type->tp_base->tp_vectorcall)) {
    type->tp_vectorcall = pyxc_type_construct;
  }
  if (spec->vtable && prepare_vtable(self) < 0) return -1;
  if (spec->dict_offset) {
    PyGetSetDef dict = {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL};
    if (!add_accessor(type, dict, 0)) return -1;
  }
  for (const pyxc_field* field = spec->fields; field && field->name; ++field) {
    if (!(field->flags & PYXC_FIELD_READABLE)) continue;
    setter set = field->flags & PYXC_FIELD_WRITABLE ? (setter)field->set : NULL;
    PyGetSetDef definition = {field->name, (getter)field->get, set, field->doc, (void*)field->offset};
    if (!add_accessor(type, definition, 0)) return -1;
  }
  return 0;
}

PYXC_COLD int pyxc_type_install(PyObject* object, int index, PyObject* function, PyObject* name, int replaces) {
  PyTypeObject* type = (PyTypeObject*)object;
  ((pyxc_type*)object)->special[index] = Py_NewRef(function);
  if (name == Py_None) return 0;
  PyObject* wrapper = PyDict_GetItem(type->tp_dict, name);
  if (replaces || !wrapper || !Py_IS_TYPE(wrapper, &PyWrapperDescr_Type)) {
    int status = PyDict_SetItem(type->tp_dict, name, function);
    PyType_Modified(type);
    return status;
  }
  return pyxc_type_document_slot(object, name, PyTuple_GET_ITEM(((pyxc_function*)function)->names, PYXC_NAMES_DOC));
}

PYXC_COLD int pyxc_type_document_slot(PyObject* type, PyObject* name, PyObject* doc) {
  PyObject* wrapper = PyDict_GetItem(pyxc_type_dict(type), name);
  if (doc == Py_None || !wrapper || !Py_IS_TYPE(wrapper, &PyWrapperDescr_Type)) return 0;
  const char* text = PyUnicode_AsUTF8(doc);
  return text ? pyxc_slot_wrapper_set_doc(wrapper, text) : -1;
}

enum { GET, SET, REMOVE, ACCESSOR_COUNT };

static PyObject* property_get(PyObject* self, void* closure) {
  PyObject* function = ((PyObject**)closure)[GET];
  return ((pyxc_function*)function)->entry(function, &self, 1, NULL);
}

static int property_set(PyObject* self, PyObject* value, void* closure) {
  PyObject* function = ((PyObject**)closure)[value ? SET : REMOVE];
  if (function == Py_None) {
    PyErr_SetString(PyExc_NotImplementedError, value ? "__set__" : "__del__");
    return -1;
  }
  PyObject* arguments[] = {self, value};
  PyObject* result = ((pyxc_function*)function)->entry(function, arguments, value ? 2 : 1, NULL);
  Py_XDECREF(result);
  return result ? 0 : -1;
}

PYXC_COLD int pyxc_type_add_property(PyObject* type, PyObject* name, PyObject* doc, PyObject* get, PyObject* set,
                                     PyObject* remove) {
  // The name and the docstring are constants of the module, so their text lasts.
  PyGetSetDef definition = {PyUnicode_AsUTF8(name), get == Py_None ? NULL : property_get,
                            set == Py_None && remove == Py_None ? NULL : property_set, NULL, NULL};
  if (!definition.name || (doc != Py_None && !(definition.doc = PyUnicode_AsUTF8(doc)))) return -1;
  PyGetSetDef* lasting = add_accessor((PyTypeObject*)type, definition, ACCESSOR_COUNT * sizeof(PyObject*));
  if (!lasting) return -1;
  PyObject** functions = lasting->closure = lasting + 1;
  functions[GET] = Py_NewRef(get);
  functions[SET] = Py_NewRef(set);
  functions[REMOVE] = Py_NewRef(remove);
  return 0;
}

PYXC_COLD int pyxc_type_finish(PyObject* object) {
  PyTypeObject* type = (PyTypeObject*)object;
  PyType_Modified(type);
  if (PyDict_GetItemString(type->tp_dict, "__hash__") == Py_None) type->tp_hash = PyObject_HashNotImplemented;
  PyObject* method = PyUnicode_InternFromString("__set_name__");
  PyObject* members = method ? PyDict_Copy(type->tp_dict) : NULL;
  int status = members ? 0 : -1;
  PyObject *name, *value;
  for (Py_ssize_t position = 0; status == 0 && PyDict_Next(members, &position, &name, &value);) {
    if (!pyxc_type_find(Py_TYPE(value), method)) continue;
    PyObject* result = PyObject_CallMethodObjArgs(value, method, object, name, NULL);
    if (!result) status = -1;
    Py_DecRef(result);
  }
  Py_DecRef(members);
  Py_DecRef(method);
  return status;
}

PYXC_COLD int pyxc_module_add_doctest(PyObject* globals, PyObject* name, PyObject* text) {
  PyObject* tests = Py_XNewRef(PyDict_GetItemString(globals, "__test__"));
  int status = 0;
  if (!tests) status = (tests = PyDict_New()) ? PyDict_SetItemString(globals, "__test__", tests) : -1;
  if (status == 0 && PyDict_Check(tests)) status = PyDict_SetItem(tests, name, text);
  Py_DecRef(tests);
  return status;
}

PyObject* pyxc_find_override(PyObject* self, PyObject* type, PyObject* name) {
  PyObject* own = pyxc_type_find((PyTypeObject*)type, name);
  if (!own) Py_RETURN_NONE;
  PyObject* found = PyObject_GetAttr(self, name);
  if (!found || !PyMethod_Check(found) || PyMethod_GET_FUNCTION(found) != own || PyMethod_GET_SELF(found) != self) {
    return found;
  }
  Py_DECREF(found);
  Py_RETURN_NONE;
}
