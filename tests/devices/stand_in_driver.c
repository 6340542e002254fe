// A libcuda.so.1 with two devices and the kernels of kernels.h. It puts all work off until something waits for it,
// keeps device memory at addresses that the host cannot use, and aborts when it is misused.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "devices/cuda_interface.h"
#include "pyxc/device/fault.h"

#define DECLARE(result, name, ...) result name(__VA_ARGS__);
#define DEFINE(name, value) name = (value),
PYXC_CUDA_FUNCTIONS(DECLARE)
enum { PYXC_CUDA_CONSTANTS(DEFINE) };

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s: %s\n", __func__, #condition), abort()))
#define DEVICE_MARK (1ULL << 59)

enum { INVALID_VALUE = 1, CAPACITY = 64 << 20, MOST_BLOCKS = 4096, MOST_WORK = 1 << 16 };

// The tests read these.
long used_bytes, allocations, live_events, waits;
cuda_stream awaited_stream, waiting_stream;

struct CUctx_st {
  int number;
} contexts[2] = {{0}, {1}};

static _Thread_local cuda_context current;

// ---- Devices

cuda_result cuInit(unsigned flags) { return getenv("STAND_IN_FAILS") ? 100 : 0; }
cuda_result cuGetErrorName(cuda_result error, const char** text) { return *text = "CUDA_ERROR_OF_STAND_IN", 0; }
cuda_result cuGetErrorString(cuda_result error, const char** text) { return *text = "it was refused", 0; }
cuda_result cuDeviceGetCount(int* count) { return *count = 2, 0; }
cuda_result cuDeviceGet(int* device, int number) { return *device = number, 0; }
cuda_result cuDeviceGetName(char* name, int size, int device) { return snprintf(name, size, "Stand-in"), 0; }
cuda_result cuDevicePrimaryCtxRetain(cuda_context* context, int device) { return *context = &contexts[device], 0; }

cuda_result cuDeviceGetAttribute(int* value, unsigned attribute, int device) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK               ? 1024
           : attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? 100000
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR          ? 9
                                                                                : 0;
  return 0;
}

cuda_result cuCtxPushCurrent_v2(cuda_context context) {
  REQUIRE(context && !current);
  current = context;
  return 0;
}

cuda_result cuCtxPopCurrent_v2(cuda_context* context) {
  REQUIRE(current);
  *context = current;
  current = NULL;
  return 0;
}

// ---- Memory

typedef struct {
  cuda_address start;
  size_t size;
  cuda_context context;
} block;

static block blocks[MOST_BLOCKS];
static int block_count;

static block* block_at(cuda_address address, size_t size) {
  for (block* each = blocks; each < blocks + block_count; each++) {
    if (address >= each->start && address + size <= each->start + each->size) return each;
  }
  return NULL;
}

static void* contents(cuda_address address, size_t size) {
  REQUIRE(block_at(address, size));
  return (void*)(address & ~DEVICE_MARK);
}

static cuda_result allocate(cuda_address* address, size_t size, cuda_address mark) {
  REQUIRE(current && size > 0 && block_count < MOST_BLOCKS);
  if (size > (size_t)(CAPACITY - used_bytes)) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = (cuda_address)memset(malloc(size), 0xff, size) | mark;
  blocks[block_count++] = (block){*address, size, current};
  used_bytes += (long)size;
  allocations++;
  return 0;
}

static cuda_result release(cuda_address address, cuda_address mark) {
  block* found = block_at(address, 1);
  REQUIRE(found && found->start == address && found->context == current && (address & DEVICE_MARK) == mark);
  free(contents(address, 1));
  used_bytes -= (long)found->size;
  *found = blocks[--block_count];
  return 0;
}

cuda_result cuMemAlloc_v2(cuda_address* address, size_t size) { return allocate(address, size, DEVICE_MARK); }
cuda_result cuMemFree_v2(cuda_address address) { return release(address, DEVICE_MARK); }
cuda_result cuMemFreeHost(void* address) { return release((cuda_address)address, 0); }
cuda_result cuMemGetInfo_v2(size_t* unused, size_t* total) { return *unused = (*total = CAPACITY) - used_bytes, 0; }

cuda_result cuMemHostAlloc(void** host, size_t size, unsigned flags) {
  cuda_address address = 0;
  const cuda_result result = allocate(&address, size, 0);
  *host = (void*)address;
  return result;
}

