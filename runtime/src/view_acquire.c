// Makes a view of a Python object: directly from an exact `numpy.ndarray`, and otherwise by the buffer protocol.
// The direct path only ever succeeds; whatever it declines, errors included, is left to the protocol.
#include "numpy_layout.h"
#include "view_slice.h"

// Null until the buffer protocol has confirmed NumPy's layout on one array.
static PyTypeObject* ndarray_class;

static void learn_ndarray(PyObject* object, const Py_buffer* buffer) {
  PyTypeObject* type = Py_TYPE(object);
  if (ndarray_class || !numpy_is_array_class(type)) return;
  const numpy_array* array = (const numpy_array*)object;
  if (array->data == buffer->buf && array->axes == buffer->ndim) ndarray_class = type;
}

// Null unless `object` is an exact ndarray of native numbers.
static inline const numpy_number* ndarray_number(PyObject* object) {
  return Py_TYPE(object) == ndarray_class ? numpy_number_of((const numpy_array*)object) : NULL;
}

static inline int acquire_ndarray(pyxc_any_view* view, int axes, PyObject* object, const pyxc_element* element,
                                  int demands) {
  const numpy_number* number = ndarray_number(object);
  if (!number || number->kind != element->kind || number->size != element->size) return 0;
  const numpy_array* array = (const numpy_array*)object;
  const int needed = (demands & PYXC_VIEW_WRITABLE ? NUMPY_WRITABLE : 0) |
                     (demands & PYXC_VIEW_C_ORDER ? NUMPY_C_ORDER : 0) |
                     (demands & PYXC_VIEW_FORTRAN_ORDER ? NUMPY_FORTRAN_ORDER : 0);
  // The sign bit marks an array that warns when it is written.
  if (array->axes != axes || (array->flags & needed) != needed || array->flags < 0) return 0;
  for (int axis = 0; axis < axes; axis++) {
    const Py_ssize_t extent = array->shape[axis], stride = array->strides[axis];
    if ((demands & (PYXC_VIEW_UNIT_AXES << axis)) && stride != element->size) return 0;
    // The stride of such an axis is arbitrary, and the protocol reports the one that a contiguous array would have.
    if (extent <= 1 && (axes > 1 || stride != element->size)) return 0;
    view->sizes[axis] = extent;
    view->sizes[axes + axis] = stride;
  }
  view->data = array->data;
  view->owner = pyxc_owner_of_object(object, number->format, !(array->flags & NUMPY_WRITABLE));
  return 1;
}

static int check_items(const Py_buffer* buffer, const char* format, const pyxc_element* element, int demands) {
  if (!(demands & PYXC_VIEW_ANY_FORMAT) && pyxc_format_check(format, element) < 0) return -1;
  if (buffer->itemsize == element->size) return 0;
  PyErr_Format(PyExc_ValueError, "Item size of buffer (%zd byte%s) does not match size of '%s' (%zd byte%s)",
               buffer->itemsize, buffer->itemsize > 1 ? "s" : "", element->name, element->size,
               element->size > 1 ? "s" : "");
  return -1;
}

static int read_layout(pyxc_slice* slice, const Py_buffer* buffer, int demands) {
  const int added = slice->axes - buffer->ndim;
  for (int axis = 0; axis < slice->axes; axis++) {
    const Py_ssize_t whole = buffer->len / buffer->itemsize;
    slice->shape[axis] = axis < added ? 1 : buffer->shape ? buffer->shape[axis - added] : whole;
  }
  pyxc_slice_pack(slice, buffer->itemsize, PYXC_VIEW_C_ORDER);
  for (int axis = added; axis < slice->axes; axis++) {
    if (buffer->strides) slice->strides[axis] = buffer->strides[axis - added];
    if (buffer->suboffsets && buffer->suboffsets[axis - added] >= 0) {
      return pyxc_view_raise(PyExc_ValueError, "Buffer not compatible with direct access in dimension %d.", axis);
    }
  }
  if (buffer->len == 0) return 0;
  for (int axis = 0; axis < slice->axes; axis++) {
    if ((demands & (PYXC_VIEW_UNIT_AXES << axis)) && slice->shape[axis] > 1 &&
        slice->strides[axis] != buffer->itemsize) {
      return pyxc_view_raise(PyExc_ValueError, "Buffer and memoryview are not contiguous in the same dimension.");
    }
  }
  const int order = demands & (PYXC_VIEW_C_ORDER | PYXC_VIEW_FORTRAN_ORDER);
  if (!order || pyxc_slice_is_contiguous(slice, buffer->itemsize, order)) return 0;
  return pyxc_view_raise(PyExc_ValueError, "Buffer not %s contiguous.", order == PYXC_VIEW_C_ORDER ? "C" : "fortran");
}

