// Allocates and copies arrays, without the GIL.
#include "ndarray_storage.h"

#include <sys/mman.h>

#include "view_slice.h"

enum {
  CACHE_LINE = 64,
  SMALLEST_ALIGNED = 256,  // Below this, vectors gain too little from starting on a cache line.
  SMALLEST_CALLOC = 1024,  // Below this, calloc is slower than malloc, whose cache for each thread it may bypass.
  SMALLEST_HUGE = 4 << 20,
  PAGE = 4096,
};

static void destroy_storage(pyxc_owner* owner) { free((char*)owner - ((pyxc_storage*)owner)->padding); }

// A large array is then faulted in by a few huge pages, not by thousands of small ones.
static void ask_for_huge_pages(char* block, size_t size) {
#ifdef MADV_HUGEPAGE
  const size_t skipped = -(uintptr_t)block % PAGE;
  madvise(block + skipped, size - skipped, MADV_HUGEPAGE);
#endif
}

pyxc_storage* pyxc_storage_of_size(size_t size, int is_zeroed) {
  if (size > PY_SSIZE_T_MAX - PYXC_STORAGE_HEADER - CACHE_LINE) return NULL;
  const int is_aligned = size >= SMALLEST_ALIGNED;
  const size_t total = PYXC_STORAGE_HEADER + size + (is_aligned ? CACHE_LINE : 0);
  const int uses_calloc = is_zeroed && size >= SMALLEST_CALLOC;
  char* block = uses_calloc ? calloc(1, total) : malloc(total);
  if (!block) return NULL;
  if (size >= SMALLEST_HUGE) ask_for_huge_pages(block, total);
  const size_t padding = is_aligned ? -(uintptr_t)block % CACHE_LINE : 0;
  pyxc_storage* storage = (pyxc_storage*)(block + padding);
  *storage = (pyxc_storage){{1, destroy_storage, NULL, PYXC_STORAGE_FORMAT, 0}, padding, size};
  if (is_zeroed && !uses_calloc) memset(pyxc_storage_data(storage), 0, size);
  return storage;
}

Py_ssize_t pyxc_ndarray_bytes(const Py_ssize_t* shape, int axes, Py_ssize_t item_size) {
  Py_ssize_t size = item_size;
  int is_empty = 0;
  for (int axis = 0; axis < axes; axis++) {
    if (shape[axis] < 0) return pyxc_view_raise(PyExc_ValueError, "negative dimensions are not allowed");
    is_empty |= shape[axis] == 0;
    if (shape[axis] != 0 && __builtin_mul_overflow(size, shape[axis], &size))
      return pyxc_view_raise(PyExc_ValueError, "array is too big: its size in bytes does not fit a Py_ssize_t");
  }
  return is_empty ? 0 : size;
}

pyxc_owner* pyxc_storage_new(const Py_ssize_t* shape, int axes, Py_ssize_t item_size, int is_zeroed) {
  const Py_ssize_t size = pyxc_ndarray_bytes(shape, axes, item_size);
  if (size < 0) return NULL;
  pyxc_storage* storage = pyxc_storage_of_size((size_t)size, is_zeroed);
  if (!storage) pyxc_view_raise(PyExc_MemoryError, "Unable to allocate %zd bytes for an array", size);
  return (pyxc_owner*)storage;
}

int pyxc_ndarray_copy_at(const void* target, const void* source, int axes, Py_ssize_t item_size) {
  const pyxc_any_view *to = target, *from = source;
  Py_ssize_t size = item_size;
  int axis = axes - 1;
  for (; axis >= 0 && to->sizes[axes + axis] == size && from->sizes[axes + axis] == size; axis--) {
    size *= to->sizes[axis];
  }
  if (axis < 0) {
    if (size > 0) memmove(to->data, from->data, (size_t)size);
    return 0;
  }
  pyxc_slice to_slice, from_slice;
  pyxc_slice_from_view(&to_slice, target, axes);
  pyxc_slice_from_view(&from_slice, source, axes);
  return pyxc_slice_assign(&to_slice, &from_slice, item_size, 0);
}