cuda_result cuPointerGetAttribute(void* value, unsigned attribute, cuda_address address) {
  REQUIRE(attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
  if (!block_at(address, 1)) return INVALID_VALUE;
  *(int*)value = block_at(address, 1)->context->number;
  return 0;
}

// ---- Work, which is done in the order in which it came

typedef struct {
  cuda_address data;
  long extent, stride;
} array;

typedef struct work {
  void (*run)(const struct work*);
  cuda_address to, from;
  size_t size;  // Of a copy, or of a block of threads.
  long threads;
  array arrays[2];
  double factor;
} work;

static work queue[MOST_WORK];
static long queued, done;

static cuda_result put_off(work added) {
  REQUIRE(current && queued - done < MOST_WORK);
  queue[queued++ % MOST_WORK] = added;
  return 0;
}

static cuda_result run_until(long count) {
  REQUIRE(current);
  for (; done < count; done++) queue[done % MOST_WORK].run(&queue[done % MOST_WORK]);
  return 0;
}

static void* either_memory(cuda_address address, size_t size) {
  return address & DEVICE_MARK ? contents(address, size) : (void*)address;
}

static void run_copy(const work* job) {
  memcpy(either_memory(job->to, job->size), either_memory(job->from, job->size), job->size);
}

static cuda_result copy_later(cuda_address to, int is_to_device, cuda_address from, int is_from_device, size_t size) {
  REQUIRE(!(to & DEVICE_MARK) == !is_to_device && !(from & DEVICE_MARK) == !is_from_device);
  return put_off((work){run_copy, to, from, size});
}

cuda_result cuMemcpyHtoDAsync_v2(cuda_address to, const void* from, size_t size, cuda_stream stream) {
  return copy_later(to, 1, (cuda_address)from, 0, size);
}

cuda_result cuMemcpyDtoHAsync_v2(void* to, cuda_address from, size_t size, cuda_stream stream) {
  return copy_later((cuda_address)to, 0, from, 1, size);
}

cuda_result cuMemcpyDtoDAsync_v2(cuda_address to, cuda_address from, size_t size, cuda_stream stream) {
  return copy_later(to, 1, from, 1, size);
}

static void run_fill(const work* job) { memset(contents(job->to, job->size), (int)job->from, job->size); }

cuda_result cuMemsetD8Async(cuda_address to, unsigned char byte, size_t size, cuda_stream stream) {
  return put_off((work){run_fill, to, byte, size});
}

// ---- Kernels. `to` is where one records a fault.

static double* item(array view, long index) { return contents(view.data + index * view.stride, sizeof(double)); }

static void run_scale(const work* job) {
  pyxc_device_fault* first = contents(job->to, sizeof *first);
  for (long index = 0; index < job->threads && index < job->arrays[1].extent; index++) {
    if (job->factor >= 0 && index < job->arrays[0].extent) {
      *item(job->arrays[1], index) = job->factor * *item(job->arrays[0], index);
    } else if (first->kind == 0) {
      *first = job->factor < 0 ? (pyxc_device_fault){PYXC_DEVICE_RAISED, 9, {(long)job->factor}}
                               : (pyxc_device_fault){PYXC_DEVICE_INDEX, 7};
    }
  }
}

static void run_reverse(const work* job) {
  const array values = job->arrays[0];
  for (long start = 0; start < job->threads; start += (long)job->size) {
    double tile[1024];
    long count = 0, positive = 0;
    for (; count < (long)job->size && start + count < values.extent; count++) {
      positive += (tile[count] = *item(values, start + count)) > 0;
    }
    for (long each = 0; each < count; each++) *item(values, start + each) = tile[count - 1 - each] + (double)positive;
  }
}

struct CUmod_st {
  struct CUfunc_st {
    int is_scale;
    unsigned shared_bytes;
    cuda_context context;
  } functions[2];
} modules[2];

cuda_result cuModuleLoadData(cuda_module* module, const void* image) {
  *module = &modules[current->number];
  REQUIRE(strcmp(image, "the stand-in has the kernels") == 0 && !(*module)->functions[0].context);
  **module = (struct CUmod_st){{{0, 48 << 10, current}, {1, 48 << 10, current}}};
  return 0;
}

cuda_result cuModuleGetFunction(cuda_function* function, cuda_module module, const char* name) {
  *function = &module->functions[strcmp(name, "scale") == 0];
  return 0;
}

cuda_result cuFuncSetAttribute(cuda_function function, unsigned attribute, int value) {
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  function->shared_bytes = (unsigned)value;
  return 0;
}

cuda_result cuLaunchKernel(cuda_function function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                           unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                           cuda_stream stream, void** values, void** extra) {
  REQUIRE(function->context == current && !extra);
  if (shared_bytes > function->shared_bytes) return INVALID_VALUE;
  work job = {function->is_scale ? run_scale : run_reverse, .size = threads_x, .threads = (long)blocks_x * threads_x};
  memcpy(&job.arrays[0], *values++, sizeof(array));
  if (function->is_scale) {
    memcpy(&job.arrays[1], *values++, sizeof(array));
    memcpy(&job.factor, *values++, sizeof job.factor);
  }
  memcpy(&job.to, *values, sizeof job.to);
  return put_off(job);
}

// ---- Streams and events

struct CUevent_st {
  cuda_stream stream;
  long count;
};

cuda_result cuStreamCreate(cuda_stream* stream, unsigned flags) {
  static uintptr_t count;
  REQUIRE(current && flags == CU_STREAM_DEFAULT);
  *stream = (cuda_stream)(0x1000 + ++count);
  return 0;
}

cuda_result cuStreamSynchronize(cuda_stream stream) { return run_until(queued); }

cuda_result cuStreamWaitEvent(cuda_stream stream, cuda_event event, unsigned flags) {
  REQUIRE(current);
  waits++;
  awaited_stream = event->stream;
  waiting_stream = stream;
  return 0;
}

cuda_result cuEventCreate(cuda_event* event, unsigned flags) {
  REQUIRE(current);
  live_events++;
  *event = calloc(1, sizeof **event);
  return 0;
}

cuda_result cuEventRecord(cuda_event event, cuda_stream stream) {
  return *event = (struct CUevent_st){stream, queued}, 0;
}
cuda_result cuEventQuery(cuda_event event) { return done >= event->count ? 0 : CUDA_ERROR_NOT_READY; }
cuda_result cuEventSynchronize(cuda_event event) { return run_until(event->count); }
cuda_result cuEventDestroy_v2(cuda_event event) { return live_events--, free(event), 0; }

cuda_result cuEventElapsedTime(float* milliseconds, cuda_event start, cuda_event end) {
  REQUIRE(done >= start->count && done >= end->count);
  *milliseconds = (float)(end->count - start->count);
  return 0;
}
