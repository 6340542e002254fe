// What the files of the container runtime share.
#ifndef PYXC_CONTAINER_PRIVATE_H
#define PYXC_CONTAINER_PRIVATE_H

#include "pyxc/containers.h"

PYXC_INLINE char* pyxc_storage_item(const pyxc_storage* storage, Py_ssize_t index) {
  return storage->items + index * storage->item_size;
}

PYXC_INLINE int64_t* pyxc_storage_tag(const pyxc_storage* storage, Py_ssize_t index) {
  return (int64_t*)pyxc_storage_item(storage, index);
}

// How many items, from the first, may be in use. The extent of a list is zero.
PYXC_INLINE Py_ssize_t pyxc_storage_span(const pyxc_storage* storage) {
  return storage->extent > storage->size ? storage->extent : storage->size;
}

// Counts the references of `count` items. Releasing also clears them.
PYXC_API void pyxc_storage_retain(const pyxc_storage* storage, Py_ssize_t start, Py_ssize_t count);
PYXC_API void pyxc_storage_release(const pyxc_storage* storage, Py_ssize_t start, Py_ssize_t count);

PYXC_INLINE void pyxc_storage_free_items(const pyxc_storage* storage, char* items) {
  if (items != (const char*)storage->first_items) PyMem_RawFree(items);
}

// Gives the items a larger capacity.
PYXC_API int pyxc_storage_resize(pyxc_storage* storage, Py_ssize_t capacity);

// Takes the GIL if need be. Gives -1.
PYXC_API PYXC_COLD int pyxc_storage_raise_memory(void);

#endif
