// Any device of OpenCL 1.2 that has doubles. All of a device's streams are one queue.
#include "library.h"
#include "opencl_interface.h"

// After Python.h, which chooses the features of the system headers.
#include <pthread.h>

enum { PYXC_OPENCL_CONSTANTS(PYXC_CONSTANT_VALUE) };
enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, ADDRESS_ALIGNMENT = 256 };

static struct { PYXC_OPENCL_FUNCTIONS(PYXC_FUNCTION_MEMBER) } opencl;

typedef struct {
  opencl_device id;
  opencl_context context;
  opencl_queue queue;
  uint64_t total_bytes, used_bytes;
  pthread_mutex_t launching;  // A kernel's arguments are part of its state.
} opened_queue;

static opened_queue opened[MOST_DEVICES];

static opened_queue* opened_of(const pyxc_device* device) { return &opened[device->number]; }

static pyxc_device_error opencl_error(const char* call, int result) {
  return PYXC_LIKELY(result == 0) ? NULL : pyxc_device_error_of("%s failed with the OpenCL error %d", call, result);
}

#define CALL(function, ...) opencl_error(#function, opencl.function(__VA_ARGS__))
#define ENQUEUE(device, function, ...) CALL(function, opened_of(device)->queue, __VA_ARGS__, 0, NULL, NULL)

// 0 if the device does not say.
#define FACT(type, id, name)                                    \
  __extension__({                                               \
    type fact = 0;                                              \
    opencl.clGetDeviceInfo(id, name, sizeof fact, &fact, NULL); \
    fact;                                                       \
  })

static const void* opencl_image(const pyxc_device_images* images) { return images->opencl; }

static void add_devices(opencl_platform platform, uint64_t kind, int* count) {
  opencl_device found[MOST_DEVICES];
  unsigned found_count = 0;
  if (opencl.clGetDeviceIDs(platform, kind, MOST_DEVICES, found, &found_count) != 0) return;
  for (unsigned index = 0; index < Py_MIN(found_count, MOST_DEVICES) && *count < MOST_DEVICES; index++) {
    if (FACT(uint64_t, found[index], CL_DEVICE_DOUBLE_FP_CONFIG) != 0) opened[(*count)++].id = found[index];
  }
}

static pyxc_device_error opencl_start(int* count) {
  static const char* const names[] = {PYXC_OPENCL_FUNCTIONS(PYXC_FUNCTION_NAME) NULL};
  static const uint64_t kinds[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU};
  const pyxc_device_error error = pyxc_open_library("libOpenCL.so.1", names, &opencl);
  if (error) return error;
  opencl_platform platforms[MOST_PLATFORMS];
  unsigned platform_count = 0;
  if (opencl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != 0)
    return "no OpenCL platform is installed";
  for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
    for (unsigned index = 0; index < Py_MIN(platform_count, MOST_PLATFORMS); index++) {
      add_devices(platforms[index], kinds[kind], count);
    }
  }
  return *count > 0 ? NULL : "no OpenCL device has double precision";
}

