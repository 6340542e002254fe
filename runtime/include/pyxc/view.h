// Typed views of buffers. A view is a value: an owner, the address of its first element, extents, and strides in bytes.
//
// The macros take and give views of any number of axes. A view result holds a new reference to its owner, and has a
// null owner after an error.
#ifndef PYXC_VIEW_H
#define PYXC_VIEW_H

#include "pyxc/base.h"

PYXC_BEGIN_C

enum { PYXC_MAX_AXES = 8 };

// Keeps the memory of views alive. It has its own count so that views can be copied and dropped without the GIL.
typedef struct pyxc_owner {
  Py_ssize_t count;
  void (*destroy)(struct pyxc_owner*);  // A view may end its life in another module.
  PyObject* object;                     // If this is null, `destroy` needs no GIL.
  const char* format;
  int is_read_only;
} pyxc_owner;

// The owner of a view that is None, whose extents are zero. It is the same in every module, and is never read.
#define PYXC_NONE_OWNER ((pyxc_owner*)1)

#define PYXC_DECLARE_VIEW(axes) \
  typedef struct {              \
    pyxc_owner* owner;          \
    char* data;                 \
    Py_ssize_t shape[axes];     \
    Py_ssize_t strides[axes];   \
  } pyxc_view##axes

PYXC_DECLARE_VIEW(0);
PYXC_DECLARE_VIEW(1);
PYXC_DECLARE_VIEW(2);
PYXC_DECLARE_VIEW(3);
PYXC_DECLARE_VIEW(4);
PYXC_DECLARE_VIEW(5);
PYXC_DECLARE_VIEW(6);
PYXC_DECLARE_VIEW(7);
PYXC_DECLARE_VIEW(8);

// A view whose number of axes is known only at run time. It borrows its owner.
typedef struct {
  pyxc_owner* owner;
  char* data;
  int axes;
  Py_ssize_t shape[PYXC_MAX_AXES];
  Py_ssize_t strides[PYXC_MAX_AXES];
} pyxc_slice;

// ---- References. Each of these accepts a null owner.

PYXC_INLINE void pyxc_owner_retain(pyxc_owner* owner) {
  if ((uintptr_t)owner > (uintptr_t)PYXC_NONE_OWNER) __atomic_fetch_add(&owner->count, 1, __ATOMIC_RELAXED);
}

PYXC_API void pyxc_owner_release(pyxc_owner* owner);        // With the GIL.
PYXC_API void pyxc_owner_release_nogil(pyxc_owner* owner);  // With or without it.

#define pyxc_view_retain(view) pyxc_owner_retain((view).owner)
#define pyxc_view_release(view) pyxc_owner_release((view).owner)
#define pyxc_view_release_nogil(view) pyxc_owner_release_nogil((view).owner)

// ---- Element types

enum {
  PYXC_ELEMENT_SIGNED,
  PYXC_ELEMENT_UNSIGNED,
  PYXC_ELEMENT_ENUM,   // Matches either sign, which C leaves to the compiler.
  PYXC_ELEMENT_CHAR,   // Plain `char`, which matches either sign.
  PYXC_ELEMENT_TRUTH,  // `bint`
  PYXC_ELEMENT_FLOAT,
  PYXC_ELEMENT_COMPLEX,
  PYXC_ELEMENT_OBJECT,
  PYXC_ELEMENT_POINTER,
  PYXC_ELEMENT_STRUCT,
  PYXC_ELEMENT_ARRAY,
};

// For a typedef whose sign only the C compiler knows.
#define PYXC_ELEMENT_INTEGER(type) (PYXC_IS_SIGNED(type) ? PYXC_ELEMENT_SIGNED : PYXC_ELEMENT_UNSIGNED)

typedef struct pyxc_element pyxc_element;

typedef struct {
  const char* name;
  Py_ssize_t offset;
  const pyxc_element* type;
} pyxc_member;

struct pyxc_element {
  const char* name;
  Py_ssize_t size;
  int kind;
  int count;                   // Of a struct's members, or of an array's items.
  const pyxc_member* members;  // An array has one, which stands for every item.
};

