// Look-ups in dicts and sets under plain keys: exact strs, exact short ints, and tuples of those. Hashing and comparing
// these runs no Python code, so it needs none of CPython's indirect calls.
#ifndef PYXC_KEY_LOOKUPS_H
#define PYXC_KEY_LOOKUPS_H

#include "pyxc/internals/tables.h"

// The value in an exact dict or a subclass, borrowed. NULL means that there is none, and `Py_NotImplemented`, which
// may also be the value, that CPython has to be asked.
PYXC_API PyObject* pyxc_dict_find(PyObject* dict, PyObject* key);

// The same with a sure answer, for an exact str in a dict whose keys are all exact strs.
PYXC_INLINE PyObject* pyxc_dict_peek(PyObject* dict, PyObject* key) {
  PyObject* value = pyxc_dict_find(dict, key);
  return PYXC_LIKELY(value != Py_NotImplemented) ? value : PyDict_GetItemWithError(dict, key);
}

// The value under this very object in a small dict of strs, as a record's are; borrowed. NULL decides nothing.
PYXC_INLINE PyObject* find_in_record(PyObject* dict, PyObject* key) {
  enum { LARGEST_LOG2_SIZE = 5 };
  const pyxc_dict_table* table = pyxc_dict_table_of(dict);
  if (!table || table->log2_size > LARGEST_LOG2_SIZE || !pyxc_table_has_only_strs(table) || !PyUnicode_CheckExact(key))
    return NULL;
  const size_t mask = ((size_t)1 << table->log2_size) - 1;
  size_t perturbation = (size_t)pyxc_cached_str_hash(key);
  for (size_t slot = perturbation & mask;; slot = pyxc_next_slot(slot, &perturbation) & mask) {
    const Py_ssize_t index = pyxc_table_index(table, slot);
    if (index < 0) return NULL;
    if (pyxc_table_entry(table, index)->key == key) return pyxc_table_entry(table, index)->value;
  }
}

// As `PyDict_SetItem`.
PYXC_API int pyxc_dict_store(PyObject* dict, PyObject* key, PyObject* value);

// Whether a set or a frozenset holds the key; -1, without an exception, if CPython has to be asked.
PYXC_API int pyxc_set_find(PyObject* set, PyObject* key);

// The same for an exact list or tuple.
PYXC_API int pyxc_sequence_find(PyObject* sequence, PyObject* key);

#endif
