// The module `native` of the Numba interface, and its small functions.
#include "interface.h"
#include "pyxc/ndarray.h"
#include "pyxc/numba.h"

int (*pyxc_numba_classify)(PyObject*, pyxc_ndarray_kind*) = pyxc_ndarray_classify;

static PyObject* set_classifier(PyObject* Py_UNUSED(module), PyObject* address) {
  void* function = PyLong_AsVoidPtr(address);
  if (!function) return NULL;
  pyxc_numba_classify = (int (*)(PyObject*, pyxc_ndarray_kind*))function;
  Py_RETURN_NONE;
}

static PyObject* classify_array(PyObject* Py_UNUSED(module), PyObject* value) {
  pyxc_ndarray_kind array;
  if (!pyxc_numba_classify(value, &array)) Py_RETURN_NONE;
  return Py_BuildValue("CiiCO", (int)array.kind, (int)array.itemsize, (int)array.axes, (int)array.layout,
                       array.is_read_only ? Py_True : Py_False);
}

static PyObject* freeze_global(PyObject* Py_UNUSED(module), PyObject* arguments) {
  unsigned long long address;
  PyObject* value;
  if (!PyArg_ParseTuple(arguments, "KO", &address, &value)) return NULL;
  if (((int (*)(PyObject*))(uintptr_t)address)(value) < 0) return NULL;
  Py_RETURN_NONE;
}

static PyObject* thread_limit(PyObject* Py_UNUSED(module), PyObject* arguments) {
  int count;
  return PyArg_ParseTuple(arguments, "i", &count) ? PyLong_FromLong(pyxc_thread_limit(count)) : NULL;
}

int pyxc_numba_fill_native(PyObject* module) {
  static PyMethodDef functions[] = {
      {"classify_array", classify_array, METH_O, NULL},
      {"freeze_global", freeze_global, METH_VARARGS, NULL},
      {"learn_numpy", pyxc_numba_learn_numpy, METH_VARARGS, NULL},
      {"make_ufunc", pyxc_numba_make_ufunc, METH_VARARGS, NULL},
      {"set_classifier", set_classifier, METH_O, NULL},
      {"thread_limit", thread_limit, METH_VARARGS, NULL},
      {NULL, NULL, 0, NULL},
  };
  PyObject* dispatcher = pyxc_numba_dispatcher_class();
  if (!dispatcher || PyModule_AddObjectRef(module, "BaseDispatcher", dispatcher) < 0) return -1;
  return PyModule_AddFunctions(module, functions);
}
