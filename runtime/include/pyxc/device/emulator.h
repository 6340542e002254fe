// Precedes a generated .cu file, so that the host's C++ compiler can compile it: the parts of CUDA that cuda.h uses.
#ifndef PYXC_DEVICE_EMULATOR_H
#define PYXC_DEVICE_EMULATOR_H

#include <math.h>
#include <stdio.h>

#include <utility>

#include "pyxc/device/host_threads.h"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names
#define __device__
#define __global__
#define __syncthreads() pyxc_barrier_count(0)
#define __syncthreads_count(vote) pyxc_barrier_count(vote)
#define __threadfence() ((void)0)
// NOLINTEND(bugprone-reserved-identifier)
#define printf pyxc_device_print
#define pyxc_shared_memory (pyxc_current_thread->shared)

struct pyxc_dim3 {
  int x, y, z;
};
static inline pyxc_dim3 pyxc_along_axes(const int* values) { return {values[0], values[1], values[2]}; }
#define threadIdx pyxc_along_axes(pyxc_current_thread->thread)
#define blockIdx pyxc_along_axes(pyxc_current_thread->block)
#define blockDim pyxc_along_axes(pyxc_current_thread->block_size)
#define gridDim pyxc_along_axes(pyxc_current_thread->grid_size)

// ---- Atomics. One thread runs at a time, and gives way only at a barrier.

template <typename Number>
static inline Number atomicCAS(Number* address, Number expected, Number desired) {
  __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return expected;
}

template <typename Number>
static inline Number atomicAdd(Number* address, Number value) {
  return __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST);
}
static inline float atomicAdd(float* address, float value) { return std::exchange(*address, *address + value); }
static inline double atomicAdd(double* address, double value) { return std::exchange(*address, *address + value); }

// ---- The table of kernels

template <typename... Parameters, size_t... Positions>
static inline void pyxc_call_with(void (*kernel)(Parameters...), void** arguments, std::index_sequence<Positions...>) {
  kernel(*static_cast<Parameters*>(arguments[Positions])...);
}

template <typename... Parameters>
static inline void pyxc_call_with(void (*kernel)(Parameters...), void** arguments) {
  pyxc_call_with(kernel, arguments, std::index_sequence_for<Parameters...>());
}

template <typename Kernel, Kernel kernel>
static void pyxc_call_emulated(void** arguments) {
  pyxc_call_with(kernel, arguments);
}

#define PYXC_LISTED(name) {pyxc_call_emulated<decltype(&name), name>, #name},
#define PYXC_KERNELS(...) \
  extern "C" const pyxc_emulated_kernel pyxc_emulated_kernels[] = {__VA_ARGS__{nullptr, nullptr}};

#endif
