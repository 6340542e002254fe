// `raise`, `try` and `with`. An exception is *raised* while it propagates, and *handled* while `sys.exc_info()`
// shows it.
#ifndef PYXC_EXCEPTIONS_H
#define PYXC_EXCEPTIONS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// Both leave an exception raised, whatever they are given.
PYXC_API PYXC_COLD void pyxc_raise(PyObject* exception);
PYXC_API PYXC_COLD void pyxc_raise_from(PyObject* exception, PyObject* cause);
// Needs no GIL. `format` is as for PyErr_Format, or null for an exception with no arguments.
PYXC_API PYXC_COLD void pyxc_raise_formatted(PyObject* kind, const char* format, ...);
// The exception of `raise kind, value, traceback`. The last two may be None.
PYXC_API PyObject* pyxc_exception_from_parts(PyObject* kind, PyObject* value, PyObject* traceback);
// Raises the handled exception again and gives 0; if there is none, raises RuntimeError and gives -1.
PYXC_API int pyxc_reraise(void);

// The raised exception becomes the handled one. Gives what `pyxc_handler_leave` must be given, which consumes it.
PYXC_API PyObject* pyxc_handler_enter(void);
PYXC_API void pyxc_handler_leave(PyObject* outer);
PYXC_API PyObject* pyxc_handler_exception(void);
PYXC_API int pyxc_handler_matches(PyObject* pattern);
PYXC_API void pyxc_handler_reraise(void);

// For a handler that cannot see its exception. Whether the raised one could be dropped without anyone noticing:
PYXC_API int pyxc_raised_is_disposable(void);
// Whether it is of the class that the global `name` holds: 0, 1 or PYXC_MATCH_UNKNOWN.
enum { PYXC_MATCH_UNKNOWN = 2 };
#define pyxc_raised_matches_global(cache, name) pyxc_raised_matches(pyxc_global_peek(cache, name))
PYXC_API int pyxc_raised_matches(PyObject* pattern);
// What such a handler may work on without running Python code or raising.
#define pyxc_is_plain_number(value) (PyLong_CheckExact(value) || PyFloat_CheckExact(value))
#define pyxc_is_plain_list(value) PyList_CheckExact(value)
PYXC_API int pyxc_is_plain_dict_key(PyObject* container, PyObject* key);
PYXC_API int pyxc_item_is_plain_number(PyObject* container, PyObject* key);

// For `finally` where the GIL may not be held: sets the raised exception aside, then raises or forgets it.
PYXC_API void* pyxc_exception_suspend(void);
PYXC_API void pyxc_exception_resume(void* suspended);
PYXC_API void pyxc_exception_discard(void* suspended);

// Whether the raised exception ends an `async for`, in which case it is cleared.
PYXC_API int pyxc_exception_ends_async_loop(void);

// `except*`, within a handler. `take` gives the part of the exception that a clause handles, or None; `record`
// keeps what a clause raised; `finish` gives 1 after raising what is left, and 0 if nothing is.
PYXC_API PyObject* pyxc_group_begin(void);
PYXC_API PyObject* pyxc_group_take(PyObject* state, PyObject* pattern);
PYXC_API int pyxc_group_record(PyObject* state);
PYXC_API int pyxc_group_finish(PyObject* state);

// Gives the result of `__enter__` or `__aenter__`, and then stores the bound exit method in `*exit`.
PYXC_API PyObject* pyxc_with_enter(PyObject* manager, PyObject** exit, int is_async);
// The bound `__exit__` of a manager that compiled code has entered itself.
PYXC_API PyObject* pyxc_with_find_exit(PyObject* manager);
// Call the exit method: with no exception, and with the handled one.
PYXC_API PyObject* pyxc_with_exit(PyObject* exit);
PYXC_API PyObject* pyxc_with_exit_handling(PyObject* exit);
// Lets the exit method handle the raised exception. Gives 0 if it is suppressed and 1 if it is raised again.
PYXC_API int pyxc_with_fail(PyObject* exit);

PYXC_END_C

#endif
