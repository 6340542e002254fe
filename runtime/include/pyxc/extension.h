// Extension types. Generated code describes each in a static pyxc_type_spec, and gives it a zeroed pyxc_type and
// one-line slot functions that pass that to the helpers here and in pyxc/slots.h.
#ifndef PYXC_EXTENSION_H
#define PYXC_EXTENSION_H

#include "pyxc/function.h"

PYXC_BEGIN_C

enum {
  PYXC_TYPE_FINAL = 1 << 0,
  PYXC_TYPE_COLLECTED = 1 << 1,  // Its own fields can be part of a cycle.
  PYXC_TYPE_NO_CLEAR = 1 << 2,
  PYXC_TYPE_SEQUENCE = 1 << 3,
  PYXC_TYPE_MAPPING = 1 << 4,
  PYXC_TYPE_TOTAL_ORDERING = 1 << 5,
  PYXC_TYPE_CINIT_IGNORES_ARGUMENTS = 1 << 6,

};

// The places of the special methods that the helpers look for themselves. The comparisons follow in the order of Py_LT
// to Py_GE, and then whichever others the type has.
enum {
  PYXC_SPECIAL_CINIT,
  PYXC_SPECIAL_INIT,
  PYXC_SPECIAL_DEALLOC,
  PYXC_SPECIAL_DEL,
  PYXC_SPECIAL_GETATTRIBUTE,
  PYXC_SPECIAL_GETATTR,
  PYXC_SPECIAL_COMPARE,
  PYXC_SPECIAL_OTHERS = PYXC_SPECIAL_COMPARE + 6,
  PYXC_SPECIAL_LIMIT = 96,
};

// How much a type keeps of its freed instances, unless the source gives a number of them. Those that are reused spare
// the allocator, and do not count towards the next collection.
enum { PYXC_FREE_LIST_BYTES = 1 << 19 };

// A function to store at an offset in a type or a vtable. Lists of them end with a null function.
typedef struct {
  size_t offset;
  void* function;
} pyxc_entry;

enum { PYXC_FIELD_READABLE = 1, PYXC_FIELD_WRITABLE = 2, PYXC_FIELD_PICKLED = 4, PYXC_FIELD_OBJECT = 8 };

// A field that Python code can reach. The accessors get the offset as their closure. Lists end with a null name.
typedef struct {
  const char* name;
  void* get;
  void* set;
  const char* doc;
  size_t offset;
  size_t flags;
} pyxc_field;

typedef struct {
  const char* name;  // With its module.
  const char* doc;
  const pyxc_entry* slots;
  const pyxc_field* fields;     // May be NULL.
  const unsigned int* objects;  // The offsets of the object fields that this class adds, then 0.
  void* construct;              // NULL, or an `int (PyObject*)` that constructs its C++ fields.
  void* destroy;                // NULL, or a `void (PyObject*)` that releases its other managed fields.
  void* vtable;
  const pyxc_entry* methods;  // What differs from the base's vtable.
  unsigned int inherited_vtable_size;
  unsigned int vtable_offset;
  unsigned int size;
  unsigned int dict_offset;
  unsigned int weak_list_offset;
  unsigned int flags;
  unsigned int freelist_size;
  unsigned int fixed_specials;  // One bit for each of the first PYXC_SPECIAL_OTHERS that it defines.
  unsigned int special_count;
} pyxc_type_spec;

typedef struct pyxc_type {
  // The type is static; this struct only provides the room for its slot tables.
  PyHeapTypeObject heap;
  const pyxc_type_spec* spec;
  struct pyxc_type* parent;  // The base, if this module defines it.
  PyTypeObject* root;        // The nearest base that it does not define.
  // The rest covers the parents too.
  unsigned int* objects;
  unsigned int vtable_offset;
  unsigned int dict_offset;
  unsigned int weak_list_offset;
  unsigned char has_cinit;    // Or C++ fields to construct.
  unsigned char has_cleanup;  // Freeing an instance takes more than releasing its object fields.
  unsigned int free_room;     // How many more instances the free list takes.
  PyObject* free_list;
  PyObject** initialiser;
  PyObject* special[PYXC_SPECIAL_LIMIT];
} pyxc_type;

#define PYXC_SLOT(member) offsetof(PyHeapTypeObject, member)
#define pyxc_type_dict(type) (((PyTypeObject*)(type))->tp_dict)
#define pyxc_type_modified(type) PyType_Modified((PyTypeObject*)(type))
#define pyxc_type_publish(type, globals, name) PyDict_SetItem(globals, name, type)

