// The storage of the lists, sets and dicts of kernels. What depends on the type of an item, such as comparing two, is
// generic code in stubs/kernels; the runtime sees an item as bytes, some words of which are references.
//
// Only the functions that take or give an object need the GIL. One that gives an int or an index gives -1 when it
// raises, and one that gives a handle gives a null owner.
#ifndef PYXC_CONTAINERS_H
#define PYXC_CONTAINERS_H

#include "pyxc/view.h"

PYXC_BEGIN_C

// Counted as a view is. The owner is the `base` of a pyxc_storage.
typedef struct {
  pyxc_owner* owner;
} pyxc_container;

// Modules share these, so a change here, or in how keys are hashed, needs a new name for the class in
// container_objects.c.
typedef struct {
  pyxc_owner base;
  char* items;  // First after `base`, where generated code expects it. Those not in use hold no references.
  Py_ssize_t size;
  Py_ssize_t capacity;
  Py_ssize_t item_size;
  // One letter for each word of an item, up to its last reference: 'o' an owner, 'p' an object, '.' neither.
  const char* references;
  PyObject* reflected;  // Borrowed: the list or set that this stands for during a call.

  // An item of a set or a dict starts with a tag, which is odd if the item is there: its hash, doubled, plus one.
  Py_ssize_t extent;  // No item lies beyond this.
  Py_ssize_t filled;  // How many slots a search cannot stop at.
  size_t mask;        // The number of slots, less one.
  uint32_t* slots;    // Of a dict: 0, or 1 more than the index of an item. Those of a set are its items.
  size_t finger;      // Of a set: where the last `pop` found its item.

  uint64_t first_items[8];  // Spares a short list a second allocation.
} pyxc_storage;

#define pyxc_storage_of(handle) ((pyxc_storage*)(handle).owner)
#define pyxc_container_size(handle) (pyxc_storage_of(handle)->size)
#define pyxc_container_is(a, b) ((a).owner == (b).owner)

// `references` must be static.
PYXC_API pyxc_container pyxc_container_new(Py_ssize_t item_size, const char* references);
PYXC_API pyxc_container pyxc_container_copy(pyxc_container handle);
PYXC_API void pyxc_container_clear(pyxc_container handle);

// ---- Lists. Indices are not checked. A new item holds no references, and must be written next.

PYXC_API int pyxc_items_reserve(pyxc_container list, Py_ssize_t more);
PYXC_API int pyxc_items_open(pyxc_container list, Py_ssize_t index, Py_ssize_t count);
PYXC_API void pyxc_items_remove(pyxc_container list, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count);
// The source of these two may be the list itself.
PYXC_API int pyxc_items_extend(pyxc_container list, pyxc_container source, Py_ssize_t start, Py_ssize_t step,
                               Py_ssize_t count);
PYXC_API int pyxc_items_assign(pyxc_container list, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count,
                               pyxc_container source);
PYXC_API int pyxc_items_repeat(pyxc_container list, Py_ssize_t times);
PYXC_API void pyxc_items_reverse(pyxc_container list);
// `order` is a list of int64: the present index of each item to be.
PYXC_API int pyxc_items_permute(pyxc_container list, pyxc_container order);

// Gives the index of a new last item. It takes the bare owner, which tells the compiler that it drops no reference.
PYXC_INLINE Py_ssize_t pyxc_items_push(void* owner) {
  const pyxc_container list = {(pyxc_owner*)owner};
  pyxc_storage* storage = pyxc_storage_of(list);
  if (PYXC_UNLIKELY(storage->size == storage->capacity) && pyxc_items_reserve(list, 1) < 0) return -1;
  return storage->size++;
}

PYXC_INLINE void pyxc_items_drop_last(pyxc_container list) {
  pyxc_storage* storage = pyxc_storage_of(list);
  if (*storage->references) {
    pyxc_items_remove(list, storage->size - 1, 1, 1);
  } else {
    storage->size--;
  }
}

// ---- Sets and dicts. `add` gives the index of a new item with this tag, for a key that is not there yet.

#define pyxc_table_extent(table) (pyxc_storage_of(table)->extent)
#define pyxc_table_mask(table) ((int64_t)pyxc_storage_of(table)->mask)
#define pyxc_table_slot(dict, slot) ((int64_t)pyxc_storage_of(dict)->slots[slot])

