// The owners of device memory. A stream holds an owner while it has work that uses it, so what is freed is idle, and
// can be given to the next array of its size without asking the driver.
#include "pyxc/numba.h"
#include "state.h"

static void release_memory(pyxc_device_memory* memory) {
  if (!((pyxc_open_device*)memory->device)->is_lost) memory->device->driver->release(memory->device, &memory->block);
  free(memory);
}

// With the lock.
static pyxc_device_memory* remove_spare(pyxc_open_device* open, int index) {
  pyxc_device_memory* spare = open->spares[index];
  open->spare_bytes -= spare->size;
  memmove(open->spares + index, open->spares + index + 1, (size_t)(--open->spare_count - index) * sizeof spare);
  return spare;
}

// Frees the oldest until there is room for `added`, and keeps that. With null it frees them all.
static void replace_spares(pyxc_open_device* open, pyxc_device_memory* added) {
  pyxc_device_memory* removed[PYXC_MOST_SPARES];
  int count = 0;
  pyxc_devices_lock();
  while (open->spare_count > 0 && (!added || open->spare_count == PYXC_MOST_SPARES ||
                                   open->spare_bytes + added->size > open->device.spare_limit)) {
    removed[count++] = remove_spare(open, 0);
  }
  if (added) {
    open->spares[open->spare_count++] = added;
    open->spare_bytes += added->size;
  }
  pyxc_devices_unlock();
  while (count > 0) release_memory(removed[--count]);
}

static pyxc_device_memory* take_spare(pyxc_open_device* open, size_t size, int is_pinned) {
  pyxc_device_memory* found = NULL;
  pyxc_devices_lock();
  for (int index = open->spare_count - 1; index >= 0 && !found; index--) {
    const pyxc_device_memory* spare = open->spares[index];
    if (spare->size == size && spare->is_pinned == is_pinned) found = remove_spare(open, index);
  }
  pyxc_devices_unlock();
  return found;
}

static void destroy_allocated(pyxc_owner* owner) {
  pyxc_device_memory* memory = (pyxc_device_memory*)owner;
  if (memory->is_exported || memory->size >= memory->device->spare_limit) {
    release_memory(memory);
  } else {
    replace_spares((pyxc_open_device*)memory->device, memory);
  }
}

static void destroy_borrowed(pyxc_owner* owner) {
  PyObject* lender = owner->object;
  free(owner);
  Py_DECREF(lender);
}

static PyObject* view_to_device_array(const void* view, int axes, int kind, int item_size) {
  pyxc_slice slice;
  pyxc_slice_from_view(&slice, view, axes);
  PyObject* native = pyxc_numba_file("device_native");
  PyObject* array =
      native ? PyObject_CallMethod(native, "wrap_view", "nii", (Py_ssize_t)&slice, kind, item_size) : NULL;
  Py_XDECREF(native);
  return array;
}

static void set_up_memory(pyxc_device_memory* memory, pyxc_device* device, pyxc_device_block block, size_t size,
                          int is_pinned) {
  *memory = (pyxc_device_memory){.owner = {1, destroy_allocated, NULL, PYXC_DEVICE_FORMAT, 0},
                                 .device = device,
                                 .block = block,
                                 .size = size,
                                 .is_pinned = is_pinned,
                                 .to_object = view_to_device_array};
}

static int allocate_block(pyxc_device* device, size_t size, int is_pinned, pyxc_device_block* block) {
  for (int is_last_try = 0; size <= PY_SSIZE_T_MAX; is_last_try = 1) {
    if (pyxc_device_report(device, device->driver->allocate(device, size ? size : 1, is_pinned, block)) < 0) return -1;
    if (block->address) return 0;
    if (is_last_try) break;
    // Streams may hold arrays that nothing else does.
    if (pyxc_device_synchronise(device) < 0) return -1;
    replace_spares((pyxc_open_device*)device, NULL);
  }
  return pyxc_view_raise(PyExc_MemoryError, "%s: unable to allocate %zu bytes for an array", device->label, size);
}

pyxc_device_memory* pyxc_device_allocate(pyxc_device* device, size_t size, int is_pinned) {
  if (pyxc_device_check(device) < 0) return NULL;
  pyxc_device_memory* memory = take_spare((pyxc_open_device*)device, size, is_pinned);
  if (!memory) {
    if (!(memory = pyxc_device_record_new(sizeof *memory))) return NULL;
    PyThreadState* paused = device->is_cpu ? NULL : pyxc_pause();
    const int status = allocate_block(device, size, is_pinned, &memory->block);
    pyxc_resume(paused);
    if (status < 0) {
      free(memory);
      return NULL;
    }
  }
  set_up_memory(memory, device, memory->block, size, is_pinned);
  return memory;
}

pyxc_device_memory* pyxc_device_borrow(pyxc_device* device, char* address, PyObject* lender) {
  pyxc_device_memory* memory = pyxc_device_record_new(sizeof *memory);
  if (!memory) return NULL;
  set_up_memory(memory, device, (pyxc_device_block){address, NULL, device->is_cpu}, 0, 0);
  memory->owner.destroy = destroy_borrowed;
  memory->owner.object = Py_NewRef(lender);
  return memory;
}
