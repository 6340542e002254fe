# The limits of Py_ssize_t, and the integers of a given width.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

cdef extern from "Python.h":
    const Py_ssize_t PY_SSIZE_T_MIN, PY_SSIZE_T_MAX
