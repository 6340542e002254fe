// Decodes the table of constants. transpiler/lower/constants.cpp describes the format.
#include "small_code.h"

#include "pyxc/module.h"

static Py_ssize_t read_number(const char** cursor) {
  size_t number = 0;
  for (int shift = 0;; shift += 7) {
    const unsigned char byte = (unsigned char)*(*cursor)++;
    number |= (size_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return (Py_ssize_t)number;
  }
}

static PyObject* read_tuple(const char** cursor, Py_ssize_t size, PyObject** table) {
  PyObject* tuple = PyTuple_New(size);
  for (Py_ssize_t index = 0; tuple && index < size; ++index) {
    PyTuple_SET_ITEM(tuple, index, Py_NewRef(table[read_number(cursor)]));
  }
  return tuple;
}

static PyObject* read_container(char tag, const char** cursor, Py_ssize_t size, PyObject** table) {
  PyObject* tuple = read_tuple(cursor, size, table);
  if (!tuple || tag == '(') return tuple;
  PyObject** items = &PyTuple_GET_ITEM(tuple, 0);
  PyObject* container = tag == ':' ? PySlice_New(items[0], items[1], items[2]) : PyFrozenSet_New(tuple);
  Py_DecRef(tuple);
  return container;
}

static PyObject* read_constant(const char** cursor, PyObject** table) {
  const char tag = *(*cursor)++;
  const Py_ssize_t size = read_number(cursor);
  if (tag == '(' || tag == ':' || tag == '{') return read_container(tag, cursor, size, table);
  const char* data = *cursor;
  *cursor += size;
  switch (tag) {
    case 'N': return Py_NewRef(Py_None);
    case 'T': return Py_NewRef(Py_True);
    case 'F': return Py_NewRef(Py_False);
    case '.': return Py_NewRef(Py_Ellipsis);
    case 'd': return PyLong_FromString(data, NULL, 10);
    case 'x': return PyLong_FromString(data, NULL, 16);
    case 'f': return PyFloat_FromDouble(PyFloat_Unpack8(data, 1));
    case 'j': return PyComplex_FromDoubles(PyFloat_Unpack8(data, 1), PyFloat_Unpack8(data + 8, 1));
    case 'b': return PyBytes_FromStringAndSize(data, size);
    default: break;
  }
  PyObject* text = PyUnicode_DecodeUTF8(data, size, "surrogatepass");
  if (text && tag == 'n') PyUnicode_InternInPlace(&text);
  return text;
}

int pyxc_constants_decode(const char* encoded, PyObject** table, int count) {
  for (int index = 0; index < count; ++index) {
    table[index] = read_constant(&encoded, table);
    if (!table[index]) return -1;
  }
  return 0;
}
