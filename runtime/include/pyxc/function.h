// Function objects for compiled `def` functions and lambdas, and the cells that they capture.
//
// A function is made from a static descriptor and one constant tuple of names:
//   (name, qualified name, docstring or None, source file, parameter names..., names of the closure...)
// The parameters stand in the order of `co_varnames`: positional, keyword-only, *args, **kwargs.
#ifndef PYXC_FUNCTION_H
#define PYXC_FUNCTION_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// The flags that code objects also have keep their values there.
enum {
  PYXC_FUNCTION_CYTHON_MESSAGES = 0x1,  // Wrong calls are worded as Cython words them.
  PYXC_FUNCTION_METHOD = 0x2,           // Of an extension type: those messages do not count the first parameter.
  PYXC_FUNCTION_STAR_ARGS = 0x4,
  PYXC_FUNCTION_STAR_KEYWORDS = 0x8,
  PYXC_FUNCTION_GENERATOR = 0x20,
  PYXC_FUNCTION_COROUTINE = 0x80,
  PYXC_FUNCTION_ASYNC_GENERATOR = 0x200,
  PYXC_FUNCTION_NO_BINDING = 0x400,  // `binding=False`: as a class attribute it does not become a method.
};

enum { PYXC_NAMES_NAME, PYXC_NAMES_QUALIFIED, PYXC_NAMES_DOC, PYXC_NAMES_FILE, PYXC_NAMES_PARAMETERS };

typedef struct {
  vectorcallfunc entry;
  int positional_only;
  int positional;  // Includes the positional-only ones.
  int keyword_only;
  int flags;
  int line;
} pyxc_function_spec;

typedef struct {
  PyObject_HEAD vectorcallfunc entry;
  const pyxc_function_spec* spec;
  PyObject* weak_references;
  // From here on every field is an owned reference or NULL.
  PyObject* names;
  PyObject* globals;
  PyObject* closure;
  PyObject* defaults;
  PyObject* keyword_defaults;
  PyObject* annotations;
  PyObject* annotate;  // Assigned by Python code, since Python 3.14.
  PyObject* name;
  PyObject* qualified_name;
  PyObject* doc;
  PyObject* module;
  PyObject* dict;
  PyObject* code;
  PyObject* type_parameters;
  // Calls borrow default values, so once Python code can replace them, those handed out are kept here by address.
  PyObject* lent_defaults;
} pyxc_function;

// The last four arguments may each be None: a tuple, a dict, a dict, and a tuple of cells and boxes.
PYXC_API PyObject* pyxc_function_new(const void* spec, PyObject* names, PyObject* globals, PyObject* defaults,
                                     PyObject* keyword_defaults, PyObject* annotations, PyObject* closure);
// The same from a free list, for a function that binds as a method and has no defaults.
PYXC_API PyObject* pyxc_closure_new(const void* spec, PyObject* names, PyObject* globals, PyObject* annotations,
                                    PyObject** cells, Py_ssize_t count);
PYXC_API int pyxc_function_check(PyObject* object);

// Of the functions that bind as methods.
extern PYXC_API PyTypeObject pyxc_function_type;

PYXC_INLINE int pyxc_function_has_entry(PyObject* object, void* entry) {
  return object->ob_type == &pyxc_function_type && ((pyxc_function*)object)->entry == (vectorcallfunc)entry;
}

#define pyxc_function_captured(function, index) PyTuple_GET_ITEM(((pyxc_function*)(function))->closure, index)
#define pyxc_function_name(function) (((pyxc_function*)(function))->name)
#define pyxc_function_qualified_name(function) (((pyxc_function*)(function))->qualified_name)

// A code object that describes a function and raises if it is run. `variables` is a tuple of names, or NULL.
PYXC_API PyObject* pyxc_describing_code(const pyxc_function_spec* spec, PyObject* name, PyObject* qualified_name,
                                        PyObject* file, PyObject* variables);

// Raises UnboundLocalError, or NameError for a variable of an enclosing function. Gives NULL.
PYXC_API PYXC_COLD PyObject* pyxc_cell_raise_unbound(PyObject* name, int is_free);

PYXC_INLINE PyObject* pyxc_cell_get(PyObject* cell, PyObject* name, int is_free) {
  PyObject* value = ((PyCellObject*)cell)->ob_ref;
  if (PYXC_UNLIKELY(!value)) return pyxc_cell_raise_unbound(name, is_free);
  Py_INCREF(value);
  return value;
}

// Takes over the reference to `value`.
PYXC_INLINE void pyxc_cell_set(PyObject* cell, PyObject* value) {
  PyObject* old = ((PyCellObject*)cell)->ob_ref;
  ((PyCellObject*)cell)->ob_ref = value;
  Py_XDECREF(old);
}

PYXC_API int pyxc_cell_delete(PyObject* cell, PyObject* name, int is_free);
#define pyxc_cell_new_empty() PyCell_New(NULL)
PYXC_API PyObject* pyxc_cell_new(void);  // from the free list of pyxc_closure_new
#define pyxc_cell_clear(cell) pyxc_cell_set(cell, NULL)
#define pyxc_cell_peek(cell) Py_XNewRef(((PyCellObject*)(cell))->ob_ref)

// A box is the cell of a C value: zeroed bytes, aligned to 16, and an optional destructor that is given their address.
typedef void (*pyxc_destructor)(void* data);
typedef struct {
  PyObject_VAR_HEAD pyxc_destructor destroy;
} pyxc_box;

PYXC_API PyObject* pyxc_box_create(Py_ssize_t size, pyxc_destructor destroy);
#define pyxc_box_new(size, destroy) pyxc_box_create(size, (pyxc_destructor)(destroy))
#define pyxc_box_data(box) ((void*)((pyxc_box*)(box) + 1))

PYXC_END_C

#endif
