// Streams and events, and the arrays that work under way keeps alive.
#include "state.h"

// A stream holds its arrays in batches. When one is full the host waits for the one before, so that a program that
// never synchronises still frees what it has dropped.
enum { BATCH_OWNERS = 256, BATCH_NEW_BYTES = 256 << 20 };

typedef struct pyxc_batch {
  unsigned long number;
  void* event;  // After its work, once it is sealed.
  size_t new_bytes;
  int count;
  pyxc_owner* owners[BATCH_OWNERS];
} pyxc_batch;

struct pyxc_event {
  pyxc_stream* stream;
  unsigned long submitted;
  void* handle;
};

static void release_batch(pyxc_device* device, pyxc_batch* batch) {
  if (!batch) return;
  if (batch->event) device->driver->drop_event(device, batch->event);
  for (int index = 0; index < batch->count; index++) pyxc_owner_release_nogil(batch->owners[index]);
  free(batch);
}

// After an error of the driver the work may still be under way, so its arrays are never freed.
static int seal_batch(pyxc_stream* stream, pyxc_batch* batch) {
  pyxc_device* device = stream->device;
  if (pyxc_device_report(device, device->driver->record(device, stream->handle, &batch->event)) < 0) return -1;
  pyxc_devices_lock();
  pyxc_batch* earlier = stream->sealed;
  stream->sealed = batch;
  pyxc_devices_unlock();
  if (!earlier) return 0;
  PyThreadState* paused = pyxc_pause();
  const pyxc_device_error error = device->driver->await(device, earlier->event, NULL);
  pyxc_resume(paused);
  if (!error) release_batch(device, earlier);
  return pyxc_device_report(device, error);
}

// With the lock. Gives 0 if there is no memory.
static int hold_owner(pyxc_stream* stream, pyxc_owner* owner) {
  if (!stream->filling) {
    if (!(stream->filling = calloc(1, sizeof(pyxc_batch)))) return 0;
    stream->filling->number = ++pyxc_devices()->batches;
  }
  pyxc_batch* batch = stream->filling;
  pyxc_device_memory* memory = pyxc_device_memory_of(owner);
  if (memory) {
    if (memory->batch == batch->number) return 1;
    if (memory->batch == 0) batch->new_bytes += memory->size;
    memory->batch = batch->number;
  }
  pyxc_owner_retain(owner);
  batch->owners[batch->count++] = owner;
  return 1;
}

// Makes the later work of one stream wait for what another has now.
static int order_streams(pyxc_device* device, void* earlier, void* later) {
  const pyxc_device_driver* driver = device->driver;
  if (earlier == later || !driver->delay) return 0;
  void* event;
  if (pyxc_device_report(device, driver->record(device, earlier, &event)) < 0) return -1;
  const int status = pyxc_device_report(device, driver->delay(device, later, event));
  driver->drop_event(device, event);
  return status;
}

static int is_busy(pyxc_stream* stream) {
  pyxc_devices_lock();
  const int busy = stream->submitted != stream->finished || stream->filling || stream->sealed;
  pyxc_devices_unlock();
  return busy;
}

// The driver orders its own streams with the default one, but those of other libraries may have opted out of that.
int pyxc_stream_prepare(pyxc_stream* stream) {
  pyxc_stream* usual = pyxc_default_stream(stream->device);
  if (pyxc_device_check(stream->device) < 0) return -1;
  if (stream->is_foreign) return is_busy(usual) ? order_streams(stream->device, NULL, stream->handle) : 0;
  for (pyxc_stream* each = stream == usual ? PYXC_READ_LINK(usual->next) : NULL; each; each = each->next) {
    if (each->is_foreign && is_busy(each) && order_streams(stream->device, each->handle, NULL) < 0) return -1;
  }
  return 0;
}

