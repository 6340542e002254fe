// Copies and fills whole views. Only elements that are objects need the GIL.
#include "small_code.h"

#include "view_slice.h"

void pyxc_slice_from_view(pyxc_slice* slice, const void* view, int axes) {
  const pyxc_any_view* source = view;
  slice->owner = source->owner;
  slice->data = source->data;
  slice->axes = axes;
  for (int axis = 0; axis < axes; axis++) {
    slice->shape[axis] = source->sizes[axis];
    slice->strides[axis] = source->sizes[axes + axis];
  }
}

// The axis that is `place` steps from the one that varies fastest.
static int axis_in_order(const pyxc_slice* slice, int place, int order) {
  return order == PYXC_VIEW_FORTRAN_ORDER ? place : slice->axes - 1 - place;
}

Py_ssize_t pyxc_slice_pack(pyxc_slice* slice, Py_ssize_t item_size, int order) {
  Py_ssize_t size = item_size;
  int overflows = 0;
  for (int place = 0; place < slice->axes; place++) {
    const int axis = axis_in_order(slice, place, order);
    slice->strides[axis] = size;
    overflows |= __builtin_mul_overflow(size, slice->shape[axis], &size);
  }
  return overflows ? -1 : size;
}

static int is_empty(const pyxc_slice* slice) {
  for (int axis = 0; axis < slice->axes; axis++) {
    if (slice->shape[axis] == 0) return 1;
  }
  return 0;
}

int pyxc_slice_is_contiguous(const pyxc_slice* slice, Py_ssize_t item_size, int order) {
  size_t size = (size_t)item_size;
  for (int place = 0; place < slice->axes; place++) {
    const int axis = axis_in_order(slice, place, order);
    if (slice->shape[axis] > 1 && slice->strides[axis] != (Py_ssize_t)size) return is_empty(slice);
    size *= (size_t)slice->shape[axis];
  }
  return 1;
}

int pyxc_slice_is_packed(const pyxc_slice* slice, Py_ssize_t item_size, int order) {
  pyxc_slice packed = *slice;
  pyxc_slice_pack(&packed, item_size, order);
  return memcmp(packed.strides, slice->strides, (size_t)slice->axes * sizeof(Py_ssize_t)) == 0;
}

int pyxc_view_is_contiguous_at(const void* view, int axes, Py_ssize_t item_size, int order) {
  pyxc_slice slice;
  pyxc_slice_from_view(&slice, view, axes);
  return pyxc_slice_is_packed(&slice, item_size, order);
}

// One loop of a copy.
typedef struct {
  Py_ssize_t count;
  Py_ssize_t target_stride;
  Py_ssize_t source_stride;
} copy_loop;

typedef enum {
  COPY_BYTES,
  COPY_NEW_REFERENCES,  // The target holds nothing yet.
  REPLACE_REFERENCES,
} copy_mode;

#define COPY_EACH(size)                                                                                   \
  for (Py_ssize_t left = loop->count; left > 0; left--, target += target_stride, source += source_stride) \
  memcpy(target, source, size)

PYXC_INLINE void copy_row(char* target, const char* source, const copy_loop* loop, Py_ssize_t size, copy_mode mode) {
  const Py_ssize_t target_stride = loop->target_stride, source_stride = loop->source_stride;
  const size_t total = (size_t)(loop->count * size);
  if (mode != COPY_BYTES) {
    for (Py_ssize_t left = loop->count; left > 0; left--, target += target_stride, source += source_stride) {
      PyObject* old = mode == REPLACE_REFERENCES ? *(PyObject**)target : NULL;
      *(PyObject**)target = Py_XNewRef(*(PyObject* const*)source);
      Py_XDECREF(old);
    }
  } else if (target_stride == size && source_stride == size) {
    memcpy(target, source, total);
  } else if (target_stride == size && source_stride == 0 && loop->count >= 64) {
    // Doubles what is filled, up to a block that stays in the first cache.
    memcpy(target, source, (size_t)size);
    for (size_t done = (size_t)size, block = done; done < total; done += block) {
      if (done <= 8192) block = done;
      memcpy(target + done, target, Py_MIN(block, total - done));
    }
  } else if (size == 8) {
    COPY_EACH(8);
  } else if (size == 4) {
    COPY_EACH(4);
  } else if (size == 1) {
    COPY_EACH(1);
  } else {
    COPY_EACH((size_t)size);
  }
}

static PYXC_FOR_SPEED void copy_loops(char* target, const char* source, const copy_loop* loop, int depth,
                                      Py_ssize_t size, copy_mode mode) {
  if (depth == 1) {
    copy_row(target, source, loop, size, mode);
    return;
  }
  for (Py_ssize_t index = 0; index < loop->count; index++) {
    copy_loops(target + index * loop->target_stride, source + index * loop->source_stride, loop + 1, depth - 1, size,
               mode);
  }
}

