// Launches a kernel: chooses the device, checks the shape, and takes arrays of the host there and back.
#include "state.h"

// CUDA's, which hold on every device so that a program that runs on one runs on the others.
enum { MOST_THREADS_ALONG_Z = 64, MOST_BLOCKS_ALONG_Y_OR_Z = 65535 };
// A copy of an array of the host keeps its address modulo this.
enum { KEPT_ALIGNMENT = 16 };

typedef struct pyxc_loaded_program {
  struct pyxc_loaded_program* next;
  const void* image;
  void* handle;
} pyxc_loaded_program;

typedef struct loaded_entry {
  struct loaded_entry* next;
  pyxc_device* device;
  void* handle;
} loaded_entry;

static pyxc_any_view* view_in(void* arguments, const pyxc_kernel_parameter* parameter) {
  return parameter->axes < 0 ? NULL : (pyxc_any_view*)((char*)arguments + parameter->offset);
}

static size_t size_of_argument(const pyxc_kernel_parameter* parameter) {
  if (parameter->axes < 0) return (size_t)parameter->size;
  return sizeof(pyxc_any_view) + 2 * (size_t)parameter->axes * sizeof(Py_ssize_t);
}

static const void* image_for(const pyxc_device_kernel* kernel, const pyxc_device* device) {
  return kernel->program->images ? device->driver->image(kernel->program->images) : NULL;
}

static pyxc_device* choose_device(const pyxc_device_kernel* kernel, const pyxc_launch* how, void* arguments) {
  pyxc_device* device = how->device;
  if (how->stream && device && how->stream->device != device) {
    pyxc_device_raise_mixed("the kernel and its stream", device, how->stream->device);
    return NULL;
  }
  if (how->stream) device = how->stream->device;
  const char* mixed = device ? "the launch and an array" : "the arrays";
  for (int index = 0; index < kernel->parameter_count; index++) {
    const pyxc_any_view* view = view_in(arguments, &kernel->parameters[index]);
    const pyxc_device_memory* memory = view ? pyxc_device_memory_of(view->owner) : NULL;
    if (!memory) continue;
    if (device && memory->device != device) {
      pyxc_device_raise_mixed(mixed, device, memory->device);
      return NULL;
    }
    device = memory->device;
  }
  if (device || !(device = pyxc_device_current())) return device;
  // It may have been chosen for the sake of another module.
  return device->is_cpu || image_for(kernel, device) || pyxc_device_is_chosen() ? device : pyxc_device_named("cpu");
}

static int check_shape(const pyxc_device_kernel* kernel, const pyxc_launch* how, const pyxc_device* device,
                       pyxc_grid_shape* shape) {
  long threads = 1;
  for (int axis = 0; axis < 3; axis++) {
    const long most_blocks = axis == 0 ? INT_MAX : MOST_BLOCKS_ALONG_Y_OR_Z;
    const long most_threads = axis == 2 ? MOST_THREADS_ALONG_Z : device->most_threads;
    if (how->blocks[axis] < 1 || how->blocks[axis] > most_blocks) {
      return pyxc_view_raise(PyExc_ValueError, "a grid has from 1 to %ld blocks along %c, not %ld", most_blocks,
                             'x' + axis, how->blocks[axis]);
    }
    if (how->threads[axis] < 1 || how->threads[axis] > most_threads) {
      return pyxc_view_raise(PyExc_ValueError, "a block has from 1 to %ld threads along %c, not %ld", most_threads,
                             'x' + axis, how->threads[axis]);
    }
    shape->blocks[axis] = (int)how->blocks[axis];
    shape->threads[axis] = (int)how->threads[axis];
    threads *= how->threads[axis];
  }
  if (threads > device->most_threads) {
    return pyxc_view_raise(PyExc_ValueError, "a block on %s has at most %d threads, not %ld", device->label,
                           device->most_threads, threads);
  }
  if (how->shared_bytes < 0 || how->shared_bytes > device->most_shared_bytes - kernel->shared_bytes) {
    return pyxc_view_raise(
        PyExc_ValueError,
        "a block on %s has %d bytes of shared memory; the kernel takes %d, and the launch asks for %ld", device->label,
        device->most_shared_bytes, kernel->shared_bytes, how->shared_bytes);
  }
  shape->shared_bytes = kernel->shared_bytes + (int)how->shared_bytes;
  return 0;
}

// ---- Loading

static loaded_entry* find_loaded(pyxc_device_kernel* kernel, const pyxc_device* device) {
  loaded_entry* entry = PYXC_READ_LINK(kernel->loaded);
  while (entry && entry->device != device) entry = entry->next;
  return entry;
}

