// A GPU that is as awkward as CUDA allows, for finding faults: its memory starts as rubbish, its work is put off until
// the host waits for it, and the threads of each launch run in another order.
#include "driver.h"

// After Python.h, which chooses the features of the system headers.
#include <pthread.h>
#include <time.h>

enum { EMULATED_DEVICES = 2, BLOCK_ALIGNMENT = 256, RUBBISH = 0xff };
static const size_t memory_size = (size_t)4 << 30;

typedef struct work {
  struct work* next;
  unsigned long number;  // Among all the work of the device, from 1.
  pyxc_device_error (*perform)(struct work* self);
  // It also follows that stream's work, up to that number.
  struct queue* awaited;
  unsigned long awaited_number;
} work;

typedef struct queue {
  struct queue* next;
  work *first, *last;
} queue;

typedef struct {
  pthread_mutex_t listing;  // For the queues and the counts; held briefly.
  pthread_mutex_t running;  // Work may take the GIL, so nobody who has that waits for this.
  queue usual;              // The default stream, and after it the others.
  unsigned long submitted;
  size_t used;
  int order;
  unsigned launches;
} emulator;

static queue* queue_of(pyxc_device* device, void* stream) { return stream ? stream : &((emulator*)device->own)->usual; }

// Gives its number, since another thread may run and free it at once.
static unsigned long submit(pyxc_device* device, void* stream, work* item) {
  emulator* self = device->own;
  queue* line = queue_of(device, stream);
  pthread_mutex_lock(&self->listing);
  const unsigned long number = item->number = ++self->submitted;
  *(line->first ? &line->last->next : &line->first) = item;
  line->last = item;
  pthread_mutex_unlock(&self->listing);
  return number;
}

// ---- Choosing work. Nothing runs unless what the host waits for must follow it.

static int has_work_until(const queue* line, unsigned long number) {
  return line->first && line->first->number <= number;
}

// Of the other streams, the one that was given its work last, which is the likeliest to lack a wait.
static queue* latest_until(emulator* self, unsigned long number) {
  queue* latest = NULL;
  for (queue* line = self->usual.next; line; line = line->next) {
    if (has_work_until(line, number) && (!latest || line->first->number > latest->first->number)) latest = line;
  }
  return latest;
}

// The stream whose first work must run before that of `line`; null if there is none.
static queue* holding_up(emulator* self, const queue* line) {
  const work* item = line->first;
  if (item->awaited && has_work_until(item->awaited, item->awaited_number)) return item->awaited;
  if (line == &self->usual) return latest_until(self, item->number);
  return has_work_until(&self->usual, item->number) ? &self->usual : NULL;
}

static work* take_work(emulator* self, queue* line, unsigned long number) {
  pthread_mutex_lock(&self->listing);
  if (!has_work_until(line, number)) line = line == &self->usual ? latest_until(self, number) : NULL;
  for (queue* earlier; line && (earlier = holding_up(self, line));) line = earlier;
  work* item = line ? line->first : NULL;
  if (item) line->first = item->next;
  pthread_mutex_unlock(&self->listing);
  return item;
}

static pyxc_device_error run_until(emulator* self, queue* line, unsigned long number) {
  pyxc_device_error error = NULL;
  pthread_mutex_lock(&self->running);
  for (work* item; !error && (item = take_work(self, line, number)); free(item)) {
    if (item->perform) error = item->perform(item);
  }
  pthread_mutex_unlock(&self->running);
  return error;
}

static pyxc_device_error emulator_finish(pyxc_device* device, void* stream) {
  emulator* self = device->own;
  return run_until(self, queue_of(device, stream), __atomic_load_n(&self->submitted, __ATOMIC_RELAXED));
}

static pyxc_device_error emulator_new_stream(pyxc_device* device, void** stream) {
  emulator* self = device->own;
  queue* line = *stream = calloc(1, sizeof *line);
  if (!line) return "out of memory";
  pthread_mutex_lock(&self->listing);
  line->next = self->usual.next;
  self->usual.next = line;
  pthread_mutex_unlock(&self->listing);
  return NULL;
}

// ---- Devices

static const void* emulator_image(const pyxc_device_images* images) { return images->emulated; }

static pyxc_device_error emulator_start(int* count) {
  *count = EMULATED_DEVICES;
  return NULL;
}

