# The digits of integers. Their sign and count are stored differently from CPython 3.12 on.

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX >= 0x030C0000
    #define pyxc_long_digits long_value.ob_digit
    #else
    #define pyxc_long_digits ob_digit
    #endif
    """
    ctypedef unsigned int digit
    ctypedef int sdigit

    ctypedef class builtins.int as py_long [object PyLongObject, type PyLong_Type, check_size ignore]:
        cdef digit* ob_digit "pyxc_long_digits"

    py_long _PyLong_New(Py_ssize_t digits)

    const long PyLong_SHIFT
    const digit PyLong_BASE, PyLong_MASK
