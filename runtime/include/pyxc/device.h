// Launching a kernel on a grid of threads: what generated code tells the runtime, and what it asks of it.
#ifndef PYXC_DEVICE_H
#define PYXC_DEVICE_H

#include <stddef.h>

#include "pyxc/base.h"
#include "pyxc/device/fault.h"
#include "pyxc/device/host_threads.h"
#include "pyxc/view.h"

PYXC_BEGIN_C

// ---- What the compiler describes

// A module's device code, in each form that it was built for. The others are null.
typedef struct {
  const void* cuda;                      // A fat binary.
  const char* opencl;                    // Source.
  const pyxc_emulated_kernel* emulated;  // Ends with a null entry.
} pyxc_device_images;

// Absent, so at address zero, in a module that was built with no target.
extern const pyxc_device_images pyxc_images __attribute__((weak, visibility("hidden")));

typedef struct {
  PyObject* const* kind;
  const char* format;  // As for PyErr_Format, of `long`s; null for an exception with no arguments.
} pyxc_device_exception;

typedef struct {
  const pyxc_device_images* images;
  const pyxc_device_exception* exceptions;  // See PYXC_DEVICE_RAISED.
  const char* const* sources;               // For the position of a fault.
} pyxc_device_program;

typedef struct {
  int offset;     // In the arguments.
  int size;       // Of a number; of one element of an array.
  int axes;       // Of an array, which is a view there; -1 for a number.
  int is_output;  // The kernel may write the array.
} pyxc_kernel_parameter;

// Its entry on a device takes, for each parameter, the number or the view without its owner. In OpenCL a view comes
// after its buffer, and its `data` is an offset into that. Last comes the address of a pyxc_device_fault, and in
// OpenCL then the block's shared memory.
typedef struct {
  const pyxc_device_program* program;
  const char* name;            // Of its entry.
  const char* traceback_name;  // May be empty.
  const pyxc_kernel_parameter* parameters;
  int parameter_count;
  int shared_bytes;  // For each block, before those that a launch asks for.
  int has_barriers;
  int can_fail;
  // Runs one thread on the CPU, as `pyxc_current_thread`. Gives -1 after it has raised. Null for an offloaded loop.
  int (*run_thread)(void* arguments);
  void* loaded;  // For the runtime's own use.
} pyxc_device_kernel;

// ---- Launching

typedef struct pyxc_device pyxc_device;
typedef struct pyxc_stream pyxc_stream;

typedef struct {
  pyxc_device* device;  // Null for the one that holds the arrays, or else the current one.
  pyxc_stream* stream;  // Null for the default one.
  long blocks[3];
  long threads[3];
  long shared_bytes;
} pyxc_launch;

// With or without the GIL. `how` is a pyxc_launch. The arguments are read before this returns.
PYXC_API int pyxc_launch_kernel(void* kernel, const void* how, void* arguments);

// ---- A thread of a kernel that runs on the CPU. pyxc/device/cuda.h and opencl.h give the same names on devices.

#define pyxc_thread_index(axis) (pyxc_current_thread->thread[axis])
#define pyxc_block_index(axis) (pyxc_current_thread->block[axis])
#define pyxc_block_size(axis) (pyxc_current_thread->block_size[axis])
#define pyxc_grid_size(axis) (pyxc_current_thread->grid_size[axis])
#define pyxc_shared_block(offset) (pyxc_current_thread->shared + (offset))
#define pyxc_array_at(type, ...) pyxc_view_borrow(type, PYXC_NONE_OWNER, __VA_ARGS__)
#define pyxc_memory_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)

#define pyxc_barrier() ((void)pyxc_barrier_count(0))

#define PYXC_PEEK(bits, address) __atomic_load_n((bits*)(address), __ATOMIC_RELAXED)
#define PYXC_SWAP(bits, address, expected, desired) __sync_val_compare_and_swap((bits*)(address), expected, desired)

PYXC_END_C

#include "pyxc/device/atomics.h"

#endif
