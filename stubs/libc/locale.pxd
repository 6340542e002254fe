# <locale.h>: the conventions for numbers and money.

from libc.string cimport const_char

cdef extern from "<locale.h>" nogil:
    enum:
        LC_ALL, LC_COLLATE, LC_CTYPE, LC_MONETARY, LC_NUMERIC, LC_TIME

    struct lconv:
        char *decimal_point, *thousands_sep, *grouping
        char *int_curr_symbol, *currency_symbol, *mon_decimal_point, *mon_thousands_sep, *mon_grouping
        char *positive_sign, *negative_sign
        char int_frac_digits, frac_digits
        char p_cs_precedes, p_sep_by_space, n_cs_precedes, n_sep_by_space, p_sign_posn, n_sign_posn
        char int_p_cs_precedes, int_p_sep_by_space, int_n_cs_precedes, int_n_sep_by_space
        char int_p_sign_posn, int_n_sign_posn

    char* setlocale(int category, const char* locale)
    lconv* localeconv()
