// The steps of taking an array that are the same wherever it was found.
#ifndef PYXC_NDARRAY_ACQUIRE_H
#define PYXC_NDARRAY_ACQUIRE_H

#include "pyxc/ndarray.h"
#include "view_slice.h"

// An array that is no ndarray, as its object describes it.
typedef struct {
  pyxc_ndarray_kind kind;
  pyxc_slice slice;  // It has a reference to its owner.
} found_array;

// Each releases the owner if it raises. The first completes `kind`, of which it needs the type of an element.
PYXC_API int pyxc_found_array_classify(PyObject* object, found_array* found);
PYXC_API void pyxc_found_array_take(pyxc_any_view* view, int axes, PyObject* object, const found_array* found, int kind,
                                    int item_size, int demands);

#endif
