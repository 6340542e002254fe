// Sums up the types of arguments without making an object. It follows `type_of` in runtime/numba/values.py.
#include "../lookups.h"
#include "../numpy_layout.h"
#include "interface.h"
#include "pyxc/ndarray.h"

static PyTypeObject *ndarray_class, *scalar_class, *dtype_class, *date_class, *span_class;

PyObject* pyxc_numba_learn_numpy(PyObject* Py_UNUSED(module), PyObject* arguments) {
  if (!PyArg_ParseTuple(arguments, "O!O!O!O!O!", &PyType_Type, &ndarray_class, &PyType_Type, &scalar_class,
                        &PyType_Type, &dtype_class, &PyType_Type, &date_class, &PyType_Type, &span_class)) {
    return NULL;
  }
  Py_INCREF(arguments);
  Py_RETURN_NONE;
}

// These are odd, and an address is even.
enum {
  ARRAY = 1,
  SIGNED = 3,
  UNSIGNED = 5,
  TRUTH = 7,
  TEXT = 9,
  LIST = 11,
  SET = 13,
  SLICE = 15,
  SAME_OBJECT = 17,
  TIME = 19,
  TIMES = 21
};
enum { TAG_BITS = 8 };

PYXC_INLINE int add_word(pyxc_fingerprint* print, uintptr_t word) {
  if (print->length == PYXC_FINGERPRINT_WORDS) return 0;
  print->words[print->length++] = word;
  return 1;
}

static int add_address(pyxc_fingerprint* print, void* object) {
  return (!print->kept || PyList_Append(print->kept, object) == 0) && add_word(print, (uintptr_t)object);
}

static int add_times_or_class(pyxc_fingerprint* print, PyObject* value);

PYXC_INLINE int add_array_or_class(pyxc_fingerprint* print, PyObject* value) {
  pyxc_ndarray_kind array;
  if (!pyxc_numba_classify(value, &array)) return add_times_or_class(print, value);
  uintptr_t word = (uintptr_t)array.kind;
  word = word << 8 | (uintptr_t)array.layout;
  word = word << 8 | (uintptr_t)array.itemsize;
  word = word << 8 | (uintptr_t)array.axes;
  word = word << 1 | (array.is_read_only != 0);
  return add_word(print, word << TAG_BITS | ARRAY);
}

static int add_integer(pyxc_fingerprint* print, PyObject* value, int by_value) {
  int overflow;
  uintptr_t bits = (uintptr_t)PyLong_AsLongLongAndOverflow(value, &overflow);
  if (overflow && (bits = PyLong_AsUnsignedLongLong(value)) == (uintptr_t)-1 && PyErr_Occurred()) return 0;
  return add_word(print, PyBool_Check(value) ? TRUTH
                         : overflow          ? UNSIGNED
                                             : SIGNED) &&
         (!by_value || add_word(print, bits));
}

static int add_text(pyxc_fingerprint* print, PyObject* value, int by_value) {
  if (!add_word(print, TEXT)) return 0;
  if (!by_value) return 1;
  Py_INCREF(value);
  PyUnicode_InternInPlace(&value);
  const int added = add_address(print, value);
  Py_DECREF(value);
  return added;
}

static int is_time_dtype(const void* dtype) {
  const char kind = ((const numpy_dtype*)dtype)->kind;
  return kind == 'M' || kind == 'm';
}

// Each array of times may have a dtype object of its own, so the spelling is what counts.
static int add_time_dtype(pyxc_fingerprint* print, PyObject* dtype) {
  PyObject* spelling = PyObject_GetAttr(dtype, PYXC_INTERNED("str"));
  const int added = spelling && add_address(print, Py_TYPE(dtype)) && add_text(print, spelling, 1);
  Py_XDECREF(spelling);
  return added;
}

static int add_times_or_class(pyxc_fingerprint* print, PyObject* value) {
  if (!add_address(print, Py_TYPE(value))) return 0;
  const numpy_array* array = pyxc_as_numpy_array(value);
  if (!array || !is_time_dtype(array->dtype)) return 1;
  const uintptr_t flags = (uintptr_t)(array->flags & (NUMPY_C_ORDER | NUMPY_FORTRAN_ORDER | NUMPY_WRITABLE));
  const uintptr_t word = (flags << 8 | (uintptr_t)array->axes) << 1 | (array->flags < 0);
  return add_word(print, word << TAG_BITS | TIMES) && add_time_dtype(print, (PyObject*)array->dtype);
}

