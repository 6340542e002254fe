// `assert`, `print` and `exec`, which stubs/runtime/statements.pxd describes, and loops.
#ifndef PYXC_STATEMENTS_H
#define PYXC_STATEMENTS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

extern PYXC_API int pyxc_debug;
#define pyxc_assertions_enabled() pyxc_debug

PYXC_API PYXC_COLD int pyxc_assertion_fail(void);
PYXC_API PYXC_COLD int pyxc_assertion_fail_with(PyObject* message);
PYXC_API int pyxc_print_statement(PyObject* stream, int ends_line, PyObject** items, Py_ssize_t count);
PYXC_API int pyxc_exec_statement(PyObject* code, PyObject* globals, PyObject* locals);

// What a long loop of plain Python calls now and then.
PYXC_API int pyxc_check_signals_and_threads(void);

PYXC_END_C

#endif
