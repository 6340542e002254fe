// What generators and extension types need of CPython's internals.
#ifndef PYXC_INTERNALS_FUNCTIONS_H
#define PYXC_INTERNALS_FUNCTIONS_H

#include "pyxc/base.h"

// A generator has its own entry in the thread's stack of exceptions being handled. `entry` is two pointers, of which
// the first is the exception.
PYXC_INLINE void pyxc_handled_stack_push(PyThreadState* thread, void* entry) {
  ((_PyErr_StackItem*)entry)->previous_item = thread->exc_info;
  thread->exc_info = (_PyErr_StackItem*)entry;
}

PYXC_INLINE void pyxc_handled_stack_pop(PyThreadState* thread, void* entry) {
  thread->exc_info = ((_PyErr_StackItem*)entry)->previous_item;
}

// The hooks of `sys.set_asyncgen_hooks`, borrowed or NULL.
#define pyxc_async_first_iteration_hook(thread) ((thread)->async_gen_firstiter)
#define pyxc_async_finalizer_hook(thread) ((thread)->async_gen_finalizer)

// An attribute of a type or its bases, without descriptors applied: borrowed, or NULL with no exception.
#define pyxc_type_find(type, name) _PyType_Lookup(type, name)

// Undoes the inheritance of a dict or weak list that CPython keeps in front of the object.
PYXC_INLINE void pyxc_type_forget_managed_storage(PyTypeObject* type) {
  type->tp_flags &= ~Py_TPFLAGS_MANAGED_DICT;
#if PY_VERSION_HEX >= 0x030C0000
  type->tp_flags &= ~Py_TPFLAGS_MANAGED_WEAKREF;
  if (type->tp_weaklistoffset < 0) type->tp_weaklistoffset = 0;
#endif
}

// Slot wrappers share their descriptions, so this one gets a copy. `doc` must last for good.
PYXC_INLINE int pyxc_slot_wrapper_set_doc(PyObject* wrapper, const char* doc) {
  struct wrapperbase* copy = (struct wrapperbase*)PyMem_RawMalloc(sizeof *copy);
  if (!copy) {
    PyErr_NoMemory();
    return -1;
  }
  *copy = *((PyWrapperDescrObject*)wrapper)->d_base;
  copy->doc = doc;
  ((PyWrapperDescrObject*)wrapper)->d_base = copy;
  return 0;
}

#endif
