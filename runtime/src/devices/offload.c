// Runs the loops of a kernel on the device that holds its arrays.
#include "pyxc/offload.h"

#include "state.h"

enum {
  BLOCK_THREADS = 256,
  MOST_BLOCKS_ALONG_Y = 65535,
  BLOCKS_FOR_EACH_PROCESSOR = 32,  // More work than these have threads is done in further steps.
  PARTS_FOR_EACH_PROCESSOR = 1024,
  FEWEST_ITEMS_IN_PART = 4,
  MOST_FOLDED_BY_A_THREAD = 64,
};

static pyxc_device* distant_device(const void* owner) {
  const pyxc_device_memory* memory = pyxc_device_memory_of(owner);
  return memory && !memory->device->is_cpu ? memory->device : NULL;
}

int pyxc_offload_choose_among(void** device, const void* const* owners, size_t count) {
  int is_chosen = 0;
  *device = NULL;
  for (size_t index = 0; index < count; index++) {
    if ((uintptr_t)owners[index] <= (uintptr_t)PYXC_NONE_OWNER) continue;  // An optional array that is None.
    pyxc_device* holder = distant_device(owners[index]);
    if (is_chosen && holder != *device) {
      const pyxc_device* cpu = pyxc_device_named("cpu");
      return cpu ? pyxc_device_raise_mixed("the arrays", *device ? *device : cpu, holder ? holder : cpu) : -1;
    }
    is_chosen = 1;
    *device = holder;
  }
  return 0;
}

// ---- Launches

static long steps_over(long count, long step) { return (count - 1) / step + 1; }

// The least power of two that covers `count`, up to `most`.
static long threads_for(Py_ssize_t count, long most) {
  long threads = 1;
  while (threads < count && 2 * threads <= most) threads *= 2;
  return threads;
}

static long processors_of(const pyxc_device* device) { return Py_MAX(device->processors, 1); }

int pyxc_offload_shape(pyxc_launch* how, void* chosen, Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t at_once) {
  if (rows <= 0 || columns <= 0) return 0;
  pyxc_device* device = chosen;
  const long block = Py_MIN(BLOCK_THREADS, device->most_threads);
  const long width = threads_for(columns, block), height = threads_for(rows, block / width);
  const long most_blocks = processors_of(device) * BLOCKS_FOR_EACH_PROCESSOR;
  const long full = at_once > 1 ? columns / (width * at_once) : 0;
  const long across = Py_MIN(full > 0 ? full : steps_over(columns, width), most_blocks);
  const long down = Py_MIN(steps_over(rows, height), Py_MIN(most_blocks / across, MOST_BLOCKS_ALONG_Y));
  *how = (pyxc_launch){.device = device, .blocks = {across, down, 1}, .threads = {width, height, 1}};
  return 1;
}

Py_ssize_t pyxc_offload_parts(void* device, Py_ssize_t results, Py_ssize_t items) {
  const Py_ssize_t wanted = processors_of(device) * PARTS_FOR_EACH_PROCESSOR / Py_MAX(results, 1);
  return Py_MAX(Py_MIN(wanted, items / FEWEST_ITEMS_IN_PART), 1);
}

Py_ssize_t pyxc_offload_folded(Py_ssize_t parts) { return steps_over(parts, MOST_FOLDED_BY_A_THREAD); }

int pyxc_offload_wait(void* device) { return pyxc_device_synchronise(device); }

// ---- Arrays

void pyxc_offload_array_at(void* view, int axes, void* device, const Py_ssize_t* shape, Py_ssize_t item_size,
                           int is_fortran, int is_zeroed) {
  pyxc_any_view* made = view;
  made->owner = NULL;
  const Py_ssize_t size = pyxc_ndarray_bytes(shape, axes, item_size);
  pyxc_device_memory* memory = size < 0 ? NULL : pyxc_device_allocate(device, (size_t)size, 0);
  if (!memory) return;
  if (is_zeroed && pyxc_device_zero(memory, NULL) < 0) {
    pyxc_owner_release_nogil(&memory->owner);
    return;
  }
  made->owner = &memory->owner;
  made->data = memory->block.address;
  for (int place = 0; place < axes; place++) {
    const int axis = is_fortran ? place : axes - 1 - place;
    made->sizes[axis] = shape[axis];
    made->sizes[axes + axis] = item_size;
    item_size *= shape[axis];
  }
}

static int copy_bytes(void* to_owner, void* to, void* from_owner, const void* from, Py_ssize_t size) {
  const pyxc_slice target = {to_owner, to, 1, {size}, {1}}, source = {from_owner, (char*)from, 1, {size}, {1}};
  return pyxc_device_copy(&target, &source, 1, NULL);
}

void pyxc_offload_separate(void* view, int axes, void* device, int copies, Py_ssize_t item_size) {
  pyxc_any_view* array = view;
  if (!copies) {
    pyxc_owner_retain(array->owner);
    return;
  }
  pyxc_slice slice;
  pyxc_slice_from_view(&slice, view, axes);
  const pyxc_span span = pyxc_span_of(&slice, item_size);
  array->owner = NULL;
  pyxc_device_memory* memory = pyxc_device_allocate(device, span.size, 0);
  if (!memory) return;
  if (copy_bytes(&memory->owner, memory->block.address, slice.owner, span.start, (Py_ssize_t)span.size) < 0) {
    pyxc_owner_release_nogil(&memory->owner);
    return;
  }
  array->owner = &memory->owner;
  array->data = memory->block.address + (slice.data - span.start);
}

int pyxc_offload_copy_at(const void* target, const void* source, int axes, Py_ssize_t item_size) {
  pyxc_slice to, from;
  pyxc_slice_from_view(&to, target, axes);
  pyxc_slice_from_view(&from, source, axes);
  return pyxc_device_copy(&to, &from, item_size, NULL);
}

int pyxc_offload_read(void* owner, const void* element, void* variable, Py_ssize_t size) {
  return copy_bytes(NULL, variable, owner, element, size);
}

int pyxc_offload_write(void* owner, void* element, const void* variable, Py_ssize_t size) {
  return copy_bytes(owner, element, NULL, variable, size);
}

int pyxc_offload_require_host(void* owner) {
  const pyxc_device* device = distant_device(owner);
  if (!device) return 0;
  return pyxc_view_raise(PyExc_NotImplementedError, "this operation runs only on the CPU, and its array is on %s",
                         device->label);
}
