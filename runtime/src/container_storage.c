// The life of a container's storage, and the operations of lists; see pyxc/containers.h.
#include "container_private.h"
#include "pyxc/ownership.h"
#include "view_slice.h"

// The slots of every dict that has no items yet.
static uint32_t no_slots[1];

int pyxc_storage_raise_memory(void) { return pyxc_view_raise(PyExc_MemoryError, "cannot allocate the container"); }

void pyxc_storage_retain(const pyxc_storage* storage, Py_ssize_t start, Py_ssize_t count) {
  if (!*storage->references) return;
  for (Py_ssize_t index = start; index < start + count; ++index) {
    void** word = (void**)pyxc_storage_item(storage, index);
    for (const char* letter = storage->references; *letter; ++letter, ++word) {
      if (*letter == 'o') pyxc_owner_retain(*word);
      if (*letter == 'p') pyxc_retain_nogil(*word);
    }
  }
}

void pyxc_storage_release(const pyxc_storage* storage, Py_ssize_t start, Py_ssize_t count) {
  if (!*storage->references) return;
  for (Py_ssize_t index = start; index < start + count; ++index) {
    void** word = (void**)pyxc_storage_item(storage, index);
    for (const char* letter = storage->references; *letter; ++letter, ++word) {
      if (*letter == '.') continue;
      void* reference = *word;
      *word = NULL;
      *letter == 'o' ? pyxc_owner_release_nogil(reference) : pyxc_release_nogil(reference);
    }
  }
}

static void forget_references(const pyxc_storage* storage, Py_ssize_t start, Py_ssize_t count) {
  if (*storage->references && count > 0) memset(pyxc_storage_item(storage, start), 0, count * storage->item_size);
}

int pyxc_storage_resize(pyxc_storage* storage, Py_ssize_t capacity) {
  Py_ssize_t bytes;
  if (__builtin_mul_overflow(capacity, storage->item_size, &bytes)) return pyxc_storage_raise_memory();
  char* const first = (char*)storage->first_items;
  char* items = first;
  if (storage->items && storage->items != first) {
    items = PyMem_RawRealloc(storage->items, bytes);
  } else if (bytes > (Py_ssize_t)sizeof storage->first_items && (items = PyMem_RawMalloc(bytes))) {
    memcpy(items, first, sizeof storage->first_items);
  }
  if (!items) return pyxc_storage_raise_memory();
  storage->items = items;
  forget_references(storage, storage->capacity, capacity - storage->capacity);
  storage->capacity = capacity;
  return 0;
}

void pyxc_container_clear(pyxc_container handle) {
  pyxc_storage* storage = pyxc_storage_of(handle);
  const pyxc_storage old = *storage;
  storage->items = NULL;
  storage->size = storage->capacity = storage->extent = storage->filled = 0;
  storage->mask = storage->finger = 0;
  storage->slots = no_slots;
  pyxc_storage_release(&old, 0, pyxc_storage_span(&old));
  pyxc_storage_free_items(storage, old.items);
  if (old.mask != 0) PyMem_RawFree(old.slots);
}

static void destroy_storage(pyxc_owner* owner) {
  const pyxc_storage* storage = (pyxc_storage*)owner;
  pyxc_storage_release(storage, 0, pyxc_storage_span(storage));
  pyxc_storage_free_items(storage, storage->items);
  if (storage->mask != 0) PyMem_RawFree(storage->slots);
  PyMem_RawFree(owner);
}

pyxc_container pyxc_container_new(Py_ssize_t item_size, const char* references) {
  pyxc_storage* storage = PyMem_RawMalloc(sizeof *storage);
  if (!storage) {
    pyxc_storage_raise_memory();
    return (pyxc_container){NULL};
  }
  *storage = (pyxc_storage){.base = {.count = 1, .destroy = destroy_storage},
                            .item_size = item_size,
                            .references = references,
                            .slots = no_slots};
  return (pyxc_container){&storage->base};
}

static int copy_storage(pyxc_storage* copy, const pyxc_storage* source) {
  const Py_ssize_t span = pyxc_storage_span(source);
  if (span == 0) return 0;
  if (pyxc_storage_resize(copy, source->mask != 0 ? source->capacity : span) < 0) return -1;
  if (source->mask != 0) {
    const size_t bytes = (source->mask + 1) * sizeof *source->slots;
    uint32_t* slots = source->slots ? PyMem_RawMalloc(bytes) : NULL;
    if (source->slots && !slots) return pyxc_storage_raise_memory();
    copy->slots = slots ? memcpy(slots, source->slots, bytes) : NULL;
    copy->mask = source->mask;
  }
  memcpy(copy->items, source->items, span * source->item_size);
  copy->size = source->size;
  copy->extent = source->extent;
  copy->filled = source->filled;
  pyxc_storage_retain(copy, 0, span);
  return 0;
}

pyxc_container pyxc_container_copy(pyxc_container handle) {
  const pyxc_storage* source = pyxc_storage_of(handle);
  const pyxc_container copy = pyxc_container_new(source->item_size, source->references);
  if (!copy.owner || copy_storage(pyxc_storage_of(copy), source) == 0) return copy;
  destroy_storage(copy.owner);
  return (pyxc_container){NULL};
}

int pyxc_items_reserve(pyxc_container list, Py_ssize_t more) {
  pyxc_storage* storage = pyxc_storage_of(list);
  if (more <= storage->capacity - storage->size) return 0;
  if (more > PY_SSIZE_T_MAX / 2 - storage->size) return pyxc_storage_raise_memory();
  const Py_ssize_t grown = storage->capacity + storage->capacity / 2 + 4;
  return pyxc_storage_resize(storage, Py_MAX(storage->size + more, grown));
}

