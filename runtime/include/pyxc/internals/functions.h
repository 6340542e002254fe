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

// A number that changes whenever a type or one of its bases does; 0 if the type has none now.
PYXC_INLINE unsigned int pyxc_type_version(PyTypeObject* type) {
#if PY_VERSION_HEX < 0x030D0000
  if (!(type->tp_flags & Py_TPFLAGS_VALID_VERSION_TAG)) return 0;
#endif
  return type->tp_version_tag;
}

#endif
