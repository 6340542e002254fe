// The hash tables of sets and dicts. Each item keeps its hash, so a table is rebuilt without knowing its keys.
#include <math.h>

#include "container_private.h"

enum { FEWEST_SLOTS = 16, REMOVED_TAG = 2 };

// ---- Dicts. Items lie in the order of their insertion. A slot may lead to an item that was removed, or to another
// that took its place: a search then only compares one key more.

static void link_item(const pyxc_storage* dict, int64_t tag, Py_ssize_t index) {
  const int64_t mask = (int64_t)dict->mask;
  int64_t slot = (tag >> 1) & mask;
  for (int64_t turn = 0; dict->slots[slot] != 0; ++turn) slot = pyxc_table_next(slot, tag, turn, mask);
  dict->slots[slot] = (uint32_t)(index + 1);
}

static void close_gaps(pyxc_storage* dict) {
  Py_ssize_t kept = 0;
  for (Py_ssize_t index = 0; index < dict->extent; ++index) {
    if (*pyxc_storage_tag(dict, index) == 0) continue;
    if (kept != index) memcpy(pyxc_storage_item(dict, kept), pyxc_storage_item(dict, index), dict->item_size);
    ++kept;
  }
  memset(pyxc_storage_item(dict, kept), 0, (dict->extent - kept) * dict->item_size);
  dict->extent = kept;
}

static int rebuild_dict(pyxc_storage* dict, Py_ssize_t count) {
  if (count > INT32_MAX) return pyxc_storage_raise_memory();
  Py_ssize_t capacity = FEWEST_SLOTS / 2;
  while (capacity < count) capacity *= 2;
  uint32_t* slots = PyMem_RawCalloc(2 * capacity, sizeof *slots);
  if (!slots) return pyxc_storage_raise_memory();
  if (capacity > dict->capacity && pyxc_storage_resize(dict, capacity) < 0) {
    PyMem_RawFree(slots);
    return -1;
  }
  if (dict->extent != dict->size) close_gaps(dict);
  if (dict->mask != 0) PyMem_RawFree(dict->slots);
  dict->slots = slots;
  dict->mask = 2 * (size_t)capacity - 1;
  dict->capacity = capacity;
  dict->filled = dict->size;
  for (Py_ssize_t index = 0; index < dict->size; ++index) link_item(dict, *pyxc_storage_tag(dict, index), index);
  return 0;
}

int pyxc_mapping_reserve(pyxc_container dict, Py_ssize_t count) {
  return count > pyxc_storage_of(dict)->capacity ? rebuild_dict(pyxc_storage_of(dict), count) : 0;
}

Py_ssize_t pyxc_mapping_add(pyxc_container handle, int64_t tag) {
  pyxc_storage* dict = pyxc_storage_of(handle);
  if (dict->filled == dict->capacity && rebuild_dict(dict, dict->size + dict->size / 2 + 1) < 0) return -1;
  link_item(dict, tag, dict->extent);
  *pyxc_storage_tag(dict, dict->extent) = tag;
  dict->filled++;
  dict->size++;
  return dict->extent++;
}

void pyxc_mapping_remove(pyxc_container handle, Py_ssize_t index) {
  pyxc_storage* dict = pyxc_storage_of(handle);
  *pyxc_storage_tag(dict, index) = 0;
  dict->size--;
  while (dict->extent > 0 && *pyxc_storage_tag(dict, dict->extent - 1) == 0) dict->extent--;
  pyxc_storage_release(dict, index, 1);
}

// ---- Sets. The tag of a slot that was never used is zero.

static Py_ssize_t free_slot(const pyxc_storage* set, int64_t tag) {
  const int64_t mask = (int64_t)set->mask;
  int64_t slot = (tag >> 1) & mask;
  for (int64_t turn = 0; *pyxc_storage_tag(set, slot) & 1; ++turn) slot = pyxc_table_next(slot, tag, turn, mask);
  return slot;
}