// ---- Between views and objects

// What a view demands of a buffer. Bit 8 + N says that axis N has the stride of one element.
enum {
  PYXC_VIEW_WRITABLE = 1,
  PYXC_VIEW_C_ORDER = 2,
  PYXC_VIEW_FORTRAN_ORDER = 4,
  PYXC_VIEW_ANY_FORMAT = 8,  // Only the size of an element must match.
  PYXC_VIEW_BROADCAST = 16,  // The buffer may have fewer axes; leading ones of extent 1 are added.
  PYXC_VIEW_UNIT_AXES = 256,
};

#define PYXC_AXES(view) ((int)(sizeof((view).shape) / sizeof(Py_ssize_t)))

// Evaluates `call`, in which `pyxc_in` is a copy of `view`. Taking the address of the caller's own variable would
// keep that out of registers.
#define PYXC_WITH_VIEW(view, call)     \
  __extension__({                      \
    __typeof__(view) pyxc_in = (view); \
    call;                              \
  })

// Gives the view `pyxc_out`, which `call` fills in.
#define PYXC_NEW_VIEW(type, call) \
  __extension__({                 \
    type pyxc_out;                \
    call;                         \
    pyxc_out;                     \
  })

PYXC_API void pyxc_view_acquire_at(void* view, int axes, PyObject* object, const void* element, int demands);
#define pyxc_view_acquire(type, object, element, demands) \
  PYXC_NEW_VIEW(type, pyxc_view_acquire_at(&pyxc_out, PYXC_AXES(pyxc_out), object, element, demands))

#define pyxc_view_none(type) \
  PYXC_NEW_VIEW(type, (memset(&pyxc_out, 0, sizeof pyxc_out), pyxc_out.owner = PYXC_NONE_OWNER))
#define pyxc_owner_is_none(owner) ((owner) == PYXC_NONE_OWNER)

PYXC_API PyObject* pyxc_view_to_object_at(const void* view, int axes, const void* element, int is_const);
#define pyxc_view_to_object(view, element, is_const) \
  PYXC_WITH_VIEW(view, pyxc_view_to_object_at(&pyxc_in, PYXC_AXES(pyxc_in), element, is_const))

// Whether `object` is a buffer with such axes and elements. Never raises.
PYXC_API int pyxc_view_accepts(PyObject* object, int axes, const pyxc_element* element);

// Whether `object` exports a buffer with at least one axis, which a NumPy scalar does not. Never raises.
PYXC_API int pyxc_view_has_axes(PyObject* object);

// The class `cython.view.memoryview`, borrowed. Making a class ready fails only for lack of memory, which is fatal.
PYXC_API PyTypeObject* pyxc_view_class(void);

// Raises the AttributeError for a field or a global that was never assigned. Needs no GIL.
PYXC_API PYXC_COLD int pyxc_view_raise_uninitialised(void);

// Raises TypeError for a use of None. Needs no GIL.
PYXC_API PYXC_COLD int pyxc_view_raise_none(const char* message);

// For the guard of a loop: bounds that an integer typedef is sure to hold, and that are small enough to add up.
#define PYXC_GUARD_HIGHEST(type) ((1LL << (PYXC_BITS(type) > 40 ? 40 : PYXC_BITS(type) - PYXC_IS_SIGNED(type))) - 1)
#define PYXC_GUARD_LOWEST(type) (PYXC_IS_SIGNED(type) ? -PYXC_GUARD_HIGHEST(type) : 0)

// ---- Slicing. None of this needs the GIL.

// The arguments after the owner and the data are the extents and then the strides. The first of these takes no
// reference.
#define pyxc_view_borrow(type, base, first, ...)                                             \
  __extension__({                                                                            \
    const Py_ssize_t pyxc_sizes[] = {0, __VA_ARGS__};                                        \
    type pyxc_out;                                                                           \
    pyxc_out.owner = (pyxc_owner*)(base);                                                    \
    pyxc_out.data = (first);                                                                 \
    memcpy(pyxc_out.shape, pyxc_sizes + 1, sizeof pyxc_out.shape);                           \
    memcpy(pyxc_out.strides, pyxc_sizes + 1 + PYXC_AXES(pyxc_out), sizeof pyxc_out.strides); \
    pyxc_out;                                                                                \
  })
