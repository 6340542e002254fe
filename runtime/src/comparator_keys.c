// The stand-ins of comparator_keys.h.
#include "comparator_keys.h"

#include "function_private.h"
#include "invocation.h"
#include "operands.h"

typedef struct {
  PyObject_HEAD PyObject* function;
  PyObject* item;
} stand_in;

static PyObject* compare_stand_ins(PyObject* left, PyObject* right, int operation) {
  PyObject* items[] = {NULL, ((stand_in*)left)->item, ((stand_in*)right)->item};
  PyObject* order = pyxc_invoke(((stand_in*)left)->function, NULL, items + 1, 2);
  if (!order) return NULL;
  const operand known = object_operand(order);
  PyObject* result;
  if (known.kind != OPERAND_OTHER && operation == Py_LT) {
    result = Py_NewRef(as_double(known) < 0 ? Py_True : Py_False);
  } else {
    PyObject* zero = PyLong_FromLong(0);
    result = PyObject_RichCompare(order, zero, operation);
    Py_DECREF(zero);
  }
  Py_DECREF(order);
  return result;
}

PyObject** pyxc_comparator_keys(PyObject* function, PyObject** items, Py_ssize_t count) {
  static PyTypeObject type;
  if (!pyxc_type_is_ready(&type)) {
    pyxc_type_start(&type, "pyxc.sort_key", sizeof(stand_in), 0);
    type.tp_richcompare = compare_stand_ins;
    if (PyType_Ready(&type) < 0) return NULL;
  }
  PyObject** keys = PyMem_Calloc((size_t)count, sizeof(PyObject*) + sizeof(stand_in));
  if (!keys) return (PyObject**)PyErr_NoMemory();
  stand_in* next = (stand_in*)(keys + count);
  for (Py_ssize_t index = 0; index < count; ++index, ++next) {
    *next = (stand_in){.function = function, .item = items[index]};
    pyxc_start_unfreed(keys[index] = (PyObject*)next, &type);
  }
  return keys;
}