static pyxc_device_error opencl_open(pyxc_device* device) {
  opened_queue* own = opened_of(device);
  int result = 0;
  own->context = opencl.clCreateContext(NULL, 1, &own->id, NULL, NULL, &result);
  if (result != 0) return opencl_error("clCreateContext", result);
  own->queue = opencl.clCreateCommandQueue(own->context, own->id, CL_QUEUE_PROFILING_ENABLE, &result);
  if (result != 0) return opencl_error("clCreateCommandQueue", result);
  pthread_mutex_init(&own->launching, NULL);
  own->total_bytes = FACT(uint64_t, own->id, CL_DEVICE_GLOBAL_MEM_SIZE);
  char name[1024] = "";
  opencl.clGetDeviceInfo(own->id, CL_DEVICE_NAME, sizeof name, name, NULL);
  snprintf(device->name, sizeof device->name, "%.*s", (int)sizeof device->name - 1, name);
  const size_t threads = FACT(size_t, own->id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const uint64_t shared_bytes = FACT(uint64_t, own->id, CL_DEVICE_LOCAL_MEM_SIZE);
  device->most_threads = (int)Py_MIN(threads, 1024);
  device->most_shared_bytes = (int)Py_MIN(shared_bytes, INT_MAX);
  device->processors = (int)FACT(unsigned, own->id, CL_DEVICE_MAX_COMPUTE_UNITS);
  device->spare_limit = own->total_bytes / 16;
  return NULL;
}

// A buffer has no address, so it is given a range of its own that the host has no memory at.
static char* invent_address(size_t size) {
  static uintptr_t next = (uintptr_t)1 << 60;
  return (char*)__atomic_fetch_add(&next, (size | (ADDRESS_ALIGNMENT - 1)) + 1, __ATOMIC_RELAXED);
}

static pyxc_device_error opencl_allocate(pyxc_device* device, size_t size, int is_pinned, pyxc_device_block* block) {
  opened_queue* own = opened_of(device);
  *block = (pyxc_device_block){NULL, NULL, 0};
  // A driver may put off finding the memory until its first use.
  if (__atomic_load_n(&own->used_bytes, __ATOMIC_RELAXED) + size > own->total_bytes) return NULL;
  int result = 0;
  opencl_buffer buffer = opencl.clCreateBuffer(own->context, CL_MEM_READ_WRITE, size, NULL, &result);
  if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_RESOURCES || result == CL_OUT_OF_HOST_MEMORY ||
      result == CL_INVALID_BUFFER_SIZE) {
    return NULL;
  }
  if (result != 0) return opencl_error("clCreateBuffer", result);
  __atomic_fetch_add(&own->used_bytes, size, __ATOMIC_RELAXED);
  *block = (pyxc_device_block){invent_address(size), buffer, 0};
  return NULL;
}

static void opencl_release(pyxc_device* device, const pyxc_device_block* block) {
  size_t size = 0;
  opencl.clGetMemObjectInfo(block->handle, CL_MEM_SIZE, sizeof size, &size, NULL);
  __atomic_fetch_sub(&opened_of(device)->used_bytes, size, __ATOMIC_RELAXED);
  opencl.clReleaseMemObject(block->handle);
}

// OpenCL does not tell what other programs use.
static pyxc_device_error opencl_measure_memory(pyxc_device* device, size_t* unused, size_t* total) {
  *total = opened_of(device)->total_bytes;
  *unused = *total - __atomic_load_n(&opened_of(device)->used_bytes, __ATOMIC_RELAXED);
  return NULL;
}

static size_t offset_of(pyxc_device_place place) { return (uintptr_t)place.address - (uintptr_t)place.block->address; }

// A copy to or from the host waits, as CUDA's does for memory that is not pinned.
static pyxc_device_error opencl_copy(pyxc_device* device, void* stream, pyxc_device_place to, pyxc_device_place from,
                                     size_t size) {
  if (!from.block) return ENQUEUE(device, clEnqueueWriteBuffer, to.block->handle, 1, offset_of(to), size, from.address);
  if (!to.block) return ENQUEUE(device, clEnqueueReadBuffer, from.block->handle, 1, offset_of(from), size, to.address);
  return ENQUEUE(device, clEnqueueCopyBuffer, from.block->handle, to.block->handle, offset_of(from), offset_of(to),
                 size);
}

static pyxc_device_error opencl_zero(pyxc_device* device, void* stream, const pyxc_device_block* block, size_t size) {
  static const uint32_t zero = 0;
  return ENQUEUE(device, clEnqueueFillBuffer, block->handle, &zero, size % sizeof zero ? 1 : sizeof zero, 0, size);
}

static pyxc_device_error describe_failed_build(opencl_program program, opencl_device id, int result) {
  size_t size = 0;
  opencl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char* log = calloc(1, size + 1);
  if (log) opencl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  const pyxc_device_error error =
      pyxc_device_error_of("OpenCL cannot compile a module's kernels (error %d)\n%s", result, log ? log : "");
  free(log);
  return error;
}

