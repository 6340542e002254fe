// The errors of `int` and `float` for text that is plainly no number. Programs test their input that way, and CPython
// takes several times as long to word the error as to read a number.
#include "literal_errors.h"

enum { LONGEST_TEXT = 64 };

// Raises ValueError with `lead` and the quoted text, if that needs no escapes and has a character not in `alphabet`.
static int reject_text(PyObject* value, const char* alphabet, const char* lead) {
  if (!PyUnicode_CheckExact(value) || !PyUnicode_IS_COMPACT_ASCII(value)) return 0;
  const size_t length = (size_t)PyUnicode_GET_LENGTH(value), lead_length = strlen(lead);
  const char* text = PyUnicode_DATA(value);
  if (length > LONGEST_TEXT) return 0;
  for (size_t index = 0; index < length; ++index) {
    if (text[index] < ' ' || text[index] > '~' || text[index] == '\'' || text[index] == '\\') return 0;
  }
  if (strspn(text, alphabet) == length) return 0;
  PyObject* message = PyUnicode_New((Py_ssize_t)(lead_length + length + 1), 127);
  if (!message) return 1;
  char* written = PyUnicode_DATA(message);
  memcpy(written, lead, lead_length);
  memcpy(written + lead_length, text, length);
  written[lead_length + length] = '\'';
  PyErr_SetObject(PyExc_ValueError, message);
  Py_DECREF(message);
  return 1;
}

int pyxc_reject_int_literal(PyObject* value) {
  return reject_text(value, "0123456789+-_ ", "invalid literal for int() with base 10: '");
}

int pyxc_reject_float_literal(PyObject* value) {
  return reject_text(value, "0123456789+-_ .eEaAfFiInNtTyY", "could not convert string to float: '");
}
