// Gives a kernel's array to Python as an ndarray over the same memory.
#include "ndarray_storage.h"
#include "numpy_layout.h"
#include "pyxc/device_runtime.h"
#include "view_slice.h"

// Places in the table of NumPy's C interface.
enum { NUMPY_ARRAY_CLASS = 2, NUMPY_DTYPE_OF_NUMBER = 45, NUMPY_NEW_ARRAY = 94, NUMPY_SET_BASE = 282 };

void** pyxc_numpy_api(void) {
  static void** table;
  if (PYXC_LIKELY(table)) return table;
  PyObject* numpy = PyImport_ImportModule("numpy");
  if (!numpy) return NULL;
  Py_DECREF(numpy);
  PyObject* core = PyImport_ImportModule("numpy._core._multiarray_umath");
  if (!core && PyErr_ExceptionMatches(PyExc_ModuleNotFoundError)) {
    PyErr_Clear();
    core = PyImport_ImportModule("numpy.core._multiarray_umath");
  }
  PyObject* capsule = core ? PyObject_GetAttrString(core, "_ARRAY_API") : NULL;
  if (capsule) table = PyCapsule_GetPointer(capsule, NULL);
  Py_XDECREF(capsule);
  Py_XDECREF(core);
  return table;
}

static int numpy_type_number(int kind, int item_size) {
  if (kind == 'b') return 0;
  const int element = kind == 'i'   ? PYXC_ELEMENT_SIGNED
                      : kind == 'u' ? PYXC_ELEMENT_UNSIGNED
                      : kind == 'f' ? PYXC_ELEMENT_FLOAT
                                    : PYXC_ELEMENT_COMPLEX;
  int number = 1;
  while (numpy_numbers[number].kind != element || numpy_numbers[number].size != item_size) number++;
  return number;
}

// `sizes` are the extents and then the strides.
static PyObject* ndarray_over(void** api, int type_number, int axes, const Py_ssize_t* sizes, char* data, int flags) {
  typedef PyObject* (*dtype_maker)(int);
  typedef PyObject* (*array_maker)(void*, PyObject*, int, const Py_ssize_t*, const Py_ssize_t*, void*, int, PyObject*);
  PyObject* dtype = ((dtype_maker)api[NUMPY_DTYPE_OF_NUMBER])(type_number);
  if (!dtype) return NULL;
  return ((array_maker)api[NUMPY_NEW_ARRAY])(api[NUMPY_ARRAY_CLASS], dtype, axes, sizes, sizes + axes, data, flags,
                                             NULL);
}

// ---- An ndarray owns a storage through NumPy's hook for allocators, so that it is like any other: it has no base, and
// can be resized. To free the memory is to drop one reference.

static pyxc_storage* storage_at(void* data) { return (pyxc_storage*)((char*)data - PYXC_STORAGE_HEADER); }

static void* allocate_for_numpy(void* context, size_t size) {
  pyxc_storage* storage = pyxc_storage_of_size(size, 0);
  return storage ? pyxc_storage_data(storage) : NULL;
}

static void* allocate_zeros_for_numpy(void* context, size_t count, size_t item_size) {
  size_t size;
  pyxc_storage* storage = __builtin_mul_overflow(count, item_size, &size) ? NULL : pyxc_storage_of_size(size, 1);
  return storage ? pyxc_storage_data(storage) : NULL;
}

static void free_for_numpy(void* context, void* data, size_t size) {
  if (data) pyxc_owner_release_nogil(&storage_at(data)->owner);
}

static void* reallocate_for_numpy(void* context, void* data, size_t size) {
  void* moved = allocate_for_numpy(context, size);
  if (!moved || !data) return moved;
  memcpy(moved, data, Py_MIN(size, storage_at(data)->size));
  free_for_numpy(context, data, 0);
  return moved;
}

static struct {
  char name[127];
  uint8_t version;
  void* context;
  void* (*allocate)(void*, size_t);
  void* (*allocate_zeros)(void*, size_t, size_t);
  void* (*reallocate)(void*, void*, size_t);
  void (*free)(void*, void*, size_t);
} storage_allocator = {"pyxc",        1, NULL, allocate_for_numpy, allocate_zeros_for_numpy, reallocate_for_numpy,
                       free_for_numpy};

