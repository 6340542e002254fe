// What Python can see of a generator, a coroutine or an asynchronous generator: its names, its state and its code.
#include "generator_private.h"
#include "pyxc/internals.h"
#include "pyxc/module.h"

// This one needs Python.h before it.
#include <frameobject.h>

static PyObject* generator_repr(PyObject* self) {
  return PyUnicode_FromFormat("<%s object %U at %p>", strchr(Py_TYPE(self)->tp_name, '.') + 1,
                              ((pyxc_generator*)self)->qualified_name, self);
}

enum { NAME, QUALIFIED_NAME, CLASS, RUNNING, SUSPENDED, CODE, FRAME, DELEGATE, STATE, ORIGIN, ATTRIBUTE_COUNT };

PYXC_COLD static PyObject* code_of(pyxc_generator* generator) {
  if (generator->function) return PyObject_GetAttrString(generator->function, "__code__");
  static const int flags[] = {PYXC_FUNCTION_GENERATOR, PYXC_FUNCTION_COROUTINE, PYXC_FUNCTION_ASYNC_GENERATOR};
  pyxc_function_spec spec = {.flags = flags[generator->kind]};
  return pyxc_describing_code(&spec, generator->name, generator->qualified_name, NULL, NULL);
}

// It shows the code object, but no variables and no position.
PYXC_COLD static PyObject* make_frame(pyxc_generator* generator) {
  PyObject* code = code_of(generator);
  PyFrameObject* frame = code ? PyFrame_New(PyThreadState_Get(), (PyCodeObject*)code, pyxc_globals, NULL) : NULL;
  Py_DecRef(code);
  return (PyObject*)frame;
}

// From Python 3.15, `inspect` reads nothing else to tell the state.
PYXC_COLD static PyObject* state_of(const pyxc_generator* generator) {
  static const char kinds[][5] = {"GEN", "CORO", "AGEN"};
  const char* state = generator->resume_point > 0 ? "SUSPENDED" : generator->resume_point == 0 ? "CREATED" : "CLOSED";
  return PyUnicode_FromFormat("%s_%s", kinds[generator->kind], generator->running ? "RUNNING" : state);
}

PYXC_COLD static PyObject* get_attribute(PyObject* self, void* which) {
  pyxc_generator* generator = (pyxc_generator*)self;
  switch ((size_t)which) {
    case NAME: return Py_NewRef(generator->name);
    case QUALIFIED_NAME: return Py_NewRef(generator->qualified_name);
    // `isinstance` also consults this, so `inspect.isgenerator` and its kin say yes.
    case CLASS:
      if (generator->kind == PYXC_KIND_GENERATOR) return Py_NewRef(&PyGen_Type);
      return Py_NewRef(generator->kind == PYXC_KIND_COROUTINE ? &PyCoro_Type : &PyAsyncGen_Type);
    case RUNNING: return PyBool_FromLong(generator->running || generator->awaited);
    case SUSPENDED: return PyBool_FromLong(!generator->running && generator->resume_point > 0);
    case STATE: return state_of(generator);
    case CODE: return code_of(generator);
    case DELEGATE: return Py_NewRef(generator->delegate && !generator->running ? generator->delegate : Py_None);
    case FRAME:
      if (generator->resume_point == PYXC_GENERATOR_FINISHED && !generator->running) break;
      if (!generator->visible_frame) generator->visible_frame = make_frame(generator);
      return Py_XNewRef(generator->visible_frame);
    default: break;
  }
  Py_RETURN_NONE;
}

PYXC_COLD static int set_name(PyObject* self, PyObject* value, void* which) {
  int plain = (size_t)which == NAME;
  if (!value || !PyUnicode_Check(value)) {
    PyErr_Format(PyExc_TypeError, "__%sname__ must be set to a string object", plain ? "" : "qual");
    return -1;
  }
  PyObject** field = plain ? &((pyxc_generator*)self)->name : &((pyxc_generator*)self)->qualified_name;
  Py_SETREF(*field, Py_NewRef(value));
  return 0;
}

PYXC_COLD void pyxc_generator_add_attributes(PyTypeObject* type, int kind) {
  static const char common_names[RUNNING][13] = {"__name__", "__qualname__", "__class__"};
  static const char own_names[][ATTRIBUTE_COUNT - RUNNING][13] = {
      {"gi_running", "gi_suspended", "gi_code", "gi_frame", "gi_yieldfrom", "gi_state"},
      {"cr_running", "cr_suspended", "cr_code", "cr_frame", "cr_await", "cr_state", "cr_origin"},
      {"ag_running", "ag_suspended", "ag_code", "ag_frame", "ag_await", "ag_state"},
  };
  static PyGetSetDef accessors[3][ATTRIBUTE_COUNT + 1];
  PyGetSetDef* next = accessors[kind];
  for (size_t index = 0; index < ATTRIBUTE_COUNT; ++index) {
    if (index == STATE && PY_VERSION_HEX < 0x030F0000) continue;
    const char* attribute = index < RUNNING ? common_names[index] : own_names[kind][index - RUNNING];
    if (!*attribute) break;
    *next++ = (PyGetSetDef){attribute, get_attribute, index < CLASS ? set_name : NULL, NULL, (void*)index};
  }
  type->tp_repr = generator_repr;
  type->tp_getset = accessors[kind];
}
