// What the caches of attributes and the free lists need of the layouts of instances and classes.
#ifndef PYXC_INTERNALS_OBJECTS_H
#define PYXC_INTERNALS_OBJECTS_H

#include "pyxc/internals/tables.h"

// The layouts below are known up to Python 3.15. On a later one every attribute takes the general path.
#define PYXC_KNOWS_INSTANCES (PY_VERSION_HEX < 0x03100000)

// Changes when the class or one of its bases does, and is never used again. A class has 0 until it is searched.
#define pyxc_class_version(type) ((type)->tp_version_tag)

PYXC_INLINE int pyxc_class_has_version(PyTypeObject* type) {
  return PY_VERSION_HEX >= 0x030D0000 ? type->tp_version_tag != 0 : !!(type->tp_flags & Py_TPFLAGS_VALID_VERSION_TAG);
}

// ---- An instance of a class with Py_TPFLAGS_MANAGED_DICT starts with its attributes in an array, and gets a dict
// only if it needs one. The class keeps the names.

// The array, or NULL if it is not in use.
PYXC_INLINE PyObject** pyxc_instance_values(PyObject* instance) {
#if PY_VERSION_HEX >= 0x030D0000
  // Four counters of one byte stand before the values: capacity, size, embedded and valid.
  unsigned char* header = (unsigned char*)instance + Py_TYPE(instance)->tp_basicsize;
  return (Py_TYPE(instance)->tp_flags & Py_TPFLAGS_INLINE_VALUES) && header[3] ? (PyObject**)(void*)header + 1 : NULL;
#elif PY_VERSION_HEX >= 0x030C0000
  uintptr_t tagged = ((uintptr_t*)instance)[-3];
  return tagged & 1 ? (PyObject**)(tagged + 1) : NULL;
#else
  return ((PyObject***)instance)[-4];
#endif
}

// The dict of an instance whose array is not in use. May be NULL.
PYXC_INLINE PyObject* pyxc_instance_dict(PyObject* instance) { return ((PyObject**)instance)[-3]; }

// The array, unless a dict shares it and would have to be told of a change.
PYXC_INLINE PyObject** pyxc_instance_writable_values(PyObject* instance) {
  return PY_VERSION_HEX >= 0x030D0000 && pyxc_instance_dict(instance) ? NULL : pyxc_instance_values(instance);
}

// Records that an empty place of the array has been filled, which gives `__dict__` its order.
PYXC_INLINE void pyxc_values_note_insertion(PyObject** values, int position) {
#if PY_VERSION_HEX >= 0x030D0000
  unsigned char* header = (unsigned char*)(values - 1);
  ((unsigned char*)(values + header[0]))[header[1]++] = (unsigned char)position;
#else
  unsigned char* size = (unsigned char*)values - 2;
  const int count = ++*size;
  size[-count] = (unsigned char)position;
#endif
}

// May be NULL. Names are only ever added, so a position never changes.
#define pyxc_class_keys(type) ((const pyxc_dict_table*)((PyHeapTypeObject*)(type))->ht_cached_keys)

// Where in the array the instances of a class keep the interned `name`, or -1.
PYXC_INLINE int pyxc_keys_position(const pyxc_dict_table* keys, PyObject* name) {
  // Keys that came through `__dict__` may not be interned.
  for (int position = 0; position < keys->count; position++) {
    PyObject* key = pyxc_table_entry(keys, position)->key;
    if (key == name) return position;
    if (pyxc_cached_str_hash(key) == pyxc_cached_str_hash(name) && PyUnicode_Compare(key, name) == 0) return position;
  }
  return -1;
}

// Whether all the keys of a dict are exact strings, so that a search for another runs no code and cannot fail.
PYXC_INLINE int pyxc_dict_has_text_keys(PyObject* dict) {
  return pyxc_table_has_only_strs((const pyxc_dict_table*)((PyDictObject*)dict)->ma_keys);
}

// Borrowed.
PYXC_INLINE PyObject* pyxc_class_dict(PyTypeObject* type) {
#if PY_VERSION_HEX >= 0x030C0000
  PyObject* members = PyType_GetDict(type);
  Py_XDECREF(members);
  return members;
#else
  return type->tp_dict;
#endif
}

// What a `lazy import` leaves in a module's dict, for the module's own look-up to replace.
#if PY_VERSION_HEX >= 0x030F0000
PYXC_BEGIN_C
PyAPI_DATA(PyTypeObject) PyLazyImport_Type;
PYXC_END_C
#define pyxc_is_lazy_import(value) Py_IS_TYPE(value, &PyLazyImport_Type)
#else
#define pyxc_is_lazy_import(value) 0
#endif

