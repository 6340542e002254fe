// Items and membership. A fast path covers only the accesses that succeed, so that every exception
// comes from CPython and has its wording.
#include "pyxc/items.h"

#include <string.h>

#include "key_lookups.h"
#include "lookups.h"
#include "operands.h"
#include "pyxc/conversions.h"
#include "short_strings.h"

// Turns a negative index into the position that it names, and tells whether that is in range.
static inline int wrap_index(Py_ssize_t* index, Py_ssize_t length) {
  Py_ssize_t position = *index < 0 ? *index + length : *index;
  if ((size_t)position >= (size_t)length) return 0;
  *index = position;
  return 1;
}

// The address of an item of an exact list or tuple, or NULL.
static inline PyObject** find_sequence_item(PyObject* container, Py_ssize_t index) {
  if (!PyList_CheckExact(container) && !PyTuple_CheckExact(container)) return NULL;
  return wrap_index(&index, Py_SIZE(container)) ? PySequence_Fast_ITEMS(container) + index : NULL;
}

static PYXC_NOINLINE PyObject* get_dict_item(PyObject* container, PyObject* key) {
  if (container == Py_None) return PyObject_GetItem(container, key);
  PyObject* value = pyxc_dict_find(container, key);
  if (PYXC_LIKELY(value && value != Py_NotImplemented)) return Py_NewRef(value);
  return PyDict_Type.tp_as_mapping->mp_subscript(container, key);
}

PyObject* pyxc_dict_get_item(PyObject* container, PyObject* key) {
  PyObject* value = container != Py_None ? find_in_record(container, key) : NULL;
  return value ? Py_NewRef(value) : get_dict_item(container, key);
}

int pyxc_dict_set_item(PyObject* container, PyObject* key, PyObject* value) {
  return container == Py_None ? PyObject_SetItem(container, key, value) : pyxc_dict_store(container, key, value);
}

int pyxc_dict_delete_item(PyObject* container, PyObject* key) {
  return container == Py_None ? PyObject_DelItem(container, key) : PyDict_DelItem(container, key);
}

static PYXC_NOINLINE int inherits_dict_method(PyObject* container, PyObject* name, PyObject** standard) {
  if (!*standard) *standard = pyxc_type_find(&PyDict_Type, name);
  return pyxc_type_find(Py_TYPE(container), name) == *standard;
}

// Whether the container is a dict with the standard `slot`. That of a Python subclass calls the method of this name.
#define KEEPS_DICT_METHOD(container, slot, name)                                                                   \
  ({                                                                                                               \
    static PyObject* standard;                                                                                     \
    PyDict_CheckExact(container) ||                                                                                \
        (PyDict_Check(container) && (Py_TYPE(container)->tp_as_mapping->slot == PyDict_Type.tp_as_mapping->slot || \
                                     inherits_dict_method(container, PYXC_INTERNED(name), &standard)));            \
  })

static PYXC_NOINLINE PyObject* get_any_item(PyObject* container, PyObject* key) {
  if (KEEPS_DICT_METHOD(container, mp_subscript, "__getitem__")) return get_dict_item(container, key);
  PyMappingMethods* mapping = Py_TYPE(container)->tp_as_mapping;
  if (mapping && mapping->mp_subscript) return mapping->mp_subscript(container, key);
  return PyObject_GetItem(container, key);
}

PyObject* pyxc_object_get_item(PyObject* container, PyObject* key) {
  if (PyDict_CheckExact(container)) return pyxc_dict_get_item(container, key);
  long long index;
  PyObject** item =
      PyLong_CheckExact(key) && pyxc_read_short_int(key, &index) ? find_sequence_item(container, index) : NULL;
  return item ? Py_NewRef(*item) : get_any_item(container, key);
}

static PYXC_NOINLINE PyObject* get_boxed_index(PyObject* container, Py_ssize_t index) {
  PyObject* key = PyLong_FromSsize_t(index);
  if (!key) return NULL;
  PyObject* result = PyObject_GetItem(container, key);
  Py_DECREF(key);
  return result;
}

PyObject* pyxc_object_get_index(PyObject* container, Py_ssize_t index) {
  PyObject** item = find_sequence_item(container, index);
  return item ? Py_NewRef(*item) : get_boxed_index(container, index);
}

static inline int replace_list_item(PyObject* container, Py_ssize_t index, PyObject* value) {
  if (!PyList_CheckExact(container) || !wrap_index(&index, PyList_GET_SIZE(container))) return 0;
  PyObject* previous = PyList_GET_ITEM(container, index);
  PyList_SET_ITEM(container, index, Py_NewRef(value));
  Py_XDECREF(previous);
  return 1;
}

