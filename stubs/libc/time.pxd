# <time.h>: calendar time and processor time.

cdef extern from "<time.h>" nogil:
    ctypedef long clock_t
    ctypedef long time_t
    enum:
        CLOCKS_PER_SEC

    struct tm:
        int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst
        long tm_gmtoff
        const char* tm_zone

    int daylight
    long timezone
    char* tzname[2]

    clock_t clock()
    time_t time(time_t* timer)
    double difftime(time_t time1, time_t time0)
    time_t mktime(tm* tp)
    void tzset()
    tm* gmtime(const time_t* timer)
    tm* gmtime_r(const time_t* timer, tm* tp)
    tm* localtime(const time_t* timer)
    tm* localtime_r(const time_t* timer, tm* tp)
    char* asctime(const tm* tp)
    char* asctime_r(const tm* tp, char* buf)
    char* ctime(const time_t* timer)
    char* ctime_r(const time_t* timer, char* buf)
    size_t strftime(char* s, size_t maxsize, const char* format, const tm* tp)
    char* strptime(const char* s, const char* fmt, tm* tp)

    enum:
        TIME_UTC
    struct timespec:
        time_t tv_sec
        long tv_nsec
    int timespec_get(timespec* result, int base)
