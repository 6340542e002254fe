// What pyxc uses of the CUDA driver, so that building needs no toolkit. A test compares all of it with cuda.h.
#ifndef PYXC_DEVICES_CUDA_INTERFACE_H
#define PYXC_DEVICES_CUDA_INTERFACE_H

#include <stddef.h>

typedef unsigned cuda_result;
typedef unsigned long long cuda_address;
typedef struct CUctx_st* cuda_context;
typedef struct CUmod_st* cuda_module;
typedef struct CUfunc_st* cuda_function;
typedef struct CUstream_st* cuda_stream;
typedef struct CUevent_st* cuda_event;

#define PYXC_CUDA_CONSTANTS(X)                                 \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)                               \
  X(CUDA_ERROR_NOT_READY, 600)                                 \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)              \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)              \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)          \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)          \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)        \
  X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                    \
  X(CU_MEMHOSTALLOC_PORTABLE, 1)                               \
  X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                              \
  X(CU_STREAM_DEFAULT, 0)                                      \
  X(CU_EVENT_DEFAULT, 0)

// The names are those that the library exports.
#define PYXC_CUDA_FUNCTIONS(X)                                                                                        \
  X(cuda_result, cuInit, unsigned)                                                                                    \
  X(cuda_result, cuGetErrorName, cuda_result, const char**)                                                           \
  X(cuda_result, cuGetErrorString, cuda_result, const char**)                                                         \
  X(cuda_result, cuDeviceGetCount, int*)                                                                              \
  X(cuda_result, cuDeviceGet, int*, int)                                                                              \
  X(cuda_result, cuDeviceGetName, char*, int, int)                                                                    \
  X(cuda_result, cuDeviceGetAttribute, int*, unsigned, int)                                                           \
  X(cuda_result, cuDevicePrimaryCtxRetain, cuda_context*, int)                                                        \
  X(cuda_result, cuCtxPushCurrent_v2, cuda_context)                                                                   \
  X(cuda_result, cuCtxPopCurrent_v2, cuda_context*)                                                                   \
  X(cuda_result, cuPointerGetAttribute, void*, unsigned, cuda_address)                                                \
  X(cuda_result, cuMemGetInfo_v2, size_t*, size_t*)                                                                   \
  X(cuda_result, cuMemAlloc_v2, cuda_address*, size_t)                                                                \
  X(cuda_result, cuMemFree_v2, cuda_address)                                                                          \
  X(cuda_result, cuMemHostAlloc, void**, size_t, unsigned)                                                            \
  X(cuda_result, cuMemFreeHost, void*)                                                                                \
  X(cuda_result, cuMemcpyHtoDAsync_v2, cuda_address, const void*, size_t, cuda_stream)                                \
  X(cuda_result, cuMemcpyDtoHAsync_v2, void*, cuda_address, size_t, cuda_stream)                                      \
  X(cuda_result, cuMemcpyDtoDAsync_v2, cuda_address, cuda_address, size_t, cuda_stream)                               \
  X(cuda_result, cuMemsetD8Async, cuda_address, unsigned char, size_t, cuda_stream)                                   \
  X(cuda_result, cuModuleLoadData, cuda_module*, const void*)                                                         \
  X(cuda_result, cuModuleGetFunction, cuda_function*, cuda_module, const char*)                                       \
  X(cuda_result, cuFuncSetAttribute, cuda_function, unsigned, int)                                                    \
  X(cuda_result, cuLaunchKernel, cuda_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    cuda_stream, void**, void**)                                                                                      \
  X(cuda_result, cuStreamCreate, cuda_stream*, unsigned)                                                              \
  X(cuda_result, cuStreamSynchronize, cuda_stream)                                                                    \
  X(cuda_result, cuStreamWaitEvent, cuda_stream, cuda_event, unsigned)                                                \
  X(cuda_result, cuEventCreate, cuda_event*, unsigned)                                                                \
  X(cuda_result, cuEventRecord, cuda_event, cuda_stream)                                                              \
  X(cuda_result, cuEventQuery, cuda_event)                                                                            \
  X(cuda_result, cuEventSynchronize, cuda_event)                                                                      \
  X(cuda_result, cuEventElapsedTime, float*, cuda_event, cuda_event)                                                  \
  X(cuda_result, cuEventDestroy_v2, cuda_event)

#endif