static void move_items(const pyxc_storage* storage, Py_ssize_t to, Py_ssize_t from, Py_ssize_t count) {
  if (count > 0) memmove(pyxc_storage_item(storage, to), pyxc_storage_item(storage, from), count * storage->item_size);
}

int pyxc_items_open(pyxc_container list, Py_ssize_t index, Py_ssize_t count) {
  if (pyxc_items_reserve(list, count) < 0) return -1;
  pyxc_storage* storage = pyxc_storage_of(list);
  move_items(storage, index + count, index, storage->size - index);
  forget_references(storage, index, count);
  storage->size += count;
  return 0;
}

void pyxc_items_remove(pyxc_container list, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count) {
  pyxc_storage* storage = pyxc_storage_of(list);
  if (count <= 0) return;
  if (step < 0) {
    start += (count - 1) * step;
    step = -step;
  }
  if (step == 1 || count == 1) {
    pyxc_storage_release(storage, start, count);
    move_items(storage, start, start + count, storage->size - start - count);
  } else {
    for (Py_ssize_t done = 0; done < count; ++done) {
      const Py_ssize_t index = start + done * step;
      pyxc_storage_release(storage, index, 1);
      move_items(storage, index - done, index + 1, done + 1 < count ? step - 1 : storage->size - index - 1);
    }
  }
  storage->size -= count;
  forget_references(storage, storage->size, count);
}

int pyxc_items_extend(pyxc_container list, pyxc_container source, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count) {
  if (count <= 0) return 0;
  if (pyxc_items_reserve(list, count) < 0) return -1;
  pyxc_storage* storage = pyxc_storage_of(list);
  const Py_ssize_t run = step == 1 ? count : 1;
  for (Py_ssize_t done = 0; done < count; done += run) {
    memcpy(pyxc_storage_item(storage, storage->size + done),
           pyxc_storage_item(pyxc_storage_of(source), start + done * step), run * storage->item_size);
  }
  pyxc_storage_retain(storage, storage->size, count);
  storage->size += count;
  return 0;
}

int pyxc_items_assign(pyxc_container list, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count, pyxc_container source) {
  pyxc_storage* storage = pyxc_storage_of(list);
  const Py_ssize_t given = pyxc_container_size(source);
  if (step != 1 && given != count) {
    return pyxc_view_raise(PyExc_ValueError, "attempt to assign sequence of size %zd to extended slice of size %zd",
                           given, count);
  }
  // The copy's references move into the list.
  const pyxc_container copy = pyxc_container_copy(source);
  if (!copy.owner) return -1;
  const int status = given > count ? pyxc_items_open(list, start + count, given - count) : 0;
  if (status == 0) {
    pyxc_items_remove(list, start + given, 1, count - given);
    for (Py_ssize_t done = 0; done < given; ++done) {
      pyxc_storage_release(storage, start + done * step, 1);
      memcpy(pyxc_storage_item(storage, start + done * step), pyxc_storage_item(pyxc_storage_of(copy), done),
             storage->item_size);
    }
    pyxc_container_size(copy) = 0;
  }
  destroy_storage(copy.owner);
  return status;
}

int pyxc_items_repeat(pyxc_container list, Py_ssize_t times) {
  Py_ssize_t total;
  if (times <= 0) {
    pyxc_container_clear(list);
    return 0;
  }
  if (__builtin_mul_overflow(pyxc_container_size(list), times, &total)) return pyxc_storage_raise_memory();
  if (pyxc_items_reserve(list, total - pyxc_container_size(list)) < 0) return -1;
  while (pyxc_container_size(list) < total) {
    pyxc_items_extend(list, list, 0, 1, Py_MIN(pyxc_container_size(list), total - pyxc_container_size(list)));
  }
  return 0;
}

void pyxc_items_reverse(pyxc_container list) {
  const pyxc_storage* storage = pyxc_storage_of(list);
  const Py_ssize_t item_size = storage->item_size;
  for (Py_ssize_t low = 0, high = storage->size - 1; low < high; ++low, --high) {
    char *a = pyxc_storage_item(storage, low), *b = pyxc_storage_item(storage, high);
    Py_ssize_t done = 0;
    for (uint64_t word; done + 8 <= item_size; done += 8) {
      memcpy(&word, a + done, 8);
      memcpy(a + done, b + done, 8);
      memcpy(b + done, &word, 8);
    }
    for (; done < item_size; ++done) {
      const char byte = a[done];
      a[done] = b[done];
      b[done] = byte;
    }
  }
}

int pyxc_items_permute(pyxc_container list, pyxc_container order) {
  pyxc_storage* storage = pyxc_storage_of(list);
  if (pyxc_container_size(order) != storage->size)
    return pyxc_view_raise(PyExc_ValueError, "list modified during sort");
  char* items = PyMem_RawMalloc(storage->size * storage->item_size);
  if (!items) return pyxc_storage_raise_memory();
  const int64_t* indices = (const int64_t*)pyxc_storage_of(order)->items;
  for (Py_ssize_t index = 0; index < storage->size; ++index) {
    memcpy(items + index * storage->item_size, pyxc_storage_item(storage, indices[index]), storage->item_size);
  }
  pyxc_storage_free_items(storage, storage->items);
  storage->items = items;
  storage->capacity = storage->size;
  return 0;
}