static pyxc_device_error emulator_open(pyxc_device* device) {
  const char* order = getenv("PYXC_EMULATOR_ORDER");
  const int chosen = !order || !*order || strcmp(order, "shuffled") == 0 ? PYXC_ORDER_SHUFFLED
                     : strcmp(order, "forward") == 0                     ? PYXC_ORDER_FORWARD
                     : strcmp(order, "backward") == 0                    ? PYXC_ORDER_BACKWARD
                                                                         : -1;
  if (chosen < 0)
    return pyxc_device_error_of("PYXC_EMULATOR_ORDER is '%s', and not forward, backward or shuffled", order);
  emulator* self = device->own = malloc(sizeof *self);
  if (!self) return "out of memory";
  *self = (emulator){PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, .order = chosen};
  strcpy(device->name, "pyxc emulator");
  device->most_threads = 1024;
  device->most_shared_bytes = 48 << 10;
  device->processors = 2;
  device->capability[0] = 9;
  return NULL;
}

// ---- Memory. The handle of a block is its size.

static void emulator_release(pyxc_device* device, const pyxc_device_block* block) {
  __atomic_fetch_sub(&((emulator*)device->own)->used, (size_t)block->handle, __ATOMIC_RELAXED);
  free(block->address);
}

static pyxc_device_error emulator_allocate(pyxc_device* device, size_t size, int is_pinned, pyxc_device_block* block) {
  *block = (pyxc_device_block){NULL, (void*)size, is_pinned};
  if (size > memory_size) return NULL;
  void* address = NULL;
  const size_t used = __atomic_add_fetch(&((emulator*)device->own)->used, size, __ATOMIC_RELAXED);
  if (used <= memory_size && posix_memalign(&address, BLOCK_ALIGNMENT, size) == 0) {
    block->address = memset(address, RUBBISH, size);
  } else {
    emulator_release(device, block);
  }
  return NULL;
}

static pyxc_device_error emulator_measure_memory(pyxc_device* device, size_t* unused, size_t* total) {
  *total = memory_size;
  *unused = memory_size - Py_MIN(memory_size, __atomic_load_n(&((emulator*)device->own)->used, __ATOMIC_RELAXED));
  return NULL;
}

typedef struct {
  work work;
  char* to;
  const char* from;  // Null for zeros.
  size_t size;
} transfer;

static pyxc_device_error perform_transfer(work* item) {
  const transfer* self = (transfer*)item;
  self->from ? memcpy(self->to, self->from, self->size) : memset(self->to, 0, self->size);
  return NULL;
}

static pyxc_device_error emulator_copy(pyxc_device* device, void* stream, pyxc_device_place to, pyxc_device_place from,
                                       size_t size) {
  transfer* item = malloc(sizeof *item);
  if (!item) return "out of memory";
  *item = (transfer){{.perform = perform_transfer}, to.address, from.address, size};
  submit(device, stream, &item->work);
  return NULL;
}

static pyxc_device_error emulator_zero(pyxc_device* device, void* stream, const pyxc_device_block* block, size_t size) {
  return emulator_copy(device, stream, (pyxc_device_place){block, block->address}, (pyxc_device_place){0}, size);
}

// ---- Kernels

static pyxc_device_error emulator_load(pyxc_device* device, const void* image, void** program) {
  *program = (void*)image;
  return NULL;
}

static pyxc_device_error emulator_find_entry(pyxc_device* device, void* program, const char* name, void** entry) {
  pyxc_emulated_kernel* kernel = program;
  while (kernel->name && strcmp(kernel->name, name) != 0) kernel++;
  *entry = kernel;
  return kernel->name ? NULL : pyxc_device_error_of("the module has no kernel '%s'", name);
}

typedef struct {
  work work;
  pyxc_grid grid;
  int (*run_grid)(const pyxc_grid* grid);
  const pyxc_emulated_kernel* kernel;
  char* fault;
  void* arguments[];  // Copies of their values follow.
} launch;

static int run_emulated_thread(void* item) {
  launch* self = item;
  self->kernel->call(self->arguments);
  return 0;
}

static pyxc_device_error perform_launch(work* item) {
  const launch* self = (launch*)item;
  return self->run_grid(&self->grid) < 0 ? "there is no memory for the threads of a block" : NULL;
}

static size_t words_for(size_t size) { return (size + sizeof(void*) - 1) / sizeof(void*); }