static int add_scalar(pyxc_fingerprint* print, PyObject* value) {
  PyTypeObject* type = Py_TYPE(value);
  if (!add_address(print, type)) return 0;
  if (!PyType_IsSubtype(type, date_class) && !PyType_IsSubtype(type, span_class)) return 1;
  PyObject* dtype = PyObject_GetAttr(value, PYXC_INTERNED("dtype"));
  const int added = dtype && add_word(print, TIME) && add_time_dtype(print, dtype);
  Py_XDECREF(dtype);
  return added;
}

static int add_value(pyxc_fingerprint* print, PyObject* value, int by_value);

static int add_first_item(pyxc_fingerprint* print, PyObject* container) {
  if (!add_word(print, PyList_Check(container) ? LIST : SET)) return 0;
  PyObject* iterator = PyObject_GetIter(container);
  PyObject* item = iterator ? PyIter_Next(iterator) : NULL;
  const int added = item && add_value(print, item, 0);
  Py_XDECREF(item);
  Py_XDECREF(iterator);
  return added;
}

// A typed container may make a new object of its type each time, so the name is what counts.
static int add_other(pyxc_fingerprint* print, PyObject* value) {
  PyObject* declared = pyxc_attribute_if_any(value, PYXC_INTERNED("_numba_type_"));
  PyObject* name = declared ? pyxc_attribute_if_any(declared, PYXC_INTERNED("name")) : NULL;
  int added = !PyErr_Occurred();
  if (added && name && PyUnicode_Check(name)) {
    added = add_address(print, Py_TYPE(value)) && add_text(print, name, 1);
  } else if (added) {
    added = add_array_or_class(print, value);
  }
  Py_XDECREF(name);
  Py_XDECREF(declared);
  return added;
}

// Each level of a nested value adds a word first, which bounds the recursion.
static int add_value(pyxc_fingerprint* print, PyObject* value, int by_value) {
  PyTypeObject* type = Py_TYPE(value);
  if (PyLong_Check(value)) return add_integer(print, value, by_value);
  if (PyUnicode_Check(value)) return add_text(print, value, by_value);
  if (PyTuple_Check(value)) {
    if (!add_address(print, type) || !add_word(print, (uintptr_t)PyTuple_GET_SIZE(value))) return 0;
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(value); ++index) {
      if (!add_value(print, PyTuple_GET_ITEM(value, index), by_value)) return 0;
    }
    return 1;
  }
  if (value == Py_None || PyFloat_Check(value) || PyComplex_Check(value)) return add_address(print, type);
  if (PyType_IsSubtype(type, scalar_class)) return add_scalar(print, value);
  if (type == ndarray_class) return add_array_or_class(print, value);
  if (PyList_Check(value) || PySet_Check(value)) return add_first_item(print, value);
  if (PySlice_Check(value)) {
    return add_word(print, (uintptr_t)(((PySliceObject*)value)->step == Py_None) << TAG_BITS | SLICE);
  }
  if (PyType_IsSubtype(type, dtype_class) && is_time_dtype(value)) return add_time_dtype(print, value);
  if (type->tp_call || PyModule_Check(value) || PyType_IsSubtype(type, dtype_class)) {
    return add_word(print, SAME_OBJECT) && add_address(print, value);
  }
  return add_other(print, value);
}

int pyxc_fingerprint_take(pyxc_fingerprint* print, PyObject* const* arguments, Py_ssize_t count, uint64_t by_value) {
  print->length = 0;
  for (Py_ssize_t index = 0; index < count; ++index) {
    PyObject* value = arguments[index];
    const int added = Py_IS_TYPE(value, ndarray_class) ? add_array_or_class(print, value)
                      : PyFloat_CheckExact(value)      ? add_word(print, (uintptr_t)&PyFloat_Type)
                                                       : add_value(print, value, by_value >> Py_MIN(index, 63) & 1);
    if (!added) {
      PyErr_Clear();
      return 0;
    }
  }
  return 1;
}
