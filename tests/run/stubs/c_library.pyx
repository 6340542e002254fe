"""The declarations of libc and POSIX, against the real library."""

cimport libc.math
from libc cimport errno, limits
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, M_PI, NAN, frexp, isinf, isnan, sqrtf
from libc.stdint cimport INT64_MIN, UINT64_MAX, uint8_t
from libc.stdio cimport FILE, SEEK_SET, fclose, fgets, fprintf, fseek, snprintf, tmpfile
from libc.stdlib cimport div, free, malloc, qsort, strtol
from libc.string cimport memcpy, strcmp, strlen
from libc.time cimport gmtime_r, time_t, tm
from posix.stat cimport S_ISDIR, stat, struct_stat
from posix.unistd cimport close, pipe, read, write


def mathematics():
    """
    >>> mathematics()
    (-1.0, 1.5, True, True, 0.5, 4)
    """
    cdef int exponent
    cdef double fraction = frexp(8, &exponent)
    return libc.math.cos(M_PI), sqrtf(2.25), isnan(NAN), isinf(INFINITY) != 0, fraction, exponent


def ranges():
    """
    >>> ranges() == (2**31 - 1, -2**63, 2**64 - 1, 2.0**-52, 44)
    True
    """
    cdef int wide = 300
    return limits.INT_MAX, INT64_MIN, UINT64_MAX, DBL_EPSILON, <uint8_t>wide


cdef int ascending(const void* a, const void* b) noexcept nogil:
    return (<const int*>a)[0] - (<const int*>b)[0]


def memory():
    """
    >>> memory()
    ([1, 2, 3], {'quot': 3, 'rem': 1})
    """
    cdef int[3] source = [3, 1, 2]
    cdef int* items = <int*>malloc(sizeof(source))
    memcpy(items, source, sizeof(source))
    qsort(items, 3, sizeof(int), ascending)
    result = [items[i] for i in range(3)]
    free(items)
    return result, div(7, 2)


def text():
    """
    >>> text()
    (b'7 x', 3, 0, True)
    """
    cdef char[16] buffer
    snprintf(buffer, sizeof(buffer), "%d %s", 7, "x")
    errno.errno = 0
    strtol(b"999999999999999999999999", NULL, 10)
    cdef bint overflowed = errno.errno == errno.ERANGE
    return buffer, strlen(buffer), strcmp(buffer, "7 x"), overflowed


def files():
    """
    >>> files()
    (b'line 1', b'ab', True)
    """
    cdef char[16] line, received
    cdef int[2] ends
    cdef struct_stat status
    cdef FILE* stream = tmpfile()
    fprintf(stream, "line %d", 1)
    fseek(stream, 0, SEEK_SET)
    fgets(line, 16, stream)
    fclose(stream)
    pipe(ends)
    write(ends[1], b"ab", 2)
    cdef ssize_t count = read(ends[0], received, 16)
    close(ends[0])
    close(ends[1])
    stat("/", &status)
    return line, received[:count], S_ISDIR(status.st_mode)


def calendar():
    """
    >>> calendar()
    (71, 0, 1)
    """
    cdef time_t moment = 365 * 86400
    cdef tm fields
    gmtime_r(&moment, &fields)
    return fields.tm_year, fields.tm_mon, fields.tm_mday
