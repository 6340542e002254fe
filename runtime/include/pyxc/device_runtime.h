// Devices, their memory, and their streams and events. A process has one set, whichever modules use it.
//
// All of this works with or without the GIL, and lets go of it while it waits. What fails raises, and gives -1 or null.
#ifndef PYXC_DEVICE_RUNTIME_H
#define PYXC_DEVICE_RUNTIME_H

#include "pyxc/device.h"

PYXC_BEGIN_C

// ---- Devices, which last as long as the process

struct pyxc_device {
  const struct pyxc_device_driver* driver;
  int number;      // Among the devices of its driver.
  int is_cpu;      // Its memory is the host's, and its work is done before the call that asks for it returns.
  char label[24];  // As PYXC_DEVICE takes it: "cpu", "cuda:0".
  // The driver's `open` sets these.
  char name[128];
  int most_threads;  // In a block.
  int most_shared_bytes;
  int processors;
  int capability[2];
  size_t spare_limit;  // How much freed memory is worth keeping for later arrays.
  void* own;
};

// `label` is "cpu", "cuda", "opencl" or "emulator", with or without ":N". Raises RuntimeError if it is absent.
PYXC_API pyxc_device* pyxc_device_named(const char* label);
// How many devices that driver has.
PYXC_API int pyxc_device_count(const char* driver);
// The one that this thread has selected; else that of PYXC_DEVICE; else the first that is present and that a module was
// built for; else the CPU.
PYXC_API pyxc_device* pyxc_device_current(void);
PYXC_API int pyxc_device_select(pyxc_device* device);

// ---- Memory

typedef struct {
  char* address;     // As a kernel or a view has it.
  void* handle;      // The driver's own.
  int host_can_use;  // Otherwise the host must never read or write at `address`.
} pyxc_device_block;

// The `format` of the owner of device memory, by which any module can tell it from other owners.
#define PYXC_DEVICE_FORMAT "device"

typedef struct {
  pyxc_owner owner;
  pyxc_device* device;
  pyxc_device_block block;
  size_t size;
  int is_pinned;
  int is_exported;       // Another library may have work under way on it.
  void* foreign_stream;  // Of the library that lent it, which must wait for what is done to it here.
  unsigned long batch;   // The last that held it for a stream.
  PyObject* (*to_object)(const void* view, int axes, int kind, int item_size);  // Gives a device array.
} pyxc_device_memory;

// Null for an owner of the host's memory.
PYXC_INLINE pyxc_device_memory* pyxc_device_memory_of(const pyxc_owner* owner) {
  if ((uintptr_t)owner <= (uintptr_t)PYXC_NONE_OWNER || !owner->format) return NULL;
  return strcmp(owner->format, PYXC_DEVICE_FORMAT) == 0 ? (pyxc_device_memory*)owner : NULL;
}

// Pinned memory is the host's, and is copied to and from the device faster. Release the `owner` to free either kind.
PYXC_API pyxc_device_memory* pyxc_device_allocate(pyxc_device* device, size_t size, int is_pinned);
// Memory that `lender` keeps alive. Needs the GIL.
PYXC_API pyxc_device_memory* pyxc_device_borrow(pyxc_device* device, char* address, PyObject* lender);

// Between arrays of one shape, each of them anywhere, as if all of `source` were read first. With no `stream` this
// waits until an array of the host has been read or written.
PYXC_API int pyxc_device_copy(const pyxc_slice* target, const pyxc_slice* source, Py_ssize_t item_size,
                              pyxc_stream* stream);
PYXC_API int pyxc_device_zero(pyxc_device_memory* memory, pyxc_stream* stream);

// ---- Streams. A device's default stream waits for the work of its others, and they for its.

PYXC_API pyxc_stream* pyxc_default_stream(pyxc_device* device);
PYXC_API pyxc_stream* pyxc_stream_new(pyxc_device* device);
// For a stream of another library.
PYXC_API pyxc_stream* pyxc_stream_over(pyxc_device* device, void* handle);
PYXC_API int pyxc_stream_drop(pyxc_stream* stream);

// These wait, let go of the arrays that the work used, and raise the first fault of its kernels.
PYXC_API int pyxc_stream_synchronise(pyxc_stream* stream);
PYXC_API int pyxc_device_synchronise(pyxc_device* device);

// Each makes later work wait, and not the host. `handle` is a stream of another library.
PYXC_API int pyxc_device_wait_for_foreign(pyxc_device* device, void* handle);
PYXC_API int pyxc_foreign_wait_for_device(pyxc_device* device, void* handle);

// ---- Events: points in the work of a stream

typedef struct pyxc_event pyxc_event;

PYXC_API pyxc_event* pyxc_event_record(pyxc_stream* stream);
PYXC_API void pyxc_event_drop(pyxc_event* event);
PYXC_API int pyxc_event_has_passed(pyxc_event* event);
PYXC_API int pyxc_event_synchronise(pyxc_event* event);
PYXC_API int pyxc_event_delay(pyxc_event* event, pyxc_stream* stream);
PYXC_API int pyxc_event_elapsed(pyxc_event* start, pyxc_event* end, double* milliseconds);

PYXC_END_C

#endif
