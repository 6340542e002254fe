// Two kernels, described by hand as the compiler describes them, so that the runtime can be tested by itself.
#include "pyxc/device_runtime.h"
#include "pyxc/ndarray.h"

enum { INDEX_LINE = 7, RAISE_LINE = 9 };

// scale: target[i] = factor * source[i] for each i of target. It raises if factor is negative.
typedef struct {
  pyxc_view1 source, target;
  double factor;
} scale_arguments;

// reverse: turns each block's part of `values` round, and adds the number of threads that have a positive value. The
// threads past the end leave before the barrier.
typedef struct {
  pyxc_view1 values;
} reverse_arguments;

static const char* const kernel_sources[] = {"by_hand.py"};

#define ITEM(view, index) (*(double*)((view).data + (index) * (view).strides[0]))

// Gives whether the thread fails.
static int scale_one(const scale_arguments* given) {
  const long index = (long)pyxc_block_index(0) * pyxc_block_size(0) + pyxc_thread_index(0);
  if (index >= given->target.shape[0]) return 0;
  if (given->factor < 0 || index >= given->source.shape[0]) return 1;
  ITEM(given->target, index) = given->factor * ITEM(given->source, index);
  return 0;
}

static int scale_on_cpu(void* data) {
  const scale_arguments* given = data;
  if (!scale_one(given)) return 0;
  const PyGILState_STATE gil = PyGILState_Ensure();
  if (given->factor < 0) {
    PyErr_Format(PyExc_ValueError, "the factor is %ld", (long)given->factor);
  } else {
    pyxc_raise_buffer_index(0);
  }
  pyxc_traceback("scale", kernel_sources, given->factor < 0 ? RAISE_LINE : INDEX_LINE);
  PyGILState_Release(gil);
  return -1;
}

static int reverse_on_cpu(void* data) {
  const reverse_arguments* given = data;
  double* tile = (double*)pyxc_shared_block(PYXC_SHARED_RESERVED);
  const long first = (long)pyxc_block_index(0) * pyxc_block_size(0), own = pyxc_thread_index(0);
  const long count = Py_MIN(pyxc_block_size(0), given->values.shape[0] - first);
  if (own >= count) return 0;
  tile[own] = ITEM(given->values, first + own);
  const int positive = pyxc_barrier_count(tile[own] > 0);
  pyxc_barrier();
  ITEM(given->values, first + pyxc_thread_index(0)) = tile[count - 1 - own] + positive;
  return 0;
}

static pyxc_view1 without_owner(const long* array) {
  return (pyxc_view1){NULL, (char*)array[0], {array[1]}, {array[2]}};
}

static void emulate_scale(void** values) {
  const scale_arguments given = {without_owner(values[0]), without_owner(values[1]), *(double*)values[2]};
  if (!scale_one(&given)) return;
  **(pyxc_device_fault**)values[3] = given.factor < 0
                                         ? (pyxc_device_fault){PYXC_DEVICE_RAISED, RAISE_LINE, {(long)given.factor}}
                                         : (pyxc_device_fault){PYXC_DEVICE_INDEX, INDEX_LINE};
}

static void emulate_reverse(void** values) { reverse_on_cpu(&(reverse_arguments){without_owner(values[0])}); }

static const pyxc_emulated_kernel emulated_kernels[] = {{emulate_scale, "scale"}, {emulate_reverse, "reverse"}, {0}};

#define AS_TEXT(...) #__VA_ARGS__
// clang-format off
static const char kernels_for_opencl[] = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" AS_TEXT(
  typedef struct { long data, extent, stride; } array;
  typedef struct { int kind, position; long values[6]; } fault;
  __global double* item(__global char* buffer, array view, long index) {
    return (__global double*)(buffer + view.data + index * view.stride);
  }
  __kernel void scale(__global char* from, array source, __global char* to, array target, double factor,
                      __global fault* first, __local long* shared) {
    const long index = get_global_id(0);
    if (index >= target.extent) return;
    if (factor >= 0 && index < source.extent) {
      *item(to, target, index) = factor * *item(from, source, index);
    } else if (atomic_cmpxchg(&first->kind, 0, factor < 0 ? 3 : 1) == 0) {
      first->position = factor < 0 ? 9 : 7;
      first->values[0] = factor < 0 ? (long)factor : 0;
    }
  }
  __kernel void reverse(__global char* buffer, array values, __global fault* first, __local long* shared) {
    __local double* tile = (__local double*)(shared + 2);
    const long start = get_group_id(0) * get_local_size(0), own = get_local_id(0);
    const long count = min((long)get_local_size(0), values.extent - start);
    if (own < count) tile[own] = *item(buffer, values, start + own);
    barrier(CLK_LOCAL_MEM_FENCE);
    int positive = 0;
    for (long each = 0; each < count; each++) positive += tile[each] > 0;
    if (own < count) *item(buffer, values, start + own) = tile[count - 1 - own] + positive;
  }
);
// clang-format on

const pyxc_device_images pyxc_images = {"the stand-in has the kernels", kernels_for_opencl, emulated_kernels};

static const pyxc_device_exception kernel_exceptions[] = {{&PyExc_ValueError, "the factor is %ld"}};
static const pyxc_device_program kernel_program = {&pyxc_images, kernel_exceptions, kernel_sources};
static const pyxc_device_program program_without_targets = {NULL, kernel_exceptions, kernel_sources};

static const pyxc_kernel_parameter scale_parameters[] = {{offsetof(scale_arguments, source), 8, 1, 0},
                                                         {offsetof(scale_arguments, target), 8, 1, 1},
                                                         {offsetof(scale_arguments, factor), 8, -1, 0}};
static const pyxc_kernel_parameter reverse_parameters[] = {{0, 8, 1, 1}};

static pyxc_device_kernel scale_kernels[] = {
    {&kernel_program, "scale", "scale", scale_parameters, 3, 16, 0, 1, scale_on_cpu, NULL},
    {&program_without_targets, "scale", "scale", scale_parameters, 3, 16, 0, 1, scale_on_cpu, NULL}};
static pyxc_device_kernel reverse_kernel = {&kernel_program, "reverse", "reverse", reverse_parameters, 1, 16, 1, 0,
                                            reverse_on_cpu,  NULL};

static int take_array(pyxc_view1* view, PyObject* object, int demands) {
  *view = pyxc_device_array_acquire(pyxc_view1, object, 'f', 8, demands);
  return view->owner != NULL;
}
