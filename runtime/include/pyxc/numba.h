// What `import numba` means in a compiled module: the interface in runtime/numba, of which a process has one.
#ifndef PYXC_NUMBA_H
#define PYXC_NUMBA_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API PyObject* pyxc_import_numba(PyObject* name, PyObject* from_list);
// The same, for a module that uses devices.
PYXC_API PyObject* pyxc_import_devices(PyObject* name, PyObject* from_list);
// The same, for "taichi" and the modules beneath it.
PYXC_API PyObject* pyxc_import_taichi(PyObject* name, PyObject* from_list);

// One file of the interface, such as "types". For code that runs after some module has imported Numba.
PYXC_API PyObject* pyxc_numba_file(const char* name);

// Neither needs the GIL. The first sets the number of threads of parallel loops unless `count` is 0, and gives it.
PYXC_API int pyxc_thread_limit(int count);
PYXC_API int pyxc_thread_in_team(void);

PYXC_END_C

#endif
