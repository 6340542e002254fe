// The table of functions that is all that the runtime knows of a kind of device.
#ifndef PYXC_DEVICES_DRIVER_H
#define PYXC_DEVICES_DRIVER_H

#include "grid.h"
#include "pyxc/device_runtime.h"

// Null if all went well. Otherwise text that lasts until the thread's next call, which becomes a RuntimeError.
typedef const char* pyxc_device_error;

PYXC_API PYXC_COLD __attribute__((format(printf, 1, 2))) pyxc_device_error pyxc_device_error_of(const char* format,
                                                                                                ...);

// One end of a copy.
typedef struct {
  const pyxc_device_block* block;  // Null in the host's memory.
  char* address;
} pyxc_device_place;

typedef struct {
  void* value;  // A number, or a view without its owner.
  size_t size;
  const pyxc_device_block* block;  // That holds the elements; null for a number.
} pyxc_device_argument;

// A launch, whose shape has been checked. Nothing that it points to outlasts the call, but for `kernel` and `entry`.
typedef struct {
  const pyxc_device_kernel* kernel;
  void* entry;
  pyxc_grid_shape shape;
  const pyxc_device_argument* arguments;  // One for each parameter.
  const pyxc_device_block* fault;         // A pyxc_device_fault.
  // Each module has its own `pyxc_current_thread`, so a kernel needs the executor of its own module.
  int (*run_grid)(const pyxc_grid* grid);
} pyxc_device_job;

// Any thread may call these, with or without the GIL, and they never raise.
//
// The work of a stream is done in order, at any time before the host waits for it. The null stream is the default one:
// its work follows all that other streams were given before, and precedes all that they are given later. Memory stays
// allocated, on the device and on the host, until the work that uses it is done.
typedef struct pyxc_device_driver {
  const char* name;
  // The code that a module has for such devices, or null.
  const void* (*image)(const pyxc_device_images* images);

  // Called once, at first use. An error says why there are no devices.
  pyxc_device_error (*start)(int* count);
  pyxc_device_error (*open)(pyxc_device* device);
  // Optional: the number of the device that another library's address is on.
  pyxc_device_error (*locate)(const char* address, int* number);

  // `size` is not 0. Lack of memory is no error, and leaves the address null. A pinned block is only a wish, and one
  // that the host cannot use is still of use to kernels.
  pyxc_device_error (*allocate)(pyxc_device* device, size_t size, int is_pinned, pyxc_device_block* block);
  void (*release)(pyxc_device* device, const pyxc_device_block* block);
  pyxc_device_error (*measure_memory)(pyxc_device* device, size_t* unused, size_t* total);
  // The two ends do not overlap, and one at least is on the device.
  pyxc_device_error (*copy)(pyxc_device* device, void* stream, pyxc_device_place to, pyxc_device_place from,
                            size_t size);
  pyxc_device_error (*zero)(pyxc_device* device, void* stream, const pyxc_device_block* block, size_t size);

  // Each is called once for a device and an image or a kernel.
  pyxc_device_error (*load)(pyxc_device* device, const void* image, void** program);
  pyxc_device_error (*find_entry)(pyxc_device* device, void* program, const char* name, void** entry);
  pyxc_device_error (*launch)(pyxc_device* device, void* stream, const pyxc_device_job* job);

  // Optional: without it, every stream is the default one. Streams are used again, and never destroyed.
  pyxc_device_error (*new_stream)(pyxc_device* device, void** stream);
  pyxc_device_error (*finish)(pyxc_device* device, void* stream);

  pyxc_device_error (*record)(pyxc_device* device, void* stream, void** event);
  // Optional, as `new_stream` is: makes the later work of a stream wait for an event, which may be dropped at once.
  pyxc_device_error (*delay)(pyxc_device* device, void* stream, void* event);
  // Waits for the event if `has_passed` is null.
  pyxc_device_error (*await)(pyxc_device* device, void* event, int* has_passed);
  pyxc_device_error (*elapsed)(pyxc_device* device, void* start, void* end, double* milliseconds);
  void (*drop_event)(pyxc_device* device, void* event);
} pyxc_device_driver;

// devices.c lists them.
extern PYXC_API const pyxc_device_driver pyxc_cpu_driver, pyxc_cuda_driver, pyxc_opencl_driver, pyxc_emulator_driver;

#endif
