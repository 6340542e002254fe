// The life of an extension type's instances: allocation, `__cinit__` and `__init__`, the collector's visits, and
// freeing. Each function does the work of the type and of its parents in this module, then turns to the root's slot.
#include "extension_private.h"
#include "function_private.h"
#include "pyxc/internals.h"

#define FIELD(object, offset) PYXC_AT(PyObject*, object, offset)

enum { FEW_ARGUMENTS = 8 };

PYXC_INLINE PyObject* call(PyObject* function, PyObject* const* arguments, size_t count, PyObject* names) {
  return ((pyxc_function*)function)->entry(function, arguments, count, names);
}

PyObject* pyxc_call_with_self(PyObject* function, PyObject* self, PyObject* arguments, PyObject* keywords) {
  Py_ssize_t count = arguments ? PyTuple_GET_SIZE(arguments) : 0;
  PyObject* few[FEW_ARGUMENTS];
  PyObject** all = count < FEW_ARGUMENTS ? few : PyMem_New(PyObject*, (size_t)count + 1);
  if (!all) return PyErr_NoMemory();
  all[0] = self;
  for (Py_ssize_t index = 0; index < count; ++index) all[index + 1] = PyTuple_GET_ITEM(arguments, index);
  // A function that has no type yet stands for a `def` that has not run, and only raises.
  PyObject* result = keywords && Py_TYPE(function) ? PyObject_VectorcallDict(function, all, (size_t)count + 1, keywords)
                                                   : call(function, all, (size_t)count + 1, NULL);
  if (all != few) PyMem_Free(all);
  return result;
}

PYXC_NOINLINE static PyObject* add_dict(pyxc_type* type, PyObject* self) {
  Py_SETREF(FIELD(self, type->dict_offset), PyDict_New());
  if (!FIELD(self, type->dict_offset)) Py_CLEAR(self);
  return self;
}

// Gives `self`, or NULL after releasing it.
PYXC_INLINE PyObject* initialise_fields(pyxc_type* type, PyObject* self) {
  const unsigned int* offset = type->objects;
  for (; *offset; ++offset) FIELD(self, *offset) = Py_None;
  pyxc_add_none_references(offset - type->objects);
  if (type->vtable_offset) PYXC_AT(void*, self, type->vtable_offset) = type->spec->vtable;
  return PYXC_UNLIKELY(type->dict_offset) ? add_dict(type, self) : self;
}

static pyxc_collector_links* young_generation;

// An instance of exactly this type, whose root is `object`.
PYXC_NOINLINE static PyObject* allocate(pyxc_type* type) {
  PyTypeObject* exact = pyxc_type_object(type);
  PyObject* self = type->free_list;
  if (self) {
    type->free_list = (PyObject*)Py_TYPE(self);
    ++type->free_room;
    pyxc_revive(self, exact);
  } else {
    self = PyType_IS_GC(exact) ? PyObject_GC_New(PyObject, exact) : PyObject_New(PyObject, exact);
    if (!self) return NULL;
  }
  pyxc_zero_fields(self + 1, (size_t)exact->tp_basicsize - sizeof *self);
  if (PyType_IS_GC(exact)) pyxc_track(self, &young_generation);
  return initialise_fields(type, self);
}

// The arguments of a construction: a vector that begins with the instance, or else a tuple and a dict.
typedef struct {
  PyObject** vector;
  size_t count;
  PyObject* names;
  PyObject* tuple;
  PyObject* dict;
} construction;

static int run_cinit(pyxc_type* type, PyObject* self, const construction* given) {
  if (type->parent && type->parent->has_cinit && run_cinit(type->parent, self, given) < 0) return -1;
  // A base's `__cinit__` must not reach the C methods of a subclass that is not set up yet.
  if (type->vtable_offset) PYXC_AT(void*, self, type->vtable_offset) = type->spec->vtable;
  PyObject* function = type->special[PYXC_SPECIAL_CINIT];
  if (!function) return 0;
  PyObject* result;
  if (type->spec->flags & PYXC_TYPE_CINIT_IGNORES_ARGUMENTS) {
    result = call(function, &self, 1, NULL);
  } else if (given->vector) {
    result = call(function, given->vector, given->count, given->names);
  } else {
    result = pyxc_call_with_self(function, self, given->tuple, given->dict);
  }
  Py_XDECREF(result);
  return result ? 0 : -1;
}

