// Makes NumPy ufuncs of kernels, through the table of NumPy's C interface.
#include <string.h>

#include "interface.h"
#include "pyxc/traceback.h"

typedef void (*numpy_loop)(char** data, const Py_ssize_t* dimensions, const Py_ssize_t* steps, void* context);
typedef int (*kernel_loop)(char** data, const Py_ssize_t* dimensions, const Py_ssize_t* steps, PyObject* kernel);
typedef PyObject* (*numpy_ufunc_maker)(numpy_loop* loops, void** contexts, const char* types, int loop_count,
                                       int inputs, int outputs, int identity, const char* name, const char* doc,
                                       int unused, const char* layout);
enum { FROM_FUNC_AND_DATA_AND_SIGNATURE = 31 };  // Its place in the table.

typedef struct {
  kernel_loop compiled;  // Null until it has been found.
  PyObject* kernel;
  int number, operand_count, dimension_count, step_count;
} loop_context;

static PyObject* tuple_of_words(const void* words, int count) {
  PyObject* tuple = PyTuple_New(count);
  for (int index = 0; tuple && index < count; ++index) {
    Py_ssize_t word;
    memcpy(&word, (const char*)words + index * sizeof word, sizeof word);
    PyObject* item = PyLong_FromSsize_t(word);
    PyTuple_SET_ITEM(tuple, index, item);
    if (!item) Py_CLEAR(tuple);
  }
  return tuple;
}

// Gives null if Python has done the work, or has failed.
static PYXC_COLD kernel_loop ask_python(loop_context* context, char** data, const Py_ssize_t* dimensions,
                                        const Py_ssize_t* steps) {
  const PyGILState_STATE state = PyGILState_Ensure();
  PyObject* address = PyObject_CallMethod(
      context->kernel, "_run_loop", "iNNN", context->number, tuple_of_words(data, context->operand_count),
      tuple_of_words(dimensions, context->dimension_count), tuple_of_words(steps, context->step_count));
  const kernel_loop compiled = address && address != Py_None ? (kernel_loop)PyLong_AsVoidPtr(address) : NULL;
  Py_XDECREF(address);
  __atomic_store_n(&context->compiled, compiled, __ATOMIC_RELEASE);
  PyGILState_Release(state);
  return compiled;
}

// NumPy looks for an exception only when all of its calls are over.
static void run_loop(char** data, const Py_ssize_t* dimensions, const Py_ssize_t* steps, void* given) {
  loop_context* context = given;
  if (pyxc_error_occurred_nogil()) return;
  kernel_loop compiled = __atomic_load_n(&context->compiled, __ATOMIC_ACQUIRE);
  if (!compiled) compiled = ask_python(context, data, dimensions, steps);
  if (compiled) compiled(data, dimensions, steps, context->kernel);
}

PyObject* pyxc_numba_make_ufunc(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject* capsule;
  const char *name, *doc, *types, *layout;
  Py_ssize_t type_count;
  int inputs, outputs, identity;
  loop_context first = {0};
  if (!PyArg_ParseTuple(arguments, "OOssiiy#iziii", &capsule, &first.kernel, &name, &doc, &inputs, &outputs, &types,
                        &type_count, &identity, &layout, &first.dimension_count, &first.step_count, &first.number)) {
    return NULL;
  }
  void** api = PyCapsule_GetPointer(capsule, NULL);
  if (!api) return NULL;
  first.operand_count = inputs + outputs;
  const Py_ssize_t count = type_count / first.operand_count;
  PyObject* storage = PyByteArray_FromStringAndSize(
      NULL, count * (Py_ssize_t)(sizeof(loop_context) + sizeof(numpy_loop) + sizeof(void*)));
  if (!storage) return NULL;
  loop_context* contexts = (loop_context*)PyByteArray_AS_STRING(storage);
  numpy_loop* loops = (numpy_loop*)(contexts + count);
  void** pointers = (void**)(loops + count);
  for (int index = 0; index < count; ++index) {
    contexts[index] = first;
    contexts[index].number += index;
    loops[index] = run_loop;
    pointers[index] = &contexts[index];
  }
  // NumPy copies none of the texts, so the arguments that hold them are part of the storage.
  PyObject* ufunc = ((numpy_ufunc_maker)api[FROM_FUNC_AND_DATA_AND_SIGNATURE])(
      loops, pointers, types, (int)count, inputs, outputs, identity, name, doc, 0, layout);
  return Py_BuildValue("N(NO)", ufunc, storage, arguments);
}