#define pyxc_module_dict(module) (*(PyObject**)((PyObject*)(module) + 1))

// ---- Lists that are being sorted. An empty one is marked with a capacity that any change replaces.

#define pyxc_list_mark_unchanged(list) ((void)(((PyListObject*)(list))->allocated = -1))
#define pyxc_list_is_unchanged(list) (((PyListObject*)(list))->allocated == -1)

PYXC_INLINE void pyxc_list_swap_items(PyObject* first, PyObject* second) {
  PyListObject *lists[] = {(PyListObject*)first, (PyListObject*)second}, old[] = {*lists[0], *lists[1]};
  for (int index = 0; index < 2; ++index) {
    lists[index]->ob_base.ob_size = old[!index].ob_base.ob_size;
    lists[index]->ob_item = old[!index].ob_item;
    lists[index]->allocated = old[!index].allocated;
  }
}

// The function that `functools.cmp_to_key` was given, if that made `key`. Otherwise NULL.
PYXC_INLINE PyObject* pyxc_comparator_of(PyObject* key) {
  const PyTypeObject* type = Py_TYPE(key);
  const int is_wrapper = PYXC_KNOWS_INSTANCES && (type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE) &&
                         strcmp(type->tp_name, "functools.KeyWrapper") == 0;
  return is_wrapper ? *(PyObject**)(key + 1) : NULL;
}

// Gives zeroed memory that the caller manages the header of an object of a static type, with one reference.
PYXC_INLINE void pyxc_start_unfreed(PyObject* object, PyTypeObject* type) {
  object->ob_type = type;
  object->ob_refcnt = 1;
}

// ---- The collector's lists. Before Python 3.14 joining and leaving them takes only these links.

#if PY_VERSION_HEX < 0x030E0000 && !defined(Py_REF_DEBUG)
#define PYXC_LINKS_OBJECTS 1
#else
#define PYXC_LINKS_OBJECTS 0
#endif

typedef struct {
  uintptr_t next;
  uintptr_t previous;  // and two flags, of which the lower says that the object has been finalised
} pyxc_collector_links;

#define pyxc_links_of(object) ((pyxc_collector_links*)(object)-1)

// PyObject_GC_Track, for an object that has never been finalised. `*young` starts as NULL, and comes to hold the head
// of the youngest generation.
PYXC_INLINE void pyxc_track(PyObject* object, pyxc_collector_links** young) {
  pyxc_collector_links *links = pyxc_links_of(object), *head = *young;
  if (!PYXC_LINKS_OBJECTS || PYXC_UNLIKELY(!head)) {
    PyObject_GC_Track(object);
    *young = (pyxc_collector_links*)links->next;
    return;
  }
  const uintptr_t last = head->previous;
  ((pyxc_collector_links*)last)->next = (uintptr_t)links;
  links->previous = last;
  links->next = (uintptr_t)head;
  head->previous = (uintptr_t)links;
}

// PyObject_GC_UnTrack.
PYXC_INLINE void pyxc_untrack(PyObject* object) {
  pyxc_collector_links* links = pyxc_links_of(object);
  if (!PYXC_LINKS_OBJECTS) {
    PyObject_GC_UnTrack(object);
  } else if (PYXC_LIKELY(links->next)) {
    const uintptr_t flags = 3, previous = links->previous & ~flags;
    pyxc_collector_links* next = (pyxc_collector_links*)links->next;
    ((pyxc_collector_links*)previous)->next = (uintptr_t)next;
    next->previous = (next->previous & flags) | previous;
    links->next = 0;
    links->previous &= 1;
  }
}

// Takes or drops several references to None at once. From Python 3.12 they are not counted.
PYXC_INLINE void pyxc_add_none_references(Py_ssize_t count) {
#if PY_VERSION_HEX >= 0x030C0000
  (void)count;
#elif defined(Py_REF_DEBUG)
  for (; count > 0; --count) Py_INCREF(Py_None);
  for (; count < 0; ++count) Py_DECREF(Py_None);
#else
  Py_None->ob_refcnt += count;
#endif
}

// PyObject_Init, for memory from a free list and a static type.
PYXC_INLINE void pyxc_revive(PyObject* object, PyTypeObject* type) {
#if PYXC_LINKS_OBJECTS
  object->ob_type = type;
  object->ob_refcnt = 1;
#else
  PyObject_Init(object, type);
#endif
}

#endif