// The two have one shape and do not overlap. Axes that continue each other on both sides become one loop.
static void copy_slices(const pyxc_slice* target, const pyxc_slice* source, Py_ssize_t size, copy_mode mode) {
  if (is_empty(target)) return;
  const int last = target->axes - 1;
  const int reversed = last > 0 && Py_ABS(target->strides[0]) < Py_ABS(target->strides[last]);
  copy_loop loops[PYXC_MAX_AXES] = {{1, size, size}};
  int depth = 0;
  for (int place = 0; place <= last; place++) {
    const int axis = reversed ? last - place : place;
    copy_loop loop = {target->shape[axis], target->strides[axis], source->strides[axis]};
    if (loop.count == 1) continue;
    if (depth > 0 && loops[depth - 1].target_stride == loop.count * loop.target_stride &&
        loops[depth - 1].source_stride == loop.count * loop.source_stride) {
      loop.count *= loops[--depth].count;
    }
    loops[depth++] = loop;
  }
  copy_loops(target->data, source->data, loops, depth ? depth : 1, size, mode);
}

static void add_leading_axes(pyxc_slice* result, const pyxc_slice* slice, int axes) {
  const int added = axes - slice->axes;
  result->data = slice->data;
  result->axes = axes;
  for (int axis = 0; axis < axes; axis++) {
    result->shape[axis] = axis < added ? 1 : slice->shape[axis - added];
    result->strides[axis] = axis < added ? 0 : slice->strides[axis - added];
  }
}

// The address of the lowest byte that a slice covers, or of the one after the highest.
static uintptr_t memory_limit(const pyxc_slice* slice, Py_ssize_t item_size, int upper) {
  uintptr_t limit = (uintptr_t)slice->data + (upper ? (uintptr_t)item_size : 0);
  for (int axis = 0; axis < slice->axes; axis++) {
    if ((slice->strides[axis] > 0) == upper) limit += (uintptr_t)(slice->strides[axis] * (slice->shape[axis] - 1));
  }
  return limit;
}

int pyxc_slice_assign(const pyxc_slice* target, const pyxc_slice* source, Py_ssize_t item_size, int holds_objects) {
  pyxc_slice to, from;
  add_leading_axes(&to, target, Py_MAX(target->axes, source->axes));
  add_leading_axes(&from, source, to.axes);
  for (int axis = 0; axis < to.axes; axis++) {
    if (from.shape[axis] != to.shape[axis] && from.shape[axis] != 1) {
      return pyxc_view_raise(PyExc_ValueError, "got differing extents in dimension %d (got %zd and %zd)", axis,
                             to.shape[axis], from.shape[axis]);
    }
  }
  if (is_empty(&to)) return 0;

  char* scratch = NULL;
  Py_ssize_t scratch_size = 0;
  if (memory_limit(&to, item_size, 0) < memory_limit(&from, item_size, 1) &&
      memory_limit(&from, item_size, 0) < memory_limit(&to, item_size, 1)) {
    pyxc_slice saved = from;
    scratch_size = pyxc_slice_pack(&saved, item_size, PYXC_VIEW_C_ORDER);
    saved.data = scratch = scratch_size < 0 ? NULL : PyMem_RawMalloc((size_t)scratch_size);
    if (!scratch) return pyxc_view_raise(PyExc_MemoryError, "no memory to copy between overlapping views");
    copy_slices(&saved, &from, item_size, holds_objects ? COPY_NEW_REFERENCES : COPY_BYTES);
    from = saved;
  }
  for (int axis = 0; axis < to.axes; axis++) {
    if (from.shape[axis] == 1) from.strides[axis] = 0;
  }
  copy_slices(&to, &from, item_size, holds_objects ? REPLACE_REFERENCES : COPY_BYTES);
  if (!scratch) return 0;
  for (Py_ssize_t offset = 0; holds_objects && offset < scratch_size; offset += item_size) {
    Py_XDECREF(*(PyObject**)(scratch + offset));
  }
  PyMem_RawFree(scratch);
  return 0;
}

void pyxc_slice_fill(const pyxc_slice* target, const void* item, Py_ssize_t item_size, int holds_objects) {
  const pyxc_slice source = {.data = (char*)item, .axes = target->axes};
  copy_slices(target, &source, item_size, holds_objects ? REPLACE_REFERENCES : COPY_BYTES);
}

int pyxc_view_assign_at(const void* target, int target_axes, const void* source, int source_axes, const void* element) {
  const pyxc_element* type = element;
  pyxc_slice to, from;
  pyxc_slice_from_view(&to, target, target_axes);
  pyxc_slice_from_view(&from, source, source_axes);
  if (pyxc_owner_is_none(to.owner) || pyxc_owner_is_none(from.owner)) {
    return pyxc_view_raise_none("Cannot copy to or from a memoryview slice that is None");
  }
  return pyxc_slice_assign(&to, &from, type->size, type->kind == PYXC_ELEMENT_OBJECT);
}

void pyxc_view_fill_at(const void* target, int axes, const void* item, const void* element) {
  const pyxc_element* type = element;
  pyxc_slice slice;
  pyxc_slice_from_view(&slice, target, axes);
  pyxc_slice_fill(&slice, item, type->size, type->kind == PYXC_ELEMENT_OBJECT);
}
