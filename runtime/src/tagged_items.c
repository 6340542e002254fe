// Items of containers, under tagged keys and as tagged values.
#include "key_lookups.h"
#include "pyxc/items.h"
#include "short_strings.h"
#include "tagged_operands.h"

// The position that an int names in a sequence of this length, or -1.
PYXC_INLINE Py_ssize_t find_position(PyObject* key, Py_ssize_t length) {
  long long index;
  if (!read_tagged_int(key, &index)) return -1;
  if (index < 0) index += length;
  return (size_t)index < (size_t)length ? index : -1;
}

static PYXC_NOINLINE PyObject* get_other_item(PyObject* container, PyObject* key, int mode) {
  Py_ssize_t position;
  PyObject* item;
  if (PyDict_CheckExact(container) && !pyxc_is_immediate(key) && (item = pyxc_dict_find(container, key)) &&
      item != Py_NotImplemented) {
    item = give_item(item, mode);
  } else if (is_ascii_str(container) && (position = find_position(key, PyUnicode_GET_LENGTH(container))) >= 0) {
    item = pyxc_ascii_str(ascii_data(container) + position, 1);
  } else if ((PyBytes_CheckExact(container) || PyByteArray_CheckExact(container)) &&
             (position = find_position(key, Py_SIZE(container))) >= 0) {
    const char* bytes = PyBytes_CheckExact(container) ? PyBytes_AS_STRING(container) : PyByteArray_AS_STRING(container);
    const unsigned char byte = (unsigned char)bytes[position];
    item = mode & PYXC_UNBOXES ? PYXC_TAGGED(byte) : pyxc_box_integer(byte);
  } else {
    item = box_operand(&key, &mode, PYXC_OWNS_SECOND) ? pyxc_object_get_item(container, key) : NULL;
    if (mode & PYXC_UNBOXES) item = pyxc_tagged_unbox(item);
  }
  release_operands(container, key, mode);
  return item;
}

// The item of a list, a tuple or a record, borrowed; or NULL.
PYXC_INLINE PyObject* find_item(PyObject* container, PyObject* key) {
  if (PyList_CheckExact(container) || PyTuple_CheckExact(container)) {
    const Py_ssize_t position = find_position(key, Py_SIZE(container));
    if (position < 0) return NULL;
    return PyList_CheckExact(container) ? PyList_GET_ITEM(container, position) : PyTuple_GET_ITEM(container, position);
  }
  return PyDict_CheckExact(container) && !pyxc_is_immediate(key) ? find_in_record(container, key) : NULL;
}

PyObject* pyxc_tagged_get_item(PyObject* container, PyObject* key, int mode) {
  PyObject* item = find_item(container, key);
  return item ? finish_quickly(container, key, mode, give_item(item, mode)) : get_other_item(container, key, mode);
}

static PYXC_NOINLINE int set_other_item(PyObject* container, PyObject* key, PyObject* value, int mode) {
  Py_ssize_t position;
  int status = -1;
  if (PyByteArray_CheckExact(container) && pyxc_is_immediate_int(value) && (size_t)pyxc_immediate_int(value) <= 255 &&
      (position = find_position(key, Py_SIZE(container))) >= 0) {
    PyByteArray_AS_STRING(container)[position] = (char)pyxc_immediate_int(value);
    status = 0;
  } else if (box_operand(&key, &mode, PYXC_OWNS_SECOND) && box_operand(&value, &mode, PYXC_OWNS_THIRD)) {
    status = pyxc_object_set_item(container, key, value);
  }
  release_if(mode & PYXC_OWNS_THIRD, value);
  release_operands(container, key, mode);
  return status;
}

int pyxc_tagged_set_item(PyObject* container, PyObject* key, PyObject* value, int mode) {
  const Py_ssize_t position = PyList_CheckExact(container) ? find_position(key, Py_SIZE(container)) : -1;
  if (position < 0) return set_other_item(container, key, value, mode);
  PyObject* previous = PyList_GET_ITEM(container, position);
  if (!pyxc_is_immediate(value) || !overwrite_number(previous, value)) {
    // Making a box runs no Python code, so the list is still as it was.
    value = pyxc_is_immediate(value) ? pyxc_tagged_box(value) : mode & PYXC_OWNS_THIRD ? value : Py_NewRef(value);
    if (value) {
      PyList_SET_ITEM(container, position, value);
      Py_XDECREF(previous);
    }
  }
  release_operands(container, key, mode);
  return value ? 0 : -1;
}
