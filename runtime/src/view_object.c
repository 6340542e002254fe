// The Python object that stands for a view: `cython.view.memoryview`. It is in every module that returns a view.
#include "small_code.h"

#include "view_slice.h"

typedef struct {
  PyObject_HEAD pyxc_slice slice;  // Owns its reference to the owner.
  const pyxc_element* element;     // Null if only the format is known.
  Py_ssize_t item_size;
  int is_read_only;
  PyObject* weak_references;
} view_object;

static PyTypeObject view_object_class;

static PyObject* new_view_object(const pyxc_slice* slice, const pyxc_element* element, Py_ssize_t item_size,
                                 int is_read_only) {
  view_object* self = PyObject_New(view_object, pyxc_view_class());
  if (!self) return NULL;
  self->slice = *slice;
  self->element = element;
  self->item_size = item_size;
  self->is_read_only = is_read_only || slice->owner->is_read_only;
  self->weak_references = NULL;
  pyxc_owner_retain(slice->owner);
  return (PyObject*)self;
}

PyObject* pyxc_view_to_object_at(const void* view, int axes, const void* element, int is_const) {
  pyxc_slice slice;
  pyxc_slice_from_view(&slice, view, axes);
  if (pyxc_owner_is_none(slice.owner)) Py_RETURN_NONE;
  if (!slice.owner) {
    pyxc_view_raise_uninitialised();
    return NULL;
  }
  return new_view_object(&slice, element, ((const pyxc_element*)element)->size, is_const);
}

PYXC_COLD PyObject* pyxc_view_object_over(PyObject* object, int flags) {
  const Py_buffer* buffer;
  pyxc_slice slice = {.owner = pyxc_owner_of_buffer(object, (flags & PyBUF_WRITABLE) | PyBUF_RECORDS_RO, &buffer)};
  if (!slice.owner) return NULL;
  PyObject* result = NULL;
  if (buffer->ndim > PYXC_MAX_AXES || (buffer->ndim > 0 && !buffer->shape) || buffer->suboffsets) {
    PyErr_SetString(PyExc_ValueError, "Buffer must be direct, with a shape of at most 8 dimensions");
  } else {
    slice.data = buffer->buf;
    slice.axes = buffer->ndim;
    for (int axis = 0; axis < slice.axes; axis++) slice.shape[axis] = buffer->shape[axis];
    pyxc_slice_pack(&slice, buffer->itemsize, PYXC_VIEW_C_ORDER);
    for (int axis = 0; buffer->strides && axis < slice.axes; axis++) slice.strides[axis] = buffer->strides[axis];
    result = new_view_object(&slice, NULL, buffer->itemsize, 0);
  }
  pyxc_owner_release(slice.owner);
  return result;
}

static PYXC_COLD PyObject* view_object_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  static char* names[] = {"obj", "flags", "dtype_is_object", NULL};
  PyObject* object;
  int flags, holds_objects;
  (void)type;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "Oi|p", names, &object, &flags, &holds_objects)) return NULL;
  return pyxc_view_object_over(object, flags);
}

static void view_object_dealloc(view_object* self) {
  if (self->weak_references) PyObject_ClearWeakRefs((PyObject*)self);
  pyxc_owner_release(self->slice.owner);
  PyObject_Free(self);
}

static Py_ssize_t count_items(const pyxc_slice* slice) {
  size_t count = 1;
  for (int axis = 0; axis < slice->axes; axis++) count *= (size_t)slice->shape[axis];
  return (Py_ssize_t)count;
}

int pyxc_slice_export(const pyxc_slice* slice, PyObject* exporter, Py_buffer* buffer, int flags, Py_ssize_t item_size,
                      const char* format, int is_read_only) {
  buffer->obj = NULL;
  if ((flags & PyBUF_WRITABLE) && is_read_only) {
    return pyxc_view_raise(PyExc_ValueError, "Cannot create writable memory view from read-only memoryview");
  }
  // A consumer that takes no strides assumes C order. One that demands an order and takes them is checked too.
  const int in_c_order = pyxc_slice_is_contiguous(slice, item_size, PYXC_VIEW_C_ORDER);
  const int in_fortran_order = pyxc_slice_is_contiguous(slice, item_size, PYXC_VIEW_FORTRAN_ORDER);
  const int has_strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES;
  if (((!has_strides || (flags & PyBUF_C_CONTIGUOUS) == PyBUF_C_CONTIGUOUS) && !in_c_order) ||
      ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS && !in_fortran_order) ||
      ((flags & PyBUF_ANY_CONTIGUOUS) == PyBUF_ANY_CONTIGUOUS && !in_c_order && !in_fortran_order)) {
    return pyxc_view_raise(PyExc_ValueError, "Buffer and memoryview are not contiguous in the same dimension.");
  }
  *buffer = (Py_buffer){
      .buf = slice->data,
      .obj = Py_NewRef(exporter),
      .len = count_items(slice) * item_size,
      .itemsize = item_size,
      .readonly = is_read_only,
      .ndim = flags & PyBUF_ND ? slice->axes : 1,
      .format = flags & PyBUF_FORMAT ? (char*)format : NULL,
      .shape = flags & PyBUF_ND ? (Py_ssize_t*)slice->shape : NULL,
      .strides = has_strides ? (Py_ssize_t*)slice->strides : NULL,
  };
  return 0;
}