// All C++ fields are constructed first, because all are destroyed if a `__cinit__` fails.
static int set_up(pyxc_type* type, PyObject* self, const construction* given) {
  for (pyxc_type* level = type; level; level = level->parent) {
    if (level->spec->construct && ((inquiry)level->spec->construct)(self) < 0) return -1;
  }
  return run_cinit(type, self, given);
}

PyObject* pyxc_instance_new(void* storage, void* actual_type, PyObject* arguments, PyObject* keywords) {
  pyxc_type* type = storage;
  PyTypeObject* actual = actual_type;
  PyObject* self;
  if (type->root == &PyBaseObject_Type && actual_type == storage) {
    if (!(self = allocate(type))) return NULL;
  } else {
    if (type->root != &PyBaseObject_Type) {
      if (!type->root->tp_new) return PyErr_Format(PyExc_TypeError, "cannot create '%s' instances", actual->tp_name);
      self = type->root->tp_new(actual, arguments, keywords);
    } else if (actual->tp_flags & Py_TPFLAGS_IS_ABSTRACT) {
      PyObject* nothing = PyTuple_New(0);
      self = nothing ? PyBaseObject_Type.tp_new(actual, nothing, NULL) : NULL;
      Py_XDECREF(nothing);
    } else {
      self = actual->tp_alloc(actual, 0);
    }
    if (!self || !PyObject_TypeCheck(self, pyxc_type_object(type))) return self;
    if (!initialise_fields(type, self)) return NULL;
  }
  construction given = {NULL, 0, NULL, arguments, keywords};
  if (type->has_cinit && set_up(type, self, &given) < 0) Py_CLEAR(self);
  return self;
}

PyObject* pyxc_instance_blank(PyObject* object) {
  PyTypeObject* type = (PyTypeObject*)object;
  if (type->tp_vectorcall == pyxc_type_construct) {
    return ((pyxc_type*)type)->has_cinit ? pyxc_instance_new(type, type, NULL, NULL) : allocate((pyxc_type*)type);
  }
  if (!type->tp_new) return PyErr_Format(PyExc_TypeError, "cannot create '%s' instances", type->tp_name);
  PyObject* nothing = PyTuple_New(0);
  PyObject* self = nothing ? type->tp_new(type, nothing, NULL) : NULL;
  Py_XDECREF(nothing);
  return self;
}

PyObject* pyxc_field_get_object(PyObject* self, void* offset) {
  PyObject* value = FIELD(self, (size_t)offset);
  return Py_NewRef(value ? value : Py_None);
}

int pyxc_field_set_object(PyObject* self, PyObject* value, void* offset) {
  Py_XSETREF(FIELD(self, (size_t)offset), Py_NewRef(value ? value : Py_None));
  return 0;
}

int pyxc_field_refuse_deletion(void) {
  PyErr_SetString(PyExc_NotImplementedError, "__del__");
  return -1;
}

int pyxc_instance_init(void* type, PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* result = pyxc_call_with_self(((pyxc_type*)type)->special[PYXC_SPECIAL_INIT], self, arguments, keywords);
  Py_XDECREF(result);
  return result ? 0 : -1;
}

// `vector[0]` is free for the instance.
PYXC_INLINE PyObject* construct(pyxc_type* type, PyObject** vector, size_t count, PyObject* names) {
  PyObject* self = vector[0] = allocate(type);
  if (!self) return NULL;
  if (type->has_cinit) {
    construction given = {vector, count, names, NULL, NULL};
    if (set_up(type, self, &given) < 0) goto failed;
  }
  if (type->initialiser) {
    PyObject* result = call(*type->initialiser, vector, count, names);
    if (!result) goto failed;
    Py_DECREF(result);
  }
  return self;
failed:
  Py_DECREF(self);
  return NULL;
}

