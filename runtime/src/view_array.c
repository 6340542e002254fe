// `cython.view.array`: a contiguous block that exports a buffer. It also holds the result of copying a view.
#include "small_code.h"

#include "view_slice.h"

static pyxc_array* new_array(PyTypeObject* type, const pyxc_slice* layout, Py_ssize_t item_size, const char* format,
                             int order, int allocates) {
  pyxc_array* self = (pyxc_array*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  if (!(self->format_bytes = PyBytes_FromString(format))) {
    Py_DECREF(self);
    return NULL;
  }
  self->format = PyBytes_AS_STRING(self->format_bytes);
  self->dtype_is_object = strcmp(format, "O") == 0 && item_size == sizeof(PyObject*);
  self->itemsize = item_size;
  self->order = order;
  pyxc_slice* slice = &self->slice;
  *slice = *layout;
  slice->owner = NULL;
  self->len = pyxc_slice_pack(slice, item_size, order);
  slice->data = allocates && self->len >= 0 ? malloc((size_t)Py_MAX(self->len, 1)) : NULL;
  if (self->len < 0 || (allocates && !slice->data)) {
    Py_DECREF(self);
    PyErr_SetString(PyExc_MemoryError, "unable to allocate array data.");
    return NULL;
  }
  self->free_data = allocates;
  for (Py_ssize_t offset = 0; allocates && self->dtype_is_object && offset < self->len; offset += item_size) {
    *(PyObject**)(slice->data + offset) = Py_NewRef(Py_None);
  }
  return self;
}

static void array_dealloc(pyxc_array* self) {
  char* data = self->slice.data;
  if (self->callback_free_data) {
    self->callback_free_data(data);
  } else if (self->free_data && data) {
    for (Py_ssize_t offset = 0; self->dtype_is_object && offset < self->len; offset += self->itemsize) {
      Py_XDECREF(*(PyObject**)(data + offset));
    }
    free(data);
  }
  Py_XDECREF(self->format_bytes);
  Py_TYPE(self)->tp_free(self);
}

static int read_shape(pyxc_slice* layout, PyObject* shape, Py_ssize_t least) {
  const Py_ssize_t axes = PyTuple_GET_SIZE(shape);
  if (axes == 0) return pyxc_view_raise(PyExc_ValueError, "Empty shape tuple for cython.array");
  if (axes > PYXC_MAX_AXES) return pyxc_view_raise(PyExc_ValueError, "More than 8 dimensions");
  layout->axes = (int)axes;
  for (int axis = 0; axis < axes; axis++) {
    const Py_ssize_t extent = PyNumber_AsSsize_t(PyTuple_GET_ITEM(shape, axis), PyExc_OverflowError);
    if (extent == -1 && PyErr_Occurred()) return -1;
    if (extent < least) return pyxc_view_raise(PyExc_ValueError, "Invalid shape in axis %d: %zd.", axis, extent);
    layout->shape[axis] = extent;
  }
  return 0;
}

static PYXC_COLD PyObject* array_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  static char* names[] = {"shape", "itemsize", "format", "mode", "allocate_buffer", NULL};
  PyObject *shape, *format;
  Py_ssize_t item_size;
  const char* mode = "c";
  int allocates = 1;
  pyxc_slice layout = {0};
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!nO|sp", names, &PyTuple_Type, &shape, &item_size, &format,
                                   &mode, &allocates) ||
      read_shape(&layout, shape, 1) < 0) {
    return NULL;
  }
  if (item_size <= 0) return PyErr_Format(PyExc_ValueError, "itemsize <= 0 for cython.array");
  const int order = strcmp(mode, "c") == 0 ? PYXC_VIEW_C_ORDER : PYXC_VIEW_FORTRAN_ORDER;
  if (order != PYXC_VIEW_C_ORDER && strcmp(mode, "fortran") != 0) {
    return PyErr_Format(PyExc_ValueError, "Invalid mode, expected 'c' or 'fortran', got %s", mode);
  }
  const char* text = PyBytes_Check(format) ? PyBytes_AS_STRING(format) : PyUnicode_AsUTF8(format);
  return text ? (PyObject*)new_array(type, &layout, item_size, text, order, allocates) : NULL;
}