// `base` is NULL for `object`; `is_own` says that it is a pyxc_type of this module.
PYXC_API void pyxc_type_declare(void* type, const void* spec, void* base, int is_own);
// `other_bases` is a tuple of Python classes, or None.
PYXC_API int pyxc_type_ready(PyObject* type, PyObject* other_bases);

// Gives a special method to the slots. `name` is None for one that Python code must not see. With `replaces` it takes
// the place of the slot's wrapper in the type's dict; otherwise it only lends that its docstring.
PYXC_API int pyxc_type_install(PyObject* type, int index, PyObject* function, PyObject* name, int replaces);
// `doc` is None or a constant of the module.
PYXC_API int pyxc_type_document_slot(PyObject* type, PyObject* name, PyObject* doc);
// Each of the last four may be None.
PYXC_API int pyxc_type_add_property(PyObject* type, PyObject* name, PyObject* doc, PyObject* get, PyObject* set,
                                    PyObject* remove);
// Enters a docstring in the module's `__test__`, for examples that doctest cannot find by itself.
PYXC_API int pyxc_module_add_doctest(PyObject* globals, PyObject* name, PyObject* text);
// After the class body: tells descriptors their names.
PYXC_API int pyxc_type_finish(PyObject* type);

// Makes instances picklable through the fields marked for it, unless the type has a way of its own. Adds the function
// that pickles name to the module's dict.
PYXC_API int pyxc_type_enable_pickling(PyObject* type, PyObject* globals);
// Makes pickling raise TypeError with the message, unless the type has a way of its own.
PYXC_API int pyxc_type_refuse_pickling(PyObject* type, PyObject* message);

PYXC_API PyObject* pyxc_instance_new(void* type, void* actual_type, PyObject* arguments, PyObject* keywords);
PYXC_API int pyxc_instance_init(void* type, PyObject* self, PyObject* arguments, PyObject* keywords);
PYXC_API void pyxc_instance_dealloc(void* type, PyObject* self);
PYXC_API void pyxc_instance_finalize(void* type, PyObject* self);
PYXC_API int pyxc_instance_traverse(void* type, PyObject* self, void* visit, void* argument);
PYXC_API int pyxc_instance_clear(void* type, PyObject* self);

// `Type.__new__(Type)`
PYXC_API PyObject* pyxc_instance_blank(PyObject* type);

// The accessors of a field that holds an object, which `del` sets to None. Typed fields have a setter of their own.
PYXC_API PyObject* pyxc_field_get_object(PyObject* self, void* offset);
PYXC_API int pyxc_field_set_object(PyObject* self, PyObject* value, void* offset);
PYXC_API int pyxc_field_refuse_deletion(void);
#define pyxc_field_address(self, offset) ((void*)((char*)(self) + (size_t)(offset)))

// Gives a dataclass its `__dataclass_fields__`, which is also the result, and `__dataclass_params__`. `annotations` has
// each field's type, and `defaults` what the class body assigns to it.
PYXC_API PyObject* pyxc_dataclass_describe(PyObject* type, PyObject* annotations, PyObject* defaults,
                                           PyObject* options);

// Whether a `cpdef` method may be overridden in Python, for this object.
PYXC_INLINE int pyxc_may_be_overridden(PyObject* self) {
  return PYXC_UNLIKELY((Py_TYPE(self)->tp_flags & Py_TPFLAGS_HEAPTYPE) || Py_TYPE(self)->tp_dictoffset);
}

// The bound override of the method that `type` defines, or None.
PYXC_API PyObject* pyxc_find_override(PyObject* self, PyObject* type, PyObject* name);

// ---- Sharing with other modules, whether pyxc or Cython built them

enum { PYXC_SIZE_ERROR, PYXC_SIZE_WARN, PYXC_SIZE_IGNORE };

// These three store through their first argument. `size` is that of the instance struct as this module knows it.
PYXC_API int pyxc_import_type(void* type, const char* module, const char* name, size_t size, int size_check);
PYXC_API int pyxc_import_vtable(void* vtable, void* type);
PYXC_API int pyxc_import_symbol(void* pointer, const char* module, const char* name, const char* signature,
                                int is_function);
PYXC_API int pyxc_export_symbol(PyObject* globals, const char* name, void* address, const char* signature);

PYXC_END_C

#endif
