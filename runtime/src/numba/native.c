// The module `native` of the Numba interface, and its small functions.
#include "interface.h"
#include "pyxc/ndarray.h"

// After Python.h, which asks for the GNU extensions.
#include <dlfcn.h>

static PyObject* classify_array(PyObject* Py_UNUSED(module), PyObject* value) {
  pyxc_ndarray_kind array;
  if (!pyxc_ndarray_classify(value, &array)) Py_RETURN_NONE;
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

// Only modules with a parallel loop link OpenMP, and the one that holds the interface may have none.
static void* find_openmp(void) {
  static const char* const names[] = {"libgomp.so.1", "libomp.so.5", "libomp.so"};
  Dl_info own;
  void* library = dladdr((void*)find_openmp, &own) ? dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (library && dlsym(library, "omp_get_max_threads")) return library;
  for (int loads = 0; loads < 2; ++loads) {
    for (size_t index = 0; index < sizeof names / sizeof *names; ++index) {
      if ((library = dlopen(names[index], loads ? RTLD_LAZY : RTLD_LAZY | RTLD_NOLOAD))) return library;
    }
  }
  return NULL;
}

static PyObject* thread_limit(PyObject* Py_UNUSED(module), PyObject* count) {
  static void* openmp;
  const long wanted = PyLong_AsLong(count);
  if (wanted == -1 && PyErr_Occurred()) return NULL;
  if (!openmp && !(openmp = find_openmp())) return PyLong_FromLong(1);
  if (wanted > 0) ((void (*)(int))dlsym(openmp, "omp_set_num_threads"))((int)wanted);
  return PyLong_FromLong(((int (*)(void))dlsym(openmp, "omp_get_max_threads"))());
}

int pyxc_numba_fill_native(PyObject* module) {
  static PyMethodDef functions[] = {
      {"classify_array", classify_array, METH_O, NULL},
      {"freeze_global", freeze_global, METH_VARARGS, NULL},
      {"learn_numpy", pyxc_numba_learn_numpy, METH_VARARGS, NULL},
      {"make_ufunc", pyxc_numba_make_ufunc, METH_VARARGS, NULL},
      {"thread_limit", thread_limit, METH_O, NULL},
      {NULL, NULL, 0, NULL},
  };
  PyObject* dispatcher = pyxc_numba_dispatcher_class();
  if (!dispatcher || PyModule_AddObjectRef(module, "BaseDispatcher", dispatcher) < 0) return -1;
  return PyModule_AddFunctions(module, functions);
}
