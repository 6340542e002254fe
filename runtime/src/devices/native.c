// Devices, streams and events for Python, which holds each as its address.
#include "python.h"

static PyObject* address_or_error(void* handle) { return handle ? PyLong_FromVoidPtr(handle) : NULL; }
static PyObject* none_or_error(int status) { return status < 0 ? NULL : Py_NewRef(Py_None); }
static PyObject* truth_or_error(int status) { return status < 0 ? NULL : PyBool_FromLong(status); }

static int parse_address(PyObject* object, void* address) {
  *(void**)address = PyLong_AsVoidPtr(object);
  return !PyErr_Occurred();
}

// Defines a function of up to two addresses, `first` and `second`.
#define OF_ADDRESSES(name, result)                                                                                \
  static PyObject* name(PyObject* Py_UNUSED(module), PyObject* arguments) {                                       \
    void *first = NULL, *second = NULL;                                                                           \
    return PyArg_ParseTuple(arguments, "|O&O&", parse_address, &first, parse_address, &second) ? (result) : NULL; \
  }

static PyObject* facts_of(const pyxc_device* device) {
  return Py_BuildValue("ssiyiii(ii)", device->label, device->driver->name, device->number, device->name,
                       device->most_threads, device->most_shared_bytes, device->processors, device->capability[0],
                       device->capability[1]);
}

static PyObject* memory_of(pyxc_device* device) {
  size_t unused, total;
  if (pyxc_device_check(device) < 0 ||
      pyxc_device_report(device, device->driver->measure_memory(device, &unused, &total)) < 0) {
    return NULL;
  }
  return Py_BuildValue("KK", (unsigned long long)unused, (unsigned long long)total);
}

static PyObject* time_between(pyxc_event* start, pyxc_event* end) {
  double milliseconds;
  return pyxc_event_elapsed(start, end, &milliseconds) < 0 ? NULL : PyFloat_FromDouble(milliseconds);
}

static PyObject* replace_selected(pyxc_device* device) {
  void* earlier = pthread_getspecific(pyxc_devices()->selected);
  return pyxc_device_select(device) < 0 ? NULL : PyLong_FromVoidPtr(earlier);
}

// What a parent left unfinished is not for its child to wait for.
static int finish_devices(void) {
  for (pyxc_open_device* each = PYXC_READ_LINK(pyxc_devices()->devices); each; each = each->next) {
    if (!each->is_lost && pyxc_device_synchronise(&each->device) < 0) return -1;
  }
  return 0;
}

OF_ADDRESSES(find_current, address_or_error(pyxc_device_current()))
OF_ADDRESSES(is_chosen, PyBool_FromLong(pyxc_device_is_chosen()))
OF_ADDRESSES(select_current, replace_selected(first))
OF_ADDRESSES(describe_device, facts_of(first))
OF_ADDRESSES(measure_memory, memory_of(first))
OF_ADDRESSES(finish_all, none_or_error(finish_devices()))
OF_ADDRESSES(wait_for_foreign, none_or_error(pyxc_device_wait_for_foreign(first, second)))
OF_ADDRESSES(make_foreign_wait, none_or_error(pyxc_foreign_wait_for_device(first, second)))
OF_ADDRESSES(new_stream, address_or_error(pyxc_stream_new(first)))
OF_ADDRESSES(stream_over, address_or_error(pyxc_stream_over(first, second)))
OF_ADDRESSES(stream_handle, PyLong_FromVoidPtr(((pyxc_stream*)first)->handle))
OF_ADDRESSES(drop_stream, none_or_error(pyxc_stream_drop(first)))
OF_ADDRESSES(finish_stream, none_or_error(pyxc_stream_synchronise(first)))
OF_ADDRESSES(record_event, address_or_error(pyxc_event_record(first)))
OF_ADDRESSES(drop_event, (pyxc_event_drop(first), Py_NewRef(Py_None)))
OF_ADDRESSES(has_passed, truth_or_error(pyxc_event_has_passed(first)))
OF_ADDRESSES(finish_event, none_or_error(pyxc_event_synchronise(first)))
OF_ADDRESSES(delay_stream, none_or_error(pyxc_event_delay(first, second)))
OF_ADDRESSES(elapsed_time, time_between(first, second))

static PyObject* find_device(PyObject* Py_UNUSED(module), PyObject* arguments) {
  const char* label;
  void* address = NULL;
  if (!PyArg_ParseTuple(arguments, "s|O&", &label, parse_address, &address)) return NULL;
  return address_or_error(pyxc_device_at(label, address));
}

static PyObject* device_count(PyObject* Py_UNUSED(module), PyObject* arguments) {
  const char* driver;
  return PyArg_ParseTuple(arguments, "s", &driver) ? PyLong_FromLong(pyxc_device_count(driver)) : NULL;
}

static int fill_device_native(PyObject* module) {
  if (PyModule_AddType(module, &pyxc_device_array_class) < 0 ||
      PyModule_AddIntConstant(module, "CLASSIFIER", (long)(uintptr_t)pyxc_device_array_classify) < 0 ||
      PyModule_AddFunctions(module, pyxc_device_array_functions) < 0 ||
      PyModule_AddFunctions(module, pyxc_device_tensor_functions) < 0) {
    return -1;
  }
#define ROW(name) \
  { #name, name, METH_VARARGS, NULL }
  static PyMethodDef functions[] = {
      ROW(find_device),     ROW(device_count),     ROW(find_current),  ROW(is_chosen),        ROW(select_current),
      ROW(describe_device), ROW(measure_memory),   ROW(finish_all),    ROW(wait_for_foreign), ROW(make_foreign_wait),
      ROW(new_stream),      ROW(stream_over),      ROW(stream_handle), ROW(drop_stream),      ROW(finish_stream),
      ROW(record_event),    ROW(drop_event),       ROW(has_passed),    ROW(finish_event),     ROW(delay_stream),
      ROW(elapsed_time),    {NULL, NULL, 0, NULL},
  };
  return PyModule_AddFunctions(module, functions);
}

PyObject* pyxc_device_native_define(void) {
  static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_device_native}, {0, NULL}};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "device_native", .m_slots = slots};
  return PyModuleDef_Init(&definition);
}
