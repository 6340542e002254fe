// Takes a Python object as an array: an ndarray by its fields, anything else by the buffer protocol or by DLPack.
#include "ndarray_acquire.h"

#include "dlpack.h"
#include "numpy_layout.h"

static int is_kernel_number(char kind, Py_ssize_t size) {
  switch (kind) {
    case 'b': return size == 1;
    case 'i':
    case 'u': return size == 1 || size == 2 || size == 4 || size == 8;
    case 'f': return size == 4 || size == 8;
    case 'c': return size == 8 || size == 16;
    default: return 0;
  }
}

static void set_orders(pyxc_ndarray_kind* kind, int is_c, int is_fortran) {
  kind->layout = is_c ? 'C' : is_fortran ? 'F' : 'A';
  kind->is_fortran = is_fortran != 0;
}

static int refuse_array(PyObject* object, const char* reason) {
  PyErr_Format(PyExc_TypeError, "a kernel cannot take this '%s' as an array: %s", Py_TYPE(object)->tp_name, reason);
  return -1;
}

// ---- NumPy

static PyTypeObject* known_ndarray_class;

const numpy_array* pyxc_as_numpy_array(PyObject* object) {
  for (PyTypeObject* type = Py_TYPE(object); type; type = type->tp_base) {
    if (!known_ndarray_class && numpy_is_array_class(type)) known_ndarray_class = type;
    if (type == known_ndarray_class) return (const numpy_array*)object;
  }
  return NULL;
}

static int is_masked(PyObject* object) {
  for (PyTypeObject* type = Py_TYPE(object); type != known_ndarray_class; type = type->tp_base) {
    if (strcmp(type->tp_name, "MaskedArray") == 0) return 1;
  }
  return 0;
}

static inline int classify_ndarray(const numpy_array* array, pyxc_ndarray_kind* kind) {
  const numpy_number* number = numpy_number_of(array);
  if (!number || !is_kernel_number(array->dtype->kind, number->size) || array->axes > PYXC_MAX_AXES) return 0;
  // The sign bit marks an array that warns when it is written.
  *kind = (pyxc_ndarray_kind){.kind = array->dtype->kind,
                              .is_read_only = !(array->flags & NUMPY_WRITABLE) || array->flags < 0,
                              .itemsize = number->size,
                              .axes = array->axes};
  set_orders(kind, array->flags & NUMPY_C_ORDER, array->flags & NUMPY_FORTRAN_ORDER);
  return !is_masked((PyObject*)array);
}

// ---- The buffer protocol

static char kind_of_format(const char* format) {
  if (*format == '@' || *format == '=' || *format == (PY_LITTLE_ENDIAN ? '<' : '>')) format++;
  if (strcmp(format, "Zf") == 0 || strcmp(format, "Zd") == 0) return 'c';
  if (!format[0] || format[1]) return 0;
  if (strchr("bhilqn", *format)) return 'i';
  if (strchr("BHILQN", *format)) return 'u';
  return *format == '?' ? 'b' : strchr("fd", *format) ? 'f' : 0;
}

static int read_buffer(PyObject* object, found_array* found) {
  const Py_buffer* buffer;
  pyxc_slice* slice = &found->slice;
  if (!(slice->owner = pyxc_owner_of_buffer(object, PyBUF_RECORDS_RO, &buffer))) return -1;
  // NumPy's scalars are buffers too.
  if (buffer->ndim == 0 && !PyObject_HasAttrString(object, "__dlpack__")) return refuse_array(object, "it is a scalar");
  if (buffer->ndim > PYXC_MAX_AXES) return refuse_array(object, "it has too many axes");
  if (buffer->suboffsets || buffer->itemsize <= 0) return refuse_array(object, "its elements are not stored directly");
  found->kind.kind = kind_of_format(slice->owner->format);
  found->kind.itemsize = (int)buffer->itemsize;
  slice->data = buffer->buf;
  slice->axes = buffer->ndim;
  for (int axis = 0; axis < slice->axes; axis++) {
    slice->shape[axis] = buffer->shape ? buffer->shape[axis] : buffer->len / buffer->itemsize;
  }
  pyxc_slice_pack(slice, buffer->itemsize, PYXC_VIEW_C_ORDER);
  if (buffer->strides) memcpy(slice->strides, buffer->strides, (size_t)slice->axes * sizeof(Py_ssize_t));
  return 0;
}

// ---- DLPack