int pyxc_object_set_item(PyObject* container, PyObject* key, PyObject* value) {
  if (KEEPS_DICT_METHOD(container, mp_ass_subscript, "__setitem__")) return pyxc_dict_store(container, key, value);
  long long index;
  if (PyLong_CheckExact(key) && pyxc_read_short_int(key, &index) && replace_list_item(container, index, value))
    return 0;
  return PyObject_SetItem(container, key, value);
}

int pyxc_object_set_index(PyObject* container, Py_ssize_t index, PyObject* value) {
  if (replace_list_item(container, index, value)) return 0;
  PyObject* key = PyLong_FromSsize_t(index);
  if (!key) return -1;
  int status = PyObject_SetItem(container, key, value);
  Py_DECREF(key);
  return status;
}

// The code of an item of str, bytes or bytearray, by the general path.
static PYXC_COLD long item_code_with_gil(PyObject* container, Py_ssize_t index) {
  PyGILState_STATE state = PyGILState_Ensure();
  PyObject* item = get_boxed_index(container, index);
  long code = !item ? -1 : PyUnicode_Check(item) ? (long)PyUnicode_ReadChar(item, 0) : PyLong_AsLong(item);
  Py_XDECREF(item);
  PyGILState_Release(state);
  return code;
}

Py_UCS4 pyxc_str_get_any_index(PyObject* container, Py_ssize_t index) {
  if (is_plain_str(container) && wrap_index(&index, PyUnicode_GET_LENGTH(container))) {
    return PyUnicode_READ_CHAR(container, index);
  }
  return (Py_UCS4)item_code_with_gil(container, index);
}

int pyxc_bytes_get_any_index(PyObject* container, Py_ssize_t index) {
  if (container == Py_None || !wrap_index(&index, Py_SIZE(container))) return (int)item_code_with_gil(container, index);
  return (unsigned char)(PyBytes_Check(container) ? PyBytes_AS_STRING(container)
                                                  : PyByteArray_AS_STRING(container))[index];
}

int pyxc_bytearray_set_any_index(PyObject* container, Py_ssize_t index, long value) {
  if (container != Py_None && (unsigned long)value <= 255 && wrap_index(&index, Py_SIZE(container))) {
    PyByteArray_AS_STRING(container)[index] = (char)value;
    return 0;
  }
  PyGILState_STATE state = PyGILState_Ensure();
  PyObject* item = PyLong_FromLong(value);
  int status = item ? pyxc_object_set_index(container, index, item) : -1;
  Py_XDECREF(item);
  PyGILState_Release(state);
  return status;
}

int pyxc_object_contains(PyObject* item, PyObject* container) {
  if (PyDict_CheckExact(container)) return pyxc_dict_contains(item, container);
  const int is_set = PyAnySet_CheckExact(container);
  if (is_set || PyTuple_CheckExact(container) || PyList_CheckExact(container)) {
    const int found = is_set ? pyxc_set_find(container, item) : pyxc_sequence_find(container, item);
    if (found >= 0) return found;
  } else if (is_ascii_str(container) && is_ascii_str(item) && PyUnicode_GET_LENGTH(item) == 1) {
    return find_byte(ascii_data(container), PyUnicode_GET_LENGTH(container), *ascii_data(item)) >= 0;
  }
  PySequenceMethods* sequence = Py_TYPE(container)->tp_as_sequence;
  if (sequence && sequence->sq_contains) return sequence->sq_contains(container, item);
  return PySequence_Contains(container, item);
}

int pyxc_dict_contains(PyObject* item, PyObject* container) {
  if (pyxc_check_none_iterable(container) < 0) return -1;
  PyObject* value = pyxc_dict_find(container, item);
  return value != Py_NotImplemented ? value != NULL : PyDict_Contains(container, item);
}

int pyxc_str_contains_character(Py_UCS4 item, PyObject* container) {
  if (container == Py_None) return PySequence_Contains(container, Py_None);
  if (PyUnicode_IS_COMPACT_ASCII(container)) {
    return item < 128 && memchr(PyUnicode_DATA(container), (int)item, (size_t)PyUnicode_GET_LENGTH(container)) != NULL;
  }
  Py_ssize_t position = PyUnicode_FindChar(container, item, 0, PY_SSIZE_T_MAX, 1);
  return position == -2 ? -1 : position >= 0;
}

int pyxc_bytes_contains_long(long item, PyObject* container) {
  if (container != Py_None && (unsigned long)item <= 255) {
    return memchr(PyBytes_AS_STRING(container), (int)item, (size_t)PyBytes_GET_SIZE(container)) != NULL;
  }
  PyGILState_STATE state = PyGILState_Ensure();
  PyObject* box = PyLong_FromLong(item);
  int found = box ? PySequence_Contains(container, box) : -1;
  Py_XDECREF(box);
  PyGILState_Release(state);
  return found;
}