int pyxc_stream_note_work(pyxc_stream* stream, pyxc_owner* const* owners, int count, pyxc_fault_record* fault) {
  if (stream->device->is_cpu) return 0;
  int are_all_held = 1;
  pyxc_devices_lock();
  stream->submitted++;
  stream->followed = pyxc_default_stream(stream->device)->submitted;
  if (fault) {
    fault->last = stream->submitted;
    if (!fault->first_unread) fault->first_unread = fault->last;
  }
  for (int index = 0; index < count; index++) {
    are_all_held &= (uintptr_t)owners[index] > (uintptr_t)PYXC_NONE_OWNER && hold_owner(stream, owners[index]);
    pyxc_batch* batch = stream->filling;
    if (!batch || (batch->count < BATCH_OWNERS && batch->new_bytes < BATCH_NEW_BYTES)) continue;
    stream->filling = NULL;
    pyxc_devices_unlock();
    if (seal_batch(stream, batch) < 0) return -1;
    pyxc_devices_lock();
  }
  pyxc_devices_unlock();
  for (int index = 0; index < count; index++) {
    const pyxc_device_memory* memory = pyxc_device_memory_of(owners[index]);
    if (memory && memory->foreign_stream && order_streams(stream->device, stream->handle, memory->foreign_stream) < 0) {
      return -1;
    }
  }
  return are_all_held ? 0 : pyxc_stream_synchronise(stream);
}

// ---- Waiting

static int finish_stream(pyxc_stream* stream, int raises) {
  pyxc_device* device = stream->device;
  pyxc_devices_lock();
  const unsigned long submitted = stream->submitted;
  pyxc_batch *filling = stream->filling, *sealed = stream->sealed;
  stream->filling = stream->sealed = NULL;
  pyxc_devices_unlock();
  PyThreadState* paused = pyxc_pause();
  const pyxc_device_error error = device->driver->finish(device, stream->handle);
  pyxc_resume(paused);
  if (error) return raises ? pyxc_device_report(device, error) : -1;
  release_batch(device, sealed);
  release_batch(device, filling);
  const int status = pyxc_stream_take_faults(stream, submitted, raises);
  pyxc_devices_lock();
  stream->finished = Py_MAX(stream->finished, submitted);
  pyxc_devices_unlock();
  return status;
}

int pyxc_device_synchronise(pyxc_device* device) {
  if (device->is_cpu) return 0;
  if (pyxc_device_check(device) < 0) return -1;
  pyxc_stream* usual = pyxc_default_stream(device);
  int status = 0;
  for (pyxc_stream* each = usual; each; each = PYXC_READ_LINK(each->next)) {
    if (each == usual || is_busy(each)) status |= finish_stream(each, status == 0);
  }
  return status;
}

int pyxc_stream_synchronise(pyxc_stream* stream) {
  pyxc_device* device = stream->device;
  pyxc_stream* usual = pyxc_default_stream(device);
  if (stream == usual || device->is_cpu) return pyxc_device_synchronise(device);
  if (pyxc_device_check(device) < 0) return -1;
  // What the default stream was given before is part of what this one has waited for, so its faults count too.
  pyxc_devices_lock();
  const unsigned long followed = stream->followed;
  pyxc_devices_unlock();
  const int status = finish_stream(stream, 1);
  return status | pyxc_stream_take_faults(usual, followed, status == 0);
}

int pyxc_device_wait_for_foreign(pyxc_device* device, void* handle) {
  if (pyxc_device_check(device) < 0 || order_streams(device, handle, NULL) < 0) return -1;
  return pyxc_stream_note_work(pyxc_default_stream(device), NULL, 0, NULL);
}

int pyxc_foreign_wait_for_device(pyxc_device* device, void* handle) {
  if (pyxc_device_check(device) < 0) return -1;
  for (pyxc_stream* each = pyxc_default_stream(device); each; each = PYXC_READ_LINK(each->next)) {
    if (is_busy(each) && order_streams(device, each->handle, handle) < 0) return -1;
  }
  return 0;
}

// ---- Making streams

pyxc_stream* pyxc_default_stream(pyxc_device* device) { return &((pyxc_open_device*)device)->stream; }

// The stream of another library that has this handle, or if that is null one that nobody uses any more.
static pyxc_stream* reuse_stream(pyxc_device* device, void* foreign) {
  pyxc_devices_lock();
  pyxc_stream* found = pyxc_default_stream(device)->next;
  while (found && (foreign ? found->handle != foreign : found->is_foreign || found->users > 0)) found = found->next;
  if (found) found->users++;
  pyxc_devices_unlock();
  return found;
}

