// The part of a device array that compiled code reads, and the memory behind it.
#include "../numpy_layout.h"
#include "python.h"

#define MEMORY_CAPSULE "pyxc.device_memory"

PyObject* pyxc_sizes_to_tuple(const Py_ssize_t* sizes, int count) {
  PyObject* tuple = PyTuple_New(count);
  for (int index = 0; tuple && index < count; index++) {
    PyObject* size = PyLong_FromSsize_t(sizes[index]);
    PyTuple_SET_ITEM(tuple, index, size);
    if (!size) Py_CLEAR(tuple);
  }
  return tuple;
}

static int check_axes(Py_ssize_t axes) {
  if (axes <= PYXC_MAX_AXES) return 0;
  PyErr_Format(PyExc_ValueError, "an array on a device has at most %d axes, not %zd", PYXC_MAX_AXES, axes);
  return -1;
}

// ---- Memory

static void release_memory_capsule(PyObject* capsule) {
  pyxc_owner_release(PyCapsule_GetPointer(capsule, MEMORY_CAPSULE));
}

// Takes the reference, which may be null.
static PyObject* memory_to_capsule(pyxc_device_memory* memory) {
  PyObject* capsule = memory ? PyCapsule_New(memory, MEMORY_CAPSULE, release_memory_capsule) : NULL;
  if (!capsule) pyxc_owner_release((pyxc_owner*)memory);
  return capsule;
}

static PyObject* allocate_memory(PyObject* Py_UNUSED(module), PyObject* arguments) {
  Py_ssize_t device, size, stream;
  int is_pinned, is_zeroed;
  if (!PyArg_ParseTuple(arguments, "nnppn", &device, &size, &is_pinned, &is_zeroed, &stream)) return NULL;
  pyxc_device_memory* memory = pyxc_device_allocate((pyxc_device*)device, (size_t)size, is_pinned);
  PyObject* capsule = memory_to_capsule(memory);
  if (capsule && is_zeroed && pyxc_device_zero(memory, (pyxc_stream*)stream) < 0) Py_CLEAR(capsule);
  if (!capsule) return NULL;
  return Py_BuildValue("Nni", capsule, (Py_ssize_t)memory->block.address, memory->block.host_can_use);
}

static PyObject* borrow_memory(PyObject* Py_UNUSED(module), PyObject* arguments) {
  Py_ssize_t device, address, stream;
  PyObject* lender;
  int is_read_only;
  if (!PyArg_ParseTuple(arguments, "nnOpn", &device, &address, &lender, &is_read_only, &stream)) return NULL;
  pyxc_device_memory* memory = pyxc_device_borrow((pyxc_device*)device, (char*)address, lender);
  if (!memory) return NULL;
  memory->owner.is_read_only = is_read_only;
  memory->foreign_stream = (void*)stream;
  return memory_to_capsule(memory);
}

// ---- The class

