// Each gives 1 after raising what the builtin would, and 0 if the builtin must decide.
#ifndef PYXC_LITERAL_ERRORS_H
#define PYXC_LITERAL_ERRORS_H

#include "pyxc/base.h"

PYXC_API int pyxc_reject_int_literal(PyObject* value);
PYXC_API int pyxc_reject_float_literal(PyObject* value);

#endif