static int array_export(pyxc_array* self, Py_buffer* buffer, int flags) {
  return pyxc_slice_export(&self->slice, (PyObject*)self, buffer, flags, self->itemsize, self->format, 0);
}

// Whatever the array does not know itself is asked of a view of it.
static PyObject* array_view(PyObject* self, void* Py_UNUSED(closure)) {
  return pyxc_view_object_over(self, PyBUF_WRITABLE);
}

static PYXC_COLD PyObject* ask_view(PyObject* self, binaryfunc question, PyObject* argument) {
  PyObject* view = array_view(self, NULL);
  PyObject* answer = view ? question(view, argument) : NULL;
  Py_XDECREF(view);
  return answer;
}

static PYXC_COLD PyObject* array_attribute(PyObject* self, PyObject* name) {
  PyObject* value = PyObject_GenericGetAttr(self, name);
  if (value || !PyErr_ExceptionMatches(PyExc_AttributeError)) return value;
  PyErr_Clear();
  return ask_view(self, PyObject_GetAttr, name);
}

static PyObject* array_get(PyObject* self, PyObject* key) { return ask_view(self, PyObject_GetItem, key); }

static PYXC_COLD PyObject* array_item(PyObject* self, Py_ssize_t index) {
  PyObject* key = PyLong_FromSsize_t(index);
  PyObject* item = key ? array_get(self, key) : NULL;
  Py_XDECREF(key);
  return item;
}

static PYXC_COLD int array_set(PyObject* self, PyObject* key, PyObject* value) {
  PyObject* view = array_view(self, NULL);
  const int status = view ? Py_TYPE(view)->tp_as_mapping->mp_ass_subscript(view, key, value) : -1;
  Py_XDECREF(view);
  return status;
}

static Py_ssize_t array_length(pyxc_array* self) { return self->slice.axes ? self->slice.shape[0] : 0; }

static PyObject* array_mode(PyObject* self, void* Py_UNUSED(closure)) {
  return PyUnicode_FromString(((pyxc_array*)self)->order == PYXC_VIEW_C_ORDER ? "c" : "fortran");
}

static PyGetSetDef array_attributes[] = {
    {"memview", array_view, NULL, NULL, NULL}, {"mode", array_mode, NULL, NULL, NULL}, {NULL, NULL, NULL, NULL, NULL}};
static PySequenceMethods array_sequence = {.sq_length = (lenfunc)array_length, .sq_item = array_item};
static PyMappingMethods array_mapping = {(lenfunc)array_length, array_get, array_set};
static PyBufferProcs array_buffer = {(getbufferproc)array_export, NULL};

static PyTypeObject array_class = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "cython.view.array",
    .tp_basicsize = sizeof(pyxc_array),
    .tp_dealloc = (destructor)array_dealloc,
    .tp_as_sequence = &array_sequence,
    .tp_as_mapping = &array_mapping,
    .tp_getattro = array_attribute,
    .tp_as_buffer = &array_buffer,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_SEQUENCE,
    .tp_getset = array_attributes,
    .tp_new = array_new,
};

PyTypeObject* pyxc_array_class(void) {
  if (PYXC_UNLIKELY(!(array_class.tp_flags & Py_TPFLAGS_READY))) pyxc_ready_sequence_class(&array_class);
  return &array_class;
}

int pyxc_slice_duplicate(pyxc_slice* result, const pyxc_slice* source, Py_ssize_t item_size, int order) {
  pyxc_array* array = new_array(pyxc_array_class(), source, item_size, source->owner->format, order, 1);
  if (!array) return -1;
  *result = array->slice;
  if (pyxc_slice_assign(result, source, item_size, array->dtype_is_object) == 0) {
    result->owner = pyxc_owner_of_object((PyObject*)array, array->format, 0);
  }
  Py_DECREF(array);
  return result->owner ? 0 : -1;
}

