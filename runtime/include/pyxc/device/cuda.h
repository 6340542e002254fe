// The CUDA dialect of device code.
#ifndef PYXC_DEVICE_CUDA_H
#define PYXC_DEVICE_CUDA_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __NVCC__
// Variables and labels that are never used.
#pragma nv_diag_suppress 177, 550
#endif

#define PYXC_DEVICE static inline __device__
#define PYXC_ZERO(type) type()

// ---- Memory

typedef char* pyxc_address;

#define PYXC_LOAD(type, address, index) (((const type*)(address))[index])
#define PYXC_STORE(type, address, index, value) (((type*)(address))[index] = (value))
#define PYXC_PRIVATE(pointer) ((pyxc_address)(pointer))

#ifndef pyxc_shared_memory
extern __shared__ __align__(16) char pyxc_shared_memory[];
#endif
#define pyxc_shared_block(offset) (pyxc_shared_memory + (offset))

// ---- Threads

#define PYXC_ALONG(index, axis) ((int)((axis) == 0 ? (index).x : (axis) == 1 ? (index).y : (index).z))
#define pyxc_thread_index(axis) PYXC_ALONG(threadIdx, axis)
#define pyxc_block_index(axis) PYXC_ALONG(blockIdx, axis)
#define pyxc_block_size(axis) PYXC_ALONG(blockDim, axis)
#define pyxc_grid_size(axis) PYXC_ALONG(gridDim, axis)
#define pyxc_memory_fence() __threadfence()
#define pyxc_device_print printf

// ---- Barriers. A thread that has ended counts as having reached one, so the threads need take no turns.

#define PYXC_BARRIER(number) __syncthreads()
#define PYXC_VOTE(number, vote) v_pyxc_thread->votes = __syncthreads_count(vote)
#define PYXC_BEGIN_TURNS()
#define PYXC_RESUME(number)
#define PYXC_END_TURNS(has_votes)

// ---- Atomics

PYXC_DEVICE unsigned int pyxc_swap(unsigned int* address, unsigned int expected, unsigned int desired) {
  return atomicCAS(address, expected, desired);
}
PYXC_DEVICE unsigned long pyxc_swap(unsigned long* address, unsigned long expected, unsigned long desired) {
  return atomicCAS((unsigned long long*)address, (unsigned long long)expected, (unsigned long long)desired);
}
#define PYXC_PEEK(bits, address) (*(const volatile bits*)(address))
#define PYXC_SWAP(bits, address, expected, desired) pyxc_swap((bits*)(address), expected, desired)

template <typename Number>
PYXC_DEVICE Number pyxc_add(Number* address, Number value) {
  return atomicAdd(address, value);
}
PYXC_DEVICE unsigned long pyxc_add(unsigned long* address, unsigned long value) {
  return atomicAdd((unsigned long long*)address, (unsigned long long)value);
}
PYXC_DEVICE long pyxc_add(long* address, long value) {
  return (long)pyxc_add((unsigned long*)address, (unsigned long)value);
}
#define pyxc_atomic_add(type, address, value) pyxc_add((type*)(address), (type)(value))

#include "pyxc/device/common.h"

// ---- Entries

#define PYXC_KERNEL extern "C" __global__ void
#define PYXC_ARRAY(axes, name) pyxc_array##axes name
#define PYXC_LOCATED(name) name
#define PYXC_LAUNCH_PARAMETERS pyxc_device_fault* pyxc_first_fault
#define PYXC_BEGIN_THREAD(thread, has_spaces) pyxc_thread thread = {}
#define PYXC_END_THREAD(thread)                                                                              \
  if (PYXC_UNLIKELY((thread).fault.kind) && atomicCAS(&pyxc_first_fault->kind, 0, (thread).fault.kind) == 0) \
  *pyxc_first_fault = (thread).fault

// The emulator makes a table of these.
#ifndef PYXC_KERNELS
#define PYXC_KERNELS(...)
#endif

#endif