static PyObject* export_tensor(PyObject* object) {
  PyObject* method = PyObject_GetAttrString(object, "__dlpack__");
  if (!method) {
    if (!PyErr_ExceptionMatches(PyExc_AttributeError)) return NULL;
    PyErr_Clear();
    refuse_array(object, "it has neither the buffer protocol nor DLPack");
    return NULL;
  }
  PyObject* keywords = Py_BuildValue("{s(ii)}", "max_version", 1, 0);
  PyObject* capsule = keywords ? PyObject_VectorcallDict(method, NULL, 0, keywords) : NULL;
  if (!capsule && PyErr_ExceptionMatches(PyExc_TypeError)) {
    // A producer from before version 1 takes no such keyword.
    PyErr_Clear();
    capsule = PyObject_CallNoArgs(method);
  }
  Py_XDECREF(keywords);
  Py_DECREF(method);
  return capsule;
}

// PyTorch may put off negating a tensor, as in `z.conj().imag`, and then exports the memory as it is.
static int is_lazily_negated(PyObject* object) {
  if (!PyObject_HasAttrString(object, "is_neg")) return 0;
  PyObject* answer = PyObject_CallMethod(object, "is_neg", NULL);
  const int is_negated = answer == Py_True;
  Py_XDECREF(answer);
  PyErr_Clear();
  return is_negated;
}

// The capsule is kept and not consumed, so that its own destructor frees the tensor.
static int read_tensor(PyObject* object, found_array* found) {
  pyxc_slice* slice = &found->slice;
  if (is_lazily_negated(object)) return refuse_array(object, "it is negated lazily; call resolve_neg() on it");
  PyObject* capsule = export_tensor(object);
  if (!capsule) return -1;
  slice->owner = pyxc_owner_of_object(capsule, "", 0);
  Py_DECREF(capsule);
  if (!slice->owner) return -1;
  const dlpack_tensor* tensor;
  if (PyCapsule_IsValid(capsule, "dltensor_versioned")) {
    const dlpack_versioned* versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (versioned->major_version != 1) return refuse_array(object, "its version of DLPack is unknown");
    // What is written to a copy would be lost.
    slice->owner->is_read_only = (versioned->flags & (DLPACK_READ_ONLY | DLPACK_COPIED)) != 0;
    tensor = &versioned->tensor;
  } else if (PyCapsule_IsValid(capsule, "dltensor")) {
    tensor = PyCapsule_GetPointer(capsule, "dltensor");
  } else {
    return refuse_array(object, "its __dlpack__ gave no tensor");
  }
  if (tensor->device_type != DLPACK_CPU && tensor->device_type != DLPACK_PINNED) {
    return refuse_array(object, "it is not in the CPU's memory");
  }
  if (tensor->axes < 0 || tensor->axes > PYXC_MAX_AXES) return refuse_array(object, "it has too many axes");
  static const char kinds_by_code[] = {'i', 'u', 'f', 0, 0, 'c', 'b'};
  const int is_plain = tensor->lanes == 1 && tensor->bits % 8 == 0 && tensor->type_code < sizeof kinds_by_code;
  found->kind.kind = is_plain ? kinds_by_code[tensor->type_code] : 0;
  found->kind.itemsize = tensor->bits / 8;
  slice->data = tensor->data + tensor->byte_offset;
  slice->axes = tensor->axes;
  for (int axis = 0; axis < slice->axes; axis++) slice->shape[axis] = tensor->shape[axis];
  pyxc_slice_pack(slice, found->kind.itemsize, PYXC_VIEW_C_ORDER);
  for (int axis = 0; tensor->strides && axis < slice->axes; axis++) {
    slice->strides[axis] = tensor->strides[axis] * found->kind.itemsize;
  }
  return 0;
}

// ---- Any of them

int pyxc_found_array_classify(PyObject* object, found_array* found) {
  pyxc_slice* slice = &found->slice;
  pyxc_ndarray_kind* kind = &found->kind;
  if (!is_kernel_number(kind->kind, kind->itemsize)) {
    pyxc_owner_release(slice->owner);
    return refuse_array(object, "its elements are not numbers that kernels have");
  }
  kind->axes = slice->axes;
  kind->is_read_only = slice->owner->is_read_only != 0;
  set_orders(kind, pyxc_slice_is_contiguous(slice, kind->itemsize, PYXC_VIEW_C_ORDER),
             pyxc_slice_is_contiguous(slice, kind->itemsize, PYXC_VIEW_FORTRAN_ORDER));
  return 0;
}

