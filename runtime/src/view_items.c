// Converts one item of a buffer to and from a Python object, for the object that stands for a view.
// Compiled code converts elements itself, so this is written for size. Items need not be aligned.
#include "view_slice.h"

typedef union {
  float single;
  double real;
  long double extended;
} any_float;

static double read_float(const char* item, Py_ssize_t size) {
  any_float value;
  memcpy(&value, item, (size_t)size);
  return size == sizeof(float) ? value.single : size == sizeof(double) ? value.real : (double)value.extended;
}

static void write_float(char* item, Py_ssize_t size, double real) {
  any_float value = {.extended = real};
  if (size == sizeof(float)) value.single = (float)real;
  if (size == sizeof(double)) value.real = real;
  memcpy(item, &value, (size_t)size);
}

static int is_signed_element(const pyxc_element* element) {
  return element->kind == PYXC_ELEMENT_CHAR ? CHAR_MIN < 0 : element->kind != PYXC_ELEMENT_UNSIGNED;
}

static int is_text(const pyxc_element* array) { return array->members->type->kind == PYXC_ELEMENT_CHAR; }

// Where the low `size` bytes of a 64-bit integer are.
static char* low_bytes(unsigned long long* bits, Py_ssize_t size) {
  return (char*)bits + (PY_LITTLE_ENDIAN ? 0 : sizeof *bits - (size_t)size);
}

static PYXC_COLD PyObject* get_typed(const char* item, const pyxc_element* element) {
  const Py_ssize_t size = element->size;
  switch (element->kind) {
    case PYXC_ELEMENT_FLOAT: return PyFloat_FromDouble(read_float(item, size));
    case PYXC_ELEMENT_COMPLEX:
      return PyComplex_FromDoubles(read_float(item, size / 2), read_float(item + size / 2, size / 2));
    case PYXC_ELEMENT_OBJECT: {
      PyObject* object;
      memcpy(&object, item, sizeof object);
      return Py_NewRef(object ? object : Py_None);
    }
    case PYXC_ELEMENT_STRUCT:
    case PYXC_ELEMENT_ARRAY: {
      const int is_array = element->kind == PYXC_ELEMENT_ARRAY;
      if (is_array && is_text(element)) return PyBytes_FromStringAndSize(item, (Py_ssize_t)strnlen(item, (size_t)size));
      PyObject* result = is_array ? PyList_New(0) : PyDict_New();
      for (int index = 0; result && index < element->count; index++) {
        const pyxc_member* member = element->members + (is_array ? 0 : index);
        PyObject* part = get_typed(item + (is_array ? index * member->type->size : member->offset), member->type);
        if (!part || (is_array ? PyList_Append(result, part) : PyDict_SetItemString(result, member->name, part)) < 0) {
          Py_CLEAR(result);
        }
        Py_XDECREF(part);
      }
      return result;
    }
    default: break;
  }
  unsigned long long bits = 0;
  if (element->kind == PYXC_ELEMENT_POINTER || size > (Py_ssize_t)sizeof bits) {
    return PyErr_Format(PyExc_ValueError, "Unable to convert item to object");
  }
  memcpy(low_bytes(&bits, size), item, (size_t)size);
  if (element->kind == PYXC_ELEMENT_TRUTH) return PyBool_FromLong(bits != 0);
  if (!is_signed_element(element)) return PyLong_FromUnsignedLongLong(bits);
  const int spare = 64 - 8 * (int)size;
  return PyLong_FromLongLong((long long)(bits << spare) >> spare);
}

static int set_integer(char* item, const pyxc_element* element, PyObject* value) {
  PyObject* number = PyNumber_Index(value);
  if (!number) return -1;
  const int spare = 64 - 8 * (int)element->size;
  int overflow;
  const long long small = PyLong_AsLongLongAndOverflow(number, &overflow);
  unsigned long long bits = (unsigned long long)small;
  const char* problem = "value too large to convert to %s";
  if (is_signed_element(element)) {
    if (!overflow && (long long)(bits << spare) >> spare == small) problem = NULL;
  } else if (overflow ? overflow < 0 : small < 0) {
    problem = "can't convert negative value to %s";
  } else {
    bits = PyLong_AsUnsignedLongLong(number);
    if (!PyErr_Occurred() && bits << spare >> spare == bits) problem = NULL;
  }
  Py_DECREF(number);
  if (problem) return pyxc_view_raise(PyExc_OverflowError, problem, element->name);
  memcpy(item, low_bytes(&bits, element->size), (size_t)element->size);
  return 0;
}

static int set_typed(char* item, const pyxc_element* element, PyObject* value);

