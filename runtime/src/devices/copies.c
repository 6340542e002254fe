// Copies arrays between the host and devices. A driver moves only runs of bytes, so arrays that differ in layout, have
// gaps, overlap or are on two devices go through the host.
#include "../ndarray_storage.h"
#include "state.h"

pyxc_span pyxc_span_of(const pyxc_slice* slice, Py_ssize_t item_size) {
  pyxc_span span = {slice->data, (size_t)item_size};
  for (int axis = 0; axis < slice->axes; axis++) {
    if (slice->shape[axis] == 0) return (pyxc_span){slice->data, 0};
    const Py_ssize_t reach = (slice->shape[axis] - 1) * slice->strides[axis];
    if (reach < 0) span.start += reach;
    span.size += (size_t)Py_ABS(reach);
  }
  return span;
}

// Null where the host can use the elements.
static pyxc_device_memory* distant_memory(const pyxc_slice* slice) {
  pyxc_device_memory* memory = pyxc_device_memory_of(slice->owner);
  return memory && !memory->device->is_cpu ? memory : NULL;
}

static pyxc_device_place place_of(const pyxc_slice* slice, const pyxc_span* span) {
  const pyxc_device_memory* memory = distant_memory(slice);
  return (pyxc_device_place){memory ? &memory->block : NULL, span->start};
}

// The two have the same strides.
static int copy_span(const pyxc_slice* target, const pyxc_slice* source, Py_ssize_t item_size, pyxc_stream* stream) {
  pyxc_device* device = stream->device;
  const pyxc_span to = pyxc_span_of(target, item_size), from = pyxc_span_of(source, item_size);
  if (pyxc_stream_prepare(stream) < 0) return -1;
  PyThreadState* paused = pyxc_pause();
  const pyxc_device_error error =
      device->driver->copy(device, stream->handle, place_of(target, &to), place_of(source, &from), to.size);
  pyxc_resume(paused);
  if (error) return pyxc_device_report(device, error);
  return pyxc_stream_note_work(stream, (pyxc_owner* const[]){target->owner, source->owner}, 2, NULL);
}

static int has_order(const pyxc_slice* one, const pyxc_slice* other, Py_ssize_t item_size, int order) {
  return pyxc_slice_is_contiguous(one, item_size, order) && pyxc_slice_is_contiguous(other, item_size, order);
}

static int are_alike_and_dense(const pyxc_slice* one, const pyxc_slice* other, Py_ssize_t item_size) {
  return has_order(one, other, item_size, PYXC_VIEW_C_ORDER) ||
         has_order(one, other, item_size, PYXC_VIEW_FORTRAN_ORDER);
}

// Gives `image` the layout of `distant` in new memory of the host, which it then owns, and maybe its contents too.
static int make_image(pyxc_slice* image, const pyxc_slice* distant, Py_ssize_t item_size, int is_filled) {
  const pyxc_span span = pyxc_span_of(distant, item_size);
  pyxc_storage* storage = pyxc_storage_of_size(span.size, 0);
  *image = *distant;
  image->owner = (pyxc_owner*)storage;
  if (!storage) return pyxc_view_raise(PyExc_MemoryError, "Unable to allocate %zu bytes for a copy", span.size);
  image->data = pyxc_storage_data(storage) + (distant->data - span.start);
  if (!is_filled) return 0;
  pyxc_stream* stream = pyxc_default_stream(distant_memory(distant)->device);
  return copy_span(image, distant, item_size, stream) < 0 ? -1 : pyxc_stream_synchronise(stream);
}

// All the work of the devices is waited for, since the gaps between the target's elements are written back too.
static int copy_through_host(const pyxc_slice* target, const pyxc_slice* source, Py_ssize_t item_size) {
  const pyxc_device_memory* memory = distant_memory(target);
  pyxc_slice read = {0}, written = {0};
  int status = distant_memory(source) ? make_image(&read, source, item_size, 1) : 0;
  if (status == 0 && memory) {
    pyxc_stream* stream = pyxc_default_stream(memory->device);
    // An earlier copy may still be writing the source.
    status = pyxc_stream_synchronise(stream);
    if (status == 0) status = make_image(&written, target, item_size, !are_alike_and_dense(target, target, item_size));
  }
  if (status == 0) status = pyxc_slice_assign(memory ? &written : target, read.owner ? &read : source, item_size, 0);
  if (status == 0 && memory) {
    pyxc_stream* stream = pyxc_default_stream(memory->device);
    status = copy_span(target, &written, item_size, stream) < 0 ? -1 : pyxc_stream_synchronise(stream);
  }
  pyxc_owner_release_nogil(read.owner);
  pyxc_owner_release_nogil(written.owner);
  return status;
}

static int do_overlap(const pyxc_slice* one, const pyxc_slice* other, Py_ssize_t item_size) {
  const pyxc_span first = pyxc_span_of(one, item_size), second = pyxc_span_of(other, item_size);
  return (uintptr_t)first.start < (uintptr_t)second.start + second.size &&
         (uintptr_t)second.start < (uintptr_t)first.start + first.size;
}

int pyxc_device_copy(const pyxc_slice* target, const pyxc_slice* source, Py_ssize_t item_size, pyxc_stream* stream) {
  const pyxc_device_memory *to = distant_memory(target), *from = distant_memory(source);
  if (!to && !from) return pyxc_slice_assign(target, source, item_size, 0);
  pyxc_device* device = to ? to->device : from->device;
  const int is_between_devices = to && from && to->device != from->device;
  if (stream && stream->device != device && !is_between_devices) {
    return pyxc_device_raise_mixed("the array and the stream", device, stream->device);
  }
  if (pyxc_span_of(target, item_size).size == 0) return 0;
  if (is_between_devices || !are_alike_and_dense(target, source, item_size) ||
      (to && from && do_overlap(target, source, item_size))) {
    return copy_through_host(target, source, item_size);
  }
  if (copy_span(target, source, item_size, stream ? stream : pyxc_default_stream(device)) < 0) return -1;
  return stream || (to && from) ? 0 : pyxc_device_synchronise(device);
}

int pyxc_device_zero(pyxc_device_memory* memory, pyxc_stream* stream) {
  pyxc_device* device = memory->device;
  if (!stream) stream = pyxc_default_stream(device);
  if (stream->device != device) return pyxc_device_raise_mixed("the array and the stream", device, stream->device);
  if (memory->size == 0) return 0;
  if (pyxc_stream_prepare(stream) < 0 ||
      pyxc_device_report(device, device->driver->zero(device, stream->handle, &memory->block, memory->size)) < 0) {
    return -1;
  }
  return pyxc_stream_note_work(stream, (pyxc_owner* const[]){&memory->owner}, 1, NULL);
}
