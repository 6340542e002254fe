// Creates the module and runs its body, once in a process.
#include "small_code.h"

#include "pyxc/module.h"

#include "lookups.h"
#include "pyxc/statements.h"

PyObject* pyxc_module;
PyObject* pyxc_globals;
PyObject* pyxc_builtins;
int pyxc_debug;
int pyxc_cython_wording;

static const pyxc_module_spec* module_spec;
static int is_initialised;

// State is static, so importing the module again gives the same object.
static PyObject* create_module(PyObject* import_spec, PyModuleDef* Py_UNUSED(definition)) {
  static PyInterpreterState* owner;
  if (!owner) owner = PyInterpreterState_Get();
  if (owner != PyInterpreterState_Get()) {
    return PyErr_Format(PyExc_ImportError, "module '%s' can only be loaded into one interpreter", module_spec->name);
  }
  if (is_initialised) return Py_NewRef(pyxc_module);
  PyObject* name = PyObject_GetAttrString(import_spec, "name");
  PyObject* module = name ? PyModule_NewObject(name) : NULL;
  Py_XDECREF(name);
  return module;
}

// Gives the exception instead of raising it, which keeps the frame of `run_body` out of the traceback.
static PyObject* call_body(PyObject* Py_UNUSED(self), PyObject* Py_UNUSED(argument)) {
  return module_spec->body() < 0 ? pyxc_take_raised() : Py_NewRef(Py_None);
}

// `namedtuple`, `Enum`, `TypeVar` and `type` take `__module__` from the globals of the calling frame. Compiled code
// has no frames, so the body is called from a code object that does nothing else.
static int run_body(void) {
  static PyMethodDef body = {"<module>", call_body, METH_NOARGS, NULL};
  PyObject* code = Py_CompileString("(...).__call__()", module_spec->name, Py_eval_input);
  PyObject* replace = code ? PyObject_GetAttrString(code, "replace") : NULL;
  PyObject* changes = replace ? Py_BuildValue("{s(N)}", "co_consts", PyCFunction_New(&body, NULL)) : NULL;
  PyObject* caller = changes ? PyObject_VectorcallDict(replace, NULL, 0, changes) : NULL;
  PyObject* outcome = caller ? PyEval_EvalCode(caller, pyxc_globals, pyxc_globals) : NULL;
  Py_DecRef(code);
  Py_DecRef(replace);
  Py_DecRef(changes);
  Py_DecRef(caller);
  if (!outcome) return -1;
  if (outcome != Py_None) {
    pyxc_restore_raised(outcome);
    return -1;
  }
  Py_DecRef(outcome);
  return 0;
}

static int prepare_once(void) {
  if (pyxc_builtins) return 0;
  if (pyxc_constants_decode(module_spec->encoded_constants, module_spec->constants, module_spec->constant_count) < 0) {
    return -1;
  }
  PyObject* builtins = PyImport_ImportModule("builtins");
  if (!builtins) return -1;
  pyxc_builtins = Py_NewRef(PyModule_GetDict(builtins));
  pyxc_debug = PyDict_GetItemString(pyxc_builtins, "__debug__") != Py_False;
  Py_DecRef(builtins);
  return 0;
}

static int execute_module(PyObject* module) {
  if (is_initialised) {
    if (module == pyxc_module) return 0;
    PyErr_Format(PyExc_RuntimeError, "module '%s' has already been imported", module_spec->name);
    return -1;
  }
  if (prepare_once() < 0) return -1;
  // After a failed import the old module is kept too: functions that escaped from it may still be running.
  pyxc_module = Py_NewRef(module);
  pyxc_globals = Py_NewRef(PyModule_GetDict(module));
  if (PyDict_SetItemString(pyxc_globals, "__builtins__", pyxc_builtins) < 0 ||
      PyModule_AddStringConstant(module, "__pyxc_version__", module_spec->version) < 0) {
    return -1;
  }
  is_initialised = 1;
  if (run_body() == 0) return 0;
  is_initialised = 0;
  return -1;
}

PyObject* pyxc_module_define(const void* spec) {
  static PyModuleDef_Slot slots[] = {
    {Py_mod_create, (void*)create_module},
    {Py_mod_exec, (void*)execute_module},
#if PY_VERSION_HEX >= 0x030C0000
    {Py_mod_multiple_interpreters, Py_MOD_MULTIPLE_INTERPRETERS_NOT_SUPPORTED},
#endif
    {0, NULL},
  };
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_slots = slots};
  module_spec = spec;
  pyxc_cython_wording = module_spec->is_cython_source;
  definition.m_name = module_spec->name;
  return PyModuleDef_Init(&definition);
}
