// NVIDIA's GPUs, through the driver's library. Each is used in its primary context, as PyTorch and CuPy use it.
#include "cuda_interface.h"
#include "library.h"

enum { PYXC_CUDA_CONSTANTS(PYXC_CONSTANT_VALUE) };
// A kernel must ask for more shared memory than this.
enum { USUAL_SHARED_BYTES = 48 << 10 };

static struct { PYXC_CUDA_FUNCTIONS(PYXC_FUNCTION_MEMBER) } cuda;

static pyxc_device_error cuda_error(const char* call, cuda_result result) {
  if (PYXC_LIKELY(result == 0)) return NULL;
  const char *name = NULL, *meaning = NULL;
  cuda.cuGetErrorName(result, &name);
  cuda.cuGetErrorString(result, &meaning);
  return pyxc_device_error_of("%s failed with %s (%s)", call, name ? name : "an unknown error",
                              meaning ? meaning : "?");
}

#define CALL(function, ...) cuda_error(#function, cuda.function(__VA_ARGS__))

// The thread's own context, which is another library's current device, is left as it was.
#define RESULT_ON(device, function, ...)                           \
  __extension__({                                                  \
    cuda_result outcome = cuda.cuCtxPushCurrent_v2((device)->own); \
    if (outcome == 0) {                                            \
      outcome = cuda.function(__VA_ARGS__);                        \
      cuda_context popped;                                         \
      cuda.cuCtxPopCurrent_v2(&popped);                            \
    }                                                              \
    outcome;                                                       \
  })
#define CALL_ON(device, function, ...) cuda_error(#function, RESULT_ON(device, function, __VA_ARGS__))

static const void* cuda_image(const pyxc_device_images* images) { return images->cuda; }

static pyxc_device_error cuda_start(int* count) {
  static const char* const names[] = {PYXC_CUDA_FUNCTIONS(PYXC_FUNCTION_NAME) NULL};
  pyxc_device_error error = pyxc_open_library("libcuda.so.1", names, &cuda);
  if (!error) error = CALL(cuInit, 0);
  return error ? error : CALL(cuDeviceGetCount, count);
}

static pyxc_device_error cuda_open(pyxc_device* device) {
  const struct {
    unsigned attribute;
    int* value;
  } facts[] = {
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &device->most_threads},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &device->most_shared_bytes},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &device->processors},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &device->capability[0]},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &device->capability[1]},
  };
  int handle = 0;
  cuda_context context = NULL;
  pyxc_device_error error = CALL(cuDeviceGet, &handle, device->number);
  if (!error) error = CALL(cuDeviceGetName, device->name, (int)sizeof device->name, handle);
  for (size_t index = 0; !error && index < sizeof facts / sizeof *facts; index++) {
    error = CALL(cuDeviceGetAttribute, facts[index].value, facts[index].attribute, handle);
  }
  if (!error) error = CALL(cuDevicePrimaryCtxRetain, &context, handle);
  device->most_shared_bytes = Py_MAX(device->most_shared_bytes, USUAL_SHARED_BYTES);
  device->spare_limit = (size_t)1 << 30;
  device->own = context;
  return error;
}

static pyxc_device_error cuda_locate(const char* address, int* number) {
  return CALL(cuPointerGetAttribute, number, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, (uintptr_t)address);
}

// Pinned memory has the same address on the device, as it does in every 64-bit process.
static pyxc_device_error cuda_allocate(pyxc_device* device, size_t size, int is_pinned, pyxc_device_block* block) {
  void* pinned = NULL;
  cuda_address address = 0;
  const cuda_result result =
      is_pinned ? RESULT_ON(device, cuMemHostAlloc, &pinned, size, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP)
                : RESULT_ON(device, cuMemAlloc_v2, &address, size);
  *block = (pyxc_device_block){result != 0 ? NULL : is_pinned ? pinned : (char*)(uintptr_t)address, NULL, is_pinned};
  return result == CUDA_ERROR_OUT_OF_MEMORY ? NULL : cuda_error(is_pinned ? "cuMemHostAlloc" : "cuMemAlloc", result);
}

static void cuda_release(pyxc_device* device, const pyxc_device_block* block) {
  if (block->host_can_use) {
    RESULT_ON(device, cuMemFreeHost, block->address);
  } else {
    RESULT_ON(device, cuMemFree_v2, (uintptr_t)block->address);
  }
}

static pyxc_device_error cuda_measure_memory(pyxc_device* device, size_t* unused, size_t* total) {
  return CALL_ON(device, cuMemGetInfo_v2, unused, total);
}