// Where a search that began at `(tag >> 1) & mask` looks after `turn` misses. The first few steps stay in the cache
// line, and the later ones bring in the high bits of the hash.
PYXC_INLINE int64_t pyxc_table_next(int64_t slot, int64_t tag, int64_t turn, int64_t mask) {
  if (turn < 3) return (slot + 1) & mask;
  const uint64_t high_bits = turn < 15 ? (uint64_t)(tag >> 1) >> (5 * (turn - 2)) : 0;
  return (int64_t)((5 * (uint64_t)slot + 1 + high_bits) & (uint64_t)mask);
}

PYXC_API int pyxc_mapping_reserve(pyxc_container dict, Py_ssize_t count);
PYXC_API Py_ssize_t pyxc_mapping_add(pyxc_container dict, int64_t tag);
PYXC_API void pyxc_mapping_remove(pyxc_container dict, Py_ssize_t index);

// The sizes of a set's table are those of Numba's, so that it iterates in the same order. An empty handle becomes a set
// by `prepare`. `grow` must follow the writing of a new item, and `shrink` may follow removals.
PYXC_API int pyxc_members_prepare(pyxc_container set, Py_ssize_t count);
PYXC_API Py_ssize_t pyxc_members_add(pyxc_container set, int64_t tag);
PYXC_API void pyxc_members_remove(pyxc_container set, Py_ssize_t index);
PYXC_API int pyxc_members_grow(pyxc_container set, Py_ssize_t count);
PYXC_API int pyxc_members_shrink(pyxc_container set);
PYXC_API Py_ssize_t pyxc_members_pick(pyxc_container set);  // which is not empty

// ---- Python's hashes

#define PYXC_HASH_MODULUS ((UINT64_C(1) << 61) - 1)

PYXC_INLINE int64_t pyxc_hash_unsigned(uint64_t value) {
  return (int64_t)(PYXC_LIKELY(value < PYXC_HASH_MODULUS) ? value : value % PYXC_HASH_MODULUS);
}

PYXC_INLINE int64_t pyxc_hash_signed(int64_t value) {
  if (value >= 0) return pyxc_hash_unsigned((uint64_t)value);
  const int64_t hash = -pyxc_hash_unsigned(-(uint64_t)value);
  return hash == -1 ? -2 : hash;
}

PYXC_API int64_t pyxc_hash_double(double value);

// Of a tuple: the state goes through `mix` with the hash of each member, and then through `finish`.
#define pyxc_hash_start() UINT64_C(2870177450012600261)

PYXC_INLINE uint64_t pyxc_hash_mix(uint64_t state, int64_t hash) {
  state += (uint64_t)hash * UINT64_C(14029467366897019727);
  return (state << 31 | state >> 33) * UINT64_C(11400714785074694791);
}

PYXC_INLINE int64_t pyxc_hash_finish(uint64_t state, int64_t count) {
  state += (uint64_t)count ^ pyxc_hash_start() ^ 3527539U;
  return state == UINT64_MAX ? 1546275796 : (int64_t)state;
}

// ---- Between containers and objects

// A reflected list or set is copied for a call, and copied back afterwards if it has changed. `begin` gives what `end`
// takes; `end` keeps an exception that is already set.
PYXC_API PyObject* pyxc_reflection_begin(void);
PYXC_API int pyxc_reflection_end(PyObject* outer);
// A tuple of the items of a list or set, which must all have one type.
PYXC_API PyObject* pyxc_reflection_items(PyObject* object, int is_set);
// `to_list` is a kernel that makes a Python list of the items. Gives the handle that stands for the object, which is
// another if the call has met the object before.
PYXC_API pyxc_container pyxc_reflection_add(pyxc_container handle, PyObject* object, void* to_list);
PYXC_API PyObject* pyxc_reflection_object(pyxc_container handle, int is_set, void* to_list);

// A numba.typed container reaches its items through `serve`, a kernel of stubs/kernels/container_objects.py.
// `type`, the text of its type, must be static. `empty` is used if no kernel has met the object yet.
PYXC_API PyObject* pyxc_typed_to_object(pyxc_container handle, const char* type, void* serve);
PYXC_API pyxc_container pyxc_typed_from_object(PyObject* object, pyxc_container empty, const char* type, void* serve);

PYXC_END_C

#endif
