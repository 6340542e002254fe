// The owners of views: made and recycled under the GIL, counted without it.
#include <stdarg.h>

#include "view_slice.h"

typedef struct pooled_owner {
  pyxc_owner base;
  struct pooled_owner* next;
  int has_buffer;
  Py_buffer buffer;
} pooled_owner;

enum { POOL_LIMIT = 32 };
static pooled_owner* owner_pool;
static int owner_pool_size;

static void recycle_owner(pooled_owner* owner) {
  if (owner_pool_size == POOL_LIMIT) {
    PyMem_Free(owner);
    return;
  }
  owner->next = owner_pool;
  owner_pool = owner;
  owner_pool_size++;
}

static void destroy_owner(pyxc_owner* base) {
  pooled_owner* owner = (pooled_owner*)base;
  PyObject* object = base->object;
  if (PYXC_UNLIKELY(owner->has_buffer)) {
    // An exporter's release hook may be Python code, which must not see the exception that is unwinding.
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyBuffer_Release(&owner->buffer);
    PyErr_Restore(type, value, traceback);
  }
  recycle_owner(owner);
  Py_DECREF(object);
}

pyxc_owner* pyxc_owner_of_object(PyObject* object, const char* format, int is_read_only) {
  pooled_owner* owner = owner_pool;
  if (PYXC_LIKELY(owner != NULL)) {
    owner_pool = owner->next;
    owner_pool_size--;
  } else if (!(owner = PyMem_Malloc(sizeof *owner))) {
    PyErr_NoMemory();
    return NULL;
  }
  owner->base = (pyxc_owner){1, destroy_owner, Py_NewRef(object), format, is_read_only};
  owner->has_buffer = 0;
  return &owner->base;
}

pyxc_owner* pyxc_owner_of_buffer(PyObject* object, int flags, const Py_buffer** buffer) {
  pooled_owner* owner = (pooled_owner*)pyxc_owner_of_object(object, NULL, 0);
  if (!owner) return NULL;
  memset(&owner->buffer, 0, sizeof owner->buffer);
  if (PyObject_GetBuffer(object, &owner->buffer, flags) < 0) {
    destroy_owner(&owner->base);
    return NULL;
  }
  owner->has_buffer = 1;
  owner->base.format = owner->buffer.format ? owner->buffer.format : "B";
  owner->base.is_read_only = owner->buffer.readonly && !(flags & PyBUF_WRITABLE);
  *buffer = &owner->buffer;
  return &owner->base;
}

// Nothing can race with the holder of the only reference, so the common case needs no atomic update.
static inline int drops_last_reference(pyxc_owner* owner) {
  if ((uintptr_t)owner <= (uintptr_t)PYXC_NONE_OWNER) return 0;
  return __atomic_load_n(&owner->count, __ATOMIC_ACQUIRE) == 1 ||
         __atomic_sub_fetch(&owner->count, 1, __ATOMIC_ACQ_REL) == 0;
}

void pyxc_owner_release(pyxc_owner* owner) {
  if (drops_last_reference(owner)) owner->destroy(owner);
}

void pyxc_owner_release_nogil(pyxc_owner* owner) {
  if (!drops_last_reference(owner)) return;
  if (!owner->object) {
    owner->destroy(owner);
    return;
  }
  const PyGILState_STATE state = PyGILState_Ensure();
  owner->destroy(owner);
  PyGILState_Release(state);
}

int pyxc_view_raise(PyObject* type, const char* format, ...) {
  const PyGILState_STATE state = PyGILState_Ensure();
  va_list arguments;
  va_start(arguments, format);
  PyErr_FormatV(type, format, arguments);
  va_end(arguments);
  PyGILState_Release(state);
  return -1;
}

int pyxc_view_raise_uninitialised(void) {
  return pyxc_view_raise(PyExc_AttributeError, "Memoryview is not initialized");
}

int pyxc_view_raise_none(const char* message) { return pyxc_view_raise(PyExc_TypeError, "%s", message); }

int pyxc_slice_raise_zero_step(int axis) {
  return pyxc_view_raise(PyExc_ValueError, "Step may not be zero (axis %d)", axis);
}

int pyxc_slice_raise_index(int axis) {
  return pyxc_view_raise(PyExc_IndexError, "Index out of bounds (axis %d)", axis);
}