static pyxc_device_error load_entry(pyxc_device_kernel* kernel, pyxc_device* device, const void* image) {
  pyxc_open_device* open = (pyxc_open_device*)device;
  pyxc_device_error error;
  pyxc_loaded_program* program = open->programs;
  while (program && program->image != image) program = program->next;
  if (!program) {
    void* handle;
    if ((error = device->driver->load(device, image, &handle))) return error;
    if (!(program = malloc(sizeof *program))) return "out of memory";
    *program = (pyxc_loaded_program){open->programs, image, handle};
    open->programs = program;
  }
  void* handle;
  if ((error = device->driver->find_entry(device, program->handle, kernel->name, &handle))) return error;
  loaded_entry* entry = malloc(sizeof *entry);
  if (!entry) return "out of memory";
  *entry = (loaded_entry){kernel->loaded, device, handle};
  __atomic_store_n(&kernel->loaded, entry, __ATOMIC_RELEASE);
  return NULL;
}

static PYXC_COLD loaded_entry* load_kernel(pyxc_device_kernel* kernel, pyxc_device* device) {
  const void* image = image_for(kernel, device);
  if (!image) {
    pyxc_view_raise(PyExc_RuntimeError, "the kernel '%s' cannot run on %s: its module was built without `--target %s`",
                    *kernel->traceback_name ? kernel->traceback_name : kernel->name, device->label,
                    device->driver->name);
    return NULL;
  }
  pyxc_device_state* state = pyxc_devices();
  PyThreadState* paused = pyxc_pause();
  pthread_mutex_lock(&state->opening);
  const pyxc_device_error error = find_loaded(kernel, device) ? NULL : load_entry(kernel, device, image);
  pthread_mutex_unlock(&state->opening);
  pyxc_resume(paused);
  return pyxc_device_report(device, error) < 0 ? NULL : find_loaded(kernel, device);
}

// ---- Arrays of the host. Those that overlap share one copy, so that they still do.

typedef struct {
  int parameter;
  pyxc_slice slice;
  pyxc_span span;
  pyxc_device_memory* copy;  // A reference.
  char* data;                // In the copy.
} host_array;

static int compare_starts(const void* one, const void* other) {
  const uintptr_t first = (uintptr_t)((const host_array*)one)->span.start;
  const uintptr_t second = (uintptr_t)((const host_array*)other)->span.start;
  return (first > second) - (first < second);
}

static int copy_overlapping(host_array* arrays, int count, char* end, pyxc_stream* stream) {
  char* start = arrays[0].span.start;
  const size_t skipped = (uintptr_t)start % KEPT_ALIGNMENT;
  pyxc_device_memory* copy = pyxc_device_allocate(stream->device, skipped + (size_t)(end - start), 0);
  if (!copy) return -1;
  copy->owner.count = count;
  char* first = copy->block.address + skipped;
  for (int index = 0; index < count; index++) {
    arrays[index].copy = copy;
    arrays[index].data = first + (arrays[index].slice.data - start);
  }
  const pyxc_slice to = {&copy->owner, first, 1, {end - start}, {1}};
  const pyxc_slice from = {arrays[0].slice.owner, start, 1, {end - start}, {1}};
  return pyxc_device_copy(&to, &from, 1, stream);
}

static int copy_in(host_array* arrays, int count, pyxc_stream* stream) {
  qsort(arrays, (size_t)count, sizeof *arrays, compare_starts);
  for (int first = 0, last; first < count; first = last) {
    uintptr_t end = (uintptr_t)arrays[first].span.start + arrays[first].span.size;
    for (last = first + 1; last < count && (uintptr_t)arrays[last].span.start < end; last++) {
      end = Py_MAX(end, (uintptr_t)arrays[last].span.start + arrays[last].span.size);
    }
    if (copy_overlapping(arrays + first, last - first, (char*)end, stream) < 0) return -1;
  }
  return 0;
}

static int copy_out(const pyxc_device_kernel* kernel, const host_array* arrays, int count, pyxc_stream* stream) {
  for (int index = 0; index < count; index++) {
    const pyxc_kernel_parameter* parameter = &kernel->parameters[arrays[index].parameter];
    pyxc_slice from = arrays[index].slice;
    from.owner = &arrays[index].copy->owner;
    from.data = arrays[index].data;
    if (parameter->is_output && pyxc_device_copy(&arrays[index].slice, &from, parameter->size, stream) < 0) return -1;
  }
  return pyxc_stream_synchronise(stream);
}

// ---- Launching. Each of these may change `arguments`, which are a copy that owns nothing.

