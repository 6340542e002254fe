// Functions and cells that are made again and again. When such a function dies, its memory, its tuple and the cells
// that only it used are kept for the next ones.
#include "function_private.h"
#include "pyxc/internals.h"

enum { MOST_CELLS = 4, SPARE_FUNCTIONS = 16, SPARE_CELLS = 32, DEEPEST_RELEASE = 32 };

// By the size of the closure. Neither a spare function nor its tuple is tracked, or refers to anything else.
static struct {
  int count;
  pyxc_function* functions[SPARE_FUNCTIONS];
} spares[MOST_CELLS + 1];

static PyObject* spare_cells[SPARE_CELLS];  // empty, and not tracked
static int spare_cell_count;
static destructor free_function;
static pyxc_collector_links* young_generation;

PyObject* pyxc_cell_new(void) {
  if (!spare_cell_count) return PyCell_New(NULL);
  PyObject* cell = spare_cells[--spare_cell_count];
  pyxc_track(cell, &young_generation);
  return cell;
}

static void release_cell(PyObject* cell) {
  if (!PyCell_Check(cell) || Py_REFCNT(cell) != 1 || spare_cell_count == SPARE_CELLS) {
    Py_DECREF(cell);
    return;
  }
  pyxc_untrack(cell);
  PyObject* value = PyCell_GET(cell);
  ((PyCellObject*)cell)->ob_ref = NULL;
  spare_cells[spare_cell_count++] = cell;
  Py_XDECREF(value);
}

// Whether nothing has been done to the function that would need more than its names and cells to be released.
PYXC_INLINE int is_untouched(const pyxc_function* f) {
  return !((uintptr_t)f->weak_references | (uintptr_t)f->defaults | (uintptr_t)f->keyword_defaults |
           (uintptr_t)f->annotate | (uintptr_t)f->module | (uintptr_t)f->dict | (uintptr_t)f->code |
           (uintptr_t)f->type_parameters | (uintptr_t)f->lent_defaults);
}

static void recycle_function(PyObject* self) {
  static int depth;  // A long chain of closures is left to CPython's tuples, which free it without recursion.
  pyxc_function* function = (pyxc_function*)self;
  PyObject* closure = function->closure;
  const Py_ssize_t count = closure ? PyTuple_GET_SIZE(closure) : 0;
  if (count > MOST_CELLS || (closure && Py_REFCNT(closure) != 1) || depth >= DEEPEST_RELEASE ||
      !is_untouched(function)) {
    free_function(self);
    return;
  }
  pyxc_untrack(self);
  if (closure) pyxc_untrack(closure);
  ++depth;
  for (Py_ssize_t index = count; index-- > 0;) {
    release_cell(PyTuple_GET_ITEM(closure, index));
    PyTuple_SET_ITEM(closure, index, NULL);
  }
  Py_DECREF(function->names);
  Py_DECREF(function->globals);
  Py_DECREF(function->name);
  Py_DECREF(function->qualified_name);
  Py_CLEAR(function->doc);
  Py_CLEAR(function->annotations);
  --depth;
  if (spares[count].count < SPARE_FUNCTIONS) {
    spares[count].functions[spares[count].count++] = function;
  } else {
    Py_XDECREF(closure);
    PyObject_GC_Del(self);
  }
}

static PYXC_NOINLINE PyObject* allocate_closure(const void* spec, PyObject* names, PyObject* globals,
                                                PyObject* annotations, PyObject** cells, Py_ssize_t count) {
  PyObject* closure = count ? PyTuple_New(count) : Py_NewRef(Py_None);
  if (!closure) return NULL;
  for (Py_ssize_t index = 0; index < count; ++index) PyTuple_SET_ITEM(closure, index, Py_NewRef(cells[index]));
  PyObject* function = pyxc_function_new(spec, names, globals, Py_None, Py_None, annotations, closure);
  Py_DECREF(closure);
  // Only a module that comes here links the code that recycles.
  if (!free_function && function) {
    free_function = pyxc_function_type.tp_dealloc;
    pyxc_function_type.tp_dealloc = recycle_function;
  }
  return function;
}

PyObject* pyxc_closure_new(const void* spec, PyObject* names, PyObject* globals, PyObject* annotations,
                           PyObject** cells, Py_ssize_t count) {
  if (count > MOST_CELLS || !spares[count].count)
    return allocate_closure(spec, names, globals, annotations, cells, count);
  pyxc_function* function = spares[count].functions[--spares[count].count];
  pyxc_revive((PyObject*)function, &pyxc_function_type);
  pyxc_function_describe(function, spec, names, globals);
  function->annotations = pyxc_unless_none(annotations);
  for (Py_ssize_t index = 0; index < count; ++index)
    PyTuple_SET_ITEM(function->closure, index, Py_NewRef(cells[index]));
  if (count) pyxc_track(function->closure, &young_generation);
  pyxc_track((PyObject*)function, &young_generation);
  return (PyObject*)function;
}
