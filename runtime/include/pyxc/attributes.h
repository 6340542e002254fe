// Attributes and methods in code that runs often. Each place in the code has a static *site*, which remembers what one
// name means for the class that it met last, for as long as that class and its bases stay unchanged.
#ifndef PYXC_ATTRIBUTES_H
#define PYXC_ATTRIBUTES_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// Starts zeroed, and serves one name.
typedef struct {
  unsigned int version;  // of the class
  unsigned char get;     // the route of each use; see src/attribute_routes.h
  unsigned char set;
  unsigned char call;
  unsigned char storage;       // of the instances' own attributes
  int position;                // in an instance's array of values, or -1; of a slot, its offset
  unsigned int key_count;      // how many names the class had for that array
  unsigned int owner_version;  // if the owner is itself a class, `found` belongs to that
  PyObject* found;             // the attribute of the class, borrowed or NULL
} pyxc_attribute_site;

// In all of these, `name` is an interned constant of the module.
PYXC_API PyObject* pyxc_attribute_get(PyObject* owner, PyObject* name, void* site);
PYXC_API int pyxc_attribute_set(PyObject* owner, PyObject* value, PyObject* name, void* site);
// The same for a tagged value; see pyxc/tagged_operations.h.
PYXC_API int pyxc_tagged_attribute_set(PyObject* owner, PyObject* value, PyObject* name, void* site, int mode);

// As their namesakes in pyxc/calls.h.
PYXC_API PyObject* pyxc_cached_method_find(void* site, PyObject* self, PyObject* name, int* needs_self);
PYXC_API PyObject* pyxc_cached_call_method0(void* site, PyObject* self, PyObject* name);
PYXC_API PyObject* pyxc_cached_call_method1(void* site, PyObject* self, PyObject* name, PyObject* first);
PYXC_API PyObject* pyxc_cached_call_method(void* site, PyObject* name, PyObject* keywords, PyObject** items,
                                           Py_ssize_t count);

// pyxc_method_find for `callable(start, self)`, where that is probably `super`.
PYXC_API PyObject* pyxc_super_method_find(void* site, PyObject* callable, PyObject* start, PyObject* self,
                                          PyObject* name, int* needs_self);

PYXC_API int pyxc_is_instance(PyObject* value, PyObject* classes);

PYXC_END_C

#endif