static int view_object_export(view_object* self, Py_buffer* buffer, int flags) {
  return pyxc_slice_export(&self->slice, (PyObject*)self, buffer, flags, self->item_size, self->slice.owner->format,
                           self->is_read_only);
}

// ---- Subscripts

static int keep_axis(pyxc_slice* result, Py_ssize_t extent, Py_ssize_t stride) {
  if (result->axes == PYXC_MAX_AXES) return pyxc_view_raise(PyExc_ValueError, "More than 8 dimensions");
  result->shape[result->axes] = extent;
  result->strides[result->axes++] = stride;
  return 0;
}

static int select_axis(const pyxc_slice* slice, int axis, PyObject* entry, pyxc_slice* result) {
  if (!PySlice_Check(entry) && !PyIndex_Check(entry)) {
    return pyxc_view_raise(PyExc_TypeError, "Cannot index with type '%R'", Py_TYPE(entry));
  }
  if (axis < slice->axes && PySlice_Check(entry)) {
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(entry, &start, &stop, &step) < 0) {
      return PyErr_ExceptionMatches(PyExc_ValueError) ? pyxc_slice_raise_zero_step(axis) : -1;
    }
    const Py_ssize_t extent = PySlice_AdjustIndices(slice->shape[axis], &start, &stop, step);
    if (extent > 0) result->data += start * slice->strides[axis];
    return keep_axis(result, extent, slice->strides[axis] * (extent > 1 ? step : 1));
  }
  if (axis < slice->axes) {
    Py_ssize_t index = PyNumber_AsSsize_t(entry, PyExc_IndexError);
    if (index == -1 && PyErr_Occurred()) return -1;
    if (index < 0) index += slice->shape[axis];
    if (index >= 0 && index < slice->shape[axis]) {
      result->data += index * slice->strides[axis];
      return 0;
    }
  }
  return pyxc_view_raise(PyExc_IndexError, "Out of bounds on buffer access (axis %d)", axis);
}

// The part that `key` selects, which has no axes if it is one item.
static int select_part(const pyxc_slice* slice, PyObject* key, pyxc_slice* result) {
  PyObject* const* entries = PyTuple_Check(key) ? &PyTuple_GET_ITEM(key, 0) : &key;
  const Py_ssize_t count = PyTuple_Check(key) ? PyTuple_GET_SIZE(key) : 1;
  Py_ssize_t unnamed = slice->axes;
  for (Py_ssize_t index = 0; index < count; index++)
    unnamed -= entries[index] != Py_None && entries[index] != Py_Ellipsis;
  *result = (pyxc_slice){.owner = slice->owner, .data = slice->data};
  int axis = 0;
  for (Py_ssize_t index = 0; index <= count; index++) {
    if (index == count || entries[index] == Py_Ellipsis) {
      for (; unnamed > 0; unnamed--, axis++) {
        if (keep_axis(result, slice->shape[axis], slice->strides[axis]) < 0) return -1;
      }
    } else if ((entries[index] == Py_None ? keep_axis(result, 1, 0)
                                          : select_axis(slice, axis++, entries[index], result)) < 0) {
      return -1;
    }
  }
  return 0;
}

static PYXC_COLD PyObject* view_object_get(view_object* self, PyObject* key) {
  pyxc_slice part;
  if (key == Py_Ellipsis) return Py_NewRef(self);
  if (select_part(&self->slice, key, &part) < 0) return NULL;
  if (part.axes) return new_view_object(&part, self->element, self->item_size, self->is_read_only);
  return pyxc_item_get(part.data, self->element, part.owner->format, self->item_size);
}

static PYXC_COLD PyObject* view_object_item(view_object* self, Py_ssize_t index) {
  PyObject* key = PyLong_FromSsize_t(index);
  PyObject* item = key ? view_object_get(self, key) : NULL;
  Py_XDECREF(key);
  return item;
}

