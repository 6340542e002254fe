# <float.h>: the ranges and precisions of the floating types.

cdef extern from "<float.h>":
    const int FLT_RADIX, DECIMAL_DIG

    const float FLT_MIN, FLT_MAX, FLT_EPSILON
    const int FLT_MANT_DIG, FLT_DIG, FLT_MIN_EXP, FLT_MAX_EXP, FLT_MIN_10_EXP, FLT_MAX_10_EXP

    const double DBL_MIN, DBL_MAX, DBL_EPSILON
    const int DBL_MANT_DIG, DBL_DIG, DBL_MIN_EXP, DBL_MAX_EXP, DBL_MIN_10_EXP, DBL_MAX_10_EXP

    const long double LDBL_MIN, LDBL_MAX, LDBL_EPSILON
    const int LDBL_MANT_DIG, LDBL_DIG, LDBL_MIN_EXP, LDBL_MAX_EXP, LDBL_MIN_10_EXP, LDBL_MAX_10_EXP
