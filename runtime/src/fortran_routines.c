// Finds BLAS and LAPACK in the library that NumPy is linked with, or else through SciPy; see fortran_routines.h.
#include "fortran_routines.h"

#include <dlfcn.h>

// How builds of BLAS decorate a name. Those with 64-bit integers say so.
static const struct {
  const char* prefix;
  const char* suffix;
  size_t integer_size;
} spellings[] = {{"scipy_", "_64_", 8}, {"", "_64_", 8}, {"scipy_", "_", 4}, {"", "_", 4}};

static PyObject* attribute_of_module(const char* module_name, const char* name) {
  PyObject* module = PyImport_ImportModule(module_name);
  PyObject* value = module ? PyObject_GetAttrString(module, name) : NULL;
  Py_XDECREF(module);
  return value;
}

// A look-up in a loaded module also searches the libraries that it needs.
static void* find_in_numpy(const char* name, size_t* integer_size) {
  PyObject* file = attribute_of_module("numpy.linalg._umath_linalg", "__file__");
  PyObject* path = file ? PyUnicode_EncodeFSDefault(file) : NULL;
  PyObject* is_wide = path ? attribute_of_module("numpy.linalg._umath_linalg", "_ilp64") : NULL;
  void* library = is_wide ? dlopen(PyBytes_AS_STRING(path), RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void* address = NULL;
  for (size_t index = 0; library && !address && index < Py_ARRAY_LENGTH(spellings); ++index) {
    // Where NumPy's integers are wide, a plain name may have either width.
    if (is_wide == Py_True && spellings[index].integer_size != 8) continue;
    char symbol[32];
    snprintf(symbol, sizeof symbol, "%s%s%s", spellings[index].prefix, name, spellings[index].suffix);
    address = dlsym(library, symbol);
    *integer_size = spellings[index].integer_size;
  }
  if (library) dlclose(library);
  Py_XDECREF(is_wide);
  Py_XDECREF(path);
  Py_XDECREF(file);
  PyErr_Clear();
  return address;
}

static void* find_in_scipy(const char* module_name, const char* name, size_t* integer_size) {
  PyObject* table = attribute_of_module(module_name, "__pyx_capi__");
  PyObject* capsule = table ? PyMapping_GetItemString(table, name) : NULL;
  const char* signature = capsule ? PyCapsule_GetName(capsule) : NULL;
  void* address = signature ? PyCapsule_GetPointer(capsule, signature) : NULL;
  if (address) *integer_size = strstr(signature, "int64") ? 8 : 4;
  Py_XDECREF(capsule);
  Py_XDECREF(table);
  PyErr_Clear();
  return address;
}

static PYXC_COLD int find_routine(Routine* routine, int kind) {
  char name[16];
  snprintf(name, sizeof name, "%c%s", "sdcz"[kind], is_complex(kind) ? routine->complex_name : routine->real_name);
  const PyGILState_STATE gil = PyGILState_Ensure();
  size_t integer_size = 0;
  void* address = find_in_numpy(name, &integer_size);
  if (!address) address = find_in_scipy("scipy.linalg.cython_blas", name, &integer_size);
  if (!address) address = find_in_scipy("scipy.linalg.cython_lapack", name, &integer_size);
  if (address) {
    routine->integer_size = integer_size;
    __atomic_store_n(&routine->addresses[kind], address, __ATOMIC_RELEASE);
  } else {
    PyErr_Format(PyExc_ImportError, "%s was not found: install SciPy, or a NumPy that has BLAS and LAPACK", name);
  }
  PyGILState_Release(gil);
  return address ? 0 : -1;
}

int pyxc_routine_prepare(Routine* routine, int kind, int64_t largest) {
  if (!__atomic_load_n(&routine->addresses[kind], __ATOMIC_ACQUIRE) && find_routine(routine, kind) < 0) return -1;
  if (routine->integer_size == 8 || largest <= INT32_MAX) return 0;
  return pyxc_raise_without_gil(PyExc_OverflowError, "array too large for a BLAS with 32-bit integers");
}

// After the declared arguments Fortran takes the length of each character argument, which is always 1 here.
void pyxc_routine_call(const Routine* routine, int kind, const void* const arguments[MOST_ARGUMENTS]) {
  typedef uintptr_t W;
  typedef void Callee(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W);
  W w[MOST_ARGUMENTS];
  int count = 0;
  for (int index = 0; index < MOST_ARGUMENTS; ++index) {
    if (arguments[index]) w[count++] = (W)arguments[index];
  }
  while (count < MOST_ARGUMENTS) w[count++] = 1;
  ((Callee*)routine->addresses[kind])(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
                                      w[13], w[14], w[15], w[16], w[17]);
}

void* pyxc_workspace(int64_t count, size_t size) {
  void* memory = calloc((size_t)Py_MAX(count, 1), size);
  if (!memory) pyxc_raise_without_gil(PyExc_MemoryError, "no memory for the workspace of a matrix operation");
  return memory;
}

int pyxc_raise_without_gil(PyObject* type, const char* message) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PyErr_SetString(type, message);
  PyGILState_Release(gil);
  return -1;
}
