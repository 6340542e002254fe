// Finds, opens and chooses devices.
#include <stdarg.h>

#include "state.h"

// Without PYXC_DEVICE, the first that a module was built for and that has a device is used.
static const pyxc_device_driver* const drivers[] = {&pyxc_cuda_driver, &pyxc_opencl_driver, &pyxc_emulator_driver,
                                                    &pyxc_cpu_driver};

static pyxc_device_state own_state = {.lock = PTHREAD_MUTEX_INITIALIZER, .opening = PTHREAD_MUTEX_INITIALIZER};

#define FOR_EACH_DRIVER(driver, state) for (pyxc_driver_state* driver = (state)->drivers; driver->table; driver++)

static void before_fork(void) { pthread_mutex_lock(&own_state.lock); }
static void in_parent(void) { pthread_mutex_unlock(&own_state.lock); }

// A driver's threads and connections stay with the parent.
static void in_child(void) {
  pthread_mutex_unlock(&own_state.lock);
  pthread_mutex_init(&own_state.opening, NULL);
  FOR_EACH_DRIVER(driver, &own_state) driver->is_lost = driver->count > 0 && driver->table != &pyxc_cpu_driver;
  for (pyxc_open_device* each = own_state.devices; each; each = each->next) each->is_lost = !each->device.is_cpu;
}

static pyxc_device_state* publish_state(PyObject* registry) {
  for (size_t index = 0; index < sizeof drivers / sizeof *drivers; index++) {
    own_state.drivers[index].table = drivers[index];
  }
  PyObject* capsule = PyCapsule_New(&own_state, PYXC_DEVICES_CAPSULE, NULL);
  const int fails = !capsule || pthread_key_create(&own_state.selected, NULL) != 0 ||
                    pthread_atfork(before_fork, in_parent, in_child) != 0 ||
                    PyDict_SetItemString(registry, PYXC_DEVICES_CAPSULE, capsule) < 0;
  Py_XDECREF(capsule);
  return fails ? NULL : &own_state;
}

static PYXC_COLD pyxc_device_state* join_state(void) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PyObject* registry = PyInterpreterState_GetDict(PyInterpreterState_Main());
  PyObject* capsule = registry ? PyDict_GetItemString(registry, PYXC_DEVICES_CAPSULE) : NULL;
  pyxc_device_state* state = capsule    ? PyCapsule_GetPointer(capsule, PYXC_DEVICES_CAPSULE)
                             : registry ? publish_state(registry)
                                        : NULL;
  if (!state) Py_FatalError("no memory for the state of devices");
  FOR_EACH_DRIVER(driver, state) driver->is_wanted |= &pyxc_images != NULL && driver->table->image(&pyxc_images);
  PyGILState_Release(gil);
  return state;
}

pyxc_device_state* pyxc_devices(void) {
  static pyxc_device_state* joined;
  if (PYXC_UNLIKELY(!PYXC_READ_LINK(joined))) __atomic_store_n(&joined, join_state(), __ATOMIC_RELEASE);
  return PYXC_READ_LINK(joined);
}

// ---- Errors

pyxc_device_error pyxc_device_error_of(const char* format, ...) {
  static _Thread_local char* text;
  va_list arguments;
  va_start(arguments, format);
  char* made;
  if (vasprintf(&made, format, arguments) < 0) made = NULL;
  va_end(arguments);
  free(text);
  text = made;
  return text ? text : "out of memory";
}

static PYXC_COLD int raise_lost(const char* label) {
  return pyxc_view_raise(PyExc_RuntimeError,
                         "the device '%s' cannot be used in a process that was forked after it had been opened; start "
                         "the process with the method 'spawn', or open the device only after the fork",
                         label);
}

int pyxc_device_check(const pyxc_device* device) {
  return ((const pyxc_open_device*)device)->is_lost ? raise_lost(device->label) : 0;
}

int pyxc_device_report(const pyxc_device* device, pyxc_device_error error) {
  return error ? pyxc_view_raise(PyExc_RuntimeError, "%s: %s", device->label, error) : 0;
}

int pyxc_device_raise_mixed(const char* what, const pyxc_device* one, const pyxc_device* other) {
  return pyxc_view_raise(PyExc_ValueError, "%s are on different devices: %s and %s", what, one->label, other->label);
}

void* pyxc_device_record_new(size_t size) {
  void* record = calloc(1, size);
  if (!record) pyxc_view_raise(PyExc_MemoryError, "no memory to keep track of a device");
  return record;
}

// ---- Opening

static int count_devices(pyxc_driver_state* driver) {
  if (PYXC_READ_LINK(driver->is_started)) return driver->count;
  pyxc_device_state* state = pyxc_devices();
  PyThreadState* paused = pyxc_pause();
  pthread_mutex_lock(&state->opening);
  if (!driver->is_started) {
    int count = 0;
    const pyxc_device_error error = driver->table->start(&count);
    driver->count = error ? 0 : count;
    if (error) {
      snprintf(driver->absence, sizeof driver->absence, "%s", error);
    } else {
      snprintf(driver->absence, sizeof driver->absence, "its driver has %d", count);
    }
    __atomic_store_n(&driver->is_started, 1, __ATOMIC_RELEASE);
  }
  pthread_mutex_unlock(&state->opening);
  pyxc_resume(paused);
  return driver->count;
}

