// What pyxc uses of OpenCL 1.2, so that building needs none of its headers. A test compares all of it with CL/cl.h.
#ifndef PYXC_DEVICES_OPENCL_INTERFACE_H
#define PYXC_DEVICES_OPENCL_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

typedef struct _cl_platform_id* opencl_platform;
typedef struct _cl_device_id* opencl_device;
typedef struct _cl_context* opencl_context;
typedef struct _cl_command_queue* opencl_queue;
typedef struct _cl_mem* opencl_buffer;
typedef struct _cl_program* opencl_program;
typedef struct _cl_kernel* opencl_kernel;
typedef struct _cl_event* opencl_event;

// The last arguments of whatever is put in a queue: the events that it waits for, and the one that it gives.
#define OPENCL_EVENTS unsigned, const opencl_event*, opencl_event*

#define PYXC_OPENCL_CONSTANTS(X)               \
  X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)      \
  X(CL_OUT_OF_RESOURCES, -5)                   \
  X(CL_OUT_OF_HOST_MEMORY, -6)                 \
  X(CL_INVALID_BUFFER_SIZE, -61)               \
  X(CL_COMPLETE, 0)                            \
  X(CL_DEVICE_TYPE_CPU, 2)                     \
  X(CL_DEVICE_TYPE_GPU, 4)                     \
  X(CL_DEVICE_TYPE_ACCELERATOR, 8)             \
  X(CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)       \
  X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)     \
  X(CL_DEVICE_SINGLE_FP_CONFIG, 0x101B)        \
  X(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101F)         \
  X(CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)          \
  X(CL_DEVICE_NAME, 0x102B)                    \
  X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)        \
  X(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128)  \
  X(CL_QUEUE_PROFILING_ENABLE, 2)              \
  X(CL_MEM_READ_WRITE, 1)                      \
  X(CL_MEM_SIZE, 0x1102)                       \
  X(CL_PROGRAM_BUILD_LOG, 0x1183)              \
  X(CL_EVENT_COMMAND_EXECUTION_STATUS, 0x11D3) \
  X(CL_PROFILING_COMMAND_END, 0x1283)

#define PYXC_OPENCL_FUNCTIONS(X)                                                                                       \
  X(int, clGetPlatformIDs, unsigned, opencl_platform*, unsigned*)                                                      \
  X(int, clGetDeviceIDs, opencl_platform, uint64_t, unsigned, opencl_device*, unsigned*)                               \
  X(int, clGetDeviceInfo, opencl_device, unsigned, size_t, void*, size_t*)                                             \
  X(opencl_context, clCreateContext, const intptr_t*, unsigned, const opencl_device*,                                  \
    void (*)(const char*, const void*, size_t, void*), void*, int*)                                                    \
  X(opencl_queue, clCreateCommandQueue, opencl_context, opencl_device, uint64_t, int*)                                 \
  X(opencl_buffer, clCreateBuffer, opencl_context, uint64_t, size_t, void*, int*)                                      \
  X(int, clGetMemObjectInfo, opencl_buffer, unsigned, size_t, void*, size_t*)                                          \
  X(int, clReleaseMemObject, opencl_buffer)                                                                            \
  X(int, clEnqueueWriteBuffer, opencl_queue, opencl_buffer, unsigned, size_t, size_t, const void*, OPENCL_EVENTS)      \
  X(int, clEnqueueReadBuffer, opencl_queue, opencl_buffer, unsigned, size_t, size_t, void*, OPENCL_EVENTS)             \
  X(int, clEnqueueCopyBuffer, opencl_queue, opencl_buffer, opencl_buffer, size_t, size_t, size_t, OPENCL_EVENTS)       \
  X(int, clEnqueueFillBuffer, opencl_queue, opencl_buffer, const void*, size_t, size_t, size_t, OPENCL_EVENTS)         \
  X(opencl_program, clCreateProgramWithSource, opencl_context, unsigned, const char**, const size_t*, int*)            \
  X(int, clBuildProgram, opencl_program, unsigned, const opencl_device*, const char*, void (*)(opencl_program, void*), \
    void*)                                                                                                             \
  X(int, clGetProgramBuildInfo, opencl_program, opencl_device, unsigned, size_t, void*, size_t*)                       \
  X(int, clReleaseProgram, opencl_program)                                                                             \
  X(opencl_kernel, clCreateKernel, opencl_program, const char*, int*)                                                  \
  X(int, clSetKernelArg, opencl_kernel, unsigned, size_t, const void*)                                                 \
  X(int, clEnqueueNDRangeKernel, opencl_queue, opencl_kernel, unsigned, const size_t*, const size_t*, const size_t*,   \
    OPENCL_EVENTS)                                                                                                     \
  X(int, clEnqueueMarkerWithWaitList, opencl_queue, OPENCL_EVENTS)                                                     \
  X(int, clFlush, opencl_queue)                                                                                        \
  X(int, clFinish, opencl_queue)                                                                                       \
  X(int, clWaitForEvents, unsigned, const opencl_event*)                                                               \
  X(int, clGetEventInfo, opencl_event, unsigned, size_t, void*, size_t*)                                               \
  X(int, clGetEventProfilingInfo, opencl_event, unsigned, size_t, void*, size_t*)                                      \
  X(int, clReleaseEvent, opencl_event)

#endif
