# The constants and classifiers that older code cimports from here. They come from C's own library, so nothing of
# NumPy's has to be linked.

from libc.math cimport copysign, copysignf, copysignl, nextafter, nextafterf, nextafterl

cdef extern from "<math.h>" nogil:
    const long double INFINITY, NAN
    const long double PZERO "0.0L"
    const long double NZERO "(-0.0L)"
    const long double E "M_E"
    const long double LOG2E "M_LOG2E"
    const long double LOG10E "M_LOG10E"
    const long double LOGE2 "M_LN2"
    const long double LOGE10 "M_LN10"
    const long double PI "M_PI"
    const long double PI_2 "M_PI_2"
    const long double PI_4 "M_PI_4"
    const long double EULER "0.57721566490153286060651209008240243L"

    int isinf "__builtin_isinf_sign"(long double x)
    bint isnan "__builtin_isnan"(long double x)
    bint isfinite "__builtin_isfinite"(long double x)
    bint signbit "__builtin_signbit"(long double x)
