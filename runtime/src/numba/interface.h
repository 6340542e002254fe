// Shared by the C and the compiled Python of the Numba interface.
#ifndef PYXC_NUMBA_INTERFACE_H
#define PYXC_NUMBA_INTERFACE_H

#include "pyxc/ndarray.h"
#include "pyxc/operators.h"

// Modules whose interfaces have the same number use whichever was imported first, so it changes with anything that
// compiled code relies on.
#define PYXC_NUMBA_PACKAGE "_pyxc_numba_1"

typedef struct {
  const char* name;
  PyObject* (*define)(void);
} pyxc_numba_part;

// Generated. It has one part for each file of runtime/numba, and ends with a null name.
extern PYXC_API const pyxc_numba_part pyxc_numba_parts[];

// Runs the part `root` of another group unless that has been done, and gives it. `parts` are those that it may import.
PYXC_API PyObject* pyxc_numba_load_group(const pyxc_numba_part* parts, const char* root);

// `pyxc_import_module` for a part: a relative import runs another part.
PYXC_API PyObject* pyxc_numba_part_import(PyObject* name, PyObject* from_list, int level);

// The `pyxc_operator_hook` of a module that imports numba.
PYXC_API PyObject* pyxc_numba_apply_widened(binaryfunc apply, PyObject* left, PyObject* right);

// The rest is the module `native`; runtime/numba/native.pyi describes it.
PYXC_API int pyxc_numba_fill_native(PyObject* module);
PYXC_API PyObject* pyxc_numba_dispatcher_class(void);
PYXC_API PyObject* pyxc_numba_learn_numpy(PyObject* module, PyObject* arguments);
PYXC_API PyObject* pyxc_numba_make_ufunc(PyObject* module, PyObject* arguments);

// `pyxc_ndarray_classify`, until the group for devices puts in its place one that knows their arrays too.
extern PYXC_API int (*pyxc_numba_classify)(PyObject* object, pyxc_ndarray_kind* kind);

// Words that are equal for two lists of arguments only if their types are.
enum { PYXC_FINGERPRINT_WORDS = 96 };
typedef struct {
  int length;
  PyObject* kept;  // If not null, a list that gains the objects whose addresses are among the words.
  uintptr_t words[PYXC_FINGERPRINT_WORDS];
} pyxc_fingerprint;

// Gives 0 if there is none, and never raises. Bit N of `by_value` makes the value of argument N count too; the last
// bit serves for all the rest.
PYXC_API int pyxc_fingerprint_take(pyxc_fingerprint* print, PyObject* const* arguments, Py_ssize_t count,
                                   uint64_t by_value);

#endif
