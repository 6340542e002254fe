# The clocks and timers of <time.h> and <sys/time.h>.

from posix.types cimport clockid_t, pid_t, suseconds_t, time_t

cdef extern from "<time.h>" nogil:
    enum:
        CLOCK_REALTIME, CLOCK_REALTIME_COARSE, CLOCK_MONOTONIC, CLOCK_MONOTONIC_COARSE, CLOCK_MONOTONIC_RAW
        CLOCK_BOOTTIME, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID, TIMER_ABSTIME

    struct timespec:
        time_t tv_sec
        long tv_nsec
    struct itimerspec:
        timespec it_interval, it_value

    int clock_getres(clockid_t clock_id, timespec* res)
    int clock_gettime(clockid_t clock_id, timespec* tp)
    int clock_settime(clockid_t clock_id, const timespec* tp)
    int clock_nanosleep(clockid_t clock_id, int flags, const timespec* req, timespec* rem)
    int nanosleep(const timespec* requested_time, timespec* remaining)

cdef extern from "<sys/time.h>" nogil:
    enum:
        ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF

    struct timeval:
        time_t tv_sec
        suseconds_t tv_usec
    struct timezone:
        int tz_minuteswest, tz_dsttime
    struct itimerval:
        timeval it_interval, it_value

    int gettimeofday(timeval* tv, void* tz)
    int settimeofday(const timeval* tv, const timezone* tz)
    int getitimer(int which, itimerval* value)
    int setitimer(int which, const itimerval* new_, itimerval* old)

    void timeradd(timeval* a, timeval* b, timeval* result)
    void timersub(timeval* a, timeval* b, timeval* result)
    void timerclear(timeval* value)
    bint timerisset(timeval* value)

cdef extern from "<time.h>" nogil:
    enum:
        CLOCK_REALTIME_ALARM, CLOCK_BOOTTIME_ALARM

    int clock_getcpuclockid(pid_t process, clockid_t* result)