static pyxc_device_error emulator_launch(pyxc_device* device, void* stream, const pyxc_device_job* job) {
  emulator* self = device->own;
  const int count = job->kernel->parameter_count;
  size_t words = (size_t)count + 1;
  for (int index = 0; index < count; index++) words += words_for(job->arguments[index].size);
  launch* item = malloc(sizeof *item + words * sizeof(void*));
  if (!item) return "out of memory";
  item->work = (work){.perform = perform_launch};
  item->grid = (pyxc_grid){.shape = job->shape,
                           .run_thread = run_emulated_thread,
                           .arguments = item,
                           .has_barriers = job->kernel->has_barriers,
                           .order = self->order,
                           .seed = __atomic_fetch_add(&self->launches, 1, __ATOMIC_RELAXED),
                           .is_serial = 1,
                           .poisons_shared = 1};
  item->run_grid = job->run_grid;
  item->kernel = job->entry;
  item->fault = job->fault->address;
  item->arguments[count] = &item->fault;
  void** value = item->arguments + count + 1;
  for (int index = 0; index < count; value += words_for(job->arguments[index++].size)) {
    item->arguments[index] = memcpy(value, job->arguments[index].value, job->arguments[index].size);
  }
  submit(device, stream, &item->work);
  return NULL;
}

// ---- Events

typedef struct {
  queue* line;
  unsigned long number;
  int users;  // The host, and the work until it has run.
  int is_polled;
  int has_passed;
  struct timespec time;
} emulated_event;

typedef struct {
  work work;
  emulated_event* event;
} recording;

static void emulator_drop_event(pyxc_device* device, void* event) {
  if (__atomic_sub_fetch(&((emulated_event*)event)->users, 1, __ATOMIC_ACQ_REL) == 0) free(event);
}

static pyxc_device_error perform_recording(work* item) {
  emulated_event* event = ((recording*)item)->event;
  clock_gettime(CLOCK_MONOTONIC, &event->time);
  __atomic_store_n(&event->has_passed, 1, __ATOMIC_RELEASE);
  emulator_drop_event(NULL, event);
  return NULL;
}

static pyxc_device_error emulator_record(pyxc_device* device, void* stream, void** handle) {
  recording* item = malloc(sizeof *item);
  emulated_event* event = item ? malloc(sizeof *event) : NULL;
  if (!event) {
    free(item);
    return "out of memory";
  }
  *event = (emulated_event){.line = queue_of(device, stream), .users = 2};
  *item = (recording){{.perform = perform_recording}, event};
  *handle = event;
  event->number = submit(device, stream, &item->work);
  return NULL;
}

static pyxc_device_error emulator_delay(pyxc_device* device, void* stream, void* handle) {
  const emulated_event* event = handle;
  work* item = malloc(sizeof *item);
  if (!item) return "out of memory";
  *item = (work){.awaited = event->line, .awaited_number = event->number};
  submit(device, stream, item);
  return NULL;
}

// The first poll finds the work undone, and the second does it, so that a loop of them ends.
static pyxc_device_error emulator_await(pyxc_device* device, void* handle, int* has_passed) {
  emulated_event* event = handle;
  const int waits = !has_passed || __atomic_exchange_n(&event->is_polled, 1, __ATOMIC_RELAXED);
  const pyxc_device_error error = waits ? run_until(device->own, event->line, event->number) : NULL;
  if (has_passed) *has_passed = __atomic_load_n(&event->has_passed, __ATOMIC_ACQUIRE);
  return error;
}

static pyxc_device_error emulator_elapsed(pyxc_device* device, void* start, void* end, double* milliseconds) {
  const emulated_event *first = start, *last = end;
  if (!__atomic_load_n(&first->has_passed, __ATOMIC_ACQUIRE) || !__atomic_load_n(&last->has_passed, __ATOMIC_ACQUIRE)) {
    return "an event has not passed yet";
  }
  *milliseconds =
      (double)(last->time.tv_sec - first->time.tv_sec) * 1e3 + (double)(last->time.tv_nsec - first->time.tv_nsec) / 1e6;
  return NULL;
}

const pyxc_device_driver pyxc_emulator_driver = {
    .name = "emulator",
    .image = emulator_image,
    .start = emulator_start,
    .open = emulator_open,
    .allocate = emulator_allocate,
    .release = emulator_release,
    .measure_memory = emulator_measure_memory,
    .copy = emulator_copy,
    .zero = emulator_zero,
    .load = emulator_load,
    .find_entry = emulator_find_entry,
    .launch = emulator_launch,
    .new_stream = emulator_new_stream,
    .finish = emulator_finish,
    .record = emulator_record,
    .delay = emulator_delay,
    .await = emulator_await,
    .elapsed = emulator_elapsed,
    .drop_event = emulator_drop_event,
};
