// C strings from and to bytes, bytearray and str.
#include <string.h>

#include "pyxc/conversions.h"

PyObject* pyxc_byte_to_bytes(long long value, int is_char) {
  if (!is_char && (value < 0 || value > 255)) {
    PyErr_SetString(PyExc_OverflowError, "value too large to pack into a byte");
    return NULL;
  }
  char byte = (char)value;
  return PyBytes_FromStringAndSize(&byte, 1);
}

char* pyxc_chars_from_object(PyObject* value) {
  if (PyBytes_Check(value)) return PyBytes_AS_STRING(value);
  if (PyByteArray_Check(value)) return PyByteArray_AS_STRING(value);
  PyErr_Format(PyExc_TypeError, "expected bytes, %.200s found", Py_TYPE(value)->tp_name);
  return NULL;
}

char* pyxc_chars_from_text(PyObject* value, int ascii_only) {
  if (!PyUnicode_Check(value)) return pyxc_chars_from_object(value);
  if (ascii_only && !PyUnicode_IS_COMPACT_ASCII(value)) {
    PyObject* encoded = PyUnicode_AsASCIIString(value);
    if (!encoded) return NULL;
    Py_DECREF(encoded);
  }
  // The string keeps its UTF-8 form for as long as it lives.
  return (char*)PyUnicode_AsUTF8AndSize(value, NULL);
}

static Py_ssize_t terminated_length(const void* chars) { return chars ? (Py_ssize_t)strlen(chars) : 1; }

// Makes a negative length 0. An empty range may have a NULL pointer, as an empty C buffer often does.
static int check_range(const void** chars, Py_ssize_t* length) {
  if (*length <= 0) {
    *chars = "";
    *length = 0;
  }
  if (*chars) return 0;
  PyErr_SetString(PyExc_ValueError, "cannot convert a NULL pointer to a Python string");
  return -1;
}

PyObject* pyxc_sized_chars_to_bytes(const void* chars, Py_ssize_t length) {
  return check_range(&chars, &length) < 0 ? NULL : PyBytes_FromStringAndSize(chars, length);
}

PyObject* pyxc_sized_chars_to_bytearray(const void* chars, Py_ssize_t length) {
  return check_range(&chars, &length) < 0 ? NULL : PyByteArray_FromStringAndSize(chars, length);
}

PyObject* pyxc_sized_chars_to_str(const void* chars, Py_ssize_t length, const char* encoding) {
  return check_range(&chars, &length) < 0 ? NULL : PyUnicode_Decode(chars, length, encoding, NULL);
}

PyObject* pyxc_chars_to_bytes(const void* chars) { return pyxc_sized_chars_to_bytes(chars, terminated_length(chars)); }

PyObject* pyxc_chars_to_bytearray(const void* chars) {
  return pyxc_sized_chars_to_bytearray(chars, terminated_length(chars));
}

PyObject* pyxc_chars_to_str(const void* chars, const char* encoding) {
  return pyxc_sized_chars_to_str(chars, terminated_length(chars), encoding);
}

// Advances `chars` to `start` and returns the length. Only open or negative bounds need a terminator.
static Py_ssize_t select_range(const void** chars, Py_ssize_t start, Py_ssize_t stop) {
  if (start < 0 || stop < 0 || stop == PY_SSIZE_T_MAX) {
    Py_ssize_t length = terminated_length(*chars);
    if (start < 0) start = start + length < 0 ? 0 : start + length;
    if (stop < 0) stop = stop + length < 0 ? 0 : stop + length;
    if (stop == PY_SSIZE_T_MAX) stop = length;
  }
  if (*chars) *chars = (const char*)*chars + start;
  return stop - start;
}

PyObject* pyxc_array_chars_to_bytes(const void* chars, Py_ssize_t capacity) {
  return pyxc_sized_chars_to_bytes(chars, (Py_ssize_t)strnlen(chars, (size_t)capacity));
}

PyObject* pyxc_chars_slice(const void* chars, Py_ssize_t start, Py_ssize_t stop) {
  Py_ssize_t length = select_range(&chars, start, stop);
  return pyxc_sized_chars_to_bytes(chars, length);
}

static int read_codec_argument(PyObject* argument, const char** text) {
  *text = argument == Py_None ? NULL : pyxc_chars_from_text(argument, 0);
  return argument == Py_None || *text;
}

PyObject* pyxc_chars_decode(const void* chars, Py_ssize_t start, Py_ssize_t stop, PyObject* encoding,
                            PyObject* errors) {
  const char* encoding_name;
  const char* errors_name;
  if (!read_codec_argument(encoding, &encoding_name) || !read_codec_argument(errors, &errors_name)) return NULL;
  Py_ssize_t length = select_range(&chars, start, stop);
  return check_range(&chars, &length) < 0 ? NULL : PyUnicode_Decode(chars, length, encoding_name, errors_name);
}