// Takes `object`, which may be null, and gives it back.
static PyObject* give_storage(PyObject* object, pyxc_storage* storage) {
  static PyObject* allocator;
  if (object && !allocator && !(allocator = PyCapsule_New(&storage_allocator, "mem_handler", NULL))) Py_CLEAR(object);
  if (!object) return NULL;
  numpy_array* array = (numpy_array*)object;
  Py_XSETREF(array->allocator, Py_NewRef(allocator));
  array->flags |= NUMPY_OWNS_DATA;
  pyxc_owner_retain(&storage->owner);
  return object;
}

static pyxc_storage* as_storage(pyxc_owner* owner) {
  return !owner->object && owner->format && strcmp(owner->format, PYXC_STORAGE_FORMAT) == 0 ? (pyxc_storage*)owner
                                                                                            : NULL;
}

static int fills_storage(const numpy_array* array, int item_size, pyxc_storage* storage) {
  size_t size = (size_t)item_size;
  for (int axis = 0; axis < array->axes; axis++) size *= (size_t)array->shape[axis];
  return array->data == pyxc_storage_data(storage) && size == storage->size &&
         (array->flags & (NUMPY_C_ORDER | NUMPY_FORTRAN_ORDER));
}

// ---- Bases

static void release_held_owner(PyObject* capsule) { pyxc_owner_release(PyCapsule_GetPointer(capsule, "pyxc.owner")); }

static PyObject* base_for(void** api, pyxc_owner* owner, int type_number, int item_size) {
  if (owner->object && pyxc_as_numpy_array(owner->object)) return Py_NewRef(owner->object);
  pyxc_storage* storage = as_storage(owner);
  if (storage) {
    const Py_ssize_t sizes[] = {(Py_ssize_t)storage->size / item_size, item_size};
    return give_storage(ndarray_over(api, type_number, 1, sizes, pyxc_storage_data(storage), NUMPY_WRITABLE), storage);
  }
  PyObject* capsule = PyCapsule_New(owner, "pyxc.owner", release_held_owner);
  if (capsule) pyxc_owner_retain(owner);
  return capsule;
}

static int is_whole_of(const numpy_array* array, const pyxc_any_view* view, int axes, int kind, int item_size) {
  const numpy_number* number = numpy_number_of(array);
  if (array->data != view->data || array->axes != axes || !number || array->dtype->kind != kind ||
      number->size != item_size) {
    return 0;
  }
  int has_same_strides = 1, is_empty = 0;
  for (int axis = 0; axis < axes; axis++) {
    if (array->shape[axis] != view->sizes[axis]) return 0;
    is_empty |= array->shape[axis] == 0;
    has_same_strides &= array->shape[axis] == 1 || array->strides[axis] == view->sizes[axes + axis];
  }
  return has_same_strides || is_empty;
}

// A kernel that only reads may have been given a writable array, so a `const` type alone does not make a view
// read-only.
static int is_writable_view(const pyxc_any_view* view, int axes, int is_const) {
  for (int axis = 0; is_const && axis < axes; axis++) {
    if (view->sizes[axis] > 1 && view->sizes[axes + axis] == 0) return 0;
  }
  return view->owner == PYXC_NONE_OWNER || !view->owner->is_read_only;
}

PyObject* pyxc_ndarray_to_object_at(const void* source, int axes, int kind, int item_size, int is_const) {
  const pyxc_any_view* view = source;
  static pyxc_owner lender = {.count = 1};  // For an operand of a ufunc, which has none.
  pyxc_owner* owner = view->owner == PYXC_NONE_OWNER ? &lender : view->owner;
  const numpy_array* original = owner->object ? pyxc_as_numpy_array(owner->object) : NULL;
  if (original && is_whole_of(original, view, axes, kind, item_size)) return Py_NewRef(owner->object);
  const pyxc_device_memory* memory = pyxc_device_memory_of(owner);
  if (memory) return memory->to_object(view, axes, kind, item_size);
  void** api = pyxc_numpy_api();
  if (!api) return NULL;
  const int type_number = numpy_type_number(kind, item_size);
  // An empty tensor may have no address, which NumPy would take for a request to allocate.
  char* data = view->data ? view->data : (char*)owner;
  PyObject* array = ndarray_over(api, type_number, axes, view->sizes, data,
                                 is_writable_view(view, axes, is_const) ? NUMPY_WRITABLE : 0);
  if (!array) return NULL;
  pyxc_storage* storage = as_storage(owner);
  if (storage && fills_storage((numpy_array*)array, item_size, storage)) return give_storage(array, storage);
  PyObject* base = base_for(api, owner, type_number, item_size);
  if (!base || ((int (*)(PyObject*, PyObject*))api[NUMPY_SET_BASE])(array, base) < 0) Py_CLEAR(array);
  return array;
}
