# The datetime module's C API. Call import_datetime() once before anything that makes or checks an object.

from cpython.object cimport PyObject, PyTypeObject

cdef extern from "datetime.h":
    """
    static inline int pyxc_import_datetime(void) {
      PyDateTime_IMPORT;
      return PyDateTimeAPI == NULL ? -1 : 0;
    }
    #define pyxc_datetime_api(member, cls, ...) PyDateTimeAPI->member(__VA_ARGS__, PyDateTimeAPI->cls)
    #define pyxc_time_new(...) pyxc_datetime_api(Time_FromTimeAndFold, TimeType, __VA_ARGS__)
    #define pyxc_datetime_new(...) pyxc_datetime_api(DateTime_FromDateAndTimeAndFold, DateTimeType, __VA_ARGS__)
    """
    int import_datetime "pyxc_import_datetime"() except -1
    int PyDateTime_IMPORT "pyxc_import_datetime"() except -1

    bint PyDate_Check(object value)
    bint PyDate_CheckExact(object value)
    bint PyTime_Check(object value)
    bint PyTime_CheckExact(object value)
    bint PyDateTime_Check(object value)
    bint PyDateTime_CheckExact(object value)
    bint PyDelta_Check(object value)
    bint PyDelta_CheckExact(object value)
    bint PyTZInfo_Check(object value)
    bint PyTZInfo_CheckExact(object value)

    int PyDateTime_GET_YEAR(object value)
    int PyDateTime_GET_MONTH(object value)
    int PyDateTime_GET_DAY(object value)
    int PyDateTime_TIME_GET_HOUR(object value)
    int PyDateTime_TIME_GET_MINUTE(object value)
    int PyDateTime_TIME_GET_SECOND(object value)
    int PyDateTime_TIME_GET_MICROSECOND(object value)
    int PyDateTime_TIME_GET_FOLD(object value)
    int PyDateTime_DATE_GET_HOUR(object value)
    int PyDateTime_DATE_GET_MINUTE(object value)
    int PyDateTime_DATE_GET_SECOND(object value)
    int PyDateTime_DATE_GET_MICROSECOND(object value)
    int PyDateTime_DATE_GET_FOLD(object value)
    int PyDateTime_DELTA_GET_DAYS(object value)
    int PyDateTime_DELTA_GET_SECONDS(object value)
    int PyDateTime_DELTA_GET_MICROSECONDS(object value)
    PyObject* PyDateTime_TIME_GET_TZINFO(object value)
    PyObject* PyDateTime_DATE_GET_TZINFO(object value)

    ctypedef class datetime.date [object PyDateTime_Date, check_size ignore]:
        @property
        cdef inline int year(self) noexcept:
            return PyDateTime_GET_YEAR(self)

        @property
        cdef inline int month(self) noexcept:
            return PyDateTime_GET_MONTH(self)

        @property
        cdef inline int day(self) noexcept:
            return PyDateTime_GET_DAY(self)

    ctypedef class datetime.time [object PyDateTime_Time, check_size ignore]:
        @property
        cdef inline int hour(self) noexcept:
            return PyDateTime_TIME_GET_HOUR(self)

        @property
        cdef inline int minute(self) noexcept:
            return PyDateTime_TIME_GET_MINUTE(self)

        @property
        cdef inline int second(self) noexcept:
            return PyDateTime_TIME_GET_SECOND(self)

        @property
        cdef inline int microsecond(self) noexcept:
            return PyDateTime_TIME_GET_MICROSECOND(self)

        @property
        cdef inline int fold(self) noexcept:
            return PyDateTime_TIME_GET_FOLD(self)

    ctypedef class datetime.datetime [object PyDateTime_DateTime, check_size ignore]:
        @property
        cdef inline int year(self) noexcept:
            return PyDateTime_GET_YEAR(self)

        @property
        cdef inline int month(self) noexcept:
            return PyDateTime_GET_MONTH(self)

        @property
        cdef inline int day(self) noexcept:
            return PyDateTime_GET_DAY(self)

        @property
        cdef inline int hour(self) noexcept:
            return PyDateTime_DATE_GET_HOUR(self)

        @property
        cdef inline int minute(self) noexcept:
            return PyDateTime_DATE_GET_MINUTE(self)

        @property
        cdef inline int second(self) noexcept:
            return PyDateTime_DATE_GET_SECOND(self)

        @property
        cdef inline int microsecond(self) noexcept:
            return PyDateTime_DATE_GET_MICROSECOND(self)

        @property
        cdef inline int fold(self) noexcept:
            return PyDateTime_DATE_GET_FOLD(self)

    ctypedef class datetime.timedelta [object PyDateTime_Delta, check_size ignore]:
        @property
        cdef inline int days(self) noexcept:
            return PyDateTime_DELTA_GET_DAYS(self)

        @property
        cdef inline int seconds(self) noexcept:
            return PyDateTime_DELTA_GET_SECONDS(self)

        @property
        cdef inline int microseconds(self) noexcept:
            return PyDateTime_DELTA_GET_MICROSECONDS(self)

    ctypedef class datetime.tzinfo [object PyDateTime_TZInfo, check_size ignore]:
        pass

    date PyDate_FromDate(int year, int month, int day)
    date PyDate_FromTimestamp(object arguments)
    time PyTime_FromTime(int hour, int minute, int second, int microsecond)
    time PyTime_FromTimeAndFold(int hour, int minute, int second, int microsecond, int fold)
    datetime PyDateTime_FromDateAndTime(int year, int month, int day, int hour, int minute, int second, int microsecond)
    datetime PyDateTime_FromDateAndTimeAndFold(int year, int month, int day, int hour, int minute, int second,
                                               int microsecond, int fold)
    datetime PyDateTime_FromTimestamp(object arguments)
    timedelta PyDelta_FromDSU(int days, int seconds, int microseconds)
    object PyTimeZone_FromOffset(object offset)
    object PyTimeZone_FromOffsetAndName(object offset, object name)
    PyObject* PyDateTime_TimeZone_UTC

    date date_new "PyDate_FromDate"(int year, int month, int day)
    timedelta timedelta_new "PyDelta_FromDSU"(int days, int seconds, int useconds)
    time _time_new "pyxc_time_new"(int hour, int minute, int second, int microsecond, object tz, int fold)
    datetime _datetime_new "pyxc_datetime_new"(int year, int month, int day, int hour, int minute, int second,
                                               int microsecond, object tz, int fold)

    int date_year "PyDateTime_GET_YEAR"(object value)
    int date_month "PyDateTime_GET_MONTH"(object value)
    int date_day "PyDateTime_GET_DAY"(object value)
    int time_hour "PyDateTime_TIME_GET_HOUR"(object value)
    int time_minute "PyDateTime_TIME_GET_MINUTE"(object value)
    int time_second "PyDateTime_TIME_GET_SECOND"(object value)
    int time_microsecond "PyDateTime_TIME_GET_MICROSECOND"(object value)
    int time_fold "PyDateTime_TIME_GET_FOLD"(object value)
    int datetime_year "PyDateTime_GET_YEAR"(object value)
    int datetime_month "PyDateTime_GET_MONTH"(object value)
    int datetime_day "PyDateTime_GET_DAY"(object value)
    int datetime_hour "PyDateTime_DATE_GET_HOUR"(object value)
    int datetime_minute "PyDateTime_DATE_GET_MINUTE"(object value)
    int datetime_second "PyDateTime_DATE_GET_SECOND"(object value)
    int datetime_microsecond "PyDateTime_DATE_GET_MICROSECOND"(object value)
    int datetime_fold "PyDateTime_DATE_GET_FOLD"(object value)
    int timedelta_days "PyDateTime_DELTA_GET_DAYS"(object value)
    int timedelta_seconds "PyDateTime_DELTA_GET_SECONDS"(object value)
    int timedelta_microseconds "PyDateTime_DELTA_GET_MICROSECONDS"(object value)


