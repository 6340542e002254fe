// The OpenCL C dialect of device code, for OpenCL 1.2 with doubles.
#ifndef PYXC_DEVICE_OPENCL_H
#define PYXC_DEVICE_OPENCL_H

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define PYXC_DEVICE static inline
#define PYXC_ZERO(type) ((type){0})

// ---- Memory. A pointer's type must say which memory it is in, where an array's does not. So an address is a number
// whose top bits say that, and they are looked at only in a kernel that has more than global memory.

typedef unsigned long pyxc_address;
#undef NULL
#define NULL 0

#define PYXC_SHARED_MARK (1UL << 62)
#define PYXC_PRIVATE_MARK (1UL << 61)
#define PYXC_PRIVATE(pointer) ((pyxc_address)(pointer) | PYXC_PRIVATE_MARK)
#define pyxc_shared_block(offset) (v_pyxc_thread->shared + (offset))

#define PYXC_IS_MARKED(mark) (v_pyxc_thread->has_spaces && (pyxc_at & (mark)) != 0)
#define PYXC_POINTER(space, type, mark) ((space type*)(size_t)(pyxc_at ^ (mark)))
// Evaluates `use(pointer, ...)`, with a pointer of the right kind.
#define PYXC_AT(type, address, use, ...)                                                                     \
  __extension__({                                                                                            \
    const pyxc_address pyxc_at = (address);                                                                  \
    PYXC_IS_MARKED(PYXC_SHARED_MARK)    ? use(PYXC_POINTER(__local, type, PYXC_SHARED_MARK), __VA_ARGS__)    \
    : PYXC_IS_MARKED(PYXC_PRIVATE_MARK) ? use(PYXC_POINTER(__private, type, PYXC_PRIVATE_MARK), __VA_ARGS__) \
                                        : use(PYXC_POINTER(__global, type, 0), __VA_ARGS__);                 \
  })
#define PYXC_READ(pointer, index) (pointer)[index]
#define PYXC_WRITE(pointer, index, value) ((pointer)[index] = (value))
#define PYXC_LOAD(type, address, index) PYXC_AT(type, address, PYXC_READ, index)
#define PYXC_STORE(type, address, index, value) PYXC_AT(type, address, PYXC_WRITE, index, value)

// ---- Threads

#define pyxc_thread_index(axis) ((int)get_local_id(axis))
#define pyxc_block_index(axis) ((int)get_group_id(axis))
#define pyxc_block_size(axis) ((int)get_local_size(axis))
#define pyxc_grid_size(axis) ((int)get_num_groups(axis))
#define pyxc_memory_fence() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define pyxc_device_print printf

// ---- Barriers. Every thread of a group must reach the same ones, even if it has returned or failed. So a kernel has
// one, in a loop, and a thread's turn takes it from one of the source's barriers to the next.

#define pyxc_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define PYXC_RESERVED ((volatile __local int*)(size_t)(v_pyxc_thread->shared ^ PYXC_SHARED_MARK))

PYXC_DEVICE int pyxc_count_votes(volatile __local int* votes, int vote) {
  pyxc_barrier();
  if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) *votes = 0;
  pyxc_barrier();
  atomic_add(votes, vote != 0);
  pyxc_barrier();
  return *votes;
}
#define pyxc_barrier_count(vote) pyxc_count_votes(PYXC_RESERVED, vote)

// Gives whether any thread waits. Turns use the two marks alternately; what one held at first costs at most an idle
// turn.
PYXC_DEVICE int pyxc_end_turn(volatile __local int* marks, unsigned turn, int waits) {
  if (waits) marks[turn & 1] = (int)turn;
  pyxc_barrier();
  return marks[turn & 1] == (int)turn;
}

// `pyxc_waiting_at` is 0 at the start, then the number of a barrier, and -1 at the end.
#define PYXC_BEGIN_TURNS() \
  int pyxc_waiting_at = 0; \
  unsigned pyxc_turn = 0;  \
  pyxc_next_turn:          \
  if (pyxc_waiting_at < 0) goto pyxc_turn_ends
#define PYXC_RESUME(number) \
  if (pyxc_waiting_at == (number)) goto pyxc_after_##number
#define PYXC_VOTE(number, vote)    \
  do {                             \
    v_pyxc_thread->votes = (vote); \
    pyxc_waiting_at = (number);    \
    goto pyxc_turn_ends;           \
    pyxc_after_##number:;          \
  } while (0)
#define PYXC_BARRIER(number) PYXC_VOTE(number, 0)
#define PYXC_END_TURNS(has_votes)                                                 \
  v_pyxc_thread->votes = 0;                                                       \
  pyxc_waiting_at = -1;                                                           \
  pyxc_turn_ends:                                                                 \
  if (has_votes) v_pyxc_thread->votes = pyxc_barrier_count(v_pyxc_thread->votes); \
  if (pyxc_end_turn(PYXC_RESERVED + 1, ++pyxc_turn, pyxc_waiting_at > 0)) goto pyxc_next_turn