static pyxc_device_error opencl_load(pyxc_device* device, const void* image, void** loaded) {
  const opened_queue* own = opened_of(device);
  const char* source = image;
  int result = 0;
  opencl_program program = opencl.clCreateProgramWithSource(own->context, 1, &source, NULL, &result);
  if (result != 0) return opencl_error("clCreateProgramWithSource", result);
  const int can_round =
      (FACT(uint64_t, own->id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  const char* options = can_round ? "-w -cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt" : "-w -cl-std=CL1.2";
  result = opencl.clBuildProgram(program, 1, &own->id, options, NULL, NULL);
  *loaded = program;
  if (result == 0) return NULL;
  const pyxc_device_error error = describe_failed_build(program, own->id, result);
  opencl.clReleaseProgram(program);
  return error;
}

static pyxc_device_error opencl_find_entry(pyxc_device* device, void* program, const char* name, void** entry) {
  int result = 0;
  *entry = opencl.clCreateKernel(program, name, &result);
  return opencl_error("clCreateKernel", result);
}

static pyxc_device_error set_arguments(const pyxc_device_job* job) {
  unsigned place = 0;
  pyxc_device_error error = NULL;
  for (int index = 0; !error && index < job->kernel->parameter_count; index++) {
    const pyxc_device_argument* argument = &job->arguments[index];
    uintptr_t value[1 + 2 * PYXC_MAX_AXES];
    memcpy(value, argument->value, argument->size);
    if (argument->block) {
      value[0] -= (uintptr_t)argument->block->address;
      error = CALL(clSetKernelArg, job->entry, place++, sizeof(opencl_buffer), &argument->block->handle);
    }
    if (!error) error = CALL(clSetKernelArg, job->entry, place++, argument->size, value);
  }
  if (!error) error = CALL(clSetKernelArg, job->entry, place++, sizeof(opencl_buffer), &job->fault->handle);
  return error ? error : CALL(clSetKernelArg, job->entry, place, (size_t)job->shape.shared_bytes, NULL);
}

static pyxc_device_error opencl_launch(pyxc_device* device, void* stream, const pyxc_device_job* job) {
  opened_queue* own = opened_of(device);
  size_t all[3], in_block[3];
  for (int axis = 0; axis < 3; axis++) {
    in_block[axis] = (size_t)job->shape.threads[axis];
    all[axis] = in_block[axis] * (size_t)job->shape.blocks[axis];
  }
  pthread_mutex_lock(&own->launching);
  pyxc_device_error error = set_arguments(job);
  if (!error) error = ENQUEUE(device, clEnqueueNDRangeKernel, job->entry, 3, NULL, all, in_block);
  pthread_mutex_unlock(&own->launching);
  return error ? error : CALL(clFlush, own->queue);
}

static pyxc_device_error opencl_finish(pyxc_device* device, void* stream) {
  return CALL(clFinish, opened_of(device)->queue);
}

static pyxc_device_error opencl_record(pyxc_device* device, void* stream, void** event) {
  opencl_queue queue = opened_of(device)->queue;
  const pyxc_device_error error = CALL(clEnqueueMarkerWithWaitList, queue, 0, NULL, (opencl_event*)event);
  return error ? error : CALL(clFlush, queue);
}

static pyxc_device_error opencl_await(pyxc_device* device, void* event, int* has_passed) {
  opencl_event awaited = event;
  if (!has_passed) return CALL(clWaitForEvents, 1, &awaited);
  int status = 0;
  const pyxc_device_error error =
      CALL(clGetEventInfo, awaited, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  *has_passed = status == CL_COMPLETE;
  return error ? error : opencl_error("earlier work", Py_MIN(status, 0));
}

static pyxc_device_error opencl_elapsed(pyxc_device* device, void* start, void* end, double* milliseconds) {
  uint64_t first = 0, second = 0;
  pyxc_device_error error = CALL(clGetEventProfilingInfo, start, CL_PROFILING_COMMAND_END, sizeof first, &first, NULL);
  if (!error) error = CALL(clGetEventProfilingInfo, end, CL_PROFILING_COMMAND_END, sizeof second, &second, NULL);
  *milliseconds = (double)(int64_t)(second - first) / 1e6;
  return error;
}

static void opencl_drop_event(pyxc_device* device, void* event) { opencl.clReleaseEvent(event); }

const pyxc_device_driver pyxc_opencl_driver = {
    .name = "opencl",
    .image = opencl_image,
    .start = opencl_start,
    .open = opencl_open,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .measure_memory = opencl_measure_memory,
    .copy = opencl_copy,
    .zero = opencl_zero,
    .load = opencl_load,
    .find_entry = opencl_find_entry,
    .launch = opencl_launch,
    .finish = opencl_finish,
    .record = opencl_record,
    .await = opencl_await,
    .elapsed = opencl_elapsed,
    .drop_event = opencl_drop_event,
};