static int assign_from_buffer(view_object* self, const pyxc_slice* part, view_object* source, int holds_objects) {
  const char* format = source->slice.owner->format;
  if (self->element && pyxc_format_check(format, self->element) < 0) return -1;
  if (source->item_size != self->item_size || holds_objects != (strcmp(format, "O") == 0)) {
    return pyxc_view_raise(PyExc_ValueError, "Buffer dtype mismatch, expected '%s' but got '%s'", part->owner->format,
                           format);
  }
  return pyxc_slice_assign(part, &source->slice, self->item_size, holds_objects);
}

static PYXC_COLD int view_object_set(view_object* self, PyObject* key, PyObject* value) {
  if (!value) {
    return pyxc_view_raise(PyExc_NotImplementedError, "Subscript deletion not supported by %s", Py_TYPE(self)->tp_name);
  }
  if (self->is_read_only) return pyxc_view_raise(PyExc_TypeError, "Cannot assign to read-only memoryview");
  pyxc_slice part;
  if (select_part(&self->slice, key, &part) < 0) return -1;
  const int holds_objects = strcmp(part.owner->format, "O") == 0;
  if (part.axes && PyObject_CheckBuffer(value)) {
    view_object* source = (view_object*)pyxc_view_object_over(value, 0);
    if (!source) return -1;
    const int is_item = !source->slice.axes || (holds_objects && strcmp(source->slice.owner->format, "O") != 0);
    const int status = is_item ? 0 : assign_from_buffer(self, &part, source, holds_objects);
    Py_DECREF(source);
    if (!is_item) return status;
  }
  char* item = PyMem_Calloc(1, (size_t)self->item_size);
  if (!item) return PyErr_NoMemory(), -1;
  const int status = pyxc_item_set(item, self->element, part.owner->format, self->item_size, value);
  if (status == 0) pyxc_slice_fill(&part, item, self->item_size, holds_objects);
  PyMem_Free(item);
  return status;
}

static Py_ssize_t view_object_length(view_object* self) { return self->slice.axes ? self->slice.shape[0] : 0; }

// ---- Attributes and methods

static PyObject* base_of(view_object* self) {
  PyObject* base = (PyObject*)self;
  while (Py_IS_TYPE(base, &view_object_class)) base = ((view_object*)base)->slice.owner->object;
  return base;
}

typedef enum {
  SHAPE,
  STRIDES,
  SUBOFFSETS,
  NDIM,
  ITEMSIZE,
  SIZE,
  NBYTES,
  BASE,
  TRANSPOSE,
  ATTRIBUTE_COUNT
} view_attribute;

static PYXC_COLD PyObject* view_object_attribute(view_object* self, void* closure) {
  const view_attribute which = (view_attribute)(uintptr_t)closure;
  const pyxc_slice* slice = &self->slice;
  switch (which) {
    case NDIM: return PyLong_FromSsize_t(slice->axes);
    case ITEMSIZE: return PyLong_FromSsize_t(self->item_size);
    case SIZE: return PyLong_FromSsize_t(count_items(slice));
    case NBYTES: return PyLong_FromSsize_t(count_items(slice) * self->item_size);
    case BASE: return Py_NewRef(base_of(self));
    case TRANSPOSE: {
      pyxc_slice turned = *slice;
      for (int axis = 0; axis < slice->axes; axis++) {
        turned.shape[axis] = slice->shape[slice->axes - 1 - axis];
        turned.strides[axis] = slice->strides[slice->axes - 1 - axis];
      }
      return new_view_object(&turned, self->element, self->item_size, self->is_read_only);
    }
    default: break;
  }
  PyObject* tuple = PyTuple_New(slice->axes);
  for (int axis = 0; tuple && axis < slice->axes; axis++) {
    PyObject* item = PyLong_FromSsize_t(which == SHAPE     ? slice->shape[axis]
                                        : which == STRIDES ? slice->strides[axis]
                                                           : -1);
    PyTuple_SET_ITEM(tuple, axis, item);
    if (!item) Py_CLEAR(tuple);
  }
  return tuple;
}

static PYXC_COLD PyObject* copy_in_order(view_object* self, int order) {
  pyxc_slice copy;
  if (pyxc_slice_duplicate(&copy, &self->slice, self->item_size, order) < 0) return NULL;
  PyObject* result = new_view_object(&copy, self->element, self->item_size, 0);
  pyxc_owner_release(copy.owner);
  return result;
}

static PyObject* view_object_copy(PyObject* self, PyObject* Py_UNUSED(none)) {
  return copy_in_order((view_object*)self, PYXC_VIEW_C_ORDER);
}

static PyObject* view_object_copy_fortran(PyObject* self, PyObject* Py_UNUSED(none)) {
  return copy_in_order((view_object*)self, PYXC_VIEW_FORTRAN_ORDER);
}

