// The methods of str that have a path of their own for ASCII. `pyxc_str_NAME` is for a `self` of that static type, and
// `pyxc_likely_str_NAME` for any object, whose own method it calls unless that is an exact str.
#ifndef PYXC_STR_METHODS_H
#define PYXC_STR_METHODS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

#define PYXC_STR_TRANSFORMS(X) X(lower) X(upper) X(strip) X(lstrip) X(rstrip) X(replace) X(split) X(join) X(format)
#define PYXC_STR_TESTS(X) X(startswith) X(endswith) X(isalpha) X(isalnum) X(isdigit) X(isspace)

#define PYXC_DECLARE_STR_METHOD(result, name)                                              \
  PYXC_API result pyxc_str_##name(PyObject* self, PyObject** arguments, Py_ssize_t count); \
  PYXC_API PyObject* pyxc_likely_str_##name(PyObject* self, PyObject** arguments, Py_ssize_t count);
#define PYXC_DECLARE_STR_TRANSFORM(name) PYXC_DECLARE_STR_METHOD(PyObject*, name)
#define PYXC_DECLARE_STR_TEST(name) PYXC_DECLARE_STR_METHOD(int, name)
PYXC_STR_TRANSFORMS(PYXC_DECLARE_STR_TRANSFORM)
PYXC_STR_TESTS(PYXC_DECLARE_STR_TEST)

PYXC_END_C

#endif