static int submit_job(pyxc_device_job* job, void* arguments, pyxc_stream* stream) {
  const pyxc_device_kernel* kernel = job->kernel;
  pyxc_device_argument described[kernel->parameter_count + 1];
  pyxc_owner* owners[kernel->parameter_count + 1];
  int owner_count = 0;
  for (int index = 0; index < kernel->parameter_count; index++) {
    const pyxc_kernel_parameter* parameter = &kernel->parameters[index];
    pyxc_any_view* view = view_in(arguments, parameter);
    const size_t size = size_of_argument(parameter);
    if (view) {
      owners[owner_count++] = view->owner;
      described[index] = (pyxc_device_argument){&view->data, size - offsetof(pyxc_any_view, data),
                                                &((pyxc_device_memory*)view->owner)->block};
    } else {
      described[index] = (pyxc_device_argument){(char*)arguments + parameter->offset, size, NULL};
    }
  }
  pyxc_fault_record* fault = pyxc_fault_record_for(stream, kernel->can_fail ? kernel : NULL);
  if (!fault || pyxc_stream_prepare(stream) < 0) return -1;
  job->arguments = described;
  job->fault = &fault->memory->block;
  pyxc_device* device = stream->device;
  if (pyxc_device_report(device, device->driver->launch(device, stream->handle, job)) < 0) return -1;
  return pyxc_stream_note_work(stream, owners, owner_count, kernel->can_fail ? fault : NULL);
}

static PYXC_NOINLINE int submit_with_copies(pyxc_device_job* job, void* arguments, pyxc_stream* stream) {
  const pyxc_device_kernel* kernel = job->kernel;
  host_array arrays[kernel->parameter_count];
  int count = 0;
  for (int index = 0; index < kernel->parameter_count; index++) {
    const pyxc_any_view* view = view_in(arguments, &kernel->parameters[index]);
    if (!view || pyxc_device_memory_of(view->owner)) continue;
    host_array* array = &arrays[count++];
    *array = (host_array){.parameter = index};
    pyxc_slice_from_view(&array->slice, view, kernel->parameters[index].axes);
    array->span = pyxc_span_of(&array->slice, kernel->parameters[index].size);
  }
  int status = copy_in(arrays, count, stream);
  for (int index = 0; status == 0 && index < count; index++) {
    pyxc_any_view* view = view_in(arguments, &kernel->parameters[arrays[index].parameter]);
    view->owner = &arrays[index].copy->owner;
    view->data = arrays[index].data;
  }
  if (status == 0) status = submit_job(job, arguments, stream);
  if (status == 0) status = copy_out(kernel, arrays, count, stream);
  for (int index = 0; index < count; index++) pyxc_owner_release_nogil((pyxc_owner*)arrays[index].copy);
  return status;
}

static int launch_on_device(pyxc_device_kernel* kernel, const pyxc_grid_shape* shape, void* arguments,
                            pyxc_stream* stream) {
  if (pyxc_device_check(stream->device) < 0) return -1;
  const loaded_entry* entry = find_loaded(kernel, stream->device);
  if (!entry && !(entry = load_kernel(kernel, stream->device))) return -1;
  pyxc_device_job job = {.kernel = kernel, .entry = entry->handle, .shape = *shape, .run_grid = pyxc_run_grid};
  for (int index = 0; index < kernel->parameter_count; index++) {
    const pyxc_any_view* view = view_in(arguments, &kernel->parameters[index]);
    if (view && !pyxc_device_memory_of(view->owner)) return submit_with_copies(&job, arguments, stream);
  }
  return submit_job(&job, arguments, stream);
}

// Without owners the threads count no references, for which they would contend, and can be abandoned at a barrier.
static int launch_on_cpu(const pyxc_device_kernel* kernel, const pyxc_grid_shape* shape, void* arguments) {
  for (int index = 0; index < kernel->parameter_count; index++) {
    pyxc_any_view* view = view_in(arguments, &kernel->parameters[index]);
    if (view) view->owner = PYXC_NONE_OWNER;
  }
  return pyxc_run_grid(&(pyxc_grid){.shape = *shape,
                                    .run_thread = kernel->run_thread,
                                    .arguments = arguments,
                                    .has_barriers = kernel->has_barriers,
                                    .can_raise = kernel->can_fail});
}

int pyxc_launch_kernel(void* described, const void* launch, void* given) {
  pyxc_device_kernel* kernel = described;
  const pyxc_launch* how = launch;
  pyxc_device* device = choose_device(kernel, how, given);
  pyxc_grid_shape shape;
  if (!device || check_shape(kernel, how, device, &shape) < 0) return -1;
  size_t size = 0;
  for (int index = 0; index < kernel->parameter_count; index++) {
    size = Py_MAX(size, (size_t)kernel->parameters[index].offset + size_of_argument(&kernel->parameters[index]));
  }
  max_align_t arguments[size / sizeof(max_align_t) + 1];
  if (size > 0) memcpy(arguments, given, size);
  if (device->is_cpu) return launch_on_cpu(kernel, &shape, arguments);
  return launch_on_device(kernel, &shape, arguments, how->stream ? how->stream : pyxc_default_stream(device));
}
