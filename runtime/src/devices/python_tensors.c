// Makes and reads the capsules of DLPack.
#include "../dlpack.h"
#include "python.h"

static const char versioned_name[] = "dltensor_versioned", unversioned_name[] = "dltensor";

typedef struct {
  union {
    dlpack_versioned versioned;
    dlpack_unversioned unversioned;
  };
  pyxc_owner* owner;
  int64_t shape[PYXC_MAX_AXES], strides[PYXC_MAX_AXES];
} exported_tensor;

// A consumer may call this on any thread, and even after Python has ended.
static void delete_tensor(void* managed) {
  exported_tensor* exported = managed;
  if (Py_IsInitialized()) pyxc_owner_release_nogil(exported->owner);
  free(exported);
}

// A consumer renames the capsule as it takes the tensor.
static void delete_unconsumed(PyObject* capsule) {
  const char* name = PyCapsule_GetName(capsule);
  if (name && (strcmp(name, versioned_name) == 0 || strcmp(name, unversioned_name) == 0)) {
    delete_tensor(PyCapsule_GetPointer(capsule, name));
  }
}

static PyObject* make_tensor(PyObject* Py_UNUSED(module), PyObject* arguments) {
  pyxc_device_array* array;
  int device_type, number, type_code, is_versioned, is_copy;
  if (!PyArg_ParseTuple(arguments, "O&(ii)ipp", pyxc_parse_device_array, &array, &device_type, &number, &type_code,
                        &is_versioned, &is_copy)) {
    return NULL;
  }
  const pyxc_slice* slice = &array->slice;
  exported_tensor* exported = pyxc_device_record_new(sizeof *exported);
  if (!exported) return NULL;
  for (int axis = 0; axis < slice->axes; axis++) {
    exported->shape[axis] = slice->shape[axis];
    exported->strides[axis] = slice->strides[axis] / array->item_size;
  }
  const dlpack_tensor tensor = {.data = slice->data,
                                .device_type = device_type,
                                .device_number = number,
                                .axes = slice->axes,
                                .type_code = (uint8_t)type_code,
                                .bits = (uint8_t)(8 * array->item_size),
                                .lanes = 1,
                                .shape = exported->shape,
                                .strides = exported->strides};
  if (is_versioned) {
    const uint64_t flags = (slice->owner->is_read_only ? DLPACK_READ_ONLY : 0) | (is_copy ? DLPACK_COPIED : 0);
    exported->versioned = (dlpack_versioned){1, 0, NULL, delete_tensor, flags, tensor};
  } else {
    exported->unversioned = (dlpack_unversioned){tensor, NULL, delete_tensor};
  }
  pyxc_owner_retain(exported->owner = slice->owner);
  PyObject* capsule = PyCapsule_New(exported, is_versioned ? versioned_name : unversioned_name, delete_unconsumed);
  if (!capsule) delete_tensor(exported);
  return capsule;
}

static PyObject* read_tensor(PyObject* Py_UNUSED(module), PyObject* capsule) {
  const dlpack_tensor* tensor;
  uint64_t flags = 0;
  if (PyCapsule_IsValid(capsule, versioned_name)) {
    const dlpack_versioned* versioned = PyCapsule_GetPointer(capsule, versioned_name);
    if (versioned->major_version != 1)
      return PyErr_Format(PyExc_BufferError, "the tensor's version of DLPack is unknown");
    tensor = &versioned->tensor;
    flags = versioned->flags;
  } else if (PyCapsule_IsValid(capsule, unversioned_name)) {
    tensor = PyCapsule_GetPointer(capsule, unversioned_name);
  } else {
    return PyErr_Format(PyExc_BufferError, "__dlpack__ gave no tensor");
  }
  _Static_assert(sizeof(Py_ssize_t) == sizeof *tensor->shape, "devices need a 64-bit process");
  // What is written to a copy would be lost.
  const int is_read_only = (flags & (DLPACK_READ_ONLY | DLPACK_COPIED)) != 0;
  return Py_BuildValue("(ii)nNN(iii)i", tensor->device_type, tensor->device_number,
                       (Py_ssize_t)tensor->data + (Py_ssize_t)tensor->byte_offset,
                       pyxc_sizes_to_tuple((const Py_ssize_t*)tensor->shape, tensor->axes),
                       pyxc_sizes_to_tuple((const Py_ssize_t*)tensor->strides, tensor->strides ? tensor->axes : 0),
                       tensor->type_code, tensor->bits, tensor->lanes, is_read_only);
}

PyMethodDef pyxc_device_tensor_functions[] = {
    {"make_tensor", make_tensor, METH_VARARGS, NULL},
    {"read_tensor", read_tensor, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};
