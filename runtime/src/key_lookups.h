// Look-ups in dicts and sets under plain keys: exact strs, exact short ints, and tuples of those. Hashing and comparing
// these runs no Python code, so it needs none of CPython's indirect calls.
#ifndef PYXC_KEY_LOOKUPS_H
#define PYXC_KEY_LOOKUPS_H

#include "pyxc/base.h"

// The value in an exact dict or a subclass, borrowed. NULL means that there is none, and `Py_NotImplemented`, which
// may also be the value, that CPython has to be asked.
PYXC_API PyObject* pyxc_dict_find(PyObject* dict, PyObject* key);

// The same with a sure answer, for an exact str in a dict whose keys are all exact strs.
PYXC_INLINE PyObject* pyxc_dict_peek(PyObject* dict, PyObject* key) {
  PyObject* value = pyxc_dict_find(dict, key);
  return PYXC_LIKELY(value != Py_NotImplemented) ? value : PyDict_GetItemWithError(dict, key);
}

// As `PyDict_SetItem`.
PYXC_API int pyxc_dict_store(PyObject* dict, PyObject* key, PyObject* value);

// Whether a set or a frozenset holds the key; -1, without an exception, if CPython has to be asked.
PYXC_API int pyxc_set_find(PyObject* set, PyObject* key);

// The same for an exact list or tuple.
PYXC_API int pyxc_sequence_find(PyObject* sequence, PyObject* key);

#endif
