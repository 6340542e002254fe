// Reports compiled calls to profilers; see pyxc/profile.h. A call is a frame, which is never run.
//
// There are two kinds of listener: the thread's profile function, which is cProfile up to Python 3.11, and the tool
// that has the profiler's place in `sys.monitoring`, which is cProfile since.
#include "pyxc/profile.h"

#include <frameobject.h>

#include "pyxc/internals/profile.h"
#include "pyxc/module.h"

#if PY_VERSION_HEX >= 0x030C0000

// As `sys.monitoring` numbers them.
enum { PROFILER_TOOL = 2, EVENT_START = 1 << 0, EVENT_RETURN = 1 << 2 };

// Borrowed, or NULL with an exception.
static PyObject* monitoring_function(const char* name, PyObject** cached) {
  PyObject* monitoring = *cached ? NULL : PySys_GetObject("monitoring");
  if (monitoring) *cached = PyObject_GetAttrString(monitoring, name);
  return *cached;
}

static int is_monitored(int event) {
  static PyObject* cached;
  PyObject* get_events = monitoring_function("get_events", &cached);
  PyObject* tool = get_events ? PyLong_FromLong(PROFILER_TOOL) : NULL;
  PyObject* events = tool ? PyObject_CallOneArg(get_events, tool) : NULL;
  const long wanted = events ? PyLong_AsLong(events) : 0;
  Py_XDECREF(tool);
  Py_XDECREF(events);
  return wanted > 0 && (wanted & event) != 0;
}

// Python 3.12 has no function that fires an event, and those of later versions also reach profile functions, with the
// caller's frame. So the callback is called from here. Replacing it is the one way to learn what it is.
static void tell_monitor(int event, PyFrameObject* frame) {
  static PyObject* cached;
  PyObject* replace = is_monitored(event) ? monitoring_function("register_callback", &cached) : NULL;
  PyObject* callback = replace ? PyObject_CallFunction(replace, "iiO", PROFILER_TOOL, event, Py_None) : NULL;
  PyObject* restored = callback ? PyObject_CallFunction(replace, "iiO", PROFILER_TOOL, event, callback) : NULL;
  if (restored && callback != Py_None) {
    PyCodeObject* code = PyFrame_GetCode(frame);
    Py_XDECREF(event == EVENT_START ? PyObject_CallFunction(callback, "Oi", code, 0)
                                    : PyObject_CallFunction(callback, "OiO", code, 0, Py_None));
    Py_DECREF(code);
  }
  Py_XDECREF(restored);
  Py_XDECREF(callback);
}

#else

enum { EVENT_START, EVENT_RETURN };
static int is_monitored(int Py_UNUSED(event)) { return 0; }
static void tell_monitor(int Py_UNUSED(event), PyFrameObject* Py_UNUSED(frame)) {}

#endif

static void tell_listeners(PyThreadState* thread, int event, PyFrameObject* frame) {
  const Py_tracefunc function = pyxc_profile_function(thread);
  if (function) {
    PyObject* argument = Py_XNewRef(pyxc_profile_argument(thread));
    function(argument, frame, event == EVENT_START ? PyTrace_CALL : PyTrace_RETURN, Py_None);
    Py_XDECREF(argument);
  }
  if (!PyErr_Occurred()) tell_monitor(event, frame);
}

// Borrowed. Profilers tell functions apart by the address of their code, so each site has one for good.
static PyCodeObject* code_of(PyObject* site) {
  static PyObject* codes;
  if (!codes && !(codes = PyDict_New())) return NULL;
  PyObject* code = PyDict_GetItemWithError(codes, site);
  if (code || PyErr_Occurred()) return (PyCodeObject*)code;
  const char *file, *name;
  int line;
  if (!PyArg_ParseTuple(site, "yyi", &file, &name, &line)) return NULL;
  PyObject* made = (PyObject*)PyCode_NewEmpty(file, name, line);
  code = made ? PyDict_SetDefault(codes, site, made) : NULL;
  Py_XDECREF(made);
  return (PyCodeObject*)code;
}

typedef struct {
  PyObject *type, *value, *traceback;
} set_aside;

static set_aside begin_telling(PyThreadState* thread) {
  set_aside raised;
  PyErr_Fetch(&raised.type, &raised.value, &raised.traceback);
  PyThreadState_EnterTracing(thread);
  return raised;
}

static void end_telling(PyThreadState* thread, set_aside raised) {
  if (PyErr_Occurred()) PyErr_WriteUnraisable(NULL);
  PyThreadState_LeaveTracing(thread);
  PyErr_Restore(raised.type, raised.value, raised.traceback);
}

void* pyxc_profile_enter(PyObject* site) {
  PyThreadState* thread = PyThreadState_Get();
  if (pyxc_is_tracing(thread)) return NULL;
  const set_aside raised = begin_telling(thread);
  PyCodeObject* code = pyxc_profile_function(thread) || is_monitored(EVENT_START) ? code_of(site) : NULL;
  PyFrameObject* frame = code ? PyFrame_New(thread, code, pyxc_globals, NULL) : NULL;
  if (frame) tell_listeners(thread, EVENT_START, frame);
  end_telling(thread, raised);
  return frame;
}

void pyxc_profile_leave(void* call) {
  if (!call) return;
  PyThreadState* thread = PyThreadState_Get();
  const set_aside raised = begin_telling(thread);
  tell_listeners(thread, EVENT_RETURN, (PyFrameObject*)call);
  Py_DECREF((PyObject*)call);
  end_telling(thread, raised);
}
