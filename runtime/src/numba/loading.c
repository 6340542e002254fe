// Runs the parts of the Numba interface, once in a process, in whichever module imports it first.
#include <string.h>

#include "interface.h"
#include "pyxc/numba.h"

typedef struct {
  PyThread_type_lock loading;
  PyObject* root;  // Null until it has been run.
} shared_interface;

static shared_interface* find_shared(void) {
  PyObject* registry = PyInterpreterState_GetDict(PyInterpreterState_Get());
  if (!registry) return (shared_interface*)PyErr_NoMemory();
  PyObject* capsule = PyDict_GetItemString(registry, PYXC_NUMBA_PACKAGE);
  if (capsule) return PyCapsule_GetPointer(capsule, PYXC_NUMBA_PACKAGE);
  static shared_interface own;
  if (!own.loading && !(own.loading = PyThread_allocate_lock())) return (shared_interface*)PyErr_NoMemory();
  capsule = PyCapsule_New(&own, PYXC_NUMBA_PACKAGE, NULL);
  const int status = capsule ? PyDict_SetItemString(registry, PYXC_NUMBA_PACKAGE, capsule) : -1;
  Py_XDECREF(capsule);
  return status < 0 ? NULL : &own;
}

static const pyxc_numba_part* loading_parts;  // Guarded by the lock.

static int run_part(PyObject* module, const char* name) {
  if (strcmp(name, "native") == 0) return pyxc_numba_fill_native(module);
  for (const pyxc_numba_part* part = loading_parts; part->name; ++part) {
    if (strcmp(part->name, name) == 0) return PyModule_ExecDef(module, (PyModuleDef*)part->define());
  }
  PyErr_Format(PyExc_ImportError, "pyxc's interface for Numba code has no file '%s'", name);
  return -1;
}

// They are in `sys.modules`, under a name of their own, so that their classes can be pickled.
static PyObject* load_part(const char* name) {
  PyObject* modules = PyImport_GetModuleDict();
  PyObject* package = PyImport_AddModule(PYXC_NUMBA_PACKAGE);
  PyObject* path = package ? PyUnicode_FromFormat(PYXC_NUMBA_PACKAGE ".%s", name) : NULL;
  if (!path) return NULL;
  PyObject* module = Py_XNewRef(PyDict_GetItem(modules, path));
  if (!module && (module = PyModule_NewObject(path))) {
    if (run_part(module, name) < 0 || PyDict_SetItem(modules, path, module) < 0 ||
        PyObject_SetAttrString(package, name, module) < 0) {
      Py_CLEAR(module);
    }
  }
  Py_DECREF(path);
  return module;
}

PyObject* pyxc_numba_part_import(PyObject* name, PyObject* from_list, int level) {
  if (level == 0) return PyImport_ImportModuleLevelObject(name, NULL, NULL, from_list, 0);
  const char* text = PyUnicode_AsUTF8(name);
  if (!text) return NULL;
  const char* dot = strrchr(text, '.');  // After the folder of a group.
  return load_part(dot ? dot + 1 : text);
}

PyObject* pyxc_numba_load_group(const pyxc_numba_part* parts, const char* root) {
  shared_interface* shared = find_shared();
  if (!shared) return NULL;
  PyThreadState* paused = PyEval_SaveThread();
  PyThread_acquire_lock(shared->loading, WAIT_LOCK);
  PyEval_RestoreThread(paused);
  loading_parts = parts;
  PyObject* module = load_part(root);
  PyThread_release_lock(shared->loading);
  return module;
}

PyObject* pyxc_import_numba(PyObject* name, PyObject* from_list) {
  shared_interface* shared = find_shared();
  if (!shared) return NULL;
  pyxc_operator_hook = pyxc_numba_apply_widened;
  if (!shared->root) {
    PyObject* root = pyxc_numba_load_group(pyxc_numba_parts, "namespace");
    if (!root) return NULL;
    shared->root = root;
  }
  return PyObject_CallMethod(shared->root, "import_module", "OO", name, from_list);
}