// ---- Atomics, of global and shared memory

#define PYXC_EXCHANGE(space, mark, bits, expected, desired)                                                \
  (sizeof(bits) == 4                                                                                       \
       ? (bits)atomic_cmpxchg(PYXC_POINTER(volatile space, uint, mark), (uint)(expected), (uint)(desired)) \
       : (bits)atom_cmpxchg(PYXC_POINTER(volatile space, ulong, mark), (ulong)(expected), (ulong)(desired)))
#define PYXC_PEEK(bits, address) PYXC_AT(volatile bits, address, PYXC_READ, 0)
#define PYXC_SWAP(bits, address, expected, desired)                                                      \
  __extension__({                                                                                        \
    const pyxc_address pyxc_at = (address);                                                              \
    PYXC_IS_MARKED(PYXC_SHARED_MARK) ? PYXC_EXCHANGE(__local, PYXC_SHARED_MARK, bits, expected, desired) \
                                     : PYXC_EXCHANGE(__global, 0, bits, expected, desired);              \
  })

// ---- Mathematics. C's names for floats; CUDA has all of these too, so this is also the list of what a device has.

#define __builtin_inf() ((double)INFINITY)
#define __builtin_nan(text) ((double)NAN)
#define expf(x) exp((float)(x))
#define exp2f(x) exp2((float)(x))
#define expm1f(x) expm1((float)(x))
#define logf(x) log((float)(x))
#define log2f(x) log2((float)(x))
#define log10f(x) log10((float)(x))
#define log1pf(x) log1p((float)(x))
#define sinf(x) sin((float)(x))
#define cosf(x) cos((float)(x))
#define tanf(x) tan((float)(x))
#define asinf(x) asin((float)(x))
#define acosf(x) acos((float)(x))
#define atanf(x) atan((float)(x))
#define sinhf(x) sinh((float)(x))
#define coshf(x) cosh((float)(x))
#define tanhf(x) tanh((float)(x))
#define asinhf(x) asinh((float)(x))
#define acoshf(x) acosh((float)(x))
#define atanhf(x) atanh((float)(x))
#define cbrtf(x) cbrt((float)(x))
#define erff(x) erf((float)(x))
#define erfcf(x) erfc((float)(x))
#define sqrtf(x) sqrt((float)(x))
#define fabsf(x) fabs((float)(x))
#define floorf(x) floor((float)(x))
#define ceilf(x) ceil((float)(x))
#define truncf(x) trunc((float)(x))
#define rintf(x) rint((float)(x))
#define roundf(x) round((float)(x))
#define tgammaf(x) tgamma((float)(x))
#define lgammaf(x) lgamma((float)(x))
#define atan2f(x, y) atan2((float)(x), (float)(y))
#define powf(x, y) pow((float)(x), (float)(y))
#define hypotf(x, y) hypot((float)(x), (float)(y))
#define copysignf(x, y) copysign((float)(x), (float)(y))
#define fmodf(x, y) fmod((float)(x), (float)(y))
#define nextafterf(x, y) nextafter((float)(x), (float)(y))
#define remainderf(x, y) remainder((float)(x), (float)(y))
#define fminf(x, y) fmin((float)(x), (float)(y))
#define fmaxf(x, y) fmax((float)(x), (float)(y))
#define fmaf(x, y, z) fma((float)(x), (float)(y), (float)(z))
#define ldexpf(x, exponent) ldexp((float)(x), exponent)
#define ilogbf(x) ilogb((float)(x))

#include "pyxc/device/common.h"

// ---- Entries

#define PYXC_KERNEL __kernel void
#define PYXC_ARRAY(axes, name) __global char *name##_buffer, pyxc_array##axes name
// A copy, since PoCL lets the threads share a parameter that is a structure.
#define PYXC_LOCATED(name)                            \
  __extension__({                                     \
    __typeof__(name) pyxc_located = name;             \
    pyxc_located.data += (pyxc_address)name##_buffer; \
    pyxc_located;                                     \
  })
#define PYXC_LAUNCH_PARAMETERS __global pyxc_device_fault *pyxc_first_fault, __local long *pyxc_shared_memory
#define PYXC_BEGIN_THREAD(thread, has_spaces) \
  pyxc_thread thread = {{0}, (pyxc_address)pyxc_shared_memory | PYXC_SHARED_MARK, has_spaces}
#define PYXC_END_THREAD(thread)                                                                                   \
  if (PYXC_UNLIKELY((thread).fault.kind) && atomic_cmpxchg(&pyxc_first_fault->kind, 0, (thread).fault.kind) == 0) \
  *pyxc_first_fault = (thread).fault
#define PYXC_KERNELS(...)

#endif
