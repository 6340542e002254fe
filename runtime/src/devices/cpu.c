// The CPU as a device. Its work is done at once: launch.c and copies.c do that themselves, and ask for none of it here.
#include "../ndarray_storage.h"
#include "driver.h"

// After Python.h, which chooses the features of the system headers.
#include <time.h>
#include <unistd.h>

static const void* cpu_image(const pyxc_device_images* images) { return NULL; }

static pyxc_device_error cpu_start(int* count) {
  *count = 1;
  return NULL;
}

// The limits are those of the largest GPUs.
static pyxc_device_error cpu_open(pyxc_device* device) {
  device->is_cpu = 1;
  strcpy(device->label, "cpu");
  strcpy(device->name, "CPU");
  device->most_threads = 1024;
  device->most_shared_bytes = 228 << 10;
  device->processors = (int)sysconf(_SC_NPROCESSORS_ONLN);
  return NULL;
}

static pyxc_device_error cpu_allocate(pyxc_device* device, size_t size, int is_pinned, pyxc_device_block* block) {
  pyxc_storage* storage = pyxc_storage_of_size(size, 0);
  *block = (pyxc_device_block){storage ? pyxc_storage_data(storage) : NULL, storage, 1};
  return NULL;
}

static void cpu_release(pyxc_device* device, const pyxc_device_block* block) {
  pyxc_owner_release_nogil(block->handle);
}

static pyxc_device_error cpu_measure_memory(pyxc_device* device, size_t* unused, size_t* total) {
  *unused = (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  *total = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  return NULL;
}

static pyxc_device_error cpu_zero(pyxc_device* device, void* stream, const pyxc_device_block* block, size_t size) {
  memset(block->address, 0, size);
  return NULL;
}

// An event is its time in nanoseconds.
static pyxc_device_error cpu_record(pyxc_device* device, void* stream, void** event) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  *event = (void*)((uintptr_t)now.tv_sec * 1000000000 + (uintptr_t)now.tv_nsec);
  return NULL;
}

static pyxc_device_error cpu_await(pyxc_device* device, void* event, int* has_passed) {
  if (has_passed) *has_passed = 1;
  return NULL;
}

static pyxc_device_error cpu_elapsed(pyxc_device* device, void* start, void* end, double* milliseconds) {
  *milliseconds = (double)(intptr_t)((uintptr_t)end - (uintptr_t)start) / 1e6;
  return NULL;
}

static void cpu_drop_event(pyxc_device* device, void* event) {}

const pyxc_device_driver pyxc_cpu_driver = {
    .name = "cpu",
    .image = cpu_image,
    .start = cpu_start,
    .open = cpu_open,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .measure_memory = cpu_measure_memory,
    .zero = cpu_zero,
    .record = cpu_record,
    .await = cpu_await,
    .elapsed = cpu_elapsed,
    .drop_event = cpu_drop_event,
};