#define pyxc_view_derive(type, owner, data, ...) \
  (pyxc_owner_retain((pyxc_owner*)(owner)), pyxc_view_borrow(type, owner, data, __VA_ARGS__))

// A bound of a slice, brought into the range that a slice with this step can visit.
PYXC_INLINE Py_ssize_t pyxc_slice_bound(Py_ssize_t bound, Py_ssize_t extent, Py_ssize_t step) {
  const Py_ssize_t lowest = step < 0 ? -1 : 0;
  if (bound < 0) bound += extent;
  if (bound < lowest) return lowest;
  return bound > extent + lowest ? extent + lowest : bound;
}

PYXC_INLINE Py_ssize_t pyxc_slice_extent(Py_ssize_t start, Py_ssize_t stop, Py_ssize_t step) {
  if (step > 0) return stop > start ? (stop - start - 1) / step + 1 : 0;
  return stop < start ? (stop - start + 1) / step + 1 : 0;
}

PYXC_API PYXC_COLD int pyxc_slice_raise_zero_step(int axis);
PYXC_API PYXC_COLD int pyxc_slice_raise_index(int axis);

// ---- Whole views. Only elements that are objects, and `duplicate`, need the GIL.

// As if all of `source` were read first. Axes of extent 1, and missing leading ones, are broadcast.
PYXC_API int pyxc_view_assign_at(const void* target, int target_axes, const void* source, int source_axes,
                                 const void* element);
#define pyxc_view_assign(target, source, element)                                                                     \
  __extension__({                                                                                                     \
    __typeof__(target) pyxc_target = (target);                                                                        \
    PYXC_WITH_VIEW(source,                                                                                            \
                   pyxc_view_assign_at(&pyxc_target, PYXC_AXES(pyxc_target), &pyxc_in, PYXC_AXES(pyxc_in), element)); \
  })

PYXC_API void pyxc_view_fill_at(const void* target, int axes, const void* item, const void* element);
#define pyxc_view_fill(target, type, item, element)                                               \
  __extension__({                                                                                 \
    type pyxc_item = (item);                                                                      \
    PYXC_WITH_VIEW(target, pyxc_view_fill_at(&pyxc_in, PYXC_AXES(pyxc_in), &pyxc_item, element)); \
  })

// `order` is PYXC_VIEW_C_ORDER or PYXC_VIEW_FORTRAN_ORDER.
PYXC_API void pyxc_view_duplicate_at(void* result, const void* source, int axes, const void* element, int order);
#define pyxc_view_duplicate(type, source, element, order) \
  PYXC_NEW_VIEW(                                          \
      type, PYXC_WITH_VIEW(source, pyxc_view_duplicate_at(&pyxc_out, &pyxc_in, PYXC_AXES(pyxc_in), element, order)))

PYXC_API int pyxc_view_is_contiguous_at(const void* view, int axes, Py_ssize_t item_size, int order);
#define pyxc_view_is_contiguous(view, item_size, order) \
  PYXC_WITH_VIEW(view, pyxc_view_is_contiguous_at(&pyxc_in, PYXC_AXES(pyxc_in), item_size, order))

// ---- cython.view.array

typedef struct {
  PyObject_HEAD pyxc_slice slice;
  Py_ssize_t len;
  char* format;
  Py_ssize_t itemsize;
  void (*callback_free_data)(void* data);
  int free_data;
  int dtype_is_object;
  int order;
  PyObject* format_bytes;
} pyxc_array;

PYXC_API PyTypeObject* pyxc_array_class(void);

// An array over memory that it does not own. `shape` is a tuple.
PYXC_API PyObject* pyxc_array_from_pointer(const void* data, PyObject* shape, const void* element, int order);

PYXC_END_C

#endif
