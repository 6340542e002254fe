// The memory of the arrays that kernels make: one block, which starts with its owner.
#ifndef PYXC_NDARRAY_STORAGE_H
#define PYXC_NDARRAY_STORAGE_H

#include "pyxc/ndarray.h"

typedef struct {
  pyxc_owner owner;
  size_t padding;  // Between what malloc gave and this.
  size_t size;     // Of the elements.
} pyxc_storage;

_Static_assert(sizeof(pyxc_storage) <= PYXC_STORAGE_HEADER, "the elements would overlap their owner");

// The `format` of a storage's owner, by which any module can tell it from the other owners that have no object.
#define PYXC_STORAGE_FORMAT "storage"

// Null if there is no memory, with no exception set.
PYXC_API pyxc_storage* pyxc_storage_of_size(size_t size, int is_zeroed);

static inline char* pyxc_storage_data(pyxc_storage* storage) { return (char*)storage + PYXC_STORAGE_HEADER; }

#endif
