// The fields of f-strings and t-strings, and the joining of their parts.
#include <string.h>

#include "operands.h"
#include "pyxc/displays.h"
#include "quick_formats.h"
#include "short_strings.h"

// Takes over `value`, which may be NULL.
static PyObject* format_temporary(PyObject* value, PyObject* specification) {
  if (!value || (specification == Py_None && PyUnicode_CheckExact(value))) return value;
  PyObject* result = pyxc_quick_format(value, specification);
  if (result == Py_NotImplemented) result = PyObject_Format(value, specification == Py_None ? NULL : specification);
  Py_DECREF(value);
  return result;
}

static PyObject* decimal_string(unsigned long long magnitude, int negative) {
  char buffer[24];
  char* first = buffer + sizeof buffer;
  do {
    *--first = (char)('0' + magnitude % 10);
    magnitude /= 10;
  } while (magnitude);
  if (negative) *--first = '-';
  return pyxc_ascii_str((const Py_UCS1*)first, buffer + sizeof buffer - first);
}

PyObject* pyxc_format_signed(long long value, PyObject* specification) {
  if (specification != Py_None) return format_temporary(PyLong_FromLongLong(value), specification);
  return decimal_string(value < 0 ? -(unsigned long long)value : (unsigned long long)value, value < 0);
}

PyObject* pyxc_format_unsigned(unsigned long long value, PyObject* specification) {
  if (specification != Py_None) return format_temporary(PyLong_FromUnsignedLongLong(value), specification);
  return decimal_string(value, 0);
}

PyObject* pyxc_format_double(double value, PyObject* specification) {
  return format_temporary(PyFloat_FromDouble(value), specification);
}

PyObject* pyxc_format_object(PyObject* value, int conversion, PyObject* specification) {
  if (specification == Py_None && conversion == 0 && PyUnicode_CheckExact(value)) return Py_NewRef(value);
  long long integer;
  if (specification == Py_None && PyLong_CheckExact(value) && pyxc_read_short_int(value, &integer)) {
    return pyxc_format_signed(integer, specification);
  }
  switch (conversion) {
    case 's': return format_temporary(PyObject_Str(value), specification);
    case 'r': return format_temporary(PyObject_Repr(value), specification);
    case 'a': return format_temporary(PyObject_ASCII(value), specification);
    default: return format_temporary(Py_NewRef(value), specification);
  }
}

static PYXC_NOINLINE PyObject* join_any_strings(PyObject** parts, Py_ssize_t count) {
  Py_ssize_t length = 0;
  Py_UCS4 widest = 127;
  for (Py_ssize_t index = 0; index < count; index++) {
    PyObject* part = parts[index];
    Py_ssize_t part_length = is_plain_str(part) ? PyUnicode_GET_LENGTH(part) : PyUnicode_GetLength(part);
    if (part_length < 0) return NULL;
    if (__builtin_add_overflow(length, part_length, &length)) return PyErr_NoMemory();
    if (PyUnicode_MAX_CHAR_VALUE(part) > widest) widest = PyUnicode_MAX_CHAR_VALUE(part);
  }
  PyObject* result = PyUnicode_New(length, widest);
  if (!result || length == 0) return result;
  size_t width = PyUnicode_KIND(result);
  char* data = PyUnicode_DATA(result);
  Py_ssize_t position = 0;
  for (Py_ssize_t index = 0; index < count; index++) {
    PyObject* part = parts[index];
    Py_ssize_t part_length = PyUnicode_GET_LENGTH(part);
    if (PyUnicode_KIND(part) == width) {
      memcpy(data + (size_t)position * width, PyUnicode_DATA(part), (size_t)part_length * width);
    } else if (PyUnicode_CopyCharacters(result, position, part, 0, part_length) < 0) {
      Py_DECREF(result);
      return NULL;
    }
    position += part_length;
  }
  return result;
}

PyObject* pyxc_join_strings(PyObject** parts, Py_ssize_t count) {
  Py_ssize_t length = 0;
  for (Py_ssize_t index = 0; index < count; index++) {
    if (!is_ascii_str(parts[index])) return join_any_strings(parts, count);
    length += PyUnicode_GET_LENGTH(parts[index]);
  }
  PyObject* result = PyUnicode_New(length, 127);
  if (!result) return NULL;
  Py_UCS1* next = ascii_data(result);
  for (Py_ssize_t index = 0; index < count; index++) next = append_ascii(next, parts[index]);
  return result;
}

// A borrowed reference to a class of string.templatelib, kept in `cache`.
static PyObject* template_class(PyObject** cache, const char* name) {
  if (*cache) return *cache;
  PyObject* module = PyImport_ImportModule("string.templatelib");
  if (!module) return NULL;
  *cache = PyObject_GetAttrString(module, name);
  Py_DECREF(module);
  return *cache;
}

PyObject* pyxc_build_interpolation(PyObject* value, PyObject* expression, int conversion, PyObject* specification) {
  static PyObject* interpolation;
  if (!template_class(&interpolation, "Interpolation")) return NULL;
  char letter[] = {(char)conversion, 0};
  const char* conversion_text = conversion ? letter : NULL;
  if (specification == Py_None) return PyObject_CallFunction(interpolation, "OOz", value, expression, conversion_text);
  return PyObject_CallFunction(interpolation, "OOzO", value, expression, conversion_text, specification);
}

PyObject* pyxc_build_template(PyObject** parts, Py_ssize_t count) {
  static PyObject* template;
  return template_class(&template, "Template") ? PyObject_Vectorcall(template, parts, (size_t)count, NULL) : NULL;
}