static pyxc_device_error cuda_copy(pyxc_device* device, void* stream, pyxc_device_place to, pyxc_device_place from,
                                   size_t size) {
  if (!from.block) return CALL_ON(device, cuMemcpyHtoDAsync_v2, (uintptr_t)to.address, from.address, size, stream);
  if (!to.block) return CALL_ON(device, cuMemcpyDtoHAsync_v2, to.address, (uintptr_t)from.address, size, stream);
  return CALL_ON(device, cuMemcpyDtoDAsync_v2, (uintptr_t)to.address, (uintptr_t)from.address, size, stream);
}

static pyxc_device_error cuda_zero(pyxc_device* device, void* stream, const pyxc_device_block* block, size_t size) {
  return CALL_ON(device, cuMemsetD8Async, (uintptr_t)block->address, 0, size, stream);
}

static pyxc_device_error cuda_load(pyxc_device* device, const void* image, void** program) {
  return CALL_ON(device, cuModuleLoadData, (cuda_module*)program, image);
}

static pyxc_device_error cuda_find_entry(pyxc_device* device, void* program, const char* name, void** entry) {
  return CALL_ON(device, cuModuleGetFunction, (cuda_function*)entry, program, name);
}

static pyxc_device_error cuda_launch(pyxc_device* device, void* stream, const pyxc_device_job* job) {
  const pyxc_grid_shape* shape = &job->shape;
  if (shape->shared_bytes > USUAL_SHARED_BYTES) {
    const pyxc_device_error error = CALL_ON(device, cuFuncSetAttribute, job->entry,
                                            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, device->most_shared_bytes);
    if (error) return error;
  }
  const int count = job->kernel->parameter_count;
  void* values[count + 1];
  for (int index = 0; index < count; index++) values[index] = job->arguments[index].value;
  char* fault = job->fault->address;
  values[count] = &fault;
  return CALL_ON(device, cuLaunchKernel, job->entry, shape->blocks[0], shape->blocks[1], shape->blocks[2],
                 shape->threads[0], shape->threads[1], shape->threads[2], shape->shared_bytes, stream, values, NULL);
}

static pyxc_device_error cuda_new_stream(pyxc_device* device, void** stream) {
  return CALL_ON(device, cuStreamCreate, (cuda_stream*)stream, CU_STREAM_DEFAULT);
}

static pyxc_device_error cuda_finish(pyxc_device* device, void* stream) {
  return CALL_ON(device, cuStreamSynchronize, stream);
}

static void cuda_drop_event(pyxc_device* device, void* event) { RESULT_ON(device, cuEventDestroy_v2, event); }

static pyxc_device_error cuda_record(pyxc_device* device, void* stream, void** event) {
  cuda_event made = NULL;
  pyxc_device_error error = CALL_ON(device, cuEventCreate, &made, CU_EVENT_DEFAULT);
  if (!error && (error = CALL_ON(device, cuEventRecord, made, stream))) cuda_drop_event(device, made);
  if (!error) *event = made;
  return error;
}

static pyxc_device_error cuda_delay(pyxc_device* device, void* stream, void* event) {
  return CALL_ON(device, cuStreamWaitEvent, stream, event, 0);
}

static pyxc_device_error cuda_await(pyxc_device* device, void* event, int* has_passed) {
  if (!has_passed) return CALL_ON(device, cuEventSynchronize, event);
  const cuda_result result = RESULT_ON(device, cuEventQuery, event);
  *has_passed = result == 0;
  return result == CUDA_ERROR_NOT_READY ? NULL : cuda_error("cuEventQuery", result);
}

static pyxc_device_error cuda_elapsed(pyxc_device* device, void* start, void* end, double* milliseconds) {
  float elapsed = 0;
  const pyxc_device_error error = CALL_ON(device, cuEventElapsedTime, &elapsed, start, end);
  *milliseconds = elapsed;
  return error;
}

const pyxc_device_driver pyxc_cuda_driver = {
    .name = "cuda",
    .image = cuda_image,
    .start = cuda_start,
    .open = cuda_open,
    .locate = cuda_locate,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .measure_memory = cuda_measure_memory,
    .copy = cuda_copy,
    .zero = cuda_zero,
    .load = cuda_load,
    .find_entry = cuda_find_entry,
    .launch = cuda_launch,
    .new_stream = cuda_new_stream,
    .finish = cuda_finish,
    .record = cuda_record,
    .delay = cuda_delay,
    .await = cuda_await,
    .elapsed = cuda_elapsed,
    .drop_event = cuda_drop_event,
};
