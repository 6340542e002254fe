# What the operators and builtins of kernels need of the runtime; see pyxc/arithmetic.h and pyxc/exceptions.h.

cdef extern from *:
    # Takes the GIL. The format is that of PyErr_Format, or NULL for an exception with no arguments.
    @raises
    void kernel_raise "pyxc_raise_formatted"(PyObject* kind, const char* format, ...) noexcept nogil

    @pure
    double kernel_float_modulo "pyxc_double_modulo"(double a, double b) noexcept nogil

    @pure
    double kernel_float_floor_divide "pyxc_double_floor_divide"(double a, double b) noexcept nogil

    @pure
    double kernel_fabs "__builtin_fabs"(double x) noexcept nogil

    @pure
    float kernel_fabsf "__builtin_fabsf"(float x) noexcept nogil

    @pure
    double kernel_hypot "__builtin_hypot"(double x, double y) noexcept nogil

    @pure
    double kernel_rint "__builtin_rint"(double x) noexcept nogil

    @pure
    ctype kernel_reinterpret "PYXC_REINTERPRET"(ctype type, ...) noexcept nogil