static int set_parts(char* item, const pyxc_element* element, PyObject* value) {
  const int is_array = element->kind == PYXC_ELEMENT_ARRAY;
  if (is_array) {
    const Py_ssize_t length = PyObject_Length(value);
    if (length < 0) return -1;
    if (is_text(element) && PyBytes_Check(value) && length <= element->count) {
      memset(item, 0, (size_t)element->size);
      memcpy(item, PyBytes_AS_STRING(value), (size_t)length);
      return 0;
    }
    if (length != element->count) {
      return pyxc_view_raise(PyExc_IndexError, "%s values found during array assignment, expected %d, got %zd",
                             length > element->count ? "too many" : "not enough", element->count, length);
    }
  }
  for (int index = 0; index < element->count; index++) {
    const pyxc_member* member = element->members + (is_array ? 0 : index);
    PyObject* part = is_array ? PySequence_GetItem(value, index) : PyMapping_GetItemString(value, member->name);
    if (!part) {
      if (!PyErr_ExceptionMatches(PyExc_KeyError)) return -1;
      return pyxc_view_raise(PyExc_ValueError, "No value specified for struct attribute '%s'", member->name);
    }
    const int status = set_typed(item + (is_array ? index * member->type->size : member->offset), member->type, part);
    Py_DECREF(part);
    if (status < 0) return -1;
  }
  return 0;
}

static PYXC_COLD int set_typed(char* item, const pyxc_element* element, PyObject* value) {
  const Py_ssize_t size = element->size;
  switch (element->kind) {
    case PYXC_ELEMENT_FLOAT: write_float(item, size, PyFloat_AsDouble(value)); break;
    case PYXC_ELEMENT_COMPLEX: {
      const Py_complex number = PyComplex_AsCComplex(value);
      write_float(item, size / 2, number.real);
      write_float(item + size / 2, size / 2, number.imag);
      break;
    }
    case PYXC_ELEMENT_TRUTH: {
      const int truth = PyObject_IsTrue(value);
      memcpy(item, &truth, sizeof truth);
      break;
    }
    case PYXC_ELEMENT_OBJECT: memcpy(item, &value, sizeof value); break;
    case PYXC_ELEMENT_STRUCT:
    case PYXC_ELEMENT_ARRAY: return set_parts(item, element, value);
    default:
      if (element->kind != PYXC_ELEMENT_POINTER && size <= 8) return set_integer(item, element, value);
      PyErr_Format(PyExc_TypeError, "Cannot convert a Python object to '%s'", element->name);
  }
  return PyErr_Occurred() ? -1 : 0;
}

static const pyxc_element object_element = {"Python object", sizeof(PyObject*), PYXC_ELEMENT_OBJECT, 0, NULL};

// Calls a method of `struct.Struct(format)`. Takes the reference to `arguments`, which may be null.
static PyObject* call_struct(const char* format, const char* name, PyObject* arguments) {
  PyObject* module = arguments ? PyImport_ImportModule("struct") : NULL;
  PyObject* layout = module ? PyObject_CallMethod(module, "Struct", "s", format) : NULL;
  PyObject* result = layout ? PyObject_CallMethod(layout, name, "O", arguments) : NULL;
  Py_XDECREF(layout);
  Py_XDECREF(module);
  Py_XDECREF(arguments);
  return result;
}

PYXC_COLD PyObject* pyxc_item_get(const char* item, const pyxc_element* element, const char* format, Py_ssize_t size) {
  if (!element && strcmp(format, "O") == 0) element = &object_element;
  if (element) return get_typed(item, element);
  PyObject* values = call_struct(format, "unpack", Py_BuildValue("(N)", PyBytes_FromStringAndSize(item, size)));
  if (!values) return PyErr_Format(PyExc_ValueError, "Unable to convert item to object");
  if (PyTuple_Size(values) == 1) Py_SETREF(values, Py_NewRef(PyTuple_GET_ITEM(values, 0)));
  return values;
}

PYXC_COLD int pyxc_item_set(char* item, const pyxc_element* element, const char* format, Py_ssize_t size,
                            PyObject* value) {
  if (!element && strcmp(format, "O") == 0) element = &object_element;
  if (element) return set_typed(item, element, value);
  PyObject* bytes = call_struct(format, "pack", PyTuple_Check(value) ? Py_NewRef(value) : PyTuple_Pack(1, value));
  if (!bytes) return -1;
  memset(item, 0, (size_t)size);
  memcpy(item, PyBytes_AS_STRING(bytes), (size_t)Py_MIN(size, PyBytes_GET_SIZE(bytes)));
  Py_DECREF(bytes);
  return 0;
}
