// Copying, comparing and making strings, which are mostly too short to be worth a call of the C library.
#ifndef PYXC_SHORT_STRINGS_H
#define PYXC_SHORT_STRINGS_H

#include <string.h>

#include "pyxc/base.h"

PYXC_INLINE int is_ascii_str(PyObject* value) {
  return PyUnicode_CheckExact(value) && PyUnicode_IS_COMPACT_ASCII(value);
}
PYXC_INLINE Py_UCS1* ascii_data(PyObject* text) { return (Py_UCS1*)((PyASCIIObject*)text + 1); }

// Up to 16 bytes are covered by two pieces that may overlap.
PYXC_INLINE void copy_bytes(Py_UCS1* target, const Py_UCS1* source, size_t count) {
  if (count > 16) {
    memcpy(target, source, count);
  } else if (count >= 8) {
    memcpy(target, source, 8);
    memcpy(target + count - 8, source + count - 8, 8);
  } else if (count >= 4) {
    memcpy(target, source, 4);
    memcpy(target + count - 4, source + count - 4, 4);
  } else if (count > 0) {
    target[0] = source[0];
    target[count / 2] = source[count / 2];
    target[count - 1] = source[count - 1];
  }
}

// Gives the end of what it has written.
PYXC_INLINE Py_UCS1* append_ascii(Py_UCS1* target, PyObject* text) {
  const size_t length = (size_t)PyUnicode_GET_LENGTH(text);
  copy_bytes(target, ascii_data(text), length);
  return target + length;
}

PYXC_INLINE uint64_t word_at(const Py_UCS1* data) {
  uint64_t word;
  memcpy(&word, data, sizeof word);
  return word;
}

// Both lie in compact strs, whose headers make the bytes before them readable. A branch on each class of length would
// be mispredicted about as often as not.
PYXC_INLINE int bytes_equal(const Py_UCS1* left, const Py_UCS1* right, size_t count) {
  if (count - 1 >= 16) return memcmp(left, right, count) == 0;
  const Py_ssize_t last = (Py_ssize_t)count - 8;
  const Py_ssize_t first = last < 0 ? last : 0;
  const uint64_t difference =
      (word_at(left + first) ^ word_at(right + first)) | (word_at(left + last) ^ word_at(right + last));
  return (PY_LITTLE_ENDIAN ? difference >> -8 * first : difference << -8 * first) == 0;
}

// The first position of a byte, or -1.
PYXC_INLINE Py_ssize_t find_byte(const Py_UCS1* data, Py_ssize_t length, Py_UCS1 byte) {
  if (length > 12) {
    const Py_UCS1* found = memchr(data, byte, (size_t)length);
    return found ? found - data : -1;
  }
  for (Py_ssize_t index = 0; index < length; ++index) {
    if (data[index] == byte) return index;
  }
  return -1;
}

// Both are compact.
PYXC_INLINE int strings_equal(PyObject* left, PyObject* right) {
  if (left == right) return 1;
  const Py_ssize_t length = PyUnicode_GET_LENGTH(left);
  const size_t width = PyUnicode_KIND(left);
  if (length != PyUnicode_GET_LENGTH(right) || width != PyUnicode_KIND(right)) return 0;
  return bytes_equal(PyUnicode_DATA(left), PyUnicode_DATA(right), (size_t)length * width);
}

// `data` is ASCII.
PYXC_API PyObject* pyxc_ascii_str(const Py_UCS1* data, Py_ssize_t length);

#endif