static pyxc_device* find_open(const pyxc_driver_state* driver, int number) {
  for (pyxc_open_device* each = PYXC_READ_LINK(pyxc_devices()->devices); each; each = each->next) {
    if (each->device.driver == driver->table && each->device.number == number) return &each->device;
  }
  return NULL;
}

static pyxc_device* open_device(const pyxc_driver_state* driver, int number) {
  if (driver->is_lost) {
    raise_lost(driver->table->name);
    return NULL;
  }
  pyxc_device* device = find_open(driver, number);
  pyxc_open_device* made = device ? NULL : pyxc_device_record_new(sizeof *made);
  if (!made) return device;
  made->device = (pyxc_device){.driver = driver->table, .number = number};
  made->stream = (pyxc_stream){.device = &made->device, .users = 1};
  snprintf(made->device.label, sizeof made->device.label, "%s:%d", driver->table->name, number);
  pyxc_device_state* state = pyxc_devices();
  pyxc_device_error error = NULL;
  PyThreadState* paused = pyxc_pause();
  pthread_mutex_lock(&state->opening);
  if (!(device = find_open(driver, number)) && !(error = driver->table->open(&made->device))) {
    PYXC_ADD_LINK(state->devices, made);
    device = &made->device;
  }
  pthread_mutex_unlock(&state->opening);
  pyxc_resume(paused);
  pyxc_device_report(&made->device, error);
  if (device != &made->device) free(made);
  return device;
}

static pyxc_driver_state* driver_named(const char* label, size_t length) {
  FOR_EACH_DRIVER(driver, pyxc_devices()) {
    if (strlen(driver->table->name) == length && memcmp(driver->table->name, label, length) == 0) return driver;
  }
  return NULL;
}

int pyxc_device_count(const char* name) {
  pyxc_driver_state* driver = driver_named(name, strlen(name));
  return driver ? count_devices(driver) : 0;
}

static pyxc_device* open_labelled(const char* label, const char* origin) {
  const size_t length = strcspn(label, ":");
  const char* digits = label[length] ? label + length + 1 : "0";
  const size_t digit_count = strspn(digits, "0123456789");
  pyxc_driver_state* driver = driver_named(label, length);
  if (!driver || digit_count == 0 || digit_count > 6 || digits[digit_count]) {
    char names[128] = "";
    FOR_EACH_DRIVER(each, pyxc_devices()) strcat(strcat(names, each->table->name), ", ");
    pyxc_view_raise(PyExc_RuntimeError,
                    "%s'%s' is not the name of a device: those are %sor one with a number, as cuda:1", origin, label,
                    names);
    return NULL;
  }
  if (atoi(digits) < count_devices(driver)) return open_device(driver, atoi(digits));
  pyxc_view_raise(PyExc_RuntimeError, "%sthere is no device '%s': %s", origin, label, driver->absence);
  return NULL;
}

pyxc_device* pyxc_device_named(const char* label) { return open_labelled(label, ""); }

pyxc_device* pyxc_device_at(const char* name, const char* address) {
  pyxc_driver_state* driver = driver_named(name, strlen(name));
  if (!driver || count_devices(driver) == 0 || driver->is_lost || !address) return pyxc_device_named(name);
  int number = 0;
  const pyxc_device_error error = driver->table->locate ? driver->table->locate(address, &number) : NULL;
  if (!error) return open_device(driver, number);
  pyxc_view_raise(PyExc_ValueError, "%p is not an address on any %s device: %s", address, name, error);
  return NULL;
}

// ---- Choosing

static PYXC_COLD pyxc_device* choose_usual(pyxc_device_state* state) {
  const char* named = getenv("PYXC_DEVICE");
  state->is_usual_named = named && *named;
  if (state->is_usual_named) return open_labelled(named, "PYXC_DEVICE: ");
  FOR_EACH_DRIVER(driver, state) {
    if (driver->is_wanted && count_devices(driver) > 0) return open_device(driver, 0);
  }
  return pyxc_device_named("cpu");
}

pyxc_device* pyxc_device_current(void) {
  pyxc_device_state* state = pyxc_devices();
  pyxc_device* device = pthread_getspecific(state->selected);
  if (!device) device = PYXC_READ_LINK(state->usual);
  if (!device && (device = choose_usual(state))) __atomic_store_n(&state->usual, device, __ATOMIC_RELEASE);
  return device && pyxc_device_check(device) == 0 ? device : NULL;
}

int pyxc_device_is_chosen(void) {
  return pyxc_devices()->is_usual_named || pthread_getspecific(pyxc_devices()->selected);
}

int pyxc_device_select(pyxc_device* device) {
  if (pthread_setspecific(pyxc_devices()->selected, device) == 0) return 0;
  return pyxc_view_raise(PyExc_MemoryError, "no memory to select a device");
}