PYXC_NOINLINE static PyObject* construct_from_copy(PyObject* type, PyObject* const* arguments, size_t count,
                                                   PyObject* names) {
  size_t total = count + (names ? (size_t)PyTuple_GET_SIZE(names) : 0);
  PyObject* few[FEW_ARGUMENTS];
  PyObject** all = total < FEW_ARGUMENTS ? few : PyMem_New(PyObject*, total + 1);
  if (!all) return PyErr_NoMemory();
  all[0] = NULL;
  for (size_t index = 0; index < total; ++index) all[index + 1] = arguments[index];
  PyObject* self = pyxc_type_construct(type, all + 1, count | PY_VECTORCALL_ARGUMENTS_OFFSET, names);
  if (all != few) PyMem_Free(all);
  return self;
}

PyObject* pyxc_type_construct(PyObject* type, PyObject* const* arguments, size_t count, PyObject* names) {
  if (!(count & PY_VECTORCALL_ARGUMENTS_OFFSET)) return construct_from_copy(type, arguments, count, names);
  PyObject** vector = (PyObject**)arguments - 1;
  PyObject* saved = *vector;
  PyObject* self = construct((pyxc_type*)type, vector, (size_t)PyVectorcall_NARGS(count) + 1, names);
  *vector = saved;
  return self;
}

// The visits of the collector are passed to the root, which for `object` has no such slots.
int pyxc_instance_traverse(void* storage, PyObject* self, void* visitor, void* arg) {
  pyxc_type* type = storage;
  visitproc visit = (visitproc)visitor;
  for (const unsigned int* offset = type->objects; *offset; ++offset) {
    if (FIELD(self, *offset) != Py_None) Py_VISIT(FIELD(self, *offset));
  }
  if (!type->root->tp_traverse) return 0;
  // A heap type reports the reference from each instance to its type, which instances of a static type do not hold.
  if ((type->root->tp_flags & Py_TPFLAGS_HEAPTYPE) && !(Py_TYPE(self)->tp_flags & Py_TPFLAGS_HEAPTYPE)) return 0;
  return type->root->tp_traverse(self, visit, arg);
}

// Fields become None, since compiled code takes them to be never null.
int pyxc_instance_clear(void* storage, PyObject* self) {
  pyxc_type* type = storage;
  for (pyxc_type* level = type; level; level = level->parent) {
    if (level->spec->flags & PYXC_TYPE_NO_CLEAR) continue;
    for (const unsigned int* offset = level->spec->objects; *offset; ++offset) {
      if (*offset != type->dict_offset) Py_XSETREF(FIELD(self, *offset), Py_NewRef(Py_None));
    }
  }
  return type->root->tp_clear ? type->root->tp_clear(self) : 0;
}

// Runs `__del__` or `__dealloc__`, which cannot raise and must not disturb an exception on its way.
static void call_quietly(PyObject* function, PyObject* self) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyObject* result = call(function, &self, 1, NULL);
  if (!result) PyErr_WriteUnraisable(Py_TYPE(function) ? function : NULL);
  Py_XDECREF(result);
  PyErr_Restore(type, value, traceback);
}

void pyxc_instance_finalize(void* type, PyObject* self) {
  call_quietly(((pyxc_type*)type)->special[PYXC_SPECIAL_DEL], self);
}

// Freeing a long chain would overflow the C stack. Past a certain depth, references are put aside here instead, and
// dropped by a caller further out.
enum { DEEPEST_RELEASE = 64 };
static int release_depth;
static PyObject** postponed;
static size_t postponed_count, postponed_capacity;

PYXC_NOINLINE static void postpone(PyObject* object) {
  if (postponed_count == postponed_capacity) {
    size_t capacity = 2 * postponed_capacity + 16;
    PyObject** larger = PyMem_RawRealloc(postponed, capacity * sizeof *larger);
    if (!larger) {
      Py_DECREF(object);
      return;
    }
    postponed = larger;
    postponed_capacity = capacity;
  }
  postponed[postponed_count++] = object;
}

PYXC_NOINLINE static void release_postponed(void) {
  while (postponed_count) {
    PyObject* value = postponed[--postponed_count];
    Py_DECREF(value);
  }
}

