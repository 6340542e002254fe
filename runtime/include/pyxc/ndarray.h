// The arrays of kernels, which are views (pyxc/view.h) that behave as NumPy's arrays and are those in Python.
#ifndef PYXC_NDARRAY_H
#define PYXC_NDARRAY_H

#include "pyxc/view.h"

PYXC_BEGIN_C

// ---- Allocation, which needs no GIL

// The elements start this many bytes after their owner.
enum { PYXC_STORAGE_HEADER = 64 };

// The size of an array of this shape. -1 after a ValueError.
PYXC_API Py_ssize_t pyxc_ndarray_bytes(const Py_ssize_t* shape, int axes, Py_ssize_t item_size);

// Room for an array of this shape. Null after a ValueError or a MemoryError.
PYXC_API __attribute__((malloc)) pyxc_owner* pyxc_storage_new(const Py_ssize_t* shape, int axes, Py_ssize_t item_size,
                                                              int is_zeroed);

// The strides are worked out in line, where the C compiler can see them. The last arguments are the extents.
#define pyxc_ndarray_new(type, item_size, is_fortran, is_zeroed, ...)                             \
  __extension__({                                                                                 \
    const Py_ssize_t pyxc_sizes[] = {0, __VA_ARGS__};                                             \
    type pyxc_out;                                                                                \
    size_t pyxc_stride = (item_size);                                                             \
    for (int pyxc_place = 0; pyxc_place < PYXC_AXES(pyxc_out); pyxc_place++) {                    \
      const int pyxc_axis = (is_fortran) ? pyxc_place : PYXC_AXES(pyxc_out) - 1 - pyxc_place;     \
      pyxc_out.shape[pyxc_axis] = pyxc_sizes[1 + pyxc_axis];                                      \
      pyxc_out.strides[pyxc_axis] = (Py_ssize_t)pyxc_stride;                                      \
      pyxc_stride *= (size_t)pyxc_sizes[1 + pyxc_axis];                                           \
    }                                                                                             \
    pyxc_out.owner = pyxc_storage_new(pyxc_sizes + 1, PYXC_AXES(pyxc_out), item_size, is_zeroed); \
    pyxc_out.data = (char*)pyxc_out.owner + PYXC_STORAGE_HEADER;                                  \
    pyxc_out;                                                                                     \
  })

// ---- From Python: an ndarray, a buffer, or a DLPack tensor in the CPU's memory. Nothing is copied.

typedef struct {
  char kind;        // As a dtype's: 'b', 'i', 'u', 'f' or 'c'.
  char layout;      // 'C', else 'F', else 'A'.
  char is_fortran;  // An array can be in both orders.
  char is_read_only;
  int itemsize;
  int axes;
} pyxc_ndarray_kind;

// Whether a kernel could take `object` as an array, and if so as which. Never raises.
PYXC_API int pyxc_ndarray_classify(PyObject* object, pyxc_ndarray_kind* kind);

// `demands` are those of a view. Raises TypeError if the object does not meet them.
PYXC_API void pyxc_ndarray_acquire_at(void* view, int axes, PyObject* object, int kind, int item_size, int demands);
#define pyxc_ndarray_acquire(type, object, kind, item_size, demands) \
  PYXC_NEW_VIEW(type, pyxc_ndarray_acquire_at(&pyxc_out, PYXC_AXES(pyxc_out), object, kind, item_size, demands))

// The same for a kernel that can run on a device, which takes arrays in a device's memory too.
PYXC_API void pyxc_device_array_acquire_at(void* view, int axes, PyObject* object, int kind, int item_size,
                                           int demands);
#define pyxc_device_array_acquire(type, object, kind, item_size, demands) \
  PYXC_NEW_VIEW(type, pyxc_device_array_acquire_at(&pyxc_out, PYXC_AXES(pyxc_out), object, kind, item_size, demands))

// ---- To Python, again with no copy

// The table of NumPy's C interface. Imports NumPy; null if that fails.
PYXC_API void** pyxc_numpy_api(void);

// The very ndarray that the view was taken from, if the view is all of it.
PYXC_API PyObject* pyxc_ndarray_to_object_at(const void* view, int axes, int kind, int item_size, int is_const);
#define pyxc_ndarray_to_object(view, kind, item_size, is_const) \
  PYXC_WITH_VIEW(view, pyxc_ndarray_to_object_at(&pyxc_in, PYXC_AXES(pyxc_in), kind, item_size, is_const))

// ---- Whole arrays. None of this needs the GIL.

// Between arrays of one shape and one type of element, as if all of `source` were read first.
PYXC_API int pyxc_ndarray_copy_at(const void* target, const void* source, int axes, Py_ssize_t item_size);
#define pyxc_ndarray_copy(target, source, item_size)                                                     \
  __extension__({                                                                                        \
    __typeof__(target) pyxc_target = (target);                                                           \
    PYXC_WITH_VIEW(source, pyxc_ndarray_copy_at(&pyxc_target, &pyxc_in, PYXC_AXES(pyxc_in), item_size)); \
  })

#define pyxc_reinterpret_bits(target, source, value) \
  __extension__({                                    \
    const source pyxc_from = (value);                \
    target pyxc_to;                                  \
    memcpy(&pyxc_to, &pyxc_from, sizeof pyxc_to);    \
    pyxc_to;                                         \
  })

// ---- The guards of a fused copy of an expression that NumPy could evaluate. None raises.

PYXC_API int pyxc_is_numpy_module(PyObject* object);
PYXC_API int pyxc_is_plain_float_array(PyObject* object, int item_size, int axes);  // An exact ndarray, in C order.
// Whether this thread has met anything that NumPy warns of by default, since the last call.
PYXC_API int pyxc_take_float_faults(void);

PYXC_END_C

#endif