cdef inline time time_new(int hour, int minute, int second, int microsecond, object tz, int fold=0):
    return _time_new(hour, minute, second, microsecond, tz, fold)


cdef inline datetime datetime_new(int year, int month, int day, int hour, int minute, int second, int microsecond,
                                  object tz, int fold=0):
    return _datetime_new(year, month, day, hour, minute, second, microsecond, tz, fold)


cdef inline object timezone_new(object offset, object name=None):
    return PyTimeZone_FromOffset(offset) if name is None else PyTimeZone_FromOffsetAndName(offset, name)


cdef inline date date_from_timestamp(timestamp):
    return PyDate_FromTimestamp((timestamp,))


cdef inline datetime datetime_from_timestamp(timestamp, tz=None):
    return PyDateTime_FromTimestamp((timestamp, tz))


cdef inline object get_utc():
    return <object>PyDateTime_TimeZone_UTC


cdef inline object time_tzinfo(object value):
    return <object>PyDateTime_TIME_GET_TZINFO(value)


cdef inline object datetime_tzinfo(object value):
    return <object>PyDateTime_DATE_GET_TZINFO(value)


cdef inline double total_seconds(timedelta value) noexcept:
    return (timedelta_days(value) * 86400.0 + timedelta_seconds(value)) + timedelta_microseconds(value) / 1e6


cdef extern from "datetime.h":
    ctypedef struct PyDateTime_Date:
        pass
    ctypedef struct PyDateTime_Time:
        char hastzinfo
        unsigned char fold
        PyObject* tzinfo
    ctypedef struct PyDateTime_DateTime:
        char hastzinfo
        unsigned char fold
        PyObject* tzinfo
    ctypedef struct PyDateTime_Delta:
        int days, seconds, microseconds

    ctypedef struct PyDateTime_CAPI:
        PyTypeObject *DateType, *DateTimeType, *TimeType, *DeltaType, *TZInfoType
        PyObject* TimeZone_UTC
        date (*Date_FromDate)(int, int, int, PyTypeObject*)
        datetime (*DateTime_FromDateAndTime)(int, int, int, int, int, int, int, object, PyTypeObject*)
        datetime (*DateTime_FromDateAndTimeAndFold)(int, int, int, int, int, int, int, object, int, PyTypeObject*)
        time (*Time_FromTime)(int, int, int, int, object, PyTypeObject*)
        time (*Time_FromTimeAndFold)(int, int, int, int, object, int, PyTypeObject*)
        timedelta (*Delta_FromDelta)(int, int, int, int, PyTypeObject*)
        object (*TimeZone_FromTimeZone)(object offset, PyObject* name)
        datetime (*DateTime_FromTimestamp)(PyObject* cls, object args, PyObject* kwargs)
        date (*Date_FromTimestamp)(PyObject* cls, object args)
    PyDateTime_CAPI* PyDateTimeAPI