static int read_foreign_array(PyObject* object, found_array* found) {
  found->slice.owner = NULL;
  const int status = PyObject_CheckBuffer(object) ? read_buffer(object, found) : read_tensor(object, found);
  if (status == 0) return pyxc_found_array_classify(object, found);
  pyxc_owner_release(found->slice.owner);
  return -1;
}

int pyxc_ndarray_classify(PyObject* object, pyxc_ndarray_kind* kind) {
  const numpy_array* array = pyxc_as_numpy_array(object);
  if (array) return classify_ndarray(array, kind);
  // Most of what is neither, such as numbers, tuples and lists, is turned away without making an exception.
  if (!PyObject_CheckBuffer(object) && !PyObject_HasAttrString((PyObject*)Py_TYPE(object), "__dlpack__")) return 0;
  found_array found;
  if (read_foreign_array(object, &found) < 0) {
    PyErr_Clear();
    return 0;
  }
  *kind = found.kind;
  pyxc_owner_release(found.slice.owner);
  return 1;
}

static inline const char* unmet_demand(const pyxc_ndarray_kind* found, int axes, int kind, int item_size, int demands) {
  if (found->kind != kind || found->itemsize != item_size) return "its elements are of another type";
  if (found->axes != axes) return "it has another number of axes";
  if ((demands & PYXC_VIEW_WRITABLE) && found->is_read_only) return "it is read-only";
  if ((demands & PYXC_VIEW_C_ORDER) && found->layout != 'C') return "it is not contiguous in C order";
  if ((demands & PYXC_VIEW_FORTRAN_ORDER) && !found->is_fortran) return "it is not contiguous in Fortran order";
  return NULL;
}

// The stride of an axis with one element is arbitrary, so those of a contiguous array are worked out afresh.
static inline const char* take_layout(pyxc_any_view* view, int axes, const Py_ssize_t* shape, const Py_ssize_t* strides,
                                      Py_ssize_t item_size, int demands) {
  const int is_packed = demands & (PYXC_VIEW_C_ORDER | PYXC_VIEW_FORTRAN_ORDER);
  Py_ssize_t packed = item_size;
  for (int place = 0; place < axes; place++) {
    const int axis = demands & PYXC_VIEW_FORTRAN_ORDER ? place : axes - 1 - place;
    const int is_unit = !is_packed && (demands & (PYXC_VIEW_UNIT_AXES << axis));
    if (is_unit && shape[axis] > 1 && strides[axis] != item_size) return "its elements are not next to each other";
    view->sizes[axis] = shape[axis];
    view->sizes[axes + axis] = is_packed ? packed : is_unit ? item_size : strides[axis];
    packed *= shape[axis];
  }
  return NULL;
}

void pyxc_found_array_take(pyxc_any_view* view, int axes, PyObject* object, const found_array* found, int kind,
                           int item_size, int demands) {
  const char* fault = unmet_demand(&found->kind, axes, kind, item_size, demands);
  if (!fault) fault = take_layout(view, axes, found->slice.shape, found->slice.strides, item_size, demands);
  if (fault) {
    pyxc_owner_release(found->slice.owner);
    refuse_array(object, fault);
    return;
  }
  view->owner = found->slice.owner;
  view->data = found->slice.data;
}

static PYXC_NOINLINE void acquire_foreign_array(pyxc_any_view* view, int axes, PyObject* object, int kind,
                                                int item_size, int demands) {
  found_array found;
  if (read_foreign_array(object, &found) == 0)
    pyxc_found_array_take(view, axes, object, &found, kind, item_size, demands);
}

void pyxc_ndarray_acquire_at(void* result, int axes, PyObject* object, int kind, int item_size, int demands) {
  pyxc_any_view* view = result;
  view->owner = NULL;
  const numpy_array* array = pyxc_as_numpy_array(object);
  if (!array) {
    acquire_foreign_array(view, axes, object, kind, item_size, demands);
    return;
  }
  pyxc_ndarray_kind found;
  const char* fault = classify_ndarray(array, &found) ? unmet_demand(&found, axes, kind, item_size, demands)
                                                      : "it is masked, or its dtype or its rank is not supported";
  if (!fault) fault = take_layout(view, axes, array->shape, array->strides, item_size, demands);
  if (fault) {
    refuse_array(object, fault);
    return;
  }
  view->data = array->data;
  view->owner = pyxc_owner_of_object(object, numpy_number_of(array)->format, found.is_read_only);
}
