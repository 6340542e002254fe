# <limits.h>: the ranges of the integer types.

cdef extern from "<limits.h>":
    const int CHAR_BIT, MB_LEN_MAX
    const char CHAR_MIN, CHAR_MAX
    const signed char SCHAR_MIN, SCHAR_MAX
    const unsigned char UCHAR_MAX
    const short SHRT_MIN, SHRT_MAX
    const unsigned short USHRT_MAX
    const int INT_MIN, INT_MAX
    const unsigned int UINT_MAX
    const long LONG_MIN, LONG_MAX
    const unsigned long ULONG_MAX
    const long long LLONG_MIN, LLONG_MAX
    const unsigned long long ULLONG_MAX
