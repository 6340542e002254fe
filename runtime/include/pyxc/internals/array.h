// The private layout of array.array, for stubs/cpython/array.pxd. Only modules that cimport that include this.
#ifndef PYXC_INTERNALS_ARRAY_H
#define PYXC_INTERNALS_ARRAY_H

#include "pyxc/base.h"

// The leading fields only.
struct pyxc_array_format {
  char typecode;
  int itemsize;
};

typedef union {
  signed char* as_schars;
  unsigned char* as_uchars;
  char* as_chars;
  short* as_shorts;
  unsigned short* as_ushorts;
  int* as_ints;
  unsigned int* as_uints;
  long* as_longs;
  unsigned long* as_ulongs;
  long long* as_longlongs;
  unsigned long long* as_ulonglongs;
  float* as_floats;
  double* as_doubles;
  wchar_t* as_pyunicodes;
  void* as_voidptr;
} pyxc_array_items;

typedef struct {
  PyVarObject ob_base;
  pyxc_array_items data;
  Py_ssize_t allocated;
  struct pyxc_array_format* ob_descr;
  PyObject* weak_references;
  Py_ssize_t exports;
} pyxc_array_object;

static inline int pyxc_array_reallocate(pyxc_array_object* self, Py_ssize_t length, Py_ssize_t capacity) {
  if (length < 0) {
    PyErr_SetString(PyExc_ValueError, "the length of an array cannot be negative");
    return -1;
  }
  if (capacity != self->allocated) {
    const Py_ssize_t size = self->ob_descr->itemsize;
    void* items = capacity > PY_SSIZE_T_MAX / size ? NULL : PyMem_Realloc(self->data.as_voidptr, capacity * size);
    if (items == NULL) {
      PyErr_NoMemory();
      return -1;
    }
    self->data.as_voidptr = items;
    self->allocated = capacity;
  }
  self->ob_base.ob_size = length;
  return 0;
}

static inline int pyxc_array_resize(void* array, Py_ssize_t length) {
  return pyxc_array_reallocate((pyxc_array_object*)array, length, length);
}

static inline int pyxc_array_resize_with_room(void* array, Py_ssize_t length) {
  pyxc_array_object* self = (pyxc_array_object*)array;
  const int fits = length <= self->allocated && length >= self->allocated / 4;
  const Py_ssize_t roomy = length < PY_SSIZE_T_MAX / 2 ? length + length / 2 + 1 : length;
  return pyxc_array_reallocate(self, length, fits ? self->allocated : roomy);
}

static inline pyxc_array_object* pyxc_array_new_like(void* model, Py_ssize_t length) {
  PyTypeObject* type = Py_TYPE((PyObject*)model);
  pyxc_array_object* self = (pyxc_array_object*)type->tp_alloc(type, 0);
  if (self == NULL) return NULL;
  self->ob_descr = ((pyxc_array_object*)model)->ob_descr;
  if (pyxc_array_resize(self, length) < 0) Py_CLEAR(self);
  return self;
}

#endif