static int rebuild_set(pyxc_storage* set, Py_ssize_t capacity) {
  const pyxc_storage old = *set;
  char* items = PyMem_RawCalloc(capacity, set->item_size);
  if (!items) return pyxc_storage_raise_memory();
  set->items = items;
  set->capacity = set->extent = capacity;
  set->mask = (size_t)capacity - 1;
  set->slots = NULL;
  set->filled = set->size;
  set->finger = 0;
  for (Py_ssize_t index = 0; index < old.extent; ++index) {
    const int64_t tag = *pyxc_storage_tag(&old, index);
    if (tag & 1) memcpy(pyxc_storage_item(set, free_slot(set, tag)), pyxc_storage_item(&old, index), set->item_size);
  }
  pyxc_storage_free_items(set, old.items);
  return 0;
}

int pyxc_members_prepare(pyxc_container set, Py_ssize_t count) {
  if (count > PY_SSIZE_T_MAX / 16) return pyxc_storage_raise_memory();
  Py_ssize_t capacity = FEWEST_SLOTS;
  while (capacity < 2 * count) capacity *= 2;
  return rebuild_set(pyxc_storage_of(set), capacity);
}

Py_ssize_t pyxc_members_add(pyxc_container handle, int64_t tag) {
  pyxc_storage* set = pyxc_storage_of(handle);
  // A search ends only at a slot that was never used.
  if (8 * set->filled >= 7 * set->capacity && rebuild_set(set, set->capacity) < 0) return -1;
  const Py_ssize_t slot = free_slot(set, tag);
  set->filled += *pyxc_storage_tag(set, slot) == 0;
  *pyxc_storage_tag(set, slot) = tag;
  set->size++;
  return slot;
}

void pyxc_members_remove(pyxc_container handle, Py_ssize_t index) {
  pyxc_storage* set = pyxc_storage_of(handle);
  *pyxc_storage_tag(set, index) = REMOVED_TAG;
  set->size--;
  pyxc_storage_release(set, index, 1);
}

int pyxc_members_grow(pyxc_container handle, Py_ssize_t count) {
  pyxc_storage* set = pyxc_storage_of(handle);
  if (count > PY_SSIZE_T_MAX / 16) return pyxc_storage_raise_memory();
  Py_ssize_t capacity = set->capacity;
  while (capacity <= 2 * count) capacity *= 4;
  return capacity == set->capacity ? 0 : rebuild_set(set, capacity);
}

int pyxc_members_shrink(pyxc_container handle) {
  pyxc_storage* set = pyxc_storage_of(handle);
  const Py_ssize_t needed = Py_MAX(2 * set->size, FEWEST_SLOTS);
  if (set->capacity < 4 * needed) return 0;
  Py_ssize_t capacity = set->capacity;
  while (capacity / 2 >= needed) capacity /= 2;
  return rebuild_set(set, capacity);
}

Py_ssize_t pyxc_members_pick(pyxc_container handle) {
  pyxc_storage* set = pyxc_storage_of(handle);
  do {
    set->finger = (set->finger + 1) & set->mask;
  } while (!(*pyxc_storage_tag(set, (Py_ssize_t)set->finger) & 1));
  return (Py_ssize_t)set->finger;
}

// Two to the power 61 is 1 modulo the modulus, so scaling by a power of two is a rotation of 61 bits.
int64_t pyxc_hash_double(double value) {
  if (!isfinite(value)) return isnan(value) ? 0 : value > 0 ? 314159 : -314159;
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  const int biased = (int)(bits >> 52 & 0x7FF);
  const uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(biased != 0) << 52;
  const int turn = ((biased != 0 ? biased : 1) - 1075 + 18 * 61) % 61;
  const int64_t hash = (int64_t)((mantissa << turn & PYXC_HASH_MODULUS) | mantissa >> (61 - turn));
  return value >= 0 ? hash : hash == 1 ? -2 : -hash;
}
