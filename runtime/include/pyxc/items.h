// Attributes, items, slices and membership of Python objects, as stubs/builtins/operators.pxd declares them. A
// container of a known type may be None, or an instance of a subclass that the source has cast to the base type.
#ifndef PYXC_ITEMS_H
#define PYXC_ITEMS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// Code that runs often uses pyxc/attributes.h instead of the first two.
#define pyxc_object_get_attribute PyObject_GetAttr
#define pyxc_object_set_attribute PyObject_SetAttr
#define pyxc_object_delete_attribute(owner, name) PyObject_SetAttr(owner, name, NULL)

PYXC_API PyObject* pyxc_object_get_item(PyObject* container, PyObject* key);
PYXC_API PyObject* pyxc_object_get_index(PyObject* container, Py_ssize_t index);
PYXC_API int pyxc_object_set_item(PyObject* container, PyObject* key, PyObject* value);
PYXC_API int pyxc_object_set_index(PyObject* container, Py_ssize_t index, PyObject* value);
#define pyxc_object_delete_item PyObject_DelItem

PYXC_API PyObject* pyxc_dict_get_item(PyObject* container, PyObject* key);
PYXC_API int pyxc_dict_set_item(PyObject* container, PyObject* key, PyObject* value);
PYXC_API int pyxc_dict_delete_item(PyObject* container, PyObject* key);

// The general paths of the inline functions below. They take the GIL where they need it.
PYXC_API Py_UCS4 pyxc_str_get_any_index(PyObject* container, Py_ssize_t index);
PYXC_API int pyxc_bytes_get_any_index(PyObject* container, Py_ssize_t index);
PYXC_API int pyxc_bytearray_set_any_index(PyObject* container, Py_ssize_t index, long value);

PYXC_INLINE int pyxc_holds_index(PyObject* container, Py_ssize_t index) {
  return container != Py_None && (size_t)index < (size_t)((PyVarObject*)container)->ob_size;
}

PYXC_INLINE PyObject* pyxc_list_get_index(PyObject* container, Py_ssize_t index) {
  if (PYXC_LIKELY(pyxc_holds_index(container, index))) return Py_NewRef(((PyListObject*)container)->ob_item[index]);
  return pyxc_object_get_index(container, index);
}

PYXC_INLINE PyObject* pyxc_tuple_get_index(PyObject* container, Py_ssize_t index) {
  if (PYXC_LIKELY(pyxc_holds_index(container, index))) return Py_NewRef(PyTuple_GET_ITEM(container, index));
  return pyxc_object_get_index(container, index);
}

#define pyxc_list_set_index pyxc_object_set_index

PYXC_INLINE Py_UCS4 pyxc_str_get_index(PyObject* container, Py_ssize_t index) {
  if (PYXC_LIKELY(container != Py_None && PyUnicode_IS_COMPACT_ASCII(container) &&
                  (size_t)index < (size_t)PyUnicode_GET_LENGTH(container))) {
    return PyUnicode_1BYTE_DATA(container)[index];
  }
  return pyxc_str_get_any_index(container, index);
}

PYXC_INLINE int pyxc_bytes_get_index(PyObject* container, Py_ssize_t index) {
  if (PYXC_LIKELY(pyxc_holds_index(container, index))) return (unsigned char)PyBytes_AS_STRING(container)[index];
  return pyxc_bytes_get_any_index(container, index);
}

PYXC_INLINE int pyxc_bytearray_get_index(PyObject* container, Py_ssize_t index) {
  if (PYXC_LIKELY(pyxc_holds_index(container, index))) return (unsigned char)PyByteArray_AS_STRING(container)[index];
  return pyxc_bytes_get_any_index(container, index);
}

PYXC_INLINE int pyxc_bytearray_set_index(PyObject* container, Py_ssize_t index, long value) {
  if (PYXC_UNLIKELY(!pyxc_holds_index(container, index) || (unsigned long)value > 255)) {
    return pyxc_bytearray_set_any_index(container, index, value);
  }
  PyByteArray_AS_STRING(container)[index] = (char)value;
  return 0;
}

#define pyxc_bytearray_set_char(container, index, value) \
  pyxc_bytearray_set_index(container, index, (unsigned char)(value))

PYXC_API PyObject* pyxc_object_get_slice(PyObject* container, PyObject* start, PyObject* stop);
// Deletes the slice when `value` is NULL.
PYXC_API int pyxc_object_set_slice(PyObject* container, PyObject* start, PyObject* stop, PyObject* value);
#define pyxc_object_delete_slice(container, start, stop) pyxc_object_set_slice(container, start, stop, NULL)
#define pyxc_str_get_slice pyxc_object_get_slice
#define pyxc_bytes_get_slice pyxc_object_get_slice
#define pyxc_bytearray_get_slice pyxc_object_get_slice
#define pyxc_list_get_slice pyxc_object_get_slice
#define pyxc_tuple_get_slice pyxc_object_get_slice

PYXC_API PyObject* pyxc_str_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop);
PYXC_API PyObject* pyxc_bytes_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop);
PYXC_API PyObject* pyxc_bytearray_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop);
PYXC_API PyObject* pyxc_list_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop);
PYXC_API PyObject* pyxc_tuple_get_range(PyObject* container, Py_ssize_t start, Py_ssize_t stop);

PYXC_API int pyxc_object_contains(PyObject* item, PyObject* container);
PYXC_API int pyxc_dict_contains(PyObject* item, PyObject* container);
PYXC_API int pyxc_str_contains_character(Py_UCS4 item, PyObject* container);
PYXC_API int pyxc_bytes_contains_long(long item, PyObject* container);
#define pyxc_bytes_contains_char(item, container) pyxc_bytes_contains_long((unsigned char)(item), container)

// What `general` does with the container and a tuple of the parts, which is made only if it is needed.
enum { PYXC_MOST_KEY_PARTS = 4 };
PYXC_API PyObject* pyxc_get_item_by_parts(binaryfunc general, PyObject* container, PyObject** parts, Py_ssize_t count);
PYXC_API int pyxc_contains_by_parts(objobjproc general, PyObject* container, PyObject** parts, Py_ssize_t count);

PYXC_END_C

#endif