static pyxc_stream* provide_stream(pyxc_device* device, void* foreign) {
  if (pyxc_device_check(device) < 0) return NULL;
  pyxc_stream* stream = reuse_stream(device, foreign);
  if (stream || !(stream = pyxc_device_record_new(sizeof *stream))) return stream;
  *stream = (pyxc_stream){.device = device, .handle = foreign, .is_foreign = foreign != NULL, .users = 1};
  if (!foreign && device->driver->new_stream &&
      pyxc_device_report(device, device->driver->new_stream(device, &stream->handle)) < 0) {
    free(stream);
    return NULL;
  }
  pyxc_devices_lock();
  PYXC_ADD_LINK(pyxc_default_stream(device)->next, stream);
  pyxc_devices_unlock();
  return stream;
}

pyxc_stream* pyxc_stream_new(pyxc_device* device) { return provide_stream(device, NULL); }

pyxc_stream* pyxc_stream_over(pyxc_device* device, void* handle) {
  return handle ? provide_stream(device, handle) : pyxc_default_stream(device);
}

int pyxc_stream_drop(pyxc_stream* stream) {
  if (stream == pyxc_default_stream(stream->device)) return 0;
  pyxc_devices_lock();
  const int users = --stream->users;
  pyxc_devices_unlock();
  // Its library may destroy it from now on.
  const int must_finish = users == 0 && stream->is_foreign && !((pyxc_open_device*)stream->device)->is_lost;
  return must_finish && is_busy(stream) ? finish_stream(stream, 1) : 0;
}

// ---- Events

pyxc_event* pyxc_event_record(pyxc_stream* stream) {
  pyxc_device* device = stream->device;
  pyxc_event* event = pyxc_stream_prepare(stream) < 0 ? NULL : pyxc_device_record_new(sizeof *event);
  if (!event) return NULL;
  *event = (pyxc_event){stream, __atomic_load_n(&stream->submitted, __ATOMIC_RELAXED), NULL};
  if (pyxc_device_report(device, device->driver->record(device, stream->handle, &event->handle)) == 0) return event;
  free(event);
  return NULL;
}

void pyxc_event_drop(pyxc_event* event) {
  pyxc_device* device = event->stream->device;
  if (!((pyxc_open_device*)device)->is_lost) device->driver->drop_event(device, event->handle);
  free(event);
}

static int await_event(pyxc_event* event, int* has_passed) {
  pyxc_device* device = event->stream->device;
  if (pyxc_device_check(device) < 0) return -1;
  PyThreadState* paused = pyxc_pause();
  const pyxc_device_error error = device->driver->await(device, event->handle, has_passed);
  pyxc_resume(paused);
  return pyxc_device_report(device, error);
}

int pyxc_event_has_passed(pyxc_event* event) {
  int has_passed = 0;
  return await_event(event, &has_passed) < 0 ? -1 : has_passed;
}

int pyxc_event_synchronise(pyxc_event* event) {
  return await_event(event, NULL) < 0 ? -1 : pyxc_stream_take_faults(event->stream, event->submitted, 1);
}

int pyxc_event_delay(pyxc_event* event, pyxc_stream* stream) {
  pyxc_device* device = stream->device;
  if (event->stream->device != device) return pyxc_event_synchronise(event);
  if (pyxc_device_check(device) < 0) return -1;
  if (!device->driver->delay) return 0;
  return pyxc_device_report(device, device->driver->delay(device, stream->handle, event->handle));
}

int pyxc_event_elapsed(pyxc_event* start, pyxc_event* end, double* milliseconds) {
  pyxc_device* device = start->stream->device;
  if (end->stream->device != device) return pyxc_device_raise_mixed("the events", device, end->stream->device);
  if (await_event(start, NULL) < 0 || await_event(end, NULL) < 0) return -1;
  return pyxc_device_report(device, device->driver->elapsed(device, start->handle, end->handle, milliseconds));
}
