// What the runtime knows of NumPy's objects, so that it needs none of NumPy's headers.
#ifndef PYXC_NUMPY_LAYOUT_H
#define PYXC_NUMPY_LAYOUT_H

#include "pyxc/view.h"

// The leading fields of NumPy's structs, which its binary interface fixes in every 1.x and 2.x release.
typedef struct {
  PyObject_HEAD PyTypeObject* scalar_class;
  char kind, code, byte_order, unused;
  int number;
} numpy_dtype;

typedef struct {
  PyObject_HEAD char* data;
  int axes;
  const Py_ssize_t* shape;
  const Py_ssize_t* strides;
  PyObject* base;
  const numpy_dtype* dtype;
  int flags;
  PyObject* weak_references;
  void* buffer_info;
  PyObject* allocator;  // Since 1.22, which is older than any NumPy for Python 3.11.
} numpy_array;

enum { NUMPY_C_ORDER = 0x1, NUMPY_FORTRAN_ORDER = 0x2, NUMPY_OWNS_DATA = 0x4, NUMPY_WRITABLE = 0x400 };

typedef struct {
  char format[3];
  unsigned char kind;
  unsigned char size;
} numpy_number;

// By NumPy's type number.
static const numpy_number numpy_numbers[] = {
    {"?", PYXC_ELEMENT_UNSIGNED, 1},
    {"b", PYXC_ELEMENT_SIGNED, 1},
    {"B", PYXC_ELEMENT_UNSIGNED, 1},
    {"h", PYXC_ELEMENT_SIGNED, sizeof(short)},
    {"H", PYXC_ELEMENT_UNSIGNED, sizeof(short)},
    {"i", PYXC_ELEMENT_SIGNED, sizeof(int)},
    {"I", PYXC_ELEMENT_UNSIGNED, sizeof(int)},
    {"l", PYXC_ELEMENT_SIGNED, sizeof(long)},
    {"L", PYXC_ELEMENT_UNSIGNED, sizeof(long)},
    {"q", PYXC_ELEMENT_SIGNED, sizeof(long long)},
    {"Q", PYXC_ELEMENT_UNSIGNED, sizeof(long long)},
    {"f", PYXC_ELEMENT_FLOAT, sizeof(float)},
    {"d", PYXC_ELEMENT_FLOAT, sizeof(double)},
    {"g", PYXC_ELEMENT_FLOAT, sizeof(long double)},
    {"Zf", PYXC_ELEMENT_COMPLEX, 2 * sizeof(float)},
    {"Zd", PYXC_ELEMENT_COMPLEX, 2 * sizeof(double)},
};

// Null unless the elements are numbers of this machine.
static inline const numpy_number* numpy_number_of(const numpy_array* array) {
  const numpy_dtype* dtype = array->dtype;
  if ((unsigned)dtype->number >= sizeof numpy_numbers / sizeof *numpy_numbers) return NULL;
  if (dtype->byte_order == (PY_LITTLE_ENDIAN ? '>' : '<')) return NULL;
  return &numpy_numbers[dtype->number];
}

static inline int numpy_is_array_class(const PyTypeObject* type) {
  return !(type->tp_flags & Py_TPFLAGS_HEAPTYPE) && type->tp_basicsize >= (Py_ssize_t)sizeof(numpy_array) &&
         strcmp(type->tp_name, "numpy.ndarray") == 0;
}

// ---- ndarray_acquire.c

// Null unless `object` is an ndarray, or of a subclass.
PYXC_API const numpy_array* pyxc_as_numpy_array(PyObject* object);

#endif
