// Building containers and formatted strings; stubs/runtime/displays.pxd says what each function does.
#ifndef PYXC_DISPLAYS_H
#define PYXC_DISPLAYS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// These two take over their items, also when they fail.
PYXC_API PyObject* pyxc_build_tuple(PyObject** items, Py_ssize_t count);
PYXC_API PyObject* pyxc_build_list(PyObject** items, Py_ssize_t count);
PYXC_API PyObject* pyxc_build_set(PyObject** items, Py_ssize_t count);
PYXC_API PyObject* pyxc_build_dict(PyObject** items, Py_ssize_t count);
PYXC_API PyObject* pyxc_build_data(PyObject* description);

PYXC_API int pyxc_display_append(PyObject* display, PyObject* item);
PYXC_API int pyxc_display_extend(PyObject* display, PyObject* iterable);
PYXC_API int pyxc_display_add_all(PyObject* display, PyObject* iterable);
PYXC_API int pyxc_display_update(PyObject* display, PyObject* mapping);

PYXC_API PyObject* pyxc_format_object(PyObject* value, int conversion, PyObject* specification);
PYXC_API PyObject* pyxc_format_signed(long long value, PyObject* specification);
PYXC_API PyObject* pyxc_format_unsigned(unsigned long long value, PyObject* specification);
PYXC_API PyObject* pyxc_format_double(double value, PyObject* specification);
PYXC_API PyObject* pyxc_join_strings(PyObject** parts, Py_ssize_t count);
PYXC_API PyObject* pyxc_build_interpolation(PyObject* value, PyObject* expression, int conversion,
                                            PyObject* specification);
PYXC_API PyObject* pyxc_build_template(PyObject** parts, Py_ssize_t count);

PYXC_END_C

#endif
