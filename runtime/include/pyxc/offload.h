// What the host's code needs where it runs a kernel's loops on a device; see transpiler/passes/offload.h.
//
// None of it needs the GIL. An array may be the host's too. What fails raises, and gives -1 or a view with no owner.
#ifndef PYXC_OFFLOAD_H
#define PYXC_OFFLOAD_H

#include "pyxc/device.h"
#include "pyxc/ndarray.h"

PYXC_BEGIN_C

// Finds the one device that holds the arrays of these owners, which is null for the CPU.
PYXC_API int pyxc_offload_choose_among(void** device, const void* const* owners, size_t count);
#define pyxc_offload_choose(...) PYXC_OFFLOAD_CHOOSE(__VA_ARGS__, NULL)
#define PYXC_OFFLOAD_CHOOSE(device, ...)                                                    \
  __extension__({                                                                           \
    const void* const pyxc_owners[] = {__VA_ARGS__};                                        \
    pyxc_offload_choose_among(device, pyxc_owners, sizeof pyxc_owners / sizeof(void*) - 1); \
  })

// ---- Launches

// A grid with columns along x and rows along y, which may have fewer threads than either. Gives 0 if there is no work.
// In long rows each thread gets at least `at_once` columns.
PYXC_API int pyxc_offload_shape(pyxc_launch* how, void* device, Py_ssize_t rows, Py_ssize_t columns,
                                Py_ssize_t at_once);
// Among how many threads to divide the items of each result of a reduction; at least 1.
PYXC_API Py_ssize_t pyxc_offload_parts(void* device, Py_ssize_t results, Py_ssize_t items);
// How many partial results one more launch is to leave of these.
PYXC_API Py_ssize_t pyxc_offload_folded(Py_ssize_t parts);
PYXC_API int pyxc_offload_wait(void* device);

// ---- Arrays

// As pyxc_ndarray_new.
PYXC_API void pyxc_offload_array_at(void* view, int axes, void* device, const Py_ssize_t* shape, Py_ssize_t item_size,
                                    int is_fortran, int is_zeroed);
#define pyxc_offload_array(type, device, item_size, is_fortran, ...)                                             \
  __extension__({                                                                                                \
    const Py_ssize_t pyxc_given[] = {__VA_ARGS__}; /* Whether it is zeroed, and the extents. */                  \
    PYXC_NEW_VIEW(type, pyxc_offload_array_at(&pyxc_out, PYXC_AXES(pyxc_out), device, pyxc_given + 1, item_size, \
                                              is_fortran, (int)pyxc_given[0]));                                  \
  })

// Gives the view a new reference: if `copies`, to a copy of its memory on the device, with the same strides.
PYXC_API void pyxc_offload_separate(void* view, int axes, void* device, int copies, Py_ssize_t item_size);
#define pyxc_offload_copied_if(type, device, copies, view, item_size) \
  PYXC_NEW_VIEW(type,                                                 \
                (pyxc_out = (view), pyxc_offload_separate(&pyxc_out, PYXC_AXES(pyxc_out), device, copies, item_size)))

// As pyxc_ndarray_copy.
PYXC_API int pyxc_offload_copy_at(const void* target, const void* source, int axes, Py_ssize_t item_size);
#define pyxc_offload_copy(target, source, item_size)                                                     \
  __extension__({                                                                                        \
    __typeof__(target) pyxc_target = (target);                                                           \
    PYXC_WITH_VIEW(source, pyxc_offload_copy_at(&pyxc_target, &pyxc_in, PYXC_AXES(pyxc_in), item_size)); \
  })

// One element, of the array that has this owner, to or from a variable. Both wait for the device.
PYXC_API int pyxc_offload_read(void* owner, const void* element, void* variable, Py_ssize_t size);
PYXC_API int pyxc_offload_write(void* owner, void* element, const void* variable, Py_ssize_t size);

// Precedes whatever reaches the elements in another way.
PYXC_API int pyxc_offload_require_host(void* owner);

PYXC_END_C

#endif
