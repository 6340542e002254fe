# <limits>: the ranges of the arithmetic types.

from libcpp cimport bool

cdef extern from "<limits>" namespace "std" nogil:
    enum float_round_style:
        round_indeterminate, round_toward_zero, round_to_nearest, round_toward_infinity, round_toward_neg_infinity
    enum float_denorm_style:
        denorm_indeterminate, denorm_absent, denorm_present

    cppclass numeric_limits[T]:
        const bool is_specialized, is_signed, is_integer, is_exact, is_iec559, is_bounded, is_modulo
        const bool has_infinity, has_quiet_NaN, has_signaling_NaN, has_denorm_loss, traps, tinyness_before
        const int digits, digits10, max_digits10, radix, min_exponent, min_exponent10, max_exponent, max_exponent10
        const float_denorm_style has_denorm
        const float_round_style round_style

        static T min()
        static T max()
        static T lowest()
        static T epsilon()
        static T round_error()
        static T infinity()
        static T quiet_NaN()
        static T signaling_NaN()
        static T denorm_min()
