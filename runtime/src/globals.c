// Reads, writes and deletes names in the module's dict and in the namespaces of classes.
#include "key_lookups.h"
#include "lookups.h"
#include "pyxc/internals.h"
#include "pyxc/module.h"
#include "pyxc/tagged_calls.h"

static PYXC_COLD PyObject* raise_undefined(PyObject* name) {
  PyErr_Format(PyExc_NameError, "name '%U' is not defined", name);
  PyObject* error = pyxc_take_raised();
  if (PyObject_SetAttrString(error, "name", name) < 0) PyErr_Clear();
  pyxc_restore_raised(error);
  return NULL;
}

PyObject* pyxc_global_find(PyObject* name) {
  PyObject* value = PyDict_GetItemWithError(pyxc_globals, name);
  if (value) return Py_NewRef(value);
  if (PyErr_Occurred()) return NULL;
  value = PyDict_GetItemWithError(pyxc_builtins, name);
  if (value) return Py_NewRef(value);
  return PyErr_Occurred() ? NULL : raise_undefined(name);
}

#ifdef PYXC_HAS_DICT_VERSION
// Versions only grow, so their sum stays the same exactly as long as both dicts do.
PYXC_INLINE uint64_t names_version(void) { return pyxc_dict_version(pyxc_globals) + pyxc_dict_version(pyxc_builtins); }

static PYXC_NOINLINE PyObject* refresh(pyxc_global_cache* cache, PyObject* name, uint64_t version) {
  PyObject* value = pyxc_global_find(name);
  if (value) *cache = (pyxc_global_cache){version, value};
  return value;
}

PyObject* pyxc_global_get(void* cache, PyObject* name) {
  const pyxc_global_cache* known = cache;
  const uint64_t version = names_version();
  return PYXC_LIKELY(known->version == version) ? Py_NewRef(known->value) : refresh(cache, name, version);
}
#else
PyObject* pyxc_global_get(void* cache, PyObject* name) {
  PyObject* value = pyxc_global_peek(cache, name);
  return PYXC_LIKELY(value) ? Py_NewRef(value) : pyxc_global_find(name);
}
#endif

PyObject* pyxc_global_peek(void* cache, PyObject* name) {
  pyxc_global_cache* known = cache;
#ifdef PYXC_HAS_DICT_VERSION
  const uint64_t version = names_version();
  if (known->version == version) return known->value;
#else
  const uint64_t version = 0;
#endif
  if (!pyxc_dict_has_text_keys(pyxc_globals) || !pyxc_dict_has_text_keys(pyxc_builtins)) return NULL;
  PyObject* value = pyxc_dict_peek(pyxc_globals, name);
  if (!value) value = pyxc_dict_peek(pyxc_builtins, name);
  if (value) *known = (pyxc_global_cache){version, value};
  return value;
}

static PYXC_NOINLINE PyObject* find_callee(void* cache, PyObject* name, void* entry) {
  PyObject* value = pyxc_global_peek(cache, name);
  return value && pyxc_function_has_entry(value, entry) ? PYXC_TAGGED(0) : pyxc_global_get(cache, name);
}

PyObject* pyxc_global_callee(void* cache, PyObject* name, void* entry) {
#ifdef PYXC_HAS_DICT_VERSION
  const pyxc_global_cache* known = cache;
  if (PYXC_LIKELY(known->version == names_version() && pyxc_function_has_entry(known->value, entry)))
    return PYXC_TAGGED(0);
#endif
  return find_callee(cache, name, entry);
}

int pyxc_global_set(PyObject* name, PyObject* value) { return PyDict_SetItem(pyxc_globals, name, value); }

PyObject* pyxc_namespace_get(PyObject* names, PyObject* name) {
  if (PyDict_CheckExact(names)) return Py_XNewRef(PyDict_GetItemWithError(names, name));
  PyObject* value = PyObject_GetItem(names, name);
  if (!value && PyErr_ExceptionMatches(PyExc_KeyError)) PyErr_Clear();
  return value;
}

int pyxc_namespace_delete(PyObject* names, PyObject* name, int may_be_missing) {
  if (PyObject_DelItem(names, name) == 0) return 0;
  if (!PyErr_ExceptionMatches(PyExc_KeyError)) return -1;
  PyErr_Clear();
  if (may_be_missing) return 0;
  raise_undefined(name);
  return -1;
}
