// Hashes and compares plain keys, and probes the tables of dicts and sets for them.
#include "key_lookups.h"

#include "operands.h"
#include "short_strings.h"

enum { UNDECIDED = -1 };

PYXC_INLINE Py_hash_t hash_of_str(PyObject* text) {
  const Py_hash_t hash = pyxc_cached_str_hash(text);
  return PYXC_LIKELY(hash != -1) ? hash : PyUnicode_Type.tp_hash(text);
}

// Both give -1 for a key that is not plain.
PYXC_INLINE Py_hash_t hash_of_atom(PyObject* key) {
  long long integer;
  if (is_plain_str(key)) return hash_of_str(key);
  if (!PyLong_CheckExact(key) || !pyxc_read_short_int(key, &integer)) return -1;
  return integer == -1 ? -2 : (Py_hash_t)integer;
}

PYXC_INLINE Py_hash_t hash_of_key(PyObject* key) {
  if (!PYXC_KNOWS_TABLES) return -1;
  if (!PyTuple_CheckExact(key)) return hash_of_atom(key);
  uint64_t state = PYXC_TUPLE_HASH_START;
  for (Py_ssize_t index = 0; index < Py_SIZE(key); ++index) {
    const Py_hash_t hash = hash_of_atom(PyTuple_GET_ITEM(key, index));
    if (hash == -1) return -1;
    state = pyxc_tuple_hash_step(state, hash);
  }
  return pyxc_tuple_hash_finish(state, Py_SIZE(key));
}

// `key` is plain, and `stored` may be anything.
PYXC_INLINE int atoms_equal(PyObject* key, PyObject* stored) {
  if (key == stored) return 1;
  if (!Py_IS_TYPE(stored, Py_TYPE(key))) return UNDECIDED;
  if (PyUnicode_CheckExact(key)) return PyUnicode_IS_COMPACT(stored) ? strings_equal(key, stored) : UNDECIDED;
  long long sought, found;
  return pyxc_read_short_int(key, &sought) && pyxc_read_short_int(stored, &found) && sought == found;
}

static int keys_equal(PyObject* key, PyObject* stored) {
  if (!PyTuple_CheckExact(key)) return atoms_equal(key, stored);
  if (!PyTuple_CheckExact(stored) || Py_SIZE(stored) != Py_SIZE(key)) return UNDECIDED;
  for (Py_ssize_t index = 0; index < Py_SIZE(key); ++index) {
    const int equal = atoms_equal(PyTuple_GET_ITEM(key, index), PyTuple_GET_ITEM(stored, index));
    if (equal != 1) return equal;
  }
  return 1;
}

// Gives 1 and the entry, 0 or UNDECIDED.
PYXC_INLINE int find_entry(PyObject* dict, PyObject* key, Py_hash_t hash, const pyxc_dict_entry** entry) {
  const pyxc_dict_table* table = pyxc_dict_table_of(dict);
  if (hash == -1 || !table) return UNDECIDED;
  const size_t mask = ((size_t)1 << table->log2_size) - 1;
  size_t perturbation = (size_t)hash;
  for (size_t slot = perturbation & mask;; slot = pyxc_next_slot(slot, &perturbation) & mask) {
    const Py_ssize_t index = pyxc_table_index(table, slot);
    if (index == PYXC_INDEX_EMPTY) return 0;
    if (index < 0) continue;
    *entry = pyxc_table_entry(table, index);
    if ((*entry)->key == key) return 1;
    const int equal = pyxc_entry_hash(table, *entry) == hash ? keys_equal(key, (*entry)->key) : 0;
    if (equal) return equal;
  }
}

static PYXC_NOINLINE PyObject* find_value(PyObject* dict, PyObject* key) {
  const pyxc_dict_entry* entry;
  const int found = find_entry(dict, key, hash_of_key(key), &entry);
  return found == 1 ? entry->value : found == 0 ? NULL : Py_NotImplemented;
}

// A literal key is usually the very object in the first slot that is tried.
PyObject* pyxc_dict_find(PyObject* dict, PyObject* key) {
  const pyxc_dict_table* table = pyxc_dict_table_of(dict);
  if (table && PyUnicode_CheckExact(key)) {
    const size_t mask = ((size_t)1 << table->log2_size) - 1;
    const Py_ssize_t index = pyxc_table_index(table, (size_t)pyxc_cached_str_hash(key) & mask);
    if (index >= 0 && pyxc_table_entry(table, index)->key == key) return pyxc_table_entry(table, index)->value;
  }
  return find_value(dict, key);
}

// CPython does the store itself, since it keeps versions and calls watchers. Given the key that the dict already
// holds, it has nothing to compare. For a str that would save less than it costs.
int pyxc_dict_store(PyObject* dict, PyObject* key, PyObject* value) {
  const Py_hash_t hash = PyUnicode_CheckExact(key) ? -1 : hash_of_key(key);
  if (hash == -1) return PyDict_SetItem(dict, key, value);
  const pyxc_dict_entry* entry;
  return pyxc_dict_set_hashed(dict, find_entry(dict, key, hash, &entry) == 1 ? entry->key : key, value, hash);
}

int pyxc_set_find(PyObject* set, PyObject* key) {
  const Py_hash_t hash = hash_of_key(key);
  if (hash == -1) return UNDECIDED;
  const size_t mask = (size_t)((PySetObject*)set)->mask;
  size_t perturbation = (size_t)hash;
  for (size_t slot = perturbation & mask;; slot = pyxc_next_slot(slot, &perturbation) & mask) {
    const setentry* entry = ((PySetObject*)set)->table + slot;
    for (const setentry* last = entry + (slot + PYXC_SET_NEIGHBOURS <= mask ? PYXC_SET_NEIGHBOURS : 0); entry <= last;
         ++entry) {
      if (!entry->key) return 0;
      const int equal = entry->hash == hash ? keys_equal(key, entry->key) : 0;
      if (equal) return equal;
    }
  }
}

int pyxc_sequence_find(PyObject* sequence, PyObject* key) {
  long long integer;
  if (!is_plain_str(key) && !(PyLong_CheckExact(key) && pyxc_read_short_int(key, &integer))) return UNDECIDED;
  for (Py_ssize_t index = 0; index < Py_SIZE(sequence); ++index) {
    const int equal = atoms_equal(key, PySequence_Fast_ITEMS(sequence)[index]);
    if (equal) return equal;
  }
  return 0;
}