// With `leaves_none` the fields stay valid, for a `__dealloc__` that is still to run.
static inline void release_fields(PyObject* self, const unsigned int* offset, int leaves_none) {
  Py_ssize_t none_count = 0;
  for (; *offset; ++offset) {
    PyObject* value = FIELD(self, *offset);
    if (value == Py_None) {
      none_count += !leaves_none;
      continue;
    }
    if (PYXC_UNLIKELY(!value)) continue;
    if (leaves_none) FIELD(self, *offset) = Py_NewRef(Py_None);
    if (Py_REFCNT(value) != 1) {
      Py_DECREF(value);
    } else if (PYXC_UNLIKELY(release_depth >= DEEPEST_RELEASE)) {
      postpone(value);
    } else {
      ++release_depth;
      Py_DECREF(value);
      if (PYXC_UNLIKELY(postponed_count)) release_postponed();
      --release_depth;
    }
  }
  if (none_count) pyxc_add_none_references(-none_count);
}

PYXC_INLINE void free_memory(pyxc_type* type, PyObject* self) {
  if (type->free_room && Py_IS_TYPE(self, pyxc_type_object(type)) && !Py_TYPE(self)->tp_finalize) {
    Py_SET_TYPE(self, (PyTypeObject*)type->free_list);
    type->free_list = self;
    --type->free_room;
  } else {
    Py_TYPE(self)->tp_free(self);
  }
}

// Gives 0 if `__del__` revived the object.
static int finalise(pyxc_type* type, PyObject* self) {
  // The deallocator of a subclass has done it already.
  if (!Py_TYPE(self)->tp_finalize || Py_TYPE(self)->tp_dealloc != pyxc_type_object(type)->tp_dealloc) return 1;
  return PyObject_CallFinalizerFromDealloc(self) == 0;
}

PYXC_NOINLINE static void dealloc_with_cleanup(pyxc_type* type, PyObject* self) {
  if (!finalise(type, self)) return;
  if (PyType_IS_GC(Py_TYPE(self))) PyObject_GC_UnTrack(self);
  if (type->weak_list_offset && FIELD(self, type->weak_list_offset)) PyObject_ClearWeakRefs(self);
  for (pyxc_type* level = type; level; level = level->parent) {
    if (level->special[PYXC_SPECIAL_DEALLOC]) {
      Py_SET_REFCNT(self, Py_REFCNT(self) + 1);
      call_quietly(level->special[PYXC_SPECIAL_DEALLOC], self);
      Py_SET_REFCNT(self, Py_REFCNT(self) - 1);
    }
    if (level->spec->destroy) ((destructor)level->spec->destroy)(self);
    release_fields(self, level->spec->objects, level->parent != NULL);
  }
  for (pyxc_type* level = type; level->parent; level = level->parent) release_fields(self, level->spec->objects, 0);
  if (type->root == &PyBaseObject_Type) {
    free_memory(type, self);
    return;
  }
  if (PyType_IS_GC(type->root)) PyObject_GC_Track(self);
  // The deallocator of a heap type drops the reference that instances of a static type never took.
  if ((type->root->tp_flags & Py_TPFLAGS_HEAPTYPE) && !(Py_TYPE(self)->tp_flags & Py_TPFLAGS_HEAPTYPE)) {
    Py_INCREF(Py_TYPE(self));
  }
  type->root->tp_dealloc(self);
}

// A container such as `list` guards against deep nesting only when its own deallocator is the type's.
PYXC_NOINLINE static void dealloc_container(pyxc_type* type, PyObject* self) {
  PyObject_GC_UnTrack(self);
  Py_TRASHCAN_BEGIN(self, pyxc_type_object(type)->tp_dealloc);
  PyObject_GC_Track(self);
  dealloc_with_cleanup(type, self);
  Py_TRASHCAN_END;
}

void pyxc_instance_dealloc(void* storage, PyObject* self) {
  pyxc_type* type = storage;
  if (type->has_cleanup) {
    (PyType_IS_GC(type->root) ? dealloc_container : dealloc_with_cleanup)(type, self);
    return;
  }
  if (PyType_IS_GC(pyxc_type_object(type))) pyxc_untrack(self);
  release_fields(self, type->objects, 0);
  free_memory(type, self);
}
