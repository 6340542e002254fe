// Turns what kernels recorded on a device into exceptions.
#include "pyxc/arithmetic.h"
#include "pyxc/traceback.h"
#include "state.h"

static int clear_record(pyxc_stream* stream, const pyxc_fault_record* record, pyxc_device_error* error) {
  pyxc_device* device = stream->device;
  const pyxc_device_block* block = &record->memory->block;
  if (block->host_can_use) {
    memset(block->address, 0, sizeof(pyxc_device_fault));
  } else {
    *error = device->driver->zero(device, stream->handle, block, sizeof(pyxc_device_fault));
  }
  return *error ? -1 : 0;
}

pyxc_fault_record* pyxc_fault_record_for(pyxc_stream* stream, const pyxc_device_kernel* kernel) {
  for (pyxc_fault_record* each = PYXC_READ_LINK(stream->faults); each; each = each->next) {
    if (each->kernel == kernel) return each;
  }
  pyxc_fault_record* record = pyxc_device_record_new(sizeof *record);
  if (!record) return NULL;
  record->kernel = kernel;
  // In pinned memory, looking for a fault costs a synchronisation no copy.
  record->memory = pyxc_device_allocate(stream->device, sizeof(pyxc_device_fault), 1);
  pyxc_device_error error = NULL;
  if (!record->memory || clear_record(stream, record, &error) < 0) {
    pyxc_device_report(stream->device, error);
    pyxc_owner_release_nogil((pyxc_owner*)record->memory);
    free(record);
    return NULL;
  }
  pyxc_devices_lock();
  PYXC_ADD_LINK(stream->faults, record);
  pyxc_devices_unlock();
  return record;
}

static PYXC_COLD void raise_fault(const pyxc_device_kernel* kernel, const pyxc_device_fault* fault) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  const long* values = fault->values;
  if (fault->kind == PYXC_DEVICE_INDEX) {
    pyxc_raise_buffer_index((int)values[0]);
  } else if (fault->kind == PYXC_DEVICE_ARITHMETIC) {
    pyxc_raise_arithmetic((int)values[0]);
  } else {
    const pyxc_device_exception* raised = &kernel->program->exceptions[fault->kind - PYXC_DEVICE_RAISED];
    if (raised->format) {
      PyErr_Format(*raised->kind, raised->format, values[0], values[1], values[2], values[3], values[4], values[5]);
    } else {
      PyErr_SetNone(*raised->kind);
    }
  }
  pyxc_traceback(*kernel->traceback_name ? kernel->traceback_name : "<kernel>", kernel->program->sources,
                 fault->position);
  PyGILState_Release(gil);
}

static pyxc_fault_record* take_earliest(pyxc_stream* stream, unsigned long count) {
  pyxc_fault_record* earliest = NULL;
  pyxc_devices_lock();
  for (pyxc_fault_record* each = stream->faults; each; each = each->next) {
    // A kernel that has been launched again since may be writing its record.
    if (each->first_unread == 0 || each->last > count) continue;
    if (!earliest || each->first_unread < earliest->first_unread) earliest = each;
  }
  if (earliest) earliest->first_unread = 0;
  pyxc_devices_unlock();
  return earliest;
}

static pyxc_device_error read_record(pyxc_stream* stream, const pyxc_fault_record* record, pyxc_device_fault* fault) {
  pyxc_device* device = stream->device;
  const pyxc_device_block* block = &record->memory->block;
  if (block->host_can_use) {
    memcpy(fault, block->address, sizeof *fault);
    return NULL;
  }
  const pyxc_device_place to = {NULL, (char*)fault}, from = {block, block->address};
  PyThreadState* paused = pyxc_pause();
  pyxc_device_error error = device->driver->copy(device, stream->handle, to, from, sizeof *fault);
  if (!error) error = device->driver->finish(device, stream->handle);
  pyxc_resume(paused);
  return error;
}

int pyxc_stream_take_faults(pyxc_stream* stream, unsigned long count, int raises) {
  int status = 0;
  for (pyxc_fault_record* record; (record = take_earliest(stream, count));) {
    pyxc_device_fault fault;
    pyxc_device_error error = read_record(stream, record, &fault);
    if (!error && fault.kind == 0) continue;
    if (!error) clear_record(stream, record, &error);
    if (raises && status == 0 && pyxc_device_report(stream->device, error) == 0) raise_fault(record->kernel, &fault);
    status = -1;
  }
  return status;
}
