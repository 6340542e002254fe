// The module `device_native`, which runtime/numba/devices/device_native.pyi describes.
#ifndef PYXC_DEVICES_PYTHON_H
#define PYXC_DEVICES_PYTHON_H

#include "../ndarray_acquire.h"
#include "state.h"

typedef struct {
  PyObject_HEAD pyxc_slice slice;  // It has a reference to its owner, which is null until the array is bound.
  Py_ssize_t item_size;
  char kind;
} pyxc_device_array;

// ---- import.c

// A name in a file of the group, which is loaded if need be.
PYXC_API PyObject* pyxc_device_interface(const char* file, const char* name);

// ---- native.c

PYXC_API PyObject* pyxc_device_native_define(void);

// ---- python_arrays.c

extern PYXC_API PyTypeObject pyxc_device_array_class;  // Only the first module's is used.
extern PYXC_API PyMethodDef pyxc_device_array_functions[];
PYXC_API int pyxc_device_array_classify(PyObject* object, pyxc_ndarray_kind* kind);
PYXC_API PyObject* pyxc_sizes_to_tuple(const Py_ssize_t* sizes, int count);
// A converter for PyArg_ParseTuple, which takes only a bound array.
PYXC_API int pyxc_parse_device_array(PyObject* object, void* array);

// ---- python_tensors.c

extern PYXC_API PyMethodDef pyxc_device_tensor_functions[];

#endif