static PyObject* is_in_order(view_object* self, int order) {
  return PyBool_FromLong(pyxc_slice_is_packed(&self->slice, self->item_size, order));
}

static PyObject* view_object_is_c(PyObject* self, PyObject* Py_UNUSED(none)) {
  return is_in_order((view_object*)self, PYXC_VIEW_C_ORDER);
}

static PyObject* view_object_is_fortran(PyObject* self, PyObject* Py_UNUSED(none)) {
  return is_in_order((view_object*)self, PYXC_VIEW_FORTRAN_ORDER);
}

static PYXC_COLD PyObject* view_object_count(PyObject* self, PyObject* value) {
  const Py_ssize_t count = PySequence_Count(self, value);
  return count < 0 ? NULL : PyLong_FromSsize_t(count);
}

static PYXC_COLD PyObject* view_object_index(PyObject* self, PyObject* value) {
  const Py_ssize_t index = PySequence_Index(self, value);
  return index < 0 ? NULL : PyLong_FromSsize_t(index);
}

static PYXC_COLD PyObject* describe_view(view_object* self, const char* format) {
  PyObject* name = PyType_GetName(Py_TYPE(base_of(self)));
  PyObject* text = name ? PyUnicode_FromFormat(format, name, self) : NULL;
  Py_XDECREF(name);
  return text;
}

static PyObject* view_object_repr(view_object* self) { return describe_view(self, "<MemoryView of %R at %p>"); }
static PyObject* view_object_str(view_object* self) { return describe_view(self, "<MemoryView of %R object>"); }

// Filled in when the class is made ready, since each pointer in a static table costs a relocation in every module.
static PyGetSetDef view_object_attributes[ATTRIBUTE_COUNT + 1];
static const char attribute_names[] = "shape\0strides\0suboffsets\0ndim\0itemsize\0size\0nbytes\0base\0T";

static PyMethodDef view_object_methods[] = {
    {"copy", view_object_copy, METH_NOARGS, NULL},
    {"copy_fortran", view_object_copy_fortran, METH_NOARGS, NULL},
    {"is_c_contig", view_object_is_c, METH_NOARGS, NULL},
    {"is_f_contig", view_object_is_fortran, METH_NOARGS, NULL},
    {"count", view_object_count, METH_O, NULL},
    {"index", view_object_index, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PySequenceMethods view_object_sequence = {.sq_length = (lenfunc)view_object_length,
                                                 .sq_item = (ssizeargfunc)view_object_item};
static PyMappingMethods view_object_mapping = {(lenfunc)view_object_length, (binaryfunc)view_object_get,
                                               (objobjargproc)view_object_set};
static PyBufferProcs view_object_buffer = {(getbufferproc)view_object_export, NULL};

static PyTypeObject view_object_class = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "cython.view.memoryview",
    .tp_basicsize = sizeof(view_object),
    .tp_dealloc = (destructor)view_object_dealloc,
    .tp_repr = (reprfunc)view_object_repr,
    .tp_as_sequence = &view_object_sequence,
    .tp_as_mapping = &view_object_mapping,
    .tp_str = (reprfunc)view_object_str,
    .tp_as_buffer = &view_object_buffer,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_SEQUENCE,
    .tp_weaklistoffset = offsetof(view_object, weak_references),
    .tp_methods = view_object_methods,
    .tp_getset = view_object_attributes,
    .tp_new = view_object_new,
};

PYXC_COLD void pyxc_ready_sequence_class(PyTypeObject* type) {
  PyObject *error, *value, *traceback;
  PyErr_Fetch(&error, &value, &traceback);
  if (PyType_Ready(type) < 0) Py_FatalError("cannot make the class of views ready");
  // Without the registration only `isinstance` is the poorer, so a failure is dropped.
  PyObject* module = PyImport_ImportModule("_collections_abc");
  PyObject* sequence = module ? PyObject_GetAttrString(module, "Sequence") : NULL;
  Py_XDECREF(sequence ? PyObject_CallMethod(sequence, "register", "O", type) : NULL);
  Py_XDECREF(sequence);
  Py_XDECREF(module);
  PyErr_Restore(error, value, traceback);
}

PyTypeObject* pyxc_view_class(void) {
  if (PYXC_LIKELY(view_object_class.tp_flags & Py_TPFLAGS_READY)) return &view_object_class;
  const char* name = attribute_names;
  for (uintptr_t which = 0; which < ATTRIBUTE_COUNT; which++, name += strlen(name) + 1) {
    view_object_attributes[which] = (PyGetSetDef){name, (getter)view_object_attribute, NULL, NULL, (void*)which};
  }
  pyxc_ready_sequence_class(&view_object_class);
  return &view_object_class;
}