void pyxc_view_duplicate_at(void* result, const void* source, int axes, const void* element, int order) {
  pyxc_any_view* view = result;
  pyxc_slice original, copy;
  pyxc_slice_from_view(&original, source, axes);
  view->owner = NULL;
  if (!original.owner) {
    pyxc_view_raise_uninitialised();
  } else if (pyxc_owner_is_none(original.owner)) {
    PyErr_SetString(PyExc_AttributeError, "'NoneType' object has no attribute 'copy'");
  } else if (pyxc_slice_duplicate(&copy, &original, ((const pyxc_element*)element)->size, order) == 0) {
    view->owner = copy.owner;
    view->data = copy.data;
    memcpy(view->sizes, copy.shape, (size_t)axes * sizeof(Py_ssize_t));
    memcpy(view->sizes + axes, copy.strides, (size_t)axes * sizeof(Py_ssize_t));
  }
}

static const char* scalar_format(const pyxc_element* element) {
  const Py_ssize_t size = element->size;
  switch (element->kind) {
    case PYXC_ELEMENT_CHAR: return CHAR_MIN < 0 ? "b" : "B";
    case PYXC_ELEMENT_UNSIGNED: return size == 1 ? "B" : size == 2 ? "H" : size == 4 ? "I" : "L";
    case PYXC_ELEMENT_FLOAT: return size == 4 ? "f" : size == 8 ? "d" : "g";
    case PYXC_ELEMENT_COMPLEX: return size == 8 ? "Zf" : size == 16 ? "Zd" : "Zg";
    case PYXC_ELEMENT_OBJECT: return "O";
    case PYXC_ELEMENT_POINTER: return "P";
    default: return size == 1 ? "b" : size == 2 ? "h" : size == 4 ? "i" : "l";
  }
}

// Padding is spelled out, so the format of a struct turns native alignment off.
static void append_format(PyObject** text, const pyxc_element* element) {
  if (element->kind == PYXC_ELEMENT_ARRAY) {
    for (char opening = '('; element->kind == PYXC_ELEMENT_ARRAY; element = element->members->type, opening = ',') {
      PyBytes_ConcatAndDel(text, PyBytes_FromFormat("%c%d", opening, element->count));
    }
    PyBytes_ConcatAndDel(text, PyBytes_FromString(")"));
  }
  if (element->kind != PYXC_ELEMENT_STRUCT) {
    PyBytes_ConcatAndDel(text, PyBytes_FromString(scalar_format(element)));
    return;
  }
  PyBytes_ConcatAndDel(text, PyBytes_FromString("^T{"));
  Py_ssize_t end = 0;
  for (int index = 0;; index++) {
    const pyxc_member* member = index < element->count ? &element->members[index] : NULL;
    const Py_ssize_t padding = (member ? member->offset : element->size) - end;
    if (padding > 0) PyBytes_ConcatAndDel(text, PyBytes_FromFormat("%zdx", padding));
    if (!member) break;
    append_format(text, member->type);
    PyBytes_ConcatAndDel(text, PyBytes_FromFormat(":%s:", member->name));
    end = member->offset + member->type->size;
  }
  PyBytes_ConcatAndDel(text, PyBytes_FromString("}"));
}

PyObject* pyxc_array_from_pointer(const void* data, PyObject* shape, const void* element, int order) {
  if (!data) return PyErr_Format(PyExc_ValueError, "Cannot create cython.array from NULL pointer");
  pyxc_slice layout = {0};
  if (read_shape(&layout, shape, 0) < 0) return NULL;
  PyObject* format = PyBytes_FromString("");
  append_format(&format, element);
  if (!format) return NULL;
  pyxc_array* array =
      new_array(pyxc_array_class(), &layout, ((const pyxc_element*)element)->size, PyBytes_AS_STRING(format), order, 0);
  Py_DECREF(format);
  if (array) array->slice.data = (char*)data;
  return (PyObject*)array;
}
