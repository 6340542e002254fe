// What the runtime keeps about devices. Modules share it, so the number in its name changes with any layout here, in
// driver.h, or in pyxc/device*.h.
#ifndef PYXC_DEVICES_STATE_H
#define PYXC_DEVICES_STATE_H

#include "../view_slice.h"
#include "driver.h"
#include "pyxc/internals/threads.h"

// After Python.h, which chooses the features of the system headers.
#include <pthread.h>

#define PYXC_DEVICES_CAPSULE "_pyxc_devices_1"

// Where one kernel reports its first fault on one stream.
typedef struct pyxc_fault_record {
  struct pyxc_fault_record* next;
  const pyxc_device_kernel* kernel;
  pyxc_device_memory* memory;
  unsigned long first_unread, last;  // Among the work of the stream; the first is 0 if all have been read.
} pyxc_fault_record;

struct pyxc_stream {
  pyxc_device* device;
  void* handle;
  pyxc_stream* next;
  int is_foreign;
  int users;
  unsigned long submitted, finished;  // Counts of work.
  unsigned long followed;             // How much of the default stream's work precedes the last of this one's.
  struct pyxc_batch *filling, *sealed;
  pyxc_fault_record* faults;
};

enum { PYXC_MOST_SPARES = 32, PYXC_MOST_DRIVERS = 8 };

typedef struct pyxc_open_device {
  pyxc_device device;
  struct pyxc_open_device* next;
  int is_lost;         // To a fork.
  pyxc_stream stream;  // The default one, which the others follow.
  struct pyxc_loaded_program* programs;
  pyxc_device_memory* spares[PYXC_MOST_SPARES];  // Freed, the oldest first.
  int spare_count;
  size_t spare_bytes;
} pyxc_open_device;

typedef struct {
  const pyxc_device_driver* table;
  int is_wanted;  // Some module was built for it.
  int is_started;
  int is_lost;
  int count;
  char absence[200];
} pyxc_driver_state;

// The lists only grow, so they are read without a lock.
typedef struct {
  pthread_mutex_t lock;     // For a few instructions, which never wait.
  pthread_mutex_t opening;  // For starting drivers and loading code. Nobody who has the GIL waits for it.
  pthread_key_t selected;
  pyxc_driver_state drivers[PYXC_MOST_DRIVERS];
  pyxc_open_device* devices;
  pyxc_device* usual;
  int is_usual_named;
  unsigned long batches;
} pyxc_device_state;

#define PYXC_READ_LINK(link) __atomic_load_n(&(link), __ATOMIC_ACQUIRE)
#define PYXC_ADD_LINK(head, item) ((item)->next = (head), __atomic_store_n(&(head), item, __ATOMIC_RELEASE))

// These two go round whatever may wait. Raising works between them too.
static inline PyThreadState* pyxc_pause(void) { return pyxc_thread_holds_gil() ? PyEval_SaveThread() : NULL; }
static inline void pyxc_resume(PyThreadState* paused) {
  if (paused) PyEval_RestoreThread(paused);
}

// ---- devices.c

PYXC_API pyxc_device_state* pyxc_devices(void);
// Whether PYXC_DEVICE or this thread chose the current device.
PYXC_API int pyxc_device_is_chosen(void);
// The device that another library's address is on.
PYXC_API pyxc_device* pyxc_device_at(const char* driver, const char* address);
// These give 0, or raise: if the device was lost to a fork, and if there is an error.
PYXC_API int pyxc_device_check(const pyxc_device* device);
PYXC_API int pyxc_device_report(const pyxc_device* device, pyxc_device_error error);
PYXC_API PYXC_COLD int pyxc_device_raise_mixed(const char* what, const pyxc_device* one, const pyxc_device* other);
// Zeroed. Raises MemoryError.
PYXC_API void* pyxc_device_record_new(size_t size);

static inline void pyxc_devices_lock(void) { pthread_mutex_lock(&pyxc_devices()->lock); }
static inline void pyxc_devices_unlock(void) { pthread_mutex_unlock(&pyxc_devices()->lock); }

// ---- streams.c

// Follows each call that gives a stream work: keeps the owners alive until that is done. `fault` may be null.
PYXC_API int pyxc_stream_note_work(pyxc_stream* stream, pyxc_owner* const* owners, int count, pyxc_fault_record* fault);
// Precedes each such call.
PYXC_API int pyxc_stream_prepare(pyxc_stream* stream);

// ---- faults.c

PYXC_API pyxc_fault_record* pyxc_fault_record_for(pyxc_stream* stream, const pyxc_device_kernel* kernel);
// Of the first `count` pieces of work, which are done. Clears them all, and raises the first if `raises`.
PYXC_API int pyxc_stream_take_faults(pyxc_stream* stream, unsigned long count, int raises);

// ---- copies.c

// The bytes from an array's lowest to its highest.
typedef struct {
  char* start;
  size_t size;
} pyxc_span;

PYXC_API pyxc_span pyxc_span_of(const pyxc_slice* slice, Py_ssize_t item_size);

#endif