static void deallocate_array(PyObject* self) {
  pyxc_owner_release(((pyxc_device_array*)self)->slice.owner);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* bind_array(PyObject* self, PyObject* arguments) {
  pyxc_device_array* array = (pyxc_device_array*)self;
  PyObject *capsule, *shape, *strides;
  Py_ssize_t address, item_size;
  int kind;
  if (!PyArg_ParseTuple(arguments, "OnO!O!Cn", &capsule, &address, &PyTuple_Type, &shape, &PyTuple_Type, &strides,
                        &kind, &item_size) ||
      check_axes(PyTuple_GET_SIZE(shape)) < 0) {
    return NULL;
  }
  if (PyTuple_GET_SIZE(strides) != PyTuple_GET_SIZE(shape)) {
    return PyErr_Format(PyExc_ValueError, "the strides %R do not suit the shape %R", strides, shape);
  }
  pyxc_slice slice = {PyCapsule_GetPointer(capsule, MEMORY_CAPSULE), (char*)address, (int)PyTuple_GET_SIZE(shape)};
  for (int axis = 0; axis < slice.axes && !PyErr_Occurred(); axis++) {
    slice.shape[axis] = PyLong_AsSsize_t(PyTuple_GET_ITEM(shape, axis));
    slice.strides[axis] = PyLong_AsSsize_t(PyTuple_GET_ITEM(strides, axis));
  }
  if (PyErr_Occurred()) return NULL;
  pyxc_owner* earlier = array->slice.owner;
  pyxc_owner_retain(slice.owner);
  array->slice = slice;
  array->item_size = item_size;
  array->kind = (char)kind;
  pyxc_owner_release(earlier);
  return PyBool_FromLong(slice.owner->is_read_only);
}

static PyMethodDef array_methods[] = {{"_bind", bind_array, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};

PyTypeObject pyxc_device_array_class = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "pyxc.BaseDeviceArray",
    .tp_basicsize = sizeof(pyxc_device_array),
    .tp_dealloc = deallocate_array,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_methods = array_methods,
    .tp_new = PyType_GenericNew,
};

int pyxc_parse_device_array(PyObject* object, void* array) {
  *(PyObject**)array = object;
  if (PyObject_TypeCheck(object, &pyxc_device_array_class) && ((pyxc_device_array*)object)->slice.owner) return 1;
  PyErr_Format(PyExc_TypeError, "expected a device array, not '%s'", Py_TYPE(object)->tp_name);
  return 0;
}

// Gives a new reference to the owner.
static int read_either_array(PyObject* object, pyxc_slice* slice) {
  const numpy_array* host = pyxc_as_numpy_array(object);
  if (!host) {
    pyxc_device_array* array;
    if (!pyxc_parse_device_array(object, &array)) return -1;
    *slice = array->slice;
    pyxc_owner_retain(slice->owner);
    return 0;
  }
  if (check_axes(host->axes) < 0) return -1;
  *slice = (pyxc_slice){pyxc_owner_of_object(object, "", 0), host->data, host->axes};
  for (int axis = 0; axis < host->axes; axis++) {
    slice->shape[axis] = host->shape[axis];
    slice->strides[axis] = host->strides[axis];
  }
  return slice->owner ? 0 : -1;
}

static PyObject* copy_array(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject *to, *from;
  Py_ssize_t item_size, stream;
  if (!PyArg_ParseTuple(arguments, "OOnn", &to, &from, &item_size, &stream)) return NULL;
  pyxc_slice target = {0}, source = {0};
  int status = read_either_array(to, &target) < 0 ? -1 : read_either_array(from, &source);
  if (status == 0 && (target.axes != source.axes || memcmp(target.shape, source.shape, sizeof target.shape) != 0)) {
    status = pyxc_view_raise(PyExc_ValueError, "the two arrays of a copy differ in shape");
  }
  if (status == 0) status = pyxc_device_copy(&target, &source, item_size, (pyxc_stream*)stream);
  pyxc_owner_release(target.owner);
  pyxc_owner_release(source.owner);
  return status < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject* mark_exported(PyObject* Py_UNUSED(module), PyObject* object) {
  pyxc_device_array* array;
  if (!pyxc_parse_device_array(object, &array)) return NULL;
  ((pyxc_device_memory*)array->slice.owner)->is_exported = 1;
  Py_RETURN_NONE;
}

// What `to_object` in memory.c calls.
static PyObject* wrap_view(PyObject* Py_UNUSED(module), PyObject* arguments) {
  Py_ssize_t address;
  int kind, item_size;
  if (!PyArg_ParseTuple(arguments, "nii", &address, &kind, &item_size)) return NULL;
  const pyxc_slice* slice = (const pyxc_slice*)address;
  pyxc_device_memory* memory = (pyxc_device_memory*)slice->owner;
  PyObject* make = pyxc_device_interface("device_arrays", "array_over_view");
  if (!make) return NULL;
  pyxc_owner_retain(slice->owner);
  PyObject* array = PyObject_CallFunction(make, "nNnNNCi", (Py_ssize_t)memory->device, memory_to_capsule(memory),
                                          (Py_ssize_t)slice->data, pyxc_sizes_to_tuple(slice->shape, slice->axes),
                                          pyxc_sizes_to_tuple(slice->strides, slice->axes), kind, item_size);
  Py_DECREF(make);
  return array;
}

PyMethodDef pyxc_device_array_functions[] = {
    {"allocate_memory", allocate_memory, METH_VARARGS, NULL},
    {"borrow_memory", borrow_memory, METH_VARARGS, NULL},
    {"copy_array", copy_array, METH_VARARGS, NULL},
    {"mark_exported", mark_exported, METH_O, NULL},
    {"wrap_view", wrap_view, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

// ---- As arguments of kernels

// Gives 1 if `object` is an array on a device, whether pyxc's or another library's; 0 if it is not; or -1.
static int read_device_array(PyObject* object, found_array* found) {
  static PyObject *array_class, *adopt;
  if (pyxc_as_numpy_array(object)) return 0;
  if (PYXC_UNLIKELY(!adopt) && (!(array_class = pyxc_device_interface("device_native", "BaseDeviceArray")) ||
                                !(adopt = pyxc_device_interface("device_imports", "adopt")))) {
    return -1;
  }
  PyObject* held =
      PyObject_TypeCheck(object, (PyTypeObject*)array_class) ? Py_NewRef(object) : PyObject_CallOneArg(adopt, object);
  if (!held) return -1;
  const pyxc_device_array* array = (const pyxc_device_array*)held;
  const int is_array = held != Py_None && array->slice.owner;
  if (is_array) {
    *found = (found_array){{.kind = array->kind, .itemsize = (int)array->item_size}, array->slice};
    pyxc_owner_retain(found->slice.owner);
  }
  Py_DECREF(held);
  return !is_array ? 0 : pyxc_found_array_classify(object, found) < 0 ? -1 : 1;
}

int pyxc_device_array_classify(PyObject* object, pyxc_ndarray_kind* kind) {
  found_array found;
  const int status = read_device_array(object, &found);
  if (status == 0) return pyxc_ndarray_classify(object, kind);
  if (status < 0) {
    PyErr_Clear();
    return 0;
  }
  *kind = found.kind;
  pyxc_owner_release(found.slice.owner);
  return 1;
}

void pyxc_device_array_acquire_at(void* view, int axes, PyObject* object, int kind, int item_size, int demands) {
  found_array found;
  ((pyxc_any_view*)view)->owner = NULL;
  const int status = read_device_array(object, &found);
  if (status == 0) pyxc_ndarray_acquire_at(view, axes, object, kind, item_size, demands);
  if (status > 0) pyxc_found_array_take(view, axes, object, &found, kind, item_size, demands);
}
