// What the parts of the view runtime share, most of it operations on a pyxc_slice.
#ifndef PYXC_VIEW_SLICE_H
#define PYXC_VIEW_SLICE_H

#include "pyxc/view.h"

// The layout of every pyxc_viewN: N extents, then N strides.
typedef struct __attribute__((may_alias)) {
  pyxc_owner* owner;
  char* data;
  Py_ssize_t sizes[];
} pyxc_any_view;

// ---- view_owner.c

// An owner of one reference to `object`, whose memory has the given static format.
PYXC_API pyxc_owner* pyxc_owner_of_object(PyObject* object, const char* format, int is_read_only);
// An owner of the buffer that `object` exports, which `*buffer` then points at.
PYXC_API pyxc_owner* pyxc_owner_of_buffer(PyObject* object, int flags, const Py_buffer** buffer);
// Takes the GIL if need be. Gives -1.
PYXC_API PYXC_COLD int pyxc_view_raise(PyObject* type, const char* format, ...);

// ---- view_format.c

// Raises ValueError unless the items of a buffer with this format are laid out as `element`.
PYXC_API int pyxc_format_check(const char* format, const pyxc_element* element);

// ---- view_items.c

// An item is read as `element`, or where that is null by the `struct` module.
PYXC_API PyObject* pyxc_item_get(const char* item, const pyxc_element* element, const char* format, Py_ssize_t size);
// An object is stored as a borrowed reference.
PYXC_API int pyxc_item_set(char* item, const pyxc_element* element, const char* format, Py_ssize_t size,
                           PyObject* value);

// ---- view_copy.c

PYXC_API void pyxc_slice_from_view(pyxc_slice* slice, const void* view, int axes);
// Gives `slice` the strides of a contiguous block; returns its size in bytes, or -1 if that overflows.
PYXC_API Py_ssize_t pyxc_slice_pack(pyxc_slice* slice, Py_ssize_t item_size, int order);
PYXC_API int pyxc_slice_is_contiguous(const pyxc_slice* slice, Py_ssize_t item_size, int order);
// Stricter, as `is_c_contig()` is in Cython: an axis of one element must have its contiguous stride too.
PYXC_API int pyxc_slice_is_packed(const pyxc_slice* slice, Py_ssize_t item_size, int order);
PYXC_API int pyxc_slice_assign(const pyxc_slice* target, const pyxc_slice* source, Py_ssize_t item_size,
                               int holds_objects);
PYXC_API void pyxc_slice_fill(const pyxc_slice* target, const void* item, Py_ssize_t item_size, int holds_objects);

// ---- view_object.c

// Fills in a buffer request from a slice whose extents and strides live as long as `exporter`.
PYXC_API int pyxc_slice_export(const pyxc_slice* slice, PyObject* exporter, Py_buffer* buffer, int flags,
                               Py_ssize_t item_size, const char* format, int is_read_only);
PYXC_API PYXC_COLD void pyxc_ready_sequence_class(PyTypeObject* type);
// A view object over all of the buffer that `object` exports.
PYXC_API PyObject* pyxc_view_object_over(PyObject* object, int flags);

// ---- view_array.c

// Copies `source` to a new array. The caller owns the reference to `result->owner`.
PYXC_API int pyxc_slice_duplicate(pyxc_slice* result, const pyxc_slice* source, Py_ssize_t item_size, int order);

#endif