static __attribute__((noinline)) void acquire_buffer(pyxc_any_view* view, int axes, PyObject* object,
                                                     const pyxc_element* element, int demands) {
  memset(view, 0, sizeof *view + 2 * (size_t)axes * sizeof(Py_ssize_t));
  if (object == Py_None) {
    view->owner = PYXC_NONE_OWNER;
    return;
  }
  const int flags = PyBUF_RECORDS_RO | (demands & PYXC_VIEW_WRITABLE ? PyBUF_WRITABLE : 0) |
                    (demands & PYXC_VIEW_C_ORDER ? PyBUF_C_CONTIGUOUS : 0) |
                    (demands & PYXC_VIEW_FORTRAN_ORDER ? PyBUF_F_CONTIGUOUS : 0);
  const Py_buffer* buffer;
  pyxc_slice slice = {.owner = pyxc_owner_of_buffer(object, flags, &buffer), .axes = axes};
  if (!slice.owner) return;
  learn_ndarray(object, buffer);
  if (demands & PYXC_VIEW_BROADCAST ? buffer->ndim > axes : buffer->ndim != axes) {
    PyErr_Format(PyExc_ValueError, "Buffer has wrong number of dimensions (expected %d, got %d)", axes, buffer->ndim);
  } else if (check_items(buffer, slice.owner->format, element, demands) == 0 &&
             read_layout(&slice, buffer, demands) == 0) {
    view->owner = slice.owner;
    view->data = buffer->buf;
    memcpy(view->sizes, slice.shape, (size_t)axes * sizeof(Py_ssize_t));
    memcpy(view->sizes + axes, slice.strides, (size_t)axes * sizeof(Py_ssize_t));
    return;
  }
  pyxc_owner_release(slice.owner);
}

void pyxc_view_acquire_at(void* view, int axes, PyObject* object, const void* element, int demands) {
  if (!acquire_ndarray(view, axes, object, element, demands)) acquire_buffer(view, axes, object, element, demands);
}

int pyxc_view_accepts(PyObject* object, int axes, const pyxc_element* element) {
  const numpy_number* number = ndarray_number(object);
  if (number) {
    if (((const numpy_array*)object)->axes != axes || number->size != element->size) return 0;
    if (number->kind == element->kind) return 1;
  }
  Py_buffer buffer;
  if (!PyObject_CheckBuffer(object)) return 0;
  int accepted = 0;
  if (PyObject_GetBuffer(object, &buffer, PyBUF_RECORDS_RO) == 0) {
    accepted = buffer.ndim == axes && buffer.itemsize == element->size &&
               pyxc_format_check(buffer.format ? buffer.format : "B", element) == 0;
    PyErr_Clear();
    PyBuffer_Release(&buffer);
  }
  PyErr_Clear();
  return accepted;
}

int pyxc_view_has_axes(PyObject* object) {
  Py_buffer buffer;
  if (!PyObject_CheckBuffer(object)) return 0;
  if (PyObject_GetBuffer(object, &buffer, PyBUF_FULL_RO) < 0) {
    // Acquiring the view will meet the same error, and report it.
    PyErr_Clear();
    return 1;
  }
  const int has_axes = buffer.ndim > 0;
  PyBuffer_Release(&buffer);
  return has_axes;
}
