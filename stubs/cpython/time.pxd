# The clocks of the time module, for use without the GIL.

from libc.stdint cimport int64_t
from libc.time cimport localtime_r, time_t, tm
from posix.time cimport CLOCK_MONOTONIC, CLOCK_REALTIME, clock_gettime, timespec

from cpython.exc cimport PyErr_SetFromErrno

ctypedef int64_t PyTime_t


cdef inline PyTime_t _read_clock(int clock) noexcept nogil:
    cdef timespec now
    clock_gettime(clock, &now)
    return <PyTime_t>now.tv_sec * 1000000000 + now.tv_nsec


cdef inline PyTime_t time_ns() noexcept nogil:
    return _read_clock(CLOCK_REALTIME)


cdef inline PyTime_t monotonic_ns() noexcept nogil:
    return _read_clock(CLOCK_MONOTONIC)


cdef inline PyTime_t perf_counter_ns() noexcept nogil:
    return _read_clock(CLOCK_MONOTONIC)


cdef inline double time() noexcept nogil:
    return time_ns() / 1e9


cdef inline double monotonic() noexcept nogil:
    return monotonic_ns() / 1e9


cdef inline double perf_counter() noexcept nogil:
    return perf_counter_ns() / 1e9


cdef inline tm localtime() except * nogil:
    """The fields count as those of time.localtime() do, not as C's."""
    cdef time_t now = <time_t>time()
    cdef tm fields
    if localtime_r(&now, &fields) == NULL:
        with gil:
            PyErr_SetFromErrno(OSError)
    fields.tm_year += 1900
    fields.tm_mon += 1
    fields.tm_yday += 1
    fields.tm_wday = (fields.tm_wday + 6) % 7
    return fields


cdef inline double PyTime_AsSecondsDouble(PyTime_t nanoseconds) noexcept nogil:
    return nanoseconds / 1e9
