// The hashes of the commonest keys, and the hash tables of dicts and sets. They are known up to Python 3.14.
#ifndef PYXC_INTERNALS_TABLES_H
#define PYXC_INTERNALS_TABLES_H

#include "pyxc/base.h"

PYXC_BEGIN_C

#define PYXC_KNOWS_TABLES (PY_VERSION_HEX < 0x030F0000 && SIZEOF_VOID_P == 8)

#if PY_VERSION_HEX >= 0x030D0000 && PYXC_KNOWS_TABLES
PyAPI_FUNC(int) _PyDict_SetItem_KnownHash(PyObject*, PyObject*, PyObject*, Py_hash_t);
#endif
#if PYXC_KNOWS_TABLES
#define pyxc_dict_set_hashed(dict, key, value, hash) _PyDict_SetItem_KnownHash(dict, key, value, hash)
#else
#define pyxc_dict_set_hashed(dict, key, value, hash) PyDict_SetItem(dict, key, value)
#endif

// -1 until it has been computed.
#define pyxc_cached_str_hash(text) (((PyASCIIObject*)(text))->hash)

// The hash of a tuple is a variant of xxHash over those of its items.
#define PYXC_TUPLE_HASH_START UINT64_C(2870177450012600261)

PYXC_INLINE uint64_t pyxc_tuple_hash_step(uint64_t state, Py_hash_t item) {
  state += (uint64_t)item * UINT64_C(14029467366897019727);
  return (state << 31 | state >> 33) * UINT64_C(11400714785074694791);
}

PYXC_INLINE Py_hash_t pyxc_tuple_hash_finish(uint64_t state, Py_ssize_t length) {
  state += (uint64_t)length ^ PYXC_TUPLE_HASH_START ^ 3527539;
  return state == UINT64_MAX ? 1546275796 : (Py_hash_t)state;
}

// The head of a dict's table. The indices follow it, and then the entries that they name.
typedef struct {
  Py_ssize_t references;
  uint8_t log2_size, log2_index_bytes, kind;
  uint32_t version;
  Py_ssize_t usable, count;
} pyxc_dict_table;

// Both kinds of entry end like this. Unless all the keys are exact strs, the key's hash comes first.
typedef struct {
  PyObject* key;
  PyObject* value;
} pyxc_dict_entry;

enum { PYXC_INDEX_EMPTY = -1 };  // any other negative index is that of a deleted entry

// NULL where the values are kept apart from the keys, as those of an instance may be.
PYXC_INLINE const pyxc_dict_table* pyxc_dict_table_of(PyObject* dict) {
  const PyDictObject* fields = (PyDictObject*)dict;
  return PYXC_KNOWS_TABLES && !fields->ma_values ? (const pyxc_dict_table*)fields->ma_keys : NULL;
}

#define pyxc_table_has_only_strs(table) ((table)->kind != 0)

PYXC_INLINE Py_ssize_t pyxc_table_index(const pyxc_dict_table* table, size_t slot) {
  const void* indices = table + 1;
  if (table->log2_size < 8) return ((const int8_t*)indices)[slot];
  if (table->log2_size < 16) return ((const int16_t*)indices)[slot];
  return table->log2_size < 32 ? ((const int32_t*)indices)[slot] : ((const int64_t*)indices)[slot];
}

PYXC_INLINE const pyxc_dict_entry* pyxc_table_entry(const pyxc_dict_table* table, Py_ssize_t index) {
  const Py_ssize_t* words =
      (const Py_ssize_t*)(const void*)((const char*)(table + 1) + ((size_t)1 << table->log2_index_bytes));
  return (const pyxc_dict_entry*)(pyxc_table_has_only_strs(table) ? words + 2 * index : words + 3 * index + 1);
}

PYXC_INLINE Py_hash_t pyxc_entry_hash(const pyxc_dict_table* table, const pyxc_dict_entry* entry) {
  return pyxc_table_has_only_strs(table) ? pyxc_cached_str_hash(entry->key) : ((const Py_hash_t*)entry)[-1];
}

// The order in which both tables try their slots, before masking. `perturbation` is at first the hash.
PYXC_INLINE size_t pyxc_next_slot(size_t slot, size_t* perturbation) { return slot * 5 + 1 + (*perturbation >>= 5); }

// A set also tries this many slots after each, if they all lie within its table.
enum { PYXC_SET_NEIGHBOURS = 9 };

PYXC_END_C

#endif
